//! A first guess at the rate: a little below 1/λmax, which is half the rate at which descent diverges.

use crate::descent::diagnosis::{Curvature, steepest_curvature};
use crate::descent::{Plan, Tuning};
use crate::matrix::to_nalgebra;
use crate::objective::{AnyModel, Evaluator, Fit, LinearModel, Loss};
use crate::real::{Real, dot, length, values};
use ndarray::aview1;

/// The share of 1/λmax that is guessed.
const SHARE: f64 = 0.9;
/// Momentum adds up the noise of batches as it adds up slope.
const SHARE_WITH_NOISY_MOMENTUM: f64 = 0.1;
/// The first step is at most this share of the start's length, or of 1 if that is more.
const MAX_FIRST_STEP: f64 = 0.5;
/// As a multiple of the loss's own curvature.
const MIN_NETWORK_CURVATURE: f64 = 4.0;
/// The rows on which a network's curvature is estimated.
const MAX_SAMPLE: usize = 4_000;
/// How much more curved one row's loss may be than that of all.
const NOISE_OF_ONE_ROW: f64 = 8.0;
// Of a normalised rule's usual rate.
const MAX_NETWORK_SHARE: f64 = 0.3;
const INPUTS_AT_FULL_RATE: f64 = 3.2;
const SHARE_WITH_BATCHES: f64 = 0.4;

pub fn from_curvature(plan: &Plan, tuning: &Tuning) -> f64 {
    let problem = &plan.problem;
    let terms = &tuning.terms;
    if let Some(fit) = problem.fit()
        && let AnyModel::Linear(model) = fit.model
    {
        let of_extra_terms = terms.l2.value() + terms.penalty.map_or(0.0, Real::value);
        return share(tuning) / (linear_curvature(fit, model, tuning) + of_extra_terms);
    }
    let start = values(&plan.start);
    if problem.network().is_some() {
        return for_a_network(plan, tuning, &start);
    }
    let steepest = match Curvature::at(problem, terms, aview1(&start)) {
        Some(curvature) => curvature.highest.max(-curvature.lowest),
        None => 0.0,
    };
    let by_curvature = SHARE / steepest;
    if problem.is_quadratic(terms) && steepest > 0.0 {
        return by_curvature;
    }
    // At an inflection the curvature allows any rate, so the first step's length is held down too.
    let gradient = Evaluator::new(problem).full_gradient(terms, &start);
    let by_first_step = MAX_FIRST_STEP * length(&start).max(1.0) / length(&gradient);
    by_curvature.min(by_first_step)
}

fn share(tuning: &Tuning) -> f64 {
    let is_noisy = tuning.batching.is_some() && tuning.optimizer.about().carries_momentum;
    if is_noisy { SHARE_WITH_NOISY_MOMENTUM } else { SHARE }
}

/// Hidden layers grow far more curved as they learn, so a flat start is not trusted.
fn for_a_network(plan: &Plan, tuning: &Tuning, start: &[f64]) -> f64 {
    let Some(fit) = plan.problem.fit() else { return f64::NAN };
    let batch_size = tuning.batch_size(fit.data.len());
    // A sum curves as much more than a mean as it has rows.
    let weight_of = |rows: usize| rows as f64 / fit.loss.divisor(rows);
    let sample = if fit.data.len() > MAX_SAMPLE { fit.data.sample(MAX_SAMPLE) } else { None };
    let rows = sample.as_ref().unwrap_or(&fit.data).rows();
    let of_a_mean =
        steepest_curvature(&plan.problem, &tuning.terms, Some(rows), start) / weight_of(rows.len());
    let floor =
        if plan.problem.has_hidden_layers() { MIN_NETWORK_CURVATURE * curvature_of_loss(fit) } else { 0.0 };
    let noise = 1.0 + NOISE_OF_ONE_ROW / batch_size as f64;
    share(tuning) / (of_a_mean.max(floor) * noise * weight_of(batch_size))
}

/// For a rule whose steps have about the length of its rate. A unit feels the steps of all its inputs together.
pub fn for_normalised_steps(plan: &Plan, tuning: &Tuning, default_rate: f64) -> f64 {
    let Some(network) = plan.problem.network().filter(|network| network.is_deep()) else {
        return default_rate;
    };
    let inputs = network.layers().iter().map(|layer| layer.inputs).max().unwrap_or(1);
    let for_all_rows = default_rate * MAX_NETWORK_SHARE.min(INPUTS_AT_FULL_RATE / inputs as f64);
    if tuning.batching.is_some() { SHARE_WITH_BATCHES * for_all_rows } else { for_all_rows }
}

/// A bound on the curvature that holds everywhere, and for any batch of this size.
fn linear_curvature(fit: &Fit, model: LinearModel, tuning: &Tuning) -> f64 {
    let rows = fit.data.rows();
    let batch_size = tuning.batch_size(rows.len());
    // λmax(XᵀX)/N, and for a batch what its longest row could add.
    let mut of_features = Curvature::of(&to_nalgebra(fit.gram(model))).highest / rows.len() as f64;
    if batch_size < rows.len() {
        let longest_squared = rows.iter().map(|(x, _)| dot(x, x)).fold(0.0, f64::max);
        of_features += (longest_squared + f64::from(fit.has_intercept())) / batch_size as f64;
    }
    curvature_of_loss(fit) * of_features * batch_size as f64 / fit.loss.divisor(batch_size)
}

/// A loss with kinks instead of curvature gets a stand-in, at which a step moves a prediction by a part of
/// its range.
fn curvature_of_loss(fit: &Fit) -> f64 {
    const STEPS_ACROSS_MARGIN: f64 = 2.0;
    const STEPS_ACROSS_MEAN_TARGET: f64 = 10.0;
    const NEARLY_ZERO: f64 = 1e-100;
    match fit.loss {
        Loss::HalfMse
        | Loss::Mse
        | Loss::HalfSse
        | Loss::Sse
        | Loss::Huber
        | Loss::Logistic
        | Loss::Softmax => fit.loss.max_curvature(),
        Loss::Hinge => STEPS_ACROSS_MARGIN,
        Loss::Mae => {
            let sum_of_sizes: f64 = fit.data.rows().y.iter().map(|y| y.abs()).sum();
            STEPS_ACROSS_MEAN_TARGET * fit.data.len() as f64 / sum_of_sizes.max(NEARLY_ZERO)
        }
    }
}
