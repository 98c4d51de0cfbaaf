//! JSON, with every digit, written a row at a time.

use super::runs::Sink;
use super::{ReportOptions, Summary, explain};
use crate::descent::worked::WorkedStep;
use crate::descent::{Row, Stop};
use crate::message::Locale;
use crate::message::text::printable;
use crate::real::Traced;
use crate::setup::Scene;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

/// Writes `{"parameters": …, "data": …, "runs": [{"label": …, "rows": […], "stop": …, "summary": …}]}`.
pub(super) struct JsonSink<'a> {
    scene: &'a Scene,
    options: ReportOptions,
    run: usize,
    has_batches: bool,
    line: Vec<u8>,
    out: &'a mut dyn Write,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    t: u64,
    theta: &'a [f64],
    gradient: &'a [f64],
    loss: f64,
    lr: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    epoch: Option<u64>,
    /// Its rows, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    full_loss: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holdout_loss: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fractions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<String>>,
}

impl<'a> JsonSink<'a> {
    pub fn new(scene: &'a Scene, options: ReportOptions, out: &'a mut dyn Write) -> Self {
        Self { scene, options, run: 0, has_batches: false, line: Vec::new(), out }
    }

    /// Everything before the first run.
    fn write_opening(&mut self) -> io::Result<()> {
        let problem = self.scene.problem_of(0);
        write!(self.out, r#"{{"parameters":{}"#, json!(problem.names))?;
        if let Some(fit) = problem.fit() {
            let features: Vec<String> = fit.data.features.iter().map(|name| printable(name)).collect();
            let mut data = json!({
                "rows_used": fit.data.len(),
                "rows_skipped": fit.data.skipped,
                "target": printable(&fit.data.target),
                "features": features,
            });
            if let Some(held_out) = fit.data.held_out() {
                data["rows_held_out"] = json!(held_out.len());
            }
            if let Some(classes) = &fit.data.classes {
                data["classes"] = classes.iter().map(|label| printable(label)).collect();
            }
            write!(self.out, ",\n\"data\":{data}")?;
        }
        write!(self.out, ",\n\"runs\":[")
    }

    fn explanation(&self, row: &Row) -> Vec<String> {
        let plan = &self.scene.plans[self.run];
        let worked = WorkedStep::new(plan, row, self.options.fractions);
        explain::lines(plan, &worked, self.options.detail(self.scene.pick(self.run)), Locale::default())
    }
}

impl Sink for JsonSink<'_> {
    fn begin_run(&mut self, run: usize) -> io::Result<()> {
        self.run = run;
        self.has_batches = self.scene.plans[run].has_batches();
        if run == 0 {
            self.write_opening()?;
        } else {
            self.out.write_all(b",")?;
        }
        write!(self.out, "\n{{\"label\":{},", json!(self.scene.labels[run]))?;
        if !self.scene.has_one_shape() {
            write!(self.out, "\"parameters\":{},", json!(self.scene.problem_of(run).names))?;
        }
        writeln!(self.out, "\"rows\":[")
    }

    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, is_last: bool) -> io::Result<()> {
        let plan = &self.scene.plans[self.run];
        let mut json_row = JsonRow {
            t: row.t,
            theta: row.theta,
            gradient: row.gradient,
            loss: row.loss,
            lr: row.rate,
            epoch: None,
            batch: None,
            full_loss: None,
            holdout_loss: row.holdout_loss,
            fractions: exact.map(fractions),
            explanation: None,
        };
        if self.has_batches {
            json_row.epoch = Some(plan.epoch(row));
            json_row.batch = plan.batch(row).map(counted_from_one);
            json_row.full_loss = row.full_loss;
        }
        if self.options.explain && !is_last {
            json_row.explanation = Some(self.explanation(row));
        }
        self.line.clear();
        serde_json::to_writer(&mut self.line, &json_row)?;
        if !is_last {
            self.line.push(b',');
        }
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    fn end_run(&mut self, stop: Stop, summary: &Summary) -> io::Result<()> {
        write!(self.out, r#"],"stop":"{}","summary":{}}}"#, stop.name(), summary.to_json())
    }

    fn finish(&mut self) -> io::Result<()> {
        writeln!(self.out, "\n]}}")?;
        self.out.flush()
    }
}

fn counted_from_one(mut positions: Vec<usize>) -> Vec<usize> {
    for position in &mut positions {
        *position += 1;
    }
    positions
}

/// A number with no short fraction is null.
fn fractions(row: &Row<Traced>) -> Value {
    let theta: Vec<_> = row.theta.iter().map(|value| value.short_fraction()).collect();
    let gradient: Vec<_> = row.gradient.iter().map(|value| value.short_fraction()).collect();
    json!({"theta": theta, "gradient": gradient, "loss": row.loss.short_fraction()})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Format;
    use crate::report::runs::testing::{HALVING, options, written};

    fn rows(options: ReportOptions) -> Value {
        let document: Value = serde_json::from_str(&written(&format!("{HALVING} steps=1"), options)).unwrap();
        document["runs"][0]["rows"].clone()
    }

    #[test]
    fn a_plain_row_has_no_optional_fields() {
        let expected = json!({"t": 1, "theta": [4.0], "gradient": [8.0], "loss": 16.0, "lr": 0.25});
        assert_eq!(rows(options(Format::Json))[1], expected);
    }

    #[test]
    fn the_last_row_has_no_step_to_explain() {
        let rows = rows(ReportOptions { explain: true, ..options(Format::Json) });
        assert!(rows[0]["explanation"].is_array());
        assert!(rows[1].get("explanation").is_none());
    }
}
