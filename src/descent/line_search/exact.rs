//! Finds the nearest place along the step where the slope turns from down to up. The slope, unlike the
//! loss, pins the place to full precision.

use super::slopes::{GROWTH, LineSample, MAX_RATE, RateBracket, Slopes};
use super::{SearchLine, Stop};
use crate::descent::DIVERGED;
use crate::real::Real;

/// How closely the rate is found, as a share of itself.
const PRECISION: f64 = 1e-14;
const MAX_STRIDES: usize = 2_000;
const MAX_NARROWINGS: usize = 600;
/// Losses within so many times their rounding count as equal.
const ROUNDINGS: f64 = 100.0;

/// The share of itself by which the first stride moves a parameter.
const FIRST_STRIDE: f64 = 1e-2;
/// A stride is not shortened below these shares of the first stride, and of the way already gone.
const MIN_STRIDE_OF_FIRST: f64 = 1e-9;
const MIN_STRIDE_OF_RATE: f64 = 1e-4;

pub fn search<R: Real>(slopes: &mut Slopes<R, impl SearchLine<R>>, guess: f64) -> Result<f64, Stop> {
    let bracket = if slopes.line.is_convex() {
        bracket_only_minimum(slopes, guess)?
    } else {
        bracket_first_minimum(slopes)?
    };
    let found = narrow(slopes, bracket);
    // On a kink the bracket closes with the slope as steep as ever, and nothing gained.
    let has_gained = found.loss < slopes.origin.loss || found.slope.abs() < 0.5 * slopes.origin.slope.abs();
    if found.moves && has_gained { Ok(found.rate) } else { Err(Stop::Stalled) }
}

/// Stalls if the loss falls without end.
fn bracket_only_minimum<R: Real>(
    slopes: &mut Slopes<R, impl SearchLine<R>>,
    guess: f64,
) -> Result<RateBracket, Stop> {
    let mut low = slopes.origin;
    let mut high = slopes.at(guess);
    while high.slope < 0.0 {
        low = high;
        high = slopes.at(GROWTH * low.rate);
    }
    if low.loss > -DIVERGED && high.rate < MAX_RATE {
        Ok(RateBracket { low, high })
    } else {
        Err(Stop::Stalled)
    }
}

/// Strides grow while the slopes at their ends account for the fall between them, and shrink where they do
/// not, since a dip could hide there. Stalls if the loss falls without end.
fn bracket_first_minimum<R: Real>(slopes: &mut Slopes<R, impl SearchLine<R>>) -> Result<RateBracket, Stop> {
    let noise = ROUNDINGS * slopes.rounding();
    let mut low = slopes.origin;
    let mut stride = slopes.rate_that_moves_by(FIRST_STRIDE);
    let min_stride = MIN_STRIDE_OF_FIRST * stride;
    for _ in 0..MAX_STRIDES {
        let high = slopes.at(low.rate + stride);
        let can_shrink = high.moves && stride > min_stride.max(MIN_STRIDE_OF_RATE * low.rate);
        if can_shrink && !slopes_account_for_change(&low, &high, stride, noise) {
            stride *= 0.25;
            continue;
        }
        let is_still_falling = high.slope < 0.0 && high.loss <= low.loss + noise;
        if !is_still_falling {
            return Ok(RateBracket { low, high });
        }
        if high.loss < -DIVERGED || high.predicted_change < -DIVERGED {
            return Err(Stop::Stalled);
        }
        low = high;
        stride *= 2.0;
    }
    // A fall that never ends but levels off, as that of eˣ, has been followed far enough.
    Ok(RateBracket { low, high: low })
}

/// Whether the trapezoid rule on the two slopes gives nearly the true change in the loss.
fn slopes_account_for_change(low: &LineSample, high: &LineSample, stride: f64, noise: f64) -> bool {
    const TOLERANCE: f64 = 0.05;
    let expected = 0.5 * (low.slope + high.slope) * stride;
    let allowed = TOLERANCE * (low.slope.abs() + high.slope.abs()) * stride + noise;
    (high.loss - low.loss - expected).abs() <= allowed
}

/// Shrinks `bracket` around the place where the slope is zero, and returns its better end.
fn narrow<R: Real>(slopes: &mut Slopes<R, impl SearchLine<R>>, mut bracket: RateBracket) -> LineSample {
    let noise = ROUNDINGS * slopes.rounding();
    let mut last_width = f64::INFINITY;
    for _ in 0..MAX_NARROWINGS {
        if is_closed(&bracket) {
            break;
        }
        // The secant is exact for a quadratic; bisecting whenever it is slow keeps the bracket shrinking.
        let has_halved = bracket.width() <= 0.5 * last_width;
        let rate = if bracket.high.slope > 0.0 && has_halved { secant(&bracket) } else { bracket.midway() };
        last_width = bracket.width();
        let sample = slopes.at(rate);
        if sample.slope < 0.0 && sample.loss <= slopes.origin.loss + noise {
            bracket.low = sample;
        } else {
            bracket.high = sample;
        }
    }
    let RateBracket { low, high } = bracket;
    let prefers_high = high.slope.abs() < low.slope.abs() || !low.moves;
    if prefers_high && high.loss <= low.loss + noise { high } else { low }
}

fn is_closed(bracket: &RateBracket) -> bool {
    let RateBracket { low, high } = bracket;
    let has_hit_the_bottom = high.slope == 0.0 && high.loss <= low.loss;
    has_hit_the_bottom || bracket.width() <= PRECISION * high.rate || !high.moves
}

/// Where the line through the two slopes crosses zero, kept just clear of the ends.
fn secant(bracket: &RateBracket) -> f64 {
    const MARGIN: f64 = 0.4 * PRECISION;
    let RateBracket { low, high } = bracket;
    let crossing = low.rate + bracket.width() * low.slope / (low.slope - high.slope);
    let margin = MARGIN * crossing;
    crossing.max(low.rate + margin).min(high.rate - margin)
}
