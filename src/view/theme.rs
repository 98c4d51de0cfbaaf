//! Colours and marks for each kind of terminal. Whatever a colour tells, a glyph tells too.

use crate::app::{CellGlyphs, Depth, ImageSupport, TerminalProfile};
use crate::plot::palette::{self, Palette, Rgb, Scheme};
use crate::plot::{Facet, Ink, Shape, Tone};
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

const CLASS_COLOURS: [Color; 5] = [Color::Red, Color::Cyan, Color::Magenta, Color::Green, Color::LightBlue];

// Of 256 colours, those from 16 are a 6×6×6 cube, and the last 24 are greys.
const CUBE_START: u8 = 16;
const GREYS_START: u8 = 232;
/// The nearest colours of the cube would be greys, or too bright. These run from the best height to the worst.
const DARK_MAP: [u8; 5] = [16, 17, 17, 18, 23];
const LIGHT_MAP: [u8; 5] = [111, 117, 153, 195, 231];
const DARK_REGIONS: [u8; 7] = [52, 17, 53, 22, 88, 58, 18];
const LIGHT_REGIONS: [u8; 7] = [223, 195, 225, 194, 224, 230, 189];
/// From a facet in shadow to one in full light.
const DARK_SURFACE: [u8; 5] = [17, 17, 18, 23, 24];
/// A colour whose channels differ by no more is taken for a grey.
const MAX_GREY_SPREAD: u8 = 20;
const RULE_OPACITY: f32 = 0.6;
/// More than in pixels, since dots with gaps between them are faint already.
const FORECAST_OPACITY: f32 = 0.75;

/// The styles and characters that one viewer's terminal can show.
#[derive(Clone, Copy)]
pub struct Theme {
    profile: TerminalProfile,
    palette: Palette,
}

impl Theme {
    pub fn new(profile: TerminalProfile) -> Self {
        Self { profile, palette: Palette::on(profile.background()) }
    }

    pub fn glyphs(self) -> CellGlyphs {
        self.profile.cell_glyphs()
    }

    pub fn images(self) -> Option<ImageSupport> {
        self.profile.images()
    }

    pub fn palette(self) -> Palette {
        self.palette
    }

    pub fn has_colours(self) -> bool {
        self.profile.depth != Depth::None
    }

    pub fn paints_backgrounds(self) -> bool {
        matches!(self.profile.depth, Depth::Indexed | Depth::True)
    }

    fn colour(self, rgb: Rgb) -> Color {
        let [red, green, blue] = rgb;
        if self.profile.depth == Depth::True { Color::Rgb(red, green, blue) } else { nearest_indexed(rgb) }
    }

    pub fn tone(self, tone: Tone) -> Color {
        let is_light = self.palette.is_light();
        match (self.profile.depth, tone) {
            (Depth::Indexed, Tone::Height(height)) => {
                pick(if is_light { &LIGHT_MAP } else { &DARK_MAP }, height)
            }
            (Depth::Indexed, Tone::Infeasible(_)) => self.colour(self.palette.veil()),
            (Depth::Indexed, Tone::Class(class)) => {
                let regions = if is_light { &LIGHT_REGIONS } else { &DARK_REGIONS };
                Color::Indexed(regions[class % regions.len()])
            }
            _ => self.colour(self.palette.tone(tone)),
        }
    }

    pub fn facet(self, facet: &Facet) -> Color {
        let ramp = if self.palette.is_light() { &LIGHT_MAP } else { &DARK_SURFACE };
        match self.profile.depth {
            Depth::Indexed if facet.feasible => pick(ramp, 0.5 * (facet.height + facet.light)),
            Depth::Indexed => self.colour(self.palette.veil()),
            _ => self.colour(self.palette.facet(facet)),
        }
    }

    /// On the terminal's own background.
    pub fn ink(self, ink: Ink) -> Style {
        let colour = match (self.profile.depth, ink) {
            (Depth::None, _) if ink.is_faint() => return Style::new().dim(),
            (Depth::None, _) | (_, Ink::Plain) => Color::Reset,
            (Depth::Sixteen, _) => one_of_sixteen(ink),
            (_, Ink::Forecast(_)) if self.palette.scheme != Scheme::Unknown => {
                self.colour(palette::mix(self.palette.paper, self.palette.ink(ink), FORECAST_OPACITY))
            }
            _ => self.colour(self.palette.ink(ink)),
        };
        let style = Style::new().fg(colour);
        let must_be_dimmed = self.profile.depth == Depth::Sixteen || self.palette.scheme == Scheme::Unknown;
        if must_be_dimmed && matches!(ink, Ink::Forecast(_)) { style.dim() } else { style }
    }

