//! Small tools for text that is shown to people.

use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

#[rustfmt::skip]
pub const GREEK: &[(&str, char)] = &[
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ε'), ("zeta", 'ζ'),
    ("eta", 'η'), ("theta", 'θ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'), ("mu", 'μ'), ("nu", 'ν'),
    ("xi", 'ξ'), ("omicron", 'ο'), ("pi", 'π'), ("rho", 'ρ'), ("sigma", 'σ'), ("tau", 'τ'),
    ("upsilon", 'υ'), ("phi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'), ("omega", 'ω'), ("teta", 'θ'), ("alfa", 'α'),
];

/// `delta` for δ, and `Delta` for Δ. None for a letter that looks like a Latin one.
pub fn greek_name(c: char) -> Option<String> {
    let (name, small) = GREEK.iter().find(|(_, letter)| c.to_lowercase().eq([*letter]))?;
    if c == *small {
        (*name != "omicron").then(|| name.to_string())
    } else {
        "ΓΔΘΛΞΠΣΥΦΨΩ".contains(c).then(|| name[..1].to_uppercase() + &name[1..])
    }
}

/// Replaces whatever a terminal would obey instead of showing.
pub fn printable(text: &str) -> String {
    let reorders =
        |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    let safe = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        c if c.is_control() || reorders(c) => '?',
        c => c,
    };
    text.chars().map(safe).collect()
}

/// The form in which names are compared: any letter case, any way of composing accents.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfkc().collect()
}

pub fn superscript(number: u64) -> String {
    number.to_string().bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect()
}

/// Shows `w1` and `w_1` as `w₁`.
pub fn subscripted(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let letter = stem.strip_suffix('_').unwrap_or(stem);
    if letter.chars().count() != 1 || !letter.starts_with(char::is_alphabetic) {
        return name.to_owned();
    }
    let index = name[stem.len()..].bytes().map(|digit| SUBSCRIPTS[usize::from(digit - b'0')]);
    letter.chars().chain(index).collect()
}

/// The start of `text`, in at most `width` columns.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    fitting(text.chars(), width).into_iter().collect()
}

/// The end of `text`, in at most `width` columns.
pub fn tail(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    fitting(text.chars().rev(), width).into_iter().rev().collect()
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    characters.take_while(fits).chain((width > 0).then_some('…')).collect()
}

pub fn pad_left(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

pub fn pad_right(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = folded(&clip(typed, 80));
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &folded(name));
    let scored = candidates.into_iter().map(|name| (likeness(name), name));
    scored.filter(|(score, _)| *score >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_survive() {
        assert_eq!(printable("a\x1b[2J\u{9b}b\u{202e}\n"), "a?[2J?b? ");
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("área total", 5), "área…");
        assert_eq!(tail("área total", 4), "…tal");
        assert_eq!(clip("面積面積", 4), "面…");
    }

    #[test]
    fn only_an_index_becomes_a_subscript() {
        assert_eq!(["w12", "w_0", "year2020", "b"].map(subscripted), ["w₁₂", "w₀", "year2020", "b"]);
    }
}
