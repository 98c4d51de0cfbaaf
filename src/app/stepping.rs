//! Computing the rows that the cursor is waiting for, in slices that a host can run anywhere.

use super::{Allowance, Session};
use crate::descent::{History, Plan, Row, Stepper, Stop};
use crate::message::{Error, Result};
use crate::msg;
use std::sync::Arc;

/// One run's rows so far.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub history: History,
    /// Why there is no row after the last.
    pub end: Option<Stop>,
}

impl Track {
    /// Row `t`, or the last one before it.
    pub fn row_near(&self, t: u64) -> Row<'_> {
        self.history.row(t).or_else(|| self.history.last()).unwrap_or_default()
    }

    /// The rows before step `t`, which `plan` shares with `old`, and row `t` as `plan` has it.
    pub fn kept_to(&self, plan: &Arc<Plan>, old: Option<&Arc<Plan>>, t: u64) -> Result<Self> {
        if t >= self.history.len() && old.is_some() {
            return Ok(Self {
                history: self.history.clone(),
                end: self.end.filter(|_| t > self.history.len()),
            });
        }
        let mut history = self.history.clone();
        history.truncate(t);
        // Most tuning leaves the row's gradient as it was, which on large data is the costly part.
        let stepper = match (
            self.history.row(t).filter(|_| old.is_some_and(|old| same_gradient(old, plan, t))),
            history.last(),
        ) {
            (Some(row), _) if plan.tuning(t).line_search.is_none() => {
                history.push(&Row { rate: plan.tuning(t).rate_at(t), ..row });
                return Ok(Self { history, end: None });
            }
            (Some(row), _) => Ok(Stepper::resume(plan, &row)),
            (None, None) => Stepper::start(plan),
            (None, Some(before)) => {
                let mut stepper = Stepper::resume(plan, &before);
                stepper.advance().map(|()| stepper)
            }
        };
        history.push(&stepper.map_err(|stop| Error::from(stop.obstacle()))?.row());
        Ok(Self { history, end: None })
    }
}

fn same_gradient(old: &Plan, new: &Plan, t: u64) -> bool {
    let (a, b) = (old.phase(t), new.phase(t));
    let alike = Arc::ptr_eq(&old.problem, &new.problem) && old.start == new.start && old.seed == new.seed;
    // The stored residual of an optimizer with momentum includes its next step, which has changed.
    let plain = !a.tuning.optimizer.about().carries_momentum && a.optimizer_since == b.optimizer_since;
    alike
        && plain
        && a.tuning.optimizer.is_same_rule(&b.tuning.optimizer)
        && (a.tuning.batching, a.tuning.terms) == (b.tuning.batching, b.tuning.terms)
}

pub fn matching(plans: &[Arc<Plan>], from: usize, to: usize, t: u64) -> u64 {
    if from == to || !(plans[from].has_batches() || plans[to].has_batches()) {
        return t;
    }
    plans[to].first_step_seeing(plans[from].seen_at(t).saturating_add(1)) - 1
}

#[derive(Debug)]
pub struct StepJob {
    generation: u64,
    allowance: Allowance,
    /// Each run's plan, its rows so far, and how many it should have.
    runs: Vec<(Arc<Plan>, Track, u64)>,
}

#[derive(Debug)]
pub struct Stepped {
    pub generation: u64,
    tracks: Vec<Track>,
}

fn is_full(allowance: Allowance, runs: usize, history: &History) -> bool {
    // A short run is never refused for what others hold.
    let is_class_full = allowance.is_shared && history.bytes() > 64 << 10 && crate::memory::is_class_full();
    history.len() > allowance.steps || history.bytes() * runs as u64 >= allowance.bytes || is_class_full
}

impl StepJob {
    fn costs(&self) -> impl Iterator<Item = f64> {
        let missing = |track: &Track, wanted: u64| {
            if track.end.is_some() { 0 } else { wanted.saturating_sub(track.history.len()) }
        };
        self.runs.iter().map(move |(plan, track, wanted)| {
            missing(track, *wanted) as f64 * plan.usual_step_cost(track.history.len())
        })
    }

    /// In rough nanoseconds. A lone step may be the dear one that begins an epoch.
    pub fn cost(&self) -> f64 {
        let begins_epoch = |(plan, track, wanted): &&(Arc<Plan>, Track, u64)| {
            plan.seen_at(wanted - 1) / plan.epoch_length()
                > plan.seen_at(track.history.len() - 1) / plan.epoch_length()
        };
        self.costs().sum::<f64>()
            + self.runs.iter().filter(begins_epoch).map(|(plan, ..)| plan.problem.cost()).sum::<f64>()
    }

