//! Runs a scene, and hands its rows to a format as they come.

use super::csv::CsvSink;
use super::json::JsonSink;
use super::typeset::TypesetSink;
use super::{Format, ReportOptions, Summary};
use crate::descent::{Row, SavedRow, Stepper, Stop};
use crate::message::Message;
use crate::real::Traced;
use crate::setup::Scene;
use std::io::{self, Write};

/// One output format. `row` may be called millions of times, so it reuses its buffers.
pub(super) trait Sink {
    fn begin_run(&mut self, run: usize) -> io::Result<()>;
    /// `exact` is the same row in fractions, while there are any.
    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, is_last: bool) -> io::Result<()>;
    fn end_run(&mut self, stop: Stop, summary: &Summary) -> io::Result<()>;
    fn finish(&mut self) -> io::Result<()>;
}

/// Runs the scene, writing rows as they come. `progress` is told the run and the step now and then.
/// Returns the summaries' sentences, unless the format has already shown them.
pub fn write(
    scene: &Scene,
    options: ReportOptions,
    out: &mut dyn Write,
    progress: &dyn Fn(usize, u64),
) -> io::Result<Vec<Message>> {
    let mut sink: Box<dyn Sink> = match options.format {
        Format::Csv => Box::new(CsvSink::new(scene, out)),
        Format::Json => Box::new(JsonSink::new(scene, options, out)),
        Format::Table | Format::Markdown | Format::Latex => Box::new(TypesetSink::new(scene, options, out)),
    };
    let mut sentences = Vec::new();
    for (run, plan) in scene.plans.iter().enumerate() {
        sink.begin_run(run)?;
        let mut stepper = Stepper::start(plan).map_err(|stop| io::Error::other(stop.name()))?;
        let stop = write_rows(&mut stepper, options, sink.as_mut(), &|t| progress(run, t))?;
        let summary = Summary::with_advice(scene, run, &stepper, stop);
        sink.end_run(stop, &summary)?;
        if options.format != Format::Table {
            if scene.plans.len() > 1 {
                sentences.push(format!("{}:", scene.labels[run]).into());
            }
            sentences.extend(summary.sentences());
        }
    }
    sink.finish()?;
    Ok(sentences)
}

/// Steps to the end of the run, writing the rows that `options` keeps.
fn write_rows(
    stepper: &mut Stepper,
    options: ReportOptions,
    sink: &mut dyn Sink,
    progress: &dyn Fn(u64),
) -> io::Result<Stop> {
    let exact = if options.fractions { Stepper::start(stepper.plan()).ok() } else { None };
    let mut writer = RowWriter { sink, exact };
    let mut held = SavedRow::from(&stepper.row());
    let mut next_kept = if options.every.is_some() { 0 } else { u64::MAX };
    let progress_interval = stepper.plan().steps_per_slice();
    let mut next_progress = progress_interval;
    let stop = loop {
        let stop;
        if stepper.t() == next_kept {
            // A row is held until the next step shows whether it was the last.
            held.copy_from(&stepper.row());
            stop = stepper.run_to(next_kept + 1);
            if stepper.t() > next_kept {
                writer.write(&held.row(), false)?;
            }
            next_kept = next_kept.saturating_add(options.every.unwrap_or_default());
        } else {
            stop = stepper.run_to(next_kept.min(next_progress));
        }
        if let Some(stop) = stop {
            break stop;
        }
        if stepper.t() >= next_progress {
            progress(stepper.t());
            next_progress = stepper.t() + progress_interval;
        }
    };
    writer.write(&stepper.measured_row(), true)?;
    Ok(stop)
}

/// Gives a sink each row together with the same row in fractions.
struct RowWriter<'a> {
    sink: &'a mut dyn Sink,
    /// The same run in exact arithmetic, for as long as that lasts.
    exact: Option<Stepper<Traced>>,
}

impl RowWriter<'_> {
    fn write(&mut self, row: &Row, is_last: bool) -> io::Result<()> {
        if let Some(exact) = self.exact.take() {
            self.exact = exact.exactly_at(row.t);
        }
        let exact_row = self.exact.as_ref().map(Stepper::row);
        self.sink.row(row, exact_row.as_ref(), is_last)
    }
}

#[cfg(test)]
pub(super) mod testing {
    use super::*;
    use crate::message::Locale;
    use crate::setup::testing::scene;

    /// x halves at each step: 8, 4, 2, …
    pub const HALVING: &str = "function=x^2 start=8 lr=0.25";

    pub fn options(format: Format) -> ReportOptions {
        ReportOptions::new(format, Locale::default())
    }

    pub fn written(settings: &str, options: ReportOptions) -> String {
        let mut out = Vec::new();
        write(&scene(settings), options, &mut out, &|_, _| ()).unwrap();
        String::from_utf8(out).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::testing::{HALVING, options, written};
    use super::*;

    fn steps_kept(steps: u64, every: Option<u64>) -> Vec<u64> {
        let csv =
            written(&format!("{HALVING} steps={steps}"), ReportOptions { every, ..options(Format::Csv) });
        csv.lines().skip(1).map(|line| line.split(',').next().unwrap().parse().unwrap()).collect()
    }

    #[test]
    fn the_last_row_is_kept_besides_every_kth() {
        assert_eq!(steps_kept(7, Some(3)), [0, 3, 6, 7]);
        assert_eq!(steps_kept(7, None), [7]);
    }

    #[test]
    fn a_last_row_that_is_also_a_kth_is_written_once() {
        assert_eq!(steps_kept(6, Some(3)), [0, 3, 6]);
        assert_eq!(steps_kept(0, Some(1)), [0]);
    }
}
