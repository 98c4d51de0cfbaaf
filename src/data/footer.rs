//! Takes totals and closing remarks off the end of a table. A mistyped last row is neither, and stays.

use super::block::Cell;
use super::cell::CellKind;
use super::table::Table;
use crate::message::text;

#[rustfmt::skip]
const TOTALS: [&str; 8] =
    ["total", "totals", "totales", "totais", "subtotal", "sum", "suma", "soma"];
const OTHER_SUMMARIES: [&str; 8] =
    ["mean", "average", "media", "média", "promedio", "count", "source", "fuente"];

/// These could also be names, and count only under one of the others.
#[rustfmt::skip]
const STATISTICS: [&str; 16] = [
    "max", "maximum", "máximo", "min", "minimum", "mínimo", "median", "mediana", "std", "sd", "standard", "desvio",
    "desviación", "variance", "varianza", "variância",
];

fn begins_with(cell: &Cell, words: &[&str]) -> bool {
    let text = text::folded(&cell.text());
    cell.kind == CellKind::Text
        && words.contains(&text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default())
}

fn sounds_like_summary(cell: &Cell) -> bool {
    let is_summary = |word: &str| TOTALS.contains(&word) || OTHER_SUMMARIES.contains(&word);
    let text = text::folded(&cell.text());
    cell.kind == CellKind::Text && text.split(|c: char| !c.is_alphabetic()).any(is_summary)
}

pub fn trim(table: &mut Table) {
    let mut trimmed = Vec::new();
    table.blocks.retain(|block| block.len() > 0);
    while trimmed.len() < 50 && ends_with_footer(table) {
        let Some(block) = table.blocks.last_mut() else { break };
        trimmed.push(block.remove_row(block.len() - 1));
        table.blocks.retain(|block| block.len() > 0);
    }
    table.file.iter_mut().for_each(|form| form.ignored_lines.extend(trimmed.iter().rev()));
}

fn ends_with_footer(table: &Table) -> bool {
    let Some(block) = table.blocks.last().filter(|_| table.len() > 1) else { return false };
    let cells: Vec<Cell> = (0..block.width).map(|column| block.cell(block.len() - 1, column)).collect();
    let Some(first) = cells.iter().position(|cell| cell.kind != CellKind::Missing) else { return false };
    let numeric: Vec<usize> = (0..block.width).filter(|column| table.is_numeric(*column)).collect();
    if is_a_labelled_total(table, &cells, &numeric) {
        return true;
    }
    if cells[first].kind != CellKind::Text {
        let after_a_gap = matches!(block.lines[..], [.., a, b, c] if b == a + 1 && c > b + 1);
        let sums = || numeric.iter().filter(|column| **column >= first).all(|column| is_sum(table, *column));
        return (first > 0 || after_a_gap) && table.len() > 2 && sums();
    }
    let words = text::folded(&cells[first].text());
    let has_numbers = numeric.iter().any(|column| cells[*column].kind.is_number());
    let repeated = || table.cells(first).filter(|cell| cell.text() == cells[first].text()).count() > 1;
    let under_a_summary =
        (0..block.len() - 1).rev().take(6).any(|row| sounds_like_summary(&block.cell(row, first)));
    // "Total Recall" is a film and "media" a size, so a label that could be a name needs numbers that bear it out.
    let one_word = words.chars().all(char::is_alphabetic) && words != "media";
    let is_label = one_word
        || words.contains(':')
        || words
            .split_whitespace()
            .all(|word| TOTALS.contains(&word) || ["grand", "general", "geral"].contains(&word));
    let borne_out = || {
        let filled = || numeric.iter().filter(|column| cells[**column].kind.is_number());
        2 * filled().filter(|column| sums_up(table, first, **column)).count() > filled().count()
    };
    let summary = (sounds_like_summary(&cells[first]) && (is_label || borne_out())
        || begins_with(&cells[first], &STATISTICS) && under_a_summary)
        && !repeated();
    let prose =
        !words.starts_with(|c: char| c.is_ascii_digit()) && words.contains([' ', ':']) && words.len() > 4;
    let misplaced = numeric.contains(&first) || block.misshapen_rows.last() == Some(&(block.len() - 1));
    let alone = cells[first + 1..].iter().all(|cell| cell.kind == CellKind::Missing);
    let lettered = words.chars().filter(|c| c.is_alphabetic()).count() >= 3;
    summary
        || prose && misplaced
        || !has_numbers && (prose || alone && (lettered || !words.contains(char::is_numeric)))
}

