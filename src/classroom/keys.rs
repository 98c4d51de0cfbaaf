//! A student's bytes as events, at a bounded rate.

use crate::app::Action;
use crate::host::{Event, Gesture};
use std::time::{Duration, Instant};
use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};

/// Bytes: room for a long pasted line, and far more each second than any typist needs.
const BURST: f64 = 16_384.0;
const EACH_SECOND: f64 = 1_024.0;

/// How long the rest of a key's sequence or of a paste may take to arrive.
const SEQUENCE_PATIENCE: Duration = Duration::from_secs(1);
/// The same after only two bytes, which are more likely Alt with [ or O.
const KEY_PATIENCE: Duration = Duration::from_millis(50);
const ESC: u8 = 0x1b;

pub struct Keyboard {
    parser: termina::Parser,
    allowed: f64,
    since: Instant,
    /// Bytes that the parser holds without having made anything of them.
    unparsed: usize,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { parser: termina::Parser::default(), allowed: BURST, since: Instant::now(), unparsed: 0 }
    }
}

impl Keyboard {
    /// Counts `bytes` against the rate, and says whether they are within it.
    pub fn allows(&mut self, bytes: usize) -> bool {
        let waited = std::mem::replace(&mut self.since, Instant::now()).elapsed().as_secs_f64();
        self.allowed = (self.allowed + waited * EACH_SECOND).min(BURST) - bytes as f64;
        self.allowed >= 0.0
    }

    /// None if the student sends too much.
    pub fn read(&mut self, bytes: &[u8]) -> Option<Vec<Event>> {
        // The start of a sequence whose end never came must not swallow the keys after it.
        let patience = if self.unparsed <= 2 { KEY_PATIENCE } else { SEQUENCE_PATIENCE };
        if self.unparsed > 0 && self.since.elapsed() > patience {
            self.parser = termina::Parser::default();
            self.unparsed = 0;
        }
        self.unparsed += bytes.len();
        if !self.allows(bytes.len()) || self.unparsed as f64 > BURST {
            return None;
        }
        // Alt with ] or P looks like the start of a terminal's reply, and the parser would wait for its end.
        // No reply is ever asked for, so they are handed over as Esc and a key.
        for part in bytes.chunk_by(|first, second| !(*first == ESC && b"]PX^_".contains(second))) {
            self.parser.parse(part, false);
        }
        let parsed: Vec<termina::Event> = std::iter::from_fn(|| self.parser.pop()).collect();
        if !parsed.is_empty() {
            self.unparsed = 0;
        }
        Some(parsed.into_iter().flat_map(translated).collect())
    }
}

fn translated(event: termina::Event) -> Vec<Event> {
    match event {
        termina::Event::Key(key) if key.kind != KeyEventKind::Release => {
            let (control, alt) =
                (key.modifiers.contains(Modifiers::CONTROL), key.modifiers.contains(Modifiers::ALT));
            crate::keys_of!(KeyCode, Escape, key.code, control, alt, KeyCode::Function(1))
                .into_iter()
                .map(Event::from)
                .collect()
        }
        termina::Event::Paste(text) => vec![Event::Action(Action::Paste(text))],
        termina::Event::Mouse(mouse) => crate::gesture_of!(mouse),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Key;

    fn keys(keyboard: &mut Keyboard, bytes: &[u8]) -> Vec<Key> {
        let key = |event| if let Event::Action(Action::Key(key)) = event { Some(key) } else { None };
        keyboard.read(bytes).unwrap().into_iter().filter_map(key).collect()
    }

    #[test]
    fn no_key_with_alt_swallows_the_keys_that_follow() {
        for byte in b' '..=b'~' {
            let mut keyboard = Keyboard::default();
            keys(&mut keyboard, &[ESC, byte]);
            // These two also begin the arrow keys, so only time can tell.
            if b"[O".contains(&byte) {
                keyboard.since -= 2 * KEY_PATIENCE;
            }
            assert_eq!(keys(&mut keyboard, b" p"), [Key::Char(' '), Key::Char('p')], "{}", char::from(byte));
        }
    }
}
