//! An axis: its range, and round ticks.

use crate::message::{Message, number};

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
    pub fn linear([low, high]: [f64; 2], label: impl Into<Message>) -> Self {
        let (low, high) = if (high - low).is_finite() && low <= high { (low, high) } else { (-1.0, 1.0) };
        let size = low.abs().max(high.abs());
        let spare = match high - low {
            0.0 => (0.5 * size).max(1.0),
            width if width < 1e-13 * size || width < 1e-290 => (1e-13 * size).max(1e-290),
            _ => 0.0,
        };
        Self { low: low - spare, high: high + spare, log: false, label: label.into(), whole: false }
    }

    /// Covers whole powers of ten.
    pub fn logarithmic([low, high]: [f64; 2], label: impl Into<Message>) -> Self {
        let [low, high] =
            [low, high].map(|end| if end.is_nan() { 0.0 } else { end.clamp(1e-300, 1e300).log10() });
        let power = |exponent: f64| number::round_value(1, exponent as i32);
        Self {
            low: power(low.floor()),
            high: power(high.ceil().max(low.floor() + 1.0)),
            log: true,
            label: label.into(),
            whole: false,
        }
    }

    /// Zero and less lie just below a logarithmic axis.
    pub fn unit(&self, value: f64) -> f64 {
        match self.log {
            true if value <= 0.0 => -1e-6,
            true => (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln()),
            false => (value - self.low) / (self.high - self.low),
        }
    }

    pub fn value(&self, unit: f64) -> f64 {
        match self.log {
            true => (self.low.ln() + unit * (self.high.ln() - self.low.ln())).exp(),
            false => self.low + unit * (self.high - self.low),
        }
    }

    pub fn range(&self) -> [f64; 2] {
        [self.low, self.high]
    }

    /// The part of this axis between two of its unit coordinates.
    pub fn between(&self, from: f64, to: f64) -> Self {
        let (low, high) = (self.value(from), self.value(to));
        match self.log {
            true if low.is_normal() && high.is_normal() && high > 1.001 * low => {
                Self { low, high, ..self.clone() }
            }
            true => self.clone(),
            false => Self { whole: self.whole, ..Self::linear([low, high], self.label.clone()) },
        }
    }

    /// Round values with their labels, in at most about `most` intervals.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(2) as f64;
        let labelled = |value: f64| (value, number::full(value));
        if self.log && self.high > 9.99 * self.low {
            let (first, last) =
                ((self.low.log10() - 1e-9).ceil() as i32, (self.high.log10() + 1e-9).floor() as i32);
            let stride = (f64::from(last - first) / most).ceil().max(1.0) as usize;
            return (first..last + 1)
                .rev()
                .step_by(stride)
                .rev()
                .map(|power| labelled(number::round_value(1, power)))
                .collect();
        }
        let least = ((self.high - self.low) / most).max(if self.whole { 1.0 } else { 0.0 });
        let power = least.log10().floor() as i32;
        let digit =
            [1, 2, 5, 10].into_iter().find(|digit| number::round_value(*digit, power) >= least).unwrap_or(10);
        let step = number::round_value(digit, power);
        let multiples = (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        multiples
            .take(2 * most as usize)
            .map(|multiple| labelled(number::round_value(multiple.saturating_mul(digit), power)))
            .collect()
    }
}

/// The lowest and highest of the finite `values`; in the wrong order if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// `range` with `share` of its width added at each end.
pub fn padded([low, high]: [f64; 2], share: f64) -> [f64; 2] {
    [low - share * (high - low), high + share * (high - low)]
}

/// Widens one of the axes so that a unit is as long on both, unless that would waste the picture.
pub fn equalise(x: &mut Axis, y: &mut Axis, aspect: f64) -> bool {
    let excess = (x.high - x.low) / (y.high - y.low) / aspect;
    let (narrow, factor) = if excess < 1.0 { (x, 1.0 / excess) } else { (y, excess) };
    if factor <= 6.0 {
        *narrow = narrow.between(0.5 - 0.5 * factor, 0.5 + 0.5 * factor);
    }
    factor <= 6.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, most: usize) -> Vec<String> {
        axis.ticks(most).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_free_of_float_noise() {
        assert_eq!(labels(Axis::linear([-0.07, 0.33], "x"), 5), ["0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(Axis::logarithmic([3e-7, 5.0], "x"), 4), ["1e-7", "1e-5", "0.001", "0.1", "10"]);
    }

    #[test]
    fn a_range_without_width_or_value_still_makes_an_axis() {
        for range in [[2.0, 2.0], [f64::NAN, 1.0], extent([]), [1e100, 1e100], [0.0, 5e-324]] {
            let axis = Axis::linear(range, "x");
            assert!(axis.low < axis.high && !axis.ticks(5).is_empty(), "{range:?}");
        }
    }
}
