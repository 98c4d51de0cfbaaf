//! JSON, with every digit, written a row at a time.

use super::{Options, Sink, Summary, explain};
use crate::descent::worked::Worked;
use crate::descent::{Row, Stop};
use crate::message::{Locale, text::printable};
use crate::real::Traced;
use crate::setup::Scene;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

pub struct Json<'a> {
    scene: &'a Scene,
    options: Options,
    run: usize,
    has_batches: bool,
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

#[derive(Serialize)]
struct Line<'a> {
    t: u64,
    theta: &'a [f64],
    gradient: &'a [f64],
    loss: f64,
    lr: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    epoch: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    full_loss: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fractions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<String>>,
}

impl<'a> Json<'a> {
    pub fn new(scene: &'a Scene, options: Options, out: &'a mut dyn Write) -> Self {
        Self { scene, options, run: 0, has_batches: false, out, line: Vec::new() }
    }

    fn opening(&mut self) -> io::Result<()> {
        let problem = self.scene.problem_of(0);
        write!(self.out, "{{\"parameters\":{}", json!(problem.names))?;
        if let Some(data) = problem.fit().map(|fit| &fit.data) {
            let features: Vec<String> = data.features.iter().map(|name| printable(name)).collect();
            let about = json!({"rows_used": data.len(), "rows_skipped": data.skipped, "target": printable(&data.target), "features": features});
            write!(self.out, ",\n\"data\":{about}")?;
        }
        write!(self.out, ",\n\"runs\":[")
    }
}

fn fractions(row: &Row<Traced>) -> Value {
    let all = |numbers: &[Traced]| numbers.iter().map(|number| number.short_fraction()).collect::<Vec<_>>();
    json!({"theta": all(row.theta), "gradient": all(row.gradient), "loss": row.loss.short_fraction()})
}

impl Sink for Json<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        self.run = run;
        self.has_batches = self.scene.plans[run].has_batches();
        if run == 0 {
            self.opening()?
        } else {
            self.out.write_all(b",")?
        }
        writeln!(self.out, "\n{{\"label\":{},\"rows\":[", json!(self.scene.labels[run]))
    }

    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, last: bool) -> io::Result<()> {
        let (plan, options) = (&self.scene.plans[self.run], self.options);
        let explanation = || {
            explain::lines(
                plan,
                &Worked::new(plan, row, options.fractions),
                options.detail(),
                Locale::default(),
            )
        };
        let line = Line {
            t: row.t,
            theta: row.theta,
            gradient: row.gradient,
            loss: row.loss,
            lr: row.rate,
            epoch: self.has_batches.then(|| plan.epoch(row)),
            batch: plan.batch(row).map(|batch| batch.into_iter().map(|at| at + 1).collect()),
            full_loss: row.full_loss.filter(|_| self.has_batches),
            fractions: exact.map(fractions),
            explanation: (options.explain && !last).then(explanation),
        };
        self.line.clear();
        serde_json::to_writer(&mut self.line, &line)?;
        self.line.extend(if last { "\n" } else { ",\n" }.bytes());
        self.out.write_all(&self.line)
    }

    fn end_run(&mut self, stop: Stop, summary: &Summary) -> io::Result<()> {
        write!(self.out, "],\"stop\":\"{}\",\"summary\":{}}}", stop.name(), summary.to_json())
    }

    fn finish(&mut self) -> io::Result<()> {
        writeln!(self.out, "\n]}}")?;
        self.out.flush()
    }
}
