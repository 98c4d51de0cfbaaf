//! Delimited text, already in UTF-8: finds the separator, then reads pieces of the file in parallel.

use super::block::Block;
use super::cell::{CellKind, classify};
use super::chunk::{ChunkReader, SPACES, TextChunk};
use super::header::HeaderLayout;
use super::record::Record;
use super::table::{FileInfo, Table};
use super::{MAX_CELLS, MAX_COLUMNS, footer, subtotals, too_large, too_wide};
use crate::message::{Error, Result};
use crate::msg;
use rayon::prelude::*;
use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};

const SAMPLE_RECORDS: usize = 300;

impl TextChunk {
    fn records(&self, separator: u8, most: usize) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        let mut is_too_wide = false;
        self.separated(separator).split(|fields, line| {
            is_too_wide = fields.len() > MAX_COLUMNS;
            if !is_too_wide {
                records.extend(Record::new(fields, line));
            }
            records.len() < most && !is_too_wide
        })?;
        if is_too_wide { Err(too_wide()) } else { Ok(records) }
    }

    /// The separator that a `sep=` line names, or else the one that gives the most regular numbers.
    fn separator(&mut self) -> Result<u8> {
        let first = self.bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator @ (b'\t' | b' ' | b'#'..=b'~'), ..] =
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

    fn block(&self, separator: u8, layout: &HeaderLayout, cells: &AtomicU64) -> Result<Block> {
        let (width, separated) = (layout.names.len(), self.separated(separator));
        let own_cells = (width * self.line_count) as u64;
        if cells.fetch_add(own_cells, Ordering::Relaxed) + own_cells > MAX_CELLS + MAX_CELLS / 100 {
            return Err(too_large());
        }
        separated.refuse_open_quote()?;
        let mut block = Block::new(width, self.line_count);
        separated.split(|fields, line| {
            if line >= layout.first_line && !layout.passes_over(fields) {
                let spills = (width..fields.len()).any(|column| {
                    fields.get(column).is_some_and(|field| classify(field).0 != CellKind::Missing)
                });
                if spills || separator == SPACES && fields.len() < width {
                    block.misshapen_rows.push(block.len());
                }
                block.push_record(fields.iter(), line);
            }
            true
        })?;
        block.texts.finish();
        Ok(block)
    }
}

pub fn read(source: impl Read + Send, separator: Option<u8>, skip: u64) -> Result<Table> {
    let mut pieces = ChunkReader::new(source);
    let nothing = if skip > 0 { msg!("data-all-skipped", lines = skip) } else { msg!("data-empty") };
    let mut first = pieces.chunk_after(skip)?.ok_or(nothing)?;
    let separator = separator.map_or_else(|| first.separator(), Ok)?;
    first.separated(separator).refuse_open_quote().map_err(|error| error.hint(msg!("data-skip-hint")))?;
    let sample = first.records(separator, SAMPLE_RECORDS)?;
    let could_be_preamble = |error: Error| {
        if sample.len() > 2 { error.hint(msg!("data-skip-hint")) } else { error }
    };
    let layout = HeaderLayout::find(&sample, separator).map_err(could_be_preamble)?;
    let (cells, second) = (AtomicU64::new(0), pieces.next_chunk()?);
    let mut blocks = match second {
        None => vec![first.block(separator, &layout, &cells)?],
        Some(second) => {
            let all = [Ok(first), Ok(second)]
                .into_iter()
                .chain(std::iter::from_fn(|| pieces.next_chunk().transpose()));
            all.par_bridge()
                .map(|piece| piece?.block(separator, &layout, &cells))
                .collect::<Result<Vec<_>>>()?
        }
    };
    blocks.sort_by_key(|block| block.lines.first().copied());
    let HeaderLayout { names, index, titles, has_header, .. } = layout;
    let form = FileInfo { separator, has_header, ignored_lines: titles, ..FileInfo::default() };
    let mut table = Table {
        names,
        is_auxiliary: index,
        blocks,
        file: Some(form),
        selections: Default::default(),
        claim: Default::default(),
    };
    subtotals::remove(&mut table);
    footer::trim(&mut table);
    table.mark_side_notes();
    if let Some(line) =
        table.blocks.iter().find_map(|block| Some(block.lines[*block.misshapen_rows.first()?]))
    {
        let error = Error::from(msg!("data-misshapen", line = u64::from(line), width = table.names.len()));
        return Err(if line as usize <= SAMPLE_RECORDS { error.hint(msg!("data-skip-hint")) } else { error });
    }
    match (table.len() * table.names.len()) as u64 {
        0 => Err(msg!("data-no-rows").into()),
        cells if cells > MAX_CELLS => Err(too_large()),
        _ => Ok(table),
    }
}

/// The cells of a small text as they were written, each row with its line.
pub fn records(text: &str, separator: Option<u8>) -> Result<Vec<(u32, Vec<String>)>> {
    let Some(mut piece) = ChunkReader::new(text.as_bytes()).next_chunk()? else { return Ok(Vec::new()) };
    let separator = separator.map_or_else(|| piece.separator(), Ok)?;
    Ok(piece.records(separator, usize::MAX)?.into_iter().map(|record| (record.line, record.cells)).collect())
}
