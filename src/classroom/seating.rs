//! Who has which name, and what is kept under it.

use super::occupant::{Departure, Occupant};
use crate::app::{Progress, SavedWork, Vote, Work};
use crate::class_list::plain;
use crate::message::{Message, text::folded};
use crate::msg;
use crate::record::{Provenance, Record, RecordEntry};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub struct Seating {
    pub record: Record,
    /// Of those who have been here since the class was opened. The record knows the others.
    pub places: BTreeMap<String, Place>,
    max_students: usize,
    has_teacher: bool,
}

pub struct Place {
    pub occupant: Option<Arc<Occupant>>,
    last_seen: Instant,
    /// With its rows. Without it, the copy is built again from the record.
    pub work: Option<Arc<Work>>,
    /// The record then has more than `work`, and is what they come back to.
    pub has_unbuilt_copy: bool,
    pub is_following: bool,
    pub is_hand_raised: bool,
    /// Whether the teacher has yet to say if this is the student whose name they joined with.
    pub is_claiming: bool,
}

/// What a student finds under their name.
pub struct Belongings {
    pub at_hand: Option<Arc<Work>>,
    pub saved: SavedWork,
    pub progress: Progress,
    pub vote: Option<Vote>,
    pub is_claiming: bool,
}

impl Seating {
    pub fn new(record: Record, max_students: usize, has_teacher: bool) -> Self {
        Self { record, places: BTreeMap::new(), max_students, has_teacher }
    }

    pub fn occupants(&self) -> impl Iterator<Item = &Arc<Occupant>> {
        self.places.values().filter_map(|place| place.occupant.as_ref())
    }

    pub fn occupant_of(&self, login: &str) -> Option<&Arc<Occupant>> {
        self.places.get(login)?.occupant.as_ref()
    }

    /// None for a connection that another has taken the place of.
    pub fn place_of(&mut self, occupant: &Arc<Occupant>) -> Option<&mut Place> {
        let place = self.places.get_mut(&occupant.login())?;
        place.occupant.as_ref().is_some_and(|own| Arc::ptr_eq(own, occupant)).then_some(place)
    }

    /// When the last student left. None while one is here.
    pub fn deserted_since(&self, opened: Instant) -> Option<Instant> {
        let last_seen = self.places.values().map(|place| place.last_seen).max().unwrap_or(opened);
        self.occupants().next().is_none().then_some(last_seen)
    }

    /// Seats `occupant` under the name that they want if it is theirs, and else under that with a number.
    pub fn enter(&mut self, occupant: &Arc<Occupant>) -> Result<Belongings, Message> {
        let login = self.name_for(occupant);
        if self.occupant_of(&login).is_none() && self.occupants().count() >= self.max_students {
            return Err(msg!("class-full", limit = self.max_students));
        }
        let is_new = !self.record.ledger().students.contains_key(&login);
        let is_from_elsewhere = !self.may_return(&occupant.wanted, &occupant.origin);
        let claims = self.has_teacher && login != occupant.wanted && is_new && is_from_elsewhere;
        self.record.note(RecordEntry::Joined { student: login.clone(), origin: occupant.origin.clone() });
        self.seat(occupant, &login).is_claiming |= claims;
        Ok(self.belongings(&login))
    }

    fn name_for(&self, occupant: &Occupant) -> String {
        // Their own passcode has proved who they are.
        if !self.record.ledger().list.is_empty() {
            return occupant.wanted.clone();
        }
        let is_theirs = |login: &String| match self.occupant_of(login) {
            None => self.may_return(login, &occupant.origin),
            Some(there) if there.departure() == Departure::Replaced => {
                self.may_return(login, &occupant.origin)
            }
            // A namesake may well sit behind the same address, but has not the same key.
            Some(there) => occupant.origin.key.is_some() && there.origin.key == occupant.origin.key,
        };
        let numbered = (2..).map(|number| format!("{}-{number}", occupant.wanted));
        std::iter::once(occupant.wanted.clone()).chain(numbered).find(is_theirs).unwrap_or_default()
    }

    fn may_return(&self, login: &str, origin: &Provenance) -> bool {
        let had = self.record.ledger().students.get(login).and_then(|file| file.origin.as_ref());
        had.is_none_or(|had| had.is_like(origin))
    }

    fn seat(&mut self, occupant: &Arc<Occupant>, login: &str) -> &mut Place {
        occupant.rename(login);
        let place = self.places.entry(login.to_owned()).or_insert_with(|| Place {
            occupant: None,
            last_seen: Instant::now(),
            work: None,
            has_unbuilt_copy: false,
            is_following: true,
            is_hand_raised: false,
            is_claiming: false,
        });
        if let Some(former) = place.occupant.replace(occupant.clone()) {
            former.dismiss(Departure::Replaced);
        }
        place.is_hand_raised = false;
        place.is_following = true;
        place
    }

