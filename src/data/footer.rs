//! Takes totals and closing remarks off the end of a table. A mistyped last row is neither, and stays.

use super::cell::Kind;
use super::table::{Cell, Table};
use crate::message::text;

#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 17] = [
    "total", "totals", "totales", "totais", "subtotal", "grand", "sum", "suma", "soma", "mean", "average", "media",
    "média", "promedio", "count", "source", "fuente",
];

pub fn trim(table: &mut Table) {
    let mut trimmed = Vec::new();
    table.blocks.retain(|block| block.len() > 0);
    while trimmed.len() < 50 && ends_with_footer(table) {
        let Some(block) = table.blocks.last_mut() else { break };
        trimmed.extend(block.lines.last());
        block.pop_row();
        table.blocks.retain(|block| block.len() > 0);
    }
    table.ignored_lines.iter_mut().for_each(|lines| lines.extend(trimmed.iter().rev()));
}

fn ends_with_footer(table: &Table) -> bool {
    let Some(block) = table.blocks.last().filter(|_| table.len() > 1) else { return false };
    let cells: Vec<Cell> = (0..block.width).map(|column| block.cell(block.len() - 1, column)).collect();
    let Some(first) = cells.iter().position(|cell| cell.kind != Kind::Missing) else { return false };
    let numeric: Vec<usize> = (0..block.width).filter(|column| table.is_numeric(*column)).collect();
    if cells[first].kind != Kind::Text {
        return first > 0
            && table.len() > 2
            && numeric.iter().filter(|column| **column >= first).all(|column| is_sum(table, *column));
    }
    let words = text::folded(&cells[first].text());
    let opening = words.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let has_numbers = numeric.iter().any(|column| cells[*column].kind.is_number());
    let repeated = || table.cells(first).filter(|cell| cell.text() == cells[first].text()).count() > 1;
    let summary = SUMMARY_WORDS.contains(&opening)
        && (words.len() <= opening.len() + 8 || numeric.contains(&first))
        && !repeated();
    let prose =
        !words.starts_with(|c: char| c.is_ascii_digit()) && words.contains([' ', ':']) && words.len() > 4;
    let misplaced = numeric.contains(&first) || block.misshapen.last() == Some(&(block.len() - 1));
    let alone = cells[first + 1..].iter().all(|cell| cell.kind == Kind::Missing);
    let lettered = words.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    summary
        || prose && misplaced
        || !has_numbers && (prose || alone && (lettered || !words.contains(char::is_numeric)))
}

/// Whether the last cell of a column is the sum of those above it.
fn is_sum(table: &Table, column: usize) -> bool {
    let values = || table.cells(column).map(|cell| if cell.kind.is_number() { cell.value } else { 0.0 });
    let last = values().last().unwrap_or(0.0);
    last != 0.0 && (values().sum::<f64>() - 2.0 * last).abs() <= 1e-9 * last.abs()
}
