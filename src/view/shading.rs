//! A surface's facets as coloured cells, or as characters of growing density.

use super::theme::Theme;
use crate::app::CellGlyphs;
use crate::plot::{Chart, Facet};
use ratatui::layout::Size;
use ratatui::style::Style;
use std::ops::Range;

/// Without colour, a surface is cut into this many bands of height, which alternate in texture.
const HEIGHT_BANDS: f32 = 10.0;
/// A facet with less light is in shadow.
const MIN_LIGHT: f32 = 0.55;

/// The nearest facet in each half of a cell.
#[derive(Clone, Copy, Default)]
pub struct CellFacets<'a> {
    upper: Option<&'a Facet>,
    lower: Option<&'a Facet>,
}

/// For each cell, row by row. A facet covers its bounding box, and hides those that come before it.
pub fn nearest_facets<'a>(chart: &Chart, facets: &'a [Facet], size: Size) -> Vec<CellFacets<'a>> {
    let columns = usize::from(size.width);
    let rows = usize::from(size.height);
    let half_rows = 2 * rows;
    let mut cells = vec![CellFacets::default(); columns * rows];
    for facet in facets {
        let mut across = FacetExtent::EMPTY;
        let mut down = FacetExtent::EMPTY;
        for corner in &facet.corners {
            let [x, y] = chart.unit(*corner);
            across.include(x * columns as f64);
            down.include((1.0 - y) * half_rows as f64);
        }
        for half_row in down.covered(half_rows) {
            for column in across.covered(columns) {
                let cell = &mut cells[half_row / 2 * columns + column];
                let half = if half_row % 2 == 0 { &mut cell.upper } else { &mut cell.lower };
                *half = Some(facet);
            }
        }
    }
    cells
}

/// How far a facet reaches along one axis.
struct FacetExtent {
    low: f64,
    high: f64,
}

impl FacetExtent {
    const EMPTY: Self = Self { low: f64::MAX, high: f64::MIN };

    fn include(&mut self, coordinate: f64) {
        self.low = self.low.min(coordinate);
        self.high = self.high.max(coordinate);
    }

    /// Which of `count` places have their middles in it.
    fn covered(&self, count: usize) -> Range<usize> {
        let start = self.low.round().max(0.0) as usize;
        let end = self.high.round().max(0.0) as usize;
        start..end.min(count)
    }
}

impl CellFacets<'_> {
    /// None where there is no surface, or where the wires alone show it.
    pub fn appearance(self, theme: Theme) -> Option<(char, Style)> {
        let facet = self.upper.or(self.lower)?;
        let glyphs = theme.glyphs();
        let has_coloured_blocks = theme.paints_backgrounds() && glyphs != CellGlyphs::Ascii;
        if has_coloured_blocks
            && let Some(upper) = self.upper
            && let Some(lower) = self.lower
        {
            Some(('▀', Style::new().fg(theme.facet(upper)).bg(theme.facet(lower))))
        } else if glyphs == CellGlyphs::Braille {
            None
        } else if has_coloured_blocks {
            let half_block = if self.upper.is_some() { '▀' } else { '▄' };
            Some((half_block, Style::new().fg(theme.facet(facet))))
        } else {
            Some((texture(facet), theme.faint()))
        }
    }
}

fn texture(facet: &Facet) -> char {
    let band = (facet.height * HEIGHT_BANDS) as usize;
    let [lit, shadowed] = if band.is_multiple_of(2) { ['.', ':'] } else { ['-', '='] };
    if facet.light < MIN_LIGHT { shadowed } else { lit }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Axis;

    /// A facet over the whole width, from the bottom up to `top`.
    fn facet(top: f64, height: f32, light: f32) -> Facet {
        Facet { corners: [[0.0, 0.0], [1.0, 0.0], [1.0, top], [0.0, top]], height, light, feasible: true }
    }

    #[test]
    fn a_nearer_facet_hides_only_the_half_that_it_covers() {
        let axis = Axis::linear([0.0, 1.0], "x");
        let chart = Chart::new("".into(), axis.clone(), axis);
        let facets = [facet(1.0, 0.25, 1.0), facet(0.5, 0.75, 1.0)];
        let cell = nearest_facets(&chart, &facets, Size::new(1, 1))[0];
        assert_eq!(cell.upper.unwrap().height, 0.25);
        assert_eq!(cell.lower.unwrap().height, 0.75);
    }

    #[test]
    fn bands_alternate_in_texture_and_shadow_is_denser() {
        assert_eq!(texture(&facet(1.0, 0.05, 1.0)), '.');
        assert_eq!(texture(&facet(1.0, 0.05, 0.0)), ':');
        assert_eq!(texture(&facet(1.0, 0.15, 1.0)), '-');
    }
}
