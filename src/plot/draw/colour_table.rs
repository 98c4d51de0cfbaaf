//! The 256 colours that sixel and GIF make do with. They are fixed by the palette and not chosen from the
//! picture, where a thin path would be outvoted by the map, and a patch would not match its surroundings.

use crate::plot::palette::{Palette, Rgb, mix};
use crate::plot::{Ink, Tone};
use foldhash::HashMap;

const RUN_INKS: usize = 8;
const MAP_BANDS: usize = 10;
const SURFACE_SHADES: usize = 96;
/// How much of a pixel at the edge of a line is taken to be covered.
const EDGE_COVERS: [f32; 3] = [0.25, 0.5, 0.75];
const LEVEL_CURVE_COVERS: [f32; 2] = [0.2, 0.45];

pub struct ColourTable {
    pub colours: Vec<Rgb>,
}

impl ColourTable {
    pub fn new(palette: Palette) -> Self {
        let middle_of = |index: usize, count: usize| (index as f32 + 0.5) / count as f32;
        let sides = [true, false].map(|positive| palette.tone(Tone::Side { positive }));
        let mut colours = vec![palette.paper, palette.grid(), palette.tone(Tone::Undefined)];
        colours.extend(sides);
        for ink in (0..RUN_INKS).map(Ink::Run).chain([Ink::Plain, Ink::Faint]) {
            let colour = palette.ink(ink);
            colours.push(colour);
            for background in [palette.paper, palette.tone(Tone::Height(0.45))] {
                colours.extend(EDGE_COVERS.map(|cover| mix(background, colour, cover)));
            }
        }
        let level_curve = palette.ink(Ink::Level { major: true });
        for band in 0..MAP_BANDS {
            let height = middle_of(band, MAP_BANDS);
            let tone = palette.tone(Tone::Height(height));
            colours.extend([tone, palette.tone(Tone::Infeasible(height))]);
            colours.extend(LEVEL_CURVE_COVERS.map(|cover| mix(tone, level_curve, cover)));
        }
        colours.extend((0..SURFACE_SHADES).map(|shade| palette.surface(middle_of(shade, SURFACE_SHADES))));
        Self { colours }
    }

    fn nearest(&self, colour: Rgb) -> u8 {
        let distance = |other: &Rgb| -> i32 {
            colour.iter().zip(other).map(|(a, b)| (i32::from(*a) - i32::from(*b)).pow(2)).sum()
        };
        let nearest = self.colours.iter().enumerate().min_by_key(|(_, other)| distance(other));
        nearest.map_or(0, |(index, _)| index as u8)
    }
}

/// Turns pixels into places in a table, and remembers those that it has looked up.
pub struct Quantiser {
    pub table: ColourTable,
    known: HashMap<[u8; 4], u8>,
}

impl Quantiser {
    pub fn new(palette: Palette) -> Self {
        Self { table: ColourTable::new(palette), known: HashMap::default() }
    }

    /// Appends the place of each of the opaque pixels in `rgba`.
    pub fn extend(&mut self, indices: &mut Vec<u8>, rgba: &[u8]) {
        let (pixels, _) = rgba.as_chunks::<4>();
        for alike in pixels.chunk_by(|a, b| a == b) {
            let [red, green, blue, _] = alike[0];
            let index = *self.known.entry(alike[0]).or_insert_with(|| self.table.nearest([red, green, blue]));
            indices.resize(indices.len() + alike.len(), index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paper_and_every_run_keep_their_exact_colours() {
        for palette in [Palette::DARK, Palette::LIGHT, Palette::on(None)] {
            let table = ColourTable::new(palette);
            assert!(table.colours.len() <= 256);
            for colour in (0..16).map(|run| palette.ink(Ink::Run(run))).chain([palette.paper]) {
                assert_eq!(table.colours[usize::from(table.nearest(colour))], colour);
            }
        }
    }
}
