//! What each command does.

use super::{
    App, Class, ClassEffect, Command, Course, Effect, FileContent, FileEffect, FileWrite, JobCache, LineKind,
    MenuItem, Mode, ModeName, Notice, Question, Role, StudentCommand, ViewChange, Worksheet, prompt,
};
use crate::check::Answer;
use crate::direction::Direction;
use crate::message::{Message, Result};
use crate::msg;
use crate::setup::{Entry, Origin};
use std::sync::Arc;

impl App {
    /// Runs `command`, on a copy of the student's own if it changes the run that they follow.
    pub(super) fn run(&mut self, command: Command, cache: &JobCache) -> Result<()> {
        if !(command.impact().forks && self.role() == Some(Role::Following)) {
            return self.dispatch(command, cache);
        }
        // A student whose change is refused goes on following.
        let mut forked = self.clone();
        if let Some(Class::Student(student)) = &mut forked.class {
            student.leave_poll()?;
            student.take_own_copy(&mut forked.workspace, &mut forked.controls);
        }
        forked.dispatch(command, cache)?;
        *self = forked;
        Ok(())
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    #[expect(clippy::too_many_lines, reason = "one line for each command")]
    fn dispatch(&mut self, command: Command, cache: &JobCache) -> Result<()> {
        match command {
            Command::Travel(travel) => {
                if let Some(remark) = self.workspace.travel(travel) {
                    self.controls.remark(remark);
                }
            }
            Command::NextFocus => self.workspace.focus_next_run(),
            Command::ToggleHidden => self.workspace.session.set_hidden(!self.session().is_hidden()),
            Command::Edit(edits) => self.edit(&edits)?,
            Command::Tune(direction) => {
                if let Err(error) = self.tune(direction, cache) {
                    self.controls.notify(Notice::FieldFault(error));
                }
            }
            Command::TakeRate => self.take_rate(cache)?,
            Command::SetRate(rate) => self.set_rate(rate, cache)?,
            Command::ShiftStart(by) => self.shift_start(by)?,
            Command::NudgeStart(arrow) => self.nudge_start(arrow, cache)?,
            Command::StartAt(point) => self.start_at(point)?,
            Command::Restart => self.workspace.restart()?,
            Command::Restore => self.restore()?,
            Command::DropRun => self.workspace.drop_run()?,
            Command::RaceRemedy => self.race_remedy(cache)?,
            Command::Open(opened) => self.open(opened)?,
            Command::OpenLesson(name) => self.open_lesson_named(name, cache)?,
            Command::OpenMenuItem => self.open_menu_item(cache)?,

            Command::ChangeView(change) => self.change_view(change, cache),
            Command::ToggleFractions => self.controls.toggle_fractions(),
            Command::ToggleForecast => self.toggle_forecast(),
            Command::ToggleEnlarged => self.controls.toggle_enlarged(),
            Command::ToggleMouse => self.toggle_mouse(),
            Command::NextGlyphs => self.next_glyphs(),
            Command::NextLanguage => self.profile.lang = self.profile.lang.next(),

            Command::Toggle(name) => self.toggle(name),
            Command::Close => self.close(),
            Command::SelectSetting(direction) => {
                self.controls.select_next(&self.workspace.session.panel_rows(), direction);
            }
            Command::Scroll(direction) => self.controls.scroll(direction),
            Command::MoveSelection(by) => {
                self.controls.move_selection(by, self.class.as_ref().map_or(0, |class| class.seats().len()));
            }
            Command::BeginLine(kind) => self.controls.begin_line(kind, String::new()),
            Command::BeginAnswerWith(first) => self.controls.begin_line(LineKind::Answer, first.into()),
            Command::Type(key) => self.controls.type_key(key),
            Command::CompleteLine => self.complete_line(),
            Command::SubmitLine => self.submit_line(cache)?,
            Command::RunLine(line) => {
                if let Some(command) = prompt::parse(&line, self.role())? {
                    self.run(command, cache)?;
                }
            }
            Command::Confirm(is_yes) => self.confirm(is_yes)?,
            Command::Say(message) => self.controls.remark(message),

            Command::Proceed => self.run(self.way_to_proceed(), cache)?,
            Command::TurnPage(direction) => self.turn_page(direction)?,
            Command::Hint => {
                let deed = self.workspace.course.as_mut().and_then(Course::give_hint);
                self.note(deed);
            }
            Command::Predict(answer) => {
                let deed = self.workspace.predict(&answer);
                self.note(deed);
            }
            Command::OpenWorksheet => {
                if let Some(Class::Student(student)) = &mut self.class {
                    student.leave_poll()?;
                }
                self.controls.open(Mode::Worksheet(Box::new(Worksheet::new(self.session())?)));
            }
            Command::CheckWorksheet => self.controls.check_worksheet()?,

            Command::Save(path) => {
                self.write(path, FileContent::Setup(Arc::new(self.workspace.scene_to_save()?)))?;
            }
            Command::Export(path) => self.write(path, FileContent::Export(Box::new(self.clone())))?,
            Command::ReadSetup(path) => self.request_file(FileEffect::OpenSetup(path))?,

            Command::Student(command) => self.run_as_student(command)?,
            Command::Teacher(command) => {
                if let Some(Class::Teacher(teacher)) = &mut self.class {
                    let effect = teacher.run(command, &mut self.workspace, &mut self.controls)?;
                    self.effects.extend(effect.map(Effect::Class));
                }
            }

            Command::Quit if self.class.is_some() => self.controls.open(Mode::Confirm(Question::Leave)),
            Command::Interrupt if self.is_teacher() => self.controls.open(Mode::Confirm(Question::Leave)),
            Command::Quit | Command::Interrupt => self.effects.push(Effect::Quit),
            Command::Suspend if self.is_teacher() => self.controls.remark(msg!("class-no-suspend")),
            Command::Suspend => self.effects.push(Effect::Suspend),
            Command::Redraw => self.effects.push(Effect::Redraw),
        }
        Ok(())
    }

    fn run_as_student(&mut self, command: StudentCommand) -> Result<()> {
        // A visitor has copies, but no teacher.
        let needs_no_teacher = matches!(command, StudentCommand::ReturnToEarlierCopy);
        let student = match &mut self.class {
            Some(Class::Student(student)) => student,
            Some(Class::Visitor(student)) if needs_no_teacher => student,
            _ => return Err(msg!("class-students-only").into()),
        };
        let effect = student.run(command, &mut self.workspace, &mut self.controls)?;
        self.effects.extend(effect.map(Effect::Class));
        Ok(())
    }

    /// With nothing else to close, the teacher puts a poll's outcome away.
    fn close(&mut self) {
        if let (Mode::Normal, Some(Class::Teacher(teacher))) = (self.controls.close(), &mut self.class) {
            teacher.put_poll_away();
        }
    }

    fn change_view(&mut self, change: ViewChange, cache: &JobCache) {
        self.workspace.viewpoint = self.workspace.viewpoint.after(change, &self.charts(cache));
        // The other modes would hide the new view.
        if matches!(change, ViewChange::Cycle(_)) && !matches!(self.mode(), Mode::Pan | Mode::MoveStart) {
            self.controls.close();
        }
    }

    fn toggle_forecast(&mut self) {
        let is_on = !self.wants_forecast();
        self.controls.choose_forecast(is_on);
        self.controls.remark(if is_on { msg!("notice-forecast-on") } else { msg!("notice-forecast-off") });
    }

    fn toggle_mouse(&mut self) {
        self.uses_mouse = !self.uses_mouse;
        self.controls.remark(if self.uses_mouse {
            msg!("notice-mouse-on")
        } else {
            msg!("notice-mouse-off")
        });
    }

    fn next_glyphs(&mut self) {
        self.profile.next_glyphs();
        self.controls.remark(Message::from(format!("glyphs={}", self.profile.glyphs.name())));
    }

    fn toggle(&mut self, name: ModeName) {
        if name == ModeName::Sweep {
            if self.hides_answer() {
                self.controls.remark(msg!("notice-hidden"));
                return;
            }
            self.workspace.viewpoint.camera.picked_trial = None;
        }
        self.controls.toggle(name);
        if let (ModeName::Menu, Mode::Menu { .. }) = (name, self.mode()) {
            self.controls.open(Mode::Menu { items: MenuItem::all(&self.offered), selected: 0 });
        }
    }

    fn complete_line(&mut self) {
        if let Mode::Prompt(input) = self.mode() {
            let line = prompt::completed(input.value(), self.role());
            self.controls.begin_line(LineKind::Prompt, line);
        }
    }

    /// A line that is refused is closed all the same, with the reason shown and the run untouched.
    fn submit_line(&mut self, cache: &JobCache) -> Result<()> {
        match self.controls.close() {
            Mode::Prompt(input) => self.run(Command::RunLine(input.value().to_owned()), cache),
            Mode::Field(input) if !input.value().trim().is_empty() => {
                if let Err(error) = self.set_selected(input.value(), cache) {
                    self.controls.notify(Notice::FieldFault(error));
                }
                Ok(())
            }
            Mode::Answer(input) if !input.value().trim().is_empty() => self.answer(input.value(), cache),
            _ => Ok(()),
        }
    }

    fn set_selected(&mut self, typed: &str, cache: &JobCache) -> Result<()> {
        let entry = Entry::parse(self.selected(), typed, Origin::User)?;
        let entry = self.session().scene().entry_for_row(entry, self.session().focus());
        self.run(Command::Edit(vec![entry.into()]), cache)
    }

    /// The poll may have closed while the answer was being typed.
    fn answer(&mut self, typed: &str, cache: &JobCache) -> Result<()> {
        if self.poll_to_answer().is_some() {
            return self.run(Command::Student(StudentCommand::Vote(typed.to_owned())), cache);
        }
        if self.class().is_some_and(|class| class.poll().is_some()) && self.workspace.question().is_none() {
            return Err(msg!("poll-too-late").into());
        }
        if self.open_poll().is_none() && self.workspace.question().is_some() {
            return self.run(Command::Predict(Answer::parse(typed)?), cache);
        }
        Ok(())
    }

    fn confirm(&mut self, is_yes: bool) -> Result<()> {
        let Mode::Confirm(question) = self.controls.close() else { return Ok(()) };
        match question {
            Question::Replace(write) if is_yes => {
                self.request_file(FileEffect::Write(FileWrite { may_replace: true, ..*write }))?;
            }
            Question::Replace(_) => self.controls.remark(msg!("file-kept")),
            Question::Leave if is_yes => self.effects.push(Effect::Quit),
            Question::Remove(name) if is_yes => self.effects.push(Effect::Class(ClassEffect::Remove(name))),
            Question::Admit { login, .. } => {
                let effect = if is_yes { ClassEffect::Admit(login) } else { ClassEffect::RefuseClaim(login) };
                self.effects.push(Effect::Class(effect));
                self.controls.toggle(ModeName::Roster);
            }
            Question::Leave | Question::Remove(_) => {}
        }
        Ok(())
    }

    fn way_to_proceed(&self) -> Command {
        match self.course() {
            Some(course) if course.is_done() => Command::TurnPage(Direction::Forward),
            Some(course) if course.question().is_some() => Command::BeginLine(LineKind::Answer),
            _ => Command::BeginLine(LineKind::Field),
        }
    }

    fn write(&mut self, path: String, content: FileContent) -> Result<()> {
        self.request_file(FileEffect::Write(FileWrite { path, content, may_replace: false }))
    }

    /// The host's files are not for students to read or write.
    pub(super) fn request_file(&mut self, effect: FileEffect) -> Result<()> {
        if self.is_remote() {
            return Err(msg!("class-no-files").into());
        }
        let may_take_long =
            matches!(effect, FileEffect::Load(_) | FileEffect::OpenSetup(_) | FileEffect::Write(_));
        if may_take_long {
            self.controls.remark(msg!("file-working"));
        }
        self.effects.push(Effect::File(effect));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::app::{Action, Key};
    use crate::setup::View;

    fn sweep_alert(driver: &Driver) -> Option<Message> {
        let chart = driver.app.charts(&driver.cache).chart(View::Sweep, 1.5);
        assert_eq!(chart.layers.is_empty(), chart.alert.is_some());
        chart.alert
    }

    #[test]
    fn hiding_answers_hides_a_sweep_that_is_the_view() {
        let mut driver = Driver::new("function=x^2 view=sweep");
        assert_eq!(sweep_alert(&driver), None);
        driver.type_keys("x");
        assert_eq!(sweep_alert(&driver), Some(msg!("gauge-hidden")));
    }

    #[test]
    fn the_best_rate_cannot_be_taken_from_a_hidden_sweep() {
        let mut driver = Driver::new("function=x^2 lr=0.01");
        driver.type_keys("sx\n");
        assert_eq!(driver.app.session().row().rate, 0.01);
        driver.type_keys("x\n");
        assert_eq!(driver.app.session().row().rate, 0.5);
    }

    #[test]
    fn a_file_is_replaced_only_after_a_yes() {
        let mut driver = Driver::new("function=x^2");
        let [Effect::File(FileEffect::Write(write))] = &driver.enter("save a.toml")[..] else { panic!() };
        assert!(!write.may_replace);
        driver.update(Action::Exists(Box::new(write.clone())));
        assert!(driver.press(Key::Char('n')).is_empty());
        driver.update(Action::Exists(Box::new(write.clone())));
        let effects = driver.press(Key::Char('y'));
        assert!(matches!(&effects[..], [Effect::File(FileEffect::Write(write))] if write.may_replace));
    }
}
