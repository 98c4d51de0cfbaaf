//! Samples the objective over a window, and makes a landscape of the samples.

use super::levels::{Levels, is_major, range_short_of_poles};
use super::{Landscape, PlaneWindow, minima};
use crate::cancel::{self, CancelToken};
use crate::jobs::{Request, RequestKey};
use crate::objective::{Plane, Problem};
use crate::plot::grid::{GridSize, Lattice, SampleGrid};
use crate::plot::level_curve::{LevelSet, level_curve};
use crate::plot::{ChartContext, Field, FieldArea, Interval, Segment, Tone};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use std::hash::Hash;
use std::sync::Arc;

const FINE: GridSize = GridSize { columns: 160, rows: 80 };
const MEDIUM: GridSize = GridSize { columns: 80, rows: 48 };
const COARSE: GridSize = GridSize { columns: 32, rows: 20 };
/// What sorting, shading and level curves add to the cost of each point, in rough nanoseconds.
const OVERHEAD_PER_POINT: f64 = 150.0;
/// In rough nanoseconds.
const MAX_POINT_COST_FOR_FINE: f64 = 1e4;
/// Cheaper points are not worth sharing among threads.
const MAX_SERIAL_POINT_COST: f64 = 300.0;

impl Landscape {
    /// The fine landscape; until it is ready, a coarse one or an earlier one.
    pub fn of(context: &ChartContext, window: &PlaneWindow) -> Option<Arc<Self>> {
        let landscapes = &context.cache.landscapes;
        let request = |size| LandscapeRequest { window: window.clone(), size };
        // No minimum is looked for among a network's weights, and its points are dear.
        let is_dear = context.problem().network().is_some()
            && Plane::cost(context.problem()).point > MAX_POINT_COST_FOR_FINE;
        let fine = if is_dear { MEDIUM } else { FINE };
        landscapes.get(request(fine)).or_else(|| landscapes.get_or_stand_in(request(COARSE)))
    }
}

#[derive(Hash)]
pub struct LandscapeRequest {
    window: PlaneWindow,
    size: GridSize,
}

impl Request for LandscapeRequest {
    type Output = Arc<Landscape>;

    fn cost(&self) -> f64 {
        let cost = Plane::cost(&self.window.plan.problem);
        let points = self.size.columns * self.size.rows;
        cost.making + points as f64 * (cost.point + OVERHEAD_PER_POINT)
    }

    fn compute(self) -> Arc<Landscape> {
        let problem = &self.window.plan.problem;
        let PlaneSamples { heights, excesses } = PlaneSamples::take(&self.window, self.size);

        // With this sign lower is better, whether the objective is minimized or maximized.
        let sign = problem.sign();
        let signed_heights = heights.map(|height| sign * height);
        let sorted = sorted_finite(&signed_heights);
        let levels = Levels::of(&sorted);
        let height_range = Interval::of(range_short_of_poles(&sorted).ends().map(|end| sign * end));

        let mut tones = signed_heights.map(|height| levels.tone(height));
        shade_infeasible(&mut tones, problem, &excesses);
        let level_values = levels.inner().iter().map(|level| sign * level).collect();
        let MapShapes { mut areas, major_curves, minor_curves } = MapShapes::trace(&signed_heights, &levels);
        areas.push(infeasible_area(&signed_heights, problem, &excesses));

        let minima = if self.size == FINE { minima::find(&self.window, &signed_heights) } else { Vec::new() };
        Arc::new(Landscape {
            key: RequestKey::of(&self),
            heights,
            height_range,
            field: Field { tones: Arc::new(tones), areas: Arc::new(areas), levels: level_values },
            major_curves: Arc::new(major_curves),
            minor_curves: Arc::new(minor_curves),
            boundaries: Arc::new(excesses.iter().flat_map(|excess| level_curve(excess, 0.0)).collect()),
            minima,
        })
    }

    fn subject(&self) -> impl Hash {
        (&self.window.plan.problem, self.window.plane.name)
    }
}

struct PlaneSamples {
    heights: SampleGrid<f64>,
    /// For each constraint, by how much it is broken.
    excesses: Vec<SampleGrid<f64>>,
}

