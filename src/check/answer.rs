//! A number as a student wrote it, which also says how exact it claims to be.

use crate::data::read_number;
use crate::message::Result;
use crate::msg;
use crate::real::Real;
use crate::setup::parse_number;

/// More than any float has.
const MAX_DECIMALS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub text: String,
    /// NaN if the text is no number.
    pub value: f64,
    /// Half a unit of its last digit. A fraction is exact.
    written_tolerance: f64,
    /// The same, unless a number of decimals was asked for.
    tolerance: f64,
    /// Whether it ends in "…", which says that it was cut short on purpose.
    trails_off: bool,
}

impl Answer {
    /// Reads a decimal in any spelling that a data file may have, or else a constant formula such as `37/32`.
    pub fn parse(typed: &str) -> Result<Self> {
        let with_ellipsis = typed.trim().trim_start_matches(['≈', '~', '=', '\'']).trim_start();
        let text = with_ellipsis.trim_end_matches('…').trim_end_matches("...").trim_end();
        let answer = |value: f64, tolerance: f64| Self {
            // A workbook's numbers are handed on with this exponent.
            text: text.strip_suffix("e0").unwrap_or(text).to_owned(),
            value,
            written_tolerance: tolerance,
            tolerance,
            trails_off: text != with_ellipsis,
        };
        let decimal = text.replace(',', ".").replace(['−', '–'], "-").replace(' ', "").to_lowercase();
        let rounded = match decimal.parse::<f64>() {
            Ok(value) if value.is_finite() => Some(value),
            _ => read_number(text),
        };
        if let Some(value) = rounded {
            // Or 0e9 would agree with everything.
            let unit =
                if value == 0.0 { last_digit_unit(&decimal).min(0.1) } else { last_digit_unit(&decimal) };
            return Ok(answer(value, 0.5 * unit));
        }
        let exact = parse_number(text).map_err(|_| msg!("data-not-a-number", text = text))?;
        Ok(answer(exact.value(), 0.0))
    }

    /// A cell of a table, in which words are simply a wrong answer.
    pub fn in_a_cell(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|_| Self {
            text: text.trim().to_owned(),
            value: f64::NAN,
            written_tolerance: 0.0,
            tolerance: 0.0,
            trails_off: false,
        })
    }

    /// A spreadsheet drops the last zeros of a number, so the digits that are there say nothing of its rounding.
    /// The last decimal may be one off, as it is for someone who rounds on the way.
    pub(super) fn hold_to_decimals(&mut self, decimals: u32) {
        self.tolerance = 1.5 / 10f64.powi(decimals as i32);
    }

    /// Whether it is `expected` to its last digit, however many were asked for.
    pub(super) fn agrees_as_written(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= self.written_tolerance + noise(expected)
    }

    pub(super) fn is_a_number(&self) -> bool {
        !self.value.is_nan()
    }

    /// Whether it is `expected` to its last digit. A tie may round either way.
    pub fn agrees(&self, expected: f64) -> bool {
        let is_rounded = (self.value - expected).abs() <= self.tolerance + noise(expected);
        is_rounded || self.trails_off && self.cuts_short(expected)
    }

    pub(super) fn agrees_with_any(&self, accepted: &[f64]) -> bool {
        accepted.iter().any(|value| self.agrees(*value))
    }

    /// Whether it is so close to `expected` that rounding on the way could be all that is wrong.
    pub(super) fn nearly_agrees(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= self.tolerance + 2.0 * self.tolerance.min(self.written_tolerance)
    }

    /// Whether it has every digit of `expected`, with no rounding.
    pub(super) fn is_exactly(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= noise(expected)
    }

    /// Whether it is `expected` with the later digits dropped.
    pub(super) fn cuts_short(&self, expected: f64) -> bool {
        let dropped = (expected - self.value) * expected.signum();
        let is_under_one_unit = dropped + noise(expected) < 2.0 * self.written_tolerance;
        let has_the_same_sign = self.value * expected > 0.0;
        dropped > 0.0 && is_under_one_unit && has_the_same_sign
    }
}

/// The run's own floats are not held against anyone.
fn noise(expected: f64) -> f64 {
    const RELATIVE: f64 = 1e-12;
    const ABSOLUTE: f64 = 1e-14;
    RELATIVE * expected.abs() + ABSOLUTE
}

/// The unit of a decimal's last digit. `1` counts as `1.0`, or it would pass for anything from 0.5 to 1.5.
fn last_digit_unit(decimal: &str) -> f64 {
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, ""));
    let exponent: Option<i32> = exponent.parse().ok();
    let after_point = mantissa.rsplit_once('.').map_or("", |(_, after)| after);
    let mut decimals = after_point.bytes().take_while(u8::is_ascii_digit).count();
    if decimal.ends_with('%') {
        decimals += 2;
    }
    let min_decimals = if exponent.is_some() { 0 } else { 1 };
    let decimals = decimals.clamp(min_decimals, MAX_DECIMALS);
    10f64.powi(exponent.unwrap_or(0).saturating_sub(decimals as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponent_does_not_make_zero_agree_with_everything() {
        assert!(!Answer::parse("0e9").unwrap().agrees(0.4));
    }

    #[test]
    fn numbers_are_read_as_in_a_data_file() {
        for (text, value) in [("(5)", -5.0), ("12.5%", 0.125), ("1,234.56", 1234.56), ("$ 3.50", 3.5)] {
            let answer = Answer::parse(text).unwrap();
            assert!(answer.agrees(value) && !answer.agrees(value + 0.06), "{text}");
        }
    }

    #[test]
    fn cutting_short_is_wrong_unless_it_is_marked() {
        let cut = Answer::parse("-0.889").unwrap();
        assert!(cut.cuts_short(-0.88989) && !cut.agrees(-0.88989));
        assert!(!cut.cuts_short(-0.89) && !cut.cuts_short(-0.8881));
        assert!(Answer::parse("-0.889…").unwrap().agrees(-0.88989));
    }

    fn agrees(text: &str, expected: f64) -> bool {
        Answer::parse(text).unwrap().agrees(expected)
    }

    #[test]
    fn an_answer_is_held_to_its_last_digit() {
        assert!(agrees("−3.2e-5", -3.24e-5));
        assert!(!agrees("0.892", 0.889892578125));
        assert!(!agrees("0.88", 0.889));
    }

    #[test]
    fn a_tie_may_round_either_way() {
        assert!(agrees("1.1562", 1.15625));
        assert!(agrees("1,1563", 1.15625));
    }

    #[test]
    fn a_whole_number_is_held_to_one_decimal() {
        assert!(agrees("1", 0.96));
        assert!(!agrees("1", 0.875));
    }

    #[test]
    fn a_fraction_is_exact() {
        assert!(agrees("37/32", 1.15625));
        assert!(!agrees("7/6", 1.1667));
    }
}
