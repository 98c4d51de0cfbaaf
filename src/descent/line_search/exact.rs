//! Finds the nearest place along the step where the slope turns from down to up. The slope, unlike the
//! loss, pins the place to full precision.

use super::slopes::{Sample, Slopes, midway};
use super::{Line, Stop};
use crate::descent::DIVERGED;
use crate::real::Real;

/// How closely the rate is found, as a share of itself.
const PRECISION: f64 = 1e-14;

pub fn search<R: Real>(slopes: &mut Slopes<R, impl Line<R>>, guess: f64) -> Result<f64, Stop> {
    let (low, high) =
        if slopes.line.is_convex() { leap(slopes, guess) } else { walk(slopes) }.ok_or(Stop::Stalled)?;
    let found = close_in(slopes, low, high);
    // On a kink the bracket closes with the slope as steep as ever, and nothing gained.
    let has_gained = found.loss < slopes.origin.loss || found.slope.abs() < 0.5 * slopes.origin.slope.abs();
    if found.moves && has_gained { Ok(found.rate) } else { Err(Stop::Stalled) }
}

/// A bracket around the only minimum. None if the loss falls without end.
fn leap<R: Real>(slopes: &mut Slopes<R, impl Line<R>>, guess: f64) -> Option<(Sample, Sample)> {
    let mut low = slopes.origin;
    let mut high = slopes.at(if guess > 0.0 { guess } else { 1.0 });
    while high.slope < 0.0 {
        low = high;
        high = slopes.at(4.0 * low.rate);
    }
    (low.loss > -DIVERGED && high.rate < 1e200).then_some((low, high))
}

/// A bracket around the first minimum. Strides grow while the slopes at their ends account for the
/// fall between them, and shrink where they do not, since a dip could hide there.
fn walk<R: Real>(slopes: &mut Slopes<R, impl Line<R>>) -> Option<(Sample, Sample)> {
    let mut low = slopes.origin;
    let mut stride = slopes.rate_that_moves_by(1e-2);
    let shortest = 1e-9 * stride;
    for _ in 0..2_000 {
        let high = slopes.at(low.rate + stride);
        let expected = 0.5 * (low.slope + high.slope) * stride;
        let allowed = 0.05 * (low.slope.abs() + high.slope.abs()) * stride + 100.0 * slopes.rounding();
        let is_accounted_for = (high.loss - low.loss - expected).abs() <= allowed;
        if !is_accounted_for && high.moves && stride > shortest.max(1e-4 * low.rate) {
            stride *= 0.25;
        } else if high.slope < 0.0 && high.loss <= low.loss + 100.0 * slopes.rounding() {
            if high.loss < -DIVERGED || high.promise < -DIVERGED {
                return None;
            }
            low = high;
            stride *= 2.0;
        } else {
            return Some((low, high));
        }
    }
    // A fall that never ends but levels off, as that of eˣ, has been followed far enough.
    Some((low, low))
}

fn close_in<R: Real>(slopes: &mut Slopes<R, impl Line<R>>, mut low: Sample, mut high: Sample) -> Sample {
    let mut last_width = f64::INFINITY;
    for _ in 0..600 {
        let width = high.rate - low.rate;
        if high.slope == 0.0 && high.loss <= low.loss || width <= PRECISION * high.rate || !high.moves {
            break;
        }
        // The secant is exact for a quadratic; bisecting whenever it is slow keeps the bracket shrinking.
        let rate = if high.slope > 0.0 && width <= 0.5 * last_width {
            let secant = low.rate + width * low.slope / (low.slope - high.slope);
            let margin = 0.4 * PRECISION * secant;
            secant.max(low.rate + margin).min(high.rate - margin)
        } else {
            midway(&low, &high)
        };
        last_width = width;
        let sample = slopes.at(rate);
        if sample.slope < 0.0 && sample.loss <= slopes.origin.loss + 100.0 * slopes.rounding() {
            low = sample;
        } else {
            high = sample;
        }
    }
    let is_better = high.slope.abs() < low.slope.abs() || !low.moves;
    if is_better && high.loss <= low.loss + 100.0 * slopes.rounding() { high } else { low }
}
