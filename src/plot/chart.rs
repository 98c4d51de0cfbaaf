//! The description of a chart, which knows nothing of cells, pixels or colours.

use super::clip::clip_to_unit_square;
use super::grid::SampleGrid;
use super::{Axis, Ink, Octant, Shape, Tone};
use crate::message::{Lang, Message};
use crate::msg;
use crate::real::distance;
use std::iter;
use std::sync::Arc;

/// A point that is no further outside the plotting area, in unit coordinates, counts as inside it.
const EDGE_TOLERANCE: f64 = 1e-9;
/// A shorter line, in unit coordinates, cannot be seen.
const MIN_VISIBLE_LENGTH: f64 = 0.01;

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
    /// The width over the height at which a unit is as long on both axes, if the chart is meant to be so.
    pub true_aspect: Option<f64>,
    pub field: Option<Field>,
    /// From back to front.
    pub layers: Vec<Layer>,
    /// In reading order. A renderer lists only the entries that the chart [shows](Chart::shows).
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
    /// The tip of its head is at `to`.
    Arrow { from: Point, to: Point, ink: Ink },
    /// Points that are too many for a mark each.
    Dots { points: Vec<Point>, ink: Ink },
    /// A shape that is centred on a point.
    Mark { at: Point, shape: Shape, ink: Ink },
    /// Text at a point, where there is room. A later label matters more than an earlier one.
    Label { at: Point, text: String, ink: Ink, placement: Placement },
    /// A surface, from back to front.
    Facets(Arc<Vec<Facet>>),
    /// A network's weight, from left to right. Its `strength` is between 0 and 1.
    Link { ends: Segment, ink: Ink, strength: f64 },
    /// A small field, which covers just its own lattice.
    Inset(Field),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// On whichever side of the point is free.
    Beside,
    Centred,
}

impl Layer {
    /// None for a surface or an inset.
    pub fn ink(&self) -> Option<Ink> {
        match self {
            Self::Line { ink, .. }
            | Self::Segments { ink, .. }
            | Self::Arrow { ink, .. }
            | Self::Dots { ink, .. }
            | Self::Link { ink, .. }
            | Self::Mark { ink, .. }
            | Self::Label { ink, .. } => Some(*ink),
            Self::Facets(_) | Self::Inset(_) => None,
        }
    }

    /// The straight pieces of a line or an arrow. Any other layer has none.
    pub fn segments(&self) -> Box<dyn Iterator<Item = Segment> + '_> {
        match self {
            Self::Line { points, .. } => Box::new(points.windows(2).map(|pair| [pair[0], pair[1]])),
            Self::Segments { segments, .. } => Box::new(segments.iter().copied()),
            Self::Arrow { from, to, .. } => Box::new(iter::once([*from, *to])),
            Self::Link { ends, .. } => Box::new(iter::once(*ends)),
            Self::Dots { .. } | Self::Mark { .. } | Self::Label { .. } | Self::Facets(_) | Self::Inset(_) => {
                Box::new(iter::empty())
            }
        }
    }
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
    /// The same as shapes, from back to front, for renderers that are finer than the grid.
    pub areas: Arc<Vec<FieldArea>>,
    /// For a heat map's colour scale: the values of its level curves, best first.
    pub levels: Vec<f64>,
}

/// A part of a field. One that is infeasible veils those behind it, and any other hides them.
#[derive(Clone, Debug)]
pub struct FieldArea {
    pub tone: Tone,
    /// Closed loops. Those of its holes go round the other way.
    pub outlines: Vec<Vec<Point>>,
}

impl Field {
    pub(super) fn has_infeasible_area(&self) -> bool {
        self.areas.iter().any(|area| matches!(area.tone, Tone::Infeasible(_)) && !area.outlines.is_empty())
    }
}

/// A sample of a mark or a line, and what it stands for.
#[derive(Clone, Debug)]
pub struct LegendEntry {
    pub shape: Shape,
    pub ink: Ink,
    /// Empty for an entry that shares the words of the next.
    pub words: Message,
    /// What follows the words where there is room, and changes from step to step.
    pub value: Option<Message>,
}

impl LegendEntry {
    pub fn say(&self, lang: Lang) -> String {
        let words = self.words.say(lang);
        match &self.value {
            Some(value) => format!("{words} {}", value.say(lang)),
            None => words,
        }
    }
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

    /// Whether anything that `entry` explains is in view.
    pub fn shows(&self, entry: &LegendEntry) -> bool {
        let is_in_view = |layer: &Layer| {
            let mut length = 0.0;
            for [from, to] in layer.segments().filter_map(|ends| self.clipped(ends)) {
                length += distance(&from, &to);
                if length > MIN_VISIBLE_LENGTH {
                    return true;
                }
            }
            false
        };
        let mut in_its_ink = self.layers.iter().filter(|layer| layer.ink() == Some(entry.ink));
        match entry.shape {
            Shape::Hatch => self.field.as_ref().is_some_and(Field::has_infeasible_area),
            // A run is also shown by its line, or by a mark at the edge.
            Shape::Present(_) => {
                in_its_ink.any(|layer| matches!(layer, Layer::Mark { .. }) || is_in_view(layer))
            }
            Shape::Arrowhead(_) => {
                in_its_ink.any(|layer| matches!(layer, Layer::Arrow { .. }) && is_in_view(layer))
            }
            Shape::Line | Shape::Dashes => in_its_ink.any(|layer| match layer {
                Layer::Line { dashed, .. } | Layer::Segments { dashed, .. } => {
                    *dashed == (entry.shape == Shape::Dashes) && is_in_view(layer)
                }
                Layer::Link { .. } => true,
                _ => false,
            }),
            Shape::Datum => in_its_ink
                .any(|layer| matches!(layer, Layer::Dots { .. } | Layer::Mark { shape: Shape::Datum, .. })),
            wanted => in_its_ink.any(|layer| matches!(layer, Layer::Mark { shape, .. } if *shape == wanted)),
        }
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
            true_aspect: None,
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

    /// Text beside a mark. Does nothing if `at` is out of view.
    pub fn label(&mut self, at: Point, text: String, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Label { at, text, ink, placement: Placement::Beside });
        }
    }

    /// Text that is centred on `at`, if that is in view.
    pub(super) fn inscribe(&mut self, at: Point, text: String, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Label { at, text, ink, placement: Placement::Centred });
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

    pub(super) fn arrow(&mut self, from: Point, to: Point, ink: Ink) {
        self.layers.push(Layer::Arrow { from, to, ink });
    }

    /// Adds an entry to the legend.
    pub fn explain(&mut self, shape: Shape, ink: Ink, words: impl Into<Message>) {
        self.legend.push(LegendEntry { shape, ink, words: words.into(), value: None });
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
    fn an_entry_is_shown_only_with_its_kind_of_line_in_view() {
        let mut chart = ten_by_ten();
        chart.explain(Shape::Dashes, Ink::Ghost, "earlier");
        chart.dashes(vec![[20.0, 20.0], [30.0, 30.0]], Ink::Ghost);
        chart.dashes(vec![[1.0, 1.0], [1.0, 1.0]], Ink::Ghost);
        chart.line(vec![[0.0, 0.0], [5.0, 5.0]], Ink::Ghost);
        assert!(!chart.shows(&chart.legend[0]));
        chart.dashes(vec![[-5.0, 5.0], [15.0, 5.0]], Ink::Ghost);
        assert!(chart.shows(&chart.legend[0]));
    }
}