    fn belongings(&self, login: &str) -> Belongings {
        let file = self.record.ledger().students.get(login);
        let place = self.places.get(login);
        Belongings {
            at_hand: place.filter(|place| !place.has_unbuilt_copy).and_then(|place| place.work.clone()),
            saved: file.map(|file| file.work.clone()).unwrap_or_default(),
            progress: file.map(|file| file.progress.clone()).unwrap_or_default(),
            vote: self.last_vote(login),
            is_claiming: place.is_some_and(|place| place.is_claiming),
        }
    }

    fn last_vote(&self, login: &str) -> Option<Vote> {
        let (number, poll) = self.record.ledger().polls.last_key_value()?;
        Some(Vote { poll: *number, answer: poll.votes.get(login)?.clone() })
    }

    /// Moves a guest to the name that they joined with.
    pub fn recognize(&mut self, occupant: &Arc<Occupant>) -> Option<Belongings> {
        let guest = occupant.login();
        if self.place_of(occupant).is_none() || guest == occupant.wanted {
            return None;
        }
        self.places.remove(&guest);
        self.record.note(RecordEntry::Recognized { guest, student: occupant.wanted.clone() });
        self.seat(occupant, &occupant.wanted);
        Some(self.belongings(&occupant.wanted))
    }

    pub fn leave(&mut self, occupant: &Arc<Occupant>) {
        let Some(place) = self.place_of(occupant) else { return };
        place.occupant = None;
        place.last_seen = Instant::now();
        place.is_hand_raised = false;
        let student = occupant.login();
        if occupant.departure() == Departure::Fault {
            place.work = None;
            // Or it would bring the same fault about again, before they could do anything.
            let work = self.belongings(&student).saved.put_by();
            self.record.note(RecordEntry::Work { student: student.clone(), work });
        }
        self.record.note(RecordEntry::Left { student });
        self.keep_work_of_the_latest(self.max_students);
    }

    /// Lets go of the rows and the data of those who are away, but for the `count` who left last.
    pub fn keep_work_of_the_latest(&mut self, count: usize) {
        let mut away: Vec<&mut Place> =
            self.places.values_mut().filter(|place| place.occupant.is_none()).collect();
        away.sort_by_key(|place| place.last_seen);
        for place in away.into_iter().rev().skip(count) {
            place.work = None;
        }
    }

    /// An error gives the vote that counts in its place, if the poll has ended.
    pub fn vote(&mut self, occupant: &Arc<Occupant>, vote: Vote) -> Result<(), Option<Vote>> {
        let student = occupant.login();
        let is_open = self.record.ledger().polls.get(&vote.poll).is_some_and(|poll| poll.is_open);
        if !is_open || self.place_of(occupant).is_none() {
            return Err(self.last_vote(&student));
        }
        if self.last_vote(&student).as_ref() != Some(&vote) {
            self.record.note(RecordEntry::Voted { student, poll: vote.poll, answer: vote.answer });
        }
        Ok(())
    }

    /// The login and the name of the student whom the teacher calls `typed`.
    pub fn find(&self, typed: &str) -> Result<(String, String), Message> {
        let everyone = self.record.ledger().everyone();
        let exactly =
            everyone.iter().find(|(login, name)| *login == folded(typed) || folded(name) == folded(typed));
        let plainly = everyone.iter().find(|(login, _)| *login == plain(typed));
        let (login, name) = exactly.or(plainly).ok_or_else(|| msg!("class-no-student", name = typed))?;
        Ok((login.to_string(), name.to_string()))
    }

