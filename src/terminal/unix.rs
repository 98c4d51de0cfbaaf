//! What only Unix has: signals, and a terminal that goes away without sending one.

use super::guard;
use crate::host::{Event, Post};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Resource, Rlimit, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

/// How long an orderly end may take, writing to a stalled link or telling a class.
const GRACE: Duration = Duration::from_millis(1200);

static ENDED_BY: AtomicI32 = AtomicI32::new(0);

pub fn watch(post: Post) -> std::io::Result<()> {
    let (mut signals, on_signal) =
        (Signals::new([SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT])?, Arc::clone(&post));
    std::thread::spawn(move || {
        let mut suspended = false;
        for signal in &mut signals {
            match signal {
                SIGTSTP if guard::is_taken() => {
                    suspended = true;
                    guard::give_back();
                    let _ = emulate_default_handler(SIGTSTP);
                }
                SIGTSTP => _ = emulate_default_handler(SIGTSTP),
                SIGCONT if std::mem::take(&mut suspended) && guard::take().is_err() => {
                    end(SIGHUP, &on_signal)
                }
                SIGCONT => on_signal(Event::Resumed),
                _ => end(signal, &on_signal),
            }
        }
    });
    // crossterm spins for ever on a dead terminal, so that is noticed here. Asking for no events
    // waits for a hang-up alone.
    std::thread::spawn(move || {
        let out = std::io::stdout();
        let mut watched = [PollFd::new(&out, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        // macOS answers at once that some terminals cannot be polled, which is no hang-up.
        if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
            end(SIGHUP, &post);
        }
    });
    Ok(())
}

/// Asks the main loop to finish, and does not wait long for it.
fn end(signal: i32, post: &Post) {
    ENDED_BY.store(signal, Ordering::SeqCst);
    post(Event::Closed);
    std::thread::sleep(GRACE);
    std::thread::spawn(guard::give_back);
    std::thread::sleep(GRACE / 8);
    signal_hook::low_level::exit(128 + signal);
}

/// Dies of the signal that ended the visualizer, if one did, as a shell expects.
pub fn pass_on_signal() {
    let signal = ENDED_BY.load(Ordering::SeqCst);
    if signal != 0 {
        let _ = emulate_default_handler(signal);
    }
}

/// In raw mode Ctrl-Z is only a key, so the signal is sent by hand: to the whole job, as the terminal would.
pub fn suspend() {
    let _ = process::kill_current_process_group(Signal::TSTP);
}

pub fn wait_for_signal() -> std::io::Result<()> {
    Signals::new([SIGTERM, SIGINT])?.forever().next();
    Ok(())
}

/// The usual limit of 256 or 1024 open files is too low for a class.
pub fn allow_many_files() {
    let Rlimit { current, maximum } = process::getrlimit(Resource::Nofile);
    let _ = process::setrlimit(
        Resource::Nofile,
        Rlimit { current: current.map(|now| now.max(maximum.unwrap_or(u64::MAX).min(10_000))), maximum },
    );
}
