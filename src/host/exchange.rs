//! All that is said to one terminal and heard from it: frames, questions, replies and keys.

use super::flow::{Flow, Receipt};
use super::input::{Decoder, Expectation, Reply};
use super::inquiry::{Inquiry, READY_QUESTION};
use super::runtime::Clock;
use super::screen::{REPORT_FOCUS, Screen, mouse_reporting};
use super::{Event, Link, Rendered, Window};
use crate::app::{Action, TerminalReport};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// How long after a question a terminal that has never spoken may still do so.
const FIRST_REPLY_PATIENCE: Duration = Duration::from_secs(1);
/// How long one that has spoken is waited for on leaving.
pub const LAST_REPLY_PATIENCE: Duration = Duration::from_secs(5);

/// Bytes for a terminal.
pub struct Output {
    pub bytes: String,
    pub has_pictures: bool,
}

pub struct Exchange {
    window: Window,
    screen: Screen,
    decoder: Decoder,
    inquiry: Inquiry,
    flow: Flow,
    last_asked: Option<Instant>,
    has_asked_for_receipts: bool,
    /// Whether the link has yet to take what [`Self::take_leave`] handed it.
    is_leave_unsent: bool,
    /// What the app has been told.
    report: TerminalReport,
    /// It happens once. A viewer who then asks for pixels again gets them.
    has_fallen_back: bool,
    /// Whether the terminal reports the mouse, if that is known.
    mouse_reported: Option<bool>,
    is_focus_reported: bool,
}

impl Exchange {
    pub(super) fn new(window: Window, may_ask: bool) -> Self {
        let mut inquiry = Inquiry::default();
        if may_ask {
            inquiry.begin();
        }
        Self {
            window,
            screen: Screen::default(),
            decoder: Decoder::default(),
            inquiry,
            flow: Flow::default(),
            last_asked: None,
            has_asked_for_receipts: false,
            is_leave_unsent: false,
            report: TerminalReport::default(),
            has_fallen_back: false,
            mouse_reported: Some(false),
            is_focus_reported: false,
        }
    }

    /// A frame is only made once the link has room, so a slow link gets fewer, and keys never wait for it.
    pub(super) fn is_busy(&self) -> bool {
        self.flow.is_busy()
    }

    pub(super) fn has_questions(&self) -> bool {
        self.inquiry.has_questions()
    }

    fn is_reply_due(&self) -> bool {
        self.inquiry.is_waiting() || self.flow.is_answer_due()
    }

    fn expectation(&self, now: Instant) -> Expectation {
        let is_just_asked = self.last_asked.is_some_and(|asked| now < asked + 2 * FIRST_REPLY_PATIENCE);
        if self.is_reply_due() && self.inquiry.has_spoken {
            Expectation::Certain
        } else if self.is_reply_due() && is_just_asked {
            Expectation::Possible
        } else {
            Expectation::None
        }
    }

    /// None if the terminal is up to date.
    pub(super) fn output(&mut self, frame: &Rendered, uses_mouse: bool, clock: &dyn Clock) -> Option<Output> {
        let mut bytes = String::new();
        if self.mouse_reported != Some(uses_mouse) {
            bytes += mouse_reporting(uses_mouse);
            self.mouse_reported = Some(uses_mouse);
        }
        // xterm keeps only its latest images, and loses the rest when its window is hidden.
        if self.inquiry.is_xterm() && frame.images().is_some() && !self.is_focus_reported {
            bytes += REPORT_FOCUS;
            self.is_focus_reported = true;
        }
        if let Some(questions) = self.inquiry.take_questions() {
            bytes += &questions;
            self.last_asked = Some(clock.now());
        }
        let has_pictures = self.screen.update(frame, &mut bytes);
        // The time taken to draw and encode is not the link's.
        let now = clock.now();
        if has_pictures && self.inquiry.confirms {
            bytes += READY_QUESTION;
            self.has_asked_for_receipts = true;
            self.flow.sent_pictures(bytes.len(), Receipt::Answer, now);
        } else if has_pictures {
            self.flow.sent_pictures(bytes.len(), Receipt::Flush, now);
        }
        if bytes.is_empty() {
            return None;
        }
        self.flow.sent();
        Some(Output { bytes, has_pictures })
    }

