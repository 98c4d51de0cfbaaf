//! What a viewer has open, selected and half typed. It stays theirs whichever run is on the screen.

use super::mode::SharedMode;
use super::{Key, LineKind, Mode, ModeName, line};
use crate::descent::Stop;
use crate::direction::Direction;
use crate::message::{Error, Message};
use crate::setting::Setting;
use crate::setup::table::LR;
use std::mem::{self, discriminant};
use tui_input::Input;

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Remark(Vec<Message>),
    /// What is said on coming into a class, a line each. A student's goes by itself after a while.
    Greeting(Vec<Message>),
    /// Why no step can be taken.
    Obstacle(Stop),
    Fault(Error),
    /// Shown under the selected field.
    FieldFault(Error),
}

#[derive(Clone, Debug)]
pub struct Controls {
    mode: Mode,
    /// The hyperparameter that `+` and `-` change.
    selected: &'static Setting,
    /// Shown until the next key.
    notice: Option<Notice>,
    shows_fractions: bool,
    /// None until the viewer turns it on or off.
    forecast_choice: Option<bool>,
    /// Whether the chart has the whole screen.
    is_enlarged: bool,
}

/// The part of a teacher's controls that the class follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedControls {
    mode: SharedMode,
    shows_fractions: bool,
    forecast_choice: Option<bool>,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            mode: Mode::Normal,
            selected: LR,
            notice: None,
            shows_fractions: false,
            forecast_choice: None,
            is_enlarged: false,
        }
    }
}

impl Controls {
    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    pub fn selected(&self) -> &'static Setting {
        self.selected
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn shows_fractions(&self) -> bool {
        self.shows_fractions
    }

    pub fn forecast_choice(&self) -> Option<bool> {
        self.forecast_choice
    }

    pub fn is_enlarged(&self) -> bool {
        self.is_enlarged
    }

    /// For a new problem, of which `notes` are to be said.
    pub fn reset(&mut self, notes: &[Message]) {
        self.mode = Mode::Normal;
        self.selected = LR;
        self.notice = if notes.is_empty() { None } else { Some(Notice::Remark(notes.to_vec())) };
    }

    pub fn notify(&mut self, notice: Notice) {
        self.notice = Some(notice);
    }

