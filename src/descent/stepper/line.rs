//! The stepper's own step, offered to a line search.

use super::iterate::Iterate;
use super::workspace::StepWorkspace;
use crate::descent::line_search::{SearchLine, TrialPoint};
use crate::descent::{Phase, Plan, Stop};
use crate::objective::{Fit, Terms};
use crate::real::Real;

/// The step from `here` as a function of its rate. Its trials leave no notes.
pub struct StepLine<'a, R> {
    plan: &'a Plan,
    work: &'a mut StepWorkspace<R>,
    here: &'a Iterate<R>,
    /// Where each trial lands.
    next: &'a mut Iterate<R>,
    trial_gradient: Vec<R>,
}

impl<'a, R: Real> StepLine<'a, R> {
    pub fn new(
        plan: &'a Plan,
        work: &'a mut StepWorkspace<R>,
        here: &'a Iterate<R>,
        next: &'a mut Iterate<R>,
    ) -> Self {
        Self { plan, work, here, next, trial_gradient: here.gradient.clone() }
    }

    fn phase(&self) -> &'a Phase {
        &self.plan.phases[self.here.phase]
    }

    fn terms(&self) -> &'a Terms {
        &self.phase().tuning.terms
    }
}

impl<R: Real> SearchLine<R> for StepLine<'_, R> {
    fn origin(&self) -> TrialPoint {
        let Iterate { theta, gradient, loss, .. } = self.here;
        let gradient = self.phase().tuning.whole_gradient(&self.plan.problem, theta, gradient);
        TrialPoint::new(&self.plan.problem, theta, *loss, &gradient)
    }

    fn direction(&mut self) -> Result<Vec<f64>, Stop> {
        // Every rule is linear in its rate, and so long a step leaves no trace of θ's rounding.
        let huge_rate = 2f64.powi(300);
        let notes = self.work.notes.clone();
        self.work.apply_rule(
            self.plan,
            self.here,
            R::inexact(huge_rate),
            self.next,
            self.here.theta.len(),
        )?;
        self.work.notes = notes;
        let moves = self.next.theta.iter().zip(&self.here.theta).map(|(to, from)| to.value() - from.value());
        Ok(moves.map(|moved| moved / huge_rate).collect())
    }

    fn bends(&self) -> bool {
        self.plan.problem.projects(self.terms()) || self.phase().tuning.is_proximal()
    }

    fn is_convex(&self) -> bool {
        let problem = &self.plan.problem;
        let is_convex_fit = !problem.maximize && problem.fit().is_some_and(Fit::is_convex);
        problem.constraints.is_empty()
            && !self.bends()
            && (is_convex_fit || problem.is_quadratic(self.terms()))
    }

    fn is_unscaled(&self) -> bool {
        let phase = self.phase();
        phase.tuning.optimizer.about().matrix.is_some() && self.here.t == phase.optimizer_since
    }

    fn trial(&mut self, rate: R) -> Result<TrialPoint, Stop> {
        let notes = self.work.notes.clone();
        self.work.step(self.plan, self.here, rate, self.next, self.here.theta.len())?;
        self.work.notes = notes;
        let terms = self.terms();
        let loss =
            self.work.evaluator.value_and_gradient(terms, &self.next.theta, None, &mut self.trial_gradient);
        if terms.has_l1() {
            self.plan.problem.shorten_at_zeros(terms, &self.next.theta, &mut self.trial_gradient);
        }
        Ok(TrialPoint::new(&self.plan.problem, &self.next.theta, loss, &self.trial_gradient))
    }
}
