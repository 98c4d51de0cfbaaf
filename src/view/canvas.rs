//! Lines finer than a cell. ratatui's canvas is not used: a cell has only one colour, so crossing
//! lines need a rule, and ASCII needs the dots' shape to choose its character.

use super::pen::{Pen, width};
use super::shading;
use crate::plot::{Chart, Facet, Ink, Layer, Point, Shape, Tone};
use crate::setup::Glyphs;
use ratatui::layout::Rect;
use std::collections::HashSet;

/// Dots in a cell, across and down.
const DOTS: [usize; 2] = [2, 4];
/// The bit of each dot in a braille pattern, by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

pub struct Canvas<'a> {
    chart: &'a Chart,
    area: Rect,
    strokes: Vec<Option<(u8, Ink)>>,
    /// Cells that hold a mark or a label.
    taken: Vec<bool>,
    /// Whether a cell's background is painted, so that it needs a bright ink.
    painted: Vec<bool>,
}

/// Which of `count` cells or dots a unit coordinate falls in.
pub fn place(unit: f64, count: usize) -> usize {
    ((unit * count as f64) as usize).min(count.saturating_sub(1))
}

fn recedes(ink: Ink) -> bool {
    matches!(ink, Ink::Faint | Ink::Level { .. } | Ink::Wire)
}

impl<'a> Canvas<'a> {
    pub fn draw(pen: &mut Pen, chart: &'a Chart, area: Rect) {
        let count = area.area() as usize;
        if count == 0 {
            return;
        }
        let mut canvas = Self {
            chart,
            area,
            strokes: vec![None; count],
            taken: vec![false; count],
            painted: vec![false; count],
        };
        canvas.ground(pen);
        for layer in &chart.layers {
            match layer {
                Layer::Segments { ink: Ink::Level { major: false }, .. }
                    if pen.theme.0.glyphs != Glyphs::Braille && area.height < 30 => {}
                Layer::Segments { ink: Ink::Wire, .. } if pen.theme.0.glyphs != Glyphs::Braille => {}
                Layer::Line { points, ink, dashed } => {
                    points.windows(2).for_each(|pair| canvas.segment([pair[0], pair[1]], *ink, *dashed))
                }
                Layer::Segments { segments, ink, dashed } => {
                    segments.iter().for_each(|ends| canvas.segment(*ends, *ink, *dashed))
                }
                Layer::Dots { points, ink } => points
                    .iter()
                    .filter(|point| chart.contains(**point))
                    .for_each(|point| canvas.dot(canvas.in_dots(chart.unit(*point)), *ink)),
                Layer::Facets(facets) => canvas.surface(pen, facets),
                Layer::Mark { .. } | Layer::Label { .. } => {}
            }
        }
        canvas.strokes(pen);
        canvas.marks(pen);
    }

    fn size(&self) -> [usize; 2] {
        [self.area.width.into(), self.area.height.into()]
    }

    fn position(&self, index: usize) -> (u16, u16) {
        (self.area.x + (index % self.size()[0]) as u16, self.area.y + (index / self.size()[0]) as u16)
    }

    fn index_of(&self, point: Point) -> usize {
        let ([x, y], [columns, rows]) = (self.chart.unit(point), self.size());
        place(1.0 - y, rows) * columns + place(x, columns)
    }

    fn ground(&mut self, pen: &mut Pen) {
        let (Some(field), [columns, rows], theme) = (&self.chart.field, self.size(), pen.theme) else {
            return;
        };
        for index in 0..columns * rows {
            let (column, row, (x, y)) = (index % columns, index / columns, self.position(index));
            let centre = [
                self.chart.x.value((column as f64 + 0.5) / columns as f64),
                self.chart.y.value(1.0 - (row as f64 + 0.5) / rows as f64),
            ];
            let tone = field.tones.near(centre).unwrap_or(Tone::Undefined);
            let hatched = matches!(tone, Tone::Infeasible(_)) && (column + row) % 4 == 0;
            let style = theme.ink(Ink::Faint, false);
            self.painted[index] = theme.paints();
            let style = if theme.paints() { style.bg(theme.tone(tone)) } else { style };
            pen.put(x, y, if hatched { theme.glyph(Shape::Hatch) } else { ' ' }, style);
        }
    }

