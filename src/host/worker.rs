//! Does the jobs that frames ask for, which must never hold up a step or a frame.

use super::{Event, Priority, Runtime, at_low_priority};
use crate::app::JobCache;
use crate::cancel::CancelOnDrop;
use crate::jobs::{Job, RequestKey};
use crate::sync::locked;
use std::sync::{Arc, Mutex};

/// A job that costs no more is finished even when nobody waits for it: while a run plays, each frame wants
/// another, and none would ever be ready.
const MAX_ALWAYS_FINISHED_COST: f64 = 1e8;

/// Does one viewer's jobs, one at a time, cheapest first.
pub struct Worker {
    cache: Arc<JobCache>,
    running: Arc<Mutex<Option<RunningJob>>>,
    runtime: Runtime,
}

struct RunningJob {
    key: RequestKey,
    cost: f64,
    work: CancelOnDrop,
}

impl Worker {
    pub fn new(runtime: Runtime) -> Self {
        Self { cache: Arc::new(JobCache::deferring()), running: Arc::default(), runtime }
    }

    pub fn cache(&self) -> &Arc<JobCache> {
        &self.cache
    }

    /// Takes up what the last frame asked for. The other jobs are dropped: the next frame asks again.
    pub fn start_next_job(&self, scratch_bytes: u64) {
        let wanted = self.cache.take_jobs();
        let mut running = locked(&self.running);
        if let Some(running) = &*running {
            let is_still_wanted = wanted.iter().any(|job| job.key == running.key);
            if !is_still_wanted && running.cost > MAX_ALWAYS_FINISHED_COST {
                running.work.0.cancel();
            }
            return;
        }
        let Some(Job { key, cost, run }) = wanted.into_iter().next() else { return };
        let work = CancelOnDrop::default();
        let token = work.0.clone();
        *running = Some(RunningJob { key, cost, work });
        // Weak, so that dropping the worker cancels the job.
        let slot = Arc::downgrade(&self.running);
        let Runtime { priority, post, .. } = self.runtime.clone();
        self.runtime.spawner.spawn(Box::new(move || {
            match priority {
                Priority::Full => at_low_priority(0, || token.run(run)),
                Priority::Student => priority.run(&token, scratch_bytes, run),
            };
            if let Some(slot) = slot.upgrade() {
                *locked(&slot) = None;
            }
            post(Event::Wake);
        }));
    }
}
