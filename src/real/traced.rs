//! A float with, for as long as the arithmetic stays rational and short, its exact fraction.

use super::Real;
use crate::message::number;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, checked_pow};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub type Fraction = Ratio<i64>;

/// The float is always the one that plain `f64` arithmetic gives; the fraction rides along.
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
        // Leaves room to negate and to invert without overflow.
        let safe = |fraction: &Fraction| fraction.numer().unsigned_abs() < 1 << 62;
        Self { value, exact: exact.filter(safe) }
    }

    pub fn exact(self) -> Option<Fraction> {
        self.exact
    }

    /// `37/32`, if the number is a fraction that a person would still write.
    pub fn short_fraction(self) -> Option<String> {
        let short = |fraction: &Fraction| fraction.numer().abs().max(*fraction.denom()) < 1_000_000_000;
        self.exact.filter(short).map(|fraction| fraction.to_string())
    }

    pub fn shown(self, Precision { fractions, decimals }: Precision) -> String {
        let typed = || Some(number::full(self.value)).filter(|text| self.exact.is_some() && text.len() <= 8);
        // As many decimals as in the table; more where those would leave too few digits.
        let whole = (self.value.abs().log10().floor() + 1.0).max(0.0) as usize;
        let rounded = || number::significant(self.value, decimals + if whole > 7 { 0 } else { whole });
        self.short_fraction().filter(|_| fractions).or_else(typed).unwrap_or_else(rounded)
    }

    fn combine(
        self,
        other: Self,
        value: f64,
        operation: fn(&Fraction, &Fraction) -> Option<Fraction>,
    ) -> Self {
        Self::new(value, self.exact.zip(other.exact).and_then(|(a, b)| operation(&a, &b)))
    }
}

/// The fraction that a decimal of up to twelve digits spells. Longer ones were not typed by hand.
fn decimal_fraction(value: f64) -> Option<Fraction> {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        return Some(Fraction::from(value as i64));
    }
    let text = format!("{value:e}");
    let (mantissa, exponent) = text.split_once('e')?;
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    let digits: i64 = mantissa.replace('.', "").parse().ok().filter(|_| decimals < 12)?;
    let shift = u32::try_from(decimals - exponent.parse::<i32>().ok()?).ok()?;
    Some(Fraction::new(digits, 10i64.checked_pow(shift)?))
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
        let root = |whole: i64| whole.checked_isqrt().filter(|root| root * root == whole);
        let exact = self.exact.and_then(|x| Some(Fraction::new(root(*x.numer())?, root(*x.denom())?)));
        Self::new(self.value.sqrt(), exact)
    }

    fn pow(self, exponent: Self) -> Self {
        let whole = exponent.exact.filter(Fraction::is_integer).map(|exponent| exponent.to_integer());
        let exact = self.exact.zip(whole).and_then(|(base, whole)| {
            let power = checked_pow(base, usize::try_from(whole.unsigned_abs()).ok()?)?;
            if whole < 0 { Fraction::from(1).checked_div(&power) } else { Some(power) }
        });
        Self::new(Real::pow(self.value, exponent.value), exact)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident $checked:ident),*) => {$(
        impl $operator for Traced {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.combine(other, self.value.$method(other.value), Fraction::$checked)
            }
        }
    )*};
}
arithmetic!(Add add checked_add, Sub sub checked_sub, Mul mul checked_mul, Div div checked_div);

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
        assert_eq!((sum.value(), sum.shown(Precision::new(true))), (0.1 + 0.2, "3/10".to_owned()));
        assert_eq!(Traced::of(2.25).sqrt().shown(Precision::new(true)), "3/2");
    }

    #[test]
    fn nothing_is_guessed_from_a_float() {
        assert_eq!(Traced::of(1.0 / 3.0).exact(), None);
        assert_eq!(Traced::of(2.0).sqrt().exact(), None);
        assert_eq!((Traced::ONE / Traced::ZERO).exact(), None);
        assert_eq!(Traced::of(0.3).pow(Traced::of(99.0)).exact(), None);
    }
}
