//! One run's settings: those that it starts with, and those that change later.

use super::words::assignments;
use super::{Entry, Origin, table};
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::{Scope, Setting};
use std::collections::{BTreeMap, BTreeSet};

/// Entries by the step from which they apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    by_step: BTreeMap<u64, Vec<Entry>>,
    /// Each setting's name with each step that sets it, so that no look-up goes through every change.
    index: BTreeSet<(&'static str, u64)>,
}

impl Script {
    /// Reads the text of a `vs`: what differs from the first run, and any later changes.
    pub fn rival(text: &str, origin: Origin) -> Result<Self> {
        let mut script = Self::default();
        script.read(text, origin, Some(0)).map_err(|error| error.within(table::VS.name))?;
        Ok(script)
    }

    /// Adds the changes in the text of an `at`.
    pub fn change(&mut self, text: &str, origin: Origin) -> Result<()> {
        self.read(text, origin, None).map_err(|error| error.within(table::AT.name))
    }

    fn read(&mut self, text: &str, origin: Origin, first_step: Option<u64>) -> Result<()> {
        let malformed = || Error::from(msg!("at-form", text = text));
        if first_step.is_none() && !text.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
            return Err(malformed());
        }
        let (mut step, all) = (first_step, assignments(text));
        for assignment in
            all.map_err(|error| if first_step.is_some() || text.contains('=') { error } else { malformed() })?
        {
            step = assignment.step.or(step);
            let (t, setting) = (step.ok_or_else(malformed)?, assignment.setting);
            if !(setting.scope == Scope::Hyper || setting.scope.sets_runs_apart() && first_step == Some(t)) {
                return Err(msg!("setting-not-hyper", name = setting.name).into());
            }
            self.set(t, Entry::parse(setting, assignment.value, origin)?);
        }
        Ok(())
    }

    pub fn set(&mut self, t: u64, entry: Entry) {
        self.index.insert((entry.setting.name, t));
        let entries = self.by_step.entry(t).or_default();
        let repeats = entry.setting.is_repeatable();
        match entries
            .iter_mut()
            .find(|old| old.setting == entry.setting && (!repeats || old.text == entry.text))
        {
            Some(old) => *old = entry,
            None => entries.push(entry),
        }
    }

    /// The entry in force at step `t`, and the step that set it.
    pub fn get(&self, setting: &Setting, t: u64) -> Option<(u64, &Entry)> {
        let (_, from) = *self.index.range((setting.name, 0)..=(setting.name, t)).next_back()?;
        Some((from, self.at(from).iter().find(|entry| entry.setting == setting)?))
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, &Entry)> {
        self.by_step.iter().flat_map(|(t, entries)| entries.iter().map(|entry| (*t, entry)))
    }

    /// The entries that are set exactly at step `t`.
    pub fn at(&self, t: u64) -> &[Entry] {
        self.by_step.get(&t).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.by_step.is_empty()
    }

    pub fn steps(&self) -> impl Iterator<Item = u64> {
        self.by_step.keys().copied()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u64, &Entry) -> bool) {
        self.by_step.retain(|t, entries| {
            entries.retain(|entry| keep(*t, entry));
            !entries.is_empty()
        });
        self.index = self.entries().map(|(t, entry)| (entry.setting.name, t)).collect();
    }

    /// Makes the values in force at `t` the starting ones, and forgets all changes.
    pub fn flatten(&mut self, t: u64) {
        let in_force = std::mem::take(self).by_step.into_iter().filter(|(from, _)| *from <= t);
        in_force.flat_map(|(_, entries)| entries).for_each(|entry| self.set(0, entry));
    }

    /// All of it, as `vs` takes it.
    pub fn text(&self) -> String {
        self.steps().map(|t| self.text_at(t)).collect::<Vec<_>>().join(" ")
    }

    /// The entries of step `t` as `T:key=value …`.
    pub fn text_at(&self, t: u64) -> String {
        let assignments: Vec<String> = self.at(t).iter().map(Entry::assignment).collect();
        if t == 0 { assignments.join(" ") } else { format!("{t}:{}", assignments.join(" ")) }
    }
}
