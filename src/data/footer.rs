//! Takes totals and closing remarks off the end of a table. A mistyped last row is neither, and stays.

use super::block::{Block, Cell};
use super::cell::CellKind;
use super::table::Table;
use crate::message::text;

const MAX_FOOTER_ROWS: usize = 50;
/// How far above a statistic the summary that introduces it may be.
const MAX_ROWS_UP_TO_SUMMARY: usize = 6;
/// So many rows at the end may be summaries, which a later summary does not count.
const MAX_SUMMARY_ROWS: usize = 8;

const TOTALS: [&str; 8] = ["total", "totals", "totales", "totais", "subtotal", "sum", "suma", "soma"];
/// As in "grand total".
const TOTAL_QUALIFIERS: [&str; 3] = ["grand", "general", "geral"];
const OTHER_SUMMARIES: [&str; 8] =
    ["mean", "average", "media", "média", "promedio", "count", "source", "fuente"];
/// These could also be names, and count only under one of the others.
#[rustfmt::skip]
const STATISTICS: [&str; 16] = [
    "max", "maximum", "máximo", "min", "minimum", "mínimo", "median", "mediana", "std", "sd", "standard", "desvio",
    "desviación", "variance", "varianza", "variância",
];

pub fn trim(table: &mut Table) {
    let mut removed_lines = Vec::new();
    table.blocks.retain(|block| block.len() > 0);
    while removed_lines.len() < MAX_FOOTER_ROWS && ends_with_footer(table) {
        let Some(block) = table.blocks.last_mut() else { break };
        removed_lines.push(block.remove_row(block.len() - 1));
        table.blocks.retain(|block| block.len() > 0);
    }
    removed_lines.reverse();
    table.note_ignored_lines(&removed_lines);
}

fn ends_with_footer(table: &Table) -> bool {
    table.len() > 1 && LastRow::of(table).is_some_and(|row| row.is_footer())
}

/// The last row of a table, which may be a footer.
struct LastRow<'a> {
    table: &'a Table,
    block: &'a Block,
    /// Its place in `block`.
    row: usize,
    cells: Vec<Cell<'a>>,
    /// The column of its first cell that is not missing, where a label would be.
    first_column: usize,
    numeric_columns: Vec<usize>,
}

impl<'a> LastRow<'a> {
    /// None if all its cells are missing.
    fn of(table: &'a Table) -> Option<Self> {
        let block = table.blocks.last()?;
        let row = block.len() - 1;
        let cells: Vec<Cell> = (0..block.width).map(|column| block.cell(row, column)).collect();
        let first_column = cells.iter().position(|cell| cell.kind != CellKind::Missing)?;
        Some(Self { table, block, row, cells, first_column, numeric_columns: table.numeric_columns() })
    }

    fn is_footer(&self) -> bool {
        if self.is_total_under_any_label() {
            return true;
        }
        if self.first_cell().kind == CellKind::Text {
            self.is_summary() || self.is_remark()
        } else {
            self.is_unlabelled_total()
        }
    }

