//! What every chart of parameter space shows: ghosts, forecasts, paths, present points and the landing mark.
//!
//! Each chart passes its own `place`, which says where a row lies on it.

use super::forecast::{Forecast, Outcome};
use super::{Chart, ChartContext, Ink, Point, Shape, Trace};
use crate::descent::Row;
use crate::msg;
use crate::real::distance;

/// On a curve, a longer path with batches would scribble over all that it has crossed, and so only its
/// tail is drawn.
const MAX_WHOLE_NOISY_PATH: usize = 60;
const NOISY_TAIL: usize = 8;
const MAX_MARKED_STEPS: usize = 60;
const MAX_NUMBERED_STEPS: usize = 10;
/// With more runs, the steps have no marks and no numbers.
const MAX_RUNS_WITH_STEPS: usize = 2;
/// Convergence is looked for among so many of a run's first rows.
const MAX_COUNTED_STEPS: usize = 2_000;

// In unit coordinates.
const MIN_MARK_DISTANCE: f64 = 0.025;
/// A landing mark that is nearer would be under the run's own.
const MIN_LANDING_DISTANCE: f64 = 0.004;
/// A forecast that has crossed the chart this often has shown what it has to show.
const MAX_FORECAST_LENGTH: f64 = 40.0;

/// Draws the ghosts, the forecasts, and then each run's path up to the cursor.
pub fn draw(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    for ghost in &context.ghosts {
        if context.has_ground_for(ghost.plan) {
            draw_ghost(chart, path_points(ghost, place));
        }
    }
    let forecasts = context.forecasts();
    for (run, _) in drawable_runs(context) {
        if let Some(forecast) = &forecasts[run] {
            draw_forecast(chart, context, run, forecast, place);
        }
    }
    for (run, trace) in drawable_runs(context) {
        let mut points = path_points(&trace, place);
        let is_on_a_curve = chart.has_axes && chart.field.is_none();
        if is_on_a_curve && trace.plan.has_batches() && points.len() > MAX_WHOLE_NOISY_PATH {
            let tail = points.split_off(points.len() - NOISY_TAIL);
            chart.line(tail, Ink::Run(run));
            continue;
        }
        if trace.is_diverging() {
            cut_after_leaving(chart, &mut points);
        }
        if has_marked_steps(context, &trace) {
            mark_early_steps(chart, &points, trace.row.t, Ink::Run(run));
        }
        chart.line(points, Ink::Run(run));
    }
}

/// Marks where the next step lands and where each run stands.
pub fn mark_positions(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    mark_landing(chart, context, place);
    for (run, _) in drawable_runs(context) {
        mark_position(chart, context, run, place);
    }
}

/// A race has no colour to spare for it.
pub fn mark_landing(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    let Some(next) = context.next_row() else { return };
    let step_length = distance(&chart.unit(place(&context.focused().row)), &chart.unit(place(&next)));
    if !context.is_race() && step_length > MIN_LANDING_DISTANCE {
        chart.mark_or_point_to(place(&next), Shape::Landing, Ink::Landing);
    }
}

/// A run alone has its step beside it. In a race, one that has converged has the steps that it took.
pub fn mark_position(chart: &mut Chart, context: &ChartContext, run: usize, place: &impl Fn(&Row) -> Point) {
    let trace = context.runs[run];
    let position = place(&trace.row);
    let marked_at = chart.mark_or_point_to(position, Shape::Present(run), Ink::Run(run));
    if run == context.focus && !chart.contains(position) {
        chart.alert = Some(msg!("chart-out-of-view", t = trace.row.t));
    }
    if !context.is_race() {
        chart.label(marked_at, trace.row.t.to_string(), Ink::Run(run));
    } else if let Some(steps) = steps_to_converge(&trace) {
        chart.label(marked_at, format!("t = {steps}"), Ink::Run(run));
    }
}

/// None unless the run is converged at its cursor.
fn steps_to_converge(trace: &Trace) -> Option<u64> {
    if !trace.plan.has_converged(&trace.row) {
        return None;
    }
    let mut rows = trace.history.scalars_from(0).take(MAX_COUNTED_STEPS);
    rows.find(|row| trace.plan.has_converged(row)).map(|row| row.t)
}

/// The runs that have the chart's parameters, from back to front.
fn drawable_runs<'a>(context: &ChartContext<'a>) -> impl Iterator<Item = (usize, Trace<'a>)> {
    context.back_to_front().filter(|(_, trace)| context.has_ground_for(trace.plan))
}

