//! Cells as spreadsheets show them: with currencies, thousands marks, brackets and percentages.

use super::{CellKind, ParsedCell};

#[rustfmt::skip]
const MISSING_WORDS: [&str; 22] = [
    "", "na", "n/a", "nan", "?", "null", "none", "-", "–", "—", ".", "..", "<na>", "#n/a", "#n/d", "n/d", "s/d", "nd", "\\n",
    "n.d.", "s.d.", "n.a.",
];
const MAX_MISSING_WORD_BYTES: usize = 4;
const CURRENCIES: [&str; 10] = ["US$", "R$", "S/.", "S/", "$", "€", "£", "¥", "₡", "₲"];
/// The letters of exponents and currencies.
const LETTERS_IN_NUMBERS: &[u8] = b"eERUS";
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

/// What the text of a cell is, once its padding and quotes are gone.
pub fn classify_formatted(text: &str) -> ParsedCell {
    if means_missing(text) {
        return ParsedCell { kind: CellKind::Missing, value: 0.0 };
    }
    if could_be_number(text.as_bytes())
        && let Some(number) = formatted_number(text)
        && number.value.is_finite()
    {
        return number;
    }
    ParsedCell { kind: CellKind::Text, value: 0.0 }
}

fn means_missing(text: &str) -> bool {
    text.len() <= MAX_MISSING_WORD_BYTES && MISSING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Quickly rules out words, dates and times.
fn could_be_number(text: &[u8]) -> bool {
    let is_word = |byte: &u8| byte.is_ascii_alphabetic() && !LETTERS_IN_NUMBERS.contains(byte);
    let is_date = |three: &[u8]| matches!(three, [b'0'..=b'9', b'-' | b'/' | b':', b'0'..=b'9']);
    !(text.iter().any(is_word) || text.windows(3).any(is_date))
}

fn formatted_number(cell: &str) -> Option<ParsedCell> {
    // Accountants bracket a negative amount, and an apostrophe makes a spreadsheet keep a number as text.
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let mut text = bracketed.unwrap_or(cell.strip_prefix('\'').unwrap_or(cell));
    let mut is_negative = bracketed.is_some();
    // The sign may come before the currency or after it.
    for _ in 0..2 {
        if !is_negative && let Some(rest) = text.strip_prefix(MINUS_SIGNS) {
            text = rest.trim_start();
            is_negative = true;
        }
        text = without_currency(text);
    }
    // Excel's accounting format writes zero as a currency sign and a dash.
    if text.is_empty() && is_negative && cell.chars().count() > 1 && bracketed.is_none() {
        return Some(ParsedCell::plain(0.0));
    }
    let mut number = unsigned_number(text)?;
    if is_negative {
        number.value = -number.value;
    }
    Some(number)
}

fn without_currency(text: &str) -> &str {
    let rest = CURRENCIES.iter().find_map(|sign| text.strip_prefix(sign).or(text.strip_suffix(sign)));
    rest.map_or(text, str::trim)
}

/// Digits and marks, perhaps followed by an exponent and a percent sign.
fn unsigned_number(text: &str) -> Option<ParsedCell> {
    let percentage = text.strip_suffix('%').map(str::trim_end);
    let text = percentage.unwrap_or(text);
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let mut exponent: i32 = exponent.parse().ok()?;
    if percentage.is_some() {
        exponent = exponent.checked_sub(2)?;
    }
    under_either_mark(digits, exponent)
}

/// `digits`·10^`exponent`, with the kind that says under which decimal marks they are well formed.
fn under_either_mark(digits: &str, exponent: i32) -> Option<ParsedCell> {
    let with_point = value_with(NumberMarks::DECIMAL_POINT, digits, exponent);
    let with_comma = value_with(NumberMarks::DECIMAL_COMMA, digits, exponent);
    let could_be_thousands = exponent == 0;
    let (kind, value) = match (with_point, with_comma) {
        (None, None) => return None,
        (Some(value), None) => (CellKind::Point, value),
        (None, Some(value)) => (CellKind::Comma, value),
        (Some(value), Some(_)) if digits.contains('.') => {
            let kind = if could_be_thousands { CellKind::PointOrThousands } else { CellKind::Point };
            (kind, value)
        }
        (Some(_), Some(value)) if digits.contains(',') => {
            let kind = if could_be_thousands { CellKind::CommaOrThousands } else { CellKind::Comma };
            (kind, value)
        }
        (Some(value), Some(_)) => (CellKind::Plain, value),
    };
    Some(ParsedCell { kind, value })
}

/// One convention for writing numbers.
#[derive(Clone, Copy)]
struct NumberMarks {
    decimal: char,
    thousands: char,
}

impl NumberMarks {
    const DECIMAL_POINT: Self = Self { decimal: '.', thousands: ',' };
    const DECIMAL_COMMA: Self = Self { decimal: ',', thousands: '.' };

    /// Spaces and apostrophes group thousands under either convention.
    fn groups_thousands(self, c: char) -> bool {
        c == self.thousands || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’')
    }
}

/// The value of `digits`·10^`exponent`, if they are well formed with these marks.
fn value_with(marks: NumberMarks, digits: &str, exponent: i32) -> Option<f64> {
    const ROOM_FOR_EXPONENT: usize = 8;
    let (whole, fraction) = digits.split_once(marks.decimal).unwrap_or((digits, ""));
    if !is_well_grouped(whole, marks) || digits.ends_with(',') {
        return None;
    }
    // 1,234.5 becomes 12345e-1.
    let mut scientific: Vec<u8> = Vec::with_capacity(digits.len() + ROOM_FOR_EXPONENT);
    for group in whole.split(|c| marks.groups_thousands(c)) {
        scientific.extend(group.bytes());
    }
    scientific.extend(fraction.bytes());
    if scientific.is_empty() || !scientific.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let exponent = i64::from(exponent) - fraction.len() as i64;
    scientific.push(b'e');
    scientific.extend(itoa::Buffer::new().format(exponent).bytes());
    fast_float2::parse(scientific).ok()
}

/// Whether the whole part of a number is in groups of three, or in no groups at all.
fn is_well_grouped(whole: &str, marks: NumberMarks) -> bool {
    let mut groups = whole.split(|c| marks.groups_thousands(c));
    let first = groups.next().unwrap_or_default();
    if first.len() == whole.len() {
        return true;
    }
    (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_for_a_missing_cell_is_read_as_one() {
        for word in MISSING_WORDS {
            assert_eq!(classify_formatted(&word.to_uppercase()).kind, CellKind::Missing, "{word}");
        }
    }

    #[test]
    fn the_sign_may_come_before_the_currency_or_after_it() {
        assert_eq!(classify_formatted("-€ 7"), ParsedCell::plain(-7.0));
        assert_eq!(classify_formatted("€ -7"), ParsedCell::plain(-7.0));
    }

    #[test]
    fn thousands_come_in_threes() {
        assert_eq!(value_with(NumberMarks::DECIMAL_POINT, "12,345.5", 0), Some(12_345.5));
        assert_eq!(value_with(NumberMarks::DECIMAL_POINT, "12,34.5", 0), None);
        assert_eq!(value_with(NumberMarks::DECIMAL_POINT, "0,345", 0), None);
    }

    #[test]
    fn a_percentage_is_not_taken_for_thousands() {
        assert_eq!(classify_formatted("1,250%"), ParsedCell { kind: CellKind::Comma, value: 0.0125 });
    }
}
