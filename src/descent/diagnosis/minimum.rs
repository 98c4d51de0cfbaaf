//! Where the minimum is, found by faster means than the run's own.

use super::{PointKind, kink};
use crate::descent::optimizer::{Bfgs, Gd, Optimizer};
use crate::descent::{Limits, LineSearch, Plan, Stepper, Tolerance, Tuning};
use crate::objective::{Evaluator, Terms};
use crate::real::{Real, Traced, length, values};
use std::sync::Arc;

/// Follows the slope from `from` with a line search, for at most `steps` steps. Returns the place
/// and its loss if the descent came to rest.
pub fn settle(plan: &Plan, terms: Terms, from: &[f64], steps: u64) -> Option<(Vec<f64>, f64)> {
    let projects = plan.problem.projects(&terms);
    let optimizer = if projects { Optimizer::Gd(Gd) } else { Optimizer::Bfgs(Bfgs) };
    let line_search = Some(if projects { LineSearch::Exact } else { LineSearch::Backtracking });
    let tuning = Tuning::plain(optimizer, line_search, terms);
    let start = from.iter().map(|entry| Traced::inexact(*entry)).collect();
    let mut first_gradient = from.to_vec();
    Evaluator::new(&plan.problem).gradient(&terms, &values(&plan.start), None, &mut first_gradient);
    let tol = Tolerance::for_a_trial(1e-10, length(&first_gradient));
    let limits = Limits { steps: Some(steps), epochs: None, tol: Some(tol) };
    let mut stepper: Stepper =
        Stepper::start(&Arc::new(Plan { start, limits, ..plan.with_tuning(tuning) })).ok()?;
    stepper.finish();
    let row = stepper.row();
    let lowest = match PointKind::at(plan, &terms, row.theta) {
        Some(PointKind::Minimum) => true,
        _ => kink::is_a_pit(&plan.problem, &terms, row.theta),
    };
    lowest.then(|| (row.theta.to_vec(), row.loss))
}
