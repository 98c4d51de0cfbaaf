//! Which terminal has the teacher's seat: the one that opened the class, one that has attached, or none.

use crate::app::{Action, ClassNews, TerminalProfile};
use crate::host::{Event, Post, Window};
use crate::sync::locked;
use std::sync::{Arc, Mutex};

/// Tells one terminal from another.
pub type LineId = u64;
/// The terminal that opened the class.
pub const LOCAL: LineId = 0;

/// The way to one terminal.
pub struct Line {
    pub id: LineId,
    /// It must not wait.
    pub send: Box<dyn Fn(String) + Send>,
    pub hang_up: Box<dyn FnOnce(HangUp) + Send>,
}

/// Why a terminal no longer has the seat.
pub enum HangUp {
    /// The class goes on.
    Unseated,
    /// With what is to be printed.
    Ended(String),
}

pub struct Switchboard {
    /// To the teacher's loop.
    post: Post,
    seated: Mutex<Option<Line>>,
}

impl Switchboard {
    pub fn new(post: Post) -> Arc<Self> {
        Arc::new(Self { post, seated: Mutex::default() })
    }

    pub fn seated(&self) -> Option<LineId> {
        locked(&self.seated).as_ref().map(|line| line.id)
    }

    /// For the terminal that the loop begins with.
    pub(super) fn seat_first(&self, line: Line) {
        locked(&self.seated).get_or_insert(line);
    }

    /// A laptop that has been closed may hold the seat for hours, so the latest to ask has it.
    pub(super) fn seat(&self, line: Line, window: Window, profile: TerminalProfile) {
        let mut seated = locked(&self.seated);
        if let Some(former) = seated.replace(line) {
            (former.hang_up)(HangUp::Unseated);
        }
        (self.post)(Event::NewTerminal { window, profile });
    }

    /// Passes on an event of the terminal that has the seat, and gives back any other's. The end of that
    /// terminal is not the end of the class.
    pub(super) fn hear(&self, from: LineId, event: Event) -> Option<Event> {
        let mut seated = locked(&self.seated);
        if seated.as_ref().is_none_or(|line| line.id != from) {
            return Some(event);
        }
        if !matches!(event, Event::Closed) {
            (self.post)(event);
        } else if let Some(line) = seated.take() {
            (line.hang_up)(HangUp::Unseated);
            (self.post)(Event::Action(Action::Class(ClassNews::TerminalLost)));
        }
        None
    }

    /// Bytes that were made for a terminal that has lost the seat go nowhere.
    pub(super) fn send(&self, to: LineId, bytes: String) {
        if let Some(line) = locked(&self.seated).as_ref().filter(|line| line.id == to) {
            (line.send)(bytes);
        }
    }

    /// `farewell` is for a terminal that has attached.
    pub fn end(&self, farewell: String) {
        let seated = locked(&self.seated).take();
        if let Some(line) = seated {
            (line.hang_up)(HangUp::Ended(farewell));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Key;
    use crate::host::Mailbox;

    #[test]
    fn only_the_seated_terminal_is_heard_and_its_end_is_not_the_classs() {
        let Mailbox { post, events } = Mailbox::default();
        let switchboard = Switchboard::new(post);
        let line = |id| Line { id, send: Box::new(drop), hang_up: Box::new(drop) };
        switchboard.seat_first(line(LOCAL));
        switchboard.seat(line(1), Window::new([80, 24], [0; 2]), TerminalProfile::default());
        for from in [LOCAL, 1] {
            switchboard.hear(from, Key::Enter.into());
            switchboard.hear(from, Event::Closed);
        }
        let heard: Vec<Event> = events.try_iter().collect();
        assert!(matches!(
            heard[..],
            [
                Event::NewTerminal { .. },
                Event::Action(Action::Key(_)),
                Event::Action(Action::Class(ClassNews::TerminalLost))
            ]
        ));
        assert_eq!(switchboard.seated(), None);
    }
}
