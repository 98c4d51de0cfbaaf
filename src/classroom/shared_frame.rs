//! One frame for all the followers whose screens are alike.

use crate::app::{App, Mirror};
use crate::host::{Post, Priority, Rendered, Runtime, Worker};
use crate::sync::locked;
use crate::view;
use std::sync::{Arc, Mutex};

pub struct SharedFrame {
    size: [u16; 2],
    mirror: Mirror,
    worker: Worker,
    drawn: Arc<Mutex<Option<Drawn>>>,
}

struct Drawn {
    /// Of the broadcast that it shows.
    number: u64,
    frame: Arc<Rendered>,
}

impl SharedFrame {
    /// `wake` tells the followers that there is more to see.
    pub fn new(size: [u16; 2], mirror: Mirror, wake: Post) -> Self {
        let drawn: Arc<Mutex<Option<Drawn>>> = Arc::default();
        let outdated = drawn.clone();
        let after_a_job = move |event| {
            *locked(&outdated) = None;
            wake(event);
        };
        let worker = Worker::new(Runtime::new(Priority::Student, Arc::new(after_a_job)));
        Self { size, mirror, worker, drawn }
    }

    pub fn suits(&self, size: [u16; 2], mirror: &Mirror) -> bool {
        self.size == size && self.mirror == *mirror
    }

    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// The first to ask draws it, from their `app`, which mirrors the broadcast with that `number`. One who
    /// is behind gets the later frame: if each drew their own in turn, they would all fall further behind.
    pub fn frame(&self, app: &App, number: u64) -> Arc<Rendered> {
        let mut drawn = locked(&self.drawn);
        if let Some(drawn) = &*drawn
            && drawn.number >= number
        {
            return drawn.frame.clone();
        }
        let frame: Arc<Rendered> = Arc::new(view::draw(app, self.worker.cache(), self.size).into());
        self.worker.start_next_job(app.session().plan().problem.scratch_bytes());
        *drawn = Some(Drawn { number, frame: frame.clone() });
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::class_testing::Pair;

    #[test]
    fn a_follower_who_is_behind_is_given_the_later_frame() {
        let app = Pair::new().student.app;
        // It is too small for a chart, so no job ends and has the frame drawn again.
        let shared = SharedFrame::new([10, 5], app.mirror_of_teacher().unwrap(), Arc::new(|_| ()));
        let later = shared.frame(&app, 2);
        assert!(Arc::ptr_eq(&shared.frame(&app, 1), &later));
        assert!(!Arc::ptr_eq(&shared.frame(&app, 3), &later));
    }
}
