//! How far apart a history's checkpoints lie.

use super::chunk::ChunkShape;
use crate::descent::{Plan, Row};

/// Of a chunk that keeps all its vectors.
const MAX_KEPT_NUMBERS: usize = 1 << 15;
/// A row with shorter vectors would be little smaller without them.
const MIN_NUMBERS_WORTH_FORGETTING: usize = 32;
/// What computing one chunk again may take, in rough nanoseconds and in bytes.
const MAX_REPLAY_COST: f64 = 6e6;
const MAX_REPLAY_BYTES: usize = 16 << 20;
/// An epoch's pass over all the rows may come on top of that.
const MAX_PASS_COST: f64 = 3e7;
/// With fewer, a table's worth of rows would take too long.
const MIN_REPLAYED_ROWS: usize = 16;
const MAX_REPLAYED_ROWS: usize = 256;

/// For a chunk that begins with `row`, at step `t` of `plan`.
pub fn shape_from(plan: Option<&Plan>, t: u64, row: &Row) -> ChunkShape {
    let numbers = 2 * row.theta.len() + row.state.len();
    let replayed_rows = plan.and_then(|plan| replayed_rows(plan, t, numbers));
    ChunkShape {
        max_rows: replayed_rows.unwrap_or((MAX_KEPT_NUMBERS / (numbers + 6)).max(1)),
        is_replayable: replayed_rows.is_some(),
        parameters: row.theta.len(),
        state: row.state.len(),
        has_holdout: row.best_holdout.is_some(),
        layers: plan.map(|plan| plan.problem.layers()).unwrap_or_default(),
    }
}

/// None if the rows are better kept. Each has `numbers` in its vectors.
fn replayed_rows(plan: &Plan, t: u64, numbers: usize) -> Option<usize> {
    if numbers < MIN_NUMBERS_WORTH_FORGETTING || plan.problem.cost() > MAX_PASS_COST {
        return None;
    }
    let by_time = (MAX_REPLAY_COST / plan.mean_step_cost(t)) as usize;
    let by_memory = MAX_REPLAY_BYTES / (size_of::<f64>() * numbers);
    let rows = by_time.min(by_memory).min(MAX_REPLAYED_ROWS);
    (rows >= MIN_REPLAYED_ROWS).then(|| 1 << rows.ilog2())
}
