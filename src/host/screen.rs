//! Frames as the fewest bytes that take a terminal from one to the next. crossterm's own colours
//! run_command this process's NO_COLOR and need 256-colour codes, but each viewer has a terminal of their own.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use std::fmt::Write;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// The alternate screen, with no cursor, no wrapping, and pasted text marked as such.
pub const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
pub const LEAVE: &str = "\x1b[0m\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

pub fn mouse_reporting(on: bool) -> &'static str {
    if on { "\x1b[?1000h\x1b[?1006h" } else { "\x1b[?1006l\x1b[?1000l" }
}

/// What a terminal is showing.
#[derive(Default)]
pub struct Screen {
    shown: Option<Arc<Buffer>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Brush {
    foreground: Color,
    background: Color,
    modifier: Modifier,
}

impl Screen {
    /// The next frame will be sent whole.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn update(&mut self, next: Arc<Buffer>) -> String {
        let (mut out, mut brush, mut cursor) = (String::new(), Brush::default(), None);
        let shown =
            self.shown.replace(next.clone()).filter(|shown| shown.area == next.area).unwrap_or_else(|| {
                out += "\x1b[0m\x1b[2J";
                Arc::new(Buffer::empty(next.area))
            });
        for (x, y, cell) in shown.diff_iter(&next) {
            let _ = match cursor {
                Some((at, row)) if (at, row) == (x, y) => Ok(()),
                Some((at, row)) if row == y && at < x => write!(out, "\x1b[{}C", x - at),
                _ => write!(out, "\x1b[{};{}H", y + 1, x + 1),
            };
            brush.change_to(cell, &mut out);
            out += cell.symbol();
            // Terminals disagree on the width of rarer characters, so the next cell is then addressed anew.
            cursor = (cell.symbol().width() == 1 && cell.symbol().chars().count() == 1).then_some((x + 1, y));
        }
        if brush != Brush::default() {
            out += "\x1b[0m";
        }
        out
    }
}

impl Brush {
    fn change_to(&mut self, cell: &Cell, out: &mut String) {
        let mut next = Self { foreground: cell.fg, background: cell.bg, modifier: cell.modifier };
        if cell.symbol() == " " && !(self.modifier | next.modifier).contains(Modifier::REVERSED) {
            (next.foreground, next.modifier) = (self.foreground, self.modifier);
        }
        if next == *self {
            return;
        }
        let mut codes = Vec::new();
        if !next.modifier.contains(self.modifier) {
            // 22 ends bold and dim, and spares sending the colours again.
            codes.push(if self.modifier.contains(Modifier::REVERSED) { "22;27" } else { "22" }.to_owned());
            self.modifier = Modifier::empty();
        }
        let added = next.modifier - self.modifier;
        let modifiers = [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")];
        codes.extend(
            modifiers
                .into_iter()
                .filter(|(modifier, _)| added.contains(*modifier))
                .map(|(_, code)| code.to_owned()),
        );
        codes.extend((next.foreground != self.foreground).then(|| code(next.foreground, 30)));
        codes.extend((next.background != self.background).then(|| code(next.background, 40)));
        let _ = write!(out, "\x1b[{}m", codes.join(";"));
        *self = next;
    }
}

/// `base` is 30 for text and 40 for the background.
fn code(colour: Color, base: usize) -> String {
    use Color::*;
    const DULL: [Color; 8] = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, Gray];
    const BRIGHT: [Color; 8] =
        [DarkGray, LightRed, LightGreen, LightYellow, LightBlue, LightMagenta, LightCyan, White];
    let place = |names: [Color; 8]| names.iter().position(|name| *name == colour);
    match colour {
        Rgb(red, green, blue) => format!("{};2;{red};{green};{blue}", base + 8),
        Indexed(index) => format!("{};5;{index}", base + 8),
        _ => (base + place(DULL).or(place(BRIGHT).map(|place| place + 60)).unwrap_or(9)).to_string(),
    }
}
