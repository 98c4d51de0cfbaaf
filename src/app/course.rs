//! Going through a lesson.

use super::{App, Effect, FileEffect, Mode, Role};
use crate::check::{Answer, Cause, causes_of_prediction};
use crate::lesson::{self, Lesson, Page, Task};
use crate::message::{Message, Result};
use crate::msg;
use crate::report::Column;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Course {
    pub lesson: Arc<Lesson>,
    pub index: usize,
    pub done: bool,
    /// The reply to the last answer, or the last hint.
    pub reply: Vec<Message>,
    hints: usize,
}

impl Course {
    pub fn page(&self) -> &Page {
        &self.lesson.pages[self.index]
    }

    /// The cell that is waiting to be predicted.
    pub fn question(&self) -> Option<Column> {
        if let (Task::Predict(column), false) = (&self.page().task, self.done) { Some(*column) } else { None }
    }
}

impl App {
    pub fn begin_lesson(&mut self, lesson: Arc<Lesson>, index: usize) -> Result<()> {
        let index = index.min(lesson.pages.len() - 1);
        self.open(lesson.pages[index].scene.clone())?;
        self.notice = None;
        if self.class.as_ref().is_none_or(|class| class.role == Role::Teacher) {
            self.effects
                .push(Effect::File(FileEffect::Remember { lesson: lesson.name.clone(), page: index }));
        }
        self.course = Some(Course {
            done: matches!(lesson.pages[index].task, Task::Read),
            lesson,
            index,
            reply: Vec::new(),
            hints: 0,
        });
        Ok(())
    }

    /// Past a bundled lesson's last page comes the next lesson.
    pub(super) fn turn_page(&mut self, by: i8) -> Result<()> {
        let Some(Course { lesson, index, .. }) = self.course.clone() else { return Ok(()) };
        let index = index.saturating_add_signed(by.into());
        if index < lesson.pages.len() {
            return self.begin_lesson(lesson, index);
        }
        match lesson::names().into_iter().skip_while(|name| *name != lesson.name).nth(1) {
            Some(next) => self.begin_lesson(Arc::new(lesson::named(next)?), 0)?,
            None => {
                self.take_own_copy();
                self.course = None;
                self.remark(msg!("lesson-finished"));
            }
        }
        Ok(())
    }

    /// Enter answers, turns a finished page, or else types a value as usual.
    pub(super) fn proceed(&mut self) -> Result<()> {
        match &self.course {
            Some(course) if course.done => return self.turn_page(1),
            Some(course) if course.question().is_some() => self.mode = Mode::Answer(Default::default()),
            _ => self.mode = Mode::Field(Default::default()),
        }
        Ok(())
    }

    pub(super) fn predict(&mut self, answer: &Answer) {
        let Some(column) = self.course.as_ref().and_then(Course::question) else { return };
        self.take_own_copy();
        let causes = causes_of_prediction(self.session.plan(), &self.session.row(), column, answer);
        let Some(course) = &mut self.course else { return };
        course.done = causes.is_empty();
        course.reply = match causes.first() {
            None => vec![msg!("lesson-right")],
            Some(Cause::Arithmetic) => {
                vec![msg!("lesson-wrong", answer = &answer.text), msg!("lesson-try-again")]
            }
            Some(cause) => vec![msg!("lesson-wrong", answer = &answer.text), cause.words()],
        };
        if course.done {
            self.session.forward(1);
        }
    }

    /// First the page's own hint, then the way to its goal.
    pub(super) fn give_hint(&mut self) {
        let Some(course) = self.course.as_mut().filter(|course| !course.done) else { return };
        let way = match &course.page().task {
            Task::Reach { solution, .. } => {
                let lines = solution.iter().map(|line| Message::from(format!(":{line}")));
                let lines = lines.reduce(|first, second| msg!("lesson-then", first = first, second = second));
                lines.map(|lines| msg!("lesson-solution", lines = lines))
            }
            _ => Some(msg!("lesson-see-rule")),
        };
        let hints: Vec<Message> = course.page().hint.clone().into_iter().chain(way).collect();
        course.reply = hints.get(course.hints % hints.len().max(1)).cloned().into_iter().collect();
        course.hints += 1;
    }

    pub(super) fn follow_course(&mut self) {
        let (Some(course), session) = (&mut self.course, &mut self.session) else { return };
        if let (Task::Reach { goal, .. }, false) = (&course.page().task, course.done)
            && goal.is_met(&session.scene, session.focus, session.history(), session.cursor())
        {
            (course.done, course.reply) = (true, vec![msg!("lesson-goal-met")]);
            if session.playing {
                session.set_playing(false);
            }
        }
    }
}
