//! Takes over the terminal, and gives it back however the program ends.

use crate::host::{ENTER, LEAVE, STUDENT_THREAD};
use crossterm::terminal;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Guard;

impl Guard {
    pub fn enter() -> io::Result<Self> {
        let usual = std::panic::take_hook();
        // A panic on any of the visualizer's threads ends it: the others would wait for that one for ever.
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().name() != Some(STUDENT_THREAD) {
                give_back();
                usual(panic);
                std::process::exit(101);
            }
        }));
        take().map(|()| Self)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        give_back();
    }
}

pub fn take() -> io::Result<()> {
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    write(ENTER)
}

pub fn is_taken() -> bool {
    TAKEN.load(Ordering::SeqCst)
}

/// Writes only while the terminal is ours, so that no frame lands on the shell's screen.
pub fn write(bytes: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if is_taken() { out.write_all(bytes.as_bytes()).and_then(|()| out.flush()) } else { Ok(()) }
}

/// The terminal may be gone by now, so failures are ignored.
pub fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = terminal::disable_raw_mode();
        let mut out = io::stdout().lock();
        let _ = out.write_all(LEAVE.as_bytes()).and_then(|()| out.flush());
    }
}
