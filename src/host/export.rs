//! A run so far as a file: its rows, or a picture, as the file's extension says.

use super::output::write_atomically;
use crate::app::{Action, App, Command, JobCache, Session, Travel};
use crate::message::{Error, Lang, Locale, Result};
use crate::msg;
use crate::plot::figure::{FigureFormat, FigureOptions, FigureSeries};
use crate::plot::{ChartContext, Trace};
use crate::report::{self, Format, ReportOptions, describe};
use std::path::Path;

/// An animation has this many frames after its first, at most.
const MAX_FRAMES: u64 = 60;

fn extension(path: &str) -> String {
    let extension = Path::new(path).extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

pub fn format_of(path: &str) -> Option<Format> {
    Format::of_extension(&extension(path))
}

fn unknown_extension(path: &str, known: &str) -> Error {
    Error::from(msg!("file-extension", extensions = known)).within(path)
}

pub fn figure_format(path: &str) -> Result<FigureFormat> {
    FigureFormat::named(&extension(path)).ok_or_else(|| unknown_extension(path, "svg, png, pdf, gif"))
}

pub fn write(path: &str, app: App) -> Result<()> {
    if let Some(format) = format_of(path) {
        return write_rows(path, format, &app);
    }
    match FigureFormat::named(&extension(path)) {
        Some(format) => write_picture(path, FigureOptions::new(format, app.profile().lang), app),
        None => Err(unknown_extension(path, "csv, json, md, tex, txt, svg, png, pdf, gif")),
    }
}

fn write_rows(path: &str, format: Format, app: &App) -> Result<()> {
    let scene = app.session().scene().lasting(app.session().reached())?;
    let locale = Locale { lang: app.profile().lang, ..Locale::default() };
    let options = ReportOptions { fractions: app.shows_fractions(), ..ReportOptions::new(format, locale) };
    write_atomically(path, |out| report::write(&scene, options, out, &|_, _| ()).map(drop))
}

/// The main chart at the cursor; for a GIF, on the way there too.
pub fn write_picture(path: &str, options: FigureOptions, mut app: App) -> Result<()> {
    let cache = JobCache::immediate();
    let lang = options.lang;
    let last = app.session().cursor();
    let steps = if options.format == FigureFormat::Gif { animated_steps(last) } else { vec![last] };
    let view = app.main_view();
    let mut series = FigureSeries::new(options, &past(&app, &cache), view, &caption(app.session(), lang));
    for t in steps {
        app.update(Action::Command(Command::Travel(Travel::To(t))), &cache);
        series.add(&past(&app, &cache), view, caption(app.session(), lang));
    }
    write_atomically(path, |out| series.write(out))
}

/// A figure shows the steps that its caption counts, and no forecast.
fn past<'a>(app: &'a App, cache: &'a JobCache) -> ChartContext<'a> {
    ChartContext { wants_forecast: false, ..app.charts(cache) }
}

/// Every early step, then ever longer leaps, since less and less happens.
fn animated_steps(last: u64) -> Vec<u64> {
    let frames = last.min(MAX_FRAMES);
    let skipped = (last - frames) as f64;
    let step_of = |frame: u64| {
        let progress = frame as f64 / frames.max(1) as f64;
        frame + (skipped * progress.powi(4)).round() as u64
    };
    (0..=frames).map(step_of).collect()
}

/// The step, the formulas that all runs share, and each run's settings.
fn caption(session: &Session, lang: Lang) -> String {
    let runs = session.traces();
    let formulas = |run: &Trace| describe::formulas(&run.plan.problem, &run.plan.tuning(run.row.t).terms);
    let mut parts = vec![format!("t = {}", session.cursor())];
    for formula in formulas(&runs[0]) {
        if runs.iter().all(|run| formulas(run).contains(&formula)) {
            parts.push(formula.say(lang));
        }
    }
    for run in &runs {
        parts.push(
            describe::tuning(run.plan, run.plan.tuning(run.row.t), describe::RateOrigin::Given).say(lang),
        );
    }
    parts.join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_run_is_animated_step_by_step() {
        assert_eq!(animated_steps(0), [0]);
        assert_eq!(animated_steps(3), [0, 1, 2, 3]);
    }

    #[test]
    fn a_long_run_begins_step_by_step_and_ends_at_its_last() {
        let steps = animated_steps(1000);
        assert_eq!(steps[..4], [0, 1, 2, 3]);
        assert_eq!(steps[60..], [1000]);
    }
}
