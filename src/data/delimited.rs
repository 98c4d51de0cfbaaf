//! Delimited text, already in UTF-8: finds its layout, then reads its chunks in parallel.

use super::block::Block;
use super::cell::{CellKind, classify};
use super::chunk::{ChunkReader, TextChunk};
use super::fields::{FieldSplitter, Fields, SPACES};
use super::header::HeaderLayout;
use super::record::{MAX_SAMPLE_RECORDS, first_records};
use super::table::{FileInfo, Table};
use super::{MAX_CELLS, footer, separator, subtotals, too_large};
use crate::message::{Error, Result};
use crate::msg;
use rayon::prelude::{ParallelBridge, ParallelIterator};
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

/// Room is reserved for every line, and a few lines are not rows.
const MAX_RESERVED_CELLS: u64 = MAX_CELLS + MAX_CELLS / 100;

/// Reads the table that follows the first `skip` lines. The separator is found unless it is given.
pub fn read(source: impl Read + Send, separator: Option<u8>, skip: u64) -> Result<Table> {
    let mut chunks = ChunkReader::new(source);
    let Some(mut first) = chunks.chunk_after(skip)? else {
        let message = if skip > 0 { msg!("data-all-skipped", lines = skip) } else { msg!("data-empty") };
        return Err(message.into());
    };
    let separator = given_or_found(separator, &mut first)?;
    let layout = find_layout(&first, separator)?;
    let parser = ChunkParser { separator, layout: &layout, reserved_cells: AtomicU64::new(0) };
    let blocks = parser.parse_all(first, chunks)?;
    let file = FileInfo {
        separator,
        has_header: layout.has_header,
        ignored_lines: layout.title_lines,
        ..FileInfo::default()
    };
    let mut table = Table::new(layout.columns, blocks, Some(file));
    subtotals::remove(&mut table);
    footer::trim(&mut table);
    table.mark_side_notes();
    refuse_misshapen_rows(&table)?;
    match (table.len() * table.width()) as u64 {
        0 => Err(msg!("data-no-rows").into()),
        cells if cells > MAX_CELLS => Err(too_large()),
        _ => Ok(table),
    }
}

/// The cells of a small text as they were written, each row with its line.
pub fn records(text: &str, separator: Option<u8>) -> Result<Vec<(u32, Vec<String>)>> {
    let Some(mut chunk) = ChunkReader::new(text.as_bytes()).next_chunk()? else { return Ok(Vec::new()) };
    let separator = given_or_found(separator, &mut chunk)?;
    let records = first_records(&chunk, separator, usize::MAX)?;
    Ok(records.into_iter().map(|record| (record.line, record.cells)).collect())
}

fn given_or_found(given: Option<u8>, first: &mut TextChunk) -> Result<u8> {
    match given {
        Some(separator) => Ok(separator),
        None => separator::find(first),
    }
}

fn find_layout(first: &TextChunk, separator: u8) -> Result<HeaderLayout> {
    FieldSplitter::new(first, separator).refuse_open_quote().map_err(with_skip_hint)?;
    let sample = first_records(first, separator, MAX_SAMPLE_RECORDS)?;
    let could_be_preamble = sample.len() > 2;
    HeaderLayout::find(&sample, separator)
        .map_err(|error| if could_be_preamble { with_skip_hint(error) } else { error })
}

fn refuse_misshapen_rows(table: &Table) -> Result<()> {
    for block in &table.blocks {
        if let Some(row) = block.misshapen_rows.first() {
            let line = block.lines[*row];
            let error = Error::from(msg!("data-misshapen", line = u64::from(line), width = table.width()));
            let could_be_preamble = line as usize <= MAX_SAMPLE_RECORDS;
            return Err(if could_be_preamble { with_skip_hint(error) } else { error });
        }
    }
    Ok(())
}

fn with_skip_hint(error: Error) -> Error {
    error.hint(msg!("data-skip-hint"))
}

