//! A chart's axes, with their ticks and names.

use super::canvas::place;
use super::pen::{Pen, after, last_line, line, width};
use crate::message::text::clip;
use crate::plot::{Axis, Chart};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Clear;

/// In a lower area, a heat map's own edge serves as the horizontal axis, which saves a row.
const MIN_HEIGHT_FOR_RULE_UNDER_HEAT_MAP: u16 = 17;
const MAX_VERTICAL_TICKS: u16 = 8;
const MAX_HORIZONTAL_TICKS: u16 = 10;
/// The gutter holds the labels of the vertical axis.
const MIN_GUTTER_WIDTH: u16 = 2;
/// The gutter is widened for the axis's name only if that is as short as this.
const MAX_NAME_WIDTH_IN_GUTTER: u16 = 5;
/// A shorter axis cannot spare its top row for its name.
const MIN_HEIGHT_FOR_NAME_ON_TOP: u16 = 4;
/// The number of ticks whose labels are measured to judge how many fit.
const SAMPLE_TICKS: usize = 6;
const HORIZONTAL_LABEL_GAP: u16 = 4;

/// Draws the axes in `area`, and returns the plotting area.
pub fn draw(pen: &mut Pen, chart: &Chart, area: Rect) -> Rect {
    let has_rule = chart.field.is_none() || area.height >= MIN_HEIGHT_FOR_RULE_UNDER_HEAT_MAP;
    let rule_height = u16::from(has_rule);
    let plot_height = area.height.saturating_sub(rule_height + 1);
    let ticks = chart.y.ticks((plot_height / 2).min(MAX_VERTICAL_TICKS).into());
    let name = pen.say(&chart.y.label);
    let gutter = Rect { width: gutter_width(&ticks, &name).min(area.width / 3), height: plot_height, ..area };
    let plot = Rect { height: plot_height, ..after(area, gutter.width + 1) };
    if plot.is_empty() {
        return plot;
    }

    let is_named_on_top = width(&name) <= gutter.width && plot_height >= MIN_HEIGHT_FOR_NAME_ON_TOP;
    for y in plot.top()..plot.bottom() {
        draw_stroke(pen, gutter.right(), y, '│', '|');
    }
    for (value, label) in &ticks {
        let row = place(1.0 - chart.y.unit(*value), plot_height.into());
        if row > 0 || !is_named_on_top {
            draw_vertical_tick(pen, line(gutter, row), label);
        }
    }
    let mut labels = last_line(area);
    if is_named_on_top {
        pen.write_right(line(gutter, 0), &name, Style::new().bold());
    } else {
        let name = format!("{}{} ", pen.theme.either('↑', '^'), clip(&name, (area.width / 3).into()));
        labels = pen.write(labels, &name, Style::new().bold());
    }

    let tick_columns = draw_horizontal_labels(pen, &chart.x, plot, labels);
    if has_rule {
        draw_horizontal_rule(pen, plot, &tick_columns);
    }
    plot
}

fn gutter_width(ticks: &[(f64, String)], name: &str) -> u16 {
    let for_labels = widest_label(ticks).unwrap_or(0).max(MIN_GUTTER_WIDTH);
    if width(name) <= MAX_NAME_WIDTH_IN_GUTTER { for_labels.max(width(name)) } else { for_labels }
}

fn widest_label(ticks: &[(f64, String)]) -> Option<u16> {
    ticks.iter().map(|(_, label)| width(label)).max()
}

fn draw_stroke(pen: &mut Pen, x: u16, y: u16, fancy: char, plain: char) {
    pen.put(x, y, pen.theme.either(fancy, plain), pen.theme.rule());
}

fn draw_vertical_tick(pen: &mut Pen, gutter_row: Rect, label: &str) {
    // An earlier tick may have fallen in the same row.
    pen.render(Clear, gutter_row);
    pen.write_right(gutter_row, label, pen.theme.faint());
    draw_stroke(pen, gutter_row.right(), gutter_row.y, '┤', '+');
}

/// Writes the axis's name and the labels that fit in `row`. Returns the columns of their ticks.
fn draw_horizontal_labels(pen: &mut Pen, axis: &Axis, plot: Rect, row: Rect) -> Vec<u16> {
    let name = clip(&pen.say(&axis.label), (plot.width / 2).into());
    let mut free = pen.write_right(row, &format!(" {name}"), Style::new().bold());
    let label_spacing = widest_label(&axis.ticks(SAMPLE_TICKS)).unwrap_or(1) + HORIZONTAL_LABEL_GAP;
    let mut tick_columns = Vec::new();
    for (value, label) in axis.ticks((plot.width / label_spacing).min(MAX_HORIZONTAL_TICKS).into()) {
        let column = plot.x + place(axis.unit(value), plot.width.into()) as u16;
        if let Some(start) = label_start(column, width(&label), free) {
            free = pen.write(after(free, start - free.x), &label, pen.theme.faint());
            free = after(free, 1);
            tick_columns.push(column);
        }
    }
    tick_columns
}

/// A label is centred on its tick, or moved left to stay in `free` as long as it is still under the tick.
fn label_start(tick_column: u16, label_width: u16, free: Rect) -> Option<u16> {
    let centred = tick_column.saturating_sub(label_width / 2);
    let start = centred.min(free.right().saturating_sub(label_width));
    let end = start + label_width;
    let fits = free.left() <= start && end <= free.right();
    (fits && (start..end).contains(&tick_column)).then_some(start)
}

fn draw_horizontal_rule(pen: &mut Pen, plot: Rect, tick_columns: &[u16]) {
    let y = plot.bottom();
    draw_stroke(pen, plot.x - 1, y, '└', '+');
    for x in plot.left()..plot.right() {
        draw_stroke(pen, x, y, '─', '-');
    }
    for x in tick_columns {
        draw_stroke(pen, *x, y, '┬', '+');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREE: Rect = Rect::new(10, 0, 10, 1);

    #[test]
    fn a_label_is_centred_on_its_tick() {
        assert_eq!(label_start(15, 3, FREE), Some(14));
    }

    #[test]
    fn the_last_label_moves_left_but_not_away_from_its_tick() {
        assert_eq!(label_start(19, 3, FREE), Some(17));
        assert_eq!(label_start(20, 3, FREE), None);
    }

    #[test]
    fn a_label_that_would_touch_the_one_before_is_left_out() {
        assert_eq!(label_start(10, 3, FREE), None);
    }

    #[test]
    fn only_a_short_name_widens_the_gutter() {
        let ticks = [(0.5, "0.5".to_owned())];
        assert_eq!(gutter_width(&ticks, "loss"), 4);
        assert_eq!(gutter_width(&ticks, "gradient"), 3);
    }
}
