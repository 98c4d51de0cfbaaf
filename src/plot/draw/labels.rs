//! Finds each label a place where it crosses no path, no mark and no other label.

use super::{Anchor, Drawing, PixelRect, Plot, TextStyle, font, layers, marks};
use crate::plot::grid::lerp;
use crate::plot::{Ink, Layer, Placement, Point, Segment};
use crate::real::distance;
use ndarray::Array2;

const LABEL_SIZE: f64 = 12.5;
/// The height of digits, as a share of the font's size.
const DIGIT_HEIGHT: f64 = 0.78;
/// The side of the squares in which free room is kept track of.
const SQUARE: f64 = 2.0;
/// From a mark's centre to the nearest edge of its label.
const GAPS: [f64; 2] = [9.5, 14.0];
/// The ways from a mark to its label, the best first. Up is negative.
const WAYS: [Point; 8] = [
    [0.75, -0.75],
    [1.0, 0.0],
    [0.0, -1.0],
    [-0.75, -0.75],
    [-1.0, 0.0],
    [0.75, 0.75],
    [0.0, 1.0],
    [-0.75, 0.75],
];

/// Which squares of the plotting area are in use.
struct Occupancy {
    area: PixelRect,
    square: f64,
    is_taken: Array2<bool>,
}

impl Occupancy {
    fn new(area: PixelRect, scale: f64) -> Self {
        let square = SQUARE * scale;
        let shape = ((area.height / square) as usize + 1, (area.width / square) as usize + 1);
        Self { area, square, is_taken: Array2::from_elem(shape, false) }
    }

    /// The row and the column of the square nearest to a pixel.
    fn square_at(&self, [x, y]: Point) -> [usize; 2] {
        let (rows, columns) = self.is_taken.dim();
        let row = ((y - self.area.top) / self.square) as usize;
        let column = ((x - self.area.left) / self.square) as usize;
        [row.min(rows - 1), column.min(columns - 1)]
    }

    fn squares_under(&self, rect: PixelRect, margin: f64) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [top, left] = self.square_at([rect.left - margin, rect.top - margin]);
        let [bottom, right] = self.square_at([rect.right() + margin, rect.bottom() + margin]);
        (top..=bottom).flat_map(move |row| (left..=right).map(move |column| [row, column]))
    }

    fn take_segment(&mut self, [from, to]: Segment) {
        let pieces = (distance(&from, &to) / self.square).ceil().max(1.0);
        for piece in 0..=pieces as usize {
            let point = [0, 1].map(|axis| lerp(from[axis], to[axis], piece as f64 / pieces));
            let square = self.square_at(point);
            self.is_taken[square] = true;
        }
    }

    fn take(&mut self, rect: PixelRect) {
        for square in self.squares_under(rect, 0.0) {
            self.is_taken[square] = true;
        }
    }

    /// With a square to spare all round, for the width of lines.
    fn is_free(&self, rect: PixelRect) -> bool {
        let is_inside = rect.left >= self.area.left
            && rect.top >= self.area.top
            && rect.right() <= self.area.right()
            && rect.bottom() <= self.area.bottom();
        is_inside && self.squares_under(rect, self.square).all(|square| !self.is_taken[square])
    }
}

fn centred([x, y]: Point, [width, height]: Point) -> PixelRect {
    PixelRect { left: x - width / 2.0, top: y - height / 2.0, width, height }
}

/// A label with the room that it has found.
struct PlacedLabel<'a> {
    rect: PixelRect,
    text: &'a str,
    ink: Ink,
}

pub fn draw(plot: &Plot, drawing: &mut Drawing) {
    for PlacedLabel { rect, text, ink } in place(plot) {
        let colour = plot.style.palette.ink(ink);
        let style = TextStyle { size: LABEL_SIZE * plot.style.scale, anchor: Anchor::Start, colour };
        drawing.text([rect.left, rect.top + rect.height / 2.0], style, text);
    }
}

