//! Rewrites text with only the characters that a terminal can show.

use super::text::{greek_name, plain_subscript, plain_superscript};
use super::{Error, Lang, Message};

/// The characters that a terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Charset {
    #[default]
    Unicode,
    /// What the fonts of a Linux console have in common.
    Console,
    Ascii,
}

/// A viewer's language and characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locale {
    pub lang: Lang,
    pub charset: Charset,
}

/// What [`Charset::Console`] has beyond ASCII.
const CONSOLE_CHARACTERS: &str = "áéíóúàâêôñçüÉÑÇ¿¡·²±°─│┌┐└┘├┤┬┴┼█▀▄░▒←↑→↓";

#[rustfmt::skip]
const REPLACEMENTS: &[(char, &str)] = &[
    ('θ', "theta"), ('γ', "lr"), ('∇', "grad "), ('∂', "d"), ('Σ', "sum"), ('β', "beta"), ('ρ', "rho"), ('ε', "eps"),
    ('λ', "lambda"), ('μ', "mu"), ('δ', "delta"), ('κ', "kappa"), ('σ', "sigma"), ('π', "pi"), ('α', "alpha"),
    ('φ', "phi"), ('ω', "omega"), ('η', "eta"), ('τ', "tau"), ('ℓ', "l"), ('−', "-"), ('·', "*"), ('×', "x"), ('√', "sqrt "),
    ('≤', "<="), ('≥', ">="), ('≠', "!="), ('≈', "~"), ('∞', "inf"), ('‖', "||"), ('½', "1/2"), ('′', "'"), ('…', "~"),
    ('⁽', "("), ('⁾', ")"), ('ᵀ', "'"), ('←', "<-"), ('→', "->"), ('↑', "Up"), ('↓', "Down"), ('\u{302}', "_hat"),
    ('\u{303}', "~"), ('¿', ""), ('¡', ""), ('«', "\""), ('»', "\""),
];

impl Charset {
    pub fn has(self, c: char) -> bool {
        match self {
            Self::Unicode => true,
            Self::Console => c.is_ascii() || CONSOLE_CHARACTERS.contains(c),
            Self::Ascii => c.is_ascii(),
        }
    }

    /// `text` in only these characters.
    pub fn spell(self, text: &str) -> String {
        if self == Self::Unicode || text.is_ascii() {
            return text.to_owned();
        }
        let mut spelt = String::new();
        let mut previous = ' ';
        let mut characters = text.chars().peekable();
        while let Some(c) = characters.next() {
            let next = characters.peek().copied().unwrap_or(' ');
            match plain_superscript(c) {
                // A run of superscripts is rewritten whole, after one caret.
                Some(plain) if is_raised(previous) => spelt.push(plain),
                Some(plain) if is_raised(next) || !self.has(c) => spelt.extend(['^', plain]),
                _ if self.has(c) => spelt.push(c),
                _ => write_replacement(c, next, &mut spelt),
            }
            previous = c;
        }
        spelt
    }
}

fn is_raised(c: char) -> bool {
    c == '⁽' || plain_superscript(c).is_some()
}

/// Appends `c` in ASCII, in a form that suits the `next` character.
fn write_replacement(c: char, next: char, spelt: &mut String) {
    if let Some(digit) = plain_subscript(c) {
        spelt.push(digit);
    } else if let Some((_, word)) = REPLACEMENTS.iter().find(|(replaced, _)| *replaced == c) {
        spelt.push_str(if next == '(' { word.trim_end() } else { word });
        // θx would otherwise read as one word.
        if c.is_lowercase() && c != 'λ' && next.is_ascii_alphabetic() {
            spelt.push('*');
        }
    } else if let Some(name) = greek_name(c) {
        spelt.push_str(&name);
    } else {
        let transliterated = deunicode::deunicode_char(c).filter(|word| !word.contains(char::is_control));
        spelt.push_str(transliterated.unwrap_or("?"));
    }
}

impl Locale {
    pub fn spell(self, text: &str) -> String {
        self.charset.spell(text)
    }

    pub fn say(self, message: &Message) -> String {
        self.spell(&message.say(self.lang))
    }

    /// An error's sentence, then the underlined place if it has one.
    pub fn explain(self, error: &Error) -> Vec<String> {
        let mut lines = vec![self.spell(&error.sentence(self.lang))];
        if let Some([excerpt, carets]) = error.underlined(|text| self.spell(text)) {
            lines.push(format!("  {excerpt}"));
            lines.push(format!("  {carets}"));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mathematics_stays_readable_in_ascii() {
        let spelt = Charset::Ascii.spell("θ⁽¹²⁾ = θ₁ − γ·∇L; Σ(θx − y)²; H⁻¹; m̂; preço");
        assert_eq!(spelt, "theta(12) = theta1 - lr*grad L; sum(theta*x - y)^2; H^-1; m_hat; preco");
        assert_eq!(Charset::Ascii.spell("ΔT, ξ"), "DeltaT, xi");
        assert_eq!(Charset::Console.spell("γ·x² ⁽²⁾ año"), "lr·x² (2) año");
    }

    #[test]
    fn a_run_of_superscripts_is_never_half_raised() {
        assert_eq!(Charset::Console.spell("x²³ x³²"), "x^23 x^32");
    }

    #[test]
    fn carets_stay_under_their_place_when_letters_are_spelt_out() {
        let error = Error::at("θ+?", 3..4, "wrong".into());
        let locale = Locale { lang: Lang::En, charset: Charset::Ascii };
        assert_eq!(locale.explain(&error), ["wrong", "  theta+?", "        ^"]);
    }
}
