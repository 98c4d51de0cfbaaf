//! Does the app's file work off the screen's thread, and keeps count of what was not written.

use crate::app::{Action, FileEffect, Notice};
use crate::host::{Event, Post, requests};
use crate::message::Error;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A failure that has been on the screen this long has been seen.
const TIME_TO_READ: Duration = Duration::from_secs(1);

pub struct Filer {
    effects: Sender<FileEffect>,
    thread: JoinHandle<Vec<Failure>>,
}

struct Failure {
    path: String,
    error: Error,
    at: Instant,
}

impl Filer {
    /// Writes happen in order on one thread. A read may never end, so each has its own, which nobody waits for.
    pub fn new(post: Post) -> Self {
        let (effects, queue) = mpsc::channel::<FileEffect>();
        let thread = std::thread::spawn(move || {
            let mut failures = Vec::new();
            for effect in queue {
                match &effect {
                    FileEffect::Write(file) => write(file.path.clone(), effect, &mut failures, &post),
                    FileEffect::Remember { .. } => report(requests::perform(effect), &post),
                    FileEffect::Load(_) | FileEffect::OpenSetup(_) | FileEffect::OpenLesson(_) => {
                        let post = post.clone();
                        std::thread::spawn(move || report(requests::perform(effect), &post));
                    }
                }
            }
            failures
        });
        Self { effects, thread }
    }

    pub fn send(&self, effect: FileEffect) {
        let _ = self.effects.send(effect);
    }

    /// Finishes every write, and returns those that failed and were not tried again.
    pub fn finish(self) -> Vec<Error> {
        drop(self.effects);
        self.thread.join().unwrap_or_default().into_iter().map(|failure| failure.error).collect()
    }
}

fn report(action: Option<Action>, post: &Post) {
    if let Some(action) = action {
        post(Event::Action(action));
    }
}

fn write(path: String, effect: FileEffect, failures: &mut Vec<Failure>, post: &Post) {
    failures.retain(|failure| failure.path != path && failure.at.elapsed() < TIME_TO_READ);
    let action = requests::perform(effect);
    if let Some(Action::Notice(Notice::Fault(error))) = &action {
        failures.push(Failure { path, error: error.clone(), at: Instant::now() });
    }
    report(action, post);
}
