//! The `L(w, b) =` or `y =` that a formula may begin with.

use super::lexer::is_word;
use super::names;

/// What stands before a formula's equals sign.
pub struct Heading<'a> {
    pub title: &'a str,
    /// The names in brackets.
    pub declared: Vec<String>,
    /// The byte after the equals sign.
    pub end: usize,
}

impl<'a> Heading<'a> {
    /// None if `source` has no equals sign, or what comes before it is not a heading.
    pub fn parse(source: &'a str) -> Option<Self> {
        let (left, right) = source.split_once('=')?;
        if right.starts_with('=') {
            return None;
        }
        let (title, list) = match left.trim().strip_suffix(')') {
            Some(call) => call.split_once('(')?,
            None => (left, ""),
        };
        let title = title.trim();
        if !is_word(title) {
            return None;
        }
        Some(Self { title, declared: declared_names(list)?, end: left.len() + 1 })
    }
}

fn declared_names(list: &str) -> Option<Vec<String>> {
    if list.is_empty() {
        return Some(Vec::new());
    }
    list.split([',', ';']).map(|word| declared_name(word.trim())).collect()
}

/// Spelt as the lexer spells it: `θ` for `theta`, and `w1` for `w₁`.
fn declared_name(word: &str) -> Option<String> {
    if !is_word(word) {
        return None;
    }
    Some(match names::greek(word) {
        Some(letter) => letter.to_string(),
        None => names::with_plain_digits(word),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_gives_a_title_and_declares_names() {
        let heading = Heading::parse("L(theta; w₁, height) = 1").unwrap();
        assert_eq!(heading.title, "L");
        assert_eq!(heading.declared, ["θ", "w1", "height"]);
    }

    #[test]
    fn a_title_may_stand_alone() {
        let heading = Heading::parse("y = 2x").unwrap();
        assert!(heading.declared.is_empty());
        assert_eq!(heading.end, 3);
    }

    #[test]
    fn a_comparison_is_not_a_heading() {
        for source in ["x == 1", "x <= 1", "x + y = 1", "f(2x) = 1"] {
            assert!(Heading::parse(source).is_none(), "{source}");
        }
    }
}
