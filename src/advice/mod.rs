//! Advice that is tried before it is given. What was measured on a run points to some causes (`evidence`);
//! each cause has a few changes worth trying (`candidates`); they are run on a budget (`trial`), and only one
//! that did better is offered.

mod baseline;
mod budget;
mod candidates;
mod cause;
mod evidence;
mod network;
mod outlook;
mod remedy;
#[cfg(test)]
mod testing;
mod trial;

use crate::descent::diagnosis::{Findings, PointKind};
use crate::descent::{Stepper, Stop};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Evaluator;
use crate::real::values;
use crate::setup::Scene;
use baseline::Baseline;
pub use budget::Budget;
use candidates::Changes;
pub use cause::Cause;
use evidence::Evidence;
pub use remedy::{Remedy, RemedyForm};
use trial::TrialOutcome;

const LOSS_DIGITS: usize = 6;
/// The share of the held-out loss that a remedy for overfitting must take away.
const MIN_HOLDOUT_GAIN: f64 = 0.1;

/// Why a run did not reach a minimum, and a change of settings that has been seen to help.
#[derive(Clone, Debug)]
pub struct Advice {
    /// The one whose remedy helped, or else the most telling.
    pub cause: Cause,
    /// None where nothing was tried, or nothing helped.
    pub cure: Option<Cure>,
}

/// A remedy that helped, and what it gave.
#[derive(Clone, Debug)]
pub struct Cure {
    pub remedy: Remedy,
    outcome: TrialOutcome,
}

/// A run that has been followed as far as it will be judged.
pub struct Case<'a> {
    pub scene: &'a Scene,
    pub run: usize,
    pub stepper: &'a Stepper,
    pub findings: &'a Findings,
}

impl Case<'_> {
    /// By the terms that the loss has now, so that the two can be compared.
    fn loss_at_the_start(&self) -> f64 {
        let plan = &self.findings.plan;
        Evaluator::new(&plan.problem).value(&self.findings.tuning().terms, &values(&plan.start))
    }

    /// Whether only its length has ended it, or nothing has.
    fn could_go_on(&self) -> bool {
        !self.findings.has_converged && matches!(self.findings.stop, None | Some(Stop::Steps))
    }
}

impl Advice {
    /// None for a run that has reached its minimum, or stopped early, and does not overfit.
    pub fn find(case: &Case, form: RemedyForm, mut budget: Budget) -> Option<Self> {
        let findings = case.findings;
        if findings.is_overfitting() && findings.stop != Some(Stop::Diverged) {
            return Some(Self {
                cause: Cause::Overfit,
                cure: best_on_held_out_rows(case, form, &mut budget),
            });
        }
        if network::has_large_target(findings) {
            return Some(Self { cause: Cause::LargeTarget, cure: None });
        }
        if findings.kind == Some(PointKind::Minimum) || findings.stop == Some(Stop::Early) {
            return None;
        }
        let evidence = Evidence::gather(case, &mut budget);
        let causes = evidence.causes();
        let baseline = Baseline::of(case, &evidence);
        let mut search = CureSearch { case, form, budget, baseline, tried: Vec::new() };
        for &cause in &causes {
            if let Some(cure) = search.best_for(cause) {
                return Some(Self { cause, cure: Some(cure) });
            }
        }
        Some(Self { cause: *causes.first()?, cure: None })
    }

