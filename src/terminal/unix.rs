//! What only Unix has: signals, and a terminal that goes away without sending one.

use super::guard;
use crate::app::{Action, ClassNews};
use crate::host::{Event, Post};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{self, Resource, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::{emulate_default_handler, exit};
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::thread;
use std::time::Duration;

/// How long an orderly end may take, writing to a stalled link or telling a class.
const TIME_TO_END: Duration = Duration::from_millis(1200);
/// A shell reports death by a signal as this plus the signal's number.
const SIGNAL_STATUS_BASE: i32 = 128;
/// The default limit of 256 or 1024 is too low for a class.
const WANTED_OPEN_FILES: u64 = 10_000;

const NO_SIGNAL: i32 = 0;
static ENDED_BY: AtomicI32 = AtomicI32::new(NO_SIGNAL);
static MUST_RETAKE_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Turns signals and the loss of the terminal into events, on threads of their own. With a post of its own for
/// the `terminal`, the process outlives that.
pub fn watch_signals(post: Post, terminal: Option<Post>) -> io::Result<()> {
    let signals = Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH])?;
    let posts = Posts { process: post, terminal };
    let signal_posts = posts.clone();
    thread::spawn(move || handle_signals(signals, &signal_posts));
    thread::spawn(move || await_hang_up(&posts));
    Ok(())
}

#[derive(Clone)]
struct Posts {
    process: Post,
    terminal: Option<Post>,
}

impl Posts {
    fn hang_up(&self) {
        match &self.terminal {
            Some(terminal) => terminal(Event::Closed),
            None => end(SIGHUP, &self.process),
        }
    }
}

fn handle_signals(mut signals: Signals, posts: &Posts) {
    let post = posts.terminal.as_ref().unwrap_or(&posts.process);
    for signal in &mut signals {
        match signal {
            SIGTSTP => {
                lend_terminal();
                let _ = emulate_default_handler(SIGTSTP);
            }
            SIGCONT => {
                let must_retake = MUST_RETAKE_TERMINAL.swap(false, Ordering::SeqCst);
                if must_retake && guard::take().is_err() {
                    posts.hang_up();
                }
                post(Event::Resumed);
                // No word comes of a resize while the process is suspended.
                report_size(post);
            }
            SIGWINCH => report_size(post),
            SIGHUP => posts.hang_up(),
            _ => end(signal, &posts.process),
        }
    }
}

fn report_size(post: &Post) {
    if let Ok(window) = super::window() {
        post(Event::Resize(window));
    }
}

fn lend_terminal() {
    if guard::is_taken() {
        MUST_RETAKE_TERMINAL.store(true, Ordering::SeqCst);
        guard::give_back();
    }
}

/// A terminal can go away without a signal, and while nothing is being read from it.
fn await_hang_up(posts: &Posts) {
    let out = io::stdout();
    // Asking for no events waits for a hang-up alone.
    let mut watched = [PollFd::new(&out, PollFlags::empty())];
    while poll(&mut watched, None) == Err(Errno::INTR) {}
    // macOS answers at once that some terminals cannot be polled, which is no hang-up.
    if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
        posts.hang_up();
    }
}

/// Asks the main loop to finish, and exits if that takes too long.
fn end(signal: i32, post: &Post) -> ! {
    ENDED_BY.store(signal, Ordering::SeqCst);
    post(Event::Closed);
    thread::sleep(TIME_TO_END);
    // A stalled link would block this write too.
    thread::spawn(guard::give_back);
    thread::sleep(guard::TIME_TO_RESTORE);
    exit(SIGNAL_STATUS_BASE + signal)
}

/// Dies of the signal that ended the visualizer, if one did, as a shell expects.
pub fn pass_on_signal() {
    let signal = ENDED_BY.load(Ordering::SeqCst);
    if signal != NO_SIGNAL {
        let _ = emulate_default_handler(signal);
    }
}

/// In raw mode Ctrl-Z is only a key, so the signal is sent by hand: to the whole job, as the terminal would.
pub fn suspend() {
    // At once, so that no further frame goes out with a question that the shell would get the answer to.
    lend_terminal();
    let _ = process::kill_current_process_group(Signal::TSTP);
}

/// For a class with no teacher. It outlives a terminal that it was started in; under `nohup` or as a service it
/// has none, and a hang-up is left as it is.
pub fn watch_signals_headless(post: Post) -> io::Result<()> {
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = Signals::new([SIGTERM, SIGINT].into_iter().chain(hang_up))?;
    thread::spawn(move || {
        for signal in &mut signals {
            post(if signal == SIGHUP {
                Event::Action(Action::Class(ClassNews::TerminalLost))
            } else {
                Event::Closed
            });
        }
    });
    Ok(())
}

pub fn prepare_for_a_class() {
    // A record that outgrows the limit on a file's size then fails to be written, and does not end the process.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    allow_many_files();
}

/// Raises the limit on open files, as far as the system allows.
fn allow_many_files() {
    // In a limit, none means unlimited.
    let mut limit = process::getrlimit(Resource::Nofile);
    let Some(current) = limit.current else { return };
    let allowed = limit.maximum.unwrap_or(u64::MAX);
    limit.current = Some(current.max(WANTED_OPEN_FILES.min(allowed)));
    let _ = process::setrlimit(Resource::Nofile, limit);
}
