//! Takes totals and closing remarks off the end of a table. A mistyped last row is neither, and stays.

use super::block::Cell;
use super::cell::Kind;
use super::table::Table;
use crate::message::text;

#[rustfmt::skip]
const SUMMARY_WORDS: [&str; 17] = [
    "total", "totals", "totales", "totais", "subtotal", "grand", "sum", "suma", "soma", "mean", "average", "media",
    "média", "promedio", "count", "source", "fuente",
];

/// These could also be names, and count only under one of the others.
#[rustfmt::skip]
const STATISTICS: [&str; 16] = [
    "max", "maximum", "máximo", "min", "minimum", "mínimo", "median", "mediana", "std", "sd", "standard", "desvio",
    "desviación", "variance", "varianza", "variância",
];

fn begins_with(cell: &Cell, words: &[&str]) -> bool {
    let text = text::folded(&cell.text());
    cell.kind == Kind::Text
        && words.contains(&text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default())
}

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
        let after_a_gap = matches!(block.lines[..], [.., a, b, c] if b == a + 1 && c > b + 1);
        let sums = || numeric.iter().filter(|column| **column >= first).all(|column| is_sum(table, *column));
        return (first > 0 || after_a_gap) && table.len() > 2 && sums();
    }
    let words = text::folded(&cells[first].text());
    let has_numbers = numeric.iter().any(|column| cells[*column].kind.is_number());
    let repeated = || table.cells(first).filter(|cell| cell.text() == cells[first].text()).count() > 1;
    let under_a_summary =
        (0..block.len() - 1).rev().take(6).any(|row| begins_with(&block.cell(row, first), &SUMMARY_WORDS));
    let summary = (begins_with(&cells[first], &SUMMARY_WORDS)
        || begins_with(&cells[first], &STATISTICS) && under_a_summary)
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
