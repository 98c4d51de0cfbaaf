//! What `unix.rs` offers, on a system without signals, where closing the console ends the process by itself.

use crate::host::Post;
use std::{io, thread};

pub fn watch_signals(_post: Post) -> io::Result<()> {
    Ok(())
}

pub fn pass_on_signal() {}

pub fn suspend() {}

pub fn wait_for_signal() -> io::Result<()> {
    loop {
        thread::park();
    }
}

pub fn allow_many_files() {}
