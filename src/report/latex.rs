//! Tables that fit an article's page with no package loaded. A `tabular` cannot break, so a long table
//! becomes several, and so does a wide one, each part with the first column again.

use super::escape::latex_number;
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

/// A cell as LaTeX, with about how many digits wide it is set.
#[derive(Clone)]
pub struct Cell {
    pub source: String,
    pub width: usize,
}

impl Cell {
    /// A number as the plain table shows it, or any other cell that needs no escaping.
    pub fn of(text: &str) -> Self {
        let is_number = text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && !text.contains(' ');
        let mut source = text.to_owned();
        if is_number {
            latex_number(&mut source);
        }
        // A minus sign is wider than a digit, and "e" becomes "× 10".
        Self {
            source,
            width: text.len()
                + usize::from(text.starts_with('-'))
                + if is_number && text.contains('e') { 3 } else { 0 },
        }
    }
}

pub struct Tabulars {
    headings: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Tabulars {
    pub fn new(headings: Vec<Cell>) -> Self {
        Self { headings, rows: Vec::new() }
    }

    pub fn row(&mut self, cells: Vec<Cell>, out: &mut dyn Write) -> io::Result<()> {
        if self.rows.len() == ROWS_IN_A_PART {
            self.flush(out)?;
        }
        self.rows.push(cells);
        Ok(())
    }

    pub fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let width = |column: usize| {
            self.rows.iter().chain([&self.headings]).map(|row| row[column].width).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.headings.len()).map(width).collect();
        let mut text = String::new();
        for group in groups(&widths) {
            text += &format!("\\noindent\\begin{{tabular}}{{{}}}\n\\hline\n", "r".repeat(1 + group.len()));
            add_line(&self.headings, &group, &mut text);
            text += "\\hline\n";
            for row in &self.rows {
                add_line(row, &group, &mut text);
            }
            text += "\\hline\n\\end{tabular}\\par\\medskip\n";
        }
        self.rows.clear();
        out.write_all(text.as_bytes())
    }
}

fn add_line(cells: &[Cell], group: &Range<usize>, text: &mut String) {
    *text += &cells[0].source;
    for cell in &cells[group.clone()] {
        *text += " & ";
        *text += &cell.source;
    }
    *text += " \\\\\n";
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
