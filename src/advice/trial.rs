//! Runs a remedy to its end, and judges whether it did better.

use super::cause::Changes;
use super::{Budget, Case, Cause, Cure, Form, Remedy};
use crate::descent::diagnosis::{Findings, PointKind};
use crate::descent::{Plan, Stepper, Stop, cost_of_automatic_rate};
use crate::objective::{Evaluator, Terms};
use crate::real::{Real, values};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub steps: u64,
    /// The step from which it rested on a minimum.
    pub converged_at: Option<u64>,
    /// Signed so that lower is better.
    pub signed_loss: f64,
    /// Whether `tol` ended it, and not its length.
    was_stopped: bool,
    /// Whether its loss means something else than the present run's.
    pub has_other_loss: bool,
}

/// None if the remedy does not apply, fails, or cannot be followed to its end within the budget.
pub fn attempt(case: &Case, changes: &Changes, form: Form, budget: &mut Budget) -> Option<Cure> {
    let remedy = Remedy::new(case, changes, form)?;
    let present = &case.findings.plan;
    let reading = if remedy.reads_the_data_again() { 20.0 * present.problem.cost() } else { 0.0 };
    let rates = case.scene.plans.iter().map(|plan| cost_of_automatic_rate(plan)).sum::<f64>();
    // The last term is for telling what kind of point it ends on.
    if !budget.spend(reading + rates + present.problem.curvature_cost()) {
        return None;
    }
    let plan = remedy.plan(case.scene)?;
    let outcome = follow(&plan, case.findings, budget)?;
    Some(Cure { remedy, outcome })
}

fn follow(plan: &Arc<Plan>, present: &Findings, budget: &mut Budget) -> Option<Outcome> {
    // One trial that never arrives must leave something for the next.
    let mut allowed = 0.6 * budget.left();
    let step_cost = Budget::of_a_step(plan, 0);
    if plan.limits.tol.is_none() && plan.length() as f64 * step_cost > allowed {
        return None;
    }
    let mut stepper = Stepper::<f64>::start(plan).ok()?;
    let mut resting_since = None;
    let stop = loop {
        let row = stepper.row();
        if row.residual.is_some() {
            resting_since = plan.has_converged(&row).then_some(resting_since.unwrap_or(row.t));
        }
        if let Some(stop) = plan.limit_at(&row) {
            break stop;
        }
        let cost = Budget::of_a_step(plan, row.t);
        allowed -= cost;
        if allowed < 0.0 || !budget.spend(cost) {
            return None;
        }
        match stepper.advance() {
            Ok(()) => {}
            Err(Stop::Converged) => break Stop::Converged,
            Err(_) => return None,
        }
    };
    let terms = plan.tuning(stepper.t()).terms;
    let is_minimum = |_: &u64| PointKind::at(plan, &terms, stepper.row().theta) == Some(PointKind::Minimum);
    Some(Outcome {
        steps: stepper.t(),
        converged_at: resting_since.filter(is_minimum),
        signed_loss: plan.problem.sign() * stepper.full_loss(),
        was_stopped: stop == Stop::Converged,
        has_other_loss: has_other_loss(plan, &terms, present),
    })
}

/// Standardizing keeps every loss that can be reached, unless the weights themselves are charged or bound.
fn has_other_loss(plan: &Plan, terms: &Terms, present: &Findings) -> bool {
    let is_rescaled = !Arc::ptr_eq(&plan.problem, &present.plan.problem);
    let weights_matter = terms.l2.value() != 0.0 || !plan.problem.constraints.is_empty();
    *terms != present.tuning().terms || is_rescaled && weights_matter
}

/// What a remedy has to beat.
pub struct Bar {
    /// Signed so that lower is better. For a run that ended worse than it began, the loss at its start.
    signed_loss: f64,
    /// Where no minimum need exist, a lower loss is no progress.
    needs_a_minimum: bool,
    has_failed: bool,
    /// A run that has come to rest is not bettered by a gain that is nothing beside its own.
    least_gain: f64,
}

impl Bar {
    pub fn set_by(findings: &Findings, needs_a_minimum: bool) -> Self {
        let problem = &findings.plan.problem;
        let first = Evaluator::new(problem).value(&findings.tuning().terms, &values(&findings.plan.start));
        Self {
            signed_loss: (problem.sign() * findings.loss).min(problem.sign() * first),
            needs_a_minimum,
            least_gain: if findings.has_converged { 1e-6 * (first - findings.loss).abs() } else { 0.0 },
            has_failed: matches!(findings.stop, Some(Stop::Diverged | Stop::Undefined)),
        }
    }

    pub fn is_cleared_by(&self, outcome: &Outcome, cause: Cause) -> bool {
        let gain = self.signed_loss - outcome.signed_loss;
        let size = self.signed_loss.abs().max(outcome.signed_loss.abs());
        if outcome.converged_at.is_none() {
            return !self.needs_a_minimum
                && !outcome.has_other_loss
                && gain > self.least_gain.max(0.01 * size);
        }
        // Having a minimum at all is worth a higher loss.
        let gives_a_minimum = self.has_failed || cause == Cause::Separable;
        gives_a_minimum || gain > 0.0 || outcome.was_stopped && gain >= -1e-9 * size
    }
}
