//! The terminal that opened a class, while it has the teacher's seat and while it has not.

use super::switchboard::{HangUp, LOCAL, Line, Switchboard};
use crate::app::TerminalProfile;
use crate::host::{ENTER, Event, LEAVE, Post};
use crate::msg;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};

const TOP_LEFT_OF_A_CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

#[derive(Clone)]
pub struct Home {
    pub switchboard: Arc<Switchboard>,
    /// Weak, so that the writer ends with the loop.
    pub output: Weak<Sender<String>>,
    pub profile: TerminalProfile,
}

impl Home {
    pub fn line(&self) -> Line {
        let output = self.output.clone();
        let send = move |bytes| {
            if let Some(output) = output.upgrade() {
                let _ = output.send(bytes);
            }
        };
        let tell = send.clone();
        // It stays in raw mode, where a Ctrl-C cannot end the class.
        let words = self.profile.locale().say(&msg!("attach-moved-from-home"));
        let hang_up = move |why| {
            if let HangUp::Unseated = why {
                tell(format!("{LEAVE}{ENTER}{TOP_LEFT_OF_A_CLEAR_SCREEN}{}", wrapped(&words)));
            }
        };
        Line { id: LOCAL, send: Box::new(send), hang_up: Box::new(hang_up) }
    }

    /// For all that this terminal says. Without the seat, it can only ask for that back.
    pub fn post(self) -> Post {
        Arc::new(move |event| {
            if let Some(Event::Bytes { bytes, .. }) = self.switchboard.hear(LOCAL, event)
                && bytes.contains(&b'\r')
                && let Ok(window) = super::window()
            {
                self.switchboard.seat(self.line(), window, self.profile);
            }
        })
    }
}

fn wrapped(words: &str) -> String {
    const WIDTH: usize = 70;
    textwrap::wrap(words, WIDTH).join("\r\n")
}
