//! Data: from typed points, a generator or a file's bytes to a table, and from a table to the
//! numbers that a model is fitted to.

mod block;
mod cell;
mod dataset;
mod decimal;
mod delimited;
mod footer;
mod generate;
mod header;
mod labels;
mod numbers;
mod piece;
mod points;
mod record;
mod select;
mod subtotals;
mod table;
mod workbook;

use crate::message::{Error, Result};
use crate::msg;
pub use cell::read_number;
pub use dataset::{Dataset, Moments, Rows};
pub use decimal::Decimal;
pub use delimited::records;
pub use generate::{Shape, generate};
pub use points::{points, split_outside_brackets};
pub use select::{Choice, select};
use std::io::Read;
pub use table::Table;

pub const MOST_BYTES: u64 = 2 << 30;
pub const MOST_CELLS: u64 = 100_000_000;

/// Reads delimited text, or the chosen sheet of a workbook.
pub fn read(mut source: impl Read + Send, sheet: Option<&str>) -> Result<Table> {
    let mut head = Vec::new();
    source.by_ref().take(piece::PIECE_BYTES).read_to_end(&mut head).map_err(unreadable)?;
    if workbook::is_workbook(&head) {
        source.take(MOST_BYTES).read_to_end(&mut head).map_err(unreadable)?;
        let text = workbook::sheet_as_text(head, sheet)?;
        return delimited::read(text.as_slice(), Some(b'\t'));
    }
    if sheet.is_some() {
        return Err(msg!("data-no-sheets").into());
    }
    delimited::read(decoded(&head, head.as_slice().chain(source)), None)
}

/// `source` as UTF-8, in the encoding that its first bytes suggest.
pub fn decoded<R: Read>(head: &[u8], source: R) -> impl Read + use<R> {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    // The detector skips ASCII, but takes a tenth of a second over a mebibyte of anything else.
    let telling = head.len().min(encoding_rs::Encoding::ascii_valid_up_to(head) + (16 << 10));
    detector.feed(&head[..telling], telling == head.len() && (telling as u64) < piece::PIECE_BYTES);
    let encoding = detector.guess(Some(b"es"), chardetng::Utf8Detection::Allow);
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    builder.encoding(Some(encoding)).bom_override(true).strip_bom(true).build(source)
}

pub fn unreadable(error: impl std::fmt::Display) -> Error {
    msg!("data-unreadable", reason = error.to_string()).into()
}

pub fn too_large() -> Error {
    msg!("data-too-large").into()
}
