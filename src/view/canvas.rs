//! Lines finer than a cell. ratatui's canvas is not used: a cell has only one colour, so crossing
//! lines need a rule, and ASCII needs the dots' shape to choose its character.

use super::dots::{DOTS_ACROSS, DOTS_DOWN, DotPattern};
use super::labels::{self, Occupant};
use super::pen::{Pen, width};
use super::{inset, shading};
use crate::app::CellGlyphs;
use crate::plot::{Chart, Facet, Field, Ink, Layer, Octant, Placement, Point, Shape, Tone};
use ndarray::Array2;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use std::collections::HashSet;

/// A lower chart has room for the major level curves only.
const MIN_HEIGHT_FOR_MINOR_LEVELS: u16 = 30;
// A weaker link is dotted, and a stronger one thick.
const MIN_SOLID_STRENGTH: f64 = 0.25;
const MIN_THICK_STRENGTH: f64 = 0.6;
/// The cells from one line of hatching to the next.
const HATCH_SPACING: usize = 4;

/// A chart's plotting area while it is drawn. Its cells are numbered row by row.
struct Canvas<'a> {
    pen: &'a mut Pen,
    chart: &'a Chart,
    area: Rect,
    strokes: Vec<Option<CellStroke>>,
    /// By row and column.
    occupants: Array2<Occupant>,
    /// Whether a cell's background is painted.
    painted: Vec<bool>,
}

#[derive(Clone, Copy)]
struct LineStyle {
    /// In dots.
    dash: usize,
    gap: usize,
    is_thick: bool,
}

impl LineStyle {
    const SOLID: Self = Self { dash: 1, gap: 0, is_thick: false };
    const DASHED: Self = Self { dash: 2, gap: 2, is_thick: false };
    const DOTTED: Self = Self { dash: 1, gap: 2, is_thick: false };
}

/// What the lines have left in one cell.
#[derive(Clone, Copy)]
struct CellStroke {
    dots: DotPattern,
    ink: Ink,
}

/// Which of `count` cells or dots a unit coordinate falls in.
pub fn place(unit: f64, count: usize) -> usize {
    ((unit * count as f64) as usize).min(count.saturating_sub(1))
}

pub fn draw(pen: &mut Pen, chart: &Chart, area: Rect) {
    let cells = area.area() as usize;
    if cells == 0 {
        return;
    }
    let mut canvas = Canvas {
        pen,
        chart,
        area,
        strokes: vec![None; cells],
        occupants: Array2::from_elem((area.height.into(), area.width.into()), Occupant::Free),
        painted: vec![false; cells],
    };
    if let Some(field) = &chart.field {
        canvas.draw_background(field);
    }
    for layer in &chart.layers {
        canvas.add_layer(layer);
    }
    canvas.draw_strokes();
    canvas.draw_marks();
    canvas.draw_labels();
}

impl CellStroke {
    /// The later ink takes the cell, but a faint line's dots give way instead of taking another's colour.
    fn over(self, earlier: Self) -> Self {
        if self.ink.is_faint() && !earlier.ink.is_faint() {
            earlier
        } else if earlier.ink.is_faint() && earlier.ink != self.ink {
            self
        } else {
            Self { dots: self.dots.union(earlier.dots), ink: self.ink }
        }
    }

    fn glyph(self, glyphs: CellGlyphs) -> char {
        match glyphs {
            CellGlyphs::Braille => self.dots.braille(),
            CellGlyphs::Blocks if self.ink.is_faint() => '·',
            CellGlyphs::Blocks => self.dots.block(),
            CellGlyphs::Ascii if self.ink.is_faint() => self.dots.faint_ascii(),
            CellGlyphs::Ascii => self.dots.ascii(),
        }
    }
}