    fn first_cell(&self) -> &Cell<'a> {
        &self.cells[self.first_column]
    }

    /// The numeric columns in which this row has a number.
    fn columns_with_numbers(&self) -> impl Iterator<Item = usize> {
        self.numeric_columns.iter().copied().filter(|column| self.cells[*column].kind.is_number())
    }

    /// Whatever its label, a row that sums four or more others in two or more columns is no coincidence.
    fn is_total_under_any_label(&self) -> bool {
        let table = self.table;
        let has_text = self.cells.iter().any(|cell| cell.kind == CellKind::Text);
        if table.len() <= 4 || !has_text {
            return false;
        }
        let sums = self
            .columns_with_numbers()
            .filter(|column| ends_with_its_sum(table, *column) && has_several_terms(table, *column));
        has_at_least(2, sums) && (0..self.cells.len()).any(|column| self.has_unique_text(column))
    }

    fn has_unique_text(&self, column: usize) -> bool {
        let cell = self.cells[column];
        if cell.kind != CellKind::Text {
            return false;
        }
        let text = cell.text();
        let equals =
            self.table.cells(column).filter(|other| other.kind == CellKind::Text && other.text() == text);
        !has_at_least(2, equals)
    }

    /// Sums, set apart by an empty first cell or a blank line.
    fn is_unlabelled_total(&self) -> bool {
        let is_set_apart = self.first_column > 0 || self.follows_a_gap();
        let mut columns = self.numeric_columns.iter().filter(|column| **column >= self.first_column);
        is_set_apart && self.table.len() > 2 && columns.all(|column| ends_with_its_sum(self.table, *column))
    }

    fn follows_a_gap(&self) -> bool {
        let [.., two_above, above, own] = self.block.lines[..] else { return false };
        above == two_above + 1 && own > above + 1
    }

    /// A total, a mean or another statistic, by its label.
    fn is_summary(&self) -> bool {
        let label = self.first_cell();
        // "Total Recall" is a film and "media" a size, so a label that could be a name needs numbers that confirm it.
        let is_total_or_mean =
            has_summary_word(label) && (cannot_be_a_name(label) || self.numbers_confirm_summary());
        let is_statistic = begins_with_statistic(label) && self.is_under_a_summary();
        (is_total_or_mean || is_statistic) && !self.is_label_repeated()
    }

    fn numbers_confirm_summary(&self) -> bool {
        let confirms = |column: &usize| ends_with_its_summary(self.table, self.first_column, *column);
        2 * self.columns_with_numbers().filter(confirms).count() > self.columns_with_numbers().count()
    }

    fn is_under_a_summary(&self) -> bool {
        let mut rows_above = (0..self.row).rev().take(MAX_ROWS_UP_TO_SUMMARY);
        rows_above.any(|row| has_summary_word(&self.block.cell(row, self.first_column)))
    }

    fn is_label_repeated(&self) -> bool {
        let label = self.first_cell().text();
        has_at_least(2, self.table.cells(self.first_column).filter(|cell| cell.text() == label))
    }

    /// Words that are no row of data, such as `Prepared by Ana, 2024`.
    fn is_remark(&self) -> bool {
        let words = text::folded(&self.first_cell().text());
        let has_numbers = self.columns_with_numbers().next().is_some();
        if is_prose(&words) {
            let is_in_numeric_column = self.numeric_columns.contains(&self.first_column);
            let is_misshapen = self.block.misshapen_rows.last() == Some(&self.row);
            return is_in_numeric_column || is_misshapen || !has_numbers;
        }
        let is_alone = self.cells[self.first_column + 1..].iter().all(|cell| cell.kind == CellKind::Missing);
        is_alone && !could_be_mistyped_number(&words)
    }
}

/// Stops counting as soon as it knows.
fn has_at_least(count: usize, items: impl Iterator) -> bool {
    items.take(count).count() == count
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
}

fn has_summary_word(cell: &Cell) -> bool {
    let is_summary = |word: &str| TOTALS.contains(&word) || OTHER_SUMMARIES.contains(&word);
    cell.kind == CellKind::Text && words_of(&text::folded(&cell.text())).any(is_summary)
}

fn begins_with_statistic(label: &Cell) -> bool {
    words_of(&text::folded(&label.text())).next().is_some_and(|word| STATISTICS.contains(&word))
}

/// Of a label with a summary's word in it: `Mean`, `Source: the office` or `Grand total`.
fn cannot_be_a_name(label: &Cell) -> bool {
    let words = text::folded(&label.text());
    let is_one_word = words.chars().all(char::is_alphabetic) && words != "media";
    let is_about_totals = |word: &str| TOTALS.contains(&word) || TOTAL_QUALIFIERS.contains(&word);
    is_one_word || words.contains(':') || words.split_whitespace().all(is_about_totals)
}

fn is_prose(words: &str) -> bool {
    !words.starts_with(|c: char| c.is_ascii_digit()) && words.contains([' ', ':']) && words.len() > 4
}

fn could_be_mistyped_number(words: &str) -> bool {
    let letters = words.chars().filter(|c| c.is_alphabetic()).count();
    letters < 3 && words.contains(char::is_numeric)
}

/// In a column of noughts and ones, the last often equals the only other 1.
fn has_several_terms(table: &Table, column: usize) -> bool {
    has_at_least(3, table.cells(column).filter(|cell| cell.kind.is_number() && cell.value != 0.0))
}

