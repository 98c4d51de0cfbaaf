//! The local terminal's bytes, which the loop sorts into keys and replies.

use crate::host::{Event, Post};
use std::fs::File;
use std::io::{self, IsTerminal, Read};

pub const READS_REPLIES: bool = true;

/// Posts events from a thread of its own.
pub fn listen(post: Post) -> io::Result<()> {
    // Standard input may have brought the data.
    let mut terminal: Box<dyn Read + Send> =
        if io::stdin().is_terminal() { Box::new(io::stdin()) } else { Box::new(File::open("/dev/tty")?) };
    std::thread::spawn(move || {
        let mut buffer = [0; 1 << 14];
        loop {
            match terminal.read(&mut buffer) {
                Ok(count @ 1..) => post(Event::bytes(&buffer[..count])),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => break,
            }
        }
        post(Event::Closed);
    });
    Ok(())
}
