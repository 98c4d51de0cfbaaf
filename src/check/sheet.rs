//! A student's table.

use super::Answer;
use crate::descent::SavedRow;
use crate::message::Result;
use crate::msg;
use crate::report::Column;

/// A table of steps as a student filled it in, whether in a file or on the screen. It may skip steps, and
/// have only some of the columns.
#[derive(Debug)]
pub struct Sheet {
    /// The lines with something filled in, in rising order.
    pub(super) lines: Vec<SheetLine>,
    /// Whether it has a column of step numbers. If not, lines count from 0.
    pub(super) numbered: bool,
    /// That of its first line, even if that one is blank.
    pub(super) first_number: u64,
    /// How many cells were left empty.
    pub(super) blank: usize,
}

/// One row of a [`Sheet`].
#[derive(Debug)]
pub struct SheetLine {
    pub number: u64,
    /// Those that are filled in, in the order in which they are worked out.
    pub cells: Vec<(Column, Answer)>,
}

impl Sheet {
    /// Each line has room for `width` answers.
    pub fn new(lines: Vec<SheetLine>, width: usize, numbered: bool) -> Self {
        let cell_count = width * lines.len();
        Self::with_cells(lines, cell_count, numbered)
    }

    /// `cell_count` counts the blank ones too.
    pub fn with_cells(mut lines: Vec<SheetLine>, cell_count: usize, numbered: bool) -> Self {
        let first_number = lines.first().map_or(0, |line| line.number);
        let blank = cell_count - lines.iter().map(|line| line.cells.len()).sum::<usize>();
        lines.retain(|line| !line.cells.is_empty());
        Self { lines, numbered, first_number, blank }
    }

    /// The same table, with every cell to be right to so many decimals.
    pub fn to_decimals(mut self, decimals: u32) -> Self {
        for (_, answer) in self.lines.iter_mut().flat_map(|line| &mut line.cells) {
            answer.hold_to_decimals(decimals);
        }
        self
    }

    /// Whether it has nothing but the start, as when it was handed out.
    pub fn is_untouched(&self) -> bool {
        self.lines.iter().all(SheetLine::is_only_the_start)
    }

    /// How many of its cells agree with `rows`, which are numbered from 0.
    pub fn cells_agreeing_with(&self, rows: &[SavedRow]) -> usize {
        let mut count = 0;
        for line in &self.lines {
            let Some(row) = rows.get(line.number as usize) else { break };
            let agrees = |(column, answer): &&(Column, Answer)| {
                column.number(&row.row()).is_some_and(|value| answer.agrees(value))
            };
            count += line.cells.iter().filter(agrees).count();
        }
        count
    }

    pub fn filled_cells(&self) -> usize {
        self.lines.iter().map(|line| line.cells.len()).sum()
    }

    pub(super) fn has_unit_cells(&self) -> bool {
        self.lines.iter().flat_map(|line| &line.cells).any(|(column, _)| matches!(column, Column::Unit(_)))
    }

    /// Where no length is set, a table with nothing worked out in it cannot be called right or unfinished.
    pub(super) fn refuse_untouched(&self) -> Result<()> {
        match &self.lines[..] {
            [] => Err(msg!("check-empty").into()),
            [line] if self.blank > 0 && line.is_only_the_start() => Err(msg!("check-untouched").into()),
            _ => Ok(()),
        }
    }
}

impl SheetLine {
    pub(super) fn has(&self, column: Column) -> bool {
        self.cells.iter().any(|(filled, _)| *filled == column)
    }

    /// The numbers written in `column`, which a table may have twice.
    pub(super) fn numbers_in(&self, column: Column) -> impl Iterator<Item = f64> {
        let cells =
            self.cells.iter().filter(move |(filled, answer)| *filled == column && answer.is_a_number());
        cells.map(|(_, answer)| answer.value)
    }

    /// Puts the numbers written in the columns `column_of(0)`, `column_of(1)`, … into `vector`.
    pub(super) fn overwrite(&self, column_of: fn(usize) -> Column, vector: &mut [f64]) {
        for (index, entry) in vector.iter_mut().enumerate() {
            if let Some(written) = self.numbers_in(column_of(index)).last() {
                *entry = written;
            }
        }
    }

    fn is_only_the_start(&self) -> bool {
        self.number == 0 && self.cells.iter().all(|(column, _)| matches!(column, Column::Theta(_)))
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::sheet;

    #[test]
    fn a_worksheet_with_only_its_start_is_untouched() {
        assert!(sheet("t,theta,loss\n0,0,\n1,,\n").unwrap().refuse_untouched().is_err());
        assert!(sheet("t,theta,loss\n0,0,5\n1,,\n").unwrap().refuse_untouched().is_ok());
    }
}
