//! The objective against two parameters, seen from above.

use super::landscape::{Landscape, PlaneWindow};
use super::minima::{self, MinimumMark};
use super::{Chart, ChartContext, Ink, Interval, Octant, Shape, legend, paths};
use crate::descent::optimizer::{RateScale, UNPROJECTED};
use crate::descent::{Plan, Row, Stepper, Tuning};
use crate::message::Message;
use crate::message::text::subscripted;
use crate::msg;
use crate::objective::Problem;
use crate::real::{Traced, distance, length, values};
use std::sync::Arc;

// As shares of the chart's height: where the run is steepest, and at most.
const GRADIENT_ARROW_LENGTH: f64 = 0.32;
const MAX_GRADIENT_ARROW_LENGTH: f64 = 0.45;
/// A step is taken again to find its parts, unless it costs this many nanoseconds.
const MAX_RETAKEN_STEP_COST: f64 = 1e6;

pub fn chart(context: &ChartContext, aspect: f64) -> Chart {
    let title = title(context);
    let Some(window) = PlaneWindow::of(context, Some(aspect)) else { return Chart::waiting(title) };
    let landscape = Landscape::of(context, &window);
    let minima = find_minima(context, &window, landscape.as_deref());
    let place = |row: &Row| window.point_of(row.theta);

    let mut chart = Chart::new(title, window.x.clone(), window.y.clone());
    chart.true_aspect = window.has_equal_scales.then_some(aspect);
    match &landscape {
        Some(landscape) => draw_landscape(&mut chart, landscape),
        None => chart.alert = Some(msg!("chart-computing")),
    }
    paths::draw(&mut chart, context, &place);
    minima::draw(
        &mut chart,
        context,
        &minima,
        landscape.map_or(Interval::new(0.0, 0.0), |map| map.height_range),
    );
    if !context.is_race() {
        draw_gradient(&mut chart, context, &window, aspect);
        draw_step_parts(&mut chart, context, &window);
    }
    paths::mark_positions(&mut chart, context, &place);

    explain_constraints(&mut chart, context.problem());
    legend::explain_paths(&mut chart, context);
    chart.notes = window.notes();
    if !window.has_equal_scales {
        chart.notes.push(msg!("chart-unequal"));
    }
    chart
}

fn title(context: &ChartContext) -> Message {
    let problem = context.problem();
    if context.shows_principal_plane() {
        return msg!("chart-principal", quantity = legend::objective_name(problem));
    }
    let [first, second] = context.camera.axes.map(|parameter| subscripted(&problem.names[parameter]));
    msg!("chart-contour", quantity = legend::objective_name(problem), first = first, second = second)
}

/// The landscape's minima. Failing those, the region's, unless the objective has been changed since.
fn find_minima(
    context: &ChartContext,
    window: &PlaneWindow,
    landscape: Option<&Landscape>,
) -> Vec<MinimumMark> {
    if let Some(landscape) = landscape
        && !landscape.minima.is_empty()
    {
        return landscape.minima.clone();
    }
    let is_same_objective = context.terms() == context.framing[0].tuning(0).terms;
    match window.plane.minimum {
        Some(minimum) if is_same_objective => vec![minimum],
        _ => Vec::new(),
    }
}

fn draw_landscape(chart: &mut Chart, landscape: &Landscape) {
    chart.field = Some(landscape.field.clone());
    chart.segments(landscape.major_curves.clone(), Ink::Level { major: true });
    chart.segments(landscape.minor_curves.clone(), Ink::Level { major: false });
    chart.segments(landscape.boundaries.clone(), Ink::Boundary);
}

fn explain_constraints(chart: &mut Chart, problem: &Problem) {
    if problem.constraints.iter().any(|constraint| !constraint.equality) {
        chart.explain(Shape::Hatch, Ink::Faint, msg!("legend-infeasible"));
    } else if !problem.constraints.is_empty() {
        chart.explain(Shape::Line, Ink::Boundary, msg!("legend-constraint"));
    }
}

