//! From the landscape into a box, and from the box onto the page.
//!
//! The box runs from −1 to 1 along both parameters, x and y, and from 0 to `BOX_HEIGHT` along z.

use crate::plot::landscape::Landscape;
use crate::plot::{Interval, Point};
use nalgebra::Vector3;

const BOX_HEIGHT: f64 = 1.4;
/// A logarithmic scale spreads the heights over the two decades from 1 to 100.
const LOG_DECADES: f64 = 2.0;
const LOG_SPAN: f64 = 99.0;

pub type BoxPoint = Vector3<f64>;

/// Turns parameters and heights into the box's coordinates.
#[derive(Clone, Copy)]
pub struct BoxScale {
    x: Interval,
    y: Interval,
    heights: Interval,
    log: bool,
}

impl BoxScale {
    pub fn new(landscape: &Landscape, log: bool) -> Self {
        let lattice = landscape.heights.lattice;
        Self { x: lattice.x, y: lattice.y, heights: landscape.height_range, log }
    }

    /// The box's x and y.
    pub fn on_floor(&self, [x, y]: Point) -> Point {
        [across_box(self.x, x), across_box(self.y, y)]
    }

    /// The box's z. A height beyond the landscape's range lies outside the box.
    pub fn z(&self, height: f64) -> f64 {
        let share = (height - self.heights.low) / self.heights.width().max(f64::MIN_POSITIVE);
        if self.log {
            BOX_HEIGHT * ((1.0 + LOG_SPAN * share.max(0.0)).log10() / LOG_DECADES)
        } else {
            BOX_HEIGHT * share
        }
    }

    /// As `z`, with a pole cut off at the floor and the ceiling.
    pub fn clamped_z(&self, height: f64) -> f64 {
        if height.is_finite() { self.z(height).clamp(0.0, BOX_HEIGHT) } else { f64::NAN }
    }
}

fn across_box(range: Interval, value: f64) -> f64 {
    2.0 * (value - range.low) / range.width() - 1.0
}

#[derive(Clone, Copy)]
struct SinCos {
    sin: f64,
    cos: f64,
}

impl SinCos {
    fn of_degrees(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self { sin, cos }
    }
}

/// Where the box is seen from. The eye is infinitely far away, so there is no perspective.
#[derive(Clone, Copy)]
pub struct Eye {
    turn: SinCos,
    tilt: SinCos,
}

impl Eye {
    /// In degrees. The box is turned anticlockwise, and the eye is raised from the floor's level.
    pub fn new(turn: f64, tilt: f64) -> Self {
        Self { turn: SinCos::of_degrees(turn), tilt: SinCos::of_degrees(tilt) }
    }

    /// After this, x is to the viewer's right and y is away from the viewer.
    pub fn turned(&self, point: BoxPoint) -> BoxPoint {
        let SinCos { sin, cos } = self.turn;
        BoxPoint::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos, point.z)
    }

    pub fn on_page(&self, point: BoxPoint) -> Point {
        let turned = self.turned(point);
        [turned.x, turned.y * self.tilt.sin + turned.z * self.tilt.cos]
    }

    /// The point that lies `distance` along the line of sight from `point` to the eye.
    pub fn towards_eye(&self, point: BoxPoint, distance: f64) -> BoxPoint {
        let over_floor = distance * self.tilt.cos;
        BoxPoint::new(
            point.x - over_floor * self.turn.sin,
            point.y - over_floor * self.turn.cos,
            point.z + distance * self.tilt.sin,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::distance;

    #[test]
    fn a_line_of_sight_is_one_point_on_the_page() {
        let eye = Eye::new(-20.0, 35.0);
        let point = BoxPoint::new(0.3, -0.5, 0.2);
        assert!(distance(&eye.on_page(point), &eye.on_page(eye.towards_eye(point, 2.0))) < 1e-12);
    }

    #[test]
    fn a_quarter_turn_seen_from_above_takes_right_to_up() {
        let on_page = Eye::new(90.0, 90.0).on_page(BoxPoint::new(1.0, 0.0, 0.7));
        assert!(distance(&on_page, &[0.0, 1.0]) < 1e-12);
    }

    #[test]
    fn a_logarithmic_scale_puts_the_first_decade_halfway_up() {
        let unit = Interval::new(0.0, 1.0);
        let scale = BoxScale { x: unit, y: unit, heights: Interval::new(1.0, 100.0), log: true };
        assert!((scale.z(10.0) - 0.5 * BOX_HEIGHT).abs() < 1e-12);
    }
}
