//! Runs as text: tables in five formats, the summary, and the worked step.

mod columns;
mod delimited;
pub mod describe;
mod escape;
pub mod explain;
mod grid;
mod json;
mod latex;
mod summary;
pub mod sweep;
mod typeset;

use crate::descent::{Plan, Row, SavedRow, Stepper, Stop};
use crate::message::{Locale, Message};
use crate::real::{Precision, Traced};
use crate::setup::Scene;
pub use columns::{Column, Columns};
pub use grid::Grid;
use std::io::{self, Write};
use std::sync::Arc;
pub use summary::Summary;

crate::named_choices! {
    pub enum Format {
        Table = "table",
        Csv = "csv",
        Json = "json",
        Markdown = "markdown",
        Latex = "latex",
    }
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "txt" => Some(Self::Table),
            "md" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            other => Self::named(other),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub format: Format,
    /// Keep t = 0, K, 2K, … and the last row. With none, only the last.
    pub every: Option<u64>,
    pub digits: usize,
    pub explain: bool,
    pub fractions: bool,
    pub locale: Locale,
}

impl Options {
    pub fn new(format: Format, locale: Locale) -> Self {
        Self { format, every: Some(1), digits: 4, explain: false, fractions: false, locale }
    }

    fn detail(self) -> explain::Detail {
        let precision =
            Precision { fractions: self.fractions, decimals: self.digits.max(Precision::DEFAULT.decimals) };
        explain::Detail { precision, hidden: false }
    }
}

/// One output format.
trait Sink {
    fn begin_run(&mut self, run: usize) -> io::Result<()>;
    /// `exact` is the same row in fractions, while there are any.
    fn row(&mut self, row: &Row, exact: Option<&Row<Traced>>, last: bool) -> io::Result<()>;
    fn end_run(&mut self, stop: Stop, summary: &Summary) -> io::Result<()>;
    fn finish(&mut self) -> io::Result<()>;
}

/// Runs the scene, writing rows as they come. `progress` hears of the run and the step now and then.
/// Returns the summaries' words, unless the format has already shown them.
pub fn write(
    scene: &Scene,
    options: Options,
    out: &mut dyn Write,
    progress: &dyn Fn(usize, u64),
) -> io::Result<Vec<Message>> {
    let mut sink: Box<dyn Sink> = match options.format {
        Format::Csv => Box::new(delimited::Csv::new(scene, out)),
        Format::Json => Box::new(json::Json::new(scene, options, out)),
        Format::Table | Format::Markdown | Format::Latex => {
            Box::new(typeset::Typeset::new(scene, options, out))
        }
    };
    let mut words = Vec::new();
    for (run, plan) in scene.plans.iter().enumerate() {
        sink.begin_run(run)?;
        let (stop, stepper) = rows(plan, options, sink.as_mut(), &|t| progress(run, t))?;
        let summary = Summary::with_advice(scene, run, &stepper, stop);
        sink.end_run(stop, &summary)?;
        if options.format != Format::Table {
            words.extend((scene.plans.len() > 1).then(|| format!("{}:", scene.labels[run]).into()));
            words.extend(summary.sentences());
        }
    }
    sink.finish().map(|()| words)
}

fn rows(
    plan: &Arc<Plan>,
    options: Options,
    sink: &mut dyn Sink,
    progress: &dyn Fn(u64),
) -> io::Result<(Stop, Stepper)> {
    let mut stepper: Stepper = Stepper::start(plan).map_err(|stop| io::Error::other(stop.name()))?;
    let mut exact = options.fractions.then(|| Stepper::<Traced>::start(plan).ok()).flatten();
    let mut emit = |row: &Row, last: bool| {
        exact = exact.take().and_then(|stepper| stepper.exactly_at(row.t));
        sink.row(row, exact.as_ref().map(Stepper::row).as_ref(), last)
    };
    let (mut held, spell) = (SavedRow::from(&stepper.row()), plan.steps_per_slice());
    let (mut next_kept, mut next_report) = (options.every.map_or(u64::MAX, |_| 0), spell);
    let stop = loop {
        if stepper.t() == next_kept {
            // A row waits here until the next step shows whether it was the last.
            held.copy_from(&stepper.row());
            let stop = stepper.run_to(next_kept + 1);
            if stepper.t() > next_kept {
                emit(&held.row(), false)?;
            }
            next_kept = next_kept.saturating_add(options.every.unwrap_or_default());
            if let Some(stop) = stop {
                break stop;
            }
        } else if let Some(stop) = stepper.run_to(next_kept.min(next_report)) {
            break stop;
        }
        if stepper.t() >= next_report {
            progress(stepper.t());
            next_report = stepper.t() + spell;
        }
    };
    let full_loss = Some(stepper.full_loss());
    emit(&Row { full_loss, ..stepper.row() }, true)?;
    Ok((stop, stepper))
}
