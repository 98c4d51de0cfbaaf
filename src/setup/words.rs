//! Reads `key=value key=value …`, as typed at the prompt and in `at` and `vs`. Values may hold spaces.

use super::table::{self, AT, VS};
use super::{Entry, Origin};
use crate::message::Result;
use crate::setting::{Setting, ValueKind};

/// One `key=value`, whose value is not yet checked.
pub struct Assignment<'a> {
    /// The step in `5:lr=0.1`.
    pub step: Option<u64>,
    pub setting: &'static Setting,
    pub value: &'a str,
}

impl Assignment<'_> {
    pub fn entry(&self, origin: Origin) -> Result<Entry> {
        Entry::parse(self.setting, self.value, origin)
    }
}

pub fn assignments(text: &str) -> Result<Vec<Assignment<'_>>> {
    let mut found = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let key = LeadingKey::of(rest);
        let setting = table::named(if key.name.is_empty() { rest } else { key.name })?;
        let value = LeadingValue::after_key(key.rest, setting);
        found.push(Assignment { step: key.step, setting, value: value.text });
        rest = value.rest.trim_start_matches([' ', ',', ';']);
    }
    Ok(found)
}

/// The assignments in `text` with their values checked. Any steps are left out.
pub fn parse_entries(text: &str, origin: Origin) -> Result<Vec<Entry>> {
    assignments(text)?.iter().map(|assignment| assignment.entry(origin)).collect()
}

/// The `5:lr` or `lr` that a text begins with.
struct LeadingKey<'a> {
    step: Option<u64>,
    /// Empty if the text begins with no word.
    name: &'a str,
    rest: &'a str,
}

impl<'a> LeadingKey<'a> {
    fn of(mut text: &'a str) -> Self {
        let mut step = None;
        if let Some((before_colon, after_colon)) = text.split_once(':')
            && let Ok(number) = before_colon.trim().parse()
        {
            step = Some(number);
            text = after_colon.trim_start();
        }
        let is_in_a_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        let end = text.find(|c| !is_in_a_name(c)).unwrap_or(text.len());
        Self { step, name: &text[..end], rest: text[end..].trim_start() }
    }

    /// Whether it names a setting, in a way that cannot be part of a formula.
    fn assigns_a_setting(&self) -> bool {
        let Ok(setting) = table::named(self.name) else { return false };
        self.rest.starts_with('=') || self.name.starts_with("--") || setting.is_flag() || self.step.is_some()
    }

    /// Any `word=` counts too, so that a mistyped name is reported as such.
    fn looks_like_an_assignment(&self) -> bool {
        self.name.starts_with(char::is_alphabetic) && self.rest.starts_with('=') || self.assigns_a_setting()
    }
}

/// The value that a text begins with.
struct LeadingValue<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> LeadingValue<'a> {
    /// The `=` is optional, and a flag needs no value.
    fn after_key(text: &'a str, setting: &Setting) -> Self {
        if let Some(after_sign) = text.strip_prefix('=') {
            return Self::of(after_sign.trim_start(), setting);
        }
        if setting.is_flag() && (text.is_empty() || LeadingKey::of(text).looks_like_an_assignment()) {
            return Self { text: "", rest: text };
        }
        Self::of(text, setting)
    }

    fn of(text: &'a str, setting: &Setting) -> Self {
        if let Some(quoted) = Self::quoted(text) {
            return quoted;
        }
        // These hold assignments of their own, and so take the rest of the line.
        if setting == AT || setting == VS {
            return Self { text, rest: "" };
        }
        let (value, rest) = text.split_at(end_of_value(text, setting));
        Self { text: value.trim_end_matches([' ', ',']), rest }
    }

    /// None unless the quotes enclose the whole value.
    fn quoted(text: &'a str) -> Option<Self> {
        let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        let (inside, rest) = text.strip_prefix(quote)?.split_once(quote)?;
        let is_whole = rest.is_empty() || LeadingKey::of(rest.trim_start()).looks_like_an_assignment();
        is_whole.then_some(Self { text: inside, rest })
    }
}

/// Where the separator before the next assignment is, or else the end of `text`.
fn end_of_value(text: &str, setting: &Setting) -> usize {
    // Free text may hold commas and equations, so only a space and a real setting end it.
    let is_free_text = matches!(setting.kind, ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path);
    let is_separator = |c: char| c.is_whitespace() || !is_free_text && matches!(c, ',' | ';');
    for (at, separator) in text.match_indices(is_separator) {
        let next = LeadingKey::of(&text[at + separator.len()..]);
        let ends_here = if is_free_text { next.assigns_a_setting() } else { next.looks_like_an_assignment() };
        if ends_here {
            return at;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(Option<u64>, &str, &str)> {
        assignments(text)
            .unwrap()
            .into_iter()
            .map(|each| (each.step, each.setting.name, each.value))
            .collect()
    }

    #[test]
    fn values_may_hold_spaces_and_equals_signs() {
        let expected = [
            (None, "function", "f(x) = x^2 + 1"),
            (None, "maximize", ""),
            (None, "subject-to", "x = 1"),
            (None, "lr", "0,1"),
        ];
        assert_eq!(read("function=f(x) = x^2 + 1 maximize subject-to=x = 1 lr = 0,1"), expected);
    }

    #[test]
    fn a_step_belongs_to_the_one_key_after_it() {
        let expected = [(Some(3), "lr", "0.1"), (None, "batch", "2"), (Some(9), "lr", "1/4")];
        assert_eq!(read("3: lr=0.1,batch=2 9:lr=1/4"), expected);
    }

    #[test]
    fn quotes_hide_what_looks_like_an_assignment() {
        assert_eq!(read("data='my lr=1.csv' --lr 2"), [(None, "data", "my lr=1.csv"), (None, "lr", "2")]);
    }

    #[test]
    fn a_rival_takes_the_rest_of_the_line() {
        assert_eq!(read("vs optimizer=adam lr=1"), [(None, "vs", "optimizer=adam lr=1")]);
    }

    #[test]
    fn an_unknown_key_is_an_error_except_inside_a_formula() {
        assert!(assignments("lr=0.1 bacth=2").is_err());
        assert_eq!(read("subject-to=x + y = 2"), [(None, "subject-to", "x + y = 2")]);
    }
}
