//! A round learning rate that descends: a guess from the curvature, lowered until a short trial agrees.

use super::diagnosis::Curvature;
use super::optimizer::RateScale;
use super::{Limits, Plan, Stepper, Stop, Tolerance, Tuning};
use crate::matrix::to_nalgebra;
use crate::message::number::round_below;
use crate::objective::{AnyModel, Evaluator, Fit, LinearModel, Loss};
use crate::real::{Real, Traced, dot, length, values};
use ndarray::aview1;
use std::sync::Arc;

/// The work, in the units of `Problem::cost`, that one trial may take.
const TRIAL_BUDGET: f64 = 3e7;

/// The rate for `tuning`, whose own rate is ignored, on the problem and from the start of `plan`.
pub fn automatic_rate(plan: &Plan, tuning: &Tuning) -> f64 {
    let guess = match tuning.optimizer.about().scale {
        _ if tuning.line_search.is_some() => return 1.0,
        RateScale::Curvature => return 1.0,
        RateScale::Normalised { usual_rate } => usual_rate,
        RateScale::Gradient => from_curvature(plan, tuning),
    };
    let first = round_below(if guess.is_normal() { guess.clamp(1e-200, 1e100) } else { 0.1 });
    let lower = std::iter::successors(Some(first), |rate| Some(round_below(0.9 * rate)));
    lower.take(45).find(|rate| descends(plan, tuning, *rate)).unwrap_or(first)
}

/// Roughly the work of choosing a rate for `plan`.
pub fn cost_of_automatic_rate(plan: &Plan) -> f64 {
    let epoch = plan.step_cost(0);
    let is_bounded = plan.problem.fit().is_some_and(Fit::is_linear) && TRIAL_BUDGET / epoch < 30.0;
    let trials = if is_bounded { 0.0 } else { (300.0 * epoch).min(TRIAL_BUDGET).max(4.0 * epoch) };
    (plan.problem.curvature_cost() + trials) * plan.phases.len() as f64
}

fn from_curvature(plan: &Plan, tuning: &Tuning) -> f64 {
    let (problem, terms, start) = (&plan.problem, &tuning.terms, values(&plan.start));
    if let Some(fit) = problem.fit()
        && let AnyModel::Linear(model) = fit.model
    {
        let pull = terms.l2.value() + terms.penalty.map_or(0.0, Real::value);
        // Momentum adds up noise as it adds up slope.
        let noisy = tuning.batching.is_some() && tuning.optimizer.about().carries_momentum;
        return if noisy { 0.1 } else { 0.9 } / (linear_curvature(fit, model, tuning) + pull);
    }
    let mut gradient = start.clone();
    Evaluator::new(problem).gradient(terms, &start, None, &mut gradient);
    let steepest =
        Curvature::at(problem, terms, aview1(&start)).map_or(0.0, |found| found.highest.max(-found.lowest));
    if problem.is_quadratic(terms) && steepest > 0.0 {
        return 0.9 / steepest;
    }
    // At an inflection the curvature allows any rate, so the first step's length is held down too.
    (0.9 / steepest).min(0.5 * length(&start).max(1.0) / length(&gradient))
}

/// A bound on the curvature that holds everywhere, and for any batch of this size.
fn linear_curvature(fit: &Fit, model: LinearModel, tuning: &Tuning) -> f64 {
    let rows = fit.data.rows();
    let mut spread = Curvature::of(&to_nalgebra(fit.gram(model))).highest / rows.len() as f64;
    let batch = tuning.batching.map_or(rows.len(), |batching| rows.len().min(batching.size as usize));
    if batch < rows.len() {
        let longest =
            rows.iter().map(|(x, _)| dot(x, x)).fold(0.0, f64::max) + f64::from(fit.has_intercept());
        spread += longest / batch as f64;
    }
    let of_loss = match fit.loss {
        // These have kinks instead of curvature: a step should move a prediction by a small part of its range.
        Loss::Hinge => 2.0,
        Loss::Mae => 10.0 * rows.len() as f64 / rows.y.iter().map(|y| y.abs()).sum::<f64>().max(1e-100),
        smooth => smooth.max_curvature(),
    };
    of_loss * spread * batch as f64 / fit.loss.divisor(batch)
}

fn descends(plan: &Plan, tuning: &Tuning, rate: f64) -> bool {
    let (problem, about) = (&plan.problem, tuning.optimizer.about());
    let trial = plan.with_tuning(Tuning { rate: Traced::of(rate), schedule: None, ..tuning.clone() });
    let bounded = about.scale == RateScale::Gradient
        && problem.fit().is_some_and(Fit::is_linear)
        && problem.constraints.is_empty();
    let epochs = (TRIAL_BUDGET / trial.step_cost(0)).min(300.0) as u64;
    if bounded && epochs < 30 {
        return true;
    }
    let steps = trial.step_of_epoch(epochs.max(4)).min(3_000);
    let mut gradient = values(&plan.start);
    Evaluator::new(problem).gradient(&tuning.terms, &values(&plan.start), None, &mut gradient);
    let tol = Tolerance::for_a_trial(1e-9, length(&gradient));
    let trial =
        Arc::new(Plan { limits: Limits { steps: Some(steps), epochs: None, tol: Some(tol) }, ..trial });
    let Ok(mut stepper) = Stepper::<f64>::start(&trial) else { return true };
    let mut losses = Vec::new();
    let stop = loop {
        crate::cancel::checkpoint();
        let (t, loss) = (stepper.t(), stepper.row().full_loss);
        let stop = stepper.run_to(t + 1);
        losses.extend(loss.filter(|_| stepper.t() > t).map(|loss| problem.sign() * loss));
        if let Some(stop) = stop {
            break stop;
        }
    };
    losses.push(problem.sign() * stepper.full_loss());
    let lowest = losses.iter().copied().fold(f64::INFINITY, f64::min);
    let (gain, rounding) = (losses[0] - lowest, 1e-12 * losses[0].abs());
    let steady = losses.windows(2).all(|pair| pair[1] <= pair[0] + rounding);
    let could_be_steady =
        about.scale == RateScale::Gradient && !about.carries_momentum && problem.is_smooth();
    match stop {
        // Falling without end is the function's doing, not the rate's.
        Stop::Diverged => steady && losses.len() > 3,
        Stop::Undefined | Stop::Stalled | Stop::Singular => false,
        _ if could_be_steady && tuning.batching.is_none() => steady,
        _ if steady && tuning.batching.is_none() => true,
        _ => {
            let allowed = lowest + gain * if tuning.batching.is_some() { 0.25 } else { 0.05 } + rounding;
            let settles = losses[losses.len() * 3 / 4..].iter().all(|loss| *loss <= allowed);
            settles && (tuning.batching.is_some() || losses.get(1).is_none_or(|second| *second <= losses[0]))
        }
    }
}
