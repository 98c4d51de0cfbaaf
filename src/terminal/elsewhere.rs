//! What `unix.rs` offers, on a system without signals, where closing the console ends the process by itself.

use crate::host::Post;
use std::io;

pub fn watch_signals(_post: Post, _terminal: Option<Post>) -> io::Result<()> {
    Ok(())
}

pub fn pass_on_signal() {}

pub fn suspend() {}

pub fn watch_signals_headless(_post: Post) -> io::Result<()> {
    Ok(())
}

pub fn prepare_for_a_class() {}
