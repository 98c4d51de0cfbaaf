//! One table in plain text, Markdown, LaTeX or CSV.

use super::Format;
use super::escape::{escaped, spreadsheet_field};
use super::latex::Tabulars;
use crate::message::Locale;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Writes one table. Widths are fixed at the start, so that rows can stream.
pub struct TableWriter {
    layout: TableLayout,
}

enum TableLayout {
    Aligned(AlignedRows),
    Csv,
    Latex(Tabulars),
}

impl TableWriter {
    /// Writes a paragraph of text outside the table.
    pub fn caption(format: Format, locale: Locale, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
        for line in lines {
            let line = escaped(format, locale, line);
            match format {
                Format::Csv => writeln!(out, "{}", spreadsheet_field(&format!("# {line}")))?,
                Format::Markdown | Format::Latex => writeln!(out, "{line}\n")?,
                Format::Table | Format::Json => writeln!(out, "{line}")?,
            }
        }
        if format == Format::Table {
            writeln!(out)?;
        }
        Ok(())
    }

    /// Begins a table. Each column is given as its heading and the width of a typical cell.
    pub fn open(
        format: Format,
        locale: Locale,
        columns: &[(String, usize)],
        out: &mut dyn Write,
    ) -> io::Result<Self> {
        if format == Format::Latex {
            let tabulars = Tabulars::new(columns.iter().map(|(heading, _)| heading.as_str()));
            return Ok(Self { layout: TableLayout::Latex(tabulars) });
        }
        let mut headings = Vec::new();
        let mut widths = Vec::new();
        for (heading, cell_width) in columns {
            let heading = escaped(format, locale, heading);
            widths.push(heading.width().max(*cell_width));
            headings.push(heading);
        }
        if format == Format::Csv {
            write_csv_row(&headings, out)?;
            return Ok(Self { layout: TableLayout::Csv });
        }
        let borders = if format == Format::Markdown { Borders::MARKDOWN } else { Borders::PLAIN };
        let mut rows = AlignedRows { borders, widths, line: Vec::new() };
        rows.write(&headings, out)?;
        if format == Format::Markdown {
            // The colon aligns a column to the right.
            let rule: Vec<String> = rows.widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
            rows.write(&rule, out)?;
        }
        Ok(Self { layout: TableLayout::Aligned(rows) })
    }

    /// The cells are not escaped.
    pub fn row(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        match &mut self.layout {
            TableLayout::Aligned(rows) => rows.write(cells, out),
            TableLayout::Csv => write_csv_row(cells, out),
            TableLayout::Latex(tabulars) => tabulars.row(cells, out),
        }
    }

    pub fn close(self, out: &mut dyn Write) -> io::Result<()> {
        match self.layout {
            TableLayout::Latex(mut tabulars) => tabulars.flush(out),
            TableLayout::Aligned(_) | TableLayout::Csv => Ok(()),
        }
    }
}

fn write_csv_row(cells: &[String], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", cells.join(","))
}

struct Borders {
    left: &'static str,
    between: &'static str,
    right: &'static str,
}

impl Borders {
    const PLAIN: Self = Self { left: "", between: "  ", right: "" };
    const MARKDOWN: Self = Self { left: "| ", between: " | ", right: " |" };
}

/// Rows of text with their cells aligned to the right.
struct AlignedRows {
    borders: Borders,
    widths: Vec<usize>,
    /// Written over from row to row.
    line: Vec<u8>,
}

impl AlignedRows {
    fn write(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        let line = &mut self.line;
        line.clear();
        for (index, (cell, width)) in cells.iter().zip(&self.widths).enumerate() {
            let border = if index == 0 { self.borders.left } else { self.borders.between };
            line.extend(border.bytes());
            // Measuring Unicode is slow, and nearly every cell is ASCII.
            let cell_width = if cell.is_ascii() { cell.len() } else { cell.width() };
            let padding = width.saturating_sub(cell_width);
            line.resize(line.len() + padding, b' ');
            line.extend_from_slice(cell.as_bytes());
        }
        line.extend(self.borders.right.bytes());
        line.truncate(line.trim_ascii_end().len());
        line.push(b'\n');
        out.write_all(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(format: Format, cells: [&str; 2]) -> String {
        let mut out = Vec::new();
        let columns = [("t".to_owned(), 3), ("loss".to_owned(), 2)];
        let mut table = TableWriter::open(format, Locale::default(), &columns, &mut out).unwrap();
        table.row(&cells.map(str::to_owned), &mut out).unwrap();
        table.close(&mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_column_is_as_wide_as_its_heading_or_its_typical_cell() {
        assert_eq!(table(Format::Table, ["1", "−2"]), "  t  loss\n  1    −2\n");
    }

    #[test]
    fn an_empty_last_cell_leaves_no_trailing_spaces() {
        assert_eq!(table(Format::Table, ["1", ""]), "  t  loss\n  1\n");
    }

    #[test]
    fn markdown_has_a_rule_under_the_heading() {
        assert_eq!(table(Format::Markdown, ["1", "2"]), "|   t | loss |\n| --: | ---: |\n|   1 |    2 |\n");
    }
}
