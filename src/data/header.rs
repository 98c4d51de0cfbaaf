//! Finds, in the first records of a file, its title, its header and where the data begins.

use super::cell::{CellKind, classify, text_of};
use super::fields::{Fields, SPACES};
use super::names::ColumnNames;
use super::record::{Record, begins_comment};
use crate::message::Result;
use crate::msg;
use std::ops::Range;

#[rustfmt::skip]
const UNITS: [&str; 30] = [
    "s", "ms", "min", "h", "mm", "cm", "m", "km", "mg", "g", "kg", "ml", "mL", "L", "N", "J", "W", "V", "A", "mA", "K", "°C",
    "Pa", "Hz", "%", "$", "R$", "€", "USD", "EUR",
];
/// The numbers that are taken for years in a header.
const YEARS: Range<u32> = 1900..2100;

/// What the top of a file says about its table.
pub struct HeaderLayout {
    pub columns: ColumnNames,
    pub has_header: bool,
    /// The lines above the data that are neither the header nor comments.
    pub title_lines: Vec<u32>,
    pub first_data_line: u32,
    numeric_columns: Vec<usize>,
}

impl HeaderLayout {
    pub fn find(records: &[Record], separator: u8) -> Result<Self> {
        if records.is_empty() {
            return Err(msg!("data-empty").into());
        }
        let body = records_with_numbers(records);
        let pattern = RowPattern::of(&body, separator).ok_or_else(|| msg!("data-no-rows"))?;
        let header = pattern.find_header(records);
        let data_start = pattern.find_data_start(records, header);
        let above_data = &records[..data_start];
        let header_cells = match header {
            Some(at) => Some(pattern.header_cells(&records[at])),
            None => above_data.last().and_then(|record| commented_header(record, pattern.width)),
        };
        let has_header = header_cells.is_some();
        let columns = match header_cells {
            Some(cells) => ColumnNames::from_header(cells),
            None => ColumnNames::generated(widest_shared_width(&body).max(pattern.width)),
        };
        Ok(Self {
            columns,
            has_header,
            title_lines: title_lines(above_data, header),
            first_data_line: records.get(data_start).map_or(u32::MAX, |record| record.line),
            numeric_columns: pattern.numeric_columns,
        })
    }

    pub fn width(&self) -> usize {
        self.columns.names.len()
    }

    /// Whether a record among the data is to be passed over.
    #[inline(always)]
    pub fn is_blank_or_comment(&self, fields: &Fields) -> bool {
        let first = fields.unquote(0).unwrap_or_default();
        if matches!(first.first(), Some(b'0'..=b'9' | b'-')) {
            return false;
        }
        if fields.iter().all(|field| text_of(field).is_empty()) {
            return true;
        }
        // `#1 seller,2,1900` is data.
        begins_comment(first) && !self.fits_numeric_columns(fields)
    }

    fn fits_numeric_columns(&self, fields: &Fields) -> bool {
        let is_not_text = |field: &[u8]| classify(field).kind != CellKind::Text;
        self.numeric_columns.iter().all(|column| fields.get(*column).is_some_and(is_not_text))
    }
}

/// The records that may be data. Comments count only if nothing else does: rows may be named `#1`, `#2`.
fn records_with_numbers(records: &[Record]) -> Vec<&Record> {
    let with_numbers = records.iter().filter(|record| record.has_number());
    let uncommented: Vec<&Record> = with_numbers.clone().filter(|record| !record.is_comment()).collect();
    if !uncommented.is_empty() {
        return uncommented;
    }
    with_numbers.filter(|record| record.cells[0].len() > 1).collect()
}

/// The most cells that a record fills, among the widths that all records have room for.
fn widest_shared_width(body: &[&Record]) -> usize {
    let room = body.iter().map(|record| record.cells.len()).min().unwrap_or(0);
    body.iter().map(|record| record.filled).filter(|filled| *filled <= room).max().unwrap_or(0)
}

fn title_lines(above_data: &[Record], header: Option<usize>) -> Vec<u32> {
    let mut lines = Vec::new();
    for (at, record) in above_data.iter().enumerate() {
        if Some(at) != header && !record.is_comment() {
            lines.push(record.line);
        }
    }
    lines
}

/// What a file's usual row of data looks like.
struct RowPattern {
    separator: u8,
    width: usize,
    numeric_columns: Vec<usize>,
}

