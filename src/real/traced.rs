//! A float with, for as long as the arithmetic stays rational and short, its exact fraction.

use super::Real;
use crate::message::number;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, checked_pow};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub type Fraction = Ratio<i64>;

/// Leaves room to negate and to invert without overflow.
const MAX_NUMERATOR: u64 = (1 << 62) - 1;

/// A number of the worked step. Its float is always the one that plain `f64` arithmetic gives; the
/// fraction is only for showing.
#[derive(Clone, Copy, Debug)]
pub struct Traced {
    value: f64,
    exact: Option<Fraction>,
}

/// How the numbers of a worked step are written.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pub fractions: bool,
    pub decimals: usize,
}

impl Precision {
    pub const DEFAULT: Self = Self { fractions: false, decimals: 4 };

    pub fn new(fractions: bool) -> Self {
        Self { fractions, ..Self::DEFAULT }
    }
}

impl Traced {
    pub const ZERO: Self = Self { value: 0.0, exact: Some(Ratio::new_raw(0, 1)) };
    pub const ONE: Self = Self { value: 1.0, exact: Some(Ratio::new_raw(1, 1)) };

    pub fn new(value: f64, exact: Option<Fraction>) -> Self {
        Self { value, exact: exact.filter(|fraction| fraction.numer().unsigned_abs() <= MAX_NUMERATOR) }
    }

    pub fn exact(self) -> Option<Fraction> {
        self.exact
    }

    /// `37/32`, if the number is a fraction that a person would still write.
    pub fn short_fraction(self) -> Option<String> {
        const MAX_TERM: i64 = 999_999_999;
        let fraction = self.exact?;
        let is_short = fraction.numer().abs() <= MAX_TERM && *fraction.denom() <= MAX_TERM;
        is_short.then(|| fraction.to_string())
    }

    /// As a fraction if that is wanted, in full if it is exact and short, or else rounded.
    pub fn shown(self, precision: Precision) -> String {
        const MAX_UNROUNDED_BYTES: usize = 8;
        /// A number with more is written with an exponent.
        const MAX_WHOLE_DIGITS: usize = 7;
        if precision.fractions
            && let Some(fraction) = self.short_fraction()
        {
            return fraction;
        }
        if self.exact.is_some() {
            let unrounded = number::full(self.value);
            if unrounded.len() <= MAX_UNROUNDED_BYTES {
                return unrounded;
            }
        }
        // As many decimals as in the table; more where those would leave too few digits.
        let whole_digits = (self.value.abs().log10().floor() + 1.0).max(0.0) as usize;
        let extra_digits = if whole_digits > MAX_WHOLE_DIGITS { 0 } else { whole_digits };
        number::significant(self.value, precision.decimals + extra_digits)
    }

    /// The result whose float is `value`, and whose fraction is `operation` on those of the operands.
    fn combine(
        self,
        other: Self,
        value: f64,
        operation: fn(&Fraction, &Fraction) -> Option<Fraction>,
    ) -> Self {
        let exact = match (self.exact, other.exact) {
            (Some(a), Some(b)) => operation(&a, &b),
            _ => None,
        };
        Self::new(value, exact)
    }
}

/// The fraction that a decimal of up to twelve digits spells. Longer ones were not typed by hand.
fn decimal_fraction(value: f64) -> Option<Fraction> {
    const MAX_WHOLE: f64 = 1e15;
    const MAX_DIGITS: i32 = 12;
    if value.fract() == 0.0 && value.abs() < MAX_WHOLE {
        return Some(Fraction::from(value as i64));
    }
    let text = format!("{value:e}");
    let (mantissa, exponent) = text.split_once('e')?;
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    if 1 + decimals > MAX_DIGITS {
        return None;
    }
    let numerator: i64 = mantissa.replace('.', "").parse().ok()?;
    let exponent: i32 = exponent.parse().ok()?;
    let places = u32::try_from(decimals - exponent).ok()?;
    Some(Fraction::new(numerator, 10i64.checked_pow(places)?))
}

/// None unless the numerator and the denominator are both squares.
fn exact_sqrt(fraction: Fraction) -> Option<Fraction> {
    let whole_root = |square: i64| square.checked_isqrt().filter(|root| root * root == square);
    Some(Fraction::new(whole_root(*fraction.numer())?, whole_root(*fraction.denom())?))
}

/// None unless the exponent is whole and the result fits.
fn exact_power(base: &Fraction, exponent: &Fraction) -> Option<Fraction> {
    if !exponent.is_integer() {
        return None;
    }
    let exponent = exponent.to_integer();
    let power = checked_pow(*base, usize::try_from(exponent.unsigned_abs()).ok()?)?;
    if exponent < 0 { Fraction::from(1).checked_div(&power) } else { Some(power) }
}

impl Real for Traced {
    const TRACED: bool = true;

    fn of(value: f64) -> Self {
        Self::new(value, decimal_fraction(value))
    }

    fn inexact(value: f64) -> Self {
        Self { value, exact: None }
    }

    fn from_traced(number: Traced) -> Self {
        number
    }

    fn traced(self) -> Traced {
        self
    }

    fn value(self) -> f64 {
        self.value
    }

    fn sqrt(self) -> Self {
        Self::new(self.value.sqrt(), self.exact.and_then(exact_sqrt))
    }

    fn pow(self, exponent: Self) -> Self {
        self.combine(exponent, Real::pow(self.value, exponent.value), exact_power)
    }
}

impl Add for Traced {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, self.value + other.value, Fraction::checked_add)
    }
}

impl Sub for Traced {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, self.value - other.value, Fraction::checked_sub)
    }
}

impl Mul for Traced {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.combine(other, self.value * other.value, Fraction::checked_mul)
    }
}

impl Div for Traced {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.combine(other, self.value / other.value, Fraction::checked_div)
    }
}

impl Neg for Traced {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, exact: self.exact.map(Neg::neg) }
    }
}

impl PartialEq for Traced {
    fn eq(&self, other: &Self) -> bool {
        self.value.to_bits() == other.value.to_bits() && self.exact == other.exact
    }
}

impl Eq for Traced {}

impl Hash for Traced {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.to_bits().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fraction_is_exact_while_the_float_rounds() {
        let sum = Traced::of(0.1) + Traced::of(0.2);
        assert_eq!(sum.value(), 0.1 + 0.2);
        assert_eq!(sum.shown(Precision::new(true)), "3/10");
        assert_eq!(Traced::of(2.25).sqrt().shown(Precision::new(true)), "3/2");
    }

    #[test]
    fn nothing_is_guessed_from_a_float() {
        assert_eq!(Traced::of(1.0 / 3.0).exact(), None);
        assert_eq!(Traced::of(2.0).sqrt().exact(), None);
        assert_eq!((Traced::ONE / Traced::ZERO).exact(), None);
        assert_eq!(Traced::of(0.3).pow(Traced::of(99.0)).exact(), None);
    }

    #[test]
    fn a_negative_power_inverts_the_fraction() {
        assert_eq!(Traced::of(1.5).pow(Traced::of(-2.0)).exact(), Some(Fraction::new(4, 9)));
    }

    #[test]
    fn twelve_digits_count_as_typed_and_thirteen_do_not() {
        assert!(Traced::of(0.123456789012).exact().is_some());
        assert!(Traced::of(0.1234567890123).exact().is_none());
    }

    #[test]
    fn only_a_short_exact_number_is_shown_unrounded() {
        assert_eq!(Traced::of(1.15625).shown(Precision::DEFAULT), "1.15625");
        assert_eq!(Traced::inexact(1.15625).shown(Precision::DEFAULT), "1.1563");
    }
}
