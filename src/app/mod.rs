//! The visualizer's state, and the one way to change it. No terminal, clock or file is touched here:
//! actions come in, and effects go out for a host to perform.

mod action;
mod advice;
mod cache;
mod class;
mod command;
mod controls;
mod course;
mod dispatch;
mod editing;
mod input;
pub mod keymap;
mod line;
mod mode;
mod profile;
mod prompt;
mod queries;
mod session;
#[cfg(test)]
pub mod testing;
mod viewpoint;
mod worksheet;
mod workspace;

use crate::lesson::Lesson;
use crate::message::Result;
use crate::msg;
use crate::plot::{Camera, ChartContext, Grain};
use crate::setting::Setting;
use crate::setup::{Scene, View};
pub use action::{Action, Effect, FileContent, FileEffect, FileWrite, Key};
pub use cache::JobCache;
#[cfg(test)]
pub(crate) use class::testing as class_testing;
pub use class::{
    Assignment, Attempt, Bar, Broadcast, Bulletin, Class, ClassEffect, ClassNews, Deed, Invitation,
    LatestPoll, Mirror, Poll, PollQuestion, PollState, Presence, Progress, Role, Roster, SavedCopy,
    SavedHandout, SavedWork, Seat, Sign, Sitting, Sources, Standing, StudentNews, TaskId, Vote, Work,
};
pub use command::{Arrow, Command, LineKind, Opened, StudentCommand, TeacherCommand, Travel, ViewChange};
use controls::Controls;
pub use controls::Notice;
pub use course::Course;
pub use mode::{MenuItem, Mode, ModeName, Question};
pub use profile::{CellGlyphs, Depth, ImageProtocol, ImageSupport, TerminalProfile, TerminalReport};
pub use session::{Allowance, Session, StepJob, Stepped};
use std::sync::Arc;
use viewpoint::Viewpoint;
pub use worksheet::{Arrangement, Worksheet, WorksheetCell};
use workspace::Workspace;

/// In steps a second. A faster run would use up each forecast as soon as it was made.
const MAX_SPEED_WITH_FORECAST: f64 = 1_000.0;

/// All that one viewer sees. A clone shares its rows and data, so it is cheap.
#[derive(Clone, Debug)]
pub struct App {
    workspace: Workspace,
    controls: Controls,
    class: Option<Class>,
    /// The lessons that a class's host offers, in their order.
    offered: Arc<[Arc<Lesson>]>,
    /// Kept only for a class's record.
    progress: Progress,
    profile: TerminalProfile,
    uses_mouse: bool,
    /// How much history each scene that is opened may keep.
    allowance: Allowance,
    /// Gathered during an update, and returned by it.
    effects: Vec<Effect>,
}

impl App {
    pub fn new(scene: Arc<Scene>, profile: TerminalProfile) -> Result<Self> {
        let mut controls = Controls::default();
        controls.reset(&scene.notes);
        let allowance = Allowance::LOCAL;
        let workspace = Workspace::new(scene, allowance)?;
        Ok(Self {
            workspace,
            controls,
            class: None,
            offered: Arc::default(),
            progress: Progress::default(),
            profile,
            uses_mouse: false,
            allowance,
            effects: Vec::new(),
        })
    }

    pub fn at_lesson(lesson: Arc<Lesson>, page: usize, profile: TerminalProfile) -> Result<Self> {
        let mut app = Self::new(lesson.pages[0].scene.clone(), profile)?;
        app.open(Opened::Lesson { lesson, page })?;
        Ok(app)
    }

    pub fn offer(&mut self, lessons: Vec<Arc<Lesson>>) {
        self.offered = lessons.into();
    }