/// The latest labels matter most, so they take their places first. One that finds none is left out.
fn place<'a>(plot: &Plot<'a>) -> Vec<PlacedLabel<'a>> {
    let layers = &plot.chart.layers;
    if !layers.iter().any(|layer| matches!(layer, Layer::Label { .. })) {
        return Vec::new();
    }
    let scale = plot.style.scale;
    let mut occupancy = occupancy_of_lines_and_marks(plot);
    let mut placed = Vec::new();
    for layer in layers.iter().rev() {
        let Layer::Label { at, text, ink, placement } = layer else { continue };
        let size = [font::width(text, LABEL_SIZE * scale), DIGIT_HEIGHT * LABEL_SIZE * scale];
        let candidates = candidates(plot.pixel_of(*at), size, *placement, scale);
        if let Some(rect) = candidates.into_iter().find(|rect| occupancy.is_free(*rect)) {
            // Two numbers that touch would read as one.
            occupancy.take(PixelRect {
                left: rect.left - 2.0 * scale,
                width: rect.width + 4.0 * scale,
                ..rect
            });
            placed.push(PlacedLabel { rect, text, ink: *ink });
        }
    }
    placed
}

fn occupancy_of_lines_and_marks(plot: &Plot) -> Occupancy {
    let mut occupancy = Occupancy::new(plot.area, plot.style.scale);
    for layer in &plot.chart.layers {
        if let Layer::Mark { at, shape, .. } = layer {
            let side = 1.5 * marks::reach(*shape) * plot.style.scale;
            occupancy.take(centred(plot.pixel_of(*at), [side, side]));
        } else if !matches!(layer, Layer::Link { .. }) && layer.ink().is_some_and(|ink| !ink.is_faint()) {
            for segment in layers::visible_segments(plot, layer) {
                occupancy.take_segment(segment);
            }
        }
    }
    occupancy
}

fn candidates([x, y]: Point, size: Point, placement: Placement, scale: f64) -> Vec<PixelRect> {
    if placement == Placement::Centred {
        return vec![centred([x, y], size)];
    }
    let offset = |way: f64, gap: f64, length: f64| {
        if way == 0.0 { 0.0 } else { way * gap * scale + way.signum() * length / 2.0 }
    };
    let mut candidates = Vec::new();
    for gap in GAPS {
        for [right, down] in WAYS {
            candidates.push(centred([x + offset(right, gap, size[0]), y + offset(down, gap, size[1])], size));
        }
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::clip::clip_to_unit_square;
    use crate::plot::draw::DrawStyle;
    use crate::plot::palette::Palette;
    use crate::plot::testing::ChartFixture;
    use crate::setup::View;

    fn crosses(segment: Segment, rect: PixelRect) -> bool {
        let in_rect = segment.map(|[x, y]| [(x - rect.left) / rect.width, (y - rect.top) / rect.height]);
        clip_to_unit_square(in_rect).is_some()
    }

    #[test]
    fn no_label_crosses_a_path_or_another_label() {
        let cases = [
            ("lr=0.7", View::Slice),
            ("example=local-minimum", View::Slice),
            ("example=ravine", View::Contour),
            ("example=ravine", View::Surface),
        ];
        for (settings, view) in cases {
            let chart = ChartFixture::new(settings, 9).chart(view);
            let room = PixelRect::between([0.0, 0.0], [600.0, 400.0]);
            let plot = Plot::new(&chart, room, DrawStyle { palette: Palette::LIGHT, scale: 1.0 });
            let labels = place(&plot);
            assert!(labels.len() >= 3, "{settings} has {} labels", labels.len());

            let strong = chart.layers.iter().filter(|layer| layer.ink().is_some_and(|ink| !ink.is_faint()));
            let mut obstacles: Vec<Segment> =
                strong.flat_map(|layer| layers::visible_segments(&plot, layer)).collect();
            for PlacedLabel { rect, text, .. } in labels {
                assert!(!obstacles.iter().any(|segment| crosses(*segment, rect)), "{text} in {settings}");
                let corners = rect.corners();
                obstacles.extend((0..4).map(|side| [corners[side], corners[(side + 1) % 4]]));
            }
        }
    }
}
