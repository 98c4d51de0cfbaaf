//! Moving the cursor. It goes to its target as fast as rows are computed.

use super::Session;
use crate::app::Notice;
use crate::descent::{Plan, Row, Stop};
use crate::message::Message;

/// A target that is never reached, and that steps can still be added to.
const FAR_AHEAD: u64 = u64::MAX / 2;

impl Session {
    /// Moving back pauses the timer.
    pub fn go_to(&mut self, t: u64) {
        if t < self.cursor {
            self.is_playing = false;
            self.cursor = t;
        }
        self.target = t;
        self.advance_cursor();
    }

    pub fn pause_at(&mut self, t: u64) {
        self.is_playing = false;
        self.go_to(t.min(FAR_AHEAD));
    }

    pub fn forward(&mut self, steps: u64) {
        self.go_to(self.edit_step().saturating_add(steps));
    }

    pub fn back(&mut self, steps: u64) {
        self.pause_at(self.edit_step().saturating_sub(steps));
    }

    /// Goes forward, but only over steps that have been taken before.
    pub fn redo(&mut self, steps: u64) {
        let t = self.edit_step();
        self.go_to((t + steps).min(self.reached()).max(t));
    }

    pub fn go_to_next_epoch(&mut self) {
        let plan = self.plan();
        let epoch = plan.seen_at(self.edit_step()) / plan.epoch_length();
        self.go_to(plan.step_of_epoch(epoch + 1));
    }

    /// The timer has run for `steps`.
    pub fn tick(&mut self, steps: u64) {
        if self.is_playing {
            self.go_to(self.cursor.saturating_add(steps));
        }
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
        self.go_to(if is_playing && self.speed.is_infinite() { FAR_AHEAD } else { self.cursor });
    }

    /// Stops the timer. A cursor that is on its way to a step still goes there.
    pub fn pause(&mut self) {
        if self.is_playing {
            self.set_playing(false);
        }
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        self.set_playing(self.is_playing);
    }

    pub fn set_focus(&mut self, run: usize) {
        self.target = self.step_of(run, self.edit_step());
        self.reached = self.step_of(run, self.reached);
        self.cursor = self.target.min(self.tracks[run].last_step());
        self.focus = run;
        self.is_playing = false;
        self.advance_cursor();
    }

    /// The step of `run` that keeps pace with step `t` of the focus.
    pub(super) fn step_of(&self, run: usize, t: u64) -> u64 {
        if run == self.focus { t } else { step_keeping_pace(&self.scene.plans[run], self.plan(), t) }
    }

    /// Moves the cursor towards its target, as far as all runs have got.
    pub(super) fn advance_cursor(&mut self) {
        let mut next = self.last_step_ready().min(self.target).max(self.cursor);
        if self.is_playing
            && let Some(Limit { t, stop }) = self.first_limit(next)
        {
            next = t;
            self.target = t;
            self.is_playing = false;
            let words = Message::new(format!("notice-{}", stop.name()));
            self.notice = Some(Notice::Remark(vec![words.with("steps", t)]));
        }
        self.cursor = next;
        self.reached = self.reached.max(next);
        for run in 0..self.tracks.len() {
            let t = self.step_of(run, next);
            self.tracks[run].history.turn_to(t);
        }
        let is_at_the_end = next == self.tracks[self.focus].last_step() && !self.can_grow(self.focus);
        if is_at_the_end && next < self.target {
            self.target = next;
            self.is_playing = false;
            self.notice = Some(match self.dead_end() {
                Some(stop) => Notice::Obstacle(stop),
                None => Notice::Remark(vec![self.allowance.refusal()]),
            });
        }
    }

    /// The last step of the focus for which no run is still being computed.
    fn last_step_ready(&self) -> u64 {
        let mut ready = self.tracks[self.focus].last_step();
        for (run, track) in self.tracks.iter().enumerate() {
            let is_behind = self.can_grow(run) && track.last_step() < self.step_of(run, self.target);
            if run != self.focus && is_behind {
                ready = ready.min(step_keeping_pace(self.plan(), &self.scene.plans[run], track.last_step()));
            }
        }
        ready
    }

