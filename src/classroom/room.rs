//! What the teacher and the students' sessions share: the seating, and the teacher's latest.

use super::bandwidth::Bandwidth;
use super::library::Library;
use super::roster::Snapshot;
use super::seating::{Place, Seating};
use super::shared_frame::SharedFrame;
use crate::app::{App, Broadcast, Mirror, Roster};
use crate::host::{Event, Post};
use crate::message::Lang;
use crate::sync::locked;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use tokio::sync::Notify;

pub struct Room {
    /// What a newcomer starts with.
    pub newcomer: App,
    pub library: Library,
    /// Whether the record has a file.
    pub is_recorded: bool,
    seating: Mutex<Seating>,
    latest: Mutex<Option<Published>>,
    shared_frames: Mutex<Vec<Weak<SharedFrame>>>,
    /// Held by each connection until its last bytes are sent.
    presence: Arc<()>,
    /// The roster or the votes have changed.
    pub changed: Notify,
    pub bandwidth: Bandwidth,
}

/// What the teacher showed at one time. A later one has a higher number.
#[derive(Clone)]
pub struct Published {
    pub number: u64,
    pub broadcast: Arc<Broadcast>,
}

impl Room {
    /// Students follow `app` if it is a teacher's. Otherwise each works alone on a copy.
    pub fn new(app: &App, seating: Seating, library: Library, is_recorded: bool) -> Self {
        Self {
            newcomer: app.for_newcomer(),
            library,
            is_recorded,
            seating: Mutex::new(seating),
            latest: Mutex::new(
                app.broadcast().map(|first| Published { number: 0, broadcast: Arc::new(first) }),
            ),
            shared_frames: Mutex::default(),
            presence: Arc::new(()),
            changed: Notify::new(),
            bandwidth: Bandwidth::of_pictures(),
        }
    }

    pub fn lang(&self) -> Lang {
        self.newcomer.profile().lang
    }

    pub fn presence(&self) -> Arc<()> {
        self.presence.clone()
    }

    pub fn has_connections(&self) -> bool {
        Arc::strong_count(&self.presence) > 1
    }

    pub fn seating(&self) -> MutexGuard<'_, Seating> {
        locked(&self.seating)
    }

    /// For a change that the roster may show.
    pub fn change_seating<T>(&self, change: impl FnOnce(&mut Seating) -> T) -> T {
        let outcome = change(&mut self.seating());
        self.changed.notify_one();
        outcome
    }

    /// None without a teacher.
    pub fn roster(&self) -> Option<Roster> {
        let broadcast = self.latest()?.broadcast;
        let snapshot = Snapshot::of(&self.seating(), &broadcast);
        Some(snapshot.into_roster(&broadcast))
    }

    pub fn latest(&self) -> Option<Published> {
        locked(&self.latest).clone()
    }

    pub fn publish(&self, broadcast: Broadcast) {
        let broadcast = Arc::new(broadcast);
        let mut latest = locked(&self.latest);
        let number = latest.as_ref().map_or(0, |before| before.number + 1);
        let before = latest.replace(Published { number, broadcast: broadcast.clone() });
        drop(latest);
        let Some(Published { broadcast: before, .. }) = before else { return };
        let concerns_everyone = broadcast.concerns_everyone_since(&before);
        self.wake(|place| concerns_everyone || place.is_following);
        let is_poll_put_away = broadcast.poll_on_screen().is_some() != before.poll_on_screen().is_some();
        if concerns_everyone || is_poll_put_away || broadcast.task() != before.task() {
            self.changed.notify_one();
        }
    }

    fn wake(&self, is_concerned: impl Fn(&Place) -> bool) {
        // A session that wakes needs the lock, so it is let go first.
        let posts: Vec<Post> = {
            let seating = self.seating();
            let concerned = seating.places.values().filter(|place| is_concerned(place));
            concerned.filter_map(|place| Some(place.occupant.as_ref()?.post.clone())).collect()
        };
        for post in posts {
            post(Event::Wake);
        }
    }

    /// The frame of all followers whose screens are alike in these.
    pub fn shared_frame(self: &Arc<Self>, size: [u16; 2], mirror: Mirror) -> Arc<SharedFrame> {
        let mut frames = locked(&self.shared_frames);
        frames.retain(|frame| frame.strong_count() > 0);
        if let Some(frame) = frames.iter().filter_map(Weak::upgrade).find(|frame| frame.suits(size, &mirror))
        {
            return frame;
        }
        let room = Arc::downgrade(self);
        let wake_followers = move |_| {
            if let Some(room) = room.upgrade() {
                room.wake(|place| place.is_following);
            }
        };
        let frame = Arc::new(SharedFrame::new(size, mirror, Arc::new(wake_followers)));
        frames.push(Arc::downgrade(&frame));
        frame
    }
}
