//! The objective against one parameter, through the present point.

mod curve;
mod heights;
mod minima;

use super::minima::MinimumMark;
use super::region::Region;
use super::{Axis, Chart, ChartContext, Ink, Point, Shape, legend, paths};
use crate::descent::Row;
use crate::message::text::subscripted;
use crate::msg;
use crate::objective::Problem;
use crate::setup::View;
use curve::SliceCurve;
pub use curve::SliceRequest;

/// How far the tangent reaches to each side, as a share of the chart's width.
const TANGENT_REACH: f64 = 0.12;
const MAX_SHARE_OFF_THE_CURVE: f64 = 0.002;
/// A typical chart's height over its width.
const HEIGHT_OVER_WIDTH: f64 = 0.6;

pub fn chart(context: &ChartContext) -> Chart {
    let problem = context.problem();
    let parameter = context.camera.axes[0];
    let name = subscripted(&problem.names[parameter]);
    let title = msg!("chart-slice", quantity = legend::objective_name(problem), parameter = &name);

    let Some(region) = Region::of(context) else { return Chart::waiting(title) };
    let default_x = Axis::linear(region.range_around_minimum(context, parameter), name);
    let x = context.camera.visible_x(View::Slice, default_x);
    let Some(curve) = SliceCurve::of(context, parameter, x.range()) else { return Chart::waiting(title) };
    let y = Axis::linear(heights::range(context, &region, &curve.points), problem.symbol());
    let tolerance = MAX_SHARE_OFF_THE_CURVE * y.width();
    let place = |row: &Row| place_on_curve(row, parameter, &curve, tolerance);

    let mut chart = Chart::new(title, x, y);
    draw_curve(&mut chart, problem, &curve);
    if !context.is_race() {
        let focused = context.focused();
        draw_tangent(&mut chart, place(&focused.row), focused.whole_gradient()[parameter]);
    }
    let minima: Vec<MinimumMark> =
        curve.minima.iter().map(|at| MinimumMark { at: *at, loss: at[1] }).collect();
    let heights = chart.y.range();
    draw_paths(&mut chart, context, &place);
    super::minima::draw(&mut chart, context, &minima, heights);
    mark_positions(&mut chart, context, &place);
    if !problem.constraints.is_empty() {
        chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-infeasible"));
    }
    legend::explain_paths(&mut chart, context);
    add_notes(&mut chart, problem);
    chart
}

/// A row's own loss may be that of a batch, of another penalty, or of other values of the other parameters.
/// It is used where the curve agrees, as it is the more exact.
fn place_on_curve(row: &Row, parameter: usize, curve: &SliceCurve, tolerance: f64) -> Point {
    let x = row.theta[parameter];
    let loss = row.full_loss.unwrap_or(row.loss);
    match curve.height_at(x) {
        Some(height) if (height - loss).abs() > tolerance => [x, height],
        _ => [x, loss],
    }
}

/// With more parameters, earlier points and other runs lie on other slices, and are left out.
fn draw_paths(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    if context.problem().size() == 1 {
        paths::draw(chart, context, place);
    } else if let Some(forecast) = context.forecast() {
        paths::draw_forecast(chart, context, context.focus, &forecast, place);
    }
}

fn mark_positions(chart: &mut Chart, context: &ChartContext, place: &impl Fn(&Row) -> Point) {
    if context.problem().size() == 1 {
        paths::mark_positions(chart, context, place);
    } else {
        paths::mark_landing(chart, context, place);
        paths::mark_position(chart, context, context.focus, place);
    }
}

/// It is dashed where it is infeasible.
fn draw_curve(chart: &mut Chart, problem: &Problem, curve: &SliceCurve) {
    if !problem.constraints.is_empty() {
        chart.dashes(curve.points.clone(), Ink::Faint);
    }
    chart.line(curve.feasible.clone(), Ink::Plain);
}

/// It has about the same length on screen at any slope.
fn draw_tangent(chart: &mut Chart, [x, y]: Point, slope: f64) {
    let length_per_unit_x = (1.0 / chart.x.width()).hypot(HEIGHT_OVER_WIDTH * slope / chart.y.width());
    let reach = TANGENT_REACH / length_per_unit_x;
    let ends = [-reach, reach].map(|offset| [x + offset, y + slope * offset]);
    chart.line(ends.to_vec(), Ink::Gradient);
    chart.explain(Shape::Line, Ink::Gradient, msg!("legend-tangent"));
}

fn add_notes(chart: &mut Chart, problem: &Problem) {
    chart.notes.extend(legend::sample_note(problem));
    if problem.size() > 1 {
        chart.notes.push(msg!("chart-slice-through"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::{ChartFixture, lines};

    #[test]
    fn the_tangent_touches_the_curve_at_the_present_point() {
        let chart = ChartFixture::new("function=x^2 start=3 lr=0.1", 0).chart(View::Slice);
        let tangent = &lines(&chart, Ink::Gradient)[0];
        assert_eq!(tangent.len(), 2);
        for [x, y] in tangent {
            assert!((y - (6.0 * x - 9.0)).abs() < 1e-12);
        }
    }
}
