//! Colours, for the terminal and for figures alike. An ink has one colour on every chart of a palette.

use super::{Facet, Ink, Tone};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// What kind of background the colours must show on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    Dark,
    Light,
    /// A terminal that has not said. Inks are of middling lightness, and what is painted is dark.
    Unknown,
}

/// The colours for one background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Palette {
    pub scheme: Scheme,
    pub paper: Rgb,
}

/// One colour in each scheme.
#[derive(Clone, Copy)]
struct Hue {
    dark: Rgb,
    light: Rgb,
    unknown: Rgb,
}

const BLUE: Hue = Hue { dark: [95, 190, 255], light: [0, 95, 200], unknown: [30, 145, 240] };
const ORANGE: Hue = Hue { dark: [255, 165, 80], light: [200, 80, 0], unknown: [220, 110, 0] };
const GREEN: Hue = Hue { dark: [110, 225, 135], light: [0, 125, 65], unknown: [0, 165, 95] };
const PURPLE: Hue = Hue { dark: [225, 150, 255], light: [150, 50, 190], unknown: [195, 100, 220] };
const YELLOW: Hue = Hue { dark: [245, 220, 90], light: [140, 105, 0], unknown: [180, 140, 0] };
const CYAN: Hue = Hue { dark: [90, 225, 220], light: [0, 120, 130], unknown: [0, 160, 170] };
const PINK: Hue = Hue { dark: [255, 125, 150], light: [200, 30, 85], unknown: [235, 85, 120] };
const LAVENDER: Hue = Hue { dark: [180, 175, 255], light: [90, 80, 200], unknown: [135, 130, 240] };
const RUNS: [Hue; 8] = [BLUE, ORANGE, GREEN, PURPLE, YELLOW, CYAN, PINK, LAVENDER];

const TEXT: Hue = Hue { dark: [228, 231, 236], light: [32, 36, 44], unknown: [228, 231, 236] };
const FAINT: Hue = Hue { dark: [150, 157, 168], light: [100, 105, 115], unknown: [135, 135, 135] };
const LEVEL: Hue = Hue { dark: [85, 125, 165], light: [115, 145, 185], unknown: [80, 110, 145] };
const WIRE: Hue = Hue { dark: [125, 165, 200], light: [85, 115, 155], unknown: [105, 135, 165] };

/// The first two are those of a negative and a positive output.
const CLASSES: [Hue; 7] = [ORANGE, CYAN, PURPLE, GREEN, PINK, YELLOW, LAVENDER];
/// Where a model predicts each of those.
const REGIONS: [Hue; 7] = [
    Hue { dark: [62, 40, 24], light: [253, 229, 208], unknown: [62, 40, 24] },
    Hue { dark: [14, 50, 62], light: [212, 238, 240], unknown: [14, 50, 62] },
    Hue { dark: [52, 32, 70], light: [238, 222, 248], unknown: [52, 32, 70] },
    Hue { dark: [22, 54, 32], light: [218, 241, 216], unknown: [22, 54, 32] },
    Hue { dark: [68, 26, 42], light: [252, 220, 230], unknown: [68, 26, 42] },
    Hue { dark: [56, 52, 18], light: [248, 241, 200], unknown: [56, 52, 18] },
    Hue { dark: [34, 36, 78], light: [222, 222, 250], unknown: [34, 36, 78] },
];
const UNDEFINED: Hue = Hue { dark: [24, 24, 26], light: [240, 240, 240], unknown: [24, 24, 26] };
const INFEASIBLE: Hue = Hue { dark: [44, 44, 48], light: [214, 214, 216], unknown: [44, 44, 48] };
/// How much of the map's own colour an infeasible region covers.
pub const INFEASIBLE_OPACITY: f32 = 0.75;