impl PlaneSamples {
    fn take(window: &PlaneWindow, size: GridSize) -> Self {
        let problem = &window.plan.problem;
        let lattice = Lattice { x: window.x.range(), y: window.y.range(), size };
        let plane = Plane::new(problem, window.terms, window.plane.basis.clone());
        let token = cancel::current();
        let sample_row = |row| RowSamples::take(plane.clone(), &lattice, row, &token);
        let rows: Vec<RowSamples> = if Plane::cost(problem).point > MAX_SERIAL_POINT_COST {
            (0..size.rows).into_par_iter().map(sample_row).collect()
        } else {
            (0..size.rows).map(sample_row).collect()
        };

        let heights = SampleGrid::from_fn(lattice, |column, row| rows[row].heights[column]);
        let count = problem.constraints.len();
        let excesses = (0..count).map(|constraint| {
            SampleGrid::from_fn(lattice, |column, row| rows[row].excesses[column * count + constraint])
        });
        Self { heights, excesses: excesses.collect() }
    }
}

/// One row of a grid, which is one thread's share at a time.
struct RowSamples {
    heights: Vec<f64>,
    /// Those of all the constraints at the first point, then at the second, and so on.
    excesses: Vec<f64>,
}

impl RowSamples {
    fn take(mut plane: Plane, lattice: &Lattice, row: usize, token: &CancelToken) -> Self {
        let mut heights = Vec::with_capacity(lattice.size.columns);
        let mut excesses = Vec::new();
        for column in 0..lattice.size.columns {
            token.checkpoint();
            heights.push(plane.at(lattice.point(column as f64, row as f64)));
            excesses.extend(plane.excesses());
        }
        Self { heights, excesses }
    }
}

fn sorted_finite(heights: &SampleGrid<f64>) -> Vec<f64> {
    let mut sorted: Vec<f64> = heights.values.iter().copied().filter(|height| height.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// An equality is broken nearly everywhere, and so is shown by its boundary alone.
fn shade_infeasible(tones: &mut SampleGrid<Tone>, problem: &Problem, excesses: &[SampleGrid<f64>]) {
    for (constraint, excesses) in problem.constraints.iter().zip(excesses) {
        if constraint.equality {
            continue;
        }
        for (tone, excess) in tones.values.iter_mut().zip(&excesses.values) {
            let is_broken = *excess > 0.0 || excess.is_nan();
            if is_broken && let Tone::Height(height) = *tone {
                *tone = Tone::Infeasible(height);
            }
        }
    }
}

/// Where any inequality is broken.
fn infeasible_area(heights: &SampleGrid<f64>, problem: &Problem, excesses: &[SampleGrid<f64>]) -> FieldArea {
    let tone = Tone::Infeasible(0.0);
    let inequalities =
        problem.constraints.iter().zip(excesses).filter(|(constraint, _)| !constraint.equality);
    let inequalities: Vec<&SampleGrid<f64>> = inequalities.map(|(_, excesses)| excesses).collect();
    if inequalities.is_empty() {
        return FieldArea { tone, outlines: Vec::new() };
    }
    let worst = SampleGrid::from_fn(heights.lattice, |column, row| {
        let excesses = inequalities.iter().map(|grid| grid.values[(row, column)]);
        excesses
            .map(|excess| if excess.is_nan() { f64::MAX } else { excess.min(f64::MAX) })
            .fold(f64::MIN, f64::max)
    });
    FieldArea { tone, outlines: LevelSet::of(&worst, f64::MIN_POSITIVE).outlines }
}

/// A map's bands, each of which covers all the worse ones too, and the curves between them.
struct MapShapes {
    areas: Vec<FieldArea>,
    major_curves: Vec<Segment>,
    minor_curves: Vec<Segment>,
}

impl MapShapes {
    fn trace(signed_heights: &SampleGrid<f64>, levels: &Levels) -> Self {
        let bands = levels.inner().len() + 1;
        let everywhere = LevelSet::of(signed_heights, f64::MIN).outlines;
        let areas = vec![FieldArea { tone: Tone::of_band(0, bands), outlines: everywhere }];
        let mut shapes = Self { areas, major_curves: Vec::new(), minor_curves: Vec::new() };
        for (index, level) in levels.inner().iter().enumerate() {
            let LevelSet { outlines, curve } = LevelSet::of(signed_heights, *level);
            shapes.areas.push(FieldArea { tone: Tone::of_band(index + 1, bands), outlines });
            let curves = if is_major(index) { &mut shapes.major_curves } else { &mut shapes.minor_curves };
            curves.extend(curve);
        }
        shapes
    }
}
