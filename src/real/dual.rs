//! A float with its derivative along one direction. A gradient that is worked out in these numbers comes
//! with the Hessian times that direction.

use super::{Real, Traced};
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dual {
    pub value: f64,
    pub derivative: f64,
}

impl Real for Dual {
    const TRACED: bool = false;

    #[inline(always)]
    fn of(value: f64) -> Self {
        Self { value, derivative: 0.0 }
    }

    fn inexact(value: f64) -> Self {
        Self::of(value)
    }

    fn from_traced(number: Traced) -> Self {
        Self::of(number.value())
    }

    fn traced(self) -> Traced {
        Traced::inexact(self.value)
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self.value
    }

    #[inline(always)]
    fn through(self, value: f64, slope: f64) -> Self {
        Self { value, derivative: slope * self.derivative }
    }

    fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        self.through(root, 0.5 / root)
    }

    /// The exponent is taken for a constant.
    fn pow(self, exponent: Self) -> Self {
        self.through(self.value.powf(exponent.value), exponent.value * self.value.powf(exponent.value - 1.0))
    }

    #[inline(always)]
    fn sign(self) -> Self {
        Self::of(Real::sign(self.value))
    }
}

impl Add for Dual {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, derivative: self.derivative + other.derivative }
    }
}

impl Sub for Dual {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Dual {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let derivative = self.derivative * other.value + self.value * other.derivative;
        Self { value: self.value * other.value, derivative }
    }
}

impl Div for Dual {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, derivative: (self.derivative - value * other.derivative) / other.value }
    }
}

impl Neg for Dual {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { value: -self.value, derivative: -self.derivative }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_rules_of_differentiation() {
        let x = Dual { value: 4.0, derivative: 1.0 };
        // (x³ − x)/√x = x^2.5 − x^0.5, whose slope at 4 is 2.5·8 − 0.25.
        let result = (x.pow(Dual::of(2.0)) * x - x) / x.sqrt();
        assert_eq!(result, Dual { value: 30.0, derivative: 19.75 });
    }
}
