//! The loss along a step and its slope there, as plain functions of the rate.

use super::{Line, Stop, Trial};
use crate::real::{Real, dot};
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub rate: f64,
    /// Infinite where there is no value.
    pub loss: f64,
    /// ∂L/∂γ
    pub slope: f64,
    /// The change in loss that the gradient at the origin promises for coming here.
    pub promise: f64,
    /// Whether θ differs from the origin's.
    pub moves: bool,
}

pub struct Slopes<'a, R, L> {
    pub line: &'a mut L,
    pub origin: Sample,
    start: Trial,
    direction: Vec<f64>,
    numbers: PhantomData<R>,
}

impl<'a, R: Real, L: Line<R>> Slopes<'a, R, L> {
    /// Stalls unless the step begins downhill.
    pub fn new(line: &'a mut L) -> Result<Self, Stop> {
        let start = line.origin();
        let direction = line.direction()?;
        let origin = Sample {
            rate: 0.0,
            loss: start.loss,
            slope: dot(&start.gradient, &direction),
            promise: 0.0,
            moves: false,
        };
        let mut slopes = Self { line, origin, start, direction, numbers: PhantomData };
        if slopes.line.bends() && slopes.origin.slope < 0.0 {
            let rate = slopes.rate_that_moves_by(1e-6);
            slopes.origin.slope = slopes.at(rate).promise / rate;
        }
        if slopes.origin.slope < 0.0 { Ok(slopes) } else { Err(Stop::Stalled) }
    }

    /// The rate at which no parameter moves by more than `share` of its own size. Zero counts as 1.
    pub fn rate_that_moves_by(&self, share: f64) -> f64 {
        let longest = self.start.theta.iter().fold(0.0, |longest, at| at.abs().max(longest));
        let rate = |(at, speed): (&f64, &f64)| {
            let size = if *at == 0.0 { 1.0 } else { at.abs().max(1e-6 * longest) };
            share * size / speed.abs()
        };
        self.start.theta.iter().zip(&self.direction).map(rate).fold(f64::MAX, f64::min)
    }

    /// How far a loss may be off by rounding alone.
    pub fn rounding(&self) -> f64 {
        1e-14 * self.origin.loss.abs()
    }

    pub fn at(&mut self, rate: f64) -> Sample {
        let undefined = Sample { rate, loss: f64::INFINITY, slope: f64::NAN, promise: 0.0, moves: true };
        self.measure(rate)
            .filter(|sample| sample.loss.is_finite() && sample.slope.is_finite())
            .unwrap_or(undefined)
    }

    fn measure(&mut self, rate: f64) -> Option<Sample> {
        let trial = self.line.trial(R::inexact(rate)).ok()?;
        let slope = if self.line.bends() {
            let back = 1e-4 * rate;
            let before = self.line.trial(R::inexact(rate - back)).ok()?;
            trial.promise(&before, &trial) / back
        } else {
            dot(&trial.gradient, &self.direction)
        };
        let promise = self.start.promise(&self.start, &trial);
        Some(Sample { rate, loss: trial.loss, slope, promise, moves: trial.theta != self.start.theta })
    }
}

/// A rate between those of `low` and `high`. Ends that are far apart are bisected by their ratio.
pub fn midway(low: &Sample, high: &Sample) -> f64 {
    match low.rate {
        0.0 => 0.25 * high.rate,
        near if high.rate > 4.0 * near => near.sqrt() * high.rate.sqrt(),
        near => 0.5 * (near + high.rate),
    }
}
