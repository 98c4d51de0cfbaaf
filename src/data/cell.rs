//! What one cell holds. A number is read before the file's decimal mark is known, so it remembers
//! which marks it could be written in.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CellKind {
    /// The same number under either mark.
    Plain,
    Point,
    Comma,
    /// `1.250`: read as a decimal, but a thousand times more where the comma is the mark.
    PointOrThousands,
    /// `1,250`
    CommaOrThousands,
    Missing,
    Text,
}

impl CellKind {
    pub const COUNT: usize = 7;

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

/// None is longer than four bytes.
#[rustfmt::skip]
const MISSING: [&str; 22] = [
    "", "na", "n/a", "nan", "?", "null", "none", "-", "–", "—", ".", "..", "<na>", "#n/a", "#n/d", "n/d", "s/d", "nd", "\\n",
    "n.d.", "s.d.", "n.a.",
];
const CURRENCIES: [&str; 10] = ["US$", "R$", "S/.", "S/", "$", "€", "£", "¥", "₡", "₲"];

pub type Reading = (CellKind, f64);

/// Stands for a quote that quotes nothing, while a record is split. No text that is read contains it.
pub const STRAY_QUOTE: u8 = 0;

pub fn classify(cell: &[u8]) -> Reading {
    bare_number(cell).unwrap_or_else(|| classify_formatted(&text_of(cell)))
}

/// A number with nothing around it but padding or quotes.
#[inline(always)]
pub fn bare_number(cell: &[u8]) -> Option<Reading> {
    /// Past this length the general parser, which takes eight digits at a time, is the quicker.
    const SHORT: usize = 12;
    #[inline(never)]
    fn padded_or_long(field: &[u8]) -> Option<Reading> {
        let cell =
            if let [b'"', inside @ .., b'"'] = field.trim_ascii() { inside } else { field.trim_ascii() };
        let (text, signed) = unsigned(cell);
        let padded = cell.len() < field.len() && text.len() <= SHORT;
        let read = padded.then(|| short_decimal(text)).flatten().or_else(|| with_point(text));
        read.or_else(|| short_decimal(text)).map(signed)
    }
    let (text, signed) = unsigned(cell);
    match if text.len() <= SHORT { short_decimal(text) } else { None } {
        Some(number) => Some(signed(number)),
        None => padded_or_long(cell),
    }
}

/// The cell without its sign, and a way to put that back. Neither branches: the sign is the one thing
/// about a column that the processor cannot guess.
#[inline(always)]
fn unsigned(cell: &[u8]) -> (&[u8], impl FnOnce(Reading) -> Reading) {
    let minus = cell.first() == Some(&b'-');
    (&cell[usize::from(minus)..], move |(kind, size): Reading| {
        (kind, f64::from_bits(size.to_bits() | u64::from(minus) << 63))
    })
}

#[inline(always)]
fn with_point(text: &[u8]) -> Option<Reading> {
    text.first().filter(|first| first.is_ascii_digit())?;
    let value = fast_float2::parse::<f64, _>(text).ok().filter(|value| value.is_finite())?;
    let has_point = text.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'.');
    Some((if has_point { CellKind::Point } else { CellKind::Plain }, value))
}

/// Digits with at most one mark of either kind. They and the power of ten are both exact as floats, so
/// their quotient is correctly rounded.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<Reading> {
    const TENS: [f64; 17] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];
    let mut digits = 0i64;
    if !(1..=TENS.len()).contains(&text.len()) {
        return None;
    }
    let mut take_digits = |text: &[u8]| {
        let is_digit = |byte: &&u8| byte.is_ascii_digit();
        text.iter().take_while(is_digit).map(|byte| digits = 10 * digits + i64::from(byte - b'0')).count()
    };
    let whole = take_digits(text);
    let (kind, decimals) = match text[whole..] {
        [] => (CellKind::Plain, 0),
        [mark @ (b'.' | b','), ref rest @ ..] if !rest.is_empty() && take_digits(rest) == rest.len() => {
            let could_be_grouped = rest.len() == 3 && (1..=3).contains(&whole) && text[0] != b'0';
            let kind = match (mark, could_be_grouped) {
                (b'.', false) => CellKind::Point,
                (b'.', true) => CellKind::PointOrThousands,
                (_, false) => CellKind::Comma,
                (_, true) => CellKind::CommaOrThousands,
            };
            (kind, rest.len())
        }
        _ => return None,
    };
    (digits < 1 << 53).then(|| (kind, digits as f64 / TENS[decimals]))
}

/// A field as text, without its padding and quotes.
pub fn text_of(field: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(field).map(unquoted) {
        Ok(text) if memchr::memchr2(b'"', STRAY_QUOTE, text.as_bytes()).is_none() => text.into(),
        _ => {
            let text = unquoted(&String::from_utf8_lossy(field)).replace("\"\"", "\"");
            let text = text.replace(char::from(STRAY_QUOTE), "\"");
            if text.starts_with('=') { unquoted(&text).to_owned().into() } else { text.into() }
        }
    }
}

/// Excel protects a value as ="…".
fn unquoted(text: &str) -> &str {
    let text = trimmed(text);
    let inside = text.strip_prefix('=').unwrap_or(text).strip_prefix('"');
    inside.and_then(|rest| rest.strip_suffix('"')).map_or(text, trimmed)
}

/// A number under any usual formatting, with a lone mark read as decimal.
pub fn read_number(text: &str) -> Option<f64> {
    let (kind, value) = classify(text.as_bytes());
    kind.is_number().then_some(value)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}'))
}

