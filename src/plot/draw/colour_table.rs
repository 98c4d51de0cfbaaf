//! The few colours that a picture makes do with in a terminal or a GIF. They follow from the chart's inks and
//! not from its pixels, where a thin path would be outvoted by the map, and a patch would not match its
//! surroundings.

use crate::plot::palette::{Palette, Rgb, mix};
use crate::plot::{Chart, Ink, Layer, Tone};
use foldhash::HashMap;
use std::collections::BTreeSet;

const MAX_COLOURS: usize = 256;
const SURFACE_SHADES: usize = 96;
const WIRE_COVER: f32 = 0.45;

/// How finely the edges of lines are shaded.
#[derive(Clone, Copy)]
pub enum Smoothing {
    Fine,
    /// For sixel, where each further colour is another pass over the picture.
    Coarse,
}

impl Smoothing {
    /// How much of a pixel at the edge of a line is taken to be covered.
    fn edge_covers(self) -> &'static [f32] {
        match self {
            Self::Fine => &[0.2, 0.4, 0.6, 0.8],
            Self::Coarse => &[0.3, 0.6],
        }
    }

    fn level_curve_covers(self) -> &'static [f32] {
        match self {
            Self::Fine => &[0.22, 0.45],
            Self::Coarse => &[0.36],
        }
    }
}

/// At most 256 colours.
#[derive(Debug, Hash)]
pub struct ColourTable(Vec<Rgb>);

/// Pixels as places in a list of just the colours that they have.
pub struct IndexedImage {
    pub width: usize,
    pub colours: Vec<Rgb>,
    /// Row by row.
    pub indices: Vec<u8>,
}

impl ColourTable {
    pub fn new(palette: Palette, chart: &Chart, smoothing: Smoothing) -> Self {
        let Backgrounds { mut colours, under_lines } = Backgrounds::of(palette, chart, smoothing);
        // The legend has the inks that come and go, so the table stays the same from step to step.
        let in_use =
            chart.layers.iter().filter_map(Layer::ink).chain(chart.legend.iter().map(|entry| entry.ink));
        let strong = in_use.filter(|ink| !matches!(ink, Ink::Level { .. } | Ink::Wire));
        let inks: BTreeSet<Rgb> =
            strong.chain([Ink::Plain, Ink::Faint]).map(|ink| palette.ink(ink)).collect();
        colours.extend(&inks);
        for ink in inks {
            for background in &under_lines {
                colours.extend(smoothing.edge_covers().iter().map(|cover| mix(*background, ink, *cover)));
            }
        }
        // The edges of lines come last, and can best do without.
        colours.truncate(MAX_COLOURS);
        Self(colours)
    }

    fn nearest(&self, colour: Rgb) -> Rgb {
        let distance = |other: &&Rgb| -> i32 {
            colour.iter().zip(*other).map(|(a, b)| (i32::from(*a) - i32::from(*b)).pow(2)).sum()
        };
        self.0.iter().min_by_key(distance).copied().unwrap_or(colour)
    }

    /// `rows` are of opaque pixels, as red, green, blue and alpha.
    pub fn quantise<'a>(&self, rows: impl Iterator<Item = &'a [u8]>) -> IndexedImage {
        let mut image = IndexedImage { width: 0, colours: Vec::new(), indices: Vec::new() };
        let mut known: HashMap<[u8; 4], u8> = HashMap::default();
        for row in rows {
            let (pixels, _) = row.as_chunks::<4>();
            image.width = pixels.len();
            for alike in pixels.chunk_by(|a, b| a == b) {
                let [red, green, blue, _] = alike[0];
                let index = *known
                    .entry(alike[0])
                    .or_insert_with(|| image.index_of(self.nearest([red, green, blue])));
                image.indices.resize(image.indices.len() + alike.len(), index);
            }
        }
        image
    }
}

impl IndexedImage {
    pub fn height(&self) -> usize {
        self.indices.len() / self.width.max(1)
    }

    fn index_of(&mut self, colour: Rgb) -> u8 {
        if let Some(index) = self.colours.iter().position(|known| *known == colour) {
            return index as u8;
        }
        self.colours.push(colour);
        (self.colours.len() - 1) as u8
    }
}

/// What a chart has behind its lines.
struct Backgrounds {
    colours: Vec<Rgb>,
    /// A few that stand for all, to blend the edges of lines with.
    under_lines: Vec<Rgb>,
}

impl Backgrounds {
    fn of(palette: Palette, chart: &Chart, smoothing: Smoothing) -> Self {
        let mut colours = vec![palette.paper, palette.grid()];
        let mut under_lines = vec![palette.paper];
        if chart.layers.iter().any(|layer| matches!(layer, Layer::Facets(_))) {
            let shades =
                (0..SURFACE_SHADES).map(|shade| palette.surface(shade as f32 / (SURFACE_SHADES - 1) as f32));
            for (number, shade) in shades.enumerate() {
                colours.push(shade);
                if number.is_multiple_of(8) {
                    colours.extend([palette.veiled(shade), mix(shade, palette.ink(Ink::Wire), WIRE_COVER)]);
                }
            }
            under_lines.push(palette.surface(0.5));
        } else if let Some(field) = &chart.field {
            colours.push(palette.tone(Tone::Undefined));
            let is_veiled = field.has_infeasible_area();
            for area in field.areas.iter() {
                let tone = palette.tone(area.tone);
                colours.push(tone);
                match area.tone {
                    Tone::Height(_) => {
                        let level_curve = palette.ink(Ink::Level { major: true });
                        colours.extend(
                            smoothing.level_curve_covers().iter().map(|cover| mix(tone, level_curve, *cover)),
                        );
                        colours.extend(is_veiled.then(|| palette.veiled(tone)));
                    }
                    Tone::Class(class) if class < 2 => under_lines.push(tone),
                    Tone::Class(_) | Tone::Signed(_) | Tone::Infeasible(_) | Tone::Undefined => {}
                }
            }
            if !field.levels.is_empty() {
                under_lines.push(palette.tone(Tone::Height(0.35)));
            }
        }
        let mut of_insets = BTreeSet::new();
        for layer in &chart.layers {
            if let Layer::Inset(inset) = layer {
                of_insets.extend(inset.areas.iter().map(|area| palette.tone(area.tone)));
            }
        }
        colours.extend(of_insets);
        Self { colours, under_lines }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;
    use crate::setup::View;

    #[test]
    fn the_paper_and_every_run_keep_their_exact_colours() {
        let fixture = ChartFixture::new("example=disc", 1);
        for view in [View::Contour, View::Surface, View::Loss] {
            let mut chart = fixture.chart(view);
            for run in 0..9 {
                chart.line(Vec::new(), Ink::Run(run));
            }
            for palette in [Palette::DARK, Palette::LIGHT, Palette::on(None)] {
                let table = ColourTable::new(palette, &chart, Smoothing::Fine);
                assert!(table.0.len() <= 256);
                for colour in (0..9).map(|run| palette.ink(Ink::Run(run))).chain([palette.paper]) {
                    assert_eq!(table.nearest(colour), colour);
                }
            }
        }
    }
}
