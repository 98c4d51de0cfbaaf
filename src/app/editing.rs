//! Changing settings during a run. A hyperparameter applies from the cursor on; anything that alters
//! the problem restarts. A change that is refused leaves everything as it was.

use super::{App, Effect, FileEffect, Notice, Role, panel};
use crate::descent::Tolerance;
use crate::message::Result;
use crate::msg;
use crate::plot::Camera;
use crate::real::Real;
use crate::setting::{AUTOMATIC, Kind, Scope, Setting};
use crate::setup::table::*;
use crate::setup::words::Assignment;
use crate::setup::{Entry, Origin, Scene, Setup, View};
use std::sync::Arc;

impl App {
    pub(super) fn set_one(&mut self, setting: &'static Setting, value: &str) -> Result<()> {
        self.apply(&[Assignment { step: None, setting, value }])
    }

    /// Moves the selected setting to the next value that the run can take.
    pub(super) fn tune(&mut self, upward: bool) -> Result<()> {
        if self.selected == START {
            return self.shift_start([if upward { 0.5 } else { -0.5 }, 0.0]);
        }
        let mut refusal = Ok(());
        for value in panel::neighbours(&self.session, self.selected, upward) {
            match self.set_one(self.selected, &value) {
                Ok(()) => return Ok(()),
                Err(error) => refusal = refusal.and(Err(error)),
            }
        }
        refusal
    }

    pub(super) fn apply(&mut self, assignments: &[Assignment]) -> Result<()> {
        let is_cleared = |each: &&Assignment| {
            each.value.is_empty()
                && !matches!(each.setting.kind, Kind::Flag)
                && each.setting.scope != Scope::Hyper
        };
        let (cleared, given): (Vec<&Assignment>, Vec<_>) = assignments.iter().partition(is_cleared);
        let entries = given
            .iter()
            .map(|each| Entry::parse(each.setting, each.value, Origin::User))
            .collect::<Result<Vec<_>>>()?;
        let touches = |scopes: &[Scope]| assignments.iter().any(|each| scopes.contains(&each.setting.scope));
        if let Some(entry) = entries.iter().find(|entry| entry.setting == SETUP) {
            self.effects.push(Effect::File(FileEffect::OpenSetup(entry.text.clone())));
            return Ok(());
        }
        if entries.iter().any(|entry| entry.setting == EXAMPLE) {
            return self.open_setup(Setup::gather(None, entries)?);
        }
        // What comes with a new problem is meant for all its runs.
        let (old, run) =
            (self.session.scene.clone(), if touches(&[Scope::Source]) { 0 } else { self.session.focus });
        let (mut setup, mut t) = (old.setup.clone(), self.session.edit_step());
        let restarts = touches(&[Scope::Source, Scope::Problem, Scope::Variant]);
        if restarts {
            setup.flatten(std::mem::take(&mut t));
        } else if touches(&[Scope::Hyper]) {
            setup.script_mut(run).retain(|step, _| step <= t);
        }
        if touches(&[Scope::Source]) {
            setup.drop_problem();
            setup.retain(|_, entry| {
                entry.setting.scope != Scope::Problem && entry.setting != AXES
                    || entry.setting == NO_INTERCEPT
            });
        }
        if touches(&[Scope::Stop]) || entries.iter().any(|entry| entry.setting == BATCH) {
            self.keep_other_limits(&mut setup, &entries, restarts)?;
        }
        cleared.iter().for_each(|each| setup.unset(each.setting));
        for (entry, each) in entries.iter().zip(&given) {
            setup.set(run, each.step.unwrap_or(t), entry.clone())?;
        }
        self.refuse_beyond_share(&setup)?;
        if setup.wanted_file().is_some() {
            return self.open_setup(setup);
        }
        let scene = Scene::build(setup, Some(&old))?;
        scene.refuse_unused(|run, step, entry| {
            run >= old.plans.len()
                || step >= t && entries.contains(entry)
                || step == 0 && entry.setting.scope != Scope::Hyper && entries.contains(entry)
        })?;
        let camera = Camera::new(&scene)?;
        if !assignments.iter().all(|each| each.setting.scope == Scope::Presentation) {
            self.take_own_copy();
        }
        if restarts {
            self.restart_with(scene, touches(&[Scope::Source]), camera.clone())?
        } else {
            self.session.change_to(scene)?
        }
        entries.iter().for_each(|entry| self.present(entry, &camera));
        Ok(())
    }

