//! The loss and the learning rate against time.

use super::axis::{extent, padded};
use super::{Axis, Chart, ChartContext, Clock, Ink, Point, Shape, Trace, trail};
use crate::descent::Series;
use crate::message::Message;
use crate::msg;
use crate::setup::View;

const STRETCHES: u64 = 400;

/// Runs with different batches are compared by the rows that they have seen.
fn clock(stage: &ChartContext) -> Clock {
    let batching = |trace: &Trace| trace.plan.tuning(0).batching.map(|batching| batching.size);
    let uneven = stage.runs.iter().any(|trace| batching(trace) != batching(&stage.runs[0]));
    stage.camera.clock.unwrap_or(if uneven { Clock::Rows } else { Clock::Steps })
}

impl ChartContext<'_> {
    pub fn next_clock(&self) -> Clock {
        Clock::ALL[(clock(self) as usize + 1) % Clock::ALL.len()]
    }
}

fn time(clock: Clock, trace: &Trace, t: u64) -> f64 {
    match clock {
        Clock::Steps => t as f64,
        Clock::Epochs => trace.plan.seen_at(t) as f64 / trace.plan.epoch_length() as f64,
        Clock::Rows => trace.plan.seen_at(t) as f64,
    }
}

fn series(stage: &ChartContext, trace: &Trace, series: Series) -> Vec<Point> {
    let (clock, stretches) =
        (clock(stage), STRETCHES * stage.camera.magnification(View::Loss).clamp(1.0, 8.0) as u64);
    trace
        .history
        .outline(series, trace.row.t, stretches)
        .into_iter()
        .map(|(t, value)| [time(clock, trace, t), value])
        .collect()
}

/// An axis that grows in round leaps, so that it is mostly still.
fn time_axis(stage: &ChartContext) -> Axis {
    let (clock, focused) = (clock(stage), stage.focused());
    let latest = stage
        .runs
        .iter()
        .chain(&stage.ghosts)
        .map(|trace| time(clock, trace, trace.row.t))
        .fold(time(clock, &focused, 10), f64::max);
    let below = crate::message::number::round_below(latest);
    let end = if below == latest { latest } else { crate::message::number::round_below(2.5 * below) };
    Axis {
        whole: clock != Clock::Epochs,
        ..Axis::linear([0.0, end], Message::new(format!("axis-{}", clock.name())))
    }
}

fn value_axis(stage: &ChartContext, values: &[f64], label: Message, usually_log: bool) -> Axis {
    let ([low, high], positive) =
        (extent(values.iter().copied()), extent(values.iter().copied().filter(|value| *value > 0.0)));
    if stage.camera.log.unwrap_or(usually_log && low >= 0.0) && positive[0] <= positive[1] {
        return Axis::logarithmic(
            [positive[0].max(1e-16 * values[0].abs()).min(positive[1]), positive[1]],
            label,
        );
    }
    Axis::linear(padded([if low > 0.0 && usually_log { 0.0 } else { low }, high], 0.04), label)
}

fn framed(stage: &ChartContext, view: View, title: Message, y: Axis) -> Chart {
    let mut chart =
        Chart::new(title, stage.camera.look(view, 0, time_axis(stage)), stage.camera.look(view, 1, y));
    chart.notes.extend(chart.y.log.then(|| msg!("chart-log")));
    chart
}

pub fn loss(stage: &ChartContext) -> Chart {
    let (problem, focused) = (stage.problem(), stage.focused());
    let full: Vec<(usize, Vec<Point>)> =
        stage.back_to_front().map(|(run, trace)| (run, series(stage, &trace, Series::FullLoss))).collect();
    let noisy = if focused.plan.has_batches() && stage.runs.len() == 1 {
        series(stage, &focused, Series::Loss)
    } else {
        Vec::new()
    };
    let mut values: Vec<f64> = full.iter().flat_map(|(_, points)| points).map(|point| point[1]).collect();
    // A lucky batch can have next to no loss, which must not stretch a logarithmic axis.
    let [lowest, highest] = extent(values.iter().copied());
    values.extend(noisy.iter().map(|point| point[1].max(0.1 * lowest)));
    let wide = lowest >= 0.0 && highest > 30.0 * lowest;
    let title = msg!("chart-time", quantity = trail::quantity(problem));
    let y = match value_axis(stage, &values, problem.symbol().into(), wide) {
        axis if !axis.log && lowest >= 0.0 => Axis::linear([0.0, axis.high], axis.label),
        axis => axis,
    };
    let mut chart = framed(stage, View::Loss, title, y);
    stage.ghosts.iter().for_each(|ghost| chart.dashes(series(stage, ghost, Series::FullLoss), Ink::Faint));
    if !noisy.is_empty() {
        chart.line(noisy, Ink::Faint);
        chart.explain(Shape::Line, Ink::Run(0), msg!("legend-full-loss"));
        chart.explain(Shape::Line, Ink::Faint, msg!("legend-batch-loss"));
    }
    draw_runs(&mut chart, stage, full);
    chart
}

pub fn rate(stage: &ChartContext) -> Chart {
    let rates: Vec<(usize, Vec<Point>)> =
        stage.back_to_front().map(|(run, trace)| (run, series(stage, &trace, Series::Rate))).collect();
    let (focused, clock, end) = (stage.focused(), clock(stage), time_axis(stage).high);
    let tuning = focused.plan.tuning(focused.row.t);
    let steps = (end / time(clock, &focused, 1000) * 1000.0) as u64;
    let later =
        (focused.row.t..=steps).step_by((steps / 200 + 1) as usize).filter(|_| tuning.line_search.is_none());
    let planned: Vec<Point> = later.map(|t| [time(clock, &focused, t), tuning.rate_at(t)]).collect();
    let values: Vec<f64> = rates
        .iter()
        .flat_map(|(_, points)| points)
        .chain(&planned)
        .map(|point| point[1])
        .chain([0.0])
        .collect();
    let mut chart =
        framed(stage, View::Rate, msg!("chart-rate"), value_axis(stage, &values, "γ".into(), false));
    chart.legend.extend(planned.first().map(|_| (Shape::Dashes, Ink::Faint, msg!("legend-planned"))));
    chart.dashes(planned, Ink::Faint);
    draw_runs(&mut chart, stage, rates);
    chart
}

fn draw_runs(chart: &mut Chart, stage: &ChartContext, runs: Vec<(usize, Vec<Point>)>) {
    for (run, points) in runs {
        if points.len() <= 21 && stage.runs.len() == 1 {
            points.iter().for_each(|point| chart.mark(*point, Shape::Visited, Ink::Run(run)));
        }
        points.last().into_iter().for_each(|last| _ = chart.pin(*last, Shape::Present(run), Ink::Run(run)));
        chart.line(points, Ink::Run(run));
    }
    if stage.runs.len() > 1 {
        chart.legend.clear();
        trail::ranking(chart, stage);
    }
}
