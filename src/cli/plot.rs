//! `gradus plot`

use super::Call;
use super::arguments::OUTPUT;
use super::progress::Progress;
use crate::app::{Action, App};
use crate::host::export;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::setup::View;
use crate::setup::table::VIEW;
use crate::studies::Studies;
use std::process::ExitCode;
use std::sync::Arc;

pub fn plot(call: &mut Call) -> Result<ExitCode> {
    let path = call.text(OUTPUT.name).unwrap_or_default().to_owned();
    let (kind, scene) = (export::picture_kind(&path)?, Arc::new(call.scene()?));
    let (mut app, studies, suitable) =
        (App::new(scene.clone(), call.profile)?, Studies::default(), crate::plot::views(&scene.plans));
    if !(suitable.contains(&app.view) || matches!(app.view, View::Rate | View::Sweep)) {
        let kind = msg!(
            "takes-choice",
            names = Message::list(suitable.iter().chain([&View::Sweep]).map(|view| view.name()))
        );
        return Err(Error::from(msg!("view-unsuitable", kind = kind)).within(VIEW.name));
    }
    call.tell(&scene.notes);
    // A saved scene is drawn where it stood; any other, at its end.
    if scene.setup.place.cursor == 0
        && app.session.plan().limit_at(&app.session.row()).is_none()
        && app.view != View::Sweep
    {
        app.session.speed = f64::INFINITY;
        app.session.set_playing(true);
    }
    let progress = Progress::counting(app.session.plan().length());
    while let Some(job) = app.session.job() {
        app.update(Action::Stepped(job.run(1e8)), &studies);
        progress.set(app.session.cursor());
    }
    drop(progress);
    export::write_picture(&path, kind, app).map(|()| ExitCode::SUCCESS)
}
