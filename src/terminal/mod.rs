//! The local terminal as a host of the app.

mod filer;
mod guard;
mod input;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "elsewhere.rs")]
mod system;

use crate::app::{Action, App, Effect, FileEffect, Mode, Notice, Question};
use crate::host::{self, Audience, Event, FRAME_INTERVAL, Host, Post, Screen, Share, output::not_written};
use crate::message::Error;
use crate::msg;
use filer::Filer;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Instant;
pub use system::{allow_many_files, pass_on_signal, wait_for_signal};

/// The queue of events for the visualizer, made first so that others can post to it.
pub struct Mailbox {
    pub post: Post,
    events: Receiver<Event>,
}

impl Default for Mailbox {
    fn default() -> Self {
        let (sender, events) = mpsc::channel();
        Self { post: Arc::new(move |event| _ = sender.send(event)), events }
    }
}

struct Terminal<'a> {
    host: Host,
    screen: Screen,
    /// Bytes for the writing thread. A frame is only made when it has none left, so a slow link
    /// gets fewer frames, and keys never wait for it.
    output: Sender<String>,
    unflushed: usize,
    files: Filer,
    audience: &'a mut dyn Audience,
    quitting: bool,
    /// Files that exist, about which the viewer had no time to be asked.
    unasked: Vec<Error>,
}

/// How the visualizer was left.
pub struct Ending {
    pub app: App,
    /// The saves and exports that did not happen.
    pub unwritten: Vec<Error>,
}

/// Runs the visualizer until it is quit.
pub fn run(app: App, Mailbox { post, events }: Mailbox, audience: &mut dyn Audience) -> io::Result<Ending> {
    system::watch(post.clone())?;
    let guard = guard::Guard::enter()?;
    input::listen(post.clone());
    let (output, writer) = spawn_writer(post.clone());
    let files = Filer::new(post.clone());
    let host = Host::new(app, crossterm::terminal::size()?.into(), Share::Whole, post);
    let mut terminal = Terminal {
        host,
        screen: Screen::default(),
        output,
        unflushed: 0,
        files,
        audience,
        quitting: false,
        unasked: Vec::new(),
    };
    terminal.serve(&events);
    let Terminal { mut host, output, files, mut unasked, .. } = terminal;
    drop(output);
    // A file being written is finished, and no frame may land after the screen is restored.
    let mut unwritten = files.finish();
    let _ = writer.join();
    drop(guard);
    unasked.extend(events.try_iter().filter_map(|event| unasked_about(&event)));
    if let Mode::Confirm(Question::Replace(effect)) = &host.app.mode {
        unasked.extend(unanswered(effect));
    }
    unwritten.append(&mut unasked);
    host.app.session.playing = false;
    Ok(Ending { app: host.app, unwritten })
}

fn unasked_about(event: &Event) -> Option<Error> {
    let Event::Action(Action::Exists(effect)) = event else { return None };
    unanswered(effect)
}

fn unanswered(effect: &FileEffect) -> Option<Error> {
    let FileEffect::Write { path, .. } = effect else { return None };
    Some(not_written(msg!("file-exists").into(), path))
}

fn spawn_writer(post: Post) -> (Sender<String>, JoinHandle<()>) {
    let (sender, frames) = mpsc::channel::<String>();
    let write =
        move |bytes: String| post(if guard::write(&bytes).is_ok() { Event::Flushed } else { Event::Closed });
    (sender, std::thread::spawn(move || frames.into_iter().for_each(write)))
}

impl Terminal<'_> {
    fn serve(&mut self, events: &Receiver<Event>) {
        let (mut next_frame, mut keyed) = (Instant::now(), true);
        while !self.quitting {
            let now = Instant::now();
            let tick = self.host.run_timer(now);
            if self.host.stale && (keyed || now >= next_frame) {
                self.audience.see(&self.host.app);
                if self.unflushed == 0 {
                    let bytes = self.screen.update(Arc::new(self.host.frame()));
                    self.send(bytes);
                }
                (next_frame, keyed) = (now + FRAME_INTERVAL, keyed && self.host.stale);
            }
            let deadline =
                tick.into_iter().chain((self.host.stale && self.unflushed == 0).then_some(next_frame)).min();
            for event in host::arrivals(events, deadline) {
                keyed |= matches!(event, Event::Several(_));
                self.handle(event);
            }
        }
    }

    fn send(&mut self, bytes: String) {
        if !bytes.is_empty() && self.output.send(bytes).is_ok() {
            self.unflushed += 1;
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            _ if self.quitting => return self.unasked.extend(unasked_about(&event)),
            Event::Several(events) => return events.into_iter().for_each(|event| self.handle(event)),
            Event::Flushed => self.unflushed -= 1,
            // A terminal may crop or reflow what it shows, even if it ends at the same size.
            Event::Resize(_) => self.screen.forget(),
            _ => {}
        }
        for effect in self.host.handle(event) {
            match effect {
                Effect::Quit => self.quitting = true,
                Effect::Suspend => system::suspend(),
                Effect::Redraw => {
                    self.screen.forget();
                    self.host.size = crossterm::terminal::size().map_or(self.host.size, Into::into);
                    self.send(host::mouse_reporting(self.host.app.mouse).into());
                }
                Effect::Mouse(on) => self.send(host::mouse_reporting(on).into()),
                Effect::File(effect) => {
                    if matches!(
                        effect,
                        FileEffect::Load(_) | FileEffect::OpenSetup(_) | FileEffect::Write { .. }
                    ) {
                        self.host.app.notice = Some(Notice::Remark(vec![msg!("file-working")]));
                    }
                    self.files.send(effect);
                }
                Effect::Class(effect) => self.audience.perform(effect),
            }
        }
    }
}

/// Writes to standard output, for which a closed pipe or terminal is no reason to panic.
pub fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}
