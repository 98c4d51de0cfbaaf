//! The objective over a window of two parameters: heights, level curves, constraints and minima.

use super::frame::Frame;
use super::grid::{Grid, position};
use super::{Axis, ChartContext, Field, Point, Tone, axis};
use crate::cancel;
use crate::descent::Plan;
use crate::descent::diagnosis::{LeastSquares, settle};
use crate::jobs::{Bits, Request, RequestKey};
use crate::message::text::subscripted;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{Plane, Terms};
use crate::real::{distance, values};
use crate::setup::View;
use ndarray::Array2;
use rayon::prelude::*;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const FINE: [usize; 2] = [160, 80];
const COARSE: [usize; 2] = [32, 20];
const LEVELS: usize = 9;

pub struct Landscape {
    pub key: RequestKey,
    pub heights: Grid<f64>,
    /// The range of the heights, short of any pole.
    pub extent: [f64; 2],
    pub field: Field,
    /// Every third level curve, then the others.
    pub curves: [Arc<Vec<[Point; 2]>>; 2],
    pub boundaries: Arc<Vec<[Point; 2]>>,
    pub minima: Vec<Point>,
}

/// Which plane, and which part of it.
#[derive(Clone)]
pub struct PlaneWindow {
    plan: Arc<Plan>,
    terms: Terms,
    anchor: Vec<f64>,
    pub axes: [usize; 2],
    pub x: Axis,
    pub y: Axis,
    pub equal_scales: bool,
}

/// Tuning changes the plan but not the landscape, so only its problem counts.
impl Hash for PlaneWindow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.plan.problem, self.terms, self.axes).hash(state);
        (Bits(&self.anchor), Bits(self.x.range()), Bits(self.y.range())).hash(state);
    }
}

#[derive(Hash)]
pub struct LandscapeRequest {
    window: PlaneWindow,
    /// Columns and rows.
    size: [usize; 2],
}

impl Request for LandscapeRequest {
    type Output = Arc<Landscape>;

    fn cost(&self) -> f64 {
        let (making, point) = Plane::costs(&self.window.plan.problem);
        making + (self.size[0] * self.size[1]) as f64 * (point + 150.0)
    }

    fn compute(self) -> Arc<Landscape> {
        Arc::new(self.window.survey(self.size, RequestKey::of(&self)))
    }

    fn subject(&self) -> impl Hash {
        (&self.window.plan.problem, self.window.axes)
    }
}

impl PlaneWindow {
    pub fn new(stage: &ChartContext, frame: &Frame, aspect: f64) -> Self {
        let (plan, axes) = (stage.focused().plan, stage.camera.axes);
        let [mut x, mut y] = axes.map(|index| {
            Axis::linear(frame.range(stage, index, false), subscripted(&plan.problem.names[index]))
        });
        let equal_scales = axis::equalise(&mut x, &mut y, aspect);
        let (x, y) = (stage.camera.look(View::Contour, 0, x), stage.camera.look(View::Contour, 1, y));
        let mut anchor =
            stage.camera.anchor.clone().or(frame.minimum.clone()).unwrap_or_else(|| values(&plan.start));
        axes.iter().for_each(|index| anchor[*index] = 0.0);
        Self { plan: plan.clone(), terms: stage.terms(), anchor, axes, x, y, equal_scales }
    }

    /// The fine landscape; until it is ready, a coarse one or an earlier one.
    pub fn landscape(&self, stage: &ChartContext) -> Option<Arc<Landscape>> {
        let landscapes = &stage.cache.landscapes;
        let fine = landscapes.get(LandscapeRequest { window: self.clone(), size: FINE });
        fine.or_else(|| landscapes.get_or_stand_in(LandscapeRequest { window: self.clone(), size: COARSE }))
    }

    pub fn notes(&self) -> Vec<Message> {
        let problem = &self.plan.problem;
        let others = (0..problem.size()).filter(|index| !self.axes.contains(index));
        let held = others.map(|index| {
            format!("{} = {}", subscripted(&problem.names[index]), number::significant(self.anchor[index], 3))
        });
        let slice = (problem.size() > 2).then(|| msg!("chart-slice-at", values = Message::list(held)));
        let sample = Plane::sample_size(problem)
            .map(|size| msg!("chart-sample", size = size, rows = problem.row_count()));
        sample.into_iter().chain(slice).collect()
    }

