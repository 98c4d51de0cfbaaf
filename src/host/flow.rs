//! Keeps frames from piling up on the way to a terminal, and notices a link that is too slow for pictures.
//!
//! The buffers of TCP and SSH take megabytes without a word. So a frame with pictures ends with a question,
//! whose answer shows that the terminal has got that far.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// With more than either on the way, no further frame is made.
const MAX_UNCONFIRMED_BYTES: usize = 16 << 10;
const MAX_UNCONFIRMED_FRAMES: usize = 3;
/// A frame that takes longer, beyond the link's round trip, is slow.
const MAX_PROMPT_DELAY: Duration = Duration::from_millis(300);
/// Slow frames in a row may take this long together.
const MAX_LATENESS: Duration = Duration::from_secs(2);
/// After this, an answer is taken to be lost.
const CONFIRMATION_PATIENCE: Duration = Duration::from_secs(20);

/// What tells that a frame has arrived.
#[derive(Clone, Copy, PartialEq)]
pub enum Receipt {
    /// The terminal's answer.
    Answer,
    /// The link has taken it, which is all that can be known of a terminal that does not answer.
    Flush,
}

struct SentPictures {
    at: Instant,
    bytes: usize,
    receipt: Receipt,
}

#[derive(Default)]
pub struct Flow {
    /// Frames that the link has been handed, and has not yet taken.
    unflushed: usize,
    unconfirmed: VecDeque<SentPictures>,
    last_confirmed: Option<Instant>,
    /// The shortest that has been seen.
    round_trip: Option<Duration>,
    lateness: Duration,
}

impl Flow {
    pub fn sent(&mut self) {
        self.unflushed += 1;
    }

    pub fn sent_pictures(&mut self, bytes: usize, receipt: Receipt, now: Instant) {
        self.unconfirmed.push_back(SentPictures { at: now, bytes, receipt });
    }

    pub fn flushed(&mut self, now: Instant) {
        self.unflushed = self.unflushed.saturating_sub(1);
        self.confirm(Receipt::Flush, now);
    }

    pub fn confirm(&mut self, receipt: Receipt, now: Instant) {
        let Some(sent) = self.unconfirmed.pop_front_if(|sent| sent.receipt == receipt) else { return };
        // The time spent behind an earlier frame is that one's.
        let began = self.last_confirmed.map_or(sent.at, |last| last.max(sent.at));
        let delay = (now - began).saturating_sub(self.round_trip.unwrap_or_default());
        self.lateness = if delay > MAX_PROMPT_DELAY { self.lateness + delay } else { Duration::ZERO };
        self.last_confirmed = Some(now);
    }

    /// A short question was answered in this time.
    pub fn note_round_trip(&mut self, time: Duration) {
        self.round_trip = Some(self.round_trip.map_or(time, |shortest| shortest.min(time)));
    }

    pub fn is_flushing(&self) -> bool {
        self.unflushed > 0
    }

    pub fn is_answer_due(&self) -> bool {
        self.unconfirmed.iter().any(|sent| sent.receipt == Receipt::Answer)
    }

    pub fn is_busy(&self) -> bool {
        let bytes: usize = self.unconfirmed.iter().map(|sent| sent.bytes).sum();
        self.is_flushing() || bytes > MAX_UNCONFIRMED_BYTES || self.unconfirmed.len() > MAX_UNCONFIRMED_FRAMES
    }

    pub fn is_too_slow(&self) -> bool {
        self.lateness >= MAX_LATENESS
    }

    /// When to call [`Self::give_up`].
    pub fn deadline(&self) -> Option<Instant> {
        Some(self.unconfirmed.front()?.at + CONFIRMATION_PATIENCE)
    }

    pub fn give_up(&mut self) {
        self.expect_nothing();
        self.lateness = MAX_LATENESS;
    }

    pub fn expect_nothing(&mut self) {
        self.unconfirmed.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames one after another, each answered after so many milliseconds.
    fn after(round_trip: u64, delays: &[u64]) -> Flow {
        let mut flow = Flow::default();
        flow.note_round_trip(Duration::from_millis(round_trip));
        let mut now = Instant::now();
        for delay in delays {
            flow.sent_pictures(1000, Receipt::Answer, now);
            now += Duration::from_millis(*delay);
            flow.confirm(Receipt::Answer, now);
        }
        flow
    }

    #[test]
    fn slow_frames_count_only_in_a_row() {
        assert!(after(0, &[700, 700, 700]).is_too_slow());
        assert!(!after(0, &[700, 700, 20, 700]).is_too_slow());
    }

    #[test]
    fn a_distant_terminal_is_not_a_slow_one() {
        assert!(!after(600, &[700; 20]).is_too_slow());
    }

    #[test]
    fn a_large_frame_holds_back_the_next_until_it_has_arrived() {
        let mut flow = Flow::default();
        let now = Instant::now();
        flow.sent_pictures(2_000, Receipt::Answer, now);
        assert!(!flow.is_busy());
        flow.sent_pictures(50_000, Receipt::Answer, now);
        flow.flushed(now);
        flow.confirm(Receipt::Answer, now);
        assert!(flow.is_busy());
        flow.confirm(Receipt::Answer, now);
        assert!(!flow.is_busy());
    }
}
