//! What the teacher and the students' sessions share: the places, the teacher's latest, and the votes.

use super::authenticator::{Authenticator, Credential};
use super::bandwidth::Bandwidth;
use super::place::{Belongings, Departure, StudentPlace, Vote};
use super::shared_frame::SharedFrame;
use crate::app::{App, Broadcast, ClassNews, TerminalProfile, Votes};
use crate::host::{Event, Post};
use crate::message::{Lang, Message, text::folded};
use crate::msg;
use crate::setup::Setup;
use crate::sync::locked;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};
use tokio::sync::Notify;

type Places = BTreeMap<String, StudentPlace>;

pub struct Room {
    /// What a newcomer starts with.
    newcomer: App,
    max_students: usize,
    places: Mutex<Places>,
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

/// A connection's hold on its place. Dropping it ends the session.
pub struct Ticket {
    pub name: String,
    pub post: Post,
    room: Arc<Room>,
}

impl Ticket {
    pub fn dismiss(&self, why: Departure) {
        if let Some(place) = locked(&self.room.places).get_mut(&self.name)
            && place.is_taken_by(&self.post)
        {
            place.dismiss(why);
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        (self.post)(Event::Closed);
    }
}

/// What a student gets on entering.
pub struct Arrival {
    pub ticket: Ticket,
    pub app: App,
    /// Their copy, if only its settings were kept.
    pub to_rebuild: Option<Box<Setup>>,
}

impl Room {
    /// Students follow `app` if it is a teacher's. Otherwise each works alone on a copy.
    pub fn new(app: &App, max_students: usize) -> Self {
        Self {
            newcomer: app.for_newcomer(),
            max_students,
            places: Mutex::default(),
            latest: Mutex::new(
                app.broadcast().map(|first| Published { number: 0, broadcast: Arc::new(first) }),
            ),
            shared_frames: Mutex::default(),
            presence: Arc::new(()),
            changed: Notify::new(),
            bandwidth: Bandwidth::default(),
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

    /// Gives back what was left under this name; a name that is in use gets a number.
    pub fn enter(
        self: &Arc<Self>,
        name: &str,
        credential: Credential,
        post: Post,
    ) -> Result<Arrival, Message> {
        let mut places = locked(&self.places);
        if places.values().filter(|place| place.is_present()).count() >= self.max_students {
            return Err(msg!("class-full", limit = self.max_students));
        }
        let name = free_name(&places, name);
        let former = places.remove(&name);
        let vote = former.as_ref().and_then(|place| place.vote);
        places.insert(name.clone(), StudentPlace::new(post.clone(), credential, vote));
        self.changed.notify_one();
        let ticket = Ticket { name, post, room: self.clone() };
        Ok(match former.map_or(Belongings::Nothing, StudentPlace::into_belongings) {
            Belongings::Nothing => Arrival { ticket, app: self.newcomer.clone(), to_rebuild: None },
            Belongings::Whole(app) => Arrival { ticket, app: *app, to_rebuild: None },
            Belongings::Settings(setup) => {
                Arrival { ticket, app: self.newcomer.clone(), to_rebuild: Some(setup) }
            }
        })
    }

    /// Keeps the student's copy for their return, unless they were removed.
    pub fn leave(&self, name: &str, app: App) -> Departure {
        let mut places = locked(&self.places);
        let Some(place) = places.get_mut(name) else { return Departure::Left };
        let departure = place.vacate(app);
        if departure == Departure::Removed {
            places.remove(name);
        } else if places.values().filter(|place| !place.is_present()).count() > self.max_students {
            forget_the_longest_gone(&mut places);
        }
        self.changed.notify_one();
        departure
    }

    /// Lets go of the rows and the data of all who are away.
    pub fn make_room(&self) {
        for place in locked(&self.places).values_mut() {
            place.keep_only_settings();
        }
    }

    pub fn update_roster(&self, name: &str, app: &App) {
        let mut places = locked(&self.places);
        let Some(place) = places.get_mut(name) else { return };
        let has_changed = place.update(app);
        if has_changed {
            self.changed.notify_one();
        }
    }

    pub fn vote(&self, name: &str, poll: u64, answer: f64) {
        if let Some(place) = locked(&self.places).get_mut(name) {
            place.vote = Some(Vote { poll, answer });
        }
        self.changed.notify_one();
    }

    pub fn roster(&self) -> ClassNews {
        let places = locked(&self.places);
        let seats = places.iter().map(|(name, place)| place.seat(name)).collect();
        let votes: Vec<Vote> = places.values().filter_map(|place| place.vote).collect();
        ClassNews::Roster { seats: Arc::new(seats), votes: of_the_latest_poll(&votes) }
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
        let calls_everyone = before.is_none_or(|before| broadcast.calls_everyone_since(&before.broadcast));
        self.wake(|place| calls_everyone || place.is_following());
    }

    fn wake(&self, is_concerned: impl Fn(&StudentPlace) -> bool) {
        // A session that wakes needs the lock, so it is let go first.
        let posts: Vec<Post> = {
            let places = locked(&self.places);
            places
                .values()
                .filter(|place| is_concerned(place))
                .filter_map(StudentPlace::post)
                .cloned()
                .collect()
        };
        for post in posts {
            post(Event::Wake);
        }
    }

    /// The frame of all followers who have such a terminal.
    pub fn shared_frame(self: &Arc<Self>, size: [u16; 2], profile: TerminalProfile) -> Arc<SharedFrame> {
        let mut frames = locked(&self.shared_frames);
        frames.retain(|frame| frame.strong_count() > 0);
        if let Some(frame) = frames.iter().filter_map(Weak::upgrade).find(|frame| frame.suits(size, profile))
        {
            return frame;
        }
        let room = Arc::downgrade(self);
        let wake_followers = move |_| {
            if let Some(room) = room.upgrade() {
                room.wake(StudentPlace::is_following);
            }
        };
        let frame = Arc::new(SharedFrame::new(size, profile, Arc::new(wake_followers)));
        frames.push(Arc::downgrade(&frame));
        frame
    }

    pub fn run_of(&self, name: &str) -> Result<ClassNews, Message> {
        let name = folded(name);
        let places = locked(&self.places);
        let place = places.get(&name).ok_or_else(|| msg!("class-no-student", name = &name))?;
        let run = place.run().ok_or_else(|| msg!("class-no-copy", name = &name))?;
        Ok(ClassNews::Run { name, session: Box::new(run.clone()) })
    }

    /// Returns the passcode from now on.
    pub fn remove(&self, name: &str, authenticator: &Authenticator) -> Result<String, Message> {
        let name = folded(name);
        let mut places = locked(&self.places);
        let place = places.get_mut(&name).ok_or_else(|| msg!("class-no-student", name = &name))?;
        // This comes first, or a quick client could be back in before it.
        let passcode = authenticator.shut_out(&place.credential);
        if place.is_present() {
            place.dismiss(Departure::Removed);
        } else {
            places.remove(&name);
        }
        self.changed.notify_one();
        Ok(passcode)
    }

    pub fn dismiss_all(&self) {
        for place in locked(&self.places).values_mut() {
            place.dismiss(Departure::ClassEnded);
        }
    }
}

fn free_name(places: &Places, wanted: &str) -> String {
    let wanted = if wanted.is_empty() { "student".to_owned() } else { folded(wanted) };
    let mut name = wanted.clone();
    let mut number = 1;
    while places.get(&name).is_some_and(StudentPlace::is_present) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

fn forget_the_longest_gone(places: &mut Places) {
    let absences = places.iter().filter_map(|(name, place)| Some((place.away_since()?, name.clone())));
    if let Some((_, name)) = absences.min() {
        places.remove(&name);
    }
}

fn of_the_latest_poll(votes: &[Vote]) -> Option<Votes> {
    let poll = votes.iter().map(|vote| vote.poll).max()?;
    let answers = votes.iter().filter(|vote| vote.poll == poll).map(|vote| vote.answer).collect();
    Some(Votes { poll, answers })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;
    use crate::host::Mailbox;

    fn room(max_students: usize) -> Arc<Room> {
        Arc::new(Room::new(&Driver::new("function=x^2 start=8 lr=0.25").app, max_students))
    }

    fn enter(room: &Arc<Room>, name: &str) -> Result<Arrival, Message> {
        room.enter(name, Credential::Passcode(Vec::new()), Mailbox::default().post)
    }

    /// Comes in, takes a step and leaves.
    fn visit(room: &Arc<Room>, name: &str) {
        let mut student = Driver::of(enter(room, name).unwrap().app);
        student.type_keys(" ");
        room.leave(name, student.app);
    }

    fn step_on_return(room: &Arc<Room>, name: &str) -> u64 {
        enter(room, name).unwrap().app.session().cursor()
    }

    #[test]
    fn a_name_in_use_gets_a_number() {
        let room = room(5);
        let names = ["Ana", "ana", "ANA"].map(|name| enter(&room, name).unwrap().ticket.name.clone());
        assert_eq!(names, ["ana", "ana-2", "ana-3"]);
    }

    #[test]
    fn those_who_are_away_do_not_fill_the_room() {
        let room = room(1);
        visit(&room, "ana");
        assert!(enter(&room, "rui").is_ok());
        assert_eq!(enter(&room, "eva").err(), Some(msg!("class-full", limit = 1_usize)));
    }

    #[test]
    fn the_copy_of_the_longest_gone_gives_way() {
        let room = room(2);
        for name in ["ana", "eva", "rui"] {
            visit(&room, name);
        }
        assert_eq!([step_on_return(&room, "ana"), step_on_return(&room, "eva")], [0, 1]);
    }

    #[test]
    fn making_room_keeps_the_step_of_a_copy() {
        let room = room(2);
        visit(&room, "ana");
        room.make_room();
        assert_eq!(enter(&room, "ana").unwrap().to_rebuild.unwrap().place.cursor, 1);
    }

    #[test]
    fn a_student_is_told_the_first_reason_and_only_removal_drops_their_copy() {
        for (first, kept_step) in [(Departure::Removed, 0), (Departure::Flooded, 1)] {
            let room = room(2);
            let Arrival { ticket, app, .. } = enter(&room, "ana").unwrap();
            let mut student = Driver::of(app);
            student.type_keys(" ");
            ticket.dismiss(first);
            room.dismiss_all();
            assert_eq!(room.leave("ana", student.app), first);
            assert_eq!(step_on_return(&room, "ana"), kept_step);
        }
    }

    #[test]
    fn only_votes_for_the_latest_poll_are_reported() {
        let votes = [(2, 1.0), (1, 5.0), (2, 3.0)].map(|(poll, answer)| Vote { poll, answer });
        assert_eq!(of_the_latest_poll(&votes), Some(Votes { poll: 2, answers: vec![1.0, 3.0] }));
    }
}
