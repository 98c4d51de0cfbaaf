//! The one loop that serves a viewer, at the local terminal or over SSH.

use super::exchange::{Exchange, LAST_REPLY_PATIENCE, Output};
use super::{Event, FRAME_INTERVAL, Host, Rendered};
use crate::app::{Action, App, ClassNews, Effect};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// What lies between the loop and a viewer.
pub trait Link {
    /// The shortest time between frames that the viewer is waiting for.
    const URGENT_INTERVAL: Duration;
    /// Whether all that the terminal sends comes as [`Event::Bytes`], so that it can be asked questions.
    const READS_REPLIES: bool = true;
    const CAN_SUSPEND: bool = false;

    /// Hands bytes on without waiting. [`Event::Flushed`] follows once they are taken up.
    /// False if the viewer has gone.
    fn send(&mut self, output: Output) -> bool;

    /// Does what only this kind of host can. The loop itself quits and redraws.
    fn perform(&mut self, effect: Effect, host: &mut Host);

    /// Brings the app up to date with others, and says whether its screen changes with that.
    fn catch_up(&mut self, _host: &mut Host) -> bool {
        false
    }

    /// When [`Self::catch_up`] is next to be called, though nothing else happens.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// The viewer has typed something, which is yet to be handled.
    fn before_input(&mut self, _host: &mut Host) {}

    /// The app has changed. This is called even when the link is too slow for a frame.
    fn publish(&mut self, _app: &App) {}

    /// What is sent from now on is for the terminal that [`Event::NewTerminal`] has told of.
    fn change_terminal(&mut self) {}

    fn frame(&mut self, host: &mut Host) -> Arc<Rendered> {
        Arc::new(host.frame())
    }
}

/// What is left when a viewer has quit or gone.
pub struct Parting {
    /// It is to take its leave before the terminal is given back.
    pub exchange: Exchange,
    /// The events that came too late to be handled.
    pub unhandled: Vec<Event>,
}

/// Serves the viewer until they quit or are gone.
pub fn serve<L: Link>(host: &mut Host, link: &mut L, events: &Receiver<Event>) -> Parting {
    let clock = host.runtime.clock.clone();
    let exchange = Exchange::new(host.window, L::READS_REPLIES && host.app().profile().may_be_asked());
    let mut state = EventLoop {
        host,
        link,
        events,
        exchange,
        freshness: Freshness::Urgent,
        last_frame: None,
        last_published: None,
        is_published: false,
        unhandled: None,
    };
    loop {
        let deadline = state.turn(clock.now());
        if state.unhandled.is_none() {
            // All that is waiting is taken together, to be drawn once.
            let first = clock.wait(events, deadline);
            state.handle_all(first.into_iter().chain(events.try_iter()).collect());
        }
        if let Some(unhandled) = state.unhandled {
            return Parting { exchange: state.exchange, unhandled };
        }
    }
}

/// How the last frame compares with the app.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Freshness {
    Current,
    Stale,
    /// Stale, and the viewer is waiting to see what a key did.
    Urgent,
}

struct EventLoop<'a, L> {
    host: &'a mut Host,
    link: &'a mut L,
    events: &'a Receiver<Event>,
    exchange: Exchange,
    freshness: Freshness,
    last_frame: Option<Instant>,
    last_published: Option<Instant>,
    is_published: bool,
    /// Some, once the loop is ending.
    unhandled: Option<Vec<Event>>,
}

