//! The one stepper. It stands on a row, and already knows where the step from it leads.

use super::optimizer::Notes;
use super::workspace::{Line, Point, Workspace};
use super::{Phase, Plan, Row, SMALL_GRADIENT, Stop, Tolerance, Watch, diagnosis, line_search};
use crate::real::{Real, Traced, distance, dot, length, values};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Stepper<R = f64> {
    plan: Arc<Plan>,
    work: Workspace<R>,
    here: Box<Point<R>>,
    /// Its θ and state are where the step from `here` leads.
    next: Box<Point<R>>,
    rate: R,
    proposal: Result<(), Stop>,
}

impl<R: Real> Stepper<R> {
    /// Stands on row 0, unless the objective has no usable value there.
    pub fn start(plan: &Arc<Plan>) -> Result<Self, Stop> {
        let mut stepper = Self::blank(plan, plan.start.iter().map(|entry| R::from_traced(*entry)).collect());
        stepper.next.state = fresh_state(&plan.phases[0], plan.start.len());
        stepper.arrive(plan.start.len())?;
        if plan.limits.tol_or_default() == Tolerance::Automatic {
            stepper.look_for_rest();
        }
        Ok(stepper)
    }

    /// Stands on a row that this plan produced earlier.
    pub fn resume(plan: &Arc<Plan>, row: &Row) -> Self {
        let lifted = |vector: &[f64]| vector.iter().map(|entry| R::inexact(*entry)).collect::<Vec<R>>();
        let mut stepper = Self::blank(plan, lifted(row.theta));
        let (phase, loss, state) = (plan.phase_index(row.t), R::inexact(row.loss), lifted(row.state));
        let (theta, gradient) = (lifted(row.theta), lifted(row.gradient));
        let Row { t, seen, full_loss, residual: slope, watch, .. } = *row;
        *stepper.here = Point { t, seen, phase, theta, state, gradient, loss, full_loss, slope, watch };
        if R::TRACED && plan.phases[phase].tuning.optimizer.about().needs_batch {
            // Once more, this time recording how the gradient was put together.
            stepper.proposal = stepper.work.observe(plan, &mut stepper.here, row.theta.len());
        }
        stepper.propose(row.theta.len());
        stepper
    }

    /// Stands where `row` does, but works out the gradient and the loss anew.
    pub fn revisit(plan: &Arc<Plan>, row: &Row) -> Result<Self, Stop> {
        let mut stepper = Self::blank(plan, row.theta.iter().map(|entry| R::inexact(*entry)).collect());
        (stepper.next.t, stepper.next.seen, stepper.next.phase) = (row.t, row.seen, plan.phase_index(row.t));
        stepper.next.state = row.state.iter().map(|entry| R::inexact(*entry)).collect();
        stepper.arrive(plan.start.len()).map(|()| stepper)
    }

    fn blank(plan: &Arc<Plan>, theta: Vec<R>) -> Self {
        let (zero, zeros) = (R::of(0.0), vec![R::of(0.0); theta.len()]);
        let point = Point {
            t: 0,
            seen: 0,
            phase: 0,
            theta,
            state: vec![],
            gradient: zeros,
            loss: zero,
            full_loss: None,
            slope: None,
            watch: Watch::default(),
        };
        Self {
            plan: plan.clone(),
            work: Workspace::new(plan),
            here: Box::new(point.clone()),
            next: Box::new(point),
            rate: zero,
            proposal: Ok(()),
        }
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn t(&self) -> u64 {
        self.here.t
    }

    #[inline(always)]
    pub fn row(&self) -> Row<'_, R> {
        let Point { t, seen, ref theta, ref state, ref gradient, loss, full_loss, watch, .. } = *self.here;
        Row {
            t,
            seen,
            theta,
            gradient,
            loss,
            rate: self.rate,
            full_loss,
            residual: self.residual(),
            watch,
            state,
        }
    }

