//! The part of parameter space worth showing, found by scouting ahead once.

use super::ChartContext;
use super::axis::{extent, padded};
use crate::descent::constraint::project;
use crate::descent::diagnosis::{LeastSquares, settle};
use crate::descent::{History, Plan, Row, Stepper};
use crate::jobs::Request;
use crate::objective::Evaluator;
use crate::real::{distance, length, values};
use std::sync::Arc;

/// The extent of some points, along each parameter and in loss.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub theta: Vec<[f64; 2]>,
    pub loss: [f64; 2],
}

impl Bounds {
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut bounds = Self { theta: Vec::new(), loss: extent([]) };
        rows.for_each(|row| bounds.include(row.theta, row.full_loss.unwrap_or(f64::NAN)));
        bounds
    }

    fn include(&mut self, theta: &[f64], loss: f64) {
        self.theta.resize(theta.len(), extent([]));
        for (range, value) in self.theta.iter_mut().zip(theta).chain([(&mut self.loss, &loss)]) {
            *range = extent([range[0], range[1], *value]);
        }
    }
}

pub struct Frame {
    pub bounds: Bounds,
    pub minimum: Option<Vec<f64>>,
}

#[derive(Hash)]
pub struct FrameRequest {
    plans: Vec<Arc<Plan>>,
}

impl Request for FrameRequest {
    type Output = Arc<Frame>;

    fn cost(&self) -> f64 {
        let scouting = |plan: &Arc<Plan>| 3.0 * scouting_steps(plan) as f64 * plan.step_cost(0);
        self.plans.iter().map(scouting).sum::<f64>() + self.plans[0].problem.curvature_cost()
    }

    fn compute(self) -> Arc<Frame> {
        Arc::new(Frame::scout(&self.plans))
    }
}

impl Frame {
    pub fn of(stage: &ChartContext) -> Option<Arc<Self>> {
        let comparable = |plan: &&Arc<Plan>| super::trail::same_space(&plan.problem, stage.problem());
        let mut plans: Vec<Arc<Plan>> = stage.framing.iter().filter(comparable).cloned().collect();
        if plans.is_empty() {
            plans.push(stage.focused().plan.clone());
        }
        stage.cache.frames.get(FrameRequest { plans })
    }

    fn scout(plans: &[Arc<Plan>]) -> Self {
        let (first, paths) = (&plans[0], plans.iter().map(useful_path).collect::<Vec<_>>());
        let (problem, terms, start) = (&first.problem, first.tuning(0).terms, values(&first.start));
        let rest = |path: &History| settle(first, terms, path.last()?.theta, scouting_steps(first));
        let direct = LeastSquares::of(problem, &terms).map(|answer| (answer.theta, answer.loss));
        let minimum = direct.or_else(|| paths.iter().find_map(rest));
        // A path that runs off for ever is followed for its first steps only.
        let stride = paths[0].row(1).map_or(0.0, |row| distance(row.theta, &start));
        let reach =
            minimum.as_ref().map_or((8.0 * stride).max(4.0 * (1.0 + length(&start))), |(theta, _)| {
                let ends = paths.iter().filter_map(|path| Some(distance(path.last()?.theta, &start)));
                4.0 * ends.fold(distance(theta, &start).max(stride), f64::max)
            });
        let mut bounds = Bounds::of(
            paths
                .iter()
                .flat_map(|path| path.rows_from(0).take_while(|row| distance(row.theta, &start) <= reach)),
        );
        bounds.include(&start, f64::NAN);
        minimum.iter().for_each(|(theta, loss)| bounds.include(theta, *loss));
        include_constraints(first, &mut bounds);
        Self { bounds, minimum: minimum.map(|(theta, _)| theta) }
    }

    /// The range to show along `parameter`. `centred` gives both walls of a valley the same room.
    pub fn range(&self, stage: &ChartContext, parameter: usize, centred: bool) -> [f64; 2] {
        let [low, high] = self.bounds.theta[parameter];
        if let Some(fitted) = stage.camera.fitted.as_ref().and_then(|bounds| bounds.theta.get(parameter)) {
            return padded(
                extent(fitted.iter().copied().chain(self.minimum.as_ref().map(|theta| theta[parameter]))),
                0.1,
            );
        }
        let middle = 0.5 * (low + high);
        let lowest = self.minimum.as_ref().map_or(middle, |theta| theta[parameter]);
        let centre = if centred { lowest } else { 0.5 * (lowest + middle) };
        let widest = self.bounds.theta.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
        let least = match stage.problem().fit() {
            _ if widest == 0.0 => 1.0 + 0.5 * centre.abs(),
            None => 0.2 * widest,
            Some(_) => 1e-9 * widest,
        };
        let half = 1.35 * (centre - low).max(high - centre).max(least);
        [centre - half, centre + half]
    }
}

fn scouting_steps(plan: &Plan) -> u64 {
    (2e8 / plan.step_cost(0)).clamp(4.0, 400.0) as u64
}

/// The run's first rows, up to its best one: what follows that is divergence or noise.
fn useful_path(plan: &Arc<Plan>) -> History {
    let (mut history, mut best) = (History::default(), (f64::INFINITY, 0));
    let Ok(mut stepper) = Stepper::<f64>::start(plan) else { return history };
    // Newton's method may well climb, and that is worth seeing.
    let seeks_any_rest = matches!(plan.tuning(0).optimizer, crate::descent::optimizer::Optimizer::Newton(_));
    loop {
        let row = stepper.row();
        history.push(&row);
        let merit =
            if seeks_any_rest { row.residual } else { row.full_loss.map(|loss| plan.problem.sign() * loss) };
        best = merit.filter(|merit| *merit < best.0).map_or(best, |merit| (merit, row.t));
        if row.t == scouting_steps(plan)
            || row.residual.is_some_and(|slope| slope < 1e-6)
            || stepper.advance().is_err()
        {
            break;
        }
    }
    history.truncate(best.1 + 1);
    history
}

/// Takes in the far sides of a small feasible region, so that a disc is seen whole.
fn include_constraints(plan: &Plan, bounds: &mut Bounds) {
    if plan.problem.constraints.is_empty() || plan.problem.size() > 3 {
        return;
    }
    let (start, mut evaluator) = (values(&plan.start), Evaluator::new(&plan.problem));
    let reach = 20.0 * bounds.theta.iter().map(|[low, high]| high - low).fold(1.0, f64::max);
    for (parameter, sign) in (0..start.len()).flat_map(|parameter| [(parameter, -1.0), (parameter, 1.0)]) {
        let mut far = start.clone();
        far[parameter] += sign * reach;
        if project(&mut evaluator, &mut far, None).is_some() && distance(&far, &start) < 0.3 * reach {
            bounds.include(&far, f64::NAN);
        }
    }
}
