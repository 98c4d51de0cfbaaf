//! What reaches a viewer: keys, the mouse, and word from other threads.

use crate::app::{Action, Key, TerminalProfile};
use crate::direction::Direction;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

/// What can happen to a viewer.
#[derive(Debug)]
pub enum Event {
    Action(Action),
    /// From the viewer's terminal, as they came and when.
    Bytes {
        bytes: Vec<u8>,
        at: Instant,
    },
    /// What the viewer did at one time, which makes one frame.
    Input(Vec<Event>),
    Mouse {
        column: u16,
        row: u16,
        gesture: Gesture,
    },
    Resize(Window),
    /// Something on the screen may have changed: a job is done, or the teacher has moved.
    Wake,
    /// The last frame has been taken up by the terminal.
    Flushed,
    /// The window has the focus again, and may have been hidden.
    Focused,
    /// The process is in the foreground again.
    Resumed,
    /// The teacher has come to the class by another terminal, or back to this one.
    NewTerminal {
        window: Window,
        profile: TerminalProfile,
    },
    Closed,
}

/// A terminal's window, as its system or its SSH client gives it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Window {
    /// Columns and rows.
    pub size: [u16; 2],
    /// The width and the height of a cell, in pixels.
    pub cell: Option<[u16; 2]>,
}

impl Window {
    /// `pixels` are the whole window's, or zero if they are not known.
    pub fn new(size: [u16; 2], pixels: [u32; 2]) -> Self {
        let side = |axis: usize| {
            u16::try_from(pixels[axis].checked_div(size[axis].into())?).ok().filter(|side| *side > 0)
        };
        Self { size, cell: side(0).zip(side(1)).map(Into::into) }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    Click,
    /// The mouse has moved with its button held.
    Drag,
    /// Forward is closer.
    Wheel(Direction),
}

impl Event {
    /// For bytes that have just come.
    pub fn bytes(bytes: &[u8]) -> Self {
        Self::Bytes { bytes: bytes.to_vec(), at: Instant::now() }
    }
}

impl From<Key> for Event {
    fn from(key: Key) -> Self {
        Self::Action(Action::Key(key))
    }
}

/// The keys that a parsed key stands for. The parsers of bytes and of a console's events name theirs almost
/// alike.
#[macro_export]
macro_rules! keys_of {
    ($code:ident, $escape:ident, $parsed:expr, $control:expr, $alt:expr, $f1:pat) => {{
        use $crate::app::Key;
        let key = match $parsed {
            // Windows reports AltGr as Ctrl and Alt together.
            $code::Char('j') if $control && !$alt => Some(Key::Enter),
            $code::Char(c) if $control && !$alt => Some(Key::Ctrl(c)),
            $code::Char(c) => Some(Key::Char(c)),
            $code::Enter => Some(Key::Enter),
            $code::Tab => Some(Key::Tab),
            $code::BackTab => Some(Key::BackTab),
            $code::$escape => Some(Key::Esc),
            $code::Backspace => Some(Key::Backspace),
            $code::Delete => Some(Key::Delete),
            $code::Left => Some(Key::Left),
            $code::Right => Some(Key::Right),
            $code::Up => Some(Key::Up),
            $code::Down => Some(Key::Down),
            $code::Home => Some(Key::Home),
            $code::End => Some(Key::End),
            $code::PageUp => Some(Key::PageUp),
            $code::PageDown => Some(Key::PageDown),
            $f1 => Some(Key::F1),
            _ => None,
        };
        let mut keys = Vec::new();
        // Esc and a quick second key arrive as Alt with that key.
        if $alt && !$control {
            keys.push(Key::Esc);
        }
        keys.extend(key);
        keys
    }};
}

/// The event that a parsed mouse report stands for, if any.
#[macro_export]
macro_rules! gesture_of {
    ($mouse:expr) => {{
        let gesture = match $mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click),
            MouseEventKind::Drag(MouseButton::Left) => Some(Gesture::Drag),
            MouseEventKind::ScrollUp => Some(Gesture::Wheel($crate::direction::Direction::Forward)),
            MouseEventKind::ScrollDown => Some(Gesture::Wheel($crate::direction::Direction::Backward)),
            _ => None,
        };
        match gesture {
            Some(gesture) => vec![Event::Mouse { column: $mouse.column, row: $mouse.row, gesture }],
            None => Vec::new(),
        }
    }};
}

/// How another thread reports back to a viewer's own.
pub type Post = Arc<dyn Fn(Event) + Send + Sync>;

/// A viewer's queue of events. It is made before their host, so that others can post to it.
pub struct Mailbox {
    pub post: Post,
    pub events: Receiver<Event>,
}

impl Default for Mailbox {
    fn default() -> Self {
        let (sender, events) = mpsc::channel();
        let post = move |event| {
            // A viewer who has left has no use for it.
            let _ = sender.send(event);
        };
        Self { post: Arc::new(post), events }
    }
}
