//! Colours and marks for each kind of terminal. Whatever a colour tells, a glyph tells too.

use crate::app::{Depth, TerminalProfile};
use crate::plot::palette::{self, Rgb};
use crate::plot::{Facet, Ink, Shape, Tone};
use ratatui::style::{Color, Style};

#[derive(Clone, Copy)]
pub struct Theme(pub TerminalProfile);

impl Theme {
    /// Whether there are enough colours to paint a background.
    pub fn paints(self) -> bool {
        matches!(self.0.depth, Depth::Indexed | Depth::True)
    }

    pub fn colour(self, [red, green, blue]: Rgb) -> Color {
        if self.0.depth == Depth::True {
            return Color::Rgb(red, green, blue);
        }
        // The 6×6×6 cube has levels 0, 95, 135, 175, 215 and 255; greys run from 8 in steps of 10.
        let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
        if red.max(green).max(blue) - red.min(green).min(blue) < 12 {
            return Color::Indexed(232 + (green.saturating_sub(3) / 10).min(23));
        }
        Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue))
    }

    /// The cube has too few dark colours for a smooth heat map, so with 256 colours that is grey.
    pub fn tone(self, tone: Tone) -> Color {
        match (self.0.depth, tone) {
            (Depth::Indexed, Tone::Height(height)) => Color::Indexed(233 + (height * 7.9) as u8),
            (Depth::Indexed, Tone::Infeasible(_)) => Color::Indexed(16),
            (Depth::Indexed, Tone::Side { positive }) => Color::Indexed(if positive { 17 } else { 235 }),
            _ => self.colour(palette::tone(tone)),
        }
    }

    pub fn facet(self, facet: &Facet) -> Color {
        match (self.0.depth, facet.feasible) {
            (Depth::Indexed, true) => Color::Indexed(235 + (3.5 * (facet.height + facet.light)) as u8),
            (Depth::Indexed, false) => Color::Indexed(16),
            _ => self.colour(palette::facet(facet)),
        }
    }

    pub fn ink(self, ink: Ink, on_heat: bool) -> Style {
        const RUNS: [Color; 6] =
            [Color::LightBlue, Color::Red, Color::Green, Color::Magenta, Color::Cyan, Color::LightRed];
        let colour = match (self.0.depth, ink) {
            (Depth::None, Ink::Faint | Ink::Level { .. } | Ink::Wire) => return Style::new().dim(),
            (Depth::None, _) | (Depth::Sixteen, Ink::Plain) => None,
            (Depth::Sixteen, Ink::Faint | Ink::Level { .. } | Ink::Wire) => Some(Color::DarkGray),
            (Depth::Sixteen, Ink::Run(run)) => Some(RUNS[run % RUNS.len()]),
            (Depth::Sixteen, Ink::Gradient | Ink::Negative | Ink::Boundary) => Some(Color::Red),
            (Depth::Sixteen, Ink::Minimum | Ink::Batch) => Some(Color::Green),
            (Depth::Sixteen, Ink::Landing) => Some(Color::Magenta),
            (Depth::Sixteen, Ink::Momentum | Ink::Positive) => Some(Color::Cyan),
            _ => palette::ink(ink, on_heat).map(|rgb| self.colour(rgb)),
        };
        Style::new().fg(colour.unwrap_or(Color::Reset))
    }

    pub fn faint(self) -> Style {
        self.ink(Ink::Faint, false)
    }

    pub fn accent(self) -> Style {
        self.ink(Ink::Run(0), false).bold()
    }

    pub fn good(self) -> Style {
        self.ink(Ink::Minimum, false).bold()
    }

    pub fn bad(self) -> Style {
        self.ink(Ink::Boundary, false).bold()
    }

    /// `fancy` where the terminal has it, else `plain`.
    pub fn either(self, fancy: char, plain: char) -> char {
        if self.0.locale().charset.has(fancy) { fancy } else { plain }
    }

    pub fn pointer(self) -> char {
        self.either('▶', '>')
    }

    pub fn glyph(self, shape: Shape) -> char {
        let nth = |fancy: &str, plain: &str, at: usize| {
            [fancy, plain].map(|all| all.chars().cycle().nth(at).unwrap_or('?'))
        };
        let [fancy, plain] = match shape {
            Shape::Present(run) => nth("◉◆■▲▼◈▣★◇□△▽◐◑◒◓", "@#%&$WMHABDEGKQR", run),
            Shape::Visited => ['●', '*'],
            Shape::Ghost => ['·', '.'],
            Shape::Landing => ['○', 'o'],
            Shape::Unprojected => ['□', '+'],
            Shape::Minimum => ['×', 'X'],
            Shape::Datum => ['•', 'o'],
            Shape::Chosen => ['◆', '#'],
            Shape::Class { positive, violates } => {
                nth("▲△●○", "xXoO", 2 * usize::from(positive) + usize::from(violates))
            }
            Shape::Arrowhead(octant) => nth("→↗↑↖←↙↓↘", ">>^<<<v>", octant.into()),
            Shape::Beyond(octant) => nth("▶◥▲◤◀◣▼◢", ">^^^<vvv", octant.into()),
            Shape::Line => ['─', '-'],
            Shape::Dashes => ['┄', ':'],
            Shape::Hatch => ['╱', '/'],
        };
        self.either(fancy, plain)
    }
}
