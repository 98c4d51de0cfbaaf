//! The foot of the screen: the next step's arithmetic, then a notice, a prompt or the keys.

use super::layout::split_bottom;
use super::pen::{Pen, after, line, width, wrapped};
use super::{help, pane};
use crate::app::keymap::{BINDINGS, Binding, Command, Context};
use crate::app::{App, FileEffect, Mode, Notice, Question};
use crate::descent::worked::Worked;
use crate::message::Message;
use crate::msg;
use crate::report::explain::{self, joined};
use crate::studies::Studies;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// `fault_shown` says that the panel has the notice under one of its fields.
pub fn draw(pen: &mut Pen, app: &App, studies: &Studies, screen: Rect, fault_shown: bool) {
    let (room, theme) = (screen.width - 2, pen.theme);
    let worked = pane::worked(app, studies).filter(|_| !matches!(app.mode, Mode::Worksheet(_)));
    // The line of arithmetic already says why no step can be taken.
    let obstacle = worked.as_ref().and_then(|worked| worked.landing.as_ref().err());
    let repeated = obstacle.map(|stop| Notice::Remark(vec![stop.obstacle()]));
    let (mut lines, style) = match (app.notice.as_ref().filter(|_| app.notice != repeated), &app.mode) {
        (_, Mode::Confirm(question)) => (wrapped(&pen.say(&asking(app, question)), room), theme.accent()),
        (Some(Notice::Remark(messages)), _) => (
            wrapped(&messages.iter().map(|each| pen.say(each)).collect::<Vec<_>>().join(" "), room),
            Style::new().bold(),
        ),
        (Some(Notice::Fault(error) | Notice::FieldFault(error)), _) if !fault_shown => {
            let lines = pen.locale.explain(error);
            (wrapped(&lines[0], room).into_iter().chain(lines.into_iter().skip(1)).collect(), theme.bad())
        }
        (_, Mode::Field(_)) => (wrapped(&pen.say(&app.selected.help()), room), theme.faint()),
        (_, Mode::Worksheet(_)) => (wrapped(&pen.say(&msg!("worksheet-keys")), room), theme.faint()),
        _ => (Vec::new(), Style::new()),
    };
    lines.truncate(usize::from(screen.height / 2));
    let (_, area) = split_bottom(screen, 1 + lines.len().max(1) as u16);
    pen.clear(area);
    let (first, rest) = (after(line(area, 0), 1), after(super::layout::split_top(area, 1).1, 1));
    if let Some(worked) = worked {
        pen.write(first, &arithmetic(pen, app, &worked, room), Style::new());
    }
    match &app.mode {
        Mode::Prompt(input) | Mode::Answer(input) if lines.is_empty() => {
            let lead = if matches!(app.mode, Mode::Prompt(_)) {
                ":".to_owned()
            } else {
                pen.say(&msg!("prompt-answer")) + " "
            };
            let rest = pen.write(rest, &lead, theme.accent());
            pen.input(rest, input);
        }
        _ if lines.is_empty() => hints(pen, app, rest),
        _ => pen.paragraph(rest, &lines, style),
    }
}

fn asking(app: &App, question: &Question) -> Message {
    match question {
        Question::Replace(effect) => msg!(
            "ask-replace",
            path = if let FileEffect::Write { path, .. } = &**effect { path.as_str() } else { "" }
        ),
        Question::Leave if app.role() == Some(crate::app::Role::Teacher) => msg!("ask-end-class"),
        Question::Leave => msg!("ask-leave"),
        Question::Remove(name) => msg!("ask-remove", name = name),
    }
}

/// The fullest form of the next step that fits on one line.
fn arithmetic(pen: &Pen, app: &App, worked: &Worked, room: u16) -> String {
    let (problem, detail) = (&app.session.plan().problem, pane::detail(app));
    let (landing, index) = match &worked.landing {
        Ok(landing) => (landing, app.camera.axes[0]),
        Err(stop) => return pen.say(&stop.obstacle()),
    };
    let parts =
        |at: usize, index: usize| explain::parts(problem, worked.t, &worked.equations[at], index, detail);
    let last = worked.equations.len() - 1;
    let projected = |index: usize| match worked.projected && !detail.hidden {
        true => pen.say(&msg!(
            "footer-projected",
            value = crate::descent::equation::signed(landing[index].shown(detail.precision))
        )),
        false => String::new(),
    };
    let step = |index: usize, with_rule: bool| {
        let [left, rule, numbers, result] = parts(last, index);
        (if with_rule {
            joined(&[&left, &rule, &numbers, &result])
        } else {
            joined(&[&left, &numbers, &result])
        } + " "
            + &projected(index))
            .trim_end()
            .to_owned()
    };
    let before = (0..last)
        .map(|at| parts(at, index))
        .map(|[left, _, numbers, result]| joined(&[&left, &numbers, &result]));
    let other = Some(app.camera.axes[1]).filter(|other| *other != index);
    let [left, rule, _, result] = parts(last, index);
    let forms = [
        before
            .chain([step(index, true)])
            .chain(other.map(|other| step(other, true)))
            .collect::<Vec<_>>()
            .join("    "),
        [step(index, other.is_none())]
            .into_iter()
            .chain(other.map(|other| step(other, false)))
            .collect::<Vec<_>>()
            .join("    "),
        step(index, true),
        step(index, false),
        joined(&[&left, &rule, &result]),
        joined(&[&left, &result]),
    ];
    forms.into_iter().map(|form| pen.locale.spell(&form)).find(|form| width(form) <= room).unwrap_or_default()
}

fn hints(pen: &mut Pen, app: &App, area: Rect) {
    let contexts = app.contexts();
    let applies = |binding: &&Binding| {
        let pending = app.course.as_ref().is_some_and(|course| !course.done);
        let asked = app.course.as_ref().is_some_and(|course| course.question().is_some());
        let useful = match binding.command {
            Command::Hint => pending,
            Command::Proceed => !pending || asked,
            _ => true,
        };
        contexts.contains(&binding.context) && useful
    };
    let modal =
        !matches!(contexts[0], Context::General | Context::Lesson | Context::Student | Context::Teacher);
    let rank = |binding: &Binding| match binding.command {
        Command::Close if modal => Some(5),
        Command::Back
            if contexts
                .iter()
                .any(|context| matches!(context, Context::Pan | Context::MoveStart | Context::Sweep)) =>
        {
            None
        }
        _ if binding.context == Context::General
            && matches!(app.mode, Mode::Help { .. } | Mode::Open { .. } | Mode::Roster { .. }) =>
        {
            None
        }
        _ => binding.hint,
    };
    let mut hinted: Vec<(u8, usize, String, String)> = Vec::new();
    for (place, binding) in BINDINGS.iter().enumerate().filter(|(_, binding)| applies(binding)) {
        let place = if binding.context == Context::General { place + BINDINGS.len() } else { place };
        hinted.extend(
            rank(binding)
                .map(|rank| (rank, place, help::keys(pen, binding, true), pen.say(&binding.short_help()))),
        );
    }
    hinted.sort();
    let mut room = area.width + 1;
    hinted.retain(|(_, _, keys, words)| {
        room.checked_sub(width(keys) + width(words) + 3).inspect(|left| room = *left).is_some()
    });
    hinted.sort_by_key(|hint| hint.1);
    hinted.into_iter().fold(area, |rest, (_, _, keys, words)| {
        let rest = pen.write(rest, &keys, Style::new().bold());
        after(pen.write(after(rest, 1), &words, pen.theme.faint()), 2)
    });
}
