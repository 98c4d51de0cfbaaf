//! What the keys are talking to.

use super::{FileWrite, Worksheet};
use crate::lesson;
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
            ModeName::Menu => Self::Menu { items: MenuItem::all(), selected: 0 },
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
}

/// An example or a lesson, as the menu lists it.
#[derive(Clone, Debug)]
pub struct MenuItem {
    pub name: &'static str,
    pub is_lesson: bool,
    pub about: Message,
}

impl MenuItem {
    pub fn all() -> Vec<Self> {
        let mut items = Vec::new();
        for name in examples::names() {
            if let Ok(example) = examples::named(name)
                && let Some(about) = example.about
            {
                items.push(Self { name, is_lesson: false, about });
            }
        }
        for (name, about) in lesson::titles() {
            items.push(Self { name, is_lesson: true, about });
        }
        items
    }
}
