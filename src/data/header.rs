//! Finds, in the first records of a file, its title, its header and where the data begins.

use super::cell::{CellKind, classify, text_of};
use super::chunk::{Fields, SPACES};
use super::record::{Record, is_comment};
use super::table::default_names;
use crate::message::{Result, text};
use crate::msg;
use std::collections::HashSet;

const INDEX_NAMES: [&str; 8] = ["id", "index", "índice", "indice", "#", "rownames", "row.names", "...1"];

#[rustfmt::skip]
const UNITS: [&str; 30] = [
    "s", "ms", "min", "h", "mm", "cm", "m", "km", "mg", "g", "kg", "ml", "mL", "L", "N", "J", "W", "V", "A", "mA", "K", "°C",
    "Pa", "Hz", "%", "$", "R$", "€", "USD", "EUR",
];

pub struct HeaderLayout {
    pub names: Vec<String>,
    pub index: Vec<bool>,
    /// The line on which the data begins.
    pub first_line: u32,
    pub titles: Vec<u32>,
    pub has_header: bool,
    numeric: Vec<usize>,
}

impl HeaderLayout {
    pub fn find(records: &[Record], separator: u8) -> Result<Self> {
        let with_numbers = |record: &&Record| record.kinds.iter().any(|kind| kind.is_number());
        let mut body: Vec<&Record> =
            records.iter().filter(with_numbers).filter(|record| !record.is_comment()).collect();
        if body.is_empty() {
            body = records.iter().filter(with_numbers).filter(|record| record.cells[0].len() > 1).collect();
        }
        let rows_of = |width: usize| body.iter().filter(|record| record.filled == width).count();
        let Some(width) =
            body.iter().map(|record| record.filled).max_by_key(|width| (rows_of(*width), *width))
        else {
            return Err(if records.is_empty() { msg!("data-empty") } else { msg!("data-no-rows") }.into());
        };
        let count = |column: usize, wanted: fn(CellKind) -> bool| {
            body.iter().filter(|record| wanted(record.kind(column))).count()
        };
        let is_numeric = |column: &usize| {
            count(*column, CellKind::is_number) >= count(*column, |kind| kind == CellKind::Text).max(1)
        };
        let numeric: Vec<usize> = (0..width).filter(is_numeric).collect();
        let mut layout =
            Self { names: vec![], index: vec![], first_line: 0, titles: vec![], has_header: false, numeric };
        let first_clean =
            records.iter().position(|record| layout.is_clean_data(record, width)).unwrap_or(records.len());
        let header =
            layout.header(records, first_clean, width, if separator == SPACES { width } else { usize::MAX });
        let data_from = match header {
            Some(at) => at + 1 + usize::from(records.get(at + 1).is_some_and(is_units)),
            None => records.iter().position(|record| layout.is_data(record, width)).unwrap_or(first_clean),
        };
        layout.first_line = records.get(data_from).map_or(u32::MAX, |record| record.line);
        let passed = records[..data_from]
            .iter()
            .enumerate()
            .filter(|(at, record)| Some(*at) != header && !record.is_comment());
        layout.titles = passed.map(|(_, record)| record.line).collect();
        let widest = body
            .iter()
            .map(|record| record.filled)
            .filter(|filled| body.iter().all(|record| record.cells.len() >= *filled))
            .max();
        let names = match header.map(|at| &records[at]) {
            Some(record) => {
                Some(header_cells(record, width, separator == b',' && layout.numeric.first() == Some(&0)))
            }
            None => data_from.checked_sub(1).and_then(|at| commented_header(&records[at], width)),
        };
        layout.has_header = names.is_some();
        (layout.names, layout.index) = names.map_or_else(|| unnamed(widest.unwrap_or(0).max(width)), named);
        Ok(layout)
    }

    fn words(&self, record: &Record) -> usize {
        self.numeric.iter().filter(|column| record.kind(**column) == CellKind::Text).count()
    }

    fn has_number(&self, record: &Record) -> bool {
        self.numeric.iter().any(|column| record.kind(*column).is_number())
    }

    /// Data, perhaps with typos: any text among its numbers at least has a digit in front.
    fn is_data(&self, record: &Record, width: usize) -> bool {
        let mistyped = |column: &usize| {
            record.kind(*column) != CellKind::Text
                || record.cells[*column].starts_with(|c: char| !c.is_alphabetic())
        };
        let comment = record.is_comment() && self.numeric.contains(&0);
        !comment
            && self.has_number(record)
            && record.cells.len() >= width
            && self.numeric.iter().all(mistyped)
    }

    fn is_clean_data(&self, record: &Record, width: usize) -> bool {
        self.is_data(record, width) && self.words(record) == 0
    }

