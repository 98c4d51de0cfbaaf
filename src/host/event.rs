//! What reaches a viewer: keys, the mouse, and word from other threads.

use crate::app::{Action, Key};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

/// What can happen to a viewer.
#[derive(Debug)]
pub enum Event {
    Action(Action),
    /// Events that arrived together, and make one frame.
    Several(Vec<Event>),
    Mouse {
        column: u16,
        row: u16,
        gesture: Gesture,
    },
    Resize([u16; 2]),
    /// Something on the screen may have changed: a study is done, or the teacher has moved.
    Studied,
    /// The last frame has been taken up by the terminal.
    Flushed,
    /// The process is in the foreground again.
    Resumed,
    Closed,
}

#[derive(Clone, Copy, Debug)]
pub enum Gesture {
    Click,
    Wheel { closer: bool },
}

impl From<Key> for Event {
    fn from(key: Key) -> Self {
        Self::Action(Action::Key(key))
    }
}

/// The keys that a parsed key stands for. The local and the remote parser name theirs almost alike.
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
        // Esc and a quick second key arrive as Alt with that key.
        ($alt && !$control).then_some(Key::Esc).into_iter().chain(key).collect::<Vec<Key>>()
    }};
}

/// The event that a parsed mouse report stands for, if any.
#[macro_export]
macro_rules! gesture_of {
    ($mouse:expr) => {{
        let gesture = match $mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click),
            MouseEventKind::ScrollUp => Some(Gesture::Wheel { closer: true }),
            MouseEventKind::ScrollDown => Some(Gesture::Wheel { closer: false }),
            _ => None,
        };
        gesture
            .map(|gesture| Event::Mouse { column: $mouse.column, row: $mouse.row, gesture })
            .into_iter()
            .collect()
    }};
}

/// Waits for an event, at most until `deadline`, then takes all that are waiting, to be drawn once.
pub fn arrivals(events: &Receiver<Event>, deadline: Option<Instant>) -> Vec<Event> {
    let first = match deadline {
        Some(deadline) => events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
        None => Some(events.recv().unwrap_or(Event::Closed)),
    };
    first.into_iter().chain(events.try_iter()).collect()
}

/// How another thread reports back to a viewer's own.
pub type Post = Arc<dyn Fn(Event) + Send + Sync>;
