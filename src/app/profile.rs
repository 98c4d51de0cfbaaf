//! What a viewer's terminal can show, and in which language.

use crate::message::{Charset, Lang, Locale};
use crate::setup::table::{COLOR, GLYPHS, LANG};
use crate::setup::{ColorChoice, Entry, Glyphs};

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
    pub(super) capable: Depth,
    pub(super) console: bool,
}

impl Default for TerminalProfile {
    fn default() -> Self {
        Self {
            lang: Lang::En,
            glyphs: Glyphs::Braille,
            depth: Depth::True,
            capable: Depth::True,
            console: false,
        }
    }
}

impl TerminalProfile {
    /// Reads TERM, the locale and the colour variables, from this process or from an SSH client.
    /// `otherwise` is the language for a locale that we do not have.
    pub fn from_environment(variable: impl Fn(&str) -> Option<String>, otherwise: Lang) -> Self {
        let get = |name: &str| variable(name).filter(|value| !value.is_empty());
        let first = |names: [&str; 3]| names.into_iter().find_map(get).unwrap_or_default();
        let (term, charset) =
            (get("TERM").unwrap_or_default(), first(["LC_ALL", "LC_CTYPE", "LANG"]).to_lowercase());
        let (ancient, console) =
            (term == "dumb" || term.starts_with("vt") && !term.starts_with("vte"), term.starts_with("linux"));
        let glyphs = match () {
            _ if ancient || !(charset.contains("utf-8") || charset.contains("utf8")) => Glyphs::Ascii,
            _ if console => Glyphs::Blocks,
            _ => Glyphs::Braille,
        };
        // GNU screen passes on a COLORTERM that it cannot honour.
        let true_colour =
            matches!(get("COLORTERM").as_deref(), Some("truecolor" | "24bit")) && get("STY").is_none();
        let capable = match () {
            _ if ancient => Depth::None,
            _ if console => Depth::Sixteen,
            _ if true_colour
                || ["direct", "kitty", "alacritty", "foot", "ghostty", "wezterm"]
                    .iter()
                    .any(|name| term.contains(name)) =>
            {
                Depth::True
            }
            _ if term.contains("256") => Depth::Indexed,
            _ => Depth::Sixteen,
        };
        let lang = Lang::from_locale(&first(["LC_ALL", "LC_MESSAGES", "LANG"])).unwrap_or(otherwise);
        Self {
            lang,
            glyphs,
            depth: if get("NO_COLOR").is_some() { Depth::None } else { capable },
            capable,
            console,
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
            Glyphs::Blocks if self.console => Charset::Console,
            _ => Charset::Unicode,
        };
        Locale { lang: self.lang, charset }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(variables: &[(&str, &str)]) -> (Lang, Glyphs, Depth) {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        };
        let profile = TerminalProfile::from_environment(variable, Lang::En);
        (profile.lang, profile.glyphs, profile.depth)
    }

    #[test]
    fn the_environment_decides() {
        let modern = [("TERM", "xterm-256color"), ("LANG", "pt_BR.UTF-8"), ("COLORTERM", "truecolor")];
        assert_eq!(profile(&modern), (Lang::Pt, Glyphs::Braille, Depth::True));
        assert_eq!(profile(&[&modern[..], &[("STY", "1.pts")]].concat()).2, Depth::Indexed);
        assert_eq!(
            profile(&[&modern[..], &[("NO_COLOR", "1"), ("LC_ALL", "C")]].concat()),
            (Lang::En, Glyphs::Ascii, Depth::None)
        );
        assert_eq!(
            profile(&[("TERM", "linux"), ("LANG", "es_MX.utf8")]),
            (Lang::Es, Glyphs::Blocks, Depth::Sixteen)
        );
        assert_eq!(
            profile(&[("TERM", "vt100"), ("LANG", "C.UTF-8")]),
            (Lang::En, Glyphs::Ascii, Depth::None)
        );
    }
}
