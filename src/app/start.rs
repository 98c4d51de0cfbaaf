//! Moving the start, by key or by click.

use super::App;
use crate::message::{Result, number};
use crate::plot::Point;
use crate::real::Real;
use crate::setup::View;
use crate::setup::table::START;

impl App {
    pub(super) fn shift_start(&mut self, by: Point) -> Result<()> {
        let start = &self.session.plan().start;
        let moved = |axis: usize| number::significant(start[self.camera.axes[axis]].value() + by[axis], 10);
        let [x, y] = [0, 1].map(|axis| {
            moved(axis)
                .parse::<f64>()
                .map_or(0.0, |value| if value.abs() < 1e-9 * by[axis].abs() { 0.0 } else { value })
        });
        self.move_start(&[x, y])
    }

    /// A click on a chart of parameters.
    pub(super) fn start_at(&mut self, point: Point) -> Result<()> {
        match self.main_view() {
            View::Slice => self.move_start(&point[..1]),
            View::Contour => self.move_start(&point),
            _ => Ok(()),
        }
    }

    /// Restarts from `along` the chart's axes. The axes hold still, so that the move can be seen.
    fn move_start(&mut self, along: &[f64]) -> Result<()> {
        let mut start = crate::real::values(&self.session.plan().start);
        self.camera
            .axes
            .iter()
            .zip(along)
            .take(start.len())
            .for_each(|(index, value)| start[*index] = *value);
        let (framing, text) = (
            self.session.framing.clone(),
            start.into_iter().map(number::full).collect::<Vec<_>>().join("; "),
        );
        self.apply(&[crate::setup::Edit::set(START, crate::setting::Value::Text(text))])?;
        self.session.framing = framing;
        Ok(())
    }
}
