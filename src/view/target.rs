//! From the mouse's position to a point of the main chart, or to a rate on the gauge.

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

/// The gauge's bar, which runs from zero to `highest_rate`.
#[derive(Clone, Copy, Debug)]
pub struct GaugeTarget {
    pub bar: Rect,
    pub highest_rate: f64,
}

impl GaugeTarget {
    /// A round rate in that column of the bar. A column beyond an end counts as that end.
    pub fn rate(&self, column: u16) -> f64 {
        let cell = column.saturating_sub(self.bar.x).min(self.bar.width - 1);
        let unit = (f64::from(cell) + 0.5) / f64::from(self.bar.width);
        let rate = rounded_value(&Axis::linear([0.0, self.highest_rate], ""), unit, self.bar.width);
        if rate > 0.0 { rate } else { number::round_below(unit * self.highest_rate) }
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

    #[test]
    fn each_column_of_the_gauge_gives_a_rate_that_lies_in_it() {
        for highest_rate in [1.0, 0.59, 2e-4, 37.0] {
            let gauge = GaugeTarget { bar: Rect::new(10, 0, 20, 1), highest_rate };
            for cell in 0..20 {
                let rate = gauge.rate(10 + cell);
                let offset = 20.0 * rate / highest_rate - f64::from(cell);
                assert!(rate > 0.0 && (-1e-9..=1.0 + 1e-9).contains(&offset), "{rate} in cell {cell}");
            }
            assert_eq!(gauge.rate(0), gauge.rate(10));
            assert_eq!(gauge.rate(99), gauge.rate(29));
        }
    }
}
