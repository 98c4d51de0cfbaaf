//! Work that must never hold up a step or a frame.

use super::{Event, Post};
use crate::studies::{Abandon, Key, Studies, locked};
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
    pub(super) fn within<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        if self == Self::Whole { work() } else { humbly(1, work) }
    }
}

/// Runs `work` at the lowest priority, in a pool of its own, so that nothing ever queues behind it.
/// Zero `threads` stands for one on each core.
pub fn humbly<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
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
    running: Arc<Mutex<Option<(Key, f64, Abandon)>>>,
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
    pub fn pursue(&self) {
        let (jobs, mut running) = (self.studies.take_jobs(), locked(&self.running));
        if let Some((key, cost, abandon)) = &*running {
            if *cost > ALWAYS_FINISHED && jobs.iter().all(|job| job.key != *key) {
                abandon.raise();
            }
            return;
        }
        let Some(job) = jobs.into_iter().next() else { return };
        let (abandon, slot, post) = (Abandon::default(), self.running.clone(), self.post.clone());
        *running = Some((job.key, job.cost, abandon.clone()));
        let threads = usize::from(self.share == Share::Student);
        spawn(move || {
            humbly(threads, || (job.run)(&abandon));
            *locked(&slot) = None;
            post(Event::Studied);
        });
    }
}

impl Drop for Scholar {
    fn drop(&mut self) {
        locked(&self.running).iter().for_each(|(_, _, abandon)| abandon.raise());
    }
}
