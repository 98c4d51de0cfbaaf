//! One student's app, on a thread of its own, so that nothing it does can hold up another.

use super::TIME_TO_CLOSE;
use super::authenticator::Credential;
use super::place::Departure;
use super::room::{Arrival, Published, Room, Ticket};
use super::shared_frame::SharedFrame;
use crate::app::{Action, App, ClassEffect, Command, Effect, Opened, Role, TerminalProfile};
use crate::host::{
    self, ENTER, Event, Host, LEAVE, Link, Mailbox, Output, Priority, Rendered, Runtime, Window,
};
use crate::memory;
use crate::message::Message;
use crate::msg;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tokio::sync::{mpsc::UnboundedSender, oneshot};

pub struct StudentSession {
    room: Arc<Room>,
    name: String,
    /// It holds one frame at most, since the next is only made when the last has gone.
    frames: UnboundedSender<Output>,
    has_sent_a_frame: bool,
    heard: Option<Published>,
    shared_frame: Option<Arc<SharedFrame>>,
}

impl StudentSession {
    /// Seats a student, or says why not. `open` is dropped when the session ends.
    pub fn open(
        room: &Arc<Room>,
        name: &str,
        credential: Credential,
        profile: TerminalProfile,
        window: Window,
        frames: UnboundedSender<Output>,
        open: oneshot::Sender<()>,
    ) -> Result<Ticket, Message> {
        let Mailbox { post, events } = Mailbox::default();
        let Arrival { ticket, mut app, to_rebuild } = room.enter(name, credential, post.clone())?;
        let is_renamed = ticket.name != name;
        app.arrive(profile, is_renamed.then(|| msg!("class-named", name = &ticket.name)));
        if let Some(setup) = to_rebuild {
            post(Event::Action(Action::Command(Command::Open(Opened::Setup(setup)))));
        }
        let session = Self {
            room: room.clone(),
            name: ticket.name.clone(),
            frames,
            has_sent_a_frame: false,
            heard: None,
            shared_frame: None,
        };
        let thread = std::thread::Builder::new().name(host::STUDENT_THREAD.into());
        let spawned = thread.spawn(move || {
            session.serve(app, window, &Runtime::new(Priority::Student, post), &events);
            drop(open);
        });
        if spawned.is_err() {
            return Err(msg!("class-busy"));
        }
        Ok(ticket)
    }

    fn serve(mut self, app: App, window: Window, runtime: &Runtime, events: &Receiver<Event>) {
        let mut host = Host::new(app, window, runtime.clone());
        let mut exchange = host::serve(&mut host, &mut self, events).exchange;
        let locale = host.app().profile().locale();
        // The place is freed first, for a student whose link has dropped and who is coming straight back.
        let departure = self.room.leave(&self.name, host.into_app());
        exchange.take_leave(&mut self);
        let bytes = format!("{LEAVE}{}\r\n", locale.say(&departure.words()));
        let _ = self.frames.send(Output { bytes, has_pictures: false });
        // The terminal is restored by now, and only hanging up waits. A class that is ending cannot wait long.
        let patience =
            if departure == Departure::ClassEnded { TIME_TO_CLOSE / 2 } else { host::LAST_REPLY_PATIENCE };
        exchange.await_replies(events, &*runtime.clock, patience);
    }
}

impl Link for StudentSession {
    /// Even a held key gets no more frames than this allows.
    const URGENT_INTERVAL: Duration = Duration::from_millis(12);

    fn send(&mut self, mut output: Output) -> bool {
        if !self.has_sent_a_frame {
            output.bytes.insert_str(0, ENTER);
            self.has_sent_a_frame = true;
        }
        self.frames.send(output).is_ok()
    }

    fn perform(&mut self, effect: Effect, _: &mut Host) {
        if let Effect::Class(ClassEffect::Vote { poll, answer }) = effect {
            self.room.vote(&self.name, poll, answer);
        }
    }

    fn catch_up(&mut self, host: &mut Host) -> bool {
        let Some(latest) = self.room.latest() else { return false };
        let before = self.heard.replace(latest.clone());
        if before.as_ref().is_some_and(|before| before.number == latest.number) {
            return false;
        }
        let is_following = host.app().role() == Some(Role::Following);
        let is_called = before.is_none_or(|before| latest.broadcast.calls_everyone_since(&before.broadcast));
        host.hear(latest.broadcast);
        is_following || is_called
    }

    fn before_input(&mut self, host: &mut Host) {
        if memory::is_class_tight() {
            self.room.make_room();
        }
        // A copy is taken of the teacher's very latest.
        self.catch_up(host);
    }

    fn publish(&mut self, app: &App) {
        self.room.update_roster(&self.name, app);
    }

    fn frame(&mut self, host: &mut Host) -> Arc<Rendered> {
        let app = host.app();
        let number = match &self.heard {
            Some(heard) if app.mirrors_teacher() => heard.number,
            _ => return Arc::new(host.frame()),
        };
        let shared = match self.shared_frame.take() {
            Some(shared) if shared.suits(host.size(), app.profile()) => shared,
            _ => self.room.shared_frame(host.size(), app.profile()),
        };
        let frame = shared.frame(app, number);
        host.show_frame_of(shared.worker());
        self.shared_frame = Some(shared);
        frame
    }
}
