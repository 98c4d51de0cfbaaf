//! One input: each model as a curve, with the residuals. A softmax has a curve for each class's probability.

use super::scatter::Scatter;
use super::{RunModel, empty_chart, short_name};
use crate::msg;
use crate::objective::{Fit, Loss, softmax};
use crate::plot::{Axis, Chart, ChartContext, Ink, Interval, Point, Shape};

/// The classes are at −1 and 1.
const CLASSIFIER_Y: Interval = Interval::new(-2.2, 2.2);
/// The rows lie just above 1.
const PROBABILITY_Y: Interval = Interval::new(-0.03, 1.2);
/// With fewer points, the horizontal axis takes in zero too.
const MIN_POINTS_WITHOUT_ORIGIN: usize = 5;
/// An axis takes in zero if that is nearer than so many of its widths.
const MAX_WIDTHS_TO_ZERO: f64 = 2.0;
const PADDING_AROUND_ZERO: f64 = 0.03;
const MAX_RESIDUALS: usize = 60;
const CURVE_SEGMENTS: u32 = 200;
/// In segments from the right end of its curve: the first run's mark, and each further run's after that.
const FIRST_MARK_OFFSET: usize = 4;
const MARK_SPACING: usize = 8;

pub fn chart(context: &ChartContext, fit: &Fit, scatter: &Scatter) -> Chart {
    let mut chart = empty_chart(context, msg!("chart-data"), x_axis(fit, scatter), y_axis(fit, scatter));
    if fit.loss == Loss::Softmax {
        draw_probabilities(&mut chart, context, fit);
        return chart;
    }
    chart.explain(Shape::Line, Ink::Run(context.focus), "h(x)");
    if fit.loss.classifies() {
        chart.dashes(vec![[chart.x.low, 0.0], [chart.x.high, 0.0]], Ink::Faint);
    } else if scatter.point_count() <= MAX_RESIDUALS && !context.is_race() {
        draw_residuals(&mut chart, scatter);
    }
    for model in RunModel::foreseen(context, fit, &context.forecasts()) {
        chart.dashes(model_curve(&model, &chart.x), Ink::Forecast(model.run));
    }
    for model in RunModel::all(context, fit) {
        draw_model(&mut chart, context, &model);
    }
    chart
}

fn x_axis(fit: &Fit, scatter: &Scatter) -> Axis {
    let mut range = scatter.x_range();
    if scatter.point_count() < MIN_POINTS_WITHOUT_ORIGIN {
        range = with_zero_if_near(range);
    }
    Axis::linear(range, short_name(&fit.data.input_names()[0]))
}

/// A model that starts at zero should be seen from its first step, unless that hides the data.
fn y_axis(fit: &Fit, scatter: &Scatter) -> Axis {
    if fit.loss == Loss::Softmax {
        return Axis::linear(PROBABILITY_Y, "p");
    }
    let range = if fit.loss.classifies() { CLASSIFIER_Y } else { with_zero_if_near(scatter.y_range()) };
    Axis::linear(range, short_name(&fit.data.target))
}

fn with_zero_if_near(range: Interval) -> Interval {
    let distance_to_zero = range.low.abs().min(range.high.abs());
    if distance_to_zero < MAX_WIDTHS_TO_ZERO * range.width() {
        range.including(0.0).padded(PADDING_AROUND_ZERO)
    } else {
        range
    }
}

fn draw_residuals(chart: &mut Chart, scatter: &Scatter) {
    let mut residuals = Vec::new();
    for point in scatter.points().filter(|point| !point.is_held_out) {
        let [x, target] = point.at;
        residuals.push([[x, target], [x, point.prediction]]);
    }
    chart.dashed_segments(residuals, Ink::Faint);
    chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-residual"));
}

/// In a race, each curve carries its run's mark near its right end.
fn draw_model(chart: &mut Chart, context: &ChartContext, model: &RunModel) {
    let run = model.run;
    let curve = model_curve(model, &chart.x);
    let mut from_the_right = curve.iter().rev().skip(FIRST_MARK_OFFSET + MARK_SPACING * run);
    let last_in_view = from_the_right.find(|point| chart.contains(**point)).copied();
    chart.line(curve, Ink::Run(run));
    match last_in_view {
        Some(point) if context.is_race() => chart.mark(point, Shape::Present(run), Ink::Run(run)),
        None if run == context.focus => chart.alert = Some(msg!("chart-model-out-of-view")),
        _ => {}
    }
}

/// Those of the run in focus.
fn draw_probabilities(chart: &mut Chart, context: &ChartContext, fit: &Fit) {
    let on_axis = points_along(&chart.x);
    let outputs = RunModel { run: context.focus, fit, theta: context.focused().row.theta }.predict(&on_axis);
    let probabilities: Vec<Vec<f64>> =
        outputs.rows().into_iter().map(|row| softmax::probabilities(&row.to_vec())).collect();
    for class in 0..outputs.ncols() {
        let curve = on_axis.iter().zip(&probabilities).map(|([x, _], of_classes)| [*x, of_classes[class]]);
        chart.line(curve.collect(), Ink::Class(class));
    }
}

fn points_along(axis: &Axis) -> Vec<Point> {
    let shares = (0..=CURVE_SEGMENTS).map(|index| f64::from(index) / f64::from(CURVE_SEGMENTS));
    shares.map(|share| [axis.value(share), 0.0]).collect()
}

fn model_curve(model: &RunModel, axis: &Axis) -> Vec<Point> {
    let on_axis = points_along(axis);
    let predictions = model.predict(&on_axis);
    on_axis.into_iter().zip(predictions).map(|([x, _], prediction)| [x, prediction]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_taken_in_unless_that_would_squash_the_data() {
        assert_eq!(with_zero_if_near(Interval::new(50.0, 100.0)), Interval::new(-3.0, 103.0));
        assert_eq!(with_zero_if_near(Interval::new(90.0, 100.0)), Interval::new(90.0, 100.0));
    }
}