    #[inline(always)]
    fn residual(&self) -> Option<f64> {
        let Point { phase, full_loss, slope, ref theta, ref gradient, .. } = *self.here;
        let slope = full_loss.map(|_| slope.unwrap_or_else(|| length(gradient)))?;
        // An optimizer with momentum can fly through a flat point, so its next step counts too.
        let coasts =
            self.plan.phases[phase].tuning.optimizer.about().carries_momentum && self.proposal.is_ok();
        Some(if coasts { slope.max(distance(theta, &self.next.theta)) } else { slope })
    }

    /// Where the step from this row leads: θ, and the optimizer's memory.
    pub fn landing(&self) -> Result<(&[R], &[R]), Stop> {
        self.proposal.map_err(|stop| self.explained(stop))?;
        Ok((&self.next.theta, &self.next.state))
    }

    /// A search that cannot move because it rests on the answer has converged.
    #[cold]
    fn explained(&self, stop: Stop) -> Stop {
        if stop == Stop::Stalled && self.plan.has_converged(&self.row()) { Stop::Converged } else { stop }
    }

    /// Whether the run is at rest on this row, tested now if there is any cause to. A row in the middle
    /// of an epoch goes by `full_slope`.
    pub fn is_at_rest(&self, full_slope: f64) -> bool {
        let slope = self.residual().unwrap_or(full_slope);
        (slope <= SMALL_GRADIENT || self.barely_moves()) && self.test_for_rest()
    }

    #[inline(always)]
    fn look_for_rest(&mut self) {
        let Some(residual) = self.residual() else { return };
        let small = residual <= SMALL_GRADIENT;
        if !(small || self.barely_moves()) {
            self.here.watch = Watch::default();
        } else if self.proposal.is_err() || !self.here.watch.stands(self.here.t, small) {
            self.here.watch = Watch::tested(&self.plan, self.here.t, small, self.test_for_rest());
        }
    }

    /// Whether the next step changes so little that rounding may be all that keeps the gradient up.
    #[inline(always)]
    fn barely_moves(&self) -> bool {
        if let Err(stop) = self.proposal {
            return stop == Stop::Stalled;
        }
        // Squares, since this is asked at every step.
        let here = &self.here;
        let size = dot(&here.theta, &here.theta).value();
        let slope = dot(&here.gradient, &here.gradient).value();
        let step: f64 = here
            .theta
            .iter()
            .zip(&self.next.theta)
            .map(|(from, to)| (to.value() - from.value()).powi(2))
            .sum();
        // Momentum can carry a run through the very minimum, where the gradient says nothing of its speed.
        if self.plan.phases[here.phase].tuning.optimizer.about().carries_momentum {
            return step <= 1e-26 * size;
        }
        step <= 1e-16 * size || step * slope <= 1e-30 * here.loss.value().powi(2)
    }

    #[cold]
    fn test_for_rest(&self) -> bool {
        let terms = &self.plan.phases[self.here.phase].tuning.terms;
        let stalled = self.proposal == Err(Stop::Stalled);
        diagnosis::is_at_rest(&self.plan, terms, &values(&self.here.theta), stalled)
    }

    /// The named intermediates of the step from this row. Plain floats record none.
    pub fn notes(&self) -> &Notes<R> {
        &self.work.notes
    }

    /// The loss on all the data at this row, computed if need be.
    pub fn full_loss(&mut self) -> f64 {
        let terms = &self.plan.phases[self.here.phase].tuning.terms;
        self.here.full_loss.unwrap_or_else(|| self.work.evaluator.value(terms, &self.here.theta).value())
    }

    /// Takes one step. If it cannot, the stepper stays on its row.
    pub fn advance(&mut self) -> Result<(), Stop> {
        self.advance_sized(self.here.theta.len(), true)
    }