impl RowPattern {
    /// None if there are no records.
    fn of(body: &[&Record], separator: u8) -> Option<Self> {
        let rows_of_width = |width: usize| body.iter().filter(|record| record.filled == width).count();
        let widths = body.iter().map(|record| record.filled);
        let width = widths.max_by_key(|width| (rows_of_width(*width), *width))?;
        let numeric_columns = (0..width).filter(|column| is_mostly_numbers(body, *column)).collect();
        Some(Self { separator, width, numeric_columns })
    }

    fn has_text_in_numeric_column(&self, record: &Record) -> bool {
        self.numeric_columns.iter().any(|column| record.kind(*column) == CellKind::Text)
    }

    fn has_number_in_numeric_column(&self, record: &Record) -> bool {
        self.numeric_columns.iter().any(|column| record.kind(*column).is_number())
    }

    fn has_words_instead_of_numbers(&self, record: &Record) -> bool {
        self.has_text_in_numeric_column(record) && !self.has_number_in_numeric_column(record)
    }

    /// Data, perhaps with typos: no text among its numbers begins with a letter.
    fn is_data(&self, record: &Record) -> bool {
        let is_number_or_typo = |column: &usize| {
            record.kind(*column) != CellKind::Text
                || record.cells[*column].starts_with(|c: char| !c.is_alphabetic())
        };
        let is_comment = record.is_comment() && self.numeric_columns.contains(&0);
        !is_comment
            && self.has_number_in_numeric_column(record)
            && record.cells.len() >= self.width
            && self.numeric_columns.iter().all(is_number_or_typo)
    }

    fn is_clean_data(&self, record: &Record) -> bool {
        self.is_data(record) && !self.has_text_in_numeric_column(record)
    }

    fn could_be_header(&self, record: &Record) -> bool {
        // R writes no name above its row names.
        let min_names = self.width - 1;
        // Any title splits at spaces.
        let max_names = if self.separator == SPACES { self.width } else { usize::MAX };
        let fits =
            (min_names..=max_names).contains(&record.filled) && record.cells.len() >= self.width.min(2);
        let has_column_called_hash = record.cells[0] == "#" && record.filled == self.width;
        fits && (!record.is_comment() || has_column_called_hash) && !self.is_data(record)
    }

    /// The header's place among the records. Of several that would do, it is the one nearest the data.
    fn find_header(&self, records: &[Record]) -> Option<usize> {
        let first_clean =
            records.iter().position(|record| self.is_clean_data(record)).unwrap_or(records.len());
        let candidates: Vec<usize> =
            (0..first_clean).filter(|at| self.could_be_header(&records[*at])).collect();
        let nearest = |test: &dyn Fn(usize) -> bool| candidates.iter().copied().rfind(|at| test(*at));
        let is_full = |at: usize| records[at].filled >= self.width;
        let has_words = |at: usize| self.has_words_instead_of_numbers(&records[at]);
        let is_units_row = |at: usize| is_units(&records[at]) && at > 0 && candidates.contains(&(at - 1));

        if let Some(at) = nearest(&|at| is_full(at) && has_words(at) && !is_units_row(at)) {
            return Some(at);
        }
        if let [record, below @ ..] = &records[first_clean..]
            && (names_are_numbers(record) || counts_the_columns(record, below))
        {
            return Some(first_clean);
        }
        nearest(&is_full).or_else(|| nearest(&has_words))
    }

    /// The place among the records of the first that is data.
    fn find_data_start(&self, records: &[Record], header: Option<usize>) -> usize {
        match header {
            Some(at) if records.get(at + 1).is_some_and(is_units) => at + 2,
            Some(at) => at + 1,
            None => records.iter().position(|record| self.is_data(record)).unwrap_or(records.len()),
        }
    }

    /// The header's cells, with an empty one above row names.
    fn header_cells(&self, header: &Record) -> Vec<String> {
        let count = header.filled.max(self.width.min(header.cells.len()));
        let mut cells = header.cells[..count].to_vec();
        // With commas between numbers, a cell too many is more likely a decimal comma than a row name.
        let may_be_decimal_comma = self.separator == b',' && self.numeric_columns.first() == Some(&0);
        if count + 1 == self.width && !may_be_decimal_comma {
            cells.insert(0, String::new());
        }
        cells
    }
}