    /// Changing one limit must not drop another that was implied, nor stretch a schedule under way.
    fn keep_other_limits(&self, setup: &mut Setup, entries: &[Entry], restarts: bool) -> Result<()> {
        if self.session.reached() > 0 && !restarts {
            self.session.scene.pin_horizons(setup)?;
        }
        if entries.iter().any(|entry| [STEPS, EPOCHS].contains(&entry.setting)) {
            [STEPS, EPOCHS].into_iter().for_each(|setting| setup.unset(setting));
            if self.session.plan().limits.tol == Some(Tolerance::Automatic) {
                setup.set(0, 0, Entry::parse(TOL, AUTOMATIC, Origin::Automatic)?)?;
            }
        }
        Ok(())
    }

    /// A student shares the host's memory, and may not make a problem much larger than the one handed out.
    fn refuse_beyond_share(&self, setup: &Setup) -> Result<()> {
        const ROWS_ALLOWED: u64 = 10_000;
        const CHARACTERS_ALLOWED: usize = 1_000;
        let rows = |setup: &Setup| setup.entry(ROWS, 0, 0).and_then(Entry::count).unwrap_or(0);
        let typed = |setup: &Setup| setup.script(0).at(0).iter().map(|entry| entry.text.len()).sum::<usize>();
        let given = &self.session.opening.setup;
        let too_large =
            rows(setup) > rows(given).max(ROWS_ALLOWED) || typed(setup) > typed(given) + CHARACTERS_ALLOWED;
        if too_large && self.role().is_some_and(|role| role != Role::Teacher) {
            return Err(msg!("class-too-large", rows = ROWS_ALLOWED, characters = CHARACTERS_ALLOWED).into());
        }
        Ok(())
    }

    fn open_setup(&mut self, setup: Setup) -> Result<()> {
        self.refuse_beyond_share(&setup)?;
        if setup.wanted_file().is_some() {
            self.effects.push(Effect::File(FileEffect::Load(Box::new(setup))));
            return Ok(());
        }
        self.open_by_choice(Arc::new(Scene::open(setup)?))
    }

    fn restart_with(&mut self, scene: Scene, new_source: bool, camera: Camera) -> Result<()> {
        let (old, new) = (self.session.scene.clone(), scene.problem_of(0));
        let (same_problem, same_names) =
            (Arc::ptr_eq(old.problem_of(0), new), old.problem_of(0).names == new.names);
        let playing = self.session.playing && !new_source;
        self.session.restart_with(scene)?;
        self.session.set_playing(playing);
        self.session.framing = self.session.scene.plans.clone();
        if !same_problem {
            self.session.forget_ghosts();
            self.camera = camera;
        }
        if new_source || !same_names {
            self.reset_view();
        } else if self.session.scene.notes != old.notes && !self.session.scene.notes.is_empty() {
            self.notice = Some(Notice::Remark(self.session.scene.notes.clone()));
        }
        // A lesson's questions are about its own problem.
        self.course = self.course.take().filter(|_| same_names && !new_source);
        Ok(())
    }

    fn present(&mut self, entry: &Entry, camera: &Camera) {
        self.profile.set(entry);
        if entry.setting == VIEW {
            self.view = View::named(&entry.text).unwrap_or(self.view);
        } else if entry.setting == SPEED {
            self.session.speed = entry.number().map_or(f64::INFINITY, Real::value);
            self.session.set_playing(self.session.playing);
        } else if [AXES, ZOOM, SCALE].contains(&entry.setting) {
            self.camera = camera.clone();
        }
    }

    /// Begins again with the values that the panel shows.
    pub(super) fn restart(&mut self) -> Result<()> {
        let mut setup = self.session.scene.setup.clone();
        setup.flatten(self.session.edit_step());
        let scene = Scene::build(setup, Some(&self.session.scene))?;
        self.take_own_copy();
        self.session.restart_with(scene)
    }

    pub(super) fn drop_run(&mut self) -> Result<()> {
        let (mut setup, count) = (self.session.scene.setup.clone(), self.session.scene.plans.len());
        if count == 1 {
            return Err(msg!("prompt-one-run").into());
        }
        setup.remove_run(if self.session.focus == 0 { count - 1 } else { self.session.focus });
        let scene = Scene::build(setup, Some(&self.session.scene))?;
        self.take_own_copy();
        self.session.set_focus(0);
        self.session.change_to(scene)
    }
}
