//! Gathers settings, checks them and builds the runs. Files are handed in; no path is opened here.

mod built;
mod command;
mod entry;
pub mod examples;
mod file;
mod presentation;
mod problem;
mod reader;
mod scene;
mod script;
mod start;
pub mod table;
mod tuning;
mod unused;
mod upgrade;
pub mod words;

use crate::data::{Table, TablePart};
use crate::message::{Message, Result};
use crate::msg;
use crate::setting::{Kind, Scope, Setting};
pub use command::{flags, shell_words};
pub use entry::{Entry, Origin, number};
pub use file::{MAX_FILE_BYTES, line_of, read_toml, toml_error, translated};
pub use presentation::{ColorChoice, Glyphs, View};
pub use scene::Scene;
pub use script::Script;
use std::sync::Arc;
use table::*;
pub use upgrade::Version;

pub const MAX_RUNS: usize = 16;

/// All the settings of a scene, not yet checked against each other.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    main: Script,
    /// Each is the first run with some settings of its own.
    rivals: Vec<Script>,
    /// The contents of the `data` file, once a host has read it.
    pub table: Option<Arc<Table>>,
    /// What to watch.
    pub about: Option<Message>,
    pub place: Place,
    /// That of the file that it came from, until a scene is built from it.
    pub version: Version,
}

/// Where a saved scene stood.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub focus: usize,
    pub cursor: u64,
    /// The furthest step taken.
    pub reached: u64,
}

impl Setup {
    /// Lays `entries` over an example or a setup file; or over the default example, if neither is given.
    pub fn gather(file: Option<Self>, entries: Vec<Entry>) -> Result<Self> {
        let named = entries.iter().rfind(|entry| entry.setting == EXAMPLE);
        let mut setup = match (file, named) {
            (Some(_), Some(_)) => {
                return Err(msg!("setup-two-sources", first = SETUP.name, second = EXAMPLE.name).into());
            }
            (Some(file), None) => file,
            (None, named) => examples::named(named.map_or(examples::DEFAULT, |entry| &entry.text))?,
        };
        // What an example says to watch holds only for its own settings.
        let keeps_its_point = |entry: &Entry| {
            matches!(entry.setting.scope, Scope::Presentation | Scope::Stop)
                || [EXAMPLE, SETUP].contains(&entry.setting)
        };
        let chosen = entries.iter().any(|entry| [EXAMPLE, SETUP].contains(&entry.setting));
        setup.about = setup.about.filter(|_| chosen && entries.iter().all(keeps_its_point));
        setup.lay_over(entries)?;
        Ok(setup)
    }

    /// Later wins. A repeatable setting replaces those of the layer below, and adds to its own.
    pub fn lay_over(&mut self, entries: Vec<Entry>) -> Result<()> {
        let mut sources =
            entries.iter().filter(|entry| entry.setting.scope == Scope::Source).map(|entry| entry.setting);
        if let Some(first) = sources.next() {
            if let Some(second) = sources.find(|other| *other != first) {
                return Err(msg!("setup-two-sources", first = first.name, second = second.name).into());
            }
            self.drop_problem();
        }
        let replaced = entries.iter().filter(|entry| matches!(entry.setting.kind, Kind::Repeated(_)));
        replaced.for_each(|entry| self.unset(entry.setting));
        if entries.iter().any(|entry| [STEPS, EPOCHS].contains(&entry.setting)) {
            [STEPS, EPOCHS].into_iter().for_each(|setting| self.unset(setting));
        }
        entries.into_iter().try_for_each(|entry| self.set(0, 0, entry))
    }

    /// A new problem drops the old one, and whatever an example set for it.
    pub fn drop_problem(&mut self) {
        let was_chosen_for_it = |entry: &Entry| {
            entry.origin == Origin::Example || entry.origin == Origin::Automatic && entry.setting == LR
        };
        self.retain(|_, entry| !was_chosen_for_it(entry) && entry.setting.scope != Scope::Source);
        (self.table, self.about, self.place) = (None, None, Place::default());
        self.version = Version::Present;
    }

