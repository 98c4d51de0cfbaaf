//! One name's place in the room: who has it, and what is kept there while they are away.

use super::authenticator::Credential;
use crate::app::{App, Role, Seat, Session, Standing};
use crate::host::{Event, Post};
use crate::message::Message;
use crate::msg;
use crate::setup::Setup;
use std::mem;
use std::sync::Arc;
use std::time::Instant;

/// Why a student's session ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    Left,
    Removed,
    Flooded,
    ClassEnded,
}

impl Departure {
    pub fn words(self) -> Message {
        match self {
            Self::Left => msg!("class-left"),
            Self::Removed => msg!("class-removed"),
            Self::Flooded => msg!("class-flooded"),
            Self::ClassEnded => msg!("class-ended"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Vote {
    pub poll: u64,
    pub answer: f64,
}

pub struct StudentPlace {
    occupant: Occupant,
    pub credential: Credential,
    pub vote: Option<Vote>,
    is_following: bool,
    /// The student's own run, if they have one.
    run: Option<Session>,
}

enum Occupant {
    Present { post: Post, sent_away: Option<Departure> },
    Away { belongings: Belongings, since: Instant },
}

/// What a student finds on coming back.
pub enum Belongings {
    Nothing,
    Whole(Box<App>),
    /// Only the settings and the step of their copy, from which it is built again. Its rows and data have
    /// made room for those who are present.
    Settings(Box<Setup>),
}

impl StudentPlace {
    pub fn new(post: Post, credential: Credential, vote: Option<Vote>) -> Self {
        let occupant = Occupant::Present { post, sent_away: None };
        Self { occupant, credential, vote, is_following: true, run: None }
    }

    /// How to reach the student, if they are present.
    pub fn post(&self) -> Option<&Post> {
        match &self.occupant {
            Occupant::Present { post, .. } => Some(post),
            Occupant::Away { .. } => None,
        }
    }

    pub fn is_present(&self) -> bool {
        self.post().is_some()
    }

    pub fn is_taken_by(&self, post: &Post) -> bool {
        self.post().is_some_and(|own| Arc::ptr_eq(own, post))
    }

    pub fn away_since(&self) -> Option<Instant> {
        match self.occupant {
            Occupant::Present { .. } => None,
            Occupant::Away { since, .. } => Some(since),
        }
    }

    pub fn is_following(&self) -> bool {
        self.is_following
    }

    pub fn run(&self) -> Option<&Session> {
        self.run.as_ref()
    }

    pub fn seat(&self, name: &str) -> Seat {
        Seat {
            name: name.to_owned(),
            connected: self.is_present(),
            following: self.is_following,
            own: self.run().map(Standing::of),
        }
    }

    /// Notes where the student stands. False if the roster stays as it is, as for one who goes on following.
    pub fn update(&mut self, app: &App) -> bool {
        let is_following = app.role() == Some(Role::Following);
        let run = app.own_session();
        if is_following && self.is_following && run.is_some() == self.run.is_some() {
            return false;
        }
        self.is_following = is_following;
        self.run = run.cloned();
        true
    }

    /// Ends the student's session. The first reason is the one that they are told.
    pub fn dismiss(&mut self, why: Departure) {
        if let Occupant::Present { post, sent_away: sent_away @ None } = &mut self.occupant {
            *sent_away = Some(why);
            post(Event::Closed);
        }
    }

    /// Keeps `app` for the student's return.
    pub fn vacate(&mut self, mut app: App) -> Departure {
        app.depart();
        let away = Occupant::Away { belongings: Belongings::Whole(Box::new(app)), since: Instant::now() };
        match mem::replace(&mut self.occupant, away) {
            Occupant::Present { sent_away: Some(why), .. } => why,
            _ => Departure::Left,
        }
    }

    /// Lets go of the rows and the data of a student who is away.
    pub fn keep_only_settings(&mut self) {
        let Occupant::Away { belongings, .. } = &mut self.occupant else { return };
        let Belongings::Whole(app) = belongings else { return };
        *belongings = match app.own_session() {
            Some(session) => {
                let mut setup = session.scene().setup.clone();
                setup.place = session.place();
                Belongings::Settings(Box::new(setup))
            }
            None => Belongings::Nothing,
        };
        self.run = None;
    }

    pub fn into_belongings(self) -> Belongings {
        match self.occupant {
            Occupant::Away { belongings, .. } => belongings,
            Occupant::Present { .. } => Belongings::Nothing,
        }
    }
}
