//! The strong Wolfe conditions: the loss falls enough, L(γ) ≤ L(0) + c₁γL′(0), and the slope has
//! flattened enough, |L′(γ)| ≤ c₂|L′(0)|. The rate grows until a bracket holds such a place, and the
//! bracket then shrinks (Nocedal and Wright, 2006, section 3.5).

use super::slopes::{Sample, Slopes, midway};
use super::{Line, Stop};
use crate::descent::DIVERGED;
use crate::real::Real;

/// Stricter than the c₁ = 1e-4 that is promised: a leap onto a plateau gains far less than its slope
/// foretold, and yet would meet that.
const DECREASE: f64 = 0.1;
/// c₂
const FLATTENING: f64 = 0.9;
/// A step of unknown scale begins by moving no parameter by more than this share of itself.
const MODEST: f64 = 0.1;

pub fn search<R: Real>(slopes: &mut Slopes<R, impl Line<R>>, guess: f64) -> Result<f64, Stop> {
    let origin = slopes.origin;
    let mut rate = if guess > 0.0 { guess } else { 1.0 };
    if slopes.line.is_unscaled() {
        rate = rate.min(slopes.rate_that_moves_by(MODEST));
    }
    let mut low = origin;
    let mut high: Option<Sample> = None;
    // Past a kink the slope never flattens; the first fair step beyond it is then taken.
    let mut past_a_kink = None;
    for _ in 0..400 {
        let sample = slopes.at(rate);
        let is_flatter = sample.slope.abs() <= FLATTENING * origin.slope.abs();
        let falls_enough =
            sample.loss <= origin.loss + DECREASE * sample.promise.min(0.0) + slopes.rounding();
        if falls_enough && is_flatter && sample.moves {
            return Ok(rate);
        }
        // Falling far less than either end's slope says, the step has crossed a valley on its way.
        let least_fall = (sample.rate - low.rate) * low.slope.max(sample.slope);
        let has_kept_falling = sample.loss <= low.loss + 0.5 * least_fall + slopes.rounding();
        if falls_enough && sample.slope < 0.0 && (has_kept_falling || !sample.moves) {
            low = sample;
        } else {
            if falls_enough && sample.loss < origin.loss {
                past_a_kink.get_or_insert(rate);
            }
            high = Some(sample);
        }
        rate = match &high {
            None if low.loss < -DIVERGED || rate > 1e200 => return Err(Stop::Stalled),
            None => 4.0 * rate,
            Some(high) if high.rate - low.rate <= 1e-9 * high.rate || !high.moves => break,
            Some(high) => interpolated(&low, high),
        };
    }
    past_a_kink.or((low.loss < origin.loss).then_some(low.rate)).ok_or(Stop::Stalled)
}

/// The lowest point of the parabola through both losses and the slope at `low`, kept away from the ends.
fn interpolated(low: &Sample, high: &Sample) -> f64 {
    let width = high.rate - low.rate;
    let share = -0.5 * low.slope * width / (high.loss - low.loss - low.slope * width);
    if share > 0.0 && share < 0.6 { low.rate + share.max(0.1) * width } else { midway(low, high) }
}
