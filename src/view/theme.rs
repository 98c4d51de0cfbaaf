//! Colours and marks for each kind of terminal. Whatever a colour tells, a glyph tells too.

use crate::app::{Depth, TerminalProfile};
use crate::plot::palette::{self, Rgb};
use crate::plot::{Facet, Ink, Shape, Tone};
use crate::setup::Glyphs;
use ratatui::style::{Color, Style};
use ratatui::symbols::border;

#[rustfmt::skip]
const ASCII_BORDER: border::Set = border::Set {
    top_left: "+", top_right: "+", bottom_left: "+", bottom_right: "+",
    vertical_left: "|", vertical_right: "|", horizontal_top: "-", horizontal_bottom: "-",
};

/// For a terminal with sixteen colours.
const RUN_COLOURS: [Color; 6] =
    [Color::LightBlue, Color::Red, Color::Green, Color::Magenta, Color::Cyan, Color::LightRed];

// Of 256 colours, those from 16 are a 6×6×6 cube, and the last 24 are greys.
const CUBE_START: u8 = 16;
const GREYS_START: u8 = 232;
const BLACK: Color = Color::Indexed(CUBE_START);
const DARK_BLUE: Color = Color::Indexed(CUBE_START + 1);
/// A colour whose channels differ by no more is taken for a grey.
const MAX_GREY_SPREAD: u8 = 11;

/// The styles and characters that one viewer's terminal can show.
#[derive(Clone, Copy)]
pub struct Theme {
    profile: TerminalProfile,
}

impl Theme {
    pub fn new(profile: TerminalProfile) -> Self {
        Self { profile }
    }

    pub fn glyphs(self) -> Glyphs {
        self.profile.glyphs
    }

    pub fn paints_backgrounds(self) -> bool {
        matches!(self.profile.depth, Depth::Indexed | Depth::True)
    }

    fn colour(self, rgb: Rgb) -> Color {
        let [red, green, blue] = rgb;
        if self.profile.depth == Depth::True { Color::Rgb(red, green, blue) } else { nearest_indexed(rgb) }
    }

    /// The cube has too few dark colours for a smooth heat map, so with 256 colours that is grey.
    pub fn tone(self, tone: Tone) -> Color {
        match (self.profile.depth, tone) {
            (Depth::Indexed, Tone::Height(height)) => grey(1 + (height * 7.9) as u8),
            (Depth::Indexed, Tone::Infeasible(_)) => BLACK,
            (Depth::Indexed, Tone::Side { positive: true }) => DARK_BLUE,
            (Depth::Indexed, Tone::Side { positive: false }) => grey(3),
            _ => self.colour(palette::tone(tone)),
        }
    }

    pub fn facet(self, facet: &Facet) -> Color {
        match self.profile.depth {
            Depth::Indexed if facet.feasible => grey(3 + (3.5 * (facet.height + facet.light)) as u8),
            Depth::Indexed => BLACK,
            _ => self.colour(palette::facet(facet)),
        }
    }

    /// `on_heat` says that the background is painted, and so is dark whatever the terminal's own is.
    pub fn ink(self, ink: Ink, on_heat: bool) -> Style {
        let colour = match self.profile.depth {
            Depth::None if ink.is_faint() => return Style::new().dim(),
            Depth::None => Color::Reset,
            Depth::Sixteen => one_of_sixteen(ink),
            Depth::Indexed | Depth::True => {
                palette::ink(ink, on_heat).map_or(Color::Reset, |rgb| self.colour(rgb))
            }
        };
        Style::new().fg(colour)
    }

    pub fn faint(self) -> Style {
        self.ink(Ink::Faint, false)
    }

    pub fn accent(self) -> Style {
        self.ink(Ink::Run(0), false).bold()
    }

    /// For what the viewer is asked to do.
    pub fn request(self) -> Style {
        self.ink(Ink::Landing, false).bold()
    }

    pub fn warning(self) -> Style {
        self.ink(Ink::Gradient, false)
    }

    pub fn good(self) -> Style {
        self.ink(Ink::Minimum, false).bold()
    }

    pub fn bad(self) -> Style {
        self.ink(Ink::Boundary, false).bold()
    }