impl<L: Link> EventLoop<'_, L> {
    /// Does what is due, and returns when something next will be.
    fn turn(&mut self, now: Instant) -> Option<Instant> {
        let held_back = self.exchange.expire(now);
        self.handle(Event::Input(held_back));
        while let Some(news) = self.exchange.take_news() {
            self.outdate(Freshness::Urgent);
            self.handle(Event::Action(news));
        }
        if self.link.catch_up(self.host) {
            self.outdate(Freshness::Urgent);
        }
        if self.exchange.has_questions() {
            self.freshness = Freshness::Urgent;
        }
        let tick = self.host.run_timer(now);
        if tick.as_ref().is_some_and(|tick| tick.steps > 0) {
            self.outdate(Freshness::Stale);
        }
        let next_frame = self.show(now);
        let deadlines =
            [tick.map(|tick| tick.next), next_frame, self.exchange.deadline(now), self.link.deadline()];
        deadlines.into_iter().flatten().min()
    }

    fn outdate(&mut self, freshness: Freshness) {
        self.freshness = self.freshness.max(freshness);
        self.is_published = false;
    }

    /// Publishes and draws, as far as the pace allows. Returns when a frame that has to wait is due.
    fn show(&mut self, now: Instant) -> Option<Instant> {
        let interval = match self.freshness {
            Freshness::Current => return None,
            Freshness::Stale => FRAME_INTERVAL,
            Freshness::Urgent => L::URGENT_INTERVAL,
        };
        let is_link_busy = self.exchange.is_busy();
        let last = if is_link_busy { self.last_published } else { self.last_frame };
        let due = last.map_or(now, |last| last + interval);
        if now < due {
            // A busy link wakes the loop when it is free, but a class must not wait for that.
            return (!is_link_busy || !self.is_published).then_some(due);
        }
        self.link.publish(self.host.app());
        self.is_published = true;
        self.last_published = Some(now);
        if !is_link_busy {
            self.draw();
            self.last_frame = Some(now);
        }
        None
    }

    fn draw(&mut self) {
        let frame = self.link.frame(self.host);
        self.freshness = Freshness::Current;
        let Some(output) =
            self.exchange.output(&frame, self.host.app().uses_mouse(), &*self.host.runtime.clock)
        else {
            return;
        };
        if !self.link.send(output) {
            self.end();
        }
    }

    fn end(&mut self) {
        self.unhandled.get_or_insert_default();
    }

    fn handle_all(&mut self, events: Vec<Event>) {
        // Replies are taken in first, since a key among the events may have to wait for them.
        let now = self.host.runtime.clock.now();
        let mut others = Vec::new();
        for event in events {
            match event {
                Event::Flushed => self.exchange.flushed(now),
                Event::Bytes { bytes, at } => others.push(Event::Input(self.exchange.read(&bytes, at))),
                other => others.push(other),
            }
        }
        for event in others {
            self.handle(event);
        }
    }

    fn handle(&mut self, event: Event) {
        if let Some(unhandled) = &mut self.unhandled {
            unhandled.push(event);
            return;
        }
        let effects = match event {
            // `handle_all` has taken these in.
            Event::Flushed | Event::Bytes { .. } => return,
            Event::Input(events) if events.is_empty() => return,
            Event::Input(events) => {
                self.outdate(Freshness::Urgent);
                self.link.before_input(self.host);
                for event in events {
                    self.handle(event);
                }
                return;
            }
            Event::Closed => vec![Effect::Quit],
            Event::Focused => vec![Effect::Redraw],
            Event::Resumed => {
                self.exchange.resume();
                vec![Effect::Redraw]
            }
            Event::NewTerminal { window, profile } => {
                self.link.change_terminal();
                self.exchange = Exchange::new(window, L::READS_REPLIES && profile.may_be_asked());
                self.exchange.forget();
                self.host.resize(window);
                self.host.act(Action::Class(ClassNews::TerminalFound(profile)))
            }
            Event::Resize(window) => {
                self.exchange.resize(window);
                self.host.resize(window);
                Vec::new()
            }
            Event::Action(action) => self.host.act(action),
            Event::Mouse { column, row, gesture } => self.host.point(column, row, gesture),
            Event::Wake => self.host.wake(),
        };
        self.outdate(Freshness::Stale);
        for effect in effects {
            self.perform(effect);
        }
    }

    fn perform(&mut self, effect: Effect) {
        let mut meanwhile = Vec::new();
        match effect {
            Effect::Quit => self.end(),
            Effect::Redraw => self.exchange.forget(),
            Effect::Suspend if L::CAN_SUSPEND => {
                self.exchange.take_leave(self.link);
                meanwhile =
                    self.exchange.await_replies(self.events, &*self.host.runtime.clock, LAST_REPLY_PATIENCE);
            }
            Effect::Suspend | Effect::File(_) | Effect::Class(_) => {}
        }
        self.link.perform(effect, self.host);
        self.handle_all(meanwhile);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Key;
    use crate::host::Post;
    use crate::host::screen::mouse_reporting;
    use crate::host::testing::Bench;

    /// A terminal that types `script`, an entry for each time that the app is published.
    struct Recorder {
        post: Post,
        script: Vec<&'static str>,
        is_stalled: bool,
        frames: Vec<String>,
        published_steps: Vec<u64>,
    }

    impl Link for Recorder {
        const URGENT_INTERVAL: Duration = Duration::ZERO;

        fn send(&mut self, output: Output) -> bool {
            self.frames.push(output.bytes);
            if !self.is_stalled {
                (self.post)(Event::Flushed);
            }
            true
        }

        fn perform(&mut self, _: Effect, _: &mut Host) {}

        fn publish(&mut self, app: &App) {
            self.published_steps.push(app.session().cursor());
            if !self.script.is_empty() {
                let keys = self.script.remove(0).chars().map(|c| Key::Char(c).into());
                (self.post)(Event::Input(keys.collect()));
            }
        }
    }

    fn recorder(bench: &Bench, script: &[&'static str]) -> Recorder {
        let post = bench.host.runtime.post.clone();
        Recorder {
            post,
            script: script.to_vec(),
            is_stalled: false,
            frames: Vec::new(),
            published_steps: Vec::new(),
        }
    }

    #[test]
    fn keys_that_come_together_make_one_frame() {
        let mut bench = Bench::new("function=x^2 lr=0.1");
        let mut link = recorder(&bench, &["   "]);
        serve(&mut bench.host, &mut link, &bench.events);
        assert_eq!(link.published_steps, [0, 3]);
        assert_eq!(link.frames.len(), 2);
    }

    #[test]
    fn a_stalled_link_gets_no_more_frames_but_its_class_hears_every_key() {
        let mut bench = Bench::new("function=x^2 lr=0.1");
        let mut link = Recorder { is_stalled: true, ..recorder(&bench, &[" ", " "]) };
        serve(&mut bench.host, &mut link, &bench.events);
        assert_eq!(link.published_steps, [0, 1, 2]);
        assert_eq!(link.frames.len(), 1);
    }

    #[test]
    fn playing_takes_its_time_from_the_clock() {
        let mut bench = Bench::new("function=x^2 lr=0.01 steps=10 speed=2");
        let mut link = recorder(&bench, &["p"]);
        serve(&mut bench.host, &mut link, &bench.events);
        assert_eq!(bench.host.app().session().cursor(), 10);
        assert_eq!(bench.clock.elapsed(), Duration::from_secs(5));
    }

    #[test]
    fn keys_after_quitting_are_not_handled() {
        let mut bench = Bench::new("function=x^2 lr=0.1");
        let mut link = recorder(&bench, &[" q  "]);
        let unhandled = serve(&mut bench.host, &mut link, &bench.events).unhandled;
        assert_eq!(bench.host.app().session().cursor(), 1);
        assert_eq!(unhandled.iter().filter(|event| matches!(event, Event::Action(_))).count(), 2);
    }

    #[test]
    fn the_mouse_is_reported_only_while_it_is_on() {
        let mut bench = Bench::new("function=x^2");
        let mut link = recorder(&bench, &["M", "M"]);
        serve(&mut bench.host, &mut link, &bench.events);
        assert!(link.frames[1].starts_with(mouse_reporting(true)));
        assert!(link.frames[2].starts_with(mouse_reporting(false)));
    }
}
