//! The SSH host: a second host of the same app. It has no code that runs a program, or opens a file that a
//! student names, so no request can reach either.

mod address;
mod authenticator;
mod authorized_keys;
mod bandwidth;
mod connection;
mod discipline;
mod host_key;
mod input_rate;
mod library;
mod listener;
mod minutes;
mod occupant;
mod passcodes;
mod room;
mod roster;
mod seating;
mod shared_frame;
mod student_session;

use crate::app::{Action, App, ClassEffect, ClassNews, Notice};
use crate::host::{Event, Post, STUDENT_THREAD};
use crate::memory;
use crate::record::{Record, RecordEntry};
use crate::sync::locked;
use crate::terminal::Audience;
pub use address::reachable;
pub use authenticator::Authenticator;
pub use host_key::host_key;
pub use library::Library;
pub use listener::Listener;
use occupant::Departure;
pub use passcodes::{enrol, random_passcode};
use room::Room;
use russh::keys::PrivateKey;
use seating::Seating;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};
use tokio::time::{sleep, timeout};

/// How long students' terminals are given to be restored when the class ends.
const TIME_TO_CLOSE: Duration = Duration::from_millis(800);
const CLOSE_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The roster is made anew no more often than this; and no less often than this, since idleness grows by itself.
const MIN_ROSTER_INTERVAL: Duration = Duration::from_millis(200);
const MAX_ROSTER_INTERVAL: Duration = Duration::from_secs(5);
const DESERTION_POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct ClassroomOptions {
    pub host_key: PrivateKey,
    pub authenticator: Arc<Authenticator>,
    pub max_students: usize,
    /// How long the class goes on with neither teacher nor students.
    pub patience: Duration,
    pub record: Record,
    /// Whether the record has a file.
    pub is_recorded: bool,
    pub library: Library,
}

/// A class that is open, served by a thread of its own.
pub struct Classroom {
    room: Arc<Room>,
    authenticator: Arc<Authenticator>,
    /// To whoever opened the class.
    owner: Post,
    /// Since when the owner has had no terminal.
    unattended_since: Arc<Mutex<Option<Instant>>>,
    /// When the teacher's run was last noted, if it was playing.
    noted_while_playing: Mutex<Option<Instant>>,
}

impl Classroom {
    /// Starts to let students in. Each begins with a copy of `app`; unless that is a teacher's, it stays their own.
    pub fn open(listener: Listener, options: ClassroomOptions, app: &App, owner: Post) -> io::Result<Self> {
        let ClassroomOptions {
            host_key,
            authenticator,
            max_students,
            patience,
            record,
            is_recorded,
            library,
        } = options;
        let seating = Seating::new(record, max_students, app.broadcast().is_some());
        let room = Arc::new(Room::new(app, seating, library, is_recorded));
        let classroom = Self {
            room: room.clone(),
            authenticator: authenticator.clone(),
            owner: owner.clone(),
            unattended_since: Arc::default(),
            noted_while_playing: Mutex::default(),
        };
        classroom.see(app);
        memory::open_class();
        let Listener { runtime, socket, .. } = listener;
        runtime.spawn(report_roster(room.clone(), owner.clone()));
        runtime.spawn(end_when_deserted(room.clone(), classroom.unattended_since.clone(), patience, owner));
        // Each connection is a task of its own, which a fault ends alone.
        let accepting = listener::accept(socket, host_key, authenticator, max_students, room);
        thread::Builder::new().name(STUDENT_THREAD.into()).spawn(move || runtime.block_on(accepting))?;
        Ok(classroom)
    }

    fn is_scene_due(&self, is_playing: bool) -> bool {
        let mut noted = locked(&self.noted_while_playing);
        let is_due = !is_playing || noted.is_none_or(|noted| noted.elapsed() >= minutes::PLAYING_INTERVAL);
        if is_due {
            *noted = is_playing.then(Instant::now);
        }
        is_due
    }

    pub fn set_attended(&self, is_attended: bool) {
        let mut since = locked(&self.unattended_since);
        *since = if is_attended { None } else { since.or(Some(Instant::now())) };
    }

    /// Sends everyone away with their terminal restored, and closes the record.
    pub fn close(&self) {
        let began = Instant::now();
        for occupant in self.room.seating().occupants() {
            occupant.dismiss(Departure::ClassEnded);
        }
        while self.room.has_connections() && began.elapsed() < TIME_TO_CLOSE {
            thread::sleep(CLOSE_POLL_INTERVAL);
        }
        let record = &mut self.room.seating().record;
        record.note(RecordEntry::Ended);
        record.close();
    }
}

async fn report_roster(room: Arc<Room>, teacher: Post) {
    let mut before = None;
    loop {
        // It looks into students' runs, and a fault in one must not stop it for good.
        if let Ok(Some(roster)) = panic::catch_unwind(AssertUnwindSafe(|| room.roster()))
            && before.as_ref() != Some(&roster)
        {
            teacher(Event::Action(Action::Class(ClassNews::Roster(roster.clone()))));
            before = Some(roster);
        }
        sleep(MIN_ROSTER_INTERVAL).await;
        let _ = timeout(MAX_ROSTER_INTERVAL, room.changed.notified()).await;
    }
}

async fn end_when_deserted(
    room: Arc<Room>,
    unattended: Arc<Mutex<Option<Instant>>>,
    patience: Duration,
    owner: Post,
) {
    loop {
        sleep(DESERTION_POLL_INTERVAL).await;
        let Some(since) = *locked(&unattended) else { continue };
        if room
            .seating()
            .deserted_since(since)
            .is_some_and(|deserted| deserted.max(since).elapsed() >= patience)
        {
            return owner(Event::Closed);
        }
    }
}

impl Audience for Classroom {
    fn see(&self, app: &App) {
        let Some(broadcast) = app.broadcast() else { return };
        self.set_attended(!broadcast.is_teacher_away());
        let library = &self.room.library;
        let copy = self.is_scene_due(app.session().is_playing()).then(|| app.saved_copy(library));
        {
            // The record comes first, so that a poll is in it before anyone can vote.
            let record = &mut self.room.seating().record;
            if let Some(course) = app.course() {
                library.add_lesson(course.lesson(), record);
            }
            library.add_scene(app.session().scene(), record);
            if let Some(copy) = copy {
                minutes::note_scene(record, copy);
            }
            minutes::note_teaching(record, app, library);
        }
        self.room.publish(broadcast);
    }

    fn perform(&self, effect: ClassEffect) {
        let outcome =
            self.room.change_seating(|seating| discipline::perform(effect, seating, &self.authenticator));
        if let Some(reply) =
            outcome.unwrap_or_else(|refusal| Some(Action::Notice(Notice::Fault(refusal.into()))))
        {
            (self.owner)(Event::Action(reply));
        }
    }
}
