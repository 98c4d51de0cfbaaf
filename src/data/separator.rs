//! Finds the separator of delimited text.

use super::cell::CellKind;
use super::chunk::TextChunk;
use super::fields::SPACES;
use super::record::{MAX_SAMPLE_RECORDS, Record, first_records};
use crate::message::Result;
use std::collections::HashMap;

/// Of two that do equally well, the earlier is taken.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', SPACES];
const DEFAULT_SEPARATOR: u8 = b',';

/// The separator that a `sep=` line names, or else the one that gives the most regular numbers.
/// A `sep=` line is emptied.
pub fn find(chunk: &mut TextChunk) -> Result<u8> {
    let first_line = chunk.bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    if let Some(separator) = declared(first_line) {
        chunk.bytes.drain(..first_line.len());
        return Ok(separator);
    }
    let mut best = DEFAULT_SEPARATOR;
    let mut best_score = 0.0;
    for separator in SEPARATORS {
        let score = regularity(&first_records(chunk, separator, MAX_SAMPLE_RECORDS)?, separator);
        if score > best_score {
            best = separator;
            best_score = score;
        }
    }
    Ok(best)
}

/// The separator in Excel's `sep=;`, which may be in quotes.
fn declared(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (keyword, rest) = line.split_first_chunk::<4>()?;
    let separator = *rest.first()?;
    let is_allowed = matches!(separator, b'\t' | b' ' | b'#'..=b'~');
    (keyword.eq_ignore_ascii_case(b"sep=") && is_allowed).then_some(separator)
}

/// How much these records look like a table: rows of one width, with numbers in them.
fn regularity(records: &[Record], separator: u8) -> f64 {
    let mut score_by_width: HashMap<usize, f64> = HashMap::new();
    for record in records {
        let width = record.cells.len();
        if width < 2 || record.is_comment() {
            continue;
        }
        let not_text = record.kinds.iter().filter(|kind| **kind != CellKind::Text).count();
        // Any sentence splits at spaces, so that proves nothing.
        if not_text == 0 && separator == SPACES {
            continue;
        }
        *score_by_width.entry(width).or_default() += 1.0 + not_text as f64 / width as f64;
    }
    score_by_width.into_values().fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn separator_of(text: &str) -> u8 {
        find(&mut TextChunk::of(text)).unwrap()
    }

    #[test]
    fn decimal_commas_are_not_taken_for_separators() {
        assert_eq!(separator_of("x;y\n1,5;2,5\n3,5;4,5\n"), b';');
    }

    #[test]
    fn a_single_column_has_the_default_separator() {
        assert_eq!(separator_of("some words\nmore words\n"), b',');
    }

    #[test]
    fn a_declared_separator_is_obeyed_and_its_line_emptied() {
        let mut chunk = TextChunk::of("SEP=|\n1,2\n");
        assert_eq!(find(&mut chunk), Ok(b'|'));
        assert_eq!(chunk.bytes, b"\n1,2\n");
    }
}
