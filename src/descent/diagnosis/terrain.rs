//! The objective on all the data, signed so that lower is always better.

use crate::descent::constraint::project;
use crate::matrix::to_nalgebra;
use crate::objective::{Evaluator, Problem, Terms};
use nalgebra::DMatrix;
use std::sync::Arc;

/// Beyond this, products of the Hessian's entries would overflow.
const MAX_CURVATURE: f64 = 1e150;

/// f when descending, and −f when climbing.
pub struct Terrain {
    pub evaluator: Evaluator,
    terms: Terms,
}

impl Terrain {
    pub fn new(problem: &Arc<Problem>, terms: &Terms) -> Self {
        Self { evaluator: Evaluator::new(problem), terms: *terms }
    }

    fn sign(&self) -> f64 {
        self.evaluator.problem().sign()
    }

    pub fn is_quadratic(&self) -> bool {
        self.evaluator.problem().is_quadratic(&self.terms)
    }

    pub fn loss(&mut self, theta: &[f64]) -> f64 {
        self.sign() * self.evaluator.value(&self.terms, theta)
    }

    pub fn loss_and_gradient(&mut self, theta: &[f64]) -> (f64, Vec<f64>) {
        let mut gradient = vec![0.0; theta.len()];
        let loss = self.evaluator.value_and_gradient(&self.terms, theta, None, &mut gradient);
        if self.terms.has_l1() {
            self.evaluator.problem().shorten_at_zeros(&self.terms, theta, &mut gradient);
        }
        for slope in &mut gradient {
            *slope *= self.sign();
        }
        (self.sign() * loss, gradient)
    }

    /// None where it has no value, or is too dear.
    pub fn hessian(&mut self, theta: &[f64]) -> Option<DMatrix<f64>> {
        if !self.evaluator.problem().affords_hessian() {
            return None;
        }
        let matrix = to_nalgebra(self.evaluator.hessian(&self.terms, theta.into(), None).t());
        let is_usable = matrix.iter().all(|entry| entry.abs() < MAX_CURVATURE);
        is_usable.then(|| matrix * self.sign())
    }

    /// The loss where a step to `theta` would land. None if that cannot be projected.
    pub fn loss_after_projection(&mut self, theta: &mut [f64]) -> Option<f64> {
        if self.evaluator.problem().projects(&self.terms) {
            project(&mut self.evaluator, theta, None)?;
        }
        Some(self.loss(theta))
    }
}
