//! Samples the objective along one parameter.

use super::minima;
use crate::jobs::{Bits, Request};
use crate::objective::{Plane, PlaneBasis, Problem, Terms};
use crate::plot::{ChartContext, Interval, Point};
use std::hash::Hash;
use std::sync::Arc;

const SAMPLES: usize = 401;
/// The samples, and those that narrowing down a few minima takes.
const TYPICAL_EVALUATIONS: f64 = 500.0;

pub struct SliceCurve {
    /// From left to right.
    pub points: Vec<Point>,
    /// The same points, with gaps at poles and where the constraints are broken.
    pub feasible: Vec<Point>,
    pub minima: Vec<Point>,
}

impl SliceCurve {
    /// The curve through the present point; until it is ready, an earlier one along the same parameter.
    pub fn of(context: &ChartContext, parameter: usize, range: Interval) -> Option<Arc<Self>> {
        let mut anchor = context.focused().row.theta.to_vec();
        anchor[parameter] = 0.0;
        context.cache.slices.get_or_stand_in(SliceRequest {
            problem: context.problem().clone(),
            terms: context.terms(),
            parameter,
            anchor: Bits(anchor),
            range,
        })
    }

    /// Linear between the samples, and None beyond them.
    pub fn height_at(&self, x: f64) -> Option<f64> {
        let right = self.points.partition_point(|[sample_x, _]| *sample_x < x);
        let left = right.checked_sub(1)?;
        let [x0, y0] = self.points[left];
        let [x1, y1] = *self.points.get(right)?;
        Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0))
    }
}

/// The objective over `range` of `parameter`.
#[derive(Hash)]
pub struct SliceRequest {
    problem: Arc<Problem>,
    terms: Terms,
    parameter: usize,
    /// Where the other parameters are held. The one that varies is 0, so that it does not affect the hash.
    anchor: Bits<Vec<f64>>,
    range: Interval,
}

impl Request for SliceRequest {
    type Output = Arc<SliceCurve>;

    fn cost(&self) -> f64 {
        let cost = Plane::cost(&self.problem);
        cost.making + TYPICAL_EVALUATIONS * cost.point
    }

    fn compute(self) -> Arc<SliceCurve> {
        let mut objective = SliceObjective::new(&self.problem, self.terms, &self.anchor, self.parameter);
        let mut points = Vec::with_capacity(SAMPLES);
        let mut feasible = Vec::with_capacity(SAMPLES);
        for index in 0..SAMPLES {
            let x = self.range.at(index as f64 / (SAMPLES - 1) as f64);
            let sample = objective.at(x);
            points.push([x, sample.height]);
            feasible.push([x, sample.feasible_height()]);
        }
        let minima = minima::find(&self.problem, &feasible, |x| objective.at(x).feasible_height());
        break_at_poles(&mut feasible);
        Arc::new(SliceCurve { points, feasible, minima })
    }

    fn subject(&self) -> impl Hash {
        (&self.problem, self.parameter)
    }
}

/// The objective as a function of one parameter.
struct SliceObjective<'a> {
    problem: &'a Problem,
    /// With the same parameter on both axes, it is a line.
    plane: Plane,
}

struct SliceSample {
    height: f64,
    /// Equalities do not count, since no sample would meet them.
    is_feasible: bool,
}

impl<'a> SliceObjective<'a> {
    fn new(problem: &'a Arc<Problem>, terms: Terms, anchor: &[f64], parameter: usize) -> Self {
        let line = PlaneBasis::Parameters { anchor: anchor.to_vec(), axes: [parameter, parameter] };
        Self { problem, plane: Plane::new(problem, terms, Arc::new(line)) }
    }

    fn at(&mut self, x: f64) -> SliceSample {
        let height = self.plane.at([x, x]);
        let mut excesses = self.plane.excesses().zip(&self.problem.constraints);
        let is_feasible = excesses.all(|(excess, constraint)| constraint.equality || excess <= 0.0);
        SliceSample { height, is_feasible }
    }
}

impl SliceSample {
    fn feasible_height(&self) -> f64 {
        if self.is_feasible { self.height } else { f64::NAN }
    }
}

/// Leaves a gap where the curve leaps against its direction on both sides, as 1/x does at 0.
fn break_at_poles(points: &mut [Point]) {
    for index in 1..points.len() - 2 {
        let before = rise(points[index - 1], points[index]);
        let leap = rise(points[index], points[index + 1]);
        let after = rise(points[index + 1], points[index + 2]);
        let is_against_both = before * leap < 0.0 && after * leap < 0.0;
        if is_against_both && leap.abs() > before.abs().max(after.abs()) {
            points[index][1] = f64::NAN;
        }
    }
}

/// How much higher the second point is than the first.
pub fn rise([_, from]: Point, [_, to]: Point) -> f64 {
    to - from
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(function: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut points = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5].map(|x| [x, function(x)]);
        break_at_poles(&mut points);
        points.iter().filter(|[_, y]| y.is_nan()).map(|[x, _]| *x).collect()
    }

    #[test]
    fn a_hyperbola_is_broken_at_its_pole() {
        assert_eq!(gaps(|x| 1.0 / x), [-0.5]);
    }

    #[test]
    fn a_steep_but_steady_rise_is_not_broken() {
        assert!(gaps(|x| (3.0 * x).tanh()).is_empty());
    }

    #[test]
    fn heights_are_known_only_between_samples() {
        let curve =
            SliceCurve { points: vec![[0.0, 1.0], [2.0, 5.0]], feasible: Vec::new(), minima: Vec::new() };
        assert_eq!(curve.height_at(0.5), Some(2.0));
        assert_eq!(curve.height_at(-1.0), None);
        assert_eq!(curve.height_at(3.0), None);
    }
}
