//! The SSH host: a second host of the same app. It has no code that runs a program or touches a
//! file for a student, so no request can reach either.

mod address;
mod authenticator;
mod authorized_keys;
mod bandwidth;
mod connection;
mod host_key;
mod input_rate;
mod listener;
mod place;
mod room;
mod shared_frame;
mod student_session;

use crate::app::{Action, App, ClassEffect, ClassNews, Notice};
use crate::host::files::io_error;
use crate::host::{Event, Post};
use crate::memory;
use crate::message::Result;
use crate::msg;
use crate::terminal::Audience;
pub use address::reachable;
pub use authenticator::{Authenticator, random_passcode};
pub use host_key::host_key;
use room::Room;
use russh::keys::{HashAlg, PrivateKey};
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long students' terminals are given to be restored when the class ends.
const TIME_TO_CLOSE: Duration = Duration::from_millis(800);
const CLOSE_POLL_INTERVAL: Duration = Duration::from_millis(5);
const ROSTER_INTERVAL: Duration = Duration::from_millis(200);

pub struct ClassroomOptions {
    pub address: String,
    pub host_key: PrivateKey,
    pub authenticator: Arc<Authenticator>,
    pub max_students: usize,
}

/// A class that is open, served by a thread of its own.
pub struct Classroom {
    pub address: SocketAddr,
    pub fingerprint: String,
    room: Arc<Room>,
    authenticator: Arc<Authenticator>,
    teacher: Option<Post>,
}

impl Classroom {
    /// Starts to listen. Each student begins with a copy of `app`; with no `teacher`, it stays their own.
    pub fn open(options: ClassroomOptions, app: &App, teacher: Option<Post>) -> Result<Self> {
        let refused = |error: io::Error| {
            io_error(&error).within(msg!("class-cannot-listen", address = &options.address))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refused)?;
        let socket = runtime.block_on(async { listener::listen(&options.address) }).map_err(refused)?;
        let room = Arc::new(Room::new(app, options.max_students));
        let classroom = Self {
            address: socket.local_addr().map_err(refused)?,
            fingerprint: options.host_key.fingerprint(HashAlg::Sha256).to_string(),
            room: room.clone(),
            authenticator: options.authenticator.clone(),
            teacher: teacher.clone(),
        };
        memory::open_class();
        if let Some(teacher) = teacher {
            runtime.spawn(report_roster(room.clone(), teacher));
        }
        std::thread::spawn(move || runtime.block_on(listener::accept(socket, options, room)));
        Ok(classroom)
    }

    /// Sends everyone away with their terminal restored.
    pub fn close(&self) {
        let began = Instant::now();
        self.room.dismiss_all();
        while self.room.has_connections() && began.elapsed() < TIME_TO_CLOSE {
            std::thread::sleep(CLOSE_POLL_INTERVAL);
        }
    }
}

/// Tells the teacher of changes in the room, a few times a second at most.
async fn report_roster(room: Arc<Room>, teacher: Post) {
    loop {
        room.changed.notified().await;
        teacher(Event::Action(Action::Class(room.roster())));
        tokio::time::sleep(ROSTER_INTERVAL).await;
    }
}

impl Audience for Classroom {
    fn see(&self, app: &App) {
        if let Some(broadcast) = app.broadcast() {
            self.room.publish(broadcast);
        }
    }

    fn perform(&self, effect: ClassEffect) {
        let outcome = match effect {
            ClassEffect::Show(name) => self.room.run_of(&name),
            ClassEffect::Remove(name) => {
                let passcode = self.room.remove(&name, &self.authenticator);
                passcode.map(|passcode| ClassNews::Removed { name, passcode })
            }
            ClassEffect::Vote { .. } => return,
        };
        let reply = match outcome {
            Ok(news) => Action::Class(news),
            Err(refusal) => Action::Notice(Notice::Fault(refusal.into())),
        };
        if let Some(teacher) = &self.teacher {
            teacher(Event::Action(reply));
        }
    }
}
