//! Splits a formula into numbers, names and symbols.

use super::names;
use super::op::{FUNCTIONS, Op};
use crate::message::text::{GREEK, SUBSCRIPTS, folded, plain_superscript};
use crate::message::{Error, Message, Result};
use crate::msg;
use std::ops::Range;

/// A number, a name or a symbol, in one form however it was typed.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    /// The exponent of `x²`.
    Superscript(f64),
    Name(String),
    Pi,
    E,
    Function(Op),
    Compare(Op),
    /// One of `+ - * / ^ ( ) , | √`.
    Symbol(char),
    End,
}

/// A token and the bytes that it was read from.
#[derive(Clone)]
pub struct SpannedToken {
    pub token: Token,
    pub span: Range<usize>,
}

/// Symbols that are not their own [`Token::Symbol`]. Each comes before any that it begins with.
#[rustfmt::skip]
const SYMBOLS: &[(&str, Token)] = &[
    ("**", Token::Symbol('^')), ("<=", Token::Compare(Op::LessEq)), (">=", Token::Compare(Op::GreaterEq)),
    ("==", Token::Compare(Op::Equal)), ("≤", Token::Compare(Op::LessEq)), ("≥", Token::Compare(Op::GreaterEq)),
    ("<", Token::Compare(Op::Less)), (">", Token::Compare(Op::Greater)), ("=", Token::Compare(Op::Equal)),
    ("·", Token::Symbol('*')), ("×", Token::Symbol('*')), ("⋅", Token::Symbol('*')), ("∗", Token::Symbol('*')),
    ("−", Token::Symbol('-')), ("–", Token::Symbol('-')), ("÷", Token::Symbol('/')), ("ˆ", Token::Symbol('^')),
    ("[", Token::Symbol('(')), ("]", Token::Symbol(')')), ("{", Token::Symbol('(')), ("}", Token::Symbol(')')),
    ("½", Token::Number(0.5)), ("¼", Token::Number(0.25)),
];

/// Functions that formulas lack, and what to write instead.
const RECIPROCALS: [(&str, &str); 4] =
    [("sec", "1/cos(x)"), ("csc", "1/sin(x)"), ("cosec", "1/sin(x)"), ("cot", "1/tan(x)")];

/// Whether `text` can be a name without quotes.
pub fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(is_word_character)
}

fn is_word_character(c: char) -> bool {
    // Unicode counts ˆ as a letter, but some keyboards type it for ^.
    c != 'ˆ' && (c.is_alphabetic() || c == '_' || is_index_digit(c))
}

fn is_index_digit(c: char) -> bool {
    c.is_ascii_digit() || SUBSCRIPTS.contains(&c)
}

