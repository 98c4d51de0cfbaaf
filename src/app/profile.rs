//! What a viewer's terminal can show, and in which language.

use crate::direction::Direction;
use crate::message::{Charset, Lang, Locale};
use crate::plot::palette::Rgb;
use crate::setup::table::{COLOR, GLYPHS, LANG};
use crate::setup::{ColorChoice, Entry, Glyphs};

/// Terminals that have true colour whether or not COLORTERM says so.
const TRUE_COLOUR_TERMS: [&str; 6] = ["direct", "kitty", "alacritty", "foot", "ghostty", "wezterm"];

/// How many colours there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    None,
    Sixteen,
    Indexed,
    True,
}

/// The characters that charts are drawn with, where they are not pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellGlyphs {
    Braille,
    Blocks,
    Ascii,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageProtocol {
    Kitty,
    Sixel,
}

/// How pictures are to be sent to a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageSupport {
    pub protocol: ImageProtocol,
    /// The width and the height of a cell, in a picture's pixels.
    pub cell: [u16; 2],
}

impl ImageSupport {
    /// Whether a screen of so many columns and rows has few enough pixels. A 4K screen has.
    pub fn fits(self, size: [u16; 2]) -> bool {
        const MAX_SCREEN_PIXELS: u64 = 9_000_000;
        self.cell.into_iter().chain(size).map(u64::from).product::<u64>() <= MAX_SCREEN_PIXELS
    }
}

/// What a terminal has said of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TerminalReport {
    pub images: Option<ImageSupport>,
    pub background: Option<Rgb>,
    pub has_true_colour: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TerminalProfile {
    pub lang: Lang,
    /// What is asked for. Pixels, the default, give way to `native_glyphs` where they cannot be had.
    pub glyphs: Glyphs,
    pub depth: Depth,
    report: TerminalReport,
    native_glyphs: CellGlyphs,
    /// False for a terminal that would show a question as text, or answer for another that it runs in.
    may_be_asked: bool,
    /// What the terminal is able to do, whatever was asked for.
    capable: Depth,
    /// The Linux console, whose font has few characters.
    is_console: bool,
}

impl Default for TerminalProfile {
    fn default() -> Self {
        Self {
            lang: Lang::En,
            glyphs: Glyphs::Pixels,
            depth: Depth::True,
            report: TerminalReport::default(),
            native_glyphs: CellGlyphs::Braille,
            may_be_asked: false,
            capable: Depth::True,
            is_console: false,
        }
    }
}

impl TerminalProfile {
    /// Reads TERM, the locale and the colour variables, from this process or from an SSH client.
    /// `otherwise` is the language for a locale that we do not have.
    pub fn from_environment(variable: impl Fn(&str) -> Option<String>, otherwise: Lang) -> Self {
        let environment = Environment(variable);
        let capable = environment.depth();
        let locale = environment.first_of(["LC_ALL", "LC_MESSAGES", "LANG"]);
        Self {
            lang: Lang::from_locale(&locale).unwrap_or(otherwise),
            glyphs: Glyphs::Pixels,
            report: TerminalReport::default(),
            native_glyphs: environment.glyphs(),
            may_be_asked: !(environment.is_plain()
                || environment.is_console()
                || environment.is_multiplexer()),
            depth: if environment.get("NO_COLOR").is_some() { Depth::None } else { capable },
            capable,
            is_console: environment.is_console(),
        }
    }

    /// Takes `lang`, `glyphs` or `color` from `entry`, if it is one of them.
    pub fn set(&mut self, entry: &Entry) {
        if entry.setting == LANG {
            self.lang = Lang::from_locale(&entry.text).unwrap_or_default();
        } else if entry.setting == GLYPHS {
            self.glyphs = Glyphs::named(&entry.text).unwrap_or(self.glyphs);
        } else if entry.setting == COLOR {
            self.depth = match (ColorChoice::named(&entry.text), self.capable) {
                (Some(ColorChoice::Never), _) => Depth::None,
                (Some(ColorChoice::Always), Depth::None) => Depth::Sixteen,
                (Some(ColorChoice::Always), capable) => capable,
                _ => self.depth,
            };
        }
    }

