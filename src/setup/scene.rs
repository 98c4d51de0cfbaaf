//! A checked setup, with a plan for each of its runs.

use super::built::BuiltProblem;
use super::reader::Reader;
use super::table::{self, AT, OPTIMIZER, VS};
use super::unused::EntryId;
use super::{Entry, Origin, Setup, Version, start, upgrade};
use crate::data::Table;
use crate::descent::Plan;
use crate::message::{Message, Result};
use crate::msg;
use crate::objective::Problem;
use crate::setting::{Scope, Setting, SettingValues};
use std::collections::HashSet;
use std::sync::Arc;

/// What is on the screen, or in a command's output: one run, or a race of several on the same problem.
///
/// A scene is not changed. To change a setting, build another from a copy of its `setup`; with the old scene
/// as `previous`, its data and problems are reused.
#[derive(Clone, Debug)]
pub struct Scene {
    /// With every automatic rate written in.
    pub setup: Setup,
    /// One for each run, so never empty.
    pub plans: Vec<Arc<Plan>>,
    /// What each run is called in a legend.
    pub labels: Vec<String>,
    /// What the user should know about how the settings were read.
    pub notes: Vec<Message>,
    pub(super) unused: HashSet<EntryId>,
    /// One for each run.
    pub(super) problems: Vec<Arc<BuiltProblem>>,
}

impl Scene {
    /// Builds a scene from the start-up settings, all of which must be of use.
    pub fn open(setup: Setup) -> Result<Self> {
        Self::open_after(setup, None)
    }

    /// As `open`, reusing what has not changed since `previous`.
    pub fn open_after(setup: Setup, previous: Option<&Self>) -> Result<Self> {
        // Release 0.1 could save settings that had gone out of use, and then refused its own files.
        let is_present_format = setup.version == Version::Present;
        let scene = Self::build(setup, previous)?;
        // The user's own settings may be what has put a file's out of use.
        let is_overridden = scene.has_users_settings();
        scene.refuse_unused(|unused| match unused.entry.origin {
            Origin::User => true,
            Origin::File => is_present_format && !is_overridden,
            Origin::Default | Origin::Example | Origin::Automatic | Origin::Upgrade => false,
        })?;
        scene.check_pick(|entry| {
            let is_insisted_on =
                entry.origin == Origin::User || entry.origin == Origin::File && !is_overridden;
            is_insisted_on && entry.setting != super::table::AXES
        })?;
        Ok(scene)
    }

    fn has_users_settings(&self) -> bool {
        let mut entries = self.setup.main.entries();
        entries.any(|(_, entry)| entry.origin == Origin::User && entry.setting.scope != Scope::Presentation)
    }

    /// The scene that the same command would open with `entries` added at its end.
    pub fn with_arguments(&self, entries: Vec<Entry>) -> Result<Self> {
        let mut setup = self.setup.clone();
        setup.retain(|_, entry| entry.origin != Origin::Automatic);
        // A repeatable flag adds to the command's own, and replaces those of an example or a file.
        if entries.iter().any(|entry| entry.setting == AT) {
            setup.main.retain(|t, entry| t == 0 || entry.origin == Origin::User);
        }
        if entries.iter().any(|entry| entry.setting == VS) {
            setup.rivals.retain(|rival| rival.entries().any(|(_, entry)| entry.origin == Origin::User));
        }
        for entry in entries {
            setup.set(0, 0, entry)?;
        }
        Self::open_after(setup, Some(self))
    }

    /// The scene with one more run, given by a `vs` entry.
    pub fn with_rival(&self, rival: Entry) -> Result<Self> {
        let new_run = self.plans.len();
        let scene = self.with_entry(rival)?;
        scene.refuse_unused(|unused| unused.run == new_run)?;
        Ok(scene)
    }

    /// The scene with `entry` set from the start, whether it is of use or not.
    pub fn with_entry(&self, entry: Entry) -> Result<Self> {
        let mut setup = self.setup.clone();
        setup.set(0, 0, entry)?;
        Self::build(setup, Some(self))
    }

    /// Builds a scene, reusing what has not changed since `previous`. A setting that is of no use is let be.
    pub fn build(setup: Setup, previous: Option<&Self>) -> Result<Self> {
        match setup.version {
            Version::One => upgrade::build(setup, previous),
            Version::Present => Self::planned(setup, previous)?.finished(),
        }
    }

