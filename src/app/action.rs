//! What goes into the app, and what comes out.

use super::{Broadcast, ClassEffect, Notice, Seat, Session, Stepped};
use crate::lesson::Lesson;
use crate::plot::Point;
use crate::setup::{Scene, Setup};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Key {
    Char(char), Ctrl(char),
    Enter, Tab, BackTab, Esc, Backspace, Delete, F1,
    Left, Right, Up, Down, Home, End, PageUp, PageDown,
}

#[derive(Debug)]
pub enum Action {
    Key(Key),
    Paste(String),
    /// At a point of the main chart, in its own coordinates.
    Click(Point),
    /// Over a point of the main chart, in unit coordinates.
    Wheel {
        at: Point,
        closer: bool,
    },
    /// The timer has run for this many steps.
    Tick(u64),
    Stepped(Stepped),
    Opened(Opened),
    /// The file that this effect would write is already there.
    Exists(Box<FileEffect>),
    Notice(Notice),
    /// For a student: what the teacher now has on screen.
    Teacher(Arc<Broadcast>),
    /// For the teacher: the roster, and the latest poll's number and answers.
    Room {
        seats: Arc<Vec<Seat>>,
        poll: Option<(u64, Vec<f64>)>,
    },
    /// For the teacher: a student's name and run.
    Show(String, Box<Session>),
    /// For the teacher: who was removed, and the passcode from now on.
    Removed {
        name: String,
        passcode: String,
    },
}

impl Action {
    /// Whether it comes from the viewer's own hands.
    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Key(_) | Self::Paste(_) | Self::Click(_) | Self::Wheel { .. })
    }
}

#[derive(Debug)]
pub enum Opened {
    Scene(Arc<Scene>),
    /// Whose data is already read, and which is yet to be built.
    Setup(Box<Setup>),
    /// With the page to begin at.
    Lesson(Arc<Lesson>, usize),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Quit,
    Suspend,
    Redraw,
    Mouse(bool),
    File(FileEffect),
    Class(ClassEffect),
}

/// All that the app can ask of a file system. A host without one refuses the lot.
#[derive(Clone, Debug)]
pub enum FileEffect {
    /// Reads the data that the setup names, and builds its scene.
    Load(Box<Setup>),
    OpenSetup(String),
    OpenLesson(String),
    Write {
        path: String,
        output: Output,
        replace: bool,
    },
    /// Notes the page that a lesson has come to.
    Remember {
        lesson: String,
        page: usize,
    },
}

#[derive(Clone, Debug)]
pub enum Output {
    Setup(Arc<Scene>),
    /// The rows so far, or a picture of them, as the file's extension says.
    Export(Box<super::App>),
}
