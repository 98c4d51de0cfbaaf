//! Numbers as people write them. Halves round away from zero, as by hand.

/// The shortest decimal digits that identify a float: 0.d₁d₂… × 10^point.
struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    point: i32,
}

impl Decimal {
    fn of(value: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(if value.is_finite() { value.abs() } else { 0.0 });
        let (mantissa, exponent) =
            text.split_once('e').map_or((text, 0), |(digits, power)| (digits, power.parse().unwrap_or(0)));
        let mut digits = mantissa.as_bytes().to_vec();
        digits.retain(u8::is_ascii_digit);
        let leading = digits.iter().position(|digit| *digit != b'0').unwrap_or(0);
        digits.truncate(digits.iter().rposition(|digit| *digit != b'0').unwrap_or(0) + 1);
        digits.drain(..leading);
        let whole = mantissa.find('.').unwrap_or(mantissa.len());
        Self { negative: value < 0.0, digits, point: exponent + whole as i32 - leading as i32 }
    }

    fn rounded(mut self, keep: i32) -> Self {
        let mut carry = usize::try_from(keep).is_ok_and(|next| self.digits.get(next) >= Some(&b'5'));
        self.digits.truncate(keep.max(0) as usize);
        for digit in self.digits.iter_mut().rev() {
            if carry {
                carry = *digit == b'9';
                *digit = if carry { b'0' } else { *digit + 1 };
            }
        }
        if carry {
            self.digits.insert(0, b'1');
            self.point += 1;
        }
        self
    }

    fn plain(&self, decimals: i32) -> String {
        let digit = |at: i32| usize::try_from(at).ok().and_then(|at| self.digits.get(at));
        let digits = |range: std::ops::Range<i32>| range.map(|at| digit(at).map_or('0', |d| char::from(*d)));
        let signed = self.negative && self.digits.iter().any(|digit| *digit != b'0');
        let mut text = String::with_capacity(24);
        text.extend(signed.then_some('-'));
        text.extend(digits((self.point - 1).min(0)..self.point));
        if decimals > 0 {
            text.push('.');
            text.extend(digits(self.point..self.point + decimals));
        }
        text
    }
}

fn unusual(value: f64) -> Option<String> {
    let name = match value {
        f64::INFINITY => "∞",
        f64::NEG_INFINITY => "-∞",
        _ if value.is_nan() => "NaN",
        _ => return None,
    };
    Some(name.to_owned())
}

pub fn fixed(value: f64, decimals: usize) -> String {
    unusual(value).unwrap_or_else(|| {
        let decimal = Decimal::of(value);
        let keep = decimal.point + decimals as i32;
        decimal.rounded(keep).plain(decimals as i32)
    })
}

pub fn scientific(value: f64, decimals: usize) -> String {
    unusual(value).unwrap_or_else(|| {
        let decimal = Decimal::of(value).rounded(decimals as i32 + 1);
        let exponent = decimal.point - 1;
        format!("{}e{exponent}", Decimal { point: 1, ..decimal }.plain(decimals as i32))
    })
}

/// A table cell: fixed decimals, or an exponent where those would hide the value or not fit.
pub fn cell(value: f64, decimals: usize) -> String {
    let smallest = 10f64.powi(-(decimals.max(4) as i32));
    if value != 0.0 && !(smallest..1e7).contains(&value.abs()) {
        return scientific(value, decimals.max(4) - 2);
    }
    fixed(value, decimals)
}

/// As [`cell`], giving up digits until it fits in `width` columns.
pub fn fitted(value: f64, decimals: usize, width: usize) -> String {
    let shorter = (0..decimals).rev().filter(|_| value.abs() >= 10.0).map(|decimals| cell(value, decimals));
    let exponents = (0..3).rev().map(|decimals| scientific(value, decimals));
    let mut forms = std::iter::once(cell(value, decimals)).chain(shorter).chain(exponents);
    forms.find(|form| form.chars().count() <= width).unwrap_or_else(|| scientific(value, 0))
}

/// At most `digits` significant digits, with no trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    if let Some(name) = unusual(value) {
        return name;
    }
    let decimal = Decimal::of(value);
    let plain = (-3..=7).contains(&decimal.point);
    let keep = if plain { decimal.point.max(digits as i32) } else { digits as i32 };
    let mut decimal = decimal.rounded(keep);
    while decimal.digits.last() == Some(&b'0') {
        decimal.digits.pop();
    }
    let length = decimal.digits.len() as i32;
    if plain {
        return decimal.plain(length - decimal.point);
    }
    let exponent = decimal.point - 1;
    format!("{}e{exponent}", Decimal { point: 1, ..decimal }.plain(length - 1))
}

pub fn brief(value: f64) -> String {
    significant(value, 5)
}

/// Every digit: reads back as the same float.
pub fn full(value: f64) -> String {
    significant(value, 17)
}

/// `digits` × 10^`exponent`, with none of the error that multiplying would add.
pub fn round_value(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(0.0)
}

/// The largest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that does not exceed `value`.
pub fn round_below(value: f64) -> f64 {
    let exponent = Decimal::of(value).point - 1;
    let mut candidates = [5, 2, 1].into_iter().map(|digit| round_value(digit, exponent));
    candidates.find(|round| *round <= value).unwrap_or(value)
}

/// The neighbour of a positive `value` among the numbers with one significant digit.
pub fn round_neighbour(value: f64, upward: bool) -> f64 {
    let decimal = Decimal::of(value);
    let (digit, exponent) = (i64::from(decimal.digits.first().map_or(1, |d| d - b'0')), decimal.point - 1);
    match (upward, decimal.digits.len() > 1, digit) {
        (true, ..) => round_value(digit + 1, exponent),
        (false, true, _) => round_value(digit, exponent),
        (false, false, 1) => round_value(9, exponent - 1),
        (false, false, _) => round_value(digit - 1, exponent),
    }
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
        assert_eq!(fitted(123456.789, 4, 8), "123456.8");
    }

    #[test]
    fn short_forms() {
        let values = [0.0, 0.1, -2.109375, 1e-6, 1234567.0, 2.5e20, 0.999999, 100.0];
        assert_eq!(values.map(brief), ["0", "0.1", "-2.1094", "1e-6", "1234567", "2.5e20", "1", "100"]);
        assert_eq!(full(0.1 + 0.2), "0.30000000000000004");
    }

    #[test]
    fn round_values() {
        assert_eq!([0.36, 0.2, 7e-9].map(round_below), [0.2, 0.2, 5e-9]);
        assert_eq!([0.2, 0.9, 0.25].map(|value| round_neighbour(value, true)), [0.3, 1.0, 0.3]);
        assert_eq!([0.1, 0.8, 0.25].map(|value| round_neighbour(value, false)), [0.09, 0.7, 0.2]);
    }
}
