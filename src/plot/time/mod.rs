//! The loss, the learning rate and the gradient's length against time.

mod gradient;

use super::axis::{MAX_LINEAR_RATIO, MIN_LOG_SHARE};
use super::forecast::{Forecast, Outcome};
use super::{Axis, Chart, ChartContext, Ink, Interval, Layer, Point, Shape, TimeUnit, Trace, legend, losses};
use crate::descent::{Plan, Row, Series};
use crate::direction::Direction;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Evaluator;
use crate::setup::View;
pub use gradient::gradient_chart;

/// A long run is drawn as the extremes of so many stretches, and of more when it is zoomed.
const STRETCHES: u64 = 400;
const MAX_ZOOM_DETAIL: f64 = 8.0;
const MIN_STEPS_SHOWN: u64 = 10;
/// This times 1, 2 or 5 reaches the next such round number, and not the one after it.
const ROUND_LEAP: f64 = 2.5;
/// A lucky batch can have next to no loss. The axis follows it down to this share of the lowest full loss.
const MIN_BATCH_LOSS_SHARE: f64 = 0.1;
/// The axis follows a forecast that diverges up to this many times the highest loss so far.
const MAX_FORECAST_RISE: f64 = 10.0;
const MAX_WIDTHS_TO_ZERO: f64 = 0.5;
/// A longer run has no end to speak of.
const MAX_FITTED_LENGTH: u64 = 1 << 40;
const PADDING: f64 = 0.04;
const MAX_MARKED_POINTS: usize = 21;
/// On a longer axis the marks would run together.
const MAX_MARKED_TIME: f64 = 50.0;
const MAX_PLANNED_POINTS: u64 = 200;
/// The time that a step takes is averaged over so many, since an epoch's last batch may be short.
const STEPS_TO_AVERAGE: u64 = 1000;

impl ChartContext<'_> {
    /// The unit of time after the present one, going round.
    pub fn next_time_unit(&self) -> TimeUnit {
        Direction::Forward.cycle(TimeUnit::ALL, &self.time_unit())
    }

    /// By default, runs with different batches are compared by the rows that they have seen.
    fn time_unit(&self) -> TimeUnit {
        if let Some(chosen) = self.camera.time_unit {
            return chosen;
        }
        let batch_size = |trace: &Trace| trace.plan.tuning(0).batching.map(|batching| batching.size);
        let have_equal_batches = self.runs.iter().all(|trace| batch_size(trace) == batch_size(&self.runs[0]));
        if have_equal_batches { TimeUnit::Steps } else { TimeUnit::Rows }
    }
}

/// One run's values against time.
struct RunCurve {
    run: usize,
    points: Vec<Point>,
}

pub fn loss_chart(context: &ChartContext) -> Chart {
    let problem = context.problem();
    let curves = run_curves(context, View::Loss, Series::FullLoss);
    let forecasts = forecast_losses(context, &curves);
    let batch_losses = batch_losses(context);
    let title = msg!("chart-time", quantity = legend::objective_name(problem));
    let x = time_axis(context, &forecasts);
    let held_out =
        if problem.has_holdout() { run_curves(context, View::Loss, Series::HoldoutLoss) } else { Vec::new() };
    let y = loss_axis(
        context,
        &[values_of(&curves), values_of(&forecasts), values_of(&held_out)].concat(),
        &batch_losses,
    );

    let mut chart = empty_chart(context, View::Loss, title, x, y);
    for ghost in &context.ghosts {
        chart.dashes(series_points(context, View::Loss, ghost, Series::FullLoss), Ink::Ghost);
    }
    if problem.has_holdout() {
        chart.explain(Shape::Line, Ink::Run(0), msg!("legend-fitted"));
        chart.explain(Shape::Line, Ink::HeldOut, msg!("legend-held-out"));
        chart.explain(Shape::Minimum, Ink::HeldOut, msg!("legend-best-step"));
    } else if !batch_losses.is_empty() {
        chart.explain(Shape::Line, Ink::Run(0), msg!("legend-full-loss"));
    }
    if !batch_losses.is_empty() {
        chart.line(batch_losses, Ink::Faint);
        chart.explain(Shape::Line, Ink::Faint, msg!("legend-batch-loss"));
    }
    draw_forecasts(&mut chart, context, forecasts);
    if !context.ghosts.is_empty() {
        chart.explain(Shape::Dashes, Ink::Ghost, msg!("legend-ghost"));
    }
    draw_held_out(&mut chart, context, held_out);
    draw_runs(&mut chart, context, curves);
    chart
}

