//! A setting with a checked value, and where that came from.

use crate::formula::Formula;
use crate::message::{Error, Message, Result, number, text};
use crate::msg;
use crate::real::{Real, Traced};
use crate::setting::{AUTOMATIC, Range, Setting, Value, ValueKind};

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
    pub fn new(setting: &'static Setting, value: Value, origin: Origin) -> Self {
        let text = match &value {
            Value::Flag(on) => on.to_string(),
            Value::Number(number) => number::full(number.value()),
            Value::Count(count) => count.to_string(),
            Value::Choice(name) => (*name).to_owned(),
            Value::Text(text) => text.clone(),
            Value::Off => setting.off.unwrap_or_default().to_owned(),
            Value::Automatic => AUTOMATIC.to_owned(),
        };
        Self { setting, text, value, origin }
    }

    pub fn parse(setting: &'static Setting, typed: &str, origin: Origin) -> Result<Self> {
        let typed = typed.trim();
        let Some(value) = read_value(setting, typed) else { return Err(refusal(setting, typed)) };
        if let Value::Number(_) = value {
            // A number stays as it was typed, such as 1/3.
            return Ok(Self { setting, text: with_point(typed), value, origin });
        }
        Ok(Self::new(setting, value, origin))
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

    /// `key=value`, as the prompt, `at` and `vs` take it.
    pub fn assignment(&self) -> String {
        match self.value {
            Value::Flag(true) => self.setting.name.to_owned(),
            _ => format!("{}={}", self.setting.name, self.text),
        }
    }
}

fn read_value(setting: &Setting, typed: &str) -> Option<Value> {
    if setting.off.is_some_and(|word| typed.eq_ignore_ascii_case(word)) {
        return Some(Value::Off);
    }
    if setting.can_be_automatic && typed.eq_ignore_ascii_case(AUTOMATIC) {
        return Some(Value::Automatic);
    }
    match setting.kind {
        ValueKind::Flag => flag(typed).map(Value::Flag),
        ValueKind::Number(range) => {
            number(typed).ok().filter(|number| range.contains(number.value())).map(Value::Number)
        }
        ValueKind::Count { least } => count(typed).filter(|count| *count >= least).map(Value::Count),
        ValueKind::Choice(names) => {
            let plain = typed.to_lowercase().replace('_', "-");
            names().into_iter().find(|name| *name == plain).map(Value::Choice)
        }
        ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path => {
            (!typed.is_empty()).then(|| Value::Text(typed.to_owned()))
        }
    }
}

fn refusal(setting: &Setting, typed: &str) -> Error {
    let message = msg!("setting-takes", kind = takes(setting), text = text::clip(typed, 40));
    let error = Error::from(message).within(setting.name);
    match setting.kind {
        ValueKind::Choice(names) => error.suggest(typed, names()),
        _ => error,
    }
}

/// What a setting accepts, in words.
fn takes(setting: &Setting) -> Message {
    let kind = match setting.kind {
        ValueKind::Flag => msg!("takes-flag"),
        ValueKind::Number(Range::Positive) => msg!("takes-positive"),
        ValueKind::Number(Range::NonNegative) => msg!("takes-non-negative"),
        ValueKind::Number(Range::BelowOne) => msg!("takes-below-one"),
        ValueKind::Count { least } => msg!("takes-count", least = least),
        ValueKind::Choice(names) => msg!("takes-choice", names = Message::list(names())),
        ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path => msg!("takes-text"),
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
