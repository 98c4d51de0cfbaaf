//! Editing one line of text.

use super::Key;
use crate::formula::MAX_CHARACTERS;
use tui_input::{Input, InputRequest};

/// Well over the longest formula, so that a formula's own limit can be named.
const MAX_LINE_BYTES: usize = 2 * MAX_CHARACTERS;

/// Applies `key` to `input`, if it is one that edits.
pub fn edit(input: &mut Input, key: Key) {
    let request = match key {
        Key::Char(c) if !c.is_control() && input.value().len() < MAX_LINE_BYTES => {
            InputRequest::InsertChar(c)
        }
        Key::Backspace | Key::Ctrl('h') => InputRequest::DeletePrevChar,
        Key::Delete => InputRequest::DeleteNextChar,
        Key::Left => InputRequest::GoToPrevChar,
        Key::Right => InputRequest::GoToNextChar,
        Key::Home | Key::Ctrl('a') => InputRequest::GoToStart,
        Key::End | Key::Ctrl('e') => InputRequest::GoToEnd,
        Key::Ctrl('u') => InputRequest::DeleteLine,
        Key::Ctrl('w') => InputRequest::DeletePrevWord,
        _ => return,
    };
    input.handle(request);
}
