//! The visualizer's state, and the one way to change it. No terminal, clock or file is touched here:
//! actions come in, and effects go out for a host to perform.

mod action;
mod advice;
mod class;
mod commands;
mod course;
mod editing;
mod input;
pub mod keymap;
mod mode;
mod profile;
mod prompt;
mod session;
mod start;
mod stepping;
mod worksheet;

use crate::message::{Error, Message, Result};
use crate::plot::{self, Camera, ChartContext};
use crate::setting::Setting;
use crate::setup::table::{LR, VIEW};
use crate::setup::{Scene, View};
use crate::studies::Studies;
pub use action::{Action, Effect, FileEffect, Key, Opened, Output};
pub use class::{Broadcast, Class, ClassEffect, Invitation, Poll, Role, Seat, Standing};
pub use course::Course;
pub use mode::{Choice, Mode, Question};
pub use profile::{Depth, TerminalProfile};
pub use session::{Allowance, Session};
use std::sync::Arc;
pub use stepping::{StepJob, Stepped};
pub use worksheet::Worksheet;

#[derive(Clone, Debug)]
pub struct App {
    pub session: Session,
    pub course: Option<Course>,
    pub class: Option<Class>,
    pub profile: TerminalProfile,
    pub mode: Mode,
    pub view: View,
    pub camera: Camera,
    /// The hyperparameter that `+` and `-` change.
    pub selected: &'static Setting,
    /// Shown until the next key.
    pub notice: Option<Notice>,
    pub fractions: bool,
    pub mouse: bool,
    effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Remark(Vec<Message>),
    Fault(Error),
    /// Shown under the selected field.
    FieldFault(Error),
}

impl App {
    pub fn new(scene: Arc<Scene>, profile: TerminalProfile) -> Result<Self> {
        let (camera, session) = (Camera::new(&scene)?, Session::new(scene, Allowance::LOCAL)?);
        let mut app = Self {
            session,
            camera,
            profile,
            course: None,
            class: None,
            mode: Mode::Normal,
            view: View::Slice,
            selected: LR,
            notice: None,
            fractions: false,
            mouse: false,
            effects: Vec::new(),
        };
        app.reset_view();
        Ok(app)
    }

    pub fn update(&mut self, action: Action, studies: &Studies) -> Vec<Effect> {
        if let Err(error) = self.act(action, studies) {
            self.notice = Some(Notice::Fault(error));
        }
        self.session.take_remark().into_iter().for_each(|remark| self.remark(remark));
        self.follow_course();
        self.retire_poll();
        if !self.session.panel_rows().contains(&self.selected) {
            self.selected = LR;
        }
        std::mem::take(&mut self.effects)
    }

    fn act(&mut self, action: Action, studies: &Studies) -> Result<()> {
        match action {
            Action::Key(key) => {
                self.notice = None;
                return self.press(key, studies);
            }
            Action::Paste(text) => text.chars().for_each(|c| self.paste(c)),
            Action::Click(point) => return self.start_at(point),
            Action::Wheel { at, closer } => self.camera.zoom(self.view, if closer { 1.25 } else { 0.8 }, at),
            Action::Tick(steps) => self.session.tick(steps),
            Action::Stepped(stepped) => self.session.receive(stepped),
            Action::Opened(Opened::Scene(scene)) => return self.open_by_choice(scene),
            Action::Opened(Opened::Setup(setup)) => {
                return self.open_by_choice(Arc::new(Scene::build(*setup, Some(&self.session.scene))?));
            }
            Action::Opened(Opened::Lesson(lesson, page)) => return self.begin_lesson(lesson, page),
            Action::Exists(effect) => self.mode = Mode::Confirm(Question::Replace(effect)),
            Action::Notice(notice) => self.notice = Some(notice),
            Action::Teacher(broadcast) => self.hear_teacher(broadcast),
            Action::Room { seats, poll } => self.see_room(seats, poll),
            Action::Removed { name, passcode } => self.note_removal(&name, &passcode),
            Action::Show(name, session) => return self.put_on_show(&name, *session),
        }
        Ok(())
    }

    /// Leaves any lesson for another scene.
    fn open_by_choice(&mut self, scene: Arc<Scene>) -> Result<()> {
        self.open(scene)?;
        self.course = None;
        Ok(())
    }

    fn open(&mut self, scene: Arc<Scene>) -> Result<()> {
        let (camera, session) = (Camera::new(&scene)?, Session::new(scene, self.session.allowance)?);
        self.take_own_copy();
        (self.camera, self.session) = (camera, session);
        self.reset_view();
        Ok(())
    }

    fn reset_view(&mut self) {
        let scene = self.session.scene.clone();
        self.view = scene.setup.text(VIEW).and_then(View::named).unwrap_or(plot::views(&scene.plans)[0]);
        (self.mode, self.selected) = (Mode::Normal, LR);
        self.notice = (!scene.notes.is_empty()).then(|| Notice::Remark(scene.notes.clone()));
    }

    fn remark(&mut self, message: Message) {
        self.notice = Some(Notice::Remark(vec![message]));
    }

    /// Whether the next step's result is kept off the screen.
    pub fn hides_answer(&self) -> bool {
        self.session.hidden
            || self.course.as_ref().is_some_and(|course| course.question().is_some())
            || self.open_poll().is_some()
    }

    pub fn stage<'a>(&'a self, studies: &'a Studies) -> ChartContext<'a> {
        let hidden = self.hides_answer();
        // A ghost that went the same way would give the answer away.
        let ghosts = if hidden { Vec::new() } else { self.session.ghosts() };
        ChartContext {
            runs: self.session.traces(),
            focus: self.session.focus,
            ghosts,
            framing: &self.session.framing,
            hidden,
            camera: &self.camera,
            studies,
        }
    }
}