// Colour ramps, from the best height to the worst.
const DARK_HEAT: [Rgb; 4] = [[8, 10, 34], [20, 34, 84], [24, 62, 106], [34, 90, 112]];
const LIGHT_HEAT: [Rgb; 4] = [[164, 194, 230], [196, 217, 239], [223, 236, 244], [246, 249, 247]];
// From a low facet in shadow to a high one in full light. With one ramp, 256 colours shade it smoothly.
const DARK_FACETS: [Rgb; 4] = [[14, 16, 56], [24, 46, 112], [28, 88, 140], [52, 134, 146]];
const LIGHT_FACETS: [Rgb; 4] = [[118, 146, 204], [160, 190, 230], [204, 225, 242], [244, 250, 246]];
// From a unit's lowest output to its highest.
const DARK_SIGNED: [Rgb; 3] = [[214, 128, 52], [44, 48, 58], [52, 178, 186]];
const LIGHT_SIGNED: [Rgb; 3] = [[236, 140, 56], [240, 240, 238], [36, 160, 172]];
/// From a network's first layer to its last.
const LAYERS: [Hue; 4] = [ORANGE, PINK, LAVENDER, CYAN];
/// How much of a facet's colour comes from its light, and not its height.
const LIGHT_SHARE: f32 = 0.55;

const GRID_OPACITY: f32 = 0.16;
/// A background with a greater luminance is light.
const MIDDLE_GREY: f32 = 0.18;

impl Palette {
    pub const DARK: Self = Self { scheme: Scheme::Dark, paper: [18, 20, 26] };
    pub const LIGHT: Self = Self { scheme: Scheme::Light, paper: [255, 255, 255] };

    /// For a terminal, which may have told its background colour.
    pub fn on(background: Option<Rgb>) -> Self {
        match background {
            None => Self { scheme: Scheme::Unknown, ..Self::DARK },
            Some(paper) if luminance(paper) > MIDDLE_GREY => Self { scheme: Scheme::Light, paper },
            Some(paper) => Self { scheme: Scheme::Dark, paper },
        }
    }

    pub fn is_light(self) -> bool {
        self.scheme == Scheme::Light
    }

    fn of(self, hue: Hue) -> Rgb {
        match self.scheme {
            Scheme::Dark => hue.dark,
            Scheme::Light => hue.light,
            Scheme::Unknown => hue.unknown,
        }
    }

    pub fn ink(self, ink: Ink) -> Rgb {
        match ink {
            Ink::Plain => self.of(TEXT),
            Ink::Faint | Ink::Ghost => self.of(FAINT),
            Ink::Level { .. } => self.of(LEVEL),
            Ink::Wire => self.of(WIRE),
            Ink::Run(run) | Ink::Forecast(run) => self.of(RUNS[run % RUNS.len()]),
            Ink::Gradient | Ink::Negative => self.of(ORANGE),
            Ink::Minimum => self.of(GREEN),
            Ink::Landing => self.of(PURPLE),
            Ink::Batch => self.of(YELLOW),
            Ink::Momentum | Ink::Positive => self.of(CYAN),
            Ink::Boundary | Ink::HeldOut => self.of(PINK),
            Ink::Class(class) => self.of(CLASSES[class % CLASSES.len()]),
            Ink::Layer { index, of } => {
                blend(&LAYERS.map(|hue| self.of(hue)), index as f32 / (of.max(2) - 1) as f32)
            }
        }
    }

    pub fn grid(self) -> Rgb {
        mix(self.paper, self.of(FAINT), GRID_OPACITY)
    }

    /// Deep where the loss is low. No tone that lines are drawn on comes near an ink's lightness.
    pub fn tone(self, tone: Tone) -> Rgb {
        match tone {
            Tone::Height(height) => blend(if self.is_light() { &LIGHT_HEAT } else { &DARK_HEAT }, height),
            Tone::Infeasible(height) => self.veiled(self.tone(Tone::Height(height))),
            Tone::Class(class) => self.of(REGIONS[class % REGIONS.len()]),
            Tone::Signed(value) => {
                blend(if self.is_light() { &LIGHT_SIGNED } else { &DARK_SIGNED }, 0.5 + 0.5 * value)
            }
            Tone::Undefined => self.of(UNDEFINED),
        }
    }

