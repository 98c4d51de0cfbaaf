//! Splits a formula into numbers, names and symbols.

use super::names;
use super::op::{FUNCTIONS, Op};
use crate::message::text::GREEK;
use crate::message::text::{SUBSCRIPTS, SUPERSCRIPTS, folded};
use crate::message::{Error, Result};
use crate::msg;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    /// The exponent of `x²`.
    Raised(f64),
    Name(String),
    Pi,
    E,
    Function(Op),
    Compare(Op),
    /// One of `+ - * / ^ ( ) , | √`.
    Symbol(char),
    End,
}

pub type Spanned = (Token, Range<usize>);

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

pub fn is_word_character(c: char) -> bool {
    c != 'ˆ' && (c.is_alphabetic() || c.is_ascii_digit() || c == '_' || SUBSCRIPTS.contains(&c))
}

pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
    known: &'a [String],
    tokens: Vec<Spanned>,
}

impl<'a> Lexer<'a> {
    /// The tokens of `source` from byte `at` on, ending with [`Token::End`].
    pub fn tokens(source: &'a str, at: usize, known: &'a [String]) -> Result<Vec<Spanned>> {
        let mut lexer = Self { source, at, known, tokens: Vec::new() };
        while let Some(first) = lexer.rest().chars().next() {
            lexer.token(first)?;
        }
        lexer.push(Token::End, 0);
        Ok(lexer.tokens)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn push(&mut self, token: Token, length: usize) {
        self.tokens.push((token, self.at..self.at + length));
        self.at += length;
    }

    fn error(&self, length: usize, message: crate::message::Message) -> Error {
        Error::at(self.source, self.at..self.at + length, message)
    }

    fn token(&mut self, first: char) -> Result<()> {
        if let Some((text, token)) = SYMBOLS.iter().find(|(text, _)| self.rest().starts_with(text)) {
            self.push(token.clone(), text.len());
            return Ok(());
        }
        match first {
            _ if first.is_whitespace() => self.at += first.len_utf8(),
            '+' | '-' | '*' | '/' | '^' | '(' | ')' | ',' | '|' | '√' => {
                self.push(Token::Symbol(first), first.len_utf8());
            }
            '0'..='9' | '.' => self.number()?,
            '"' => self.quoted()?,
            _ if first == '⁻' || SUPERSCRIPTS.contains(&first) => self.raised()?,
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

    fn raised(&mut self) -> Result<()> {
        let text = leading(self.rest(), |c| c == '⁻' || SUPERSCRIPTS.contains(&c));
        let lowered =
            |c| SUPERSCRIPTS.iter().position(|d| *d == c).map_or('-', |d| char::from(b'0' + d as u8));
        let exponent = text.chars().map(lowered).collect::<String>().parse::<i32>();
        let exponent = exponent.map_err(|_| self.error(text.len(), msg!("formula-number", text = text)))?;
        self.push(Token::Raised(exponent.into()), text.len());
        Ok(())
    }

    /// A column whose name has spaces or signs in it.
    fn quoted(&mut self) -> Result<()> {
        let inside = leading(&self.rest()[1..], |c| c != '"');
        let length = (inside.len() + 2).min(self.rest().len());
        let name = self.known_name(inside).ok_or_else(|| self.unknown(inside, length))?;
        self.push(Token::Name(name), length);
        Ok(())
    }

    /// Letter case matters only where the formula itself uses both, as in `a*A`.
    fn known_name(&self, word: &str) -> Option<String> {
        let spelt_so = |name: &str| self.source.split(|c| !is_word_character(c)).any(|other| other == name);
        let loosely = || self.known.iter().find(|name| folded(name) == folded(word) && !spelt_so(name));
        self.known.iter().find(|name| names::same(name, word)).or_else(loosely).cloned()
    }

    fn word(&mut self) -> Result<()> {
        let word = leading(self.rest(), is_word_character);
        let called = self.rest()[word.len()..].trim_start().starts_with('(');
        match (Op::function(word), self.known_name(word)) {
            (Some(op), name) if called || name.is_none() => self.push(Token::Function(op), word.len()),
            (_, Some(name)) => self.push(Token::Name(name), word.len()),
            _ => self.indexed_letters(word, called)?,
        }
        Ok(())
    }

    /// Reads one name from the start of `word`, which may hold more: `xy`, `w1x1`.
    fn indexed_letters(&mut self, word: &'a str, called: bool) -> Result<()> {
        let letters = leading(word, char::is_alphabetic);
        let after = &word[letters.len()..];
        let digits = |text| leading(text, |c| c.is_ascii_digit() || SUBSCRIPTS.contains(&c));
        let index = match after.strip_prefix('_') {
            Some(rest) if digits(rest).is_empty() => after,
            Some(rest) => &after[..=digits(rest).len()],
            None => digits(after),
        };
        let characters: Vec<char> = letters.chars().collect();
        let is_known = |c: &char| !c.is_ascii() || self.known_name(&c.to_string()).is_some();
        let misspelt_function = called && after.is_empty() && !characters.iter().any(is_known);
        match (names::greek(letters), characters.as_slice()) {
            _ if index == "_" => return Err(self.unknown(word, word.len())),
            (Some(letter), _) | (None, &[letter]) => self.name(letter, index, letters.len() + index.len()),
            (None, &[first, _]) if !misspelt_function && Op::function(letters).is_none() => {
                self.name(first, "", first.len_utf8());
            }
            _ => return Err(self.unknown(word, word.len())),
        }
        Ok(())
    }

    fn name(&mut self, letter: char, index: &str, length: usize) {
        let name: String = std::iter::once(letter).chain(index.chars().map(names::plain_digit)).collect();
        let token = match (self.known_name(&name), name.as_str()) {
            (Some(known), _) => Token::Name(known),
            (None, "π") => Token::Pi,
            (None, "e") => Token::E,
            (None, _) => Token::Name(name),
        };
        self.push(token, length);
    }

    fn unknown(&self, word: &str, length: usize) -> Error {
        let functions = || FUNCTIONS.iter().map(|(name, _)| *name);
        let error = self.error(length, msg!("formula-unknown-word", word = word));
        let called = self.rest()[length..].trim_start().starts_with('(');
        let glued = functions().filter(|name| word.starts_with(name)).max_by_key(|name| name.len());
        if let Some(function) = glued.filter(|name| !called && word.len() <= name.len() + 2) {
            return error
                .hint(msg!("did-you-mean", name = format!("{function}({})", &word[function.len()..])));
        }
        let reciprocals =
            [("sec", "1/cos(x)"), ("csc", "1/sin(x)"), ("cosec", "1/sin(x)"), ("cot", "1/tan(x)")];
        if let Some((_, form)) = reciprocals.into_iter().find(|(name, _)| called && *name == word) {
            return error.hint(msg!("did-you-mean", name = form));
        }
        let words = self.known.iter().map(String::as_str).chain(functions().filter(|_| called));
        error
            .hint(msg!("formula-name-hint", word = word))
            .suggest(word, words.chain(GREEK.iter().map(|g| g.0)))
    }
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}
