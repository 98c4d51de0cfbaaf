//! Work that must never hold up a step or a frame.

use super::{Event, Post};
use crate::cancel::CancelToken;
use crate::memory;
use crate::studies::{Key, Studies};
use crate::sync::locked;
use std::sync::{Arc, Mutex};

/// A study this short is finished even when nobody waits for it: while a run plays, each frame wants
/// another, and none would ever be ready.
const ALWAYS_FINISHED: f64 = 1e8;

/// How much of the machine a viewer's work may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    Whole,
    /// Low priority, with a rest after each slice of work.
    Student,
}

impl Share {
    /// Does `work`, which has up to `scratch` bytes in use. None if it was cancelled.
    pub(super) fn within<T: Send>(
        self,
        token: &CancelToken,
        scratch: u64,
        work: impl FnOnce() -> T + Send,
    ) -> Option<T> {
        match self {
            Self::Whole => token.run(work),
            Self::Student => at_low_priority(1, || token.run(|| memory::for_a_student(scratch, work))),
        }
    }
}

/// Runs `work` at the lowest priority, in a pool of its own, so that nothing ever queues behind it.
/// Zero `threads` stands for one on each core.
pub fn at_low_priority<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| name.clone());
    match pool.start_handler(|_| yield_to_others()).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Starts a thread under the present one's name, which says whose work it does.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = std::thread::Builder::new().name(name).spawn(work);
}

fn yield_to_others() {
    // Only Linux gives each thread a priority of its own.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}

/// Does one viewer's studies, one at a time, cheapest first.
pub struct Scholar {
    studies: Arc<Studies>,
    running: Arc<Mutex<Option<(Key, f64, CancelToken)>>>,
    post: Post,
    share: Share,
}

impl Scholar {
    pub fn new(post: Post, share: Share) -> Self {
        Self { studies: Arc::new(Studies::deferring()), running: Arc::default(), post, share }
    }

    pub fn studies(&self) -> &Arc<Studies> {
        &self.studies
    }

    /// Takes up what the last frame asked for.
    pub fn pursue(&self, scratch: u64) {
        let jobs = self.studies.take_jobs();
        let mut running = locked(&self.running);
        if let Some((key, cost, token)) = &*running {
            if *cost > ALWAYS_FINISHED && jobs.iter().all(|job| job.key != *key) {
                token.cancel();
            }
            return;
        }
        let Some(job) = jobs.into_iter().next() else { return };
        let token = CancelToken::default();
        *running = Some((job.key, job.cost, token.clone()));
        let slot = self.running.clone();
        let post = self.post.clone();
        let share = self.share;
        spawn(move || {
            match share {
                Share::Whole => at_low_priority(0, || token.run(job.run)),
                Share::Student => share.within(&token, scratch, job.run),
            };
            *locked(&slot) = None;
            post(Event::Studied);
        });
    }
}

impl Drop for Scholar {
    fn drop(&mut self) {
        if let Some((_, _, token)) = &*locked(&self.running) {
            token.cancel();
        }
    }
}
