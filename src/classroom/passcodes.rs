//! Passcodes: the class's, or one for each name on a list.

use crate::class_list::{UniqueNames, plain};
use crate::message::text::folded;
use crate::record::{ListedStudent, Record, RecordEntry};
use rand::seq::IndexedRandom;
use std::collections::HashMap;

/// Characters that cannot be mistaken for each other on a projector. Eight of them make 39 bits.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const LENGTH: usize = 8;

pub fn random_passcode() -> String {
    let mut passcode = String::new();
    for _ in 0..LENGTH {
        if let Some(&byte) = ALPHABET.choose(&mut rand::rng()) {
            passcode.push(char::from(byte));
        }
    }
    passcode
}

/// Makes `names` the class list. Whoever was on it before keeps their login and their passcode.
pub fn enrol(record: &mut Record, names: &[String]) {
    let ledger = record.ledger();
    let known: HashMap<String, &ListedStudent> =
        ledger.ever_listed.values().map(|student| (folded(&student.name), student)).collect();
    // A login that was once another's has their marks under it.
    let mut logins = UniqueNames::default();
    for login in ledger.ever_listed.keys() {
        logins.take(login);
    }
    let mut students = Vec::new();
    for name in names.iter().cloned() {
        students.push(match known.get(&folded(&name)) {
            Some(student) => ListedStudent { name, ..ListedStudent::clone(student) },
            None => ListedStudent { login: logins.take(&plain(&name)), name, passcode: random_passcode() },
        });
    }
    if students != ledger.list {
        record.note(RecordEntry::Listed { students });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Ledger;

    #[test]
    fn a_student_keeps_their_passcode_through_changes_of_the_list_and_nobody_inherits_a_login() {
        let mut record = Record::new(Ledger::default()).0;
        let mut list_of = |names: &[&str]| {
            enrol(&mut record, &names.iter().map(ToString::to_string).collect::<Vec<_>>());
            record.ledger().list.clone()
        };
        let first = list_of(&["José", "Ana"]);
        let second = list_of(&["Jose", "Ana"]);
        assert_eq!((second[0].login.as_str(), &second[1]), ("jose-2", &first[1]));
        assert_eq!(list_of(&["José"])[0], first[0]);
    }
}