impl Canvas<'_> {
    fn columns(&self) -> usize {
        self.area.width.into()
    }

    fn rows(&self) -> usize {
        self.area.height.into()
    }

    fn position(&self, cell: usize) -> Position {
        let column = (cell % self.columns()) as u16;
        let row = (cell / self.columns()) as u16;
        Position::new(self.area.x + column, self.area.y + row)
    }

    fn row_and_column(&self, cell: usize) -> [usize; 2] {
        [cell / self.columns(), cell % self.columns()]
    }

    fn occupy(&mut self, cell: usize, occupant: Occupant) {
        let index = self.row_and_column(cell);
        self.occupants[index] = occupant;
    }

    fn cell_at(&self, point: Point) -> usize {
        let [x, y] = self.chart.unit(point);
        place(1.0 - y, self.rows()) * self.columns() + place(x, self.columns())
    }

    /// From unit coordinates to dots, counted from the top left.
    fn in_dots(&self, [x, y]: Point) -> Point {
        [x * (self.columns() * DOTS_ACROSS) as f64, (1.0 - y) * (self.rows() * DOTS_DOWN) as f64]
    }

    fn draw_background(&mut self, field: &Field) {
        let theme = self.pen.theme;
        self.painted.fill(theme.paints_backgrounds());
        for row in 0..self.rows() {
            let y = self.chart.y.value(1.0 - (row as f64 + 0.5) / self.rows() as f64);
            for column in 0..self.columns() {
                let x = self.chart.x.value((column as f64 + 0.5) / self.columns() as f64);
                let tone = field.tones.near([x, y]).unwrap_or(Tone::Undefined);
                let is_hatched = matches!(tone, Tone::Infeasible(_)) && (column + row) % HATCH_SPACING == 0;
                let glyph = if is_hatched { theme.glyph(Shape::Hatch) } else { ' ' };
                let mut style = theme.ink(Ink::Faint);
                if theme.paints_backgrounds() {
                    style = style.bg(theme.tone(tone));
                }
                self.pen.put(self.area.x + column as u16, self.area.y + row as u16, glyph, style);
            }
        }
    }

    fn add_layer(&mut self, layer: &Layer) {
        match layer {
            Layer::Line { points, ink, dashed } => {
                for pair in points.windows(2) {
                    self.add_segment([pair[0], pair[1]], *ink, *dashed);
                }
            }
            Layer::Arrow { from, to, ink } => self.add_segment([*from, *to], *ink, false),
            Layer::Segments { ink, .. } if self.is_too_fine(*ink) => {}
            Layer::Segments { segments, ink, dashed } => {
                for ends in segments.iter() {
                    self.add_segment(*ends, *ink, *dashed);
                }
            }
            Layer::Dots { points, ink } => {
                for point in points {
                    if self.chart.contains(*point) {
                        self.add_dot(self.in_dots(self.chart.unit(*point)), *ink);
                    }
                }
            }
            Layer::Facets(facets) => self.draw_surface(facets),
            Layer::Link { ends, ink, strength } => self.add_link(*ends, *ink, *strength),
            Layer::Inset(field) => self.draw_inset(field),
            // These go on top of every line.
            Layer::Mark { .. } | Layer::Label { .. } => {}
        }
    }

    /// Whether lines of this ink lie too close together for the glyphs in use.
    fn is_too_fine(&self, ink: Ink) -> bool {
        let has_braille = self.pen.theme.glyphs() == CellGlyphs::Braille;
        match ink {
            Ink::Wire => !has_braille,
            // The shades of a map tell the levels too, and its paths need the dots more.
            Ink::Level { major: false } if has_braille && !self.pen.theme.paints_backgrounds() => false,
            Ink::Level { major: false } => self.area.height < MIN_HEIGHT_FOR_MINOR_LEVELS,
            _ => false,
        }
    }

    fn add_segment(&mut self, ends: [Point; 2], ink: Ink, dashed: bool) {
        // Among a map's level curves, a path must be heavier to stand out.
        let is_on_a_map = self.chart.field.is_some() || !self.chart.has_axes;
        let is_thick = is_on_a_map && matches!(ink, Ink::Run(_));
        self.add_line(
            ends,
            ink,
            LineStyle { is_thick, ..if dashed { LineStyle::DASHED } else { LineStyle::SOLID } },
        );
    }

    /// Where colour cannot tell a weight's sign, dashes do.
    fn add_link(&mut self, ends: [Point; 2], ink: Ink, strength: f64) {
        let mut style = if strength < MIN_SOLID_STRENGTH { LineStyle::DOTTED } else { LineStyle::SOLID };
        if !self.pen.theme.has_colours() {
            style = if ink == Ink::Negative { LineStyle::DASHED } else { LineStyle::SOLID };
        }
        self.add_line(ends, ink, LineStyle { is_thick: strength >= MIN_THICK_STRENGTH, ..style });
    }

    /// One dot wherever the segment crosses the middle of a dot along its longer way, so that a curve
    /// is one dot thick however finely it was sampled.
    fn add_line(&mut self, ends: [Point; 2], ink: Ink, style: LineStyle) {
        let Some(visible) = self.chart.clipped(ends) else { return };
        let [from, to] = visible.map(|end| self.in_dots(end));
        let change = [to[0] - from[0], to[1] - from[1]];
        let long_axis = if change[1].abs() > change[0].abs() { 1 } else { 0 };
        let first = (from[long_axis].min(to[long_axis]) - 0.5).ceil() as usize;
        let end = (from[long_axis].max(to[long_axis]) - 0.5).ceil() as usize;
        let is_thick = style.is_thick && self.pen.theme.glyphs() == CellGlyphs::Braille;
        for dot in first..end {
            if dot % (style.dash + style.gap) >= style.dash {
                continue;
            }
            let share = (dot as f64 + 0.5 - from[long_axis]) / change[long_axis];
            let mut point = [from[0] + share * change[0], from[1] + share * change[1]];
            if is_thick {
                point[1 - long_axis] -= 0.5;
                self.add_dot(point, ink);
                point[1 - long_axis] += 1.0;
            }
            self.add_dot(point, ink);
        }
    }

    /// `x` and `y` are in dots.
    fn add_dot(&mut self, [x, y]: Point, ink: Ink) {
        let x = (x as usize).min(self.columns() * DOTS_ACROSS - 1);
        let y = (y as usize).min(self.rows() * DOTS_DOWN - 1);
        let cell = y / DOTS_DOWN * self.columns() + x / DOTS_ACROSS;
        let dot = CellStroke { dots: DotPattern::single(x % DOTS_ACROSS, y % DOTS_DOWN), ink };
        let stroke = &mut self.strokes[cell];
        *stroke = Some(stroke.map_or(dot, |earlier| dot.over(earlier)));
    }

    fn draw_surface(&mut self, facets: &[Facet]) {
        let cells = shading::nearest_facets(self.chart, facets, self.area.as_size());
        for (cell, facets) in cells.into_iter().enumerate() {
            if let Some((glyph, style)) = facets.appearance(self.pen.theme) {
                let Position { x, y } = self.position(cell);
                self.painted[cell] = style.bg.is_some();
                self.pen.put(x, y, glyph, style);
            }
        }
    }

    fn draw_inset(&mut self, field: &Field) {
        for (position, halves) in inset::cells(self.chart, field, self.area) {
            let (glyph, style) = halves.appearance(self.pen.theme);
            let cell = usize::from(position.y - self.area.y) * self.columns()
                + usize::from(position.x - self.area.x);
            self.painted[cell] = style.bg.is_some();
            self.pen.put(position.x, position.y, glyph, style);
        }
    }

    fn style_in(&self, cell: usize, ink: Ink) -> Style {
        if self.painted[cell] { self.pen.theme.ink_on_paint(ink) } else { self.pen.theme.ink(ink) }
    }

    /// Replaces everything in a cell but its background.
    fn put(&mut self, cell: usize, glyph: char, style: Style) {
        let Position { x, y } = self.position(cell);
        let Some(cell) = self.pen.cell(x, y) else { return };
        let background = cell.bg;
        cell.reset();
        cell.set_char(glyph).set_style(style).set_bg(background);
    }

    fn draw_strokes(&mut self) {
        let glyphs = self.pen.theme.glyphs();
        for (cell, stroke) in std::mem::take(&mut self.strokes).into_iter().enumerate() {
            let Some(stroke) = stroke else { continue };
            let mut style = self.style_in(cell, stroke.ink);
            if !stroke.ink.is_faint() {
                self.occupy(cell, Occupant::Line);
                // Most fonts have larger dots in bold.
                style = if matches!(stroke.ink, Ink::Run(_)) { style.bold() } else { style };
            }
            self.put(cell, stroke.glyph(glyphs), style);
        }
    }

    fn draw_marks(&mut self) {
        for layer in &self.chart.layers {
            match layer {
                Layer::Mark { at, shape, ink } => self.draw_mark(*at, *shape, *ink),
                Layer::Arrow { from, to, ink } => self.draw_arrowhead(*from, *to, *ink),
                _ => {}
            }
        }
    }

    /// A faint mark gives way to any other.
    fn draw_mark(&mut self, at: Point, shape: Shape, ink: Ink) {
        let cell = self.cell_at(at);
        let mut style = self.style_in(cell, ink);
        if !ink.is_faint() {
            style = style.bold();
        } else if self.occupants[self.row_and_column(cell)] == Occupant::Text {
            return;
        }
        self.put(cell, self.pen.theme.glyph(shape), style);
        self.occupy(cell, Occupant::Text);
    }

    fn draw_arrowhead(&mut self, from: Point, to: Point, ink: Ink) {
        if self.chart.contains(to) && self.cell_at(from) != self.cell_at(to) {
            let [from_x, from_y] = self.in_dots(self.chart.unit(from));
            let [to_x, to_y] = self.in_dots(self.chart.unit(to));
            self.draw_mark(to, Shape::Arrowhead(Octant::nearest(to_x - from_x, from_y - to_y)), ink);
        }
    }

    /// A cell gets at most one label. The latest matter most, so they choose their places first.
    fn draw_labels(&mut self) {
        let mut labelled = HashSet::new();
        for layer in self.chart.layers.iter().rev() {
            let Layer::Label { at, text, ink, placement } = layer else { continue };
            let cell = self.cell_at(*at);
            let is_first = labelled.insert(cell);
            if is_first {
                self.draw_label(cell, &self.pen.locale.spell(text), *ink, *placement);
            }
        }
    }

    fn draw_label(&mut self, anchor: usize, text: &str, ink: Ink, placement: Placement) {
        let length = usize::from(width(text));
        let start = labels::find_start(&self.occupants, self.row_and_column(anchor), length, placement);
        let Some([row, column]) = start else { return };
        for (glyph, cell) in text.chars().take(length).zip(row * self.columns() + column..) {
            let is_caption = ink == Ink::Faint && !self.painted[cell];
            self.put(cell, glyph, if is_caption { self.pen.theme.faint() } else { self.style_in(cell, ink) });
            self.occupy(cell, Occupant::Text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::TerminalProfile;
    use crate::plot::Axis;

    #[test]
    fn a_level_line_is_one_dot_thick_and_a_dashed_one_has_gaps() {
        let axis = Axis::linear([0.0, 1.0], "x");
        let mut chart = Chart::new("".into(), axis.clone(), axis);
        chart.line(vec![[0.0, 1.0], [1.0, 1.0]], Ink::Plain);
        chart.dashes(vec![[0.0, 0.0], [1.0, 0.0]], Ink::Plain);
        let area = Rect::new(0, 0, 4, 2);
        let mut pen = Pen::new(area, TerminalProfile::default());
        draw(&mut pen, &chart, area);
        assert_eq!(pen.rows(), ["⠉⠉⠉⠉", "⣀ ⣀"]);
    }

    #[test]
    fn a_faint_line_gives_way_whichever_comes_first() {
        let path = CellStroke { dots: DotPattern::single(0, 0), ink: Ink::Run(0) };
        let faint = CellStroke { dots: DotPattern::single(1, 3), ink: Ink::Faint };
        for crossing in [path.over(faint), faint.over(path)] {
            assert_eq!(crossing.ink, Ink::Run(0));
            assert_eq!(crossing.dots.braille(), '⠁');
        }
    }

    #[test]
    fn crossing_paths_keep_their_dots_in_the_later_ink() {
        let earlier = CellStroke { dots: DotPattern::single(0, 0), ink: Ink::Run(0) };
        let crossing = CellStroke { dots: DotPattern::single(1, 0), ink: Ink::Run(1) }.over(earlier);
        assert_eq!(crossing.ink, Ink::Run(1));
        assert_eq!(crossing.dots.braille(), '⠉');
    }
}
