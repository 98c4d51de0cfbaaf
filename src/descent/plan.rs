//! Everything that decides a run's rows.

use super::optimizer::Optimizer;
use super::{LineSearch, Order, Row, Schedule, Stop, order};
use crate::objective::{Problem, Terms};
use crate::real::{Real, Traced};
use std::sync::Arc;

#[derive(Clone, Debug, Hash)]
pub struct Plan {
    pub problem: Arc<Problem>,
    /// θ(0), already feasible.
    pub start: Vec<Traced>,
    pub seed: u64,
    /// In order, the first from step 0.
    pub phases: Vec<Phase>,
    pub limits: Limits,
}

/// A stretch of steps with the same hyperparameters.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Phase {
    pub from: u64,
    /// The step at which this optimizer began, with fresh state.
    pub optimizer_since: u64,
    pub tuning: Tuning,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Tuning {
    pub rate: Traced,
    pub schedule: Option<Schedule>,
    pub line_search: Option<LineSearch>,
    pub optimizer: Optimizer,
    pub batching: Option<Batching>,
    pub terms: Terms,
}

/// No setting can be NaN.
impl Eq for Tuning {}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Batching {
    pub size: u64,
    pub order: Order,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Limits {
    pub steps: Option<u64>,
    pub epochs: Option<u64>,
    pub tol: Option<Tolerance>,
}

/// What counts as converged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub enum Tolerance {
    /// The run is at rest, whatever the problem's units.
    #[default]
    Automatic,
    /// The gradient is at most this long.
    Given(Traced),
}

impl Tolerance {
    /// At most `length`, and less where the gradient is small from the start.
    pub fn for_a_trial(length: f64, first_gradient: f64) -> Self {
        Self::Given(Traced::inexact(length * (1e3 * first_gradient).min(1.0)))
    }

    #[inline(always)]
    pub fn is_met(self, row: &Row<impl Real>) -> bool {
        match self {
            Self::Automatic => row.watch.at_rest && row.residual.is_some(),
            Self::Given(length) => row.residual.is_some_and(|residual| residual <= length.value()),
        }
    }
}

impl Limits {
    pub const DEFAULT_STEPS: u64 = 1000;

    /// What counts as converged, also where no `tol` ends the run.
    pub fn tol_or_default(&self) -> Tolerance {
        self.tol.unwrap_or_default()
    }
}

impl Tuning {
    /// On all the rows, at the rate 1.
    pub fn plain(optimizer: Optimizer, line_search: Option<LineSearch>, terms: Terms) -> Self {
        Self { rate: Traced::ONE, schedule: None, line_search, optimizer, batching: None, terms }
    }

    /// γ(t), before any line search.
    #[inline(always)]
    pub fn rate_at<R: Real>(&self, t: u64) -> R {
        let rate = R::from_traced(self.rate);
        self.schedule.as_ref().map_or(rate, |schedule| rate * schedule.factor(t))
    }
}

impl Plan {
    pub fn phase_index(&self, t: u64) -> usize {
        self.phases.partition_point(|phase| phase.from <= t) - 1
    }

    pub fn phase(&self, t: u64) -> &Phase {
        &self.phases[self.phase_index(t)]
    }

    pub fn tuning(&self, t: u64) -> &Tuning {
        &self.phase(t).tuning
    }

    /// The same problem and start, under one tuning from beginning to end.
    pub fn with_tuning(&self, tuning: Tuning) -> Self {
        let phases = vec![Phase { from: 0, optimizer_since: 0, tuning }];
        Self { problem: self.problem.clone(), start: self.start.clone(), phases, ..*self }
    }

