//! What the local terminal and the classroom share: running an app's jobs and its timer, and turning
//! frames into bytes.

mod background;
mod change;
mod event;
pub mod export;
pub mod files;
pub mod output;
pub mod progress;
pub mod requests;
mod screen;

use crate::app::{Action, App, ClassEffect, Effect, Key};
use crate::cancel::{CancelOnDrop, CancelToken};
use crate::view::{self, Frame, Target};
pub use background::{Scholar, Share, at_low_priority};
use change::Change;
pub use event::{Event, Gesture, Post, arrivals};
pub use screen::{ENTER, LEAVE, Screen, mouse_reporting};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

/// The shortest time between two frames that no key asked for.
pub const FRAME_INTERVAL: Duration = Duration::from_millis(33);

/// The name of the threads that work for students. A fault in one ends that student's desk alone.
pub const STUDENT_THREAD: &str = "student";

/// How long a frame waits for a change of settings, so that a quick one shows no notice.
const CHANGE_PATIENCE: Duration = Duration::from_millis(10);

/// Whoever else follows a viewer's app.
pub trait Audience {
    /// The app may have changed.
    fn see(&mut self, _app: &App) {}
    fn perform(&mut self, _effect: ClassEffect) {}
}

/// No audience.
impl Audience for () {}

pub struct Host {
    pub app: App,
    pub size: [u16; 2],
    /// Whether the screen may differ from the last frame.
    pub stale: bool,
    scholar: Scholar,
    post: Post,
    share: Share,
    /// The slice of steps that is under way, with the generation of the rows that it extends.
    stepping: Option<(u64, CancelOnDrop)>,
    change: Option<Change>,
    last_tick: Option<Instant>,
    target: Option<Target>,
}

