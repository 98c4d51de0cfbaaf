//! Frames as the fewest bytes that take a terminal from one to the next. crossterm's own colours
//! obey this process's NO_COLOR and need 256-colour codes, but each viewer has a terminal of their own.

use super::images::{ImageLayer, Rendered};
use crate::app::ImageSupport;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};
use std::fmt::Write;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// The alternate screen, with no cursor, no wrapping, and pasted text marked as such.
pub const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// Undoes `ENTER`, any style, and reports of the mouse and the focus.
pub const LEAVE: &str =
    "\x1b[0m\x1b[?1004l\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
pub const REPORT_FOCUS: &str = "\x1b[?1004h";
const RESET_STYLE: &str = "\x1b[0m";
const CLEAR_SCREEN: &str = "\x1b[2J";
/// Between these two, a terminal that knows them shows nothing half drawn.
const BEGIN_UPDATE: &str = "\x1b[?2026h";
const END_UPDATE: &str = "\x1b[?2026l";

/// Turns reports of clicks, drags and the wheel on or off.
pub fn mouse_reporting(on: bool) -> &'static str {
    if on { "\x1b[?1000h\x1b[?1002h\x1b[?1006h" } else { "\x1b[?1006l\x1b[?1002l\x1b[?1000l" }
}

/// What a terminal is showing.
#[derive(Default)]
pub struct Screen {
    shown: Option<Arc<Buffer>>,
    pictures: ImageLayer,
    /// Pictures that were made for cells of another size may have spilt over.
    images: Option<ImageSupport>,
}

impl Screen {
    /// The next frame will be sent whole.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn remove_pictures(&mut self, out: &mut String) {
        self.pictures.clear(out);
        self.forget();
    }

    /// Appends the bytes that make the terminal show `next`. They leave it in the default style.
    /// Returns whether there are pictures among them.
    pub fn update(&mut self, next: &Rendered, out: &mut String) -> bool {
        let start = out.len();
        let is_rescaled = self.images.zip(next.images()).is_some_and(|(before, now)| before != now);
        self.images = next.images();
        let shown = match self.shown.take() {
            Some(shown) if shown.area == next.cells.area && !is_rescaled => shown,
            _ => {
                self.pictures.clear(out);
                *out += RESET_STYLE;
                *out += CLEAR_SCREEN;
                Arc::new(Buffer::empty(next.cells.area))
            }
        };
        self.pictures.uncover(next, out);
        write_changes(&shown, &next.cells, out);
        self.shown = Some(next.cells.clone());
        let has_pictures = self.pictures.patch(next, out);
        if has_pictures {
            out.insert_str(start, BEGIN_UPDATE);
            *out += END_UPDATE;
        }
        has_pictures
    }
}

fn write_changes(shown: &Buffer, next: &Buffer, out: &mut String) {
    let mut brush = Brush::default();
    let mut cursor = None;
    for (x, y, cell) in shown.diff_iter(next) {
        move_cursor(cursor, Position { x, y }, out);
        brush.change_to(cell, out);
        *out += cell.symbol();
        cursor = if is_surely_one_column(cell.symbol()) { Some(Position { x: x + 1, y }) } else { None };
    }
    if brush != Brush::default() {
        *out += RESET_STYLE;
    }
}

/// Terminals disagree on the width of rarer characters.
fn is_surely_one_column(symbol: &str) -> bool {
    symbol.width() == 1 && symbol.chars().count() == 1
}

/// `from` is none if the cursor's position is not known.
fn move_cursor(from: Option<Position>, to: Position, out: &mut String) {
    if from == Some(to) {
        return;
    }
    let _ = match from {
        Some(from) if from.y == to.y && from.x < to.x => write!(out, "\x1b[{}C", to.x - from.x),
        _ => write!(out, "\x1b[{};{}H", to.y + 1, to.x + 1),
    };
}

