//! Numbers as people write them. Halves round away from zero, as by hand.

mod digits;
mod round;

use digits::{DecimalDigits, MAX_POWER_OF_TEN};
pub use round::{cut_to, round_below, round_neighbour, round_value};
use std::ops::{Range, RangeInclusive};

/// Room for any number that is usually shown.
const TEXT_CAPACITY: usize = 24;

/// Five significant digits, for a sentence.
pub fn brief(value: f64) -> String {
    significant(value, 5)
}

/// Every digit: reads back as the same float.
pub fn full(value: f64) -> String {
    significant(value, 17)
}

/// At most `digits` significant digits, with no trailing zeros. A whole part is never rounded.
pub fn significant(value: f64, digits: usize) -> String {
    /// From 0.0001 to 9999999.
    const PLAIN_EXPONENTS: RangeInclusive<i32> = -4..=6;
    if !value.is_finite() {
        return non_finite_name(value).to_owned();
    }
    let mut text = String::with_capacity(TEXT_CAPACITY);
    let decimal = DecimalDigits::of(value);
    if PLAIN_EXPONENTS.contains(&decimal.exponent()) {
        let rounded = decimal.rounded(decimal.point.max(digits as i32));
        rounded.write_plain(rounded.count() - rounded.point, &mut text);
    } else {
        let rounded = decimal.rounded(digits as i32);
        rounded.write_scientific(rounded.count() - 1, &mut text);
    }
    text
}

pub fn fixed(value: f64, decimals: usize) -> String {
    let mut text = String::with_capacity(TEXT_CAPACITY);
    write_fixed(value, decimals as i32, &mut text);
    text
}

pub fn scientific(value: f64, decimals: usize) -> String {
    let mut text = String::with_capacity(TEXT_CAPACITY);
    write_scientific(value, decimals as i32, &mut text);
    text
}

/// A table cell: fixed decimals, or an exponent where those would hide the value or not fit.
pub fn cell(value: f64, decimals: usize) -> String {
    let mut text = String::with_capacity(TEXT_CAPACITY);
    write_cell(value, decimals, &mut text);
    text
}

/// As [`cell`], giving up digits until it fits in `width` columns.
pub fn fitted(value: f64, decimals: usize, width: usize) -> String {
    let fits = |text: &str| text.chars().count() <= width;
    // Fewer decimals would leave too little of a small number.
    let min_decimals = if value.abs() >= 10.0 { 0 } else { decimals };
    for decimals in (min_decimals..=decimals).rev() {
        let text = cell(value, decimals);
        if fits(&text) {
            return text;
        }
    }
    for decimals in [2, 1] {
        let text = scientific(value, decimals);
        if fits(&text) {
            return text;
        }
    }
    scientific(value, 0)
}

/// Appends a [`cell`] to `text`.
pub fn write_cell(value: f64, decimals: usize, text: &mut String) {
    /// Fewer decimals than these do not bring on an exponent any sooner.
    const MIN_PLACES: usize = 4;
    const MAX_FIXED: f64 = 1e7;
    let places = decimals.max(MIN_PLACES);
    let min_fixed = 1.0 / 10u64.saturating_pow(places as u32) as f64;
    if value == 0.0 || (min_fixed..MAX_FIXED).contains(&value.abs()) {
        write_fixed(value, decimals as i32, text);
    } else {
        write_scientific(value, places as i32 - 2, text);
    }
}

fn write_fixed(value: f64, decimals: i32, text: &mut String) {
    if let Some(rounded) = rounded_quickly(value, decimals) {
        rounded.write_plain(decimals, text);
    } else if value.is_finite() {
        let decimal = DecimalDigits::of(value);
        decimal.rounded(decimal.point + decimals).write_plain(decimals, text);
    } else {
        text.push_str(non_finite_name(value));
    }
}

/// Rounds by float arithmetic. None close to a tie, where only the shortest digits tell which way to go.
#[inline(always)]
fn rounded_quickly(value: f64, decimals: i32) -> Option<DecimalDigits> {
    /// Below this, the error of scaling is too small to cross the margin around a tie.
    const MAX_SCALED: f64 = 1e11;
    const CLEAR_OF_A_TIE: Range<f64> = 1e-4..0.9999;
    let scaled = value.abs() * 10u64.saturating_pow(decimals as u32) as f64 + 0.5;
    let fraction = scaled - scaled as i64 as f64;
    if scaled < MAX_SCALED && decimals < MAX_POWER_OF_TEN && CLEAR_OF_A_TIE.contains(&fraction) {
        Some(DecimalDigits::new(scaled as u64, -decimals).with_sign_of(value))
    } else {
        None
    }
}

fn write_scientific(value: f64, decimals: i32, text: &mut String) {
    if value.is_finite() {
        DecimalDigits::of(value).rounded(decimals + 1).write_scientific(decimals, text);
    } else {
        text.push_str(non_finite_name(value));
    }
}

fn non_finite_name(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "∞",
        f64::NEG_INFINITY => "-∞",
        _ => "NaN",
    }
}

/// `97.5%`. Only all the rows make 100%.
pub fn percent(share: f64) -> String {
    const NEARLY_ALL: f64 = 0.999;
    if share == 1.0 { "100%".to_owned() } else { fixed(100.0 * share.min(NEARLY_ALL), 1) + "%" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero() {
        assert_eq!(fixed(1.15625, 4), "1.1563");
        assert_eq!(fixed(-2.675, 2), "-2.68");
        assert_eq!(fixed(9.99995, 4), "10.0000");
        assert_eq!(fixed(0.00005, 4), "0.0001");
        assert_eq!(fixed(0.5, 0), "1");
        assert_eq!(fixed(-0.000001, 2), "0.00");
        assert_eq!(fixed(0.0, 2), "0.00");
    }

    #[test]
    fn a_cell_never_shows_a_small_value_as_zero() {
        assert_eq!(cell(3.2e-7, 4), "3.20e-7");
        assert_eq!(cell(-9.999e12, 4), "-1.00e13");
    }

    #[test]
    fn a_narrow_cell_gives_up_decimals_before_it_takes_an_exponent() {
        assert_eq!(fitted(123456.789, 4, 8), "123456.8");
        assert_eq!(fitted(123456.789, 4, 5), "1.2e5");
    }

    #[test]
    fn significant_digits_have_no_trailing_zeros() {
        let values = [0.0, 0.1, -2.109375, 1e-6, 1234567.0, 2.5e20, 0.999999, 100.0];
        assert_eq!(values.map(brief), ["0", "0.1", "-2.1094", "1e-6", "1234567", "2.5e20", "1", "100"]);
        assert_eq!(full(0.1 + 0.2), "0.30000000000000004");
    }

    #[test]
    fn numbers_without_digits_have_names() {
        assert_eq!(cell(f64::INFINITY, 4), "∞");
        assert_eq!(fixed(f64::NEG_INFINITY, 4), "-∞");
        assert_eq!(brief(f64::NAN), "NaN");
    }
}
