//! A student's bytes as events, at a bounded rate.

use crate::app::Action;
use crate::host::{Event, Gesture};
use std::time::{Duration, Instant};
use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};

/// Room for a long pasted line.
const MAX_BURST_BYTES: f64 = 16_384.0;
/// Far more than any typist needs.
const BYTES_PER_SECOND: f64 = 1_024.0;

/// How long the rest of a key's sequence or of a paste may take to arrive.
const SEQUENCE_PATIENCE: Duration = Duration::from_secs(1);
/// The same after only two bytes, which are more likely Alt with [ or O.
const KEY_PATIENCE: Duration = Duration::from_millis(50);
const ALT_KEY_BYTES: usize = 2;
const ESC: u8 = 0x1b;

/// Parses one student's input, and limits its rate with a token bucket.
pub struct Keyboard {
    parser: termina::Parser,
    /// The bytes that could still be sent at `last_input`.
    allowance: f64,
    last_input: Instant,
    /// Bytes that the parser holds without having made anything of them.
    unparsed: usize,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            parser: termina::Parser::default(),
            allowance: MAX_BURST_BYTES,
            last_input: Instant::now(),
            unparsed: 0,
        }
    }
}

impl Keyboard {
    /// Counts `bytes` against the rate, and says whether they are within it.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let now = Instant::now();
        let earned = now.duration_since(self.last_input).as_secs_f64() * BYTES_PER_SECOND;
        self.last_input = now;
        self.allowance = (self.allowance + earned).min(MAX_BURST_BYTES) - bytes as f64;
        self.allowance >= 0.0
    }

    /// None if the student sends too much.
    pub fn read(&mut self, bytes: &[u8]) -> Option<Vec<Event>> {
        self.forget_unfinished_sequence();
        self.unparsed += bytes.len();
        let is_within_rate = self.spend(bytes.len());
        if !is_within_rate || self.unparsed as f64 > MAX_BURST_BYTES {
            return None;
        }
        for part in bytes.chunk_by(|first, second| !looks_like_a_reply(*first, *second)) {
            self.parser.parse(part, false);
        }
        let mut events = Vec::new();
        while let Some(parsed) = self.parser.pop() {
            self.unparsed = 0;
            events.extend(translated(parsed));
        }
        Some(events)
    }

    /// The start of a sequence whose end never came must not swallow the keys after it.
    fn forget_unfinished_sequence(&mut self) {
        let patience = if self.unparsed <= ALT_KEY_BYTES { KEY_PATIENCE } else { SEQUENCE_PATIENCE };
        if self.unparsed > 0 && self.last_input.elapsed() > patience {
            self.parser = termina::Parser::default();
            self.unparsed = 0;
        }
    }
}

/// Alt with ] or P looks like the start of a terminal's reply, and the parser would wait for its end.
/// No reply is ever asked for, so the two bytes are parsed apart, as Esc and a key.
fn looks_like_a_reply(first: u8, second: u8) -> bool {
    first == ESC && b"]PX^_".contains(&second)
}

fn translated(event: termina::Event) -> Vec<Event> {
    match event {
        termina::Event::Key(key) if key.kind != KeyEventKind::Release => {
            let control = key.modifiers.contains(Modifiers::CONTROL);
            let alt = key.modifiers.contains(Modifiers::ALT);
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
                keyboard.last_input -= 2 * KEY_PATIENCE;
            }
            assert_eq!(keys(&mut keyboard, b" p"), [Key::Char(' '), Key::Char('p')], "{}", char::from(byte));
        }
    }

    #[test]
    fn more_than_a_burst_at_once_is_too_much() {
        assert!(Keyboard::default().read(&[b'a'; 16_384]).is_some());
        assert!(Keyboard::default().read(&[b'a'; 16_385]).is_none());
    }

    #[test]
    fn the_allowance_comes_back_with_time() {
        let mut keyboard = Keyboard::default();
        assert!(keyboard.spend(16_384));
        keyboard.last_input -= Duration::from_secs(2);
        assert!(keyboard.spend(2_000));
        assert!(!keyboard.spend(10_000));
    }
}