    /// One dot wherever the segment crosses the middle of a dot along its longer way, so that a curve
    /// is one dot thick however finely it was sampled.
    fn segment(&mut self, ends: [Point; 2], ink: Ink, dashed: bool) {
        let Some([from, to]) = self.chart.clipped(ends).map(|ends| ends.map(|unit| self.in_dots(unit)))
        else {
            return;
        };
        let along = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let middles = (from[along].min(to[along]) - 0.5).ceil() as usize
            ..(from[along].max(to[along]) - 0.5).ceil() as usize;
        for middle in middles.filter(|middle| !dashed || middle % 4 < 2) {
            let share = (middle as f64 + 0.5 - from[along]) / (to[along] - from[along]);
            self.dot([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])), ink);
        }
    }

    fn in_dots(&self, [x, y]: Point) -> Point {
        [x * (self.size()[0] * DOTS[0]) as f64, (1.0 - y) * (self.size()[1] * DOTS[1]) as f64]
    }

    /// The later ink takes the cell, and a faint line's dots give way instead of taking its colour.
    fn dot(&mut self, at: Point, ink: Ink) {
        let ([x, y], columns) =
            ([0, 1].map(|axis| (at[axis] as usize).min(self.size()[axis] * DOTS[axis] - 1)), self.size()[0]);
        let (bit, stroke) =
            (BITS[y % DOTS[1]][x % DOTS[0]], &mut self.strokes[y / DOTS[1] * columns + x / DOTS[0]]);
        *stroke = match *stroke {
            Some((_, old)) if recedes(ink) && !recedes(old) => *stroke,
            Some((dots, old)) if old == ink || !recedes(old) => Some((dots | bit, ink)),
            _ => Some((bit, ink)),
        };
    }

    fn surface(&mut self, pen: &mut Pen, facets: &[Facet]) {
        for (index, halves) in shading::halves(self.chart, facets, self.size()).into_iter().enumerate() {
            if let Some((glyph, style)) = shading::cell(pen.theme, halves) {
                let (x, y) = self.position(index);
                self.painted[index] = style.bg.is_some();
                pen.put(x, y, glyph, style);
            }
        }
    }

    fn put(&self, pen: &mut Pen, index: usize, glyph: char, ink: Ink, bold: bool) {
        let (x, y) = self.position(index);
        let style = pen.theme.ink(ink, self.painted[index]);
        let Some(cell) = pen.cell(x, y) else { return };
        let ground = cell.bg;
        cell.reset();
        cell.set_char(glyph)
            .set_style(if bold && !recedes(ink) { style.bold() } else { style })
            .set_bg(ground);
    }

    fn strokes(&self, pen: &mut Pen) {
        for (index, (dots, ink)) in
            self.strokes.iter().enumerate().filter_map(|(index, stroke)| Some((index, (*stroke)?)))
        {
            let glyph = match pen.theme.0.glyphs {
                Glyphs::Braille => char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' '),
                Glyphs::Blocks if recedes(ink) => '·',
                Glyphs::Blocks => {
                    [' ', '▀', '▄', '█'][usize::from(dots & 0x1b != 0) + 2 * usize::from(dots & 0xe4 != 0)]
                }
                Glyphs::Ascii if recedes(ink) => {
                    if dots & 0xe4 == 0 {
                        '\''
                    } else {
                        '.'
                    }
                }
                Glyphs::Ascii => ascii_stroke(dots),
            };
            self.put(pen, index, glyph, ink, false);
        }
    }

    fn marks(&mut self, pen: &mut Pen) {
        for layer in &self.chart.layers {
            if let Layer::Mark { at, shape, ink } = layer {
                let index = self.index_of(*at);
                self.put(pen, index, pen.theme.glyph(*shape), *ink, true);
                self.taken[index] = true;
            }
        }
        // The latest labels matter most, so they choose their places first.
        let mut labelled = HashSet::new();
        for layer in self.chart.layers.iter().rev() {
            if let Layer::Label { at, text, ink } = layer
                && labelled.insert(self.index_of(*at))
            {
                self.label(pen, self.index_of(*at), &pen.locale.spell(text), *ink);
            }
        }
    }

    fn label(&mut self, pen: &mut Pen, index: usize, text: &str, ink: Ink) {
        let (columns, length) = (self.size()[0], usize::from(width(text)));
        let (column, row_start) = (index % columns, index - index % columns);
        let starts = if self.taken[index] {
            [Some(column + 1), column.checked_sub(length)]
        } else {
            [column.checked_sub(length / 2), None]
        };
        // A space on the far side keeps two labels from reading as one number.
        let is_free = |start: &usize| {
            let mut padded = (start.saturating_sub(1)..=start + length).filter(|at| *at < columns);
            let is_own_mark = |at: usize| at == column && !(*start..start + length).contains(&at);
            start + length <= columns && padded.all(|at| is_own_mark(at) || !self.taken[row_start + at])
        };
        let Some(start) = starts.into_iter().flatten().find(is_free) else { return };
        for (glyph, index) in text.chars().zip(row_start + start..row_start + start + length) {
            self.put(pen, index, glyph, ink, false);
            self.taken[index] = true;
        }
    }
}

/// The character that looks most like a cell's dots.
fn ascii_stroke(dots: u8) -> char {
    let rows_of = |column: usize| (0..4).filter(move |row| dots & BITS[*row][column] != 0);
    let mean = |column: usize| {
        Some(rows_of(column).sum::<usize>() as f64 / rows_of(column).count() as f64)
            .filter(|mean| mean.is_finite())
    };
    let rows: Vec<usize> = rows_of(0).chain(rows_of(1)).collect();
    let (top, bottom) = (rows.iter().min().copied().unwrap_or(0), rows.iter().max().copied().unwrap_or(0));
    match mean(0).zip(mean(1)) {
        Some((left, right)) if bottom - top >= 2 => {
            if left > right {
                '/'
            } else {
                '\\'
            }
        }
        None if bottom - top >= 2 => '|',
        _ => ['\'', '\'', '-', '-', '-', '.', '_'][top + bottom],
    }
}
