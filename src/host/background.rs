//! Work that must never hold up a step or a frame.

use super::{Event, Post};
use crate::studies::{Abandon, Key, Studies, locked};
use std::sync::{Arc, Mutex, OnceLock};

/// A study this short is finished even when nobody waits for it: while a run plays, each frame wants
/// another, and none would ever be ready.
const ALWAYS_FINISHED: f64 = 1e8;

/// Runs `work` at the lowest priority, in a thread pool apart from that of stepping.
pub fn humbly<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: OnceLock<Option<rayon::ThreadPool>> = OnceLock::new();
    // More threads than cores, so that the system shares them out among long jobs and short ones.
    let threads = std::thread::available_parallelism().map_or(2, usize::from) + 6;
    match POOL.get_or_init(|| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).start_handler(|_| yield_to_others()).build().ok()
    }) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

fn yield_to_others() {
    // Only Linux gives each thread a priority of its own.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}

/// Does one viewer's studies, one at a time, cheapest first.
pub struct Scholar {
    studies: Studies,
    running: Arc<Mutex<Option<(Key, f64, Abandon)>>>,
    post: Post,
}

impl Scholar {
    pub fn new(post: Post) -> Self {
        Self { studies: Studies::deferring(), running: Arc::default(), post }
    }

    pub fn studies(&self) -> &Studies {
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
        std::thread::spawn(move || {
            humbly(|| (job.run)(&abandon));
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
