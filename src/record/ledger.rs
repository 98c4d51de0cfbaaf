//! What a record's entries add up to.

use super::entry::{Line, ListedStudent, Opening, Provenance, RecordEntry};
use crate::app::{PollQuestion, Progress, SavedCopy, SavedHandout, SavedWork, Sitting, TaskId};
use crate::setup::SavedPlace;
use chrono::{DateTime, FixedOffset, NaiveDate};
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

type Time = DateTime<FixedOffset>;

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
    pub(super) answer: Option<String>,
    pub right: BTreeSet<String>,
}

impl Ledger {
    pub(super) fn apply(&mut self, Line { at, entry }: Line) {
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
            RecordEntry::Lesson { id, source } => drop(self.lesson_sources.insert(id, source)),
            RecordEntry::Offered { lessons, tasks } => self.offer(lessons, tasks),
            RecordEntry::DataFile { path } => drop(self.data_files.insert(path)),

            RecordEntry::Joined { student, origin } => self.join(student, origin, at),
            RecordEntry::Left { student } => self.file_of(student).leave(at),
            RecordEntry::Removed { student } => {
                self.shut_out_keys.extend(self.key_of(&student));
                self.removed.insert(student);
            }
            RecordEntry::Readmitted { student } => self.readmit(&student),
            RecordEntry::Recognized { guest, student } => self.merge(&guest, student, at),

            RecordEntry::Scene { copy } => self.scene = Some(copy),
            RecordEntry::Assigned { handout } => self.hand_out(handout),
            RecordEntry::Recalled => self.handout = None,
            RecordEntry::Said { line } => self.announcement = line,
            RecordEntry::Asked { poll, question } => drop(self.polls.insert(poll, PollFile::new(question))),
            RecordEntry::Revealed { poll, answer, right } => self.end_poll(poll, answer, right),
            RecordEntry::Withdrawn { poll } => self.end_poll(poll, None, Vec::new()),

            RecordEntry::Work { student, work } => self.file_of(student).work = work,
            RecordEntry::Step { student, place } => self.step(student, place),
            RecordEntry::Page { student, lesson, page } => {
                self.file_of(student).progress.turn_to(&lesson, page)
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
        self.last_time = Some(at);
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
        // A lesson that has been rewritten no longer asks what it did.
        let is_outdated =
            |task: &TaskId| matches!(task, TaskId::Page { lesson, .. } if lessons.contains(lesson));
        self.tasks.retain(|(task, _)| !is_outdated(task));
        self.tasks.extend(tasks.into_iter().map(|task| (task, String::new())));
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

    fn hand_out(&mut self, handout: SavedHandout) {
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
