//! The same run at many learning rates.

use super::diagnosis::Status;
use super::{Plan, Stepper, Stop, Tuning, automatic_rate};
use crate::cancel;
use crate::message::Message;
use crate::message::number::{round_below, round_neighbour};
use crate::real::{Real, Traced};
use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicU64};

// An end of the range that is not given is set by these factors.
const BELOW_SAFE_RATE: f64 = 90.0;
const ABOVE_SAFE_RATE: f64 = 20.0;
const BELOW_GIVEN_HIGH: f64 = 2_000.0;
const ABOVE_GIVEN_LOW: f64 = 100.0;

/// How the run ended at one rate.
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
    /// None if the run cannot start.
    fn run(plan: &Plan, tuning: &Tuning, rate: f64) -> Option<Self> {
        let plan = Arc::new(plan.with_tuning(Tuning { rate: Traced::of(rate), ..tuning.clone() }));
        let mut stepper: Stepper = Stepper::start(&plan).ok()?;
        let stop = loop {
            cancel::checkpoint();
            if let Some(stop) = stepper.run_to(stepper.t() + plan.steps_per_slice()) {
                break stop;
            }
        };
        let outlook = if stop == Stop::Steps { Status::ahead(&stepper) } else { None };
        let hopeless = outlook.filter(|status| matches!(status, Status::Cycling | Status::Diverging));
        Some(Self { rate, stop, hopeless, steps: stepper.t(), loss: stepper.full_loss() })
    }

    pub fn result(&self) -> Message {
        self.hopeless.map_or(self.stop.word(), Status::word)
    }

    fn has_failed(&self) -> bool {
        !matches!(self.stop, Stop::Converged | Stop::Steps | Stop::Early)
    }

    /// The better comes first: by converging, then by doing so sooner, then by its loss times `sign`.
    fn compare(&self, other: &Self, sign: f64) -> Ordering {
        let by_loss = (sign * self.loss).partial_cmp(&(sign * other.loss)).unwrap_or(Ordering::Equal);
        match (self.stop, other.stop) {
            (Stop::Converged, Stop::Converged) => self.steps.cmp(&other.steps).then(by_loss),
            (Stop::Converged, _) => Ordering::Less,
            (_, Stop::Converged) => Ordering::Greater,
            _ => by_loss,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sweep {
    pub trials: Vec<Trial>,
    /// The trial that converged soonest; failing that, the one that got furthest.
    pub best: Option<usize>,
}

impl Sweep {
    /// Runs `tuning` from the start of `plan` at each rate. None if it cannot start.
    /// `progress` hears how many are done.
    pub fn run(plan: &Plan, tuning: &Tuning, rates: &[f64], progress: impl Fn(u64) + Sync) -> Option<Self> {
        let done = AtomicU64::new(0);
        let token = cancel::current();
        let run_and_count = |rate: &f64| {
            let trial = token.enter(|| Trial::run(plan, tuning, *rate))?;
            progress(done.fetch_add(1, atomic::Ordering::Relaxed) + 1);
            Some(trial)
        };
        // Runs differ widely in length, so each is a job of its own.
        let trials: Vec<Trial> =
            rates.par_iter().with_max_len(1).map(run_and_count).collect::<Option<_>>()?;
        let candidates = (0..trials.len()).filter(|index| !trials[*index].has_failed());
        let best = candidates.min_by(|a, b| trials[*a].compare(&trials[*b], plan.problem.sign()));
        Some(Self { trials, best })
    }
}

/// The round rates from `low` to `high`. Without them, from far below a safe rate to far above it.
pub fn round_rates(plan: &Plan, tuning: &Tuning, low: Option<f64>, high: Option<f64>) -> Vec<f64> {
    match (low, high) {
        (Some(low), Some(high)) => round_rates_between(low, high),
        (None, Some(high)) => round_rates_between(round_below(high / BELOW_GIVEN_HIGH), high),
        (Some(low), None) => {
            let safe = automatic_rate(plan, tuning);
            round_rates_between(low, (ABOVE_SAFE_RATE * safe).max(ABOVE_GIVEN_LOW * low))
        }
        (None, None) => {
            let safe = automatic_rate(plan, tuning);
            round_rates_between(round_below(safe / BELOW_SAFE_RATE), ABOVE_SAFE_RATE * safe)
        }
    }
}

fn round_rates_between(low: f64, high: f64) -> Vec<f64> {
    let mut rates = Vec::new();
    let mut rate = low;
    while rate <= high {
        rates.push(rate);
        rate = round_neighbour(rate, true);
    }
    rates
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn the_best_rate_converges_soonest_and_the_limit_cycles() {
        // x ← (1 − 2γ)·x
        let plan = &scene("function=x^2 start=1 steps=500 tol=1e-6").plans[0];
        let sweep = Sweep::run(plan, plan.tuning(0), &[0.1, 0.5, 1.0, 2.0], |_| ()).unwrap();
        let stops: Vec<Stop> = sweep.trials.iter().map(|trial| trial.stop).collect();
        assert_eq!(stops, [Stop::Converged, Stop::Converged, Stop::Steps, Stop::Diverged]);
        assert_eq!(sweep.best, Some(1));
        assert_eq!(sweep.trials[2].hopeless, Some(Status::Cycling));
    }
}
