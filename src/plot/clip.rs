//! Cuts a segment to the unit square, by the method of Liang and Barsky.

use super::{Point, Segment};

/// The part of a segment that is inside, with its direction kept.
pub fn clip_to_unit_square([from, to]: Segment) -> Option<Segment> {
    // Measured from the nearer end, which a far one cannot then drown in rounding.
    if magnitude(from) <= magnitude(to) {
        return clip_from(from, to);
    }
    let [near, far] = clip_from(to, from)?;
    Some([far, near])
}

fn magnitude([x, y]: Point) -> f64 {
    x.abs().max(y.abs())
}

fn clip_from(near: Point, far: Point) -> Option<Segment> {
    // The shares of the way at which the segment enters and leaves the square.
    let mut enter: f64 = 0.0;
    let mut leave: f64 = 1.0;
    for (start, end) in near.into_iter().zip(far) {
        let is_finite = start.is_finite() && end.is_finite();
        if !is_finite || start.max(end) < 0.0 || start.min(end) > 1.0 {
            return None;
        }
        if start != end {
            let at_zero = -start / (end - start);
            let at_one = (1.0 - start) / (end - start);
            enter = enter.max(at_zero.min(at_one));
            leave = leave.min(at_zero.max(at_one));
        }
    }
    (enter <= leave).then(|| [point_between(near, far, enter), point_between(near, far, leave)])
}

/// Rounding cannot put it outside the square.
fn point_between(near: Point, far: Point, share: f64) -> Point {
    [0, 1].map(|axis| (near[axis] + share * (far[axis] - near[axis])).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_is_cut_at_both_edges_and_keeps_its_direction() {
        assert_eq!(clip_to_unit_square([[3.0, 0.5], [-1.0, 0.5]]), Some([[1.0, 0.5], [0.0, 0.5]]));
    }

    #[test]
    fn a_segment_that_passes_a_corner_is_dropped() {
        assert_eq!(clip_to_unit_square([[-1.0, 0.5], [0.5, 2.0]]), None);
    }

    #[test]
    fn a_very_far_end_does_not_move_the_near_one() {
        let [_, near] = clip_to_unit_square([[1e300, 0.5], [0.25, 0.5]]).unwrap();
        assert_eq!(near, [0.25, 0.5]);
    }
}
