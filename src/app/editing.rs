//! Changing settings during a run. A hyperparameter applies from the cursor on; anything that alters
//! the problem restarts. A change that is refused leaves everything as it was.

use super::{App, Effect, FileEffect, Notice, Role};
use crate::direction::Direction;
use crate::message::Result;
use crate::msg;
use crate::plot::Camera;
use crate::real::Real;
use crate::setting::Scope;
use crate::setup::table::*;
use crate::setup::{Edit, EditPoint, Entry, Scene, Setup, View};
use std::sync::Arc;

impl App {
    pub(super) fn set_one(&mut self, entry: Entry) -> Result<()> {
        self.apply(&[Edit::Set { step: None, entry }])
    }

    /// Moves the selected setting to the next value that the run can take.
    pub(super) fn tune(&mut self, upward: bool) -> Result<()> {
        if self.selected == START {
            return self.shift_start([if upward { 0.5 } else { -0.5 }, 0.0]);
        }
        let mut refusal = Ok(());
        let direction = if upward { Direction::Forward } else { Direction::Backward };
        for entry in self.session.scene.neighbours(
            self.selected,
            self.session.focus,
            self.session.edit_step(),
            direction,
        ) {
            match self.set_one(entry) {
                Ok(()) => return Ok(()),
                Err(error) => refusal = refusal.and(Err(error)),
            }
        }
        refusal
    }

    pub(super) fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let entries: Vec<Entry> = edits.iter().filter_map(Edit::entry).cloned().collect();
        let touches = |scopes: &[Scope]| edits.iter().any(|edit| scopes.contains(&edit.setting().scope));
        if let Some(entry) = entries.iter().find(|entry| entry.setting == SETUP) {
            self.effects.push(Effect::File(FileEffect::OpenSetup(entry.text.clone())));
            return Ok(());
        }
        if entries.iter().any(|entry| entry.setting == EXAMPLE) {
            return self.open_setup(Setup::gather(None, entries)?);
        }
        let old = self.session.scene.clone();
        let restarts = edits.iter().any(|edit| edit.setting().scope.restarts());
        let at = EditPoint {
            run: self.session.focus,
            t: self.session.edit_step(),
            has_begun: self.session.reached() > 0,
        };
        let edited = old.edited(edits, at)?;
        self.refuse_beyond_share(&edited.setup)?;
        if edited.setup.wanted_file().is_some() {
            return self.open_setup(edited.setup);
        }
        let scene = edited.build()?;
        let camera = Camera::new(&scene)?;
        if !edits.iter().all(|edit| edit.setting().scope == Scope::Presentation) {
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
