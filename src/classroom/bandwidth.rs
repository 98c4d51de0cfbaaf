//! The cap on the bytes of pictures that a whole room is sent.

use crate::sync::locked;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// It leaves room on a network of 100 Mbit/s.
const BYTES_PER_SECOND: f64 = 10e6;
/// What was not used for this long may be used at once, as when the teacher opens a new chart.
const MAX_BURST: Duration = Duration::from_secs(1);

/// Frames take their turns in the order of asking.
#[derive(Default)]
pub struct Bandwidth {
    /// When all that has been granted would have gone, at the steady rate.
    used_until: Mutex<Option<Instant>>,
}

impl Bandwidth {
    /// How long a frame of `bytes` must wait.
    pub fn reserve(&self, bytes: usize, now: Instant) -> Duration {
        let mut used_until = locked(&self.used_until);
        let begins = used_until.map_or(now, |until| until.max(now));
        let ends = begins + Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        *used_until = Some(ends);
        (ends - now).saturating_sub(MAX_BURST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_one_seconds_worth_frames_go_at_the_steady_rate() {
        let bandwidth = Bandwidth::default();
        let now = Instant::now();
        let waits = [0; 4].map(|_| bandwidth.reserve(5_000_000, now).as_millis());
        assert_eq!(waits, [0, 0, 500, 1000]);
    }

    #[test]
    fn a_quiet_minute_saves_up_no_more_than_a_second() {
        let bandwidth = Bandwidth::default();
        let now = Instant::now();
        bandwidth.reserve(1, now);
        assert_eq!(bandwidth.reserve(20_000_000, now + Duration::from_secs(60)).as_millis(), 1000);
    }
}