fn has_marked_steps(context: &ChartContext, trace: &Trace) -> bool {
    !context.is_race() || (context.runs.len() <= MAX_RUNS_WITH_STEPS && !trace.plan.has_batches())
}

fn path_points(trace: &Trace, place: &impl Fn(&Row) -> Point) -> Vec<Point> {
    trace.history.path(trace.row.t).map(|row| place(&row)).collect()
}

fn draw_ghost(chart: &mut Chart, points: Vec<Point>) {
    for t in steps_to_mark(chart, &points) {
        chart.mark(points[t], Shape::Ghost, Ink::Ghost);
    }
    chart.dashes(points, Ink::Ghost);
}

pub fn draw_forecast(
    chart: &mut Chart,
    context: &ChartContext,
    run: usize,
    forecast: &Forecast,
    place: &impl Fn(&Row) -> Point,
) {
    let trace = context.runs[run];
    let mut points = vec![place(&trace.row)];
    let mut length = 0.0;
    for row in forecast.rows() {
        let point = place(&row);
        if let Some([from, to]) = chart.clipped([points[points.len() - 1], point]) {
            length += distance(&from, &to);
        }
        points.push(point);
        if length > MAX_FORECAST_LENGTH {
            break;
        }
    }
    if forecast.outcome == Outcome::Diverges {
        cut_after_leaving(chart, &mut points);
    }
    if has_marked_steps(context, &trace) && !trace.plan.has_batches() {
        // Each is judged by its own step alone, so that the marks stay put as the run moves.
        for pair in points.windows(2).take(MAX_MARKED_STEPS) {
            if distance(&chart.unit(pair[0]), &chart.unit(pair[1])) > MIN_MARK_DISTANCE {
                chart.mark(pair[1], Shape::Foreseen, Ink::Forecast(run));
            }
        }
    }
    if let (Outcome::Unfinished { .. }, Some(end)) = (forecast.outcome, forecast.destination()) {
        chart.mark(place(&end), Shape::Foreseen, Ink::Forecast(run));
    }
    chart.dashes(points, Ink::Forecast(run));
}

/// Ends a path with the step that leaves the chart for good. Its ever wider swings would only paint over
/// the rest.
fn cut_after_leaving(chart: &Chart, points: &mut Vec<Point>) {
    let last_in_view = points.iter().rposition(|point| chart.contains(*point)).unwrap_or(0);
    let first_beyond = last_in_view + 1;
    points.truncate(first_beyond + 1);
}

/// The step at `cursor` gets its number from `mark_position`.
fn mark_early_steps(chart: &mut Chart, points: &[Point], cursor: u64, ink: Ink) {
    for t in steps_to_mark(chart, points) {
        chart.mark(points[t], Shape::Visited, ink);
        if t < MAX_NUMBERED_STEPS && (t as u64) < cursor {
            chart.label(points[t], t.to_string(), ink);
        }
    }
}

/// The early steps that are in view, and apart from the step before and from every other mark. So between
/// two marks of a smooth path there is just one step.
fn steps_to_mark(chart: &Chart, points: &[Point]) -> Vec<usize> {
    let mut steps: Vec<usize> = Vec::new();
    for (t, point) in points.iter().enumerate().take(MAX_MARKED_STEPS) {
        let unit = chart.unit(*point);
        let is_apart = |other: usize| distance(&unit, &chart.unit(points[other])) > MIN_MARK_DISTANCE;
        if chart.contains(*point) && steps.iter().copied().chain(t.checked_sub(1)).all(is_apart) {
            steps.push(t);
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Axis;

    fn unit_chart() -> Chart {
        Chart::new("".into(), Axis::linear([0.0, 1.0], "x"), Axis::linear([0.0, 1.0], "y"))
    }

    #[test]
    fn crowded_steps_and_those_out_of_view_are_not_marked() {
        let points = [[0.1, 0.1], [0.11, 0.1], [5.0, 0.1], [0.9, 0.1]];
        assert_eq!(steps_to_mark(&unit_chart(), &points), [0, 3]);
    }

    #[test]
    fn a_diverging_path_ends_with_the_step_that_leaves_for_good() {
        let mut points = vec![[0.5, 0.5], [2.0, 0.5], [0.1, 0.5], [4.0, 0.5], [-8.0, 0.5]];
        cut_after_leaving(&unit_chart(), &mut points);
        assert_eq!(points.last(), Some(&[4.0, 0.5]));
    }
}
