//! Rewrites text with only the characters that a terminal can show.

use super::text::{SUBSCRIPTS, SUPERSCRIPTS, greek_name};
use super::{Error, Lang, Message};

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

const CONSOLE: &str = "áéíóúàâêôñçüÉÑÇ¿¡·²±°─│┌┐└┘├┤┬┴┼█▀▄░▒←↑→↓";

#[rustfmt::skip]
const STAND_INS: &[(char, &str)] = &[
    ('θ', "theta"), ('γ', "lr"), ('∇', "grad "), ('∂', "d"), ('Σ', "sum"), ('β', "beta"), ('ρ', "rho"), ('ε', "eps"),
    ('λ', "lambda"), ('μ', "mu"), ('δ', "delta"), ('κ', "kappa"), ('σ', "sigma"), ('π', "pi"), ('α', "alpha"),
    ('φ', "phi"), ('ω', "omega"), ('η', "eta"), ('τ', "tau"), ('ℓ', "l"), ('−', "-"), ('·', "*"), ('×', "x"), ('√', "sqrt "),
    ('≤', "<="), ('≥', ">="), ('≠', "!="), ('≈', "~"), ('∞', "inf"), ('‖', "||"), ('½', "1/2"), ('′', "'"), ('…', "~"),
    ('⁽', "("), ('⁾', ")"), ('ᵀ', "'"), ('←', "<-"), ('→', "->"), ('↑', "Up"), ('↓', "Down"), ('\u{302}', "_hat"),
    ('\u{303}', "~"), ('¿', ""), ('¡', ""), ('«', "\""), ('»', "\""),
];

impl Charset {
    pub fn has(self, c: char) -> bool {
        c.is_ascii() || self == Self::Unicode || self == Self::Console && CONSOLE.contains(c)
    }

    pub fn spell(self, text: &str) -> String {
        if self == Self::Unicode || text.is_ascii() {
            return text.to_owned();
        }
        let digit = |c: char, digits: &[char; 10]| {
            digits.iter().position(|d| *d == c).map(|d| char::from(b'0' + d as u8))
        };
        let raised = |c: char| matches!(c, '⁽' | '⁻') || SUPERSCRIPTS.contains(&c);
        let (mut spelt, mut previous, mut rest) = (String::new(), ' ', text.chars().peekable());
        while let Some(c) = rest.next() {
            let next = rest.peek().copied().unwrap_or(' ');
            match digit(c, &SUPERSCRIPTS).or((c == '⁻').then_some('-')) {
                Some(_) if self.has(c) && !raised(previous) && !raised(next) => spelt.push(c),
                Some(plain) => spelt.extend((!raised(previous)).then_some('^').into_iter().chain([plain])),
                None if self.has(c) => spelt.push(c),
                None => match (digit(c, &SUBSCRIPTS), STAND_INS.iter().find(|(from, _)| *from == c)) {
                    (Some(plain), _) => spelt.push(plain),
                    (_, Some((_, word))) if next == '(' => spelt += word.trim_end(),
                    // θx would otherwise read as one word.
                    (_, Some((_, word))) if c.is_lowercase() && next.is_ascii_alphabetic() && c != 'λ' => {
                        spelt.extend([word, "*"])
                    }
                    (_, Some((_, word))) => spelt += word,
                    _ if let Some(name) = greek_name(c) => spelt += &name,
                    _ => {
                        spelt += deunicode::deunicode_char(c)
                            .filter(|word| !word.contains(char::is_control))
                            .unwrap_or("?")
                    }
                },
            }
            previous = c;
        }
        spelt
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
        let place =
            error.underlined(|text| self.spell(text)).into_iter().flatten().map(|line| format!("  {line}"));
        std::iter::once(self.spell(&error.sentence(self.lang))).chain(place).collect()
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
}
