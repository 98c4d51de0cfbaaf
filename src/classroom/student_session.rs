//! One student's app, on a thread of its own, so that nothing it does can hold up or bring down another.

use super::TIME_TO_CLOSE;
use super::minutes::{self, Pace};
use super::occupant::{Departure, Occupant};
use super::room::{Published, Room};
use super::seating::Belongings;
use super::shared_frame::SharedFrame;
use crate::app::{
    Action, App, ClassEffect, Effect, Role, SavedCopy, StudentNews, TerminalProfile, Vote, Work,
};
use crate::cancel::CancelToken;
use crate::host::{self, ENTER, Event, Host, LEAVE, Link, Output, Priority, Rendered, Runtime, Window};
use crate::message::{Locale, Message};
use crate::{memory, msg};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc::UnboundedSender, oneshot};

/// Then the greeting gives its line back to the keys.
const TIME_TO_READ_GREETING: Duration = Duration::from_secs(30);

/// A student's terminal, and the ways to it and from it.
pub struct Terminal {
    pub profile: TerminalProfile,
    pub window: Window,
    pub events: Receiver<Event>,
    /// It holds one frame at most, since the next is only made when the last has gone.
    pub frames: UnboundedSender<Output>,
    /// It is dropped when the session ends.
    pub open: oneshot::Sender<()>,
}

pub struct StudentSession {
    room: Arc<Room>,
    occupant: Arc<Occupant>,
    frames: UnboundedSender<Output>,
    has_sent_a_frame: bool,
    heard: Option<Published>,
    shared_frame: Option<Arc<SharedFrame>>,
    greeted: Option<Instant>,
    /// False while the student has done nothing but follow since the room last heard of them.
    has_news: bool,
    /// A copy of theirs that could not be built again, and stays in the record.
    unbuilt: Option<SavedCopy>,
    pace: Pace,
}

impl StudentSession {
    /// Seats a student, or says why not.
    pub fn open(room: &Arc<Room>, occupant: &Arc<Occupant>, terminal: Terminal) -> Result<(), Message> {
        // In a pool of its own, the loops that it starts stay on its thread, and so does a fault in them.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(1).thread_name(|_| host::STUDENT_THREAD.into());
        let pool = pool.panic_handler(drop).build().map_err(|_| msg!("class-busy"))?;
        let belongings = room.change_seating(|seating| seating.enter(occupant))?;
        let session = Self::new(room, occupant, &terminal);
        let runtime = Runtime::new(Priority::Student, occupant.post.clone());
        pool.spawn(move || session.serve(belongings, terminal, &runtime));
        Ok(())
    }

    fn new(room: &Arc<Room>, occupant: &Arc<Occupant>, terminal: &Terminal) -> Self {
        Self {
            room: room.clone(),
            occupant: occupant.clone(),
            frames: terminal.frames.clone(),
            has_sent_a_frame: false,
            heard: None,
            shared_frame: None,
            greeted: None,
            has_news: true,
            unbuilt: None,
            pace: Pace::default(),
        }
    }

    fn serve(mut self, belongings: Belongings, terminal: Terminal, runtime: &Runtime) {
        let Terminal { profile, window, events, frames: _, open: _open } = terminal;
        let served = panic::catch_unwind(AssertUnwindSafe(|| {
            let app = self.app_with(belongings, profile, None);
            let mut host = Host::new(app, window, runtime.clone());
            let exchange = host::serve(&mut host, &mut self, &events).exchange;
            self.report(host.app(), Urgency::Now);
            (exchange, host.app().profile().locale())
        }));
        if served.is_err() {
            self.occupant.dismiss(Departure::Fault);
        }
        // The place is freed first, for a student whose link has dropped and who is coming straight back.
        self.room.change_seating(|seating| seating.leave(&self.occupant));
        let Ok((mut exchange, locale)) = served else { return self.say_goodbye(profile.locale()) };
        exchange.take_leave(&mut self);
        self.say_goodbye(locale);
        // The terminal is restored by now, and only hanging up waits. A class that is ending cannot wait long.
        let is_ending = self.occupant.departure() == Departure::ClassEnded;
        exchange.await_replies(
            &events,
            &*runtime.clock,
            if is_ending { TIME_TO_CLOSE / 2 } else { host::LAST_REPLY_PATIENCE },
        );
    }

    fn say_goodbye(&self, locale: Locale) {
        let bytes = format!("{LEAVE}{}\r\n", locale.say(&self.occupant.departure().words()));
        let _ = self.frames.send(Output { bytes, has_pictures: false });
    }

