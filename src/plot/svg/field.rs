//! A figure's background as rectangles, and a heat map's colour scale.

use super::document::{PixelRect, SvgDocument, TextAnchor, TextStyle};
use super::{PLOT_AREA, TEXT_COLOUR, pixel_y};
use crate::message::number;
use crate::plot::palette::{self, Rgb};
use crate::plot::{Chart, Field, Tone};

const COLUMNS: usize = 255;
const ROWS: usize = 117;
const CELL_WIDTH: f64 = PLOT_AREA.width / COLUMNS as f64;
const CELL_HEIGHT: f64 = PLOT_AREA.height / ROWS as f64;
/// Neighbouring rectangles overlap, so that no seam shows between them.
const OVERLAP: f64 = 0.4;

const SCALE_LEFT: f64 = PLOT_AREA.right() + 18.0;
const SCALE_WIDTH: f64 = 20.0;
const LEVEL_LEFT: f64 = SCALE_LEFT + SCALE_WIDTH + 7.0;
const LEVEL_BASELINE_DROP: f64 = 5.0;
const LEVEL_STYLE: TextStyle = TextStyle { size: 16, anchor: TextAnchor::Start, colour: TEXT_COLOUR };
const LEVEL_DIGITS: usize = 6;

pub fn draw(svg: &mut SvgDocument, chart: &Chart, field: &Field) {
    for row in 0..ROWS {
        draw_row(svg, row, &row_colours(chart, field, row));
    }
    if !field.levels.is_empty() {
        draw_colour_scale(svg, &field.levels);
    }
}

/// The colour at the middle of each cell. Row 0 is at the top.
fn row_colours(chart: &Chart, field: &Field, row: usize) -> Vec<Rgb> {
    let y = chart.y.value(1.0 - (row as f64 + 0.5) / ROWS as f64);
    let mut colours = Vec::with_capacity(COLUMNS);
    for column in 0..COLUMNS {
        let x = chart.x.value((column as f64 + 0.5) / COLUMNS as f64);
        colours.push(palette::tone(field.tones.near([x, y]).unwrap_or(Tone::Undefined)));
    }
    colours
}

/// Neighbours of one colour share a rectangle.
fn draw_row(svg: &mut SvgDocument, row: usize, colours: &[Rgb]) {
    let top = PLOT_AREA.top + row as f64 * CELL_HEIGHT;
    let mut left = PLOT_AREA.left;
    for alike in colours.chunk_by(|a, b| a == b) {
        let width = alike.len() as f64 * CELL_WIDTH;
        svg.rectangle(
            PixelRect { left, top, width: width + OVERLAP, height: CELL_HEIGHT + OVERLAP },
            alike[0],
        );
        left += width;
    }
}

/// Bands of colour from the bottom up, with each level written where two of them meet.
fn draw_colour_scale(svg: &mut SvgDocument, levels: &[f64]) {
    let bands = levels.len() + 1;
    let height = PLOT_AREA.height / bands as f64 + OVERLAP;
    for band in 0..bands {
        let top = pixel_y((band as f64 + 1.0) / bands as f64);
        let tone = Tone::Height(((band as f64 + 0.5) / bands as f64) as f32);
        svg.rectangle(PixelRect { left: SCALE_LEFT, top, width: SCALE_WIDTH, height }, palette::tone(tone));
        if let Some(level) = levels.get(band) {
            let text = number::significant(*level, LEVEL_DIGITS);
            svg.text([LEVEL_LEFT, top + LEVEL_BASELINE_DROP], LEVEL_STYLE, &text);
        }
    }
}
