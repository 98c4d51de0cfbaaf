//! How much work advice may take, in the rough nanoseconds of `Problem::cost`. No clock is read, so the
//! same command always gives the same advice.

use crate::descent::Plan;

/// From this many rows on, a command spends only a share of what its run took.
const MANY_ROWS: usize = 100_000;

pub struct Budget(f64);

impl Budget {
    pub const NONE: Self = Self(0.0);

    /// After a command's run of `steps` steps: a tenth of its work, or on small data enough for some thirty trials.
    pub fn after_a_run(plan: &Plan, steps: u64) -> Self {
        let step = plan.usual_step_cost(steps);
        let least = if plan.problem.row_count() < MANY_ROWS { (3e4 * step).clamp(1e7, 2e8) } else { 0.0 };
        Self((0.1 * step * steps as f64).max(least))
    }

    /// The screen does not wait for it, and so can spend more.
    pub fn for_the_screen(plan: &Plan) -> Self {
        Self((3e4 * plan.usual_step_cost(0)).clamp(1e7, 1e9))
    }

    /// What a step costs when it is taken singly and looked at.
    pub fn of_a_step(plan: &Plan, t: u64) -> f64 {
        plan.usual_step_cost(t) + 150.0
    }

    pub fn left(&self) -> f64 {
        self.0
    }

    /// Spends `cost`, if there is that much left.
    pub fn spend(&mut self, cost: f64) -> bool {
        crate::cancel::checkpoint();
        let affordable = cost <= self.0;
        if affordable {
            self.0 -= cost;
        }
        affordable
    }
}