/// The tokens of `source` from byte `start` on, ending with [`Token::End`]. The words in `known` are
/// names however long they are.
pub fn tokenize(source: &str, start: usize, known: &[String]) -> Result<Vec<SpannedToken>> {
    let mut lexer = Lexer { source, position: start, known, tokens: Vec::new() };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.token(first)?;
    }
    lexer.push(Token::End, 0);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    source: &'a str,
    /// The byte at which the next token begins.
    position: usize,
    known: &'a [String],
    tokens: Vec<SpannedToken>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.position..]
    }

    /// Takes the next `length` bytes as `token`.
    fn push(&mut self, token: Token, length: usize) {
        self.tokens.push(SpannedToken { token, span: self.position..self.position + length });
        self.position += length;
    }

    /// An error at the next `length` bytes.
    fn error(&self, length: usize, message: Message) -> Error {
        Error::at(self.source, self.position..self.position + length, message)
    }

    /// Whether an opening bracket follows the next `length` bytes.
    fn is_called(&self, length: usize) -> bool {
        self.rest()[length..].trim_start().starts_with('(')
    }

    fn token(&mut self, first: char) -> Result<()> {
        if let Some((text, token)) = SYMBOLS.iter().find(|(text, _)| self.rest().starts_with(text)) {
            self.push(token.clone(), text.len());
            return Ok(());
        }
        match first {
            _ if first.is_whitespace() => self.position += first.len_utf8(),
            '+' | '-' | '*' | '/' | '^' | '(' | ')' | ',' | '|' | '√' => {
                self.push(Token::Symbol(first), first.len_utf8());
            }
            '0'..='9' | '.' => self.number()?,
            '"' => self.quoted_name()?,
            _ if plain_superscript(first).is_some() => self.superscript()?,
            _ if first.is_alphabetic() => self.word()?,
            _ => {
                return Err(self.error(first.len_utf8(), msg!("formula-character", text = first.to_string())));
            }
        }
        Ok(())
    }

    fn number(&mut self) -> Result<()> {
        match fast_float2::parse_partial::<f64, _>(self.rest()) {
            Ok((value, length)) if value.is_finite() && !self.rest()[length..].starts_with('.') => {
                self.push(Token::Number(value), length);
                Ok(())
            }
            _ => {
                let text = leading(self.rest(), |c| c.is_ascii_digit() || matches!(c, '.' | 'e' | 'E'));
                Err(self.error(text.len(), msg!("formula-number", text = text)))
            }
        }
    }

    fn superscript(&mut self) -> Result<()> {
        let text = leading(self.rest(), |c| plain_superscript(c).is_some());
        let plain: String = text.chars().filter_map(plain_superscript).collect();
        let Ok(exponent) = plain.parse::<i32>() else {
            return Err(self.error(text.len(), msg!("formula-number", text = text)));
        };
        self.push(Token::Superscript(exponent.into()), text.len());
        Ok(())
    }

    /// A column whose name has spaces or signs in it.
    fn quoted_name(&mut self) -> Result<()> {
        let inside = leading(&self.rest()[1..], |c| c != '"');
        // The closing quote may be missing.
        let length = (inside.len() + 2).min(self.rest().len());
        let name = self.known_name(inside).ok_or_else(|| self.unknown_word(inside, length))?;
        self.push(Token::Name(name), length);
        Ok(())
    }

    /// Letter case matters only where the formula itself uses both, as in `a*A`.
    fn known_name(&self, word: &str) -> Option<String> {
        if let Some(name) = self.known.iter().find(|name| names::same(name, word)) {
            return Some(name.clone());
        }
        self.known.iter().find(|name| folded(name) == folded(word) && !self.source_has_word(name)).cloned()
    }

    fn source_has_word(&self, word: &str) -> bool {
        self.source.split(|c| !is_word_character(c)).any(|other| other == word)
    }

    fn word(&mut self) -> Result<()> {
        let word = leading(self.rest(), is_word_character);
        match (Op::function(word), self.known_name(word)) {
            (Some(op), None) => self.push(Token::Function(op), word.len()),
            (Some(op), Some(_)) if self.is_called(word.len()) => self.push(Token::Function(op), word.len()),
            (_, Some(name)) => self.push(Token::Name(name), word.len()),
            (None, None) => self.first_name_in(word)?,
        }
        Ok(())
    }

    /// Reads one name from the start of `word`, which may hold more: `xy`, `w1x1`.
    fn first_name_in(&mut self, word: &str) -> Result<()> {
        let letters = leading(word, char::is_alphabetic);
        let index = leading_index(&word[letters.len()..]);
        if index == "_" {
            return Err(self.unknown_word(word, word.len()));
        }
        let characters: Vec<char> = letters.chars().collect();
        match (names::greek(letters), characters.as_slice()) {
            (Some(letter), _) | (None, &[letter]) => {
                self.push_name(letter, index, letters.len() + index.len());
            }
            (None, &[first, _]) if self.is_product(letters, word) => {
                self.push_name(first, "", first.len_utf8());
            }
            _ => return Err(self.unknown_word(word, word.len())),
        }
        Ok(())
    }

    /// Whether the two `letters` that begin `word` are two names. `ln2` is not l·n2, and `ab(x)` is more
    /// likely a misspelt function, unless a or b is known.
    fn is_product(&self, letters: &str, word: &str) -> bool {
        if Op::function(letters).is_some() {
            return false;
        }
        let looks_like_call = letters == word && self.is_called(word.len());
        let is_name = |c: char| !c.is_ascii() || self.known_name(&c.to_string()).is_some();
        !looks_like_call || letters.chars().any(is_name)
    }

    fn push_name(&mut self, letter: char, index: &str, length: usize) {
        let name = letter.to_string() + &names::with_plain_digits(index);
        let token = match self.known_name(&name) {
            Some(known) => Token::Name(known),
            None if name == "π" => Token::Pi,
            None if name == "e" => Token::E,
            None => Token::Name(name),
        };
        self.push(token, length);
    }

    /// The error for a `word` that takes the next `length` bytes, with the best hint that there is.
    fn unknown_word(&self, word: &str, length: usize) -> Error {
        let error = self.error(length, msg!("formula-unknown-word", word = word));
        let is_called = self.is_called(length);
        let rewritten = if is_called { as_reciprocal(word) } else { with_call_brackets(word) };
        if let Some(form) = rewritten {
            return error.hint(msg!("did-you-mean", name = form));
        }
        let mut candidates: Vec<&str> = self.known.iter().map(String::as_str).collect();
        if is_called {
            candidates.extend(FUNCTIONS.iter().map(|(name, _)| *name));
        }
        candidates.extend(GREEK.iter().map(|(name, _)| *name));
        error.hint(msg!("formula-name-hint", word = word)).suggest(word, candidates)
    }
}

