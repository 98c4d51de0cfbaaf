//! The values that settings take.

use super::Setting;
#[cfg(test)]
use crate::real::Real;
use crate::real::Traced;

/// The word for [`Value::Automatic`].
pub const AUTOMATIC: &str = "auto";

/// Which values a setting accepts.
#[derive(Clone, Copy, Debug)]
pub enum ValueKind {
    Flag,
    Number(Range),
    Count {
        least: u64,
    },
    Choice(fn() -> Vec<&'static str>),
    /// Text with a grammar of its own; the word names it in the help.
    Text(&'static str),
    /// As `Text`, but each one given is kept.
    Repeated(&'static str),
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Positive,
    NonNegative,
    /// 0 ≤ x < 1
    BelowOne,
}

impl Range {
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Positive => value > 0.0,
            Self::NonNegative => value >= 0.0,
            Self::BelowOne => (0.0..1.0).contains(&value),
        }
    }
}

/// A checked value: one of the setting's [`ValueKind`], or one of the two words that it may take besides.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Number(Traced),
    Count(u64),
    Choice(&'static str),
    Text(String),
    Off,
    Automatic,
}

/// The settings of one run at one step, as the layers below `setup` read them.
pub trait SettingValues {
    /// The value that was given, or else the default.
    fn value(&self, setting: &'static Setting) -> Option<Value>;

    /// For a number that has a default.
    fn number(&self, setting: &'static Setting) -> Traced {
        match self.value(setting) {
            Some(Value::Number(number)) => number,
            _ => Traced::ZERO,
        }
    }

    /// The name that is chosen. Empty if there is none.
    fn choice(&self, setting: &'static Setting) -> &'static str {
        match self.value(setting) {
            Some(Value::Choice(name)) => name,
            _ => "",
        }
    }

    fn flag(&self, setting: &'static Setting) -> bool {
        self.value(setting) == Some(Value::Flag(true))
    }
}

/// Every setting at its default, for tests below `setup`.
#[cfg(test)]
pub struct Defaults;

#[cfg(test)]
impl SettingValues for Defaults {
    fn value(&self, setting: &'static Setting) -> Option<Value> {
        let text = setting.default?;
        Some(text.parse().map_or(Value::Choice(text), |number| Value::Number(Traced::of(number))))
    }
}
