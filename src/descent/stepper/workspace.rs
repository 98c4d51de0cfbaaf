//! The two halves of a step: looking at the objective at a point, and applying the rule there.

use super::iterate::Iterate;
use crate::data::Rows;
use crate::descent::constraint::{Kkt, project};
use crate::descent::optimizer::{BatchGradient, GRADIENT_LENGTH, Notes, Step, UNPROJECTED, UNSHRUNK};
use crate::descent::sampler::Sampler;
use crate::descent::{Batching, BestHoldout, DIVERGED, Phase, Plan, Stop, Tuning};
use crate::objective::{Evaluator, Fit, Problem, shrunk};
use crate::real::{Real, all_finite, dot, length, values};
use ndarray::aview1;

/// The working memory of a step, so that none is allocated.
#[derive(Clone, Debug)]
pub struct StepWorkspace<R> {
    pub evaluator: Evaluator<R>,
    sampler: Sampler,
    /// With batches, the gradient on all the rows at the epoch's start.
    full_gradient: Vec<R>,
    /// What the rule gets in the gradient's place, when climbing or clipping.
    pub rule_gradient: Vec<R>,
    /// What the rule keeps between the trials of a line search.
    pub rule_cache: Vec<R>,
    pub notes: Notes<R>,
}

impl<R: Real> StepWorkspace<R> {
    pub fn new(plan: &Plan) -> Self {
        let zeros = vec![R::of(0.0); plan.start.len()];
        Self {
            evaluator: Evaluator::new(&plan.problem),
            sampler: Sampler::default(),
            full_gradient: zeros.clone(),
            rule_gradient: zeros,
            rule_cache: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// Fills in the gradient and the loss at `point`, which has `size` parameters.
    #[inline(always)]
    pub fn observe(&mut self, plan: &Plan, point: &mut Iterate<R>, size: usize) -> Result<(), Stop> {
        let tuning = &plan.phases[point.phase].tuning;
        let theta = &point.theta[..size];
        if !is_bounded(theta) {
            let has_nan = theta.iter().any(|entry| entry.value().is_nan());
            return Err(if has_nan { Stop::Undefined } else { Stop::Diverged });
        }
        self.notes.clear();
        if let Some(batching) = tuning.batching
            && let Some(fit) = plan.problem.fit()
        {
            self.observe_batch(plan, fit, batching, point, size);
        } else {
            self.observe_all_rows(tuning, point, size);
        }
        if let Some(fit) = plan.problem.fit()
            && fit.data.held_out().is_some()
        {
            observe_held_out_rows(fit, tuning, point);
        }
        let losses = [point.loss.value(), point.full_loss.unwrap_or(0.0)];
        if is_bounded(&losses) && is_bounded(&point.gradient[..size]) {
            return Ok(());
        }
        Err(why_unbounded(&plan.problem, point, losses))
    }

    #[inline(always)]
    fn observe_all_rows(&mut self, tuning: &Tuning, point: &mut Iterate<R>, size: usize) {
        let theta = &point.theta[..size];
        let gradient = &mut point.gradient[..size];
        point.loss = evaluate(&mut self.evaluator, tuning, theta, None, gradient);
        point.full_loss = Some(point.loss.value());
        point.slope = residual(&mut self.evaluator, tuning, theta, gradient);
    }

    /// At an epoch's start, this looks at all the rows too.
    #[inline(always)]
    fn observe_batch(
        &mut self,
        plan: &Plan,
        fit: &Fit,
        batching: Batching,
        point: &mut Iterate<R>,
        size: usize,
    ) {
        let phase = &plan.phases[point.phase];
        let tuning = &phase.tuning;
        let theta = &point.theta[..size];
        let gradient = &mut point.gradient[..size];
        let batch = self.sampler.batch(&fit.data, batching, plan.seed, point.seen);
        point.full_loss = None;
        if batch.begins_epoch {
            let full_loss = evaluate(&mut self.evaluator, tuning, theta, None, &mut self.full_gradient);
            let residual = residual(&mut self.evaluator, tuning, theta, &self.full_gradient);
            point.full_loss = Some(full_loss.value());
            point.slope = Some(residual.unwrap_or_else(|| length(&self.full_gradient)));
        }
        point.loss = evaluate(&mut self.evaluator, tuning, theta, Some(batch.rows), gradient);
        tuning.optimizer.correct_gradient(BatchGradient {
            evaluator: &mut self.evaluator,
            terms: &tuning.terms_in_gradient(),
            batch: batch.rows,
            theta,
            full_gradient: batch.begins_epoch.then_some(&self.full_gradient),
            is_first_step: point.t == phase.optimizer_since,
            gradient,
            state: &mut point.state,
            notes: &mut self.notes,
        });
    }

    /// Writes the θ and the state of `next`: by the optimizer's rule at `rate`, then `l1`'s shrinking or the
    /// projection.
    #[inline(always)]
    pub fn step(
        &mut self,
        plan: &Plan,
        here: &Iterate<R>,
        rate: R,
        next: &mut Iterate<R>,
        size: usize,
    ) -> Result<(), Stop> {
        self.apply_rule(plan, here, rate, next, size)?;
        let phase = &plan.phases[here.phase];
        if phase.tuning.is_proximal() {
            self.notes.record_all(UNSHRUNK, &next.theta);
            shrink_weights(&plan.problem, phase, here.t, rate, &mut next.theta);
        }
        if plan.problem.projects(&phase.tuning.terms) && is_bounded(&next.theta) {
            self.notes.record_all(UNPROJECTED, &next.theta);
            project(&mut self.evaluator, &mut next.theta, Some(&here.theta)).ok_or(Stop::Stalled)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn apply_rule(
        &mut self,
        plan: &Plan,
        here: &Iterate<R>,
        rate: R,
        next: &mut Iterate<R>,
        size: usize,
    ) -> Result<(), Stop> {
        let Self { evaluator, sampler, rule_gradient, rule_cache, notes, .. } = self;
        let problem = &plan.problem;
        let phase = &plan.phases[here.phase];
        let tuning = &phase.tuning;
        let mut gradient = &here.gradient[..size];
        // Every rule descends, so climbing f is descending −f.
        if problem.maximize || tuning.clip.is_some() {
            let factor = R::of(problem.sign()) * clipping_factor(tuning, gradient, notes);
            for (scaled, slope) in rule_gradient.iter_mut().zip(gradient) {
                *scaled = factor * *slope;
            }
            gradient = &rule_gradient[..size];
        }
        // Even an empty copy would slow plain descent.
        if !here.state.is_empty() || !next.state.is_empty() {
            next.state.clone_from(&here.state);
        }
        let mut hessian = || {
            let batch = match (tuning.batching, problem.fit()) {
                (Some(batching), Some(fit)) => {
                    Some(sampler.batch(&fit.data, batching, plan.seed, here.seen).rows)
                }
                _ => None,
            };
            let sign = R::of(problem.sign());
            let mut hessian = evaluator.hessian(&tuning.terms, aview1(&here.theta), batch);
            if let Some(fit) = problem.fit() {
                fit.pin_common_shifts(&tuning.terms, &mut hessian);
            }
            hessian.mapv_into(|entry| sign * entry)
        };
        tuning.optimizer.update(Step {
            theta: &here.theta[..size],
            gradient,
            rate,
            count: phase.optimizer_step(here.t),
            hessian: &mut hessian,
            cache: rule_cache,
            state: &mut next.state,
            next: &mut next.theta[..size],
            notes,
        })
    }
}

/// False for NaN too. It has no early exit, so that it can use vector instructions.
#[inline(always)]
fn is_bounded<R: Real>(vector: &[R]) -> bool {
    vector.iter().fold(true, |all, entry| all & (entry.value().abs() <= DIVERGED))
}

/// Tells numbers that have grown too large from a point where the objective has no value.
#[cold]
fn why_unbounded<R: Real>(problem: &Problem, point: &Iterate<R>, losses: [f64; 2]) -> Stop {
    let is_finite = all_finite(&losses) && all_finite(&values(&point.gradient));
    if is_finite || problem.overflows(aview1(&values(&point.theta))) {
        Stop::Diverged
    } else {
        Stop::Undefined
    }
}

/// The whole loss, and the gradient as a row has it.
#[inline(always)]
fn evaluate<R: Real>(
    evaluator: &mut Evaluator<R>,
    tuning: &Tuning,
    theta: &[R],
    batch: Option<Rows>,
    gradient: &mut [R],
) -> R {
    let loss = evaluator.value_and_gradient(&tuning.terms_in_gradient(), theta, batch, gradient);
    if tuning.is_proximal() {
        loss + evaluator.problem().l1_term(&tuning.terms, theta, &mut [])
    } else {
        loss
    }
}

/// They are looked at whenever all the fitted rows are.
fn observe_held_out_rows<R: Real>(fit: &Fit, tuning: &Tuning, point: &mut Iterate<R>) {
    point.holdout_loss = None;
    if point.full_loss.is_some()
        && let Some(loss) = fit.holdout_loss(tuning.terms.delta.value(), &values(&point.theta))
    {
        point.holdout_loss = Some(loss);
        point.best_holdout = Some(BestHoldout::after(point.best_holdout, loss, point.t));
    }
}

/// min(1, c/‖g‖)
#[inline(always)]
fn clipping_factor<R: Real>(tuning: &Tuning, gradient: &[R], notes: &mut Notes<R>) -> R {
    let Some(clip) = tuning.clip else { return R::of(1.0) };
    let length = dot(gradient, gradient).sqrt();
    notes.record(GRADIENT_LENGTH, length);
    if length.value() > clip.value() { R::from_traced(clip) / length } else { R::of(1.0) }
}

/// The proximal step: each weight that step `t` moves goes on by γλ toward zero, and stops there.
fn shrink_weights<R: Real>(problem: &Problem, phase: &Phase, t: u64, rate: R, theta: &mut [R]) {
    let by = rate * R::from_traced(phase.tuning.terms.l1);
    let moved = phase.tuning.optimizer.moved_parameters(phase.optimizer_step(t), theta.len());
    for weight in problem.weights().filter(|weight| moved.contains(weight)) {
        theta[weight] = shrunk(theta[weight], by);
    }
}

/// What stands in for the gradient's length under projection or `l1`.
#[inline(always)]
fn residual<R: Real>(
    evaluator: &mut Evaluator<R>,
    tuning: &Tuning,
    theta: &[R],
    gradient: &[R],
) -> Option<f64> {
    if tuning.terms.has_l1() {
        return Some(length(&tuning.whole_gradient(evaluator.problem(), theta, gradient)));
    }
    if !evaluator.problem().projects(&tuning.terms) {
        return None;
    }
    Some(Kkt::at(evaluator, theta, gradient).residual)
}
