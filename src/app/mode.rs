//! What the keys are talking to.

use super::{FileWrite, Worksheet};
use crate::lesson::{self, Lesson};
use crate::message::Message;
use crate::setup::examples;
use std::sync::Arc;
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
    Menu {
        items: Vec<MenuItem>,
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

/// The modes that one key both opens and closes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModeName {
    Pan,
    MoveStart,
    Sweep,
    Explain,
    Summary,
    Help,
    Menu,
    Roster,
}

/// The modes that a class sees when its teacher is in them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SharedMode {
    Normal,
    Sweep,
    Explain { scroll: usize },
    Summary { scroll: usize },
}

impl Mode {
    pub fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Field(_) | Self::Answer(_) | Self::Worksheet(_))
    }

    /// Whether it lies over the table and the panel.
    pub fn covers_panels(&self) -> bool {
        matches!(self, Self::Help { .. } | Self::Menu { .. } | Self::Roster { .. })
    }

    pub(super) fn shared(&self) -> Option<SharedMode> {
        match *self {
            Self::Normal => Some(SharedMode::Normal),
            Self::Sweep => Some(SharedMode::Sweep),
            Self::Explain { scroll } => Some(SharedMode::Explain { scroll }),
            Self::Summary { scroll } => Some(SharedMode::Summary { scroll }),
            _ => None,
        }
    }
}

impl From<ModeName> for Mode {
    fn from(name: ModeName) -> Self {
        match name {
            ModeName::Pan => Self::Pan,
            ModeName::MoveStart => Self::MoveStart,
            ModeName::Sweep => Self::Sweep,
            ModeName::Explain => Self::Explain { scroll: 0 },
            ModeName::Summary => Self::Summary { scroll: 0 },
            ModeName::Help => Self::Help { scroll: 0 },
            // The app fills it, since only that knows which lessons are offered.
            ModeName::Menu => Self::Menu { items: Vec::new(), selected: 0 },
            ModeName::Roster => Self::Roster { selected: 0 },
        }
    }
}

impl From<SharedMode> for Mode {
    fn from(mode: SharedMode) -> Self {
        match mode {
            SharedMode::Normal => Self::Normal,
            SharedMode::Sweep => Self::Sweep,
            SharedMode::Explain { scroll } => Self::Explain { scroll },
            SharedMode::Summary { scroll } => Self::Summary { scroll },
        }
    }
}

/// What the viewer is asked to confirm.
#[derive(Clone, Debug)]
pub enum Question {
    Replace(Box<FileWrite>),
    Leave,
    Remove(String),
    /// Whether the student who is here as `login` is `name`.
    Admit {
        login: String,
        name: String,
        address: String,
    },
}

/// An example or a lesson, as the menu lists it.
#[derive(Clone, Debug)]
pub struct MenuItem {
    pub name: String,
    pub is_lesson: bool,
    pub about: Message,
}

impl MenuItem {
    /// The lessons that a class's host has `offered` come first, and take the place of bundled ones of their name.
    pub fn all(offered: &[Arc<Lesson>]) -> Vec<Self> {
        let mut items = Vec::new();
        for lesson in offered {
            items.push(Self {
                name: lesson.short_name().to_owned(),
                is_lesson: true,
                about: lesson.title.clone(),
            });
        }
        for name in examples::names() {
            if let Ok(example) = examples::named(name)
                && let Some(about) = example.about
            {
                items.push(Self { name: name.to_owned(), is_lesson: false, about });
            }
        }
        for (name, about) in lesson::titles() {
            if offered.iter().all(|lesson| lesson.short_name() != name) {
                items.push(Self { name: name.to_owned(), is_lesson: true, about });
            }
        }
        items
    }
}
