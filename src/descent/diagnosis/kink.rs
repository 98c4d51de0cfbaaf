//! Judging a point by the ground around it, where one gradient and one Hessian do not tell the whole story.

use super::terrain::Terrain;
use crate::descent::constraint::nonnegative;
use crate::objective::{Problem, Terms};
use crate::real::{all_finite, dot, length, moved};
use nalgebra::{DMatrix, DVector};
use std::sync::Arc;

/// Beyond this many parameters, looking around costs too much and nothing is claimed.
const MAX_PARAMETERS: usize = 50;
/// Each parameter is moved together with itself and with those that follow it, up to so many in all.
const PARTNERS: usize = 4;
/// An uneven mix, so that a parameter that is paired with itself still moves.
const UNEVEN: f64 = 0.7;

/// A point's neighbours lie this share of its size away, and that size is at least `MIN_SIZE`.
const JUST_BESIDE: f64 = 1e-10;
const MIN_SIZE: f64 = 1e-100;

/// Moves along one parameter, or two neighbouring ones, each way.
fn directions(size: usize) -> Vec<Vec<f64>> {
    let mut all = Vec::new();
    for first in 0..size {
        for second in first..size.min(first + PARTNERS) {
            for (along_first, along_second) in [(1.0, 1.0), (1.0, -UNEVEN), (-1.0, UNEVEN), (-1.0, -1.0)] {
                let mut direction = vec![0.0; size];
                direction[first] += along_first;
                direction[second] += along_second;
                all.push(direction);
            }
        }
    }
    all
}

/// Whether the loss is higher a little way off, in every direction tried.
pub fn is_a_pit(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    const A_LITTLE_WAY: f64 = 1e-2;
    if theta.len() > MAX_PARAMETERS {
        return false;
    }
    let mut terrain = Terrain::new(problem, terms);
    let floor = terrain.loss(theta);
    let reach = A_LITTLE_WAY * (1.0 + length(theta));
    directions(theta.len()).iter().all(|way| terrain.loss(&moved(theta, way, reach)) > floor)
}

/// Whether there is one parameter, and the loss rises at once on both sides of it, as |x| does.
pub fn is_a_notch(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    let [at] = *theta else { return false };
    let mut terrain = Terrain::new(problem, terms);
    let floor = terrain.loss(theta);
    let reach = JUST_BESIDE * at.abs().max(MIN_SIZE);
    let mut rises_towards = |side: f64| {
        let (loss, gradient) = terrain.loss_and_gradient(&[at + side * reach]);
        loss >= floor && side * gradient[0] > 0.0
    };
    rises_towards(-1.0) && rises_towards(1.0)
}

/// Whether the slope turns downward just beside `theta`, as it does on the ridge of −|x|, or the loss jumps
/// down there.
pub fn falls_away(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    const SLOPE_ROUNDING: f64 = 1e-12;
    const LOSS_ROUNDING: f64 = 1e-9;
    // Twice the length of the longest direction, so that the slope alone never makes a jump.
    const MAX_MOVE: f64 = 4.0;
    if theta.len() > MAX_PARAMETERS {
        return true;
    }
    let mut terrain = Terrain::new(problem, terms);
    let (floor, own_gradient) = terrain.loss_and_gradient(theta);
    let own_slope = length(&own_gradient);
    let reach = JUST_BESIDE * length(theta).max(MIN_SIZE);
    for way in directions(theta.len()) {
        let (loss, gradient) = terrain.loss_and_gradient(&moved(theta, &way, reach));
        let change_in_slope = dot(&gradient, &way) - dot(&own_gradient, &way);
        let jump = floor - loss - MAX_MOVE * reach * own_slope;
        if change_in_slope < -SLOPE_ROUNDING * own_slope || jump > LOSS_ROUNDING * floor.abs() {
            return true;
        }
    }
    false
}

/// Whether some blend of the gradients right around `theta` is zero, so that no direction leads down.
/// Each new gradient is taken where the shortest blend so far says to go (Wolfe, 1975).
pub fn is_stationary(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> bool {
    const ZERO_BLEND: f64 = 1e-6;
    const RADIUS: f64 = 1e-7;
    const MIN_LENGTH: f64 = 1e-6;
    if theta.len() > MAX_PARAMETERS || problem.projects(terms) {
        return false;
    }
    let max_gradients = 4 * (theta.len() + 2);
    let reach = RADIUS * length(theta).max(MIN_LENGTH);
    let mut terrain = Terrain::new(problem, terms);
    let mut gradients = Vec::new();
    // Each parameter's slopes are measured against their own largest, so that units drop out.
    let mut units = DVector::repeat(theta.len(), f64::MIN_POSITIVE);
    let mut at = theta.to_vec();
    for _ in 0..max_gradients {
        let (_, gradient) = terrain.loss_and_gradient(&at);
        if !all_finite(&gradient) {
            return false;
        }
        for (unit, slope) in units.iter_mut().zip(&gradient) {
            *unit = unit.max(slope.abs());
        }
        gradients.push(gradient);
        let blend = shortest_blend(&gradients, &units);
        if blend.amax() <= ZERO_BLEND {
            return true;
        }
        let downhill = -blend.component_div(&units);
        at = moved(theta, downhill.as_slice(), reach / downhill.amax());
    }
    false
}

/// The shortest weighted mean of `gradients`, each divided by `units`.
fn shortest_blend(gradients: &[Vec<f64>], units: &DVector<f64>) -> DVector<f64> {
    let size = units.len();
    // A last row of ones asks the weights to sum to 1.
    let stacked = DMatrix::from_fn(size + 1, gradients.len(), |row, column| {
        if row < size { gradients[column][row] / units[row] } else { 1.0 }
    });
    let weights = nonnegative::nearest_to_last_axis(&stacked);
    stacked.rows(0, size) * &weights / weights.sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn holds(test: fn(&Arc<Problem>, &Terms, &[f64]) -> bool, function: &str, theta: &[f64]) -> bool {
        let plan = &scene(&format!("function={function}")).plans[0];
        test(&plan.problem, &plan.tuning(0).terms, theta)
    }

    #[test]
    fn a_kink_is_stationary_only_if_its_slopes_point_both_ways() {
        assert!(holds(is_stationary, "abs(x)+0.5x", &[0.0]));
        assert!(!holds(is_stationary, "abs(x)+2x", &[0.0]));
    }

    #[test]
    fn a_notch_is_a_pit_and_a_ridge_falls_away() {
        assert!(holds(is_a_notch, "abs(x)", &[0.0]));
        assert!(holds(is_a_pit, "abs(x)", &[0.0]));
        assert!(!holds(falls_away, "abs(x)", &[0.0]));
        assert!(holds(falls_away, "-abs(x)", &[0.0]));
    }

    #[test]
    fn the_shortest_blend_of_two_axes_is_half_of_each() {
        let blend = shortest_blend(&[vec![1.0, 0.0], vec![0.0, 1.0]], &DVector::repeat(2, 1.0));
        assert!((blend - DVector::repeat(2, 0.5)).amax() < 1e-12);
    }
}
