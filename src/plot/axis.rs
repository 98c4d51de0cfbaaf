//! An axis: its range, and round ticks.

use super::Interval;
use crate::message::{Message, number};

/// Values whose ratio is greater get a logarithmic axis by default.
pub const MAX_LINEAR_RATIO: f64 = 30.0;
/// A value that is a smaller share of another is rounding error, and must not stretch a logarithmic axis.
pub const MIN_LOG_SHARE: f64 = 1e-16;

/// A narrower range has too few floats in it to draw with.
const MIN_RELATIVE_WIDTH: f64 = 1e-13;
const MIN_WIDTH: f64 = 1e-290;
const MIN_LOG_VALUE: f64 = 1e-300;
const MAX_LOG_VALUE: f64 = 1e300;
/// The smallest ratio of its ends that a logarithmic axis is zoomed to.
const MIN_LOG_RATIO: f64 = 1.001;
/// The unit coordinate of zero and less on a logarithmic axis.
const JUST_BELOW: f64 = -1e-6;
/// Ten, short of any rounding.
const DECADE: f64 = 9.99;
/// A tick that is no further than this share of a step beyond an end is kept.
const TICK_TOLERANCE: f64 = 1e-9;
/// An axis that was widened more for the sake of equal scales would waste the picture.
const MAX_WIDENING: f64 = 6.0;

/// Maps values to unit coordinates, which run from 0 at `low` to 1 at `high`.
#[derive(Clone, Debug)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub label: Message,
    /// Whether only whole numbers make sense as ticks.
    pub whole: bool,
}

impl Axis {
    /// A range with no width, or with no value, is given some.
    pub fn linear(range: impl Into<Interval>, label: impl Into<Message>) -> Self {
        let Interval { low, high } = drawable(range.into());
        Self { low, high, log: false, label: label.into(), whole: false }
    }

    /// Covers whole powers of ten.
    pub(super) fn logarithmic(range: Interval, label: impl Into<Message>) -> Self {
        let first = exponent(range.low).floor();
        let last = exponent(range.high).ceil().max(first + 1.0);
        let low = number::round_value(1, first as i32);
        let high = number::round_value(1, last as i32);
        Self { low, high, log: true, label: label.into(), whole: false }
    }

    pub fn range(&self) -> Interval {
        Interval::new(self.low, self.high)
    }

    pub(super) fn width(&self) -> f64 {
        self.high - self.low
    }

    fn log_range(&self) -> Interval {
        Interval::new(self.low.ln(), self.high.ln())
    }

    /// The unit coordinate of `value`. Zero and less lie just below a logarithmic axis.
    pub fn unit(&self, value: f64) -> f64 {
        if !self.log {
            return self.range().share_of(value);
        }
        if value <= 0.0 { JUST_BELOW } else { self.log_range().share_of(value.ln()) }
    }

    /// The value at a unit coordinate.
    pub fn value(&self, unit: f64) -> f64 {
        if self.log { self.log_range().at(unit).exp() } else { self.range().at(unit) }
    }

    /// The part of this axis between two of its unit coordinates.
    pub(super) fn between(&self, from: f64, to: f64) -> Self {
        let low = self.value(from);
        let high = self.value(to);
        if !self.log {
            return Self { whole: self.whole, ..Self::linear([low, high], self.label.clone()) };
        }
        let is_drawable = low.is_normal() && high.is_normal() && high > MIN_LOG_RATIO * low;
        if is_drawable { Self { low, high, ..self.clone() } } else { self.clone() }
    }

    /// Round values with their labels, lowest first, in at most about `max_intervals` intervals.
    pub fn ticks(&self, max_intervals: usize) -> Vec<(f64, String)> {
        let max_intervals = max_intervals.max(2);
        let values = if self.log && self.high > DECADE * self.low {
            self.powers_of_ten(max_intervals)
        } else {
            self.round_multiples(max_intervals)
        };
        values.into_iter().map(|value| (value, number::full(value))).collect()
    }

    /// The highest power is always among them.
    fn powers_of_ten(&self, max_intervals: usize) -> Vec<f64> {
        let first = (self.low.log10() - TICK_TOLERANCE).ceil() as i32;
        let last = (self.high.log10() + TICK_TOLERANCE).floor() as i32;
        let stride = (f64::from(last - first) / max_intervals as f64).ceil().max(1.0) as usize;
        let from_the_top = (first..=last).rev().step_by(stride);
        let mut values: Vec<f64> = from_the_top.map(|power| number::round_value(1, power)).collect();
        values.reverse();
        values
    }

