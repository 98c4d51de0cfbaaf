//! What the teacher and the desks share: the seats, the teacher's latest, and the votes.

use super::door::{Authenticator, Credential};
use super::mirror::SharedFrame;
use crate::app::{Action, App, Broadcast, Role, Seat, Session, Standing, TerminalProfile};
use crate::host::{Event, Post};
use crate::message::{Lang, Message, text::folded};
use crate::msg;
use crate::setup::Setup;
use crate::sync::locked;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;
use tokio::sync::Notify;

pub struct Room {
    /// What a newcomer starts with.
    newcomer: App,
    most_students: usize,
    places: Mutex<BTreeMap<String, Place>>,
    latest: Mutex<Option<Arc<Broadcast>>>,
    mirrors: Mutex<Vec<Weak<SharedFrame>>>,
    /// Held by each connection until its last bytes are sent.
    presence: Arc<()>,
    pub changed: Notify,
}

struct Place {
    occupant: Occupant,
    credential: Credential,
    following: bool,
    /// The student's own run, if they have one.
    run: Option<Session>,
    vote: Option<(u64, f64)>,
}

enum Occupant {
    /// With why they are being sent away, if they are.
    Present(Post, Option<Message>),
    Away(Belongings, Instant),
}

/// What a student finds on coming back.
enum Belongings {
    Whole(Box<App>),
    /// Only the settings and the place of their copy, from which it is built again. Its rows and data
    /// have made room for those who are present.
    Settings(Option<Box<Setup>>),
}

/// A connection's hold on its seat. Dropping it closes the desk.
pub struct Ticket {
    pub name: String,
    pub post: Post,
    room: Arc<Room>,
}

impl Ticket {
    pub fn dismiss(&self, why: Message) {
        locked(&self.room.places)
            .get_mut(&self.name)
            .filter(|place| place.is_taken_by(&self.post))
            .into_iter()
            .for_each(|place| place.dismiss(why.clone()));
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        (self.post)(Event::Closed);
    }
}

impl Place {
    fn is_present(&self) -> bool {
        matches!(self.occupant, Occupant::Present(..))
    }

    fn is_taken_by(&self, post: &Post) -> bool {
        matches!(&self.occupant, Occupant::Present(own, _) if Arc::ptr_eq(own, post))
    }

    fn dismiss(&mut self, why: Message) {
        if let Occupant::Present(post, reason @ None) = &mut self.occupant {
            *reason = Some(why);
            post(Event::Closed);
        }
    }
}

impl Room {
    pub fn new(mut newcomer: App, has_teacher: bool, most_students: usize) -> Self {
        let latest = Mutex::new(newcomer.broadcast().filter(|_| has_teacher).map(Arc::new));
        newcomer.seat(if has_teacher { Role::Following } else { Role::Visitor });
        Self {
            newcomer,
            most_students,
            places: Mutex::default(),
            latest,
            mirrors: Mutex::default(),
            presence: Arc::new(()),
            changed: Notify::new(),
        }
    }

    pub fn lang(&self) -> Lang {
        self.newcomer.profile.lang
    }

    pub fn presence(&self) -> Arc<()> {
        self.presence.clone()
    }

    pub fn has_connections(&self) -> bool {
        Arc::strong_count(&self.presence) > 1
    }

    /// Gives back the copy that was left under this name; a name that is in use gets a number.
    pub fn enter(
        self: &Arc<Self>,
        wanted: &str,
        credential: Credential,
        post: Post,
    ) -> Result<(Ticket, App, Option<Box<Setup>>), Message> {
        let (mut places, wanted) =
            (locked(&self.places), if wanted.is_empty() { "student".to_owned() } else { folded(wanted) });
        if places.values().filter(|place| place.is_present()).count() >= self.most_students {
            return Err(msg!("class-full", limit = self.most_students));
        }
        let mut names =
            std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
        let name = names.find(|name| !places.get(name).is_some_and(Place::is_present)).unwrap_or_default();
        let (belongings, vote) = match places.remove(&name) {
            Some(Place { occupant: Occupant::Away(belongings, _), vote, .. }) => (belongings, vote),
            _ => (Belongings::Settings(None), None),
        };
        let (app, to_rebuild) = match belongings {
            Belongings::Whole(app) => (*app, None),
            Belongings::Settings(setup) => (self.newcomer.clone(), setup),
        };
        places.insert(
            name.clone(),
            Place {
                occupant: Occupant::Present(post.clone(), None),
                credential,
                following: true,
                run: None,
                vote,
            },
        );
        self.changed.notify_one();
        Ok((Ticket { name, post, room: self.clone() }, app, to_rebuild))
    }

    /// Lets go of the rows and the data of all who are away.
    pub fn make_room(&self) {
        for place in locked(&self.places).values_mut() {
            if let Occupant::Away(belongings, _) = &mut place.occupant
                && let Belongings::Whole(app) = belongings
            {
                let setup = app.own_session().map(|session| {
                    let mut setup = session.scene.setup.clone();
                    setup.place = session.place();
                    Box::new(setup)
                });
                *belongings = Belongings::Settings(setup);
                place.run = None;
            }
        }
    }