    /// Does about `budget` nanoseconds of the work, and at least one step of each run that needs any.
    pub fn run(self, budget: f64) -> Stepped {
        let (share, count) = ((budget / self.costs().sum::<f64>()).min(1.0), self.runs.len());
        let extended = |(plan, mut track, wanted): (Arc<Plan>, Track, u64)| {
            let steps = (share * wanted.saturating_sub(track.history.len()) as f64).ceil() as u64;
            let resumed = track
                .history
                .last()
                .filter(|_| steps > 0 && track.end.is_none())
                .map(|row| Stepper::<f64>::resume(&plan, &row));
            let Some(mut stepper) = resumed else { return track };
            for _ in 0..steps {
                crate::cancel::checkpoint();
                if is_full(self.allowance, count, &track.history) {
                    break;
                }
                track.end = stepper.advance().err();
                if track.end.is_some() {
                    break;
                }
                track.history.push(&stepper.row());
            }
            track
        };
        Stepped { generation: self.generation, tracks: self.runs.into_iter().map(extended).collect() }
    }
}

impl Session {
    fn can_grow(&self, run: usize) -> bool {
        self.tracks[run].end.is_none()
            && !is_full(self.allowance, self.tracks.len(), &self.tracks[run].history)
    }

    /// The rows that are missing: up to the target, and one more to show where the next step lands.
    pub fn job(&self) -> Option<StepJob> {
        // The timer may stop at any row, so it is not worth computing far past it.
        let ahead = if self.playing {
            self.target.min(2 * self.cursor + 1024)
        } else {
            self.target.max(self.reached)
        };
        let ahead = ahead.min(if self.can_grow(self.focus) {
            self.allowance.steps
        } else {
            self.history().len() - 1
        });
        let wanted = |run: usize| self.matching(run, ahead).saturating_add(1 + u64::from(run == self.focus));
        (0..self.tracks.len())
            .any(|run| self.can_grow(run) && self.tracks[run].history.len() < wanted(run))
            .then(|| {
                let runs = self
                    .scene
                    .plans
                    .iter()
                    .zip(&self.tracks)
                    .enumerate()
                    .map(|(run, (plan, track))| (plan.clone(), track.clone(), wanted(run)));
                StepJob { generation: self.generation, allowance: self.allowance, runs: runs.collect() }
            })
    }

    pub fn receive(&mut self, stepped: Stepped) {
        if stepped.generation == self.generation {
            let grown = self
                .tracks
                .iter_mut()
                .zip(stepped.tracks)
                .filter(|(old, new)| new.history.len() >= old.history.len());
            grown.for_each(|(old, new)| *old = new);
            self.fit_ghosts_in();
            self.advance_cursor();
        }
    }

    /// Moves the cursor towards its target, as far as all runs have got.
    pub(super) fn advance_cursor(&mut self) {
        let last = |run: usize| self.tracks[run].history.len() - 1;
        let behind = (0..self.tracks.len())
            .filter(|run| self.can_grow(*run) && last(*run) < self.matching(*run, self.target));
        let level = behind
            .map(|run| matching(&self.scene.plans, run, self.focus, last(run)))
            .min()
            .unwrap_or(u64::MAX);
        let mut next = self.target.min(last(self.focus)).min(level).max(self.cursor);
        if let Some((t, stop)) = self.playing.then(|| self.first_limit(next)).flatten() {
            (next, self.target, self.playing) = (t, t, false);
            self.remark = Some(if stop == Stop::Converged {
                msg!("notice-converged", steps = t)
            } else {
                msg!("notice-steps", steps = t)
            });
        }
        (self.cursor, self.reached) = (next, self.reached.max(next));
        if self.cursor < self.target && self.cursor + 1 == self.history().len() && !self.can_grow(self.focus)
        {
            (self.target, self.playing) = (self.cursor, false);
            match self.dead_end() {
                Some(stop) => self.remark = Some(stop.obstacle()),
                None => self.say_full(),
            }
        }
    }

    /// The first step after the cursor, up to `last`, that newly reaches `steps` or `tol`. A race goes
    /// on until every run in it has converged.
    fn first_limit(&self, last: u64) -> Option<(u64, Stop)> {
        let (plan, length) = (self.plan(), self.plan().length());
        let settled = |run: usize, t: u64| {
            let (track, wanted) = (&self.tracks[run], self.matching(run, t));
            let row = track.row_near(wanted);
            row.t < wanted || self.scene.plans[run].limit_at(&row) == Some(Stop::Converged)
        };
        let all_settled = |row: &Row| {
            plan.limit_at(row) == Some(Stop::Converged)
                && (0..self.tracks.len()).all(|run| settled(run, row.t))
        };
        let mut was_settled =
            self.history().measured(plan, self.cursor).next().is_some_and(|row| all_settled(&row));
        self.history().rows_from(self.cursor + 1).take_while(|row| row.t <= last).find_map(|row| {
            let now = if row.residual.is_some() { all_settled(&row) } else { was_settled };
            let newly = !std::mem::replace(&mut was_settled, now) && now;
            newly.then_some((row.t, Stop::Converged)).or((row.t == length).then_some((row.t, Stop::Steps)))
        })
    }
}
