//! The first lines of a file as text, from which its separator and its header are worked out.

use super::cell::{CellKind, classify, text_of};
use super::chunk::TextChunk;
use super::fields::{FieldSplitter, Fields};
use super::{MAX_COLUMNS, too_wide};
use crate::message::Result;
use std::ops::ControlFlow;
use unicode_normalization::UnicodeNormalization;

/// The separator and the header are worked out from so many records.
pub const MAX_SAMPLE_RECORDS: usize = 300;

/// A line with something on it.
pub struct Record {
    pub line: u32,
    pub cells: Vec<String>,
    pub kinds: Vec<CellKind>,
    /// The number of cells, not counting empty ones at the end.
    pub filled: usize,
}

impl Record {
    /// None if every field is empty.
    fn new(fields: &Fields, line: u32) -> Option<Self> {
        let cells: Vec<String> = fields.iter().map(normalized_text).collect();
        let last_filled = cells.iter().rposition(|cell| !cell.is_empty())?;
        let kinds = fields.iter().map(|field| classify(field).kind).collect();
        Some(Self { line, cells, kinds, filled: last_filled + 1 })
    }

    pub fn is_comment(&self) -> bool {
        begins_comment(self.cells[0].as_bytes())
    }

    pub fn kind(&self, column: usize) -> CellKind {
        self.kinds.get(column).copied().unwrap_or(CellKind::Missing)
    }

    pub fn has_number(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_number())
    }
}

/// A field's text, with its accents composed.
fn normalized_text(field: &[u8]) -> String {
    let text = text_of(field);
    if text.is_ascii() { text.into_owned() } else { text.nfc().collect() }
}

pub fn first_records(chunk: &TextChunk, separator: u8, max_records: usize) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut is_too_wide = false;
    FieldSplitter::new(chunk, separator).visit_records(|fields, line| {
        if fields.len() > MAX_COLUMNS {
            is_too_wide = true;
            return ControlFlow::Break(());
        }
        if let Some(record) = Record::new(fields, line) {
            records.push(record);
        }
        if records.len() < max_records { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    if is_too_wide { Err(too_wide()) } else { Ok(records) }
}

/// Whether a line with this first field is a comment.
pub fn begins_comment(field: &[u8]) -> bool {
    let field = field.trim_ascii();
    if field.starts_with(b"#") {
        return !is_spreadsheet_error(field);
    }
    field.starts_with(b"//") || field.starts_with(b"% ")
}

/// `#N/A`, `#DIV/0!` and the like.
fn is_spreadsheet_error(field: &[u8]) -> bool {
    let is_exclaimed = field.ends_with(b"!") && !field.iter().any(u8::is_ascii_lowercase);
    is_exclaimed || field.starts_with(b"#N/") || field == b"#NAME?"
}

/// The records of a text with commas.
#[cfg(test)]
pub fn csv_records(text: &str) -> Vec<Record> {
    first_records(&TextChunk::of(text), b',', usize::MAX).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_cells_at_the_end_are_not_filled() {
        assert_eq!(csv_records("a,,b,,\n")[0].filled, 3);
    }

    #[test]
    fn a_line_of_empty_cells_is_no_record() {
        let lines: Vec<u32> = csv_records("a,b\n,\n1,2\n").iter().map(|record| record.line).collect();
        assert_eq!(lines, [1, 3]);
    }

    #[test]
    fn accents_are_composed() {
        assert_eq!(csv_records("an\u{303}o,y\n")[0].cells[0], "a\u{f1}o");
    }

    #[test]
    fn a_spreadsheet_error_is_no_comment() {
        for field in ["# note", "#wow!", "// note", "% note"] {
            assert!(begins_comment(field.as_bytes()), "{field}");
        }
        for field in ["#N/A", "#DIV/0!", "#NAME?", "%"] {
            assert!(!begins_comment(field.as_bytes()), "{field}");
        }
    }
}
