//! The numbers that the mathematics runs on: plain floats, or floats that also carry their fraction.

mod exponential;
mod traced;

pub use exponential::{exp, softplus_and_sigmoid, summed_softplus, tanh};
use std::ops::{Add, Div, Mul, Neg, Sub};
pub use traced::{Fraction, Precision, Traced};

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
        let whole = exponent as i32;
        if f64::from(whole) == exponent && whole.unsigned_abs() <= 16 {
            return self.powi(whole);
        }
        self.powf(exponent)
    }
}

pub fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    a.iter().zip(b).fold(R::of(0.0), |sum, (a, b)| sum + *a * *b)
}

pub fn length<R: Real>(vector: &[R]) -> f64 {
    vector.iter().map(|x| x.value() * x.value()).sum::<f64>().sqrt()
}

pub fn distance<R: Real>(a: &[R], b: &[R]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a.value() - b.value()).powi(2)).sum::<f64>().sqrt()
}

pub fn values<R: Real>(vector: &[R]) -> Vec<f64> {
    vector.iter().map(|x| x.value()).collect()
}

/// Runs `work` compiled for the widest vector instructions that this processor has.
#[macro_export]
macro_rules! vectorised {
    ($work:expr) => {
        $crate::real::with_wide_vectors(
            #[inline(always)]
            || $work,
        )
    };
}

/// The `FnOnce` bound matters: any other closure is called through a shim that is not inlined, and
/// then silently runs without the vector instructions.
#[inline(always)]
pub fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
