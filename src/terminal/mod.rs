//! The local terminal as a host of the app.

mod filer;
mod guard;
#[cfg_attr(not(unix), path = "console.rs")]
mod input;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "elsewhere.rs")]
mod system;

use crate::app::{Action, App, ClassEffect, Effect, FileWrite, Mode, Question};
use crate::host::output::not_written;
use crate::host::{self, Event, Host, Link, Mailbox, Output, Parting, Post, Priority, Runtime, Window};
use crate::message::Error;
use crate::msg;
use filer::Filer;
use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::Duration;
pub use system::{allow_many_files, pass_on_signal, wait_for_signal};

/// The class that follows the app on this terminal.
pub trait Audience {
    /// The app may have changed.
    fn see(&self, app: &App);

    fn perform(&self, effect: ClassEffect);
}

struct TerminalLink<'a> {
    /// Bytes for the writing thread.
    output: Sender<String>,
    filer: Filer,
    audience: Option<&'a dyn Audience>,
}

impl Link for TerminalLink<'_> {
    const URGENT_INTERVAL: Duration = Duration::ZERO;
    const READS_REPLIES: bool = input::READS_REPLIES;
    const CAN_SUSPEND: bool = true;

    fn send(&mut self, output: Output) -> bool {
        self.output.send(output.bytes).is_ok()
    }

    fn perform(&mut self, effect: Effect, _: &mut Host) {
        match effect {
            Effect::Quit | Effect::Redraw => {}
            Effect::Suspend => system::suspend(),
            Effect::File(effect) => self.filer.send(effect),
            Effect::Class(effect) => {
                if let Some(audience) = self.audience {
                    audience.perform(effect);
                }
            }
        }
    }

    fn publish(&mut self, app: &App) {
        if let Some(audience) = self.audience {
            audience.see(app);
        }
    }
}

/// How the visualizer was left.
pub struct Ending {
    pub app: App,
    /// The saves and exports that did not happen.
    pub unwritten: Vec<Error>,
}

/// Runs the visualizer until it is quit.
pub fn run(mut app: App, mailbox: Mailbox, audience: Option<&dyn Audience>) -> io::Result<Ending> {
    let Mailbox { post, events } = mailbox;
    system::watch_signals(post.clone())?;
    let guard = guard::TerminalGuard::enter()?;
    input::listen(post.clone())?;
    let (output, writer) = spawn_writer(post.clone());
    let mut link = TerminalLink { output, filer: Filer::new(post.clone()), audience };
    let opening_effects = app.take_effects();
    let runtime = Runtime::new(Priority::Full, post);
    let mut host = Host::new(app, window()?, runtime.clone());
    for effect in opening_effects {
        link.perform(effect, &mut host);
    }
    let Parting { mut exchange, mut unhandled } = host::serve(&mut host, &mut link, &events);
    exchange.take_leave(&mut link);
    unhandled.extend(exchange.await_replies(&events, &*runtime.clock, host::LAST_REPLY_PATIENCE));

    // A file being written is finished, and no frame may land after the screen is restored.
    drop(link.output);
    let mut unwritten = link.filer.finish();
    let _ = writer.join();
    drop(guard);
    for event in unhandled.into_iter().chain(events.try_iter()) {
        if let Event::Action(Action::Exists(file)) = event {
            unwritten.push(not_replaced(&file));
        }
    }
    if let Mode::Confirm(Question::Replace(file)) = host.app().mode() {
        unwritten.push(not_replaced(file));
    }
    Ok(Ending { app: host.into_app(), unwritten })
}

fn window() -> io::Result<Window> {
    let pixels = crossterm::terminal::window_size().map_or([0; 2], |size| [size.width, size.height]);
    Ok(Window::new(crossterm::terminal::size()?.into(), pixels.map(u32::from)))
}

/// The viewer left before saying whether the file may be replaced.
fn not_replaced(file: &FileWrite) -> Error {
    not_written(msg!("file-exists").into(), &file.path)
}

fn spawn_writer(post: Post) -> (Sender<String>, JoinHandle<()>) {
    let (sender, frames) = mpsc::channel::<String>();
    let writer = std::thread::spawn(move || {
        for bytes in frames {
            post(if guard::write(&bytes).is_ok() { Event::Flushed } else { Event::Closed });
        }
    });
    (sender, writer)
}

/// Writes to standard output, for which a closed pipe or terminal is no reason to panic.
pub fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}
