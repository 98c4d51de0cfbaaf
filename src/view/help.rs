//! The help, made from the keymap. It is one paragraph, so that the keys and the prose scroll together.

use super::pen::{Pen, width, wrapped};
use super::{key_names, scroll};
use crate::app::keymap::{BINDINGS, Context};
use crate::app::{App, Role};
use crate::message::Message;
use crate::message::text::pad_right;
use crate::msg;
use ratatui::layout::Rect;

const MIN_WIDTH_FOR_TWO_COLUMNS: u16 = 76;
const COLUMN_GAP: u16 = 2;

/// Some keys, and what they do.
struct HelpEntry {
    keys: String,
    action: String,
}

/// Returns the scroll limit.
pub fn draw(pen: &mut Pen, app: &App, area: Rect, scroll: usize) -> usize {
    let inside = pen.padded_frame(area, &msg!("help-title"));
    let entries = entries(pen, app);
    let key_lines =
        if inside.width >= MIN_WIDTH_FOR_TWO_COLUMNS { two_columns(&entries) } else { one_column(&entries) };
    let mut lines: Vec<String> = key_lines.iter().flat_map(|line| wrapped(line, inside.width)).collect();
    for paragraph in prose(app) {
        lines.push(String::new());
        lines.extend(pen.say_wrapped(&paragraph, inside.width));
    }
    scroll::draw(pen, inside, &lines, scroll).limit
}

/// The bindings that hold now, except those that scroll the help itself.
fn entries(pen: &Pen, app: &App) -> Vec<HelpEntry> {
    let mut contexts = app.contexts();
    contexts.retain(|context| *context != Context::Text);
    BINDINGS
        .iter()
        .filter(|binding| binding.is_listed() && contexts.contains(&binding.context))
        .map(|binding| HelpEntry {
            keys: key_names::in_full(pen.locale, binding),
            action: pen.say(&binding.help()),
        })
        .collect()
}

fn one_column(entries: &[HelpEntry]) -> Vec<String> {
    let keys_width = entries.iter().map(|entry| width(&entry.keys)).max().unwrap_or(0);
    entries
        .iter()
        .map(|entry| format!("{} {}", pad_right(&entry.keys, keys_width.into()), entry.action))
        .collect()
}

fn two_columns(entries: &[HelpEntry]) -> Vec<String> {
    let (first_half, second_half) = entries.split_at(entries.len().div_ceil(2));
    let left = one_column(first_half);
    let left_width = left.iter().map(|line| width(line) + COLUMN_GAP).max().unwrap_or(0);
    let mut lines: Vec<String> = left.iter().map(|line| pad_right(line, left_width.into())).collect();
    for (line, right) in lines.iter_mut().zip(one_column(second_half)) {
        line.push_str(&right);
    }
    lines
}

fn prose(app: &App) -> Vec<Message> {
    let mut paragraphs = vec![msg!("help-prompt")];
    if app.role() == Some(Role::Teacher) {
        paragraphs.push(msg!("help-class"));
    }
    paragraphs.push(msg!("help-symbols"));
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_left_column_takes_the_odd_entry_and_each_is_aligned_by_itself() {
        let entry = |keys: &str, action: &str| HelpEntry { keys: keys.into(), action: action.into() };
        let lines = two_columns(&[entry("p", "play"), entry("Tab", "view"), entry("q", "quit")]);
        assert_eq!(lines, ["p   play  q quit", "Tab view  "]);
    }
}
