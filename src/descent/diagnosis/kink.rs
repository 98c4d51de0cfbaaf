//! Judging a point by the ground around it, where one gradient and one Hessian do not tell the whole story.

use crate::descent::constraint::nonnegative;
use crate::objective::{Evaluator, Problem, Terms};
use crate::real::{dot, length};
use nalgebra::{DMatrix, DVector};
use std::sync::Arc;

/// Beyond this many parameters, looking around costs too much and nothing is claimed.
const MAX_PARAMETERS: usize = 50;

/// Moves along one parameter, or two neighbouring ones, each way.
fn directions(size: usize) -> Vec<Vec<f64>> {
    let mut all = Vec::new();
    for first in 0..size {
        for second in first..size.min(first + 4) {
            for (a, b) in [(1.0, 1.0), (1.0, -0.7), (-1.0, 0.7), (-1.0, -1.0)] {
                let mut direction = vec![0.0; size];
                direction[first] += a;
                direction[second] += b;
                all.push(direction);
            }
        }
    }
    all
}

fn moved(theta: &[f64], direction: &[f64], by: f64) -> Vec<f64> {
    theta.iter().zip(direction).map(|(at, way)| at + by * way).collect()
}

/// Whether the loss is higher a little way off, in every direction tried.
pub fn is_a_pit(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    let mut evaluator = Evaluator::new(problem);
    let reach = 1e-2 * (1.0 + length(theta));
    let floor = problem.sign() * evaluator.value(terms, theta);
    let rises = |way: &Vec<f64>| problem.sign() * evaluator.value(terms, &moved(theta, way, reach)) > floor;
    theta.len() <= MAX_PARAMETERS && directions(theta.len()).iter().all(rises)
}

/// Whether there is one parameter, and the loss rises at once on both sides of it, as |x| does.
pub fn is_a_notch(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    let [at] = *theta else { return false };
    let mut evaluator = Evaluator::new(problem);
    let floor = problem.sign() * evaluator.value(terms, theta);
    let reach = 1e-10 * at.abs().max(1e-100);
    [-1.0, 1.0].into_iter().all(|way| {
        let mut slope = [0.0];
        let loss = problem.sign() * evaluator.gradient(terms, &[at + way * reach], None, &mut slope);
        loss >= floor && way * problem.sign() * slope[0] > 0.0
    })
}

/// Whether the slope turns downward just beside `theta`, as it does on the ridge of −|x|.
pub fn falls_away(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    if theta.len() > MAX_PARAMETERS {
        return true;
    }
    let mut evaluator = Evaluator::new(problem);
    let mut gradient = theta.to_vec();
    let floor = problem.sign() * evaluator.gradient(terms, theta, None, &mut gradient);
    let own_slope = gradient.clone();
    let reach = 1e-10 * length(theta).max(1e-100);
    for way in directions(theta.len()) {
        let loss =
            problem.sign() * evaluator.gradient(terms, &moved(theta, &way, reach), None, &mut gradient);
        let turn = problem.sign() * (dot(&gradient, &way) - dot(&own_slope, &way));
        let drop = floor - loss - 4.0 * reach * length(&own_slope);
        if turn < -1e-12 * length(&own_slope) || drop > 1e-9 * floor.abs() {
            return true;
        }
    }
    false
}

/// Whether some blend of the gradients right around `theta` is zero, so that no direction leads down.
/// Each new gradient is taken where the shortest blend so far says to go (Wolfe, 1975).
pub fn is_stationary(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    let size = theta.len();
    if size > MAX_PARAMETERS || problem.projects(terms) {
        return false;
    }
    let mut evaluator = Evaluator::new(problem);
    let mut gradients: Vec<DVector<f64>> = Vec::new();
    let mut at = theta.to_vec();
    for _ in 0..4 * size + 8 {
        let mut gradient = DVector::zeros(size);
        evaluator.gradient(terms, &at, None, gradient.as_mut_slice());
        if !gradient.iter().all(|slope| slope.is_finite()) {
            return false;
        }
        gradients.push(gradient * problem.sign());
        // Each parameter's slopes are measured against their own largest, so that units drop out.
        let largest = DVector::from_fn(size, |row, _| {
            gradients.iter().map(|gradient| gradient[row].abs()).fold(f64::MIN_POSITIVE, f64::max)
        });
        let blend = shortest_blend(&gradients, &largest);
        if blend.amax() <= 1e-6 {
            return true;
        }
        let downhill = -blend.component_div(&largest);
        let reach = 1e-7 * length(theta).max(1e-6);
        at = moved(theta, downhill.as_slice(), reach / downhill.amax());
    }
    false
}

/// The shortest weighted mean of `gradients`, each divided by `units`.
fn shortest_blend(gradients: &[DVector<f64>], units: &DVector<f64>) -> DVector<f64> {
    let size = units.len();
    let entry =
        |row: usize, column: usize| if row < size { gradients[column][row] / units[row] } else { 1.0 };
    let stacked = DMatrix::from_fn(size + 1, gradients.len(), entry);
    let last_axis = DVector::from_fn(size + 1, |row, _| f64::from(row == size));
    let weights = nonnegative::least_squares(&stacked, &last_axis);
    stacked.rows(0, size) * &weights / weights.sum()
}
