//! The description of a chart, which knows nothing of cells, pixels or colours.

use super::clip::clip_to_unit_square;
use super::grid::SampleGrid;
use super::{Axis, Ink, Octant, Shape, Tone};
use crate::message::Message;
use crate::msg;
use std::sync::Arc;

/// A point that is no further outside the plotting area, in unit coordinates, counts as inside it.
const EDGE_TOLERANCE: f64 = 1e-9;

/// x and y, in data coordinates unless something else is said.
pub type Point = [f64; 2];
/// The two ends of a straight line.
pub type Segment = [Point; 2];

/// All that a renderer needs to draw one view.
///
/// Positions are in *data coordinates*, the values along `x` and `y`. [`Chart::unit`] turns them into
/// *unit coordinates*, from (0, 0) at the bottom left of the plotting area to (1, 1) at its top right,
/// which a renderer scales to its cells or pixels.
///
/// A renderer paints the `field`, then the lines, dots and facets of `layers`, and then their marks and
/// labels on top. Lines and dots may lie far outside the plotting area or have no value, so it passes them
/// through [`Chart::clipped`] and [`Chart::contains`]. Marks and labels are always inside.
///
/// Colours and outlines are named by what they stand for ([`Ink`], [`Shape`], [`Tone`]), and words are
/// messages in no language yet.
#[derive(Clone, Debug)]
pub struct Chart {
    pub title: Message,
    pub x: Axis,
    pub y: Axis,
    /// Whether the renderer draws the axes. False for a picture that has its own among its layers.
    pub has_axes: bool,
    pub field: Option<Field>,
    /// From back to front.
    pub layers: Vec<Layer>,
    /// In reading order.
    pub legend: Vec<LegendEntry>,
    /// What a reader must know: a sample, a slice, a scale.
    pub notes: Vec<Message>,
    /// What is true just now: a point out of view, or work in progress.
    pub alert: Option<Message>,
}

/// One thing that is drawn. What a cache holds is behind an `Arc`, so that a frame does not copy it.
#[derive(Clone, Debug)]
pub enum Layer {
    /// Points that are joined in order. One with no value leaves a gap.
    Line { points: Vec<Point>, ink: Ink, dashed: bool },
    /// Straight lines in no particular order, such as a level curve.
    Segments { segments: Arc<Vec<Segment>>, ink: Ink, dashed: bool },
    /// Points that are too many for a mark each.
    Dots { points: Vec<Point>, ink: Ink },
    /// A shape that is centred on a point.
    Mark { at: Point, shape: Shape, ink: Ink },
    /// Text beside a point, where there is room. A later label matters more than an earlier one.
    Label { at: Point, text: String, ink: Ink },
    /// A surface, from back to front.
    Facets(Arc<Vec<Facet>>),
}

/// An opaque patch of a surface.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// In order around it.
    pub corners: [Point; 4],
    /// As in [`Tone::Height`].
    pub height: f32,
    /// From 0, when it is edge-on to the light, to 1.
    pub light: f32,
    /// Whether the constraints hold there.
    pub feasible: bool,
}

/// The background of the plotting area: a heat map, or the two sides of a decision boundary.
#[derive(Clone, Debug)]
pub struct Field {
    /// They may cover less than the plotting area; the rest is [`Tone::Undefined`].
    pub tones: Arc<SampleGrid<Tone>>,
    /// For a heat map's colour scale: the values of its level curves, best first.
    pub levels: Vec<f64>,
}

/// A sample of a mark or a line, and what it stands for.
#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub shape: Shape,
    pub ink: Ink,
    /// Empty for an entry that shares the words of the next.
    pub words: Message,
}

/// What a renderer asks.
impl Chart {
    /// The unit coordinates of a point.
    pub fn unit(&self, [x, y]: Point) -> Point {
        [self.x.unit(x), self.y.unit(y)]
    }

    /// Whether a point is in the plotting area.
    pub fn contains(&self, point: Point) -> bool {
        let inside = -EDGE_TOLERANCE..=1.0 + EDGE_TOLERANCE;
        self.unit(point).iter().all(|unit| inside.contains(unit))
    }

    /// The part of a segment that is in the plotting area, in unit coordinates.
    pub fn clipped(&self, [from, to]: Segment) -> Option<Segment> {
        clip_to_unit_square([self.unit(from), self.unit(to)])
    }

    /// Whether the plotting area is painted, with a field or behind a surface. All such paint is dark.
    pub fn has_dark_background(&self) -> bool {
        self.field.is_some() || !self.has_axes
    }

    /// Where the run with index `run` is marked, if it is in view.
    pub fn present(&self, run: usize) -> Option<Point> {
        self.layers.iter().rev().find_map(|layer| match layer {
            Layer::Mark { at, shape, .. } if *shape == Shape::Present(run) => Some(*at),
            _ => None,
        })
    }
}

