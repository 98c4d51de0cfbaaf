//! A landscape standing in a box, and what can be seen of it from one side.

use super::projection::{BoxPoint, BoxScale, Eye};
use crate::jobs::{Bits, NotInKey, Request, RequestKey};
use crate::plot::grid::{GridSize, Lattice, SampleGrid};
use crate::plot::landscape::Landscape;
use crate::plot::level_curve::CELL_CORNERS;
use crate::plot::{ChartContext, Facet, Interval, Point, Segment, Tone};
use nalgebra::Vector3;
use std::sync::Arc;

const FLOOR_SIDE: Interval = Interval::new(-1.0, 1.0);
const FLOOR_CORNERS: [Point; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
/// The wires along each parameter, the two edges included.
const WIRES: usize = 7;
const SEGMENTS_PER_WIRE: usize = 48;
const MAX_FACETS: GridSize = GridSize { columns: 80, rows: 80 };
/// From the left, the front and above.
const TOWARDS_LIGHT: Vector3<f64> = Vector3::new(-0.6, -0.3, 0.74);

/// A line of sight is checked in steps of this length, until it has crossed the whole box.
const SIGHT_STEP: f64 = 0.06;
/// Any nearer, and the surface would hide a point that lies on it.
const FIRST_SIGHT_STEP: u32 = 2;
const LAST_SIGHT_STEP: u32 = 55;

/// A surface on the page. Its lines lack the parts that it hides.
pub struct Relief {
    pub facets: Arc<Vec<Facet>>,
    pub wires: Arc<Vec<Segment>>,
    pub boundaries: Arc<Vec<Segment>>,
    /// From the floor's corners up to the surface.
    pub posts: Arc<Vec<Segment>>,
}

impl Relief {
    /// `turn` and `tilt` are those of an [`Eye`].
    pub fn of(
        context: &ChartContext,
        landscape: &Arc<Landscape>,
        log: bool,
        turn: f64,
        tilt: f64,
    ) -> Option<Arc<Self>> {
        context.cache.reliefs.get(ReliefRequest {
            landscape_key: landscape.key,
            landscape: NotInKey(landscape.clone()),
            log,
            angles: Bits([turn, tilt]),
        })
    }
}

#[derive(Hash)]
pub struct ReliefRequest {
    landscape_key: RequestKey,
    landscape: NotInKey<Arc<Landscape>>,
    log: bool,
    /// The turn and the tilt.
    angles: Bits<[f64; 2]>,
}

impl Request for ReliefRequest {
    type Output = Arc<Relief>;

    /// It is never deferred: a surface that is being turned would blink.
    fn cost(&self) -> f64 {
        0.0
    }

    fn compute(self) -> Arc<Relief> {
        let landscape = &self.landscape;
        let scale = BoxScale::new(landscape, self.log);
        let [turn, tilt] = *self.angles;
        let surface = BoxSurface::new(&landscape.heights, &scale, Eye::new(turn, tilt));
        let boundaries = landscape.boundaries.iter().map(|ends| ends.map(|end| scale.on_floor(end)));
        Arc::new(Relief {
            facets: Arc::new(surface.facets(&landscape.field.tones)),
            wires: Arc::new(surface.drape(wires_on_floor())),
            boundaries: Arc::new(surface.drape(boundaries)),
            posts: Arc::new(surface.posts()),
        })
    }
}

/// A square mesh, in short segments that can follow a surface.
fn wires_on_floor() -> Vec<Segment> {
    let across_floor = |index: usize, count: usize| 2.0 * index as f64 / count as f64 - 1.0;
    let mut segments = Vec::with_capacity(2 * WIRES * SEGMENTS_PER_WIRE);
    for wire in 0..WIRES {
        let fixed = across_floor(wire, WIRES - 1);
        for segment in 0..SEGMENTS_PER_WIRE {
            let from = across_floor(segment, SEGMENTS_PER_WIRE);
            let to = across_floor(segment + 1, SEGMENTS_PER_WIRE);
            segments.push([[fixed, from], [fixed, to]]);
            segments.push([[from, fixed], [to, fixed]]);
        }
    }
    segments
}

/// The surface in the box's coordinates, and the eye that looks at it.
struct BoxSurface {
    z: SampleGrid<f64>,
    eye: Eye,
}

struct DistantFacet {
    /// From the viewer, along the floor.
    distance: f64,
    facet: Facet,
}

impl BoxSurface {
    fn new(heights: &SampleGrid<f64>, scale: &BoxScale, eye: Eye) -> Self {
        let lattice = Lattice { x: FLOOR_SIDE, y: FLOOR_SIDE, size: heights.lattice.size };
        let values = heights.values.mapv(|height| scale.clamped_z(height));
        Self { z: SampleGrid { lattice, values }, eye }
    }

    /// The point of the surface above one of the floor.
    fn lift(&self, [x, y]: Point) -> BoxPoint {
        BoxPoint::new(x, y, self.z.interpolate([x, y]).unwrap_or(f64::NAN))
    }

    /// Whether the line from `point` to the eye stays on one side of the surface.
    fn is_visible(&self, point: BoxPoint) -> bool {
        let mut began_above = None;
        for step in FIRST_SIGHT_STEP..=LAST_SIGHT_STEP {
            let on_line = self.eye.towards_eye(point, SIGHT_STEP * f64::from(step));
            let Some(surface_z) = self.z.near([on_line.x, on_line.y]) else { break };
            let clearance = on_line.z - surface_z;
            if clearance.is_nan() {
                continue;
            }
            let is_above = clearance > 0.0;
            match began_above {
                None => began_above = Some(is_above),
                Some(was_above) if was_above != is_above => return false,
                Some(_) => {}
            }
        }
        true
    }

    /// Lifts segments from the floor onto the surface, and puts the visible ones on the page.
    fn drape(&self, on_floor: impl IntoIterator<Item = Segment>) -> Vec<Segment> {
        let mut on_page = Vec::new();
        for [from, to] in on_floor {
            let from = self.lift(from);
            if self.is_visible(from) {
                on_page.push([self.eye.on_page(from), self.eye.on_page(self.lift(to))]);
            }
        }
        on_page
    }

    fn posts(&self) -> Vec<Segment> {
        let mut posts = Vec::new();
        for [x, y] in FLOOR_CORNERS {
            let foot = BoxPoint::new(x, y, 0.0);
            if self.is_visible(foot) {
                posts.push([self.eye.on_page(foot), self.eye.on_page(self.lift([x, y]))]);
            }
        }
        posts
    }

    /// From back to front.
    fn facets(&self, tones: &SampleGrid<Tone>) -> Vec<Facet> {
        let GridSize { columns, rows } = self.z.lattice.size;
        let span =
            GridSize { columns: columns.div_ceil(MAX_FACETS.columns), rows: rows.div_ceil(MAX_FACETS.rows) };
        let mut facets = Vec::new();
        for row in (0..rows - 1).step_by(span.rows) {
            for column in (0..columns - 1).step_by(span.columns) {
                let corners = CELL_CORNERS.map(|corner| {
                    self.grid_point(column + corner.right * span.columns, row + corner.up * span.rows)
                });
                if let Some(facet) = self.facet(corners, tones.values[(row, column)]) {
                    facets.push(facet);
                }
            }
        }
        facets.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        facets.into_iter().map(|distant| distant.facet).collect()
    }

    /// A column or a row beyond the last stands for the last.
    fn grid_point(&self, column: usize, row: usize) -> BoxPoint {
        let lattice = &self.z.lattice;
        let column = column.min(lattice.size.columns - 1);
        let row = row.min(lattice.size.rows - 1);
        let [x, y] = lattice.point(column as f64, row as f64);
        BoxPoint::new(x, y, self.z.values[(row, column)])
    }

    /// None where the surface has a hole.
    fn facet(&self, corners: [BoxPoint; 4], tone: Tone) -> Option<DistantFacet> {
        let (Tone::Height(height) | Tone::Infeasible(height)) = tone else { return None };
        if !corners.iter().all(|corner| corner.z.is_finite()) {
            return None;
        }
        let [first, next, _, previous] = corners.map(|corner| self.eye.turned(corner));
        let normal = (next - first).cross(&(previous - first)).normalize();
        let facet = Facet {
            corners: corners.map(|corner| self.eye.on_page(corner)),
            height,
            light: normal.dot(&TOWARDS_LIGHT).abs() as f32,
            feasible: matches!(tone, Tone::Height(_)),
        };
        Some(DistantFacet { distance: first.y, facet })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ridge of height 1 along y = 0, seen from negative y.
    fn ridge(tilt: f64) -> BoxSurface {
        let lattice = Lattice { x: FLOOR_SIDE, y: FLOOR_SIDE, size: GridSize { columns: 2, rows: 11 } };
        let z = SampleGrid::from_fn(lattice, |_, row| if row == 5 { 1.0 } else { 0.0 });
        BoxSurface { z, eye: Eye::new(0.0, tilt) }
    }

    #[test]
    fn a_ridge_hides_what_is_behind_it_from_a_low_eye_only() {
        let behind = BoxPoint::new(0.0, 0.8, 0.0);
        assert!(!ridge(20.0).is_visible(behind));
        assert!(ridge(70.0).is_visible(behind));
    }

    #[test]
    fn facets_come_from_back_to_front() {
        let surface = ridge(90.0);
        let facets = surface.facets(&surface.z.map(|_| Tone::Height(0.0)));
        assert_eq!(facets.len(), 10);
        assert!(facets.is_sorted_by(|a, b| a.corners[0][1] > b.corners[0][1]));
    }
}