    fn header(&self, records: &[Record], first_clean: usize, width: usize, widest: usize) -> Option<usize> {
        // R writes no name above its row names.
        let candidates = || {
            let fits = |record: &Record| {
                (width - 1..=widest).contains(&record.filled) && record.cells.len() >= 2.min(width)
            };
            let plain =
                |record: &Record| !record.is_comment() || record.cells[0] == "#" && record.filled == width;
            (0..first_clean).filter(move |at| {
                fits(&records[*at]) && plain(&records[*at]) && !self.is_data(&records[*at], width)
            })
        };
        let full = |at: &usize| records[*at].filled >= width;
        let worded = |at: &usize| !self.has_number(&records[*at]) && self.words(&records[*at]) > 0;
        let not_units =
            |at: &usize| !(is_units(&records[*at]) && candidates().any(|earlier| earlier + 1 == *at));
        let by_words = candidates().rfind(|at| full(at) && worded(at) && not_units(at));
        let by_numbers = || {
            records
                .get(first_clean)
                .filter(|record| {
                    names_are_numbers(record) || counts_the_columns(record, &records[first_clean + 1..])
                })
                .map(|_| first_clean)
        };
        by_words
            .or_else(by_numbers)
            .or_else(|| candidates().rfind(full))
            .or_else(|| candidates().rfind(worded))
    }

    /// Whether a record among the data is blank or a comment.
    #[inline(always)]
    pub fn passes_over(&self, record: &Fields) -> bool {
        let first = record.unquote(0).unwrap_or_default();
        if matches!(first.first(), Some(b'0'..=b'9' | b'-')) {
            return false;
        }
        let numbered = || {
            self.numeric
                .iter()
                .all(|column| record.get(*column).is_some_and(|field| classify(field).0 != CellKind::Text))
        };
        record.iter().all(|field| text_of(field).is_empty()) || is_comment(first) && !numbered()
    }
}

/// `(kg), (m)` or `s, m/s` under the names.
fn is_units(record: &Record) -> bool {
    let bracketed = |cell: &String| {
        cell.is_empty() || cell.starts_with(['(', '[']) && classify(cell.as_bytes()).0 == CellKind::Text
    };
    let is_unit = |cell: &String| {
        cell.is_empty()
            || cell
                .strip_prefix("1/")
                .unwrap_or(cell)
                .split('/')
                .all(|part| UNITS.contains(&part.trim_end_matches(['²', '³', '2', '3', '^'])))
    };
    record.cells.iter().all(bracketed) || record.cells.iter().all(is_unit)
}

/// `Country, 2015, 2016`, or pandas' `,0,1`.
fn names_are_numbers(record: &Record) -> bool {
    let numbers: Option<Vec<u32>> =
        record.cells[1..record.filled].iter().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| {
        let consecutive =
            numbers.len() > 1 && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        consecutive
            && if record.cells[0].is_empty() {
                numbers[0] == 0
            } else {
                record.kind(0) == CellKind::Text && (1900..2100).contains(&numbers[0])
            }
    })
}

/// pandas' `0,1` above rows of floats, none of which is written without its point.
fn counts_the_columns(record: &Record, below: &[Record]) -> bool {
    let counts = record.cells.iter().zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
    counts && below.len() > 2 && below.iter().flat_map(|row| &row.cells).all(|cell| cell.contains('.'))
}

/// With commas between numbers, a cell too many is more likely a decimal comma than a row name.
fn header_cells(record: &Record, width: usize, extra_cell_is_suspect: bool) -> Vec<String> {
    let mut cells = record.cells[..record.filled.max(width.min(record.cells.len()))].to_vec();
    if cells.len() + 1 == width && !extra_cell_is_suspect {
        cells.insert(0, String::new());
    }
    cells
}

/// NumPy writes its header as a comment.
fn commented_header(record: &Record, width: usize) -> Option<Vec<String>> {
    let bare = record.cells.iter().map(|cell| cell.trim_start_matches(['#', '%', ' ']).to_owned());
    let cells: Vec<String> = bare.filter(|cell| !cell.is_empty()).collect();
    (record.is_comment() && cells.len() == width).then_some(cells)
}

fn unnamed(width: usize) -> (Vec<String>, Vec<bool>) {
    (default_names(width), vec![false; width])
}

/// Distinct names for the columns, and which of them are indexes.
fn named(cells: Vec<String>) -> (Vec<String>, Vec<bool>) {
    let mut taken = HashSet::new();
    let column = |(at, cell): (usize, String)| {
        let folded = text::folded(&cell);
        let index =
            cell.is_empty() || folded.starts_with("unnamed:") || INDEX_NAMES.contains(&folded.as_str());
        let name = if cell.is_empty() { format!("#{}", at + 1) } else { cell };
        (if taken.insert(name.clone()) { name } else { format!("{name}#{}", at + 1) }, index)
    };
    cells.into_iter().enumerate().map(column).unzip()
}