/// Whatever its label, a row that sums four or more others in two or more columns is no coincidence.
fn is_a_labelled_total(table: &Table, last: &[Cell], numeric: &[usize]) -> bool {
    let is_label = |(column, cell): (usize, &Cell)| {
        let text = cell.text();
        cell.kind == CellKind::Text
            && table
                .cells(column)
                .filter(|other| other.kind == CellKind::Text && other.text() == text)
                .nth(1)
                .is_none()
    };
    // In a column of noughts and ones, the last often equals the only other 1.
    let has_terms = |column: usize| {
        table.cells(column).filter(|cell| cell.kind.is_number() && cell.value != 0.0).nth(2).is_some()
    };
    let sums = numeric
        .iter()
        .filter(|column| last[**column].kind.is_number() && is_sum(table, **column) && has_terms(**column));
    table.len() > 4
        && last.iter().any(|cell| cell.kind == CellKind::Text)
        && sums.take(2).count() == 2
        && last.iter().enumerate().any(is_label)
}

/// Whether the last cell of a column is, to its last digit, the sum of those above it.
fn is_sum(table: &Table, column: usize) -> bool {
    // The column's decimal mark is not settled yet, so `1.200` is tried both ways.
    let is_doubtful =
        |kind: CellKind| matches!(kind, CellKind::PointOrThousands | CellKind::CommaOrThousands);
    let mut sums = [0.0; 2];
    let mut last = None;
    for cell in table.cells(column) {
        let values = [cell.value, if is_doubtful(cell.kind) { 1000.0 * cell.value } else { cell.value }];
        last = cell.kind.is_number().then_some((cell, values));
        if cell.kind.is_number() {
            sums = [sums[0] + values[0], sums[1] + values[1]];
        }
    }
    let Some((cell, values)) = last.filter(|(cell, _)| cell.value != 0.0) else { return false };
    let decimals = cell.text().split_once(['.', ',']).map_or(0, |(_, digits)| digits.len());
    // A small number would be within its last digit of many a sum.
    let rounding = (0.5 * 0.1f64.powi(decimals as i32)).min(1e-3 * cell.value.abs());
    sums.into_iter().zip(values).any(|(sum, last)| (sum - 2.0 * last).abs() <= rounding + 1e-9 * last.abs())
}

/// Whether the last cell of a column is, to its last digit, the sum, mean or count of the data above it.
fn sums_up(table: &Table, labels: usize, column: usize) -> bool {
    let Some(last) = table.cells(column).last() else { return false };
    let rows = table.cells(labels).zip(table.cells(column)).enumerate();
    let near_the_end = table.len().saturating_sub(8);
    let data = rows.take_while(|(row, (label, _))| *row < near_the_end || !sounds_like_summary(label));
    let above = data.filter(|(_, (_, cell))| cell.kind.is_number());
    let (sum, count) = above.fold((0.0, 0.0), |(sum, count), (_, (_, cell))| (sum + cell.value, count + 1.0));
    let decimals = last.text().split_once(['.', ',']).map_or(0, |(_, digits)| digits.len());
    let slack = 0.51 * 0.1f64.powi(decimals as i32) + 1e-3 * last.value.abs();
    // A column may mix 950 with 1.200, whose mark is not settled yet; then nothing can be told.
    let unsettled = [CellKind::PointOrThousands, CellKind::CommaOrThousands]
        .iter()
        .any(|kind| table.count(column, *kind) > 0);
    unsettled || [sum, sum / count, count].iter().any(|figure| (figure - last.value).abs() <= slack)
}