    /// Keeps the student's copy for their return, and says what to tell them.
    pub fn leave(&self, name: &str, mut app: App) -> Message {
        let mut places = locked(&self.places);
        app.session.set_playing(false);
        app.mode = crate::app::Mode::Normal;
        let away = Occupant::Away(Belongings::Whole(Box::new(app)), Instant::now());
        let why = match places.get_mut(name).map(|place| std::mem::replace(&mut place.occupant, away)) {
            Some(Occupant::Present(_, Some(why))) => why,
            _ => msg!("class-left"),
        };
        let absent = || {
            places.iter().filter_map(|(name, place)| {
                if let Occupant::Away(_, since) = place.occupant { Some((since, name.clone())) } else { None }
            })
        };
        let longest_gone =
            absent().min().filter(|_| absent().count() > self.most_students).map(|(_, name)| name);
        let removed = (why == msg!("class-removed")).then(|| name.to_owned());
        removed.or(longest_gone).into_iter().for_each(|name| drop(places.remove(&name)));
        self.changed.notify_one();
        why
    }

    /// Brings a seat's line in the roster up to date.
    pub fn note(&self, name: &str, app: &App) {
        let (following, mut places) = (app.role() == Some(Role::Following), locked(&self.places));
        if let Some(place) = places.get_mut(name).filter(|place| {
            !(following && place.following && place.run.is_some() == app.own_session().is_some())
        }) {
            (place.following, place.run) = (following, app.own_session().cloned());
            self.changed.notify_one();
        }
    }

    pub fn vote(&self, name: &str, poll: u64, answer: f64) {
        locked(&self.places).get_mut(name).into_iter().for_each(|place| place.vote = Some((poll, answer)));
        self.changed.notify_one();
    }

    pub fn report(&self) -> Action {
        let places = locked(&self.places);
        let seat = |(name, place): (&String, &Place)| Seat {
            name: name.clone(),
            connected: place.is_present(),
            following: place.following,
            own: place.run.as_ref().map(Standing::of),
        };
        let votes = || places.values().filter_map(|place| place.vote);
        let poll = votes()
            .map(|(poll, _)| poll)
            .max()
            .map(|latest| (latest, votes().filter(|vote| vote.0 == latest).map(|vote| vote.1).collect()));
        Action::Room { seats: Arc::new(places.iter().map(seat).collect()), poll }
    }

    pub fn latest(&self) -> Option<Arc<Broadcast>> {
        locked(&self.latest).clone()
    }

    pub fn publish(&self, news: Broadcast) {
        let news = Arc::new(news);
        let before = locked(&self.latest).replace(news.clone());
        self.wake(before.is_none_or(|before| news.calls_everyone_since(&before)));
    }

    fn wake(&self, everyone: bool) {
        let desk = |place: &Place| {
            if let Occupant::Present(post, _) = &place.occupant { Some(post.clone()) } else { None }
        };
        let desks: Vec<Post> = locked(&self.places)
            .values()
            .filter(|place| everyone || place.following)
            .filter_map(desk)
            .collect();
        desks.into_iter().for_each(|post| post(Event::Studied));
    }

    pub fn mirror(self: &Arc<Self>, size: [u16; 2], profile: TerminalProfile) -> Arc<SharedFrame> {
        let mut mirrors = locked(&self.mirrors);
        mirrors.retain(|mirror| mirror.strong_count() > 0);
        mirrors.iter().filter_map(Weak::upgrade).find(|mirror| mirror.suits(size, profile)).unwrap_or_else(
            || {
                let room = Arc::downgrade(self);
                let mirror = Arc::new(SharedFrame::new(
                    size,
                    profile,
                    Arc::new(move |_| room.upgrade().iter().for_each(|room| room.wake(false))),
                ));
                mirrors.push(Arc::downgrade(&mirror));
                mirror
            },
        )
    }

    pub fn run_of(&self, name: &str) -> Result<(String, Session), Message> {
        let (places, name) = (locked(&self.places), folded(name));
        let place = places.get(&name).ok_or_else(|| msg!("class-no-student", name = &name))?;
        place.run.clone().map(|run| (name.clone(), run)).ok_or_else(|| msg!("class-no-copy", name = &name))
    }

    /// Returns the passcode from now on.
    pub fn remove(&self, name: &str, door: &Authenticator) -> Result<String, Message> {
        let mut places = locked(&self.places);
        let name = folded(name);
        let place = places.get_mut(&name).ok_or_else(|| msg!("class-no-student", name = &name))?;
        // The door is shut first, or a quick client could be back in before it was.
        let passcode = door.shut_out(&place.credential);
        if place.is_present() {
            place.dismiss(msg!("class-removed"));
        } else {
            places.remove(&name);
        }
        self.changed.notify_one();
        Ok(passcode)
    }

    pub fn dismiss_all(&self) {
        locked(&self.places).values_mut().for_each(|place| place.dismiss(msg!("class-ended")));
    }
}
