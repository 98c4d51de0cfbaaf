//! Advice that is tried before it is given. What was measured on a run points to some causes; each
//! cause has a few remedies; they are run on a budget, and only one that did better is offered.

mod budget;
mod cause;
mod evidence;
mod outlook;
mod remedy;
mod trial;

use crate::descent::Stepper;
use crate::descent::diagnosis::{Findings, PointKind};
use crate::message::{Message, number};
use crate::msg;
use crate::setup::Scene;
pub use budget::Budget;
pub use cause::Cause;
use evidence::Evidence;
pub use remedy::{Form, Remedy};
use trial::{Bar, Outcome};

#[derive(Clone, Debug)]
pub struct Advice {
    pub cause: Cause,
    /// None where nothing was tried, or nothing helped.
    pub cure: Option<Cure>,
}

/// A remedy that helped, and what it gave.
#[derive(Clone, Debug)]
pub struct Cure {
    pub remedy: Remedy,
    outcome: Outcome,
}

/// A run that has been followed as far as it will be judged.
pub struct Case<'a> {
    pub scene: &'a Scene,
    pub run: usize,
    pub stepper: &'a Stepper,
    pub findings: &'a Findings,
}

impl Advice {
    /// None for a run that has reached its minimum.
    pub fn find(case: &Case, form: Form, mut budget: Budget) -> Option<Self> {
        if case.findings.kind == Some(PointKind::Minimum) {
            return None;
        }
        let evidence = Evidence::gather(case, &mut budget);
        let causes = evidence.causes();
        let bar = Bar::set_by(case.findings, evidence.has_no_minimum());
        let mut tried = Vec::new();
        for &cause in &causes {
            let mut best: Option<Cure> = None;
            for changes in cause.remedies(case) {
                if tried.contains(&changes) {
                    continue;
                }
                tried.push(changes.clone());
                let Some(cure) = trial::attempt(case, &changes, form, &mut budget) else { continue };
                if !bar.is_cleared_by(&cure.outcome, cause) {
                    continue;
                }
                if cure.outcome.converged_at.is_some() {
                    return Some(Self { cause, cure: Some(cure) });
                }
                if best.as_ref().is_none_or(|best| cure.outcome.signed_loss < best.outcome.signed_loss) {
                    best = Some(cure);
                }
            }
            if best.is_some() {
                return Some(Self { cause, cure: best });
            }
        }
        Some(Self { cause: *causes.first()?, cure: None })
    }

    /// The cause, and then the remedy with its result.
    pub fn sentences(&self, findings: &Findings) -> Vec<Message> {
        let mut sentences = vec![self.cause.words()];
        if let Some(Cure { remedy, outcome }) = &self.cure {
            let problem = &findings.plan.problem;
            let result = match outcome.converged_at {
                Some(steps) => msg!("remedy-converges", steps = steps),
                None => msg!(
                    "remedy-reaches",
                    symbol = problem.symbol(),
                    loss = number::significant(problem.sign() * outcome.signed_loss, 6),
                    steps = outcome.steps
                ),
            };
            sentences.push(result.with("remedy", remedy.to_string()));
            if outcome.has_other_loss && self.cause == Cause::Unscaled {
                sentences.push(msg!("remedy-other-answer"));
            }
        }
        sentences
    }
}
