//! OpenDocument spreadsheets, read as a stream. calamine builds a whole grid for them, in which one far
//! cell costs gigabytes.

use super::sheet::{CellPosition, SheetCell, SheetText, SheetValue};
use super::{Tab, Workbook};
use crate::data::{MAX_BYTES, unreadable};
use crate::message::Result;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor, Read};
use std::ops::ControlFlow;
use zip::ZipArchive;

const CONTENT_PATH: &str = "content.xml";
const SECONDS_PER_DAY: f64 = 86_400.0;

/// An OpenDocument workbook.
pub struct Ods<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Whether its times are times of day rather than durations. Found together with the tabs.
    has_only_clock_times: bool,
}

impl<'a> Ods<'a> {
    /// None if the bytes are of another format.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        archive.index_for_name(CONTENT_PATH)?;
        Some(Self { archive, has_only_clock_times: false })
    }

    /// Hands `visit` each event until it breaks. An empty element comes as a start and an end.
    fn visit_events(&mut self, mut visit: impl FnMut(&Event) -> Result<ControlFlow<()>>) -> Result<()> {
        let content = self.archive.by_name(CONTENT_PATH).map_err(unreadable)?;
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(content.take(MAX_BYTES)));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            let event = reader.read_event_into(&mut buffer).map_err(unreadable)?;
            if event == Event::Eof || visit(&event)?.is_break() {
                return Ok(());
            }
            buffer.clear();
        }
    }
}

