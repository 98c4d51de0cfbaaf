//! The one renderer behind the screen's pictures and every figure.
//!
//! [`Plot`] turns a `Chart` into a [`Drawing`]: fills, strokes and text in pixels from the top left.
//! `raster` paints that, and `svg` and `pdf` write it down.

mod axes;
mod backdrop;
mod colour_table;
mod drawing;
mod field;
pub mod font;
mod labels;
mod layers;
pub mod marks;
pub mod pdf;
pub mod raster;
pub mod svg;

use super::palette::Palette;
use super::{Chart, Point};
pub use axes::{TICK_SIZE, TickRoom};
pub use backdrop::Backdrops;
pub use colour_table::{ColourTable, IndexedImage, Smoothing};
pub use drawing::{Anchor, Drawing, PixelRect, TextStyle};

/// How a chart is to look.
#[derive(Clone, Copy)]
pub struct DrawStyle {
    pub palette: Palette,
    /// Multiplies every size of a line, a mark or a letter. At 1 they suit text whose lines are 18 pixels apart.
    pub scale: f64,
}

/// A chart in its place on a page.
pub struct Plot<'a> {
    pub chart: &'a Chart,
    /// The plotting area. The axes' numbers go to its left and under it.
    pub area: PixelRect,
    pub style: DrawStyle,
}

impl<'a> Plot<'a> {
    /// A chart that is only true in one shape takes as much of `room` as it can in that shape.
    pub fn new(chart: &'a Chart, room: PixelRect, style: DrawStyle) -> Self {
        let area = chart.true_aspect.map_or(room, |aspect| room.with_aspect(aspect));
        Self { chart, area, style }
    }

    /// What stays as it is while a run moves: the map, the axes and the curve or surface.
    pub fn draw_scenery(&self, drawing: &mut Drawing, room: TickRoom) {
        if let Some(field) = &self.chart.field {
            field::draw(self, field, drawing);
        }
        if self.chart.has_axes {
            axes::draw(self, room, drawing);
        }
        layers::draw(self, &self.chart.layers[..self.scenery_layers()], drawing);
    }

    /// All the rest.
    pub fn draw_action(&self, drawing: &mut Drawing) {
        layers::draw(self, &self.chart.layers[self.scenery_layers()..], drawing);
        marks::draw(self, drawing);
        labels::draw(self, drawing);
    }

    fn scenery_layers(&self) -> usize {
        self.chart.layers.iter().take_while(|layer| layers::is_scenery(layer)).count()
    }

    /// The pixel at a point in unit coordinates.
    fn pixel(&self, [x, y]: Point) -> Point {
        [self.area.left + x * self.area.width, self.area.top + (1.0 - y) * self.area.height]
    }

    /// The pixel at a point in data coordinates.
    fn pixel_of(&self, point: Point) -> Point {
        self.pixel(self.chart.unit(point))
    }
}
