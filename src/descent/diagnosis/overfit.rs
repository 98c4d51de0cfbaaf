//! Whether a model has learnt its own rows at the cost of others. Few held-out rows give a noisy loss, so
//! only a gap that chance would seldom give is named.

use crate::descent::{Plan, Row};
use crate::objective::Evaluator;
use crate::real::Real;

/// With more rows for each parameter, a model cannot follow their noise.
const MAX_ROWS_PER_PARAMETER: usize = 20;
/// With no more, a wide gap needs no rise to confirm it.
const FEW_ROWS_PER_PARAMETER: usize = 5;
// Between the two losses, in standard errors.
const MIN_GAP: f64 = 3.0;
const WIDE_GAP: f64 = 4.0;
/// The held-out loss has risen if it is so many times its best.
const MIN_RISE: f64 = 1.2;
// As shares of the loss of a model that ignores the features: a rise, and a held-out loss, that matter.
const MIN_RISE_SHARE: f64 = 0.04;
const MIN_LOSS_SHARE: f64 = 0.15;

/// `measured` are the scalars of a row that knows its full loss. `nearby` gives a row at or soon after it,
/// whose weights tell how much of that loss is charged for them.
pub fn is_overfitting<'a>(plan: &Plan, measured: &Row, nearby: &dyn Fn() -> Option<Row<'a>>) -> bool {
    let problem = &plan.problem;
    let (Some(fit), Some(held_loss), Some(best)) =
        (problem.fit(), measured.holdout_loss, measured.best_holdout)
    else {
        return false;
    };
    let (Some(held_out), Some(full_loss)) = (fit.data.held_out(), measured.full_loss) else { return false };
    let rows = fit.data.len();
    let has_risen = held_loss > MIN_RISE * best.loss;
    let max_rows_each = if has_risen { MAX_ROWS_PER_PARAMETER } else { FEW_ROWS_PER_PARAMETER };
    if problem.maximize || rows > max_rows_each * problem.size() {
        return false;
    }

    let terms = &plan.tuning(measured.t).terms;
    let mut own_loss = full_loss;
    if terms.has_extra()
        && let Some(row) = nearby()
    {
        own_loss -= Evaluator::new(problem).extra_terms(terms, row.theta, &mut []);
    }
    let per_row = |loss: f64, rows: usize| loss * fit.loss.divisor(rows) / rows as f64;
    let fitted = per_row(own_loss, rows);
    let held = per_row(held_loss, held_out.len());
    // The logarithm of a mean of n squared errors has the standard error √(2/n).
    let standard_error = (2.0 / rows as f64 + 2.0 / held_out.len() as f64).sqrt();
    let gap = (held / fitted.max(0.0)).ln() / standard_error;
    if gap <= MIN_GAP {
        return false;
    }
    let constant = per_row(fit.loss_of_a_constant(terms.delta.value()), rows);
    let rise_matters = has_risen && held - per_row(best.loss, held_out.len()) > MIN_RISE_SHARE * constant;
    let is_wide = rows <= FEW_ROWS_PER_PARAMETER * problem.size() && gap > WIDE_GAP;
    // A class that was never seen would be missed by any model.
    fitted < constant
        && (rise_matters || is_wide && held > MIN_LOSS_SHARE * constant)
        && fit.data.unseen_classes().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descent::Stepper;
    use crate::setup::testing::scene;

    /// For how many of 40 seeds the run ends overfitting.
    fn verdicts(settings: &str) -> usize {
        let ends_overfitting = |seed: &u64| {
            let scene = scene(&format!("{settings} seed={seed}"));
            let mut stepper = Stepper::<f64>::start(&scene.plans[0]).unwrap();
            stepper.finish();
            is_overfitting(&scene.plans[0], &stepper.row(), &|| Some(stepper.row()))
        };
        (0..40).filter(ends_overfitting).count()
    }

    #[test]
    fn a_line_through_a_noisy_line_is_not_called_overfitting() {
        assert_eq!(verdicts("generate=line rows=40 holdout=0.25"), 0);
        assert_eq!(verdicts("generate=line rows=16 holdout=0.5 loss=sse"), 0);
    }

    #[test]
    fn a_model_that_is_too_simple_is_not_either() {
        assert_eq!(verdicts("generate=wave rows=40 holdout=0.3"), 0);
    }

    #[test]
    fn a_wild_polynomial_is() {
        let settings =
            "generate=wave rows=22 noise=0.3 holdout=0.5 degree=9 standardize optimizer=newton steps=1";
        assert!(verdicts(settings) >= 38);
    }
}
