//! `gradus` and `gradus lesson`

use super::arguments::{OPERAND, PLAY};
use super::{BAD_INPUT, Call, complain};
use crate::app::App;
use crate::descent::Row;
use crate::host::files::io_error;
use crate::host::{Mailbox, progress};
use crate::message::{Locale, Result, number};
use crate::msg;
use crate::objective::Problem;
use crate::report::{Column, ExtraColumns};
use crate::terminal::{self, Ending, Teaching};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

const MAX_PRINTED_PARAMETERS: usize = 8;

pub fn app(call: &mut Call) -> Result<App> {
    let mut app = App::new(Arc::new(call.scene()?), call.profile)?;
    app.show_typed_points();
    if call.has_flag(PLAY.name) {
        app.play();
    }
    Ok(app)
}

pub fn scene(call: &mut Call) -> Result<ExitCode> {
    let ending = show(app(call)?, Mailbox::default(), None)?;
    farewell(&ending)
}

pub fn lesson(call: &mut Call) -> Result<ExitCode> {
    // A lesson has settings of its own, but those given must at least be valid.
    call.entries()?;
    let (lesson, page) = progress::resume_lesson(call.text(OPERAND))?;
    let ending = show(App::at_lesson(lesson, page, call.profile)?, Mailbox::default(), None)?;
    farewell(&ending)
}

pub fn require_terminal() -> Result<()> {
    if io::stdout().is_terminal() { Ok(()) } else { Err(msg!("cli-needs-terminal").into()) }
}

pub fn show(app: App, mailbox: Mailbox, teaching: Option<Teaching>) -> Result<Ending> {
    require_terminal()?;
    terminal::run(app, mailbox, teaching).map_err(|error| io_error(&error).within(msg!("cli-terminal")))
}

/// Prints what was not written, the last row, and the command that gives it again.
pub fn farewell(Ending { app, unwritten, .. }: &Ending) -> Result<ExitCode> {
    let locale = app.profile().locale();
    for error in unwritten {
        complain(error, locale);
    }
    terminal::pass_on_signal();
    let session = app.session();
    let last = session.history().row(session.reached()).unwrap_or(session.row());
    terminal::print(&in_one_line(&last, &session.plan().problem, locale));
    terminal::print(&session.scene().lasting(last.t)?.command());
    Ok(if unwritten.is_empty() { ExitCode::SUCCESS } else { BAD_INPUT.into() })
}

fn in_one_line(row: &Row, problem: &Problem, locale: Locale) -> String {
    let mut cells = Vec::new();
    for column in Column::all(problem.size(), ExtraColumns::NONE) {
        if matches!(column, Column::Theta(index) | Column::Gradient(index) if index >= MAX_PRINTED_PARAMETERS)
        {
            continue;
        }
        let value = match column.number(row) {
            Some(value) => number::cell(value, 4),
            None => row.t.to_string(),
        };
        cells.push(format!("{} = {value}", locale.say(&column.heading(problem))));
    }
    cells.join("   ")
}
