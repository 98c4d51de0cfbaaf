//! The runs of a scene, and the one cursor that moves through their history.

use super::stepping::Track;
use crate::descent::diagnosis::Status;
use crate::descent::{History, Plan, Row, Stop};
use crate::message::{Message, Result};
use crate::msg;
use crate::plot::Trace;
use crate::real::Real;
use crate::setup::table::SPEED;
use crate::setup::{Place, Scene};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const MAX_GHOSTS: usize = 3;

/// How much history may be kept.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub steps: u64,
    /// For the runs and their ghosts together.
    pub bytes: u64,
    /// Whether it also draws on a class's budget.
    pub is_shared: bool,
}

impl Allowance {
    pub const LOCAL: Self = Self { steps: 10_000_000, bytes: 1 << 30, is_shared: false };
    pub const STUDENT: Self = Self { steps: 100_000, bytes: 8 << 20, is_shared: true };

    /// This much on top of what `session` already holds, which a copy shares with its original.
    pub fn beyond(self, session: &Session) -> Self {
        let bytes = session.tracks.iter().map(|track| track.history.bytes()).max().unwrap_or(0)
            * session.tracks.len() as u64;
        Self { steps: self.steps + session.history().len(), bytes: self.bytes + bytes, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Session {
    pub scene: Arc<Scene>,
    pub opening: Arc<Scene>,
    pub framing: Vec<Arc<Plan>>,
    pub focus: usize,
    pub playing: bool,
    /// Steps a second; infinite for as fast as they come.
    pub speed: f64,
    pub hidden: bool,
    pub allowance: Allowance,
    /// One for each run, each with at least its first row. That of the focus has the cursor's.
    pub(super) tracks: Vec<Track>,
    pub(super) cursor: u64,
    /// Where the cursor goes once the rows are there.
    pub(super) target: u64,
    /// The furthest step taken. Rows past it were only computed ahead.
    pub(super) reached: u64,
    /// Changes whenever rows are discarded, so that work on them is too.
    pub(super) generation: u64,
    pub(super) remark: Option<Message>,
    ghosts: Vec<(Arc<Plan>, History)>,
}

fn new_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Session {
    pub fn new(scene: Arc<Scene>, allowance: Allowance) -> Result<Self> {
        let (place, speed) = (scene.setup.place, scene.setup.entry(SPEED, 0, 0));
        let tracks =
            scene.plans.iter().map(|plan| Track::default().kept_to(plan, None, 0)).collect::<Result<_>>()?;
        Ok(Self {
            opening: scene.clone(),
            framing: scene.plans.clone(),
            focus: place.focus.min(scene.plans.len() - 1),
            playing: false,
            speed: speed.map_or(2.0, |entry| entry.number().map_or(f64::INFINITY, Real::value)),
            hidden: false,
            cursor: 0,
            target: place.cursor,
            reached: place.reached,
            generation: new_generation(),
            remark: None,
            ghosts: Vec::new(),
            scene,
            allowance,
            tracks,
        })
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.scene.plans[self.focus]
    }

    /// The settings that bear on the run at the cursor.
    pub fn panel_rows(&self) -> Vec<&'static crate::setting::Setting> {
        self.scene.panel_rows(self.focus, self.cursor)
    }

    pub fn history(&self) -> &History {
        &self.tracks[self.focus].history
    }

    pub fn cursor(&self) -> u64 {
        self.cursor
    }

    /// Changes whenever rows are discarded.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn reached(&self) -> u64 {
        self.reached.min(self.history().len() - 1)
    }

    pub fn place(&self) -> Place {
        Place { focus: self.focus, cursor: self.cursor, reached: self.reached() }
    }

    pub fn row(&self) -> Row<'_> {
        self.tracks[self.focus].row_near(self.cursor)
    }

    /// Why no step leads on from the cursor.
    pub fn dead_end(&self) -> Option<Stop> {
        self.tracks[self.focus].end.filter(|_| self.cursor + 1 == self.history().len())
    }

    pub fn is_waiting(&self) -> bool {
        self.cursor < self.target && !self.playing
    }

    /// The step that a change made now applies from. Keys may be ahead of the arithmetic.
    pub fn edit_step(&self) -> u64 {
        if self.playing { self.cursor } else { self.target }
    }

    /// The step of `run` that keeps pace with step `t` of the focus. With batches, pace is rows seen.
    pub fn matching(&self, run: usize, t: u64) -> u64 {
        super::stepping::matching(&self.scene.plans, self.focus, run, t)
    }

