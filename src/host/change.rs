//! A change of settings can take long on large data, so it is made to a copy of the app, on a thread.

use super::{Event, Post, Share, background};
use crate::app::{Action, App, Effect};
use crate::cancel::{CancelOnDrop, CancelToken};
use crate::studies::Studies;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A key sooner than this after a change was typed ahead, and was not meant to give it up.
const NOTICED_AFTER: Duration = Duration::from_millis(400);

pub struct Change {
    result: Receiver<(App, Vec<Effect>)>,
    began: Instant,
    /// A change that is given up, or whose viewer has left, stops its work.
    _work: CancelOnDrop,
    /// What has happened since, in order.
    pub waiting: Vec<Action>,
}

/// Wakes the viewer however the thread ends.
struct Wake(Post);

impl Drop for Wake {
    fn drop(&mut self) {
        (self.0)(Event::Studied);
    }
}

impl Change {
    pub fn begin(mut app: App, action: Action, studies: Arc<Studies>, share: Share, post: Post) -> Self {
        let (sender, result) = mpsc::channel();
        let token = CancelToken::default();
        let work = CancelOnDrop(token.clone());
        let scratch = app.session.plan().problem.scratch_bytes();
        background::spawn(move || {
            let (_wake, sender) = (Wake(post), sender);
            if let Some(effects) = share.within(&token, scratch, || app.update(action, &studies)) {
                let _ = sender.send((app, effects));
            }
        });
        Self { result, began: Instant::now(), _work: work, waiting: Vec::new() }
    }

    /// The changed app and its effects, if they come within `patience`.
    pub fn result(&self, patience: Duration) -> Result<(App, Vec<Effect>), RecvTimeoutError> {
        self.result.recv_timeout(patience)
    }

    pub fn has_been_noticed(&self) -> bool {
        self.began.elapsed() > NOTICED_AFTER
    }
}