    /// What lies over an infeasible region.
    pub fn veil(self) -> Rgb {
        self.of(INFEASIBLE)
    }

    pub(super) fn veiled(self, colour: Rgb) -> Rgb {
        mix(colour, self.veil(), INFEASIBLE_OPACITY)
    }

    pub fn facet(self, facet: &Facet) -> Rgb {
        let lit = self.surface(LIGHT_SHARE * facet.light + (1.0 - LIGHT_SHARE) * facet.height);
        if facet.feasible { lit } else { self.veiled(lit) }
    }

    /// `brightness` is from 0 to 1.
    pub(super) fn surface(self, brightness: f32) -> Rgb {
        blend(if self.is_light() { &LIGHT_FACETS } else { &DARK_FACETS }, brightness)
    }
}

/// `over` laid on `under` with an opacity from 0 to 1.
pub fn mix(under: Rgb, over: Rgb, opacity: f32) -> Rgb {
    std::array::from_fn(|channel| {
        let from = f32::from(under[channel]);
        (from + (f32::from(over[channel]) - from) * opacity).round() as u8
    })
}

/// The colour that lies `share` of the way along evenly spaced ones.
fn blend(ramp: &[Rgb], share: f32) -> Rgb {
    let position = share.clamp(0.0, 1.0) * (ramp.len() - 1) as f32;
    let below = (position as usize).min(ramp.len() - 2);
    mix(ramp[below], ramp[below + 1], position - below as f32)
}

/// From 0 for black to 1 for white, with sRGB's curve taken as a power of 2.2.
pub fn luminance(colour: Rgb) -> f32 {
    let [red, green, blue] = colour.map(|channel| (f32::from(channel) / 255.0).powf(2.2));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAMP: [Rgb; 3] = [[0, 0, 0], [100, 0, 40], [200, 80, 0]];

    /// As the Web Content Accessibility Guidelines define it. They ask 3 of marks, and 4.5 of text.
    fn contrast(first: Rgb, second: Rgb) -> f32 {
        let ratio = (luminance(first) + 0.05) / (luminance(second) + 0.05);
        ratio.max(1.0 / ratio)
    }

    #[test]
    fn a_blend_is_linear_between_the_two_nearest_colours() {
        assert_eq!(blend(&RAMP, 0.75), [150, 40, 20]);
    }

    #[test]
    fn a_blend_stops_at_the_ends_of_its_ramp() {
        assert_eq!(blend(&RAMP, -1.0), RAMP[0]);
        assert_eq!(blend(&RAMP, 2.0), RAMP[2]);
    }

    #[test]
    fn the_scheme_follows_the_background() {
        assert_eq!(Palette::on(Some([253, 246, 227])).scheme, Scheme::Light);
        assert_eq!(Palette::on(Some([0, 43, 54])).scheme, Scheme::Dark);
        assert_eq!(Palette::on(None).scheme, Scheme::Unknown);
    }

    #[test]
    fn every_run_can_be_read_on_the_paper_and_seen_on_the_whole_map() {
        for palette in [Palette::DARK, Palette::LIGHT] {
            for run in 0..RUNS.len() {
                let ink = palette.ink(Ink::Run(run));
                assert!(contrast(ink, palette.paper) >= 4.5, "run {run} in {palette:?}");
                for height in [0.0, 0.5, 1.0] {
                    let tone = palette.tone(Tone::Height(height));
                    assert!(contrast(ink, tone) >= 2.4, "run {run} at {height} in {palette:?}");
                }
            }
        }
    }

    #[test]
    fn on_an_unknown_background_every_run_shows_on_black_and_on_white() {
        for run in 0..RUNS.len() {
            let ink = Palette::on(None).ink(Ink::Run(run));
            assert!(contrast(ink, [0; 3]) >= 3.0 && contrast(ink, [255; 3]) >= 3.0, "run {run}");
        }
    }
}
