//! A short run that shows whether a rate descends.

use crate::cancel;
use crate::descent::optimizer::RateScale;
use crate::descent::{Limits, Plan, Stepper, Stop, Tolerance, Tuning};
use crate::objective::{Fit, Problem};
use crate::real::{Real, Traced};
use std::sync::Arc;

/// The nanoseconds that one trial may take.
const BUDGET: f64 = 3e7;
const MIN_EPOCHS: u64 = 4;
const MAX_EPOCHS: f64 = 300.0;
const MAX_STEPS: u64 = 3_000;
/// A guess that comes from a true bound is not tried unless the budget allows so many epochs.
const MIN_EPOCHS_WORTH_TRYING: u64 = 30;
const TOLERANCE: f64 = 1e-9;

/// A rise of this share of the first loss is rounding.
const ROUNDING: f64 = 1e-12;
/// The share of its gain that a run may give back in its last quarter.
const SETBACK: f64 = 0.05;
const SETBACK_WITH_BATCHES: f64 = 0.25;
/// So many losses that fall before a run diverges show a function with no floor.
const MIN_LOSSES_OF_ENDLESS_FALL: usize = 4;

/// Roughly the nanoseconds that one trial takes.
pub fn cost(plan: &Plan) -> f64 {
    let epoch = plan.step_cost(0);
    let is_linear = plan.problem.fit().is_some_and(Fit::is_linear);
    if is_linear && BUDGET / epoch < MIN_EPOCHS_WORTH_TRYING as f64 {
        return 0.0;
    }
    (MAX_EPOCHS * epoch).min(BUDGET).max(MIN_EPOCHS as f64 * epoch)
}

/// Whether `tuning` at the constant `rate` descends from the start of `plan`.
pub fn descends(plan: &Plan, tuning: &Tuning, rate: f64) -> bool {
    let problem = &plan.problem;
    let mut trial = plan.with_tuning(Tuning { rate: Traced::of(rate), schedule: None, ..tuning.clone() });
    let has_true_bound = tuning.optimizer.about().scale == RateScale::Gradient
        && problem.fit().is_some_and(Fit::is_linear)
        && problem.constraints.is_empty();
    let epochs = (BUDGET / trial.step_cost(0)).min(MAX_EPOCHS) as u64;
    if has_true_bound && epochs < MIN_EPOCHS_WORTH_TRYING {
        return true;
    }
    trial.limits = Limits {
        steps: Some(trial.step_of_epoch(epochs.max(MIN_EPOCHS)).min(MAX_STEPS)),
        tol: Some(Tolerance::for_a_trial(TOLERANCE, plan, &tuning.terms)),
        ..Limits::default()
    };
    // No other rate would help a run that cannot start.
    let Ok(stepper) = Stepper::start(&Arc::new(trial)) else { return true };
    LossCurve::of(stepper).is_descent(problem, tuning)
}

/// What a trial run did.
struct LossCurve {
    /// On all the data, signed so that lower is better. There is at least one.
    losses: Vec<f64>,
    stop: Stop,
}

impl LossCurve {
    fn of(mut stepper: Stepper) -> Self {
        let sign = stepper.plan().problem.sign();
        let mut losses = Vec::new();
        loop {
            cancel::checkpoint();
            let t = stepper.t();
            let loss_before = stepper.row().full_loss;
            let stop = stepper.run_to(t + 1);
            if let Some(loss) = loss_before
                && stepper.t() > t
            {
                losses.push(sign * loss);
            }
            if let Some(stop) = stop {
                losses.push(sign * stepper.full_loss());
                return Self { losses, stop };
            }
        }
    }

    fn is_descent(&self, problem: &Problem, tuning: &Tuning) -> bool {
        match self.stop {
            Stop::Undefined | Stop::Stalled | Stop::Singular => false,
            // Falling without end is the function's doing, not the rate's.
            Stop::Diverged => self.never_rises() && self.losses.len() >= MIN_LOSSES_OF_ENDLESS_FALL,
            Stop::Steps | Stop::Converged | Stop::Early if tuning.batching.is_some() => {
                self.settles(SETBACK_WITH_BATCHES)
            }
            Stop::Steps | Stop::Converged | Stop::Early => {
                let about = tuning.optimizer.about();
                let may_overshoot = about.scale != RateScale::Gradient
                    || about.carries_momentum
                    || tuning.meets_kinks(problem)
                    || problem.has_hidden_layers();
                self.never_rises() || may_overshoot && self.begins_downhill() && self.settles(SETBACK)
            }
        }
    }

    fn rounding(&self) -> f64 {
        ROUNDING * self.losses[0].abs()
    }

    fn never_rises(&self) -> bool {
        self.losses.is_sorted_by(|earlier, later| *later <= earlier + self.rounding())
    }

    fn begins_downhill(&self) -> bool {
        self.losses.get(1).is_none_or(|second| *second <= self.losses[0])
    }

    /// Whether the last quarter stays within the share `setback` of the gain from the lowest loss.
    fn settles(&self, setback: f64) -> bool {
        let lowest = self.losses.iter().copied().fold(f64::INFINITY, f64::min);
        let gain = self.losses[0] - lowest;
        let allowed = lowest + gain * setback + self.rounding();
        let last_quarter = &self.losses[self.losses.len() * 3 / 4..];
        last_quarter.iter().all(|loss| *loss <= allowed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn descends_at(settings: &str, rate: f64) -> bool {
        let plan = &scene(settings).plans[0];
        descends(plan, plan.tuning(0), rate)
    }

    #[test]
    fn a_rate_beyond_two_over_the_curvature_does_not_descend() {
        assert!(descends_at("function=x^2 start=1", 0.9));
        assert!(!descends_at("function=x^2 start=1", 1.1));
    }

    #[test]
    fn falling_without_end_is_descent() {
        assert!(descends_at("function=-x^2 start=1", 1.0));
    }
}
