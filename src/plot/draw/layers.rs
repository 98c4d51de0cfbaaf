//! A chart's lines, arrows, dots and surface.

use super::drawing::{Paint, StrokeStyle, lines, polygon};
use super::{DrawStyle, Drawing, Plot, field};
use crate::plot::grid::lerp;
use crate::plot::{Ink, Layer, Point, Segment};
use crate::real::distance;
use tiny_skia::PathBuilder;

const DASHES: [f64; 2] = [3.0, 5.0];
const DOT_RADIUS: f64 = 1.6;
const DOT_OPACITY: f32 = 0.6;
const FORECAST_OPACITY: f32 = 0.5;
const LEVEL_OPACITY: f32 = 0.55;
// From the weakest to the strongest.
const LINK_WIDTHS: [f64; 2] = [0.6, 4.0];
const LINK_OPACITIES: [f64; 2] = [0.15, 1.0];
const ARROWHEAD_LENGTH: f64 = 11.0;
/// Half its width over its length.
const ARROWHEAD_SPREAD: f64 = 0.45;
/// On a short arrow, the head takes no greater share.
const MAX_ARROWHEAD_SHARE: f64 = 0.6;

/// Whether a layer is of a kind that a step seldom changes.
pub fn is_scenery(layer: &Layer) -> bool {
    match layer {
        Layer::Line { ink, .. } | Layer::Segments { ink, .. } => {
            matches!(ink, Ink::Plain | Ink::Faint | Ink::Level { .. } | Ink::Wire | Ink::Boundary)
        }
        Layer::Facets(_) | Layer::Dots { .. } | Layer::Label { .. } => true,
        Layer::Arrow { .. } | Layer::Mark { .. } | Layer::Link { .. } | Layer::Inset(_) => false,
    }
}

impl DrawStyle {
    pub(super) fn paint(self, ink: Ink) -> Paint {
        let opacity = match ink {
            Ink::Forecast(_) => FORECAST_OPACITY,
            Ink::Level { .. } | Ink::Wire => LEVEL_OPACITY,
            _ => 1.0,
        };
        Paint { colour: self.palette.ink(ink), opacity }
    }

    pub(super) fn stroke(self, ink: Ink, dashed: bool) -> StrokeStyle {
        let width = match ink {
            Ink::Level { .. } | Ink::Wire => 1.0,
            Ink::Faint | Ink::Ghost => 1.2,
            Ink::Forecast(_) => 1.3,
            Ink::Plain | Ink::Gradient | Ink::Momentum | Ink::Landing => 1.8,
            _ => 2.2,
        };
        // Dashes would shift along a whole forecast at every step. It is faint enough without them.
        let is_broken = dashed && !matches!(ink, Ink::Forecast(_));
        let dashes = is_broken.then(|| DASHES.map(|length| (length * self.scale) as f32));
        StrokeStyle { paint: self.paint(ink), width: width * self.scale, dashes }
    }
}

/// Marks and labels are passed over, since they go on top of every line.
pub fn draw(plot: &Plot, layers: &[Layer], drawing: &mut Drawing) {
    for layer in layers {
        match layer {
            Layer::Line { ink, dashed, .. } | Layer::Segments { ink, dashed, .. } => {
                drawing.stroke(lines(visible_segments(plot, layer)), plot.style.stroke(*ink, *dashed));
            }
            Layer::Arrow { from, to, ink } => {
                if let Some(ends) = plot.chart.clipped([*from, *to]) {
                    draw_arrow(ends.map(|end| plot.pixel(end)), *ink, plot.style, drawing);
                }
            }
            Layer::Dots { points, ink } => draw_dots(plot, points, *ink, drawing),
            Layer::Facets(facets) => {
                for facet in facets.iter() {
                    let corners = facet.corners.map(|corner| plot.pixel_of(corner));
                    drawing.tile(corners, plot.style.palette.facet(facet));
                }
            }
            Layer::Link { ends, ink, strength } => {
                draw_link(ends.map(|end| plot.pixel_of(end)), *ink, *strength, plot.style, drawing);
            }
            Layer::Inset(inset) => field::draw_areas(plot, inset, drawing),
            Layer::Mark { .. } | Layer::Label { .. } => {}
        }
    }
}

/// In pixels.
pub fn visible_segments<'a>(plot: &'a Plot, layer: &'a Layer) -> impl Iterator<Item = Segment> + 'a {
    let clipped = layer.segments().filter_map(|segment| plot.chart.clipped(segment));
    clipped.map(|ends| ends.map(|end| plot.pixel(end)))
}

/// The tip of its head is at `tip` exactly.
pub fn draw_arrow([tail, tip]: Segment, ink: Ink, style: DrawStyle, drawing: &mut Drawing) {
    let length = distance(&tail, &tip);
    let head_share = (ARROWHEAD_LENGTH * style.scale / length).min(MAX_ARROWHEAD_SHARE);
    let [back_x, back_y] = [0, 1].map(|axis| head_share * (tail[axis] - tip[axis]));
    let neck = [tip[0] + back_x, tip[1] + back_y];
    let barb = |side: f64| [neck[0] - side * back_y, neck[1] + side * back_x];
    drawing.stroke(lines([[tail, neck]]), style.stroke(ink, false));
    drawing.fill(polygon([tip, barb(ARROWHEAD_SPREAD), barb(-ARROWHEAD_SPREAD)]), style.paint(ink));
}

/// It leaves one unit and meets the other on the level. A stronger one is wider, and less transparent.
fn draw_link([from, to]: Segment, ink: Ink, strength: f64, style: DrawStyle, drawing: &mut Drawing) {
    let [[from_x, from_y], [to_x, to_y]] = [from, to].map(|end| end.map(|coordinate| coordinate as f32));
    let middle = 0.5 * (from_x + to_x);
    let mut path = PathBuilder::new();
    path.move_to(from_x, from_y);
    path.cubic_to(middle, from_y, middle, to_y, to_x, to_y);
    let paint =
        Paint { opacity: lerp(LINK_OPACITIES[0], LINK_OPACITIES[1], strength) as f32, ..style.paint(ink) };
    drawing.stroke(
        path,
        StrokeStyle::solid(paint, lerp(LINK_WIDTHS[0], LINK_WIDTHS[1], strength.powi(2)) * style.scale),
    );
}

fn draw_dots(plot: &Plot, points: &[Point], ink: Ink, drawing: &mut Drawing) {
    let paint = Paint { opacity: DOT_OPACITY, ..plot.style.paint(ink) };
    for point in points.iter().filter(|point| plot.chart.contains(**point)) {
        let [x, y] = plot.pixel_of(*point);
        let mut dot = PathBuilder::new();
        dot.push_circle(x as f32, y as f32, (DOT_RADIUS * plot.style.scale) as f32);
        drawing.fill(dot, paint);
    }
}
