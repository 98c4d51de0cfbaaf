//! Tables for people to read: plain text, Markdown and LaTeX.

use super::{Column, Columns, Format, Options, Sink, Summary, describe, explain};
use crate::descent::worked::Worked;
use crate::descent::{Row, Stop};
use crate::message::text::{SUBSCRIPTS, SUPERSCRIPTS};
use crate::message::{Repertoire, Voice, number};
use crate::real::Traced;
use crate::setup::Scene;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Writes one table. Widths are fixed at the start, so that rows can stream.
pub struct Grid {
    format: Format,
    widths: Vec<usize>,
}

impl Grid {
    /// Writes the heading of columns, each given with the width of its usual cell.
    pub fn open(
        format: Format,
        voice: Voice,
        columns: &[(String, usize)],
        out: &mut dyn Write,
    ) -> io::Result<Self> {
        let headings: Vec<String> =
            columns.iter().map(|(heading, _)| escaped(format, voice, heading)).collect();
        let grid = Self {
            format,
            widths: headings
                .iter()
                .zip(columns)
                .map(|(heading, column)| heading.width().max(column.1))
                .collect(),
        };
        if format == Format::Latex {
            writeln!(out, "\\begin{{tabular}}{{{}}}\n\\hline", "r".repeat(columns.len()))?;
        }
        grid.row(&headings, out)?;
        match format {
            Format::Latex => writeln!(out, "\\hline")?,
            Format::Markdown => grid
                .row(&grid.widths.iter().map(|width| "-".repeat(width - 1) + ":").collect::<Vec<_>>(), out)?,
            _ => {}
        }
        Ok(grid)
    }

    pub fn row(&self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        let [opening, between, closing] = match self.format {
            Format::Markdown => ["| ", " | ", " |"],
            Format::Latex => ["", " & ", " \\\\"],
            Format::Csv => return writeln!(out, "{}", cells.join(",")),
            _ => ["", "  ", ""],
        };
        let mut line = String::with_capacity(24 * cells.len());
        for (index, (cell, width)) in cells.iter().zip(&self.widths).enumerate() {
            line += if index == 0 { opening } else { between };
            line.extend(std::iter::repeat_n(
                ' ',
                width.saturating_sub(if cell.is_ascii() { cell.len() } else { cell.width() }),
            ));
            line += cell;
        }
        line += closing;
        writeln!(out, "{}", line.trim_end())
    }

    pub fn close(self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == Format::Latex { writeln!(out, "\\hline\n\\end{{tabular}}") } else { Ok(()) }
    }

    /// Writes a paragraph of text outside the table.
    pub fn caption(format: Format, voice: Voice, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
        for line in lines.iter().map(|line| escaped(format, voice, line)) {
            match format {
                Format::Csv => writeln!(out, "{}", super::text_field(&format!("# {line}")))?,
                Format::Markdown | Format::Latex => writeln!(out, "{line}\n")?,
                _ => writeln!(out, "{line}")?,
            }
        }
        if format == Format::Table { writeln!(out) } else { Ok(()) }
    }
}

/// `text` as it must be written in `format` to stay text.
pub fn escaped(format: Format, voice: Voice, text: &str) -> String {
    match format {
        Format::Markdown => text
            .chars()
            .flat_map(|c| "\\`*_[]<>|#&$~!".contains(c).then_some('\\').into_iter().chain([c]))
            .collect(),
        Format::Latex => text.chars().map(latex).collect::<String>().replace("$$", ""),
        _ => voice.spell(text),
    }
}

fn latex(c: char) -> String {
    let digit = |digits: [char; 10]| digits.iter().position(|digit| *digit == c);
    let greek = crate::formula::names::GREEK.iter().find(|(name, letter)| *letter == c && *name != "omicron");
    let symbol = match c {
        '#' | '%' | '&' | '_' | '{' | '}' => return format!("\\{c}"),
        '$' => return "\\textdollar{}".into(),
        '\\' => return "\\textbackslash{}".into(),
        '~' => return "\\textasciitilde{}".into(),
        '^' => return "\\textasciicircum{}".into(),
        '<' | '>' | '|' => return format!("${c}$"),
        '∇' => "\\nabla ",
        '∂' => "\\partial ",
        'Σ' => "\\Sigma ",
        '−' => "-",
        '·' => "\\cdot ",
        '≤' => "\\le ",
        '≥' => "\\ge ",
        '‖' => "\\Vert ",
        _ if c.is_ascii() || c.is_alphabetic() && ('À'..='ÿ').contains(&c) => return c.into(),
        _ => {
            return match (greek, digit(SUPERSCRIPTS), digit(SUBSCRIPTS)) {
                (Some((name, _)), ..) => format!("$\\{name} $"),
                (_, Some(digit), _) => format!("\\textsuperscript{{{digit}}}"),
                (.., Some(digit)) => format!("\\textsubscript{{{digit}}}"),
                _ => Repertoire::Ascii.spell(&c.to_string()).chars().map(latex).collect(),
            };
        }
    };
    format!("${symbol}$")
}

