//! One student's connection, as the room knows it.

use crate::host::{Event, Post};
use crate::message::Message;
use crate::msg;
use crate::record::Provenance;
use crate::sync::locked;
use russh::server::Handle;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// Why a student's session ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    Left,
    Removed,
    Flooded,
    /// They have come in again by another connection.
    Replaced,
    Fault,
    ClassEnded,
}

impl Departure {
    pub fn words(self) -> Message {
        match self {
            Self::Left => msg!("class-left"),
            Self::Removed => msg!("class-removed"),
            Self::Flooded => msg!("class-flooded"),
            Self::Replaced => msg!("class-replaced"),
            Self::Fault => msg!("class-fault"),
            Self::ClassEnded => msg!("class-ended"),
        }
    }
}

pub struct Occupant {
    /// The name that they joined with, which they may not have been given.
    pub wanted: String,
    pub origin: Provenance,
    pub post: Post,
    /// For asking whether the client is still there.
    pub client: Option<Handle>,
    login: Mutex<String>,
    sent_away: OnceLock<Departure>,
    last_key: Mutex<Instant>,
    is_admitted: AtomicBool,
}

/// A connection's hold on its session. Dropping it ends that.
pub struct Ticket(pub Arc<Occupant>);

impl Drop for Ticket {
    fn drop(&mut self) {
        (self.0.post)(Event::Closed);
    }
}

impl Occupant {
    pub fn new(wanted: String, origin: Provenance, post: Post, client: Option<Handle>) -> Arc<Self> {
        Arc::new(Self {
            login: Mutex::new(wanted.clone()),
            wanted,
            origin,
            post,
            client,
            sent_away: OnceLock::new(),
            last_key: Mutex::new(Instant::now()),
            is_admitted: AtomicBool::new(false),
        })
    }

    /// The name that they are here as.
    pub fn login(&self) -> String {
        locked(&self.login).clone()
    }

    pub fn rename(&self, login: &str) {
        login.clone_into(&mut locked(&self.login));
    }

    /// Ends the session. The first reason is the one that they are told.
    pub fn dismiss(&self, why: Departure) {
        if self.sent_away.set(why).is_ok() {
            (self.post)(Event::Closed);
        }
    }

    pub fn departure(&self) -> Departure {
        self.sent_away.get().copied().unwrap_or(Departure::Left)
    }

    pub fn note_key(&self) {
        *locked(&self.last_key) = Instant::now();
    }

    pub fn since_last_key(&self) -> Duration {
        locked(&self.last_key).elapsed()
    }

    /// Their own thread changes places, so that nothing that they did as a guest can land on the other's copy.
    pub fn admit(&self) {
        self.is_admitted.store(true, Ordering::SeqCst);
        (self.post)(Event::Wake);
    }

    pub fn take_admission(&self) -> bool {
        self.is_admitted.swap(false, Ordering::SeqCst)
    }
}