/// The way that the run is pulled. Its length goes as √‖∇‖, so that it still shows on a valley's floor.
fn draw_gradient(chart: &mut Chart, context: &ChartContext, window: &PlaneWindow, aspect: f64) {
    let problem = context.problem();
    let trace = context.focused();
    let row = trace.row;
    let gradient = trace.whole_gradient();
    let [pull_x, pull_y] = window.plane.basis.components_of(&gradient).map(|slope| -problem.sign() * slope);
    let length_on_screen = (pull_x / chart.x.width() * aspect).hypot(pull_y / chart.y.width());
    // A run that has converged against a constraint is still pulled.
    let is_flat = trace.plan.has_converged(&row) && length(&gradient) <= row.residual.unwrap_or(0.0);
    if length_on_screen.is_normal() && !is_flat {
        let [x, y] = window.point_of(row.theta);
        let steepness = (pull_x.hypot(pull_y) / window.plane.steepest).sqrt();
        let reach = (GRADIENT_ARROW_LENGTH * steepness).min(MAX_GRADIENT_ARROW_LENGTH) / length_on_screen;
        chart.arrow([x, y], [x + reach * pull_x, y + reach * pull_y], Ink::Gradient);
    }
    let sign = if problem.maximize { "" } else { "−" };
    chart.explain(Shape::Arrowhead(Octant::East), Ink::Gradient, format!("{sign}∇{}", problem.symbol()));
}

/// The next step in its parts: what momentum carries over, what the gradient adds, what projection undoes.
fn draw_step_parts(chart: &mut Chart, context: &ChartContext, window: &PlaneWindow) {
    let Some(next) = context.next_row() else { return };
    let trace = context.focused();
    let has_momentum = has_separate_momentum(trace.tuning());
    let projects = context.problem().projects(&context.terms());
    let is_cheap = trace.plan.step_cost(trace.row.t) < MAX_RETAKEN_STEP_COST;
    if !(has_momentum || projects) || !is_cheap {
        return;
    }
    let Some(aim) = unprojected_landing(trace.plan, &trace.row) else { return };
    let aim = window.point_of(&aim);

    let from = window.point_of(trace.row.theta);
    if has_momentum && let Some(carried) = landing_on_momentum_alone(trace.plan, &trace.row) {
        let carried = window.point_of(&carried);
        chart.arrow(from, carried, Ink::Momentum);
        chart.explain(Shape::Arrowhead(Octant::East), Ink::Momentum, msg!("legend-momentum"));
        chart.dashes(vec![carried, aim], Ink::Gradient);
        chart.explain(Shape::Dashes, Ink::Gradient, msg!("legend-gradient-part"));
    }

    let landing = window.point_of(next.theta);
    if distance(&aim, &landing) > 0.0 {
        chart.dashes(vec![aim, landing], Ink::Landing);
        chart.mark(aim, Shape::Unprojected, Ink::Landing);
    }
    if projects {
        chart.explain(Shape::Unprojected, Ink::Landing, msg!("legend-unprojected"));
    }
}

/// Whether a step is the sum of a part from momentum and a part from the gradient.
fn has_separate_momentum(tuning: &Tuning) -> bool {
    let about = tuning.optimizer.about();
    about.carries_momentum && about.scale == RateScale::Gradient && tuning.line_search.is_none()
}

/// Where the step from `row` leads before any projection. None if it cannot be taken.
fn unprojected_landing(plan: &Arc<Plan>, row: &Row) -> Option<Vec<f64>> {
    let stepper = Stepper::<Traced>::resume(plan, row);
    let (landing, _) = stepper.landing().ok()?;
    let unprojected = stepper.notes().get(UNPROJECTED);
    Some(if unprojected.is_empty() { values(landing) } else { values(&unprojected) })
}

/// With no gradient, all that is left of a step is the momentum.
fn landing_on_momentum_alone(plan: &Arc<Plan>, row: &Row) -> Option<Vec<f64>> {
    let zeros = vec![0.0; row.theta.len()];
    unprojected_landing(plan, &Row { gradient: &zeros, ..*row })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::{ChartFixture, marks};
    use crate::setup::View;

    #[test]
    fn momentum_carries_over_a_share_of_the_last_step() {
        // The first step is −0.25·(2, 4), to (0.5, 1), and nine tenths of it are carried over.
        let fixture = ChartFixture::new("function=x^2+y^2 start=1,2 lr=0.25 optimizer=momentum", 1);
        let chart = fixture.chart(View::Contour);
        let arrow = chart.layers.iter().find(|layer| layer.ink() == Some(Ink::Momentum)).unwrap();
        let line = arrow.segments().next().unwrap();
        assert_eq!(line[0], [0.5, 1.0]);
        assert!(distance(&line[1], &[0.05, 0.1]) < 1e-12);
    }

    #[test]
    fn a_projected_step_shows_where_it_aimed() {
        let fixture = ChartFixture::new("function=x^2+y^2 start=1,2 lr=0.125 subject-to=x>=1", 0);
        assert_eq!(marks(&fixture.chart(View::Contour), Shape::Unprojected), [[0.75, 1.5]]);
    }
}
