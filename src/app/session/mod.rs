//! The runs of a scene, and the one cursor that moves through their history.

mod allowance;
mod cursor;
mod ghosts;
mod job;
mod track;

use super::Notice;
use crate::descent::diagnosis::Status;
use crate::descent::{History, Plan, Row, Stop};
use crate::lesson::Goal;
use crate::message::{Message, Result};
use crate::msg;
use crate::plot::Trace;
use crate::real::Real;
use crate::setting::Setting;
use crate::setup::table::SPEED;
use crate::setup::{EditPoint, Entry, SavedPlace, Scene};
pub use allowance::Allowance;
use ghosts::Ghosts;
pub use job::{StepJob, Stepped};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use track::{Track, shared_steps};

const DEFAULT_SPEED: f64 = 2.0;

/// A scene that is being stepped through. A clone shares its rows, so it is cheap.
#[derive(Clone, Debug)]
pub struct Session {
    scene: Arc<Scene>,
    /// The scene as it was opened, before any tuning.
    opening: Arc<Scene>,
    /// The runs that decide the charts' axes, which therefore hold still under tuning.
    framing: Vec<Arc<Plan>>,
    /// One for each run. That of the focus has the cursor's row.
    tracks: Vec<Track>,
    ghosts: Ghosts,
    /// The run that the table and the panel show.
    focus: usize,
    cursor: u64,
    /// Where the cursor goes once the rows are there.
    target: u64,
    /// The furthest step taken. Rows past it were only computed ahead.
    reached: u64,
    is_playing: bool,
    speed: f64,
    is_hidden: bool,
    allowance: Allowance,
    generation: u64,
    /// Why the cursor stopped, until the viewer has been told.
    notice: Option<Notice>,
}

fn new_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The steps a second that an entry of `speed` stands for.
pub fn speed_of(entry: &Entry) -> f64 {
    entry.number().map_or(f64::INFINITY, Real::value)
}

impl Session {
    pub fn new(scene: Arc<Scene>, allowance: Allowance) -> Result<Self> {
        let place = scene.setup.place;
        Ok(Self {
            opening: scene.clone(),
            framing: scene.plans.clone(),
            tracks: scene.plans.iter().map(Track::start).collect::<Result<_>>()?,
            ghosts: Ghosts::default(),
            focus: place.focus.min(scene.plans.len() - 1),
            cursor: 0,
            target: place.cursor,
            reached: place.reached,
            is_playing: false,
            speed: scene.setup.entry(SPEED, 0, 0).map_or(DEFAULT_SPEED, speed_of),
            is_hidden: false,
            allowance,
            generation: new_generation(),
            notice: None,
            scene,
        })
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn opening(&self) -> &Arc<Scene> {
        &self.opening
    }

    pub fn set_opening(&mut self, opening: Arc<Scene>) {
        self.opening = opening;
    }

    /// Makes the scene as it now stands the one to go back to.
    pub fn take_as_opening(&mut self) {
        let mut scene = Scene::clone(&self.scene);
        scene.setup.place = self.destination();
        self.opening = Arc::new(scene);
    }

    pub fn meets(&self, goal: &Goal) -> bool {
        goal.is_met(&self.scene, self.focus, self.history(), self.cursor)
    }

    /// Of a goal that it does not meet.
    pub fn has_missed(&self, goal: &Goal) -> bool {
        self.dead_end().is_some() || goal.is_missed(self.plan(), self.history(), self.cursor)
    }

    /// An error unless `goal` is something to be done from here.
    pub fn refuse_as_a_task(&self, goal: &Goal) -> Result<()> {
        goal.validate_as_a_task(&self.scene)?;
        if self.meets(goal) { Err(msg!("goal-met-already").into()) } else { Ok(()) }
    }

    /// Whether every run is still the one that the scene opened with.
    pub fn is_as_opened(&self) -> bool {
        let mut pairs = self.scene.plans.iter().zip(&self.opening.plans);
        self.scene.plans.len() == self.opening.plans.len()
            && pairs.all(|(now, then)| now.first_difference(then).is_none())
    }

    pub fn framing(&self) -> &[Arc<Plan>] {
        &self.framing
    }

    pub fn set_framing(&mut self, plans: Vec<Arc<Plan>>) {
        self.framing = plans;
    }

    pub fn focus(&self) -> usize {
        self.focus
    }

    /// The plan of the run in focus.
    pub fn plan(&self) -> &Arc<Plan> {
        &self.scene.plans[self.focus]
    }

    /// The rows of the run in focus.
    pub fn history(&self) -> &History {
        &self.tracks[self.focus].history
    }

    pub fn cursor(&self) -> u64 {
        self.cursor
    }

    /// The row at the cursor.
    pub fn row(&self) -> Row<'_> {
        self.tracks[self.focus].row_near(self.cursor)
    }

