//! How much work advice may take, in the rough nanoseconds of `Problem::cost`. No clock is read, so the
//! same command always gives the same advice.

use crate::cancel;
use crate::descent::Plan;

/// From this many rows on, a command spends only a share of what its run took.
const MANY_ROWS: usize = 100_000;
const SHARE_OF_THE_RUN: f64 = 0.1;
/// Enough for some thirty trials of the default length.
const TRIAL_STEPS: f64 = 3e4;
/// What `TRIAL_STEPS` may come to.
const MIN_COST: f64 = 1e7;
const MAX_COST_FOR_A_COMMAND: f64 = 2e8;
const MAX_COST_FOR_THE_SCREEN: f64 = 1e9;
/// What it adds to a step to take it singly and look at its row.
const COST_OF_LOOKING: f64 = 150.0;

pub struct Budget {
    left: f64,
}

impl Budget {
    pub const NONE: Self = Self { left: 0.0 };

    /// After a command's run of `steps` steps: a share of its work, or on small data enough for many trials.
    pub fn after_a_run(plan: &Plan, steps: u64) -> Self {
        let step_cost = plan.mean_step_cost(steps);
        let share = SHARE_OF_THE_RUN * step_cost * steps as f64;
        let least = if plan.problem.row_count() < MANY_ROWS {
            (TRIAL_STEPS * step_cost).clamp(MIN_COST, MAX_COST_FOR_A_COMMAND)
        } else {
            0.0
        };
        Self { left: share.max(least) }
    }

    /// The screen does not wait for it, and so can spend more.
    pub fn for_the_screen(plan: &Plan) -> Self {
        Self { left: (TRIAL_STEPS * plan.mean_step_cost(0)).clamp(MIN_COST, MAX_COST_FOR_THE_SCREEN) }
    }

    /// What a step costs when it is taken singly and looked at.
    pub(super) fn cost_of_step(plan: &Plan, t: u64) -> f64 {
        plan.mean_step_cost(t) + COST_OF_LOOKING
    }

    pub fn left(&self) -> f64 {
        self.left
    }

    /// Spends `cost` if there is that much left, and says whether it did.
    #[must_use]
    pub(super) fn try_spend(&mut self, cost: f64) -> bool {
        cancel::checkpoint();
        let is_affordable = cost <= self.left;
        if is_affordable {
            self.left -= cost;
        }
        is_affordable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_afforded_is_not_spent() {
        let mut budget = Budget { left: 10.0 };
        assert!(budget.try_spend(7.0));
        assert!(!budget.try_spend(4.0));
        assert_eq!(budget.left(), 3.0);
    }
}
