//! What a viewer's terminal can show, and in which language.

use crate::message::{Charset, Lang, Locale};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TerminalProfile {
    pub lang: Lang,
    pub glyphs: Glyphs,
    pub depth: Depth,
    /// What the terminal is able to do, whatever was asked for.
    capable: Depth,
    /// The Linux console, whose font has few characters.
    is_console: bool,
}

impl Default for TerminalProfile {
    fn default() -> Self {
        Self {
            lang: Lang::En,
            glyphs: Glyphs::Braille,
            depth: Depth::True,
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
            glyphs: environment.glyphs(),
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

    pub fn locale(self) -> Locale {
        let charset = match self.glyphs {
            Glyphs::Ascii => Charset::Ascii,
            Glyphs::Blocks if self.is_console => Charset::Console,
            _ => Charset::Unicode,
        };
        Locale { lang: self.lang, charset }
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

    fn glyphs(&self) -> Glyphs {
        let locale = self.first_of(["LC_ALL", "LC_CTYPE", "LANG"]).to_lowercase();
        let is_unicode = locale.contains("utf-8") || locale.contains("utf8");
        if self.is_plain() || !is_unicode {
            Glyphs::Ascii
        } else if self.is_console() {
            Glyphs::Blocks
        } else {
            Glyphs::Braille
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
        (profile.lang, profile.glyphs, profile.depth)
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
}
