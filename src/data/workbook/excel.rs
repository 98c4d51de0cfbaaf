//! Excel's workbooks, through calamine.

use super::sheet::{SheetText, SheetValue};
use super::{Tab, Workbook};
use crate::data::unreadable;
use crate::message::Result;
use crate::msg;
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use std::collections::HashMap;
use std::io::{Cursor, Read};

pub struct Excel<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    is_stale: bool,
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
        Ok(Self { sheets, is_stale: asks_to_be_recalculated(bytes) == Some(true) })
    }
}

fn asks_to_be_recalculated(bytes: &[u8]) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let settings = std::io::read_to_string(archive.by_name("xl/workbook.xml").ok()?.take(1 << 20)).ok()?;
    Some(settings.contains(r#"fullCalcOnLoad="1""#) || settings.contains(r#"fullCalcOnLoad="true""#))
}

impl Workbook for Excel<'_> {
    fn tabs(&mut self) -> Result<Vec<Tab>> {
        let sheets = self
            .sheets
            .sheets_metadata()
            .iter()
            .zip(1..)
            .filter(|(sheet, _)| sheet.typ == SheetType::WorkSheet);
        let tab = |(sheet, position): (&calamine::Sheet, usize)| Tab {
            name: sheet.name.clone(),
            position,
            is_visible: sheet.visible == SheetVisible::Visible,
        };
        Ok(sheets.map(tab).collect())
    }

    fn sheet(&mut self, name: &str) -> Result<SheetText> {
        let mut sheet = SheetText::default();
        sheet.is_stale = self.is_stale;
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            let not_dates = not_dates(workbook, name)?;
            let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
                let value = value_of(&cell.value.into(), not_dates.get(&cell.pos).copied());
                sheet.put(cell.pos, &value, cell.formula.is_some())?;
            }
        } else {
            let range = self.sheets.worksheet_range(name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                sheet.put((top + row as u32, left + column as u32), &value_of(data, None), false)?;
            }
        }
        Ok(sheet)
    }
}

/// The cells whose format only looks like a date's. Most workbooks have no such format, and are not read for it.
fn not_dates(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<HashMap<(u32, u32), NotADate>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let formats = cells.styles().iter().map(|style| not_a_date(&style.number_format.as_ref()?.format_code));
    let formats: Vec<Option<NotADate>> = formats.collect();
    let mut found = HashMap::new();
    if formats.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id().map_err(unreadable)? {
            found.extend(formats.get(style).copied().flatten().map(|kind| ((row, column), kind)));
        }
    }
    Ok(found)
}

fn not_a_date(format: &str) -> Option<NotADate> {
    let unquoted: String = format.split('"').step_by(2).collect();
    let bare: String = unquoted.split(['[', ']']).step_by(2).collect::<String>().to_lowercase();
    // The one place for a digit in a date's format is after its seconds.
    let whole_seconds = bare.split_once("s.0").map_or(bare.as_str(), |(before, _)| before);
    if whole_seconds.contains(['#', '0']) {
        bare.contains(char::is_alphabetic).then_some(NotADate::Amount)
    } else {
        (bare.contains("m:s") && !bare.contains(['h', 'd', 'y'])).then_some(NotADate::Duration)
    }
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
