//! Too many features to draw: the prediction for each row goes on the vertical axis.

use super::scatter::{HINGE_MARGIN, Scatter};
use super::{empty_chart, short_name};
use crate::msg;
use crate::objective::{Fit, Loss};
use crate::plot::{Axis, Chart, ChartContext, Ink, Interval, Point, Shape};

const PREDICTION_PADDING: f64 = 0.05;
const MIN_SCORE_REACH: f64 = 2.0;

/// Predicted against actual. The axes follow the targets alone, and so hold still.
pub fn chart(context: &ChartContext, fit: &Fit, scatter: &Scatter) -> Chart {
    let targets = scatter.x_range();
    let x = Axis::linear(targets, short_name(&fit.data.target));
    let y = Axis::linear(targets.including(0.0).padded(PREDICTION_PADDING), msg!("axis-predicted"));
    let mut chart = empty_chart(context, msg!("chart-predicted"), x, y);
    draw_forecast(&mut chart, context, scatter);
    let diagonal = vec![[targets.low, targets.low], [targets.high, targets.high]];
    chart.line(diagonal, Ink::Run(context.focus));
    chart.explain(Shape::Line, Ink::Run(context.focus), msg!("legend-perfect"));
    chart
}

/// A classifier's score for each row, whose sign is the class that it predicts. With several outputs it is
/// how far the true class is ahead. The held-out rows come after the others.
pub fn scores_chart(context: &ChartContext, fit: &Fit, scatter: &Scatter) -> Chart {
    let rows = scatter.x_range();
    let name =
        if fit.data.held_out().is_some() { msg!("axis-rows-held-out-last") } else { msg!("explain-row") };
    let x = Axis { whole: true, ..Axis::linear(rows, name) };
    let (title, label) = if fit.loss == Loss::Softmax {
        (msg!("chart-margins"), msg!("legend-margin"))
    } else {
        (msg!("chart-scores"), "h".into())
    };
    let mut chart = empty_chart(context, title, x, Axis::linear(score_range(scatter.y_range()), label));
    draw_forecast(&mut chart, context, scatter);
    if fit.loss == Loss::Hinge {
        chart.dashes(horizontal(rows, -HINGE_MARGIN), Ink::Plain);
        chart.dashes(horizontal(rows, HINGE_MARGIN), Ink::Plain);
        chart.explain(Shape::Dashes, Ink::Plain, msg!("legend-margin"));
    }
    chart.line(horizontal(rows, 0.0), Ink::Run(context.focus));
    chart
}

/// Where each row's prediction is headed.
fn draw_forecast(chart: &mut Chart, context: &ChartContext, scatter: &Scatter) {
    if let Some(forecast) = context.forecast()
        && let Some(end) = forecast.destination()
    {
        chart.dashed_segments(scatter.moves_to(end.theta), Ink::Forecast(context.focus));
    }
}

/// Symmetric about zero. It reaches to a power of two, and so seldom changes.
fn score_range(scores: Interval) -> Interval {
    let largest = scores.low.abs().max(scores.high.abs()).max(MIN_SCORE_REACH);
    let reach = largest.log2().ceil().exp2();
    Interval::new(-reach, reach)
}

fn horizontal(x: Interval, y: f64) -> Vec<Point> {
    vec![[x.low, y], [x.high, y]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_get_a_symmetric_range_that_reaches_a_power_of_two() {
        assert_eq!(score_range(Interval::new(-5.0, 1.0)), Interval::new(-8.0, 8.0));
        assert_eq!(score_range(Interval::new(0.0, 0.1)), Interval::new(-2.0, 2.0));
    }
}
