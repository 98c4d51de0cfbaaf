//! The teacher's roster, made from the seating.

use super::seating::Seating;
use crate::app::{Broadcast, Presence, Progress, Roster, Seat, Sign, Work};
use std::sync::Arc;

/// What is known of one student, taken out so that no lock is held while their run is judged.
struct Notes {
    seat: Seat,
    /// None unless they are here.
    work: Option<Arc<Work>>,
    progress: Progress,
    idleness: Option<Sign>,
    in_poll: Option<Sign>,
}

pub struct Snapshot {
    students: Vec<Notes>,
    poll: u64,
    votes: Vec<String>,
}

impl Snapshot {
    pub fn of(seating: &Seating, broadcast: &Broadcast) -> Self {
        let ledger = seating.record.ledger();
        let mut everyone = ledger.everyone();
        if ledger.list.is_empty() {
            everyone.retain(|(login, _)| !ledger.removed.contains(*login));
        } else {
            everyone.truncate(ledger.list.len());
        }
        let last_poll = ledger.polls.last_key_value();
        Self {
            students: everyone
                .into_iter()
                .map(|(login, name)| Notes::of(seating, broadcast, login, name))
                .collect(),
            poll: last_poll.map_or(0, |(number, _)| *number),
            votes: last_poll.iter().flat_map(|(_, poll)| poll.votes.values().cloned()).collect(),
        }
    }

    pub fn into_roster(self, broadcast: &Broadcast) -> Roster {
        let mut seats: Vec<Seat> =
            self.students.into_iter().map(|notes| notes.into_seat(broadcast)).collect();
        seats.sort_by_cached_key(Seat::urgency);
        Roster { seats: Arc::new(seats), poll: self.poll, votes: self.votes }
    }
}

impl Notes {
    fn of(seating: &Seating, broadcast: &Broadcast, login: &str, name: &str) -> Self {
        let ledger = seating.record.ledger();
        let file = ledger.students.get(login);
        let presence = match file {
            _ if ledger.removed.contains(login) => Presence::Removed,
            Some(_) => Presence::Away,
            None => Presence::Absent,
        };
        let progress = file.map(|file| file.progress.clone()).unwrap_or_default();
        let mut notes = Self {
            seat: Seat::new(login, name, presence),
            work: None,
            progress,
            idleness: None,
            in_poll: None,
        };
        let (Some(place), Some(occupant)) = (seating.places.get(login), seating.occupant_of(login)) else {
            return notes;
        };
        if place.is_claiming {
            let address = occupant.origin.address.to_string();
            notes.seat.signs.push(Sign::Claims { name: occupant.wanted.clone(), address });
        }
        notes.seat.signs.extend(place.is_hand_raised.then_some(Sign::Hand));
        notes.work = Some(place.work.clone().unwrap_or_default());
        notes.idleness = Sign::of_idleness(occupant.since_last_key());
        if let Some(shown) = broadcast.poll_on_screen()
            && let Some(poll) = ledger.polls.get(&shown.poll.number)
            && place.is_following
        {
            notes.in_poll = Some(match (poll.votes.contains_key(login), shown.poll.solution()) {
                (false, _) => Sign::NoAnswer,
                (true, None) => Sign::Answered,
                (true, Some(_)) if poll.right.contains(login) => Sign::Right,
                (true, Some(_)) => Sign::Wrong,
            });
        }
        notes
    }

    fn into_seat(self, broadcast: &Broadcast) -> Seat {
        let Self { mut seat, work, progress, idleness, in_poll } = self;
        let task = broadcast.task();
        seat.has_done_the_task = task.as_ref().is_some_and(|task| progress.attempt(task).is_done);
        let Some(work) = work else {
            seat.signs.extend(seat.has_done_the_task.then_some(Sign::Done));
            return seat;
        };
        seat.presence = work.presence();
        match in_poll {
            Some(Sign::NoAnswer) => seat.signs.extend([Sign::NoAnswer].into_iter().chain(idleness)),
            Some(sign) => seat.signs.push(sign),
            None => seat.signs.extend(work.signs(&progress, task.as_ref(), idleness)),
        }
        seat
    }
}
