//! Gathers settings, checks them and builds the runs. Files are handed in; no path is opened here.

mod applies;
mod built;
mod command;
mod edit;
mod entry;
pub mod examples;
mod file;
mod panel;
mod presentation;
mod problem;
mod reader;
mod scene;
mod script;
mod start;
pub mod table;
#[cfg(test)]
pub mod testing;
mod tuning;
mod unused;
mod upgrade;
pub mod words;

use crate::data::{Table, TablePart};
use crate::message::{Message, Result};
use crate::msg;
use crate::setting::{Derived, Scope, Setting};
pub use command::{flags, shell_words};
pub use edit::{Edit, EditPoint, Reach};
pub use entry::{Entry, Origin, number};
pub use file::{MAX_FILE_BYTES, line_of, read_toml, toml_error, translated};
pub use presentation::{ColorChoice, Glyphs, View};
pub use scene::Scene;
pub use script::Script;
use std::collections::BTreeSet;
use std::sync::Arc;
use table::{AT, DATA, EXAMPLE, HORIZON, LENGTHS, LR, SETUP, SHEET, SKIP, START, VS};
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

/// An entry, with the run that it belongs to and the step from which it applies.
#[derive(Clone, Copy, Debug)]
pub struct Located<'a> {
    pub run: usize,
    pub from: u64,
    pub entry: &'a Entry,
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
        for entry in &entries {
            if entry.setting.is_repeatable() {
                self.unset(entry.setting);
            } else if LENGTHS.contains(&entry.setting) {
                self.unset_length();
            }
        }
        for entry in entries {
            self.set(0, 0, entry)?;
        }
        Ok(())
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
        let setting = entry.setting;
        if setting == AT {
            return self.main.change(&entry.text, entry.origin);
        }
        if setting == VS {
            return self.add_rival(&entry);
        }
        if setting.scope == Scope::Script {
            return Ok(());
        }
        let t = if setting.scope == Scope::Hyper { t } else { 0 };
        // The start is shared, unless this run already has one of its own.
        let is_its_own = matches!(setting.scope, Scope::Hyper | Scope::Variant)
            || self.script(run).get(setting, 0).is_some();
        let run = if is_its_own { run } else { 0 };
        self.forget_what_is_invalidated(&Located { run, from: t, entry: &entry });
        self.script_mut(run).set(t, entry);
        Ok(())
    }

    fn add_rival(&mut self, entry: &Entry) -> Result<()> {
        if self.run_count() == MAX_RUNS {
            return Err(msg!("setup-too-many-runs", limit = MAX_RUNS).into());
        }
        self.rivals.push(Script::rival(&entry.text, entry.origin)?);
        Ok(())
    }

    fn forget_what_is_invalidated(&mut self, change: &Located) {
        let setting = change.entry.setting;
        if setting.invalidates(Derived::File) {
            self.table = None;
        }
        if setting.invalidates(Derived::Parameters) && change.entry.origin != Origin::Example {
            self.retain(|_, old| !(old.origin == Origin::Example && [START, LR].contains(&old.setting)));
        }
        if setting.invalidates(Derived::AutomaticRate) {
            let is_stale = |t: u64, old: &Entry| {
                t == change.from && old.setting == LR && old.origin == Origin::Automatic
            };
            // The rivals take from the first run whatever they do not set themselves.
            let affected = if change.run == 0 { 0..self.run_count() } else { change.run..change.run + 1 };
            for run in affected {
                self.script_mut(run).retain(|t, old| !is_stale(t, old));
            }
        }
    }

    pub fn unset(&mut self, setting: &Setting) {
        if setting == VS {
            self.rivals.clear();
        }
        if setting.invalidates(Derived::File) {
            self.table = None;
        }
        self.main.retain(|t, entry| entry.setting != setting && !(setting == AT && t > 0));
    }

    pub fn unset_length(&mut self) {
        for setting in LENGTHS {
            self.unset(setting);
        }
    }

    /// Keeps the entries that pass, and the rivals that still have any.
    pub fn retain(&mut self, keep: impl Fn(u64, &Entry) -> bool) {
        self.scripts_mut().for_each(|script| script.retain(&keep));
        self.rivals.retain(|rival| !rival.is_empty());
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

    /// The entries of every run.
    fn entries(&self) -> impl Iterator<Item = Located<'_>> {
        (0..self.run_count())
            .flat_map(|run| self.script(run).entries().map(move |(from, entry)| Located { run, from, entry }))
    }

    /// Step 0, and each step at which a setting of `run` changes.
    fn changes_of(&self, run: usize) -> BTreeSet<u64> {
        [0].into_iter().chain(self.main.steps()).chain(self.script(run).steps()).collect()
    }

    /// The entry that `run` has for `setting` at step `t`: its own, or else the first run's.
    fn find(&self, setting: &Setting, run: usize, t: u64) -> Option<Located<'_>> {
        [run, 0].into_iter().find_map(|owner| {
            let (from, entry) = self.script(owner).get(setting, t)?;
            Some(Located { run: owner, from, entry })
        })
    }

    pub fn entry(&self, setting: &Setting, run: usize, t: u64) -> Option<&Entry> {
        self.find(setting, run, t).map(|located| located.entry)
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