fn is_mostly_numbers(body: &[&Record], column: usize) -> bool {
    let numbers = body.iter().filter(|record| record.kind(column).is_number()).count();
    let texts = body.iter().filter(|record| record.kind(column) == CellKind::Text).count();
    numbers > 0 && numbers >= texts
}

/// `(kg), (m)` or `s, m/s` under the names.
fn is_units(record: &Record) -> bool {
    let mut filled = record.cells.iter().filter(|cell| !cell.is_empty());
    filled.clone().all(|cell| is_bracketed_text(cell)) || filled.all(|cell| is_unit(cell))
}

fn is_bracketed_text(cell: &str) -> bool {
    cell.starts_with(['(', '[']) && classify(cell.as_bytes()).kind == CellKind::Text
}

/// `kg`, `m/s²` or `1/s`.
fn is_unit(cell: &str) -> bool {
    let mut factors = cell.strip_prefix("1/").unwrap_or(cell).split('/');
    factors.all(|factor| UNITS.contains(&factor.trim_end_matches(['²', '³', '2', '3', '^'])))
}

/// `Country, 2015, 2016`, or pandas' `,0,1`.
fn names_are_numbers(record: &Record) -> bool {
    let numbers: Option<Vec<u32>> =
        record.cells[1..record.filled].iter().map(|cell| cell.parse().ok()).collect();
    let Some(numbers) = numbers else { return false };
    let are_consecutive = numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    if numbers.len() < 2 || !are_consecutive {
        return false;
    }
    if record.cells[0].is_empty() {
        return numbers[0] == 0;
    }
    record.kind(0) == CellKind::Text && YEARS.contains(&numbers[0])
}

/// pandas' `0,1` above rows of floats, none of which is written without its point.
fn counts_the_columns(record: &Record, below: &[Record]) -> bool {
    let counts_from_zero = record.cells.iter().zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
    let mut cells_below = below.iter().flat_map(|row| &row.cells);
    counts_from_zero && below.len() > 2 && cells_below.all(|cell| cell.contains('.'))
}

/// NumPy writes its header as a comment.
fn commented_header(record: &Record, width: usize) -> Option<Vec<String>> {
    let unmarked = record.cells.iter().map(|cell| cell.trim_start_matches(['#', '%', ' ']));
    let names: Vec<String> = unmarked.filter(|name| !name.is_empty()).map(String::from).collect();
    (record.is_comment() && names.len() == width).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::record::csv_records;

    fn layout_of(text: &str) -> HeaderLayout {
        HeaderLayout::find(&csv_records(text), b',').unwrap()
    }

    #[test]
    fn a_title_is_not_the_header() {
        let layout = layout_of("Sales\n\narea,price\n1,2\n3,4\n");
        assert_eq!(layout.columns.names, ["area", "price"]);
        assert_eq!(layout.title_lines, [1]);
    }

    #[test]
    fn units_under_the_names_are_neither_header_nor_data() {
        let layout = layout_of("time,speed\ns,m/s\n1,2\n3,4\n");
        assert_eq!(layout.columns.names, ["time", "speed"]);
        assert_eq!(layout.first_data_line, 3);
    }

    #[test]
    fn a_mistyped_first_row_is_data() {
        let layout = layout_of("6o,2\n3,4\n5,6\n");
        assert!(!layout.has_header);
        assert_eq!(layout.first_data_line, 1);
    }

    #[test]
    fn consecutive_years_are_names() {
        assert_eq!(layout_of("land,2015,2016\nA,1,2\nB,3,5\n").columns.names, ["land", "2015", "2016"]);
    }

    #[test]
    fn a_comment_just_above_the_data_can_be_the_header() {
        assert_eq!(layout_of("# mass,force\n1,2\n3,4\n").columns.names, ["mass", "force"]);
    }

    #[test]
    fn row_names_need_no_name_above_them() {
        assert_eq!(layout_of("a,b\nAna,1,2\nBo,3,4\n").columns.names, ["#1", "a", "b"]);
    }

    #[test]
    fn words_alone_are_no_table() {
        let error = HeaderLayout::find(&csv_records("a,b\nc,d\n"), b',').err();
        assert_eq!(error, Some(msg!("data-no-rows").into()));
    }
}
