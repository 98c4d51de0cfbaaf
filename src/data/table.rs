//! Cells as they were read, before any column is chosen.

use super::block::{Block, Cell};
use super::cell::CellKind;
use super::names::ColumnNames;
use super::select::Selections;
use crate::memory::Claim;
use crate::message::{Error, Message, Result, text};
use crate::msg;

#[derive(Debug)]
pub struct Table {
    pub(super) names: Vec<String>,
    /// For each column, whether it only numbers or names the rows, or stands beside the table.
    pub(super) is_auxiliary: Vec<bool>,
    pub(super) blocks: Vec<Block>,
    /// None for data that was typed or generated.
    pub(super) file: Option<FileInfo>,
    pub(super) selections: Selections,
    /// Counts generated rows, of which a student may ask for their own.
    pub(super) claim: Claim,
}

/// How a file was laid out.
#[derive(Debug, Default)]
pub struct FileInfo {
    pub separator: u8,
    pub has_header: bool,
    /// Lines of title and footer that were passed over.
    pub ignored_lines: Vec<u32>,
    /// For a workbook: the sheet that was read.
    pub sheet: Option<String>,
    pub is_hidden_sheet: bool,
    pub has_durations: bool,
    /// The columns that release 0.1 took for dates.
    pub former_dates: Vec<usize>,
    pub uncomputed_formulas: Vec<UncomputedFormula>,
}

/// The first formula in a sheet's column that was never computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UncomputedFormula {
    pub column: usize,
    pub line: u32,
}

impl UncomputedFormula {
    pub fn error(self) -> Error {
        msg!("data-uncomputed", line = u64::from(self.line), column = self.column + 1).into()
    }
}

impl Table {
    pub(super) fn new(columns: ColumnNames, blocks: Vec<Block>, file: Option<FileInfo>) -> Self {
        Self {
            names: columns.names,
            is_auxiliary: columns.is_index,
            blocks,
            file,
            selections: Selections::default(),
            claim: Claim::default(),
        }
    }

    /// Data that was typed or generated: no header, and the target last.
    pub(super) fn from_block(block: Block) -> Self {
        Self::new(ColumnNames::generated(block.width), vec![block], None)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The name of the sheet that it was read from, if that is a hidden one.
    pub fn hidden_sheet(&self) -> Option<&str> {
        self.file.as_ref().filter(|form| form.is_hidden_sheet)?.sheet.as_deref()
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    pub(super) fn count(&self, column: usize, kind: CellKind) -> usize {
        self.blocks.iter().map(|block| block.count(column, kind)).sum()
    }

    pub(super) fn is_blank(&self, column: usize) -> bool {
        self.count(column, CellKind::Missing) == self.len()
    }

    /// Sets aside each column that is a remark or a calculation beside the table: nearly empty, or mostly
    /// so and past a blank one.
    pub(super) fn mark_side_notes(&mut self) {
        let rows = self.len();
        let mut has_begun = false;
        let mut is_past_a_gap = false;
        for column in 0..self.names.len() {
            let missing = self.count(column, CellKind::Missing);
            self.is_auxiliary[column] |= 10 * missing > 9 * rows || 2 * missing > rows && is_past_a_gap;
            is_past_a_gap |= has_begun && missing == rows;
            has_begun |= missing < rows;
        }
    }

    /// Whether the reading of the first lines was in any doubt, as it is under a long preamble.
    pub(super) fn may_have_a_preamble(&self) -> bool {
        self.file.as_ref().is_some_and(|form| !form.has_header || !form.ignored_lines.is_empty())
    }

    /// A few words among numbers are typos, to be reported; they do not make a text column.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let texts = self.count(column, CellKind::Text);
        let numbers = self.len() - texts - self.count(column, CellKind::Missing);
        numbers > 0 && numbers >= texts
    }

    pub(super) fn numeric_columns(&self) -> Vec<usize> {
        (0..self.names.len()).filter(|column| self.is_numeric(*column)).collect()
    }

    pub(super) fn has_ambiguous_number(&self, column: usize) -> bool {
        CellKind::AMBIGUOUS.iter().any(|kind| self.count(column, *kind) > 0)
    }

    pub(super) fn last_cell(&self, column: usize) -> Option<Cell<'_>> {
        let block = self.blocks.iter().rfind(|block| block.len() > 0)?;
        Some(block.cell(block.len() - 1, column))
    }

    pub(super) fn note_ignored_lines(&mut self, lines: &[u32]) {
        if let Some(file) = &mut self.file {
            file.ignored_lines.extend(lines);
        }
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'_>> {
        self.blocks.iter().flat_map(move |block| block.cells(column))
    }

    /// An error about the first cell of `kind` in `column`, if there is one.
    pub(super) fn refuse_cells(
        &self,
        column: usize,
        kind: CellKind,
        why: impl Fn(&Cell) -> Message,
    ) -> Result<()> {
        let found = (self.count(column, kind) > 0).then(|| self.cells(column).find(|cell| cell.kind == kind));
        let Some(cell) = found.flatten() else { return Ok(()) };
        let place = if self.file.is_some() { msg!("data-place") } else { msg!("points-place") };
        let place = place.with("line", u64::from(cell.line)).with("column", &self.names[column]);
        Err(Error::from(why(&cell).with("text", text::clip(&cell.text(), 60))).within(place))
    }

    /// The columns in a list such as `a,b`, or the one whose name is the whole of it.
    pub(super) fn columns(&self, list: &str) -> Result<Vec<usize>> {
        match self.column(list) {
            Ok(whole) => Ok(vec![whole]),
            Err(_) => list.split([',', ';']).map(|name| self.column(name)).collect(),
        }
    }

    /// A column by name, in any letter case, or by position from 1.
    pub fn column(&self, wanted: &str) -> Result<usize> {
        let names = || self.names.iter();
        let by_position = || {
            wanted
                .trim()
                .parse::<usize>()
                .ok()
                .filter(|at| (1..=self.names.len()).contains(at))
                .map(|at| at - 1)
        };
        let found = names().position(|name| name == wanted.trim());
        let found = found.or_else(|| names().position(|name| text::folded(name) == text::folded(wanted)));
        found.or_else(by_position).ok_or_else(|| {
            let error = Error::from(msg!("data-no-column", name = wanted, columns = Message::list(names())));
            error.suggest(wanted, names().map(String::as_str))
        })
    }
}

#[cfg(test)]
impl Table {
    pub(super) fn of(text: &str) -> Self {
        super::delimited::read(text.as_bytes(), None, 0).unwrap()
    }
}
