//! A landscape standing in a box, and what can be seen of it from one side.

use super::grid::Grid;
use super::landscape::Landscape;
use super::{Facet, Point, Tone};
use nalgebra::Vector3;
use std::sync::Arc;

/// The box runs from −1 to 1 along both parameters, and is this high.
const HEIGHT: f64 = 1.4;
/// The wires along each parameter, the two edges included.
const WIRES: usize = 7;

type Boxed = [f64; 3];

/// Turns a place and a height into a point in the box.
#[derive(Clone, Copy)]
pub struct Scale {
    pub window: [[f64; 2]; 2],
    pub heights: [f64; 2],
    pub log: bool,
}

impl Scale {
    pub fn across(&self, point: Point) -> Point {
        [0, 1].map(|axis| {
            let [low, high] = self.window[axis];
            2.0 * (point[axis] - low) / (high - low) - 1.0
        })
    }

    /// As `up`, with a pole cut off at the floor and the ceiling.
    pub fn in_box(&self, height: f64) -> f64 {
        if height.is_finite() { self.up(height).clamp(0.0, HEIGHT) } else { f64::NAN }
    }

    pub fn up(&self, height: f64) -> f64 {
        let share = (height - self.heights[0]) / (self.heights[1] - self.heights[0]).max(f64::MIN_POSITIVE);
        HEIGHT * if self.log { (1.0 + 99.0 * share.max(0.0)).log10() / 2.0 } else { share }
    }
}

/// Where the box is seen from: the sine and cosine of each angle.
#[derive(Clone, Copy)]
pub struct Eye {
    turn: (f64, f64),
    tilt: (f64, f64),
}

impl Eye {
    pub fn new(degrees: [f64; 2]) -> Self {
        let [turn, tilt] = degrees.map(|degrees| degrees.to_radians().sin_cos());
        Self { turn, tilt }
    }

    /// Across, away from the viewer, and up.
    pub fn turned(&self, [x, y, z]: Boxed) -> Boxed {
        [x * self.turn.1 - y * self.turn.0, x * self.turn.0 + y * self.turn.1, z]
    }

    pub fn on_page(&self, boxed: Boxed) -> Point {
        let [across, away, up] = self.turned(boxed);
        [across, away * self.tilt.0 + up * self.tilt.1]
    }
}

pub struct Relief {
    pub facets: Arc<Vec<Facet>>,
    /// These two are on the page, without the parts that the surface hides.
    pub wires: Arc<Vec<[Point; 2]>>,
    pub boundaries: Arc<Vec<[Point; 2]>>,
    /// From the floor's corners up to the surface.
    pub posts: Arc<Vec<[Point; 2]>>,
}

impl Relief {
    pub fn new(landscape: &Landscape, scale: Scale, eye: Eye) -> Self {
        let values = landscape.heights.values.mapv(|height| scale.in_box(height));
        let solid = Solid { heights: Grid { window: [[-1.0, 1.0]; 2], values }, eye };
        let along = |index: usize, count: usize| 2.0 * index as f64 / count as f64 - 1.0;
        let wires = (0..WIRES).flat_map(|wire| (0..48).map(move |at| (along(wire, WIRES - 1), at)));
        let wires = wires.flat_map(|(side, at)| {
            let ends = [along(at, 48), along(at + 1, 48)];
            [ends.map(|end| [side, end]), ends.map(|end| [end, side])]
        });
        let boundaries = landscape.boundaries.iter().map(|ends| ends.map(|end| scale.across(end)));
        let post = |corner: Point| {
            let [x, y, top] = solid.lifted(corner);
            let foot = [x, y, 0.0];
            solid.shows(foot).then(|| [foot, [x, y, top]].map(|end| eye.on_page(end)))
        };
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        Self {
            facets: Arc::new(solid.facets(&landscape.field.tones)),
            wires: Arc::new(solid.draped(wires)),
            boundaries: Arc::new(solid.draped(boundaries)),
            posts: Arc::new(corners.into_iter().filter_map(post).collect()),
        }
    }
}

struct Solid {
    heights: Grid<f64>,
    eye: Eye,
}

impl Solid {
    fn lifted(&self, point: Point) -> Boxed {
        [point[0], point[1], self.heights.between(point).unwrap_or(f64::NAN)]
    }

    /// Whether the line from `point` to the eye stays on one side of the surface.
    fn shows(&self, [x, y, z]: Boxed) -> bool {
        let Eye { turn, tilt } = self.eye;
        let clearance = |step: u32| {
            let way = 0.06 * f64::from(step);
            let ground = self.heights.near([x - way * tilt.1 * turn.0, y - way * tilt.1 * turn.1])?;
            Some(z + way * tilt.0 - ground)
        };
        let mut clearances = (2..56).map_while(clearance).filter(|clearance| !clearance.is_nan());
        let above = clearances.next().is_none_or(|first| first > 0.0);
        clearances.all(|clearance| (clearance > 0.0) == above)
    }

    fn draped(&self, segments: impl Iterator<Item = [Point; 2]>) -> Vec<[Point; 2]> {
        let lifted = segments.map(|ends| ends.map(|end| self.lifted(end)));
        lifted.filter(|ends| self.shows(ends[0])).map(|ends| ends.map(|end| self.eye.on_page(end))).collect()
    }

    /// From back to front.
    fn facets(&self, tones: &Grid<Tone>) -> Vec<Facet> {
        let (grid, [columns, rows]) = (&self.heights, self.heights.size());
        let (across, down) = (columns.div_ceil(54), rows.div_ceil(40));
        let facet = |(column, row): (usize, usize)| {
            let corners = [(0, 0), (across, 0), (across, down), (0, down)].map(|(right, up)| {
                let (column, row) = ((column + right).min(columns - 1), (row + up).min(rows - 1));
                let [x, y] = grid.point(column as f64, row as f64);
                [x, y, grid.values[(row, column)]]
            });
            let [p, q, _, s] = corners.map(|corner| Vector3::from(self.eye.turned(corner)));
            let light = (q - p).cross(&(s - p)).normalize().dot(&Vector3::new(-0.6, -0.3, 0.74)).abs() as f32;
            let (height, feasible) = match tones.values[(row, column)] {
                Tone::Height(height) => (height, true),
                Tone::Infeasible(height) => (height, false),
                _ => return None,
            };
            corners.iter().all(|corner| corner[2].is_finite()).then(|| {
                (
                    p.y,
                    Facet {
                        corners: corners.map(|corner| self.eye.on_page(corner)),
                        height,
                        light,
                        feasible,
                    },
                )
            })
        };
        let places = (0..rows - 1)
            .step_by(down)
            .flat_map(|row| (0..columns - 1).step_by(across).map(move |column| (column, row)));
        let mut facets: Vec<(f64, Facet)> = places.filter_map(facet).collect();
        facets.sort_by(|a, b| b.0.total_cmp(&a.0));
        facets.into_iter().map(|(_, facet)| facet).collect()
    }
}
