//! The chart panel: a plot in cells or in pixels, in a box that carries a title, notes and a legend.

use super::layout::{PanelStyle, split_top};
use super::legend::{self, LegendLayout};
use super::pen::{BORDER_MARGIN, Pen, after, last_line, line, width};
use super::target::MouseTarget;
use super::{axes, canvas, picture};
use crate::plot::{Chart, ChartContext, Grain};
use crate::setup::View;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

/// A cell's height over its width.
const CELL_ASPECT: f64 = 2.0;
/// What the axes usually take from a plot in cells.
const AXES_COLUMNS: u16 = 4;
const AXES_ROWS: u16 = 1;
const NOTES_SEPARATOR: &str = "; ";
/// Around a title: a corner and a space before it, and a space and some border after it.
const TITLE_MARGIN: u16 = 4;

pub fn draw(pen: &mut Pen, context: &ChartContext, view: View, area: Rect, style: PanelStyle) -> MouseTarget {
    let expected = if style.is_boxed() { expected_plot(pen, context, area) } else { area };
    let mut chart = chart_for(pen, context, view, expected);
    // A diagram is laid out to the very cell, so it is made again once its legend is known.
    if view == View::Network && style.is_boxed() && plot_in_box(pen, &chart, area) != expected {
        chart = chart_for(pen, context, view, plot_in_box(pen, &chart, area));
    }
    draw_chart(pen, context, chart, area, style)
}

/// A small chart beside the main one, whose legend has the runs of a race already.
pub fn draw_linked(pen: &mut Pen, context: &ChartContext, view: View, area: Rect) {
    let mut chart = context.chart(view, aspect(pen, area.inner(Margin::new(1, 1))));
    if context.is_race() && context.runs.iter().all(|run| context.has_ground_for(run.plan)) {
        chart.legend.clear();
    }
    draw_chart(pen, context, chart, area, PanelStyle::Boxed);
}

fn chart_for(pen: &Pen, context: &ChartContext, view: View, plot: Rect) -> Chart {
    if view != View::Network || context.focused().plan.problem.network().is_none() {
        return context.chart(view, aspect(pen, plot));
    }
    let images = pen.theme.images();
    let [cell_width, cell_height] = images.map_or([1.0, CELL_ASPECT], |images| images.cell.map(f64::from));
    let grain = Grain { lines: plot.height, is_in_cells: images.is_none() };
    let aspect = f64::from(plot.width.max(1)) * cell_width / (f64::from(plot.height.max(1)) * cell_height);
    ChartContext { grain, ..context.clone() }.chart(view, aspect)
}

fn aspect(pen: &Pen, plot: Rect) -> f64 {
    match pen.theme.images() {
        Some(images) => picture::expected_aspect(plot, images),
        None => aspect_in_cells(plot),
    }
}

fn draw_chart(
    pen: &mut Pen,
    context: &ChartContext,
    chart: Chart,
    area: Rect,
    style: PanelStyle,
) -> MouseTarget {
    let mut plot = if style.is_boxed() { draw_box(pen, &chart, area) } else { area };
    if let Some(images) = pen.theme.images() {
        plot = picture::draw(pen, &chart, plot, images, context.cache);
    } else {
        if chart.has_axes {
            plot = axes::draw(pen, &chart, plot);
        }
        canvas::draw(pen, &chart, plot);
    }
    MouseTarget { area: plot, axes: [chart.x, chart.y] }
}

/// What a box will leave for the plot. It is a guess, since the legend comes with the chart, and the chart is
/// made for its shape.
fn expected_plot(pen: &Pen, context: &ChartContext, area: Rect) -> Rect {
    let inside = area.inner(Margin::new(1, 1));
    let mut legend_lines = LegendLayout::usual_lines(inside);
    if context.is_race() {
        let entry_width = |label: &str| legend::entry_width(&pen.locale.spell(&format!("1. {label}")));
        let widths: Vec<u16> = context.runs.iter().map(|run| entry_width(run.label)).collect();
        legend_lines = LegendLayout::of_ranking(&widths, inside).lines.max(1);
    }
    Rect { height: inside.height.saturating_sub(legend_lines - 1), ..inside }
}

fn aspect_in_cells(area: Rect) -> f64 {
    let columns = area.width.saturating_sub(AXES_COLUMNS).max(1);
    let rows = area.height.saturating_sub(AXES_ROWS).max(1);
    f64::from(columns) / (CELL_ASPECT * f64::from(rows))
}

/// How a chart's box is shared out. Notes go beside the title if they fit there, and else on the bottom border,
/// which is otherwise the legend's last line.
struct BoxLayout {
    beside_title: Rect,
    notes: Vec<String>,
    are_notes_beside_title: bool,
    legend: LegendLayout,
    foot: Rect,
    plot: Rect,
}

impl BoxLayout {
    fn new(pen: &Pen, chart: &Chart, area: Rect) -> Self {
        let inside = area.inner(Margin::new(1, 1));
        let before_corner = Rect { width: area.width.saturating_sub(1), ..line(area, 0) };
        let beside_title = after(before_corner, width(&pen.say(&chart.title)) + TITLE_MARGIN);
        let notes: Vec<String> = chart.notes.iter().map(|note| pen.say(note)).collect();
        let are_notes_beside_title =
            notes.is_empty() || width(&notes.join(NOTES_SEPARATOR)) + 2 <= beside_title.width;
        let legend = LegendLayout::new(pen, &chart.legend, inside);
        let has_the_border = are_notes_beside_title && legend.lines > 0;
        let with_legend = Rect { height: inside.height + u16::from(has_the_border), ..inside };
        let (plot, foot) = split_top(with_legend, with_legend.height.saturating_sub(legend.lines));
        Self { beside_title, notes, are_notes_beside_title, legend, foot, plot }
    }
}

fn plot_in_box(pen: &Pen, chart: &Chart, area: Rect) -> Rect {
    BoxLayout::new(pen, chart, area).plot
}

/// Returns what is left for the plot.
fn draw_box(pen: &mut Pen, chart: &Chart, area: Rect) -> Rect {
    pen.frame(area, &chart.title);
    let BoxLayout { mut beside_title, mut notes, are_notes_beside_title, legend, foot, plot } =
        BoxLayout::new(pen, chart, area);
    if are_notes_beside_title && !notes.is_empty() {
        beside_title =
            pen.write_right(beside_title, &format!(" {} ", notes.join(NOTES_SEPARATOR)), Style::reset());
        notes.clear();
    }
    legend::draw_colour_scale(pen, chart, beside_title);
    legend.draw(pen, chart, foot);
    let alert = chart.alert.as_ref().map(|alert| pen.say(alert));
    draw_notes(pen, alert.into_iter().chain(notes), last_line(area));
    plot
}

fn draw_notes(pen: &mut Pen, notes: impl Iterator<Item = String>, border: Rect) {
    let words = join_notes(notes, border.width.saturating_sub(BORDER_MARGIN));
    if words.is_empty() {
        return;
    }
    // An alert takes the place of any line of the legend that is on the border.
    let rule = pen.theme.either('─', '-').to_string().repeat(border.width.saturating_sub(2).into());
    pen.write(after(border, 1), &rule, Style::reset().patch(pen.theme.rule()));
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
        assert_eq!(aspect_in_cells(Rect::new(0, 0, 44, 21)), 1.0);
    }
}