/// Each with its best step marked. A race has no colour to spare, and so dashes them.
fn draw_held_out(chart: &mut Chart, context: &ChartContext, curves: Vec<RunCurve>) {
    if context.is_race() && !curves.is_empty() {
        chart.notes.insert(0, msg!("chart-dashed-held-out"));
    }
    for RunCurve { run, points } in curves {
        let Trace { plan, row, .. } = context.runs[run];
        let ink = if context.is_race() { Ink::Run(run) } else { Ink::HeldOut };
        chart.layers.push(Layer::Line { points, ink, dashed: context.is_race() });
        if let Some(best) = row.best_holdout {
            let at = [time_at(context.time_unit(), plan, best.step), best.loss];
            chart.mark(at, Shape::Minimum, ink);
            chart.label(at, format!("t = {}", best.step), ink);
        }
    }
}

pub fn rate_chart(context: &ChartContext) -> Chart {
    let curves = run_curves(context, View::Rate, Series::Rate);
    let forecasts = forecast_rates(context);
    let x = time_axis(context, &forecasts);
    let planned = if context.forecast().is_some() { Vec::new() } else { planned_rates(context, x.high) };
    let y = rate_axis(context, [values_of(&curves), values_of(&forecasts)].concat(), &planned);

    let mut chart = empty_chart(context, View::Rate, msg!("chart-rate"), x, y);
    draw_forecasts(&mut chart, context, forecasts);
    chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-planned"));
    chart.dashes(planned, Ink::Faint);
    draw_runs(&mut chart, context, curves);
    chart
}

/// The time at step `t`.
fn time_at(unit: TimeUnit, plan: &Plan, t: u64) -> f64 {
    match unit {
        TimeUnit::Steps => t as f64,
        TimeUnit::Epochs => plan.seen_at(t) as f64 / plan.epoch_length() as f64,
        TimeUnit::Rows => plan.seen_at(t) as f64,
    }
}

fn series_points(context: &ChartContext, view: View, trace: &Trace, series: Series) -> Vec<Point> {
    let Trace { plan, history, row, .. } = *trace;
    let unit = context.time_unit();
    if let (Series::FullLoss, Some(stride)) = (series, losses::stride(plan, history, row.t)) {
        let earlier = (0..row.t).step_by(stride as usize).filter_map(|t| history.row(t));
        return loss_points(unit, plan, earlier.chain([row]));
    }
    let detail = context.camera.magnification(view).clamp(1.0, MAX_ZOOM_DETAIL) as u64;
    let outline = history.outline(series, row.t, STRETCHES * detail);
    outline.into_iter().map(|(t, value)| [time_at(unit, plan, t), value]).collect()
}

fn loss_points<'a>(unit: TimeUnit, plan: &Plan, rows: impl Iterator<Item = Row<'a>>) -> Vec<Point> {
    let mut evaluator = Evaluator::new(&plan.problem);
    rows.map(|row| [time_at(unit, plan, row.t), losses::full_loss(&mut evaluator, plan, &row)]).collect()
}

/// From back to front.
fn run_curves(context: &ChartContext, view: View, series: Series) -> Vec<RunCurve> {
    let runs = context.back_to_front();
    runs.map(|(run, trace)| RunCurve { run, points: series_points(context, view, &trace, series) }).collect()
}

/// Each goes on from the end of its run's curve.
fn forecast_losses(context: &ChartContext, curves: &[RunCurve]) -> Vec<RunCurve> {
    let forecasts = context.forecasts();
    let sizes = Interval::of(values_of(curves).into_iter().map(f64::abs));
    let mut foreseen = Vec::new();
    for curve in curves {
        let Some(forecast) = &forecasts[curve.run] else { continue };
        let mut points: Vec<Point> = curve.points.last().copied().into_iter().collect();
        points.extend(foreseen_losses(context.time_unit(), &context.runs[curve.run], forecast));
        if forecast.outcome == Outcome::Diverges
            && let Some(beyond) =
                points.iter().position(|[_, loss]| loss.abs() > MAX_FORECAST_RISE * sizes.high)
        {
            points.truncate(beyond + 1);
        }
        foreseen.push(RunCurve { run: curve.run, points });
    }
    foreseen
}

