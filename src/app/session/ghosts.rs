//! The paths that were replaced, which are drawn faintly for comparison.

use crate::descent::{History, Plan};
use crate::plot::Trace;
use std::sync::Arc;

const MAX_GHOSTS: usize = 3;

#[derive(Clone, Debug)]
struct Ghost {
    plan: Arc<Plan>,
    history: History,
}

/// The oldest is first.
#[derive(Clone, Debug, Default)]
pub struct Ghosts(Vec<Ghost>);

impl Ghosts {
    pub fn add(&mut self, plan: Arc<Plan>, history: History) {
        if self.0.len() == MAX_GHOSTS {
            self.0.remove(0);
        }
        self.0.push(Ghost { plan, history });
    }

    /// A path among other parameters could not be drawn.
    pub fn keep_those_with(&mut self, parameters: &[String]) {
        self.0.retain(|ghost| ghost.plan.problem.names == parameters);
    }

    /// Drops the oldest until the rest take no more than `bytes`.
    pub fn shrink_to(&mut self, bytes: u64) {
        while self.0.iter().map(|ghost| ghost.history.bytes()).sum::<u64>() > bytes {
            self.0.remove(0);
        }
    }

    pub fn traces(&self) -> Vec<Trace<'_>> {
        let mut traces = Vec::new();
        for Ghost { plan, history } in &self.0 {
            if let Some(row) = history.last() {
                traces.push(Trace { plan, history, row, label: "" });
            }
        }
        traces
    }
}
