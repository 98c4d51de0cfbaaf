//! What a record's entries add up to.

use super::entry::{Line, ListedStudent, Opening, Provenance, RecordEntry};
use crate::app::{PollQuestion, Progress, SavedCopy, SavedHandout, SavedWork, Sitting, TaskId};
use crate::setup::SavedPlace;
use chrono::{DateTime, FixedOffset, NaiveDate};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

type Time = DateTime<FixedOffset>;

/// A goal that another replaces so soon, with nobody having met it, does not count.
const SECONDS_TO_CORRECT_A_GOAL: i64 = 120;

#[derive(Debug, Default)]
pub struct Ledger {
    /// The latest. None if the class has never been opened.
    pub opening: Option<Opening>,
    pub passcode: Option<String>,
    /// Empty if anyone may join.
    pub list: Vec<ListedStudent>,
    /// All who have been on it, by login.
    pub ever_listed: BTreeMap<String, ListedStudent>,
    /// Of all who have ever joined, by login.
    pub students: BTreeMap<String, StudentFile>,
    /// The fingerprints of removed students' keys.
    pub shut_out_keys: BTreeSet<String>,
    /// Those that are removed until the class ends.
    pub removed: BTreeSet<String>,
    pub lesson_sources: BTreeMap<String, String>,
    pub offered_lessons: Vec<String>,
    pub data_files: BTreeSet<String>,
    pub scene: Option<SavedCopy>,
    pub handout: Option<SavedHandout>,
    last_handout: u64,
    handed_out_at: Option<Time>,
    pub announcement: Option<String>,
    pub polls: BTreeMap<u64, PollFile>,
    /// What has been asked of everyone, in order, each with the line that it was handed out with.
    pub(super) tasks: Vec<(TaskId, String)>,
    last_time: Option<Time>,
}

#[derive(Debug, Default)]
pub struct StudentFile {
    pub origin: Option<Provenance>,
    pub work: SavedWork,
    pub progress: Progress,
    /// For each day on which they joined.
    pub(super) seconds: BTreeMap<NaiveDate, u64>,
    present_since: Option<Time>,
}

#[derive(Debug)]
pub struct PollFile {
    pub(super) question: PollQuestion,
    pub votes: BTreeMap<String, String>,
    pub is_open: bool,
    /// None unless it was revealed with a right answer.
    pub answer: Option<String>,
    pub right: BTreeSet<String>,
}

impl Ledger {
    pub(super) fn apply(&mut self, Line { at, entry }: Line) {
        // These are also written as a class is made ready, long after a crash may have emptied it.
        let may_come_before_opening = matches!(
            entry,
            RecordEntry::NewSubject
                | RecordEntry::Listed { .. }
                | RecordEntry::Lesson { .. }
                | RecordEntry::Offered { .. }
                | RecordEntry::DataFile { .. }
                | RecordEntry::Scene { .. }
        );
        self.add(entry, at);
        if !may_come_before_opening {
            self.last_time = Some(at);
        }
    }

    fn add(&mut self, entry: RecordEntry, at: Time) {
        match entry {
            RecordEntry::Opened(opening) => {
                self.empty_the_room();
                self.opening = Some(opening);
            }
            RecordEntry::NewSubject => self.begin_new_subject(),
            RecordEntry::Ended => {
                self.removed.clear();
                self.shut_out_keys.clear();
            }
            RecordEntry::Passcode { passcode } => self.passcode = Some(passcode),
            RecordEntry::Listed { students } => {
                self.ever_listed
                    .extend(students.iter().map(|student| (student.login.clone(), student.clone())));
                self.list = students;
            }
            RecordEntry::Lesson { id, source } => {
                self.lesson_sources.insert(id, source);
            }
            RecordEntry::Offered { lessons, tasks } => self.offer(lessons, tasks),
            RecordEntry::DataFile { path } => {
                self.data_files.insert(path);
            }

            RecordEntry::Joined { student, origin } => self.join(student, origin, at),
            RecordEntry::Left { student } => self.file_of(student).leave(at),
            RecordEntry::Removed { student } => {
                self.shut_out_keys.extend(self.key_of(&student));
                self.removed.insert(student);
            }
            RecordEntry::Readmitted { student } => self.readmit(&student),
            RecordEntry::Recognized { guest, student } => self.merge(&guest, student, at),

            RecordEntry::Scene { copy } => self.scene = Some(copy),
            RecordEntry::Assigned { handout } => self.hand_out(handout, at),
            RecordEntry::Recalled => self.handout = None,
            RecordEntry::Said { line } => self.announcement = line,
            RecordEntry::Asked { poll, question } => {
                self.polls.insert(poll, PollFile::new(question));
            }
            RecordEntry::Revealed { poll, answer, right } => self.end_poll(poll, answer, right),
            RecordEntry::Withdrawn { poll } => self.end_poll(poll, None, Vec::new()),

            RecordEntry::Work { student, work } => self.file_of(student).work = work,
            RecordEntry::Step { student, place } => self.step(student, place),
            RecordEntry::Page { student, lesson, page } => {
                self.file_of(student).progress.turn_to(&lesson, page);
            }
            RecordEntry::Attempt { student, task, attempt } => {
                Arc::make_mut(&mut self.file_of(student).progress.attempts).insert(task, attempt);
            }
            RecordEntry::Voted { student, poll, answer } => {
                if let Some(poll) = self.polls.get_mut(&poll) {
                    poll.votes.insert(student, answer);
                }
            }
        }
    }

