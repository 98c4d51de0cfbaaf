//! Cells as they were read, before any column is chosen.

use super::MAX_QUOTED_WIDTH;
use super::block::{Block, Cell};
use super::cell::CellKind;
use super::names::ColumnNames;
use super::select::SelectionCache;
use crate::memory::Claim;
use crate::message::{Error, Message, Result, text};
use crate::msg;

/// Named columns of cells, which were read from a file, typed or generated.
#[derive(Debug)]
pub struct Table {
    pub(super) names: Vec<String>,
    /// For each column, whether it only numbers or names the rows, or is a note beside the table.
    pub(super) is_auxiliary: Vec<bool>,
    pub(super) blocks: Vec<Block>,
    /// None for data that was typed or generated.
    pub(super) file: Option<FileInfo>,
    pub(super) selections: SelectionCache,
    /// The memory of generated rows, which counts against a class's budget.
    pub(super) claim: Claim,
}

/// What was found out about a file while its table was read.
#[derive(Debug, Default)]
pub struct FileInfo {
    pub separator: u8,
    pub has_header: bool,
    /// Lines of title, subtotal and footer that were passed over.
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
            selections: SelectionCache::default(),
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

    /// For a small table.
    pub fn rows_as_text(&self) -> Vec<Vec<String>> {
        let mut rows = vec![Vec::new(); self.len()];
        for column in 0..self.width() {
            for (row, cell) in rows.iter_mut().zip(self.cells(column)) {
                row.push(cell.text());
            }
        }
        rows
    }

    /// The name of the sheet that it was read from, if that is a hidden one.
    pub fn hidden_sheet(&self) -> Option<&str> {
        let file = self.file.as_ref()?;
        if file.is_hidden_sheet { file.sheet.as_deref() } else { None }
    }

    pub(super) fn uncomputed_formulas(&self) -> &[UncomputedFormula] {
        self.file.as_ref().map_or(&[], |file| &file.uncomputed_formulas)
    }

    /// The number of rows.
    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    /// The number of columns.
    pub(super) fn width(&self) -> usize {
        self.names.len()
    }

