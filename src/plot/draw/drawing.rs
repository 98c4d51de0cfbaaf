//! A picture as a list of shapes, in pixels from the top left.

use crate::plot::palette::Rgb;
use crate::plot::{Point, Segment};
use tiny_skia::{Path, PathBuilder};

/// Each element covers those before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub(super) elements: Vec<Element>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Element {
    /// By the non-zero rule.
    Fill { path: Path, paint: Paint },
    /// With round ends and joins.
    Stroke { path: Path, style: StrokeStyle },
    /// One of many that must meet without a seam.
    Tile { corners: [Point; 4], colour: Rgb },
    /// `at` is where its baseline begins.
    Text { at: Point, text: String, size: f64, colour: Rgb, reads_upwards: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paint {
    pub colour: Rgb,
    pub opacity: f32,
}

impl From<Rgb> for Paint {
    fn from(colour: Rgb) -> Self {
        Self { colour, opacity: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StrokeStyle {
    pub paint: Paint,
    pub width: f64,
    /// The lengths of a dash and of the gap after it.
    pub dashes: Option<[f32; 2]>,
}

impl StrokeStyle {
    pub fn solid(paint: impl Into<Paint>, width: f64) -> Self {
        Self { paint: paint.into(), width, dashes: None }
    }
}

/// Which part of a text is at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub anchor: Anchor,
    pub colour: Rgb,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelRect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl PixelRect {
    /// Its edges lie between pixels, and it has at least one.
    pub fn between([left, top]: Point, [right, bottom]: Point) -> Self {
        let [left, top] = [left.round(), top.round()];
        Self { left, top, width: (right.round() - left).max(1.0), height: (bottom.round() - top).max(1.0) }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn aspect(self) -> f64 {
        self.width / self.height
    }

    /// The largest part of that shape which has the same bottom left corner.
    pub(super) fn with_aspect(self, aspect: f64) -> Self {
        let width = self.width.min(self.height * aspect);
        Self::between([self.left, self.bottom() - width / aspect], [self.left + width, self.bottom()])
    }

    pub(super) fn corners(self) -> [Point; 4] {
        [
            [self.left, self.top],
            [self.right(), self.top],
            [self.right(), self.bottom()],
            [self.left, self.bottom()],
        ]
    }
}

/// From the middle of a line of digits down to its baseline, as a share of the font's size.
const BASELINE_DROP: f64 = 0.36;

impl Drawing {
    /// An empty path, or one that is not finite, draws nothing.
    pub(super) fn fill(&mut self, path: PathBuilder, paint: impl Into<Paint>) {
        if let Some(path) = path.finish() {
            self.elements.push(Element::Fill { path, paint: paint.into() });
        }
    }

    pub(super) fn stroke(&mut self, path: PathBuilder, style: StrokeStyle) {
        if let Some(path) = path.finish() {
            self.elements.push(Element::Stroke { path, style });
        }
    }

    pub(super) fn tile(&mut self, corners: [Point; 4], colour: Rgb) {
        self.elements.push(Element::Tile { corners, colour });
    }

    pub fn rectangle(&mut self, rect: PixelRect, colour: Rgb) {
        self.fill(polygon(rect.corners()), colour);
    }

    /// `y` is the middle of its line.
    pub fn text(&mut self, [x, y]: Point, style: TextStyle, text: &str) {
        let at = [x - style.lead(text), y + BASELINE_DROP * style.size];
        self.push_text(at, style, text, false);
    }

    /// `x` is the middle of its line.
    pub fn upward_text(&mut self, [x, y]: Point, style: TextStyle, text: &str) {
        let at = [x + BASELINE_DROP * style.size, y + style.lead(text)];
        self.push_text(at, style, text, true);
    }

    /// On whole pixels, letters are sharper and look the same wherever they stand.
    fn push_text(
        &mut self,
        at: Point,
        TextStyle { size, colour, .. }: TextStyle,
        text: &str,
        reads_upwards: bool,
    ) {
        if !text.is_empty() {
            let at = at.map(f64::round);
            self.elements.push(Element::Text { at, text: text.to_owned(), size, colour, reads_upwards });
        }
    }
}

impl TextStyle {
    /// How far before its position `text` begins.
    fn lead(self, text: &str) -> f64 {
        let share = match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        share * super::font::width(text, self.size)
    }
}

pub(super) fn polygon(corners: impl IntoIterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    add_polygon(&mut path, corners);
    path
}

pub(super) fn add_polygon(path: &mut PathBuilder, corners: impl IntoIterator<Item = Point>) {
    for (index, [x, y]) in corners.into_iter().enumerate() {
        if index == 0 {
            path.move_to(x as f32, y as f32);
        } else {
            path.line_to(x as f32, y as f32);
        }
    }
    path.close();
}

/// A segment that begins where the last one ended continues its line, and so its dashes.
pub(super) fn lines(segments: impl IntoIterator<Item = Segment>) -> PathBuilder {
    /// A point that is nearer to the pen, in pixels, is left out. A run at rest has thousands.
    const MIN_MOVE: f32 = 0.4;
    const SAME_PLACE: f64 = 1e-3;
    let mut path = PathBuilder::new();
    let mut last_end: Option<Point> = None;
    for [[from_x, from_y], to] in segments {
        let continues = last_end.is_some_and(|[x, y]| (x - from_x).abs() + (y - from_y).abs() < SAME_PLACE);
        if !continues {
            path.move_to(from_x as f32, from_y as f32);
        }
        let [x, y] = to.map(|coordinate| coordinate as f32);
        if path.last_point().is_some_and(|pen| (pen.x - x).abs() + (pen.y - y).abs() >= MIN_MOVE) {
            path.line_to(x, y);
        }
        last_end = Some(to);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_has_come_to_rest_adds_no_points() {
        let creep = (0..1000).map(|step| [[f64::from(step) * 1e-6, 9.0], [f64::from(step + 1) * 1e-6, 9.0]]);
        let path = lines([[[0.0, 0.0], [0.0, 9.0]]].into_iter().chain(creep)).finish().unwrap();
        assert_eq!(path.points().len(), 2);
    }

    #[test]
    fn a_rectangle_keeps_its_origin_when_it_takes_a_shape() {
        let room = PixelRect::between([10.0, 0.0], [110.0, 80.0]);
        assert_eq!(room.with_aspect(2.0), PixelRect::between([10.0, 30.0], [110.0, 80.0]));
        assert_eq!(room.with_aspect(1.0), PixelRect::between([10.0, 0.0], [90.0, 80.0]));
    }
}
