//! The objective against one parameter, through the present point.

use super::axis::{extent, padded};
use super::frame::Frame;
use super::{Axis, Chart, ChartContext, Ink, Point, Shape, trail};
use crate::descent::Row;
use crate::jobs::{Bits, NotInKey, Request};
use crate::message::text::subscripted;
use crate::msg;
use crate::objective::{Plane, Problem, Terms};
use crate::setup::View;
use std::hash::Hash;
use std::sync::Arc;

const SAMPLES: usize = 401;

pub struct Curve {
    points: Vec<Point>,
    /// The same points, with gaps where the constraints are broken.
    feasible: Vec<Point>,
    minima: Vec<Point>,
}

pub fn chart(stage: &ChartContext) -> Chart {
    let (problem, row, index) = (stage.problem(), stage.focused().row, stage.camera.axes[0]);
    let name = subscripted(&problem.names[index]);
    let title = msg!("chart-slice", quantity = trail::quantity(problem), parameter = &name);
    let Some(frame) = Frame::of(stage) else { return trail::waiting(title) };
    let x = stage.camera.look(View::Slice, 0, Axis::linear(frame.range(stage, index, true), name));
    let Some(curve) = curve(stage, &x) else { return trail::waiting(title) };
    let y = Axis::linear(heights(stage, &frame, &curve), problem.symbol());
    let mut chart = Chart::new(title, x, y);
    chart.notes.extend(
        Plane::sample_size(problem).map(|size| msg!("chart-sample", size = size, rows = problem.row_count())),
    );
    chart.notes.extend((problem.size() > 1).then(|| msg!("chart-slice-through")));
    if !problem.constraints.is_empty() {
        chart.dashes(curve.points.clone(), Ink::Faint);
    }
    chart.line(curve.feasible.clone(), Ink::Plain);
    // A batch's own loss lies off the curve of the whole data, so its rows are put on the curve.
    let place = |row: &Row| {
        [
            row.theta[index],
            row.full_loss.unwrap_or_else(|| curve.height_at(row.theta[index]).unwrap_or(row.loss)),
        ]
    };
    let (here, slope) = (place(&row), row.gradient[index]);
    let reach = 0.22 / (1.0 / (chart.x.high - chart.x.low)).hypot(0.6 * slope / (chart.y.high - chart.y.low));
    trail::paths(&mut chart, stage, &place);
    chart.line([-reach, reach].map(|run| [here[0] + run, here[1] + slope * run]).to_vec(), Ink::Gradient);
    curve.minima.iter().for_each(|point| chart.mark(*point, Shape::Minimum, Ink::Minimum));
    chart.explain(Shape::Line, Ink::Gradient, msg!("legend-tangent"));
    if !curve.minima.is_empty() {
        chart.explain(Shape::Minimum, Ink::Minimum, trail::best_word(problem));
    }
    if !problem.constraints.is_empty() {
        chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-infeasible"));
    }
    trail::heads(&mut chart, stage, &place);
    chart
}

fn curve(stage: &ChartContext, x: &Axis) -> Option<Arc<Curve>> {
    let index = stage.camera.axes[0];
    let mut anchor = stage.focused().row.theta.to_vec();
    anchor[index] = 0.0;
    stage.cache.curves.get_or_stand_in(CurveRequest {
        problem: stage.problem().clone(),
        terms: stage.terms(),
        index,
        anchor: Bits(anchor),
        range: Bits(x.range()),
        x: NotInKey(x.clone()),
    })
}

/// The objective along parameter `index`, with the others held at `anchor`.
#[derive(Hash)]
pub struct CurveRequest {
    problem: Arc<Problem>,
    terms: Terms,
    index: usize,
    anchor: Bits<Vec<f64>>,
    range: Bits<[f64; 2]>,
    x: NotInKey<Axis>,
}

impl Request for CurveRequest {
    type Output = Arc<Curve>;

    fn cost(&self) -> f64 {
        let (making, point) = Plane::costs(&self.problem);
        making + 500.0 * point
    }

    fn subject(&self) -> impl Hash {
        (&self.problem, self.index)
    }

