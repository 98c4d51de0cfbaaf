//! What stands in for a Hessian that is too dear. Its product with one vector takes only two gradients.

use crate::data::Rows;
use crate::objective::{Evaluator, Problem, Terms};
use crate::random::{self, Purpose};
use crate::real::{dot, length, moved};
use std::sync::Arc;

const POWER_ITERATIONS: usize = 8;
const CONJUGATE_STEPS: usize = 15;

/// H·direction, by central differences.
fn hessian_times(
    evaluator: &mut Evaluator,
    terms: &Terms,
    batch: Option<Rows>,
    theta: &[f64],
    direction: &[f64],
) -> Vec<f64> {
    const RELATIVE_STEP: f64 = 1e-6;
    let step = RELATIVE_STEP * length(theta).max(1.0) / length(direction);
    let [mut ahead, mut behind] = [vec![0.0; theta.len()], vec![0.0; theta.len()]];
    evaluator.value_and_gradient(&terms.without_l1(), &moved(theta, direction, step), batch, &mut ahead);
    evaluator.value_and_gradient(&terms.without_l1(), &moved(theta, direction, -step), batch, &mut behind);
    let sign = evaluator.problem().sign();
    ahead.iter().zip(behind).map(|(ahead, behind)| sign * (ahead - behind) / (2.0 * step)).collect()
}

/// The size of the Hessian's largest eigenvalue on `batch`, or on all rows, by power iteration. It errs on the
/// low side.
pub fn steepest_curvature(problem: &Arc<Problem>, terms: &Terms, batch: Option<Rows>, theta: &[f64]) -> f64 {
    let mut evaluator = Evaluator::new(problem);
    let mut stream = random::stream(0, Purpose::Search);
    let mut direction: Vec<f64> = (0..theta.len()).map(|_| random::normal(&mut stream)).collect();
    let mut steepest = 0.0;
    for _ in 0..POWER_ITERATIONS {
        let product = hessian_times(&mut evaluator, terms, batch, theta, &direction);
        steepest = length(&product) / length(&direction);
        if !steepest.is_normal() {
            break;
        }
        direction = product.iter().map(|entry| entry / steepest).collect();
    }
    steepest
}

/// ½gᵀH⁻¹g, as far as a few steps of conjugate gradients see it. Infinite where the ground curves down.
pub fn left_to_gain(problem: &Arc<Problem>, terms: &Terms, theta: &[f64], gradient: &[f64]) -> f64 {
    const SOLVED: f64 = 1e-8;
    let mut evaluator = Evaluator::new(problem);
    let mut residual = gradient.to_vec();
    let mut direction = gradient.to_vec();
    let mut gain = 0.0;
    for _ in 0..CONJUGATE_STEPS {
        let squared = dot(&residual, &residual);
        if squared <= SOLVED * dot(gradient, gradient) {
            break;
        }
        let product = hessian_times(&mut evaluator, terms, None, theta, &direction);
        let curvature = dot(&direction, &product);
        if curvature.is_nan() || curvature <= 0.0 {
            return f64::INFINITY;
        }
        gain += 0.5 * squared * squared / curvature;
        residual = moved(&residual, &product, -squared / curvature);
        direction = moved(&residual, &direction, dot(&residual, &residual) / squared);
    }
    gain
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn on_a_quadratic_both_estimates_are_right() {
        let scene = scene("function=x^2+10y^2+z^2");
        let problem = scene.problem_of(0);
        let theta = [1.0, 1.0, 2.0];
        assert!((steepest_curvature(problem, &Terms::BARE, None, &theta) - 20.0).abs() < 1e-3);
        assert!((left_to_gain(problem, &Terms::BARE, &theta, &[2.0, 20.0, 4.0]) - 15.0).abs() < 1e-6);
    }

    #[test]
    fn a_way_down_has_no_end_to_its_gain() {
        let scene = scene("function=x^2-y^2");
        assert_eq!(left_to_gain(scene.problem_of(0), &Terms::BARE, &[0.0, 1.0], &[0.0, -2.0]), f64::INFINITY);
    }
}
