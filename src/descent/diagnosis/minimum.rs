//! Where the minimum is, found by faster means than the run's own.

use crate::descent::optimizer::Optimizer;
use crate::descent::{Limits, LineSearch, Plan, Stepper, Tuning};
use crate::objective::{Evaluator, Problem, Terms};
use crate::real::{Real, Traced};
use nalgebra::DVector;
use std::sync::Arc;

/// The direct answer for a linear model under a squared loss.
#[derive(Clone, Debug)]
pub struct LeastSquares {
    pub theta: Vec<f64>,
    pub loss: f64,
    /// False when features depend on each other, so that other answers fit as well.
    pub unique: bool,
}

impl LeastSquares {
    pub fn of(problem: &Arc<Problem>, terms: &Terms) -> Option<Self> {
        let plain = problem.fit().is_some() && problem.constraints.is_empty() && !problem.maximize;
        if !(plain && problem.is_quadratic(terms)) {
            return None;
        }
        let (mut evaluator, mut theta) = (Evaluator::new(problem), DVector::zeros(problem.size()));
        let hessian = super::hessian(&mut evaluator, terms, theta.as_slice())?;
        let scaling = super::unit_scaling(&hessian).diagonal();
        let scaled = hessian.map_with_location(|row, column, entry| entry * scaling[row] * scaling[column]);
        let firm = scaled.clone().cholesky().filter(|factor| factor.l_dirty().diagonal().min() > 1e-6);
        let eigen = firm.is_none().then(|| scaled.symmetric_eigen());
        let solve = |right: DVector<f64>| match &eigen {
            None => firm.as_ref().map(|factor| factor.solve(&right)),
            Some(eigen) => {
                let inverses = eigen
                    .eigenvalues
                    .map(|value| if value > 1e-13 * eigen.eigenvalues.max() { 1.0 / value } else { 0.0 });
                Some(&eigen.eigenvectors * eigen.eigenvectors.tr_mul(&right).component_mul(&inverses))
            }
        };
        // The normal equations lose digits; repeating Newton's step on the true gradient wins them back.
        for _ in 0..3 {
            let mut gradient = theta.clone();
            evaluator.gradient(terms, theta.as_slice(), None, gradient.as_mut_slice());
            theta -= solve(gradient.component_mul(&scaling))?.component_mul(&scaling);
        }
        Some(Self {
            loss: evaluator.value(terms, theta.as_slice()),
            theta: theta.data.into(),
            unique: firm.is_some(),
        })
    }
}

/// Follows the slope from `from` with a line search, for at most `steps` steps. Returns the place
/// and its loss if the descent came to rest.
pub fn settle(plan: &Plan, terms: Terms, from: &[f64], steps: u64) -> Option<(Vec<f64>, f64)> {
    let projects = plan.problem.projects(&terms);
    let optimizer = if projects { Optimizer::Gd } else { Optimizer::Bfgs };
    let line_search = Some(if projects { LineSearch::Exact } else { LineSearch::Backtracking });
    let tuning = Tuning {
        rate: Traced::ONE,
        schedule: None,
        line_search,
        optimizer,
        options: vec![],
        batching: None,
        terms,
    };
    let start = from.iter().map(|entry| Traced::inexact(*entry)).collect();
    let limits = Limits { steps: Some(steps), epochs: None, tol: Some(Traced::of(1e-10)) };
    let mut stepper: Stepper =
        Stepper::start(&Arc::new(Plan { start, limits, ..plan.with_tuning(tuning) })).ok()?;
    stepper.finish();
    let row = stepper.row();
    let kind = super::PointKind::at(&plan.problem, &terms, row.theta);
    let resting = row.residual.is_some_and(|slope| slope < 1e-5 * (1.0 + row.loss.abs()));
    let lowest = match kind {
        super::PointKind::Minimum => resting,
        _ => super::point::is_a_pit(&mut Evaluator::new(&plan.problem), &terms, row.theta),
    };
    lowest.then(|| (row.theta.to_vec(), row.loss))
}
