//! A number as decimal digits, which round as they would by hand.

/// The number ±0.d₁d₂… × 10^point.
#[derive(Clone, Copy)]
pub struct DecimalDigits {
    negative: bool,
    /// With no zero at the end, unless that is all.
    pub digits: u64,
    /// How many places after the start of the digits the decimal point stands.
    pub point: i32,
}

/// The largest power of ten in a `u64`.
pub const MAX_POWER_OF_TEN: i32 = 19;

impl DecimalDigits {
    /// The fewest digits that identify `value`. They are zero if it is not finite.
    pub fn of(value: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(if value.is_finite() { value.abs() } else { 0.0 });
        let mut digits = 0u64;
        let mut exponent = 0;
        let mut past_point = false;
        for (position, byte) in text.bytes().enumerate() {
            match byte {
                b'.' => past_point = true,
                b'e' => {
                    exponent += text[position + 1..].parse().unwrap_or(0);
                    break;
                }
                _ => {
                    digits = 10 * digits + u64::from(byte - b'0');
                    exponent -= i32::from(past_point);
                }
            }
        }
        Self::new(digits, exponent).with_sign_of(value)
    }

    /// `digits` × 10^`exponent`.
    pub fn new(digits: u64, exponent: i32) -> Self {
        let mut decimal = Self { negative: false, digits, point: 1 };
        if digits > 0 {
            decimal.point = decimal.count() + exponent;
            while decimal.digits.is_multiple_of(10) {
                decimal.digits /= 10;
            }
        }
        decimal
    }

    pub fn with_sign_of(self, value: f64) -> Self {
        Self { negative: value < 0.0, ..self }
    }

    /// How many digits there are.
    pub fn count(self) -> i32 {
        self.digits.checked_ilog10().map_or(1, |log| log as i32 + 1)
    }

    /// The power of ten of the first digit.
    pub fn exponent(self) -> i32 {
        self.point - 1
    }

    /// To at most `kept` digits. Halves round away from zero.
    pub fn rounded(self, kept: i32) -> Self {
        let dropped = (self.count() - kept).clamp(0, MAX_POWER_OF_TEN);
        let unit = 10u64.pow(dropped as u32);
        let magnitude = Self::new((self.digits + unit / 2) / unit, self.point - self.count() + dropped);
        Self { negative: self.negative, ..magnitude }
    }

    /// Appends the number with `decimals` places, cutting digits off or adding zeros.
    pub fn write_plain(self, decimals: i32, text: &mut String) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.digits).as_bytes();
        if self.negative && self.digits > 0 {
            text.push('-');
        }
        // A number below one begins with a single zero.
        let first = (self.point - 1).min(0);
        for position in first..self.point {
            text.push(digit_at(digits, position));
        }
        if decimals > 0 {
            text.push('.');
        }
        for position in self.point..self.point + decimals {
            text.push(digit_at(digits, position));
        }
    }

    pub fn write_scientific(self, decimals: i32, text: &mut String) {
        let mantissa = Self { point: 1, ..self };
        mantissa.write_plain(decimals, text);
        text.push('e');
        text.push_str(itoa::Buffer::new().format(self.exponent()));
    }
}

/// Zero before and after the digits.
#[inline(always)]
fn digit_at(digits: &[u8], position: i32) -> char {
    // The mask shows the compiler that the character takes one byte.
    const ASCII_MASK: u8 = 0x7f;
    // A negative position wraps round to one past the end.
    digits.get(position as usize).map_or('0', |digit| char::from(*digit & ASCII_MASK))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digits_and_point(decimal: DecimalDigits) -> (u64, i32) {
        (decimal.digits, decimal.point)
    }

    #[test]
    fn zeros_on_either_side_only_move_the_point() {
        assert_eq!(digits_and_point(DecimalDigits::of(1200.0)), (12, 4));
        assert_eq!(digits_and_point(DecimalDigits::of(0.012)), (12, -1));
        assert_eq!(digits_and_point(DecimalDigits::of(1.2e300)), (12, 301));
    }

    #[test]
    fn rounding_up_can_carry_into_a_new_place() {
        assert_eq!(digits_and_point(DecimalDigits::of(99.5).rounded(2)), (1, 3));
    }

    #[test]
    fn missing_places_are_written_as_zeros() {
        let mut text = String::new();
        DecimalDigits::of(-0.05).write_plain(4, &mut text);
        assert_eq!(text, "-0.0500");
    }
}
