//! The description of a chart.

use super::Axis;
use super::grid::Grid;
use crate::message::Message;
use std::sync::Arc;

pub type Point = [f64; 2];

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: Message,
    pub x: Axis,
    pub y: Axis,
    /// False for a picture that draws its own axes.
    pub framed: bool,
    pub field: Option<Field>,
    /// From back to front.
    pub layers: Vec<Layer>,
    pub legend: Vec<(Shape, Ink, Message)>,
    /// What a reader must know: a sample, a slice, a scale.
    pub notes: Vec<Message>,
    /// What is true just now: a point out of view, or work in progress.
    pub alert: Option<Message>,
}

/// What a line or a mark stands for. Each renderer gives it a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Faint,
    /// Coarse characters have room for the major level curves only.
    Level {
        major: bool,
    },
    /// A line of a surface's mesh.
    Wire,
    Run(usize),
    Gradient,
    Momentum,
    Landing,
    Minimum,
    Boundary,
    Positive,
    Negative,
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Where run n stands.
    Present(usize),
    Visited,
    Ghost,
    Landing,
    Unprojected,
    Minimum,
    Datum,
    /// A row of the present batch.
    Chosen,
    /// A row of class +1 or −1, and whether it is on the wrong side of its margin.
    Class {
        positive: bool,
        violates: bool,
    },
    /// Points in one of eight directions, anticlockwise from east.
    Arrowhead(u8),
    /// At the edge, pointing to something beyond it.
    Beyond(u8),
    /// For legends: a stretch of line, a dashed one, and hatching.
    Line,
    Dashes,
    Hatch,
}

#[derive(Clone, Debug)]
pub enum Layer {
    /// A point with no value leaves a gap.
    Line {
        points: Vec<Point>,
        ink: Ink,
        dashed: bool,
    },
    Segments {
        segments: Arc<Vec<[Point; 2]>>,
        ink: Ink,
        dashed: bool,
    },
    Dots {
        points: Vec<Point>,
        ink: Ink,
    },
    Mark {
        at: Point,
        shape: Shape,
        ink: Ink,
    },
    /// Beside a point, where there is room.
    Label {
        at: Point,
        text: String,
        ink: Ink,
    },
    /// From back to front.
    Facets(Arc<Vec<Facet>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [Point; 4],
    /// Both from 0 to 1.
    pub height: f32,
    pub light: f32,
    pub feasible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// From 0, the lowest, to 1.
    Height(f32),
    Infeasible(f32),
    Side {
        positive: bool,
    },
    Undefined,
}

/// The ground behind the lines.
#[derive(Clone, Debug)]
pub struct Field {
    pub tones: Arc<Grid<Tone>>,
    /// For a heat map's legend: the values of its level curves, lowest first.
    pub levels: Vec<f64>,
}

impl Chart {
    pub fn new(title: Message, x: Axis, y: Axis) -> Self {
        Self {
            title,
            x,
            y,
            framed: true,
            field: None,
            layers: Vec::new(),
            legend: Vec::new(),
            notes: Vec::new(),
            alert: None,
        }
    }

    /// From (0, 0) at the bottom left of the plotting area to (1, 1).
    pub fn unit(&self, [x, y]: Point) -> Point {
        [self.x.unit(x), self.y.unit(y)]
    }

    pub fn contains(&self, point: Point) -> bool {
        self.unit(point).iter().all(|unit| (-1e-9..=1.0 + 1e-9).contains(unit))
    }

    /// Where run number `run` is marked, if it is in view.
    pub fn present(&self, run: usize) -> Option<Point> {
        self.layers.iter().rev().find_map(|layer| match layer {
            Layer::Mark { at, shape, .. } if *shape == Shape::Present(run) => Some(*at),
            _ => None,
        })
    }

    pub fn line(&mut self, points: Vec<Point>, ink: Ink) {
        self.layers.push(Layer::Line { points, ink, dashed: false });
    }

    pub fn dashes(&mut self, points: Vec<Point>, ink: Ink) {
        self.layers.push(Layer::Line { points, ink, dashed: true });
    }

    pub fn mark(&mut self, at: Point, shape: Shape, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Mark { at, shape, ink });
        }
    }

    pub fn label(&mut self, at: Point, text: String, ink: Ink) {
        if self.contains(at) {
            self.layers.push(Layer::Label { at, text, ink });
        }
    }

    /// Marks `at`, or else the edge that it lies beyond. Returns where the mark is.
    pub fn pin(&mut self, at: Point, shape: Shape, ink: Ink) -> Point {
        let unit = self.unit(at);
        if self.contains(at) || unit.iter().any(|unit| unit.is_nan()) {
            self.mark(at, shape, ink);
            return at;
        }
        let edge = [self.x.value(unit[0].clamp(0.0, 1.0)), self.y.value(unit[1].clamp(0.0, 1.0))];
        let outward = unit.map(|unit| f64::from(unit > 1.0) - f64::from(unit < 0.0));
        self.layers.push(Layer::Mark { at: edge, shape: Shape::Beyond(octant(outward)), ink });
        edge
    }

    /// `aspect` is the plotting area's, which decides where the head points.
    pub fn arrow(&mut self, from: Point, to: Point, ink: Ink, aspect: f64) {
        let ([a, b], [c, d]) = (self.unit(from), self.unit(to));
        self.line(vec![from, to], ink);
        self.mark(to, Shape::Arrowhead(octant([(c - a) * aspect, d - b])), ink);
    }

    pub fn explain(&mut self, shape: Shape, ink: Ink, words: impl Into<Message>) {
        self.legend.push((shape, ink, words.into()));
    }

    /// The part of a segment that is inside the plotting area, in unit coordinates (Liang and Barsky).
    pub fn clipped(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        let size = |point: &Point| point[0].abs().max(point[1].abs());
        let [from, to] = ends.map(|end| self.unit(end));
        // Measured from the nearer end, which a far one cannot then drown in rounding.
        let (near, far) = if size(&from) <= size(&to) { (from, to) } else { (to, from) };
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for (start, end) in near.into_iter().zip(far) {
            if !(start.is_finite() && end.is_finite()) || start.max(end) < 0.0 || start.min(end) > 1.0 {
                return None;
            }
            if start != end {
                let (a, b) = (-start / (end - start), (1.0 - start) / (end - start));
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
        }
        let at =
            |share: f64| [0, 1].map(|axis| (near[axis] + share * (far[axis] - near[axis])).clamp(0.0, 1.0));
        (enter <= leave).then(|| if near == from { [at(enter), at(leave)] } else { [at(leave), at(enter)] })
    }
}

fn octant([x, y]: Point) -> u8 {
    (y.atan2(x) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as u8
}
