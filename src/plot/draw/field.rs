//! A chart's background: a map's bands of colour, or the regions of the classes.

use super::drawing::{Paint, StrokeStyle, add_polygon, lines};
use super::{Drawing, Plot};
use crate::plot::palette::INFEASIBLE_OPACITY;
use crate::plot::{Field, Ink, Point, Segment, Tone};
use tiny_skia::PathBuilder;

const HATCH_SPACING: f64 = 14.0;
const HATCH_OPACITY: f32 = 0.3;

pub fn draw(plot: &Plot, field: &Field, drawing: &mut Drawing) {
    drawing.rectangle(plot.area, plot.style.palette.tone(Tone::Undefined));
    draw_areas(plot, field, drawing);
}

pub fn draw_areas(plot: &Plot, field: &Field, drawing: &mut Drawing) {
    let palette = plot.style.palette;
    for area in field.areas.iter() {
        let outlines = in_pixels(plot, &area.outlines);
        let mut path = PathBuilder::new();
        for outline in &outlines {
            add_polygon(&mut path, outline.iter().copied());
        }
        if let Tone::Infeasible(_) = area.tone {
            drawing.fill(path, Paint { colour: palette.veil(), opacity: INFEASIBLE_OPACITY });
            let paint = Paint { colour: palette.ink(Ink::Faint), opacity: HATCH_OPACITY };
            let hatching = hatching(&outlines, HATCH_SPACING * plot.style.scale);
            drawing.stroke(lines(hatching), StrokeStyle::solid(paint, plot.style.scale));
        } else {
            drawing.fill(path, palette.tone(area.tone));
        }
    }
}

/// A field that stands in for another may reach beyond the chart. Its outlines are pressed onto the edge.
fn in_pixels(plot: &Plot, outlines: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let pixel = |point: &Point| plot.pixel(plot.chart.unit(*point).map(|unit| unit.clamp(0.0, 1.0)));
    outlines.iter().map(|outline| outline.iter().map(pixel).collect()).collect()
}

/// The parts inside `outlines` of the lines x + y = k·`spacing`.
fn hatching(outlines: &[Vec<Point>], spacing: f64) -> Vec<Segment> {
    let line_below = |[x, y]: Point| ((x + y) / spacing).floor() as i64;
    let mut crossings: Vec<(i64, f64)> = Vec::new();
    for outline in outlines {
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let [first, last] = [line_below(from), line_below(to)];
            for line in first.min(last) + 1..=first.max(last) {
                let share = (line as f64 * spacing - from[0] - from[1]) / (to[0] + to[1] - from[0] - from[1]);
                crossings.push((line, from[0] + share * (to[0] - from[0])));
            }
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let point = |(line, x): (i64, f64)| [x, line as f64 * spacing - x];
    crossings.chunks_exact(2).map(|pair| [point(pair[0]), point(pair[1])]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hatching_passes_over_a_hole() {
        let square = |low: f64, high: f64| vec![[low, low], [high, low], [high, high], [low, high]];
        let segments = hatching(&[square(1.0, 8.0), square(4.0, 7.0)], 10.0);
        assert_eq!(segments, [[[2.0, 8.0], [4.0, 6.0]], [[6.0, 4.0], [8.0, 2.0]]]);
    }
}
