//! Splits a chunk of text into records and fields.

use super::cell::STRAY_QUOTE;
use super::chunk::{TextChunk, count_line_ends};
use super::{MAX_QUOTED_WIDTH, unreadable};
use crate::message::{Result, text};
use crate::msg;
use memchr::{memchr_iter, memrchr};
pub use simd_csv::ZeroCopyByteRecord as Fields;
use std::borrow::Cow;
use std::ops::ControlFlow;

/// The separator that stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';
/// How far back the start of a comment is looked for, since a file that is no table may be one endless line.
const MAX_COMMENT_LOOKBACK: usize = 200;

/// A chunk made ready to be split at one separator.
pub struct FieldSplitter<'a> {
    bytes: Cow<'a, [u8]>,
    separator: u8,
    first_line: u32,
    quotes: QuoteScan,
}

impl<'a> FieldSplitter<'a> {
    pub fn new(chunk: &'a TextChunk, separator: u8) -> Self {
        let mut bytes = Cow::from(&chunk.bytes);
        if separator == SPACES {
            bytes = single_spaced(&bytes).into();
        }
        let quotes = QuoteScan::of(&bytes, separator);
        // The CSV reader would take the inch mark of `5" pipe` for the start of a quotation.
        for at in &quotes.strays {
            bytes.to_mut()[*at] = STRAY_QUOTE;
        }
        Self { bytes, separator, first_line: chunk.first_line, quotes }
    }

    /// Calls `visit` with each record and the line that it ends on, until it breaks.
    #[inline(always)]
    pub fn visit_records(&self, mut visit: impl FnMut(&Fields, u32) -> ControlFlow<()>) -> Result<()> {
        let mut builder = simd_csv::ZeroCopyReaderBuilder::new();
        builder.delimiter(self.separator).has_headers(false).flexible(true);
        let mut reader = builder.from_reader(&*self.bytes);
        let mut line = self.first_line;
        loop {
            let rest = &self.bytes[reader.position() as usize..];
            let Some(fields) = reader.read_byte_record().map_err(unreadable)? else { return Ok(()) };
            let mut extra_lines = count_leading_blank_lines(rest);
            if self.quotes.has_quoted_line_end {
                extra_lines += count_line_ends(fields.as_slice());
            }
            line = line.saturating_add(extra_lines);
            if visit(&fields, line).is_break() {
                return Ok(());
            }
            line = line.saturating_add(1);
        }
    }

    /// A quote that is never closed would swallow the lines after it.
    pub fn refuse_open_quote(&self) -> Result<()> {
        let Some(at) = self.quotes.unclosed else { return Ok(()) };
        let rest = String::from_utf8_lossy(&self.bytes[at + 1..]);
        let rest_of_line = rest.lines().next().unwrap_or_default();
        Err(msg!("data-open-quote", text = text::clip(rest_of_line, MAX_QUOTED_WIDTH)).into())
    }
}

#[inline(always)]
fn count_leading_blank_lines(bytes: &[u8]) -> u32 {
    let blank = bytes.iter().take_while(|byte| matches!(byte, b'\n' | b'\r'));
    blank.filter(|byte| **byte == b'\n').count() as u32
}

/// The same lines, with one space between words and none around them.
fn single_spaced(bytes: &[u8]) -> Vec<u8> {
    let mut spaced = Vec::with_capacity(bytes.len() + 1);
    for line in bytes.split(|byte| *byte == b'\n') {
        for word in line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            spaced.extend_from_slice(word);
            spaced.push(SPACES);
        }
        spaced.pop_if(|last| *last == SPACES);
        spaced.push(b'\n');
    }
    spaced
}

/// What the quotes of a chunk do.
#[derive(Default)]
struct QuoteScan {
    /// Where a quote opens that is never closed.
    unclosed: Option<usize>,
    /// Where the quotes are that neither open a field nor close one.
    strays: Vec<usize>,
    has_quoted_line_end: bool,
}

impl QuoteScan {
    fn of(bytes: &[u8], separator: u8) -> Self {
        let mut scan = Self::default();
        for at in memchr_iter(b'"', bytes) {
            let before = &bytes[..at];
            if let Some(opening) = scan.unclosed {
                if before[opening..].contains(&b'\n') {
                    scan.has_quoted_line_end = true;
                    // A quote with text after it opens a later cell, so the earlier one was never closed.
                    if begins_with_text(&bytes[at + 1..], separator) {
                        break;
                    }
                }
                scan.unclosed = None;
                continue;
            }
            let opens_field = ends_at_field_start(before, separator) && !ends_in_comment(before);
            if opens_field || scan.ends_in_closing_quote(before) {
                scan.unclosed = Some(at);
            } else {
                scan.strays.push(at);
            }
        }
        scan
    }

    /// Inside a quoted field, `""` closes the quotation and opens it again.
    fn ends_in_closing_quote(&self, before: &[u8]) -> bool {
        before.ends_with(b"\"") && self.strays.last() != Some(&(before.len() - 1))
    }
}

fn begins_with_text(after: &[u8], separator: u8) -> bool {
    after.first().is_some_and(|next| *next != separator && !b"\"\r\n ".contains(next))
}

/// A field's opening quote may follow padding, or the `=` with which Excel protects a value.
fn ends_at_field_start(before: &[u8], separator: u8) -> bool {
    let last_unpadded = before.iter().rfind(|byte| **byte == separator || **byte != b' ');
    last_unpadded.is_none_or(|byte| *byte == separator || matches!(byte, b'\n' | b'='))
}

/// Whether a new word of a `# ` comment begins after these bytes.
fn ends_in_comment(before: &[u8]) -> bool {
    if !before.ends_with(b" ") {
        return false;
    }
    let recent = &before[before.len().saturating_sub(MAX_COMMENT_LOOKBACK)..];
    let line_start = memrchr(b'\n', recent).map_or(0, |end| end + 1);
    recent[line_start..].starts_with(b"# ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_lines_and_quoted_line_ends_are_counted() {
        let chunk = TextChunk::of("a,b\n\n\"two\nlines\",c\nd,e\n");
        let mut lines = Vec::new();
        let visited = FieldSplitter::new(&chunk, b',').visit_records(|_, line| {
            lines.push(line);
            ControlFlow::Continue(())
        });
        assert_eq!(visited, Ok(()));
        assert_eq!(lines, [1, 4, 5]);
    }

    #[test]
    fn an_inch_mark_is_a_stray_quote() {
        assert_eq!(QuoteScan::of(b"5\" pipe,2\n", b',').strays, [1]);
    }

    #[test]
    fn a_doubled_quote_is_no_stray() {
        let scan = QuoteScan::of(b"\"5\"\" pipe\",2\n", b',');
        assert!(scan.strays.is_empty());
        assert_eq!(scan.unclosed, None);
    }

    #[test]
    fn a_quote_in_a_comment_opens_nothing() {
        assert_eq!(QuoteScan::of(b"# one, \"two\n1,2\n", b',').unclosed, None);
    }

    #[test]
    fn a_later_cell_does_not_close_an_open_quote() {
        assert_eq!(QuoteScan::of(b"1,\"Ana\n2,\"Bo\"\n", b',').unclosed, Some(2));
    }

    #[test]
    fn runs_of_spaces_and_tabs_become_one_space() {
        assert_eq!(single_spaced(b"  1 \t 2 \r\n3  4"), b"1 2\n3 4\n");
    }
}
