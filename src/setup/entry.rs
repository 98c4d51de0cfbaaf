//! A setting with a checked value, and where that came from.

use crate::formula::Formula;
use crate::message::{Error, Message, Result, text};
use crate::msg;
use crate::real::{Real, Traced};
use crate::setting::{AUTOMATIC, Kind, Range, Setting, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    Example,
    File,
    User,
    /// Chosen by the program, and written down so that the run can be repeated.
    Automatic,
    /// The default of the release that stored the file.
    Upgrade,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub setting: &'static Setting,
    /// Reads back as the same value.
    pub text: String,
    pub value: Value,
    pub origin: Origin,
}

impl Entry {
    pub fn parse(setting: &'static Setting, typed: &str, origin: Origin) -> Result<Self> {
        let typed = typed.trim();
        let refusal = || {
            Error::from(msg!("setting-takes", kind = takes(setting), text = text::clip(typed, 40)))
                .within(setting.name)
        };
        let (value, text) = match (setting.kind, setting.off) {
            (_, Some(word)) if typed.eq_ignore_ascii_case(word) => (Value::Off, word.to_owned()),
            _ if setting.can_be_automatic && typed.eq_ignore_ascii_case(AUTOMATIC) => {
                (Value::Automatic, AUTOMATIC.to_owned())
            }
            (Kind::Flag, _) => flag(typed).map(|on| (Value::Flag(on), on.to_string())).ok_or_else(refusal)?,
            (Kind::Number(range), _) => {
                let number =
                    number(typed).ok().filter(|number| allows(range, number.value())).ok_or_else(refusal)?;
                (Value::Number(number), with_point(typed))
            }
            (Kind::Count { least }, _) => {
                let count = count(typed).filter(|count| *count >= least).ok_or_else(refusal)?;
                (Value::Count(count), count.to_string())
            }
            (Kind::Choice(names), _) => {
                let name = names().into_iter().find(|name| *name == typed.to_lowercase().replace('_', "-"));
                (Value::Text, name.ok_or_else(|| refusal().suggest(typed, names()))?.to_owned())
            }
            _ if typed.is_empty() => return Err(refusal()),
            (Kind::Text(_) | Kind::Repeated(_) | Kind::Path, _) => (Value::Text, typed.to_owned()),
        };
        Ok(Self { setting, text, value, origin })
    }

    pub fn default_of(setting: &'static Setting) -> Option<Self> {
        Self::parse(setting, setting.default?, Origin::Default).ok()
    }

    pub fn number(&self) -> Option<Traced> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    pub fn count(&self) -> Option<u64> {
        if let Value::Count(count) = self.value { Some(count) } else { None }
    }

    pub fn is_on(&self) -> bool {
        self.value == Value::Flag(true)
    }

    /// `key=value`, as the prompt, `at` and `vs` take it.
    pub fn assignment(&self) -> String {
        match self.value {
            Value::Flag(true) => self.setting.name.to_owned(),
            _ => format!("{}={}", self.setting.name, self.text),
        }
    }
}

/// What a setting accepts, in words.
fn takes(setting: &Setting) -> Message {
    let kind = match setting.kind {
        Kind::Flag => msg!("takes-flag"),
        Kind::Number(Range::Positive) => msg!("takes-positive"),
        Kind::Number(Range::NonNegative) => msg!("takes-non-negative"),
        Kind::Number(Range::BelowOne) => msg!("takes-below-one"),
        Kind::Count { least } => msg!("takes-count", least = least),
        Kind::Choice(names) => msg!("takes-choice", names = Message::list(names())),
        Kind::Text(_) | Kind::Repeated(_) | Kind::Path => msg!("takes-text"),
    };
    let words: Vec<&str> =
        setting.can_be_automatic.then_some(AUTOMATIC).into_iter().chain(setting.off).collect();
    if words.is_empty() { kind } else { msg!("takes-or", kind = kind, word = Message::list(words)) }
}

fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "" | "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn allows(range: Range, value: f64) -> bool {
    match range {
        Range::Positive => value > 0.0,
        Range::NonNegative => value >= 0.0,
        Range::BelowOne => (0.0..1.0).contains(&value),
    }
}

/// `0,1` as `0.1`. Inside a function's brackets a comma separates, so such text is left alone.
fn with_point(text: &str) -> String {
    if text.contains('(') { text.to_owned() } else { text.replace(',', ".") }
}

/// A finite number: a constant formula, or a decimal with a comma.
pub fn number(text: &str) -> Result<Traced> {
    let number = Formula::constant(&with_point(text))?;
    if number.value().is_finite() { Ok(number) } else { Err(msg!("data-not-a-number", text = text).into()) }
}

/// `10.000` is ten to some people and ten thousand to others, so a count may not be grouped.
fn count(text: &str) -> Option<u64> {
    let grouped = text
        .split(['.', ','])
        .skip(1)
        .any(|after| after.len() == 3 && after.bytes().all(|b| b.is_ascii_digit()));
    let whole = |value: &f64| value.fract() == 0.0 && (0.0..9e15).contains(value) && !grouped;
    text.parse().ok().or_else(|| number(text).ok().map(Real::value).filter(whole).map(|value| value as u64))
}
