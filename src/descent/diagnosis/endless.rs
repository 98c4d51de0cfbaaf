//! Evidence that a problem has no minimum: a way along which the loss falls for ever.

use crate::descent::constraint::project;
use crate::descent::optimizer::{Newton, Optimizer};
use crate::descent::{DIVERGED, Limits, LineSearch, Plan, Stepper, Tuning};
use crate::objective::{Evaluator, Fit, Loss, Terms};
use crate::real::{Real, Traced, length, values};
use ndarray::Array1;
use std::sync::Arc;

/// Points looked at along a ray, each 16 times as far as the last, which reaches past 1e100.
const RAY_POINTS: usize = 88;
const MAX_AXES: usize = 12;
/// Newton's method has shown the way to infinity well before this.
const NEWTON_STEPS: u64 = 40;

/// The work that [`is_unbounded`] takes at most.
pub fn cost_of_rays(plan: &Plan) -> f64 {
    let rays = 2 * (3 + plan.problem.size().min(MAX_AXES));
    (rays * RAY_POINTS) as f64 * plan.problem.cost() + plan.problem.curvature_cost()
}

/// Whether the loss falls without bound along some straight line from `theta` or from the start.
pub fn is_unbounded(plan: &Plan, terms: &Terms, theta: &[f64]) -> bool {
    let mut evaluator = Evaluator::new(&plan.problem);
    let start = values(&plan.start);
    for from in [theta, &start] {
        let mut gradient = from.to_vec();
        evaluator.gradient(terms, from, None, &mut gradient);
        let downhill: Vec<f64> = gradient.iter().map(|slope| -plan.problem.sign() * slope).collect();
        let mut rays =
            vec![theta.iter().zip(&start).map(|(now, then)| now - then).collect(), downhill.clone()];
        rays.extend(least_curved(&mut evaluator, terms, from, &downhill));
        for (axis, slope) in downhill.iter().enumerate().take(MAX_AXES) {
            let mut ray = vec![0.0; from.len()];
            ray[axis] = *slope;
            rays.push(ray);
        }
        if rays.iter().any(|ray| falls_for_ever(&mut evaluator, terms, from, ray)) {
            return true;
        }
    }
    false
}

/// The direction of the lowest curvature, turned downhill, and rounded so that (1, −1) is just that.
fn least_curved(
    evaluator: &mut Evaluator,
    terms: &Terms,
    theta: &[f64],
    downhill: &[f64],
) -> Option<Vec<f64>> {
    let eigen = super::hessian(evaluator, terms, theta.into())?.symmetric_eigen();
    let direction = eigen.eigenvectors.column(eigen.eigenvalues.argmin().0);
    let turn = if crate::real::dot(direction.as_slice(), downhill) < 0.0 { -1.0 } else { 1.0 };
    Some(direction.iter().map(|entry| (1e10 * turn * entry / direction.amax()).round() / 1e10).collect())
}

fn falls_for_ever(evaluator: &mut Evaluator, terms: &Terms, from: &[f64], ray: &[f64]) -> bool {
    let problem = evaluator.problem().clone();
    let longest = ray.iter().fold(0.0, |longest, entry| entry.abs().max(longest));
    if !longest.is_normal() {
        return false;
    }
    let mut reach = 1e-3 * length(from).max(1.0);
    let mut loss = problem.sign() * evaluator.value(terms, from);
    let mut falls = [0.0; 2];
    while reach < DIVERGED {
        let mut there: Vec<f64> =
            from.iter().zip(ray).map(|(at, way)| at + reach * (way / longest)).collect();
        if problem.projects(terms) && project(evaluator, &mut there, None).is_none() {
            return false;
        }
        let next = problem.sign() * evaluator.value(terms, &there);
        if next.is_nan() || next > loss {
            return false;
        }
        if next < -DIVERGED {
            return true;
        }
        falls = [falls[1], loss - next];
        loss = next;
        reach *= 16.0;
    }
    // −ln x is still far from −1e100, but falls as much with each leap as with the last.
    falls[0] > 0.0 && falls[1] >= 0.999 * falls[0]
}

/// The model, if its logistic loss has nothing to hold the weights back.
fn free_logistic<'a>(plan: &'a Plan, terms: &Terms) -> Option<&'a Fit> {
    let problem = &plan.problem;
    let is_free = terms.l2.value() == 0.0 && problem.constraints.is_empty() && !problem.maximize;
    problem.fit().filter(|fit| is_free && fit.loss == Loss::Logistic && fit.is_linear_in_parameters())
}

/// Whether moving along `direction` makes the model surer of some rows, and less sure of none.
pub fn separates(plan: &Plan, terms: &Terms, direction: &[f64]) -> bool {
    let Some(fit) = free_logistic(plan, terms) else { return false };
    let origin = Array1::zeros(direction.len());
    let mut least = 0.0f64;
    let mut most = 0.0f64;
    for block in fit.data.rows().blocks(64) {
        let moves =
            fit.predict(direction.into(), block.x_view()) - fit.predict(origin.view(), block.x_view());
        for (moved, y) in moves.column(0).iter().zip(block.y) {
            least = least.min(y * moved);
            most = most.max(y * moved);
            // Most directions fail within a few rows.
            if least < -1e-3 * most.max(1.0) {
                return false;
            }
        }
    }
    most > 0.0 && least >= -1e-9 * most
}

/// The work that [`can_be_separated`] takes at most.
pub fn cost_of_separating(plan: &Plan, terms: &Terms) -> f64 {
    free_logistic(plan, terms).map_or(0.0, |_| 0.5 * NEWTON_STEPS as f64 * plan.problem.curvature_cost())
}

/// Whether any direction separates the classes, even in part. If one does, Newton's steps settle on it.
pub fn can_be_separated(plan: &Plan, terms: &Terms) -> bool {
    if free_logistic(plan, terms).is_none() {
        return false;
    }
    let tuning = Tuning::plain(Optimizer::Newton(Newton), Some(LineSearch::Backtracking), *terms);
    let start = vec![Traced::ZERO; plan.start.len()];
    let newton = Arc::new(Plan { start, limits: Limits::default(), ..plan.with_tuning(tuning) });
    let Ok(mut stepper) = Stepper::<f64>::start(&newton) else { return false };
    for t in 1..=NEWTON_STEPS {
        let before = stepper.row().theta.to_vec();
        if stepper.run_to(t).is_some() {
            return false;
        }
        let theta = stepper.row().theta;
        let step: Vec<f64> = theta.iter().zip(before).map(|(now, before)| now - before).collect();
        if length(&step) <= 1e-9 * length(theta) {
            return false;
        }
        if separates(plan, terms, theta) || separates(plan, terms, &step) {
            return true;
        }
    }
    false
}
