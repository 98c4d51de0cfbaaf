//! The panel's rows for a network's layers, and what changing them makes of `hidden`.

use super::table::HIDDEN;
use super::{Entry, Origin};
use crate::direction::Direction;
use crate::objective::network::MAX_HIDDEN_LAYERS;
use crate::setting::{Scope, Setting, Steps, Value, ValueKind};

/// The units of a layer that the panel adds to a model with none.
const FIRST_LAYER_UNITS: usize = 4;

const fn units(name: &'static str) -> Setting {
    Setting::new(name, Scope::Variant, ValueKind::Count { least: 1 }).steps(Steps::ByOne)
}

/// The panel's rows for the units of each hidden layer. They are no settings of their own: changing one
/// changes `hidden`.
#[rustfmt::skip]
pub static LAYER_ROWS: [Setting; MAX_HIDDEN_LAYERS] = [
    units("1"), units("2"), units("3"), units("4"), units("5"), units("6"),
    units("7"), units("8"), units("9"), units("10"), units("11"), units("12"),
];

/// The layer, from 0, that a row of the panel is for.
pub fn layer_of(row: &Setting) -> Option<usize> {
    LAYER_ROWS.iter().position(|layer| layer == row)
}

/// With a copy of the last layer added, or without it.
pub(super) fn with_another_depth(mut widths: Vec<usize>, direction: Direction) -> Option<Entry> {
    match direction {
        Direction::Forward => widths.push(widths.last().copied().unwrap_or(FIRST_LAYER_UNITS)),
        Direction::Backward => drop(widths.pop()?),
    }
    Some(entry_of(&widths))
}

pub(super) fn entry_of(widths: &[usize]) -> Entry {
    let words: Vec<String> = widths.iter().map(usize::to_string).collect();
    let value = if widths.is_empty() { Value::Off } else { Value::Text(words.join(",")) };
    Entry::new(HIDDEN, value, Origin::User)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_come_and_go_at_the_end() {
        let after = |widths: &[usize], direction| {
            with_another_depth(widths.to_vec(), direction).map(|entry| entry.text)
        };
        assert_eq!(after(&[], Direction::Forward).unwrap(), "4");
        assert_eq!(after(&[5, 3], Direction::Forward).unwrap(), "5,3,3");
        assert_eq!(after(&[5], Direction::Backward).unwrap(), "none");
        assert_eq!(after(&[], Direction::Backward), None);
    }
}
