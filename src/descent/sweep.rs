//! The same run at many learning rates.

use super::diagnosis::Status;
use super::{Plan, Stepper, Stop, Tuning, automatic_rate};
use crate::message::Message;
use crate::message::number::{round_below, round_neighbour};
use crate::real::{Real, Traced};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub rate: f64,
    pub stop: Stop,
    /// For an unfinished run: whether it is cycling or diverging, so that more steps would not help.
    pub hopeless: Option<Status>,
    pub steps: u64,
    /// On all the data, at the last good row.
    pub loss: f64,
}

impl Trial {
    pub fn result(&self) -> Message {
        self.hopeless.map_or(self.stop.word(), Status::word)
    }
}

#[derive(Clone, Debug)]
pub struct Sweep {
    pub trials: Vec<Trial>,
    /// The trial that converged soonest; failing that, the one that got furthest.
    pub best: Option<usize>,
}

/// The round rates from `low` to `high`. Without them, from far below a safe rate to far above it.
pub fn round_rates(plan: &Plan, tuning: &Tuning, low: Option<f64>, high: Option<f64>) -> Vec<f64> {
    let safe = || automatic_rate(plan, tuning);
    let (low, high) = match (low, high) {
        (Some(low), high) => (low, high.unwrap_or_else(|| (20.0 * safe()).max(100.0 * low))),
        (None, Some(high)) => (round_below(high / 2_000.0), high),
        (None, None) => {
            let safe = safe();
            (round_below(safe / 90.0), 20.0 * safe)
        }
    };
    std::iter::successors(Some(low), |rate| Some(round_neighbour(*rate, true)))
        .take_while(|rate| *rate <= high)
        .collect()
}

impl Sweep {
    /// Runs `tuning` from the start of `plan` at each rate. None if it cannot start.
    /// `progress` hears how many are done.
    pub fn run(plan: &Plan, tuning: &Tuning, rates: &[f64], progress: impl Fn(u64) + Sync) -> Option<Self> {
        let done = AtomicU64::new(0);
        let trial = |&rate: &f64| {
            let plan = Arc::new(plan.with_tuning(Tuning { rate: Traced::of(rate), ..tuning.clone() }));
            let mut stepper: Stepper = Stepper::start(&plan).ok()?;
            let stop = loop {
                crate::cancel::checkpoint();
                if let Some(stop) = stepper.run_to(stepper.t() + plan.steps_per_slice()) {
                    break stop;
                }
            };
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            let outlook = (stop == Stop::Steps).then(|| Status::ahead(&stepper)).flatten();
            let hopeless = outlook.filter(|status| matches!(status, Status::Cycling | Status::Diverging));
            Some(Trial { rate, stop, hopeless, steps: stepper.row().t, loss: stepper.full_loss() })
        };
        let token = crate::cancel::current();
        let trial = |rate| token.enter(|| trial(rate));
        let trials: Vec<Trial> = rates.par_iter().with_max_len(1).map(trial).collect::<Option<_>>()?;
        let merit = |trial: &Trial| {
            let converged = trial.stop == Stop::Converged;
            (!converged, if converged { trial.steps } else { 0 }, plan.problem.sign() * trial.loss)
        };
        let finished =
            (0..trials.len()).filter(|index| matches!(trials[*index].stop, Stop::Converged | Stop::Steps));
        let best = finished.min_by(|a, b| {
            merit(&trials[*a]).partial_cmp(&merit(&trials[*b])).unwrap_or(std::cmp::Ordering::Equal)
        });
        Some(Self { trials, best })
    }
}
