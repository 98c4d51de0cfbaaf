//! The local terminal as a host of the app.

#[cfg_attr(not(unix), path = "no_attach.rs")]
mod attach;
mod filer;
mod guard;
mod home;
#[cfg_attr(not(unix), path = "console.rs")]
mod input;
mod switchboard;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "elsewhere.rs")]
mod system;

use crate::app::{Action, App, ClassEffect, ClassNews, Effect, FileWrite, Mode, Question};
use crate::host::output::not_written;
use crate::host::{self, Event, Host, Link, Mailbox, Output, Parting, Post, Priority, Runtime, Window};
use crate::message::Error;
use crate::msg;
pub use attach::{Door, Listing, attach, classes};
use filer::Filer;
use home::Home;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
pub use switchboard::Switchboard;
use switchboard::{LOCAL, LineId};
pub use system::{pass_on_signal, prepare_for_a_class, watch_signals_headless};

/// After so long without a key, an open poll no longer holds the students.
const LONG_SILENCE: Duration = Duration::from_secs(3 * 60);

/// The class that follows the app on this terminal.
pub trait Audience {
    /// The app may have changed.
    fn see(&self, app: &App);

    fn perform(&self, effect: ClassEffect);
}

/// A class, and the terminals that its teacher may come by.
#[derive(Clone, Copy)]
pub struct Teaching<'a> {
    pub audience: &'a dyn Audience,
    pub switchboard: &'a Arc<Switchboard>,
}

/// How a terminal that had attached was left.
pub enum Detachment {
    /// The class goes on.
    Unseated,
    /// With what is to be printed.
    Ended(String),
    /// The class's process has gone without a word.
    Broken,
}

struct TerminalLink<'a> {
    /// Bytes for the writing thread.
    output: Arc<Sender<String>>,
    filer: Filer,
    teaching: Option<Teaching<'a>>,
    /// The terminal that a teacher's frames are made for.
    line: LineId,
    /// When a teacher will have been silent for long. None once they have.
    silent_at: Option<Instant>,
}

impl Link for TerminalLink<'_> {
    const URGENT_INTERVAL: Duration = Duration::ZERO;
    const READS_REPLIES: bool = input::READS_REPLIES;
    const CAN_SUSPEND: bool = true;

    fn send(&mut self, output: Output) -> bool {
        let Some(teaching) = self.teaching else { return self.output.send(output.bytes).is_ok() };
        teaching.switchboard.send(self.line, output.bytes);
        true
    }

    fn deadline(&self) -> Option<Instant> {
        self.silent_at
    }

    fn catch_up(&mut self, host: &mut Host) -> bool {
        let has_fallen_silent = self.silent_at.take_if(|at| *at <= Instant::now()).is_some();
        if has_fallen_silent {
            host.hear(Action::Class(ClassNews::Silence(true)));
        }
        has_fallen_silent
    }

    fn before_input(&mut self, host: &mut Host) {
        if self.teaching.is_some() && self.silent_at.replace(Instant::now() + LONG_SILENCE).is_none() {
            host.hear(Action::Class(ClassNews::Silence(false)));
        }
    }

    fn change_terminal(&mut self) {
        self.line = self.teaching.and_then(|teaching| teaching.switchboard.seated()).unwrap_or(self.line);
    }

    fn perform(&mut self, effect: Effect, _: &mut Host) {
        match effect {
            Effect::Quit | Effect::Redraw => {}
            Effect::Suspend => system::suspend(),
            Effect::File(effect) => self.filer.send(effect),
            Effect::Class(effect) => {
                if let Some(Teaching { audience, .. }) = self.teaching {
                    audience.perform(effect);
                }
            }
        }
    }

    fn publish(&mut self, app: &App) {
        if let Some(Teaching { audience, .. }) = self.teaching {
            audience.see(app);
        }
    }
}

/// How the visualizer was left.
pub struct Ending {
    pub app: App,
    /// The saves and exports that did not happen.
    pub unwritten: Vec<Error>,
    /// Whether this terminal has stopped reading, so that printing would wait for ever.
    pub is_stalled: bool,
}

/// Runs the visualizer until it is quit.
pub fn run(mut app: App, mailbox: Mailbox, teaching: Option<Teaching>) -> io::Result<Ending> {
    let Mailbox { post, events } = mailbox;
    let (output, frames) = mpsc::channel();
    let output = Arc::new(output);
    let home_post = teaching.map(|Teaching { switchboard, .. }| {
        let home = Home {
            switchboard: switchboard.clone(),
            output: Arc::downgrade(&output),
            profile: app.profile(),
        };
        switchboard.seat_first(home.line());
        home.post()
    });
    system::watch_signals(post.clone(), home_post.clone())?;
    let guard = guard::TerminalGuard::enter()?;
    let terminal_post = home_post.unwrap_or(post.clone());
    input::listen(terminal_post.clone())?;
    let writer = spawn_writer(frames, terminal_post);
    let mut link = TerminalLink {
        output,
        filer: Filer::new(post.clone()),
        teaching,
        line: LOCAL,
        silent_at: teaching.and(Some(Instant::now() + LONG_SILENCE)),
    };
    let opening_effects = app.take_effects();
    let runtime = Runtime::new(Priority::Full, post);
    let mut host = Host::new(app, window()?, runtime.clone());
    for effect in opening_effects {
        link.perform(effect, &mut host);
    }
    let Parting { mut exchange, mut unhandled } = host::serve(&mut host, &mut link, &events);
    link.publish(host.app());
    let seated = teaching.map_or(Some(LOCAL), |teaching| teaching.switchboard.seated());
    if seated.is_some() {
        exchange.take_leave(&mut link);
        unhandled.extend(exchange.await_replies(&events, &*runtime.clock, host::LAST_REPLY_PATIENCE));
    }

    // A file being written is finished, and no frame may land after the screen is restored.
    drop(link.output);
    let mut unwritten = link.filer.finish();
    let is_stalled = if seated == Some(LOCAL) {
        let _ = writer.join();
        drop(guard);
        false
    } else {
        !guard.try_giving_back()
    };
    for event in unhandled.into_iter().chain(events.try_iter()) {
        if let Event::Action(Action::Exists(file)) = event {
            unwritten.push(not_replaced(&file));
        }
    }
    if let Mode::Confirm(Question::Replace(file)) = host.app().mode() {
        unwritten.push(not_replaced(file));
    }
    Ok(Ending { app: host.into_app(), unwritten, is_stalled })
}

fn window() -> io::Result<Window> {
    let pixels = crossterm::terminal::window_size().map_or([0; 2], |size| [size.width, size.height]);
    Ok(Window::new(crossterm::terminal::size()?.into(), pixels.map(u32::from)))
}

/// The viewer left before saying whether the file may be replaced.
fn not_replaced(file: &FileWrite) -> Error {
    not_written(msg!("file-exists").into(), &file.path)
}

fn spawn_writer(frames: Receiver<String>, post: Post) -> JoinHandle<()> {
    std::thread::spawn(move || {
        for bytes in frames {
            post(if guard::write(&bytes).is_ok() { Event::Flushed } else { Event::Closed });
        }
    })
}

/// Writes to standard output, for which a closed pipe or terminal is no reason to panic.
pub fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}
