//! One sheet of an Excel or OpenDocument workbook, as tab-separated text for the one reader of tables.

use super::{MOST_CELLS, too_large, unreadable};
use crate::message::{Error, Message, Result, text};
use crate::msg;
use calamine::{Data, Reader, Sheets};
use std::io::{Cursor, Write};

pub fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn sheet_as_text(bytes: Vec<u8>, wanted: Option<&str>) -> Result<Vec<u8>> {
    let opened = calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice()));
    let mut workbook = opened.map_err(|_| Error::from(msg!("data-binary")))?;
    let name = sheet_name(&workbook.sheet_names(), wanted)?;
    let mut sheet = Sheet { text: Vec::new(), row: 0, column: 0, widest: 0 };
    if let Sheets::Xlsx(workbook) = &mut workbook {
        // Cell by cell, so that one far-flung cell cannot ask for a huge grid.
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            sheet.put(cell.get_position(), &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, value)| {
            sheet.put((top + row as u32, left + column as u32), value)
        })?;
    }
    Ok(sheet.text)
}

fn sheet_name(names: &[String], wanted: Option<&str>) -> Result<String> {
    let Some(wanted) = wanted else { return names.first().cloned().ok_or_else(|| msg!("data-empty").into()) };
    let by_position = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    names
        .iter()
        .find(|name| text::folded(name) == text::folded(wanted))
        .or_else(by_position)
        .cloned()
        .ok_or_else(|| {
            let error = Error::from(msg!("data-no-sheet", name = wanted, sheets = Message::list(names)));
            error.suggest(wanted, names.iter().map(String::as_str))
        })
}

struct Sheet {
    text: Vec<u8>,
    /// The cell at which the text ends.
    row: u32,
    column: u32,
    widest: u32,
}

impl Sheet {
    fn put(&mut self, (row, column): (u32, u32), value: &Data) -> Result<()> {
        if *value == Data::Empty {
            return Ok(());
        }
        self.widest = self.widest.max(column);
        if (u64::from(row) + 1) * (u64::from(self.widest) + 1) > MOST_CELLS {
            return Err(too_large());
        }
        if row > self.row {
            self.text.extend(std::iter::repeat_n(b'\n', (row - self.row) as usize));
            (self.row, self.column) = (row, 0);
        }
        self.text.extend(std::iter::repeat_n(b'\t', column.saturating_sub(self.column) as usize));
        self.column = column;
        let written = match value {
            // With an exponent, 1.125 cannot be taken for thousands.
            Data::Float(number) if number.fract() != 0.0 => write!(self.text, "{number}e0"),
            Data::Float(_) | Data::Int(_) => write!(self.text, "{value}"),
            Data::DateTime(_) => write!(self.text, "date:{value}"),
            other => write!(
                self.text,
                "\"{}\"",
                other.to_string().replace('"', "\"\"").replace(['\n', '\r', '\0'], " ")
            ),
        };
        written.map_err(unreadable)
    }
}
