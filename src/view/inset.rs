//! A small field in cells, at two tones to a cell.

use super::theme::Theme;
use crate::plot::{Chart, Field, Ink, Tone};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

/// Without backgrounds, an output that is nearer to zero has no sign written.
const MIN_SIGNED_OUTPUT: f32 = 0.2;

/// None for a half that is outside the field.
#[derive(Clone, Copy)]
pub struct CellTones {
    upper: Option<Tone>,
    lower: Option<Tone>,
}

/// The cells of the plotting `area` that `field` reaches.
pub fn cells(chart: &Chart, field: &Field, area: Rect) -> Vec<(Position, CellTones)> {
    let lattice = field.tones.lattice;
    let [columns, rows] = [area.width, area.height].map(f64::from);
    let [left, right] =
        lattice.x.ends().map(|x| (chart.x.unit(x) * columns).round().clamp(0.0, columns) as u16);
    let mut cells = Vec::new();
    for row in 0..area.height {
        let heights = [0.25, 0.75].map(|down| chart.y.value(1.0 - (f64::from(row) + down) / rows));
        for column in left..right {
            let x = chart.x.value((f64::from(column) + 0.5) / columns);
            let is_inside = |y: f64| (lattice.y.low..=lattice.y.high).contains(&y);
            let [upper, lower] = heights.map(|y| if is_inside(y) { field.tones.near([x, y]) } else { None });
            if upper.or(lower).is_some() {
                cells.push((Position::new(area.x + column, area.y + row), CellTones { upper, lower }));
            }
        }
    }
    cells
}

impl CellTones {
    pub fn appearance(self, theme: Theme) -> (char, Style) {
        let has_halves = theme.paints_backgrounds() && theme.either('▀', ' ') != ' ';
        let either = self.upper.or(self.lower).unwrap_or(Tone::Undefined);
        match (self.upper, self.lower) {
            (Some(upper), Some(lower)) if has_halves && upper != lower => {
                ('▀', Style::new().fg(theme.tone(upper)).bg(theme.tone(lower)))
            }
            (Some(upper), None) if has_halves => ('▀', Style::new().fg(theme.tone(upper))),
            (None, Some(lower)) if has_halves => ('▄', Style::new().fg(theme.tone(lower))),
            _ if theme.paints_backgrounds() => (' ', Style::new().bg(theme.tone(either))),
            _ => match either {
                Tone::Signed(output) if output >= MIN_SIGNED_OUTPUT => ('+', theme.ink(Ink::Positive)),
                Tone::Signed(output) if output <= -MIN_SIGNED_OUTPUT => ('-', theme.ink(Ink::Negative)),
                Tone::Signed(_) => ('.', theme.faint()),
                _ => (' ', Style::new()),
            },
        }
    }
}
