//! Classes that a logistic or softmax model can separate, so that its weights grow for ever.

use crate::data::class_of;
use crate::descent::optimizer::{Newton, Optimizer};
use crate::descent::{Limits, LineSearch, Plan, Stepper, Tuning};
use crate::objective::{Fit, Terms, margin_of};
use crate::real::{Traced, difference, length};
use ndarray::Array1;
use std::sync::Arc;

/// Newton's method has shown the way to infinity well before this.
const MAX_NEWTON_STEPS: u64 = 40;
/// A share this small, of θ or of the best margin, is rounding.
const ROUNDING: f64 = 1e-9;
/// A margin that worsens by this share of the best, or of 1, rules a direction out at once.
const CLEAR_SETBACK: f64 = 1e-3;
/// Most directions fail within a few rows.
const ROWS_AT_ONCE: usize = 64;

/// The fit, if its loss has nothing to hold the weights back.
fn free_classifier<'a>(plan: &'a Plan, terms: &Terms) -> Option<&'a Fit> {
    let problem = &plan.problem;
    let fit = problem.fit()?;
    let is_free = !terms.charges_weights() && problem.constraints.is_empty() && !problem.maximize;
    (is_free && !fit.loss.has_a_floor() && fit.is_linear_in_parameters()).then_some(fit)
}

/// Whether moving along `direction` makes the model surer of some rows, and less sure of none.
pub fn separates(plan: &Plan, terms: &Terms, direction: &[f64]) -> bool {
    let Some(fit) = free_classifier(plan, terms) else { return false };
    let origin = Array1::zeros(direction.len());
    // Of the changes in the rows' margins.
    let mut worst = 0.0f64;
    let mut best = 0.0f64;
    for block in fit.data.rows().blocks(ROWS_AT_ONCE) {
        let changes =
            fit.predict(direction.into(), block.x_view()) - fit.predict(origin.view(), block.x_view());
        for (change, y) in changes.rows().into_iter().zip(block.y) {
            let margin = margin_of(class_of(*y), change);
            worst = worst.min(margin);
            best = best.max(margin);
            if worst < -CLEAR_SETBACK * best.max(1.0) {
                return false;
            }
        }
    }
    best > 0.0 && worst >= -ROUNDING * best
}

/// The work that [`can_be_separated`] takes at most.
pub fn cost_of_separating(plan: &Plan, terms: &Terms) -> f64 {
    if free_classifier(plan, terms).is_none() {
        return 0.0;
    }
    0.5 * MAX_NEWTON_STEPS as f64 * plan.problem.hessian_cost()
}

/// Whether any direction separates the classes, even in part. If one does, Newton's steps settle on it.
pub fn can_be_separated(plan: &Plan, terms: &Terms) -> bool {
    if free_classifier(plan, terms).is_none() {
        return false;
    }
    let tuning = Tuning::plain(Optimizer::Newton(Newton), Some(LineSearch::Backtracking), *terms);
    let start = vec![Traced::ZERO; plan.start.len()];
    let newton = Arc::new(Plan { start, limits: Limits::default(), ..plan.with_tuning(tuning) });
    let Ok(mut stepper) = Stepper::<f64>::start(&newton) else { return false };
    for t in 1..=MAX_NEWTON_STEPS {
        let before = stepper.row().theta.to_vec();
        let stop = stepper.run_to(t);
        let theta = stepper.row().theta;
        let step = difference(theta, &before);
        if stop.is_some() || length(&step) <= ROUNDING * length(theta) {
            return false;
        }
        if separates(plan, terms, theta) || separates(plan, terms, &step) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn is_separable(settings: &str) -> bool {
        let plan = &scene(&format!("loss=logistic {settings}")).plans[0];
        can_be_separated(plan, &plan.tuning(0).terms)
    }

    #[test]
    fn classes_are_separable_unless_they_overlap() {
        assert!(is_separable("points='1,-1; 2,-1; 3,1; 4,1'"));
        assert!(!is_separable("points='1,-1; 2,1; 3,-1; 4,1'"));
    }

    #[test]
    fn l2_gives_separable_classes_a_minimum() {
        assert!(!is_separable("points='1,-1; 2,-1; 3,1; 4,1' l2=0.1"));
    }
}
