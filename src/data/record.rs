//! One of the first lines of a file, from which its form is worked out.

use super::cell::{CellKind, classify, text_of};
use super::chunk::{Fields, SPACES};
use std::borrow::Cow;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// A line with something on it.
pub struct Record {
    pub line: u32,
    pub cells: Vec<String>,
    pub kinds: Vec<CellKind>,
    /// The number of cells, not counting empty ones at the end.
    pub filled: usize,
}

impl Record {
    pub fn new(fields: &Fields, line: u32) -> Option<Self> {
        let composed =
            |text: Cow<str>| if text.is_ascii() { text.into_owned() } else { text.nfc().collect() };
        let cells: Vec<String> = fields.iter().map(text_of).map(composed).collect();
        let filled = cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        Some(Self { line, cells, kinds: fields.iter().map(|field| classify(field).0).collect(), filled })
    }

    pub fn is_comment(&self) -> bool {
        is_comment(self.cells[0].as_bytes())
    }

    pub fn kind(&self, column: usize) -> CellKind {
        self.kinds.get(column).copied().unwrap_or(CellKind::Missing)
    }

    /// How much these records look like a table: rows of one width, with numbers in them.
    pub fn regularity(records: &[Self], separator: u8) -> f64 {
        let mut by_width: HashMap<usize, f64> = HashMap::new();
        for record in records.iter().filter(|record| record.cells.len() > 1 && !record.is_comment()) {
            let not_text = record.kinds.iter().filter(|kind| **kind != CellKind::Text).count();
            // Any sentence splits at spaces, so that proves nothing.
            if not_text == 0 && separator == SPACES {
                continue;
            }
            *by_width.entry(record.cells.len()).or_default() +=
                1.0 + not_text as f64 / record.cells.len() as f64;
        }
        by_width.into_values().fold(0.0, f64::max)
    }
}

/// `#` begins a comment, but also spreadsheets' error values such as `#N/A` and `#DIV/0!`.
pub fn is_comment(first: &[u8]) -> bool {
    let first = first.trim_ascii();
    let error_value = first.starts_with(b"#N/")
        || first.ends_with(b"!") && !first.iter().any(u8::is_ascii_lowercase)
        || first == b"#NAME?";
    first.starts_with(b"#") && !error_value || first.starts_with(b"//") || first.starts_with(b"% ")
}