    pub fn reached(&self) -> u64 {
        self.reached.min(self.tracks[self.focus].last_step())
    }

    pub fn place(&self) -> SavedPlace {
        SavedPlace { focus: self.focus, cursor: self.cursor, reached: self.reached() }
    }

    /// The place that it will be at once its rows are computed.
    pub fn destination(&self) -> SavedPlace {
        SavedPlace {
            focus: self.focus,
            cursor: self.edit_step(),
            reached: self.reached.max(self.edit_step()),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether the cursor has been sent to a row that is still being computed.
    pub fn is_waiting(&self) -> bool {
        self.cursor < self.target && !self.is_playing
    }

    /// Steps a second; infinite for as fast as they come.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Whether the viewer has chosen to hide the next step's result.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
    }

    /// Changes whenever rows are discarded, so that work on them can be too.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn allowance(&self) -> Allowance {
        self.allowance
    }

    pub fn set_allowance(&mut self, allowance: Allowance) {
        self.allowance = allowance;
    }

    /// Allows `more` on top of the present rows, which a copy shares with its original.
    pub fn allow_beyond_present_rows(&mut self, more: Allowance) {
        let longest = self.tracks.iter().map(|track| track.history.bytes()).max().unwrap_or(0);
        let bytes = more.bytes + longest * self.tracks.len() as u64;
        self.allowance = Allowance { steps: more.steps + self.history().len(), bytes, ..more };
    }

