//! What a step costs, in rough nanoseconds. These decide how much work is done at a time, and where.

use super::Plan;

/// A hundredth of a second.
const SLICE: f64 = 1e7;
/// What a loss costs without its gradient.
const VALUE_ALONE: f64 = 0.5;
const STEP_OVERHEAD: f64 = 50.0;
/// For each parameter, and for every few pieces of the boundary.
const PROJECTION: f64 = 2_000.0;
const PIECES_PER_PARAMETER: usize = 4;
const TRIALS_IN_LINE_SEARCH: f64 = 20.0;
/// What a row of a batch costs, with its part in the epoch's pass, in rows of a full gradient.
const PASSES_OVER_BATCH: f64 = 3.0;
const MAX_PASSES_OVER_DATA: f64 = 2.0;

impl Plan {
    /// The steps in a hundredth of a second or so, after which a long run looks up from its work.
    pub fn steps_per_slice(&self) -> u64 {
        1 + (SLICE / self.mean_step_cost(0)) as u64
    }

    /// As [`Plan::step_cost`], but with each epoch's pass over all the data spread over its batches.
    pub fn mean_step_cost(&self, t: u64) -> f64 {
        let passes = match self.tuning(t).batching {
            Some(batching) => (PASSES_OVER_BATCH * batching.size as f64 / self.epoch_length() as f64)
                .min(MAX_PASSES_OVER_DATA),
            None => 1.0,
        };
        // The rule takes as long for a batch as for all the rows.
        let of_the_rule = self.tuning(t).optimizer.extra_cost(&self.problem);
        let is_per_row = self.tuning(t).optimizer.about().needs_hessian;
        STEP_OVERHEAD + (passes * self.step_cost(t)).max(if is_per_row { 0.0 } else { of_the_rule })
    }

    /// The cost of the dearest step near `t`.
    pub fn step_cost(&self, t: u64) -> f64 {
        let problem = &self.problem;
        let tuning = self.tuning(t);
        let mut cost = tuning.optimizer.extra_cost(problem) + problem.cost();
        if let Some(fit) = problem.fit()
            && let Some(held_out) = fit.data.held_out()
        {
            cost += VALUE_ALONE * fit.cost_of_row() * held_out.len() as f64;
        }
        if problem.projects(&tuning.terms) {
            cost += PROJECTION * (problem.size() + problem.boundary.len() / PIECES_PER_PARAMETER) as f64;
        }
        if tuning.line_search.is_some() {
            cost *= TRIALS_IN_LINE_SEARCH;
        }
        cost
    }
}
