//! The two halves of a step: looking at the objective at a point, and applying the rule there.

use super::optimizer::{BatchGradient, Notes, Step, UNPROJECTED};
use super::sampler::Sampler;
use super::{DIVERGED, Plan, Stop, Watch, constraint, line_search};
use crate::objective::{Evaluator, Fit, Terms};
use crate::real::{Real, length, values};
use ndarray::aview1;

#[derive(Clone, Debug)]
pub struct Point<R> {
    pub t: u64,
    pub seen: u64,
    pub phase: usize,
    pub theta: Vec<R>,
    pub state: Vec<R>,
    pub gradient: Vec<R>,
    pub loss: R,
    /// The loss on all the data.
    pub full_loss: Option<f64>,
    /// How far the full gradient is from zero, where that is not simply the length of `gradient`.
    pub slope: Option<f64>,
    pub watch: Watch,
}

#[derive(Clone, Debug)]
pub struct Workspace<R> {
    pub evaluator: Evaluator<R>,
    sampler: Sampler,
    full_gradient: Vec<R>,
    /// The gradient negated, when climbing.
    downhill: Vec<R>,
    /// What the rule keeps between the trials of a line search.
    pub rule_cache: Vec<R>,
    pub notes: Notes<R>,
}

/// False for NaN too.
#[inline(always)]
fn bounded<R: Real>(vector: &[R]) -> bool {
    vector.iter().fold(true, |all, entry| all & (entry.value().abs() <= DIVERGED))
}

impl<R: Real> Workspace<R> {
    pub fn new(plan: &Plan) -> Self {
        let zeros = vec![R::of(0.0); plan.start.len()];
        Self {
            evaluator: Evaluator::new(&plan.problem),
            sampler: Sampler::default(),
            full_gradient: zeros.clone(),
            downhill: zeros,
            rule_cache: Vec::new(),
            notes: Notes::default(),
        }
    }

    /// Fills in the gradient and the loss at `point`, which has `size` parameters.
    #[inline(always)]
    pub fn observe(&mut self, plan: &Plan, point: &mut Point<R>, size: usize) -> Result<(), Stop> {
        let phase = &plan.phases[point.phase];
        let (terms, theta, gradient) =
            (&phase.tuning.terms, &point.theta[..size], &mut point.gradient[..size]);
        if !bounded(theta) {
            let undefined = theta.iter().any(|entry| entry.value().is_nan());
            return Err(if undefined { Stop::Undefined } else { Stop::Diverged });
        }
        self.notes.clear();
        match phase.tuning.batching.zip(plan.problem.fit()) {
            None => {
                point.loss = self.evaluator.gradient(terms, theta, None, gradient);
                point.full_loss = Some(point.loss.value());
                point.slope = kkt_residual(&mut self.evaluator, terms, theta, gradient);
            }
            Some((batching, fit)) => {
                point.full_loss = None;
                let (batch, begins_epoch) = self.sampler.rows(&fit.data, batching, plan.seed, point.seen);
                if begins_epoch {
                    let loss = self.evaluator.gradient(terms, theta, None, &mut self.full_gradient);
                    let residual = kkt_residual(&mut self.evaluator, terms, theta, &self.full_gradient);
                    point.full_loss = Some(loss.value());
                    point.slope = residual.or_else(|| Some(length(&self.full_gradient)));
                }
                point.loss = self.evaluator.gradient(terms, theta, Some(batch), gradient);
                phase.tuning.optimizer.correct_gradient(BatchGradient {
                    evaluator: &mut self.evaluator,
                    terms,
                    batch,
                    theta,
                    full_gradient: point.full_loss.map(|_| self.full_gradient.as_slice()),
                    is_first_step: point.t == phase.optimizer_since,
                    gradient,
                    state: &mut point.state,
                    notes: &mut self.notes,
                });
            }
        }
        let losses = [point.loss.value(), point.full_loss.unwrap_or(0.0)];
        if bounded(&losses) && bounded(gradient) {
            return Ok(());
        }
        let finite = losses.into_iter().chain(values(gradient)).all(f64::is_finite);
        Err(if finite || plan.problem.overflows(aview1(&values(theta))) {
            Stop::Diverged
        } else {
            Stop::Undefined
        })
    }