    fn survey(&self, size: [usize; 2], key: RequestKey) -> Landscape {
        let token = cancel::current();
        let (problem, window) = (&self.plan.problem, [self.x.range(), self.y.range()]);
        let (plane, depth) = (
            Plane::new(problem, self.terms, ndarray::aview1(&self.anchor), self.axes),
            1 + problem.constraints.len(),
        );
        let line = |row: usize| {
            let (mut plane, mut numbers) = (plane.clone(), Vec::with_capacity(depth * size[0]));
            for column in 0..size[0] {
                token.checkpoint();
                numbers.push(plane.at(position(window, size, [column as f64, row as f64])));
                numbers.extend(plane.excesses());
            }
            numbers
        };
        let lines: Vec<Vec<f64>> = if Plane::costs(problem).1 > 300.0 {
            (0..size[1]).into_par_iter().map(line).collect()
        } else {
            (0..size[1]).map(line).collect()
        };

        let layer = |at: usize| Grid {
            window,
            values: Array2::from_shape_fn((size[1], size[0]), |(row, column)| {
                lines[row][column * depth + at]
            }),
        };
        let (heights, excesses): (Grid<f64>, Vec<Grid<f64>>) = (layer(0), (1..depth).map(layer).collect());
        let mut lowered = heights.map(|height| problem.sign() * height);
        let sorted = sorted(&lowered);
        let (levels, ends) = (levels(&sorted), extent_short_of_poles(&sorted));
        let mut tones = lowered.map(|height| tone(height, &levels));
        for (_, excess) in
            problem.constraints.iter().zip(&excesses).filter(|(constraint, _)| !constraint.equality)
        {
            ndarray::Zip::from(&mut tones.values).and(&excess.values).for_each(|tone, excess| match *tone {
                Tone::Height(height) if *excess > 0.0 || excess.is_nan() => *tone = Tone::Infeasible(height),
                _ => {}
            });
        }
        let inner = levels.get(1..levels.len().saturating_sub(1)).unwrap_or_default();
        let curves = [true, false].map(|major| {
            let chosen = inner.iter().enumerate().filter(|(index, _)| (index % 3 == 1) == major);
            Arc::new(chosen.flat_map(|(_, level)| lowered.level_curve(*level)).collect())
        });
        let boundaries = excesses.iter().flat_map(|excess| excess.level_curve(0.0)).collect();
        lowered.values.mapv_inplace(|height| if height.is_nan() { f64::INFINITY } else { height });
        let minima = if size == FINE { self.minima(&lowered) } else { Vec::new() };
        let field = Field {
            tones: Arc::new(tones),
            levels: inner.iter().map(|level| problem.sign() * level).collect(),
        };
        Landscape {
            key,
            extent: axis::extent(ends.map(|end| problem.sign() * end)),
            heights,
            field,
            curves,
            boundaries: Arc::new(boundaries),
            minima,
        }
    }

    /// True minima only: the grid suggests places, and a descent from each confirms it.
    fn minima(&self, lowered: &Grid<f64>) -> Vec<Point> {
        let (problem, [a, b]) = (&self.plan.problem, self.axes);
        if let Some(answer) = LeastSquares::of(problem, &self.terms) {
            return answer.unique.then(|| [answer.theta[a], answer.theta[b]]).into_iter().collect();
        }
        let (mut found, mut starts): (Vec<Point>, _) = (Vec::new(), lowered.pits());
        starts.truncate(if problem.size() > 2 { 0 } else { (3e6 / problem.cost()).min(40.0) as usize });
        starts.extend(
            (problem.size() == 2 && !problem.constraints.is_empty())
                .then(|| [a, b].map(|index| values(&self.plan.start)[index])),
        );
        for start in starts {
            let mut theta = self.anchor.clone();
            [theta[a], theta[b]] = start;
            let reached = settle(&self.plan, self.terms, &theta, 200).map(|(theta, _)| [theta[a], theta[b]]);
            let apart = 0.01 * (self.x.high - self.x.low).min(self.y.high - self.y.low);
            found.extend(reached.filter(|point| found.iter().all(|known| distance(known, point) > apart)));
        }
        found
    }
}

fn sorted(heights: &Grid<f64>) -> Vec<f64> {
    let mut sorted: Vec<f64> = heights.values.iter().copied().filter(|height| height.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// An end that lies far beyond nearly all the other heights is cut back to them.
fn extent_short_of_poles(sorted: &[f64]) -> [f64; 2] {
    let Some(last) = sorted.len().checked_sub(1) else { return [0.0, 1.0] };
    let [low, high] = [last / 40, last - last / 40].map(|at| sorted[at]);
    let cut =
        |end: f64, near: f64| if low < high && (end - near).abs() > 8.0 * (high - low) { near } else { end };
    [cut(sorted[0], low), cut(sorted[last], high)]
}

/// The lowest value, round levels, and the highest value. Level k encloses (k/K)² of the ground,
/// which spaces a bowl's rings evenly and gives a narrow ravine curves of its own.
fn levels(sorted: &[f64]) -> Vec<f64> {
    let Some((&low, &high)) = sorted.first().zip(sorted.last()) else { return Vec::new() };
    let quantile =
        |k: usize| sorted[((k as f64 / (LEVELS as f64 + 0.5)).powi(2) * (sorted.len() - 1) as f64) as usize];
    let rounded = |k: usize| {
        let unit = 10f64.powf((0.5 * (quantile(k) - quantile(k - 1))).log10().floor());
        number::significant((quantile(k) / unit).round() * unit, 14).parse().unwrap_or(f64::NAN)
    };
    let mut levels: Vec<f64> = [low]
        .into_iter()
        .chain((1..=LEVELS).map(rounded).filter(|level| low < *level && *level < high))
        .chain([high])
        .collect();
    levels.dedup_by(|later, earlier| later <= earlier);
    levels
}

fn tone(height: f64, levels: &[f64]) -> Tone {
    match levels.partition_point(|level| *level <= height) {
        _ if !height.is_finite() => Tone::Undefined,
        above if above == 0 || levels.len() < 2 => Tone::Height(0.0),
        above if above == levels.len() => Tone::Height(1.0),
        above => {
            let within = (height - levels[above - 1]) / (levels[above] - levels[above - 1]);
            Tone::Height((((above - 1) as f64 + within) / (levels.len() - 1) as f64) as f32)
        }
    }
}
