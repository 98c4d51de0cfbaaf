//! The worksheet on the screen: the problem, a table to fill in, and the verdict on it.

use super::pen::{Pen, after, line, scrolled, wrapped};
use crate::app::{Arrangement, Worksheet, WorksheetCell};
use crate::check::Verdict;
use crate::check::worksheet::problem;
use crate::message::text::{printable, superscript};
use crate::msg;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Row, Table};

const STEP_COLUMN_WIDTH: u16 = 3;
/// Each other column begins with a place for the mark of a mistake.
const MARK_WIDTH: u16 = 1;
const MAX_COLUMN_WIDTH: u16 = 16;
/// The most underscores in an empty cell.
const MAX_BLANK_WIDTH: u16 = 8;
/// Of `∂L/∂w2_1_1` with the mark before it and a space after.
const NAME_WIDTH: u16 = 12;
const MAX_NAMED_CELL_WIDTH: u16 = 24;
/// A longer form scrolls sooner than crowd out the problem.
const MIN_FORM_HEIGHT: u16 = 5;
const MIN_VERDICT_HEIGHT: u16 = 2;
/// The height of the table and the verdict together that leaves a blank line between them.
const MIN_HEIGHT_FOR_GAP: u16 = 10;

pub fn draw(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let inside = pen.padded_frame(area, &msg!("worksheet-title"));
    let statement = wrapped(&pen.say_joined(&problem(&sheet.scene, 0), "    "), inside.width);

    let table_height = match sheet.arrangement {
        Arrangement::Table { .. } => 1 + line_count(sheet) as u16,
        Arrangement::Form => {
            let room = inside.height.saturating_sub(statement.len() as u16 + 2 * MIN_VERDICT_HEIGHT);
            room.max(MIN_FORM_HEIGHT).min(line_count(sheet) as u16)
        }
    };
    let max_statement_height = inside.height.saturating_sub(table_height + MIN_VERDICT_HEIGHT);
    // With a blank line under it.
    let statement_height = (statement.len() as u16 + 1).min(max_statement_height);
    let gap = u16::from(inside.height - statement_height >= MIN_HEIGHT_FOR_GAP);
    let [statement_area, table_area, verdict_area] =
        Layout::vertical([Length(statement_height), Length(table_height + gap), Fill(1)]).areas(inside);

    pen.paragraph(statement_area, &statement, Style::new());
    match sheet.arrangement {
        Arrangement::Table { .. } => draw_table(pen, table_area, sheet),
        Arrangement::Form => {
            draw_form(pen, Rect { height: table_height.min(table_area.height), ..table_area }, sheet);
        }
    }
    if let Some(verdict) = &sheet.verdict {
        draw_verdict(pen, verdict_area, verdict);
    }
}

fn line_count(sheet: &Worksheet) -> usize {
    sheet.cells.len().div_ceil(sheet.width())
}

fn draw_form(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let width = sheet.width();
    let cell_width = (area.width / width as u16).min(MAX_NAMED_CELL_WIDTH);
    let first = width * scrolled(sheet.selected / width, line_count(sheet), area.height.into());
    let visible = sheet.cells.iter().enumerate().skip(first).take(width * usize::from(area.height));
    for (index, cell) in visible {
        let from_cell = after(line(area, (index - first) / width), (index % width) as u16 * cell_width);
        let place = Rect { width: cell_width.min(from_cell.width), ..from_cell };
        let mut name = pen.say(&cell.column.heading(sheet.scene.problem_of(0)));
        if cell.t > 0 {
            name += &format!("⁽{}⁾", superscript(cell.t));
        }
        let value_area = after(place, NAME_WIDTH);
        let [mark, content] = marked_content(pen, sheet, index, value_area.width);
        pen.render(pen.fit_line([mark, Span::styled(name, Style::new().bold())], place.width), place);
        pen.render(pen.fit_line([content], value_area.width), value_area);
        if index == sheet.selected {
            pen.input(value_area, &cell.input);
        }
    }
}

