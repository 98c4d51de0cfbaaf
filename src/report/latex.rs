//! Tables that fit an article's page with no package loaded. A `tabular` cannot break, so a long table
//! becomes several, and so does a wide one, each part with the first column again.

use std::io::{self, Write};
use std::ops::Range;

/// With the heading, this leaves room on a page for some text.
const ROWS_IN_A_PART: usize = 30;
/// In digits. The text of a 10-point article is 69 wide, and that of a 12-point one 66.
const TEXT_WIDTH: usize = 65;
/// The room between two columns.
const GAP: usize = 3;
/// What fits in a line of `verbatim` at `\footnotesize`.
const VERBATIM_WIDTH: usize = 72;

pub struct Tabulars {
    /// The cells one after another, the headings first.
    source: String,
    /// Where each cell ends.
    ends: Vec<usize>,
    /// For each column, about how many digits wide its heading is set, and its widest cell so far.
    heading_widths: Vec<usize>,
    widths: Vec<usize>,
}

impl Tabulars {
    /// Each heading is already escaped, and comes with its number of characters.
    pub fn new(headings: impl Iterator<Item = (String, usize)>) -> Self {
        let mut tabulars =
            Self { source: String::new(), ends: Vec::new(), heading_widths: Vec::new(), widths: Vec::new() };
        for (heading, characters) in headings {
            tabulars.source += &heading;
            tabulars.ends.push(tabulars.source.len());
            // Letters are wider than digits.
            tabulars.heading_widths.push(characters * 5 / 4);
        }
        tabulars.widths.clone_from(&tabulars.heading_widths);
        tabulars
    }

    /// The cells are numbers as the plain table shows them, or words that need no escaping.
    pub fn row(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        if self.ends.len() > ROWS_IN_A_PART * self.widths.len() {
            self.flush(out)?;
        }
        for (cell, widest) in cells.iter().zip(&mut self.widths) {
            *widest = add_cell(cell, &mut self.source).max(*widest);
            self.ends.push(self.source.len());
        }
        Ok(())
    }

    pub fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let columns = self.widths.len();
        let cell = |index: usize| {
            &self.source[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
        };
        let mut text = String::with_capacity(2 * self.source.len());
        for group in groups(&self.widths) {
            text += &format!("\\noindent\\begin{{tabular}}{{{}}}\n\\hline\n", "r".repeat(1 + group.len()));
            for first in (0..self.ends.len()).step_by(columns) {
                text += cell(first);
                for column in group.clone() {
                    text += " & ";
                    text += cell(first + column);
                }
                text += if first == 0 { " \\\\\n\\hline\n" } else { " \\\\\n" };
            }
            text += "\\hline\n\\end{tabular}\\par\\medskip\n";
        }
        self.source.truncate(self.ends[columns - 1]);
        self.ends.truncate(columns);
        self.widths.clone_from(&self.heading_widths);
        out.write_all(text.as_bytes())
    }
}

/// Adds a cell to `source`, a number as mathematics, and returns about how many digits wide it is set.
fn add_cell(cell: &str, source: &mut String) -> usize {
    let is_number = cell.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !cell.contains(' ');
    // A minus sign is wider than a digit.
    let width = cell.len() + usize::from(cell.starts_with('-'));
    match cell.split_once('e') {
        _ if !is_number => *source += cell,
        None => source.extend(["$", cell, "$"]),
        Some((digits, exponent)) => {
            source.extend(["$", digits, "\\times10^{", exponent, "}$"]);
            return width + 3;
        }
    }
    width
}

/// The columns after the first, in runs that each fit the page beside it.
fn groups(widths: &[usize]) -> Vec<Range<usize>> {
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

/// Lines of plain text as they are, folded to the page. Without backslashes, nothing in them can end it.
pub fn verbatim(lines: &[String]) -> String {
    let folding = textwrap::Options::new(VERBATIM_WIDTH).subsequent_indent("    ");
    let folded: String =
        lines.iter().map(|line| textwrap::fill(&line.replace('\\', "/"), &folding) + "\n").collect();
    format!("{{\\footnotesize\\begin{{verbatim}}\n{folded}\\end{{verbatim}}\n}}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_grouped_to_fit_beside_the_first() {
        assert_eq!(groups(&[3, 10, 10, 10, 10, 10, 10]), [1..5, 5..7]);
        assert_eq!(groups(&[3, 90, 5]), [1..2, 2..3]);
    }
}
