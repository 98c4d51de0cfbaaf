//! The iteration table. ratatui's `Table` is not used: it needs all its rows, and scrolls one at a time.
//! A run can have millions, so this one reads only those in sight, and turns them by half pages.

mod stacked;

use super::layout::{PanelStyle, split_top};
use super::pen::{Pen, after, last_line, line, width};
use crate::app::{App, JobCache, Session};
use crate::descent::{Plan, Row};
use crate::message::{Locale, Message, number, text};
use crate::msg;
use crate::plot::Ink;
use crate::report::{Column, ExtraColumns};
use ratatui::layout::Rect;
use ratatui::style::Style;
use stacked::StackedTable;
use std::cmp::Ordering;
use std::ops::Range;

const DECIMALS: usize = 4;
const MAX_RATE_DIGITS: usize = 4;
/// A larger batch is given by its size, and not by its rows.
const MAX_BATCH_LISTED: usize = 3;
const MAX_COLUMNS: usize = 40;
const USUAL_CONDENSED_COLUMNS: usize = 5;
const ACCURACY_WIDTH: u16 = 5;
const POINTER_WIDTH: u16 = 1;
const COLUMN_GAP: u16 = 1;
const MIN_COUNTER_WIDTH: u16 = 3;
const NUMBER_WIDTH: u16 = 8;
const RATE_WIDTH: u16 = 6;
/// For a problem with one parameter.
const NARROW_RATE_WIDTH: u16 = 5;
const BATCH_SIZE_WIDTH: u16 = 6;
const MAX_HEADING_WIDTH: u16 = 12;
/// The most that a column is widened by where there is room to spare.
const MAX_EXTRA_WIDTH: u16 = 4;
/// A lower table moves a row at a time.
const MIN_HEIGHT_FOR_PAGING: u64 = 6;

