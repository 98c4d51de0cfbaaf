//! What a terminal answers to the questions in `inquiry`.

use crate::plot::palette::Rgb;

const SIXEL_ATTRIBUTE: &str = "4";

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    KittyGraphics,
    /// The terminal's own name and version.
    Name(String),
    Background(Rgb),
    TrueColour,
    /// Width and height, in pixels.
    CellSize([u16; 2]),
    /// How many colours a sixel image may have.
    SixelColours(u32),
    /// It has dealt with all that was sent before the question.
    Ready,
    /// Every terminal gives its attributes, so this ends a round of questions.
    Attributes {
        has_sixel: bool,
    },
}

impl Reply {
    /// None for a refusal, and for what makes no sense.
    pub fn parse(sequence: &[u8]) -> Option<Self> {
        let text = str::from_utf8(sequence).ok()?.strip_prefix('\x1b')?;
        match text.strip_prefix('[') {
            Some(control) => Self::of_control(control),
            None => Self::of_string(text.strip_suffix("\x1b\\").or_else(|| text.strip_suffix('\x07'))?),
        }
    }

    fn of_control(text: &str) -> Option<Self> {
        let (parameters, last) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let parameters: Vec<&str> = parameters.split(';').collect();
        match (last, &parameters[..]) {
            ("n", ["0"]) => Some(Self::Ready),
            ("t", ["6", height, width]) => Some(Self::CellSize([width.parse().ok()?, height.parse().ok()?])),
            ("S", ["?1", "0", count]) => count.parse().ok().map(Self::SixelColours),
            ("c", [_, attributes @ ..]) => {
                Some(Self::Attributes { has_sixel: attributes.contains(&SIXEL_ATTRIBUTE) })
            }
            _ => None,
        }
    }

    fn of_string(text: &str) -> Option<Self> {
        if let Some(colour) = text.strip_prefix("]11;") {
            return parse_colour(colour).map(Self::Background);
        }
        if let Some(name) = text.strip_prefix("P>|") {
            return Some(Self::Name(name.to_owned()));
        }
        if text.starts_with("_G") {
            return text.ends_with(";OK").then_some(Self::KittyGraphics);
        }
        // It has kept the colour that it was given, or knows the capability RGB.
        let has_kept_colour = text.contains("$r") && text.replace(';', ":").contains(":1:2:3");
        (has_kept_colour || text.starts_with("P1+r")).then_some(Self::TrueColour)
    }
}

/// `rgb:R/G/B`, with one to four hexadecimal digits in each, and perhaps an alpha after them.
fn parse_colour(text: &str) -> Option<Rgb> {
    let (_, channels) = text.split_once(':')?;
    let mut channels = channels.split('/').map(|digits| {
        let full = 16f64.powi(digits.len() as i32) - 1.0;
        u16::from_str_radix(digits, 16).ok().map(|value| (f64::from(value) / full * 255.0).round() as u8)
    });
    Some([channels.next()??, channels.next()??, channels.next()??])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Reply> {
        Reply::parse(text.as_bytes())
    }

    #[test]
    fn a_colour_may_have_any_number_of_digits() {
        for colour in ["rgb:ffff/8888/0000", "rgb:ff/88/00", "rgb:f/8/0", "rgba:ffff/8888/0000/cccc"] {
            assert_eq!(parse(&format!("\x1b]11;{colour}\x07")), Some(Reply::Background([255, 136, 0])));
        }
    }

    #[test]
    fn sixel_is_an_attribute_and_not_the_model() {
        assert_eq!(parse("\x1b[?62;4;22c"), Some(Reply::Attributes { has_sixel: true }));
        assert_eq!(parse("\x1b[?4;6c"), Some(Reply::Attributes { has_sixel: false }));
        assert_eq!(parse("\x1b[?64;42c"), Some(Reply::Attributes { has_sixel: false }));
    }

    #[test]
    fn a_refusal_says_nothing() {
        for refusal in
            ["\x1b_Gi=31;ENOTSUPPORTED\x1b\\", "\x1bP0$r\x1b\\", "\x1bP1$r0;48;5;16m\x1b\\", "\x1bP0+r\x1b\\"]
        {
            assert_eq!(parse(refusal), None);
        }
    }
}
