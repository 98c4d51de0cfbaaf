//! The objective against two parameters, seen from above.

use super::frame::Frame;
use super::landscape::PlaneWindow;
use super::{Chart, ChartContext, Ink, Layer, Point, Shape, trail};
use crate::descent::optimizer::{RateScale, UNPROJECTED};
use crate::descent::{Row, Stepper};
use crate::message::text::subscripted;
use crate::msg;
use crate::real::{Real, Traced, distance, length, values};

pub fn chart(stage: &ChartContext, aspect: f64) -> Chart {
    let (problem, [a, b]) = (stage.problem(), stage.camera.axes);
    let [first, second] = [a, b].map(|index| subscripted(&problem.names[index]));
    let title = msg!("chart-contour", quantity = trail::quantity(problem), first = first, second = second);
    let Some(frame) = Frame::of(stage) else { return trail::waiting(title) };
    let ground = PlaneWindow::new(stage, &frame, aspect);
    let mut chart = Chart::new(title, ground.x.clone(), ground.y.clone());
    chart.notes = ground.notes();
    let mut minima = Vec::new();
    match ground.landscape(stage) {
        Some(landscape) => {
            chart.field = Some(landscape.field.clone());
            let curves = landscape.curves.iter().cloned().zip([true, false]);
            chart.layers.extend(curves.map(|(segments, major)| Layer::Segments {
                segments,
                ink: Ink::Level { major },
                dashed: false,
            }));
            chart.layers.push(Layer::Segments {
                segments: landscape.boundaries.clone(),
                ink: Ink::Boundary,
                dashed: false,
            });
            minima.clone_from(&landscape.minima);
        }
        None => chart.alert = Some(msg!("chart-computing")),
    }
    if minima.is_empty() && stage.terms() == stage.framing[0].tuning(0).terms {
        minima.extend(frame.minimum.as_ref().map(|theta| [theta[a], theta[b]]));
    }
    chart.notes.extend((!ground.equal_scales).then(|| msg!("chart-unequal")));
    let place = |row: &Row| [row.theta[a], row.theta[b]];
    trail::paths(&mut chart, stage, &place);
    minima.iter().for_each(|point| chart.mark(*point, Shape::Minimum, Ink::Minimum));
    if stage.runs.len() == 1 {
        gradient(&mut chart, stage, aspect);
        step_parts(&mut chart, stage);
    }
    if !minima.is_empty() {
        chart.explain(Shape::Minimum, Ink::Minimum, trail::best_word(problem));
    }
    if problem.constraints.iter().any(|constraint| !constraint.equality) {
        chart.explain(Shape::Hatch, Ink::Faint, msg!("legend-infeasible"));
    } else if !problem.constraints.is_empty() {
        chart.explain(Shape::Line, Ink::Boundary, msg!("legend-constraint"));
    }
    trail::heads(&mut chart, stage, &place);
    chart
}

/// The way that the run is pulled, at a fixed length: the step shows how far.
fn gradient(chart: &mut Chart, stage: &ChartContext, aspect: f64) {
    let (row, axes, problem) = (stage.focused().row, stage.camera.axes, stage.problem());
    let (here, pull) =
        (axes.map(|index| row.theta[index]), axes.map(|index| -problem.sign() * row.gradient[index]));
    let on_screen =
        (pull[0] / (chart.x.high - chart.x.low) * aspect).hypot(pull[1] / (chart.y.high - chart.y.low));
    let is_flat =
        stage.focused().plan.has_converged(&row) && length(row.gradient) <= row.residual.unwrap_or(0.0);
    if on_screen.is_normal() && !is_flat {
        chart.arrow(
            here,
            [0, 1].map(|axis| here[axis] + 0.25 * pull[axis] / on_screen),
            Ink::Gradient,
            aspect,
        );
    }
    let sign = if problem.maximize { "" } else { "−" };
    chart.explain(Shape::Arrowhead(0), Ink::Gradient, format!("{sign}∇{}", problem.symbol()));
}

/// The next step in its parts: what momentum carries over, what the gradient adds, what projection undoes.
fn step_parts(chart: &mut Chart, stage: &ChartContext) {
    let (trace, axes) = (stage.focused(), stage.camera.axes);
    let (plan, row, tuning) = (trace.plan, trace.row, trace.plan.tuning(trace.row.t));
    let (about, projects) = (tuning.optimizer.about(), plan.problem.projects(&tuning.terms));
    let coasts = about.carries_momentum && about.scale == RateScale::Gradient && tuning.line_search.is_none();
    let Some(next) = stage.next().filter(|_| (coasts || projects) && plan.step_cost(row.t) < 1e6) else {
        return;
    };
    let flat = |theta: &[f64]| -> Point { axes.map(|index| theta[index]) };
    let unprojected = |row: &Row| {
        let stepper = Stepper::<Traced>::resume(plan, row);
        let noted = stepper.notes().get(UNPROJECTED);
        stepper.landing().ok().map(|(theta, _)| flat(&values(if noted.is_empty() { theta } else { &noted })))
    };
    let Some(aim) = unprojected(&row) else { return };
    let mut from = flat(row.theta);
    // With no gradient, all that is left of the step is the momentum.
    if let Some(carried) =
        unprojected(&Row { gradient: &vec![f64::of(0.0); row.theta.len()], ..row }).filter(|_| coasts)
    {
        chart.line(vec![from, carried], Ink::Momentum);
        chart.explain(Shape::Line, Ink::Momentum, msg!("legend-momentum"));
        from = carried;
    }
    chart.line(vec![from, aim], Ink::Gradient);
    if projects {
        chart.explain(Shape::Unprojected, Ink::Landing, msg!("legend-unprojected"));
    }
    if distance(&aim, &flat(next.theta)) > 0.0 {
        chart.dashes(vec![aim, flat(next.theta)], Ink::Landing);
        chart.mark(aim, Shape::Unprojected, Ink::Landing);
    }
}
