//! The strong Wolfe conditions: the loss falls enough, L(γ) ≤ L(0) + c₁γL′(0), and the slope has
//! flattened enough, |L′(γ)| ≤ c₂|L′(0)|. The rate grows until a bracket holds such a place, and the
//! bracket then shrinks (Nocedal and Wright, 2006, section 3.5).

use super::slopes::{GROWTH, LineSample, MAX_RATE, RateBracket, Slopes};
use super::{SearchLine, Stop};
use crate::descent::DIVERGED;
use crate::real::Real;

/// Stricter than the c₁ = 1e-4 that is promised: a leap onto a plateau gains far less than its slope
/// foretold, and yet would meet that.
const DECREASE: f64 = 0.1;
/// c₂
const FLATTENING: f64 = 0.9;
/// A step of unknown scale begins by moving no parameter by more than this share of itself.
const FIRST_MOVE: f64 = 0.1;
/// As a share of the rate.
const MIN_WIDTH: f64 = 1e-9;
const MAX_TRIALS: usize = 400;

pub fn search<R: Real>(slopes: &mut Slopes<R, impl SearchLine<R>>, guess: f64) -> Result<f64, Stop> {
    let origin = slopes.origin;
    let rounding = slopes.rounding();
    let mut rate = guess;
    if slopes.line.is_unscaled() {
        rate = rate.min(slopes.rate_that_moves_by(FIRST_MOVE));
    }
    let mut low = origin;
    let mut high = None;
    // Past a kink the slope never flattens; the first fair step beyond it is then taken.
    let mut past_a_kink = None;
    for _ in 0..MAX_TRIALS {
        let sample = slopes.at(rate);
        let falls_enough =
            sample.loss <= origin.loss + DECREASE * sample.predicted_change.min(0.0) + rounding;
        let is_flat_enough = sample.slope.abs() <= FLATTENING * origin.slope.abs();
        if falls_enough && is_flat_enough && sample.moves {
            return Ok(rate);
        }

        if falls_enough && is_on_the_same_slope(&low, &sample, rounding) {
            low = sample;
        } else {
            high = Some(sample);
            if falls_enough && sample.loss < origin.loss && past_a_kink.is_none() {
                past_a_kink = Some(rate);
            }
        }

        rate = match high {
            None if low.loss < -DIVERGED || rate > MAX_RATE => return Err(Stop::Stalled),
            None => GROWTH * rate,
            Some(high) if high.rate - low.rate <= MIN_WIDTH * high.rate || !high.moves => break,
            Some(high) => interpolated(&RateBracket { low, high }),
        };
    }
    match past_a_kink {
        Some(rate) => Ok(rate),
        None if low.loss < origin.loss => Ok(low.rate),
        None => Err(Stop::Stalled),
    }
}

/// Whether the loss falls all the way from `low` to `sample`, and on. If it has fallen far less than either
/// one's slope says, the step has crossed a valley on its way.
fn is_on_the_same_slope(low: &LineSample, sample: &LineSample, rounding: f64) -> bool {
    let change_at_gentler_slope = (sample.rate - low.rate) * low.slope.max(sample.slope);
    let has_kept_falling = sample.loss <= low.loss + 0.5 * change_at_gentler_slope + rounding;
    sample.slope < 0.0 && (has_kept_falling || !sample.moves)
}

/// The lowest point of the parabola through both losses and the slope at `low`, kept away from the ends.
fn interpolated(bracket: &RateBracket) -> f64 {
    const MIN_SHARE: f64 = 0.1;
    const MAX_SHARE: f64 = 0.6;
    let RateBracket { low, high } = bracket;
    let width = bracket.width();
    let share = -0.5 * low.slope * width / (high.loss - low.loss - low.slope * width);
    if share > 0.0 && share < MAX_SHARE { low.rate + share.max(MIN_SHARE) * width } else { bracket.midway() }
}
