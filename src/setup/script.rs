//! One run's settings: those that it starts with, and those that change later.

use super::table::{AT, VS};
use super::words::{Assignment, assignments};
use super::{Entry, Origin};
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::{Scope, Setting};
use std::collections::{BTreeMap, BTreeSet};

/// The entries of one run, by the step from which they apply. An entry stays in force until a later one of
/// the same setting replaces it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    by_step: BTreeMap<u64, Vec<Entry>>,
    /// Each setting's name with each step that sets it, so that no look-up goes through every change.
    index: BTreeSet<(&'static str, u64)>,
}

impl Script {
    /// Reads the text of a `vs`: what differs from the first run, and any later changes.
    pub(super) fn parse_rival(text: &str, origin: Origin) -> Result<Self> {
        let within_vs = |error: Error| error.within(VS.name);
        let is_allowed = |scope: Scope, t: u64| scope == Scope::Hyper || t == 0 && scope.sets_runs_apart();
        let assignments = assignments(text).map_err(within_vs)?;
        let mut script = Self::default();
        script.assign(&assignments, origin, is_allowed).map_err(within_vs)?;
        Ok(script)
    }

    /// Adds the changes in the text of an `at`.
    pub(super) fn add_changes(&mut self, text: &str, origin: Origin) -> Result<()> {
        let within_at = |error: Error| error.within(AT.name);
        let assignments = assignments_after_a_step(text).map_err(within_at)?;
        self.assign(&assignments, origin, |scope, _| scope == Scope::Hyper).map_err(within_at)
    }

    /// An assignment that names no step has that of the one before, or else step 0.
    fn assign(
        &mut self,
        assignments: &[Assignment],
        origin: Origin,
        is_allowed: impl Fn(Scope, u64) -> bool,
    ) -> Result<()> {
        let mut t = 0;
        for assignment in assignments {
            t = assignment.step.unwrap_or(t);
            if !is_allowed(assignment.setting.scope, t) {
                return Err(msg!("setting-not-hyper", name = assignment.setting.name).into());
            }
            self.set(t, assignment.entry(origin)?);
        }
        Ok(())
    }

    /// Replaces the setting's entry at step `t`. A repeatable setting keeps those with another text.
    pub fn set(&mut self, t: u64, entry: Entry) {
        self.index.insert((entry.setting.name, t));
        let entries = self.by_step.entry(t).or_default();
        let is_replaced = |old: &Entry| {
            old.setting == entry.setting && (!entry.setting.is_repeatable() || old.text == entry.text)
        };
        match entries.iter().position(is_replaced) {
            Some(index) => entries[index] = entry,
            None => entries.push(entry),
        }
    }

    /// The step that set the entry in force at step `t`, and that entry.
    pub fn get(&self, setting: &Setting, t: u64) -> Option<(u64, &Entry)> {
        let (_, from) = *self.index.range((setting.name, 0)..=(setting.name, t)).next_back()?;
        let entry = self.at(from).iter().find(|entry| entry.setting == setting)?;
        Some((from, entry))
    }

    /// Every entry after its step, the earliest first.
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

    /// Keeps the entries that pass. `keep` is given each one's step.
    pub fn retain(&mut self, keep: impl Fn(u64, &Entry) -> bool) {
        for (t, entries) in &mut self.by_step {
            entries.retain(|entry| keep(*t, entry));
        }
        self.by_step.retain(|_, entries| !entries.is_empty());
        self.index = self.entries().map(|(t, entry)| (entry.setting.name, t)).collect();
    }

    /// Makes the values in force at `t` the starting ones, and forgets all changes.
    pub(super) fn flatten(&mut self, t: u64) {
        let old = std::mem::take(self);
        for (from, entries) in old.by_step {
            if from > t {
                break;
            }
            for entry in entries {
                self.set(0, entry);
            }
        }
    }

    /// All of it, as `vs` takes it.
    pub fn text(&self) -> String {
        self.steps().map(|t| self.text_at(t)).collect::<Vec<_>>().join(" ")
    }

    /// The entries of step `t` as `T:key=value …`.
    pub(super) fn text_at(&self, t: u64) -> String {
        let assignments: Vec<String> = self.at(t).iter().map(Entry::assignment).collect();
        if t == 0 { assignments.join(" ") } else { format!("{t}:{}", assignments.join(" ")) }
    }
}

/// The assignments of an `at`, the first of which must name a step.
fn assignments_after_a_step(text: &str) -> Result<Vec<Assignment<'_>>> {
    let malformed = || Error::from(msg!("at-form", text = text));
    if !text.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
        return Err(malformed());
    }
    match assignments(text) {
        Ok(all) if all.first().is_some_and(|first| first.step.is_some()) => Ok(all),
        // The form is about right, so the error itself says more.
        Err(error) if text.contains('=') => Err(error),
        _ => Err(malformed()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::table::LR;

    fn rival(text: &str) -> Result<Script> {
        Script::parse_rival(text, Origin::User)
    }

    #[test]
    fn an_entry_stays_in_force_until_the_next() {
        let script = rival("lr=0.1 5:lr=0.2").unwrap();
        assert_eq!(script.get(LR, 4).unwrap().1.text, "0.1");
        assert_eq!(script.get(LR, 5).unwrap().1.text, "0.2");
    }

    #[test]
    fn a_step_holds_for_the_assignments_after_it() {
        assert_eq!(rival("9:lr=0.2 l2=1 0:lr=0.1").unwrap().text(), "lr=0.1 9:lr=0.2 l2=1");
    }

    #[test]
    fn only_a_hyperparameter_can_change_later() {
        assert!(rival("seed=1").is_ok());
        assert!(rival("3:seed=1").is_err());
        assert!(Script::default().add_changes("0:seed=1", Origin::User).is_err());
    }

    #[test]
    fn a_change_must_begin_with_its_step() {
        assert!(Script::default().add_changes("lr=0.1", Origin::User).is_err());
    }

    #[test]
    fn flattening_keeps_what_is_in_force() {
        let mut script = rival("lr=0.1 l2=1 5:lr=0.2 9:lr=0.3").unwrap();
        script.flatten(5);
        assert_eq!(script.text(), "lr=0.2 l2=1");
    }
}