/// Whether the last cell of a column is, to its last digit, the sum of those above it.
fn ends_with_its_sum(table: &Table, column: usize) -> bool {
    let Some(last) = table.last_cell(column) else { return false };
    if !last.kind.is_number() || last.value == 0.0 {
        return false;
    }
    // The column's decimal mark is not settled yet, so `1.200` is tried both ways.
    let mut sum_as_decimals = 0.0;
    let mut sum_as_thousands = 0.0;
    for cell in table.cells(column) {
        if cell.kind.is_number() {
            sum_as_decimals += cell.value;
            sum_as_thousands += value_as_thousands(&cell);
        }
    }
    // A small number would be within its last digit of many a sum.
    let rounding = (0.5 * last_digit_unit(&last)).min(1e-3 * last.value.abs());
    // The sums include the last cell, so they are twice a total.
    let is_total = |sum: f64, last: f64| (sum - 2.0 * last).abs() <= rounding + 1e-9 * last.abs();
    is_total(sum_as_decimals, last.value) || is_total(sum_as_thousands, value_as_thousands(&last))
}

fn value_as_thousands(cell: &Cell) -> f64 {
    if CellKind::AMBIGUOUS.contains(&cell.kind) { 1000.0 * cell.value } else { cell.value }
}

/// Whether the last cell of a column is, to its last digit, the sum, mean or count of the data above it.
fn ends_with_its_summary(table: &Table, label_column: usize, column: usize) -> bool {
    let Some(last) = table.last_cell(column) else { return false };
    // A column may mix 950 with 1.200, whose mark is not settled yet; then nothing can be told.
    if table.has_ambiguous_number(column) {
        return true;
    }
    let first_possible_summary = table.len().saturating_sub(MAX_SUMMARY_ROWS);
    let mut sum = 0.0;
    let mut count = 0.0;
    for (row, (label, cell)) in table.cells(label_column).zip(table.cells(column)).enumerate() {
        if row >= first_possible_summary && has_summary_word(&label) {
            break;
        }
        if cell.kind.is_number() {
            sum += cell.value;
            count += 1.0;
        }
    }
    let tolerance = 0.51 * last_digit_unit(&last) + 1e-3 * last.value.abs();
    [sum, sum / count, count].iter().any(|figure| (figure - last.value).abs() <= tolerance)
}

/// 0.01 for `12.34`, and 1 for `12`.
fn last_digit_unit(cell: &Cell) -> f64 {
    let decimals = cell.text().split_once(['.', ',']).map_or(0, |(_, digits)| digits.len());
    0.1f64.powi(decimals as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many rows stay when `ending` follows four whose sums are 10 and 100.
    fn rows_kept(ending: &str) -> usize {
        Table::of(&format!("who,x,y\nAna,1,10\nBo,2,20\nCy,3,30\nDi,4,40\n{ending}\n")).len()
    }

    #[test]
    fn sums_are_a_footer_under_any_label_or_none() {
        assert_eq!(rows_kept("Everyone,10,100"), 4);
        assert_eq!(rows_kept(",10,100"), 4);
    }

    #[test]
    fn a_label_that_could_be_a_name_needs_numbers_that_confirm_it() {
        assert_eq!(rows_kept("Total Recall,7,70"), 5);
        assert_eq!(rows_kept("Class average,2.5,25"), 4);
    }

    #[test]
    fn max_is_a_name_unless_it_is_under_a_summary() {
        assert_eq!(rows_kept("Max,4,40"), 5);
        assert_eq!(rows_kept("Mean,2.5,25\nMax,4,40"), 4);
    }

    #[test]
    fn a_remark_is_a_footer() {
        assert_eq!(rows_kept("Prepared by the office"), 4);
    }

    #[test]
    fn a_mistyped_last_row_stays() {
        assert_eq!(Table::of("x,y\n1,2\n3,4\n6o,\n").len(), 3);
    }

    #[test]
    fn a_sum_is_tried_with_dots_as_thousands() {
        assert!(ends_with_its_sum(&Table::of("x;y\n1;950\n2;250\n7;1.200\n"), 1));
    }
}
