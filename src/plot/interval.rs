//! A range of real numbers.

use crate::jobs::Bits;
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Its ends are in the wrong order, so that the first value taken in replaces both.
    pub(super) const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// From the lowest to the highest of the finite `values`.
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut interval = Self::EMPTY;
        for value in values {
            if value.is_finite() {
                interval.low = interval.low.min(value);
                interval.high = interval.high.max(value);
            }
        }
        interval
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    pub(super) fn width(self) -> f64 {
        self.high - self.low
    }

    pub(super) fn middle(self) -> f64 {
        0.5 * (self.low + self.high)
    }

    /// The value that lies `share` of the way from the low end to the high one.
    pub(super) fn at(self, share: f64) -> f64 {
        self.low + share * self.width()
    }

    /// The inverse of `at`.
    pub(super) fn share_of(self, value: f64) -> f64 {
        (value - self.low) / self.width()
    }

    /// Widened to take in `value`, if that is finite.
    pub(super) fn including(self, value: f64) -> Self {
        Self::of([self.low, self.high, value])
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self::of([self.low, self.high, other.low, other.high])
    }

    /// With `share` of its width added at each end.
    pub(super) fn padded(self, share: f64) -> Self {
        let padding = share * self.width();
        Self::new(self.low - padding, self.high + padding)
    }
}

impl From<[f64; 2]> for Interval {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl Hash for Interval {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Bits(self.ends()).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_finite_values_count() {
        assert_eq!(Interval::of([3.0, f64::NAN, -1.0, f64::INFINITY]), Interval::new(-1.0, 3.0));
        assert!(Interval::of([f64::NAN]).is_empty());
    }

    #[test]
    fn an_empty_interval_adds_nothing_to_a_union() {
        assert_eq!(Interval::EMPTY.union(Interval::new(1.0, 2.0)), Interval::new(1.0, 2.0));
    }

    #[test]
    fn padding_is_a_share_of_the_width() {
        assert_eq!(Interval::new(2.0, 6.0).padded(0.25), Interval::new(1.0, 7.0));
    }
}
