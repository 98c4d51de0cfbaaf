//! The floor under a surface, whose two front edges serve as its axes.

use super::projection::{BoxPoint, Eye};
use crate::message::Lang;
use crate::plot::landscape::PlaneWindow;
use crate::plot::{Axis, Chart, Ink};

// Distances from the floor's centre.
const EDGE_DISTANCE: f64 = 1.0;
const TICK_DISTANCE: f64 = 1.16;
const NAME_DISTANCE: f64 = 1.45;
const MAX_TICK_INTERVALS: usize = 5;

/// The axis of the box that an edge runs along.
#[derive(Clone, Copy)]
enum FloorEdge {
    AlongX,
    AlongY,
}

impl FloorEdge {
    fn point(self, along: f64, outward: f64) -> BoxPoint {
        match self {
            Self::AlongX => BoxPoint::new(along, outward, 0.0),
            Self::AlongY => BoxPoint::new(outward, along, 0.0),
        }
    }
}

/// Draws the two edges nearest the viewer, each with its parameter's name and values.
pub fn draw(chart: &mut Chart, window: &PlaneWindow, eye: Eye) {
    draw_edge(chart, FloorEdge::AlongX, &window.x, eye);
    draw_edge(chart, FloorEdge::AlongY, &window.y, eye);
}

fn draw_edge(chart: &mut Chart, edge: FloorEdge, axis: &Axis, eye: Eye) {
    let is_positive_side_nearer = eye.turned(edge.point(0.0, 1.0)).y < 0.0;
    let side = if is_positive_side_nearer { 1.0 } else { -1.0 };
    let on_page = |along: f64, distance: f64| eye.on_page(edge.point(along, side * distance));

    chart.line(vec![on_page(-1.0, EDGE_DISTANCE), on_page(1.0, EDGE_DISTANCE)], Ink::Faint);
    for (value, label) in axis.ticks(MAX_TICK_INTERVALS) {
        let along = 2.0 * axis.unit(value) - 1.0;
        chart.inscribe(on_page(along, TICK_DISTANCE), label, Ink::Faint);
    }
    // A parameter's name is the same in every language.
    chart.inscribe(on_page(0.0, NAME_DISTANCE), axis.label.say(Lang::default()), Ink::Plain);
}

/// How far down the page the outermost labels can reach, whichever edges are in front.
pub fn label_depths(eye: Eye) -> impl Iterator<Item = f64> {
    let outermost = [FloorEdge::AlongX, FloorEdge::AlongY].into_iter().flat_map(|edge| {
        [edge.point(-1.0, TICK_DISTANCE), edge.point(1.0, TICK_DISTANCE), edge.point(0.0, NAME_DISTANCE)]
    });
    // The opposite edge is the mirror image through the centre, and the lower of the two is in front.
    outermost.map(move |point| {
        let [_, y] = eye.on_page(point);
        -y.abs()
    })
}
