//! CSV, with every digit.

use super::escape::spreadsheet_field;
use super::{Column, Columns, Sink, Summary};
use crate::descent::{Row, Stop};
use crate::real::Traced;
use crate::setup::Scene;
use std::io::{self, Write};

pub struct Csv<'a> {
    scene: &'a Scene,
    columns: Columns,
    run: usize,
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl<'a> Csv<'a> {
    pub fn new(scene: &'a Scene, out: &'a mut dyn Write) -> Self {
        let columns =
            Columns::new(scene.problem_of(0).size(), scene.plans.iter().any(|plan| plan.has_batches()), true);
        Self { scene, columns, run: 0, out, line: Vec::new() }
    }

    fn is_race(&self) -> bool {
        self.scene.plans.len() > 1
    }
}

impl Sink for Csv<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        self.run = run;
        if run > 0 {
            return Ok(());
        }
        let keys =
            self.columns.0.iter().map(|column| spreadsheet_field(&column.key(self.scene.problem_of(0))));
        writeln!(
            self.out,
            "{}",
            self.is_race().then(|| "run".to_owned()).into_iter().chain(keys).collect::<Vec<_>>().join(",")
        )
    }

    fn row(&mut self, row: &Row, _: Option<&Row<Traced>>, _: bool) -> io::Result<()> {
        self.line.clear();
        if self.is_race() {
            write!(self.line, "{},", spreadsheet_field(&self.scene.labels[self.run]))?;
        }
        for column in &self.columns.0 {
            match column.number(row) {
                Some(value) => self.line.extend(zmij::Buffer::new().format(value).bytes()),
                None if *column == Column::Step => {
                    self.line.extend(itoa::Buffer::new().format(row.t).bytes())
                }
                None => self.line.extend(column.label(&self.scene.plans[self.run], row, usize::MAX).bytes()),
            }
            self.line.push(b',');
        }
        self.line.pop();
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    fn end_run(&mut self, _: Stop, _: &Summary) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