fn draw_table(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let column_count = sheet.width();
    let room = area.width.saturating_sub(STEP_COLUMN_WIDTH + MARK_WIDTH);
    let column_width = (room / column_count as u16).min(MAX_COLUMN_WIDTH);
    let mut widths = vec![STEP_COLUMN_WIDTH];
    widths.resize(1 + column_count, column_width);

    let rows = (0..line_count(sheet)).map(|t| step_row(pen, sheet, t, column_width));
    let table = Table::new(rows, widths).header(heading_row(pen, sheet, column_width)).column_spacing(0);
    pen.render(table, area);

    // The table leaves the selected cell empty for its input.
    let selected_row = line(area, 1 + sheet.selected / column_count);
    let selected_column = (sheet.selected % column_count) as u16;
    let from_cell = after(selected_row, STEP_COLUMN_WIDTH + selected_column * column_width + MARK_WIDTH);
    let cell = Rect { width: column_width.saturating_sub(MARK_WIDTH), ..from_cell };
    pen.input(cell, &sheet.cells[sheet.selected].input);
}

fn heading_row(pen: &Pen, sheet: &Worksheet, column_width: u16) -> Row<'static> {
    let bold = Style::new().bold();
    let mut cells = vec![pen.fit_line([Span::styled(" t", bold)], STEP_COLUMN_WIDTH)];
    for WorksheetCell { column, .. } in &sheet.cells[..sheet.width()] {
        let heading = pen.say(&column.heading(sheet.scene.problem_of(0)));
        cells.push(pen.fit_line([Span::raw(" "), Span::styled(heading, bold)], column_width));
    }
    Row::new(cells)
}

fn step_row(pen: &Pen, sheet: &Worksheet, t: usize, column_width: u16) -> Row<'static> {
    let mut cells = vec![pen.fit_line([Span::raw(format!(" {t}"))], STEP_COLUMN_WIDTH)];
    for index in t * sheet.width()..(t + 1) * sheet.width() {
        let spans = marked_content(pen, sheet, index, column_width.saturating_sub(MARK_WIDTH));
        cells.push(pen.fit_line(spans, column_width));
    }
    Row::new(cells)
}

/// The place for a mistake's mark, and what is typed in the cell. The selected one is left for its input.
fn marked_content(pen: &Pen, sheet: &Worksheet, index: usize, width: u16) -> [Span<'static>; 2] {
    let theme = pen.theme;
    let typed = sheet.cells[index].input.value();
    let is_wrong = sheet.is_wrong(&sheet.cells[index]);
    let style = if is_wrong { theme.bad() } else { Style::new() };
    let mark = if is_wrong { theme.either('✗', '!') } else { ' ' };
    let content = if index == sheet.selected {
        Span::default()
    } else if typed.is_empty() {
        Span::styled("_".repeat(width.min(MAX_BLANK_WIDTH).into()), theme.faint())
    } else {
        Span::styled(printable(typed).to_string(), style)
    };
    [Span::styled(mark.to_string(), style), content]
}

/// The verdict in words, then as much of the end of its arithmetic as fits.
fn draw_verdict(pen: &mut Pen, area: Rect, verdict: &Verdict) {
    let sentences = wrapped(&pen.say_joined(&verdict.sentences(), " "), area.width);
    let [sentences_area, arithmetic_area] =
        Layout::vertical([Length(sentences.len() as u16), Fill(1)]).areas(area);
    let style = if verdict.mistake.is_some() { pen.theme.bad() } else { pen.theme.good() };
    pen.paragraph(sentences_area, &sentences, style);

    let arithmetic = verdict.arithmetic(pen.locale);
    let first = arithmetic.len().saturating_sub(arithmetic_area.height.into());
    pen.paragraph(arithmetic_area, &arithmetic[first..], Style::new());
}
