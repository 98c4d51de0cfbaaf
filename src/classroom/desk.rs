//! One student's app, on a thread of its own, so that nothing it does can hold up another.

use super::door::Credential;
use super::mirror::SharedFrame;
use super::room::{Room, Ticket};
use crate::app::{Action, App, Broadcast, ClassEffect, Effect, Notice, Opened, Role, TerminalProfile};
use crate::host::{self, ENTER, Event, FRAME_INTERVAL, Host, LEAVE, Post, Screen, Share};
use crate::message::Message;
use crate::msg;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tokio::sync::{mpsc::UnboundedSender, oneshot};

/// Even a held key gets no more frames than this allows.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(12);

pub struct StudentSession {
    room: Arc<Room>,
    name: String,
    host: Host,
    screen: Screen,
    /// Bounded by the desk itself: it makes a frame only when the last has gone.
    frames: UnboundedSender<String>,
    unflushed: usize,
    /// What must reach the terminal with the next frame.
    pending: String,
    heard: Option<Arc<Broadcast>>,
    mirror: Option<Arc<SharedFrame>>,
    leaving: bool,
}

impl StudentSession {
    /// Seats a student, or says why not. `open` is dropped when the desk closes.
    pub fn open(
        room: &Arc<Room>,
        name: &str,
        credential: Credential,
        profile: TerminalProfile,
        size: [u16; 2],
        (frames, open): (UnboundedSender<String>, oneshot::Sender<()>),
    ) -> Result<Ticket, Message> {
        let (sender, events) = mpsc::channel();
        let post: Post = Arc::new(move |event| _ = sender.send(event));
        let (ticket, mut app, to_rebuild) = room.enter(name, credential, post.clone())?;
        let (room, seat, renamed) = (room.clone(), ticket.name.clone(), ticket.name != name);
        (app.profile, app.mouse) = (profile, false);
        app.notice = renamed.then(|| Notice::Remark(vec![msg!("class-named", name = &seat)]));
        let work = move || {
            if let Some(setup) = to_rebuild {
                post(Event::Action(Action::Opened(Opened::Setup(setup))));
            }
            let host = Host::new(app, size, Share::Student, post);
            Self {
                room,
                name: seat,
                host,
                screen: Screen::default(),
                frames,
                unflushed: 0,
                pending: ENTER.into(),
                heard: None,
                mirror: None,
                leaving: false,
            }
            .serve(&events);
            drop(open);
        };
        std::thread::Builder::new()
            .name(host::STUDENT_THREAD.into())
            .spawn(work)
            .map_err(|_| msg!("class-busy"))?;
        Ok(ticket)
    }

    fn serve(mut self, events: &Receiver<Event>) {
        let (mut last_frame, mut urgent) = (Instant::now() - FRAME_INTERVAL, true);
        while !self.leaving {
            urgent |= self.listen();
            let now = Instant::now();
            let (tick, due) = (
                self.host.run_timer(now),
                last_frame + if urgent { SHORTEST_INTERVAL } else { FRAME_INTERVAL },
            );
            if self.host.stale && self.unflushed == 0 && now >= due {
                self.draw();
                (last_frame, urgent) = (now, false);
            }
            let deadline =
                tick.into_iter().chain((self.host.stale && self.unflushed == 0).then_some(due)).min();
            for event in host::arrivals(events, deadline) {
                urgent |= matches!(event, Event::Several(_));
                self.handle(event);
            }
        }
        let words = self.room.leave(&self.name, self.host.app.clone());
        let _ = self.frames.send(format!("{LEAVE}{}\r\n", self.host.app.profile.locale().say(&words)));
    }

    /// Takes in the teacher's latest, and says whether the screen changes with it.
    fn listen(&mut self) -> bool {
        let Some(news) = self
            .room
            .latest()
            .filter(|news| !self.heard.as_ref().is_some_and(|heard| Arc::ptr_eq(heard, news)))
        else {
            return false;
        };
        let concerned = self.host.app.role() == Some(Role::Following)
            || self.heard.as_ref().is_none_or(|heard| news.calls_everyone_since(heard));
        let was_stale = self.host.stale;
        self.heard = Some(news.clone());
        self.host.handle(Event::Action(Action::Teacher(news)));
        self.host.stale = was_stale || concerned;
        concerned
    }

    fn handle(&mut self, event: Event) {
        let effects = match event {
            _ if self.leaving => return,
            Event::Several(events) => {
                if crate::memory::is_class_tight() {
                    self.room.make_room();
                }
                self.listen();
                return events.into_iter().for_each(|event| self.handle(event));
            }
            Event::Flushed => return self.unflushed -= 1,
            Event::Resize(_) => {
                self.screen.forget();
                self.host.handle(event)
            }
            _ => self.host.handle(event),
        };
        for effect in effects {
            match effect {
                Effect::Quit => self.leaving = true,
                Effect::Redraw => self.screen.forget(),
                Effect::Mouse(on) => {
                    self.pending =
                        self.pending.replace(host::mouse_reporting(!on), "") + host::mouse_reporting(on)
                }
                Effect::File(_) => self.host.app.notice = Some(Notice::Fault(msg!("class-no-files").into())),
                Effect::Class(ClassEffect::Vote(poll, answer)) => self.room.vote(&self.name, poll, answer),
                Effect::Class(_) | Effect::Suspend => {}
            }
        }
    }

    fn draw(&mut self) {
        let (app, size): (&App, _) = (&self.host.app, self.host.size);
        let cells = match self.heard.as_ref().filter(|_| app.mirrors_teacher() && !app.mouse) {
            Some(news) => {
                let mirror = self
                    .mirror
                    .take()
                    .filter(|mirror| mirror.suits(size, app.profile))
                    .unwrap_or_else(|| self.room.mirror(size, app.profile));
                self.host.stale = false;
                self.mirror.insert(mirror).frame(&self.host.app, news)
            }
            None => Arc::new(self.host.frame()),
        };
        self.room.note(&self.name, &self.host.app);
        let bytes = std::mem::take(&mut self.pending) + &self.screen.update(cells);
        if !bytes.is_empty() {
            self.leaving |= self.frames.send(bytes).is_err();
            self.unflushed += 1;
        }
    }
}
