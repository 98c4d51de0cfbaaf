//! What the keys are talking to.

use super::{FileEffect, Worksheet};
use crate::message::Message;
use crate::setup::examples;
use tui_input::Input;

#[derive(Clone, Debug)]
pub enum Mode {
    Normal,
    /// The arrows move the window or turn the surface.
    Pan,
    /// The arrows move the start.
    MoveStart,
    Sweep,
    /// The worked step, in the chart's place.
    Explain {
        scroll: usize,
    },
    /// Where the run stands, in the chart's place.
    Summary {
        scroll: usize,
    },
    Help {
        scroll: usize,
    },
    Open {
        choices: Vec<Choice>,
        selected: usize,
    },
    Roster {
        selected: usize,
    },
    Prompt(Input),
    /// A value for the selected hyperparameter.
    Field(Input),
    /// A prediction, for a lesson or a poll.
    Answer(Input),
    Worksheet(Box<Worksheet>),
    Confirm(Question),
}

impl Mode {
    pub fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Field(_) | Self::Answer(_) | Self::Worksheet(_))
    }

    /// Whether two modes that a class can follow show the same thing.
    pub fn shows_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Normal, Self::Normal) | (Self::Sweep, Self::Sweep) => true,
            (Self::Explain { scroll: a }, Self::Explain { scroll: b })
            | (Self::Summary { scroll: a }, Self::Summary { scroll: b }) => a == b,
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Question {
    Replace(Box<FileEffect>),
    Leave,
    Remove(String),
}

/// An example or a lesson, as the menu lists it.
#[derive(Clone, Debug)]
pub struct Choice {
    pub name: &'static str,
    pub is_lesson: bool,
    pub about: Message,
}

impl Choice {
    pub fn all() -> Vec<Self> {
        let example = |name| Some(Self { name, is_lesson: false, about: examples::named(name).ok()?.about? });
        let lessons =
            crate::lesson::titles().into_iter().map(|(name, about)| Self { name, is_lesson: true, about });
        examples::names().into_iter().filter_map(example).chain(lessons).collect()
    }
}
