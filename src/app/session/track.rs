//! One run's rows so far, and which of them outlast a change of plan.

use crate::descent::{History, Plan, Row, Stepper, Stop, Tuning};
use crate::message::{Error, Result};
use std::sync::Arc;

/// It always has its first row.
#[derive(Clone, Debug)]
pub struct Track {
    pub history: History,
    /// Why there is no row after the last.
    pub end: Option<Stop>,
}

impl Track {
    pub fn start(plan: &Arc<Plan>) -> Result<Self> {
        let stepper: Stepper = Stepper::start(plan).map_err(refusal)?;
        Ok(Self::ending_with(History::default().following(plan), &stepper.row()))
    }

    fn ending_with(mut history: History, row: &Row) -> Self {
        history.push(row);
        Self { history, end: None }
    }

    pub fn last_step(&self) -> u64 {
        self.history.len() - 1
    }

    /// Row `t`, or the last one before it.
    pub fn row_near(&self, t: u64) -> Row<'_> {
        self.history.row(t).or_else(|| self.history.last()).unwrap_or_default()
    }

    /// The rows that `new` shares with `old`, which this track followed, and the first row that differs.
    pub fn replanned(&self, old: &Plan, new: &Arc<Plan>) -> Result<Self> {
        let t = shared_steps(old, new);
        let Some(old_row) = self.history.row(t) else {
            // A step that could not be taken may be possible now, if it is the one that has changed.
            let end = if t > self.history.len() { self.end } else { None };
            return Ok(Self { history: self.history.clone().following(new), end });
        };
        let mut history = self.history.clone().following(new);
        history.truncate(t);
        // Most tuning leaves the row's gradient as it was, which on large data is the costly part.
        if has_same_gradient(old, new, t) {
            let tuning = new.tuning(t);
            if tuning.line_search.is_none() {
                return Ok(Self::ending_with(history, &Row { rate: tuning.rate_at(t), ..old_row }));
            }
            return Ok(Self::ending_with(history, &Stepper::<f64>::resume(new, &old_row).row()));
        }
        let Some(row_before) = history.last() else { return Self::start(new) };
        let mut stepper = Stepper::<f64>::resume(new, &row_before);
        stepper.advance().map_err(refusal)?;
        Ok(Self::ending_with(history, &stepper.row()))
    }
}

fn refusal(stop: Stop) -> Error {
    stop.obstacle().into()
}

/// How many rows the two plans have in common.
pub fn shared_steps(old: &Plan, new: &Plan) -> u64 {
    old.first_difference(new).unwrap_or(u64::MAX)
}

fn has_same_gradient(old: &Plan, new: &Plan, t: u64) -> bool {
    let is_same_run =
        Arc::ptr_eq(&old.problem, &new.problem) && old.start == new.start && old.seed == new.seed;
    let before = old.phase(t);
    let after = new.phase(t);
    // No `..` here, so that a new hyperparameter cannot be forgotten.
    let Tuning { optimizer, batching, terms, rate: _, schedule: _, line_search: _, clip: _ } = &before.tuning;
    // The stored residual of an optimizer with momentum includes its next step, which has changed.
    is_same_run
        && !optimizer.about().carries_momentum
        && before.optimizer_since == after.optimizer_since
        && optimizer.is_same_rule(&after.tuning.optimizer)
        && *batching == after.tuning.batching
        && *terms == after.tuning.terms
}
