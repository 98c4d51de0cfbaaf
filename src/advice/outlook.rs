//! What a run would do if it went on, as far as that is cheap to find out.

use super::Budget;
use crate::descent::Stepper;

const MAX_STEPS: u64 = 1_000;
/// The share of the budget that looking ahead may take.
const SHARE: f64 = 0.1;

#[derive(Default)]
pub struct Outlook {
    pub converges: bool,
    /// Whether some step would make the full loss worse.
    pub rises: bool,
    /// Whether the steps would take θ less than a thousandth as far as their rates add up to.
    pub stands_still: bool,
}

impl Outlook {
    pub fn of(from: &Stepper, budget: &mut Budget) -> Self {
        let plan = from.plan();
        let step_cost = Budget::of_a_step(plan, from.t());
        let steps = MAX_STEPS.min((SHARE * budget.left() / step_cost) as u64);
        let mut outlook = Self::default();
        let mut stepper = from.clone();
        let mut before = from.row().full_loss;
        let mut rates = 0.0;
        for _ in 0..steps {
            rates += stepper.row().rate;
            if !budget.spend(step_cost) || stepper.advance().is_err() {
                break;
            }
            let row = stepper.row();
            if let Some((now, before)) = row.full_loss.zip(before) {
                outlook.rises |= plan.problem.sign() * (now - before) > 1e-12 * before.abs();
            }
            before = row.full_loss.or(before);
            outlook.stands_still = crate::real::distance(row.theta, from.row().theta) <= 1e-3 * rates;
            if plan.has_converged(&row) {
                outlook.converges = true;
                break;
            }
        }
        outlook
    }
}
