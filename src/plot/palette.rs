//! Colours, for the terminal and for figures alike.

use super::{Facet, Ink, Tone};

pub type Rgb = [u8; 3];

/// Of middling lightness, so that they read on white and on black; then brighter, for a heat map.
const RUNS: [(Rgb, Rgb); 8] = [
    ([0, 135, 215], [255, 255, 255]),
    ([215, 95, 0], [255, 175, 95]),
    ([0, 160, 95], [135, 255, 135]),
    ([190, 95, 215], [255, 160, 255]),
    ([175, 135, 0], [255, 255, 95]),
    ([0, 160, 170], [135, 255, 255]),
    ([225, 70, 110], [255, 135, 150]),
    ([125, 125, 235], [200, 200, 255]),
];

/// None stands for the colour of ordinary text.
pub fn ink(ink: Ink, on_heat: bool) -> Option<Rgb> {
    let (usual, bright) = match ink {
        Ink::Plain => return on_heat.then_some([235, 235, 235]),
        Ink::Faint => ([128, 128, 128], [165, 175, 190]),
        Ink::Level { .. } => ([128, 128, 128], [105, 150, 190]),
        Ink::Wire => ([105, 130, 150], [125, 175, 215]),
        Ink::Run(run) => RUNS[run % RUNS.len()],
        Ink::Gradient | Ink::Negative => RUNS[1],
        Ink::Minimum => RUNS[2],
        Ink::Landing => RUNS[3],
        Ink::Batch => RUNS[4],
        Ink::Momentum | Ink::Positive => RUNS[5],
        Ink::Boundary => RUNS[6],
    };
    Some(if on_heat { bright } else { usual })
}

fn blend(stops: &[Rgb], share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let below = (place as usize).min(stops.len() - 2);
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(stops[below][channel]), f32::from(stops[below + 1][channel]));
        (from + (to - from) * (place - below as f32)) as u8
    })
}

/// Deep where the loss is low. It stays dark throughout, so that one set of inks shows on all of it.
pub fn tone(tone: Tone) -> Rgb {
    let stepped = |height: f32| (height * 20.0).round() / 20.0;
    match tone {
        Tone::Height(height) => {
            blend(&[[8, 10, 40], [20, 42, 100], [24, 84, 128], [42, 122, 132]], stepped(height))
        }
        Tone::Infeasible(height) => blend(&[[30, 30, 32], [78, 78, 82]], stepped(height)),
        Tone::Side { positive: true } => [12, 48, 62],
        Tone::Side { positive: false } => [62, 38, 22],
        Tone::Undefined => [24, 24, 26],
    }
}

pub fn facet(facet: &Facet) -> Rgb {
    let feasible: &[Rgb] = &[[26, 30, 105], [28, 66, 150], [28, 112, 160], [48, 150, 150]];
    let colour =
        blend(if facet.feasible { feasible } else { &[[48, 48, 52], [100, 100, 106]] }, facet.height);
    colour.map(|channel| (f32::from(channel) * (0.45 + 0.55 * facet.light)) as u8)
}
