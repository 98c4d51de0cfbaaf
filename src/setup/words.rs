//! Reads `key=value key=value …`, as typed at the prompt and in `at` and `vs`. Values may hold spaces.

use super::table::{self, AT, VS};
use crate::message::Result;
use crate::setting::{Setting, ValueKind};

pub struct Assignment<'a> {
    /// The step in `5:lr=0.1`.
    pub step: Option<u64>,
    pub setting: &'static Setting,
    pub value: &'a str,
}

pub fn assignments(text: &str) -> Result<Vec<Assignment<'_>>> {
    let (mut found, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let (step, name, after) = key(rest);
        let setting = table::named(if name.is_empty() { rest } else { name })?;
        let written = after.strip_prefix('=').map(str::trim_start);
        let (value, later) = match (written, setting.kind) {
            (None, ValueKind::Flag) if after.is_empty() || begins_assignment(after, false) => ("", after),
            _ => value(written.unwrap_or(after), setting),
        };
        found.push(Assignment { step, setting, value });
        rest = later.trim_start_matches([' ', ',', ';']);
    }
    Ok(found)
}

/// The step, the name and what follows them.
fn key(text: &str) -> (Option<u64>, &str, &str) {
    let stepped =
        text.split_once(':').and_then(|(step, rest)| Some((step.trim().parse().ok()?, rest.trim_start())));
    let (step, text) = stepped.map_or((None, text), |(step, rest)| (Some(step), rest));
    let end = text.find(|c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_'))).unwrap_or(text.len());
    (step, &text[..end], text[end..].trim_start())
}

fn begins_assignment(text: &str, in_formula: bool) -> bool {
    let (step, name, after) = key(text);
    match table::named(name) {
        Ok(setting) => {
            after.starts_with('=')
                || name.starts_with("--")
                || matches!(setting.kind, ValueKind::Flag)
                || step.is_some()
        }
        Err(_) => !in_formula && name.starts_with(char::is_alphabetic) && after.starts_with('='),
    }
}

/// The value at the start of `text`, and what comes after it.
fn value<'a>(text: &'a str, setting: &Setting) -> (&'a str, &'a str) {
    for quote in ['"', '\''] {
        let quoted = text.strip_prefix(quote).and_then(|rest| rest.split_once(quote));
        if let Some(parts) =
            quoted.filter(|(_, later)| later.is_empty() || begins_assignment(later.trim_start(), false))
        {
            return parts;
        }
    }
    if setting == AT || setting == VS {
        return (text, "");
    }
    let in_formula = matches!(setting.kind, ValueKind::Text(_) | ValueKind::Repeated(_) | ValueKind::Path);
    let separates = |c: char| c.is_whitespace() || !in_formula && matches!(c, ',' | ';');
    let mut breaks = text.match_indices(separates).map(|(at, separator)| (at, &text[at + separator.len()..]));
    let end = breaks.find(|(_, later)| begins_assignment(later, in_formula)).map_or(text.len(), |(at, _)| at);
    (text[..end].trim_end_matches([' ', ',']), &text[end..])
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
    fn steps_commas_and_quotes() {
        assert_eq!(
            read("3: lr=0.1,batch=2 9:lr=1/4"),
            [(Some(3), "lr", "0.1"), (None, "batch", "2"), (Some(9), "lr", "1/4")]
        );
        assert_eq!(read("data='my lr=1.csv' --lr 2"), [(None, "data", "my lr=1.csv"), (None, "lr", "2")]);
        assert_eq!(read("vs optimizer=adam lr=1"), [(None, "vs", "optimizer=adam lr=1")]);
    }
}
