//! Runs a remedy to its end.

use super::{Budget, Case, Remedy};
use crate::descent::diagnosis::{Findings, PointKind};
use crate::descent::{Plan, Stepper, Stop, cost_of_automatic_rate};
use crate::objective::Terms;
use std::sync::Arc;

/// Building a problem from its table costs about as much as this many evaluations of it.
const EVALUATIONS_TO_BUILD: f64 = 20.0;
/// One trial that never arrives must leave something for the next.
const MAX_SHARE_OF_THE_BUDGET: f64 = 0.6;

/// Where a remedy's run ended.
#[derive(Clone, Debug)]
pub struct TrialOutcome {
    pub steps: u64,
    /// The step from which it rested on a minimum.
    pub converged_at: Option<u64>,
    /// Signed so that lower is better.
    pub signed_loss: f64,
    /// Whether `tol` ended it, and not its length.
    pub has_met_tol: bool,
    /// Whether its loss means something else than the present run's.
    pub has_other_loss: bool,
    pub holdout_loss: Option<f64>,
}

/// None if the remedy does not apply, fails, or cannot be followed to its end within the budget.
pub fn run(case: &Case, remedy: &Remedy, budget: &mut Budget) -> Option<TrialOutcome> {
    if !budget.try_spend(cost_besides_steps(case, remedy)) {
        return None;
    }
    let plan = remedy.plan(case.scene)?;
    follow(&plan, case.findings, budget)
}

/// That of building the remedy's scene, and of telling what kind of point its run ends on.
fn cost_besides_steps(case: &Case, remedy: &Remedy) -> f64 {
    let problem = &case.findings.plan.problem;
    let building = if remedy.reads_the_data_again() { EVALUATIONS_TO_BUILD * problem.cost() } else { 0.0 };
    let choosing_rates: f64 = case.scene.plans.iter().map(|plan| cost_of_automatic_rate(plan)).sum();
    building + choosing_rates + problem.curvature_cost()
}

fn follow(plan: &Arc<Plan>, present: &Findings, budget: &mut Budget) -> Option<TrialOutcome> {
    let mut allowance = MAX_SHARE_OF_THE_BUDGET * budget.left();
    let takes_every_step = plan.limits.tol.is_none();
    if takes_every_step && plan.length() as f64 * Budget::cost_of_step(plan, 0) > allowance {
        return None;
    }
    let mut stepper = Stepper::<f64>::start(plan).ok()?;
    let mut resting_since = None;
    let stop = loop {
        let row = stepper.row();
        // With batches, only some rows can tell.
        if row.residual.is_some() {
            resting_since = if plan.has_converged(&row) { resting_since.or(Some(row.t)) } else { None };
        }
        if let Some(stop) = plan.limit_at(&row) {
            break stop;
        }
        let cost = Budget::cost_of_step(plan, row.t);
        allowance -= cost;
        if allowance < 0.0 {
            return None;
        }
        if !budget.try_spend(cost) {
            return None;
        }
        match stepper.advance() {
            Ok(()) => {}
            Err(Stop::Converged) => break Stop::Converged,
            Err(_) => return None,
        }
    };
    let terms = plan.tuning(stepper.t()).terms;
    let rests_on_a_minimum = resting_since.is_some()
        && PointKind::at(plan, &terms, stepper.row().theta) == Some(PointKind::Minimum);
    let last = stepper.measured_row();
    Some(TrialOutcome {
        holdout_loss: last.holdout_loss,
        steps: stepper.t(),
        converged_at: if rests_on_a_minimum { resting_since } else { None },
        signed_loss: plan.problem.sign() * last.full_loss?,
        has_met_tol: stop == Stop::Converged,
        has_other_loss: has_other_loss(plan, &terms, present),
    })
}

/// Standardizing keeps every loss that can be reached, unless the weights themselves are charged or bound.
fn has_other_loss(plan: &Plan, terms: &Terms, present: &Findings) -> bool {
    let is_rescaled = !Arc::ptr_eq(&plan.problem, &present.plan.problem);
    let weights_matter = terms.charges_weights() || !plan.problem.constraints.is_empty();
    *terms != present.tuning().terms || is_rescaled && weights_matter
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::RemedyForm;
    use crate::advice::testing::with_case;
    use crate::setup::testing::entries;

    fn outcome(settings: &str, changes: &str) -> Option<TrialOutcome> {
        with_case(settings, |case| {
            let remedy = Remedy::new(case, entries(changes), RemedyForm::Arguments).unwrap();
            run(case, &remedy, &mut Budget::for_the_screen(&case.findings.plan))
        })
    }

    #[test]
    fn a_run_has_converged_from_the_step_at_which_it_came_to_rest() {
        let outcome = outcome("function=x^2 start=1 lr=0.01 steps=9", "lr=0.5").unwrap();
        assert_eq!(outcome.converged_at, Some(1));
        assert_eq!(outcome.steps, 9);
    }

    #[test]
    fn resting_on_a_saddle_is_not_converging() {
        assert_eq!(outcome("function=x^2-y^2 start=1,0 lr=0.01", "lr=0.5").unwrap().converged_at, None);
    }

    #[test]
    fn a_remedy_that_diverges_has_no_outcome() {
        assert!(outcome("function=x^2 start=1 lr=0.01", "lr=5").is_none());
    }
}