    /// The first half of building: each run on its own.
    pub(super) fn planned(setup: Setup, previous: Option<&Self>) -> Result<Self> {
        let mut scene = Self {
            setup,
            plans: Vec::new(),
            labels: Vec::new(),
            notes: Vec::new(),
            unused: HashSet::new(),
            problems: Vec::new(),
        };
        scene.plan_next_run(previous)?;
        for _ in 1..scene.setup.run_count() {
            scene.plan_next_run(previous).map_err(|error| error.within(VS.name))?;
        }
        Ok(scene)
    }

    /// The second half: holds the runs against each other, and finds what none of them needs.
    pub(super) fn finished(mut self) -> Result<Self> {
        self.refuse_different_targets()?;
        self.unused = self.setup.unused_entries();
        self.labels = (0..self.plans.len()).map(|run| self.label(run)).collect();
        Ok(self)
    }

    fn refuse_different_targets(&self) -> Result<()> {
        let fits = self.plans.iter().filter_map(|plan| plan.problem.fit());
        let mut targets = fits.map(|fit| &fit.data.target);
        let Some(first) = targets.next() else { return Ok(()) };
        match targets.find(|other| *other != first) {
            Some(second) => Err(msg!("setup-two-targets", first = first, second = second).into()),
            None => Ok(()),
        }
    }

    /// Runs that share a problem share its notes, which are said once.
    pub(super) fn add_note(&mut self, note: Message) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The optimizer, then whatever else is needed to tell the runs apart.
    fn label(&self, run: usize) -> String {
        let reader = Reader { setup: &self.setup, run, t: 0 };
        let mut words = vec![reader.choice(OPTIMIZER).to_owned()];
        if self.has_an_optimizer_twice() {
            for &setting in table::all() {
                if setting != OPTIMIZER && self.is_set_by_a_rival(setting) {
                    words.extend(self.setup.entry(setting, run, 0).map(Entry::assignment));
                }
            }
        }
        words.join(" ")
    }

    fn has_an_optimizer_twice(&self) -> bool {
        let names: HashSet<&str> = self.plans.iter().map(|plan| plan.tuning(0).optimizer.name()).collect();
        names.len() < self.plans.len()
    }

    fn is_set_by_a_rival(&self, setting: &Setting) -> bool {
        let mut entries = self.setup.rivals.iter().flat_map(|rival| rival.at(0));
        entries.any(|entry| entry.setting == setting && entry.origin != Origin::Automatic)
    }

    /// Whether all the runs have the same parameters.
    pub fn has_one_shape(&self) -> bool {
        self.plans.iter().all(|plan| plan.problem.names == self.problem_of(0).names)
    }

    pub fn problem_of(&self, run: usize) -> &Arc<Problem> {
        &self.plans[run].problem
    }

    /// The data as it was typed, generated or read. None for a function.
    pub fn table(&self) -> Option<&Table> {
        self.problems[0].table()
    }

    /// Whether the first run's start is drawn from the seed.
    pub fn has_random_start(&self) -> bool {
        start::is_random(&Reader { setup: &self.setup, run: 0, t: 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::{entries, entry, scene};
    use std::path::Path;

    #[test]
    fn a_label_says_more_only_where_the_optimizer_is_not_enough() {
        assert_eq!(scene("function=x^2 lr=0.1 --vs optimizer=adam lr=0.2").labels, ["gd", "adam"]);
        assert_eq!(scene("function=x^2 lr=0.1 --vs lr=0.2").labels, ["gd lr=0.1", "gd lr=0.2"]);
    }

    #[test]
    fn a_files_useless_setting_is_refused_unless_the_user_has_changed_something() {
        let source = "function = 'x^2'\nmomentum = 0.5";
        let mut setup = Setup::from_toml(source, Path::new(""), Origin::File).unwrap();
        assert!(Scene::open(setup.clone()).is_err());
        setup.lay_over(entries("optimizer=adam")).unwrap();
        assert!(Scene::open(setup).is_ok());
    }

    #[test]
    fn a_new_rival_may_not_have_a_useless_setting() {
        let scene = scene("function=x^2");
        assert_eq!(scene.with_rival(entry("vs lr=0.2")).unwrap().plans.len(), 2);
        assert!(scene.with_rival(entry("vs momentum=0.5")).is_err());
    }
}