    /// The guest who is here as `login`, or the only one who asks for that name.
    pub fn guest(&self, login: &str) -> Result<&Arc<Occupant>, Message> {
        let guests = self.occupants().filter(|occupant| occupant.login() != occupant.wanted);
        let found: Vec<_> = guests.filter(|guest| guest.login() == login || guest.wanted == login).collect();
        match found[..] {
            [only] => Ok(only),
            [] => Err(msg!("class-no-claim", name = login)),
            _ => Err(msg!(
                "class-several-claims",
                name = login,
                guests = Message::list(found.iter().map(|guest| guest.login()))
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::PollQuestion;
    use crate::host::Mailbox;
    use crate::record::{Ledger, ListedStudent};

    fn seating(max_students: usize) -> Seating {
        Seating::new(Record::new(Ledger::default()).0, max_students, true)
    }

    fn student(name: &str, machine: u8, key: Option<&str>) -> Arc<Occupant> {
        let origin = Provenance { address: [192, 0, 2, machine].into(), key: key.map(String::from) };
        Occupant::new(name.into(), origin, Mailbox::default().post, None)
    }

    /// Comes and goes. Returns the name that they had, and whether they claimed another.
    fn visit(seating: &mut Seating, occupant: &Arc<Occupant>) -> (String, bool) {
        let is_claiming = seating.enter(occupant).unwrap().is_claiming;
        seating.leave(occupant);
        (occupant.login(), is_claiming)
    }

    #[test]
    fn a_name_returns_unasked_from_its_address_or_with_its_key_and_from_nowhere_else() {
        let mut seating = seating(5);
        visit(&mut seating, &student("ana", 1, Some("hers")));
        assert_eq!(visit(&mut seating, &student("ana", 1, None)), ("ana".into(), false));
        assert_eq!(visit(&mut seating, &student("ana", 2, Some("hers"))), ("ana".into(), false));
        assert_eq!(visit(&mut seating, &student("ana", 3, None)), ("ana-2".into(), true));
        assert_eq!(visit(&mut seating, &student("ana", 2, Some("his"))), ("ana-3".into(), true));
    }

    #[test]
    fn a_namesake_behind_the_same_address_gets_a_number_and_claims_nothing() {
        let mut seating = seating(5);
        let ana = student("ana", 1, None);
        seating.enter(&ana).unwrap();
        assert_eq!(visit(&mut seating, &student("ana", 1, None)), ("ana-2".into(), false));
        assert_eq!(ana.departure(), Departure::Left);
    }

    #[test]
    fn on_a_list_a_second_connection_takes_the_place_of_the_first_even_in_a_full_room() {
        let mut seating = seating(1);
        let listed = ListedStudent { login: "ana".into(), name: "Ana".into(), passcode: "x".into() };
        seating.record.note(RecordEntry::Listed { students: vec![listed] });
        let [first, second] = [1, 2].map(|machine| student("ana", machine, None));
        seating.enter(&first).unwrap();
        seating.enter(&second).unwrap();
        assert_eq!(first.departure(), Departure::Replaced);
        seating.leave(&first);
        assert!(seating.place_of(&second).is_some());
    }

    #[test]
    fn those_who_are_away_do_not_fill_the_room() {
        let mut seating = seating(1);
        visit(&mut seating, &student("ana", 1, None));
        assert!(seating.enter(&student("rui", 1, None)).is_ok());
        assert_eq!(seating.enter(&student("eva", 1, None)).err(), Some(msg!("class-full", limit = 1_usize)));
    }

    #[test]
    fn a_guest_who_is_recognized_brings_their_vote_and_is_known_at_their_new_address() {
        let mut seating = seating(5);
        visit(&mut seating, &student("ana", 1, None));
        seating
            .record
            .note(RecordEntry::Asked { poll: 1, question: PollQuestion::Number { text: "?".into() } });
        let guest = student("ana", 2, None);
        seating.enter(&guest).unwrap();
        let vote = Vote { poll: 1, answer: "3".into() };
        seating.vote(&guest, vote.clone()).unwrap();
        assert_eq!(seating.recognize(&guest).unwrap().vote, Some(vote));
        assert_eq!(seating.record.ledger().everyone(), [("ana", "ana")]);
        seating.leave(&guest);
        assert_eq!(visit(&mut seating, &student("ana", 2, None)), ("ana".into(), false));
    }

    #[test]
    fn a_vote_after_the_end_of_its_poll_does_not_count() {
        let mut seating = seating(5);
        let ana = student("ana", 1, None);
        seating.enter(&ana).unwrap();
        seating
            .record
            .note(RecordEntry::Asked { poll: 1, question: PollQuestion::Number { text: "?".into() } });
        let vote = |answer: &str| Vote { poll: 1, answer: answer.into() };
        seating.vote(&ana, vote("3")).unwrap();
        seating.record.note(RecordEntry::Revealed { poll: 1, answer: Some("4".into()), right: Vec::new() });
        assert_eq!(seating.vote(&ana, vote("4")), Err(Some(vote("3"))));
    }

    #[test]
    fn a_student_is_told_the_first_reason() {
        let ana = student("ana", 1, None);
        ana.dismiss(Departure::Flooded);
        ana.dismiss(Departure::ClassEnded);
        assert_eq!(ana.departure(), Departure::Flooded);
    }
}
