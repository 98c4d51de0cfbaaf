//! One frame for all the followers whose screens are alike.

use crate::app::{App, Broadcast, TerminalProfile};
use crate::host::{Post, Scholar, Share};
use crate::sync::locked;
use crate::view;
use ratatui::buffer::Buffer;
use std::sync::{Arc, Mutex};

type Drawn = Mutex<Option<(Arc<Broadcast>, Arc<Buffer>)>>;

pub struct SharedFrame {
    size: [u16; 2],
    profile: TerminalProfile,
    scholar: Scholar,
    drawn: Arc<Drawn>,
}

impl SharedFrame {
    /// `wake` tells the followers that there is more to see.
    pub fn new(size: [u16; 2], profile: TerminalProfile, wake: Post) -> Self {
        let drawn = Arc::<Drawn>::default();
        let outdated = drawn.clone();
        let studied = move |event| {
            *locked(&outdated) = None;
            wake(event);
        };
        Self { size, profile, scholar: Scholar::new(Arc::new(studied), Share::Student), drawn }
    }

    pub fn suits(&self, size: [u16; 2], profile: TerminalProfile) -> bool {
        (self.size, self.profile) == (size, profile)
    }

    /// The first to ask draws it, from their `app`, which mirrors `news`.
    pub fn frame(&self, app: &App, news: &Arc<Broadcast>) -> Arc<Buffer> {
        let mut drawn = locked(&self.drawn);
        if let Some((_, cells)) = drawn.as_ref().filter(|(of, _)| Arc::ptr_eq(of, news)) {
            return cells.clone();
        }
        let cells = Arc::new(view::draw(app, self.scholar.studies(), self.size).cells);
        self.scholar.pursue(app.session.plan().problem.scratch_bytes());
        drawn.insert((news.clone(), cells)).1.clone()
    }
}
