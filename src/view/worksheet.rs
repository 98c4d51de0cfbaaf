//! The worksheet on the screen.

use super::layout::split_top;
use super::pen::{Pen, after, line, wrapped};
use crate::app::Worksheet;
use crate::check::worksheet::problem;
use crate::msg;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

pub fn draw(pen: &mut Pen, area: Rect, sheet: &Worksheet) {
    let (inside, theme) = (pen.frame(area, &msg!("worksheet-title")).inner(Margin::new(1, 0)), pen.theme);
    let statement = wrapped(
        &problem(&sheet.scene, 0).iter().map(|line| pen.say(line)).collect::<Vec<_>>().join("    "),
        inside.width,
    );
    let (rows, count) = (sheet.cells.len() / sheet.columns.len(), sheet.columns.len() as u16);
    let (top, rest) =
        split_top(inside, (statement.len() as u16 + 1).min(inside.height.saturating_sub(rows as u16 + 3)));
    let (table, foot) = split_top(rest, rows as u16 + 1 + u16::from(rest.height > 9));
    pen.paragraph(top, &statement, Style::new());
    let pitch = (table.width.saturating_sub(4) / count).min(16);
    let cell = |row: usize, column: usize| Rect {
        width: pitch.saturating_sub(1),
        ..after(line(table, row), 4 + pitch * column as u16)
    };
    pen.write(line(table, 0), " t", Style::new().bold());
    (0..rows).for_each(|t| _ = pen.write(line(table, t + 1), &format!(" {t}"), Style::new()));
    for (index, column) in sheet.columns.iter().enumerate() {
        pen.write(cell(0, index), &pen.say(&column.heading(sheet.scene.problem_of(0))), Style::new().bold());
    }
    let mistake = sheet.verdict.as_ref().and_then(|verdict| verdict.mistake.as_ref());
    for (index, input) in sheet.cells.iter().enumerate() {
        let (t, column) = (index / sheet.columns.len(), index % sheet.columns.len());
        let (area, wrong) = (
            cell(t + 1, column),
            mistake.is_some_and(|mistake| (mistake.t, mistake.column) == (t as u64, sheet.columns[column])),
        );
        if wrong {
            pen.put(area.x.saturating_sub(1), area.y, theme.either('✗', '!'), theme.bad());
        }
        match input.value() {
            _ if index == sheet.selected => pen.input(area, input),
            "" => _ = pen.write(area, &"_".repeat(usize::from(area.width).min(8)), theme.faint()),
            text => {
                _ = pen.write(
                    area,
                    &crate::message::text::printable(text),
                    if wrong { theme.bad() } else { Style::new() },
                )
            }
        }
    }
    let Some(verdict) = &sheet.verdict else { return };
    let words = wrapped(
        &verdict.sentences().iter().map(|sentence| pen.say(sentence)).collect::<Vec<_>>().join(" "),
        foot.width,
    );
    let (said, worked) = split_top(foot, words.len() as u16);
    pen.paragraph(said, &words, if mistake.is_some() { theme.bad() } else { theme.good() });
    let arithmetic = verdict.arithmetic(pen.locale);
    pen.paragraph(worked, &arithmetic[arithmetic.len().saturating_sub(worked.height.into())..], Style::new());
}
