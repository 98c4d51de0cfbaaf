//! The two halves of a step: looking at the objective at a point, and applying the rule there.

use super::iterate::Iterate;
use crate::descent::constraint::{Kkt, project};
use crate::descent::optimizer::{BatchGradient, Notes, Step, UNPROJECTED};
use crate::descent::sampler::Sampler;
use crate::descent::{Batching, DIVERGED, Plan, Stop};
use crate::objective::{Evaluator, Fit, Problem, Terms};
use crate::real::{Real, all_finite, length, values};
use ndarray::aview1;

/// The working memory of a step, so that none is allocated.
#[derive(Clone, Debug)]
pub struct StepWorkspace<R> {
    pub evaluator: Evaluator<R>,
    sampler: Sampler,
    /// With batches, the gradient on all the rows at the epoch's start.
    full_gradient: Vec<R>,
    /// The gradient negated, when climbing.
    negated_gradient: Vec<R>,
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
            negated_gradient: zeros,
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
            self.observe_all_rows(&tuning.terms, point, size);
        }
        let losses = [point.loss.value(), point.full_loss.unwrap_or(0.0)];
        if is_bounded(&losses) && is_bounded(&point.gradient[..size]) {
            return Ok(());
        }
        Err(why_unbounded(&plan.problem, point, losses))
    }

    #[inline(always)]
    fn observe_all_rows(&mut self, terms: &Terms, point: &mut Iterate<R>, size: usize) {
        let theta = &point.theta[..size];
        let gradient = &mut point.gradient[..size];
        point.loss = self.evaluator.value_and_gradient(terms, theta, None, gradient);
        point.full_loss = Some(point.loss.value());
        point.slope = kkt_residual(&mut self.evaluator, terms, theta, gradient);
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
        let terms = &phase.tuning.terms;
        let theta = &point.theta[..size];
        let gradient = &mut point.gradient[..size];
        let batch = self.sampler.batch(&fit.data, batching, plan.seed, point.seen);
        point.full_loss = None;
        if batch.begins_epoch {
            let full_loss = self.evaluator.value_and_gradient(terms, theta, None, &mut self.full_gradient);
            let residual = kkt_residual(&mut self.evaluator, terms, theta, &self.full_gradient);
            point.full_loss = Some(full_loss.value());
            point.slope = Some(residual.unwrap_or_else(|| length(&self.full_gradient)));
        }
        point.loss = self.evaluator.value_and_gradient(terms, theta, Some(batch.rows), gradient);
        phase.tuning.optimizer.correct_gradient(BatchGradient {
            evaluator: &mut self.evaluator,
            terms,
            batch: batch.rows,
            theta,
            full_gradient: batch.begins_epoch.then_some(&self.full_gradient),
            is_first_step: point.t == phase.optimizer_since,
            gradient,
            state: &mut point.state,
            notes: &mut self.notes,
        });
    }

    /// Writes the θ and the state of `next`: by the optimizer's rule at `rate`, then the projection.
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
        let terms = &plan.phases[here.phase].tuning.terms;
        if plan.problem.projects(terms) && is_bounded(&next.theta) {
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
        let Self { evaluator, sampler, negated_gradient, rule_cache, notes, .. } = self;
        let problem = &plan.problem;
        let phase = &plan.phases[here.phase];
        let tuning = &phase.tuning;
        // Every rule descends, so climbing f is descending −f.
        if problem.maximize {
            for (negated, slope) in negated_gradient.iter_mut().zip(&here.gradient) {
                *negated = -*slope;
            }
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
            evaluator.hessian(&tuning.terms, aview1(&here.theta), batch).mapv_into(|entry| sign * entry)
        };
        tuning.optimizer.update(Step {
            theta: &here.theta[..size],
            gradient: if problem.maximize { &negated_gradient[..size] } else { &here.gradient[..size] },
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

/// What stands in for the gradient's length under projection.
#[inline(always)]
fn kkt_residual<R: Real>(
    evaluator: &mut Evaluator<R>,
    terms: &Terms,
    theta: &[R],
    gradient: &[R],
) -> Option<f64> {
    if !evaluator.problem().projects(terms) {
        return None;
    }
    Some(Kkt::at(evaluator, theta, gradient).residual)
}
