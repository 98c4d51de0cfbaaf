//! The direct answer under a squared loss, for a model that is linear in its parameters.
//!
//! The loss is quadratic, so one Newton step from zero solves the normal equations. Those lose digits;
//! repeating the step on the true gradient wins them back.

use super::decomposition::Decomposition;
use crate::matrix::{to_column, to_nalgebra, view_of};
use crate::objective::{Design, Fit, ParameterMap, Problem, Terms};
use crate::real::{Real, all_finite};
use nalgebra::{DMatrix, DVector};

const MAX_NEWTON_STEPS: usize = 3;
/// A gain of this share of the loss is far below its last digit.
const NEGLIGIBLE_GAIN: f64 = 1e-18;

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
        let ridge = RidgeLoss::new(problem, problem.fit()?, terms.l2.value());
        let hessian = ridge.hessian();
        if !all_finite(hessian.as_slice()) {
            return None;
        }
        let decomposition = Decomposition::of(&hessian);
        let mut phi = DVector::zeros(problem.size());
        let (mut loss, mut gradient) = ridge.loss_and_gradient(&phi);
        for _ in 0..MAX_NEWTON_STEPS {
            let step = decomposition.solve(&gradient);
            phi -= &step;
            if step.dot(&gradient) <= NEGLIGIBLE_GAIN * loss {
                break;
            }
            (loss, gradient) = ridge.loss_and_gradient(&phi);
        }
        if !loss.is_finite() {
            return None;
        }
        Some(Self { theta: ridge.theta(&phi).data.into(), loss, unique: decomposition.bends().level == 0 })
    }
}

/// L + (λ/2)·‖w‖² as a function of the design's own parameters φ, with θ = T·φ + θ₀.
struct RidgeLoss<'a> {
    design: Design<'a>,
    transform: DMatrix<f64>,
    origin: DVector<f64>,
    /// 1 for each weight, and 0 for the intercept.
    is_weight: DVector<f64>,
    l2: f64,
}

impl<'a> RidgeLoss<'a> {
    fn new(problem: &Problem, fit: &'a Fit, l2: f64) -> Self {
        let design = Design::new(fit, problem.size());
        let ParameterMap { transform, origin } = design.parameter_map();
        Self {
            design,
            transform: to_nalgebra(transform.view()),
            origin: to_column(origin.view()),
            is_weight: DVector::from_fn(problem.size(), |index, _| f64::from(problem.is_weight(index))),
            l2,
        }
    }

    fn theta(&self, phi: &DVector<f64>) -> DVector<f64> {
        &self.transform * phi + &self.origin
    }

    fn loss_and_gradient(&self, phi: &DVector<f64>) -> (f64, DVector<f64>) {
        let (mut loss, gradient) = self.design.loss_and_gradient(view_of(phi));
        let weights = self.theta(phi).component_mul(&self.is_weight);
        if self.l2 > 0.0 {
            loss += 0.5 * self.l2 * weights.norm_squared();
        }
        (loss, to_column(gradient.view()) + self.transform.tr_mul(&weights) * self.l2)
    }

    fn hessian(&self) -> DMatrix<f64> {
        let mut hessian = to_nalgebra(self.design.hessian().view());
        if self.l2 > 0.0 {
            let in_theta = DMatrix::from_diagonal(&(&self.is_weight * self.l2));
            hessian += self.transform.transpose() * in_theta * &self.transform;
        }
        hessian
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::distance;
    use crate::setup::testing::scene;

    fn solved(settings: &str) -> LeastSquares {
        let plan = &scene(settings).plans[0];
        LeastSquares::of(&plan.problem, &plan.tuning(0).terms).unwrap()
    }

    #[test]
    fn ridge_shrinks_the_slope_and_spares_the_intercept() {
        // w = cov/(var + λ) = 2/(1 + 1), and b = ȳ.
        assert!(distance(&solved("points='-1,3; 1,7' l2=1").theta, &[1.0, 5.0]) < 1e-12);
    }

    #[test]
    fn a_unix_time_loses_no_digits() {
        let answer = solved("points='1700000000,1; 1700000001,3; 1700000002,5'");
        assert!((answer.theta[0] - 2.0).abs() < 1e-12);
        assert!(answer.unique);
    }

    #[test]
    fn a_feature_that_doubles_another_leaves_many_answers() {
        assert!(!solved("points='1,2,1; 2,4,3; 3,6,4'").unique);
    }
}
