//! OpenDocument spreadsheets, read as a stream. calamine builds a whole grid for them, in which one far
//! cell costs gigabytes.

use super::sheet::{SheetText, SheetValue};
use super::{Tab, Workbook};
use crate::data::{MAX_BYTES, unreadable};
use crate::message::Result;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor, Read};
use zip::ZipArchive;

const CONTENT: &str = "content.xml";

pub struct Ods<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Whether its times are times of day. Found together with the tabs.
    has_only_clocks: bool,
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
}

fn repeats(tag: &BytesStart, name: &str) -> u64 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1)
}

impl<'a> Ods<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        archive.index_for_name(CONTENT)?;
        Some(Self { archive, has_only_clocks: false })
    }

    /// Hands `visit` each event until it returns false. An empty element comes as a start and an end.
    fn walk(&mut self, mut visit: impl FnMut(&Event) -> Result<bool>) -> Result<()> {
        let content = self.archive.by_name(CONTENT).map_err(unreadable)?;
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(content.take(MAX_BYTES)));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            let event = reader.read_event_into(&mut buffer).map_err(unreadable)?;
            if event == Event::Eof || !visit(&event)? {
                return Ok(());
            }
            buffer.clear();
        }
    }
}

impl Workbook for Ods<'_> {
    fn tabs(&mut self) -> Result<Vec<Tab>> {
        let mut tabs = Vec::new();
        let mut style = None;
        let mut hidden_styles = Vec::new();
        let mut has_clocks = false;
        let mut has_durations = false;
        self.walk(|event| {
            let Event::Start(tag) = event else { return Ok(true) };
            let is_false = |name: &str| attribute(tag, name).as_deref() == Some("false");
            match tag.name().as_ref() {
                "style:style" => style = attribute(tag, "style:name"),
                "style:table-properties" if is_false("table:display") => hidden_styles.extend(style.take()),
                "number:time-style" => has_durations |= is_false("number:truncate-on-overflow"),
                "number:hours" => has_clocks = true,
                "table:table" => tabs.push(Tab {
                    name: attribute(tag, "table:name").unwrap_or_default(),
                    position: tabs.len() + 1,
                    is_visible: attribute(tag, "table:style-name")
                        .is_none_or(|own| !hidden_styles.contains(&own)),
                }),
                _ => {}
            }
            Ok(true)
        })?;
        self.has_only_clocks = has_clocks && !has_durations;
        Ok(tabs)
    }

    fn sheet(&mut self, name: &str) -> Result<SheetText> {
        let mut rows = SheetBuilder { has_only_clocks: self.has_only_clocks, ..SheetBuilder::default() };
        let mut is_inside = false;
        self.walk(|event| {
            match event {
                Event::End(tag) if is_inside && tag.name().as_ref() == "table:table" => return Ok(false),
                _ if is_inside => rows.take(event)?,
                Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                    is_inside = attribute(tag, "table:name").unwrap_or_default() == name;
                }
                _ => {}
            }
            Ok(true)
        })?;
        Ok(rows.sheet)
    }
}

/// Equal cells side by side.
struct Span {
    first_column: u64,
    count: u64,
    value: SheetValue,
    is_formula: bool,
}

/// Gathers the events of one table into a sheet.
#[derive(Default)]
struct SheetBuilder {
    sheet: SheetText,
    has_only_clocks: bool,
    row: u64,
    row_repeats: u64,
    column: u64,
    spans: Vec<Span>,
    /// Whether text now goes into the last span. A comment's does not.
    is_in_text_cell: bool,
    is_in_comment: bool,
    is_in_paragraph: bool,
}

impl SheetBuilder {
    fn take(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table-row" => self.row_repeats = repeats(tag, "table:number-rows-repeated"),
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
        let given = self.given_value(tag);
        self.is_in_text_cell =
            given.is_none() && attribute(tag, "office:value-type").as_deref() == Some("string");
        let value = given.unwrap_or(if self.is_in_text_cell {
            SheetValue::Text(String::new())
        } else {
            SheetValue::Empty
        });
        let is_formula = attribute(tag, "table:formula").is_some();
        let count = repeats(tag, "table:number-columns-repeated");
        if value != SheetValue::Empty || is_formula {
            self.spans.push(Span { first_column: self.column, count, value, is_formula });
        }
        self.column = self.column.saturating_add(count);
    }

    fn given_value(&self, tag: &BytesStart) -> Option<SheetValue> {
        if let Some(number) = attribute(tag, "office:value") {
            return Some(number.parse().map_or(SheetValue::Text(number), SheetValue::Number));
        }
        if let Some(time) = attribute(tag, "office:time-value") {
            return Some(match days(&time) {
                Some(days) if !self.has_only_clocks => SheetValue::Duration(days),
                _ => SheetValue::Date(time),
            });
        }
        let text = attribute(tag, "office:string-value").filter(|text| !text.is_empty());
        let text = text.or_else(|| attribute(tag, "office:boolean-value"));
        text.map(SheetValue::Text).or_else(|| attribute(tag, "office:date-value").map(SheetValue::Date))
    }

    fn add_text(&mut self, more: &str) {
        let is_wanted = self.is_in_text_cell && self.is_in_paragraph && !self.is_in_comment;
        if let (true, Some(Span { value: SheetValue::Text(text), .. })) = (is_wanted, self.spans.last_mut()) {
            *text += more;
        }
    }

    fn end_row(&mut self) -> Result<()> {
        let end = self.row.saturating_add(self.row_repeats);
        if let Some(last) = self.spans.last() {
            let length =
                |span: &Span| if let SheetValue::Text(text) = &span.value { text.len() as u64 } else { 1 };
            let bytes = self
                .spans
                .iter()
                .map(|span| span.count.saturating_mul(length(span)))
                .fold(0, u64::saturating_add);
            self.sheet.make_room(
                end,
                last.first_column.saturating_add(last.count),
                bytes.saturating_mul(self.row_repeats),
            )?;
            for row in self.row..end {
                for span in &self.spans {
                    for column in span.first_column..span.first_column + span.count {
                        self.sheet.put((row as u32, column as u32), &span.value, span.is_formula)?;
                    }
                }
            }
        }
        self.spans.clear();
        self.row = end;
        self.column = 0;
        Ok(())
    }
}

/// An ISO 8601 duration, such as `PT1H30M`, in days.
fn days(duration: &str) -> Option<f64> {
    let unsigned = duration.trim_start_matches('-');
    let (date, time) = unsigned.strip_prefix('P')?.split_once('T').unwrap_or((&unsigned[1..], ""));
    let mut seconds =
        if date.is_empty() { 0.0 } else { 86_400.0 * date.strip_suffix('D')?.parse::<f64>().ok()? };
    let mut rest = time;
    for (letter, unit) in [('H', 3_600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, later)) = rest.split_once(letter) {
            seconds += unit * count.parse::<f64>().ok()?;
            rest = later;
        }
    }
    Some(seconds / 86_400.0 * if unsigned == duration { 1.0 } else { -1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_in_days() {
        let read = ["PT36H00M00S", "P1DT6H", "-PT21600.0S", "P2D", "soon", ""].map(days);
        assert_eq!(read, [Some(1.5), Some(1.25), Some(-0.25), Some(2.0), None, None]);
    }
}
