//! A number as a student wrote it, which also says how exact it claims to be.

use crate::data::read_number;
use crate::message::Result;
use crate::msg;
use crate::real::Real;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub text: String,
    pub value: f64,
    /// Half a unit of its last digit. A fraction is exact.
    tolerance: f64,
    /// Whether it ends in "…", which says that it was cut short on purpose.
    trails_off: bool,
}

impl Answer {
    pub fn parse(text: &str) -> Result<Self> {
        let whole = text.trim().trim_start_matches(['≈', '~', '=', '\'']).trim_start();
        let text = whole.trim_end_matches('…').trim_end_matches("...").trim_end();
        let answer = |value: f64, tolerance: f64| Self {
            // A workbook's numbers are handed on with this exponent.
            text: text.strip_suffix("e0").unwrap_or(text).to_owned(),
            value,
            tolerance,
            trails_off: text != whole,
        };
        let decimal = text.replace(',', ".").replace(['−', '–'], "-").replace(' ', "").to_lowercase();
        let plain = decimal.parse::<f64>().ok().filter(|value| value.is_finite());
        match plain.or_else(|| read_number(text)) {
            Some(value) => Ok(answer(value, 0.5 * last_digit(&decimal))),
            None => {
                let exact =
                    crate::setup::parse_number(text).map_err(|_| msg!("data-not-a-number", text = text))?;
                Ok(answer(exact.value(), 0.0))
            }
        }
    }

    /// A cell of a table, in which words are simply a wrong answer.
    pub fn in_a_cell(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|_| Self {
            text: text.trim().to_owned(),
            value: f64::NAN,
            tolerance: 0.0,
            trails_off: false,
        })
    }

    pub fn is_a_number(&self) -> bool {
        !self.value.is_nan()
    }

    /// A tie may round either way.
    pub fn agrees(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= self.tolerance + noise(expected)
            || self.trails_off && self.cuts_short(expected)
    }

    /// Whether it has every digit of `expected`, with no rounding.
    pub fn is_exactly(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= noise(expected)
    }

    /// Whether it is `expected` with the later digits dropped.
    pub fn cuts_short(&self, expected: f64) -> bool {
        let dropped = (expected - self.value) * expected.signum();
        dropped > 0.0 && dropped + noise(expected) < 2.0 * self.tolerance && self.value * expected > 0.0
    }
}

/// The run's own floats are not held against anyone.
fn noise(expected: f64) -> f64 {
    1e-12 * expected.abs() + 1e-14
}

/// The unit of a decimal's last digit. `1` counts as `1.0`, or it would pass for anything from 0.5 to 1.5.
fn last_digit(decimal: &str) -> f64 {
    let percent = if decimal.ends_with('%') { 2 } else { 0 };
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, ""));
    let exponent = exponent.parse::<i32>().ok();
    let digits = mantissa
        .rsplit_once('.')
        .map_or(0, |(_, after)| after.bytes().take_while(u8::is_ascii_digit).count());
    let decimals = (digits + percent).clamp(usize::from(exponent.is_none()), 400);
    10f64.powi(exponent.unwrap_or(0).saturating_sub(decimals as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn an_answer_is_held_to_its_last_digit() {
        let agrees = |text: &str, expected| Answer::parse(text).unwrap().agrees(expected);
        assert!(
            agrees("1.1562", 1.15625)
                && agrees("1,1563", 1.15625)
                && agrees("37/32", 1.15625)
                && agrees("−3.2e-5", -3.24e-5)
        );
        assert!(
            !agrees("1", 0.875)
                && !agrees("0.892", 0.889892578125)
                && !agrees("7/6", 1.1667)
                && !agrees("0.88", 0.889)
        );
    }
}