pub struct Typeset<'a> {
    scene: &'a Scene,
    options: Options,
    run: usize,
    columns: Columns,
    /// None between tables.
    grid: Option<Grid>,
    out: &'a mut dyn Write,
}

impl<'a> Typeset<'a> {
    pub fn new(scene: &'a Scene, options: Options, out: &'a mut dyn Write) -> Self {
        Self { scene, options, run: 0, columns: Columns(Vec::new()), grid: None, out }
    }

    fn open_grid(&mut self) -> io::Result<Grid> {
        let (plan, Options { format, voice, digits, fractions, .. }) =
            (&self.scene.plans[self.run], self.options);
        let width = |column: &Column| match column {
            Column::Step => plan.length().to_string().len().max(3),
            Column::Epoch | Column::Batch => 8,
            _ => digits.max(4) + if fractions { 12 } else { 7 },
        };
        let columns: Vec<_> = self
            .columns
            .0
            .iter()
            .map(|column| (column.heading(&plan.problem).say(voice.lang), width(column)))
            .collect();
        Grid::open(format, voice, &columns, self.out)
    }

    fn explain(&mut self, row: &Row) -> io::Result<()> {
        let (plan, Options { format, voice, fractions, .. }) = (&self.scene.plans[self.run], self.options);
        let voice = Voice {
            repertoire: if format == Format::Latex { Repertoire::Ascii } else { voice.repertoire },
            ..voice
        };
        let [opening, closing] =
            if format == Format::Latex { ["\\begin{verbatim}\n", "\\end{verbatim}\n"] } else { ["", ""] };
        // Indented, it is also a Markdown code block; without backslashes, nothing in it ends LaTeX's.
        let lines = explain::lines(
            plan,
            &Worked::new(plan, row, fractions),
            explain::Detail { fractions, hidden: false },
            voice,
        );
        let indented: String = lines
            .iter()
            .map(|line| format!("    {}", line.replace('\\', "/")).trim_end().to_owned() + "\n")
            .collect();
        writeln!(self.out, "\n{opening}{indented}{closing}")
    }
}

impl Sink for Typeset<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        let (plan, Options { format, voice, .. }) = (&self.scene.plans[run], self.options);
        (self.run, self.columns) =
            (run, Columns::new(plan.problem.size(), plan.has_batches(), plan.rate_varies()));
        if run > 0 {
            writeln!(self.out)?;
        }
        let lines: Vec<String> =
            describe::run(self.scene, run).iter().map(|line| line.say(voice.lang)).collect();
        Grid::caption(format, voice, &lines, self.out)
    }

    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, last: bool) -> io::Result<()> {
        let grid = match self.grid.take() {
            Some(grid) => grid,
            None => self.open_grid()?,
        };
        let (plan, options) = (&self.scene.plans[self.run], self.options);
        let cell = |column: &Column| {
            let Some(value) = column.number(row) else { return column.label(plan, row, 4) };
            let fraction = exact.and_then(|exact| column.number(exact)?.short_fraction());
            let text = fraction.unwrap_or_else(|| number::cell(value, options.digits));
            if options.format == Format::Latex { latex_number(&text) } else { text }
        };
        grid.row(&self.columns.0.iter().map(cell).collect::<Vec<_>>(), self.out)?;
        match (last, options.explain) {
            (false, false) => self.grid = Some(grid),
            (true, _) => grid.close(self.out)?,
            (false, true) => grid.close(self.out).and_then(|()| self.explain(row))?,
        }
        Ok(())
    }

    fn end_run(&mut self, _: Stop, summary: &Summary) -> io::Result<()> {
        if self.options.format == Format::Table {
            writeln!(self.out)?;
            summary
                .sentences()
                .iter()
                .try_for_each(|sentence| writeln!(self.out, "{}", self.options.voice.say(sentence)))?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn latex_number(text: &str) -> String {
    match text.split_once('e') {
        Some((mantissa, exponent)) => format!("${mantissa}\\times10^{{{exponent}}}$"),
        None => format!("${text}$"),
    }
}
