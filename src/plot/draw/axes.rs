//! A chart's axes, with their numbers and grid lines. Their names are left to the page or the panel.

use super::drawing::{StrokeStyle, lines};
use super::{Anchor, Drawing, Plot, TextStyle, font};
use crate::plot::{Axis, Chart, Ink, Segment};

pub const TICK_SIZE: f64 = 12.5;
const TICK_LENGTH: f64 = 3.0;
/// From an axis to its numbers: to their right end, and to their middle.
const Y_NUMBER_GAP: f64 = 6.0;
const X_NUMBER_DROP: f64 = 11.0;
const MIN_X_GAP: f64 = 34.0;
const MIN_Y_SPACING: f64 = 24.0;
const MAX_X_INTERVALS: usize = 10;
const MAX_Y_INTERVALS: usize = 8;
/// The number of ticks whose labels are measured to judge how many fit.
const SAMPLE_TICKS: usize = 6;

/// How far the axes' numbers may reach, in pixels.
#[derive(Clone, Copy)]
pub struct TickRoom {
    pub top: f64,
    pub right: f64,
}

impl Plot<'_> {
    /// The width that the vertical axis's numbers need, beside a plotting area of that height.
    pub fn gutter_width(chart: &Chart, height: f64, scale: f64) -> f64 {
        widest(&y_ticks(&chart.y, height, scale), scale) + (Y_NUMBER_GAP + 1.0) * scale
    }
}

fn widest(ticks: &[(f64, String)], scale: f64) -> f64 {
    ticks.iter().map(|(_, label)| font::width(label, TICK_SIZE * scale)).fold(0.0, f64::max)
}

fn y_ticks(axis: &Axis, height: f64, scale: f64) -> Vec<(f64, String)> {
    axis.ticks(((height / (MIN_Y_SPACING * scale)) as usize).min(MAX_Y_INTERVALS))
}

fn x_ticks(axis: &Axis, width: f64, scale: f64) -> Vec<(f64, String)> {
    let spacing = widest(&axis.ticks(SAMPLE_TICKS), scale) + MIN_X_GAP * scale;
    axis.ticks(((width / spacing) as usize).min(MAX_X_INTERVALS))
}

/// Each tick goes on across the plotting area as a grid line, unless a field is there.
pub fn draw(plot: &Plot, room: TickRoom, drawing: &mut Drawing) {
    let Plot { chart, area, style } = *plot;
    let scale = style.scale;
    let width = scale.round().max(1.0);
    // A line that fills whole pixels is sharp.
    let snapped = |position: f64| (position - width / 2.0).round() + width / 2.0;
    let left = area.left - width / 2.0;
    let bottom = area.bottom() + width / 2.0;
    let colour = style.palette.ink(Ink::Faint);
    let text_style = TextStyle { size: TICK_SIZE * scale, anchor: Anchor::Middle, colour };

    let mut grid: Vec<Segment> = Vec::new();
    let mut rules = vec![[[left, area.top], [left, bottom]], [[left, bottom], [area.right(), bottom]]];
    for (value, label) in x_ticks(&chart.x, area.width, scale) {
        let x = snapped(plot.pixel([chart.x.unit(value), 0.0])[0]);
        grid.push([[x, area.top], [x, area.bottom()]]);
        rules.push([[x, bottom], [x, bottom + TICK_LENGTH * scale]]);
        if x + font::width(&label, text_style.size) / 2.0 <= room.right {
            drawing.text([x, area.bottom() + X_NUMBER_DROP * scale], text_style, &label);
        }
    }
    for (value, label) in y_ticks(&chart.y, area.height, scale) {
        let y = snapped(plot.pixel([0.0, chart.y.unit(value)])[1]);
        grid.push([[area.left, y], [area.right(), y]]);
        rules.push([[left - TICK_LENGTH * scale, y], [left, y]]);
        if y - text_style.size / 2.0 >= room.top {
            let right_aligned = TextStyle { anchor: Anchor::End, ..text_style };
            drawing.text([area.left - Y_NUMBER_GAP * scale, y], right_aligned, &label);
        }
    }
    if chart.field.is_none() {
        drawing.stroke(lines(grid), StrokeStyle::solid(style.palette.grid(), width));
    }
    drawing.stroke(lines(rules), StrokeStyle::solid(colour, width));
}
