//! Finds what the record does not yet say of an app, and notes it.

use super::bandwidth::Bandwidth;
use super::library::Library;
use crate::app::{App, Poll, PollState, Progress, SavedCopy, SavedWork};
use crate::record::{Record, RecordEntry};
use std::time::{Duration, Instant};

/// A run that is playing has its step noted no more often.
pub const PLAYING_INTERVAL: Duration = Duration::from_secs(1);
/// What one student's run may add to the record, after a burst of so long. Each change rewrites all its settings.
const BYTES_PER_SECOND: f64 = 500.0;
const MAX_BURST: Duration = Duration::from_secs(60);

/// Keeps a run that plays, or is tuned without end, from filling the record.
pub struct Pace {
    allowance: Bandwidth,
    not_before: Instant,
    /// A change is waiting for that time.
    is_behind: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            allowance: Bandwidth::new(BYTES_PER_SECOND, MAX_BURST),
            not_before: Instant::now(),
            is_behind: false,
        }
    }
}

impl Pace {
    /// If it is not, [`Self::deadline`] says when to ask again.
    pub fn is_due(&mut self, now: Instant) -> bool {
        self.is_behind = now < self.not_before;
        !self.is_behind
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.is_behind.then_some(self.not_before)
    }

    /// So many bytes have been written.
    pub fn spend(&mut self, bytes: usize, is_playing: bool, now: Instant) {
        let wait = self.allowance.reserve(bytes, now);
        self.not_before = now + if is_playing { wait.max(PLAYING_INTERVAL) } else { wait };
    }
}

/// Whether two differ in more than their step.
fn is_changed(before: Option<&SavedCopy>, now: Option<&SavedCopy>) -> bool {
    match (before, now) {
        (Some(before), Some(now)) => !before.is_the_same_run_as(now),
        _ => before != now,
    }
}

pub fn note_scene(record: &mut Record, copy: SavedCopy) {
    let before = record.ledger().scene.as_ref();
    if is_changed(before, Some(&copy)) {
        record.note(RecordEntry::Scene { copy });
    } else if before != Some(&copy) {
        record.note(RecordEntry::Step { student: None, place: copy.place });
    }
}

/// All that the teacher has set, said and asked.
pub fn note_teaching(record: &mut Record, app: &App, library: &Library) {
    if app.handout_number() != record.ledger().handout.as_ref().map(|handout| handout.number) {
        record.note(
            app.saved_handout(library)
                .map_or(RecordEntry::Recalled, |handout| RecordEntry::Assigned { handout }),
        );
    }
    let line = app.class().and_then(|class| class.bulletin()?.announcement.as_ref());
    if line != record.ledger().announcement.as_ref() {
        record.note(RecordEntry::Said { line: line.cloned() });
    }
    for poll in app.polls() {
        note_poll(record, poll);
    }
}

fn note_poll(record: &mut Record, poll: &Poll) {
    if !record.ledger().polls.contains_key(&poll.number) {
        record.note(RecordEntry::Asked { poll: poll.number, question: poll.question.clone() });
    }
    let answer = poll.solution().map(|solution| solution.text());
    let Some(file) =
        record.ledger().polls.get(&poll.number).filter(|file| file.is_open || file.answer != answer)
    else {
        return;
    };
    match &poll.state {
        PollState::Open => {}
        PollState::Withdrawn => record.note(RecordEntry::Withdrawn { poll: poll.number }),
        PollState::Revealed(solution) => {
            let is_right = |vote: &str| solution.as_ref().is_some_and(|solution| solution.accepts(vote));
            let right = file
                .votes
                .iter()
                .filter(|(_, vote)| is_right(vote))
                .map(|(student, _)| student.clone())
                .collect();
            record.note(RecordEntry::Revealed { poll: poll.number, answer, right });
        }
    }
}

/// Returns about how many bytes that took.
pub fn note_work(record: &mut Record, student: &str, work: SavedWork) -> usize {
    const BYTES_OF_A_STEP: usize = 120;
    let before = record.ledger().students.get(student).map(|file| &file.work);
    let Some(before) = before.filter(|before| **before != work) else { return 0 };
    let student = student.to_owned();
    let is_only_a_step =
        !is_changed(before.copy.as_ref(), work.copy.as_ref()) && before.is_otherwise_like(&work);
    if let (Some(copy), true) = (&work.copy, is_only_a_step) {
        record.note(RecordEntry::Step { student: Some(student), place: copy.place });
        return BYTES_OF_A_STEP;
    }
    let bytes = BYTES_OF_A_STEP + work.bytes();
    record.note(RecordEntry::Work { student, work });
    bytes
}

pub fn note_progress(record: &mut Record, student: &str, progress: &Progress) {
    let Some(before) = record.ledger().students.get(student).map(|file| file.progress.clone()) else {
        return;
    };
    for (task, attempt) in
        progress.attempts.iter().filter(|(task, attempt)| before.attempt(task) != **attempt)
    {
        record.note(RecordEntry::Attempt { student: student.into(), task: task.clone(), attempt: *attempt });
    }
    for (lesson, page) in
        progress.pages.iter().filter(|(lesson, page)| before.pages.get(*lesson) != Some(page))
    {
        record.note(RecordEntry::Page { student: student.into(), lesson: lesson.clone(), page: *page });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_written_at_once_and_what_is_past_it_waits_its_time() {
        let mut pace = Pace::default();
        let now = Instant::now();
        pace.spend(30_000, false, now);
        assert!(pace.is_due(now));
        pace.spend(5_000, false, now);
        assert!(!pace.is_due(now));
        assert_eq!(pace.deadline(), Some(now + Duration::from_secs(10)));
    }
}