    pub fn may_be_asked(self) -> bool {
        self.may_be_asked
    }

    pub fn hear(&mut self, report: TerminalReport) {
        self.report = report;
        if report.has_true_colour {
            self.capable = Depth::True;
            if self.depth != Depth::None {
                self.depth = Depth::True;
            }
        }
    }

    pub fn background(self) -> Option<Rgb> {
        self.report.background
    }

    /// Some if charts are drawn as pictures, which are in colour.
    pub fn images(self) -> Option<ImageSupport> {
        if self.glyphs == Glyphs::Pixels && self.depth != Depth::None { self.report.images } else { None }
    }

    /// A window can grow before word comes of its cells' new size.
    pub fn for_screen(mut self, size: [u16; 2]) -> Self {
        self.report.images = self.report.images.filter(|images| images.fits(size));
        self
    }

    pub fn cell_glyphs(self) -> CellGlyphs {
        match self.glyphs {
            Glyphs::Pixels => self.native_glyphs,
            Glyphs::Braille => CellGlyphs::Braille,
            Glyphs::Blocks => CellGlyphs::Blocks,
            Glyphs::Ascii => CellGlyphs::Ascii,
        }
    }

    /// What charts are in fact drawn with.
    pub fn glyphs_in_use(self) -> Glyphs {
        if self.images().is_some() { Glyphs::Pixels } else { self.cell_glyphs().into() }
    }

    /// Passes over pixels where they cannot be had.
    pub fn next_glyphs(&mut self) {
        self.glyphs = Direction::Forward.cycle(Glyphs::ALL, &self.glyphs_in_use());
        if self.glyphs != self.glyphs_in_use() {
            self.glyphs = Glyphs::Braille;
        }
    }

    pub fn give_up_pixels(&mut self) {
        self.glyphs = self.cell_glyphs().into();
    }

    pub fn locale(self) -> Locale {
        let charset = match self.cell_glyphs() {
            CellGlyphs::Ascii => Charset::Ascii,
            CellGlyphs::Blocks if self.is_console => Charset::Console,
            _ => Charset::Unicode,
        };
        Locale { lang: self.lang, charset }
    }
}

impl From<CellGlyphs> for Glyphs {
    fn from(glyphs: CellGlyphs) -> Self {
        match glyphs {
            CellGlyphs::Braille => Self::Braille,
            CellGlyphs::Blocks => Self::Blocks,
            CellGlyphs::Ascii => Self::Ascii,
        }
    }
}

/// Looks up an environment variable.
struct Environment<F>(F);

impl<F: Fn(&str) -> Option<String>> Environment<F> {
    fn get(&self, name: &str) -> Option<String> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn first_of(&self, names: [&str; 3]) -> String {
        names.into_iter().find_map(|name| self.get(name)).unwrap_or_default()
    }

    fn term(&self) -> String {
        self.get("TERM").unwrap_or_default()
    }

    /// A terminal with neither colours nor Unicode.
    fn is_plain(&self) -> bool {
        let term = self.term();
        term == "dumb" || term.starts_with("vt") && !term.starts_with("vte")
    }

    fn is_console(&self) -> bool {
        self.term().starts_with("linux")
    }

    fn is_multiplexer(&self) -> bool {
        let term = self.term();
        let has_its_variable = ["TMUX", "STY", "ZELLIJ"].into_iter().any(|name| self.get(name).is_some());
        has_its_variable || term.starts_with("screen") || term.starts_with("tmux")
    }

    fn glyphs(&self) -> CellGlyphs {
        let locale = self.first_of(["LC_ALL", "LC_CTYPE", "LANG"]).to_lowercase();
        let is_unicode = locale.contains("utf-8") || locale.contains("utf8");
        if self.is_plain() || !is_unicode {
            CellGlyphs::Ascii
        } else if self.is_console() {
            CellGlyphs::Blocks
        } else {
            CellGlyphs::Braille
        }
    }

