//! `gradus plot`

use super::Call;
use super::arguments::{OUTPUT, SIZE, THEME, TITLE};
use super::progress::Progress;
use crate::app::{Action, App, JobCache};
use crate::host::export;
use crate::message::{Error, Message, Result};
use crate::plot::figure::{self, FigureOptions, FigureTheme};
use crate::setup::table::VIEW;
use crate::setup::{Scene, View};
use crate::{msg, plot};
use std::process::ExitCode;
use std::sync::Arc;

/// The work between two updates of the progress bar, in rough nanoseconds.
const SLICE_COST: f64 = 1e8;

pub fn plot(call: &mut Call) -> Result<ExitCode> {
    let path = call.text(OUTPUT.name).unwrap_or_default().to_owned();
    let mut options = figure_options(call, &path)?;
    let scene = Arc::new(call.scene()?);
    options.lang = call.lang();
    let mut app = App::new(scene.clone(), call.profile)?;
    refuse_unsuitable(app.view(), &scene)?;
    call.tell(&scene.notes);
    // A saved scene is drawn where it stood; any other, at its end. A sweep is the same at every step.
    let has_steps_to_take = app.session().plan().limit_at(&app.session().row()).is_none();
    if scene.setup.place.cursor == 0 && has_steps_to_take && app.view() != View::Sweep {
        app.play_to_the_end();
    }
    compute_rows(&mut app);
    export::write_picture(&path, options, app)?;
    Ok(ExitCode::SUCCESS)
}

fn figure_options(call: &Call, path: &str) -> Result<FigureOptions> {
    let mut options = FigureOptions::new(export::figure_format(path)?, call.lang());
    if let Some(size) = call.text(SIZE.name) {
        options.size = figure::parse_size(size).map_err(|error| error.within(SIZE.name))?;
    }
    if let Some(theme) = call.option(THEME)?.and_then(|entry| FigureTheme::named(&entry.text)) {
        options.theme = theme;
    }
    options.title = call.text(TITLE.name).map(str::to_owned);
    Ok(options)
}

fn refuse_unsuitable(view: View, scene: &Scene) -> Result<()> {
    let mut suitable = plot::views(&scene.plans);
    suitable.push(View::Sweep);
    // These are not always worth offering, but they can be drawn.
    if suitable.contains(&view) || matches!(view, View::Rate | View::Gradient | View::Weights) {
        return Ok(());
    }
    let choices = msg!("takes-choice", names = Message::list(suitable.iter().map(|view| view.name())));
    Err(Error::from(msg!("view-unsuitable", kind = choices)).within(VIEW.name))
}

fn compute_rows(app: &mut App) {
    let cache = JobCache::immediate();
    let progress = Progress::counting(app.session().plan().length());
    while let Some(job) = app.step_job() {
        app.update(Action::Stepped(job.run(SLICE_COST)), &cache);
        progress.set(app.session().cursor());
    }
}
