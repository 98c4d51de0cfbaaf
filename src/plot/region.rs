//! The part of parameter space worth showing, found by scouting ahead once.

use super::grid::lerp;
use super::{ChartContext, Interval};
use crate::descent::constraint::project;
use crate::descent::diagnosis::{LeastSquares, Minimum, settle};
use crate::descent::optimizer::Optimizer;
use crate::descent::{History, Plan, Row, Stepper};
use crate::jobs::Request;
use crate::objective::Evaluator;
use crate::real::{distance, length, values};
use std::sync::Arc;

/// The work that scouting one run may take, in rough nanoseconds.
const SCOUTING_BUDGET: f64 = 2e8;
const MIN_SCOUTING_STEPS: f64 = 4.0;
const MAX_SCOUTING_STEPS: f64 = 400.0;
/// In steps of the run. It allows for the descent from a path's end to the minimum.
const COST_PER_SCOUTING_STEP: f64 = 3.0;
/// A run with a smaller residual has come to rest.
const RESTING_RESIDUAL: f64 = 1e-6;

/// A path is followed so many times as far from the start as its end, or the minimum, lies.
const REACH_FACTOR: f64 = 4.0;
/// With no minimum, a path is followed at least as far as so many of its first step.
const REACH_IN_FIRST_STEPS: f64 = 8.0;

/// As a share of all that the run gains.
const MIN_GAIN_AFTER_SADDLE: f64 = 0.1;
const MIN_SLOWDOWN_AT_SADDLE: f64 = 10.0;

const MAX_PARAMETERS_TO_PROBE: usize = 3;
/// How far from the start the feasible set is probed, in widths of the region.
const PROBE_DISTANCE: f64 = 20.0;
/// A probe that is projected back to within this share of its distance has met a near boundary.
const NEAR_BOUNDARY_SHARE: f64 = 0.3;

/// How much worse than the paths' best loss a slice's central minimum may be, as a share of their range.
const MAX_SHORTFALL: f64 = 0.25;
const FITTED_PADDING: f64 = 0.1;
/// How much further from its centre an axis reaches than the paths do.
const MARGIN_FACTOR: f64 = 1.35;
const PLANE_MARGIN_FACTOR: f64 = 1.22;
/// How far a map's centre lies from the middle of the paths, towards the minimum.
const PULL_OF_THE_MINIMUM: f64 = 0.3;
/// The chart widens by this factor whenever a run that diverges would leave it.
const WIDENING_LEAP: f64 = 3.0;
/// The least reach of an axis, as a share of the widest range. A function's variables are taken to have
/// like scales, but a model's parameters may differ by any factor.
const MIN_REACH_OF_A_VARIABLE: f64 = 0.2;
const MIN_REACH_OF_A_WEIGHT: f64 = 1e-9;

/// The extent of some points, along each parameter and in loss.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub theta: Vec<Interval>,
    pub loss: Interval,
}

impl Bounds {
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut bounds = Self { theta: Vec::new(), loss: Interval::EMPTY };
        for row in rows {
            bounds.include(row.theta, row.full_loss);
        }
        bounds
    }

    fn include(&mut self, theta: &[f64], loss: Option<f64>) {
        self.theta.resize(theta.len(), Interval::EMPTY);
        for (range, value) in self.theta.iter_mut().zip(theta) {
            *range = range.including(*value);
        }
        if let Some(loss) = loss {
            self.loss = self.loss.including(loss);
        }
    }

    fn mirror_through(&mut self, theta: &[f64]) {
        for (range, centre) in self.theta.iter_mut().zip(theta) {
            *range = range.including(2.0 * centre - range.low).including(2.0 * centre - range.high);
        }
    }

    /// The width of the widest parameter's range.
    fn max_width(&self) -> f64 {
        self.theta.iter().map(|range| range.width()).fold(0.0, f64::max)
    }
}

/// Where the runs will go. It is known before they get there, so the axes hold still while they play.
pub struct Region {
    pub bounds: Bounds,
    pub minimum: Option<Minimum>,
    /// The greatest length of the gradient on the way.
    pub steepest: f64,
}

impl Region {
    /// None while it is being computed.
    pub fn of(context: &ChartContext) -> Option<Arc<Self>> {
        let comparable = context.framing.iter().filter(|plan| context.shares_parameters_with(plan));
        let mut plans: Vec<Arc<Plan>> = comparable.cloned().collect();
        if plans.is_empty() {
            plans.push(context.focused().plan.clone());
        }
        context.cache.regions.get(RegionRequest { plans })
    }

    /// The range for a map along `parameter`, centred between the paths and the minimum.
    pub fn range(&self, context: &ChartContext, parameter: usize) -> Interval {
        let middle = self.bounds.theta[parameter].middle();
        let centre = lerp(middle, self.minimum_or_middle(parameter), PULL_OF_THE_MINIMUM);
        self.range_around(centre, PLANE_MARGIN_FACTOR, context, parameter)
    }

