//! Excel's workbooks, through calamine.

use super::sheet::{CellPosition, SheetCell, SheetText, SheetValue};
use super::{Tab, Workbook};
use crate::data::unreadable;
use crate::message::Result;
use crate::msg;
use calamine::{Data, Range, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use std::collections::HashMap;
use std::io::{Cursor, Read};

const SETTINGS_PATH: &str = "xl/workbook.xml";
const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// An xlsx, xlsb or xls workbook.
pub struct Excel<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    asks_for_recalculation: bool,
}

/// What a number is, by its format, where calamine takes it for a date.
#[derive(Clone, Copy, Debug, PartialEq)]
enum NotADate {
    Amount,
    Duration,
}

impl<'a> Excel<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let opened = calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
        let sheets = opened.map_err(|_| msg!("data-binary"))?;
        Ok(Self { sheets, asks_for_recalculation: asks_for_recalculation(bytes) })
    }
}

fn asks_for_recalculation(bytes: &[u8]) -> bool {
    let Some(settings) = xlsx_settings(bytes) else { return false };
    settings.contains(r#"fullCalcOnLoad="1""#) || settings.contains(r#"fullCalcOnLoad="true""#)
}

fn xlsx_settings(bytes: &[u8]) -> Option<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let settings = archive.by_name(SETTINGS_PATH).ok()?;
    std::io::read_to_string(settings.take(MAX_SETTINGS_BYTES)).ok()
}

impl Workbook for Excel<'_> {
    fn tabs(&mut self) -> Result<Vec<Tab>> {
        let mut tabs = Vec::new();
        for (sheet, position) in self.sheets.sheets_metadata().iter().zip(1..) {
            if sheet.typ == SheetType::WorkSheet {
                let is_visible = sheet.visible == SheetVisible::Visible;
                tabs.push(Tab { name: sheet.name.clone(), position, is_visible });
            }
        }
        Ok(tabs)
    }

    fn sheet(&mut self, name: &str) -> Result<SheetText> {
        let mut sheet = match &mut self.sheets {
            Sheets::Xlsx(workbook) => stream_xlsx_sheet(workbook, name)?,
            other => sheet_from_range(&other.worksheet_range(name).map_err(unreadable)?)?,
        };
        sheet.asks_for_recalculation = self.asks_for_recalculation;
        Ok(sheet)
    }
}

fn stream_xlsx_sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<SheetText> {
    let not_dates = find_not_dates(workbook, name)?;
    let mut sheet = SheetText::default();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        let (row, column) = cell.pos;
        let position = CellPosition { row, column };
        let value = value_of(&cell.value.into(), not_dates.get(&position).copied());
        sheet.push(position, &SheetCell { value, is_formula: cell.formula.is_some() })?;
    }
    Ok(sheet)
}

fn sheet_from_range(range: &Range<Data>) -> Result<SheetText> {
    let mut sheet = SheetText::default();
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, data) in range.used_cells() {
        let position = CellPosition { row: top + row as u32, column: left + column as u32 };
        sheet.push(position, &SheetCell { value: value_of(data, None), is_formula: false })?;
    }
    Ok(sheet)
}

/// The cells whose format only looks like a date's. Most workbooks have no such format, and are not read for it.
fn find_not_dates(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<HashMap<CellPosition, NotADate>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let by_style: Vec<Option<NotADate>> =
        cells.styles().iter().map(|style| not_a_date(&style.number_format.as_ref()?.format_code)).collect();
    let mut found = HashMap::new();
    if by_style.iter().all(Option::is_none) {
        return Ok(found);
    }
    while let Some((row, column, style)) = cells.next_style_id().map_err(unreadable)? {
        if let Some(Some(meaning)) = by_style.get(style) {
            found.insert(CellPosition { row, column }, *meaning);
        }
    }
    Ok(found)
}

fn not_a_date(format: &str) -> Option<NotADate> {
    let outside_quotes: String = format.split('"').step_by(2).collect();
    let outside_brackets: String = outside_quotes.split(['[', ']']).step_by(2).collect();
    let codes = outside_brackets.to_lowercase();
    // The one place for a digit in a date's format is after its seconds.
    let up_to_seconds = codes.split_once("s.0").map_or(codes.as_str(), |(before, _)| before);
    if up_to_seconds.contains(['#', '0']) {
        let has_letters = codes.contains(char::is_alphabetic);
        return has_letters.then_some(NotADate::Amount);
    }
    let is_stopwatch = codes.contains("m:s") && !codes.contains(['h', 'd', 'y']);
    is_stopwatch.then_some(NotADate::Duration)
}

fn value_of(data: &Data, not_a_date: Option<NotADate>) -> SheetValue {
    match (data, not_a_date) {
        (Data::Empty, _) => SheetValue::Empty,
        (Data::Float(number), _) => SheetValue::Number(*number),
        (Data::Int(number), _) => SheetValue::Number(*number as f64),
        (Data::DateTime(time), _) if time.is_duration() => SheetValue::Duration(time.as_f64()),
        (Data::DateTime(time), Some(NotADate::Duration)) => SheetValue::Duration(time.as_f64()),
        (Data::DateTime(time), Some(NotADate::Amount)) => SheetValue::Amount(time.as_f64()),
        (Data::DateTime(_), None) => SheetValue::Date(data.to_string()),
        (other, _) => SheetValue::Text(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_currency_or_a_stopwatch_is_no_date() {
        for format in ["S/ #,##0.00", "Bs 0.00", "0.0 m", "#,##0 km/h"] {
            assert_eq!(not_a_date(format), Some(NotADate::Amount), "{format}");
        }
        for format in ["mm:ss", "mm:ss.00"] {
            assert_eq!(not_a_date(format), Some(NotADate::Duration), "{format}");
        }
        for format in ["dd/mm/yyyy", "[$-409]h:mm:ss.000 AM/PM", "d \"de\" mmmm \"2020\"", "0.00"] {
            assert_eq!(not_a_date(format), None, "{format}");
        }
    }
}
