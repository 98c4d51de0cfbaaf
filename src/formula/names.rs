//! How names are spelt, compared and ordered.

use crate::message::text::{GREEK, SUBSCRIPTS};

pub fn greek(spelling: &str) -> Option<char> {
    GREEK.iter().find(|(name, _)| name.eq_ignore_ascii_case(spelling)).map(|(_, letter)| *letter)
}

pub fn plain_digit(c: char) -> char {
    SUBSCRIPTS.iter().position(|digit| *digit == c).map_or(c, |digit| char::from(b'0' + digit as u8))
}

/// `theta_1`, `θ₁` and `θ1` are one name.
pub fn same(a: &str, b: &str) -> bool {
    a == b || (a.chars().next() == b.chars().next() || !a.is_ascii() || !b.is_ascii()) && key(a) == key(b)
}

/// The letters and the index of a name.
fn key(name: &str) -> (String, String) {
    let name: String = name.chars().map(plain_digit).collect();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let letters = stem.strip_suffix('_').unwrap_or(stem);
    (greek(letters).map_or_else(|| letters.to_owned(), String::from), name[stem.len()..].to_owned())
}

/// `x, y`, and `x1, x2, x10`.
pub fn sort_naturally(names: &mut [String]) {
    names.sort_by_cached_key(|name| {
        let (letters, index) = key(name);
        (letters.to_lowercase(), letters, index.len(), index)
    });
}

/// `θ1` as `theta1`, for file headers and keyboards.
pub fn spelt_out(name: &str) -> String {
    let spell = |c: char| {
        GREEK.iter().find(|(_, letter)| *letter == c).map_or(c.into(), |(word, _)| word.to_string())
    };
    name.chars().map(spell).collect()
}
