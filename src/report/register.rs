//! A table with a row for each student, in any of the five formats. Its text is the users', and stays text.

use super::escape::{escaped, spreadsheet_field};
use super::{Format, ReportOptions, TableWriter};
use crate::message::text::pad_right;
use crate::message::{Locale, Message, number};
use crate::msg;
use serde_json::{Map, Value, json};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// A score needs no more.
const SHARE_DECIMALS: usize = 4;
const SHARE_DECIMALS_FOR_PEOPLE: usize = 2;

#[derive(Default)]
pub struct Register {
    pub columns: Vec<RegisterColumn>,
    pub rows: Vec<Vec<Field>>,
    /// What is said of the class as a whole.
    pub summary: Vec<Message>,
    /// The same, for JSON.
    pub totals: Map<String, Value>,
}

pub struct RegisterColumn {
    /// Its name in CSV and JSON, the same in every language.
    key: String,
    /// With none, it is too much for a page, and only CSV and JSON have it.
    heading: Option<Message>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Empty,
    Text(Message),
    Count(u64),
    /// From 0 to 1.
    Share(f64),
}

impl RegisterColumn {
    pub fn shown(key: &str, heading: Message) -> Self {
        Self { key: key.to_owned(), heading: Some(heading) }
    }

    pub fn for_spreadsheets(key: &str) -> Self {
        Self { key: key.to_owned(), heading: None }
    }

    /// What every table of marks begins with.
    pub fn of_marks() -> Vec<Self> {
        vec![
            Self::shown("student", msg!("marks-student")),
            Self::shown("score", msg!("marks-score")),
            Self::shown("cause", msg!("marks-cause")),
        ]
    }

    fn heading_in(&self, ReportOptions { format, locale, .. }: ReportOptions) -> Option<String> {
        if format == Format::Csv {
            return Some(spreadsheet_field(&self.key));
        }
        self.heading.as_ref().map(|heading| heading.say(locale.lang))
    }
}

impl Field {
    pub fn text(text: impl Into<Message>) -> Self {
        Self::Text(text.into())
    }

    fn written(&self, ReportOptions { format, locale, .. }: ReportOptions) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) if format == Format::Csv => spreadsheet_field(&text.say(locale.lang)),
            // The braces keep it from being set as a number.
            Self::Text(text) if format == Format::Latex => {
                format!("{{{}}}", escaped(format, locale, &text.say(locale.lang)))
            }
            Self::Text(text) => escaped(format, locale, &text.say(locale.lang)),
            Self::Count(count) => count.to_string(),
            Self::Share(share) if format == Format::Csv => number::full(rounded(*share, SHARE_DECIMALS)),
            Self::Share(share) => {
                number::fixed(rounded(*share, SHARE_DECIMALS_FOR_PEOPLE), SHARE_DECIMALS_FOR_PEOPLE)
            }
        }
    }

    fn to_json(&self, locale: Locale) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Text(text) => text.say(locale.lang).into(),
            Self::Count(count) => json!(count),
            Self::Share(share) => json!(rounded(*share, SHARE_DECIMALS)),
        }
    }
}

/// Only full marks are written as 1.
fn rounded(share: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals as i32);
    let units = (share * scale).round();
    if share < 1.0 { units.min(scale - 1.0) / scale } else { units / scale }
}

impl Register {
    /// Returns what the format has no place for, which is to be said beside it.
    pub fn write(&self, options: ReportOptions, out: &mut dyn Write) -> io::Result<Vec<Message>> {
        let ReportOptions { format, locale, .. } = options;
        if format == Format::Json {
            writeln!(out, "{}", self.to_json(locale))?;
            return Ok(Vec::new());
        }
        self.write_table(options, out)?;
        if format == Format::Csv {
            return Ok(self.summary.clone());
        }
        if !self.summary.is_empty() {
            writeln!(out)?;
            let lines: Vec<String> = self.summary.iter().map(|line| line.say(locale.lang)).collect();
            TableWriter::caption(format, locale, &lines, out)?;
        }
        Ok(Vec::new())
    }

    fn write_table(&self, options: ReportOptions, out: &mut dyn Write) -> io::Result<()> {
        let mut headings = Vec::new();
        let mut rows = vec![Vec::new(); self.rows.len()];
        for (index, column) in self.columns.iter().enumerate() {
            let Some(mut heading) = column.heading_in(options) else { continue };
            let mut cells: Vec<String> = self.rows.iter().map(|row| row[index].written(options)).collect();
            let width = cells.iter().chain([&heading]).map(|cell| cell.width()).max().unwrap_or(0);
            let has_text = self.rows.iter().any(|row| matches!(row[index], Field::Text(_)));
            // A writer aligns to the right, which suits only numbers.
            if has_text && options.format == Format::Table {
                for cell in cells.iter_mut().chain([&mut heading]) {
                    *cell = pad_right(cell, width);
                }
            }
            headings.push((heading, width));
            for (row, cell) in rows.iter_mut().zip(cells) {
                row.push(cell);
            }
        }
        let mut table = TableWriter::open(options.format, options.locale, &headings, out)?;
        for row in rows {
            table.row(&row, out)?;
        }
        table.close(out)
    }

    fn to_json(&self, locale: Locale) -> Value {
        let mut students = Vec::new();
        for row in &self.rows {
            let fields = self.columns.iter().zip(row);
            students.push(Value::Object(
                fields.map(|(column, field)| (column.key.clone(), field.to_json(locale))).collect(),
            ));
        }
        let mut whole = Map::from_iter([("students".to_owned(), students.into())]);
        whole.extend(self.totals.clone());
        whole.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: Format) -> String {
        let register = Register {
            columns: vec![
                RegisterColumn::shown("student", "name".into()),
                RegisterColumn::shown("score", "mark".into()),
                RegisterColumn::for_spreadsheets("=days"),
            ],
            rows: vec![
                vec![Field::text("=1+1|a"), Field::Share(0.999), Field::Count(2)],
                vec![Field::text("Bo"), Field::Empty, Field::Count(0)],
            ],
            ..Register::default()
        };
        let mut out = Vec::new();
        register.write(ReportOptions::new(format, Locale::default()), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_name_stays_text_in_a_spreadsheet_and_in_markdown() {
        assert_eq!(written(Format::Csv), "student,score,'=days\n'=1+1|a,0.999,2\nBo,,0\n");
        assert!(written(Format::Markdown).contains(r"| =1+1\|a | 0.99 |"));
    }

    #[test]
    fn a_table_for_people_has_its_text_on_the_left_and_rounds_nothing_up_to_full_marks() {
        assert_eq!(written(Format::Table), "name    mark\n=1+1|a  0.99\nBo\n");
    }

    #[test]
    fn an_empty_field_is_null_in_json() {
        assert!(written(Format::Json).contains(r#"{"student":"Bo","score":null,"=days":0}"#));
    }
}