fn foreseen_losses(unit: TimeUnit, trace: &Trace, forecast: &Forecast) -> Vec<Point> {
    let plan = trace.plan;
    let stride = losses::stride(plan, trace.history, forecast.last);
    let is_wanted = |row: &Row| stride.map_or(row.full_loss.is_some(), |stride| row.t.is_multiple_of(stride));
    loss_points(unit, plan, forecast.rows().filter(is_wanted))
}

fn forecast_rates(context: &ChartContext) -> Vec<RunCurve> {
    let unit = context.time_unit();
    let forecasts = context.forecasts();
    let mut foreseen = Vec::new();
    for (run, trace) in context.back_to_front() {
        let Some(forecast) = &forecasts[run] else { continue };
        let rows = [trace.row].into_iter().chain(forecast.rows());
        foreseen.push(RunCurve {
            run,
            points: rows.map(|row| [time_at(unit, trace.plan, row.t), row.rate]).collect(),
        });
    }
    foreseen
}

/// The loss of each step's own batch. A race has no room for it.
fn batch_losses(context: &ChartContext) -> Vec<Point> {
    let focused = context.focused();
    if context.is_race() || !focused.plan.has_batches() {
        return Vec::new();
    }
    series_points(context, View::Loss, &focused, Series::Loss)
}

/// The schedule from the cursor to the end of the time axis. A line search has none.
fn planned_rates(context: &ChartContext, end: f64) -> Vec<Point> {
    let focused = context.focused();
    let tuning = focused.tuning();
    if tuning.line_search.is_some() {
        return Vec::new();
    }
    let unit = context.time_unit();
    let time_of_many_steps = time_at(unit, focused.plan, STEPS_TO_AVERAGE);
    let last_step = (end / time_of_many_steps * STEPS_TO_AVERAGE as f64) as u64;
    let stride = (last_step / MAX_PLANNED_POINTS + 1) as usize;
    let steps = (focused.row.t..=last_step).step_by(stride);
    steps.map(|t| [time_at(unit, focused.plan, t), tuning.rate_at(t)]).collect()
}

/// An axis that grows in round leaps, so that it is mostly still, but not past the run's end.
fn time_axis(context: &ChartContext, forecasts: &[RunCurve]) -> Axis {
    let unit = context.time_unit();
    let mut latest = time_at(unit, context.focused().plan, MIN_STEPS_SHOWN);
    for trace in context.runs.iter().chain(&context.ghosts) {
        latest = latest.max(time_at(unit, trace.plan, trace.row.t));
    }
    for [time, _] in forecasts.iter().filter_map(|forecast| forecast.points.last()) {
        latest = latest.max(*time);
    }
    let mut end = round_above(latest);
    let plan = context.focused().plan;
    if plan.length() < MAX_FITTED_LENGTH && latest <= time_at(unit, plan, plan.length()) {
        end = end.min(time_at(unit, plan, plan.length()));
    }
    let label = Message::new(format!("axis-{}", unit.name()));
    Axis { whole: unit != TimeUnit::Epochs, ..Axis::linear([0.0, end], label) }
}

/// The smallest of …, 1, 2, 5, 10, … that is not below `value`.
fn round_above(value: f64) -> f64 {
    let below = number::round_below(value);
    if below == value { value } else { number::round_below(ROUND_LEAP * below) }
}

fn values_of(curves: &[RunCurve]) -> Vec<f64> {
    curves.iter().flat_map(|curve| &curve.points).map(|[_, value]| *value).collect()
}

