//! A host whose time stands still, and whose threads run only when a test says so.

use super::runtime::{Clock, Spawner, Work};
use super::{Event, Host, Mailbox, Priority, Runtime, Window};
use crate::app::testing::Driver;
use crate::app::{Action, Key};
use crate::sync::locked;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub struct ManualClock {
    start: Instant,
    elapsed: Mutex<Duration>,
}

impl ManualClock {
    pub fn elapsed(&self) -> Duration {
        *locked(&self.elapsed)
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Instant {
        self.start + self.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        *locked(&self.elapsed) += duration;
    }

    /// Where nothing would ever happen again, the viewer leaves.
    fn wait(&self, events: &Receiver<Event>, deadline: Option<Instant>) -> Option<Event> {
        if let Ok(event) = events.try_recv() {
            return Some(event);
        }
        let Some(deadline) = deadline else { return Some(Event::Closed) };
        self.sleep(deadline.saturating_duration_since(self.now()));
        None
    }
}

#[derive(Default)]
struct HeldWork(Mutex<Vec<Work>>);

impl Spawner for HeldWork {
    fn spawn(&self, work: Work) {
        locked(&self.0).push(work);
    }
}

pub struct Bench {
    pub host: Host,
    pub events: Receiver<Event>,
    pub clock: Arc<ManualClock>,
    held: Arc<HeldWork>,
}

impl Bench {
    pub fn new(settings: &str) -> Self {
        let Mailbox { post, events } = Mailbox::default();
        let clock = Arc::new(ManualClock { start: Instant::now(), elapsed: Mutex::default() });
        let held = Arc::new(HeldWork::default());
        let runtime = Runtime { clock: clock.clone(), spawner: held.clone(), priority: Priority::Full, post };
        Self {
            host: Host::new(Driver::new(settings).app, Window::new([80, 24], [0, 0]), runtime),
            events,
            clock,
            held,
        }
    }

    pub fn press(&mut self, key: Key) {
        self.host.act(Action::Key(key));
    }

    /// `\n` is Enter.
    pub fn type_keys(&mut self, text: &str) {
        for c in text.chars() {
            self.press(if c == '\n' { Key::Enter } else { Key::Char(c) });
        }
    }

    /// The work that has been spawned and not yet done.
    pub fn take_work(&self) -> Vec<Work> {
        std::mem::take(&mut locked(&self.held.0))
    }

    /// Does that work, and returns what it reported.
    pub fn do_work(&self) -> Vec<Event> {
        for work in self.take_work() {
            work();
        }
        self.events.try_iter().collect()
    }

    /// Does that work, and lets the host hear of it.
    pub fn finish_work(&mut self) {
        for event in self.do_work() {
            self.deliver(event);
        }
    }

    pub fn deliver(&mut self, event: Event) {
        match event {
            Event::Action(action) => self.host.act(action),
            _ => self.host.wake(),
        };
    }
}
