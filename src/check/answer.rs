//! A number as a student wrote it, which also says how exact it claims to be.

use crate::message::Result;
use crate::msg;
use crate::real::Real;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub text: String,
    pub value: f64,
    /// Half a unit of its last digit. A fraction is exact.
    tolerance: f64,
}

impl Answer {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text
            .trim()
            .trim_start_matches(['≈', '~', '=', '\''])
            .trim_end_matches('…')
            .trim_end_matches("...")
            .trim();
        let decimal = text.replace(',', ".").replace(['−', '–'], "-").replace(' ', "").to_lowercase();
        if let Some(value) = decimal.parse::<f64>().ok().filter(|value| value.is_finite()) {
            let (mantissa, exponent) =
                decimal.split_once('e').map_or((decimal.as_str(), None), |(m, e)| (m, e.parse::<i32>().ok()));
            // `1` counts as `1.0`: otherwise it would pass for anything from 0.5 to 1.5.
            let decimals = mantissa
                .split_once('.')
                .map_or(0, |(_, digits)| digits.len())
                .clamp(usize::from(exponent.is_none()), 400);
            let tolerance = 0.5 * 10f64.powi(exponent.unwrap_or(0).saturating_sub(decimals as i32));
            return Ok(Self { text: text.to_owned(), value, tolerance });
        }
        let value = crate::setup::number(text).map_err(|_| msg!("data-not-a-number", text = text))?.value();
        Ok(Self { text: text.to_owned(), value, tolerance: 0.0 })
    }

    /// A tie may round either way, and the run's own floats are not held against anyone.
    pub fn agrees(&self, expected: f64) -> bool {
        (self.value - expected).abs() <= self.tolerance + 1e-12 * expected.abs() + 1e-14
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