    /// The multiples of a step that is 1, 2 or 5 times a power of ten.
    fn round_multiples(&self, max_intervals: usize) -> Vec<f64> {
        let finest_step = if self.whole { 1.0 } else { 0.0 };
        let min_step = (self.width() / max_intervals as f64).max(finest_step);
        let power = min_step.log10().floor() as i32;
        let is_wide_enough = |digit: &i64| number::round_value(*digit, power) >= min_step;
        let digit = [1, 2, 5].into_iter().find(is_wide_enough).unwrap_or(10);
        let step = number::round_value(digit, power);

        let first = (self.low / step - TICK_TOLERANCE).ceil() as i64;
        let last = (self.high / step + TICK_TOLERANCE).floor() as i64;
        let multiples = (first..=last).take(2 * max_intervals);
        multiples.map(|multiple| number::round_value(multiple.saturating_mul(digit), power)).collect()
    }
}

/// `range`, or else one like it that is finite and wide enough.
fn drawable(range: Interval) -> Interval {
    let width = range.width();
    if !width.is_finite() || range.is_empty() {
        return Interval::new(-1.0, 1.0);
    }
    let magnitude = range.low.abs().max(range.high.abs());
    let min_width = (MIN_RELATIVE_WIDTH * magnitude).max(MIN_WIDTH);
    let padding = if width == 0.0 {
        (0.5 * magnitude).max(1.0)
    } else if width < min_width {
        min_width
    } else {
        0.0
    };
    Interval::new(range.low - padding, range.high + padding)
}

fn exponent(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(MIN_LOG_VALUE, MAX_LOG_VALUE).log10() }
}

/// Widens one of the axes so that a unit is as long on both, unless that would waste the picture.
/// Returns whether it did.
pub fn equalise_scales(x: &mut Axis, y: &mut Axis, aspect: f64) -> bool {
    let ratio = x.width() / y.width() / aspect;
    if ratio < 1.0 { widen(x, 1.0 / ratio) } else { widen(y, ratio) }
}

fn widen(axis: &mut Axis, factor: f64) -> bool {
    let is_allowed = factor <= MAX_WIDENING;
    if is_allowed {
        *axis = axis.between(0.5 - 0.5 * factor, 0.5 + 0.5 * factor);
    }
    is_allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, max_intervals: usize) -> Vec<String> {
        axis.ticks(max_intervals).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_free_of_float_noise() {
        assert_eq!(labels(Axis::linear([-0.07, 0.33], "x"), 5), ["0", "0.1", "0.2", "0.3"]);
        let logarithmic = Axis::logarithmic(Interval::new(3e-7, 5.0), "x");
        assert_eq!(labels(logarithmic, 4), ["1e-7", "1e-5", "0.001", "0.1", "10"]);
    }

    #[test]
    fn a_count_has_no_ticks_between_whole_numbers() {
        assert_eq!(labels(Axis { whole: true, ..Axis::linear([0.0, 2.0], "t") }, 10), ["0", "1", "2"]);
    }

    #[test]
    fn a_range_without_width_or_value_still_makes_an_axis() {
        for range in [[2.0, 2.0], [f64::NAN, 1.0], Interval::EMPTY.ends(), [1e100, 1e100], [0.0, 5e-324]] {
            let axis = Axis::linear(range, "x");
            assert!(axis.low < axis.high && !axis.ticks(5).is_empty(), "{range:?}");
        }
    }

    #[test]
    fn zero_lies_below_a_logarithmic_axis() {
        assert!(Axis::logarithmic(Interval::new(1.0, 100.0), "x").unit(0.0) < 0.0);
    }

    #[test]
    fn scales_are_made_equal_only_if_little_room_is_wasted() {
        let mut x = Axis::linear([0.0, 2.0], "x");
        let mut y = Axis::linear([0.0, 2.0], "y");
        assert!(!equalise_scales(&mut x, &mut y, 7.0));
        assert!(equalise_scales(&mut x, &mut y, 2.0));
        assert_eq!(x.range(), Interval::new(-1.0, 3.0));
        assert_eq!(y.range(), Interval::new(0.0, 2.0));
    }
}
