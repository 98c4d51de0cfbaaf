//! The loss on all the data for runs with batches, which themselves measure it only once an epoch.

use crate::descent::{History, Plan, Row};
use crate::objective::Evaluator;

/// The work that one curve may take in a frame, in rough nanoseconds.
const BUDGET: f64 = 3e5;
const MAX_POINTS: f64 = 400.0;
const MIN_POINTS: f64 = 8.0;

pub fn full_loss(evaluator: &mut Evaluator, plan: &Plan, row: &Row) -> f64 {
    row.full_loss.unwrap_or_else(|| evaluator.value(&plan.tuning(row.t).terms, row.theta))
}

/// Every how many steps the loss is to be found, on a curve that ends at step `last`. None if the run's own
/// measurements are as close together.
pub fn stride(plan: &Plan, history: &History, last: u64) -> Option<u64> {
    let points = (BUDGET / plan.problem.cost()).min(MAX_POINTS);
    // The rows between a long history's checkpoints are not at hand.
    if !plan.has_batches() || points < MIN_POINTS || !history.has_all_rows_at_hand() {
        return None;
    }
    // A power of two keeps the points where they are while the run grows.
    let stride = (last / points as u64 + 1).next_power_of_two();
    let epochs = plan.seen_at(last) / plan.epoch_length();
    (stride == 1 || last / stride > epochs).then_some(stride)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;

    #[test]
    fn a_long_run_is_left_to_its_own_measurements() {
        let fixture = ChartFixture::new("generate=line rows=32 batch=1", 20);
        let trace = fixture.context().focused();
        assert_eq!(stride(trace.plan, trace.history, 20), Some(1));
        assert_eq!(stride(trace.plan, trace.history, 1_000_000), None);
    }
}
