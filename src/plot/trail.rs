//! What every chart of parameter space shows: ghosts, paths, present points and the landing mark.

use super::{Chart, ChartContext, Ink, Point, Shape, Trace};
use crate::descent::diagnosis::Status;
use crate::descent::{Row, Stop};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Problem;
use crate::real::distance;

/// Whether a point of one problem is a point of the other. Standardizing changes what θ means.
pub fn same_space(a: &Problem, b: &Problem) -> bool {
    let scaled = |problem: &Problem| problem.fit().map(|fit| fit.data.scaling.is_some());
    a.names == b.names && scaled(a) == scaled(b)
}

/// Draws the paths, with `place` turning a row into a point.
pub fn paths(chart: &mut Chart, stage: &ChartContext, place: &impl Fn(&Row) -> Point) {
    let points = |trace: &Trace| trace.history.path(trace.row.t).map(|row| place(&row)).collect::<Vec<_>>();
    for ghost in stage.ghosts.iter().filter(|ghost| same_space(&ghost.plan.problem, stage.problem())) {
        let points = points(ghost);
        spaced(chart, &points).into_iter().for_each(|(_, point)| chart.mark(point, Shape::Ghost, Ink::Faint));
        chart.dashes(points, Ink::Faint);
    }
    for (run, trace) in
        stage.back_to_front().filter(|(_, trace)| same_space(&trace.plan.problem, stage.problem()))
    {
        let mut points = points(&trace);
        // On a curve, a noisy path would scribble over everything that it has crossed.
        if chart.field.is_none() && chart.framed && trace.plan.has_batches() && points.len() > 60 {
            chart.line(points.split_off(points.len() - 8), Ink::Run(run));
            continue;
        }
        // Once it has left for good, its ever wider swings would only paint over the rest.
        if is_diverging(&trace) {
            let last_seen = points.iter().rposition(|point| chart.contains(*point));
            points.truncate(last_seen.unwrap_or(0) + 2);
        }
        if stage.runs.len() == 1 {
            for (t, point) in spaced(chart, &points) {
                chart.mark(point, Shape::Visited, Ink::Run(run));
                if t < 10 && (t as u64) < trace.row.t {
                    chart.label(point, t.to_string(), Ink::Run(run));
                }
            }
        }
        chart.line(points, Ink::Run(run));
    }
}

fn is_diverging(trace: &Trace) -> bool {
    Status::at(trace.plan, trace.history, trace.row.t) == Status::Diverging
}

/// The early points that are far enough apart to be told from each other.
fn spaced(chart: &Chart, points: &[Point]) -> Vec<(usize, Point)> {
    let mut kept: Vec<(usize, Point)> = Vec::new();
    for (t, point) in points.iter().enumerate().take(60).filter(|(_, point)| chart.contains(**point)) {
        if kept.iter().all(|(_, other)| distance(&chart.unit(*point), &chart.unit(*other)) > 0.045) {
            kept.push((t, *point));
        }
    }
    kept
}

/// Marks where the next step lands and where each run stands, and begins the legend.
pub fn heads(chart: &mut Chart, stage: &ChartContext, place: &impl Fn(&Row) -> Point) {
    if let Some(next) = stage.next() {
        chart.pin(place(&next), Shape::Landing, Ink::Landing);
    }
    for (run, trace) in
        stage.back_to_front().filter(|(_, trace)| same_space(&trace.plan.problem, stage.problem()))
    {
        let at = chart.pin(place(&trace.row), Shape::Present(run), Ink::Run(run));
        if run == stage.focus && !chart.contains(place(&trace.row)) {
            chart.alert = Some(msg!("chart-out-of-view", t = trace.row.t));
        }
        if stage.runs.len() == 1 {
            chart.label(at, trace.row.t.to_string(), Ink::Run(run));
        }
    }
    let own = std::mem::take(&mut chart.legend);
    if stage.runs.len() > 1 {
        return ranking(chart, stage);
    }
    chart.explain(Shape::Present(0), Ink::Run(0), msg!("legend-now"));
    if !stage.hidden {
        chart.explain(Shape::Landing, Ink::Landing, msg!("legend-next"));
    }
    chart.legend.extend(own);
    if !stage.ghosts.is_empty() {
        chart.explain(Shape::Ghost, Ink::Faint, msg!("legend-ghost"));
    }
}

/// The legend of a race: best first, by the latest loss on all the data.
pub fn ranking(chart: &mut Chart, stage: &ChartContext) {
    let loss = |trace: &Trace| {
        trace
            .history
            .measured(trace.plan, trace.row.t)
            .next()
            .and_then(|row| row.full_loss)
            .unwrap_or(trace.row.loss)
    };
    let mut order: Vec<(usize, f64)> = stage.runs.iter().map(loss).enumerate().collect();
    order.sort_by(|a, b| (stage.problem().sign() * a.1).total_cmp(&(stage.problem().sign() * b.1)));
    // Different losses are different quantities, and have no ranking.
    let kind = |trace: &Trace| trace.plan.problem.fit().map(|fit| fit.loss);
    let comparable = stage.runs.iter().all(|trace| kind(trace) == kind(&stage.runs[0]));
    if !comparable {
        order.sort_by_key(|(run, _)| *run);
    }
    for (place, (run, loss)) in order.into_iter().enumerate() {
        let value: Message = match loss.abs() > 1e90 {
            true => Stop::Diverged.word(),
            false if is_diverging(&stage.runs[run]) => Status::Diverging.word(),
            false => format!("{}={}", stage.problem().symbol(), number::significant(loss, 3)).into(),
        };
        let name = if comparable {
            format!("{}. {}", place + 1, stage.runs[run].label)
        } else {
            stage.runs[run].label.to_owned()
        };
        chart.explain(Shape::Present(run), Ink::Run(run), msg!("legend-run", name = name, value = value));
    }
}

pub fn best_word(problem: &Problem) -> Message {
    if problem.maximize { msg!("legend-maximum") } else { msg!("legend-minimum") }
}

/// The objective's name in a title.
pub fn quantity(problem: &Problem) -> Message {
    if problem.fit().is_some() { msg!("chart-loss-word") } else { problem.symbol().into() }
}

/// A chart with nothing in it yet.
pub fn waiting(title: Message) -> Chart {
    let axis = || super::Axis::linear([0.0, 1.0], "");
    Chart { framed: false, alert: Some(msg!("chart-computing")), ..Chart::new(title, axis(), axis()) }
}
