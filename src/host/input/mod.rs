//! A terminal's bytes, sorted into what the viewer did and what the terminal itself replied.

mod reply;
mod scan;

use super::{Event, Gesture};
use crate::app::Action;
pub use reply::Reply;
use scan::Piece;
use std::mem;
use std::time::{Duration, Instant};
use termina::event::{KeyCode, KeyEventKind, Modifiers, MouseButton, MouseEventKind};

// How long the rest may take to come.
/// Of what can only be a reply, and of anything while one is sure to come.
const REPLY_PATIENCE: Duration = Duration::from_secs(3);
/// Of a key's sequence, or of a paste.
const SEQUENCE_PATIENCE: Duration = Duration::from_secs(1);
/// Of Esc, alone or with one more key, while a reply may come.
const AMBIGUOUS_PATIENCE: Duration = Duration::from_millis(500);
/// Of Esc with one more key otherwise, which is more likely Alt with that key.
const KEY_PATIENCE: Duration = Duration::from_millis(50);
const ALT_KEY_BYTES: usize = 2;
/// A paste that is longer is dropped.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

/// Whether a reply is on its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expectation {
    None,
    /// A terminal that has never spoken has just been asked.
    Possible,
    /// So a real Esc need wait no longer than that reply takes.
    Certain,
}

#[derive(Debug, Default)]
pub struct Decoded {
    pub events: Vec<Event>,
    pub replies: Vec<Reply>,
}

/// Key parsers take some replies for keys, and wait for ever for the end of others. So replies are taken
/// out here, and the parser gets only whole sequences.
#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence.
    held: Vec<u8>,
    /// What was last given up on. If the rest of a reply follows after all, it is known for one.
    abandoned: Vec<u8>,
    last_input: Option<Instant>,
    keys: termina::Parser,
    /// Bytes that `keys` has been given without making anything of them.
    unparsed: usize,
}

impl Decoder {
    pub fn read(&mut self, bytes: &[u8], now: Instant) -> Decoded {
        self.forget_unfinished_paste(now);
        self.last_input = Some(now);
        let mut input = mem::take(&mut self.held);
        input.extend(bytes);
        if !self.abandoned.is_empty() {
            let joined = [mem::take(&mut self.abandoned).as_slice(), bytes].concat();
            if scan::is_plainly_a_reply(&joined) {
                input = joined;
            }
        }
        let mut decoded = Decoded::default();
        let mut rest = input.as_slice();
        while let Some((piece, length)) = scan::first_piece(rest) {
            let (bytes, after) = rest.split_at(length);
            match piece {
                Piece::Keys => self.parse_keys(bytes, &mut decoded.events),
                Piece::Reply => decoded.replies.extend(Reply::parse(bytes)),
            }
            rest = after;
        }
        self.held = rest.to_vec();
        decoded
    }

    /// When to call [`Self::give_up`], if a sequence is unfinished.
    pub fn deadline(&self, expectation: Expectation) -> Option<Instant> {
        let patience = match self.held.len() {
            0 => return None,
            _ if expectation == Expectation::Certain || scan::begins_a_reply(&self.held) => REPLY_PATIENCE,
            1..=ALT_KEY_BYTES if expectation == Expectation::Possible => AMBIGUOUS_PATIENCE,
            1 => Duration::ZERO,
            ALT_KEY_BYTES => KEY_PATIENCE,
            _ => SEQUENCE_PATIENCE,
        };
        Some(self.last_input? + patience)
    }

    /// Esc, alone or with one more key, was typed after all. Anything longer was cut off, and is dropped.
    pub fn give_up(&mut self) -> Vec<Event> {
        let held = mem::take(&mut self.held);
        let mut events = Vec::new();
        if held.len() <= ALT_KEY_BYTES {
            for byte in &held {
                self.parse_keys(&[*byte], &mut events);
            }
        }
        self.abandoned = held;
        events
    }

    fn parse_keys(&mut self, bytes: &[u8], events: &mut Vec<Event>) {
        self.keys.parse(bytes, false);
        self.unparsed += bytes.len();
        while let Some(parsed) = self.keys.pop() {
            self.unparsed = 0;
            events.extend(translated(parsed));
        }
    }

    /// A paste whose end never came must not swallow the keys after it.
    fn forget_unfinished_paste(&mut self, now: Instant) {
        let is_stale = self.last_input.is_some_and(|last| now - last > SEQUENCE_PATIENCE);
        if self.unparsed > MAX_UNPARSED_BYTES || (self.unparsed > 0 && is_stale) {
            self.keys = termina::Parser::default();
            self.unparsed = 0;
        }
    }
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
        termina::Event::FocusIn => vec![Event::Focused],
        termina::Event::Mouse(mouse) => crate::gesture_of!(mouse),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::scan::ESC;
    use super::*;
    use crate::app::Key;

