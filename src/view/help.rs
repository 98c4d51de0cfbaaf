//! The help, made from the keymap.

use super::pen::{Pen, width, wrapped};
use crate::app::keymap::{BINDINGS, Binding, Command, Context};
use crate::app::{App, Key, Role};
use crate::message::text::pad_right;
use crate::msg;
use ratatui::layout::{Margin, Rect};

fn key_name(pen: &Pen, key: Key) -> String {
    let arrow = |fancy: char, plain: &str| {
        if pen.locale.charset.has(fancy) { fancy.to_string() } else { plain.to_owned() }
    };
    match key {
        Key::Char(' ') => pen.say(&msg!("key-name-space")),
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

/// A binding's keys; `briefly`, only one for each direction.
pub fn keys(pen: &Pen, binding: &Binding, briefly: bool) -> String {
    let mut keys: Vec<_> =
        binding.keys.iter().filter(|(key, _)| !matches!(key, Key::BackTab | Key::Char('='))).collect();
    if briefly {
        keys.dedup_by_key(|(_, way)| *way);
        keys.truncate(if binding.command == Command::Nudge { 4 } else { 2 });
    }
    keys.into_iter().map(|(key, _)| key_name(pen, *key)).collect::<Vec<_>>().join(
        if briefly && binding.command != Command::Nudge && binding.command != Command::Turn {
            "/"
        } else {
            " "
        },
    )
}

pub fn draw(pen: &mut Pen, app: &App, area: Rect, scroll: usize) {
    let inside = pen.frame(area, &msg!("help-title")).inner(Margin::new(1, 0));
    let contexts = app.contexts();
    let listed = BINDINGS.iter().filter(|binding| {
        binding.is_listed() && binding.context != Context::Text && contexts.contains(&binding.context)
    });
    let entries: Vec<(String, String)> =
        listed.map(|binding| (keys(pen, binding, false), pen.say(&binding.help()))).collect();
    let column = |entries: &[(String, String)]| -> Vec<String> {
        let keys_width = entries.iter().map(|(keys, _)| usize::from(width(keys))).max().unwrap_or(0);
        entries.iter().map(|(keys, words)| format!("{} {words}", pad_right(keys, keys_width))).collect()
    };
    let mut lines = column(&entries);
    if inside.width >= 76 {
        let (left, right) = entries.split_at(entries.len().div_ceil(2));
        let (left, right) = (column(left), column(right));
        let middle = left.iter().map(|line| usize::from(width(line)) + 2).max().unwrap_or(0);
        lines = left
            .iter()
            .enumerate()
            .map(|(at, line)| pad_right(line, middle) + right.get(at).map_or("", String::as_str))
            .collect();
    }
    let class = (app.role() == Some(Role::Teacher)).then(|| msg!("help-class"));
    let paragraphs = [msg!("help-prompt")].into_iter().chain(class).chain([msg!("help-symbols")]);
    let mut lines: Vec<String> = lines.iter().flat_map(|line| wrapped(line, inside.width)).collect();
    paragraphs.for_each(|paragraph| {
        lines.extend([String::new()].into_iter().chain(wrapped(&pen.say(&paragraph), inside.width)))
    });
    pen.scrolling(inside, &lines, scroll);
}
