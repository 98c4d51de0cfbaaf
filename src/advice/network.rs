//! The troubles that only a network has.

use super::Case;
use crate::descent::Limits;
use crate::descent::diagnosis::Findings;
use crate::objective::network::{Activation, Layer};
use crate::objective::{Evaluator, Terms};
use crate::real::{Real, length, values};

/// Whether all the units of some hidden layer have the same weights, in and out.
pub fn has_alike_units(findings: &Findings) -> bool {
    let Some(network) = findings.plan.problem.network() else { return false };
    let theta = &findings.theta;
    let are_alike = |pair: &[Layer]| {
        let [layer, next] = [pair[0], pair[1]];
        let is_like_the_first = |unit: usize| {
            (0..layer.inputs).all(|input| theta[layer.weight(unit, input)] == theta[layer.weight(0, input)])
                && layer.bias(unit).map(|bias| theta[bias]) == layer.bias(0).map(|bias| theta[bias])
                && (0..next.units).all(|to| theta[next.weight(to, unit)] == theta[next.weight(to, 0)])
        };
        layer.units > 1 && (1..layer.units).all(is_like_the_first)
    };
    // l1 and l2 can themselves take all the weights to zero.
    let was_so_at_the_start =
        network.layers()[0].weights().all(|weight| findings.plan.start[weight] == findings.plan.start[0]);
    was_so_at_the_start && network.layers().windows(2).any(are_alike)
}

pub fn has_a_dead_layer(findings: &Findings) -> bool {
    let Some(fit) = findings.plan.problem.fit() else { return false };
    let Some(network) = fit.network().filter(|network| network.activation == Activation::Relu) else {
        return false;
    };
    let dead = fit.idle_units(&findings.theta);
    let mut layers = dead.chunk_by(|a, b| a.layer == b.layer);
    layers.any(|units| units.len() == network.layers()[units[0].layer].units)
}

/// Whether a deep network has learnt little, and its first layer started with a tiny share of the last's gradient.
pub fn has_vanishing_gradient(case: &Case, first_loss: f64) -> bool {
    const MIN_LAYERS: usize = 4;
    const MAX_GRADIENT_SHARE: f64 = 0.01;
    const MIN_LOSS_LEFT: f64 = 0.8;
    let plan = &case.findings.plan;
    let layers = plan.problem.layers();
    let terms = &case.findings.tuning().terms;
    let constant = plan.problem.fit().map_or(first_loss, |fit| fit.loss_of_a_constant(terms.delta.value()));
    if layers.len() < MIN_LAYERS || case.findings.loss < MIN_LOSS_LEFT * constant {
        return false;
    }
    let own = Terms { delta: terms.delta, ..Terms::BARE };
    let gradient = Evaluator::new(&plan.problem).full_gradient(&own, &values(&plan.start));
    length(&gradient[layers[0].clone()])
        < MAX_GRADIENT_SHARE * length(&gradient[layers[layers.len() - 1].clone()])
}

/// Whether it does little better than a constant, on a target far beyond the size of its first outputs.
pub fn has_large_target(findings: &Findings) -> bool {
    const MIN_SIZE: f64 = 30.0;
    const MIN_LOSS_LEFT: f64 = 0.9;
    let problem = &findings.plan.problem;
    let Some(fit) = problem.fit().filter(|fit| problem.has_hidden_layers() && !fit.loss.classifies()) else {
        return false;
    };
    let constant = fit.loss_of_a_constant(findings.tuning().terms.delta.value());
    let has_learnt_little = findings.loss > MIN_LOSS_LEFT * constant;
    let has_had_time = findings.has_converged || findings.t >= Limits::DEFAULT_STEPS;
    has_learnt_little && has_had_time && fit.data.target_moments().mean_square().sqrt() > MIN_SIZE
}
