//! How the help and the hints write a binding's keys.

use crate::app::keymap::Binding;
use crate::app::{Command, Key};
use crate::message::Locale;
use crate::msg;

/// Every key, as the help lists them.
pub fn in_full(locale: Locale, binding: &Binding) -> String {
    let names: Vec<String> =
        binding.all_keys().filter(|(key, _)| is_listed(*key)).map(|(key, _)| name(locale, *key)).collect();
    names.join(" ")
}

/// One key for each direction, as a hint shows them.
pub fn in_brief(locale: Locale, binding: &Binding) -> String {
    let names: Vec<String> = binding.keys.iter().map(|(key, _)| name(locale, *key)).collect();
    // Between a comma and a full stop, a slash would look like a third key.
    let is_pair = names.len() == 2 && !matches!(binding.command(), Command::TurnPage(_));
    names.join(if is_pair { "/" } else { " " })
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
    use crate::message::{Charset, Message};

    fn binding(name: &str) -> &'static Binding {
        BINDINGS.iter().find(|binding| binding.help() == Message::new(format!("key-{name}"))).unwrap()
    }

    #[test]
    fn a_hint_leaves_out_keys_that_do_the_same() {
        assert_eq!(in_full(Locale::default(), binding("help")), "? h F1");
        assert_eq!(in_brief(Locale::default(), binding("help")), "?");
    }

    #[test]
    fn a_hint_has_both_directions() {
        assert_eq!(in_brief(Locale::default(), binding("tune")), "+/-");
    }

    #[test]
    fn arrows_are_words_in_ascii() {
        let ascii = Locale { charset: Charset::Ascii, ..Locale::default() };
        assert_eq!(in_brief(ascii, binding("nudge")), "Left Right Up Down");
    }
}
