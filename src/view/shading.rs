//! A surface's facets as coloured cells, or as characters of growing density.

use super::theme::Theme;
use crate::plot::{Chart, Facet};
use crate::setup::Glyphs;
use ratatui::style::Style;

/// For each cell, row by row, the nearest facet in its upper and in its lower half.
pub fn halves<'a>(
    chart: &Chart,
    facets: &'a [Facet],
    [columns, rows]: [usize; 2],
) -> Vec<[Option<&'a Facet>; 2]> {
    let mut cells = vec![[None; 2]; columns * rows];
    for facet in facets {
        let corners = facet
            .corners
            .map(|corner| chart.unit(corner))
            .map(|[x, y]| [x * columns as f64, (1.0 - y) * (2 * rows) as f64]);
        let span = |axis: usize, count: usize| {
            let (low, high) = corners.iter().fold((f64::MAX, f64::MIN), |(low, high), corner| {
                (low.min(corner[axis]), high.max(corner[axis]))
            });
            low.round().max(0.0) as usize..(high.round().max(0.0) as usize).min(count)
        };
        for half in span(1, 2 * rows) {
            span(0, columns).for_each(|column| cells[half / 2 * columns + column][half % 2] = Some(facet));
        }
    }
    cells
}

/// None where the wires alone show the surface.
pub fn cell(theme: Theme, [top, bottom]: [Option<&Facet>; 2]) -> Option<(char, Style)> {
    let either = top.or(bottom)?;
    match (theme.0.glyphs, theme.paints(), top.and(bottom)) {
        (Glyphs::Braille | Glyphs::Blocks, true, Some(below)) => {
            Some(('▀', Style::new().fg(theme.facet(either)).bg(theme.facet(below))))
        }
        (Glyphs::Braille, ..) => None,
        (Glyphs::Blocks, true, None) => {
            Some((if top.is_some() { '▀' } else { '▄' }, Style::new().fg(theme.facet(either))))
        }
        _ => {
            let band = (either.height * 10.0) as usize;
            Some(([['.', ':'], ['-', '=']][band % 2][usize::from(either.light < 0.55)], theme.faint()))
        }
    }
}
