//! The chart panel: a canvas with its axes and legend, in a box that carries a title and notes.

use super::layout::PanelStyle;
use super::pen::{BORDER_MARGIN, Pen, after, last_line, width};
use super::target::MouseTarget;
use super::{axes, canvas, legend};
use crate::plot::{Chart, ChartContext};
use crate::setup::View;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

/// A cell's height over its width.
const CELL_ASPECT: f64 = 2.0;
const NOTES_SEPARATOR: &str = "; ";

pub fn draw(pen: &mut Pen, context: &ChartContext, view: View, area: Rect, style: PanelStyle) -> MouseTarget {
    let chart = context.chart(view, estimated_aspect(area, style, context.runs.len()));
    let mut plot = area;
    if style.is_boxed() {
        plot = pen.frame(area, &chart.title);
        plot = legend::draw(pen, &chart, plot);
        draw_notes(pen, &chart, last_line(area));
        legend::draw_colour_scale(pen, &chart, area);
    }
    if chart.has_axes {
        plot = axes::draw(pen, &chart, plot);
    }
    canvas::draw(pen, &chart, plot);
    MouseTarget { area: plot, axes: [chart.x, chart.y] }
}

/// The plotting area's width over its height. It is an estimate, because that area depends on the labels,
/// which depend on the aspect.
fn estimated_aspect(area: Rect, style: PanelStyle, runs: usize) -> f64 {
    let margins = match style {
        PanelStyle::Boxed if runs > 1 => Size::new(6, 5),
        PanelStyle::Boxed => Size::new(6, 3),
        PanelStyle::Compact => Size::new(4, 2),
    };
    let columns = area.width.saturating_sub(margins.width).max(1);
    let rows = area.height.saturating_sub(margins.height).max(1);
    f64::from(columns) / (CELL_ASPECT * f64::from(rows))
}

fn draw_notes(pen: &mut Pen, chart: &Chart, border: Rect) {
    let notes = chart.alert.iter().chain(&chart.notes).map(|note| pen.say(note));
    let words = join_notes(notes, border.width.saturating_sub(BORDER_MARGIN));
    if words.is_empty() {
        return;
    }
    // An alert takes the place of any line of the legend that is on the border.
    let rule = pen.theme.either('─', '-').to_string().repeat(border.width.saturating_sub(2).into());
    pen.write(after(border, 1), &rule, Style::reset().patch(pen.theme.faint()));
    pen.on_border(border, &words, Style::reset());
}

/// The first note, and each of the others that fits in `room`.
fn join_notes(notes: impl IntoIterator<Item = String>, room: u16) -> String {
    let mut words = String::new();
    for note in notes {
        if words.is_empty() {
            words = note;
        } else if width(&words) + width(NOTES_SEPARATOR) + width(&note) <= room {
            words.push_str(NOTES_SEPARATOR);
            words.push_str(&note);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_that_does_not_fit_is_passed_over() {
        assert_eq!(join_notes(["one", "a long note", "two"].map(String::from), 8), "one; two");
    }

    #[test]
    fn twice_as_many_columns_as_rows_make_a_square() {
        assert_eq!(estimated_aspect(Rect::new(0, 0, 46, 23), PanelStyle::Boxed, 1), 1.0);
    }
}
