//! Takes over the terminal, and gives it back however the program ends.

use crate::host::{ENTER, LEAVE, STUDENT_THREAD};
use crossterm::terminal;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, process, thread};

/// What Rust itself exits with after a panic.
const PANIC_STATUS: i32 = 101;

/// How long a terminal that may be stalled is given to be restored.
pub const TIME_TO_RESTORE: Duration = Duration::from_millis(150);

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Holds the terminal in raw mode on the alternate screen, until it is dropped or a thread panics.
pub struct TerminalGuard;

impl TerminalGuard {
    pub fn enter() -> io::Result<Self> {
        exit_on_panic();
        take()?;
        Ok(Self)
    }

    /// For a terminal that may have stopped reading for good. False if it has.
    pub fn try_giving_back(self) -> bool {
        let (done, wait) = mpsc::channel::<()>();
        thread::spawn(move || drop((self, done)));
        wait.recv_timeout(TIME_TO_RESTORE) == Err(RecvTimeoutError::Disconnected)
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        give_back();
    }
}

/// A panic on any of the visualizer's threads ends it: the others would wait for that one for ever.
/// One on a student's thread ends only that session.
fn exit_on_panic() {
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some(STUDENT_THREAD) {
            give_back();
            default_hook(info);
            process::exit(PANIC_STATUS);
        }
    }));
}

pub fn take() -> io::Result<()> {
    // Asking turns on the console's support for escape sequences.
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
    // The lock comes first, so that `give_back` cannot write between the check and the frame.
    let mut out = io::stdout().lock();
    if !is_taken() {
        return Ok(());
    }
    write_and_flush(&mut out, bytes)
}

/// The terminal may be gone by now, so failures are ignored.
pub fn give_back() {
    let was_taken = TAKEN.swap(false, Ordering::SeqCst);
    if was_taken {
        let _ = terminal::disable_raw_mode();
        let _ = write_and_flush(&mut io::stdout().lock(), LEAVE);
    }
}

fn write_and_flush(out: &mut impl Write, bytes: &str) -> io::Result<()> {
    out.write_all(bytes.as_bytes())?;
    out.flush()
}