    /// The settings that bear on the run at the cursor.
    pub fn panel_rows(&self) -> Vec<&'static Setting> {
        self.scene.panel_rows(self.focus, self.cursor)
    }

    /// Why no step leads on from the cursor.
    pub fn dead_end(&self) -> Option<Stop> {
        let track = &self.tracks[self.focus];
        if self.cursor == track.last_step() { track.end } else { None }
    }

    /// What the run is doing at the cursor, or why it cannot go on.
    pub fn status(&self) -> Message {
        match self.dead_end() {
            None | Some(Stop::Converged) => Status::at(self.plan(), self.history(), self.cursor).word(),
            Some(stop) => stop.word(),
        }
    }

    /// The step that a change made now applies from. Keys may be ahead of the arithmetic.
    pub fn edit_step(&self) -> u64 {
        if self.is_playing { self.cursor } else { self.target }
    }

    pub fn edit_point(&self) -> EditPoint {
        EditPoint { run: self.focus, t: self.edit_step(), has_begun: self.reached() > 0 }
    }

    /// Every run, as far as the cursor.
    pub fn traces(&self) -> Vec<Trace<'_>> {
        let mut traces = Vec::new();
        for (run, track) in self.tracks.iter().enumerate() {
            traces.push(Trace {
                plan: &self.scene.plans[run],
                history: &track.history,
                row: track.row_near(self.step_of(run, self.cursor)),
                label: &self.scene.labels[run],
            });
        }
        traces
    }

    pub fn ghosts(&self) -> Vec<Trace<'_>> {
        self.ghosts.traces()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }

    /// Goes on with `scene`, keeping every row that it leaves as it was.
    pub fn change_to(&mut self, scene: Scene) -> Result<()> {
        let mut tracks = Vec::new();
        for (run, plan) in scene.plans.iter().enumerate() {
            let closest = self.closest_run(plan, run);
            tracks.push(self.tracks[closest].replanned(&self.scene.plans[closest], plan)?);
        }
        let focus = if scene.plans.len() < self.scene.plans.len() { 0 } else { self.focus };
        if let Some(step) = self.plan().first_difference(&scene.plans[focus]) {
            if self.reached() > step && scene.plans.len() == self.scene.plans.len() {
                self.leave_ghost();
            }
            self.reached = self.reached.min(self.cursor.max(step));
        }
        self.scene = Arc::new(scene);
        self.tracks = tracks;
        self.focus = focus;
        self.generation = new_generation();
        self.make_ghosts_fit();
        self.cursor = self.cursor.min(self.tracks[focus].last_step());
        self.advance_cursor();
        Ok(())
    }

    /// The present run that has the most rows in common with `plan`; of equals, run `preferred`.
    fn closest_run(&self, plan: &Plan, preferred: usize) -> usize {
        let plans = &self.scene.plans;
        (0..plans.len()).max_by_key(|run| (shared_steps(&plans[*run], plan), *run == preferred)).unwrap_or(0)
    }

    /// Begins `scene` at step 0, with the present path left as a ghost.
    pub fn restart_with(&mut self, scene: Scene) -> Result<()> {
        // A scene that cannot start must leave the session as it was.
        let mut next = self.clone();
        if next.reached() > 0 {
            next.leave_ghost();
        }
        next.cursor = 0;
        next.target = 0;
        next.reached = 0;
        next.is_playing = false;
        next.change_to(scene)?;
        next.ghosts.keep_those_with(&next.scene.problem_of(0).names);
        *self = next;
        Ok(())
    }

    pub fn forget_ghosts(&mut self) {
        self.ghosts = Ghosts::default();
    }

    fn leave_ghost(&mut self) {
        let mut history = self.history().clone();
        history.truncate(self.reached() + 1);
        history.turn_to(self.reached());
        self.ghosts.add(self.plan().clone(), history);
    }

    /// Ghosts give way to the rows of the runs themselves.
    fn make_ghosts_fit(&mut self) {
        let live_bytes: u64 = self.tracks.iter().map(|track| track.history.bytes()).sum();
        self.ghosts.shrink_to(self.allowance.bytes.saturating_sub(live_bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::Edit;
    use crate::setup::testing::scene;
    use crate::setup::words::assignments;

    pub(super) fn session(settings: &str) -> Session {
        let mut session = Session::new(Arc::new(scene(settings)), Allowance::LOCAL).unwrap();
        catch_up(&mut session);
        session
    }

    pub(super) fn catch_up(session: &mut Session) {
        while let Some(job) = session.job() {
            session.receive(job.run(f64::INFINITY));
        }
    }

    fn go_to(session: &mut Session, t: u64) {
        session.go_to(t);
        catch_up(session);
    }

    fn edit(session: &mut Session, line: &str) {
        let edits = Edit::parse_all(&assignments(line).unwrap()).unwrap();
        let scene = session.scene().edited(&edits, session.edit_point()).unwrap().build().unwrap();
        session.change_to(scene).unwrap();
    }

    #[test]
    fn a_new_rate_keeps_the_rows_up_to_the_cursor() {
        let mut session = session("function=x^2 start=8 lr=0.25");
        go_to(&mut session, 2);
        edit(&mut session, "lr=0.125");
        go_to(&mut session, 3);
        let path: Vec<f64> = (0..4).map(|t| session.history().row(t).unwrap().theta[0]).collect();
        assert_eq!(path, [8.0, 4.0, 2.0, 1.5]);
        assert!(session.ghosts().is_empty());
    }

    #[test]
    fn steps_that_a_change_undoes_stay_as_a_ghost() {
        let mut session = session("function=x^2 start=8 lr=0.25");
        go_to(&mut session, 3);
        go_to(&mut session, 1);
        edit(&mut session, "lr=0.125");
        assert_eq!(session.reached(), 1);
        assert_eq!(session.ghosts()[0].row.theta, [1.0]);
    }

    #[test]
    fn only_the_latest_three_ghosts_stay() {
        let mut session = session("function=x^2 start=8 lr=0.25");
        for steps in 1..=5 {
            go_to(&mut session, steps);
            session.restart_with(Scene::clone(session.scene())).unwrap();
        }
        assert_eq!(session.ghosts().iter().map(|ghost| ghost.row.t).collect::<Vec<_>>(), [3, 4, 5]);
    }

    #[test]
    fn the_cursor_stops_at_the_allowance_and_says_so() {
        let mut session = session("function=x^2 lr=0.001");
        session.set_allowance(Allowance { steps: 20, ..Allowance::LOCAL });
        go_to(&mut session, 100);
        assert_eq!(session.cursor(), 20);
        assert_eq!(session.take_notice(), Some(Notice::Remark(vec![session.allowance.refusal()])));
    }
}