    /// `as_guest` is what they have done under another name.
    fn app_with(&mut self, belongings: Belongings, profile: TerminalProfile, as_guest: Option<Work>) -> App {
        let Belongings { at_hand, saved, progress, vote, is_claiming } = belongings;
        let library = &self.room.library;
        let (work, unbuilt) = match at_hand {
            Some(work) => (Work::clone(&work), None),
            None if saved.copy.is_none() => saved.restore(library),
            None => Priority::Student
                .run(&CancelToken::default(), 0, || saved.restore(library))
                .unwrap_or_default(),
        };
        self.unbuilt = unbuilt;
        let has_two_copies =
            work.session().is_some() && as_guest.as_ref().is_some_and(|guest| guest.session().is_some());
        let work = match as_guest {
            Some(as_guest) => work.joined_with(as_guest),
            None => work,
        };

        let mut greeting = Vec::new();
        let login = self.occupant.login();
        if is_claiming {
            greeting.push(msg!("class-claiming", name = &login, wanted = &self.occupant.wanted));
        } else if login != self.occupant.wanted || self.heard.is_some() {
            greeting.push(msg!("class-named", name = &login));
        }
        greeting.extend(has_two_copies.then(|| msg!("class-two-copies")));
        greeting.extend(self.unbuilt.is_some().then(|| msg!("class-copy-not-built")));
        greeting.push(if self.room.is_recorded {
            msg!("class-recorded")
        } else {
            msg!("class-not-recorded")
        });

        let mut app = self.room.newcomer.clone();
        app.set_profile(profile);
        app.resume(work, progress, vote);
        app.greet(greeting);
        self.greeted = Some(Instant::now());
        self.heard = None;
        self.has_news = true;
        app
    }

    /// Tells the room, and so the record, where the student stands.
    fn report(&mut self, app: &App, urgency: Urgency) {
        let is_following = app.role() == Some(Role::Following);
        self.has_news = !is_following;
        let work = app.work();
        let now = Instant::now();
        let mut saved =
            (self.pace.is_due(now) || urgency == Urgency::Now).then(|| work.saved(&self.room.library));
        if let (Some(saved), Some(unbuilt)) = (&mut saved, &self.unbuilt) {
            saved.keep(unbuilt.clone());
        }
        let login = self.occupant.login();
        let written = self.room.change_seating(|seating| {
            let place = seating.place_of(&self.occupant)?;
            place.is_following = is_following;
            place.work = Some(Arc::new(work));
            place.has_unbuilt_copy = self.unbuilt.is_some();
            minutes::note_progress(&mut seating.record, &login, app.progress());
            Some(minutes::note_work(&mut seating.record, &login, saved?))
        });
        if let Some(bytes) = written {
            self.pace.spend(bytes, !is_following && app.session().is_playing(), now);
        }
    }

    fn change_places_if_admitted(&mut self, host: &mut Host) -> bool {
        if !self.occupant.take_admission() {
            return false;
        }
        self.report(host.app(), Urgency::Now);
        let Some(belongings) = self.room.change_seating(|seating| seating.recognize(&self.occupant)) else {
            return false;
        };
        host.replace_app(self.app_with(belongings, host.app().profile(), Some(host.app().work())));
        true
    }

