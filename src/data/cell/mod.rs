//! What one cell holds. A number is read before the file's decimal mark is known, so it remembers
//! which marks it could be written in.

mod bare;
mod formatted;

pub use bare::bare_number;
pub use formatted::classify_formatted;
use std::borrow::Cow;

/// Stands for a quote that quotes nothing, while a record is split. No text that is read contains it.
pub const STRAY_QUOTE: u8 = 0;

const ZERO_WIDTH_SPACE: char = '\u{200b}';
const BYTE_ORDER_MARK: char = '\u{feff}';
const DOS_END_OF_FILE: char = '\u{1a}';

/// Whether a cell is a number, a text or missing; and for a number, which decimal mark it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CellKind {
    /// The same number under either mark.
    Plain,
    /// `1.25`
    Point,
    /// `1,25`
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
    /// The numbers whose value depends on the decimal mark.
    pub const AMBIGUOUS: [Self; 2] = [Self::CommaOrThousands, Self::PointOrThousands];

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

/// What was read from one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParsedCell {
    pub kind: CellKind,
    /// The number; or for a text in a block, its place in the block's pool.
    pub value: f64,
}

impl ParsedCell {
    pub fn plain(value: f64) -> Self {
        Self { kind: CellKind::Plain, value }
    }
}

pub fn classify(field: &[u8]) -> ParsedCell {
    bare_number(field).unwrap_or_else(|| classify_formatted(&text_of(field)))
}

/// A number under any usual formatting, with a lone mark read as decimal.
pub fn read_number(text: &str) -> Option<f64> {
    let cell = classify(text.as_bytes());
    cell.kind.is_number().then_some(cell.value)
}

/// A field as text, without its padding and quotes.
pub fn text_of(field: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(field).map(unquoted) {
        Ok(text) if memchr::memchr2(b'"', STRAY_QUOTE, text.as_bytes()).is_none() => Cow::Borrowed(text),
        _ => Cow::Owned(unescaped(field)),
    }
}

/// The text of a field that has quotes inside it, or is not valid UTF-8.
fn unescaped(field: &[u8]) -> String {
    let text = unquoted(&String::from_utf8_lossy(field)).replace("\"\"", "\"");
    let text = text.replace(char::from(STRAY_QUOTE), "\"");
    if text.starts_with('=') { unquoted(&text).to_owned() } else { text }
}

/// The inside of `"…"`, or of `="…"`, which is how Excel protects a value.
fn unquoted(text: &str) -> &str {
    let text = trimmed(text);
    let after_quote = text.strip_prefix('=').unwrap_or(text).strip_prefix('"');
    let inside = after_quote.and_then(|rest| rest.strip_suffix('"'));
    inside.map_or(text, trimmed)
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, ZERO_WIDTH_SPACE | BYTE_ORDER_MARK | DOS_END_OF_FILE)
    })
}

#[cfg(test)]
mod tests {
    use super::CellKind::{Comma, CommaOrThousands, Plain, Point, PointOrThousands, Text};
    use super::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn numbers_are_read_as_spreadsheets_format_them() {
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
            assert_eq!(classify(text.as_bytes()), ParsedCell { kind, value }, "{text}");
        }
    }

    /// The same cases on every run.
    fn seeded() -> Config {
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
    }

    proptest::proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_short_decimal_reads_as_any_other(text in "-?[0-9]{0,9}[.,]?[0-9]{0,10}") {
            let fast = classify(text.as_bytes());
            let general = classify_formatted(&text);
            assert_eq!(fast.kind, general.kind);
            assert_eq!(fast.value.to_bits(), general.value.to_bits());
            assert!(!fast.kind.is_number() || text.replace(',', ".").parse() == Ok(fast.value));
        }
    }

    #[test]
    fn what_only_looks_like_a_number_is_text() {
        let dates = ["01.02.2024", "2024-01-02", "12:30"];
        let others = ["6o", "1,2,3", "inf", "1e999", "1 2", "$", "e5", "--3", "1,"];
        for text in dates.into_iter().chain(others) {
            assert_eq!(classify(text.as_bytes()).kind, Text, "{text}");
        }
    }

    #[test]
    fn text_loses_its_padding_and_quotes() {
        assert_eq!(text_of(br#" " Ana " "#), "Ana");
        assert_eq!(text_of(br#"="007""#), "007");
    }

    #[test]
    fn a_doubled_quote_and_a_stray_one_each_stand_for_a_quote() {
        assert_eq!(text_of(br#""5"" pipe""#), "5\" pipe");
        assert_eq!(text_of(&[b'5', STRAY_QUOTE]), "5\"");
    }
}
