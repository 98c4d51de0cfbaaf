//! A sheet's cells, written out as they arrive, so that a far-flung one cannot ask for a huge grid.

use crate::data::{MAX_BYTES, MAX_CELLS, read_number, too_large};
use crate::message::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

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

#[derive(Default)]
pub struct SheetText {
    pub text: String,
    pub has_durations: bool,
    /// The columns that release 0.1 took for dates.
    pub former_dates: BTreeSet<usize>,
    /// The cell at which the text ends.
    row: u32,
    column: u32,
    widest: u32,
    cells_in_row: usize,
    numbers_in_row: usize,
    /// Rows with two cells or more, of which at least one is a number; and those with two numbers.
    rows_with_a_number: usize,
    rows_of_numbers: usize,
    /// Whether the workbook asks to be recalculated, as programs that cannot compute formulas make it do.
    pub is_stale: bool,
    /// For each column, the first line on which it has a formula without a value, or with a zero.
    empty_formulas: BTreeMap<usize, u32>,
    zero_formulas: BTreeMap<usize, u32>,
    has_other_formulas: bool,
}

impl SheetText {
    pub fn has_a_table(&self) -> bool {
        self.rows_of_numbers >= 2 || self.rows_with_a_number >= 8
    }

    /// A few numbers with words beside them are a small table of labels, or else notes.
    pub fn may_have_a_table(&self) -> bool {
        self.rows_with_a_number >= 2
    }

    /// Columns of formulas that were never computed, each with the first such line. Programs that write
    /// workbooks leave their values out, or else give every one of them as zero.
    pub fn uncomputed(&self) -> Vec<(usize, u32)> {
        let all_zero = self.is_stale && !self.has_other_formulas;
        let zeros = self.zero_formulas.iter().take(if all_zero { usize::MAX } else { 0 });
        self.empty_formulas.iter().chain(zeros).map(|(column, line)| (*column, *line)).collect()
    }

    /// Refuses a sheet that would reach this far, with so much more text, before any of it is written.
    pub fn make_room(&self, rows: u64, columns: u64, bytes: u64) -> Result<()> {
        let cells = rows.saturating_mul(columns.max(u64::from(self.widest) + 1));
        if cells > MAX_CELLS || bytes.saturating_add(self.text.len() as u64) > MAX_BYTES {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    /// Cells come row by row, from left to right.
    pub fn put(&mut self, (row, column): (u32, u32), value: &SheetValue, is_formula: bool) -> Result<()> {
        if is_formula {
            self.note_formula(row, column, value);
        } else if *value == SheetValue::Empty {
            return Ok(());
        }
        self.make_room(u64::from(row) + 1, u64::from(column) + 1, 0)?;
        self.widest = self.widest.max(column);
        if row > self.row {
            self.text.extend(std::iter::repeat_n('\n', (row - self.row) as usize));
            self.row = row;
            self.column = 0;
            self.cells_in_row = 0;
            self.numbers_in_row = 0;
        }
        self.text.extend(std::iter::repeat_n('\t', column.saturating_sub(self.column) as usize));
        self.column = column;
        if matches!(value, SheetValue::Amount(_) | SheetValue::Duration(_)) {
            self.former_dates.insert(column as usize);
        }
        self.count(value);
        let _ = match value {
            SheetValue::Empty => Ok(()),
            // With an exponent, 1.125 cannot be taken for thousands.
            SheetValue::Number(number) | SheetValue::Amount(number) | SheetValue::Duration(number)
                if number.fract() != 0.0 =>
            {
                write!(self.text, "{number}e0")
            }
            SheetValue::Number(number) | SheetValue::Amount(number) | SheetValue::Duration(number) => {
                write!(self.text, "{number}")
            }
            SheetValue::Date(date) => write!(self.text, "date:{date}"),
            SheetValue::Text(text) => {
                write!(self.text, "\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r', '\0'], " "))
            }
        };
        Ok(())
    }

    fn note_formula(&mut self, row: u32, column: u32, value: &SheetValue) {
        let line = row.saturating_add(1);
        if *value == SheetValue::Empty {
            self.empty_formulas.entry(column as usize).or_insert(line);
        } else if *value == SheetValue::Number(0.0) {
            self.zero_formulas.entry(column as usize).or_insert(line);
        } else {
            self.has_other_formulas = true;
        }
    }

    fn count(&mut self, value: &SheetValue) {
        self.has_durations |= matches!(value, SheetValue::Duration(_));
        if self.has_a_table() {
            return;
        }
        let is_number = match value {
            SheetValue::Text(text) => read_number(text).is_some(),
            SheetValue::Date(_) => false,
            SheetValue::Empty | SheetValue::Number(_) | SheetValue::Amount(_) | SheetValue::Duration(_) => {
                true
            }
        };
        let was_counted = self.cells_in_row >= 2 && self.numbers_in_row >= 1;
        self.cells_in_row += 1;
        self.numbers_in_row += usize::from(is_number);
        self.rows_with_a_number +=
            usize::from(!was_counted && self.cells_in_row >= 2 && self.numbers_in_row >= 1);
        self.rows_of_numbers += usize::from(is_number && self.numbers_in_row == 2);
    }
}
