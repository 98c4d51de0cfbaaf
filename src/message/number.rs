//! Numbers as people write them. Halves round away from zero, as by hand.

/// The shortest decimal digits that identify a float: 0.d₁d₂… × 10^point.
#[derive(Clone, Copy)]
struct Decimal {
    negative: bool,
    /// With no zero at the end, unless that is all.
    digits: u64,
    point: i32,
}

impl Decimal {
    fn of(value: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(if value.is_finite() { value.abs() } else { 0.0 });
        let (mut digits, mut power, mut past_point) = (0u64, 0, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'.' => past_point = true,
                b'e' => {
                    power += text[at + 1..].parse().unwrap_or(0);
                    break;
                }
                _ => (digits, power) = (10 * digits + u64::from(byte - b'0'), power - i32::from(past_point)),
            }
        }
        Self::new(value < 0.0, digits, power)
    }

    /// `digits` × 10^`power`.
    fn new(negative: bool, digits: u64, power: i32) -> Self {
        let mut decimal = Self { negative, digits, point: 1 };
        if digits > 0 {
            decimal.point = decimal.length() + power;
            while decimal.digits.is_multiple_of(10) {
                decimal.digits /= 10;
            }
        }
        decimal
    }

    fn length(self) -> i32 {
        self.digits.checked_ilog10().map_or(1, |log| log as i32 + 1)
    }

    fn rounded(self, keep: i32) -> Self {
        let dropped = (self.length() - keep).clamp(0, 19);
        let unit = 10u64.pow(dropped as u32);
        Self::new(self.negative, (self.digits + unit / 2) / unit, self.point - self.length() + dropped)
    }

    fn write_plain(self, decimals: i32, text: &mut String) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.digits).as_bytes();
        let digit = |at: i32| digits.get(at as usize).map_or('0', |digit| char::from(*digit & 0x7f));
        text.extend((self.negative && self.digits > 0).then_some('-'));
        ((self.point - 1).min(0)..self.point).for_each(|at| text.push(digit(at)));
        text.extend((decimals > 0).then_some('.'));
        (self.point..self.point + decimals).for_each(|at| text.push(digit(at)));
    }

    fn write_scientific(self, decimals: i32, text: &mut String) {
        Self { point: 1, ..self }.write_plain(decimals, text);
        text.push('e');
        *text += itoa::Buffer::new().format(self.point - 1);
    }
}

/// Adds `value` to `text` by `write`, or by name if it has no digits.
fn write(value: f64, text: &mut String, write: impl FnOnce(Decimal, &mut String)) {
    match value {
        f64::INFINITY => *text += "∞",
        f64::NEG_INFINITY => *text += "-∞",
        _ if value.is_nan() => *text += "NaN",
        _ => write(Decimal::of(value), text),
    }
}

fn written(write: impl FnOnce(&mut String)) -> String {
    let mut text = String::with_capacity(24);
    write(&mut text);
    text
}

fn write_fixed(value: f64, decimals: i32, text: &mut String) {
    // Only a number close to a tie needs its shortest digits to be rounded rightly.
    let scaled = value.abs() * 10u64.saturating_pow(decimals as u32) as f64 + 0.5;
    if scaled < 1e11 && decimals < 19 && (1e-4..0.9999).contains(&(scaled - scaled as i64 as f64)) {
        return Decimal::new(value < 0.0, scaled as u64, -decimals).write_plain(decimals, text);
    }
    write(value, text, |decimal, text| decimal.rounded(decimal.point + decimals).write_plain(decimals, text));
}

fn write_scientific(value: f64, decimals: i32, text: &mut String) {
    write(value, text, |decimal, text| decimal.rounded(decimals + 1).write_scientific(decimals, text));
}

/// A table cell: fixed decimals, or an exponent where those would hide the value or not fit.
pub fn write_cell(value: f64, decimals: usize, text: &mut String) {
    let smallest = 1.0 / 10u64.saturating_pow(decimals.max(4) as u32) as f64;
    if value != 0.0 && !(smallest..1e7).contains(&value.abs()) {
        return write_scientific(value, decimals.max(4) as i32 - 2, text);
    }
    write_fixed(value, decimals as i32, text);
}

pub fn fixed(value: f64, decimals: usize) -> String {
    written(|text| write_fixed(value, decimals as i32, text))
}

pub fn scientific(value: f64, decimals: usize) -> String {
    written(|text| write_scientific(value, decimals as i32, text))
}

pub fn cell(value: f64, decimals: usize) -> String {
    written(|text| write_cell(value, decimals, text))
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
    let shortest = |decimal: Decimal, text: &mut String| {
        if (-3..=7).contains(&decimal.point) {
            let decimal = decimal.rounded(decimal.point.max(digits as i32));
            decimal.write_plain(decimal.length() - decimal.point, text)
        } else {
            let decimal = decimal.rounded(digits as i32);
            decimal.write_scientific(decimal.length() - 1, text)
        }
    };
    written(|text| write(value, text, shortest))
}

/// A positive `value` with no more than its first `digits` digits. 0.79999999999 counts as 0.8.
pub fn cut_to(value: f64, digits: usize) -> f64 {
    let decimal = Decimal::of(value * (1.0 + 1e-9));
    let dropped = (decimal.length() - digits as i32).max(0);
    let kept = decimal.digits / 10u64.pow(dropped as u32);
    round_value(kept as i64, decimal.point - decimal.length() + dropped)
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
    let (digit, exponent) =
        (decimal.digits as i64 / 10i64.pow(decimal.length() as u32 - 1), decimal.point - 1);
    match (upward, decimal.length() > 1, digit) {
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