/// Logarithmic by default if the losses span a wide range. A linear one begins at zero, if that is near.
fn loss_axis(context: &ChartContext, losses: &[f64], batch_losses: &[Point]) -> Axis {
    let label = context.problem().symbol();
    let mut values = losses.to_vec();
    let full = Interval::of(values.iter().copied());
    values.extend(batch_losses.iter().map(|[_, loss]| loss.max(MIN_BATCH_LOSS_SHARE * full.low)));
    let mut range = Interval::of(values.iter().copied());

    let is_wide = full.low >= 0.0 && full.high > MAX_LINEAR_RATIO * full.low;
    if context.camera.log.unwrap_or(is_wide)
        && let Some(positive) = logarithmic_range(&values)
    {
        return Axis::logarithmic(positive, label);
    }
    if is_wide && range.low > 0.0 {
        range.low = 0.0;
    }
    let padded = Axis::linear(range.padded(PADDING), label);
    // Zero is left out where it would flatten all that happens.
    let is_near_zero = full.low <= MAX_WIDTHS_TO_ZERO * full.width() || full.width() == 0.0;
    if full.low >= 0.0 && is_near_zero { Axis::linear([0.0, padded.high], padded.label) } else { padded }
}

/// Linear from zero by default.
fn rate_axis(context: &ChartContext, mut values: Vec<f64>, planned: &[Point]) -> Axis {
    values.extend(planned.iter().map(|[_, rate]| *rate));
    if context.camera.log == Some(true)
        && let Some(positive) = logarithmic_range(&values)
    {
        return Axis::logarithmic(positive, "γ");
    }
    Axis::linear(Interval::of(values).including(0.0).padded(PADDING), "γ")
}

/// The range of the positive `values`, short of rounding error. None if there are none.
fn logarithmic_range(values: &[f64]) -> Option<Interval> {
    let positive = Interval::of(values.iter().copied().filter(|value| *value > 0.0));
    if positive.is_empty() {
        return None;
    }
    let noise = MIN_LOG_SHARE * values[0].abs();
    Some(Interval::new(positive.low.max(noise).min(positive.high), positive.high))
}

/// A chart with what the camera sees of time and of `y`.
fn empty_chart(context: &ChartContext, view: View, title: Message, x: Axis, y: Axis) -> Chart {
    let camera = context.camera;
    let mut chart = Chart::new(title, camera.visible_x(view, x), camera.visible_y(view, y));
    if chart.y.log {
        chart.notes.push(msg!("chart-log"));
    }
    chart
}

fn draw_forecasts(chart: &mut Chart, context: &ChartContext, forecasts: Vec<RunCurve>) {
    for RunCurve { run, points } in forecasts {
        chart.dashes(points, Ink::Forecast(run));
    }
    legend::explain_forecast(chart, context);
}

fn draw_runs(chart: &mut Chart, context: &ChartContext, curves: Vec<RunCurve>) {
    for RunCurve { run, points } in curves {
        let ink = Ink::Run(run);
        if chart.x.width() <= MAX_MARKED_TIME && points.len() <= MAX_MARKED_POINTS && !context.is_race() {
            for point in &points {
                chart.mark(*point, Shape::Visited, ink);
            }
        }
        if let Some(last) = points.last() {
            chart.mark_or_point_to(*last, Shape::Present(run), ink);
        }
        chart.line(points, ink);
    }
    if context.is_race() {
        legend::replace_with_ranking(chart, context);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;

    #[test]
    fn the_time_axis_ends_on_one_two_or_five() {
        assert_eq!([10.0, 11.0, 21.0, 51.0].map(round_above), [10.0, 20.0, 50.0, 100.0]);
    }

    #[test]
    fn the_loss_turns_logarithmic_once_it_has_fallen_thirtyfold() {
        // Each step divides the loss by 4.
        let is_log_at = |t| ChartFixture::new("function=x^2 start=1 lr=0.25", t).chart(View::Loss).y.log;
        assert!(!is_log_at(2));
        assert!(is_log_at(3));
    }

    #[test]
    fn a_logarithmic_range_leaves_out_zero_and_rounding_error() {
        assert_eq!(logarithmic_range(&[1.0, 1e-30, 0.0]), Some(Interval::new(1e-16, 1.0)));
        assert_eq!(logarithmic_range(&[0.0, -1.0]), None);
    }

    #[test]
    fn runs_with_different_batches_are_timed_in_rows() {
        let fixture = ChartFixture::new("generate=line lr=0.01 vs=\"batch=4\"", 0);
        assert_eq!(fixture.context().time_unit(), TimeUnit::Rows);
    }
}
