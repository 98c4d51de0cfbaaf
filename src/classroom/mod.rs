//! The SSH host: a second host of the same app. It has no code that runs a program or touches a
//! file for a student, so no request can reach either.

mod address;
mod authorized_keys;
mod connection;
mod desk;
mod door;
mod keys;
mod mirror;
mod room;

use crate::app::{Action, App, ClassEffect, Notice};
use crate::host::files::io_error;
use crate::host::{Audience, Event, Post};
use crate::message::{Error, Message, Result};
use crate::msg;
pub use address::reachable;
pub use door::{Authenticator, host_key, random_passcode};
use room::Room;
use russh::keys::{HashAlg, PrivateKey};
use russh::{MethodKind, MethodSet, server};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

pub const DEFAULT_PORT: u16 = 2222;
/// How long students' terminals are given to be restored when the class ends.
const FAREWELL: Duration = Duration::from_millis(800);
const ROSTER_INTERVAL: Duration = Duration::from_millis(200);

pub struct Options {
    pub address: String,
    pub host_key: PrivateKey,
    pub door: Arc<Authenticator>,
    pub most_students: usize,
}

pub struct Classroom {
    pub address: SocketAddr,
    pub fingerprint: String,
    room: Arc<Room>,
    door: Arc<Authenticator>,
    teacher: Option<Post>,
}

/// `0.0.0.0` and `2222` are taken for `0.0.0.0:2222` and `127.0.0.1:2222`.
fn resolved(address: &str) -> std::io::Result<SocketAddr> {
    if let Ok(port) = address.trim_start_matches(':').parse::<u16>() {
        return Ok(([127, 0, 0, 1], port).into());
    }
    let mut found = address.to_socket_addrs().or_else(|_| (address, DEFAULT_PORT).to_socket_addrs())?;
    found.next().ok_or(std::io::ErrorKind::AddrNotAvailable.into())
}

fn listen(address: &str) -> std::io::Result<TcpListener> {
    let address = resolved(address)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    // A stalled student should skip frames, not find minutes of them queued in the kernel.
    socket.set_send_buffer_size(32 << 10)?;
    socket.bind(address)?;
    socket.listen(1024)
}

impl Classroom {
    /// Starts to listen. Each student begins with a copy of `app`; with no `teacher`, it stays their own.
    pub fn open(options: Options, app: &App, teacher: Option<Post>) -> Result<Self> {
        let refused = |error: std::io::Error| {
            io_error(&error).within(msg!("class-cannot-listen", address = &options.address))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refused)?;
        let listener = runtime.block_on(async { listen(&options.address) }).map_err(refused)?;
        let (address, fingerprint) = (
            listener.local_addr().map_err(refused)?,
            options.host_key.fingerprint(HashAlg::Sha256).to_string(),
        );
        let room = Arc::new(Room::new(app.clone(), teacher.is_some(), options.most_students));
        let door = options.door.clone();
        crate::memory::open_class();
        let (served, reported) = (room.clone(), teacher.clone());
        std::thread::spawn(move || {
            reported.into_iter().for_each(|teacher| drop(runtime.spawn(report(served.clone(), teacher))));
            runtime.block_on(accept(listener, options, served));
        });
        Ok(Self { address, fingerprint, room, door, teacher })
    }

    /// Sends everyone away with their terminal restored.
    pub fn close(&self) {
        let began = Instant::now();
        self.room.dismiss_all();
        while self.room.has_connections() && began.elapsed() < FAREWELL {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

async fn accept(listener: TcpListener, options: Options, room: Arc<Room>) {
    let methods = if options.door.takes_keys() {
        &[MethodKind::PublicKey, MethodKind::Password][..]
    } else {
        &[MethodKind::Password]
    };
    let mut config = server::Config::default();
    (config.keys, config.methods, config.nodelay) = (vec![options.host_key], MethodSet::from(methods), true);
    // The door does the slowing down, for passcodes only.
    config.auth_rejection_time = Duration::ZERO;
    (config.window_size, config.channel_buffer_size, config.event_buffer_size, config.max_channels) =
        (64 << 10, 16, 4, 2);
    // russh's own keep-alive begins before the login, where clients hang up on it. Each connection has ours.
    config.inactivity_timeout = None;
    config.keepalive_interval = None;
    let config = Arc::new(config);
    // A whole class may be typing its passcode at once.
    let (door, logins) = (options.door, Arc::new(Semaphore::new(options.most_students + 32)));
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let login = logins.clone().try_acquire_owned().ok();
                tokio::spawn(connection::serve(
                    stream,
                    peer.ip(),
                    login,
                    config.clone(),
                    door.clone(),
                    room.clone(),
                ));
            }
            // Out of file descriptors, most likely; some will be freed.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

/// Tells the teacher of changes in the room, a few times a second at most.
async fn report(room: Arc<Room>, teacher: Post) {
    loop {
        room.changed.notified().await;
        teacher(Event::Action(room.report()));
        tokio::time::sleep(ROSTER_INTERVAL).await;
    }
}

impl Audience for Classroom {
    fn see(&mut self, app: &App) {
        app.broadcast().into_iter().for_each(|news| self.room.publish(news));
    }

    fn perform(&mut self, effect: ClassEffect) {
        let outcome: std::result::Result<Option<Action>, Message> = match effect {
            ClassEffect::Show(name) => {
                self.room.run_of(&name).map(|(name, session)| Some(Action::Show(name, Box::new(session))))
            }
            ClassEffect::Remove(name) => {
                self.room.remove(&name, &self.door).map(|passcode| Some(Action::Removed { name, passcode }))
            }
            ClassEffect::Vote(..) => Ok(None),
        };
        let reply =
            outcome.unwrap_or_else(|message| Some(Action::Notice(Notice::Fault(Error::from(message)))));
        self.teacher.iter().zip(reply).for_each(|(teacher, action)| teacher(Event::Action(action)));
    }
}