impl Workbook for Ods<'_> {
    fn tabs(&mut self) -> Result<Vec<Tab>> {
        let mut scan = TabScan::default();
        self.visit_events(|event| {
            if let Event::Start(tag) = event {
                scan.read_tag(tag);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.has_only_clock_times = scan.has_format_with_hours && !scan.has_duration_format;
        Ok(scan.tabs)
    }

    fn sheet(&mut self, name: &str) -> Result<SheetText> {
        let mut builder =
            SheetBuilder { has_only_clock_times: self.has_only_clock_times, ..SheetBuilder::default() };
        let mut is_inside = false;
        self.visit_events(|event| {
            match event {
                Event::End(tag) if is_inside && tag.name().as_ref() == "table:table" => {
                    return Ok(ControlFlow::Break(()));
                }
                _ if is_inside => builder.read_event(event)?,
                Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                    is_inside = attribute(tag, "table:name").unwrap_or_default() == name;
                }
                _ => {}
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(builder.sheet)
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
}

fn has_attribute(tag: &BytesStart, name: &str, value: &str) -> bool {
    attribute(tag, name).as_deref() == Some(value)
}

fn repeat_count(tag: &BytesStart, name: &str) -> u64 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// Gathers a document's tabs, and what its styles say about them.
#[derive(Default)]
struct TabScan {
    tabs: Vec<Tab>,
    current_style: Option<String>,
    hidden_styles: Vec<String>,
    has_format_with_hours: bool,
    has_duration_format: bool,
}

impl TabScan {
    fn read_tag(&mut self, tag: &BytesStart) {
        match tag.name().as_ref() {
            "style:style" => self.current_style = attribute(tag, "style:name"),
            "style:table-properties" if has_attribute(tag, "table:display", "false") => {
                if let Some(style) = self.current_style.take() {
                    self.hidden_styles.push(style);
                }
            }
            "number:time-style" if has_attribute(tag, "number:truncate-on-overflow", "false") => {
                self.has_duration_format = true;
            }
            "number:hours" => self.has_format_with_hours = true,
            "table:table" => {
                let name = attribute(tag, "table:name").unwrap_or_default();
                let style = attribute(tag, "table:style-name");
                let is_visible = style.is_none_or(|style| !self.hidden_styles.contains(&style));
                self.tabs.push(Tab { name, position: self.tabs.len() + 1, is_visible });
            }
            _ => {}
        }
    }
}

/// Equal cells side by side.
struct RepeatedCell {
    first_column: u64,
    count: u64,
    cell: SheetCell,
}

impl RepeatedCell {
    fn end_column(&self) -> u64 {
        self.first_column.saturating_add(self.count)
    }

    /// A low estimate of their length as text.
    fn min_bytes(&self) -> u64 {
        let each = match &self.cell.value {
            SheetValue::Text(text) => text.len() as u64,
            _ => 1,
        };
        self.count.saturating_mul(each)
    }
}

/// Gathers the events of one table into a sheet.
#[derive(Default)]
struct SheetBuilder {
    sheet: SheetText,
    has_only_clock_times: bool,
    row: u64,
    row_repeats: u64,
    column: u64,
    /// The cells of the current row so far, without the empty ones.
    row_cells: Vec<RepeatedCell>,
    /// Whether the current cell's value is the text of its paragraphs. A comment's are not part of it.
    is_in_text_cell: bool,
    is_in_comment: bool,
    is_in_paragraph: bool,
}

impl SheetBuilder {
    fn read_event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table-row" => self.row_repeats = repeat_count(tag, "table:number-rows-repeated"),
                "table:table-cell" | "table:covered-table-cell" => self.begin_cell(tag),
                "office:annotation" => self.is_in_comment = true,
                "text:p" => self.is_in_paragraph = true,
                "text:s" | "text:tab" | "text:line-break" => self.add_text(" "),
                _ => {}
            },
            Event::End(tag) => match tag.name().as_ref() {
                "table:table-row" => self.end_row()?,
                "office:annotation" => self.is_in_comment = false,
                "text:p" => {
                    self.add_text(" ");
                    self.is_in_paragraph = false;
                }
                _ => {}
            },
            Event::Text(text) => self.add_text(&text.xml10_content()),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(unreadable)? {
                Some(character) => self.add_text(&character.to_string()),
                None => self.add_text(resolve_predefined_entity(&entity.xml10_content()).unwrap_or_default()),
            },
            _ => {}
        }
        Ok(())
    }

    fn begin_cell(&mut self, tag: &BytesStart) {
        let given = self.value_in_attributes(tag);
        self.is_in_text_cell = given.is_none() && has_attribute(tag, "office:value-type", "string");
        let value = match given {
            Some(value) => value,
            None if self.is_in_text_cell => SheetValue::Text(String::new()),
            None => SheetValue::Empty,
        };
        let is_formula = attribute(tag, "table:formula").is_some();
        let count = repeat_count(tag, "table:number-columns-repeated");
        if value != SheetValue::Empty || is_formula {
            let cell = SheetCell { value, is_formula };
            self.row_cells.push(RepeatedCell { first_column: self.column, count, cell });
        }
        self.column = self.column.saturating_add(count);
    }

    fn value_in_attributes(&self, tag: &BytesStart) -> Option<SheetValue> {
        if let Some(number) = attribute(tag, "office:value") {
            return Some(number.parse().map_or(SheetValue::Text(number), SheetValue::Number));
        }
        if let Some(time) = attribute(tag, "office:time-value") {
            return Some(match duration_in_days(&time) {
                Some(days) if !self.has_only_clock_times => SheetValue::Duration(days),
                _ => SheetValue::Date(time),
            });
        }
        if let Some(text) = attribute(tag, "office:string-value").filter(|text| !text.is_empty()) {
            return Some(SheetValue::Text(text));
        }
        if let Some(boolean) = attribute(tag, "office:boolean-value") {
            return Some(SheetValue::Text(boolean));
        }
        attribute(tag, "office:date-value").map(SheetValue::Date)
    }

    fn add_text(&mut self, more: &str) {
        let is_part_of_value = self.is_in_text_cell && self.is_in_paragraph && !self.is_in_comment;
        if is_part_of_value
            && let Some(last) = self.row_cells.last_mut()
            && let SheetValue::Text(text) = &mut last.cell.value
        {
            *text += more;
        }
    }

    fn end_row(&mut self) -> Result<()> {
        let next_row = self.row.saturating_add(self.row_repeats);
        if let Some(last) = self.row_cells.last() {
            let row_bytes = self.row_cells.iter().map(RepeatedCell::min_bytes).fold(0, u64::saturating_add);
            self.sheet.refuse_too_large(
                next_row,
                last.end_column(),
                row_bytes.saturating_mul(self.row_repeats),
            )?;
            for row in self.row..next_row {
                self.write_row(row as u32)?;
            }
        }
        self.row_cells.clear();
        self.row = next_row;
        self.column = 0;
        Ok(())
    }

    fn write_row(&mut self, row: u32) -> Result<()> {
        for repeated in &self.row_cells {
            for column in repeated.first_column..repeated.end_column() {
                self.sheet.push(CellPosition { row, column: column as u32 }, &repeated.cell)?;
            }
        }
        Ok(())
    }
}

/// An ISO 8601 duration, such as `PT1H30M`, in days.
fn duration_in_days(duration: &str) -> Option<f64> {
    let sign = if duration.starts_with('-') { -1.0 } else { 1.0 };
    let period = duration.trim_start_matches('-').strip_prefix('P')?;
    let (days, mut time) = period.split_once('T').unwrap_or((period, ""));
    let mut seconds = 0.0;
    if !days.is_empty() {
        seconds = SECONDS_PER_DAY * days.strip_suffix('D')?.parse::<f64>().ok()?;
    }
    for (letter, unit_in_seconds) in [('H', 3_600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, rest)) = time.split_once(letter) {
            seconds += unit_in_seconds * count.parse::<f64>().ok()?;
            time = rest;
        }
    }
    Some(seconds / SECONDS_PER_DAY * sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of_rows(xml: &str) -> String {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut builder = SheetBuilder::default();
        loop {
            match reader.read_event().unwrap() {
                Event::Eof => return builder.sheet.text,
                event => builder.read_event(&event).unwrap(),
            }
        }
    }

    #[test]
    fn repeated_rows_and_cells_are_written_out() {
        let xml = r#"<table:table-row table:number-rows-repeated="2">
            <table:table-cell/><table:table-cell office:value="7" table:number-columns-repeated="2"/>
        </table:table-row>"#;
        assert_eq!(text_of_rows(xml), "\t7\t7\n\t7\t7");
    }

    #[test]
    fn a_comment_is_not_part_of_its_cell() {
        let xml = r#"<table:table-row><table:table-cell office:value-type="string">
            <office:annotation><text:p>check this</text:p></office:annotation><text:p>R&amp;D</text:p>
        </table:table-cell></table:table-row>"#;
        assert_eq!(text_of_rows(xml), "\"R&D \"");
    }

    #[test]
    fn durations_are_read_in_days() {
        let read = ["PT36H00M00S", "P1DT6H", "-PT21600.0S", "P2D", "soon", ""].map(duration_in_days);
        assert_eq!(read, [Some(1.5), Some(1.25), Some(-0.25), Some(2.0), None, None]);
    }
}