    /// After a crash, everyone is known to have stayed only until the last entry.
    pub(super) fn empty_the_room(&mut self) {
        let Some(last_time) = self.last_time else { return };
        for file in self.students.values_mut() {
            file.leave(last_time);
        }
    }

    pub fn sitting(&self) -> Sitting {
        let last_poll = self.polls.last_key_value();
        Sitting {
            handout: self.handout.clone(),
            last_handout: self.last_handout,
            announcement: self.announcement.clone(),
            last_poll: last_poll.map_or(0, |(number, _)| *number),
            open_question: last_poll.filter(|(_, poll)| poll.is_open).map(|(_, poll)| poll.question.clone()),
        }
    }

    /// Each login with its name: the list in its order, and then any others who have joined.
    pub fn everyone(&self) -> Vec<(&str, &str)> {
        let mut everyone: Vec<(&str, &str)> =
            self.list.iter().map(|each| (&*each.login, &*each.name)).collect();
        let listed: BTreeSet<&str> = everyone.iter().map(|(login, _)| *login).collect();
        for login in self.students.keys().filter(|login| !listed.contains(login.as_str())) {
            everyone.push((login, self.ever_listed.get(login).map_or(login, |student| &student.name)));
        }
        everyone
    }

    pub(super) fn done_count(&self, task: &TaskId) -> usize {
        self.students.values().filter(|file| file.progress.attempt(task).is_done).count()
    }

    fn file_of(&mut self, student: String) -> &mut StudentFile {
        self.students.entry(student).or_default()
    }

    pub fn key_of(&self, student: &str) -> Option<String> {
        self.students.get(student)?.origin.as_ref()?.key.clone()
    }

    fn begin_new_subject(&mut self) {
        self.handout = None;
        self.announcement = None;
        for poll in self.polls.values_mut() {
            poll.is_open = false;
        }
        for file in self.students.values_mut() {
            file.work = mem::take(&mut file.work).put_by();
        }
    }

    fn offer(&mut self, lessons: Vec<String>, tasks: Vec<TaskId>) {
        // A task that has gone from its lesson goes on counting only if someone did it.
        let is_of_these =
            |task: &TaskId| matches!(task, TaskId::Page { lesson, .. } if lessons.contains(lesson));
        let mut set = mem::take(&mut self.tasks);
        set.retain(|(task, _)| !tasks.contains(task) && (!is_of_these(task) || self.done_count(task) > 0));
        for task in tasks {
            if set.iter().all(|(known, _)| *known != task) {
                set.push((task, String::new()));
            }
        }
        self.tasks = set;
        self.offered_lessons = lessons;
    }

    fn join(&mut self, student: String, mut origin: Provenance, at: Time) {
        origin.key = origin.key.or(self.key_of(&student));
        self.removed.remove(&student);
        let file = self.file_of(student);
        file.leave(at);
        file.origin = Some(origin);
        file.present_since = Some(at);
        file.seconds.entry(at.date_naive()).or_default();
    }

    fn readmit(&mut self, student: &str) {
        self.removed.remove(student);
        if let Some(key) = self.key_of(student) {
            self.shut_out_keys.remove(&key);
        }
    }

    /// What the student did under their own name stands, and what they did as `guest` is added.
    fn merge(&mut self, guest: &str, student: String, at: Time) {
        let Some(mut visit) = self.students.remove(guest) else { return };
        visit.leave(at);
        for poll in self.polls.values_mut() {
            let was_right = poll.right.remove(guest);
            if let Some(vote) = poll.votes.remove(guest)
                && !poll.votes.contains_key(&student)
            {
                poll.votes.insert(student.clone(), vote);
                poll.right.extend(was_right.then(|| student.clone()));
            }
        }
        let file = self.file_of(student.clone());
        for (day, seconds) in visit.seconds {
            *file.seconds.entry(day).or_default() += seconds;
        }
        for (task, attempt) in visit.progress.attempts.iter() {
            let both = file.progress.attempt(task).then(*attempt);
            Arc::make_mut(&mut file.progress.attempts).insert(task.clone(), both);
        }
        if let Some(origin) = visit.origin {
            self.join(student, origin, at);
        }
    }

