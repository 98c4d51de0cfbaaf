//! How names are spelt, compared and ordered.

use crate::message::text::{GREEK, plain_subscript};

/// The letter that is spelt so: `θ` for `theta`.
pub(super) fn greek(spelling: &str) -> Option<char> {
    GREEK.iter().find(|(name, _)| name.eq_ignore_ascii_case(spelling)).map(|(_, letter)| *letter)
}

/// `w1` for `w₁`.
pub(super) fn with_plain_digits(name: &str) -> String {
    name.chars().map(|c| plain_subscript(c).unwrap_or(c)).collect()
}

/// A name in the form that all of its spellings share.
#[derive(PartialEq)]
struct CanonicalName {
    letters: String,
    index: String,
}

impl CanonicalName {
    fn of(name: &str) -> Self {
        let name = with_plain_digits(name);
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let letters = stem.strip_suffix('_').unwrap_or(stem);
        Self {
            letters: greek(letters).map_or_else(|| letters.to_owned(), String::from),
            index: name[stem.len()..].to_owned(),
        }
    }
}

/// `theta_1`, `θ₁` and `θ1` are one name.
pub fn same(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    if a.chars().next() != b.chars().next() && a.is_ascii() && b.is_ascii() {
        return false;
    }
    CanonicalName::of(a) == CanonicalName::of(b)
}

/// `x, y`, and `x1, x2, x10`.
pub fn sort_naturally(names: &mut [String]) {
    names.sort_by_cached_key(|name| {
        let CanonicalName { letters, index } = CanonicalName::of(name);
        (letters.to_lowercase(), letters, index.len(), index)
    });
}

/// `θ1` as `theta1`, for file headers and keyboards.
pub fn spelt_out(name: &str) -> String {
    let mut spelt = String::new();
    for c in name.chars() {
        match GREEK.iter().find(|(_, letter)| *letter == c) {
            Some((word, _)) => spelt += word,
            None => spelt.push(c),
        }
    }
    spelt
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_name_is_the_same_name() {
        assert!(same("theta_1", "θ₁"));
        assert!(same("w1", "w_1"));
    }

    #[test]
    fn another_index_or_letter_case_makes_another_name() {
        assert!(!same("w1", "w2"));
        assert!(!same("a", "A"));
    }

    #[test]
    fn indices_sort_as_numbers() {
        let mut names = ["y", "x10", "x2", "x"].map(String::from);
        sort_naturally(&mut names);
        assert_eq!(names, ["x", "x2", "x10", "y"]);
    }

    #[test]
    fn greek_letters_are_spelt_out_in_english() {
        assert_eq!(spelt_out("θ1"), "theta1");
    }
}