    pub(super) fn flushed(&mut self, now: Instant) {
        self.flow.flushed(now);
        self.is_leave_unsent &= self.flow.is_flushing();
    }

    /// Takes in the replies among `bytes`, and returns what the viewer did.
    pub(super) fn read(&mut self, bytes: &[u8], now: Instant) -> Vec<Event> {
        let decoded = self.decoder.read(bytes, now);
        for reply in decoded.replies {
            if reply == Reply::Ready {
                self.flow.confirm(Receipt::Answer, now);
            }
            if let (Reply::Attributes { .. }, Some(asked)) = (&reply, self.last_asked) {
                self.flow.note_round_trip((now - asked).min(FIRST_REPLY_PATIENCE));
            }
            self.inquiry.hear(reply);
        }
        decoded.events
    }

    /// When [`Self::expire`] next has something to do.
    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.decoder.deadline(self.expectation(now)).into_iter().chain(self.flow.deadline()).min()
    }

    /// Stops waiting for what is overdue. Returns the keys that were held back until now.
    pub(super) fn expire(&mut self, now: Instant) -> Vec<Event> {
        let has_passed = |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= now);
        if has_passed(self.flow.deadline()) {
            self.flow.give_up();
        }
        if !has_passed(self.decoder.deadline(self.expectation(now))) {
            return Vec::new();
        }
        // If that was an answer, each later one would be taken for that of the frame before.
        self.flow.expect_nothing();
        self.decoder.give_up()
    }

    /// What the app has yet to be told of its terminal.
    pub(super) fn take_news(&mut self) -> Option<Action> {
        if let Some(report) = self.inquiry.report(self.window)
            && report != self.report
        {
            self.report = report;
            return Some(Action::Terminal(report));
        }
        if self.flow.is_too_slow() && !self.has_fallen_back {
            self.has_fallen_back = true;
            return Some(Action::SlowLink);
        }
        None
    }

    pub(super) fn resize(&mut self, window: Window) {
        self.inquiry.resize(self.window, window);
        self.window = window;
        // A terminal may crop or reflow what it shows, even if it ends at the same size.
        self.screen.forget();
    }

    /// Others have had the terminal, so nothing is known of what it shows.
    pub(super) fn forget(&mut self) {
        self.screen.forget();
        self.mouse_reported = None;
    }

    /// What was sent while the process was suspended never arrived.
    pub(super) fn resume(&mut self) {
        self.is_focus_reported = false;
        self.flow.expect_nothing();
    }

    /// Removes the pictures. The replies that are on their way must then be awaited, or the shell gets them.
    pub fn take_leave(&mut self, link: &mut impl Link) {
        let mut bytes = String::new();
        self.screen.remove_pictures(&mut bytes);
        // Answers come in order, so once this one has come, no other is left.
        if self.has_asked_for_receipts {
            bytes += self.inquiry.last_question();
        }
        self.is_leave_unsent = !bytes.is_empty() && link.send(Output { bytes, has_pictures: false });
        if self.is_leave_unsent {
            self.flow.sent();
        }
    }

    /// Waits no longer than `patience`. Returns the other events that came meanwhile.
    pub fn await_replies(
        &mut self,
        events: &Receiver<Event>,
        clock: &dyn Clock,
        patience: Duration,
    ) -> Vec<Event> {
        let last_chance = clock.now() + patience;
        let mut others = Vec::new();
        while self.inquiry.is_waiting() || self.is_leave_unsent {
            let deadline = match self.last_asked {
                Some(asked) if !self.inquiry.has_spoken => last_chance.min(asked + FIRST_REPLY_PATIENCE),
                _ => last_chance,
            };
            if deadline <= clock.now() {
                break;
            }
            match clock.wait(events, Some(deadline)) {
                Some(Event::Bytes { bytes, at }) => others.push(Event::Input(self.read(&bytes, at))),
                Some(Event::Flushed) => self.flushed(clock.now()),
                Some(Event::Closed) => {
                    others.push(Event::Closed);
                    break;
                }
                other => others.extend(other),
            }
        }
        others
    }
}
