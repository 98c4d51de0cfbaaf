//! What a student has done with their own hands. What they have only watched the teacher do is not here.

use crate::lesson::{Lesson, Task};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Something that a student can get done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskId {
    /// The goal of the assignment with this number.
    Goal(u64),
    /// Pages count from 1.
    Page { lesson: String, page: usize },
}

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
        let is_read = matches!(lesson.pages[index].task, Task::Read);
        (!is_read).then(|| Self::Page { lesson: lesson.id().to_owned(), page: index + 1 })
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
    use super::*;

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
