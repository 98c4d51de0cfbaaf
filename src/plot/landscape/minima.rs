//! The minima in a window. The grid suggests places, and a descent from each confirms it.

use super::PlaneWindow;
use crate::descent::diagnosis::{LeastSquares, settle};
use crate::plot::Point;
use crate::plot::grid::SampleGrid;
use crate::plot::minima::MinimumMark;
use crate::real::{distance, values};
use ndarray::Array1;

/// The work of one step of all the descents together, in rough nanoseconds.
const BUDGET_PER_STEP: f64 = 3e6;
const MAX_DESCENTS: f64 = 40.0;
const MAX_DESCENT_STEPS: u64 = 200;
/// Minima that are closer, as a share of the window's shorter side, are the same one.
const MIN_SEPARATION: f64 = 0.01;

/// In `signed_heights`, lower is better.
pub fn find(window: &PlaneWindow, signed_heights: &SampleGrid<f64>) -> Vec<MinimumMark> {
    let problem = &window.plan.problem;
    if let Some(answer) = LeastSquares::of(problem, &window.terms) {
        let minimum = MinimumMark { at: window.point_of(&answer.theta), loss: answer.loss };
        return if answer.unique { vec![minimum] } else { Vec::new() };
    }
    // With more parameters, a low point of this plane need not be a minimum.
    if problem.size() > 2 {
        return Vec::new();
    }
    let min_distance = MIN_SEPARATION * window.x.width().min(window.y.width());
    let mut minima: Vec<MinimumMark> = Vec::new();
    for start in starts(window, signed_heights) {
        let from = Array1::from(window.theta_at(start));
        let Some(minimum) = settle(&window.plan, window.terms, from.view(), MAX_DESCENT_STEPS) else {
            continue;
        };
        let point = window.point_of(&minimum.theta);
        if minima.iter().all(|known| distance(&known.at, &point) > min_distance) {
            minima.push(MinimumMark { at: point, loss: minimum.loss });
        }
    }
    minima
}

fn starts(window: &PlaneWindow, signed_heights: &SampleGrid<f64>) -> Vec<Point> {
    let problem = &window.plan.problem;
    let walled = signed_heights.map(|height| if height.is_nan() { f64::INFINITY } else { height });
    let mut starts = walled.local_minima();
    starts.truncate((BUDGET_PER_STEP / problem.cost()).min(MAX_DESCENTS) as usize);
    // A minimum on a constraint's boundary is no low point of the grid.
    if !problem.constraints.is_empty() {
        starts.push(window.point_of(&values(&window.plan.start)));
    }
    starts
}