    /// Applies the optimizer's rule at `rate`, then the projection.
    #[inline(always)]
    pub fn step(
        &mut self,
        plan: &Plan,
        here: &Point<R>,
        rate: R,
        next: &mut Point<R>,
        size: usize,
    ) -> Result<(), Stop> {
        self.apply_rule(plan, here, rate, next, size)?;
        if plan.problem.projects(&plan.phases[here.phase].tuning.terms) && bounded(&next.theta) {
            self.notes.record_all(UNPROJECTED, &next.theta);
            constraint::project(&mut self.evaluator, &mut next.theta, Some(&here.theta))
                .ok_or(Stop::Stalled)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn apply_rule(
        &mut self,
        plan: &Plan,
        here: &Point<R>,
        rate: R,
        next: &mut Point<R>,
        size: usize,
    ) -> Result<(), Stop> {
        let Self { evaluator, sampler, downhill, rule_cache, notes, .. } = self;
        let (phase, problem) = (&plan.phases[here.phase], &plan.problem);
        let tuning = &phase.tuning;
        if problem.maximize {
            downhill.iter_mut().zip(&here.gradient).for_each(|(entry, slope)| *entry = -*slope);
        }
        if !(here.state.is_empty() && next.state.is_empty()) {
            next.state.clone_from(&here.state);
        }
        let mut hessian = || {
            let data = tuning.batching.zip(problem.fit());
            let batch = data.map(|(batching, fit)| sampler.rows(&fit.data, batching, plan.seed, here.seen).0);
            let sign = R::of(problem.sign());
            evaluator.hessian(&tuning.terms, aview1(&here.theta), batch).mapv_into(|entry| sign * entry)
        };
        tuning.optimizer.update(Step {
            theta: &here.theta[..size],
            gradient: if problem.maximize { &downhill[..size] } else { &here.gradient[..size] },
            rate,
            count: here.t - phase.optimizer_since + 1,
            hessian: &mut hessian,
            cache: rule_cache,
            state: &mut next.state,
            next: &mut next.theta[..size],
            notes,
        })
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
    evaluator.problem().projects(terms).then(|| constraint::Kkt::at(evaluator, theta, gradient).residual)
}

/// The step from one row as a function of its rate.
pub struct Line<'a, R> {
    pub plan: &'a Plan,
    pub work: &'a mut Workspace<R>,
    pub here: &'a Point<R>,
    pub next: &'a mut Point<R>,
    pub gradient: Vec<R>,
}

impl<R: Real> line_search::Line<R> for Line<'_, R> {
    fn origin(&self) -> line_search::Trial {
        line_search::Trial::new(&self.plan.problem, &self.here.theta, self.here.loss, &self.here.gradient)
    }

    fn bends(&self) -> bool {
        self.plan.problem.projects(&self.plan.phases[self.here.phase].tuning.terms)
    }

    fn direction(&mut self) -> Result<Vec<f64>, Stop> {
        // Every rule is linear in its rate, and so long a step leaves no trace of θ's rounding.
        let far = 2f64.powi(300);
        let recorded = self.work.notes.clone();
        self.work.apply_rule(self.plan, self.here, R::inexact(far), self.next, self.here.theta.len())?;
        self.work.notes = recorded;
        Ok(self
            .next
            .theta
            .iter()
            .zip(&self.here.theta)
            .map(|(to, from)| (to.value() - from.value()) / far)
            .collect())
    }

    fn is_convex(&self) -> bool {
        let problem = &self.plan.problem;
        let is_convex_fit = !problem.maximize && problem.fit().is_some_and(Fit::is_linear_in_parameters);
        let terms = &self.plan.phases[self.here.phase].tuning.terms;
        problem.constraints.is_empty() && (is_convex_fit || problem.is_quadratic(terms))
    }

    fn is_unscaled(&self) -> bool {
        let phase = &self.plan.phases[self.here.phase];
        phase.tuning.optimizer.about().matrix.is_some() && self.here.t == phase.optimizer_since
    }

    fn trial(&mut self, rate: R) -> Result<line_search::Trial, Stop> {
        let recorded = self.work.notes.clone();
        self.work.step(self.plan, self.here, rate, self.next, self.here.theta.len())?;
        self.work.notes = recorded;
        let terms = &self.plan.phases[self.here.phase].tuning.terms;
        let loss = self.work.evaluator.gradient(terms, &self.next.theta, None, &mut self.gradient);
        Ok(line_search::Trial::new(&self.plan.problem, &self.next.theta, loss, &self.gradient))
    }
}
