//! A figure's lines, marks and labels.

use super::document::{StrokeStyle, SvgDocument, TextAnchor, TextStyle};
use super::symbol::SvgSymbol;
use super::{BASELINE_DROP, PLOT_AREA, ink_colour, pixel};
use crate::plot::{Chart, Ink, Layer, Point, Segment, palette};
use crate::real::distance;

const LINE_WIDTH: f64 = 3.0;
const FAINT_LINE_WIDTH: f64 = 1.5;
/// A dot is a very short line with round ends.
const DOT_DIAMETER: f64 = 4.0;
const DOT_LENGTH: f64 = 0.1;

const LABEL_SIZE: usize = 17;
const MIN_LABEL_DISTANCE: f64 = 30.0;
// A step's number stands above and to the right of its mark, but inside the plotting area.
const STEP_LABEL_RIGHT: f64 = 11.0;
const STEP_LABEL_UP: f64 = 9.0;
const HIGHEST_STEP_BASELINE: f64 = PLOT_AREA.top + 16.0;

pub fn draw(svg: &mut SvgDocument, chart: &Chart) {
    for layer in &chart.layers {
        draw_geometry(svg, chart, layer);
    }
    draw_marks(svg, chart);
    draw_labels(svg, chart);
}

fn pixel_of(chart: &Chart, point: Point) -> Point {
    pixel(chart.unit(point))
}

/// Anything but a mark or a label.
fn draw_geometry(svg: &mut SvgDocument, chart: &Chart, layer: &Layer) {
    match layer {
        Layer::Line { points, ink, dashed } => {
            let segments = points.windows(2).map(|pair| [pair[0], pair[1]]);
            draw_segments(svg, chart, segments, *ink, *dashed);
        }
        Layer::Segments { segments, ink, dashed } => {
            draw_segments(svg, chart, segments.iter().copied(), *ink, *dashed);
        }
        Layer::Dots { points, ink } => draw_dots(svg, chart, points, *ink),
        Layer::Facets(facets) => {
            for facet in facets.iter() {
                let corners = facet.corners.map(|corner| pixel_of(chart, corner));
                svg.polygon(&corners, palette::facet(facet));
            }
        }
        Layer::Mark { .. } | Layer::Label { .. } => {}
    }
}

fn draw_segments(
    svg: &mut SvgDocument,
    chart: &Chart,
    segments: impl Iterator<Item = Segment>,
    ink: Ink,
    dashed: bool,
) {
    let width = if ink.is_faint() { FAINT_LINE_WIDTH } else { LINE_WIDTH };
    let visible = segments.filter_map(|segment| chart.clipped(segment));
    let in_pixels = visible.map(|ends| ends.map(pixel));
    svg.stroke(in_pixels, StrokeStyle { colour: ink_colour(chart, ink), width, dashed });
}

fn draw_dots(svg: &mut SvgDocument, chart: &Chart, points: &[Point], ink: Ink) {
    let visible = points.iter().filter(|point| chart.contains(**point));
    let dots = visible.map(|point| pixel_of(chart, *point)).map(|[x, y]| [[x, y], [x + DOT_LENGTH, y]]);
    svg.stroke(dots, StrokeStyle { colour: ink_colour(chart, ink), width: DOT_DIAMETER, dashed: false });
}

fn draw_marks(svg: &mut SvgDocument, chart: &Chart) {
    for layer in &chart.layers {
        if let Layer::Mark { at, shape, ink } = layer {
            svg.symbol(pixel_of(chart, *at), &SvgSymbol::of(*shape), ink_colour(chart, *ink));
        }
    }
}

/// The latest labels matter most, so they take their places first. One that would crowd them is left out.
fn draw_labels(svg: &mut SvgDocument, chart: &Chart) {
    let mut taken: Vec<Point> = Vec::new();
    for layer in chart.layers.iter().rev() {
        let Layer::Label { at, text, ink } = layer else { continue };
        let place = pixel_of(chart, *at);
        if taken.iter().all(|other| distance(other, &place) > MIN_LABEL_DISTANCE) {
            taken.push(place);
            draw_label(svg, chart, place, text, *ink);
        }
    }
}

fn draw_label(svg: &mut SvgDocument, chart: &Chart, [x, y]: Point, text: &str, ink: Ink) {
    let centred = TextStyle { size: LABEL_SIZE, anchor: TextAnchor::Middle, colour: ink_colour(chart, ink) };
    if let Ink::Run(_) = ink {
        let baseline = (y - STEP_LABEL_UP).max(HIGHEST_STEP_BASELINE);
        svg.text([x + STEP_LABEL_RIGHT, baseline], TextStyle { anchor: TextAnchor::Start, ..centred }, text);
    } else {
        svg.text([x, y + BASELINE_DROP], centred, text);
    }
}

#[cfg(test)]
mod tests {
    use crate::message::Lang;
    use crate::plot::{Axis, Chart, Ink, svg};

    #[test]
    fn of_two_crowded_labels_the_later_is_written() {
        let mut chart = Chart::new("".into(), Axis::linear([0.0, 1.0], "x"), Axis::linear([0.0, 1.0], "y"));
        chart.label([0.5, 0.5], "earlier".into(), Ink::Plain);
        chart.label([0.51, 0.5], "later".into(), Ink::Plain);
        let source = svg::render(&chart, "", Lang::default());
        assert!(source.contains("later") && !source.contains("earlier"));
    }
}
