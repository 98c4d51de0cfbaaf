//! The terminal's end of the socket. It only carries bytes: the class draws, and asks the terminal what it can do.

use super::directory::Listing;
use super::{ToClass, ToTerminal, received, send};
use crate::app::TerminalProfile;
use crate::host::files::io_error;
use crate::host::{Event, Mailbox, Post};
use crate::message::{Lang, Result};
use crate::msg;
use crate::terminal::{Detachment, guard, input, system, window};
use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::Receiver;
use std::thread;

/// Takes the teacher's seat until it is lost or the class ends. `settings` are this terminal's.
pub fn attach(class: &Listing, settings: String) -> Result<Detachment> {
    let socket = class.connect().ok_or_else(|| msg!("attach-none"))?;
    relay(&socket, settings).map_err(|error| io_error(&error).within(msg!("cli-terminal")))
}

fn relay(socket: &UnixStream, settings: String) -> io::Result<Detachment> {
    let Mailbox { post, events } = Mailbox::default();
    system::watch_signals(post.clone(), None)?;
    let _guard = guard::TerminalGuard::enter()?;
    input::listen(post.clone())?;
    send(socket, &ToClass::Hello { window: window()?, variables: terminal_variables(), settings })?;
    let outgoing = socket.try_clone()?;
    thread::spawn(move || forward(&events, &outgoing));
    Ok(show_frames(socket, &post))
}

/// Just those that a profile is made from.
fn terminal_variables() -> HashMap<String, String> {
    let variables = RefCell::new(HashMap::new());
    let note = |name: &str| {
        let value = std::env::var(name).ok()?;
        variables.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value)
    };
    TerminalProfile::from_environment(note, Lang::default());
    variables.into_inner()
}

fn forward(events: &Receiver<Event>, socket: &UnixStream) {
    for event in events {
        let message = match event {
            Event::Bytes { bytes, .. } => ToClass::Bytes(bytes),
            Event::Resize(window) => ToClass::Resize(window),
            Event::Flushed => ToClass::Flushed,
            Event::Closed => break,
            _ => continue,
        };
        if send(socket, &message).is_err() {
            break;
        }
    }
    let _ = socket.shutdown(Shutdown::Write);
}

fn show_frames(socket: &UnixStream, post: &Post) -> Detachment {
    for message in received(socket) {
        match message {
            ToTerminal::Frame(bytes) => {
                post(if guard::write(&bytes).is_ok() { Event::Flushed } else { Event::Closed });
            }
            ToTerminal::Unseated => return Detachment::Unseated,
            ToTerminal::Ended(farewell) => return Detachment::Ended(farewell),
        }
    }
    Detachment::Broken
}
