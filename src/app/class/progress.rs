//! What a student has done with their own hands. What they have only watched the teacher do is not here.

use crate::lesson::{Lesson, Page, Task};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Something that a student can get done.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskId {
    /// The goal of the assignment with this number.
    Goal(u64),
    /// The page's number, from 1, only labels it.
    Page { lesson: String, page: usize, fingerprint: u32 },
}

impl Ord for TaskId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for TaskId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TaskId {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for TaskId {}

/// How a student has fared at one task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Attempt {
    pub wrong_answers: u32,
    pub took_hint: bool,
    pub saw_solution: bool,
    pub is_done: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    AnsweredWrongly,
    TookHint,
    SawSolution,
    Succeeded,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub attempts: Arc<BTreeMap<TaskId, Attempt>>,
    /// Where each lesson was left, from 1.
    pub pages: Arc<BTreeMap<String, usize>>,
}

impl TaskId {
    /// None for a page that is only to be read. `index` counts from 0.
    pub fn of_page(lesson: &Lesson, index: usize) -> Option<Self> {
        let Page { task, fingerprint, .. } = &lesson.pages[index];
        let id = Self::Page { lesson: lesson.id().to_owned(), page: index + 1, fingerprint: *fingerprint };
        (!matches!(task, Task::Read)).then_some(id)
    }

    fn identity(&self) -> (Option<&str>, u64) {
        match self {
            Self::Goal(number) => (None, *number),
            Self::Page { lesson, fingerprint, .. } => (Some(lesson), u64::from(*fingerprint)),
        }
    }
}

impl Attempt {
    /// The two, made one after the other.
    pub fn then(self, later: Self) -> Self {
        if self.is_done {
            return self;
        }
        Self {
            wrong_answers: self.wrong_answers.saturating_add(later.wrong_answers),
            took_hint: self.took_hint || later.took_hint,
            saw_solution: self.saw_solution || later.saw_solution,
            is_done: later.is_done,
        }
    }
}

impl Progress {
    pub fn attempt(&self, task: &TaskId) -> Attempt {
        self.attempts.get(task).copied().unwrap_or_default()
    }

    pub(in crate::app) fn note(&mut self, task: TaskId, deed: Deed) {
        let attempt = self.attempt(&task).then(Attempt {
            wrong_answers: u32::from(deed == Deed::AnsweredWrongly),
            took_hint: deed == Deed::TookHint,
            saw_solution: deed == Deed::SawSolution,
            is_done: deed == Deed::Succeeded,
        });
        Arc::make_mut(&mut self.attempts).insert(task, attempt);
    }

    pub fn turn_to(&mut self, lesson: &str, page: usize) {
        if self.pages.get(lesson) != Some(&page) {
            Arc::make_mut(&mut self.pages).insert(lesson.to_owned(), page);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{LESSON, lesson};
    use super::*;

    #[test]
    fn a_task_is_the_same_after_its_words_are_mended_or_it_is_moved_and_not_after_its_numbers_change() {
        let task = |source: &str, index| TaskId::of_page(&lesson("ours.toml", source), index);
        let moved = LESSON.replace("say = \"Converge.\"", "say = \"Read.\"\n[[page]]\nsay = \"Be quick.\"");
        assert_eq!(task(&moved, 2), task(LESSON, 1));
        for changed in [LESSON.replace("start = 8", "start = 6"), LESSON.replace("within = 1", "within = 2")]
        {
            assert_ne!(task(&changed, 1), task(LESSON, 1));
        }
    }

    /// Records have these numbers in them.
    #[test]
    fn a_pages_fingerprint_never_changes() {
        assert_eq!(
            lesson("", LESSON).pages.iter().map(|page| page.fingerprint).collect::<Vec<_>>(),
            [770_298_481, 1_047_874_315]
        );
    }

    #[test]
    fn a_look_at_the_solution_afterwards_takes_nothing_from_a_task_that_is_done() {
        let mut progress = Progress::default();
        for deed in [Deed::AnsweredWrongly, Deed::Succeeded, Deed::SawSolution] {
            progress.note(TaskId::Goal(1), deed);
        }
        assert_eq!(
            progress.attempt(&TaskId::Goal(1)),
            Attempt { wrong_answers: 1, is_done: true, ..Attempt::default() }
        );
    }
}