    /// The first step after the cursor, up to `last`, that newly reaches `steps`, `tol` or `patience`.
    fn first_limit(&self, last: u64) -> Option<Limit> {
        let length = self.plan().length();
        let last_measured = self.history().measured(self.plan(), self.cursor).next();
        let mut stop_before = last_measured.and_then(|row| self.stop_of_all(&row));
        for row in self.history().scalars_from(self.cursor + 1).take_while(|row| row.t <= last) {
            // With batches, the residual is only measured once an epoch.
            if row.residual.is_some() {
                let stop = self.stop_of_all(&row);
                if let (Some(stop), None) = (stop, stop_before) {
                    return Some(Limit { t: row.t, stop });
                }
                stop_before = stop;
            }
            if row.t == length {
                return Some(Limit { t: row.t, stop: Stop::Steps });
            }
        }
        None
    }

    /// A race goes on until every run in it has converged, stopped early or ended. `row` is of the focus.
    fn stop_of_all(&self, row: &Row) -> Option<Stop> {
        let stop_at = |plan: &Plan, row: &Row| plan.limit_at(row).filter(|stop| *stop != Stop::Steps);
        let is_done = |run: usize| {
            let its_row = self.tracks[run].history.scalars(self.step_of(run, row.t));
            its_row.is_none_or(|its_row| stop_at(&self.scene.plans[run], &its_row).is_some())
        };
        let stop = stop_at(self.plan(), row)?;
        (0..self.tracks.len()).all(is_done).then_some(stop)
    }
}

/// Where playing stops by itself.
struct Limit {
    t: u64,
    stop: Stop,
}

/// The step of `follower` that is level with step `t` of `leader`. With batches, pace is rows seen.
fn step_keeping_pace(follower: &Plan, leader: &Plan, t: u64) -> u64 {
    if !leader.has_batches() && !follower.has_batches() {
        return t;
    }
    follower.first_step_seeing(leader.seen_at(t).saturating_add(1)) - 1
}

#[cfg(test)]
mod tests {
    use super::super::tests::{catch_up, session};
    use super::*;
    use crate::msg;
    use crate::setup::testing::scene;

    #[test]
    fn playing_stops_at_the_runs_length() {
        let mut session = session("function=x^2 lr=0.01 steps=7");
        session.set_speed(f64::INFINITY);
        session.set_playing(true);
        catch_up(&mut session);
        assert_eq!((session.cursor(), session.is_playing()), (7, false));
        assert_eq!(session.take_notice(), Some(Notice::Remark(vec![msg!("notice-steps", steps = 7_u64)])));
    }

    #[test]
    fn playing_stops_where_the_slope_falls_under_tol() {
        // The slope is 2·2⁻ᵗ, which first falls under 0.1 at t = 5.
        let mut session = session("function=x^2 start=1 lr=0.25 tol=0.1");
        session.set_speed(f64::INFINITY);
        session.set_playing(true);
        catch_up(&mut session);
        assert_eq!(
            session.take_notice(),
            Some(Notice::Remark(vec![msg!("notice-converged", steps = 5_u64)]))
        );
    }

    #[test]
    fn going_back_pauses() {
        let mut session = session("function=x^2 lr=0.01");
        session.set_playing(true);
        session.tick(3);
        catch_up(&mut session);
        session.back(1);
        assert_eq!((session.cursor(), session.is_playing()), (2, false));
    }

    #[test]
    fn redoing_takes_no_new_step() {
        let mut session = session("function=x^2 lr=0.01");
        session.go_to(4);
        catch_up(&mut session);
        session.go_to(0);
        session.redo(10);
        assert_eq!(session.cursor(), 4);
    }

    #[test]
    fn runs_with_batches_keep_pace_by_rows_seen() {
        let plan = |batch: u64| scene(&format!("points=1,2;2,3;3,5;4,4 batch={batch}")).plans[0].clone();
        assert_eq!(step_keeping_pace(&plan(1), &plan(2), 3), 6);
        assert_eq!(step_keeping_pace(&plan(2), &plan(1), 7), 3);
    }
}
