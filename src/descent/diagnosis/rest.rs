//! Whether a run has come to rest. No unit of θ or of the loss decides that.

use super::quadratic::Quadratic;
use super::terrain::Terrain;
use super::{LeastSquares, estimate, kink};
use crate::data::Moments;
use crate::descent::{Plan, SMALL_GRADIENT};
use crate::objective::{Evaluator, Problem, Terms};
use crate::real::{Real, length, values};
use nalgebra::DVector;

/// The share of the loss's scale that may be left to gain in a run at rest.
const LEFT_AT_REST: f64 = 1e-8;
/// The share of a loss that rounding may have changed.
const LOSS_ROUNDING: f64 = 64.0 * f64::EPSILON;
/// A step of this share of a parameter changes only its last digits.
const LAST_DIGITS: f64 = 1e-14;
/// A step is long beyond this share of the way that its parameter has come, or of 1.
const LONG_STEP: f64 = 0.01;

/// Whether the gradient is small, or only rounding keeps it up, and next to nothing is left to gain.
/// A search that `has_stalled` need not have a small gradient.
pub fn is_at_rest(plan: &Plan, terms: &Terms, theta: &[f64], has_stalled: bool) -> bool {
    if !plan.problem.affords_hessian() {
        return is_at_rest_by_estimate(plan, terms, theta);
    }
    let Some(mut point) = StoppingPoint::new(plan, terms, theta) else {
        return length(&Evaluator::new(&plan.problem).full_gradient(terms, theta)) == 0.0;
    };
    let is_level = point.is_gradient_rounding || point.quadratic.slope <= SMALL_GRADIENT;
    if !is_level && !has_stalled {
        return false;
    }
    if !is_level && !plan.problem.is_smooth() {
        return point.hidden_gain.is_none() && kink::is_stationary(&plan.problem, terms, theta);
    }
    if point.has_more_to_gain(LEFT_AT_REST) {
        return false;
    }
    if !point.is_far_from_stationary() {
        return true;
    }
    if point.quadratic.keeps_its_curvature() {
        return false;
    }
    // With no stationary point ahead, this is a tail such as that of eˣ, or else the brink of a plateau.
    let negligible = point.negligible_gain(LEFT_AT_REST);
    let is_on_a_brink = point.quadratic.bends().down > 0 && point.quadratic.drops_by(negligible);
    !is_on_a_brink
}

fn is_at_rest_by_estimate(plan: &Plan, terms: &Terms, theta: &[f64]) -> bool {
    let (loss, gradient) = Terrain::new(&plan.problem, terms).loss_and_gradient(theta);
    let negligible = LEFT_AT_REST * scale_of_loss(plan, terms, loss);
    // No fit's loss is below zero.
    length(&gradient) <= SMALL_GRADIENT
        && (loss.abs() <= negligible
            || estimate::left_to_gain(&plan.problem, terms, theta, &gradient) <= negligible)
}

/// A point where a run might stop, with the yardsticks that the run gives for it.
pub struct StoppingPoint {
    pub quadratic: Quadratic,
    /// Whether rounding alone could give its gradient.
    is_gradient_rounding: bool,
    /// θ − θ(0)
    travelled: DVector<f64>,
    /// A loss that counts as large.
    scale: f64,
    /// What is left to gain where the Hessian cannot show it.
    hidden_gain: Option<f64>,
}

impl StoppingPoint {
    /// None where the second derivatives have no value.
    pub fn new(plan: &Plan, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let problem = &plan.problem;
        let quadratic = Quadratic::at(problem, terms, theta)?;
        let size_of_terms = quadratic.loss.abs() + problem.fit().map_or(0.0, |fit| fit.size_of_targets());
        Some(Self {
            is_gradient_rounding: quadratic.gradient_is_rounding(size_of_terms),
            travelled: &quadratic.theta - DVector::from(values(&plan.start)),
            scale: scale_of_loss(plan, terms, quadratic.loss),
            hidden_gain: hidden_gain(problem, terms, &quadratic, size_of_terms),
            quadratic,
        })
    }

    /// A gain that is this share of the scale, or lost in the loss's rounding.
    fn negligible_gain(&self, share: f64) -> f64 {
        (share * self.scale).max(LOSS_ROUNDING * self.quadratic.loss.abs())
    }

    /// Whether more than this share of the scale is left to gain.
    pub fn has_more_to_gain(&mut self, share: f64) -> bool {
        let negligible = self.negligible_gain(share);
        if let Some(gain) = self.hidden_gain {
            return gain > negligible;
        }
        let step = self.quadratic.newton_step();
        let is_in_last_digits =
            step.iter().zip(&self.quadratic.theta).all(|(step, at)| step.abs() <= LAST_DIGITS * at.abs());
        let gains_by_newton = self.quadratic.left_to_gain() > negligible && !is_in_last_digits;
        gains_by_newton || self.quadratic.slides_by(negligible)
    }

    /// Whether Newton's step would still move some parameter, however little the loss would gain by it.
    pub fn is_far_from_stationary(&self) -> bool {
        if self.is_gradient_rounding {
            return false;
        }
        let step = self.quadratic.newton_step();
        step.iter()
            .zip(&self.travelled)
            .any(|(step, travelled)| step.abs() > LONG_STEP * travelled.abs().max(1.0))
    }
}

/// On data, the loss of the best constant. Otherwise what the run has gained in coming down to `loss`.
fn scale_of_loss(plan: &Plan, terms: &Terms, loss: f64) -> f64 {
    let of_a_constant = plan.problem.fit().map_or(0.0, |fit| fit.loss_of_a_constant(terms.delta.value()));
    let scale = if of_a_constant > 0.0 {
        of_a_constant
    } else {
        (Terrain::new(&plan.problem, terms).loss(&values(&plan.start)) - loss).abs()
    };
    if scale.is_finite() { scale } else { 0.0 }
}

/// Beside a column far from zero, such as a Unix time, a real slope is lost in rounding and looks level.
/// Least squares then tell what is left to gain, or else it is taken to be infinite.
fn hidden_gain(problem: &Problem, terms: &Terms, quadratic: &Quadratic, size_of_terms: f64) -> Option<f64> {
    const RESIDUAL_ROUNDING: f64 = 8.0 * f64::EPSILON;
    let fit = problem.fit()?;
    let looks_level = quadratic.bends().level > 0 && quadratic.loss != 0.0;
    if !looks_level || !fit.data.feature_moments().iter().any(is_far_from_zero) {
        return None;
    }
    let Some(least) = LeastSquares::of(problem, terms) else { return Some(f64::INFINITY) };
    let rounding = RESIDUAL_ROUNDING * (quadratic.loss.abs() * size_of_terms).sqrt();
    Some(quadratic.loss - least.loss - rounding)
}

fn is_far_from_zero(column: &Moments) -> bool {
    const DEVIATIONS: f64 = 1e4;
    column.deviation > 0.0 && column.mean.abs() > DEVIATIONS * column.deviation
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn rests(function: &str, x: f64) -> bool {
        let plan = &scene(&format!("function={function} start=1")).plans[0];
        is_at_rest(plan, &plan.tuning(0).terms, &[x], false)
    }

    #[test]
    fn a_gradient_that_is_small_only_by_its_units_is_no_rest() {
        assert!(!rests("1e-12*x^2", 0.5));
        assert!(rests("1e-12*x^2", 1e-7));
    }

    #[test]
    fn the_tail_of_an_exponential_is_a_rest() {
        assert!(rests("exp(x)", -40.0));
    }
}
