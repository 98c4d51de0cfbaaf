//! Which command a key or a click stands for just now.

use super::keymap::{self, Context};
use super::{Action, App, Command, Key, LineKind, Mode, PollQuestion, Role, Travel, ViewChange};
use crate::msg;
use crate::setup::View;

impl App {
    /// None for an action that is no command, or that means nothing here.
    pub fn command_for(&self, action: &Action) -> Option<Command> {
        match *action {
            Action::Key(key) => self.command_for_key(key),
            Action::Click(point) if self.has_parameters_on_its_axes() => Some(Command::StartAt(point)),
            Action::Wheel { at, direction } => Some(Command::ChangeView(ViewChange::Wheel { at, direction })),
            Action::Slide(rate) => Some(Command::SetRate(rate)),
            Action::Command(ref command) => Some(command.clone()),
            _ => None,
        }
    }

    fn has_parameters_on_its_axes(&self) -> bool {
        let is_principal = self.camera().is_principal_for(&self.session().plan().problem);
        self.main_view() == View::Slice || self.main_view() == View::Contour && !is_principal
    }

    fn command_for_key(&self, key: Key) -> Option<Command> {
        let command = match (self.mode(), key) {
            // These work in the middle of a line too.
            (_, Key::Ctrl('c' | 'z' | 'l') | Key::Esc) => return self.bound_command(key),
            (Mode::Prompt(_) | Mode::Field(_) | Mode::Answer(_), Key::Enter) => Command::SubmitLine,
            (Mode::Prompt(_), Key::Tab) => Command::CompleteLine,
            (Mode::Worksheet(_), Key::Enter) => Command::CheckWorksheet,
            (mode, _) if mode.takes_text() => Command::Type(key),
            // Yes, sí and sim.
            (Mode::Confirm(_), _) => Command::Confirm(matches!(key, Key::Char('y' | 'Y' | 's' | 'S'))),
            (Mode::Normal, Key::Char(first)) if self.begins_an_answer(first) => {
                Command::BeginAnswerWith(first)
            }
            _ => return self.bound_command(key),
        };
        Some(command)
    }

    /// Someone who is asked for a number or a letter may well just type it.
    fn begins_an_answer(&self, first: char) -> bool {
        let is_of_a_number = first.is_ascii_digit() || first == '-';
        match self.poll_to_answer() {
            Some(poll) => is_of_a_number || poll.question.letter_for(&first.to_string()).is_some(),
            None => is_of_a_number && self.workspace.question().is_some(),
        }
    }

    /// The keymap's command for `key`, as far as it can be given now.
    fn bound_command(&self, key: Key) -> Option<Command> {
        let command = keymap::lookup(&self.contexts(), key)?;
        let is_step_polled =
            self.open_poll().is_some_and(|poll| matches!(poll.question, PollQuestion::Cell { .. }));
        let is_covered = self.mode().covers_panels();
        match command {
            Command::Quit if is_covered => Some(Command::Close),
            // Their effect could not be seen.
            Command::Travel(_)
            | Command::Tune(_)
            | Command::BeginLine(LineKind::Field)
            | Command::Restart
            | Command::Restore
                if is_covered =>
            {
                None
            }
            Command::Travel(Travel::Step | Travel::Epoch | Travel::TogglePlay)
                if self.workspace.question().is_some() && !is_step_polled =>
            {
                Some(Command::Say(msg!("lesson-answer-first")))
            }
            _ => Some(command),
        }
    }

    /// The contexts whose bindings hold now, the most particular first.
    pub fn contexts(&self) -> Vec<Context> {
        let mut contexts = Vec::new();
        match self.mode() {
            Mode::Pan => contexts.push(Context::Pan),
            Mode::MoveStart => contexts.push(Context::MoveStart),
            Mode::Sweep => contexts.push(Context::Sweep),
            Mode::Explain { .. } | Mode::Help { .. } => contexts.push(Context::Text),
            Mode::Summary { .. } => contexts.push(Context::Diagnosis),
            Mode::Menu { .. } => contexts.push(Context::Menu),
            Mode::Roster { .. } => contexts.push(Context::Roster),
            _ => {}
        }
        match self.role() {
            Some(Role::Teacher) => contexts.push(Context::Teacher),
            Some(Role::Following | Role::Own) => contexts.push(Context::Student),
            Some(Role::Visitor) | None => {}
        }
        if self.poll_to_answer().is_some() {
            contexts.push(Context::Poll);
        }
        if self.course().is_some() {
            contexts.push(Context::Lesson);
        }
        contexts.push(Context::General);
        let problem = &self.session().plan().problem;
        if problem.network().is_some() {
            contexts.extend([Context::ManyParameters, Context::Network]);
        } else if problem.has_many_parameters() {
            contexts.push(Context::ManyParameters);
        }
        contexts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;

    fn rebuilds(driver: &Driver, key: Key) -> bool {
        driver.app.command_for(&Action::Key(key)).unwrap().impact().rebuilds
    }

    #[test]
    fn no_step_is_taken_behind_the_help() {
        let mut driver = Driver::new("function=x^2");
        driver.type_keys("? ");
        assert_eq!(driver.app.session().cursor(), 0);
    }

    #[test]
    fn q_closes_the_help_before_it_quits() {
        let mut driver = Driver::new("function=x^2");
        driver.type_keys("?");
        assert!(driver.press(Key::Char('q')).is_empty());
        assert_eq!(driver.press(Key::Char('q')).len(), 1);
    }

    #[test]
    fn a_key_in_a_line_is_text_and_rebuilds_nothing() {
        let mut driver = Driver::new("function=x^2");
        assert!(rebuilds(&driver, Key::Char('+')));
        driver.type_keys(":");
        assert!(!rebuilds(&driver, Key::Char('+')));
        assert!(rebuilds(&driver, Key::Enter));
    }

    #[test]
    fn a_click_on_a_chart_of_time_does_nothing() {
        let driver = Driver::new("function=x^2 view=loss");
        assert!(driver.app.command_for(&Action::Click([1.0, 1.0])).is_none());
    }
}
