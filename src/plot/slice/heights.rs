//! The range of a slice's vertical axis.

use super::curve::rise;
use crate::plot::region::Region;
use crate::plot::{ChartContext, Interval, Point};
use crate::setup::View;

// Shares of a range's width.
const PADDING: f64 = 0.04;
const ROOM_ABOVE_THE_RUN: f64 = 0.2;
const ROOM_AROUND_THE_BODY: f64 = 0.6;

/// With one parameter it follows the curve, short of poles and steep walls. With more, the curve changes at
/// each step and the axis must not, so it follows the run's losses.
pub fn range(context: &ChartContext, region: &Region, curve: &[Point]) -> Interval {
    unpadded_range(context, region, curve).padded(PADDING)
}

fn unpadded_range(context: &ChartContext, region: &Region, curve: &[Point]) -> Interval {
    let mut losses = match &context.camera.fitted {
        Some(fitted) => fitted.loss.union(region.bounds.loss),
        None => region.bounds.loss,
    };
    let focused = context.focused();
    if !context.is_race() && focused.is_diverging() {
        losses = losses.union(Interval::of(curve.iter().map(|[_, y]| *y)));
    }
    let mut sorted: Vec<f64> = curve.iter().map(|[_, y]| *y).filter(|y| y.is_finite()).collect();
    // The stable sort is the quicker one on a curve's long rising and falling stretches.
    sorted.sort_by(f64::total_cmp);
    let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return losses };

    let is_zoomed_in = context.camera.magnification(View::Slice) > 1.0;
    if context.problem().size() > 1 && losses.low < losses.high && !is_zoomed_in {
        return Interval::new(losses.low, losses.high + ROOM_ABOVE_THE_RUN * losses.width());
    }
    let mut wanted = body(curve, &sorted);
    if !is_zoomed_in {
        wanted = wanted.union(losses);
    }
    let allowed = wanted.padded(ROOM_AROUND_THE_BODY);
    Interval::new(lowest.max(allowed.low), highest.min(allowed.high))
}

/// The heights that show a curve's shape: from its lowest eighth to its median, and its turning points.
fn body(curve: &[Point], sorted_heights: &[f64]) -> Interval {
    let count = sorted_heights.len();
    let mut body = Interval::of([sorted_heights[count / 8], sorted_heights[count / 2]]);
    for five in curve.windows(5) {
        if turns_smoothly(five) {
            let [_, height] = five[2];
            body = body.including(height);
        }
    }
    body
}

/// Whether the middle of five points is a rounded top or bottom. Towards the tip of a pole, a curve gets
/// steeper instead.
fn turns_smoothly(five: &[Point]) -> bool {
    let [far_left, left, right, far_right] = [0, 1, 2, 3].map(|index| rise(five[index], five[index + 1]));
    left * right < 0.0 && far_left.abs() >= left.abs() && far_right.abs() >= right.abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn five_points(function: impl Fn(f64) -> f64) -> [Point; 5] {
        [-1.9, -0.9, 0.1, 1.1, 2.1].map(|x| [x, function(x)])
    }

    #[test]
    fn a_hill_turns_smoothly_and_a_pole_does_not() {
        assert!(turns_smoothly(&five_points(|x| -x * x)));
        assert!(!turns_smoothly(&five_points(|x| 1.0 / (x * x))));
    }
}
