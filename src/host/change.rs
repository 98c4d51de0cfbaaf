//! A change of settings can take long on large data, so it is made to a copy of the app, on a thread.

use super::{Event, Post, Runtime};
use crate::app::{Action, App, Effect, JobCache};
use crate::cancel::CancelOnDrop;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// A key sooner than this after a change was typed ahead, and was not meant to give it up.
const NOTICED_AFTER: Duration = Duration::from_millis(400);

pub struct Change {
    result: Receiver<Changed>,
    began: Instant,
    /// A change that is given up, or whose viewer has left, stops its work.
    _work: CancelOnDrop,
    /// What has happened since, in order.
    pub waiting: Vec<Action>,
}

pub struct Changed {
    pub app: App,
    pub effects: Vec<Effect>,
}

/// Wakes the viewer however the thread ends, once the result is there or can no longer come.
struct Reply {
    sender: Option<Sender<Changed>>,
    post: Post,
}

impl Reply {
    fn send(&self, changed: Changed) {
        if let Some(sender) = &self.sender {
            let _ = sender.send(changed);
        }
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.sender = None;
        (self.post)(Event::Wake);
    }
}

impl Change {
    pub fn begin(mut app: App, action: Action, cache: Arc<JobCache>, runtime: &Runtime) -> Self {
        let (sender, result) = mpsc::channel();
        let reply = Reply { sender: Some(sender), post: runtime.post.clone() };
        let work = CancelOnDrop::default();
        let token = work.0.clone();
        let priority = runtime.priority;
        runtime.spawner.spawn(Box::new(move || {
            let scratch_bytes = app.session().plan().problem.scratch_bytes();
            if let Some(effects) = priority.run(&token, scratch_bytes, || app.update(action, &cache)) {
                reply.send(Changed { app, effects });
            }
        }));
        Self { result, began: runtime.clock.now(), _work: work, waiting: Vec::new() }
    }

    /// Waits for no longer than `patience`. It is disconnected if its thread has failed.
    pub fn result(&self, patience: Duration) -> Result<Changed, RecvTimeoutError> {
        self.result.recv_timeout(patience)
    }

    pub fn has_been_noticed(&self, now: Instant) -> bool {
        now.duration_since(self.began) > NOTICED_AFTER
    }
}
