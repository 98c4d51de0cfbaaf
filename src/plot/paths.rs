//! What every chart of parameter space shows: ghosts, paths, present points and the landing mark.
//!
//! Each chart passes its own `place`, which says where a row lies on it.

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
/// In unit coordinates.
const MIN_MARK_DISTANCE: f64 = 0.045;

/// Draws the ghosts, and then each run's path up to the cursor.
pub fn draw(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    for ghost in &context.ghosts {
        if context.shares_parameters_with(ghost.plan) {
            draw_ghost(chart, path_points(ghost, place));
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
        if !context.is_race() {
            mark_early_steps(chart, &points, trace.row.t, Ink::Run(run));
        }
        chart.line(points, Ink::Run(run));
    }
}

/// Marks where the next step lands and where each run stands.
pub fn mark_positions(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    if let Some(next) = context.next_row() {
        chart.mark_or_point_to(place(&next), Shape::Landing, Ink::Landing);
    }
    for (run, trace) in drawable_runs(context) {
        let position = place(&trace.row);
        let marked_at = chart.mark_or_point_to(position, Shape::Present(run), Ink::Run(run));
        if run == context.focus && !chart.contains(position) {
            chart.alert = Some(msg!("chart-out-of-view", t = trace.row.t));
        }
        if !context.is_race() {
            chart.label(marked_at, trace.row.t.to_string(), Ink::Run(run));
        }
    }
}

pub fn mark_minima(chart: &mut Chart, minima: &[Point]) {
    for minimum in minima {
        chart.mark(*minimum, Shape::Minimum, Ink::Minimum);
    }
}

/// The runs that have the chart's parameters, from back to front.
fn drawable_runs<'a>(context: &ChartContext<'a>) -> impl Iterator<Item = (usize, Trace<'a>)> {
    context.back_to_front().filter(|(_, trace)| context.shares_parameters_with(trace.plan))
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

/// Ends a path with the step that leaves the chart for good. Its ever wider swings would only paint over
/// the rest.
fn cut_after_leaving(chart: &Chart, points: &mut Vec<Point>) {
    let last_in_view = points.iter().rposition(|point| chart.contains(*point)).unwrap_or(0);
    let first_beyond = last_in_view + 1;
    points.truncate(first_beyond + 1);
}

/// The step at `cursor` gets its number from `mark_positions`.
fn mark_early_steps(chart: &mut Chart, points: &[Point], cursor: u64, ink: Ink) {
    for t in steps_to_mark(chart, points) {
        chart.mark(points[t], Shape::Visited, ink);
        if t < MAX_NUMBERED_STEPS && (t as u64) < cursor {
            chart.label(points[t], t.to_string(), ink);
        }
    }
}

/// The early steps that are in view, and far enough apart to be told from each other.
fn steps_to_mark(chart: &Chart, points: &[Point]) -> Vec<usize> {
    let mut steps: Vec<usize> = Vec::new();
    for (t, point) in points.iter().enumerate().take(MAX_MARKED_STEPS) {
        if !chart.contains(*point) {
            continue;
        }
        let unit = chart.unit(*point);
        let is_apart = |other: &usize| distance(&unit, &chart.unit(points[*other])) > MIN_MARK_DISTANCE;
        if steps.iter().all(is_apart) {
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
