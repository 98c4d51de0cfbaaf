//! What goes into the app, and what comes out.

use super::{App, Broadcast, ClassEffect, ClassNews, Command, Notice, Stepped, StudentNews, TerminalReport};
use crate::direction::Direction;
use crate::plot::Point;
use crate::setup::{Scene, Setup};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Enter,
    Tab,
    BackTab,
    Esc,
    Backspace,
    Delete,
    F1,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

/// Something that has happened to the app.
#[derive(Debug)]
pub enum Action {
    Key(Key),
    Paste(String),
    /// At a point of the main chart, in its own coordinates.
    Click(Point),
    /// Over a point of the main chart, in unit coordinates. Forward is closer.
    Wheel {
        at: Point,
        direction: Direction,
    },
    /// The gauge has been clicked or dragged to this rate.
    Slide(f64),
    /// From the host, such as opening a scene that it has read.
    Command(Command),
    /// The timer has run for this many steps.
    Tick(u64),
    Stepped(Stepped),
    /// The file that was to be written is already there.
    Exists(Box<FileWrite>),
    Notice(Notice),
    /// The terminal has said what it can do, or its cells have changed size.
    Terminal(TerminalReport),
    /// The link cannot keep up with pictures.
    SlowLink,
    /// For a student: what the teacher now has on screen.
    Broadcast(Arc<Broadcast>),
    /// For the teacher.
    Class(ClassNews),
    ForStudent(StudentNews),
    GreetingIsOver,
}

impl Action {
    /// Whether it comes from the viewer's own hands.
    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Key(_) | Self::Paste(_) | Self::Click(_) | Self::Wheel { .. } | Self::Slide(_))
    }
}

/// What the app asks its host to do.
#[derive(Clone, Debug)]
pub enum Effect {
    Quit,
    Suspend,
    Redraw,
    File(FileEffect),
    Class(ClassEffect),
}

/// All that the app can ask of a file system. A student's app never asks.
#[derive(Clone, Debug)]
pub enum FileEffect {
    /// Reads the data that the setup names, and builds its scene.
    Load(Box<Setup>),
    OpenSetup(String),
    OpenLesson(String),
    Write(FileWrite),
    /// Notes the page that a lesson has come to.
    Remember {
        lesson: String,
        page: usize,
    },
}

#[derive(Clone, Debug)]
pub struct FileWrite {
    pub path: String,
    pub content: FileContent,
    /// Whether the viewer has agreed to replace a file of that name.
    pub may_replace: bool,
}

#[derive(Clone, Debug)]
pub enum FileContent {
    Setup(Arc<Scene>),
    /// The rows so far, or a picture of them, as the file's extension says.
    Export(Box<App>),
}