impl Host {
    pub fn new(app: App, size: [u16; 2], share: Share, post: Post) -> Self {
        let scholar = Scholar::new(post.clone(), share);
        let mut host = Self {
            app,
            size,
            stale: true,
            scholar,
            post,
            share,
            stepping: None,
            change: None,
            last_tick: None,
            target: None,
        };
        host.step();
        host
    }

    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        self.stale |= !matches!(event, Event::Flushed);
        let action = match event {
            Event::Action(action) => Some(action),
            Event::Mouse { column, row, gesture } => {
                self.target.as_ref().filter(|_| self.app.mouse).and_then(|target| match gesture {
                    Gesture::Click => target.point(column, row).map(Action::Click),
                    Gesture::Wheel { closer } => {
                        target.unit(column, row).map(|at| Action::Wheel { at, closer })
                    }
                })
            }
            Event::Resize(size) => {
                self.size = size;
                None
            }
            Event::Several(events) => {
                return events.into_iter().flat_map(|event| self.handle(event)).collect();
            }
            Event::Closed => return vec![Effect::Quit],
            Event::Resumed => return vec![Effect::Redraw],
            Event::Studied | Event::Flushed => None,
        };
        let mut effects = self.finish_change(Duration::ZERO);
        effects.extend(action.into_iter().flat_map(|action| self.act(action)));
        effects
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        match (&mut self.change, action) {
            (Some(change), Action::Key(key @ (Key::Esc | Key::Ctrl('c')))) if change.has_been_noticed() => {
                let mut waiting = std::mem::take(&mut change.waiting);
                waiting.retain(|action| !action.is_typed());
                waiting.extend((key != Key::Esc).then_some(Action::Key(key)));
                self.change = None;
                self.app.notice = None;
                waiting.into_iter().flat_map(|action| self.act(action)).collect()
            }
            (Some(change), action) => {
                change.waiting.push(action);
                Vec::new()
            }
            (None, action) if self.app.may_rebuild(&action) => {
                let (app, studies) = (self.app.clone(), self.scholar.studies().clone());
                self.change = Some(Change::begin(app, action, studies, self.share, self.post.clone()));
                self.app.say_working();
                self.finish_change(CHANGE_PATIENCE)
            }
            (None, action) => {
                if let Action::Stepped(stepped) = &action {
                    self.stepping.take_if(|(generation, _)| *generation == stepped.generation);
                }
                let effects = self.app.update(action, self.scholar.studies());
                self.step();
                effects
            }
        }
    }

    /// Takes the changed app if it is ready, and then whatever has waited for it.
    fn finish_change(&mut self, patience: Duration) -> Vec<Effect> {
        let (app, mut effects) = match self.change.as_ref().map(|change| change.result(patience)) {
            Some(Ok(changed)) => changed,
            Some(Err(RecvTimeoutError::Disconnected)) => return vec![Effect::Quit],
            Some(Err(RecvTimeoutError::Timeout)) | None => return Vec::new(),
        };
        (self.app, self.stale) = (app, true);
        let waiting = self.change.take().map(|change| change.waiting).unwrap_or_default();
        self.step();
        effects.extend(waiting.into_iter().flat_map(|action| self.act(action)));
        effects
    }

    /// A follower's rows and timer are the teacher's business.
    fn leads(&self) -> bool {
        self.app.role() != Some(crate::app::Role::Following)
    }

    /// Small jobs are done at once, so that a key and its step make one frame. Others go to a thread.
    fn step(&mut self) {
        let (at_once, slice) = if self.share == Share::Whole { (1e6, 1.5e7) } else { (1e5, 4e6) };
        let generation = self.app.session.generation();
        self.stepping.take_if(|(of_the_slice, _)| *of_the_slice != generation);
        for round in 0..4 {
            if self.stepping.is_some() || !self.leads() {
                return;
            }
            let Some(job) = self.app.session.job() else { return };
            if job.cost() <= at_once && round < 3 {
                self.app.update(Action::Stepped(job.run(f64::INFINITY)), self.scholar.studies());
                continue;
            }
            let (post, share) = (self.post.clone(), self.share);
            let scratch = self.app.session.plan().problem.scratch_bytes();
            let token = CancelToken::default();
            self.stepping = Some((generation, CancelOnDrop(token.clone())));
            background::spawn(move || {
                let began = Instant::now();
                let Some(stepped) = share.within(&token, scratch, || job.run(slice)) else { return };
                if share == Share::Student {
                    std::thread::sleep((4 * began.elapsed()).min(Duration::from_millis(200)));
                }
                post(Event::Action(Action::Stepped(stepped)));
            });
        }
    }

    /// Gives the app the steps that are due, and returns when the next will be.
    pub fn run_timer(&mut self, now: Instant) -> Option<Instant> {
        let speed = self.app.session.speed;
        if !(self.app.session.playing && speed.is_finite() && self.leads() && self.change.is_none()) {
            self.last_tick = None;
            return None;
        }
        let period = Duration::from_secs_f64((1.0 / speed).clamp(1e-9, 3600.0));
        let last = *self.last_tick.get_or_insert(now);
        // After a pause of the whole process, the lost time is not made up.
        let due = (now.duration_since(last).min(period.max(Duration::from_millis(250))).as_secs_f64()
            / period.as_secs_f64()
            + 1e-6) as u32;
        if due > 0 {
            self.last_tick = Some(
                Some(last + period * due).filter(|tick| now.duration_since(*tick) < period).unwrap_or(now),
            );
            self.handle(Event::Action(Action::Tick(due.into())));
        }
        self.last_tick.map(|last| {
            (last + period).max(now + if period < FRAME_INTERVAL { FRAME_INTERVAL } else { Duration::ZERO })
        })
    }

    pub fn frame(&mut self) -> ratatui::buffer::Buffer {
        let Frame { cells, target, .. } = view::draw(&self.app, self.scholar.studies(), self.size);
        (self.target, self.stale) = (target, false);
        self.scholar.pursue(self.app.session.plan().problem.scratch_bytes());
        cells
    }
}
