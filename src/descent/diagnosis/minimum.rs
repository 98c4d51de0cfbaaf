//! Where the minimum is, found by faster means than the run's own.

use super::{PointKind, kink};
use crate::descent::constraint::project;
use crate::descent::optimizer::{Bfgs, Gd, Optimizer};
use crate::descent::{Limits, LineSearch, Plan, Stepper, Tolerance, Tuning};
use crate::objective::{Evaluator, Terms};
use crate::real::inexact;
use ndarray::ArrayView1;
use std::sync::Arc;

const TOLERANCE: f64 = 1e-10;

pub struct Minimum {
    pub theta: Vec<f64>,
    pub loss: f64,
}

/// Follows the slope from `from` with a line search, for at most `steps` steps. None unless the descent came
/// to rest in a minimum. A network has too many of those for one to be worth finding.
pub fn settle(plan: &Plan, terms: Terms, from: ArrayView1<f64>, steps: u64) -> Option<Minimum> {
    if plan.problem.has_hidden_layers() || !plan.problem.affords_hessian() {
        return None;
    }
    // Projection and shrinking lead to the right point only after a step along the gradient.
    let tuning = if plan.problem.projects(&terms) || terms.has_l1() {
        Tuning::plain(Optimizer::Gd(Gd), Some(LineSearch::Exact), terms)
    } else {
        Tuning::plain(Optimizer::Bfgs(Bfgs), Some(LineSearch::Backtracking), terms)
    };
    let tol = Tolerance::for_a_trial(TOLERANCE, plan, &terms);
    let limits = Limits { steps: Some(steps), tol: Some(tol), ..Limits::default() };
    // From outside the feasible set no step may be better, and the descent would stay there.
    let mut start = from.to_vec();
    if plan.problem.projects(&terms) {
        project(&mut Evaluator::new(&plan.problem), &mut start, None)?;
    }
    let descent = Arc::new(Plan { start: inexact(&start), limits, ..plan.with_tuning(tuning) });
    let mut stepper = Stepper::<f64>::start(&descent).ok()?;
    stepper.finish();
    let row = stepper.row();
    let is_minimum = PointKind::at(plan, &terms, row.theta) == Some(PointKind::Minimum)
        || kink::is_a_pit(&plan.problem, &terms, row.theta);
    is_minimum.then(|| Minimum { theta: row.theta.to_vec(), loss: row.loss })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::distance;
    use crate::setup::testing::scene;

    fn settled(function: &str, from: &[f64]) -> Option<Vec<f64>> {
        let plan = &scene(&format!("function={function} start=2,2")).plans[0];
        settle(plan, plan.tuning(0).terms, from.into(), 200).map(|minimum| minimum.theta)
    }

    #[test]
    fn the_bottom_of_a_curved_valley_is_found() {
        assert!(distance(&settled("(1-x)^2+100(y-x^2)^2", &[-1.0, 1.0]).unwrap(), &[1.0, 1.0]) < 1e-8);
    }

    #[test]
    fn a_minimum_outside_the_feasible_set_is_no_answer() {
        let rim = settled("(x-3)^2+y^2 subject-to=x^2+y^2<=1", &[3.001, 0.0]).unwrap();
        assert!(distance(&rim, &[1.0, 0.0]) < 1e-6, "{rim:?}");
    }

    #[test]
    fn a_saddle_is_no_answer() {
        assert_eq!(settled("x^2-y^2", &[1.0, 0.0]), None);
    }
}
