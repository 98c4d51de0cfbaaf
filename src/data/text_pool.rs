//! The texts of a block's cells.

use super::cell::{CellKind, ParsedCell, classify_formatted, text_of};
use foldhash::HashMap;

/// Labels repeat, and are read once; a column of names or dates is not worth remembering.
const MAX_CACHED_FIELDS: usize = 1024;

/// Texts, one after another in a single string. A text cell's value is its place here.
#[derive(Debug, Default)]
pub struct TextPool {
    joined: String,
    /// Where each text ends in `joined`.
    ends: Vec<usize>,
    /// What the fields that are not numbers were read as.
    cache: HashMap<Vec<u8>, ParsedCell>,
}

impl TextPool {
    pub fn add(&mut self, text: &str) -> ParsedCell {
        let place = self.ends.len();
        self.joined += text;
        self.ends.push(self.joined.len());
        ParsedCell { kind: CellKind::Text, value: place as f64 }
    }

    pub fn get(&self, place: usize) -> &str {
        let start = if place == 0 { 0 } else { self.ends[place - 1] };
        &self.joined[start..self.ends[place]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|place| self.get(place))
    }

    /// Reads a field that is not a bare number. Sets `has_decorated_number` if it is one like `R$ 1.250`.
    #[inline(never)]
    pub fn read(&mut self, field: &[u8], has_decorated_number: &mut bool) -> ParsedCell {
        if let Some(cached) = self.cache.get(field) {
            return *cached;
        }
        let text = text_of(field);
        let mut cell = classify_formatted(&text);
        if cell.kind == CellKind::PointOrThousands {
            *has_decorated_number |= is_decorated(&text);
        }
        if cell.kind == CellKind::Text {
            cell = self.add(&text);
        }
        if !cell.kind.is_number() && self.cache.len() < MAX_CACHED_FIELDS {
            self.cache.insert(field.to_vec(), cell);
        }
        cell
    }

    /// Whether any text may hold the word "total", whatever the case of its first letter.
    pub fn mentions_total(&self) -> bool {
        self.joined.contains("otal") || self.joined.contains("OTAL")
    }

    pub fn drop_cache(&mut self) {
        self.cache = HashMap::default();
    }
}

/// Whether a number is written with more than digits, a point and a sign.
fn is_decorated(number: &str) -> bool {
    !number.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '-' | '−' | '+'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_label_is_kept_once() {
        let mut pool = TextPool::default();
        let first = pool.read(b"yes", &mut false);
        pool.read(b"no", &mut false);
        assert_eq!(pool.read(b"yes", &mut false), first);
        assert_eq!(pool.iter().collect::<Vec<_>>(), ["yes", "no"]);
    }

    #[test]
    fn a_currency_decorates_a_number_and_a_sign_does_not() {
        let mut pool = TextPool::default();
        let mut has_decorated_number = false;
        pool.read(b"+1.250", &mut has_decorated_number);
        assert!(!has_decorated_number);
        pool.read(b"R$ 1.250", &mut has_decorated_number);
        assert!(has_decorated_number);
    }
}
