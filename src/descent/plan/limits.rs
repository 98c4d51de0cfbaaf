//! When a run ends.

use super::Plan;
use crate::descent::{Row, Stop};
use crate::objective::{Evaluator, Terms};
use crate::real::{Real, Traced, length, values};

/// A run ends at the first of these that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Limits {
    pub steps: Option<u64>,
    pub epochs: Option<u64>,
    pub tol: Option<Tolerance>,
    /// How often the held-out loss may be measured without a new best.
    pub patience: Option<u64>,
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
    /// A gradient of `max_length`, or a shorter one where the gradient is small at the start of `plan`.
    pub fn for_a_trial(max_length: f64, plan: &Plan, terms: &Terms) -> Self {
        // The tolerance shrinks with a first gradient that is shorter than the inverse of this.
        const SMALLNESS: f64 = 1e3;
        let first_gradient = Evaluator::new(&plan.problem).full_gradient(terms, &values(&plan.start));
        let share = (SMALLNESS * length(&first_gradient)).min(1.0);
        Self::Given(Traced::inexact(max_length * share))
    }

    #[inline(always)]
    pub fn is_met(self, row: &Row<impl Real>) -> bool {
        let Some(residual) = row.residual else { return false };
        match self {
            Self::Automatic => row.watch.at_rest,
            Self::Given(length) => residual <= length.value(),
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

impl Plan {
    /// The limit that ends the run at `row`, if any.
    pub fn limit_at(&self, row: &Row) -> Option<Stop> {
        self.limit(row.t, row.seen, || *row)
    }

    /// As [`Plan::limit_at`], for a caller that would rather not work out a row unless it is asked for.
    #[inline(always)]
    pub(in crate::descent) fn limit<'a, R: Real>(
        &self,
        t: u64,
        seen: u64,
        row: impl Fn() -> Row<'a, R>,
    ) -> Option<Stop> {
        let Limits { steps, epochs, tol, patience } = self.limits;
        if tol.is_some_and(|tol| tol.is_met(&row())) {
            return Some(Stop::Converged);
        }
        if patience.is_some() && self.is_out_of_patience(&row()) {
            return Some(Stop::Early);
        }
        let is_out_of_epochs =
            epochs.is_some_and(|epochs| seen >= epochs.saturating_mul(self.epoch_length()));
        let is_out_of_steps = steps.is_some_and(|steps| t >= steps);
        (is_out_of_epochs || is_out_of_steps).then_some(Stop::Steps)
    }

    pub fn is_out_of_patience(&self, row: &Row<impl Real>) -> bool {
        let (Some(patience), Some(best)) = (self.limits.patience, row.best_holdout) else { return false };
        // The held-out loss is measured once an epoch.
        let epochs_since = row.seen / self.epoch_length() - self.seen_at(best.step) / self.epoch_length();
        row.holdout_loss.is_some() && epochs_since >= patience
    }

    pub fn has_converged(&self, row: &Row<impl Real>) -> bool {
        self.limits.tol_or_default().is_met(row)
    }

    /// The step at which `steps` or `epochs` runs out.
    pub fn length(&self) -> u64 {
        let by_epochs = self.limits.epochs.map_or(u64::MAX, |epochs| self.step_of_epoch(epochs));
        by_epochs.min(self.limits.steps.unwrap_or(u64::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn meeting_the_tolerance_at_the_last_step_is_convergence() {
        let plan = &scene("function=x^2 steps=5 tol=0.1").plans[0];
        let limit_at = |t, residual| plan.limit_at(&Row { t, residual: Some(residual), ..Row::default() });
        assert_eq!(limit_at(4, 0.2), None);
        assert_eq!(limit_at(5, 0.2), Some(Stop::Steps));
        assert_eq!(limit_at(5, 0.1), Some(Stop::Converged));
    }

    #[test]
    fn the_sooner_of_steps_and_epochs_is_the_length() {
        assert_eq!(scene("generate=line rows=10 batch=5 epochs=3 steps=100").plans[0].length(), 6);
        assert_eq!(scene("generate=line rows=10 batch=5 epochs=3 steps=4").plans[0].length(), 4);
    }
}