    const REPLIES: &[u8] = b"\x1b_Gi=31;OK\x1b\\\x1bP>|kitty(0.26)\x1b\\\x1b]11;rgb:1414/1616/1b1b\x07\
        \x1bP1$r0;48:2::1:2:3m\x1b\\\x1bP0+r524742\x1b\\\x1b[6;18;9t\x1b[0n\x1b[?62;4c";

    fn keys(events: Vec<Event>) -> Vec<Key> {
        let key = |event| if let Event::Action(Action::Key(key)) = event { Some(key) } else { None };
        events.into_iter().filter_map(key).collect()
    }

    /// Each piece comes `gap` after the one before, and the decoder gives up whenever it says that it should.
    fn decode(pieces: &[&[u8]], gap: Duration, expectation: Expectation) -> (Vec<Key>, Vec<Reply>) {
        let mut decoder = Decoder::default();
        let mut now = Instant::now();
        let mut all = Decoded::default();
        for piece in pieces {
            let decoded = decoder.read(piece, now);
            all.events.extend(decoded.events);
            all.replies.extend(decoded.replies);
            now += gap;
            if decoder.deadline(expectation).is_some_and(|deadline| deadline <= now) {
                all.events.extend(decoder.give_up());
            }
        }
        (keys(all.events), all.replies)
    }

    #[test]
    fn replies_that_are_split_anywhere_never_become_keys() {
        let gap = Duration::from_millis(400);
        let (_, whole) = decode(&[REPLIES], gap, Expectation::Possible);
        assert_eq!(whole.len(), 7);
        for cut in 1..REPLIES.len() {
            let (keys, replies) =
                decode(&[b"a", &REPLIES[..cut], &REPLIES[cut..], b"b"], gap, Expectation::Possible);
            assert_eq!(keys, [Key::Char('a'), Key::Char('b')], "cut at {cut}");
            assert_eq!(replies, whole, "cut at {cut}");
        }
        let bytes: Vec<&[u8]> = REPLIES.chunks(1).collect();
        assert_eq!(decode(&bytes, gap, Expectation::Possible), (Vec::new(), whole));
    }

    #[test]
    fn a_reply_that_is_sure_to_come_may_pause_for_seconds() {
        let bytes: Vec<&[u8]> = b"\x1b[0n".chunks(1).collect();
        assert_eq!(
            decode(&bytes, Duration::from_secs(2), Expectation::Certain),
            (Vec::new(), vec![Reply::Ready])
        );
    }

    #[test]
    fn the_rest_of_a_reply_that_was_given_up_on_is_no_key() {
        for cut in 1..REPLIES.len() {
            let (keys, replies) =
                decode(&[&REPLIES[..cut], &REPLIES[cut..]], Duration::from_secs(60), Expectation::None);
            assert!(keys.len() <= ALT_KEY_BYTES && replies.len() == 7, "cut at {cut}: {keys:?}");
        }
    }

    #[test]
    fn a_drag_beyond_the_edge_of_the_window_is_no_key() {
        assert_eq!(decode(&[b"\x1b[<32;-3;5M"], Duration::ZERO, Expectation::None).0, []);
    }

    #[test]
    fn keys_between_replies_are_kept_in_order() {
        let (keys, replies) = decode(&[b" \x1b[0n\x1b[C\x1b\x1b[0nq"], Duration::ZERO, Expectation::Possible);
        assert_eq!(keys, [Key::Char(' '), Key::Right, Key::Esc, Key::Char('q')]);
        assert_eq!(replies, [Reply::Ready, Reply::Ready]);
    }

    #[test]
    fn a_reply_that_is_cut_off_is_dropped_and_keys_work_again() {
        let (keys, _) = decode(&[b"\x1b]11;rgb:14", b"q"], REPLY_PATIENCE, Expectation::Possible);
        assert_eq!(keys, [Key::Char('q')]);
    }

    #[test]
    fn no_key_with_alt_swallows_the_keys_that_follow() {
        for byte in b' '..=b'~' {
            let (keys, _) = decode(&[&[ESC, byte], b" p"], 2 * KEY_PATIENCE, Expectation::None);
            assert_eq!(keys, [Key::Esc, Key::Char(byte.into()), Key::Char(' '), Key::Char('p')]);
        }
    }

    #[test]
    fn esc_waits_for_nothing_unless_a_reply_is_due() {
        assert_eq!(decode(&[&[ESC]], Duration::ZERO, Expectation::None).0, [Key::Esc]);
    }

    #[test]
    fn a_paste_in_pieces_is_one_text() {
        let mut decoder = Decoder::default();
        let pieces: [&[u8]; 3] = [b"\x1b[200~x^2 \xce", b"\xb8\x1b", b"[201~"];
        let events: Vec<Event> =
            pieces.iter().flat_map(|piece| decoder.read(piece, Instant::now()).events).collect();
        assert!(matches!(&events[..], [Event::Action(Action::Paste(text))] if text == "x^2 θ"), "{events:?}");
    }
}
