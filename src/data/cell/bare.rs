//! The fast path for a cell that is only a number, as nearly all of a large file's are.

use super::{CellKind, ParsedCell};

/// Past this length the general parser, which takes eight digits at a time, is the quicker.
const MAX_SHORT_BYTES: usize = 12;
/// Whole numbers below this are exact as floats.
const EXACT_INTEGER_LIMIT: i64 = 1 << 53;
const POWERS_OF_TEN: [f64; 17] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];

/// A number with nothing around it but padding or quotes.
#[inline(always)]
pub fn bare_number(field: &[u8]) -> Option<ParsedCell> {
    let (sign, digits) = LeadingSign::split(field);
    if digits.len() <= MAX_SHORT_BYTES
        && let Some(number) = short_decimal(digits)
    {
        return Some(sign.apply(number));
    }
    padded_or_long_number(field)
}

#[inline(never)]
fn padded_or_long_number(field: &[u8]) -> Option<ParsedCell> {
    let unpadded = match field.trim_ascii() {
        [b'"', inside @ .., b'"'] => inside,
        unquoted => unquoted,
    };
    let (sign, digits) = LeadingSign::split(unpadded);
    let was_padded = unpadded.len() < field.len();
    if was_padded
        && digits.len() <= MAX_SHORT_BYTES
        && let Some(number) = short_decimal(digits)
    {
        return Some(sign.apply(number));
    }
    // The general parser knows no decimal comma.
    let number = general_float(digits).or_else(|| short_decimal(digits))?;
    Some(sign.apply(number))
}

/// A number's sign, taken off and put back without a branch: it is the one thing about a column that
/// the processor cannot predict.
#[derive(Clone, Copy)]
struct LeadingSign {
    is_minus: bool,
}

impl LeadingSign {
    /// The sign, and what follows it.
    #[inline(always)]
    fn split(text: &[u8]) -> (Self, &[u8]) {
        let is_minus = text.first() == Some(&b'-');
        (Self { is_minus }, &text[usize::from(is_minus)..])
    }

    #[inline(always)]
    fn apply(self, unsigned: ParsedCell) -> ParsedCell {
        let sign_bit = u64::from(self.is_minus) << 63;
        ParsedCell { kind: unsigned.kind, value: f64::from_bits(unsigned.value.to_bits() | sign_bit) }
    }
}

/// Any number of digits, with or without a decimal point and an exponent.
#[inline(always)]
fn general_float(text: &[u8]) -> Option<ParsedCell> {
    if !text.first()?.is_ascii_digit() {
        return None;
    }
    let value = fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_finite())?;
    let has_point = text.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'.');
    let kind = if has_point { CellKind::Point } else { CellKind::Plain };
    Some(ParsedCell { kind, value })
}

/// Digits with at most one mark of either kind. They and the power of ten are both exact as floats, so
/// their quotient is correctly rounded.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<ParsedCell> {
    if !(1..=POWERS_OF_TEN.len()).contains(&text.len()) {
        return None;
    }
    let mut mantissa = 0;
    let whole_digits = append_digits(&mut mantissa, text);
    let (kind, decimals) = match text[whole_digits..] {
        [] => (CellKind::Plain, 0),
        [mark @ (b'.' | b','), ref fraction @ ..] if !fraction.is_empty() => {
            let decimals = append_digits(&mut mantissa, fraction);
            if decimals != fraction.len() {
                return None;
            }
            let could_be_thousands = decimals == 3 && (1..=3).contains(&whole_digits) && text[0] != b'0';
            let kind = match (mark, could_be_thousands) {
                (b'.', false) => CellKind::Point,
                (b'.', true) => CellKind::PointOrThousands,
                (_, false) => CellKind::Comma,
                (_, true) => CellKind::CommaOrThousands,
            };
            (kind, decimals)
        }
        _ => return None,
    };
    if mantissa >= EXACT_INTEGER_LIMIT {
        return None;
    }
    Some(ParsedCell { kind, value: mantissa as f64 / POWERS_OF_TEN[decimals] })
}

/// Appends to `number` the digits with which `text` begins, and returns how many they are.
#[inline(always)]
fn append_digits(number: &mut i64, text: &[u8]) -> usize {
    let mut count = 0;
    for byte in text {
        if !byte.is_ascii_digit() {
            break;
        }
        *number = 10 * *number + i64::from(byte - b'0');
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_and_quotes_are_passed_over() {
        assert_eq!(bare_number(br#" "-2,5" "#), Some(ParsedCell { kind: CellKind::Comma, value: -2.5 }));
    }

    #[test]
    fn three_decimals_after_a_zero_cannot_be_thousands() {
        assert_eq!(bare_number(b"0.250").unwrap().kind, CellKind::Point);
        assert_eq!(bare_number(b"1.250").unwrap().kind, CellKind::PointOrThousands);
    }

    #[test]
    fn a_long_number_keeps_all_its_digits() {
        assert_eq!(bare_number(b"3.14159265358979323846").unwrap().value, std::f64::consts::PI);
    }

    #[test]
    fn a_currency_is_left_to_the_slow_path() {
        assert_eq!(bare_number(b"$3.50"), None);
    }
}
