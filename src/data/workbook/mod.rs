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

pub fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xd0\xcf\x11\xe0")
}

trait Workbook {
    fn tabs(&mut self) -> Result<Vec<Tab>>;
    fn sheet(&mut self, name: &str) -> Result<SheetText>;
}

/// A sheet of cells, as opposed to a chart.
struct Tab {
    name: String,
    /// Among all the workbook's sheets, from 1.
    position: usize,
    is_visible: bool,
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    match ods::Ods::open(bytes) {
        Some(workbook) => Ok(Box::new(workbook)),
        None => Ok(Box::new(excel::Excel::open(bytes)?)),
    }
}

pub fn read(bytes: &[u8], part: TablePart) -> Result<Table> {
    let mut workbook = open(bytes)?;
    let tabs = workbook.tabs()?;
    if let Some(wanted) = part.sheet {
        let tab = named(&tabs, wanted)?;
        return table_of(&workbook.sheet(&tab.name)?, tab, part.skip);
    }
    let (tab, sheet) = default_sheet(workbook.as_mut(), &tabs, part.may_be_hidden)?;
    table_of(&sheet, tab, part.skip)
}

/// The first visible sheet with a table; failing that, the first that may have one, or just the first.
fn default_sheet<'a>(
    workbook: &mut dyn Workbook,
    tabs: &'a [Tab],
    may_be_hidden: bool,
) -> Result<(&'a Tab, SheetText)> {
    let mut best: Option<(&Tab, SheetText)> = None;
    let is_candidate = |tab: &&Tab| tab.is_visible || may_be_hidden && tab.position == 1;
    for tab in tabs.iter().filter(is_candidate).take(MAX_SHEETS_TRIED) {
        let sheet = workbook.sheet(&tab.name).map_err(|error| within_sheet(error, &tab.name))?;
        if sheet.has_a_table() {
            return Ok((tab, sheet));
        }
        if best.as_ref().is_none_or(|(_, best)| sheet.may_have_a_table() && !best.may_have_a_table()) {
            best = Some((tab, sheet));
        }
    }
    best.ok_or_else(|| msg!("data-empty").into())
}

/// The text of the default sheet.
pub fn first_table_as_text(bytes: &[u8]) -> Result<String> {
    let mut workbook = open(bytes)?;
    let tabs = workbook.tabs()?;
    let (_, sheet) = default_sheet(workbook.as_mut(), &tabs, false)?;
    match sheet.uncomputed().first() {
        Some((column, line)) => Err(uncomputed(*column, *line)),
        None => Ok(sheet.text),
    }
}

fn table_of(sheet: &SheetText, tab: &Tab, skip: u64) -> Result<Table> {
    let mut formulas = sheet.uncomputed();
    formulas.retain(|(_, line)| u64::from(*line) > skip);
    let likelier_cause = |error| formulas.first().map_or(error, |(column, line)| uncomputed(*column, *line));
    let read = delimited::read(sheet.text.as_bytes(), Some(b'\t'), skip);
    let mut table = read.map_err(|error| within_sheet(likelier_cause(error), &tab.name))?;
    if let Some(form) = &mut table.file {
        form.sheet = Some(tab.name.clone());
        form.is_hidden_sheet = !tab.is_visible;
        form.former_dates = sheet.former_dates.iter().copied().collect();
        form.has_durations = sheet.has_durations;
        form.uncomputed = formulas;
    }
    Ok(table)
}

fn within_sheet(error: Error, name: &str) -> Error {
    error.within(msg!("data-in-sheet", sheet = name))
}

pub(super) fn uncomputed(column: usize, line: u32) -> Error {
    msg!("data-uncomputed", line = u64::from(line), column = column + 1).into()
}

fn named<'a>(tabs: &'a [Tab], wanted: &str) -> Result<&'a Tab> {
    let by_name = tabs.iter().find(|tab| text::folded(&tab.name) == text::folded(wanted));
    let found = by_name.or_else(|| tabs.iter().find(|tab| wanted.parse() == Ok(tab.position)));
    found.ok_or_else(|| {
        let names = || tabs.iter().map(|tab| tab.name.as_str());
        Error::from(msg!("data-no-sheet", name = wanted, sheets = Message::list(names())))
            .suggest(wanted, names())
    })
}
