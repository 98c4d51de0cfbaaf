//! Routes a key: to a line being typed, to a question, or to the keymap.

use super::keymap::Command;
use super::{Action, App, ClassEffect, Effect, FileEffect, Key, Mode, Notice, Question};
use crate::formula::MAX_CHARACTERS;
use crate::message::Result;
use crate::msg;
use crate::studies::Studies;
use tui_input::{Input, InputRequest};

/// Applies an editing key to `input`.
pub fn edit(input: &mut Input, key: Key) {
    let request = match key {
        // A little over the longest formula, so that the limit can be named.
        Key::Char(c) if !c.is_control() && input.value().len() < 2 * MAX_CHARACTERS => {
            InputRequest::InsertChar(c)
        }
        Key::Backspace | Key::Ctrl('h') => InputRequest::DeletePrevChar,
        Key::Delete => InputRequest::DeleteNextChar,
        Key::Left => InputRequest::GoToPrevChar,
        Key::Right => InputRequest::GoToNextChar,
        Key::Home | Key::Ctrl('a') => InputRequest::GoToStart,
        Key::End | Key::Ctrl('e') => InputRequest::GoToEnd,
        Key::Ctrl('u') => InputRequest::DeleteLine,
        Key::Ctrl('w') => InputRequest::DeletePrevWord,
        _ => return,
    };
    input.handle(request);
}

impl App {
    /// Whether `action` can build or check runs, which takes as long as the data is large.
    pub fn may_rebuild(&self, action: &Action) -> bool {
        use Command::{Nudge, Race, Restart, Restore, Tune, Turn};
        match action {
            Action::Key(Key::Enter) | Action::Click(_) | Action::Opened(_) => true,
            Action::Key(key) if !self.mode.takes_text() => {
                matches!(self.command_for(*key), Some((Tune | Restart | Restore | Turn | Nudge | Race, _)))
            }
            _ => false,
        }
    }

    /// What is shown while a host makes such a change to a copy.
    pub fn say_working(&mut self) {
        if matches!(self.mode, Mode::Prompt(_) | Mode::Field(_)) {
            self.mode = Mode::Normal;
        }
        self.remark(msg!("notice-working"));
    }

    pub(super) fn press(&mut self, key: Key, studies: &Studies) -> Result<()> {
        let polled = self.open_poll().is_some() && self.role() == Some(super::Role::Following);
        let asked = polled || self.course.as_ref().is_some_and(|course| course.question().is_some());
        match (&mut self.mode, key) {
            (_, Key::Ctrl('c' | 'z' | 'l') | Key::Esc) => {}
            (Mode::Prompt(_) | Mode::Field(_) | Mode::Answer(_), Key::Enter) => return self.submit(),
            (Mode::Prompt(input), Key::Tab) => {
                *input = Input::new(super::prompt::completed(input.value()));
                return Ok(());
            }
            (Mode::Prompt(input) | Mode::Field(input) | Mode::Answer(input), _) => {
                edit(input, key);
                return Ok(());
            }
            // Someone who is asked for a number may well just type it.
            (Mode::Normal, Key::Char(first @ ('0'..='9' | '-'))) if asked => {
                self.mode = Mode::Answer(Input::new(first.into()));
                return Ok(());
            }
            (Mode::Worksheet(sheet), _) => return sheet.press(key),
            (Mode::Confirm(_), _) => {
                self.answer_question(matches!(key, Key::Char('y' | 'Y' | 's' | 'S')));
                return Ok(());
            }
            _ => {}
        }
        self.command_for(key).map_or(Ok(()), |(command, way)| self.run_command(command, way, studies))
    }

    /// Pasted text only ever goes into a line; it is never taken for commands.
    pub(super) fn paste(&mut self, c: char) {
        if let Mode::Prompt(input) | Mode::Field(input) | Mode::Answer(input) = &mut self.mode {
            edit(input, Key::Char(if c.is_whitespace() { ' ' } else { c }));
        }
    }

    /// A line that is refused is closed all the same, with the reason shown and the run untouched.
    fn submit(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.mode, Mode::Normal) {
            Mode::Prompt(input) => self.enter_line(input.value()),
            Mode::Field(input) if !input.value().trim().is_empty() => {
                crate::setup::Entry::parse(self.selected, input.value(), crate::setup::Origin::User)
                    .and_then(|entry| self.set_one(entry))
                    .unwrap_or_else(|error| self.notice = Some(Notice::FieldFault(error)));
                Ok(())
            }
            Mode::Answer(input) if !input.value().trim().is_empty() => {
                let answer = crate::check::Answer::parse(input.value())?;
                if self.open_poll().is_some() {
                    self.vote(&answer)
                } else {
                    self.predict(&answer)
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn answer_question(&mut self, yes: bool) {
        let Mode::Confirm(question) = std::mem::replace(&mut self.mode, Mode::Normal) else { return };
        if !yes {
            if matches!(question, Question::Replace(_)) {
                self.remark(msg!("file-kept"));
            }
            return;
        }
        self.effects.push(match question {
            Question::Leave => Effect::Quit,
            Question::Remove(name) => Effect::Class(ClassEffect::Remove(name)),
            Question::Replace(effect) => Effect::File(match *effect {
                FileEffect::Write { path, output, .. } => FileEffect::Write { path, output, replace: true },
                other => other,
            }),
        });
    }
}
