//! The direct answer under a squared loss, for a model that is linear in its parameters.

use super::decomposition::Decomposition;
use crate::matrix::{to_column, to_nalgebra, view_of};
use crate::objective::{Design, Problem, Terms};
use crate::real::Real;
use nalgebra::{DMatrix, DVector};

const REFINEMENTS: usize = 3;

#[derive(Clone, Debug)]
pub struct LeastSquares {
    pub theta: Vec<f64>,
    /// With what `l2` adds.
    pub loss: f64,
    /// False when features depend on each other, so that other answers fit as well.
    pub unique: bool,
}

impl LeastSquares {
    /// The minimum of the loss with the `l2` of `terms`, which is the ridge answer unless that is zero.
    pub fn of(problem: &Problem, terms: &Terms) -> Option<Self> {
        if !problem.constraints.is_empty() || problem.maximize || !problem.is_quadratic(terms) {
            return None;
        }
        let design = Design::new(problem.fit()?, problem.size());
        // The work is done on the design's own parameters φ, with θ = T·φ + θ₀.
        let (transform, origin) = design.to_parameters();
        let transform = to_nalgebra(transform.view());
        let origin = to_column(origin.view());
        let shrunk = DVector::from_fn(problem.size(), |index, _| f64::from(index < problem.weight_count()));
        let l2 = terms.l2.value();
        let mut hessian = to_nalgebra(design.hessian().view());
        if l2 > 0.0 {
            hessian += transform.transpose() * DMatrix::from_diagonal(&(&shrunk * l2)) * &transform;
        }
        if !hessian.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let decomposition = Decomposition::of(&hessian);
        let mut phi = DVector::zeros(problem.size());
        let weights = |phi: &DVector<f64>| (&transform * phi + &origin).component_mul(&shrunk);
        // The normal equations lose digits; repeating Newton's step on the true gradient wins them back.
        let mut loss = f64::NAN;
        for round in 0..=REFINEMENTS {
            let (own_loss, own_gradient) = design.loss_and_gradient(view_of(&phi));
            loss = own_loss + if l2 > 0.0 { 0.5 * l2 * weights(&phi).norm_squared() } else { 0.0 };
            let gradient = to_column(own_gradient.view()) + transform.tr_mul(&weights(&phi)) * l2;
            let step = decomposition.solve(&gradient);
            if round < REFINEMENTS {
                phi -= &step;
            }
            if step.dot(&gradient) <= 1e-18 * loss {
                break;
            }
        }
        let answer = Self {
            loss,
            theta: (&transform * phi + &origin).data.into(),
            unique: decomposition.bends().level == 0,
        };
        answer.loss.is_finite().then_some(answer)
    }
}
