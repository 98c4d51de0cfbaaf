//! The outline of each mark, and the samples in a figure's legend.

use super::drawing::{StrokeStyle, lines, polygon};
use super::{DrawStyle, Drawing, Plot, layers};
use crate::plot::{Ink, Layer, Point, Shape};
use tiny_skia::PathBuilder;

const OUTLINE_WIDTH: f64 = 1.7;
/// The rim in the paper's colour that sets a run's mark off from the lines under it.
const RIM_WIDTH: f64 = 3.0;
/// Half the length of a line in a legend.
const SAMPLE_REACH: f64 = 9.0;
/// More rows of data than this get smaller marks.
const MAX_FULL_SIZE_MARKS: usize = 300;
const CROWDED_SCALE: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outline {
    Circle,
    StruckCircle,
    Diamond,
    Square,
    /// Pointing so many degrees anticlockwise from east.
    Triangle(i32),
    Cross,
    Plus,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Symbol {
    outline: Outline,
    radius: f64,
    is_filled: bool,
}

const UPWARDS: Outline = Outline::Triangle(90);
const DOWNWARDS: Outline = Outline::Triangle(270);

impl Symbol {
    fn of(shape: Shape) -> Self {
        let filled = |outline, radius| Self { outline, radius, is_filled: true };
        let hollow = |outline, radius| Self { outline, radius, is_filled: false };
        match shape {
            Shape::Present(run) => {
                let outlines = [Outline::Circle, Outline::Diamond, Outline::Square, UPWARDS, DOWNWARDS];
                let round = run / outlines.len();
                Self {
                    outline: outlines[run % outlines.len()],
                    radius: 5.5,
                    is_filled: round.is_multiple_of(2),
                }
            }
            Shape::Visited => filled(Outline::Circle, 3.2),
            Shape::Datum => filled(Outline::Circle, 3.6),
            Shape::Foreseen => hollow(Outline::Circle, 2.6),
            Shape::Ghost => filled(Outline::Circle, 1.8),
            Shape::Landing => hollow(Outline::Circle, 5.0),
            Shape::Unprojected => hollow(Outline::Square, 4.5),
            Shape::Minimum => hollow(Outline::Cross, 6.4),
            Shape::LocalMinimum => hollow(Outline::Plus, 3.0),
            Shape::InBatch => filled(Outline::Diamond, 5.0),
            Shape::Class { class, violates } => {
                let outlines = [UPWARDS, Outline::Circle, Outline::Square, DOWNWARDS, Outline::Diamond];
                Self { outline: outlines[class % outlines.len()], radius: 4.0, is_filled: !violates }
            }
            Shape::HeldOut { violates: false } => hollow(Outline::Plus, 4.4),
            Shape::HeldOut { violates: true } => hollow(Outline::Cross, 4.4),
            Shape::Unit => hollow(Outline::Circle, 6.0),
            Shape::IdleUnit => hollow(Outline::StruckCircle, 7.0),
            Shape::Zero => hollow(Outline::Circle, 4.5),
            Shape::Arrowhead(way) | Shape::Beyond(way) => filled(Outline::Triangle(way.degrees()), 4.5),
            Shape::Line | Shape::Dashes | Shape::Hatch => filled(Outline::Square, 5.5),
        }
    }

    /// Each outline reaches as far as makes it look the size of the circle.
    fn path(self, [x, y]: Point, scale: f64) -> PathBuilder {
        let radius = self.radius * scale;
        let corner = |degrees: i32, reach: f64| {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            [x + reach * radius * cos, y - reach * radius * sin]
        };
        match self.outline {
            Outline::Circle | Outline::StruckCircle => {
                let stroke =
                    (self.outline == Outline::StruckCircle).then(|| [corner(45, 1.0), corner(225, 1.0)]);
                let mut path = lines(stroke);
                path.push_circle(x as f32, y as f32, radius as f32);
                path
            }
            Outline::Diamond => polygon([0, 90, 180, 270].map(|degrees| corner(degrees, 1.3))),
            Outline::Square => polygon([45, 135, 225, 315].map(|degrees| corner(degrees, 1.25))),
            Outline::Triangle(way) => polygon([0, 120, 240].map(|degrees| corner(way + degrees, 1.35))),
            Outline::Plus => lines([0, 90].map(|degrees| [corner(degrees, 1.2), corner(degrees + 180, 1.2)])),
            Outline::Cross => {
                lines([45, 135].map(|degrees| [corner(degrees, 1.4), corner(degrees + 180, 1.4)]))
            }
        }
    }
}

/// How far from its centre a mark reaches, at a scale of 1.
pub(super) fn reach(shape: Shape) -> f64 {
    Symbol::of(shape).radius + OUTLINE_WIDTH
}

pub(super) fn draw(plot: &Plot, drawing: &mut Drawing) {
    let is_row = |shape: &Shape| matches!(shape, Shape::Class { .. } | Shape::HeldOut { .. } | Shape::Datum);
    let layers = &plot.chart.layers;
    let rows =
        layers.iter().filter(|layer| matches!(layer, Layer::Mark { shape, .. } if is_row(shape))).count();
    // A chart with no axes has its data in an inset.
    let is_crowded = rows > MAX_FULL_SIZE_MARKS || !plot.chart.has_axes;
    for layer in layers {
        let Layer::Mark { at, shape, ink } = layer else { continue };
        let mut style = plot.style;
        if is_crowded && is_row(shape) {
            style.scale *= CROWDED_SCALE;
        }
        let mut centre = plot.pixel_of(*at);
        if let Shape::Beyond(_) = shape {
            // It is on the edge, and must be seen whole.
            let inset = reach(*shape) * style.scale;
            centre[0] = centre[0].min(plot.area.right() - inset).max(plot.area.left + inset);
            centre[1] = centre[1].min(plot.area.bottom() - inset).max(plot.area.top + inset);
        }
        draw_mark(centre, *shape, *ink, style, drawing);
    }
}

fn draw_mark(centre: Point, shape: Shape, ink: Ink, style: DrawStyle, drawing: &mut Drawing) {
    let symbol = Symbol::of(shape);
    let path = symbol.path(centre, style.scale);
    if let Shape::Present(_) = shape {
        drawing.stroke(path.clone(), StrokeStyle::solid(style.palette.paper, RIM_WIDTH * style.scale));
    }
    if matches!(shape, Shape::Unit | Shape::IdleUnit | Shape::Zero) {
        drawing.fill(path.clone(), style.palette.paper);
    }
    if shape == Shape::Foreseen {
        // It often lies on a bright curve.
        drawing.fill(path.clone(), style.palette.paper);
        drawing.stroke(path, StrokeStyle::solid(style.palette.ink(ink), style.scale));
    } else if symbol.is_filled {
        drawing.fill(path, style.paint(ink));
    } else {
        drawing.stroke(path, StrokeStyle::solid(style.paint(ink), OUTLINE_WIDTH * style.scale));
    }
}

/// What stands before an entry of a legend.
pub fn draw_sample([x, y]: Point, shape: Shape, ink: Ink, style: DrawStyle, drawing: &mut Drawing) {
    let reach = SAMPLE_REACH * style.scale;
    let line = [[x - reach, y], [x + reach, y]];
    match shape {
        Shape::Line | Shape::Dashes => {
            drawing.stroke(lines([line]), style.stroke(ink, shape == Shape::Dashes));
        }
        Shape::Arrowhead(_) => layers::draw_arrow(line, ink, style, drawing),
        Shape::Hatch => {
            let slant = reach / 2.0;
            drawing.fill(Symbol::of(shape).path([x, y], style.scale), style.palette.veil());
            drawing
                .stroke(lines([[[x - slant, y + slant], [x + slant, y - slant]]]), style.stroke(ink, false));
        }
        _ => draw_mark([x, y], shape, ink, style, drawing),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_runs_have_ten_different_symbols() {
        let symbols: Vec<Symbol> = (0..10).map(|run| Symbol::of(Shape::Present(run))).collect();
        for (run, symbol) in symbols.iter().enumerate() {
            assert!(!symbols[..run].contains(symbol), "run {run}");
        }
    }
}
