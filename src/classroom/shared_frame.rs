//! One frame for all the followers whose screens are alike.

use crate::app::{App, Broadcast, TerminalProfile};
use crate::host::{Post, Priority, Rendered, Runtime, Worker};
use crate::sync::locked;
use crate::view;
use std::sync::{Arc, Mutex};

pub struct SharedFrame {
    size: [u16; 2],
    profile: TerminalProfile,
    worker: Worker,
    drawn: Arc<Mutex<Option<Drawn>>>,
}

struct Drawn {
    broadcast: Arc<Broadcast>,
    frame: Arc<Rendered>,
}

impl SharedFrame {
    /// `wake` tells the followers that there is more to see.
    pub fn new(size: [u16; 2], profile: TerminalProfile, wake: Post) -> Self {
        let drawn: Arc<Mutex<Option<Drawn>>> = Arc::default();
        let outdated = drawn.clone();
        let after_a_job = move |event| {
            *locked(&outdated) = None;
            wake(event);
        };
        let worker = Worker::new(Runtime::new(Priority::Student, Arc::new(after_a_job)));
        Self { size, profile, worker, drawn }
    }

    pub fn suits(&self, size: [u16; 2], profile: TerminalProfile) -> bool {
        self.size == size && self.profile == profile
    }

    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// The first to ask draws it, from their `app`, which mirrors `broadcast`.
    pub fn frame(&self, app: &App, broadcast: &Arc<Broadcast>) -> Arc<Rendered> {
        let mut drawn = locked(&self.drawn);
        if let Some(drawn) = &*drawn
            && Arc::ptr_eq(&drawn.broadcast, broadcast)
        {
            return drawn.frame.clone();
        }
        let frame: Arc<Rendered> = Arc::new(view::draw(app, self.worker.cache(), self.size).into());
        self.worker.start_next_job(app.session().plan().problem.scratch_bytes());
        *drawn = Some(Drawn { broadcast: broadcast.clone(), frame: frame.clone() });
        frame
    }
}
