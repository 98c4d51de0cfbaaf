//! What the teacher can do about one student.

use super::authenticator::Authenticator;
use super::occupant::Departure;
use super::seating::Seating;
use crate::app::{Action, ClassEffect, ClassNews, Notice, StudentNews};
use crate::host::Event;
use crate::message::Message;
use crate::msg;
use crate::record::RecordEntry;

/// Returns what the teacher is to hear of it.
pub fn perform(
    effect: ClassEffect,
    seating: &mut Seating,
    authenticator: &Authenticator,
) -> Result<Option<Action>, Message> {
    match effect {
        ClassEffect::Show(name) => return Ok(Some(Action::Class(run_of(&name, seating)?))),
        ClassEffect::Remove(name) => return Ok(Some(Action::Class(remove(&name, seating, authenticator)?))),
        ClassEffect::Admit(name) => {
            return Ok(Some(Action::Notice(Notice::Remark(vec![admit(&name, seating, authenticator)?]))));
        }
        ClassEffect::RefuseClaim(login) => {
            if let Some(place) = seating.places.get_mut(&login) {
                place.is_claiming = false;
            }
        }
        ClassEffect::LowerHand(login) => {
            if let Some(place) = seating.places.get_mut(&login)
                && let Some(occupant) = &place.occupant
            {
                place.is_hand_raised = false;
                (occupant.post)(Event::Action(Action::ForStudent(StudentNews::HandLowered)));
            }
        }
        ClassEffect::Vote { .. } | ClassEffect::RaiseHand(_) => {}
    }
    Ok(None)
}

fn run_of(typed: &str, seating: &Seating) -> Result<ClassNews, Message> {
    let (login, name) = seating.find(typed)?;
    match seating.places.get(&login).and_then(|place| place.work.as_ref()?.session()) {
        Some(session) => Ok(ClassNews::Run { name, session: Box::new(session.clone()) }),
        None if seating.occupant_of(&login).is_some() => Err(msg!("class-no-copy", name = name)),
        None => Err(msg!("class-not-here", name = name)),
    }
}

fn remove(typed: &str, seating: &mut Seating, authenticator: &Authenticator) -> Result<ClassNews, Message> {
    let (student, name) = seating.find(typed)?;
    // This comes first, or a quick client could be back in before it.
    let passcode = authenticator.shut_out(&student, seating.record.ledger().key_of(&student));
    if let Some(occupant) = seating.occupant_of(&student) {
        occupant.dismiss(Departure::Removed);
    }
    seating.record.note(RecordEntry::Removed { student });
    if let Some(passcode) = passcode.clone() {
        seating.record.note(RecordEntry::Passcode { passcode });
    }
    Ok(ClassNews::Removed { name, passcode })
}

fn admit(typed: &str, seating: &mut Seating, authenticator: &Authenticator) -> Result<Message, Message> {
    let (student, name) = seating.find(typed)?;
    let ledger = seating.record.ledger();
    if !ledger.list.is_empty() && ledger.removed.contains(&student) {
        authenticator.let_back(&student, ledger.key_of(&student).as_deref());
        seating.record.note(RecordEntry::Readmitted { student });
        return Ok(msg!("class-readmitted", name = name));
    }
    let guest = seating.guest(&student)?;
    guest.admit();
    Ok(msg!("class-admitted", guest = guest.login(), name = &guest.wanted))
}