    pub fn traces(&self) -> Vec<Trace<'_>> {
        let trace = |run: usize| {
            let (plan, label, track) = (&self.scene.plans[run], &self.scene.labels[run], &self.tracks[run]);
            Trace {
                plan,
                history: &track.history,
                row: track.row_near(self.matching(run, self.cursor)),
                label,
            }
        };
        (0..self.tracks.len()).map(trace).collect()
    }

    pub fn ghosts(&self) -> Vec<Trace<'_>> {
        self.ghosts
            .iter()
            .filter_map(|(plan, history)| Some(Trace { plan, history, row: history.last()?, label: "" }))
            .collect()
    }

    pub fn take_remark(&mut self) -> Option<Message> {
        self.remark.take()
    }

    /// Moves the cursor, computing rows if it goes past the last. Moving back pauses the timer.
    pub fn go_to(&mut self, t: u64) {
        self.playing &= t >= self.cursor;
        self.cursor = self.cursor.min(t);
        self.target = t;
        self.advance_cursor();
    }

    pub fn forward(&mut self, steps: u64) {
        self.go_to(self.edit_step().saturating_add(steps));
    }

    pub fn back(&mut self, steps: u64) {
        let from = self.edit_step();
        self.playing = false;
        self.go_to(from.saturating_sub(steps));
    }

    pub fn tick(&mut self, steps: u64) {
        if self.playing {
            self.go_to(self.cursor.saturating_add(steps));
        }
    }

    pub fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
        self.go_to(if playing && self.speed.is_infinite() { u64::MAX / 2 } else { self.cursor });
    }

    pub fn set_focus(&mut self, run: usize) {
        let last = self.tracks[run].history.len() - 1;
        [self.target, self.reached] = [self.edit_step(), self.reached].map(|t| self.matching(run, t));
        (self.cursor, self.focus, self.playing) = (self.target.min(last), run, false);
        self.advance_cursor();
    }

    /// Goes on with `scene`, keeping every row that it leaves as it was.
    pub fn change_to(&mut self, scene: Scene) -> Result<()> {
        let (old, mut tracks) = (&self.scene.plans, Vec::new());
        for plan in &scene.plans {
            let shared = |run: &usize| old[*run].first_difference(plan).unwrap_or(u64::MAX);
            let closest = (0..old.len()).max_by_key(|run| (shared(run), *run == tracks.len())).unwrap_or(0);
            tracks.push(self.tracks[closest].kept_to(plan, Some(&old[closest]), shared(&closest))?);
        }
        let focus = if scene.plans.len() < old.len() { 0 } else { self.focus };
        if let Some(step) = self.plan().first_difference(&scene.plans[focus]) {
            if self.reached() > step && scene.plans.len() == old.len() {
                self.leave_ghost();
            }
            self.reached = self.reached.min(self.cursor.max(step));
        }
        (self.scene, self.tracks, self.focus, self.generation) =
            (Arc::new(scene), tracks, focus, new_generation());
        self.fit_ghosts_in();
        self.cursor = self.cursor.min(self.history().len() - 1);
        self.advance_cursor();
        Ok(())
    }

    /// Begins `scene` at step 0, with the present path left as a ghost.
    pub fn restart_with(&mut self, scene: Scene) -> Result<()> {
        let mut next = self.clone();
        if next.reached() > 0 {
            next.leave_ghost();
        }
        (next.cursor, next.target, next.reached, next.playing) = (0, 0, 0, false);
        next.change_to(scene)?;
        next.ghosts.retain(|(plan, _)| plan.problem.names == next.scene.problem_of(0).names);
        *self = next;
        Ok(())
    }

    pub fn forget_ghosts(&mut self) {
        self.ghosts.clear();
    }

    fn leave_ghost(&mut self) {
        let mut history = self.history().clone();
        history.truncate(self.reached() + 1);
        self.ghosts.push((self.plan().clone(), history));
        self.ghosts.drain(..self.ghosts.len().saturating_sub(MAX_GHOSTS));
    }

    /// Ghosts give way, oldest first, to the rows of the runs themselves.
    pub(super) fn fit_ghosts_in(&mut self) {
        let live: u64 = self.tracks.iter().map(|track| track.history.bytes()).sum();
        let of_ghosts =
            |ghosts: &[(Arc<Plan>, History)]| ghosts.iter().map(|(_, history)| history.bytes()).sum::<u64>();
        while !self.ghosts.is_empty() && live + of_ghosts(&self.ghosts) > self.allowance.bytes {
            self.ghosts.remove(0);
        }
    }

    /// What the run is doing at the cursor, or why it cannot go on.
    pub fn status(&self) -> Message {
        match self.dead_end() {
            None | Some(Stop::Converged) => Status::at(self.plan(), self.history(), self.cursor).word(),
            Some(stop) => stop.word(),
        }
    }

    pub(super) fn say_full(&mut self) {
        if self.allowance.is_shared && crate::memory::is_class_full() {
            self.remark = Some(msg!("class-memory-full"));
            return;
        }
        self.remark = Some(msg!(
            "notice-history-full",
            steps = self.allowance.steps,
            mebibytes = self.allowance.bytes >> 20
        ));
    }
}
