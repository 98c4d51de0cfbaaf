//! Where a viewer stands in a lesson.

use super::{Deed, Opened, Session, TaskId};
use crate::check::{Answer, MistakeCause};
use crate::direction::Direction;
use crate::lesson::{self, Goal, Lesson, Page, Task};
use crate::message::{Message, Result};
use crate::msg;
use crate::report::Column;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Course {
    lesson: Arc<Lesson>,
    index: usize,
    is_done: bool,
    reply: Vec<Message>,
    hints_given: usize,
}

impl Course {
    /// At page `index`, or at the last if there are fewer.
    pub(super) fn new(lesson: Arc<Lesson>, index: usize) -> Self {
        let index = index.min(lesson.pages.len() - 1);
        let is_done = matches!(lesson.pages[index].task, Task::Read);
        Self { lesson, index, is_done, reply: Vec::new(), hints_given: 0 }
    }

    pub(super) fn resumed(lesson: Arc<Lesson>, index: usize, is_done: bool) -> Self {
        let course = Self::new(lesson, index);
        Self { is_done: is_done || course.is_done, ..course }
    }

    /// The same page, with nothing left to do.
    pub(super) fn passed(&self) -> Self {
        Self { is_done: true, ..self.afresh() }
    }

    /// The same page, as it opens.
    pub(super) fn afresh(&self) -> Self {
        Self::new(self.lesson.clone(), self.index)
    }

    /// None for a page that is only to be read.
    pub(super) fn task(&self) -> Option<TaskId> {
        TaskId::of_page(&self.lesson, self.index)
    }

    pub fn lesson(&self) -> &Arc<Lesson> {
        &self.lesson
    }

    /// The page's place in the lesson, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn page(&self) -> &Page {
        &self.lesson.pages[self.index]
    }

    /// Whether the page's task is done.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The reply to the last answer, or the last hint.
    pub fn reply(&self) -> &[Message] {
        &self.reply
    }

    /// The cell that is waiting to be predicted.
    pub fn question(&self) -> Option<Column> {
        match self.page().task {
            Task::Predict(column) if !self.is_done => Some(column),
            _ => None,
        }
    }

    /// Past a lesson's last page comes the next of those `offered`, or of the bundled ones. None at the end.
    pub(super) fn neighbouring_page(
        &self,
        direction: Direction,
        offered: &[Arc<Lesson>],
    ) -> Result<Option<Opened>> {
        let page = self.index.saturating_add_signed(direction.sign());
        if page < self.lesson.pages.len() {
            return Ok(Some(Opened::Lesson { lesson: self.lesson.clone(), page }));
        }
        if let Some(this_one) = offered.iter().position(|lesson| lesson.id() == self.lesson.id()) {
            return Ok(offered
                .get(this_one + 1)
                .map(|next| Opened::Lesson { lesson: next.clone(), page: 0 }));
        }
        let mut from_this_one = lesson::names().into_iter().skip_while(|name| *name != self.lesson.name);
        let Some(next) = from_this_one.nth(1) else { return Ok(None) };
        Ok(Some(Opened::Lesson { lesson: Arc::new(lesson::named(next)?), page: 0 }))
    }

    /// `cause` is what made the answer wrong, if it is.
    pub(super) fn mark(&mut self, answer: &Answer, cause: Option<&MistakeCause>) {
        let Some(cause) = cause else {
            self.is_done = true;
            self.reply = vec![msg!("lesson-right")];
            return;
        };
        let advice =
            if matches!(cause, MistakeCause::Arithmetic) { msg!("lesson-try-again") } else { cause.words() };
        self.reply = vec![msg!("lesson-wrong", answer = &answer.text), advice];
    }

    /// First the page's own hint, then the way to its goal, and round again.
    pub(super) fn give_hint(&mut self) -> Option<Deed> {
        if self.is_done {
            return None;
        }
        let way = if self.goal().is_some() { Deed::SawSolution } else { Deed::TookHint };
        let own = self.page().hint.clone().map(|hint| (hint, Deed::TookHint));
        let hints: Vec<(Message, Deed)> =
            own.into_iter().chain(self.way_to_the_goal().map(|hint| (hint, way))).collect();
        let (hint, deed) = hints.into_iter().cycle().nth(self.hints_given)?;
        self.reply = vec![hint];
        self.hints_given += 1;
        Some(deed)
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        if let Task::Reach { goal, .. } = &self.page().task { Some(goal) } else { None }
    }

    fn way_to_the_goal(&self) -> Option<Message> {
        let Task::Reach { solution, .. } = &self.page().task else { return Some(msg!("lesson-see-rule")) };
        let lines = solution.iter().map(|line| Message::from(format!(":{line}")));
        let lines = lines.reduce(|first, second| msg!("lesson-then", first = first, second = second))?;
        Some(msg!("lesson-solution", lines = lines))
    }

    pub(super) fn is_goal_newly_met(&self, session: &Session) -> bool {
        !self.is_done && self.goal().is_some_and(|goal| session.meets(goal))
    }

    pub(super) fn congratulate(&mut self) {
        self.is_done = true;
        self.reply = vec![msg!("lesson-goal-met")];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_last_page(name: &str) -> Course {
        Course::new(Arc::new(lesson::named(name).unwrap()), usize::MAX)
    }

    #[test]
    fn the_last_page_leads_to_the_next_lesson() {
        let names = lesson::names();
        let next = at_last_page(names[0]).neighbouring_page(Direction::Forward, &[]).unwrap();
        assert!(matches!(next, Some(Opened::Lesson { lesson, page: 0 }) if lesson.name == names[1]));
    }

    #[test]
    fn the_last_lesson_ends_the_course() {
        let course = at_last_page(lesson::names().last().unwrap());
        assert!(course.neighbouring_page(Direction::Forward, &[]).unwrap().is_none());
    }
}
