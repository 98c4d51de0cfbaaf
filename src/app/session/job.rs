//! Computing the rows that the cursor is waiting for, in slices that a host can run anywhere.

use super::track::Track;
use super::{Allowance, Session};
use crate::cancel;
use crate::descent::{Plan, Stepper};
use std::sync::Arc;

/// While playing, rows are computed up to twice the cursor and this many more.
const MIN_STEPS_AHEAD: u64 = 1024;

/// The rows that a session lacks, with all that is needed to compute them on another thread.
#[derive(Debug)]
pub struct StepJob {
    generation: u64,
    allowance: Allowance,
    runs: Vec<GrowingRun>,
}

#[derive(Debug)]
struct GrowingRun {
    plan: Arc<Plan>,
    track: Track,
    wanted_rows: u64,
}

/// What a [`StepJob`] came to.
#[derive(Debug)]
pub struct Stepped {
    pub generation: u64,
    tracks: Vec<Track>,
}

impl GrowingRun {
    fn missing_rows(&self) -> u64 {
        if self.track.end.is_some() { 0 } else { self.wanted_rows.saturating_sub(self.track.history.len()) }
    }

    fn cost(&self) -> f64 {
        self.missing_rows() as f64 * self.plan.mean_step_cost(self.track.history.len())
    }

    fn begins_an_epoch(&self) -> bool {
        let epoch_at = |t: u64| self.plan.seen_at(t) / self.plan.epoch_length();
        epoch_at(self.wanted_rows - 1) > epoch_at(self.track.last_step())
    }

    /// `runs` is how many runs share the allowance.
    fn grow(&mut self, steps: u64, allowance: Allowance, runs: usize) {
        if steps == 0 {
            return;
        }
        let track = &mut self.track;
        let Some(last) = track.history.last() else { return };
        let mut stepper = Stepper::<f64>::resume(&self.plan, &last);
        for _ in 0..steps {
            cancel::checkpoint();
            if allowance.is_used_up(runs, &track.history) {
                return;
            }
            if let Err(stop) = stepper.advance() {
                track.end = Some(stop);
                return;
            }
            track.history.push(&stepper.row());
        }
    }
}

impl StepJob {
    fn cost_of_steps(&self) -> f64 {
        self.runs.iter().map(GrowingRun::cost).sum()
    }

    /// In rough nanoseconds. A lone step may be the dear one that begins an epoch.
    pub fn cost(&self) -> f64 {
        let new_epochs = self.runs.iter().filter(|run| run.begins_an_epoch());
        self.cost_of_steps() + new_epochs.map(|run| run.plan.problem.cost()).sum::<f64>()
    }

    /// Does about `budget` nanoseconds of the work, and at least one step of each run that needs any.
    pub fn run(self, budget: f64) -> Stepped {
        let share = (budget / self.cost_of_steps()).min(1.0);
        let count = self.runs.len();
        let mut tracks = Vec::new();
        for mut run in self.runs {
            let steps = (share * run.missing_rows() as f64).ceil() as u64;
            run.grow(steps, self.allowance, count);
            tracks.push(run.track);
        }
        Stepped { generation: self.generation, tracks }
    }
}

impl Session {
    pub(super) fn can_grow(&self, run: usize) -> bool {
        let track = &self.tracks[run];
        track.end.is_none() && !self.allowance.is_used_up(self.tracks.len(), &track.history)
    }

    /// The rows that are missing, if any.
    pub fn job(&self) -> Option<StepJob> {
        let last_step = self.last_wanted_step();
        let wanted_rows = |run: usize| {
            // The run in focus has one more, to show where the next step lands.
            let rows_past_it = if run == self.focus { 2 } else { 1 };
            self.step_of(run, last_step).saturating_add(rows_past_it)
        };
        let lacks_rows = |run: usize| self.can_grow(run) && self.tracks[run].history.len() < wanted_rows(run);
        if !(0..self.tracks.len()).any(lacks_rows) {
            return None;
        }
        let mut runs = Vec::new();
        for (run, track) in self.tracks.iter().enumerate() {
            let plan = self.scene.plans[run].clone();
            runs.push(GrowingRun { plan, track: track.clone(), wanted_rows: wanted_rows(run) });
        }
        Some(StepJob { generation: self.generation, allowance: self.allowance, runs })
    }

    fn last_wanted_step(&self) -> u64 {
        let wanted = if self.is_playing {
            // The timer may stop at any row, so it is not worth computing far past it.
            self.target.min(2 * self.cursor + MIN_STEPS_AHEAD)
        } else {
            self.target.max(self.reached)
        };
        let possible = if self.can_grow(self.focus) {
            self.allowance.steps
        } else {
            self.tracks[self.focus].last_step()
        };
        wanted.min(possible)
    }

    /// Takes in new rows, unless they belong to a plan that has since been changed.
    pub fn receive(&mut self, stepped: Stepped) {
        if stepped.generation != self.generation {
            return;
        }
        for (own, grown) in self.tracks.iter_mut().zip(stepped.tracks) {
            if grown.history.len() >= own.history.len() {
                *own = grown;
            }
        }
        self.make_ghosts_fit();
        self.advance_cursor();
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{catch_up, session};
    use crate::setup::testing::scene;

    #[test]
    fn one_row_past_the_cursor_is_computed() {
        let mut session = session("function=x^2 lr=0.1");
        session.go_to(5);
        catch_up(&mut session);
        assert_eq!((session.cursor(), session.history().len()), (5, 7));
    }

    #[test]
    fn the_least_budget_still_takes_a_step() {
        let mut session = session("function=x^2 lr=0.1");
        let rows = session.history().len();
        session.go_to(1000);
        session.receive(session.job().unwrap().run(1e-9));
        assert_eq!(session.history().len(), rows + 1);
        assert!(session.is_waiting());
    }

    #[test]
    fn rows_of_a_plan_that_has_been_replaced_are_dropped() {
        let mut session = session("function=x^2 lr=0.1");
        session.go_to(50);
        let stale = session.job().unwrap().run(f64::INFINITY);
        session.change_to(scene("function=x^2 lr=0.2")).unwrap();
        session.receive(stale);
        assert_eq!(session.history().len(), 1);
    }
}
