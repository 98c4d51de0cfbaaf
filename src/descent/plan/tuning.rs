//! The hyperparameters of a step.

use crate::descent::optimizer::Optimizer;
use crate::descent::{LineSearch, Order, Schedule};
use crate::objective::{Problem, Terms};
use crate::real::{Real, Traced};
use std::borrow::Cow;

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
    /// c, the length beyond which the gradient is shortened before the rule gets it.
    pub clip: Option<Traced>,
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
        Self { rate: Traced::ONE, schedule: None, line_search, optimizer, batching: None, terms, clip: None }
    }

    /// Whether `l1` shrinks the weights after each step, and stays out of the gradient.
    #[inline(always)]
    pub fn is_proximal(&self) -> bool {
        self.terms.has_l1() && self.optimizer.about().is_proximal
    }

    /// The terms whose slope is in a row's gradient.
    #[inline(always)]
    pub fn terms_in_gradient(&self) -> Cow<'_, Terms> {
        if self.is_proximal() { Cow::Owned(self.terms.without_l1()) } else { Cow::Borrowed(&self.terms) }
    }

    /// Whether the steps meet kinks at which the gradient does not shrink.
    pub fn meets_kinks(&self, problem: &Problem) -> bool {
        !problem.is_smooth() || self.terms_in_gradient().has_l1()
    }

    /// A row's `gradient` as the slope of the whole objective: with `l1`, and the shortest at a zero weight.
    pub fn whole_gradient<'a, R: Real>(
        &self,
        problem: &Problem,
        theta: &[R],
        gradient: &'a [R],
    ) -> Cow<'a, [R]> {
        if !self.terms.has_l1() {
            return Cow::Borrowed(gradient);
        }
        let mut whole = gradient.to_vec();
        if self.is_proximal() {
            problem.l1_term(&self.terms, theta, &mut whole);
        }
        problem.shorten_at_zeros(&self.terms, theta, &mut whole);
        Cow::Owned(whole)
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