    /// The range for a surface, which is cropped to the paths, since walls beyond them would flatten all else.
    pub fn cropped_range(&self, context: &ChartContext, parameter: usize) -> Interval {
        self.range_around(self.bounds.theta[parameter].middle(), PLANE_MARGIN_FACTOR, context, parameter)
    }

    /// The range for a slice, centred on the minimum, so that both walls of a valley get the same room. If
    /// some run finds a much better place, it is centred on the paths.
    pub fn range_around_minimum(&self, context: &ChartContext, parameter: usize) -> Interval {
        let losses = self.bounds.loss;
        let best = if context.problem().maximize { losses.high } else { losses.low };
        let is_outdone = |minimum: &Minimum| (minimum.loss - best).abs() > MAX_SHORTFALL * losses.width();
        let centre = match &self.minimum {
            Some(minimum) if !is_outdone(minimum) => minimum.theta[parameter],
            _ => self.bounds.theta[parameter].middle(),
        };
        self.range_around(centre, MARGIN_FACTOR, context, parameter)
    }

    fn minimum_or_middle(&self, parameter: usize) -> f64 {
        match &self.minimum {
            Some(minimum) => minimum.theta[parameter],
            None => self.bounds.theta[parameter].middle(),
        }
    }

    fn range_around(&self, centre: f64, margin: f64, context: &ChartContext, parameter: usize) -> Interval {
        if let Some(fitted) = self.fitted_range(context, parameter) {
            return fitted;
        }
        let max_width = self.bounds.max_width();
        let min_reach = if max_width == 0.0 {
            1.0 + 0.5 * centre.abs()
        } else if context.problem().fit().is_some() {
            MIN_REACH_OF_A_WEIGHT * max_width
        } else {
            MIN_REACH_OF_A_VARIABLE * max_width
        };
        let Interval { low, high } = self.bounds.theta[parameter];
        let mut reach = margin * (centre - low).max(high - centre).max(min_reach);
        let focused = context.focused();
        let excess = (focused.row.theta[parameter] - centre).abs() / reach;
        if excess > 1.0 && !context.is_race() && focused.is_diverging() {
            reach *= WIDENING_LEAP.powf(excess.log(WIDENING_LEAP).ceil());
        }
        Interval::new(centre - reach, centre + reach)
    }

    /// The path and the minimum, if the viewer has asked to fit the path.
    fn fitted_range(&self, context: &ChartContext, parameter: usize) -> Option<Interval> {
        let fitted = context.camera.fitted.as_ref()?;
        let mut range = *fitted.theta.get(parameter)?;
        if let Some(minimum) = &self.minimum {
            range = range.including(minimum.theta[parameter]);
        }
        Some(range.padded(FITTED_PADDING))
    }
}

/// Takes the first steps of each plan, and looks for the minimum of the first.
#[derive(Hash)]
pub struct RegionRequest {
    /// At least one.
    plans: Vec<Arc<Plan>>,
}

impl Request for RegionRequest {
    type Output = Arc<Region>;

    fn cost(&self) -> f64 {
        let scouting: f64 = self.plans.iter().map(|plan| scouting_cost(plan)).sum();
        scouting + self.plans[0].problem.curvature_cost()
    }

    fn compute(self) -> Arc<Region> {
        let first = &self.plans[0];
        let start = values(&first.start);
        let paths: Vec<History> = self.plans.iter().map(useful_path).collect();
        let minimum = find_minimum(first, &paths);

        let reach = reach(&start, &paths, minimum.as_ref());
        let is_in_reach = |row: &Row| distance(row.theta, &start) <= reach;
        let mut bounds = Bounds::of(paths.iter().flat_map(|path| path.rows_from(0).take_while(is_in_reach)));
        bounds.include(&start, None);
        if let Some(minimum) = &minimum {
            bounds.include(&minimum.theta, Some(minimum.loss));
        }
        include_feasible_set(first, &mut bounds);
        let has_no_way_down = |end: &Row| minimum.is_none() && is_at_rest(end);
        if let Some(saddle) = saddle_on(&paths[0]).or(paths[0].last().filter(has_no_way_down)) {
            bounds.mirror_through(saddle.theta);
        }
        let steepest = Interval::of(paths[0].rows_from(0).map(|row| length(row.gradient))).high;
        Arc::new(Region { bounds, minimum, steepest })
    }
}

fn scouting_steps(plan: &Plan) -> u64 {
    (SCOUTING_BUDGET / plan.step_cost(0)).clamp(MIN_SCOUTING_STEPS, MAX_SCOUTING_STEPS) as u64
}

fn scouting_cost(plan: &Plan) -> f64 {
    COST_PER_SCOUTING_STEP * scouting_steps(plan) as f64 * plan.step_cost(0)
}

/// The run's first rows, up to its best one: what follows that is divergence or noise.
fn useful_path(plan: &Arc<Plan>) -> History {
    let mut history = History::default();
    let Ok(mut stepper) = Stepper::<f64>::start(plan) else { return history };
    let last_step = scouting_steps(plan);
    let mut best_merit = f64::INFINITY;
    let mut best_step = 0;
    loop {
        let row = stepper.row();
        history.push(&row);
        if let Some(merit) = merit(plan, &row)
            && merit < best_merit
        {
            best_merit = merit;
            best_step = row.t;
        }
        if row.t == last_step || is_at_rest(&row) {
            break;
        }
        if stepper.advance().is_err() {
            break;
        }
    }
    history.truncate(best_step + 1);
    history
}