    /// Says whether the screen changes.
    fn hear_the_teacher(&mut self, host: &mut Host) -> bool {
        let Some(latest) = self.room.latest() else { return false };
        let before = self.heard.replace(latest.clone());
        if before.as_ref().is_some_and(|before| before.number == latest.number) {
            return false;
        }
        let is_following = host.app().role() == Some(Role::Following);
        let is_concerned =
            before.is_none_or(|before| latest.broadcast.concerns_everyone_since(&before.broadcast));
        self.has_news |= is_concerned;
        host.hear(Action::Broadcast(latest.broadcast));
        is_following || is_concerned
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Urgency {
    AtItsPace,
    Now,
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

    fn perform(&mut self, effect: Effect, host: &mut Host) {
        match effect {
            Effect::Class(ClassEffect::Vote { poll, answer }) => {
                let outcome =
                    self.room.change_seating(|seating| seating.vote(&self.occupant, Vote { poll, answer }));
                if let Err(counted) = outcome {
                    host.hear(Action::ForStudent(StudentNews::VoteTooLate(counted)));
                }
            }
            Effect::Class(ClassEffect::RaiseHand(is_raised)) => self.room.change_seating(|seating| {
                if let Some(place) = seating.place_of(&self.occupant) {
                    place.is_hand_raised = is_raised;
                }
            }),
            _ => {}
        }
    }

    fn deadline(&self) -> Option<Instant> {
        self.pace
            .deadline()
            .into_iter()
            .chain(self.greeted.map(|greeted| greeted + TIME_TO_READ_GREETING))
            .min()
    }

    fn catch_up(&mut self, host: &mut Host) -> bool {
        if self.pace.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            self.report(host.app(), Urgency::AtItsPace);
        }
        let has_moved = self.change_places_if_admitted(host);
        let has_read = self.greeted.take_if(|greeted| greeted.elapsed() >= TIME_TO_READ_GREETING).is_some();
        if has_read {
            host.hear(Action::GreetingIsOver);
        }
        self.hear_the_teacher(host) || has_moved || has_read
    }

    fn before_input(&mut self, host: &mut Host) {
        self.occupant.note_key();
        self.has_news = true;
        if memory::is_class_tight() {
            self.room.seating().keep_work_of_the_latest(0);
        }
        // A copy is taken of the teacher's very latest.
        self.hear_the_teacher(host);
    }

    fn publish(&mut self, app: &App) {
        if self.has_news || app.role() != Some(Role::Following) {
            self.report(app, Urgency::AtItsPace);
        }
    }

    fn frame(&mut self, host: &mut Host) -> Arc<Rendered> {
        let app = host.app();
        let (Some(heard), Some(mirror)) = (&self.heard, app.mirror_of_teacher()) else {
            return Arc::new(host.frame());
        };
        let shared = match self.shared_frame.take() {
            Some(shared) if shared.suits(host.size(), &mirror) => shared,
            _ => self.room.shared_frame(host.size(), mirror),
        };
        let frame = shared.frame(app, heard.number);
        host.show_frame_of(shared.worker());
        self.shared_frame = Some(shared);
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::super::library::Library;
    use super::super::seating::Seating;
    use super::*;
    use crate::app::class_testing::Pair;
    use crate::host::{Clock, Mailbox};
    use crate::record::{Ledger, Provenance, Record};
    use std::sync::atomic::{AtomicU32, Ordering};

    /// An hour passes with each look at it. It fails when there is nothing more to wait for.
    struct FailingClock(Instant, AtomicU32);

    impl Clock for FailingClock {
        fn now(&self) -> Instant {
            self.0 + self.1.fetch_add(1, Ordering::Relaxed) * Duration::from_secs(3_600)
        }

        fn sleep(&self, _: Duration) {}

        fn wait(&self, events: &Receiver<Event>, _: Option<Instant>) -> Option<Event> {
            Some(events.try_recv().expect("a fault in a student's thread"))
        }
    }

    #[test]
    fn a_fault_restores_the_terminal_frees_the_name_and_keeps_the_copy_put_by() {
        let seating = Seating::new(Record::new(Ledger::default()).0, 5, true);
        let room =
            Arc::new(Room::new(&Pair::new().teacher.app, seating, Library::new(&Ledger::default()), true));
        let origin = Provenance { address: [192, 0, 2, 1].into(), key: None };
        let Mailbox { post, events } = Mailbox::default();
        let ana = Occupant::new("ana".into(), origin.clone(), post.clone(), None);
        let (frames, mut sent) = tokio::sync::mpsc::unbounded_channel();
        let window = Window::new([80, 24], [0; 2]);
        let terminal = Terminal {
            profile: TerminalProfile::default(),
            window,
            events,
            frames,
            open: oneshot::channel().0,
        };
        post(Event::bytes(b"  "));
        let clock = Arc::new(FailingClock(Instant::now(), AtomicU32::new(0)));
        let runtime = Runtime { clock, ..Runtime::new(Priority::Student, post.clone()) };
        let belongings = room.seating().enter(&ana).unwrap();
        StudentSession::new(&room, &ana, &terminal).serve(belongings, terminal, &runtime);

        let last = std::iter::from_fn(|| sent.try_recv().ok()).last().unwrap().bytes;
        assert_eq!(last, format!("{LEAVE}{}\r\n", Locale::default().say(&Departure::Fault.words())));
        let again = Occupant::new("ana".into(), origin, post, None);
        let work = room.seating().enter(&again).unwrap().saved.restore(&room.library).0;
        assert_eq!(again.login(), "ana");
        assert_eq!(work.presence(), crate::app::Presence::Following);
        assert_eq!(work.session().unwrap().destination().cursor, 4);
    }
}
