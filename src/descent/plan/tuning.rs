//! The hyperparameters of a step.

use crate::descent::optimizer::Optimizer;
use crate::descent::{LineSearch, Order, Schedule};
use crate::objective::Terms;
use crate::real::{Real, Traced};

/// How steps are taken: all that can be changed in the middle of a run.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Tuning {
    /// The learning rate γ, before any schedule or line search.
    pub rate: Traced,
    pub schedule: Option<Schedule>,
    pub line_search: Option<LineSearch>,
    pub optimizer: Optimizer,
    /// With none, each step uses all the rows.
    pub batching: Option<Batching>,
    pub terms: Terms,
}

/// No setting can be NaN.
impl Eq for Tuning {}

/// How many rows of the data a step uses, and which.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Batching {
    pub size: u64,
    pub order: Order,
}

impl Tuning {
    /// On all the rows, at the rate 1.
    pub fn plain(optimizer: Optimizer, line_search: Option<LineSearch>, terms: Terms) -> Self {
        Self { rate: Traced::ONE, schedule: None, line_search, optimizer, batching: None, terms }
    }

    /// γ(t), before any line search.
    #[inline(always)]
    pub fn rate_at<R: Real>(&self, t: u64) -> R {
        let rate = R::from_traced(self.rate);
        match &self.schedule {
            Some(schedule) => rate * schedule.factor(t),
            None => rate,
        }
    }

    /// The rows in a whole batch, from data of `row_count` rows. An epoch's last batch may have fewer.
    pub fn batch_size(&self, row_count: usize) -> usize {
        match self.batching {
            Some(batching) => batching.size.min(row_count as u64) as usize,
            None => row_count,
        }
    }
}