    fn compute(self) -> Arc<Curve> {
        let Self { problem, terms, index, anchor, x, .. } = self;
        let mut plane = Plane::new(&problem, terms, ndarray::aview1(&anchor), [index; 2]);
        let mut sample = |at: f64| {
            let height = plane.at([at; 2]);
            let allowed = plane
                .excesses()
                .zip(&problem.constraints)
                .all(|(excess, constraint)| constraint.equality || excess <= 0.0);
            ([at, height], [at, if allowed { height } else { f64::NAN }])
        };
        let (points, mut feasible): (Vec<Point>, Vec<Point>) =
            (0..SAMPLES).map(|at| sample(x.value(at as f64 / (SAMPLES - 1) as f64))).unzip();
        let mut lowered = |at: f64| {
            Some(problem.sign() * sample(at).1[1]).filter(|height| !height.is_nan()).unwrap_or(f64::INFINITY)
        };
        let dips = feasible.windows(3).filter(|three| {
            is_dip([0, 1, 2].map(|at| problem.sign() * three[at][1]), !problem.constraints.is_empty())
        });
        let bottoms: Vec<Point> = dips.take(40).filter_map(|three| bottom(three, &mut lowered)).collect();
        let minima = bottoms.into_iter().map(|[at, height]| [at, problem.sign() * height]).collect();
        break_at_poles(&mut feasible);
        Arc::new(Curve { points, feasible, minima })
    }
}

/// Where a constraint ends the curve, its last point can be the lowest.
fn is_dip([left, middle, right]: [f64; 3], walled: bool) -> bool {
    (left > middle || walled && left.is_nan() && right > middle)
        && (right >= middle || walled && right.is_nan())
}

/// Narrows a dip by thirds. One that keeps falling is a pole.
fn bottom(three: &[Point], lowered: &mut impl FnMut(f64) -> f64) -> Option<Point> {
    let (mut low, mut high, sampled) = (three[0][0], three[2][0], lowered(three[1][0]));
    let mut best = [three[1][0], sampled];
    for _ in 0..24 {
        let [left, right] = [low + (high - low) / 3.0, high - (high - low) / 3.0].map(|at| [at, lowered(at)]);
        best = [best, left, right].into_iter().min_by(|a, b| a[1].total_cmp(&b[1]))?;
        if best[0] < right[0] { high = right[0] } else { low = left[0] }
    }
    let [shallowest, deepest] = extent(three.iter().map(|point| point[1]));
    (sampled - best[1] <= 2.0 * (deepest - shallowest)).then_some(best)
}

/// Leaves a gap where the curve leaps against its direction on both sides, as 1/x does at 0.
fn break_at_poles(points: &mut [Point]) {
    for at in 1..points.len() - 2 {
        let [before, leap, after] = [at - 1, at, at + 1].map(|from| points[from + 1][1] - points[from][1]);
        if before * leap < 0.0 && after * leap < 0.0 && leap.abs() > before.abs().max(after.abs()) {
            points[at][1] = f64::NAN;
        }
    }
}

impl Curve {
    fn height_at(&self, x: f64) -> Option<f64> {
        let after = self.points.partition_point(|point| point[0] < x);
        let ([x0, y0], [x1, y1]) = (*self.points.get(after.checked_sub(1)?)?, *self.points.get(after)?);
        Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0))
    }
}

/// A rounded top or bottom in the middle of five points. The tip of a pole curves the other way beside it.
fn is_hump(five: &[Point]) -> bool {
    let rises = [0, 1, 2, 3].map(|at| five[at + 1][1] - five[at][1]);
    rises[1] * rises[2] < 0.0 && rises[0].abs() >= rises[1].abs() && rises[3].abs() >= rises[2].abs()
}

/// The vertical range. With one parameter it follows the curve, short of poles and steep walls. With
/// more, the curve changes at each step and the axis must not.
fn heights(stage: &ChartContext, frame: &Frame, curve: &Curve) -> [f64; 2] {
    let (camera, mut sorted) = (
        stage.camera,
        curve.points.iter().map(|point| point[1]).filter(|y| y.is_finite()).collect::<Vec<_>>(),
    );
    sorted.sort_by(f64::total_cmp);
    let run = camera
        .fitted
        .as_ref()
        .map_or(frame.bounds.loss, |fitted| extent([fitted.loss, frame.bounds.loss].concat()));
    let usual = match sorted.len() {
        0 => run,
        _ if stage.problem().size() > 1 && run[0] < run[1] && camera.magnification(View::Slice) <= 1.0 => {
            [run[0], run[1] + 0.2 * (run[1] - run[0])]
        }
        count => {
            let humps = curve.points.windows(5).filter(|five| is_hump(five)).map(|five| five[2][1]);
            let body = extent([sorted[count / 8], sorted[count / 2]].into_iter().chain(humps));
            let [low, high] = padded(
                if camera.magnification(View::Slice) > 1.0 { body } else { extent([body, run].concat()) },
                0.6,
            );
            [sorted[0].max(low), sorted[count - 1].min(high)]
        }
    };
    padded(usual, 0.04)
}