    /// The cells of a column, from the top.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'_>> {
        self.blocks.iter().flat_map(move |block| block.cells(column))
    }

    pub(super) fn last_cell(&self, column: usize) -> Option<Cell<'_>> {
        let block = self.blocks.iter().rfind(|block| block.len() > 0)?;
        Some(block.cell(block.len() - 1, column))
    }

    pub(super) fn count(&self, column: usize, kind: CellKind) -> usize {
        self.blocks.iter().map(|block| block.count(column, kind)).sum()
    }

    pub(super) fn is_blank(&self, column: usize) -> bool {
        self.count(column, CellKind::Missing) == self.len()
    }

    /// A few words among numbers are typos, to be reported; they do not make a text column.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let texts = self.count(column, CellKind::Text);
        let numbers = self.len() - texts - self.count(column, CellKind::Missing);
        numbers > 0 && numbers >= texts
    }

    pub(super) fn numeric_columns(&self) -> Vec<usize> {
        (0..self.width()).filter(|column| self.is_numeric(*column)).collect()
    }

    pub(super) fn has_ambiguous_number(&self, column: usize) -> bool {
        CellKind::AMBIGUOUS.iter().any(|kind| self.count(column, *kind) > 0)
    }

    /// Whether all the cells that a column has are the same.
    pub(super) fn is_constant(&self, column: usize) -> bool {
        let mut present = self.cells(column).filter(|cell| cell.kind != CellKind::Missing);
        let Some(first) = present.next() else { return true };
        present.all(|cell| cell.kind.is_number() == first.kind.is_number() && cell.value == first.value)
    }

    /// A column by name, in any letter case, or by position from 1.
    pub fn column(&self, wanted: &str) -> Result<usize> {
        if let Some(column) = self.names.iter().position(|name| name == wanted.trim()) {
            return Ok(column);
        }
        let folded = text::folded(wanted);
        if let Some(column) = self.names.iter().position(|name| text::folded(name) == folded) {
            return Ok(column);
        }
        if let Ok(position) = wanted.trim().parse::<usize>()
            && (1..=self.width()).contains(&position)
        {
            return Ok(position - 1);
        }
        let error = Error::from(msg!("data-no-column", name = wanted, columns = Message::list(&self.names)));
        Err(error.suggest(wanted, self.names.iter().map(String::as_str)))
    }

    /// The columns in a list such as `a,b`, or the one whose name is the whole of it.
    pub(super) fn columns(&self, list: &str) -> Result<Vec<usize>> {
        match self.column(list) {
            Ok(whole) => Ok(vec![whole]),
            Err(_) => list.split([',', ';']).map(|name| self.column(name)).collect(),
        }
    }

    /// The names of some columns, for a message.
    pub(super) fn list_names(&self, columns: &[usize]) -> Message {
        Message::list(columns.iter().map(|column| &self.names[*column]))
    }

    pub(super) fn note_ignored_lines(&mut self, lines: &[u32]) {
        if let Some(file) = &mut self.file {
            file.ignored_lines.extend(lines);
        }
    }

    /// Marks as auxiliary each column that is a remark or a calculation beside the table: more than nine
    /// tenths empty, or more than half so and past a blank column.
    pub(super) fn mark_side_notes(&mut self) {
        let rows = self.len();
        let mut has_begun = false;
        let mut is_past_a_gap = false;
        for column in 0..self.width() {
            let missing = self.count(column, CellKind::Missing);
            let is_nearly_empty = 10 * missing > 9 * rows;
            let is_mostly_empty = 2 * missing > rows;
            if is_nearly_empty || (is_mostly_empty && is_past_a_gap) {
                self.is_auxiliary[column] = true;
            }
            if missing < rows {
                has_begun = true;
            } else if has_begun {
                is_past_a_gap = true;
            }
        }
    }

    /// An error about the first cell of `kind` in `column`, if there is one.
    pub(super) fn refuse_cells(
        &self,
        column: usize,
        kind: CellKind,
        why: impl FnOnce(&Cell) -> Message,
    ) -> Result<()> {
        // The count saves a walk down the column.
        if self.count(column, kind) == 0 {
            return Ok(());
        }
        let Some(cell) = self.cells(column).find(|cell| cell.kind == kind) else { return Ok(()) };
        let place = if self.file.is_some() { msg!("data-place") } else { msg!("points-place") };
        let place = place.with("line", u64::from(cell.line)).with("column", &self.names[column]);
        let message = why(&cell).with("text", text::clip(&cell.text(), MAX_QUOTED_WIDTH));
        Err(Error::from(message).within(place))
    }

    /// Adds hints that the wrong part of the file may have been read: a preamble, or another sheet.
    pub(super) fn add_part_hints(&self, mut error: Error) -> Error {
        let Some(file) = &self.file else { return error };
        let may_have_a_preamble = !file.has_header || !file.ignored_lines.is_empty();
        if may_have_a_preamble {
            error = error.also(msg!("data-skip-hint"));
        }
        if let Some(sheet) = &file.sheet {
            error = error.also(msg!("data-sheet-hint", sheet = sheet));
        }
        error
    }
}

#[cfg(test)]
impl Table {
    pub(super) fn of(text: &str) -> Self {
        super::delimited::read(text.as_bytes(), None, 0).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_found_by_exact_name_then_in_any_case_then_by_position() {
        let table = Table::of("area,Area,price\n1,2,3\n");
        assert_eq!(table.column("Area"), Ok(1));
        assert_eq!(table.column("AREA"), Ok(0));
        assert_eq!(table.column("3"), Ok(2));
        assert!(table.column("0").is_err());
    }

    #[test]
    fn a_name_with_a_comma_is_not_a_list() {
        let table = Table::of("a;b;a,b\n1;2;3\n");
        assert_eq!(table.columns("a,b"), Ok(vec![2]));
        assert_eq!(table.columns("b,a"), Ok(vec![1, 0]));
    }

    #[test]
    fn a_typo_does_not_make_a_text_column() {
        assert_eq!(Table::of("who,x,y\nAna,1,2\nBo,6o,4\nCy,5,7\n").numeric_columns(), [1, 2]);
    }

    #[test]
    fn a_mostly_empty_column_is_a_side_note_only_past_a_blank_one() {
        let table = Table::of("x,sparse,y,blank,note\n1,8,2,,9\n3,,4,,\n5,,7,,\n");
        assert_eq!(table.is_auxiliary, [false, false, false, true, true]);
    }

    #[test]
    fn missing_cells_do_not_make_a_column_vary() {
        let table = Table::of("x,y\n1,2\nNA,3\n1.0,4\n");
        assert!(table.is_constant(0));
        assert!(!table.is_constant(1));
    }
}
