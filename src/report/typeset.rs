//! A run for people to read: plain text, Markdown and LaTeX.

use super::runs::Sink;
use super::{Column, ExtraColumns, Format, ReportOptions, Summary, TableWriter, describe, explain, latex};
use crate::descent::worked::WorkedStep;
use crate::descent::{Row, Stop};
use crate::message::{Charset, number};
use crate::real::Traced;
use crate::setup::Scene;
use std::io::{self, Write};

const MIN_STEP_WIDTH: usize = 3;
const EPOCH_AND_BATCH_WIDTH: usize = 8;
/// How much wider than its digits a column of decimals is, and one of fractions.
const DECIMAL_MARGIN: usize = 7;
const FRACTION_MARGIN: usize = 12;
const MAX_LISTED_BATCH: usize = 4;

/// Writes each run as a caption and a table. A worked step ends the table, and the next row begins another.
pub(super) struct TypesetSink<'a> {
    scene: &'a Scene,
    options: ReportOptions,
    run: usize,
    columns: Vec<Column>,
    /// One for each column, written over from row to row.
    cells: Vec<String>,
    /// None between tables.
    table: Option<TableWriter>,
    out: &'a mut dyn Write,
}

impl<'a> TypesetSink<'a> {
    pub fn new(scene: &'a Scene, options: ReportOptions, out: &'a mut dyn Write) -> Self {
        Self { scene, options, run: 0, columns: Vec::new(), cells: Vec::new(), table: None, out }
    }

    fn width(&self, column: Column) -> usize {
        match column {
            Column::Step => self.scene.plans[self.run].length().to_string().len().max(MIN_STEP_WIDTH),
            Column::Epoch | Column::Batch | Column::Accuracy | Column::HoldoutAccuracy => {
                EPOCH_AND_BATCH_WIDTH
            }
            _ if self.options.fractions => self.options.number_width(FRACTION_MARGIN),
            _ => self.options.number_width(DECIMAL_MARGIN),
        }
    }

    fn open_table(&mut self) -> io::Result<TableWriter> {
        let ReportOptions { format, locale, .. } = self.options;
        let problem = &self.scene.plans[self.run].problem;
        let mut headings = Vec::new();
        for &column in &self.columns {
            headings.push((column.heading(problem).say(locale.lang), self.width(column)));
        }
        TableWriter::open(format, locale, &headings, self.out)
    }

    fn fill_cells(&mut self, row: &Row, exact: Option<&Row<Traced>>) {
        let plan = &self.scene.plans[self.run];
        for (column, text) in self.columns.iter().zip(&mut self.cells) {
            text.clear();
            let Some(value) = column.number(row) else {
                column.write_label(plan, row, MAX_LISTED_BATCH, text);
                continue;
            };
            let fraction = exact.and_then(|exact| column.number(exact)?.short_fraction());
            match fraction {
                Some(fraction) => text.push_str(&fraction),
                None => number::write_cell(value, self.options.digits, text),
            }
        }
    }

    fn write_worked_step(&mut self, row: &Row) -> io::Result<()> {
        let ReportOptions { format, mut locale, fractions, .. } = self.options;
        if format == Format::Latex {
            locale.charset = Charset::Ascii;
        }
        let plan = &self.scene.plans[self.run];
        let lines = explain::lines(
            plan,
            &WorkedStep::new(plan, row, fractions),
            self.options.detail(self.scene.pick(self.run)),
            locale,
        );
        let block = if format == Format::Latex { latex::verbatim(&lines) } else { indented(&lines) };
        writeln!(self.out, "\n{block}")
    }
}

/// Four spaces also make a code block in Markdown.
fn indented(lines: &[String]) -> String {
    let mut block = String::new();
    for line in lines {
        block += format!("    {line}").trim_end();
        block.push('\n');
    }
    block
}

impl Sink for TypesetSink<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        let plan = &self.scene.plans[run];
        self.run = run;
        let problem = &plan.problem;
        self.columns = if problem.network().is_some() && problem.has_many_parameters() {
            Column::condensed(problem, ExtraColumns::of(plan), self.scene.pick(run).parameters)
        } else {
            Column::all(problem.size(), ExtraColumns::of(plan))
        };
        self.cells.resize(self.columns.len(), String::new());
        if run > 0 {
            writeln!(self.out)?;
        }
        let ReportOptions { format, locale, .. } = self.options;
        let caption: Vec<String> = describe::run(self.scene, run, describe::Derivatives::Shown)
            .iter()
            .map(|line| line.say(locale.lang))
            .collect();
        TableWriter::caption(format, locale, &caption, self.out)
    }

    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, is_last: bool) -> io::Result<()> {
        let mut table = match self.table.take() {
            Some(table) => table,
            None => self.open_table()?,
        };
        self.fill_cells(row, exact);
        table.row(&self.cells, self.out)?;
        if is_last {
            return table.close(self.out);
        }
        if self.options.explain {
            table.close(self.out)?;
            return self.write_worked_step(row);
        }
        self.table = Some(table);
        Ok(())
    }

    fn end_run(&mut self, _stop: Stop, summary: &Summary) -> io::Result<()> {
        if self.options.format != Format::Table {
            return Ok(());
        }
        writeln!(self.out)?;
        for sentence in summary.sentences() {
            writeln!(self.out, "{}", self.options.locale.say(&sentence))?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::runs::testing::{HALVING, options, written};

    #[test]
    fn the_heading_is_repeated_after_each_worked_step() {
        let tables = |explain| {
            let text =
                written(&format!("{HALVING} steps=2"), ReportOptions { explain, ..options(Format::Latex) });
            text.matches(r"\begin{tabular}").count()
        };
        assert_eq!(tables(false), 1);
        assert_eq!(tables(true), 3);
    }

    #[test]
    fn an_empty_line_is_not_indented() {
        assert_eq!(indented(&["a".into(), String::new()]), "    a\n\n");
    }
}
