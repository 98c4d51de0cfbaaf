//! What the local terminal and the classroom share: running an app's jobs and its timer, and turning
//! frames into bytes.

mod background;
pub mod export;
pub mod files;
mod screen;

use crate::app::{Action, App, Effect, Key};
use crate::view::{self, Frame, Target};
pub use background::{Scholar, humbly};
pub use screen::{ENTER, LEAVE, Screen, mouse_reporting};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// The shortest time between two frames that no key asked for.
pub const FRAME_INTERVAL: Duration = Duration::from_millis(33);

/// The name of the threads that work for students. A fault in one ends that student's desk alone.
pub const STUDENT_THREAD: &str = "student";

/// What can happen to a viewer.
#[derive(Debug)]
pub enum Event {
    Action(Action),
    /// Events that arrived together, and make one frame.
    Several(Vec<Event>),
    Mouse {
        column: u16,
        row: u16,
        gesture: Gesture,
    },
    Resize([u16; 2]),
    /// Something on the screen may have changed: a study is done, or the teacher has moved.
    Studied,
    /// The last frame has been taken up by the terminal.
    Flushed,
    /// The process is in the foreground again.
    Resumed,
    Closed,
}

#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    Click,
    Wheel { closer: bool },
}

impl From<Key> for Event {
    fn from(key: Key) -> Self {
        Self::Action(Action::Key(key))
    }
}

/// The keys that a parsed key stands for. The local and the remote parser name theirs almost alike.
#[macro_export]
macro_rules! keys_of {
    ($code:ident, $escape:ident, $parsed:expr, $control:expr, $alt:expr, $f1:pat) => {{
        use $crate::app::Key;
        let key = match $parsed {
            // Windows reports AltGr as Ctrl and Alt together.
            $code::Char('j') if $control && !$alt => Some(Key::Enter),
            $code::Char(c) if $control && !$alt => Some(Key::Ctrl(c)),
            $code::Char(c) => Some(Key::Char(c)),
            $code::Enter => Some(Key::Enter),
            $code::Tab => Some(Key::Tab),
            $code::BackTab => Some(Key::BackTab),
            $code::$escape => Some(Key::Esc),
            $code::Backspace => Some(Key::Backspace),
            $code::Delete => Some(Key::Delete),
            $code::Left => Some(Key::Left),
            $code::Right => Some(Key::Right),
            $code::Up => Some(Key::Up),
            $code::Down => Some(Key::Down),
            $code::Home => Some(Key::Home),
            $code::End => Some(Key::End),
            $code::PageUp => Some(Key::PageUp),
            $code::PageDown => Some(Key::PageDown),
            $f1 => Some(Key::F1),
            _ => None,
        };
        // Esc and a quick second key arrive as Alt with that key.
        ($alt && !$control).then_some(Key::Esc).into_iter().chain(key).collect::<Vec<Key>>()
    }};
}

/// The event that a parsed mouse report stands for, if any.
#[macro_export]
macro_rules! gesture_of {
    ($mouse:expr) => {{
        let gesture = match $mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click),
            MouseEventKind::ScrollUp => Some(Gesture::Wheel { closer: true }),
            MouseEventKind::ScrollDown => Some(Gesture::Wheel { closer: false }),
            _ => None,
        };
        gesture
            .map(|gesture| Event::Mouse { column: $mouse.column, row: $mouse.row, gesture })
            .into_iter()
            .collect()
    }};
}

/// Waits for an event, at most until `deadline`, then takes all that are waiting, to be drawn once.
pub fn arrivals(events: &Receiver<Event>, deadline: Option<Instant>) -> Vec<Event> {
    let first = match deadline {
        Some(deadline) => events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
        None => Some(events.recv().unwrap_or(Event::Closed)),
    };
    first.into_iter().chain(events.try_iter()).collect()
}

/// How another thread reports back to a viewer's own.
pub type Post = Arc<dyn Fn(Event) + Send + Sync>;

/// How much of the machine a viewer's stepping may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    Whole,
    /// Low priority, with a rest after each slice of work.
    Student,
}

pub struct Host {
    pub app: App,
    pub size: [u16; 2],
    /// Whether the screen may differ from the last frame.
    pub stale: bool,
    scholar: Scholar,
    post: Post,
    share: Share,
    stepping: bool,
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
            stepping: false,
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
        let Some(action) = action else { return Vec::new() };
        self.stepping &= !matches!(action, Action::Stepped(_));
        let effects = self.app.update(action, self.scholar.studies());
        self.step();
        effects
    }

    /// A follower's rows and timer are the teacher's business.
    fn leads(&self) -> bool {
        self.app.role() != Some(crate::app::Role::Following)
    }

    /// Small jobs are done at once, so that a key and its step make one frame. Others go to a thread.
    fn step(&mut self) {
        let (at_once, slice) = if self.share == Share::Whole { (1e6, 1.5e7) } else { (1e5, 4e6) };
        for round in 0..4 {
            let Some(job) = self.app.session.job().filter(|_| !self.stepping && self.leads()) else { return };
            if job.cost() <= at_once && round < 3 {
                self.app.update(Action::Stepped(job.run(f64::INFINITY)), self.scholar.studies());
                continue;
            }
            let (post, share) = (self.post.clone(), self.share);
            self.stepping = true;
            background::spawn(move || {
                let began = Instant::now();
                let stepped =
                    if share == Share::Whole { job.run(slice) } else { humbly(1, || job.run(slice)) };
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
        if !(self.app.session.playing && speed.is_finite() && self.leads()) {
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
        let Frame { cells, target } = view::draw(&self.app, self.scholar.studies(), self.size);
        (self.target, self.stale) = (target, false);
        self.scholar.pursue();
        cells
    }
}