    /// Sets `entry` for `run` from step `t`. Only a hyperparameter can begin after step 0.
    pub fn set(&mut self, run: usize, t: u64, entry: Entry) -> Result<()> {
        let (setting, scope) = (entry.setting, entry.setting.scope);
        let t = if scope == Scope::Hyper { t } else { 0 };
        let is_its_own =
            matches!(scope, Scope::Hyper | Scope::Variant) || self.script(run).get(setting, 0).is_some();
        let run = if is_its_own { run } else { 0 };
        if setting == AT {
            return self.script_mut(0).change(&entry.text, entry.origin);
        } else if setting == VS {
            if self.run_count() == MAX_RUNS {
                return Err(msg!("setup-too-many-runs", limit = MAX_RUNS).into());
            }
            self.rivals.push(Script::rival(&entry.text, entry.origin)?);
        } else if scope != Scope::Script {
            if [MODEL, FEATURES, IGNORE].contains(&setting) && entry.origin != Origin::Example {
                self.retain(|_, old| !(old.origin == Origin::Example && [START, LR].contains(&old.setting)));
            }
            if [DATA, SHEET, SKIP].contains(&setting) {
                self.table = None;
            }
            if BEAR_ON_RATE.contains(&setting) || matches!(scope, Scope::Source | Scope::Problem) {
                let chosen_here = |step: u64, old: &Entry| {
                    step == t && old.setting == LR && old.origin == Origin::Automatic
                };
                let affected = self.scripts_mut().enumerate().filter(|(index, _)| run == 0 || *index == run);
                affected.for_each(|(_, script)| script.retain(|step, old| !chosen_here(step, old)));
            }
            self.script_mut(run).set(t, entry);
        }
        Ok(())
    }

    pub fn unset(&mut self, setting: &Setting) {
        if setting == VS {
            self.rivals.clear();
        } else if setting == SHEET || setting == SKIP {
            self.table = None;
        }
        self.main.retain(|t, entry| entry.setting != setting && !(setting == AT && t > 0));
    }

    /// Keeps the entries that pass, and the rivals that still have any.
    pub fn retain(&mut self, keep: impl Fn(u64, &Entry) -> bool) {
        self.scripts_mut().for_each(|script| script.retain(&keep));
        self.rivals.retain(|rival| rival.entries().next().is_some());
    }

    /// Makes the values at step `t` those that every run starts with.
    pub fn flatten(&mut self, t: u64) {
        self.scripts_mut().for_each(|script| script.flatten(t));
        self.retain(|_, entry| !(entry.setting == HORIZON && entry.origin == Origin::Automatic));
        self.place = Place::default();
    }

    pub fn remove_run(&mut self, run: usize) {
        if (1..self.run_count()).contains(&run) {
            self.rivals.remove(run - 1);
        }
    }

    pub fn run_count(&self) -> usize {
        1 + self.rivals.len()
    }

    pub fn script(&self, run: usize) -> &Script {
        run.checked_sub(1).and_then(|index| self.rivals.get(index)).unwrap_or(&self.main)
    }

    pub fn script_mut(&mut self, run: usize) -> &mut Script {
        run.checked_sub(1).and_then(|index| self.rivals.get_mut(index)).unwrap_or(&mut self.main)
    }

    fn scripts_mut(&mut self) -> impl Iterator<Item = &mut Script> {
        std::iter::once(&mut self.main).chain(&mut self.rivals)
    }

    /// The entry that `run` has for `setting` at step `t`: its own, or else the first run's. With the
    /// run and the step that set it.
    fn find(&self, setting: &Setting, run: usize, t: u64) -> Option<(usize, u64, &Entry)> {
        [run, 0]
            .into_iter()
            .find_map(|owner| self.script(owner).get(setting, t).map(|(from, entry)| (owner, from, entry)))
    }

    pub fn entry(&self, setting: &Setting, run: usize, t: u64) -> Option<&Entry> {
        self.find(setting, run, t).map(|(_, _, entry)| entry)
    }

    pub fn text(&self, setting: &Setting) -> Option<&str> {
        self.entry(setting, 0, 0).map(|entry| entry.text.as_str())
    }

    /// The file that a host has yet to read into `table`, and which part of it.
    pub fn wanted_file(&self) -> Option<(&str, TablePart<'_>)> {
        let skip = self.entry(SKIP, 0, 0).and_then(Entry::count).unwrap_or(0);
        self.text(DATA).filter(|_| self.table.is_none()).map(|path| {
            (path, TablePart { sheet: self.text(SHEET), may_be_hidden: self.version == Version::One, skip })
        })
    }

    /// Every setting as a name and its text: the form that flags and files share.
    fn listed(&self) -> Vec<(&'static Setting, String)> {
        let order = table::all();
        let mut first: Vec<_> =
            self.main.at(0).iter().map(|entry| (entry.setting, entry.text.clone())).collect();
        first.sort_by_key(|(setting, _)| order.iter().position(|known| known == setting));
        let changes = self.main.steps().filter(|t| *t > 0).map(|t| (AT, self.main.text_at(t)));

        first.into_iter().chain(changes).chain(self.rivals.iter().map(|rival| (VS, rival.text()))).collect()
    }
}
