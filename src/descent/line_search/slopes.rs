//! The loss along a step and its slope there, as plain functions of the rate.

use super::{SearchLine, Stop, TrialPoint};
use crate::real::{Real, dot, max_norm};
use std::marker::PhantomData;

/// The factor by which a rate grows while the loss goes on falling.
pub const GROWTH: f64 = 4.0;
/// A rate that grows beyond this has found no minimum.
pub const MAX_RATE: f64 = 1e200;

/// The share of a loss by which it may be off by rounding alone.
const ROUNDING: f64 = 1e-14;
/// No parameter counts as smaller than this share of the largest.
const MIN_RELATIVE_SIZE: f64 = 1e-6;
/// On a bent line, slopes are differences: at the origin over a move of this share of θ,
const FIRST_MOVE: f64 = 1e-6;
/// and elsewhere over this share of the rate.
const STEP_BACK: f64 = 1e-4;

/// What is measured at one rate.
#[derive(Clone, Copy, Debug)]
pub struct LineSample {
    pub rate: f64,
    /// Infinite where there is no value.
    pub loss: f64,
    /// ∂L/∂γ
    pub slope: f64,
    /// The change in loss that the gradient at the origin predicts for coming here.
    pub predicted_change: f64,
    /// Whether θ differs from the origin's.
    pub moves: bool,
}

/// Two samples with the rate that is sought between them. The loss falls at `low`.
pub struct RateBracket {
    pub low: LineSample,
    pub high: LineSample,
}

impl RateBracket {
    pub fn width(&self) -> f64 {
        self.high.rate - self.low.rate
    }

    /// A rate between the ends. Ends that are far apart are bisected by their ratio.
    pub fn midway(&self) -> f64 {
        let low = self.low.rate;
        let high = self.high.rate;
        if low == 0.0 {
            high / GROWTH
        } else if high > GROWTH * low {
            low.sqrt() * high.sqrt()
        } else {
            0.5 * (low + high)
        }
    }
}

/// Takes samples along a line.
pub struct Slopes<'a, R, L> {
    pub line: &'a mut L,
    pub origin: LineSample,
    start: TrialPoint,
    direction: Vec<f64>,
    numbers: PhantomData<R>,
}

impl<'a, R: Real, L: SearchLine<R>> Slopes<'a, R, L> {
    /// Stalls unless the step begins downhill.
    pub fn new(line: &'a mut L) -> Result<Self, Stop> {
        let start = line.origin();
        let direction = line.direction()?;
        let slope = dot(&start.gradient, &direction);
        let origin = LineSample { rate: 0.0, loss: start.loss, slope, predicted_change: 0.0, moves: false };
        let mut slopes = Self { line, origin, start, direction, numbers: PhantomData };
        if slopes.line.bends() && slope < 0.0 {
            let rate = slopes.rate_that_moves_by(FIRST_MOVE);
            slopes.origin.slope = slopes.at(rate).predicted_change / rate;
        }
        if slopes.origin.slope < 0.0 { Ok(slopes) } else { Err(Stop::Stalled) }
    }

    /// The rate at which no parameter moves by more than `share` of its own size. Zero counts as 1.
    pub fn rate_that_moves_by(&self, share: f64) -> f64 {
        let min_size = MIN_RELATIVE_SIZE * max_norm(&self.start.theta);
        let mut rate = f64::MAX;
        for (&at, speed) in self.start.theta.iter().zip(&self.direction) {
            let size = if at == 0.0 { 1.0 } else { at.abs().max(min_size) };
            rate = rate.min(share * size / speed.abs());
        }
        rate
    }

    /// How far a loss may be off by rounding alone.
    pub fn rounding(&self) -> f64 {
        ROUNDING * self.origin.loss.abs()
    }

    pub fn at(&mut self, rate: f64) -> LineSample {
        match self.measure(rate) {
            Ok(sample) if sample.loss.is_finite() && sample.slope.is_finite() => sample,
            _ => {
                LineSample { rate, loss: f64::INFINITY, slope: f64::NAN, predicted_change: 0.0, moves: true }
            }
        }
    }

    fn measure(&mut self, rate: f64) -> Result<LineSample, Stop> {
        let trial = self.line.trial(R::inexact(rate))?;
        let slope = if self.line.bends() {
            let back = STEP_BACK * rate;
            let before = self.line.trial(R::inexact(rate - back))?;
            trial.predicted_change(&before, &trial) / back
        } else {
            dot(&trial.gradient, &self.direction)
        };
        Ok(LineSample {
            rate,
            loss: trial.loss,
            slope,
            predicted_change: self.start.predicted_change(&self.start, &trial),
            moves: trial.theta != self.start.theta,
        })
    }
}
