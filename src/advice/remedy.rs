//! A change of settings, in the very form in which the user would make it. It is tried in that form, so
//! what is promised is what they get.

use super::Case;
use super::candidates::Changes;
use crate::descent::Plan;
use crate::setting::{Scope, Value};
use crate::setup::table::{AT, LR, VS};
use crate::setup::{Entry, Origin, Scene, Script, flags, shell_words};
use std::fmt;
use std::sync::Arc;

/// A remedy that would have to undo more `at` changes than this is too long to offer.
const MAX_OVERRIDES: usize = 8;

/// How the user would apply a remedy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RemedyForm {
    /// Arguments to add to the command.
    Arguments,
    /// One more run in the race on the screen.
    Rival,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    form: RemedyForm,
    /// What differs from the run that it mends.
    changes: Changes,
    /// The same as settings of the whole scene.
    pub entries: Vec<Entry>,
}

impl Remedy {
    /// None if the changes change nothing, or cannot be made in this form.
    pub(super) fn new(case: &Case, mut changes: Changes, form: RemedyForm) -> Option<Self> {
        if !has_a_given_rate(case) {
            changes.retain(|entry| !(entry.setting == LR && entry.value == Value::Automatic));
        }
        if changes.is_empty() {
            return None;
        }
        let entries = if form == RemedyForm::Arguments && case.run == 0 {
            over_the_first_run(case.scene.setup.script(0), &changes)?
        } else {
            as_a_rival(case, &changes, form)?
        };
        Some(Self { form, changes, entries })
    }

    /// The run that it gives. None if the scene refuses it.
    pub(super) fn plan(&self, scene: &Scene) -> Option<Arc<Plan>> {
        let mended = match self.form {
            RemedyForm::Arguments => scene.with_arguments(self.entries.clone()),
            RemedyForm::Rival => scene.with_rival(self.entries.first()?.clone()),
        };
        let plans = mended.ok()?.plans;
        let adds_a_run = self.entries.iter().any(|entry| entry.setting == VS);
        if adds_a_run { plans.last().cloned() } else { plans.first().cloned() }
    }

    pub fn arguments(&self) -> Vec<String> {
        flags(&self.entries)
    }

    pub(super) fn reads_the_data_again(&self) -> bool {
        self.changes.iter().any(|entry| entry.setting.scope == Scope::Variant)
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.form {
            RemedyForm::Arguments => out.write_str(&shell_words(&self.arguments())),
            RemedyForm::Rival => {
                let assignments: Vec<String> = self.changes.iter().map(Entry::assignment).collect();
                out.write_str(&assignments.join(" "))
            }
        }
    }
}

/// Whether any rate that the run has, or takes from the first run, is not the program's choice.
fn has_a_given_rate(case: &Case) -> bool {
    let setup = &case.scene.setup;
    let mut entries = setup.script(0).entries().chain(setup.script(case.run).entries());
    entries.any(|(_, entry)| entry.setting == LR && entry.origin != Origin::Automatic)
}

/// The entry of `changes` that takes the place of `old`.
fn replacement<'a>(changes: &'a [Entry], old: &Entry) -> Option<&'a Entry> {
    changes.iter().find(|new| new.setting == old.setting)
}

/// The changes from step 0, and again wherever an `at` of `script` would undo them.
fn over_the_first_run(script: &Script, changes: &[Entry]) -> Option<Vec<Entry>> {
    let later: Vec<(u64, &Entry)> =
        script.entries().filter(|(t, entry)| *t > 0 && entry.origin != Origin::Automatic).collect();
    let mut entries = changes.to_vec();
    if later.iter().all(|(_, old)| replacement(changes, old).is_none()) {
        return Some(entries);
    }
    for (t, old) in later {
        let in_force = match replacement(changes, old) {
            Some(new) => new,
            // An `--at` on the command line replaces those of a file, which must then be said again.
            None if old.origin != Origin::User => old,
            None => continue,
        };
        entries.push(Entry::new(AT, Value::Text(format!("{t}:{}", in_force.assignment())), Origin::User));
    }
    (entries.len() <= changes.len() + MAX_OVERRIDES).then_some(entries)
}

/// A run like the present one but for the changes. When to stop is set for all runs alike.
fn as_a_rival(case: &Case, changes: &[Entry], form: RemedyForm) -> Option<Vec<Entry>> {
    let (for_all_runs, own): (Changes, Changes) =
        changes.iter().cloned().partition(|entry| entry.setting.scope == Scope::Stop);
    if form == RemedyForm::Rival && !for_all_runs.is_empty() {
        return None;
    }
    // A rival takes the first run's settings without being told.
    let mut script =
        if case.run == 0 { Script::default() } else { case.scene.setup.script(case.run).clone() };
    script.retain(|_, old| old.origin != Origin::Automatic && replacement(&own, old).is_none());
    for entry in own {
        script.set(0, entry);
    }
    if script.is_empty() {
        return None;
    }
    let mut entries = vec![Entry::new(VS, Value::Text(script.text()), Origin::User)];
    entries.extend(for_all_runs);
    Some(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::testing::with_case;
    use crate::setup::testing::entries;

    fn remedy(settings: &str, changes: &str, form: RemedyForm) -> Option<Remedy> {
        with_case(settings, |case| Remedy::new(case, entries(changes), form))
    }

    #[test]
    fn a_later_change_that_would_undo_it_is_overridden() {
        let remedy = remedy("function=x^2 lr=0.1 --at 5:lr=3 l2=1", "lr=0.2", RemedyForm::Arguments).unwrap();
        assert_eq!(remedy.arguments(), ["--lr", "0.2", "--at", "5:lr=0.2"]);
    }

    #[test]
    fn a_rival_is_mended_by_another_that_keeps_its_other_settings() {
        let remedy = remedy("function=x^2 lr=0.1 --vs l2=1 lr=3", "lr=0.2", RemedyForm::Arguments).unwrap();
        assert_eq!(remedy.arguments(), ["--vs", "l2=1 lr=0.2"]);
    }

    #[test]
    fn an_automatic_rate_is_no_remedy_for_an_automatic_rate() {
        assert!(remedy("function=x^2", "lr=auto", RemedyForm::Arguments).is_none());
    }

    #[test]
    fn a_rival_cannot_have_a_length_of_its_own() {
        assert!(remedy("function=x^2", "l2=1 steps=9", RemedyForm::Rival).is_none());
    }
}
