//! The Hessian's extreme eigenvalues, and the learning rates that they allow.

use super::decomposition::Decomposition;
use crate::descent::Tuning;
use crate::message::number;
use crate::objective::{Evaluator, Fit, Loss, Problem, Terms};
use crate::real::dot;
use nalgebra::DMatrix;
use ndarray::ArrayView1;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curvature {
    pub lowest: f64,
    pub highest: f64,
    /// True everywhere, not just at this point.
    pub exact: bool,
    /// Whether it lasts over a step's length, so that it has something to say about the rate.
    pub lasts: bool,
}

/// Landmarks on the scale of learning rates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    pub best: Option<f64>,
    /// Above this the steps grow.
    pub limit: f64,
    /// If not, both hold only around this point, and have two digits.
    pub exact: bool,
}

impl Curvature {
    /// None where curvature says nothing: the hinge and absolute losses are flat between their kinks.
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: ArrayView1<f64>) -> Option<Self> {
        if problem.fit().is_some_and(|fit| fit.loss.max_curvature() == 0.0) {
            return None;
        }
        let hessian = super::hessian(&mut Evaluator::new(problem), terms, theta)?;
        let mut curvature = Self { exact: problem.is_quadratic(terms), ..Self::of(&hessian) };
        // Beside a far greater eigenvalue, the least is found more exactly as the greatest of the inverse.
        if curvature.lowest.abs() < 1e-9 * curvature.highest {
            let parts = Decomposition::of(&hessian);
            if parts.bends().up == theta.len() {
                let directions = parts.unit_directions();
                curvature.lowest = 1.0 / directions.tr_mul(&directions).symmetric_eigenvalues().max();
            }
        }
        let is_saturated = problem.fit().is_some_and(|fit| is_saturated(fit, hessian.trace()));
        curvature.lasts = curvature.exact
            || !is_saturated && foretells_a_step(problem, terms, &theta.to_vec(), curvature.highest);
        Some(curvature)
    }

    pub fn of(matrix: &DMatrix<f64>) -> Self {
        let eigenvalues = matrix.symmetric_eigenvalues();
        let noise = 4.0 * f64::EPSILON * matrix.nrows() as f64 * eigenvalues.amax();
        let cleaned = |value: f64| if value.abs() <= noise { 0.0 } else { value };
        Self {
            lowest: cleaned(eigenvalues.min()),
            highest: cleaned(eigenvalues.max()),
            exact: false,
            lasts: false,
        }
    }

    /// κ = λmax/λmin: infinite along a flat direction, and none where the surface curves down.
    pub fn condition(&self) -> Option<f64> {
        (self.lowest >= 0.0 && self.highest > 0.0).then(|| self.highest / self.lowest)
    }

    /// Whether the rate alone decides if `tuning` is stable.
    pub fn limits_rate(problem: &Problem, tuning: &Tuning) -> bool {
        let plain =
            tuning.batching.is_none() && tuning.line_search.is_none() && problem.constraints.is_empty();
        plain && tuning.optimizer.stability().is_some()
    }

    pub fn rates(&self, problem: &Problem, tuning: &Tuning) -> Option<Rates> {
        let applies =
            Self::limits_rate(problem, tuning) && self.lasts && self.highest > 0.0 && self.lowest >= 0.0;
        let stability = tuning.optimizer.stability().filter(|_| applies)?;
        let best = 2.0 * stability.stretch / (self.highest + self.lowest);
        let best = (self.lowest > 0.0 && self.highest >= stability.best_from_condition * self.lowest)
            .then_some(best);
        let limit = 2.0 * stability.stretch / self.highest;
        if self.exact {
            return Some(Rates { best, limit, exact: true });
        }
        let two_digits = |rate: f64| number::cut_to(rate, 2);
        Some(Rates { best: best.map(two_digits), limit: two_digits(limit), exact: false })
    }
}

/// Whether a logistic loss is so sure of nearly every row that it has lost most of its curvature.
fn is_saturated(fit: &Fit, trace: f64) -> bool {
    if fit.loss != Loss::Logistic || !fit.is_linear() {
        return false;
    }
    let squares: f64 = fit.data.feature_moments().iter().map(|column| column.mean_square()).sum();
    trace < 0.05 * fit.loss.max_curvature() * (squares + f64::from(fit.has_intercept()))
}

/// Whether a step at the rate 1/λmax gains at least half of what this curvature guarantees.
fn foretells_a_step(problem: &Arc<Problem>, terms: &Terms, theta: &[f64], highest: f64) -> bool {
    let mut evaluator = Evaluator::new(problem);
    let mut gradient = theta.to_vec();
    let before = evaluator.gradient(terms, theta, None, &mut gradient);
    let landing: Vec<f64> =
        theta.iter().zip(&gradient).map(|(at, slope)| at - problem.sign() * slope / highest).collect();
    let gain = problem.sign() * (before - evaluator.value(terms, &landing));
    gain + 1e-9 * before.abs() + 1e-18 >= 0.25 * dot(&gradient, &gradient) / highest
}
