//! How the help and the hints write a binding's keys.

use crate::app::Key;
use crate::app::keymap::{Binding, Command};
use crate::message::Locale;
use crate::msg;

/// Every key, as the help lists them.
pub fn in_full(locale: Locale, binding: &Binding) -> String {
    let names: Vec<String> =
        binding.keys.iter().filter(|(key, _)| is_listed(*key)).map(|(key, _)| name(locale, *key)).collect();
    names.join(" ")
}

/// One key for each direction, as a hint shows them.
pub fn in_brief(locale: Locale, binding: &Binding) -> String {
    let mut keys: Vec<_> = binding.keys.iter().filter(|(key, _)| is_listed(*key)).collect();
    keys.dedup_by_key(|(_, direction)| *direction);
    let directions = if binding.command == Command::Nudge { 4 } else { 2 };
    let separator = if matches!(binding.command, Command::Nudge | Command::Turn) { " " } else { "/" };
    let names: Vec<String> = keys.iter().take(directions).map(|(key, _)| name(locale, *key)).collect();
    names.join(separator)
}

/// Shift-Tab goes without saying, and `=` is only `+` without Shift.
fn is_listed(key: Key) -> bool {
    !matches!(key, Key::BackTab | Key::Char('='))
}

fn name(locale: Locale, key: Key) -> String {
    let arrow = |glyph: char, word: &str| {
        if locale.charset.has(glyph) { glyph.to_string() } else { word.to_owned() }
    };
    match key {
        Key::Char(' ') => locale.say(&msg!("key-name-space")),
        Key::Char(c) => c.to_string(),
        Key::Left => arrow('←', "Left"),
        Key::Right => arrow('→', "Right"),
        Key::Up => arrow('↑', "Up"),
        Key::Down => arrow('↓', "Down"),
        Key::PageUp => "PgUp".into(),
        Key::PageDown => "PgDn".into(),
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::keymap::BINDINGS;
    use crate::message::Charset;

    fn binding(command: Command) -> &'static Binding {
        BINDINGS.iter().find(|binding| binding.command == command).unwrap()
    }

    #[test]
    fn a_hint_leaves_out_keys_that_do_the_same() {
        assert_eq!(in_full(Locale::default(), binding(Command::Help)), "? h F1");
        assert_eq!(in_brief(Locale::default(), binding(Command::Help)), "?");
    }

    #[test]
    fn a_hint_has_both_directions() {
        assert_eq!(in_brief(Locale::default(), binding(Command::Tune)), "+/-");
    }

    #[test]
    fn arrows_are_words_in_ascii() {
        let ascii = Locale { charset: Charset::Ascii, ..Locale::default() };
        assert_eq!(in_brief(ascii, binding(Command::Nudge)), "Left Right Up Down");
    }
}