    /// `fancy` where the terminal has it, else `plain`.
    pub fn either(self, fancy: char, plain: char) -> char {
        if self.profile.locale().charset.has(fancy) { fancy } else { plain }
    }

    pub fn pointer(self) -> char {
        self.either('▶', '>')
    }

    pub fn border(self) -> border::Set<'static> {
        let charset = self.profile.locale().charset;
        if charset.has('╭') {
            border::ROUNDED
        } else if charset.has('┌') {
            border::PLAIN
        } else {
            ASCII_BORDER
        }
    }

    pub fn glyph(self, shape: Shape) -> char {
        match shape {
            Shape::Present(run) => self.either_nth("◉◆■▲▼◈▣★◇□△▽◐◑◒◓", "@#%&$WMHABDEGKQR", run),
            Shape::Visited => self.either('●', '*'),
            Shape::Ghost => self.either('·', '.'),
            Shape::Landing => self.either('○', 'o'),
            Shape::Unprojected => self.either('□', '+'),
            Shape::Minimum => self.either('×', 'X'),
            Shape::Datum => self.either('•', 'o'),
            Shape::InBatch => self.either('◆', '#'),
            Shape::Class { positive: false, violates: false } => self.either('▲', 'x'),
            Shape::Class { positive: false, violates: true } => self.either('△', 'X'),
            Shape::Class { positive: true, violates: false } => self.either('●', 'o'),
            Shape::Class { positive: true, violates: true } => self.either('○', 'O'),
            Shape::Arrowhead(octant) => self.either_nth("→↗↑↖←↙↓↘", ">>^<<<v>", octant.index()),
            Shape::Beyond(octant) => self.either_nth("▶◥▲◤◀◣▼◢", ">^^^<vvv", octant.index()),
            Shape::Line => self.either('─', '-'),
            Shape::Dashes => self.either('┄', ':'),
            Shape::Hatch => self.either('╱', '/'),
        }
    }

    /// Past the last character, it begins again with the first.
    fn either_nth(self, fancy: &str, plain: &str, index: usize) -> char {
        let nth = |characters: &str| characters.chars().cycle().nth(index).unwrap_or('?');
        self.either(nth(fancy), nth(plain))
    }
}

fn one_of_sixteen(ink: Ink) -> Color {
    match ink {
        Ink::Plain => Color::Reset,
        Ink::Faint | Ink::Level { .. } | Ink::Wire => Color::DarkGray,
        Ink::Run(run) => RUN_COLOURS[run % RUN_COLOURS.len()],
        Ink::Gradient | Ink::Negative | Ink::Boundary => Color::Red,
        Ink::Minimum | Ink::Batch => Color::Green,
        Ink::Landing => Color::Magenta,
        Ink::Momentum | Ink::Positive => Color::Cyan,
    }
}

/// From 0, the darkest, to 23.
fn grey(level: u8) -> Color {
    Color::Indexed(GREYS_START + level)
}

fn nearest_indexed([red, green, blue]: Rgb) -> Color {
    let spread = red.max(green).max(blue) - red.min(green).min(blue);
    if spread <= MAX_GREY_SPREAD {
        // The greys run from 8 in steps of 10.
        return grey((green.saturating_sub(3) / 10).min(23));
    }
    // The cube's levels are 0, 95, 135, 175, 215 and 255.
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    Color::Indexed(CUBE_START + 36 * level(red) + 6 * level(green) + level(blue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_of_the_256_is_its_own_nearest() {
        assert_eq!(nearest_indexed([255, 0, 0]), Color::Indexed(196));
        assert_eq!(nearest_indexed([95, 135, 175]), Color::Indexed(67));
        assert_eq!(nearest_indexed([128, 128, 128]), Color::Indexed(244));
    }

    #[test]
    fn without_colour_a_faint_ink_is_dim() {
        let mut profile = TerminalProfile::default();
        profile.depth = Depth::None;
        assert_eq!(Theme::new(profile).faint(), Style::new().dim());
    }

    #[test]
    fn the_seventeenth_run_has_the_mark_of_the_first() {
        let theme = Theme::new(TerminalProfile::default());
        assert_eq!(theme.glyph(Shape::Present(16)), theme.glyph(Shape::Present(0)));
    }
}
