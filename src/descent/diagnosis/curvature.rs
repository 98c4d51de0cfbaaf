//! The Hessian's extreme eigenvalues, and the learning rates that they allow.

use crate::descent::Tuning;
use crate::objective::{Evaluator, Problem, Terms};
use nalgebra::DMatrix;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curvature {
    pub lowest: f64,
    pub highest: f64,
    /// True everywhere, not just at this point.
    pub exact: bool,
}

/// Landmarks on the scale of learning rates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    pub best: Option<f64>,
    /// Above this the run diverges.
    pub limit: f64,
    pub exact: bool,
}

impl Curvature {
    /// None where curvature says nothing: the hinge and absolute losses are flat between their kinks.
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> Option<Self> {
        if problem.fit().is_some_and(|fit| fit.loss.most_curvature() == 0.0) {
            return None;
        }
        let hessian = super::hessian(&mut Evaluator::new(problem), terms, theta)?;
        Some(Self { exact: problem.is_quadratic(terms), ..Self::of(&hessian) })
    }

    pub fn of(matrix: &DMatrix<f64>) -> Self {
        let eigenvalues = matrix.symmetric_eigenvalues();
        let noise = 4.0 * f64::EPSILON * matrix.nrows() as f64 * eigenvalues.amax();
        let cleaned = |value: f64| if value.abs() <= noise { 0.0 } else { value };
        Self { lowest: cleaned(eigenvalues.min()), highest: cleaned(eigenvalues.max()), exact: false }
    }

    /// κ = λmax/λmin: infinite along a flat direction, and none where the surface curves down.
    pub fn condition(&self) -> Option<f64> {
        (self.lowest >= 0.0 && self.highest > 0.0).then(|| self.highest / self.lowest)
    }

    /// Whether the rate alone decides if `tuning` is stable.
    pub fn limits_rate(problem: &Problem, tuning: &Tuning) -> bool {
        let plain =
            tuning.batching.is_none() && tuning.line_search.is_none() && problem.constraints.is_empty();
        plain && tuning.optimizer.stability(&tuning.options).is_some()
    }

    pub fn rates(&self, problem: &Problem, tuning: &Tuning) -> Option<Rates> {
        let applies = Self::limits_rate(problem, tuning) && self.highest > 0.0 && self.lowest >= 0.0;
        let stability = tuning.optimizer.stability(&tuning.options).filter(|_| applies)?;
        let best = 2.0 * stability.stretch / (self.highest + self.lowest);
        let best = (self.lowest > 0.0 && self.highest >= stability.best_from_condition * self.lowest)
            .then_some(best);
        Some(Rates { best, limit: 2.0 * stability.stretch / self.highest, exact: self.exact })
    }
}
