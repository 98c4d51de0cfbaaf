//! Whether a run makes fair homework.

use crate::descent::diagnosis::Status;
use crate::descent::{Plan, SavedRow, Stepper, Stop};
use crate::real::distance;
use std::sync::Arc;

/// A run is followed so far to see that it settles.
const TRIAL_STEPS: u64 = 1_000;

/// The rows of a worksheet's run. There are fewer if it cannot go so far.
pub fn rows_of(plan: &Arc<Plan>) -> Vec<SavedRow> {
    let Ok(mut stepper) = Stepper::<f64>::start(plan) else { return Vec::new() };
    let mut rows = vec![SavedRow::from(&stepper.row())];
    while stepper.t() < plan.length() && stepper.advance().is_ok() {
        rows.push(SavedRow::from(&stepper.row()));
    }
    rows
}

/// How many of its first steps can be seen at so many decimals.
pub fn visible_steps(rows: &[SavedRow], decimals: u32) -> usize {
    let unit = 10f64.powi(-(decimals as i32));
    rows.windows(2).take_while(|pair| distance(&pair[0].theta, &pair[1].theta) >= unit).count()
}

/// A zero hides a slip: twice it, and its opposite, are zero too.
pub fn has_no_zero_slope(rows: &[SavedRow]) -> bool {
    rows.first().is_some_and(|first| first.gradient.iter().all(|slope| *slope != 0.0))
}

/// Whether the run converges; or, if that takes long or its steps are noisy, stays better than its start.
pub fn settles(plan: &Arc<Plan>) -> bool {
    let Ok(mut stepper) = Stepper::<f64>::start(plan) else { return false };
    let loss = |stepper: &Stepper| plan.problem.sign() * stepper.full_loss();
    let first_loss = loss(&stepper);
    while stepper.t() < TRIAL_STEPS {
        if let Err(stop) = stepper.advance() {
            return stop == Stop::Converged;
        }
        if plan.has_converged(&stepper.row()) {
            return true;
        }
        if stepper.t() > TRIAL_STEPS / 2 && loss(&stepper) >= first_loss {
            return false;
        }
    }
    let tuning = plan.tuning(0);
    // An adaptive method with a fixed rate, or any method on a kink, ends by circling the answer.
    let may_circle = tuning.optimizer.stability().is_none() || tuning.meets_kinks(&plan.problem);
    match Status::ahead(&stepper) {
        Some(Status::Diverging) => false,
        Some(Status::Cycling | Status::Overshooting) => may_circle,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn does_settle(settings: &str) -> bool {
        settles(&scene(settings).plans[0])
    }

    #[test]
    fn a_rate_at_the_limit_or_just_past_it_does_not_settle() {
        let bowl = "function=x^2+0.01*y^2 start=0.5,40";
        assert!(does_settle(&format!("{bowl} lr=0.9")));
        assert!(!does_settle(&format!("{bowl} lr=1")));
        assert!(!does_settle(&format!("{bowl} lr=1.0001")));
    }

    #[test]
    fn a_run_that_never_rests_settles_if_it_stays_better_than_its_start() {
        assert!(does_settle("function=x^2 start=3 optimizer=rmsprop lr=0.1"));
        assert!(does_settle("points=1,2;2,3;3,7 batch=1 lr=0.05"));
        assert!(!does_settle("points=1,2;2,3;3,7 batch=1 lr=2"));
    }

    #[test]
    fn a_step_too_short_for_the_decimals_is_not_seen() {
        // x goes 1, 0.1, 0.01, 0.001.
        let rows = rows_of(&scene("function=x^2 start=1 lr=0.45 steps=3").plans[0]);
        assert_eq!([1, 2, 3].map(|decimals| visible_steps(&rows, decimals)), [1, 2, 3]);
    }
}