/// How a view builds its chart. Each layer goes in front of those before it.
impl Chart {
    /// A chart with axes and nothing else.
    pub fn new(title: Message, x: Axis, y: Axis) -> Self {
        Self {
            title,
            x,
            y,
            has_axes: true,
            field: None,
            layers: Vec::new(),
            legend: Vec::new(),
            notes: Vec::new(),
            alert: None,
        }
    }

    /// A chart that has only its title, and the reason for that.
    pub(super) fn blank(title: Message, reason: Message) -> Self {
        let axis = Axis::linear([0.0, 1.0], "");
        Self { has_axes: false, alert: Some(reason), ..Self::new(title, axis.clone(), axis) }
    }

    /// Stands in for a chart whose contents are still being computed.
    pub(super) fn waiting(title: Message) -> Self {
        Self::blank(title, msg!("chart-computing"))
    }

    pub fn line(&mut self, points: Vec<Point>, ink: Ink) {
        self.layers.push(Layer::Line { points, ink, dashed: false });
    }

    pub fn dashes(&mut self, points: Vec<Point>, ink: Ink) {
        self.layers.push(Layer::Line { points, ink, dashed: true });
    }

    pub(super) fn segments(&mut self, segments: impl Into<Arc<Vec<Segment>>>, ink: Ink) {
        self.layers.push(Layer::Segments { segments: segments.into(), ink, dashed: false });
    }

    pub(super) fn dashed_segments(&mut self, segments: Vec<Segment>, ink: Ink) {
        self.layers.push(Layer::Segments { segments: segments.into(), ink, dashed: true });
    }

    /// Does nothing if `at` is out of view.
    pub fn mark(&mut self, at: Point, shape: Shape, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Mark { at, shape, ink });
        }
    }

    /// Does nothing if `at` is out of view.
    pub fn label(&mut self, at: Point, text: String, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Label { at, text, ink });
        }
    }

    /// Marks `at`, or else the edge that it lies beyond. Returns where the mark is.
    pub(super) fn mark_or_point_to(&mut self, at: Point, shape: Shape, ink: Ink) -> Point {
        let [x, y] = self.unit(at);
        if self.contains(at) || x.is_nan() || y.is_nan() {
            self.mark(at, shape, ink);
            return at;
        }
        let edge = [self.x.value(x.clamp(0.0, 1.0)), self.y.value(y.clamp(0.0, 1.0))];
        let direction = Octant::nearest(outward(x), outward(y));
        self.layers.push(Layer::Mark { at: edge, shape: Shape::Beyond(direction), ink });
        edge
    }

    /// `aspect` is the plotting area's, which decides where the head points.
    pub(super) fn arrow(&mut self, from: Point, to: Point, ink: Ink, aspect: f64) {
        let [from_x, from_y] = self.unit(from);
        let [to_x, to_y] = self.unit(to);
        let direction = Octant::nearest((to_x - from_x) * aspect, to_y - from_y);
        self.line(vec![from, to], ink);
        self.mark(to, Shape::Arrowhead(direction), ink);
    }

    /// Adds an entry to the legend.
    pub fn explain(&mut self, shape: Shape, ink: Ink, words: impl Into<Message>) {
        self.legend.push(LegendEntry { shape, ink, words: words.into() });
    }
}

/// 1 for a unit coordinate beyond the high end of its axis, −1 beyond the low end, and otherwise 0.
fn outward(unit: f64) -> f64 {
    if unit > 1.0 {
        1.0
    } else if unit < 0.0 {
        -1.0
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::marks;

    fn ten_by_ten() -> Chart {
        Chart::new("".into(), Axis::linear([0.0, 10.0], "x"), Axis::linear([0.0, 10.0], "y"))
    }

    #[test]
    fn a_point_out_of_view_is_pointed_to_from_the_edge() {
        let mut chart = ten_by_ten();
        chart.mark_or_point_to([5.0, 30.0], Shape::Landing, Ink::Plain);
        assert_eq!(marks(&chart, Shape::Beyond(Octant::North)), [[5.0, 10.0]]);
    }

    #[test]
    fn a_point_with_no_value_is_not_marked() {
        let mut chart = ten_by_ten();
        chart.mark_or_point_to([f64::NAN, 30.0], Shape::Landing, Ink::Plain);
        assert!(chart.layers.is_empty());
    }

    #[test]
    fn a_diagonal_arrow_points_east_on_a_wide_chart() {
        let mut chart = ten_by_ten();
        chart.arrow([0.0, 0.0], [5.0, 5.0], Ink::Plain, 4.0);
        assert_eq!(marks(&chart, Shape::Arrowhead(Octant::East)), [[5.0, 5.0]]);
    }
}
