//! A sheet's cells, written out as they arrive, so that one distant cell cannot ask for a huge grid.

use crate::data::table::UncomputedFormula;
use crate::data::{MAX_BYTES, MAX_CELLS, read_number, too_large};
use crate::message::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// A sheet has a table if it has so many rows with two numbers,
const MIN_ROWS_OF_NUMBERS: usize = 2;
/// or so many with a number and some other cell.
const MIN_ROWS_WITH_A_NUMBER: usize = 8;

/// What a cell of a sheet holds.
#[derive(Clone, Debug, PartialEq)]
pub enum SheetValue {
    Empty,
    Number(f64),
    /// A number in a format that looks like a date's.
    Amount(f64),
    /// In days, as spreadsheets count them.
    Duration(f64),
    Date(String),
    Text(String),
}

pub struct SheetCell {
    pub value: SheetValue,
    pub is_formula: bool,
}

/// Both count from 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellPosition {
    pub row: u32,
    pub column: u32,
}

/// A sheet as tab-separated text, with what was noticed about its cells.
#[derive(Default)]
pub struct SheetText {
    pub text: String,
    pub has_durations: bool,
    /// The columns that release 0.1 took for dates.
    pub former_dates: BTreeSet<usize>,
    /// Whether the workbook asks to be recalculated, as programs that cannot compute formulas make it do.
    pub asks_for_recalculation: bool,
    /// The cell at which the text ends.
    end: CellPosition,
    rightmost_column: u32,
    rows: NumberRowCounter,
    formulas: FormulaLog,
}

impl SheetText {
    pub fn has_a_table(&self) -> bool {
        self.rows.with_two_numbers >= MIN_ROWS_OF_NUMBERS || self.rows.with_a_number >= MIN_ROWS_WITH_A_NUMBER
    }

    /// A few numbers with words beside them are a small table of labels, or else notes.
    pub fn may_have_a_table(&self) -> bool {
        self.rows.with_a_number >= 2
    }

    /// The first formula of each column that was never computed. Programs that write workbooks leave
    /// their values out, or else give every one of them as zero.
    pub fn uncomputed_formulas(&self) -> Vec<UncomputedFormula> {
        let formula = |(&column, &line): (&usize, &u32)| UncomputedFormula { column, line };
        let mut uncomputed: Vec<_> = self.formulas.first_empty.iter().map(formula).collect();
        if self.asks_for_recalculation && !self.formulas.has_other_values {
            uncomputed.extend(self.formulas.first_zero.iter().map(formula));
        }
        uncomputed
    }

    /// Refuses a sheet that would reach this far, with so much more text, before any of it is written.
    pub fn refuse_too_large(&self, rows: u64, columns: u64, more_bytes: u64) -> Result<()> {
        let columns = columns.max(u64::from(self.rightmost_column) + 1);
        let cells = rows.saturating_mul(columns);
        let bytes = more_bytes.saturating_add(self.text.len() as u64);
        if cells > MAX_CELLS || bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// Cells must come row by row, from left to right.
    pub fn push(&mut self, position: CellPosition, cell: &SheetCell) -> Result<()> {
        let value = &cell.value;
        if cell.is_formula {
            self.formulas.add(position, value);
        } else if *value == SheetValue::Empty {
            return Ok(());
        }
        self.refuse_too_large(u64::from(position.row) + 1, u64::from(position.column) + 1, 0)?;
        self.advance_to(position);
        if matches!(value, SheetValue::Amount(_) | SheetValue::Duration(_)) {
            self.former_dates.insert(position.column as usize);
        }
        self.has_durations |= matches!(value, SheetValue::Duration(_));
        if !self.has_a_table() {
            self.rows.add(value);
        }
        // Writing to a string cannot fail.
        let _ = write_value(&mut self.text, value);
        Ok(())
    }

    /// Writes the line ends and tabs that lead to a cell.
    fn advance_to(&mut self, position: CellPosition) {
        if position.row > self.end.row {
            self.text.extend(std::iter::repeat_n('\n', (position.row - self.end.row) as usize));
            self.end = CellPosition { row: position.row, column: 0 };
            self.rows.begin_row();
        }
        self.text.extend(std::iter::repeat_n('\t', position.column.saturating_sub(self.end.column) as usize));
        self.end.column = position.column;
        self.rightmost_column = self.rightmost_column.max(position.column);
    }
}

fn write_value(out: &mut String, value: &SheetValue) -> std::fmt::Result {
    match value {
        SheetValue::Empty => Ok(()),
        SheetValue::Number(number) | SheetValue::Amount(number) | SheetValue::Duration(number) => {
            // With an exponent, 1.125 cannot be taken for thousands.
            if number.fract() == 0.0 { write!(out, "{number}") } else { write!(out, "{number}e0") }
        }
        SheetValue::Date(date) => write!(out, "date:{date}"),
        SheetValue::Text(text) => {
            let escaped = text.replace('"', "\"\"").replace(['\n', '\r', '\0'], " ");
            write!(out, "\"{escaped}\"")
        }
    }
}

/// Counts the rows that look like a table's.
#[derive(Default)]
struct NumberRowCounter {
    /// Rows with two cells or more, of which at least one is a number.
    with_a_number: usize,
    with_two_numbers: usize,
    cells_in_row: usize,
    numbers_in_row: usize,
}

impl NumberRowCounter {
    fn begin_row(&mut self) {
        self.cells_in_row = 0;
        self.numbers_in_row = 0;
    }