fn is_at_rest(row: &Row) -> bool {
    row.residual.is_some_and(|residual| residual < RESTING_RESIDUAL)
}

/// Lower is better. Newton's method seeks any stationary point, and its climb to one is worth seeing.
fn merit(plan: &Plan, row: &Row) -> Option<f64> {
    if matches!(plan.tuning(0).optimizer, Optimizer::Newton(_)) {
        return row.residual;
    }
    row.full_loss.map(|loss| plan.problem.sign() * loss)
}

/// The direct answer if there is one; or else where a descent from the end of a path comes to rest.
fn find_minimum(plan: &Plan, paths: &[History]) -> Option<Minimum> {
    let terms = plan.tuning(0).terms;
    if let Some(answer) = LeastSquares::of(&plan.problem, &terms) {
        return Some(Minimum { theta: answer.theta, loss: answer.loss });
    }
    for end in paths.iter().filter_map(History::last) {
        if let Some(minimum) = settle(plan, terms, end.theta.into(), scouting_steps(plan)) {
            return Some(minimum);
        }
    }
    None
}

/// Where a path in several parameters nearly stops, and then goes on to a much better loss. The chart needs
/// all sides of such a point to show why.
fn saddle_on(path: &History) -> Option<Row<'_>> {
    let rows: Vec<Row> = path.rows_from(0).collect();
    let [first, .., last] = &rows[..] else { return None };
    if first.theta.len() < 2 || rows.iter().any(|row| row.residual.is_none()) {
        return None;
    }
    let residual = |row: &Row| row.residual.unwrap_or_default();
    let has_far_to_go =
        |row: &&Row| (row.loss - last.loss) / (first.loss - last.loss) > MIN_GAIN_AFTER_SADDLE;
    let slowest = rows.iter().filter(has_far_to_go).min_by(|a, b| residual(a).total_cmp(&residual(b)))?;
    let (before, after) = rows.split_at(slowest.t as usize);
    let is_much_faster = |row: &Row| residual(row) > MIN_SLOWDOWN_AT_SADDLE * residual(slowest);
    (before.iter().any(is_much_faster) && after.iter().any(is_much_faster)).then_some(*slowest)
}

/// How far from the start the paths are followed.
fn reach(start: &[f64], paths: &[History], minimum: Option<&Minimum>) -> f64 {
    let first_step = paths[0].row(1).map_or(0.0, |row| distance(row.theta, start));
    let Some(minimum) = minimum else {
        // A path that runs off for ever is followed for its first steps only.
        return (REACH_IN_FIRST_STEPS * first_step).max(REACH_FACTOR * (1.0 + length(start)));
    };
    let mut furthest = distance(&minimum.theta, start).max(first_step);
    for end in paths.iter().filter_map(History::last) {
        furthest = furthest.max(distance(end.theta, start));
    }
    REACH_FACTOR * furthest
}

/// Takes in the far sides of a small feasible set, so that a disc is seen whole. They are found by
/// projecting distant points onto it.
fn include_feasible_set(plan: &Plan, bounds: &mut Bounds) {
    if plan.problem.constraints.is_empty() || plan.problem.size() > MAX_PARAMETERS_TO_PROBE {
        return;
    }
    let start = values(&plan.start);
    let mut evaluator = Evaluator::new(&plan.problem);
    let probe_distance = PROBE_DISTANCE * bounds.max_width().max(1.0);
    for parameter in 0..start.len() {
        for offset in [-probe_distance, probe_distance] {
            let mut probe = start.clone();
            probe[parameter] += offset;
            let was_projected = project(&mut evaluator, &mut probe, None).is_some();
            if was_projected && distance(&probe, &start) < NEAR_BOUNDARY_SHARE * probe_distance {
                bounds.include(&probe, None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn region(settings: &str) -> Arc<Region> {
        RegionRequest { plans: scene(settings).plans.to_vec() }.compute()
    }

    #[test]
    fn a_diverging_run_is_framed_by_its_start_and_the_minimum() {
        let range = region("function=(x-1)^2 start=3 lr=1.5").bounds.theta[0];
        assert!((range.low - 1.0).abs() < 1e-6);
        assert_eq!(range.high, 3.0);
    }

    #[test]
    fn an_endless_slope_is_followed_for_eight_steps() {
        let region = region("function=x start=0 lr=1");
        assert_eq!(region.bounds.theta, [Interval::new(-8.0, 0.0)]);
        assert!(region.minimum.is_none());
    }

    #[test]
    fn a_feasible_disc_is_seen_whole() {
        let region = region("function=(x-2)^2+y^2 start=0,0 lr=0.1 subject-to=x^2+y^2<=1");
        for range in &region.bounds.theta {
            assert!((range.width() - 2.0).abs() < 1e-3, "{range:?}");
        }
    }
}
