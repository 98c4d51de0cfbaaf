//! Colours, for the terminal and for figures alike.

use super::{Facet, Ink, Tone};

/// Red, green and blue.
pub type Rgb = [u8; 3];

#[derive(Clone, Copy)]
struct InkColours {
    /// Of middling lightness, so that it reads on white and on black.
    default: Rgb,
    /// Brighter, for a heat map.
    on_heat: Rgb,
}

const BLUE: InkColours = InkColours { default: [0, 135, 215], on_heat: [255, 255, 255] };
const ORANGE: InkColours = InkColours { default: [215, 95, 0], on_heat: [255, 175, 95] };
const GREEN: InkColours = InkColours { default: [0, 160, 95], on_heat: [135, 255, 135] };
const PURPLE: InkColours = InkColours { default: [190, 95, 215], on_heat: [255, 160, 255] };
const YELLOW: InkColours = InkColours { default: [175, 135, 0], on_heat: [255, 255, 95] };
const CYAN: InkColours = InkColours { default: [0, 160, 170], on_heat: [135, 255, 255] };
const PINK: InkColours = InkColours { default: [225, 70, 110], on_heat: [255, 135, 150] };
const LAVENDER: InkColours = InkColours { default: [125, 125, 235], on_heat: [200, 200, 255] };
const RUNS: [InkColours; 8] = [BLUE, ORANGE, GREEN, PURPLE, YELLOW, CYAN, PINK, LAVENDER];

const FAINT: InkColours = InkColours { default: [128, 128, 128], on_heat: [165, 175, 190] };
const LEVEL: InkColours = InkColours { default: [128, 128, 128], on_heat: [105, 150, 190] };
const WIRE: InkColours = InkColours { default: [105, 130, 150], on_heat: [125, 175, 215] };
const PLAIN_ON_HEAT: Rgb = [235, 235, 235];

// Colour ramps, from the best height to the worst.
const HEAT_RAMP: [Rgb; 4] = [[8, 10, 40], [20, 42, 100], [24, 84, 128], [42, 122, 132]];
const INFEASIBLE_HEAT_RAMP: [Rgb; 2] = [[30, 30, 32], [78, 78, 82]];
const FACET_RAMP: [Rgb; 4] = [[26, 30, 105], [28, 66, 150], [28, 112, 160], [48, 150, 150]];
const INFEASIBLE_FACET_RAMP: [Rgb; 2] = [[48, 48, 52], [100, 100, 106]];
/// A heat map changes colour in so many steps.
const HEAT_STEPS: f32 = 20.0;

const POSITIVE_SIDE: Rgb = [12, 48, 62];
const NEGATIVE_SIDE: Rgb = [62, 38, 22];
const UNDEFINED: Rgb = [24, 24, 26];

/// The brightness of a facet that is edge-on to the light, and what facing the light adds.
const AMBIENT_LIGHT: f32 = 0.45;
const DIRECT_LIGHT: f32 = 0.55;

/// None stands for the colour of ordinary text.
pub fn ink(ink: Ink, on_heat: bool) -> Option<Rgb> {
    let colours = match ink {
        Ink::Plain => return on_heat.then_some(PLAIN_ON_HEAT),
        Ink::Faint => FAINT,
        Ink::Level { .. } => LEVEL,
        Ink::Wire => WIRE,
        Ink::Run(run) => RUNS[run % RUNS.len()],
        Ink::Gradient | Ink::Negative => ORANGE,
        Ink::Minimum => GREEN,
        Ink::Landing => PURPLE,
        Ink::Batch => YELLOW,
        Ink::Momentum | Ink::Positive => CYAN,
        Ink::Boundary => PINK,
    };
    Some(if on_heat { colours.on_heat } else { colours.default })
}

/// Deep where the loss is low. It stays dark throughout, so that one set of inks shows on all of it.
pub fn tone(tone: Tone) -> Rgb {
    match tone {
        Tone::Height(height) => blend(&HEAT_RAMP, stepped(height)),
        Tone::Infeasible(height) => blend(&INFEASIBLE_HEAT_RAMP, stepped(height)),
        Tone::Side { positive: true } => POSITIVE_SIDE,
        Tone::Side { positive: false } => NEGATIVE_SIDE,
        Tone::Undefined => UNDEFINED,
    }
}

pub fn facet(facet: &Facet) -> Rgb {
    let ramp: &[Rgb] = if facet.feasible { &FACET_RAMP } else { &INFEASIBLE_FACET_RAMP };
    let brightness = AMBIENT_LIGHT + DIRECT_LIGHT * facet.light;
    blend(ramp, facet.height).map(|channel| (f32::from(channel) * brightness) as u8)
}

fn stepped(height: f32) -> f32 {
    (height * HEAT_STEPS).round() / HEAT_STEPS
}

/// The colour that lies `share` of the way along evenly spaced ones.
fn blend(ramp: &[Rgb], share: f32) -> Rgb {
    let position = share.clamp(0.0, 1.0) * (ramp.len() - 1) as f32;
    let below = (position as usize).min(ramp.len() - 2);
    let fraction = position - below as f32;
    std::array::from_fn(|channel| {
        let from = f32::from(ramp[below][channel]);
        let to = f32::from(ramp[below + 1][channel]);
        (from + (to - from) * fraction) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RAMP: [Rgb; 3] = [[0, 0, 0], [100, 0, 40], [200, 80, 0]];

    #[test]
    fn a_blend_is_linear_between_the_two_nearest_colours() {
        assert_eq!(blend(&RAMP, 0.75), [150, 40, 20]);
    }

    #[test]
    fn a_blend_stops_at_the_ends_of_its_ramp() {
        assert_eq!(blend(&RAMP, -1.0), RAMP[0]);
        assert_eq!(blend(&RAMP, 2.0), RAMP[2]);
    }
}
