//! Turns time into steps while a run plays.

use super::FRAME_INTERVAL;
use std::time::{Duration, Instant};

/// After a longer pause of the whole process, the lost time is not made up.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
const MIN_PERIOD_SECONDS: f64 = 1e-9;
const MAX_PERIOD_SECONDS: f64 = 3600.0;

#[derive(Default)]
pub struct Timer {
    /// When the last step was due. None while the timer is stopped.
    last_tick: Option<Instant>,
}

#[derive(Debug, PartialEq)]
pub struct Tick {
    /// How many steps are due now.
    pub steps: u32,
    /// When to look again.
    pub next: Instant,
}

impl Timer {
    pub fn stop(&mut self) {
        self.last_tick = None;
    }

    /// `speed` is in steps a second.
    pub fn tick(&mut self, now: Instant, speed: f64) -> Tick {
        let period = Duration::from_secs_f64((1.0 / speed).clamp(MIN_PERIOD_SECONDS, MAX_PERIOD_SECONDS));
        let mut last_tick = self.last_tick.unwrap_or(now);
        let elapsed = now.duration_since(last_tick).min(period.max(MAX_CATCH_UP));
        // The small term keeps a whole number of periods from being rounded down.
        let steps = (elapsed.div_duration_f64(period) + 1e-6) as u32;
        last_tick += period * steps;
        if now.duration_since(last_tick) >= period {
            last_tick = now;
        }
        self.last_tick = Some(last_tick);
        // Steps that come faster than frames are taken several at a time.
        let earliest = if period < FRAME_INTERVAL { now + FRAME_INTERVAL } else { now };
        Tick { steps, next: earliest.max(last_tick + period) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    fn started(speed: f64) -> (Timer, Instant) {
        let mut timer = Timer::default();
        let start = Instant::now();
        assert_eq!(timer.tick(start, speed).steps, 0);
        (timer, start)
    }

    #[test]
    fn a_late_tick_does_not_put_off_the_next() {
        let (mut timer, start) = started(10.0);
        assert_eq!(
            timer.tick(start + 130 * MILLISECOND, 10.0),
            Tick { steps: 1, next: start + 200 * MILLISECOND }
        );
    }

    #[test]
    fn fast_steps_come_a_frame_at_a_time() {
        let (mut timer, start) = started(1000.0);
        let now = start + 33 * MILLISECOND;
        assert_eq!(timer.tick(now, 1000.0), Tick { steps: 33, next: now + FRAME_INTERVAL });
    }

    #[test]
    fn a_long_pause_is_not_made_up() {
        let (mut timer, start) = started(20.0);
        let now = start + 60_000 * MILLISECOND;
        assert_eq!(timer.tick(now, 20.0), Tick { steps: 5, next: now + 50 * MILLISECOND });
    }
}
