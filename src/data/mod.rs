//! Data: from typed points, a generator or a file's bytes to a table, and from a table to the
//! numbers that a model is fitted to.
//!
//! Text is cut into chunks (`chunk`). The first gives the separator (`separator`) and the header
//! (`header`); then each is split (`fields`) and parsed (`cell`) into a block of the [`Table`], and totals
//! are taken out (`subtotals`, `footer`). A sheet of a workbook is first written as text (`workbook`).
//! [`select()`] chooses the columns (`columns`), copies them (`copy`) into a [`Dataset`], and makes the features
//! that a model is given (`prepare`).

mod block;
mod cell;
mod chunk;
mod columns;
mod copy;
mod dataset;
mod decimal;
mod delimited;
mod expansion;
mod fields;
mod footer;
mod generate;
mod header;
mod holdout;
mod identifier;
mod labels;
mod names;
mod notes;
mod numbers;
mod points;
mod prepare;
mod record;
mod select;
mod separator;
mod subtotals;
mod table;
mod text_pool;
mod variable;
mod workbook;

use crate::message::{Error, Result};
use crate::msg;
pub use cell::read_number;
use chunk::CHUNK_BYTES;
pub use columns::{Choice, TargetKind, released_columns};
pub use dataset::{Dataset, Moments, Rows, class_of};
pub use decimal::DecimalMark;
pub use delimited::records;
pub use generate::{DataShape, Recipe, generate};
pub use holdout::{Holdout, Split};
pub use points::{points, split_outside_brackets};
pub use select::select;
use std::io::Read;
pub use table::Table;
pub use workbook::{first_table_as_text, is_workbook};

pub const MAX_BYTES: u64 = 2 << 30;
pub const MAX_CELLS: u64 = 100_000_000;
const MAX_COLUMNS: usize = 100_000;
/// How much of a cell or a line an error quotes.
const MAX_QUOTED_WIDTH: usize = 60;

/// The part of a file that holds the table.
#[derive(Clone, Copy, Debug, Default)]
pub struct TablePart<'a> {
    pub sheet: Option<&'a str>,
    /// Whether the first sheet is the default even if it is hidden, as it was in release 0.1.
    pub may_be_hidden: bool,
    /// The lines, or a sheet's rows, to pass over first.
    pub skip: u64,
}

/// A small table, from a text file or a workbook.
pub struct TableText {
    pub text: String,
    /// Known only for a workbook.
    pub separator: Option<u8>,
}

/// Reads delimited text, or a sheet of a workbook.
pub fn read(mut source: impl Read + Send, part: TablePart) -> Result<Table> {
    let mut head = Vec::new();
    source.by_ref().take(CHUNK_BYTES).read_to_end(&mut head).map_err(unreadable)?;
    if is_workbook(&head) {
        source.take(MAX_BYTES).read_to_end(&mut head).map_err(unreadable)?;
        return workbook::read(&head, part);
    }
    if part.sheet.is_some() {
        return Err(msg!("data-no-sheets").into());
    }
    delimited::read(decoded(&head, head.as_slice().chain(source)), None, part.skip)
}

/// `source` as UTF-8. It is taken for Windows-1252 unless it has a byte-order mark, or `head` is UTF-8.
pub fn decoded<R: Read>(head: &[u8], source: R) -> impl Read + use<R> {
    let encoding = if begins_as_utf8(head) { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    builder.encoding(Some(encoding)).bom_override(true).strip_bom(true).build(source)
}

/// The head of a long file may end in the middle of a character.
fn begins_as_utf8(head: &[u8]) -> bool {
    let Err(error) = std::str::from_utf8(head) else { return true };
    let ends_inside_a_character = error.error_len().is_none();
    ends_inside_a_character && head.len() as u64 >= CHUNK_BYTES
}

pub fn unreadable(error: impl std::fmt::Display) -> Error {
    msg!("data-unreadable", reason = error.to_string()).into()
}

pub fn too_large() -> Error {
    msg!("data-too-large").into()
}

fn too_wide() -> Error {
    msg!("data-too-wide", limit = MAX_COLUMNS).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded_text(bytes: &[u8]) -> String {
        std::io::read_to_string(decoded(bytes, bytes)).unwrap()
    }

    #[test]
    fn what_is_not_utf8_is_windows_1252() {
        assert_eq!(decoded_text("café".as_bytes()), "café");
        assert_eq!(decoded_text(b"caf\xe9"), "café");
    }

    #[test]
    fn a_byte_order_mark_decides_and_is_dropped() {
        assert_eq!(decoded_text(b"\xff\xfex\0y\0"), "xy");
    }

    #[test]
    fn a_long_head_may_end_inside_a_character() {
        let text = "€".repeat(CHUNK_BYTES as usize);
        assert!(begins_as_utf8(&text.as_bytes()[..CHUNK_BYTES as usize]));
    }
}