    /// The cause, and then the remedy with its result.
    pub fn sentences(&self, findings: &Findings) -> Vec<Message> {
        let is_an_unscaled_network =
            self.cause == Cause::Unscaled && findings.plan.problem.has_hidden_layers();
        let mut sentences =
            vec![if is_an_unscaled_network { msg!("advice-unscaled-network") } else { self.cause.words() }];
        let Some(Cure { remedy, outcome }) = &self.cure else { return sentences };
        let problem = &findings.plan.problem;
        let result = if let (Cause::Overfit, Some(loss)) = (self.cause, outcome.holdout_loss) {
            msg!("remedy-holdout", loss = number::significant(loss, LOSS_DIGITS), steps = outcome.steps)
        } else if let Some(steps) = outcome.converged_at {
            msg!("remedy-converges", steps = steps)
        } else {
            let loss = number::significant(problem.sign() * outcome.signed_loss, LOSS_DIGITS);
            msg!("remedy-reaches", symbol = problem.symbol(), loss = loss, steps = outcome.steps)
        };
        sentences.push(result.with("remedy", remedy.to_string()));
        if outcome.has_other_loss && self.cause == Cause::Unscaled {
            sentences.push(msg!("remedy-other-answer"));
        }
        sentences
    }
}

/// A remedy for overfitting is judged by the held-out loss that its run ends with.
fn best_on_held_out_rows(case: &Case, form: RemedyForm, budget: &mut Budget) -> Option<Cure> {
    let mut to_beat = (1.0 - MIN_HOLDOUT_GAIN) * case.findings.holdout?.loss;
    let mut best = None;
    for changes in candidates::for_cause(Cause::Overfit, case) {
        let Some(remedy) = Remedy::new(case, changes, form) else { continue };
        let Some(outcome) = trial::run(case, &remedy, budget) else { continue };
        if let Some(loss) = outcome.holdout_loss.filter(|loss| *loss < to_beat) {
            to_beat = loss;
            best = Some(Cure { remedy, outcome });
        }
    }
    best
}

/// Tries remedies for one cause after another, on one budget.
struct CureSearch<'a> {
    case: &'a Case<'a>,
    form: RemedyForm,
    budget: Budget,
    baseline: Baseline,
    /// Several causes may suggest the same changes.
    tried: Vec<Changes>,
}

impl CureSearch<'_> {
    /// The first remedy that converges, or else the one that reaches the best loss.
    fn best_for(&mut self, cause: Cause) -> Option<Cure> {
        let mut best: Option<Cure> = None;
        for changes in candidates::for_cause(cause, self.case) {
            if self.tried.contains(&changes) {
                continue;
            }
            self.tried.push(changes.clone());
            let Some(remedy) = Remedy::new(self.case, changes, self.form) else { continue };
            let Some(outcome) = trial::run(self.case, &remedy, &mut self.budget) else { continue };
            if !self.baseline.is_beaten_by(&outcome, cause) {
                continue;
            }
            if outcome.converged_at.is_some() {
                return Some(Cure { remedy, outcome });
            }
            if best.as_ref().is_none_or(|best| outcome.signed_loss < best.outcome.signed_loss) {
                best = Some(Cure { remedy, outcome });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::testing::with_case;
    use super::*;

    fn advice(settings: &str, budget: fn(&Case) -> Budget) -> Option<Advice> {
        with_case(settings, |case| Advice::find(case, RemedyForm::Arguments, budget(case)))
    }

    fn ample(case: &Case) -> Budget {
        Budget::for_the_screen(&case.findings.plan)
    }

    #[test]
    fn a_run_that_reaches_its_minimum_gets_no_advice() {
        assert!(advice("function=x^2 start=1 lr=0.1", ample).is_none());
    }

    #[test]
    fn too_high_a_rate_is_cured_by_the_best_one() {
        // f″ = 2, so the rate 1/2 lands on the minimum.
        let advice = advice("function=x^2 start=1 lr=2", ample).unwrap();
        assert_eq!(advice.cause, Cause::RateHigh);
        assert_eq!(advice.cure.unwrap().remedy.to_string(), "--lr 0.5");
    }

    #[test]
    fn with_no_budget_the_cause_is_named_and_nothing_is_promised() {
        let advice = advice("function=x^2 start=1 lr=2", |_| Budget::NONE).unwrap();
        assert_eq!(advice.cause, Cause::RateHigh);
        assert!(advice.cure.is_none());
    }
}
