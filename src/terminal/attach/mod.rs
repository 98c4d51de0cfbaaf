//! `gradus attach` and the class that it returns to, which talk in lines of JSON over a Unix socket.

mod client;
mod directory;
mod server;

use crate::host::Window;
pub use client::attach;
pub use directory::{Listing, classes};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use server::Door;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

#[derive(Deserialize, Serialize)]
enum ToClass {
    /// With the variables and the settings that say what the terminal can show.
    Hello {
        window: Window,
        variables: HashMap<String, String>,
        settings: String,
    },
    Bytes(Vec<u8>),
    Resize(Window),
    Flushed,
}

#[derive(Deserialize, Serialize)]
enum ToTerminal {
    Frame(String),
    Unseated,
    Ended(String),
}

fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}

/// Until the socket is closed, or says what cannot be understood.
fn received<T: DeserializeOwned>(socket: &UnixStream) -> impl Iterator<Item = T> {
    BufReader::new(socket).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok())
}
