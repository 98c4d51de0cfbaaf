//! Runs the settings at the cursor at many learning rates.

use crate::descent::sweep::{Sweep, round_rates};
use crate::descent::{Limits, Plan, Tuning};
use crate::jobs::Request;
use crate::plot::{ChartContext, Trace};
use crate::real::Traced;
use std::sync::Arc;

/// The work that a sweep on the screen may take, in rough nanoseconds.
const BUDGET: f64 = 4e9;
const TYPICAL_RATE_COUNT: f64 = 30.0;
const MIN_EPOCHS: f64 = 2.0;

impl ChartContext<'_> {
    /// The sweep for the settings at the cursor. It holds the best rate, so there is none while answers
    /// are hidden.
    pub fn sweep(&self) -> Option<Arc<Sweep>> {
        if self.hidden {
            return None;
        }
        self.cache.sweeps.get(SweepRequest::new(&self.focused())).flatten()
    }
}

/// A run at each of many rates.
#[derive(Hash)]
pub struct SweepRequest {
    /// Its rate is 1, so that tuning the rate asks for no new sweep.
    plan: Plan,
}

impl SweepRequest {
    /// For the settings at the cursor, with no more steps than the budget allows.
    fn new(trace: &Trace) -> Self {
        let tuning = Tuning { rate: Traced::ONE, ..trace.tuning().clone() };
        let plan = trace.plan.with_tuning(tuning);
        let epochs = (BUDGET / epoch_cost(&plan)).max(MIN_EPOCHS) as u64;
        let steps = plan.length().min(plan.step_of_epoch(epochs));
        let limits = Limits {
            steps: Some(steps),
            epochs: None,
            tol: Some(plan.limits.tol_or_default()),
            ..plan.limits
        };
        Self { plan: Plan { limits, ..plan } }
    }
}

impl Request for SweepRequest {
    /// None if the run cannot start.
    type Output = Option<Arc<Sweep>>;

    fn cost(&self) -> f64 {
        let epochs = self.plan.length() as f64 / self.plan.step_of_epoch(1) as f64;
        epoch_cost(&self.plan) * epochs.max(1.0)
    }

    fn compute(self) -> Self::Output {
        let tuning = self.plan.tuning(0);
        let rates = round_rates(&self.plan, tuning, None, None);
        Sweep::run(&self.plan, tuning, &rates, |_| ()).map(Arc::new)
    }
}

/// The cost of one epoch at every rate.
fn epoch_cost(plan: &Plan) -> f64 {
    TYPICAL_RATE_COUNT * plan.mean_step_cost(0) * plan.step_of_epoch(1) as f64
}