    fn hand_out(&mut self, handout: SavedHandout, at: Time) {
        let replaced = TaskId::Goal(self.last_handout);
        let was_mistyped =
            self.handed_out_at.is_some_and(|then| (at - then).num_seconds() < SECONDS_TO_CORRECT_A_GOAL);
        if was_mistyped && self.done_count(&replaced) == 0 {
            self.tasks.retain(|(task, _)| *task != replaced);
        }
        self.handed_out_at = Some(at);
        if let Some(task) = &handout.task
            && self.tasks.iter().all(|(known, _)| known != task)
        {
            self.tasks.push((task.clone(), handout.line.clone()));
        }
        self.last_handout = handout.number;
        self.handout = Some(handout);
    }

    fn end_poll(&mut self, number: u64, answer: Option<String>, right: Vec<String>) {
        if let Some(poll) = self.polls.get_mut(&number) {
            poll.is_open = false;
            poll.answer = answer;
            poll.right = right.into_iter().collect();
        }
    }

    fn step(&mut self, student: Option<String>, place: SavedPlace) {
        let copy = match student {
            Some(student) => &mut self.file_of(student).work.copy,
            None => &mut self.scene,
        };
        if let Some(copy) = copy {
            copy.place = place;
        }
    }
}

impl StudentFile {
    fn leave(&mut self, at: Time) {
        let Some(since) = self.present_since.take() else { return };
        *self.seconds.entry(since.date_naive()).or_default() += (at - since).num_seconds().max(0) as u64;
    }
}

impl PollFile {
    fn new(question: PollQuestion) -> Self {
        Self { question, votes: BTreeMap::new(), is_open: true, answer: None, right: BTreeSet::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    /// Each entry comes with the hour and the minute at which it was written.
    fn ledger(entries: &[(&str, Value)]) -> Ledger {
        let mut ledger = Ledger::default();
        for (time, entry) in entries {
            let mut line = entry.clone();
            line["at"] = format!("2027-03-01T{time}:00Z").into();
            ledger.apply(serde_json::from_value(line).unwrap());
        }
        ledger
    }

    fn page(fingerprint: u32) -> Value {
        json!({"page": {"lesson": "today.toml", "page": 1, "fingerprint": fingerprint}})
    }

    fn offered(fingerprint: u32) -> Value {
        json!({"event": "offered", "lessons": ["today.toml"], "tasks": [page(fingerprint)]})
    }

    #[test]
    fn the_time_between_a_crash_and_the_next_opening_is_nobodys_attendance() {
        let ledger = ledger(&[
            ("09:00", json!({"event": "joined", "student": "ana", "origin": {"address": "192.0.2.1"}})),
            ("09:10", json!({"event": "recalled"})),
            ("15:00", offered(1)),
            ("15:00", json!({"event": "opened"})),
        ]);
        assert_eq!(ledger.students["ana"].seconds.values().sum::<u64>(), 600);
    }

    #[test]
    fn a_lesson_file_that_is_used_again_keeps_the_task_that_was_done_and_drops_one_that_never_was() {
        let attempt = json!({"wrong-answers": 0, "took-hint": false, "saw-solution": false, "is-done": true});
        let ledger = ledger(&[
            ("09:00", offered(1)),
            ("09:05", json!({"event": "attempt", "student": "ana", "task": page(1), "attempt": attempt})),
            ("10:00", offered(2)),
            ("11:00", offered(3)),
        ]);
        assert_eq!(ledger.tasks.iter().map(|(task, _)| ledger.done_count(task)).collect::<Vec<_>>(), [1, 0]);
    }

    #[test]
    fn a_goal_that_is_retyped_at_once_counts_once() {
        let assigned = |number: u64| {
            let copy = json!({"setup": "", "place": {"focus": 0, "cursor": 0, "reached": 0}});
            json!({"event": "assigned", "handout": {"number": number, "line": "", "task": {"goal": number}, "copy": copy}})
        };
        let ledger = ledger(&[("09:00", assigned(1)), ("09:01", assigned(2)), ("09:20", assigned(3))]);
        assert_eq!(
            ledger.tasks.into_iter().map(|(task, _)| task).collect::<Vec<_>>(),
            [TaskId::Goal(2), TaskId::Goal(3)]
        );
    }
}