#[derive(Clone, Copy)]
struct SizedColumn {
    column: Column,
    /// With the gap on its left.
    width: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableForm {
    /// A line for each step.
    Wide,
    /// A line for each parameter of each step.
    Stacked,
}

/// The width at which nothing is left out, the rate included, so that tuning moves no panel.
pub fn natural_width(app: &App, form: TableForm) -> u16 {
    let locale = app.profile().locale();
    if form == TableForm::Stacked {
        return StackedTable::new(app, locale).width();
    }
    let plan = app.session().plan();
    let mut all =
        by_priority(app, locale, columns(app, ExtraColumns { rate: true, ..ExtraColumns::of(plan) }));
    if plan.problem.has_many_parameters() {
        // The chart has more need of the room.
        all.truncate(USUAL_CONDENSED_COLUMNS);
    }
    POINTER_WIDTH + all.iter().map(|sized| sized.width).sum::<u16>()
}

fn columns(app: &App, extra: ExtraColumns) -> Vec<Column> {
    let problem = &app.session().plan().problem;
    if problem.has_many_parameters() {
        Column::condensed(problem, extra, app.camera().axes)
    } else {
        Column::all(problem.size(), extra)
    }
}

pub fn draw(pen: &mut Pen, app: &App, cache: &JobCache, area: Rect, style: PanelStyle, form: TableForm) {
    let plan = app.session().plan();
    let inside = if style.is_boxed() { pen.frame(area, &title(app.session())) } else { area };
    let all = columns(app, ExtraColumns::of(plan));
    let column_count = all.len();
    let shown_count = match form {
        TableForm::Wide => draw_wide(pen, app, cache, all, inside),
        TableForm::Stacked => draw_stacked(pen, app, inside),
    };
    if style.is_boxed() && shown_count < column_count {
        let words = pen.say(&msg!("table-more-columns", count = column_count - shown_count));
        pen.on_border(last_line(area), &words, Style::reset().patch(pen.theme.faint()));
    }
}

/// Returns how many of `columns` it had room for.
fn draw_wide(pen: &mut Pen, app: &App, cache: &JobCache, columns: Vec<Column>, area: Rect) -> usize {
    let plan = app.session().plan();
    let shown =
        those_that_fit(by_priority(app, pen.locale, columns), area.width.saturating_sub(POINTER_WIDTH));
    let headings = aligned(&shown, |column, _| pen.say(&column.heading(&plan.problem)));
    let body = draw_headings(pen, &headings, area);
    let mut computed: Vec<Column> = shown.iter().map(|sized| sized.column).collect();
    computed.retain(|column| matches!(column, Column::Accuracy | Column::HoldoutAccuracy));
    let accuracies = app.session().accuracies(computed, steps_in_view(app, body, 1), cache);
    let text_of = |row: &Row, column: Column, room: usize| match column {
        Column::Accuracy | Column::HoldoutAccuracy => {
            accuracies.get(&(row.t, column)).copied().map(number::percent).unwrap_or_default()
        }
        _ => cell_text(plan, row, column, room),
    };
    draw_rows(pen, app, body, 1, |row| vec![aligned(&shown, |column, room| text_of(row, column, room))]);
    shown.len()
}

/// Returns how many columns it stands for.
fn draw_stacked(pen: &mut Pen, app: &App, area: Rect) -> usize {
    let plan = app.session().plan();
    let mut table = StackedTable::new(app, pen.locale);
    table.widen_to(area.width);
    let body = draw_headings(pen, &table.headings(plan, pen.locale), area);
    draw_rows(pen, app, body, table.lines_in_a_step(), |row| table.lines(plan, row));
    table.column_count()
}

/// Returns what is left of `area`.
fn draw_headings(pen: &mut Pen, headings: &str, area: Rect) -> Rect {
    let (top, rest) = split_top(area, 1);
    pen.write(after(top, POINTER_WIDTH), headings, Style::new().bold());
    rest
}

fn title(session: &Session) -> Message {
    if session.scene().plans.len() > 1 {
        msg!("table-title-of", run = &session.scene().labels[session.focus()])
    } else {
        msg!("table-title")
    }
}

fn draw_rows(
    pen: &mut Pen,
    app: &App,
    area: Rect,
    lines_in_a_step: usize,
    lines_of: impl Fn(&Row) -> Vec<String>,
) {
    let session = app.session();
    let theme = pen.theme;
    let cursor = session.cursor();
    let rows = steps_in_view(app, area, lines_in_a_step).map_while(|t| session.history().row(t));
    for (index, row) in rows.enumerate() {
        let style = match row.t.cmp(&cursor) {
            Ordering::Less => Style::new(),
            Ordering::Equal => theme.ink(Ink::Run(session.focus())).bold(),
            Ordering::Greater => theme.faint(),
        };
        for (offset, cells) in lines_of(&row).into_iter().enumerate() {
            let pointer = if row.t == cursor && offset == 0 { theme.pointer() } else { ' ' };
            pen.write(line(area, index * lines_in_a_step + offset), &format!("{pointer}{cells}"), style);
        }
    }
}

fn steps_in_view(app: &App, area: Rect, lines_in_a_step: usize) -> Range<u64> {
    let cursor = app.session().cursor();
    let steps = (usize::from(area.height) / lines_in_a_step).max(1) as u64;
    let first = first_row(cursor, steps).min(cursor);
    let last = if app.hides_answer() { cursor } else { app.session().reached() };
    first..(first + steps).min(last + 1)
}

/// The first row to show. The table turns half a page at a time, since moving every row on every step
/// would send all of it again.
fn first_row(cursor: u64, height: u64) -> u64 {
    let stride = if height < MIN_HEIGHT_FOR_PAGING { 1 } else { height / 2 };
    (cursor + 1).saturating_sub(height).next_multiple_of(stride)
}

/// One line of right-aligned cells. `text_of` is given a column and the room in it.
fn aligned(columns: &[SizedColumn], text_of: impl Fn(Column, usize) -> String) -> String {
    let mut line = String::new();
    for sized in columns {
        let room = usize::from(sized.width - COLUMN_GAP);
        let cell = text::clip(&text_of(sized.column, room), room);
        line.push_str(&text::pad_left(&cell, sized.width.into()));
    }
    line
}

fn cell_text(plan: &Plan, row: &Row, column: Column, room: usize) -> String {
    match column.number(row) {
        Some(rate) if column == Column::Rate => rate_text(rate, room),
        Some(value) => number::fitted(value, DECIMALS, room),
        None => column.label(plan, row, MAX_BATCH_LISTED),
    }
}

/// With as many digits as fit.
fn rate_text(rate: f64, room: usize) -> String {
    let mut forms = (1..=MAX_RATE_DIGITS).rev().map(|digits| number::significant(rate, digits));
    forms.find(|text| text.len() <= room).unwrap_or_else(|| number::scientific(rate, 0))
}

/// The columns with their widths, the most needed first.
fn by_priority(app: &App, locale: Locale, mut columns: Vec<Column>) -> Vec<SizedColumn> {
    let priority =
        if app.session().plan().problem.has_many_parameters() { priority_among_many } else { priority };
    columns.sort_by_key(|column| priority(*column, app.camera().axes));
    columns.truncate(MAX_COLUMNS);
    let sized = |column: Column| {
        let heading = locale.say(&column.heading(&app.session().plan().problem));
        let heading_width = width(&heading).min(MAX_HEADING_WIDTH);
        SizedColumn { column, width: COLUMN_GAP + content_width(app.session(), column).max(heading_width) }
    };
    columns.into_iter().map(sized).collect()
}

/// The lowest is the last to be left out. `axes` are the parameters that the chart shows.
fn priority(column: Column, axes: [usize; 2]) -> u8 {
    match column {
        Column::Step => 0,
        Column::Theta(index) if index == axes[0] => 1,
        Column::Loss => 2,
        Column::HoldoutLoss => 3,
        Column::Theta(index) if axes.contains(&index) => 3,
        Column::Gradient(index) if axes.contains(&index) => 4,
        Column::Rate => 5,
        Column::Batch => 6,
        Column::FullLoss => 7,
        Column::Theta(_) => 8,
        Column::Epoch => 9,
        Column::Gradient(_)
        | Column::Unit(_)
        | Column::Accuracy
        | Column::HoldoutAccuracy
        | Column::GradientLength => 10,
    }
}

fn priority_among_many(column: Column, axes: [usize; 2]) -> u8 {
    match column {
        Column::Step => 0,
        Column::Loss => 1,
        Column::HoldoutLoss => 2,
        Column::Accuracy => 3,
        Column::Theta(index) if index == axes[0] => 4,
        Column::GradientLength => 5,
        Column::HoldoutAccuracy => 6,
        Column::FullLoss => 7,
        Column::Rate => 8,
        Column::Gradient(_) => 9,
        Column::Theta(_) | Column::Unit(_) | Column::Epoch | Column::Batch => 10,
    }
}

fn content_width(session: &Session, column: Column) -> u16 {
    match column {
        Column::Step => step_width(session),
        Column::Epoch => MIN_COUNTER_WIDTH,
        Column::Batch => batch_width(session.plan()),
        Column::Rate if session.plan().problem.size() == 1 => NARROW_RATE_WIDTH,
        Column::Rate => RATE_WIDTH,
        Column::Accuracy | Column::HoldoutAccuracy => ACCURACY_WIDTH,
        _ => NUMBER_WIDTH,
    }
}

fn step_width(session: &Session) -> u16 {
    width(&session.reached().to_string()).max(MIN_COUNTER_WIDTH)
}

fn batch_width(plan: &Plan) -> u16 {
    let sizes = plan.phases.iter().filter_map(|phase| phase.tuning.batching).map(|batching| batching.size);
    let Some(largest) = sizes.max() else { return 0 };
    if largest > MAX_BATCH_LISTED as u64 {
        return BATCH_SIZE_WIDTH;
    }
    let row_number_width = width(&plan.epoch_length().to_string());
    largest as u16 * (1 + row_number_width)
}

/// Keeps each of the columns that still fits in `room`, puts them in reading order, and spreads them out.
fn those_that_fit(by_priority: Vec<SizedColumn>, mut room: u16) -> Vec<SizedColumn> {
    let mut shown = Vec::new();
    for sized in by_priority {
        if sized.width <= room {
            room -= sized.width;
            shown.push(sized);
        }
    }
    shown.sort_by_key(|sized| sized.column);
    let extra_width = (room.saturating_sub(1) / shown.len().max(1) as u16).min(MAX_EXTRA_WIDTH);
    for sized in shown.iter_mut().skip(1) {
        sized.width += extra_width;
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_turns_half_a_page_when_the_cursor_leaves_it() {
        assert_eq!([9, 10, 14, 15].map(|cursor| first_row(cursor, 10)), [0, 5, 5, 10]);
    }

    #[test]
    fn a_low_table_moves_a_row_at_a_time() {
        assert_eq!([4, 5, 6].map(|cursor| first_row(cursor, 5)), [0, 1, 2]);
    }

    #[test]
    fn a_rate_loses_digits_to_fit() {
        assert_eq!(rate_text(0.123456, 6), "0.1235");
        assert_eq!(rate_text(0.123456, 4), "0.12");
    }

    #[test]
    fn the_columns_that_fit_are_shown_in_reading_order() {
        let by_priority = [Column::Step, Column::Loss, Column::Theta(1), Column::Gradient(0)];
        let shown = those_that_fit(by_priority.map(|column| SizedColumn { column, width: 9 }).to_vec(), 30);
        let columns: Vec<Column> = shown.iter().map(|sized| sized.column).collect();
        assert_eq!(columns, [Column::Step, Column::Theta(1), Column::Loss]);
    }
}