    /// The first step whose row differs between this plan and `other`.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        if !(Arc::ptr_eq(&self.problem, &other.problem)
            && self.start == other.start
            && self.seed == other.seed)
        {
            return Some(0);
        }
        let differs = |t: &u64| {
            let (own, its) = (self.phase(*t), other.phase(*t));
            own.tuning != its.tuning || own.optimizer_since != its.optimizer_since
        };
        self.phases.iter().chain(&other.phases).map(|phase| phase.from).filter(differs).min()
    }

    pub fn has_batches(&self) -> bool {
        self.phases.iter().any(|phase| phase.tuning.batching.is_some())
    }

    /// Whether γ can differ from one row to another.
    pub fn rate_varies(&self) -> bool {
        let varies = |tuning: &Tuning| tuning.schedule.is_some() || tuning.line_search.is_some();
        self.phases
            .iter()
            .any(|phase| varies(&phase.tuning) || phase.tuning.rate != self.phases[0].tuning.rate)
    }

    pub fn epoch_length(&self) -> u64 {
        self.problem.row_count() as u64
    }

    pub fn epoch(&self, row: &Row) -> u64 {
        row.seen / self.epoch_length()
    }

    /// The positions of the rows that the step from `row` uses, if it uses a batch.
    pub fn batch(&self, row: &Row) -> Option<Vec<usize>> {
        let batching = self.tuning(row.t).batching?;
        Some(order::positions(batching, self.seed, self.epoch_length(), row.seen))
    }

    /// The limit that ends the run at `row`, if any.
    pub fn limit_at(&self, row: &Row) -> Option<Stop> {
        self.limit(row.t, row.seen, |tol| tol.is_met(row))
    }

    pub fn has_converged(&self, row: &Row<impl Real>) -> bool {
        self.limits.tol_or_default().is_met(row)
    }

    #[inline(always)]
    pub(super) fn limit(&self, t: u64, seen: u64, is_met: impl FnOnce(Tolerance) -> bool) -> Option<Stop> {
        let Limits { steps, epochs, tol } = self.limits;
        if tol.is_some_and(is_met) {
            return Some(Stop::Converged);
        }
        let out_of_epochs = epochs.is_some_and(|epochs| seen >= epochs.saturating_mul(self.epoch_length()));
        (out_of_epochs || steps.is_some_and(|steps| t >= steps)).then_some(Stop::Steps)
    }

    /// The step at which `steps` or `epochs` runs out.
    pub fn length(&self) -> u64 {
        let by_epochs = self.limits.epochs.map(|epochs| self.step_of_epoch(epochs));
        by_epochs.into_iter().chain(self.limits.steps).min().unwrap_or(u64::MAX)
    }

    /// The first step of `epoch`.
    pub fn step_of_epoch(&self, epoch: u64) -> u64 {
        self.first_step_seeing(epoch.saturating_mul(self.epoch_length()))
    }

    /// The first step by which `rows` rows have been seen.
    pub fn first_step_seeing(&self, rows: u64) -> u64 {
        let (mut low, mut high) = (0, rows);
        while low < high {
            let middle = low + (high - low) / 2;
            if self.seen_at(middle) < rows { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The rows seen before step `t`.
    pub fn seen_at(&self, t: u64) -> u64 {
        let (length, mut seen) = (self.epoch_length(), 0u64);
        let ends = self.phases.iter().skip(1).map(|phase| phase.from).chain([u64::MAX]);
        for (phase, end) in self.phases.iter().zip(ends) {
            let steps = end.min(t).saturating_sub(phase.from);
            let size = phase.tuning.batching.map_or(length, |batching| batching.size.min(length));
            let left = length - seen % length;
            seen = match steps.checked_sub(left.div_ceil(size)) {
                None => seen.saturating_add(steps * size),
                Some(later) => {
                    let per_epoch = length.div_ceil(size);
                    let whole = (later / per_epoch).saturating_mul(length);
                    seen.saturating_add(whole).saturating_add(left + later % per_epoch * size)
                }
            };
        }
        seen
    }

    /// The steps in a hundredth of a second or so, after which a long run looks up from its work.
    pub fn steps_per_slice(&self) -> u64 {
        1 + (1e7 / self.usual_step_cost(0)) as u64
    }

    /// As `step_cost`, but with each epoch's pass over all the data spread over its batches.
    pub fn usual_step_cost(&self, t: u64) -> f64 {
        let share = self
            .tuning(t)
            .batching
            .map_or(1.0, |batching| (3.0 * batching.size as f64 / self.epoch_length() as f64).min(2.0));
        50.0 + share * self.step_cost(t)
    }

    /// Roughly the nanoseconds that the dearest step near `t` takes.
    pub fn step_cost(&self, t: u64) -> f64 {
        let (problem, tuning) = (&self.problem, self.tuning(t));
        let faces = problem.size() + problem.boundary.len() / 4;
        let projection = if problem.projects(&tuning.terms) { 2_000.0 * faces as f64 } else { 0.0 };
        let own = tuning.optimizer.extra_cost(problem) + problem.cost() + projection;
        if tuning.line_search.is_some() { 20.0 * own } else { own }
    }
}
