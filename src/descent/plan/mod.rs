//! Everything that decides a run's rows.

mod cost;
mod epochs;
mod limits;
mod tuning;

use crate::objective::Problem;
use crate::real::Traced;
pub use limits::{Limits, Tolerance};
use std::sync::Arc;
pub use tuning::{Batching, Tuning};

/// A run before it is made: what is descended, from where, how, and until when. The same plan always
/// gives the same rows.
#[derive(Clone, Debug, Hash)]
pub struct Plan {
    pub problem: Arc<Problem>,
    /// θ(0), already feasible.
    pub start: Vec<Traced>,
    /// Decides which rows each batch draws.
    pub seed: u64,
    /// In order, the first from step 0.
    pub phases: Vec<Phase>,
    pub limits: Limits,
}

/// A stretch of steps under one [`Tuning`]. A change of settings during a run begins a new phase.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Phase {
    /// Its first step. It lasts until that of the next phase.
    pub from: u64,
    /// The step at which this optimizer began, with fresh state.
    pub optimizer_since: u64,
    pub tuning: Tuning,
}

impl Phase {
    /// k, the optimizer's own number for step `t`, from 1.
    #[inline(always)]
    pub fn optimizer_step(&self, t: u64) -> u64 {
        t - self.optimizer_since + 1
    }
}

impl Plan {
    pub(super) fn phase_index(&self, t: u64) -> usize {
        self.phases.partition_point(|phase| phase.from <= t) - 1
    }

    /// The phase of the step that leaves row `t`.
    pub fn phase(&self, t: u64) -> &Phase {
        &self.phases[self.phase_index(t)]
    }

    pub fn tuning(&self, t: u64) -> &Tuning {
        &self.phase(t).tuning
    }

    /// The same problem and start, under one tuning from beginning to end.
    pub fn with_tuning(&self, tuning: Tuning) -> Self {
        let phases = vec![Phase { from: 0, optimizer_since: 0, tuning }];
        Self { problem: self.problem.clone(), start: self.start.clone(), phases, ..*self }
    }

    /// The first step whose row differs between this plan and `other`.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let begin_alike = Arc::ptr_eq(&self.problem, &other.problem)
            && self.start == other.start
            && self.seed == other.seed;
        if !begin_alike {
            return Some(0);
        }
        let differ_at = |t: &u64| {
            let ours = self.phase(*t);
            let theirs = other.phase(*t);
            ours.tuning != theirs.tuning || ours.optimizer_since != theirs.optimizer_since
        };
        let changes = self.phases.iter().chain(&other.phases).map(|phase| phase.from);
        changes.filter(differ_at).min()
    }

    pub fn has_batches(&self) -> bool {
        self.phases.iter().any(|phase| phase.tuning.batching.is_some())
    }

    /// Whether γ can differ from one row to another.
    pub fn rate_varies(&self) -> bool {
        let first_rate = self.phases[0].tuning.rate;
        let mut tunings = self.phases.iter().map(|phase| &phase.tuning);
        tunings.any(|tuning| {
            tuning.schedule.is_some() || tuning.line_search.is_some() || tuning.rate != first_rate
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn plans_first_differ_where_one_changes_its_rate() {
        let changing = &scene("function=x^2 lr=0.1 at=7:lr=0.2").plans[0];
        let steady = changing.with_tuning(changing.tuning(0).clone());
        assert_eq!(steady.first_difference(changing), Some(7));
        assert_eq!(steady.first_difference(&steady), None);
        assert_eq!(steady.first_difference(&Plan { seed: steady.seed + 1, ..steady.clone() }), Some(0));
    }
}