    pub fn remark(&mut self, message: Message) {
        self.notify(Notice::Remark(vec![message]));
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    /// The greeting says what is recorded, and has yet to be read.
    pub fn remark_unless_greeting(&mut self, message: Message) {
        if !matches!(self.notice, Some(Notice::Greeting(_))) {
            self.remark(message);
        }
    }

    pub fn clear_fault(&mut self) {
        if matches!(self.notice, Some(Notice::Fault(_) | Notice::FieldFault(_))) {
            self.notice = None;
        }
    }

    pub fn end_greeting(&mut self) {
        self.notice.take_if(|notice| matches!(notice, Notice::Greeting(_)));
    }

    pub fn toggle_fractions(&mut self) {
        self.shows_fractions = !self.shows_fractions;
    }

    pub fn choose_forecast(&mut self, is_on: bool) {
        self.forecast_choice = Some(is_on);
    }

    pub fn toggle_enlarged(&mut self) {
        self.is_enlarged = !self.is_enlarged;
    }

    pub fn select(&mut self, setting: &'static Setting) {
        self.selected = setting;
    }

    pub fn open(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// Returns the mode that was open.
    pub fn close(&mut self) -> Mode {
        mem::replace(&mut self.mode, Mode::Normal)
    }

    pub fn toggle(&mut self, name: ModeName) {
        let mode = Mode::from(name);
        let is_open = discriminant(&self.mode) == discriminant(&mode);
        self.mode = if is_open { Mode::Normal } else { mode };
    }

    pub fn select_next(&mut self, rows: &[&'static Setting], direction: Direction) {
        self.selected = direction.cycle(rows, &self.selected);
    }

    /// The rate is selected again once the selected setting has left the panel.
    pub fn keep_selection_among(&mut self, rows: &[&'static Setting]) {
        if !rows.contains(&self.selected) {
            self.selected = LR;
        }
    }

    fn scroll_mut(&mut self) -> Option<&mut usize> {
        match &mut self.mode {
            Mode::Explain { scroll } | Mode::Summary { scroll } | Mode::Help { scroll } => Some(scroll),
            _ => None,
        }
    }

    pub fn scroll(&mut self, direction: Direction) {
        if let Some(scroll) = self.scroll_mut() {
            *scroll = scroll.saturating_add_signed(direction.sign());
        }
    }

    pub fn limit_scroll(&mut self, limit: usize) {
        if let Some(scroll) = self.scroll_mut() {
            *scroll = limit.min(*scroll);
        }
    }

    /// Moves in the menu, or in a roster of `seats` lines.
    pub fn move_selection(&mut self, by: isize, seats: usize) {
        match &mut self.mode {
            Mode::Menu { items, selected } => *selected = moved(*selected, by, items.len()),
            Mode::Roster { selected } => *selected = moved(*selected, by, seats),
            _ => {}
        }
    }

    pub fn begin_line(&mut self, kind: LineKind, text: String) {
        let input = Input::new(text);
        self.mode = match kind {
            LineKind::Prompt => Mode::Prompt(input),
            LineKind::Field => Mode::Field(input),
            LineKind::Answer => Mode::Answer(input),
        };
    }

    fn line_mut(&mut self) -> Option<&mut Input> {
        match &mut self.mode {
            Mode::Prompt(input) | Mode::Field(input) | Mode::Answer(input) => Some(input),
            _ => None,
        }
    }

    pub fn type_key(&mut self, key: Key) {
        if let Mode::Worksheet(worksheet) = &mut self.mode {
            worksheet.press(key);
        } else if let Some(input) = self.line_mut() {
            line::edit(input, key);
        }
    }

    /// Pasted text only ever goes into a line; it is never taken for commands.
    pub fn paste(&mut self, text: &str) {
        let Some(input) = self.line_mut() else { return };
        for c in text.chars() {
            line::edit(input, Key::Char(if c.is_whitespace() { ' ' } else { c }));
        }
    }

    pub fn check_worksheet(&mut self) -> Result<(), Error> {
        match &mut self.mode {
            Mode::Worksheet(worksheet) => worksheet.check(),
            _ => Ok(()),
        }
    }

    /// What a class is to see of these controls.
    pub fn shared(&self) -> SharedControls {
        let mode = self.mode.shared().unwrap_or(SharedMode::Normal);
        SharedControls { mode, shows_fractions: self.shows_fractions, forecast_choice: self.forecast_choice }
    }

    /// Takes over what the teacher has changed since `before`, except where the student has gone their own way.
    pub fn follow(&mut self, before: Option<SharedControls>, now: SharedControls) {
        let was_in_step = before.is_none_or(|before| self.mode.shared() == Some(before.mode));
        // The rest of a half-typed line would be taken for commands.
        if was_in_step && !self.mode.takes_text() {
            self.mode = now.mode.into();
        }
        if before.is_none_or(|before| before.shows_fractions != now.shows_fractions) {
            self.shows_fractions = now.shows_fractions;
        }
        if before.is_none_or(|before| before.forecast_choice != now.forecast_choice) {
            self.forecast_choice = now.forecast_choice;
        }
    }

    /// Whether these controls show `shared`, and nothing of their own but a notice.
    pub fn show_only(&self, shared: SharedControls) -> bool {
        // No `..` here, so that a new field cannot be forgotten.
        let Self { mode, selected, notice: _, shows_fractions, forecast_choice, is_enlarged } = self;
        mode.shared() == Some(shared.mode)
            && *selected == LR
            && *shows_fractions == shared.shows_fractions
            && *forecast_choice == shared.forecast_choice
            && !is_enlarged
    }
}

/// The line `by` away from `index`, short of the ends of a list of `count`.
pub fn moved(index: usize, by: isize, count: usize) -> usize {
    index.saturating_add_signed(by).min(count.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_mode(name: ModeName) -> Controls {
        let mut controls = Controls::default();
        controls.toggle(name);
        controls
    }

    #[test]
    fn a_modes_key_closes_it_even_after_scrolling() {
        let mut controls = in_mode(ModeName::Help);
        controls.scroll(Direction::Forward);
        controls.toggle(ModeName::Help);
        assert!(matches!(controls.mode(), Mode::Normal));
    }

    #[test]
    fn a_selection_stops_at_both_ends() {
        assert_eq!([moved(2, -10, 5), moved(2, 10, 5), moved(0, 1, 0)], [0, 4, 0]);
    }

    #[test]
    fn pasted_line_ends_become_spaces() {
        let mut controls = Controls::default();
        controls.begin_line(LineKind::Prompt, String::new());
        controls.paste("lr=1\nq");
        assert!(matches!(controls.mode(), Mode::Prompt(input) if input.value() == "lr=1 q"));
    }

    #[test]
    fn the_class_follows_the_worked_step_but_not_the_teachers_help() {
        let mut student = Controls::default();
        student.follow(None, in_mode(ModeName::Help).shared());
        assert!(matches!(student.mode(), Mode::Normal));
        student.follow(None, in_mode(ModeName::Explain).shared());
        assert!(matches!(student.mode(), Mode::Explain { .. }));
    }

    #[test]
    fn a_student_who_has_opened_something_else_keeps_it() {
        let mut student = in_mode(ModeName::Summary);
        let teacher = in_mode(ModeName::Explain).shared();
        student.follow(Some(Controls::default().shared()), teacher);
        assert!(matches!(student.mode(), Mode::Summary { .. }));
        assert!(!student.show_only(teacher));
    }

    #[test]
    fn a_half_typed_line_outlasts_a_recall() {
        let mut student = Controls::default();
        student.begin_line(LineKind::Prompt, "lr=".into());
        student.follow(None, Controls::default().shared());
        assert!(student.mode().takes_text());
    }
}
