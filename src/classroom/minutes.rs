//! Finds what the record does not yet say of an app, and notes it.

use super::library::Library;
use crate::app::{App, Poll, PollState, Progress, SavedCopy, SavedWork};
use crate::record::{Record, RecordEntry};
use std::time::{Duration, Instant};

/// A run that is playing has its step noted no more often.
const PLAYING_INTERVAL: Duration = Duration::from_secs(1);

/// Keeps a run that plays from filling the record.
#[derive(Default)]
pub struct Pace {
    last_while_playing: Option<Instant>,
}

impl Pace {
    pub fn is_due(&mut self, is_playing: bool) -> bool {
        if is_playing && self.last_while_playing.is_some_and(|last| last.elapsed() < PLAYING_INTERVAL) {
            return false;
        }
        self.last_while_playing = is_playing.then(Instant::now);
        true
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
    let Some(file) = record.ledger().polls.get(&poll.number).filter(|file| file.is_open) else { return };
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
            let answer = solution.as_ref().map(|solution| solution.text());
            record.note(RecordEntry::Revealed { poll: poll.number, answer, right });
        }
    }
}

pub fn note_work(record: &mut Record, student: &str, work: SavedWork) {
    let Some(before) = record.ledger().students.get(student).map(|file| &file.work) else { return };
    if *before == work {
        return;
    }
    let student = student.to_owned();
    let is_only_a_step =
        !is_changed(before.copy.as_ref(), work.copy.as_ref()) && before.is_otherwise_like(&work);
    record.note(match &work.copy {
        Some(copy) if is_only_a_step => RecordEntry::Step { student: Some(student), place: copy.place },
        _ => RecordEntry::Work { student, work },
    });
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