/// `1/cos(x)` for `sec`.
fn as_reciprocal(word: &str) -> Option<String> {
    RECIPROCALS.iter().find(|(name, _)| *name == word).map(|(_, form)| form.to_string())
}

/// `sin(x)` for `sinx`.
fn with_call_brackets(word: &str) -> Option<String> {
    const MAX_ARGUMENT_BYTES: usize = 2;
    let functions = FUNCTIONS.iter().map(|(name, _)| *name);
    let function = functions.filter(|name| word.starts_with(name)).max_by_key(|name| name.len())?;
    let argument = &word[function.len()..];
    (argument.len() <= MAX_ARGUMENT_BYTES).then(|| format!("{function}({argument})"))
}

/// The index at the start of `text`: digits, an underscore and digits, or an underscore and all the rest.
fn leading_index(text: &str) -> &str {
    let Some(rest) = text.strip_prefix('_') else {
        return leading(text, is_index_digit);
    };
    let digits = leading(rest, is_index_digit);
    if digits.is_empty() { text } else { &text[..1 + digits.len()] }
}

/// The longest start of `text` in which every character `belongs`.
fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;

    /// Without the final [`Token::End`].
    fn tokens(source: &str, known: &[&str]) -> Vec<Token> {
        let known: Vec<String> = known.iter().map(|name| name.to_string()).collect();
        let mut tokens = tokenize(source, 0, &known).unwrap();
        tokens.pop();
        tokens.into_iter().map(|spanned| spanned.token).collect()
    }

    fn name(name: &str) -> Token {
        Token::Name(name.to_owned())
    }

    fn error(source: &str) -> String {
        tokenize(source, 0, &[]).err().unwrap().sentence(Lang::En)
    }

    #[test]
    fn short_names_may_run_together() {
        assert_eq!(tokens("xy", &[]), [name("x"), name("y")]);
        assert_eq!(tokens("w1x₂", &[]), [name("w1"), name("x2")]);
    }

    #[test]
    fn a_known_name_is_read_whole_in_any_letter_case() {
        assert_eq!(tokens("area", &["Area"]), [name("Area")]);
    }

    #[test]
    fn letter_case_matters_where_both_are_used() {
        assert_eq!(tokens("a A", &["A"]), [name("a"), name("A")]);
    }

    #[test]
    fn a_column_named_like_a_function_is_the_function_only_when_called() {
        assert_eq!(tokens("max", &["max"]), [name("max")]);
        assert_eq!(tokens("max(", &["max"]), [Token::Function(Op::Max), Token::Symbol('(')]);
    }

    #[test]
    fn quotes_hold_a_name_with_spaces() {
        assert_eq!(tokens("\"floor area\"", &["floor area"]), [name("floor area")]);
    }

    #[test]
    fn a_run_of_superscripts_is_one_exponent() {
        assert_eq!(tokens("x⁻¹²", &[]), [name("x"), Token::Superscript(-12.0)]);
    }

    #[test]
    fn a_number_has_one_point() {
        assert!(error("1.2.3").contains("\"1.2.3\" is not a number"));
    }

    #[test]
    fn a_function_without_brackets_is_shown_with_them() {
        assert!(error("sinhx").ends_with("Did you mean sinh(x)?"));
    }
}
