//! Cuts a stream of text into chunks of whole records.

use super::{MAX_BYTES, too_large, too_wide, unreadable};
use crate::message::Result;
use crate::msg;
use memchr::{memchr, memchr_iter, memrchr, memrchr_iter};
use std::io::Read;

pub const CHUNK_BYTES: u64 = 1 << 20;
/// A line of the most columns, each with a long number or name, is well within this.
const MAX_LINE_BYTES: usize = 8 << 20;

/// Whole lines of a file: about [`CHUNK_BYTES`] of them, which one thread parses.
pub struct TextChunk {
    pub bytes: Vec<u8>,
    pub first_line: u32,
    /// One more than the number of its line ends.
    pub line_count: usize,
}

/// Hands out a source's text chunk by chunk.
pub struct ChunkReader<R> {
    source: R,
    /// What was read past the last chunk's last record.
    leftover: Vec<u8>,
    next_line: u32,
    bytes_read: u64,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, leftover: Vec::new(), next_line: 1, bytes_read: 0 }
    }

    /// The first chunk after line `last_skipped`. Whatever is skipped, an open quote included, has no effect.
    pub fn chunk_after(&mut self, last_skipped: u64) -> Result<Option<TextChunk>> {
        while let Some(mut chunk) = self.next_chunk()? {
            let Some(last_in_chunk) = last_skipped.checked_sub(u64::from(chunk.first_line)) else {
                return Ok(Some(chunk));
            };
            let Some(end) = memchr_iter(b'\n', &chunk.bytes).nth(last_in_chunk as usize) else { continue };
            let skipped_lines = last_in_chunk + 1;
            chunk.bytes.drain(..=end);
            chunk.first_line += skipped_lines as u32;
            chunk.line_count -= skipped_lines as usize;
            if !chunk.bytes.is_empty() {
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }

    pub fn next_chunk(&mut self) -> Result<Option<TextChunk>> {
        let bytes = self.read_whole_records()?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let line_ends = count_line_ends(&bytes);
        let first_line = self.next_line;
        self.next_line = first_line.saturating_add(line_ends);
        Ok(Some(TextChunk { bytes, first_line, line_count: line_ends as usize + 1 }))
    }

    fn read_whole_records(&mut self) -> Result<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.leftover);
        loop {
            let count = self.read_more(&mut bytes)?;
            let is_at_end = count < CHUNK_BYTES as usize;
            if is_at_end {
                return Ok(bytes);
            }
            if let Some(end) = last_record_end(&bytes) {
                self.leftover = bytes.split_off(end);
                return Ok(bytes);
            }
            if bytes.len() > MAX_LINE_BYTES {
                return Err(too_wide());
            }
        }
    }

    /// Appends at most [`CHUNK_BYTES`] to `bytes`, and returns how many.
    fn read_more(&mut self, bytes: &mut Vec<u8>) -> Result<usize> {
        let start = bytes.len();
        bytes.reserve(CHUNK_BYTES as usize);
        let count = self.source.by_ref().take(CHUNK_BYTES).read_to_end(bytes).map_err(unreadable)?;
        self.bytes_read += count as u64;
        if self.bytes_read > MAX_BYTES {
            return Err(too_large());
        }
        if memchr(0, &bytes[start..]).is_some() {
            return Err(msg!("data-binary").into());
        }
        // The byte before may be a `\r` that could not be judged without these.
        replace_lone_carriage_returns(&mut bytes[start.saturating_sub(1)..]);
        Ok(count)
    }
}

pub fn count_line_ends(bytes: &[u8]) -> u32 {
    memchr_iter(b'\n', bytes).count() as u32
}

/// Lines are counted by `\n`, so a lone `\r` becomes one.
fn replace_lone_carriage_returns(bytes: &mut [u8]) {
    let is_lone = |at: &usize| !matches!(bytes.get(at + 1), Some(b'\n' | b'\r') | None);
    let lone: Vec<usize> = memchr_iter(b'\r', bytes).filter(is_lone).collect();
    for at in lone {
        bytes[at] = b'\n';
    }
}

/// The position after the last line end outside quotes.
fn last_record_end(bytes: &[u8]) -> Option<usize> {
    let count_quotes = |bytes: &[u8]| memchr_iter(b'"', bytes).count();
    let mut quotes_before = count_quotes(bytes);
    let mut counted_from = bytes.len();
    for line_end in memrchr_iter(b'\n', bytes) {
        quotes_before -= count_quotes(&bytes[line_end..counted_from]);
        counted_from = line_end;
        if quotes_before.is_multiple_of(2) {
            return Some(line_end + 1);
        }
    }
    // A stray quote must not hold the whole file together.
    memrchr(b'\n', bytes).map(|line_end| line_end + 1)
}

#[cfg(test)]
impl TextChunk {
    pub fn of(text: &str) -> Self {
        ChunkReader::new(text.as_bytes()).next_chunk().unwrap().unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_between_lines() {
        // 174,762 lines of six bytes are four bytes short of a mebibyte.
        let text = "12,34\n".repeat(200_000);
        let mut reader = ChunkReader::new(text.as_bytes());
        let first = reader.next_chunk().unwrap().unwrap();
        let second = reader.next_chunk().unwrap().unwrap();
        assert_eq!(second.first_line, 174_763);
        assert_eq!([first.bytes, second.bytes].concat(), text.as_bytes());
    }

    #[test]
    fn skipped_lines_are_still_counted() {
        let chunk = ChunkReader::new(&b"a\nb\nc\n"[..]).chunk_after(2).unwrap().unwrap();
        assert_eq!(chunk.bytes, b"c\n");
        assert_eq!(chunk.first_line, 3);
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line() {
        assert_eq!(TextChunk::of("a\rb\r\nc").bytes, b"a\nb\r\nc");
    }

    #[test]
    fn a_line_end_inside_quotes_ends_no_record() {
        assert_eq!(last_record_end(b"a\n\"b\nc"), Some(2));
    }

    #[test]
    fn any_line_end_will_do_after_a_stray_quote() {
        assert_eq!(last_record_end(b"5\"\nb\nc"), Some(5));
    }
}
