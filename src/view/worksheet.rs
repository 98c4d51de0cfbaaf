//! The worksheet on the screen: the problem, a table to fill in, and the verdict on it.

use super::pen::{Pen, after, line, wrapped};
use crate::app::Worksheet;
use crate::check::Verdict;
use crate::check::worksheet::problem;
use crate::message::text::printable;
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
const MIN_VERDICT_HEIGHT: u16 = 2;
/// The height of the table and the verdict together that leaves a blank line between them.
const MIN_HEIGHT_FOR_GAP: u16 = 10;

pub fn draw(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let inside = pen.padded_frame(area, &msg!("worksheet-title"));
    let statement = wrapped(&pen.say_joined(&problem(&sheet.scene, 0), "    "), inside.width);

    let table_height = 1 + row_count(sheet) as u16;
    let max_statement_height = inside.height.saturating_sub(table_height + MIN_VERDICT_HEIGHT);
    // With a blank line under it.
    let statement_height = (statement.len() as u16 + 1).min(max_statement_height);
    let gap = u16::from(inside.height - statement_height >= MIN_HEIGHT_FOR_GAP);
    let [statement_area, table_area, verdict_area] =
        Layout::vertical([Length(statement_height), Length(table_height + gap), Fill(1)]).areas(inside);

    pen.paragraph(statement_area, &statement, Style::new());
    draw_table(pen, table_area, sheet);
    if let Some(verdict) = &sheet.verdict {
        draw_verdict(pen, verdict_area, verdict);
    }
}

fn row_count(sheet: &Worksheet) -> usize {
    sheet.cells.len() / sheet.columns.len()
}

fn draw_table(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let column_count = sheet.columns.len();
    let room = area.width.saturating_sub(STEP_COLUMN_WIDTH + MARK_WIDTH);
    let column_width = (room / column_count as u16).min(MAX_COLUMN_WIDTH);
    let mut widths = vec![STEP_COLUMN_WIDTH];
    widths.resize(1 + column_count, column_width);

    let rows = (0..row_count(sheet)).map(|t| step_row(pen, sheet, t, column_width));
    let table = Table::new(rows, widths).header(heading_row(pen, sheet, column_width)).column_spacing(0);
    pen.render(table, area);

    // The table leaves the selected cell empty for its input.
    let selected_row = line(area, 1 + sheet.selected / column_count);
    let selected_column = (sheet.selected % column_count) as u16;
    let from_cell = after(selected_row, STEP_COLUMN_WIDTH + selected_column * column_width + MARK_WIDTH);
    let cell = Rect { width: column_width.saturating_sub(MARK_WIDTH), ..from_cell };
    pen.input(cell, &sheet.cells[sheet.selected]);
}

fn heading_row(pen: &Pen, sheet: &Worksheet, column_width: u16) -> Row<'static> {
    let bold = Style::new().bold();
    let mut cells = vec![pen.fit_line([Span::styled(" t", bold)], STEP_COLUMN_WIDTH)];
    for column in &sheet.columns {
        let heading = pen.say(&column.heading(sheet.scene.problem_of(0)));
        cells.push(pen.fit_line([Span::raw(" "), Span::styled(heading, bold)], column_width));
    }
    Row::new(cells)
}

fn step_row(pen: &Pen, sheet: &Worksheet, t: usize, column_width: u16) -> Row<'static> {
    let theme = pen.theme;
    let mistake = sheet.verdict.as_ref().and_then(|verdict| verdict.mistake.as_ref());
    let blank_width = column_width.saturating_sub(MARK_WIDTH).min(MAX_BLANK_WIDTH);
    let mut cells = vec![pen.fit_line([Span::raw(format!(" {t}"))], STEP_COLUMN_WIDTH)];
    for (position, column) in sheet.columns.iter().enumerate() {
        let index = t * sheet.columns.len() + position;
        let typed = sheet.cells[index].value();
        let is_wrong = mistake.is_some_and(|mistake| mistake.t == t as u64 && mistake.column == *column);
        let style = if is_wrong { theme.bad() } else { Style::new() };
        let mark = if is_wrong { theme.either('✗', '!') } else { ' ' };
        let content = if index == sheet.selected {
            Span::default()
        } else if typed.is_empty() {
            Span::styled("_".repeat(blank_width.into()), theme.faint())
        } else {
            Span::styled(printable(typed), style)
        };
        cells.push(pen.fit_line([Span::styled(mark.to_string(), style), content], column_width));
    }
    Row::new(cells)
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
