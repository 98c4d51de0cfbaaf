//! A setting with a checked value, and where that came from.

use super::table::{LR, START};
use crate::formula::Formula;
use crate::message::{Error, Message, Result, number, text};
use crate::msg;
use crate::real::{Real, Traced};
use crate::setting::{AUTOMATIC, Range, Setting, Value, ValueKind};

/// How much of a refused value is quoted back.
const MAX_QUOTED_COLUMNS: usize = 40;
/// Below this, a float holds every whole number.
const MAX_FLOAT_COUNT: f64 = 9e15;

/// Who chose a value. It decides what a later change may drop, and whether a useless setting is refused.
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

/// One setting with a value that it accepts, such as `lr=0.1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub setting: &'static Setting,
    /// The value as flags and files have it. It reads back as the same value.
    pub text: String,
    pub value: Value,
    pub origin: Origin,
}

impl Entry {
    /// For a value that the program has worked out. It is not checked.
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

    /// For what a user wrote. The error says what the setting takes.
    pub fn parse(setting: &'static Setting, typed: &str, origin: Origin) -> Result<Self> {
        let typed = typed.trim();
        let Some(value) = parse_value(setting, typed) else { return Err(refusal(setting, typed)) };
        if let Value::Number(_) = value {
            // A number stays as it was typed, such as 1/3.
            return Ok(Self { setting, text: with_decimal_point(typed), value, origin });
        }
        Ok(Self::new(setting, value, origin))
    }

    /// A `start` at exactly `point`.
    pub fn start_at(point: &[f64], origin: Origin) -> Self {
        let coordinates: Vec<String> = point.iter().map(|at| number::full(*at)).collect();
        Self::new(START, Value::Text(coordinates.join("; ")), origin)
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

    /// Whether it is a learning rate that the program chose.
    pub fn is_automatic_rate(&self) -> bool {
        self.setting == LR && self.origin == Origin::Automatic
    }

    /// `key=value`, as the prompt, `at` and `vs` take it.
    pub fn assignment(&self) -> String {
        match self.value {
            Value::Flag(true) => self.setting.name.to_owned(),
            _ => format!("{}={}", self.setting.name, self.text),
        }
    }
}

fn parse_value(setting: &Setting, typed: &str) -> Option<Value> {
    if setting.off.is_some_and(|word| typed.eq_ignore_ascii_case(word)) {
        return Some(Value::Off);
    }
    if setting.can_be_automatic && typed.eq_ignore_ascii_case(AUTOMATIC) {
        return Some(Value::Automatic);
    }
    match setting.kind {
        ValueKind::Flag => parse_flag(typed).map(Value::Flag),
        ValueKind::Number(range) => {
            let number = parse_number(typed).ok()?;
            range.contains(number.value()).then_some(Value::Number(number))
        }
        ValueKind::Count { least } => {
            let count = parse_count(typed)?;
            (count >= least).then_some(Value::Count(count))
        }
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
    let message =
        msg!("setting-takes", kind = accepted_values(setting), text = text::clip(typed, MAX_QUOTED_COLUMNS));
    let error = Error::from(message).within(setting.name);
    match setting.kind {
        ValueKind::Choice(names) => error.suggest(typed, names()),
        _ => error,
    }
}

/// What a setting accepts, in words.
fn accepted_values(setting: &Setting) -> Message {
    let kind = match setting.kind {
        ValueKind::Flag => msg!("takes-flag"),
        ValueKind::Number(Range::Positive) => msg!("takes-positive"),
        ValueKind::Number(Range::NonNegative) => msg!("takes-non-negative"),
        ValueKind::Number(Range::BelowOne) => msg!("takes-below-one"),
        ValueKind::Count { least } => msg!("takes-count", least = least),
        ValueKind::Choice(names) => msg!("takes-choice", names = Message::list(names())),
        ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path => msg!("takes-text"),
    };
    let mut words = Vec::new();
    if setting.can_be_automatic {
        words.push(AUTOMATIC);
    }
    words.extend(setting.off);
    if words.is_empty() { kind } else { msg!("takes-or", kind = kind, word = Message::list(words)) }
}

fn parse_flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "" | "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// `0,1` as `0.1`. Inside a function's brackets a comma separates, so such text is left alone.
fn with_decimal_point(text: &str) -> String {
    if text.contains('(') { text.to_owned() } else { text.replace(',', ".") }
}

/// A finite number: a constant formula, or a decimal with a comma.
pub fn parse_number(text: &str) -> Result<Traced> {
    let number = Formula::constant(&with_decimal_point(text))?;
    if !number.value().is_finite() {
        return Err(msg!("data-not-a-number", text = text).into());
    }
    Ok(number)
}

/// A whole number, which may be written as `1e4` or `2^10`.
fn parse_count(text: &str) -> Option<u64> {
    if let Ok(count) = text.parse() {
        return Some(count);
    }
    // `10.000` is ten to some people and ten thousand to others.
    if may_group_thousands(text) {
        return None;
    }
    let value = parse_number(text).ok()?.value();
    let is_whole = value.fract() == 0.0 && (0.0..MAX_FLOAT_COUNT).contains(&value);
    is_whole.then_some(value as u64)
}

fn may_group_thousands(text: &str) -> bool {
    let mut after_marks = text.split(['.', ',']).skip(1);
    after_marks.any(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;
    use crate::setup::table::{BATCH, LOSS, STEPS};

    fn value(setting: &'static Setting, typed: &str) -> Option<Value> {
        Entry::parse(setting, typed, Origin::User).ok().map(|entry| entry.value)
    }

    #[test]
    fn a_number_keeps_its_spelling_but_for_a_decimal_comma() {
        assert_eq!(Entry::parse(LR, " 1/3 ", Origin::User).unwrap().text, "1/3");
        assert_eq!(Entry::parse(LR, "0,10", Origin::User).unwrap().text, "0.10");
    }

    #[test]
    fn a_value_out_of_range_is_refused() {
        assert_eq!(value(LR, "0"), None);
        assert_eq!(value(BATCH, "0"), None);
    }

    #[test]
    fn a_count_may_be_a_formula_but_not_grouped() {
        assert_eq!(value(STEPS, "2^10"), Some(Value::Count(1024)));
        assert_eq!(value(STEPS, "10.000"), None);
        assert_eq!(value(STEPS, "2.5"), None);
    }

    #[test]
    fn words_are_read_in_any_letter_case() {
        assert_eq!(value(BATCH, "Full"), Some(Value::Off));
        assert_eq!(value(LR, "AUTO"), Some(Value::Automatic));
        assert_eq!(value(LOSS, "Half_MSE"), Some(Value::Choice("half-mse")));
    }

    #[test]
    fn a_refusal_names_the_words_that_are_taken_too() {
        assert!(refusal(BATCH, "many").sentence(Lang::En).contains("full"));
    }
}
