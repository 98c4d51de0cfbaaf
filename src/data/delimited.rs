//! Delimited text, already in UTF-8: finds the separator, then reads pieces of the file in parallel.

use super::cell::{Kind, classify};
use super::header::{Layout, Record};
use super::table::{Block, Table};
use super::{MOST_BYTES, MOST_CELLS, footer, too_large, unreadable};
use crate::message::{Error, Result};
use crate::msg;
use memchr::{memchr_iter, memrchr_iter};
use rayon::prelude::*;
use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};

pub const SAMPLE_BYTES: u64 = 1 << 20;
const SAMPLE_RECORDS: usize = 300;
/// Stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

/// Whole lines of the file.
struct Piece {
    bytes: Vec<u8>,
    first_line: u32,
}

struct Pieces<R> {
    source: R,
    carried: Vec<u8>,
    line: u32,
    bytes_read: u64,
}

impl<R: Read> Pieces<R> {
    fn next_piece(&mut self) -> Result<Option<Piece>> {
        let mut bytes = std::mem::take(&mut self.carried);
        loop {
            let start = bytes.len();
            bytes.reserve(SAMPLE_BYTES as usize);
            let count =
                self.source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
            self.bytes_read += count as u64;
            if self.bytes_read > MOST_BYTES {
                return Err(too_large());
            }
            if memchr::memchr(0, &bytes[start..]).is_some() {
                return Err(msg!("data-binary").into());
            }
            end_lines_with_newlines(&mut bytes[start.saturating_sub(1)..]);
            if count < SAMPLE_BYTES as usize {
                break;
            }
            if let Some(end) = last_record_end(&bytes) {
                self.carried = bytes.split_off(end);
                break;
            }
        }
        let first_line = self.line;
        self.line = self.line.saturating_add(memchr_iter(b'\n', &bytes).count() as u32);
        Ok((!bytes.is_empty()).then_some(Piece { bytes, first_line }))
    }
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

impl Piece {
    /// Calls `visit` with each record and the line that it ends on, until it returns false.
    fn split(&self, separator: u8, mut visit: impl FnMut(&csv::ByteRecord, u32) -> bool) -> Result<()> {
        let spaced = (separator == SPACES)
            .then(|| self.bytes.iter().map(|b| if *b == b'\t' { SPACES } else { *b }).collect::<Vec<_>>());
        let bytes = spaced.as_deref().unwrap_or(&self.bytes);
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(bytes);
        let mut record = csv::ByteRecord::new();
        while reader.read_byte_record(&mut record).map_err(unreadable)? {
            let position = reader.position();
            let past_the_end = bytes.get((position.byte() as usize).wrapping_sub(1)) == Some(&b'\n');
            let line = self.first_line.saturating_add(position.line() as u32 - 1 - u32::from(past_the_end));
            if separator == SPACES {
                record = record.iter().filter(|field| !field.is_empty()).collect();
            }
            if !visit(&record, line) {
                break;
            }
        }
        Ok(())
    }

    fn records(&self, separator: u8, most: usize) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.split(separator, |fields, line| {
            records.extend(Record::new(fields, line));
            records.len() < most
        })?;
        Ok(records)
    }

    /// The separator that a `sep=` line names, or else the one that gives the most regular numbers.
    fn separator(&mut self) -> Result<u8> {
        let first = self.bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] =
            *first.strip_prefix(b"\"").unwrap_or(first)
        {
            self.bytes.drain(..first.len());
            return Ok(separator);
        }
        let mut best = (0.0, b',');
        for separator in [b'\t', b';', b',', b'|', SPACES] {
            let score = Record::regularity(&self.records(separator, SAMPLE_RECORDS)?, separator);
            if score > best.0 {
                best = (score, separator);
            }
        }
        Ok(best.1)
    }

    fn block(&self, separator: u8, layout: &Layout, cells: &AtomicU64) -> Result<Block> {
        let (width, lines) = (layout.names.len(), memchr_iter(b'\n', &self.bytes).count() + 1);
        if cells.fetch_add((width * lines) as u64, Ordering::Relaxed) + (width * lines) as u64
            > MOST_CELLS + MOST_CELLS / 100
        {
            return Err(too_large());
        }
        let mut block = Block::new(width, lines);
        self.split(separator, |record, line| {
            if line >= layout.first_line && !layout.passes_over(record) {
                record
                    .iter()
                    .take(width)
                    .enumerate()
                    .for_each(|(column, field)| block.push_field(column, field));
                (record.len()..width).for_each(|column| block.push(column, Kind::Missing, 0.0));
                let spills = (width..record.len()).any(|column| classify(&record[column]).0 != Kind::Missing);
                if spills || separator == SPACES && record.len() < width {
                    block.misshapen.push(block.len());
                }
                block.lines.push(line);
            }
            true
        })?;
        block.known_texts = Default::default();
        self.refuse_open_quote(&block, separator).map(|()| block)
    }

    /// A quote that is never closed swallows the lines after it.
    fn refuse_open_quote(&self, block: &Block, separator: u8) -> Result<()> {
        let swallowed =
            block.texts.iter().find(|text| text.contains('\n') && text.contains(char::from(separator)));
        match swallowed.filter(|_| memchr_iter(b'"', &self.bytes).count() % 2 == 1) {
            Some(text) => Err(msg!("data-open-quote", text = text.lines().next().unwrap_or_default()).into()),
            None => Ok(()),
        }
    }
}

pub fn read(source: impl Read + Send, separator: Option<u8>) -> Result<Table> {
    let mut pieces = Pieces { source, carried: Vec::new(), line: 1, bytes_read: 0 };
    let mut first = pieces.next_piece()?.ok_or_else(|| Error::from(msg!("data-empty")))?;
    let separator = separator.map_or_else(|| first.separator(), Ok)?;
    let layout = Layout::find(&first.records(separator, SAMPLE_RECORDS)?, separator)?;
    let (cells, second) = (AtomicU64::new(0), pieces.next_piece()?);
    let mut blocks = match second {
        None => vec![first.block(separator, &layout, &cells)?],
        Some(second) => {
            let all = [Ok(first), Ok(second)]
                .into_iter()
                .chain(std::iter::from_fn(|| pieces.next_piece().transpose()));
            all.par_bridge()
                .map(|piece| piece?.block(separator, &layout, &cells))
                .collect::<Result<Vec<_>>>()?
        }
    };
    blocks.sort_by_key(|block| block.lines.first().copied());
    let Layout { names, index, titles, .. } = layout;
    let mut table = Table { names, index, blocks, ignored_lines: Some(titles) };
    footer::trim(&mut table);
    table.index =
        (0..table.names.len()).map(|column| table.index[column] || table.is_aside(column)).collect();
    if let Some(line) = table.blocks.iter().find_map(|block| Some(block.lines[*block.misshapen.first()?])) {
        return Err(msg!("data-misshapen", line = u64::from(line), width = table.names.len()).into());
    }
    match (table.len() * table.names.len()) as u64 {
        0 => Err(msg!("data-no-rows").into()),
        cells if cells > MOST_CELLS => Err(too_large()),
        _ => Ok(table),
    }
}

/// The cells of a small text as they were written, each row with its line.
pub fn records(text: &str) -> Result<Vec<(u32, Vec<String>)>> {
    let mut piece = Piece { bytes: text.as_bytes().to_vec(), first_line: 1 };
    end_lines_with_newlines(&mut piece.bytes);
    let separator = piece.separator()?;
    Ok(piece.records(separator, usize::MAX)?.into_iter().map(|record| (record.line, record.cells)).collect())
}
