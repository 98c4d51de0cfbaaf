//! The minima of a slice. Its samples suggest dips, and a ternary search finds the bottom of each.

use crate::objective::Problem;
use crate::plot::{Interval, Point};

const MAX_DIPS: usize = 40;
const SEARCH_ROUNDS: usize = 24;
/// A dip that falls so many times further than its three samples differ is a pole.
const POLE_FACTOR: f64 = 2.0;

/// `samples` are points of `height_at`, which is NaN where a constraint is broken.
pub fn find(problem: &Problem, samples: &[Point], mut height_at: impl FnMut(f64) -> f64) -> Vec<Point> {
    // With this sign lower is better, whether the objective is minimized or maximized.
    let sign = problem.sign();
    let mut signed_height_at = |x: f64| {
        let height = sign * height_at(x);
        if height.is_nan() { f64::INFINITY } else { height }
    };
    let has_constraints = !problem.constraints.is_empty();
    let triples = samples.windows(3).map(|three| [three[0], three[1], three[2]]);
    let dips = triples.filter(|triple| is_dip(triple.map(|[_, y]| sign * y), has_constraints));

    let mut minima = Vec::new();
    for dip in dips.take(MAX_DIPS) {
        if let Some([x, signed_height]) = bottom(dip, &mut signed_height_at) {
            minima.push([x, sign * signed_height]);
        }
    }
    minima
}

/// Where a constraint ends the curve, its last point can be the lowest.
fn is_dip([left, middle, right]: [f64; 3], has_constraints: bool) -> bool {
    let is_wall = |height: f64| has_constraints && height.is_nan();
    let is_closed_on_the_left = left > middle || (is_wall(left) && right > middle);
    let is_closed_on_the_right = right >= middle || is_wall(right);
    is_closed_on_the_left && is_closed_on_the_right
}

/// Narrows a dip by thirds. None if it keeps falling, as a pole does.
fn bottom(dip: [Point; 3], height_at: &mut impl FnMut(f64) -> f64) -> Option<Point> {
    let [mut low, mut best_x, mut high] = dip.map(|[x, _]| x);
    let sampled_height = height_at(best_x);
    let mut best_height = sampled_height;
    for _ in 0..SEARCH_ROUNDS {
        let third = (high - low) / 3.0;
        let left = low + third;
        let right = high - third;
        for x in [left, right] {
            let height = height_at(x);
            if height.total_cmp(&best_height).is_lt() {
                best_x = x;
                best_height = height;
            }
        }
        if best_x < right {
            high = right;
        } else {
            low = left;
        }
    }
    let spread = Interval::of(dip.map(|[_, y]| y)).width();
    let further_fall = sampled_height - best_height;
    (further_fall <= POLE_FACTOR * spread).then_some([best_x, best_height])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bottom_of(mut function: fn(f64) -> f64) -> Option<Point> {
        bottom([-1.0, 0.0, 1.0].map(|x| [x, function(x)]), &mut function)
    }

    #[test]
    fn the_bottom_is_found_between_samples() {
        let [x, _] = bottom_of(|x| (x - 0.3).powi(2)).unwrap();
        assert!((x - 0.3).abs() < 1e-4);
    }

    #[test]
    fn a_pole_has_no_bottom() {
        assert_eq!(bottom_of(|x| -1.0 / (x - 0.3).powi(2)), None);
    }

    #[test]
    fn the_end_of_a_curve_is_a_dip_only_against_a_constraint() {
        assert!(is_dip([f64::NAN, 1.0, 2.0], true));
        assert!(!is_dip([f64::NAN, 1.0, 2.0], false));
    }
}
