//! Round numbers near a given one, for rates, ticks and advice.

use super::digits::DecimalDigits;

/// `digits` × 10^`exponent`, with none of the error that multiplying would add.
pub fn round_value(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(0.0)
}

/// A positive `value` with no more than its first `digits` digits. 0.79999999999 counts as 0.8.
pub fn cut_to(value: f64, digits: usize) -> f64 {
    const TOLERANCE: f64 = 1e-9;
    let decimal = DecimalDigits::of(value * (1.0 + TOLERANCE));
    let dropped = (decimal.count() - digits as i32).max(0);
    let kept = decimal.digits / 10u64.pow(dropped as u32);
    round_value(kept as i64, decimal.point - decimal.count() + dropped)
}

/// The largest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that does not exceed `value`.
pub fn round_below(value: f64) -> f64 {
    let exponent = DecimalDigits::of(value).exponent();
    let mut candidates = [5, 2, 1].into_iter().map(|digit| round_value(digit, exponent));
    candidates.find(|round| *round <= value).unwrap_or(value)
}

/// The neighbour of a positive `value` among the numbers with one significant digit.
pub fn round_neighbour(value: f64, upward: bool) -> f64 {
    let decimal = DecimalDigits::of(value);
    let first_digit = decimal.digits as i64 / 10i64.pow(decimal.count() as u32 - 1);
    let exponent = decimal.exponent();
    if upward {
        round_value(first_digit + 1, exponent)
    } else if decimal.count() > 1 {
        round_value(first_digit, exponent)
    } else if first_digit == 1 {
        round_value(9, exponent - 1)
    } else {
        round_value(first_digit - 1, exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_rounds_down_but_forgives_rounding_error() {
        assert_eq!(cut_to(0.789, 2), 0.78);
        assert_eq!(cut_to(0.79999999999, 2), 0.8);
    }

    #[test]
    fn the_round_number_below_begins_with_one_two_or_five() {
        assert_eq!([0.36, 0.2, 7e-9].map(round_below), [0.2, 0.2, 5e-9]);
    }

    #[test]
    fn a_neighbour_has_one_digit() {
        assert_eq!([0.2, 0.9, 0.25].map(|value| round_neighbour(value, true)), [0.3, 1.0, 0.3]);
        assert_eq!([0.1, 0.8, 0.25].map(|value| round_neighbour(value, false)), [0.09, 0.7, 0.2]);
    }
}
