//! From the mouse's position to a point of the main chart.

use crate::message::number;
use crate::plot::{Axis, Point};
use ratatui::layout::{Position, Rect};

/// The main chart's plotting area and axes.
#[derive(Clone, Debug)]
pub struct MouseTarget {
    pub area: Rect,
    pub axes: [Axis; 2],
}

impl MouseTarget {
    /// The middle of a cell, from (0, 0) at the bottom left of the plotting area to (1, 1).
    pub fn unit(&self, column: u16, row: u16) -> Option<Point> {
        if !self.area.contains(Position::new(column, row)) {
            return None;
        }
        let across = (f64::from(column - self.area.x) + 0.5) / f64::from(self.area.width);
        let down = (f64::from(row - self.area.y) + 0.5) / f64::from(self.area.height);
        Some([across, 1.0 - down])
    }

    /// The roundest point in a cell.
    pub fn point(&self, column: u16, row: u16) -> Option<Point> {
        let [x, y] = self.unit(column, row)?;
        let [x_axis, y_axis] = &self.axes;
        Some([rounded_value(x_axis, x, self.area.width), rounded_value(y_axis, y, self.area.height)])
    }
}

/// The value at `unit`, rounded to the largest power of ten that fits in one of the axis's `cells`.
fn rounded_value(axis: &Axis, unit: f64, cells: u16) -> f64 {
    let cell_size = (axis.high - axis.low) / f64::from(cells);
    let power = cell_size.log10().floor() as i32;
    let multiple = (axis.value(unit) / number::round_value(1, power)).round() as i64;
    number::round_value(multiple, power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target() -> MouseTarget {
        let axis = Axis::linear([0.0, 1.0], "x");
        MouseTarget { area: Rect::new(10, 5, 3, 3), axes: [axis.clone(), axis] }
    }

    #[test]
    fn a_click_gives_a_round_point() {
        // The middle of the top left cell is (1/6, 5/6).
        assert_eq!(target().point(10, 5), Some([0.2, 0.8]));
    }

    #[test]
    fn a_click_outside_gives_nothing() {
        assert_eq!(target().point(9, 5), None);
    }
}
