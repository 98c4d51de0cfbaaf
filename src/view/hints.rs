//! The most useful keys, in the last line of the screen.

use super::key_names;
use super::pen::{Pen, after, width};
use crate::app::keymap::{BINDINGS, Binding, Context};
use crate::app::{App, Command, Mode, ModeName, StudentCommand, Travel, ViewChange};
use ratatui::layout::Rect;
use ratatui::style::Style;

const HINT_GAP: u16 = 2;
/// In a mode, the key that leaves it comes after the mode's own keys and before the general ones.
const CLOSE_PRIORITY: u8 = 5;

struct Hint {
    keys: String,
    action: String,
    /// The lowest is the last to be left out.
    priority: u8,
    /// Its place in the keymap.
    index: usize,
    is_general: bool,
}

impl Hint {
    /// With the gap that follows it.
    fn width(&self) -> u16 {
        width(&self.keys) + 1 + width(&self.action) + HINT_GAP
    }

    /// From left to right: the keys of a mode, a lesson or a class come before the general ones.
    fn position(&self) -> impl Ord + use<> {
        (self.is_general, self.index)
    }
}

pub fn draw(pen: &mut Pen, app: &App, area: Rect) {
    let mut rest = area;
    // The last hint needs only one blank column after it.
    for hint in those_that_fit(hints(pen, app), area.width + HINT_GAP - 1) {
        rest = pen.write(rest, &hint.keys, Style::new().bold());
        rest = pen.write(after(rest, 1), &hint.action, pen.theme.faint());
        rest = after(rest, HINT_GAP);
    }
}

fn hints(pen: &Pen, app: &App) -> Vec<Hint> {
    let contexts = app.contexts();
    let mut hints = Vec::new();
    for (index, binding) in BINDINGS.iter().enumerate() {
        if contexts.contains(&binding.context)
            && is_useful(app, &contexts, binding)
            && let Some(priority) = priority(&contexts, binding)
        {
            hints.push(Hint {
                keys: key_names::in_brief(pen.locale, binding),
                action: pen.say(&binding.short_help()),
                priority,
                index,
                is_general: binding.context == Context::General,
            });
        }
    }
    hints
}

/// Whether the key would do just now what its hint says.
fn is_useful(app: &App, contexts: &[Context], binding: &Binding) -> bool {
    let is_task_pending = app.course().is_some_and(|course| !course.is_done());
    let are_panels_covered = app.mode().covers_panels();
    let is_held = contexts.contains(&Context::Poll);
    let takes_arrows =
        |context: &Context| matches!(context, Context::Pan | Context::MoveStart | Context::Sweep);
    match binding.command() {
        Command::Close => true,
        _ if contexts[0] == Context::Roster && binding.context == Context::Lesson => false,
        _ if are_panels_covered && binding.context == Context::General => false,
        Command::Tune(_) | Command::Toggle(ModeName::Menu) if is_held => false,
        Command::Student(StudentCommand::ToggleFollowing) if is_held => false,
        command if is_held && command.impact().forks => false,
        Command::ChangeView(ViewChange::PickParameter(_) | ViewChange::PickRow(_)) => {
            matches!(app.mode(), Mode::Explain { .. }) && contexts.contains(&Context::Network)
        }
        Command::Hint => is_task_pending,
        Command::Proceed => {
            !is_task_pending || app.course().is_some_and(|course| course.question().is_some())
        }
        Command::Travel(Travel::Back) => !contexts.iter().any(takes_arrows),
        _ => true,
    }
}

/// None for a key that is only in the help.
fn priority(contexts: &[Context], binding: &Binding) -> Option<u8> {
    let is_in_mode =
        !matches!(contexts[0], Context::General | Context::Lesson | Context::Student | Context::Teacher);
    if matches!(binding.command(), Command::Close) && is_in_mode {
        Some(CLOSE_PRIORITY)
    } else {
        binding.hint
    }
}

/// Chosen by priority, and returned from left to right.
fn those_that_fit(mut hints: Vec<Hint>, mut room: u16) -> Vec<Hint> {
    hints.sort_by_key(|hint| (hint.priority, hint.position()));
    let mut shown = Vec::new();
    for hint in hints {
        if hint.width() <= room {
            room -= hint.width();
            shown.push(hint);
        }
    }
    shown.sort_by_key(Hint::position);
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(action: &str, index: usize, priority: u8) -> Hint {
        Hint { keys: "k".into(), action: action.into(), priority, index, is_general: true }
    }

    fn actions(hints: Vec<Hint>, room: u16) -> Vec<String> {
        those_that_fit(hints, room).into_iter().map(|hint| hint.action).collect()
    }

    #[test]
    fn a_hint_that_is_too_long_leaves_its_room_to_a_lesser_one() {
        let hints = vec![hint("play", 0, 3), hint("restart", 1, 2), hint("quit", 2, 1)];
        assert_eq!(actions(hints, 16), ["play", "quit"]);
    }

    #[test]
    fn general_keys_come_last() {
        let hints = vec![hint("quit", 0, 1), Hint { is_general: false, ..hint("pan", 1, 2) }];
        assert_eq!(actions(hints, 80), ["pan", "quit"]);
    }
}
