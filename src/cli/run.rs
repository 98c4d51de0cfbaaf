//! `gradus run`

use super::Call;
use super::arguments::{OUTPUT, WORKSHEET};
use super::progress::Progress;
use crate::check::worksheet;
use crate::message::{Message, Result};
use crate::msg;
use crate::report::{self, Format, ReportOptions};
use crate::setup::Scene;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// The most steps that a run counts for in the progress bar, so that endless ones can be added up.
const MAX_COUNTED_STEPS: u64 = u64::MAX >> 8;

pub fn run(call: &mut Call) -> Result<ExitCode> {
    let scene = call.scene()?;
    let options = call.report_options()?;
    call.tell(&scene.notes);
    if call.has_flag(WORKSHEET.name) {
        write_worksheet(call, &scene, options)?;
    } else {
        write_runs(call, &scene, options)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_worksheet(call: &Call, scene: &Scene, options: ReportOptions) -> Result<()> {
    let steps = scene.chosen_length().unwrap_or(worksheet::DEFAULT_STEPS);
    let scene = scene.lasting(steps)?;
    let options = ReportOptions { locale: call.document_locale(), ..options };
    call.write_output(|out| worksheet::write(&scene, options, out))
}

fn write_runs(call: &Call, scene: &Scene, options: ReportOptions) -> Result<()> {
    if options.format == Format::Csv && (options.explain || options.fractions) {
        return Err(msg!("cli-not-in-csv").into());
    }
    // Rows that scroll past on the terminal are their own progress bar.
    let rows_scroll =
        options.every == Some(1) && io::stdout().is_terminal() && call.text(OUTPUT.name).is_none();
    let mut summary = Vec::new();
    let written = call.write_output(|out| {
        summary = if rows_scroll {
            report::write(scene, options, out, &|_, _| ())?
        } else {
            write_with_progress_bar(scene, options, out)?
        };
        Ok(())
    });
    call.tell(&summary);
    written
}

fn write_with_progress_bar(
    scene: &Scene,
    options: ReportOptions,
    out: &mut dyn Write,
) -> io::Result<Vec<Message>> {
    let lengths: Vec<u64> = scene.plans.iter().map(|plan| plan.length().min(MAX_COUNTED_STEPS)).collect();
    let progress = Progress::counting(lengths.iter().sum());
    report::write(scene, options, out, &|run, t| {
        let earlier_steps: u64 = lengths[..run].iter().sum();
        progress.set(earlier_steps + t);
    })
}
