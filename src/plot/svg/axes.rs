//! A figure's axes, with their ticks, grid lines and names.

use super::document::{StrokeStyle, SvgDocument, TextAnchor, TextStyle};
use super::{BASELINE_DROP, PLOT_AREA, TEXT_COLOUR, pixel_x, pixel_y};
use crate::message::Lang;
use crate::plot::Chart;

const MAX_X_INTERVALS: usize = 9;
const MAX_Y_INTERVALS: usize = 7;
const TICK_LENGTH: f64 = 6.0;

const X_TICK_BASELINE: f64 = PLOT_AREA.bottom() + 27.0;
const X_NAME_BASELINE: f64 = PLOT_AREA.bottom() + 56.0;
const Y_TICK_RIGHT: f64 = PLOT_AREA.left - 12.0;
const Y_NAME_BASELINE: f64 = 38.0;

const X_TICK_STYLE: TextStyle = TextStyle { size: 18, anchor: TextAnchor::Middle, colour: TEXT_COLOUR };
const Y_TICK_STYLE: TextStyle = TextStyle { anchor: TextAnchor::End, ..X_TICK_STYLE };
const NAME_STYLE: TextStyle = TextStyle { size: 22, ..X_TICK_STYLE };
const GRID_STYLE: StrokeStyle = StrokeStyle { colour: [222, 225, 230], width: 1.0, dashed: false };
const AXIS_STYLE: StrokeStyle = StrokeStyle { colour: TEXT_COLOUR, width: 1.5, dashed: false };

pub fn draw(svg: &mut SvgDocument, chart: &Chart, lang: Lang) {
    draw_ticks(svg, chart);

    let origin = [PLOT_AREA.left, PLOT_AREA.bottom()];
    let top_left = [PLOT_AREA.left, PLOT_AREA.top];
    let bottom_right = [PLOT_AREA.right(), PLOT_AREA.bottom()];
    svg.stroke([[top_left, origin], [origin, bottom_right]], AXIS_STYLE);

    svg.text([pixel_x(0.5), X_NAME_BASELINE], NAME_STYLE, &chart.x.label.say(lang));
    svg.vertical_text([Y_NAME_BASELINE, pixel_y(0.5)], NAME_STYLE, &chart.y.label.say(lang));
}

/// Each tick goes on across the plotting area as a grid line, unless a field is there.
fn draw_ticks(svg: &mut SvgDocument, chart: &Chart) {
    let has_grid = chart.field.is_none();
    let line_top = if has_grid { PLOT_AREA.top } else { PLOT_AREA.bottom() };
    let line_right = if has_grid { PLOT_AREA.right() } else { PLOT_AREA.left };
    let mut lines = Vec::new();
    for (value, label) in chart.x.ticks(MAX_X_INTERVALS) {
        let x = pixel_x(chart.x.unit(value));
        svg.text([x, X_TICK_BASELINE], X_TICK_STYLE, &label);
        lines.push([[x, line_top], [x, PLOT_AREA.bottom() + TICK_LENGTH]]);
    }
    for (value, label) in chart.y.ticks(MAX_Y_INTERVALS) {
        let y = pixel_y(chart.y.unit(value));
        svg.text([Y_TICK_RIGHT, y + BASELINE_DROP], Y_TICK_STYLE, &label);
        lines.push([[PLOT_AREA.left - TICK_LENGTH, y], [line_right, y]]);
    }
    svg.stroke(lines, GRID_STYLE);
}
