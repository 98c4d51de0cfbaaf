//! Tables that fit an article's page with no package loaded. A `tabular` cannot break, so a long table
//! becomes several, and so does a wide one, each part with the first column again.
//!
//! Widths are estimates, in digits.

use super::escape;
use std::io::{self, Write};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// With the heading, this leaves room on a page for some text.
const MAX_ROWS_IN_A_PART: usize = 30;
/// The text of a 10-point article is 69 wide, and that of a 12-point one 66.
const TEXT_WIDTH: usize = 65;
/// The room between two columns.
const GAP: usize = 3;
/// How much wider `×10ⁿ` is than `en`.
const POWER_OF_TEN_WIDTH: usize = 3;
/// What fits in a line of `verbatim` at `\footnotesize`.
const VERBATIM_WIDTH: usize = 72;

/// Gathers a table's rows, and writes them a page's worth at a time.
pub(super) struct Tabulars {
    /// The LaTeX of the cells one after another, the headings first.
    source: String,
    /// Where each cell ends in `source`.
    ends: Vec<usize>,
    heading_widths: Vec<usize>,
    /// Of each column's widest cell so far, or its heading.
    widths: Vec<usize>,
}

impl Tabulars {
    pub fn new<'a>(headings: impl Iterator<Item = &'a str>) -> Self {
        let mut source = String::new();
        let mut ends = Vec::new();
        let mut heading_widths = Vec::new();
        for heading in headings {
            source += &escape::latex(heading);
            ends.push(source.len());
            // Letters are about a quarter wider than digits.
            heading_widths.push(heading.width() * 5 / 4);
        }
        Self { source, ends, widths: heading_widths.clone(), heading_widths }
    }

    /// The cells are numbers as the plain table shows them, or words that need no escaping.
    pub fn row(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        let is_part_full = self.ends.len() > MAX_ROWS_IN_A_PART * self.widths.len();
        if is_part_full {
            self.flush(out)?;
        }
        for (cell, widest) in cells.iter().zip(&mut self.widths) {
            let width = write_cell(cell, &mut self.source);
            *widest = width.max(*widest);
            self.ends.push(self.source.len());
        }
        Ok(())
    }

    /// Writes the rows gathered so far, and keeps only the headings.
    pub fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut text = String::with_capacity(2 * self.source.len());
        for group in column_groups(&self.widths) {
            self.write_tabular(group, &mut text);
        }
        self.forget_rows();
        out.write_all(text.as_bytes())
    }

    /// One `tabular`, of the first column and those of `group`.
    fn write_tabular(&self, group: Range<usize>, text: &mut String) {
        let alignments = "r".repeat(1 + group.len());
        text.extend(["\\noindent\\begin{tabular}{", &alignments, "}\n\\hline\n"]);
        for row_start in (0..self.ends.len()).step_by(self.widths.len()) {
            *text += self.cell(row_start);
            for column in group.clone() {
                *text += " & ";
                *text += self.cell(row_start + column);
            }
            *text += " \\\\\n";
            if row_start == 0 {
                *text += "\\hline\n";
            }
        }
        *text += "\\hline\n\\end{tabular}\\par\\medskip\n";
    }

    fn cell(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.source[start..self.ends[index]]
    }

    fn forget_rows(&mut self) {
        let columns = self.widths.len();
        self.source.truncate(self.ends[columns - 1]);
        self.ends.truncate(columns);
        self.widths.clone_from(&self.heading_widths);
    }
}

/// Appends a cell to `source`, a number as mathematics, and returns its width.
fn write_cell(cell: &str, source: &mut String) -> usize {
    // A minus sign is wider than a digit.
    let width = cell.len() + usize::from(cell.starts_with('-'));
    let is_number = cell.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !cell.contains(' ');
    if !is_number {
        *source += cell;
        return width;
    }
    if let Some((digits, exponent)) = cell.split_once('e') {
        source.extend(["$", digits, "\\times10^{", exponent, "}$"]);
        return width + POWER_OF_TEN_WIDTH;
    }
    source.extend(["$", cell, "$"]);
    width
}

/// The columns after the first, in groups that each fit the page beside it.
fn column_groups(widths: &[usize]) -> Vec<Range<usize>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    let mut used = 0;
    for (column, width) in widths.iter().enumerate().skip(1) {
        used += GAP + width;
        match groups.last_mut() {
            Some(group) if used <= TEXT_WIDTH => group.end += 1,
            _ => {
                groups.push(column..column + 1);
                used = widths[0] + width + 2 * GAP;
            }
        }
    }
    groups
}

/// Lines of plain text as they are, folded to the page.
pub(super) fn verbatim(lines: &[String]) -> String {
    let folding = textwrap::Options::new(VERBATIM_WIDTH).subsequent_indent("    ");
    let mut folded = String::new();
    for line in lines {
        // Without backslashes, nothing in the text can end the environment.
        folded += &textwrap::fill(&line.replace('\\', "/"), &folding);
        folded.push('\n');
    }
    format!("{{\\footnotesize\\begin{{verbatim}}\n{folded}\\end{{verbatim}}\n}}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_grouped_to_fit_beside_the_first() {
        assert_eq!(column_groups(&[3, 10, 10, 10, 10, 10, 10]), [1..5, 5..7]);
        assert_eq!(column_groups(&[3, 90, 5]), [1..2, 2..3]);
    }

    #[test]
    fn only_numbers_are_set_as_mathematics() {
        for (cell, expected) in [("-1.5", "$-1.5$"), ("2e-7", r"$2\times10^{-7}$"), ("1 2 3", "1 2 3")] {
            let mut source = String::new();
            write_cell(cell, &mut source);
            assert_eq!(source, expected);
        }
    }

    #[test]
    fn a_long_table_goes_on_under_its_heading_again() {
        let mut out = Vec::new();
        let mut tabulars = Tabulars::new(["t", "x"].into_iter());
        for t in 0..=MAX_ROWS_IN_A_PART {
            tabulars.row(&[t.to_string(), "7".into()], &mut out).unwrap();
        }
        tabulars.flush(&mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        assert_eq!(text.matches("t & x").count(), 2);
        assert!(text.contains("t & x \\\\\n\\hline\n$30$ & $7$ \\\\\n\\hline\n"));
    }

    #[test]
    fn text_cannot_end_its_verbatim_block() {
        assert_eq!(verbatim(&[r"\end{verbatim}".into()]).matches(r"\end{verbatim}").count(), 1);
    }
}
