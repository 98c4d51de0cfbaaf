//! The numbers that the mathematics runs on: plain floats, or floats that also carry their fraction.

mod dual;
mod exponential;
mod simd;
mod traced;
mod vector;

pub use dual::Dual;
pub use exponential::{exp, sigmoid, softplus, softplus_and_sigmoid, summed_softplus, tanh};
pub use simd::with_wide_vectors;
use std::borrow::Cow;
use std::ops::{Add, Div, Mul, Neg, Sub};
#[cfg(test)]
pub use traced::Fraction;
pub use traced::{Precision, Traced};
pub use vector::{all_finite, difference, distance, dot, inexact, length, max_norm, moved, values};

/// `f64`, [`Traced`] or [`Dual`]. Code that is written over this gives the same floats with each.
pub trait Real:
    Copy
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    /// Whether this type follows fractions and records the worked step.
    const TRACED: bool;

    /// A number as someone typed it: 0.1 is one tenth.
    fn of(value: f64) -> Self;
    /// The result of something irrational, of which only the float is known.
    fn inexact(value: f64) -> Self;
    fn from_traced(number: Traced) -> Self;
    fn traced(self) -> Traced;
    fn value(self) -> f64;
    fn sqrt(self) -> Self;
    fn pow(self, exponent: Self) -> Self;

    /// f(self), for an irrational function f that has this value and slope here.
    #[inline(always)]
    fn through(self, value: f64, _slope: f64) -> Self {
        Self::inexact(value)
    }

    /// Each as [`Real::of`] gives it.
    fn of_all(values: &[f64]) -> Cow<'_, [Self]> {
        values.iter().copied().map(Self::of).collect()
    }

    /// The numbers themselves, if they are plain floats.
    fn floats(_: &[Self]) -> Option<&[f64]> {
        None
    }

    fn floats_mut(_: &mut [Self]) -> Option<&mut [f64]> {
        None
    }

    #[inline(always)]
    fn abs(self) -> Self {
        if self.value() < 0.0 { -self } else { self }
    }

    /// −1, 0 or 1, so the slope of |x| at its kink is 0.
    #[inline(always)]
    fn sign(self) -> Self {
        let x = self.value();
        if x > 0.0 {
            Self::of(1.0)
        } else if x < 0.0 {
            Self::of(-1.0)
        } else {
            self
        }
    }

    /// max(0, x), keeping NaN.
    #[inline(always)]
    fn relu(self) -> Self {
        if self.value() <= 0.0 { Self::of(0.0) } else { self }
    }
}

impl Real for f64 {
    const TRACED: bool = false;

    #[inline(always)]
    fn of_all(values: &[f64]) -> Cow<'_, [Self]> {
        Cow::Borrowed(values)
    }

    #[inline(always)]
    fn floats(numbers: &[Self]) -> Option<&[f64]> {
        Some(numbers)
    }

    #[inline(always)]
    fn floats_mut(numbers: &mut [Self]) -> Option<&mut [f64]> {
        Some(numbers)
    }

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn inexact(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn from_traced(number: Traced) -> Self {
        number.value()
    }

    fn traced(self) -> Traced {
        Traced::inexact(self)
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn pow(self, exponent: Self) -> Self {
        /// Repeated multiplication is faster, but its error grows with the exponent.
        const MAX_MULTIPLIED_POWER: u32 = 16;
        let whole = exponent as i32;
        if f64::from(whole) == exponent && whole.unsigned_abs() <= MAX_MULTIPLIED_POWER {
            return self.powi(whole);
        }
        self.powf(exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_of_zero_is_zero() {
        assert_eq!([-3.0, 0.0, 0.5].map(Real::sign), [-1.0, 0.0, 1.0]);
    }

    #[test]
    fn relu_and_sign_keep_nan() {
        assert!(f64::NAN.relu().is_nan());
        assert!(f64::NAN.sign().is_nan());
    }

    #[test]
    fn a_negative_base_has_only_whole_powers() {
        assert_eq!(Real::pow(-2.0, 3.0), -8.0);
        assert_eq!(Real::pow(-2.0, 17.0), -131_072.0);
        assert!(Real::pow(-2.0_f64, 0.5).is_nan());
    }
}
