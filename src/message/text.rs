//! Small tools for text that is shown to people.

use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// The first name of each letter is the English one.
#[rustfmt::skip]
pub(crate) const GREEK: &[(&str, char)] = &[
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ε'), ("zeta", 'ζ'),
    ("eta", 'η'), ("theta", 'θ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'), ("mu", 'μ'), ("nu", 'ν'),
    ("xi", 'ξ'), ("omicron", 'ο'), ("pi", 'π'), ("rho", 'ρ'), ("sigma", 'σ'), ("tau", 'τ'),
    ("upsilon", 'υ'), ("phi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'), ("omega", 'ω'), ("teta", 'θ'), ("alfa", 'α'),
];

/// `delta` for δ, and `Delta` for Δ. None for a letter that looks like a Latin one.
pub fn greek_name(c: char) -> Option<String> {
    const DISTINCT_CAPITALS: &str = "ΓΔΘΛΞΠΣΥΦΨΩ";
    let (name, small) = GREEK.iter().find(|(_, letter)| c.to_lowercase().eq([*letter]))?;
    if c == *small && *name != "omicron" {
        Some(name.to_string())
    } else if DISTINCT_CAPITALS.contains(c) {
        Some(name[..1].to_uppercase() + &name[1..])
    } else {
        None
    }
}

/// Replaces whatever a terminal would obey instead of showing.
pub fn printable(text: &str) -> String {
    let safe = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        _ if c.is_control() || changes_layout(c) => '?',
        _ => c,
    };
    text.chars().map(safe).collect()
}

/// Unicode's controls of writing direction, and its line and paragraph separators.
fn changes_layout(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The form in which names are compared: any letter case, any way of composing accents.
pub fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfkc().collect()
}

pub fn superscript(number: u64) -> String {
    number.to_string().bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect()
}

/// `2` for `²`, and `-` for `⁻`.
pub(crate) fn plain_superscript(c: char) -> Option<char> {
    if c == '⁻' { Some('-') } else { plain_digit(c, &SUPERSCRIPTS) }
}

/// `2` for `₂`.
pub(crate) fn plain_subscript(c: char) -> Option<char> {
    plain_digit(c, &SUBSCRIPTS)
}

fn plain_digit(c: char, digits: &[char; 10]) -> Option<char> {
    let value = digits.iter().position(|digit| *digit == c)?;
    Some(char::from(b'0' + value as u8))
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
    with_ellipsis(text.chars(), width).into_iter().collect()
}

/// The end of `text`, in at most `width` columns.
pub fn tail(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    with_ellipsis(text.chars().rev(), width).into_iter().rev().collect()
}

/// The first of `characters` and then `…`, in at most `width` columns.
fn with_ellipsis(characters: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    let mut kept = Vec::new();
    let mut used = 0;
    for c in characters {
        used += c.width().unwrap_or(0);
        if used >= width {
            break;
        }
        kept.push(c);
    }
    if width > 0 {
        kept.push('…');
    }
    kept
}

pub fn pad_left(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

pub fn pad_right(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// The candidate most like `typed`, if any is like enough. The first wins a tie.
pub(super) fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_COMPARED_COLUMNS: usize = 80;
    const MIN_SIMILARITY: f64 = 0.5;
    let typed = folded(&clip(typed, MAX_COMPARED_COLUMNS));
    let mut best = None;
    let mut best_similarity = 0.0;
    for candidate in candidates {
        let similarity = strsim::normalized_damerau_levenshtein(&typed, &folded(candidate));
        if similarity >= MIN_SIMILARITY && similarity > best_similarity {
            best = Some(candidate);
            best_similarity = similarity;
        }
    }
    best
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

    #[test]
    fn greek_letters_that_look_latin_have_no_name() {
        assert_eq!(greek_name('Δ').as_deref(), Some("Delta"));
        assert_eq!(['ο', 'Α'].map(greek_name), [None, None]);
    }

    #[test]
    fn folding_ignores_letter_case_and_how_accents_are_composed() {
        assert_eq!(folded(" A\u{301}rea"), folded("área"));
    }

    #[test]
    fn the_first_of_the_closest_candidates_is_chosen() {
        assert_eq!(closest("sinn", ["sqrt", "sin", "sinh"]), Some("sin"));
    }

    #[test]
    fn a_distant_candidate_is_not_chosen() {
        assert_eq!(closest("momentum", ["adam"]), None);
    }
}
