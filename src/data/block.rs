//! Consecutive rows of a table. Blocks are read, and later copied out, in parallel.

use super::cell::{CellKind, ParsedCell, bare_number};
use super::text_pool::TextPool;
use crate::message::number;

/// Consecutive rows of a table, stored row by row.
#[derive(Debug)]
pub struct Block {
    pub width: usize,
    /// For each cell, its number, or the place of its text in `texts`.
    values: Vec<f64>,
    kinds: Vec<CellKind>,
    /// For each row, its line in the file.
    pub lines: Vec<u32>,
    pub texts: TextPool,
    /// For each column, how many cells are of each kind.
    kind_counts: Vec<[u32; CellKind::COUNT]>,
    /// For each column, whether it has a number like `R$ 1.250`, whose dot may well mark thousands.
    pub has_decorated_number: Vec<bool>,
    /// Rows whose cells cannot be matched with the columns.
    pub misshapen_rows: Vec<usize>,
}

/// The cells of one row of a block.
#[derive(Clone, Copy)]
pub struct BlockRow<'a> {
    pub kinds: &'a [CellKind],
    pub values: &'a [f64],
}

/// One cell of a block.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub kind: CellKind,
    pub value: f64,
    pub line: u32,
    texts: &'a TextPool,
}

impl Cell<'_> {
    /// Its text, or its number written with the mark that it had.
    pub fn text(&self) -> String {
        match self.kind {
            CellKind::Text => self.texts.get(self.value as usize).to_owned(),
            CellKind::Missing => String::new(),
            CellKind::Plain | CellKind::Point => number::full(self.value),
            CellKind::Comma => number::full(self.value).replace('.', ","),
            CellKind::PointOrThousands => number::fixed(self.value, 3),
            CellKind::CommaOrThousands => number::fixed(self.value, 3).replace('.', ","),
        }
    }
}

impl Block {
    pub fn new(width: usize, max_rows: usize) -> Self {
        Self {
            width,
            values: vec![0.0; width * max_rows],
            kinds: vec![CellKind::Missing; width * max_rows],
            lines: Vec::with_capacity(max_rows),
            texts: TextPool::default(),
            kind_counts: vec![[0; CellKind::COUNT]; width],
            has_decorated_number: vec![false; width],
            misshapen_rows: Vec::new(),
        }
    }

    /// The memory that a row takes: a value and a kind for each cell, and a line number.
    pub fn bytes_per_row(width: usize) -> usize {
        width * (size_of::<f64>() + size_of::<CellKind>()) + size_of::<u32>()
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn count(&self, column: usize, kind: CellKind) -> usize {
        self.kind_counts[column][kind as usize] as usize
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> BlockRow<'_> {
        let cells = row * self.width..(row + 1) * self.width;
        BlockRow { kinds: &self.kinds[cells.clone()], values: &self.values[cells] }
    }

    #[inline(always)]
    pub fn kind(&self, row: usize, column: usize) -> CellKind {
        self.kinds[row * self.width + column]
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let at = row * self.width + column;
        Cell { kind: self.kinds[at], value: self.values[at], line: self.lines[row], texts: &self.texts }
    }

    /// The cells of a column, from the top.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(move |row| self.cell(row, column))
    }

    /// Adds a row of cells that are already parsed, one for each column.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item = ParsedCell>, line: u32) {
        let start = self.len() * self.width;
        for (column, cell) in cells.into_iter().enumerate() {
            self.kinds[start + column] = cell.kind;
            self.values[start + column] = cell.value;
            self.kind_counts[column][cell.kind as usize] += 1;
        }
        self.lines.push(line);
    }

    /// Parses a row. Fields beyond the last column are passed over, and those that it lacks are missing.
    #[inline(always)]
    pub fn push_record<'a>(&mut self, mut fields: impl Iterator<Item = &'a [u8]>, line: u32) {
        let start = self.len() * self.width;
        let cells = self.kinds[start..].iter_mut().zip(&mut self.values[start..]);
        let columns = cells.zip(&mut self.kind_counts).zip(&mut self.has_decorated_number);
        for (((kind, value), counts), has_decorated_number) in columns {
            let field = fields.next().unwrap_or_default();
            let cell = match bare_number(field) {
                Some(number) => number,
                None => self.texts.read(field, has_decorated_number),
            };
            *kind = cell.kind;
            *value = cell.value;
            counts[cell.kind as usize] += 1;
        }
        self.lines.push(line);
    }

    /// Returns the line that the row was on.
    pub fn remove_row(&mut self, row: usize) -> u32 {
        let start = row * self.width;
        for (counts, kind) in self.kind_counts.iter_mut().zip(&self.kinds[start..]) {
            counts[*kind as usize] -= 1;
        }
        let later_cells = start + self.width..self.len() * self.width;
        self.values.copy_within(later_cells.clone(), start);
        self.kinds.copy_within(later_cells, start);
        self.misshapen_rows.retain(|other| *other != row);
        for other in &mut self.misshapen_rows {
            if *other > row {
                *other -= 1;
            }
        }
        self.lines.remove(row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two columns, from line 1.
    fn block_of(rows: &[&str]) -> Block {
        let mut block = Block::new(2, rows.len());
        for (row, line) in rows.iter().zip(1..) {
            block.push_record(row.split(';').map(str::as_bytes), line);
        }
        block
    }

    #[test]
    fn a_short_record_ends_in_missing_cells() {
        assert_eq!(block_of(&["7"]).row(0).kinds, [CellKind::Plain, CellKind::Missing]);
    }

    #[test]
    fn a_cell_is_written_back_with_the_mark_that_it_had() {
        let block = block_of(&["1,5", "1.200", "Ana"]);
        assert_eq!(block.cells(0).map(|cell| cell.text()).collect::<Vec<_>>(), ["1,5", "1.200", "Ana"]);
    }

    #[test]
    fn removing_a_row_moves_the_later_ones_up() {
        let mut block = block_of(&["1;2", "total;2", "3;4"]);
        block.misshapen_rows = vec![1, 2];
        assert_eq!(block.remove_row(1), 2);
        assert_eq!(block.row(1).values, [3.0, 4.0]);
        assert_eq!(block.misshapen_rows, [1]);
        assert_eq!(block.count(0, CellKind::Text), 0);
    }
}