    /// Steps until step `t`, unless a limit or a failure ends the run there or sooner.
    pub fn run_to(&mut self, t: u64) -> Option<Stop> {
        // The same loop, compiled for each size: the compiler unrolls the work on a known few
        // parameters, and wide vectors pay only for many.
        match self.here.theta.len() {
            1 => self.run_sized(t, 1),
            2 => self.run_sized(t, 2),
            size @ ..8 => self.run_sized(t, size),
            size => crate::vectorised!(self.run_sized(t, size)),
        }
    }

    /// Steps until a limit or a failure ends the run.
    pub fn finish(&mut self) -> Stop {
        self.run_to(u64::MAX).unwrap_or(Stop::Steps)
    }

    #[inline(always)]
    fn run_sized(&mut self, t: u64, size: usize) -> Option<Stop> {
        let watching = self.plan.limits.tol == Some(Tolerance::Automatic);
        loop {
            let limit = self.plan.limit(self.here.t, self.here.seen, |tol| tol.is_met(&self.row()));
            if limit.is_some() || self.here.t >= t {
                return limit;
            }
            if let Err(stop) = self.advance_sized(size, watching) {
                return Some(stop);
            }
        }
    }

    /// Without `watching`, the new row is tested for rest only if no step leads on from it.
    #[inline(always)]
    fn advance_sized(&mut self, size: usize, watching: bool) -> Result<(), Stop> {
        self.proposal.map_err(|stop| self.explained(stop))?;
        let (here, next, epoch) = (&self.here, &mut self.next, self.plan.epoch_length());
        let rows = self.plan.phases[here.phase].tuning.batching.map_or(epoch, |batching| batching.size);
        (next.t, next.phase) = (here.t + 1, here.phase);
        next.watch = if watching { here.watch } else { Watch::default() };
        next.seen = here.seen + if rows == 1 { 1 } else { rows.min(epoch - here.seen % epoch) };
        if let Some(phase) = self.plan.phases.get(here.phase + 1).filter(|phase| phase.from == next.t) {
            next.phase += 1;
            next.watch = Watch::default();
            if phase.optimizer_since == next.t {
                next.state = fresh_state(phase, size);
            }
        }
        self.arrive(size)?;
        if watching || self.proposal.is_err() {
            self.look_for_rest();
        }
        Ok(())
    }

    #[inline(always)]
    fn arrive(&mut self, size: usize) -> Result<(), Stop> {
        self.work.observe(&self.plan, &mut self.next, size)?;
        std::mem::swap(&mut self.here, &mut self.next);
        self.propose(size);
        Ok(())
    }

    #[inline(always)]
    fn propose(&mut self, size: usize) {
        let Self { plan, work, here, next, .. } = self;
        let tuning = &plan.phases[here.phase].tuning;
        self.rate = tuning.rate_at(here.t);
        work.rule_cache.clear();
        if tuning.schedule.is_some() && !(0.0..f64::INFINITY).contains(&self.rate.value()) {
            self.proposal = Err(Stop::Undefined);
            return;
        }
        if let Some(search) = tuning.line_search {
            let mut line = Line { plan, work, here, next, gradient: here.gradient.clone() };
            match line_search::search(search, &mut line, self.rate) {
                Ok(rate) => self.rate = rate,
                Err(stop) => return self.proposal = Err(stop),
            }
        }
        self.proposal = work.step(plan, here, self.rate, next, size);
    }
}

impl Stepper<Traced> {
    /// Fractions have outgrown their use long before this step.
    const LAST_EXACT_STEP: u64 = 64;

    /// Walks on to step `t`, if there is still a fraction to follow on the way.
    pub fn exactly_at(mut self, t: u64) -> Option<Self> {
        while self.t() < t && t <= Self::LAST_EXACT_STEP {
            self.here.theta.iter().find_map(|entry| entry.exact())?;
            self.advance().ok()?;
        }
        (self.t() == t).then_some(self)
    }
}

fn fresh_state<R: Real>(phase: &Phase, size: usize) -> Vec<R> {
    vec![R::of(0.0); phase.tuning.optimizer.state_length(size)]
}
