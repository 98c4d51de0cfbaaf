//! `gradus` and `gradus lesson`

use super::Call;
use super::arguments::PLAY;
use crate::app::App;
use crate::host::{Audience, progress};
use crate::message::{Result, number};
use crate::msg;
use crate::report::{Column, Columns};
use crate::terminal::{self, Ending, Mailbox};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

pub fn app(call: &mut Call) -> Result<App> {
    let scene = Arc::new(call.scene()?);
    let mut app = App::new(scene, call.profile)?;
    if call.has(PLAY.name) {
        app.session.set_playing(true);
    }
    Ok(app)
}

pub fn scene(call: &mut Call) -> Result<ExitCode> {
    farewell(&show(app(call)?, Mailbox::default(), &mut ())?)
}

pub fn lesson(call: &mut Call) -> Result<ExitCode> {
    call.entries()?;
    let (lesson, page) = progress::resume_lesson(call.text("operand"))?;
    let mut app = App::new(lesson.pages[0].scene.clone(), call.profile)?;
    app.begin_lesson(lesson, page)?;
    farewell(&show(app, Mailbox::default(), &mut ())?)
}

pub fn show(app: App, mailbox: Mailbox, audience: &mut dyn Audience) -> Result<Ending> {
    if !io::stdout().is_terminal() {
        return Err(msg!("cli-needs-terminal").into());
    }
    terminal::run(app, mailbox, audience)
        .map_err(|error| crate::host::files::io_error(&error).within(msg!("cli-terminal")))
}

/// Prints what was not written, the last row, and the command that gives it again.
pub fn farewell(Ending { app, unwritten }: &Ending) -> Result<ExitCode> {
    for error in unwritten {
        super::complain(error, app.profile.locale());
    }
    terminal::pass_on_signal();
    let (session, locale) = (&app.session, app.profile.locale());
    let (plan, last) = (session.plan(), session.history().row(session.reached()).unwrap_or(session.row()));
    let cell = |column: &Column| {
        let value = column.number(&last).map_or_else(|| last.t.to_string(), |value| number::cell(value, 4));
        format!("{} = {value}", locale.say(&column.heading(&plan.problem)))
    };
    let few = |column: &&Column| !matches!(column, Column::Theta(8..) | Column::Gradient(8..));
    terminal::print(
        &Columns::new(plan.problem.size(), false, false)
            .0
            .iter()
            .filter(few)
            .map(cell)
            .collect::<Vec<_>>()
            .join("   "),
    );
    terminal::print(&session.scene.lasting(last.t)?.command());
    Ok(if unwritten.is_empty() { ExitCode::SUCCESS } else { super::BAD_INPUT.into() })
}
