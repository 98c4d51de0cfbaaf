//! A cap on bytes a second: of the pictures that a whole room is sent, or of what a student adds to the record.

use crate::sync::locked;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// It leaves room on a network of 100 Mbit/s.
const PICTURE_BYTES_PER_SECOND: f64 = 10e6;
/// As when the teacher opens a new chart.
const MAX_BURST_OF_PICTURES: Duration = Duration::from_secs(1);

/// Those who ask take their turns in that order.
pub struct Bandwidth {
    bytes_per_second: f64,
    /// What was not used for this long may be used at once.
    max_burst: Duration,
    /// When all that has been granted would have gone, at the steady rate.
    used_until: Mutex<Option<Instant>>,
}

impl Bandwidth {
    pub fn new(bytes_per_second: f64, max_burst: Duration) -> Self {
        Self { bytes_per_second, max_burst, used_until: Mutex::default() }
    }

    pub fn of_pictures() -> Self {
        Self::new(PICTURE_BYTES_PER_SECOND, MAX_BURST_OF_PICTURES)
    }

    /// How long `bytes` must wait.
    pub fn reserve(&self, bytes: usize, now: Instant) -> Duration {
        let mut used_until = locked(&self.used_until);
        let begins = used_until.map_or(now, |until| until.max(now));
        let ends = begins + Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
        *used_until = Some(ends);
        (ends - now).saturating_sub(self.max_burst)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_one_seconds_worth_frames_go_at_the_steady_rate() {
        let bandwidth = Bandwidth::of_pictures();
        let now = Instant::now();
        let waits = [0; 4].map(|_| bandwidth.reserve(5_000_000, now).as_millis());
        assert_eq!(waits, [0, 0, 500, 1000]);
    }

    #[test]
    fn a_quiet_minute_saves_up_no_more_than_a_second() {
        let bandwidth = Bandwidth::of_pictures();
        let now = Instant::now();
        bandwidth.reserve(1, now);
        assert_eq!(bandwidth.reserve(20_000_000, now + Duration::from_secs(60)).as_millis(), 1000);
    }
}
