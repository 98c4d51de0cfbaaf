//! The class's end of the socket.

use super::directory::{self, Listing};
use super::{ToClass, ToTerminal, received, send};
use crate::app::TerminalProfile;
use crate::host::Event;
use crate::host::files::io_error;
use crate::host::output::{create_private_folder, not_written, write_privately};
use crate::message::{Lang, Result};
use crate::msg;
use crate::setup::Origin;
use crate::setup::words::parse_entries;
use crate::terminal::switchboard::{HangUp, LOCAL, Line, LineId, Switchboard};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;
use tempfile::TempDir;

/// How long the end of a class waits for its last words to be taken.
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_millis(200);

/// Lets the teacher back in for as long as it lives. Its folder is theirs alone, so nobody else can connect.
pub struct Door {
    _socket_folder: TempDir,
    listing: PathBuf,
}

impl Door {
    pub fn open(switchboard: &Arc<Switchboard>, port: u16, record: Option<String>) -> Result<Self> {
        let directory = directory::folder().ok_or_else(|| msg!("record-no-data-folder"))?;
        let name = directory.display().to_string();
        create_private_folder(&directory).map_err(|error| not_written(io_error(&error), &name))?;
        let mut builder = tempfile::Builder::new();
        let socket_folder =
            builder.prefix("gradus-").permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp");
        let socket_folder = socket_folder.map_err(|error| not_written(io_error(&error), "/tmp"))?;
        let socket = socket_folder.path().join("seat");
        let listener = UnixListener::bind(&socket).map_err(|error| io_error(&error))?;

        // It takes the place of any that a class with this record left when it was killed.
        let known_by = record.as_deref().unwrap_or(&socket.to_string_lossy()).to_owned();
        let listing = directory.join(format!("{:016x}.json", crate::random::stable_hash(&known_by)));
        let contents = Listing { version: directory::VERSION, socket, port, record };
        write_privately(&listing.to_string_lossy(), |out| Ok(serde_json::to_writer(out, &contents)?))?;
        let switchboard = switchboard.clone();
        thread::spawn(move || {
            for (socket, id) in listener.incoming().flatten().zip(LOCAL + 1..) {
                let switchboard = switchboard.clone();
                let _ = thread::Builder::new().spawn(move || serve(&Arc::new(socket), id, &switchboard));
            }
        });
        Ok(Self { _socket_folder: socket_folder, listing })
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.listing);
    }
}

fn serve(socket: &Arc<UnixStream>, id: LineId, switchboard: &Switchboard) {
    let mut messages = received(socket);
    let Some(ToClass::Hello { window, variables, settings }) = messages.next() else { return };
    let mut profile = TerminalProfile::from_environment(|name| variables.get(name).cloned(), Lang::default());
    for entry in parse_entries(&settings, Origin::User).unwrap_or_default() {
        profile.set(&entry);
    }
    switchboard.seat(line(socket.clone(), id), window, profile);
    for message in messages {
        let event = match message {
            ToClass::Bytes(bytes) => Event::bytes(&bytes),
            ToClass::Resize(window) => Event::Resize(window),
            ToClass::Flushed => Event::Flushed,
            ToClass::Hello { .. } => continue,
        };
        switchboard.hear(id, event);
    }
    switchboard.hear(id, Event::Closed);
}

/// It writes on a thread of its own, since the terminal may have stopped reading.
fn line(socket: Arc<UnixStream>, id: LineId) -> Line {
    let (frames, outgoing) = mpsc::channel::<ToTerminal>();
    let (written, all_written) = mpsc::channel::<()>();
    thread::spawn(move || {
        for message in outgoing {
            if send(&socket, &message).is_err() || !matches!(message, ToTerminal::Frame(_)) {
                break;
            }
        }
        drop(written);
    });
    let last_words = frames.clone();
    let hang_up = move |why| match why {
        HangUp::Unseated => {
            let _ = last_words.send(ToTerminal::Unseated);
        }
        HangUp::Ended(farewell) => {
            let _ = last_words.send(ToTerminal::Ended(farewell));
            let _ = all_written.recv_timeout(TIME_TO_SAY_GOODBYE);
        }
    };
    Line {
        id,
        send: Box::new(move |bytes| {
            let _ = frames.send(ToTerminal::Frame(bytes));
        }),
        hang_up: Box::new(hang_up),
    }
}
