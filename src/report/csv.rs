//! CSV, with every digit.

use super::escape::spreadsheet_field;
use super::runs::Sink;
use super::{Column, ExtraColumns, Summary};
use crate::descent::{Row, Stop};
use crate::real::Traced;
use crate::setup::Scene;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::mem::discriminant;

/// Writes all the runs as one table. In a race, its first column names the run, and a run leaves blank the
/// parameters that only others have.
pub(super) struct CsvSink<'a> {
    scene: &'a Scene,
    headings: Vec<(Column, String)>,
    /// What this run has under each heading.
    columns: Vec<Option<Column>>,
    run: usize,
    /// What each line of this run begins with.
    prefix: String,
    line: String,
    out: &'a mut dyn Write,
}

impl<'a> CsvSink<'a> {
    pub fn new(scene: &'a Scene, out: &'a mut dyn Write) -> Self {
        let mut headings: Vec<(Column, String)> = Vec::new();
        let mut known = HashSet::new();
        for run in 0..scene.plans.len() {
            for (column, key) in keyed_columns(scene, run) {
                if known.insert((discriminant(&column), key.clone())) {
                    headings.push((column, key));
                }
            }
        }
        // Each run's own parameters stay together, in their order.
        headings.sort_by_key(|(column, _)| match column {
            Column::Theta(_) => Column::Theta(0),
            Column::Gradient(_) => Column::Gradient(0),
            other => *other,
        });
        Self { scene, headings, columns: Vec::new(), run: 0, prefix: String::new(), line: String::new(), out }
    }

    fn is_race(&self) -> bool {
        self.scene.plans.len() > 1
    }

    fn write_header(&mut self) -> io::Result<()> {
        let mut keys = Vec::new();
        if self.is_race() {
            keys.push("run".to_owned());
        }
        for (_, key) in &self.headings {
            keys.push(spreadsheet_field(key));
        }
        writeln!(self.out, "{}", keys.join(","))
    }
}

fn keyed_columns(scene: &Scene, run: usize) -> impl Iterator<Item = (Column, String)> {
    let problem = scene.problem_of(run);
    let batches = scene.plans.iter().any(|plan| plan.has_batches());
    let columns =
        Column::all(problem.size(), ExtraColumns { batches, rate: true, holdout: problem.has_holdout() });
    columns.into_iter().map(|column| (column, column.key(problem)))
}

impl Sink for CsvSink<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        self.run = run;
        let own: HashMap<_, Column> = keyed_columns(self.scene, run)
            .map(|(column, key)| ((discriminant(&column), key), column))
            .collect();
        self.columns = self
            .headings
            .iter()
            .map(|(column, key)| own.get(&(discriminant(column), key.clone())).copied())
            .collect();
        if self.is_race() {
            self.prefix = spreadsheet_field(&self.scene.labels[run]) + ",";
        }
        if run == 0 {
            self.write_header()?;
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, _exact: Option<&Row<Traced>>, _is_last: bool) -> io::Result<()> {
        let plan = &self.scene.plans[self.run];
        let line = &mut self.line;
        line.clone_from(&self.prefix);
        for column in &self.columns {
            if let Some(column) = column {
                match column.number(row) {
                    Some(value) => line.push_str(zmij::Buffer::new().format(value)),
                    None => column.write_label(plan, row, usize::MAX, line),
                }
            }
            line.push(',');
        }
        line.pop();
        line.push('\n');
        self.out.write_all(line.as_bytes())
    }

    fn end_run(&mut self, _stop: Stop, _summary: &Summary) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use crate::report::Format;
    use crate::report::runs::testing::{HALVING, options, written};

    #[test]
    fn a_row_has_the_step_theta_the_gradient_the_loss_and_the_rate() {
        let csv = written(&format!("{HALVING} steps=1"), options(Format::Csv));
        assert_eq!(csv, "t,x,gradient,loss,lr\n0,8.0,16.0,64.0,0.25\n1,4.0,8.0,16.0,0.25\n");
    }
}
