//! One sheet of an Excel or OpenDocument workbook, as tab-separated text for the one reader of tables.

mod excel;
mod ods;
mod sheet;

use super::{Table, TablePart, delimited};
use crate::message::{Error, Message, Result, text};
use crate::msg;
use sheet::SheetText;

/// The default sheet is looked for among so many.
const MAX_SHEETS_TRIED: usize = 32;
/// How xlsx and ods files begin.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How xls files begin.
const OLE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A workbook of any format.
trait Workbook {
    fn tabs(&mut self) -> Result<Vec<Tab>>;
    fn sheet(&mut self, name: &str) -> Result<SheetText>;
}

/// A sheet of cells, as opposed to a chart, before it is read.
struct Tab {
    name: String,
    /// Among all the workbook's sheets, from 1.
    position: usize,
    is_visible: bool,
}

pub fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(ZIP_SIGNATURE) || head.starts_with(OLE_SIGNATURE)
}

pub fn read(bytes: &[u8], part: TablePart) -> Result<Table> {
    let mut workbook = open(bytes)?;
    let tabs = workbook.tabs()?;
    if let Some(wanted) = part.sheet {
        let tab = find_tab(&tabs, wanted)?;
        return table_of(&workbook.sheet(&tab.name)?, tab, part.skip);
    }
    let (tab, sheet) = default_sheet(workbook.as_mut(), &tabs, part)?;
    table_of(&sheet, tab, part.skip)
}

/// The text of the default sheet.
pub fn first_table_as_text(bytes: &[u8]) -> Result<String> {
    let mut workbook = open(bytes)?;
    let tabs = workbook.tabs()?;
    let (_, sheet) = default_sheet(workbook.as_mut(), &tabs, TablePart::default())?;
    match sheet.uncomputed_formulas().first() {
        Some(formula) => Err(formula.error()),
        None => Ok(sheet.text),
    }
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    match ods::Ods::open(bytes) {
        Some(workbook) => Ok(Box::new(workbook)),
        None => Ok(Box::new(excel::Excel::open(bytes)?)),
    }
}

/// A sheet by name, in any letter case, or by position from 1.
fn find_tab<'a>(tabs: &'a [Tab], wanted: &str) -> Result<&'a Tab> {
    let by_name = tabs.iter().find(|tab| text::folded(&tab.name) == text::folded(wanted));
    let by_position = tabs.iter().find(|tab| wanted.parse() == Ok(tab.position));
    if let Some(tab) = by_name.or(by_position) {
        return Ok(tab);
    }
    let names = tabs.iter().map(|tab| tab.name.as_str());
    let error = Error::from(msg!("data-no-sheet", name = wanted, sheets = Message::list(names.clone())));
    Err(error.suggest(wanted, names))
}

/// The first visible sheet with a table; failing that, the first that may have one, or just the first.
fn default_sheet<'a>(
    workbook: &mut dyn Workbook,
    tabs: &'a [Tab],
    part: TablePart,
) -> Result<(&'a Tab, SheetText)> {
    let is_candidate = |tab: &&Tab| tab.is_visible || (part.may_be_hidden && tab.position == 1);
    let mut fallback: Option<(&Tab, SheetText)> = None;
    for tab in tabs.iter().filter(is_candidate).take(MAX_SHEETS_TRIED) {
        let sheet = workbook.sheet(&tab.name).map_err(|error| within_sheet(error, tab))?;
        if sheet.has_a_table() {
            return Ok((tab, sheet));
        }
        let is_better = match &fallback {
            Some((_, earlier)) => sheet.may_have_a_table() && !earlier.may_have_a_table(),
            None => true,
        };
        if is_better {
            fallback = Some((tab, sheet));
        }
    }
    fallback.ok_or_else(|| msg!("data-empty").into())
}

fn table_of(sheet: &SheetText, tab: &Tab, skip: u64) -> Result<Table> {
    let mut uncomputed = sheet.uncomputed_formulas();
    uncomputed.retain(|formula| u64::from(formula.line) > skip);
    let mut table = match delimited::read(sheet.text.as_bytes(), Some(b'\t'), skip) {
        Ok(table) => table,
        Err(error) => {
            let likeliest_cause = uncomputed.first().map_or(error, |formula| formula.error());
            return Err(within_sheet(likeliest_cause, tab));
        }
    };
    if let Some(file) = &mut table.file {
        file.sheet = Some(tab.name.clone());
        file.is_hidden_sheet = !tab.is_visible;
        file.former_dates = sheet.former_dates.iter().copied().collect();
        file.has_durations = sheet.has_durations;
        file.uncomputed_formulas = uncomputed;
    }
    Ok(table)
}

fn within_sheet(error: Error, tab: &Tab) -> Error {
    error.within(msg!("data-in-sheet", sheet = &tab.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of(wanted: &str) -> Option<usize> {
        let tab = |name: &str, position| Tab { name: name.to_owned(), position, is_visible: true };
        let tabs = [tab("Notes", 1), tab("Sales", 2), tab("1", 3)];
        find_tab(&tabs, wanted).ok().map(|tab| tab.position)
    }

    #[test]
    fn a_sheet_is_found_by_name_in_any_case_or_by_position() {
        assert_eq!(position_of("SALES"), Some(2));
        assert_eq!(position_of("2"), Some(2));
        assert_eq!(position_of("4"), None);
    }

    #[test]
    fn a_name_comes_before_a_position() {
        assert_eq!(position_of("1"), Some(3));
    }
}
