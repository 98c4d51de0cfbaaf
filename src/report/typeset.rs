//! A run for people to read: plain text, Markdown and LaTeX.

use super::{Column, Columns, Format, Grid, Options, Sink, Summary, describe, explain, latex};
use crate::descent::worked::Worked;
use crate::descent::{Row, Stop};
use crate::message::{Charset, Locale, number};
use crate::real::Traced;
use crate::setup::Scene;
use std::io::{self, Write};

pub struct Typeset<'a> {
    scene: &'a Scene,
    options: Options,
    run: usize,
    columns: Columns,
    /// One for each column, written over from row to row.
    cells: Vec<String>,
    /// None between tables.
    grid: Option<Grid>,
    out: &'a mut dyn Write,
}

impl<'a> Typeset<'a> {
    pub fn new(scene: &'a Scene, options: Options, out: &'a mut dyn Write) -> Self {
        Self { scene, options, run: 0, columns: Columns(Vec::new()), cells: Vec::new(), grid: None, out }
    }

    fn open_grid(&mut self) -> io::Result<Grid> {
        let (plan, Options { format, locale, digits, fractions, .. }) =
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
            .map(|column| (column.heading(&plan.problem).say(locale.lang), width(column)))
            .collect();
        Grid::open(format, locale, &columns, self.out)
    }

    fn explain(&mut self, row: &Row) -> io::Result<()> {
        let (plan, Options { format, locale, fractions, .. }) = (&self.scene.plans[self.run], self.options);
        let locale = Locale {
            charset: if format == Format::Latex { Charset::Ascii } else { locale.charset },
            ..locale
        };
        let lines = explain::lines(plan, &Worked::new(plan, row, fractions), self.options.detail(), locale);
        if format == Format::Latex {
            return writeln!(self.out, "\n{}", latex::verbatim(&lines));
        }
        // Indented, it is also a Markdown code block.
        let indented: String =
            lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
        writeln!(self.out, "\n{indented}")
    }
}

impl Sink for Typeset<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        let (plan, Options { format, locale, .. }) = (&self.scene.plans[run], self.options);
        (self.run, self.columns) =
            (run, Columns::new(plan.problem.size(), plan.has_batches(), plan.rate_varies()));
        if run > 0 {
            writeln!(self.out)?;
        }
        let lines: Vec<String> =
            describe::run(self.scene, run).iter().map(|line| line.say(locale.lang)).collect();
        Grid::caption(format, locale, &lines, self.out)
    }

    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, last: bool) -> io::Result<()> {
        let mut grid = match self.grid.take() {
            Some(grid) => grid,
            None => self.open_grid()?,
        };
        let (plan, options) = (&self.scene.plans[self.run], self.options);
        self.cells.resize(self.columns.0.len(), String::new());
        for (column, text) in self.columns.0.iter().zip(&mut self.cells) {
            text.clear();
            let Some(value) = column.number(row) else {
                *text += &column.label(plan, row, 4);
                continue;
            };
            match exact.and_then(|exact| column.number(exact)?.short_fraction()) {
                Some(fraction) => *text += &fraction,
                None => number::write_cell(value, options.digits, text),
            }
        }
        grid.row(&self.cells, self.out)?;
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
                .try_for_each(|sentence| writeln!(self.out, "{}", self.options.locale.say(sentence)))?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
