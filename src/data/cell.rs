//! What one cell holds. A number is read before the file's decimal mark is known, so it remembers
//! which marks it could be written in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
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

impl Kind {
    pub const COUNT: usize = 7;

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

#[rustfmt::skip]
const MISSING: [&str; 19] = [
    "", "na", "n/a", "nan", "?", "null", "none", "-", "–", "—", ".", "..", "<na>", "#n/a", "#n/d", "n/d", "s/d", "nd", "\\n",
];
const CURRENCIES: [&str; 9] = ["US$", "R$", "S/", "$", "€", "£", "¥", "₡", "₲"];

#[inline(always)]
pub fn classify(cell: &[u8]) -> (Kind, f64) {
    match fast_float2::parse::<f64, _>(cell) {
        // The sign is looked at last: it is the one thing about a column that the processor cannot guess.
        Ok(value) if value.abs() < f64::INFINITY => match cell {
            [.., b'.', _, _, _] if could_be_grouped(cell.strip_prefix(b"-").unwrap_or(cell)) => {
                (Kind::PointOrThousands, value)
            }
            _ if cell.contains(&b'.') => (Kind::Point, value),
            _ => (Kind::Plain, value),
        },
        _ => classify_formatted(&String::from_utf8_lossy(cell)),
    }
}

/// One to three digits, a mark, three digits.
fn could_be_grouped(text: &[u8]) -> bool {
    (5..=7).contains(&text.len())
        && matches!(text[0], b'1'..=b'9')
        && text.iter().filter(|byte| byte.is_ascii_digit()).count() == text.len() - 1
}

/// A number under any usual formatting, with a lone mark read as decimal.
pub fn read_number(text: &str) -> Option<f64> {
    let (kind, value) = classify(text.as_bytes());
    kind.is_number().then_some(value)
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}'))
}

#[inline(never)]
fn classify_formatted(cell: &str) -> (Kind, f64) {
    let cell = trimmed(cell);
    // Padding hides a field's quotes from the splitter, and Excel protects a value as ="…".
    let quoted =
        cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let cell = quoted.map_or(cell, trimmed);
    if MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell)) {
        return (Kind::Missing, 0.0);
    }
    formatted_number(cell).filter(|(_, value)| value.is_finite()).unwrap_or((Kind::Text, 0.0))
}

fn formatted_number(cell: &str) -> Option<(Kind, f64)> {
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
    let percent = text.strip_suffix('%').map(str::trim_end);
    let text = percent.unwrap_or(text);
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(if percent.is_some() { 2 } else { 0 })?;
    let (kind, value) =
        match (written_with(digits, '.', ',', exponent), written_with(digits, ',', '.', exponent)) {
            (Some(value), Some(_)) if !digits.contains(['.', ',']) => (Kind::Plain, value),
            (Some(value), Some(_)) if digits.contains('.') => {
                (if exponent == 0 { Kind::PointOrThousands } else { Kind::Point }, value)
            }
            (Some(_), Some(value)) => {
                (if exponent == 0 { Kind::CommaOrThousands } else { Kind::Comma }, value)
            }
            (Some(value), None) => (Kind::Point, value),
            (None, value) => (Kind::Comma, value?),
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
    use super::{Kind::*, *};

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
            ("−2,5E-03", Comma, -0.0025),
            ("12,5 %", Comma, 0.125),
        ];
        for (text, kind, value) in cases {
            assert_eq!(classify(text.as_bytes()), (kind, value), "{text}");
        }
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
        assert_eq!(["", "NA", "n/a", "NaN", "?"].map(|text| classify(text.as_bytes()).0), [Missing; 5]);
    }
}
