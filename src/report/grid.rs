//! One table in plain text, Markdown, LaTeX or CSV.

use super::Format;
use super::escape::{escaped, spreadsheet_field};
use super::latex::Tabulars;
use crate::message::Locale;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Writes one table. Widths are fixed at the start, so that rows can stream.
pub struct Grid {
    format: Format,
    widths: Vec<usize>,
    line: Vec<u8>,
    /// LaTeX is written a page's worth at a time.
    tabulars: Option<Tabulars>,
}

impl Grid {
    /// Writes the heading of columns, each given with the width of its usual cell.
    pub fn open(
        format: Format,
        locale: Locale,
        columns: &[(String, usize)],
        out: &mut dyn Write,
    ) -> io::Result<Self> {
        let headings: Vec<String> =
            columns.iter().map(|(heading, _)| escaped(format, locale, heading)).collect();
        let mut grid = Self {
            format,
            line: Vec::new(),
            tabulars: None,
            widths: headings
                .iter()
                .zip(columns)
                .map(|(heading, column)| heading.width().max(column.1))
                .collect(),
        };
        if format == Format::Latex {
            let widths = columns.iter().map(|(heading, _)| heading.width());
            grid.tabulars = Some(Tabulars::new(headings.into_iter().zip(widths)));
            return Ok(grid);
        }
        grid.row(&headings, out)?;
        if format == Format::Markdown {
            grid.row(&grid.widths.iter().map(|width| "-".repeat(width - 1) + ":").collect::<Vec<_>>(), out)?;
        }
        Ok(grid)
    }

    pub fn row(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        if let Some(tabulars) = &mut self.tabulars {
            return tabulars.row(cells, out);
        }
        let [opening, between, closing] = match self.format {
            Format::Markdown => ["| ", " | ", " |"],
            Format::Csv => return writeln!(out, "{}", cells.join(",")),
            _ => ["", "  ", ""],
        };
        let line = &mut self.line;
        line.clear();
        for (index, (cell, width)) in cells.iter().zip(&self.widths).enumerate() {
            line.extend((if index == 0 { opening } else { between }).bytes());
            let padding = width.saturating_sub(if cell.is_ascii() { cell.len() } else { cell.width() });
            line.resize(line.len() + padding, b' ');
            line.extend_from_slice(cell.as_bytes());
        }
        line.extend(closing.bytes());
        line.truncate(line.trim_ascii_end().len());
        line.push(b'\n');
        out.write_all(line)
    }

    pub fn close(self, out: &mut dyn Write) -> io::Result<()> {
        self.tabulars.map_or(Ok(()), |mut tabulars| tabulars.flush(out))
    }

    /// Writes a paragraph of text outside the table.
    pub fn caption(format: Format, locale: Locale, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
        for line in lines.iter().map(|line| escaped(format, locale, line)) {
            match format {
                Format::Csv => writeln!(out, "{}", spreadsheet_field(&format!("# {line}")))?,
                Format::Markdown | Format::Latex => writeln!(out, "{line}\n")?,
                _ => writeln!(out, "{line}")?,
            }
        }
        if format == Format::Table { writeln!(out) } else { Ok(()) }
    }
}
