//! Bounds how much a student may send, with a token bucket.

use std::time::Instant;

/// Room for a long pasted line.
const MAX_BURST_BYTES: f64 = 16_384.0;
/// Far more than any typist needs, with a terminal's replies on top.
const BYTES_PER_SECOND: f64 = 1_024.0;

pub struct InputRate {
    /// The bytes that could still be sent at `last_input`.
    allowance: f64,
    last_input: Instant,
}

impl Default for InputRate {
    fn default() -> Self {
        Self { allowance: MAX_BURST_BYTES, last_input: Instant::now() }
    }
}

impl InputRate {
    /// Counts `bytes` against the rate, and says whether they are within it.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let now = Instant::now();
        let earned = now.duration_since(self.last_input).as_secs_f64() * BYTES_PER_SECOND;
        self.last_input = now;
        self.allowance = (self.allowance + earned).min(MAX_BURST_BYTES) - bytes as f64;
        self.allowance >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn more_than_a_burst_at_once_is_too_much() {
        assert!(InputRate::default().spend(16_384));
        assert!(!InputRate::default().spend(16_385));
    }

    #[test]
    fn the_allowance_comes_back_with_time() {
        let mut rate = InputRate::default();
        assert!(rate.spend(16_384));
        rate.last_input -= Duration::from_secs(2);
        assert!(rate.spend(2_000));
        assert!(!rate.spend(10_000));
    }
}
