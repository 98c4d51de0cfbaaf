//! What the teacher asks of the class with a scene that is handed out.

use crate::app::Session;
use crate::lesson::Goal;
use crate::message::Result;
use crate::msg;
use std::sync::Arc;

pub(super) const MAX_TEXT_CHARACTERS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub number: u64,
    /// As the teacher typed it.
    pub line: String,
    /// The line without its goal.
    pub text: String,
    pub goal: Option<Arc<Goal>>,
    pub is_done: bool,
}

impl Assignment {
    /// `line` is some words, or a goal's conditions, or the one and then the other.
    pub(super) fn typed(number: u64, line: &str) -> Result<Self> {
        if line.chars().count() > MAX_TEXT_CHARACTERS {
            return Err(msg!("class-text-too-long", limit = MAX_TEXT_CHARACTERS).into());
        }
        let (text, goal) = Goal::at_the_end_of(line)?;
        let text = if text.matches('"').count() % 2 == 1 { text.replace('"', "") } else { text };
        Ok(Self { number, line: line.to_owned(), text, goal: goal.map(Arc::new), is_done: false })
    }

    pub(in crate::app) fn is_goal_newly_met(&self, session: &Session) -> bool {
        !self.is_done && self.goal.as_ref().is_some_and(|goal| session.meets(goal))
    }
}
