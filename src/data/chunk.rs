//! Cuts a stream of text into pieces of whole records, and a piece into fields.

use super::cell::STRAY_QUOTE;
use super::{MAX_BYTES, too_large, too_wide, unreadable};
use crate::message::Result;
use crate::msg;
use memchr::{memchr, memchr_iter, memrchr_iter};
pub use simd_csv::ZeroCopyByteRecord as Fields;
use std::borrow::Cow;
use std::io::Read;

pub const CHUNK_BYTES: u64 = 1 << 20;
/// A line of the most columns, each with a long number or name, is well within this.
const MAX_LINE_BYTES: usize = 8 << 20;
/// Stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

/// Whole lines of the file.
pub struct TextChunk {
    pub bytes: Vec<u8>,
    first_line: u32,
    pub line_count: usize,
}

pub struct ChunkReader<R> {
    source: R,
    carried: Vec<u8>,
    line: u32,
    bytes_read: u64,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, carried: Vec::new(), line: 1, bytes_read: 0 }
    }

    /// The first piece after `count` lines. Whatever they hold, an open quote included, is passed over.
    pub fn chunk_after(&mut self, count: u64) -> Result<Option<TextChunk>> {
        while let Some(mut piece) = self.next_chunk()? {
            let Some(left) = count.checked_sub(u64::from(piece.first_line)) else { return Ok(Some(piece)) };
            let Some(end) = memchr_iter(b'\n', &piece.bytes).nth(left as usize) else { continue };
            piece.bytes.drain(..=end);
            piece.first_line += left as u32 + 1;
            piece.line_count -= left as usize + 1;
            if !piece.bytes.is_empty() {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    pub fn next_chunk(&mut self) -> Result<Option<TextChunk>> {
        let mut bytes = std::mem::take(&mut self.carried);
        loop {
            let start = bytes.len();
            bytes.reserve(CHUNK_BYTES as usize);
            let count = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
            self.bytes_read += count as u64;
            if self.bytes_read > MAX_BYTES {
                return Err(too_large());
            }
            if memchr(0, &bytes[start..]).is_some() {
                return Err(msg!("data-binary").into());
            }
            end_lines_with_newlines(&mut bytes[start.saturating_sub(1)..]);
            if count < CHUNK_BYTES as usize {
                break;
            }
            if let Some(end) = last_record_end(&bytes) {
                self.carried = bytes.split_off(end);
                break;
            }
            if bytes.len() > MAX_LINE_BYTES {
                return Err(too_wide());
            }
        }
        let (first_line, ends) = (self.line, line_ends(&bytes));
        self.line = self.line.saturating_add(ends);
        Ok((!bytes.is_empty()).then_some(TextChunk { bytes, first_line, line_count: ends as usize + 1 }))
    }
}

fn line_ends(bytes: &[u8]) -> u32 {
    memchr_iter(b'\n', bytes).count() as u32
}

/// Lines are counted by `\n`, so a lone `\r` becomes one.
fn end_lines_with_newlines(bytes: &mut [u8]) {
    let lone: Vec<usize> = memchr_iter(b'\r', bytes)
        .filter(|at| !matches!(bytes.get(at + 1), Some(b'\n' | b'\r') | None))
        .collect();
    lone.into_iter().for_each(|at| bytes[at] = b'\n');
}

/// The last line end outside quotes. A stray quote must not hold the whole file together.
fn last_record_end(bytes: &[u8]) -> Option<usize> {
    let (mut quotes, mut end) = (memchr_iter(b'"', bytes).count(), bytes.len());
    let outside = memrchr_iter(b'\n', bytes).find(|at| {
        quotes -= memchr_iter(b'"', &bytes[*at..end]).count();
        end = *at;
        quotes % 2 == 0
    });
    outside.or_else(|| memchr::memrchr(b'\n', bytes)).map(|at| at + 1)
}

/// A piece made ready to be split at one separator.
pub struct FieldSplitter<'a> {
    bytes: Cow<'a, [u8]>,
    separator: u8,
    first_line: u32,
    /// Where a quote opens that is never closed.
    open_quote: Option<usize>,
    has_quoted_line_end: bool,
}

impl TextChunk {
    pub fn separated(&self, separator: u8) -> FieldSplitter<'_> {
        let mut bytes =
            if separator == SPACES { single_spaced(&self.bytes).into() } else { Cow::from(&self.bytes) };
        let (mut open_quote, mut strays, mut has_quoted_line_end) = (None, Vec::new(), false);
        for at in memchr_iter(b'"', &bytes) {
            let begins_field = || {
                let before = bytes[..at].iter().rfind(|byte| **byte == separator || **byte != b' ');
                before.is_none_or(|byte| *byte == separator || matches!(byte, b'\n' | b'='))
            };
            // It looks back only so far, since a file that is no table may be one endless line.
            let in_comment = || {
                let before = &bytes[at.saturating_sub(200)..at];
                let line = || &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
                before.ends_with(b" ") && line().starts_with(b"# ")
            };
            let doubled = || bytes[..at].ends_with(b"\"") && strays.last() != Some(&(at - 1));
            match open_quote.take() {
                Some(opening) if bytes[opening..at].contains(&b'\n') => {
                    has_quoted_line_end = true;
                    // This quote opens a later cell, so the earlier one was never closed.
                    if bytes.get(at + 1).is_some_and(|next| *next != separator && !b"\"\r\n ".contains(next))
                    {
                        open_quote = Some(opening);
                        break;
                    }
                }
                Some(_) => {}
                None if begins_field() && !in_comment() || doubled() => open_quote = Some(at),
                None => strays.push(at),
            }
        }
        // The splitter would take the inch mark of `5" pipe` for the start of a quotation.
        strays.into_iter().for_each(|at| bytes.to_mut()[at] = STRAY_QUOTE);
        FieldSplitter { bytes, separator, first_line: self.first_line, open_quote, has_quoted_line_end }
    }
}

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

impl FieldSplitter<'_> {
    /// Calls `visit` with each record and the line that it ends on, until it returns false.
    #[inline(always)]
    pub fn split(&self, mut visit: impl FnMut(&Fields, u32) -> bool) -> Result<()> {
        let mut builder = simd_csv::ZeroCopyReaderBuilder::new();
        let mut reader =
            builder.delimiter(self.separator).has_headers(false).flexible(true).from_reader(&*self.bytes);
        let mut line = self.first_line;
        loop {
            let rest = &self.bytes[reader.position() as usize..];
            let Some(fields) = reader.read_byte_record().map_err(unreadable)? else { return Ok(()) };
            let blank = rest.iter().take_while(|byte| matches!(byte, b'\n' | b'\r'));
            let skipped = blank.filter(|byte| **byte == b'\n').count() as u32;
            line = line.saturating_add(
                skipped + if self.has_quoted_line_end { line_ends(fields.as_slice()) } else { 0 },
            );
            if !visit(&fields, line) {
                return Ok(());
            }
            line = line.saturating_add(1);
        }
    }

    /// A quote that is never closed would swallow the lines after it.
    pub fn refuse_open_quote(&self) -> Result<()> {
        let Some(at) = self.open_quote else { return Ok(()) };
        let rest = String::from_utf8_lossy(&self.bytes[at + 1..]);
        let text = crate::message::text::clip(rest.lines().next().unwrap_or_default(), 60);
        Err(msg!("data-open-quote", text = text).into())
    }
}
