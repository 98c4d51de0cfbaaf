//! Time and threads. A host is handed them, so that a test can decide what happens when.

use super::{Event, Post};
use crate::cancel::CancelToken;
use crate::memory;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

pub type Work = Box<dyn FnOnce() + Send>;

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    fn sleep(&self, duration: Duration);

    /// The next event, unless `deadline` comes first.
    fn wait(&self, events: &Receiver<Event>, deadline: Option<Instant>) -> Option<Event>;
}

pub trait Spawner: Send + Sync {
    fn spawn(&self, work: Work);
}

/// All that a host needs to get work done away from the screen's thread.
#[derive(Clone)]
pub struct Runtime {
    pub clock: Arc<dyn Clock>,
    pub spawner: Arc<dyn Spawner>,
    pub priority: Priority,
    /// How finished work reports back.
    pub post: Post,
}

impl Runtime {
    /// With the system's clock and threads.
    pub fn new(priority: Priority, post: Post) -> Self {
        Self { clock: Arc::new(SystemClock), spawner: Arc::new(Threads), priority, post }
    }
}

struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, duration: Duration) {
        thread::sleep(duration);
    }

    fn wait(&self, events: &Receiver<Event>, deadline: Option<Instant>) -> Option<Event> {
        match deadline {
            Some(deadline) => events.recv_timeout(deadline.saturating_duration_since(self.now())).ok(),
            None => Some(events.recv().unwrap_or(Event::Closed)),
        }
    }
}

struct Threads;

impl Spawner for Threads {
    fn spawn(&self, work: Work) {
        let _ = thread::Builder::new().name(inherited_name()).spawn(work);
    }
}

/// A thread's name says whose work it does, and so whom a fault in it concerns.
fn inherited_name() -> String {
    thread::current().name().unwrap_or_default().to_owned()
}

/// How much of the machine a viewer's work may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Priority {
    Full,
    /// One core at the lowest priority, within the class's memory.
    Student,
}

impl Priority {
    /// Does `work`, which has up to `scratch_bytes` in use. None if it was cancelled.
    pub fn run<T: Send>(
        self,
        token: &CancelToken,
        scratch_bytes: u64,
        work: impl FnOnce() -> T + Send,
    ) -> Option<T> {
        match self {
            Self::Full => token.run(work),
            Self::Student => at_low_priority(1, || token.run(|| memory::for_a_student(scratch_bytes, work))),
        }
    }
}

/// Runs `work` at the lowest priority, in a pool of its own, so that nothing ever queues behind it.
/// Zero `threads` stands for one on each core.
pub fn at_low_priority<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let name = inherited_name();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(move |_| name.clone())
        .start_handler(|_| yield_to_others())
        .build();
    match pool {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

fn yield_to_others() {
    // Only Linux gives each thread a priority of its own.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}