    /// What it has asked for and no update has yet returned, as when it opens at a lesson.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn update(&mut self, action: Action, cache: &JobCache) -> Vec<Effect> {
        if let Err(error) = self.act(action, cache) {
            self.controls.notify(Notice::Fault(error));
        }
        if let Some(notice) = self.workspace.session.take_notice() {
            self.controls.notify(notice);
        }
        self.workspace.suit_camera();
        self.watch_work();
        if let Some(Class::Teacher(teacher)) = &mut self.class {
            teacher.watch_poll(&mut self.workspace, &mut self.controls);
        }
        self.controls.keep_selection_among(&self.workspace.session.panel_rows());
        self.take_effects()
    }

    /// A follower's run is the teacher's doing.
    fn watch_work(&mut self) {
        if self.role() == Some(Role::Following) {
            return;
        }
        let deed = self.workspace.watch_goal();
        self.note(deed);
        if let (Some(course), true) = (&self.workspace.course, self.is_remote()) {
            self.progress.turn_to(course.lesson().id(), course.index() + 1);
        }
    }

    fn note(&mut self, deed: Option<Deed>) {
        if let (Some(deed), true) = (deed, self.is_remote())
            && let Some(task) = self.workspace.task()
        {
            self.progress.note(task, deed);
        }
    }

    fn act(&mut self, action: Action, cache: &JobCache) -> Result<()> {
        if matches!(action, Action::Key(_)) {
            self.controls.clear_notice();
        }
        match action {
            Action::Key(_)
            | Action::Click(_)
            | Action::Wheel { .. }
            | Action::Slide(_)
            | Action::Command(_) => {
                if let Some(command) = self.command_for(&action) {
                    self.run(command, cache)?;
                }
            }
            Action::Paste(text) => self.controls.paste(&text),
            Action::Tick(steps) => self.workspace.session.tick(steps),
            Action::Stepped(stepped) => self.workspace.session.receive(stepped),
            Action::Exists(write) => self.controls.open(Mode::Confirm(Question::Replace(write))),
            Action::Notice(notice) => self.controls.notify(notice),
            Action::Terminal(report) => self.profile.hear(report),
            Action::SlowLink => {
                self.profile.give_up_pixels();
                self.controls.remark(msg!("notice-slow-link"));
            }
            Action::Broadcast(broadcast) => {
                if let Some(Class::Student(student)) = &mut self.class {
                    student.hear(broadcast, &mut self.workspace, &mut self.controls);
                }
            }
            Action::ForStudent(news) => {
                if let Some(Class::Student(student)) = &mut self.class {
                    student.hear_news(news, &mut self.controls);
                }
            }
            Action::GreetingIsOver => self.controls.end_greeting(),
            Action::Class(news) => {
                if let ClassNews::TerminalFound(profile) = news {
                    let lang = self.profile.lang;
                    self.profile = profile;
                    self.profile.lang = lang;
                }
                if let Some(Class::Teacher(teacher)) = &mut self.class {
                    teacher.hear(news, &mut self.workspace, &mut self.controls)?;
                }
            }
        }
        Ok(())
    }

    pub fn set_profile(&mut self, profile: TerminalProfile) {
        self.profile = profile;
    }

    pub fn set_allowance(&mut self, allowance: Allowance) {
        self.allowance = allowance;
        self.workspace.session.set_allowance(allowance);
    }

    /// Opens on the data if its points were typed.
    pub fn show_typed_points(&mut self) {
        self.workspace.show_typed_points();
    }

    /// Starts the timer.
    pub fn play(&mut self) {
        self.workspace.session.set_playing(true);
    }

    /// Plays with no timer, as fast as rows are computed, until the run stops by itself.
    pub fn play_to_the_end(&mut self) {
        self.workspace.session.set_speed(f64::INFINITY);
        self.play();
    }

    /// What is shown while a host makes a slow change to a copy of this app.
    pub fn show_working(&mut self) {
        if matches!(self.mode(), Mode::Prompt(_) | Mode::Field(_)) {
            self.controls.close();
        }
        self.controls.remark(msg!("notice-working"));
    }

    /// That change has been given up.
    pub fn stop_showing_working(&mut self) {
        self.controls.clear_notice();
    }

    /// Only a frame knows how far its text can be scrolled.
    pub fn limit_scroll(&mut self, limit: usize) {
        self.controls.limit_scroll(limit);
    }

    /// The rows that the host should compute. A follower's are the teacher's business.
    pub fn step_job(&self) -> Option<StepJob> {
        if self.role() == Some(Role::Following) { None } else { self.session().job() }
    }

    /// The steps a second that the host's timer should give, if it should run at all.
    pub fn timer_speed(&self) -> Option<f64> {
        let session = self.session();
        let is_paced = session.is_playing() && session.speed().is_finite();
        (is_paced && self.role() != Some(Role::Following)).then_some(session.speed())
    }

    pub fn session(&self) -> &Session {
        &self.workspace.session
    }

    pub fn course(&self) -> Option<&Course> {
        self.workspace.course.as_ref()
    }

    /// The view that was chosen, whatever a mode shows in its place.
    pub fn view(&self) -> View {
        self.workspace.viewpoint.view
    }

    /// The chart in the main panel.
    pub fn main_view(&self) -> View {
        if matches!(self.mode(), Mode::Sweep) { View::Sweep } else { self.view() }
    }

    pub fn camera(&self) -> &Camera {
        &self.workspace.viewpoint.camera
    }

    pub fn mode(&self) -> &Mode {
        self.controls.mode()
    }

    /// The hyperparameter that `+` and `-` change.
    pub fn selected(&self) -> &'static Setting {
        self.controls.selected()
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.controls.notice()
    }

    pub fn shows_fractions(&self) -> bool {
        self.controls.shows_fractions()
    }

    /// A lesson's page was written for the picture without it, so there it waits for the first tuning.
    fn wants_forecast(&self) -> bool {
        self.controls
            .forecast_choice()
            .unwrap_or_else(|| self.course().is_none() || !self.session().is_as_opened())
    }

    /// It would give away what a question or the worksheet asks.
    pub fn shows_forecast(&self) -> bool {
        let is_asked = self.hides_answer() || matches!(self.mode(), Mode::Worksheet(_));
        let is_outrun = self.session().is_playing() && self.session().speed() > MAX_SPEED_WITH_FORECAST;
        self.wants_forecast() && !is_asked && !is_outrun
    }

    /// Whether the chart has the whole screen.
    pub fn is_enlarged(&self) -> bool {
        self.controls.is_enlarged()
    }

    pub fn profile(&self) -> TerminalProfile {
        self.profile
    }

    pub fn uses_mouse(&self) -> bool {
        self.uses_mouse
    }

    /// Whether the next step's result is kept off the screen.
    pub fn hides_answer(&self) -> bool {
        self.session().is_hidden() || self.workspace.question().is_some() || self.open_poll().is_some()
    }

    /// All that this viewer's charts are made from.
    pub fn charts<'a>(&'a self, cache: &'a JobCache) -> ChartContext<'a> {
        let session = self.session();
        let hidden = self.hides_answer();
        ChartContext {
            runs: session.traces(),
            focus: session.focus(),
            // A ghost that went the same way would give the answer away.
            ghosts: if hidden { Vec::new() } else { session.ghosts() },
            framing: session.framing(),
            hidden,
            wants_forecast: self.shows_forecast(),
            is_explaining: matches!(self.mode(), Mode::Explain { .. }),
            grain: Grain::OF_A_FIGURE,
            camera: self.camera(),
            cache: &cache.charts,
        }
    }
}
