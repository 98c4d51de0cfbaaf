//! What a run would do if it went on, as far as that is cheap to find out.

use super::Budget;
use crate::descent::Stepper;
use crate::real::distance;

const MAX_STEPS: u64 = 1_000;
/// What looking ahead may take.
const SHARE_OF_THE_BUDGET: f64 = 0.1;
/// A rise of less than this share of the loss is rounding.
const MIN_RELATIVE_RISE: f64 = 1e-12;
/// A run stands still if its steps take θ no further than this times the sum of their rates.
const MAX_STILL_SPEED: f64 = 1e-3;

#[derive(Default)]
pub struct Outlook {
    pub converges: bool,
    /// Whether some step would make the full loss worse.
    pub rises: bool,
    pub stands_still: bool,
}

impl Outlook {
    pub fn of(from: &Stepper, budget: &mut Budget) -> Self {
        let plan = from.plan();
        let step_cost = Budget::cost_of_step(plan, from.t());
        let affordable_steps = (SHARE_OF_THE_BUDGET * budget.left() / step_cost) as u64;
        let mut outlook = Self::default();
        let mut stepper = from.clone();
        let mut last_loss = from.row().full_loss;
        let mut sum_of_rates = 0.0;
        for _ in 0..affordable_steps.min(MAX_STEPS) {
            sum_of_rates += stepper.row().rate;
            if !budget.try_spend(step_cost) {
                break;
            }
            if stepper.advance().is_err() {
                break;
            }
            let row = stepper.row();
            if let Some(loss) = row.full_loss {
                if let Some(last) = last_loss {
                    outlook.rises |= plan.problem.sign() * (loss - last) > MIN_RELATIVE_RISE * last.abs();
                }
                last_loss = Some(loss);
            }
            outlook.stands_still = distance(row.theta, from.row().theta) <= MAX_STILL_SPEED * sum_of_rates;
            if plan.has_converged(&row) {
                outlook.converges = true;
                break;
            }
        }
        outlook
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::testing::with_case;

    fn outlook(settings: &str) -> Outlook {
        with_case(settings, |case| {
            Outlook::of(case.stepper, &mut Budget::for_the_screen(&case.findings.plan))
        })
    }

    #[test]
    fn a_run_that_was_only_cut_short_would_converge() {
        let outlook = outlook("function=x^2 start=1 lr=0.1 steps=2");
        assert!(outlook.converges && !outlook.rises);
    }

    #[test]
    fn a_run_past_the_limit_of_stability_would_rise() {
        let outlook = outlook("function=x^2 start=1 lr=1.1 steps=2");
        assert!(outlook.rises && !outlook.converges);
    }
}