pub fn classify_formatted(cell: &str) -> Reading {
    if cell.len() <= 4 && MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell)) {
        return (CellKind::Missing, 0.0);
    }
    let number = could_be_number(cell.as_bytes()).then(|| formatted_number(cell)).flatten();
    number.filter(|(_, value)| value.is_finite()).unwrap_or((CellKind::Text, 0.0))
}

/// Rules out words, dates and times at a glance. The letters are those of exponents and currencies.
fn could_be_number(cell: &[u8]) -> bool {
    let is_word = |byte: &u8| byte.is_ascii_alphabetic() && !b"eERUS".contains(byte);
    let is_date = |three: &[u8]| matches!(three, [b'0'..=b'9', b'-' | b'/' | b':', b'0'..=b'9']);
    !(cell.iter().any(is_word) || cell.windows(3).any(is_date))
}

fn formatted_number(cell: &str) -> Option<Reading> {
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (mut text, mut negative) =
        (bracketed.unwrap_or(cell.strip_prefix('\'').unwrap_or(cell)), bracketed.is_some());
    for _ in 0..2 {
        if let Some(rest) = text.strip_prefix(['-', '−', '–']).filter(|_| !negative) {
            (text, negative) = (rest.trim_start(), true);
        }
        let bare = CURRENCIES.iter().find_map(|sign| text.strip_prefix(sign).or(text.strip_suffix(sign)));
        text = bare.map_or(text, str::trim);
    }
    // Excel's accounting format writes zero as a currency sign and a dash.
    if text.is_empty() && negative && cell.chars().count() > 1 && bracketed.is_none() {
        return Some((CellKind::Plain, 0.0));
    }
    let percent = text.strip_suffix('%').map(str::trim_end);
    let text = percent.unwrap_or(text);
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(if percent.is_some() { 2 } else { 0 })?;
    let (kind, value) =
        match (written_with(digits, '.', ',', exponent), written_with(digits, ',', '.', exponent)) {
            (Some(value), Some(_)) if !digits.contains(['.', ',']) => (CellKind::Plain, value),
            (Some(value), Some(_)) if digits.contains('.') => {
                (if exponent == 0 { CellKind::PointOrThousands } else { CellKind::Point }, value)
            }
            (Some(_), Some(value)) => {
                (if exponent == 0 { CellKind::CommaOrThousands } else { CellKind::Comma }, value)
            }
            (Some(value), None) => (CellKind::Point, value),
            (None, value) => (CellKind::Comma, value?),
        };
    Some((kind, if negative { -value } else { value }))
}

/// The value of `digits`·10^`exponent`, if they are well formed with these marks.
fn written_with(digits: &str, decimal: char, thousands: char, exponent: i32) -> Option<f64> {
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let is_mark =
        |c: char| c == thousands || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’');
    let mut groups = whole.split(is_mark);
    let first = groups.next()?;
    let grouped = first.len() == whole.len() || (1..=3).contains(&first.len()) && !first.starts_with('0');
    if !(grouped && groups.all(|group| group.len() == 3)) || digits.ends_with(',') {
        return None;
    }
    let mut plain: Vec<u8> = Vec::with_capacity(digits.len() + 8);
    whole.split(is_mark).chain([fraction]).for_each(|part| plain.extend(part.bytes()));
    if plain.is_empty() || !plain.iter().all(u8::is_ascii_digit) {
        return None;
    }
    plain.push(b'e');
    plain.extend(itoa::Buffer::new().format(i64::from(exponent) - fraction.len() as i64).bytes());
    fast_float2::parse(plain).ok()
}

#[cfg(test)]
mod tests {
    use super::{CellKind::*, *};

    #[test]
    fn numbers_as_spreadsheets_format_them() {
        let cases = [
            ("12", Plain, 12.0),
            (" 1 200 ", Plain, 1200.0),
            ("0.125", Point, 0.125),
            ("-1.250", PointOrThousands, -1.25),
            ("1,200", CommaOrThousands, 1.2),
            ("1,234.5", Point, 1234.5),
            ("1.234.567", Comma, 1_234_567.0),
            ("R$ 1.200,50", Comma, 1200.5),
            ("-$3.50", Point, -3.5),
            ("($3.50)", Point, -3.5),
            (" $-   ", Plain, 0.0),
            ("−2,5E-03", Comma, -0.0025),
            ("12,5 %", Comma, 0.125),
        ];
        for (text, kind, value) in cases {
            assert_eq!(classify(text.as_bytes()), (kind, value), "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn a_short_decimal_reads_as_any_other(text in "-?[0-9]{0,9}[.,]?[0-9]{0,10}") {
            let [(kind, value), (other_kind, other)] = [classify(text.as_bytes()), classify_formatted(&text)];
            assert_eq!((kind, value.to_bits()), (other_kind, other.to_bits()));
            assert!(!kind.is_number() || text.replace(',', ".").parse() == Ok(value));
        }
    }

    #[test]
    fn every_word_for_a_missing_cell_is_read_as_one() {
        assert_eq!(MISSING.map(|word| classify(word.to_uppercase().as_bytes()).0), [Missing; MISSING.len()]);
    }

    #[test]
    fn what_only_looks_like_a_number_is_text() {
        for text in [
            "6o",
            "01.02.2024",
            "2024-01-02",
            "1,2,3",
            "12:30",
            "inf",
            "1e999",
            "1 2",
            "$",
            "e5",
            "--3",
            "1,",
        ] {
            assert_eq!(classify(text.as_bytes()).0, Text, "{text}");
        }
    }
}