    /// On a tone or a facet, where the terminal's own colour of text may not show.
    pub fn ink_on_paint(self, ink: Ink) -> Style {
        if ink == Ink::Plain { Style::new().fg(self.colour(self.palette.ink(ink))) } else { self.ink(ink) }
    }

    /// For words of less weight. The grey among sixteen colours is often too dark to read.
    pub fn faint(self) -> Style {
        self.ink(if self.profile.depth == Depth::Sixteen { Ink::Plain } else { Ink::Faint })
    }

    /// For borders and axes.
    pub fn rule(self) -> Style {
        if self.paints_backgrounds() && self.palette.scheme != Scheme::Unknown {
            let colour = palette::mix(self.palette.paper, self.palette.ink(Ink::Faint), RULE_OPACITY);
            return Style::new().fg(self.colour(colour));
        }
        self.ink(Ink::Faint)
    }

    pub fn accent(self) -> Style {
        self.ink(Ink::Run(0)).bold()
    }

    /// For what the viewer is asked to do.
    pub fn request(self) -> Style {
        self.ink(Ink::Landing).bold()
    }

    pub fn warning(self) -> Style {
        self.ink(Ink::Gradient)
    }

    pub fn good(self) -> Style {
        self.ink(Ink::Minimum).bold()
    }

    pub fn bad(self) -> Style {
        self.ink(Ink::Boundary).bold()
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
            Shape::Foreseen => self.either('∘', ','),
            Shape::Ghost => self.either('·', '.'),
            Shape::Landing => self.either('○', 'o'),
            Shape::Unprojected => self.either('□', '+'),
            Shape::Minimum => self.either('×', 'X'),
            Shape::LocalMinimum => '+',
            Shape::Datum => self.either('•', 'o'),
            Shape::InBatch => self.either('◆', '#'),
            Shape::Class { class, violates: false } => self.either_nth("▲●■▼★", "xosvz", class),
            Shape::Class { class, violates: true } => self.either_nth("△○□▽☆", "XOSVZ", class),
            Shape::HeldOut { violates: false } => '+',
            Shape::HeldOut { violates: true } => self.either('×', '!'),
            Shape::Unit => self.either('○', 'O'),
            Shape::IdleUnit => self.either('⊘', 'X'),
            Shape::Zero => '0',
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
        Ink::Faint | Ink::Ghost | Ink::Level { .. } | Ink::Wire => Color::DarkGray,
        Ink::Run(run) | Ink::Forecast(run) => RUN_COLOURS[run % RUN_COLOURS.len()],
        Ink::Gradient | Ink::Negative | Ink::Boundary => Color::Red,
        Ink::Minimum | Ink::Batch => Color::Green,
        Ink::Landing | Ink::HeldOut => Color::Magenta,
        Ink::Class(index) | Ink::Layer { index, .. } => CLASS_COLOURS[index % CLASS_COLOURS.len()],
        Ink::Momentum | Ink::Positive => Color::Cyan,
    }
}

/// The colour that lies `share` of the way along a ramp.
fn pick(ramp: &[u8], share: f32) -> Color {
    Color::Indexed(ramp[((share * ramp.len() as f32) as usize).min(ramp.len() - 1)])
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
    fn with_sixteen_colours_a_caption_has_the_colour_of_text() {
        let mut profile = TerminalProfile::default();
        profile.depth = Depth::Sixteen;
        assert_eq!(Theme::new(profile).faint(), Style::new().fg(Color::Reset));
    }

    #[test]
    fn with_256_colours_a_map_has_no_greys() {
        let mut profile = TerminalProfile::default();
        profile.depth = Depth::Indexed;
        for band in 0..10 {
            let colour = Theme::new(profile).tone(Tone::of_band(band, 10));
            assert!(matches!(colour, Color::Indexed(CUBE_START..GREYS_START)), "{colour:?}");
        }
    }

    #[test]
    fn the_seventeenth_run_has_the_mark_of_the_first() {
        let theme = Theme::new(TerminalProfile::default());
        assert_eq!(theme.glyph(Shape::Present(16)), theme.glyph(Shape::Present(0)));
    }
}