    fn depth(&self) -> Depth {
        let term = self.term();
        // GNU screen passes on a COLORTERM that it cannot honour.
        let claims_true_colour = matches!(self.get("COLORTERM").as_deref(), Some("truecolor" | "24bit"))
            && self.get("STY").is_none();
        if self.is_plain() {
            Depth::None
        } else if self.is_console() {
            Depth::Sixteen
        } else if claims_true_colour || TRUE_COLOUR_TERMS.iter().any(|name| term.contains(name)) {
            Depth::True
        } else if term.contains("256") {
            Depth::Indexed
        } else {
            Depth::Sixteen
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODERN: [(&str, &str); 3] =
        [("TERM", "xterm-256color"), ("LANG", "pt_BR.UTF-8"), ("COLORTERM", "truecolor")];

    fn profile(variables: &[(&str, &str)]) -> (Lang, Glyphs, Depth) {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        };
        let profile = TerminalProfile::from_environment(variable, Lang::En);
        (profile.lang, profile.glyphs_in_use(), profile.depth)
    }

    #[test]
    fn a_modern_terminal_has_braille_and_true_colour() {
        assert_eq!(profile(&MODERN), (Lang::Pt, Glyphs::Braille, Depth::True));
    }

    #[test]
    fn colorterm_is_not_believed_under_screen() {
        assert_eq!(profile(&[&MODERN[..], &[("STY", "1.pts")]].concat()).2, Depth::Indexed);
    }

    #[test]
    fn no_color_and_lc_all_override_the_rest() {
        let variables = [&MODERN[..], &[("NO_COLOR", "1"), ("LC_ALL", "C")]].concat();
        assert_eq!(profile(&variables), (Lang::En, Glyphs::Ascii, Depth::None));
    }

    #[test]
    fn the_linux_console_has_blocks_and_sixteen_colours() {
        let variables = [("TERM", "linux"), ("LANG", "es_MX.utf8")];
        assert_eq!(profile(&variables), (Lang::Es, Glyphs::Blocks, Depth::Sixteen));
    }

    #[test]
    fn a_vt100_has_ascii_whatever_the_locale() {
        assert_eq!(
            profile(&[("TERM", "vt100"), ("LANG", "C.UTF-8")]),
            (Lang::En, Glyphs::Ascii, Depth::None)
        );
    }

    const KITTY: TerminalReport = TerminalReport {
        images: Some(ImageSupport { protocol: ImageProtocol::Kitty, cell: [10, 20] }),
        background: None,
        has_true_colour: true,
    };

    fn cycle(mut profile: TerminalProfile) -> [&'static str; 4] {
        [(); 4].map(|()| {
            profile.next_glyphs();
            profile.glyphs_in_use().name()
        })
    }

    #[test]
    fn pixels_are_among_the_glyphs_only_where_they_can_be_had() {
        let mut profile = TerminalProfile::default();
        assert_eq!(cycle(profile), ["blocks", "ascii", "braille", "blocks"]);
        profile.hear(KITTY);
        assert_eq!(cycle(profile), ["braille", "blocks", "ascii", "pixels"]);
    }

    #[test]
    fn a_report_overrides_no_choice() {
        let mut braille = TerminalProfile { glyphs: Glyphs::Braille, ..TerminalProfile::default() };
        let mut colourless = TerminalProfile { depth: Depth::None, ..TerminalProfile::default() };
        braille.hear(KITTY);
        colourless.hear(KITTY);
        assert_eq!((braille.images(), colourless.images(), colourless.depth), (None, None, Depth::None));
    }

    #[test]
    fn a_multiplexer_is_asked_nothing() {
        let is_asked = |name: &str, value: &str| {
            let variable = |wanted: &str| (wanted == name).then(|| value.to_owned());
            TerminalProfile::from_environment(variable, Lang::En).may_be_asked()
        };
        assert!(is_asked("TERM", "xterm"));
        for (name, value) in
            [("TMUX", "1"), ("STY", "1"), ("TERM", "tmux-256color"), ("TERM", "screen"), ("TERM", "linux")]
        {
            assert!(!is_asked(name, value), "{name}={value}");
        }
    }
}