    fn add(&mut self, value: &SheetValue) {
        let is_number = match value {
            SheetValue::Text(text) => read_number(text).is_some(),
            SheetValue::Date(_) => false,
            // Only a formula is ever counted while empty.
            SheetValue::Empty | SheetValue::Number(_) | SheetValue::Amount(_) | SheetValue::Duration(_) => {
                true
            }
        };
        let was_counted = self.row_has_a_number_and_more();
        self.cells_in_row += 1;
        if is_number {
            self.numbers_in_row += 1;
            if self.numbers_in_row == 2 {
                self.with_two_numbers += 1;
            }
        }
        if !was_counted && self.row_has_a_number_and_more() {
            self.with_a_number += 1;
        }
    }

    fn row_has_a_number_and_more(&self) -> bool {
        self.cells_in_row >= 2 && self.numbers_in_row >= 1
    }
}

/// The values that a sheet's formulas have.
#[derive(Default)]
struct FormulaLog {
    /// For each column, the first line with a formula that has no value.
    first_empty: BTreeMap<usize, u32>,
    /// For each column, the first line with a formula whose value is zero.
    first_zero: BTreeMap<usize, u32>,
    has_other_values: bool,
}

impl FormulaLog {
    fn add(&mut self, position: CellPosition, value: &SheetValue) {
        let column = position.column as usize;
        let line = position.row.saturating_add(1);
        if *value == SheetValue::Empty {
            self.first_empty.entry(column).or_insert(line);
        } else if *value == SheetValue::Number(0.0) {
            self.first_zero.entry(column).or_insert(line);
        } else {
            self.has_other_values = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(row: u32, column: u32) -> CellPosition {
        CellPosition { row, column }
    }

    fn constant(value: SheetValue) -> SheetCell {
        SheetCell { value, is_formula: false }
    }

    fn formula(number: f64) -> SheetCell {
        SheetCell { value: SheetValue::Number(number), is_formula: true }
    }

    #[test]
    fn cells_are_written_at_their_places() {
        let mut sheet = SheetText::default();
        sheet.push(at(0, 1), &constant(SheetValue::Text("5\" pipe".into()))).unwrap();
        sheet.push(at(2, 0), &constant(SheetValue::Number(3.0))).unwrap();
        sheet.push(at(2, 2), &constant(SheetValue::Number(1.125))).unwrap();
        assert_eq!(sheet.text, "\t\"5\"\" pipe\"\n\n3\t\t1.125e0");
    }

    #[test]
    fn two_rows_of_two_numbers_are_a_table() {
        let mut sheet = SheetText::default();
        for position in [at(0, 0), at(0, 1), at(1, 0), at(1, 1)] {
            assert!(!sheet.has_a_table());
            sheet.push(position, &constant(SheetValue::Number(1.0))).unwrap();
        }
        assert!(sheet.has_a_table());
    }

    #[test]
    fn zeros_are_uncomputed_only_if_no_formula_has_another_value() {
        let mut sheet = SheetText { asks_for_recalculation: true, ..SheetText::default() };
        sheet.push(at(1, 2), &formula(0.0)).unwrap();
        assert_eq!(sheet.uncomputed_formulas(), [UncomputedFormula { column: 2, line: 2 }]);
        sheet.push(at(2, 2), &formula(5.0)).unwrap();
        assert_eq!(sheet.uncomputed_formulas(), []);
    }

    #[test]
    fn a_cell_too_far_away_is_refused() {
        let pushed = SheetText::default().push(at(1_000_000, 1_000), &constant(SheetValue::Number(1.0)));
        assert_eq!(pushed, Err(too_large()));
    }
}