/// Turns the chunks of one file into blocks, on any number of threads.
struct ChunkParser<'a> {
    separator: u8,
    layout: &'a HeaderLayout,
    reserved_cells: AtomicU64,
}

impl ChunkParser<'_> {
    /// The blocks, in the file's order. A file of one chunk starts no threads.
    fn parse_all(&self, first: TextChunk, mut later: ChunkReader<impl Read + Send>) -> Result<Vec<Block>> {
        let Some(second) = later.next_chunk()? else { return Ok(vec![self.parse(&first)?]) };
        let rest = std::iter::from_fn(|| later.next_chunk().transpose());
        let chunks = [Ok(first), Ok(second)].into_iter().chain(rest);
        let mut blocks = chunks.par_bridge().map(|chunk| self.parse(&chunk?)).collect::<Result<Vec<_>>>()?;
        blocks.sort_by_key(|block| block.lines.first().copied());
        Ok(blocks)
    }

    fn parse(&self, chunk: &TextChunk) -> Result<Block> {
        let layout = self.layout;
        let separator = self.separator;
        let width = layout.width();
        self.reserve((width * chunk.line_count) as u64)?;
        let splitter = FieldSplitter::new(chunk, separator);
        splitter.refuse_open_quote()?;
        let mut block = Block::new(width, chunk.line_count);
        splitter.visit_records(|fields, line| {
            if line >= layout.first_data_line && !layout.is_blank_or_comment(fields) {
                if is_misshapen(fields, width, separator) {
                    block.misshapen_rows.push(block.len());
                }
                block.push_record(fields.iter(), line);
            }
            ControlFlow::Continue(())
        })?;
        block.texts.drop_cache();
        Ok(block)
    }

    fn reserve(&self, cells: u64) -> Result<()> {
        let reserved_before = self.reserved_cells.fetch_add(cells, Ordering::Relaxed);
        if reserved_before + cells > MAX_RESERVED_CELLS { Err(too_large()) } else { Ok(()) }
    }
}

/// Whether a record has cells beyond the last column; or lacks some, where spaces cannot show which.
#[inline(always)]
fn is_misshapen(fields: &Fields, width: usize, separator: u8) -> bool {
    let is_filled = |field: &[u8]| classify(field).kind != CellKind::Missing;
    let has_extra_cells = (width..fields.len()).any(|column| fields.get(column).is_some_and(is_filled));
    has_extra_cells || (separator == SPACES && fields.len() < width)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_text(text: &str) -> Result<Table> {
        read(text.as_bytes(), None, 0)
    }

    fn misshapen(line: u64, width: usize) -> Option<Error> {
        Some(with_skip_hint(msg!("data-misshapen", line = line, width = width).into()))
    }

    #[test]
    fn the_rows_of_several_chunks_keep_their_order() {
        let rows: String = (0..300_000).map(|row| format!("{row},1\n")).collect();
        let table = read_text(&format!("a,b\n{rows}")).unwrap();
        assert!(table.blocks.len() > 1);
        assert!(table.cells(0).map(|cell| cell.value).eq((0..300_000).map(f64::from)));
    }

    #[test]
    fn a_cell_beyond_the_last_column_is_refused() {
        assert_eq!(read_text("a,b\n1,2\n3,4,5\n6,7\n").err(), misshapen(3, 2));
    }

    #[test]
    fn a_short_row_is_refused_only_between_spaces() {
        assert_eq!(read_text("a b c\n1 2 3\n4 5\n6 7 8\n").err(), misshapen(3, 3));
        assert_eq!(read_text("a,b,c\n1,2,3\n4,5\n6,7,8\n").unwrap().len(), 3);
    }

    #[test]
    fn comments_and_blank_rows_among_the_data_are_passed_over() {
        let table = read_text("a,b\n1,2\n# halfway\n,\n3,4\n").unwrap();
        assert_eq!(table.blocks[0].lines, [2, 5]);
    }
}
