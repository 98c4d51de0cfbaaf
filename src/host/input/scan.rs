//! Finds where an escape sequence ends, and whether it is a reply.

use super::Reply;

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// No reply to any of our questions is longer.
const MAX_SEQUENCE_BYTES: usize = 256;

/// How the replies begin that run on to a terminator.
const STRING_OPENINGS: [&[u8]; 7] =
    [b"\x1b]11;", b"\x1b_G", b"\x1bP>|", b"\x1bP0$r", b"\x1bP1$r", b"\x1bP0+r", b"\x1bP1+r"];
/// No key begins so.
const PRIVATE_OPENING: &[u8] = b"\x1b[?";

#[derive(Debug, PartialEq)]
pub enum Piece {
    Keys,
    Reply,
}

pub fn begins_a_reply(bytes: &[u8]) -> bool {
    bytes.starts_with(PRIVATE_OPENING) || STRING_OPENINGS.iter().any(|opening| bytes.starts_with(opening))
}

/// Whether `bytes` begin with a whole reply that makes sense, or that is properly ended.
pub fn is_plainly_a_reply(bytes: &[u8]) -> bool {
    let Some((Piece::Reply, length)) = first_piece(bytes) else { return false };
    let reply = &bytes[..length];
    Reply::parse(reply).is_some() || reply.ends_with(b"\x1b\\")
}

/// What `bytes` begin with, and its length. None if more of them are needed to tell.
pub fn first_piece(bytes: &[u8]) -> Option<(Piece, usize)> {
    match bytes {
        [] | [ESC] | [ESC, b'O'] => None,
        [ESC, b'[', ..] => control_sequence(bytes),
        [ESC, b'O', last, ..] if last.is_ascii_alphabetic() => Some((Piece::Keys, 3)),
        _ if begins_a_reply(bytes) => Some((Piece::Reply, string_length(bytes)?)),
        _ if STRING_OPENINGS.iter().any(|opening| opening.starts_with(bytes)) => None,
        // Alt with a key counts as Esc and then that key.
        [ESC, ..] => Some((Piece::Keys, 1)),
        _ => Some((Piece::Keys, memchr::memchr(ESC, bytes).unwrap_or(bytes.len()))),
    }
}

/// `ESC [`, parameters, and a last byte that says what it is.
fn control_sequence(bytes: &[u8]) -> Option<(Piece, usize)> {
    let parameters =
        bytes[2..].iter().take(MAX_SEQUENCE_BYTES).take_while(|byte| matches!(byte, b'0'..=b'?' | b'-'));
    let end = 2 + parameters.count();
    match bytes.get(end)? {
        b'n' | b't' if end > 2 => Some((Piece::Reply, end + 1)),
        b'@'..=b'~' if begins_a_reply(bytes) => Some((Piece::Reply, end + 1)),
        b'@'..=b'~' => Some((Piece::Keys, end + 1)),
        // It was cut off by a key.
        _ if end > 2 => Some((Piece::Reply, end)),
        _ => Some((Piece::Keys, 1)),
    }
}

/// Up to its terminator, or to a control key that shows that none is coming.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let text = bytes[1..].iter().take(MAX_SEQUENCE_BYTES).take_while(|byte| !byte.is_ascii_control());
    let end = 1 + text.count();
    match bytes[end..] {
        [] | [ESC] => None,
        [BEL, ..] => Some(end + 1),
        [ESC, b'\\', ..] => Some(end + 2),
        _ => Some(end),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ctrl_c_gets_through_a_reply_that_never_ends() {
        assert_eq!(first_piece(b"\x1b_Gi=31;O\x03"), Some((Piece::Reply, 9)));
        assert_eq!(first_piece(b"\x1b[?62;\x03"), Some((Piece::Reply, 6)));
    }

    #[test]
    fn nothing_is_held_past_the_longest_reply() {
        for opening in ["\x1b]11;", "\x1b["] {
            let endless = opening.to_owned() + &"1".repeat(2 * MAX_SEQUENCE_BYTES);
            assert!(first_piece(endless.as_bytes()).is_some());
        }
    }
}
