//! Which settings the hyperparameter panel lists.

use crate::app::{App, Course};
use crate::setting::{Scope, Setting};
use crate::setup::layer_of;
use crate::setup::table::{LR, OPTIMIZER, START, TOL};

/// How much a setting's line is needed, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// The rate, the selected setting, and any that the lesson asks to have changed.
    Always,
    /// It tells this run from plain descent.
    Telling,
    Applies,
    /// The header or the table has it too.
    Repeated,
    /// It does nothing to the run.
    Idle,
}

pub struct Listing {
    pub settings: Vec<&'static Setting>,
    /// An index into `settings`.
    pub selected: usize,
    /// How many are left out.
    pub folded: usize,
}

impl Listing {
    /// The most needed that fit in `room` lines, or two at least. Once the selection comes to an idle one,
    /// all are listed, and scroll.
    pub fn new(app: &App, room: usize) -> Self {
        let all = app.session().panel_rows();
        let reached = all.iter().position(|setting| *setting == app.selected()).unwrap_or(0);
        let mut settings = all.clone();
        if !all[..=reached].iter().any(|setting| is_idle(app, setting)) {
            let mut by_need: Vec<(Need, usize)> =
                all.iter().map(|setting| need(app, setting)).zip(0..).collect();
            by_need.sort();
            by_need.retain(|(need, _)| *need != Need::Idle);
            by_need.truncate(room.max(2));
            by_need.sort_by_key(|(_, index)| *index);
            settings = by_need.into_iter().map(|(_, index)| all[index]).collect();
        }
        let selected = settings.iter().position(|setting| *setting == app.selected()).unwrap_or(0);
        Self { folded: all.len() - settings.len(), settings, selected }
    }
}

fn is_idle(app: &App, setting: &'static Setting) -> bool {
    let session = app.session();
    session.scene().is_idle(setting, session.focus(), session.cursor())
}

fn need(app: &App, setting: &'static Setting) -> Need {
    let session = app.session();
    let is_asked_for = |course: &Course| course.page().task.changes(setting);
    let value = session.scene().in_force(setting, session.focus(), session.cursor()).text;
    if setting == LR || setting == app.selected() || app.course().is_some_and(is_asked_for) {
        Need::Always
    } else if is_idle(app, setting) {
        Need::Idle
    } else if setting == START
        || layer_of(setting).is_some()
        || (setting.scope == Scope::Stop && setting != TOL)
    {
        Need::Repeated
    } else if setting == OPTIMIZER || setting.default != Some(&value) {
        Need::Telling
    } else {
        Need::Applies
    }
}