// The codes of `ESC [ … m`, which sets the style.
const MODIFIER_CODES: [(Modifier, &str); 3] =
    [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")];
const END_BOLD_AND_DIM: &str = "22";
const END_REVERSED: &str = "27";
/// A colour's code is one of these two plus an offset.
const FOREGROUND: usize = 30;
const BACKGROUND: usize = 40;
const EXTENDED_COLOUR_OFFSET: usize = 8;
const DEFAULT_COLOUR_OFFSET: usize = 9;

/// The style in which the terminal writes the next character.
#[derive(Clone, Copy, Default, PartialEq)]
struct Brush {
    foreground: Color,
    background: Color,
    modifier: Modifier,
}

impl Brush {
    fn change_to(&mut self, cell: &Cell, out: &mut String) {
        let next = self.needed_for(cell);
        if next != *self {
            let _ = write!(out, "\x1b[{}m", self.codes_to(next).join(";"));
            *self = next;
        }
    }

    /// A space shows only its background, unless it is reversed.
    fn needed_for(self, cell: &Cell) -> Self {
        let involves_reversing = (self.modifier | cell.modifier).contains(Modifier::REVERSED);
        if cell.symbol() == " " && !involves_reversing {
            return Self { background: cell.bg, ..self };
        }
        Self { foreground: cell.fg, background: cell.bg, modifier: cell.modifier }
    }

    fn codes_to(self, next: Self) -> Vec<String> {
        let mut codes = Vec::new();
        let mut kept = self.modifier;
        // To lose one modifier, all are ended. Unlike a reset, that spares sending the colours again.
        if !next.modifier.contains(self.modifier) {
            codes.push(END_BOLD_AND_DIM.to_owned());
            if self.modifier.contains(Modifier::REVERSED) {
                codes.push(END_REVERSED.to_owned());
            }
            kept = Modifier::empty();
        }
        let added = next.modifier - kept;
        for (modifier, code) in MODIFIER_CODES {
            if added.contains(modifier) {
                codes.push(code.to_owned());
            }
        }
        if next.foreground != self.foreground {
            codes.push(colour_code(next.foreground, FOREGROUND));
        }
        if next.background != self.background {
            codes.push(colour_code(next.background, BACKGROUND));
        }
        codes
    }
}

/// `base` is `FOREGROUND` or `BACKGROUND`.
fn colour_code(colour: Color, base: usize) -> String {
    let extended = base + EXTENDED_COLOUR_OFFSET;
    let offset = match colour {
        Color::Rgb(red, green, blue) => return format!("{extended};2;{red};{green};{blue}"),
        Color::Indexed(index) => return format!("{extended};5;{index}"),
        Color::Reset => DEFAULT_COLOUR_OFFSET,
        Color::Black => 0,
        Color::Red => 1,
        Color::Green => 2,
        Color::Yellow => 3,
        Color::Blue => 4,
        Color::Magenta => 5,
        Color::Cyan => 6,
        Color::Gray => 7,
        Color::DarkGray => 60,
        Color::LightRed => 61,
        Color::LightGreen => 62,
        Color::LightYellow => 63,
        Color::LightBlue => 64,
        Color::LightMagenta => 65,
        Color::LightCyan => 66,
        Color::White => 67,
    };
    (base + offset).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::Frame;

    fn update(screen: &mut Screen, line: &str) -> String {
        let mut out = String::new();
        screen.update(&Frame::of_cells(Buffer::with_lines([line])).into(), &mut out);
        out
    }

    #[test]
    fn only_the_cells_that_changed_are_sent() {
        let mut screen = Screen::default();
        assert_eq!(update(&mut screen, "abcdef"), "\x1b[0m\x1b[2J\x1b[1;1Habcdef");
        assert_eq!(update(&mut screen, "abcdef"), "");
        assert_eq!(update(&mut screen, "aXYdeZ"), "\x1b[1;2HXY\x1b[2CZ");
    }

    #[test]
    fn the_cell_after_a_wide_character_is_addressed_anew() {
        assert!(update(&mut Screen::default(), "日a").ends_with("日\x1b[1;3Ha"));
    }

    #[test]
    fn losing_one_modifier_sends_the_others_again_but_not_the_colours() {
        let bold = Brush { foreground: Color::Red, background: Color::Reset, modifier: Modifier::BOLD };
        let reversed = Brush { modifier: Modifier::BOLD | Modifier::REVERSED, ..bold };
        assert_eq!(reversed.codes_to(bold), ["22", "27", "1"]);
    }

    #[test]
    fn a_space_keeps_the_foreground() {
        let red = Brush { foreground: Color::Red, ..Brush::default() };
        assert!(red.needed_for(&Cell::EMPTY) == red);
    }

    #[test]
    fn colours_have_their_standard_codes() {
        assert_eq!(colour_code(Color::LightRed, FOREGROUND), "91");
        assert_eq!(colour_code(Color::Reset, BACKGROUND), "49");
        assert_eq!(colour_code(Color::Indexed(200), FOREGROUND), "38;5;200");
        assert_eq!(colour_code(Color::Rgb(1, 2, 3), BACKGROUND), "48;2;1;2;3");
    }
}
