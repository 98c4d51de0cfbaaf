//! A change of settings, in the very form in which the user would make it. It is tried in that form, so
//! what is promised is what they get.

use super::Case;
use super::cause::Changes;
use crate::descent::Plan;
use crate::setting::{Scope, Value};
use crate::setup::table::{self, AT, LR, VS};
use crate::setup::{Entry, Origin, Scene, flags, shell_words};
use std::fmt;
use std::sync::Arc;

/// A remedy that would have to undo more `at` changes than this is too long to offer.
const MAX_OVERRIDES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Arguments to add to the command.
    Arguments,
    /// One more run in the race on the screen.
    Rival,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    form: Form,
    /// What differs from the run that it mends.
    changed: Vec<Entry>,
    /// The same as settings of the whole scene.
    pub entries: Vec<Entry>,
}

impl Remedy {
    /// None if the changes change nothing, or cannot be made in this form.
    pub(super) fn new(case: &Case, changes: &Changes, form: Form) -> Option<Self> {
        let mut changed = Vec::new();
        for (name, value) in changes {
            changed.push(Entry::parse(table::named(name).ok()?, value, Origin::User).ok()?);
        }
        let setup = &case.scene.setup;
        let mut rates = [0, case.run]
            .into_iter()
            .flat_map(|run| setup.script(run).entries())
            .filter(|(_, entry)| entry.setting == LR);
        if rates.all(|(_, entry)| entry.origin == Origin::Automatic) {
            changed.retain(|entry| !(entry.setting == LR && entry.value == Value::Automatic));
        }
        if changed.is_empty() {
            return None;
        }
        let entries = if form == Form::Arguments && case.run == 0 {
            over_the_first_run(case, &changed)?
        } else {
            as_a_rival(case, &changed, form)?
        };
        Some(Self { form, changed, entries })
    }

    /// The run that it gives. None if the scene refuses it.
    pub(super) fn plan(&self, scene: &Scene) -> Option<Arc<Plan>> {
        let mended = match self.form {
            Form::Arguments => scene.with_arguments(self.entries.clone()),
            Form::Rival => scene.with_rival(self.entries.first()?.clone()),
        };
        let plans = mended.ok()?.plans;
        let adds_a_run = self.entries.iter().any(|entry| entry.setting == VS);
        if adds_a_run { plans.last().cloned() } else { plans.first().cloned() }
    }

    pub fn arguments(&self) -> Vec<String> {
        flags(&self.entries)
    }

    pub(super) fn reads_the_data_again(&self) -> bool {
        self.changed.iter().any(|entry| entry.setting.scope == Scope::Variant)
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.form {
            Form::Arguments => out.write_str(&shell_words(&self.arguments())),
            Form::Rival => {
                out.write_str(&self.changed.iter().map(Entry::assignment).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

/// The changes from step 0, and again wherever an `at` would undo them.
fn over_the_first_run(case: &Case, changed: &[Entry]) -> Option<Vec<Entry>> {
    let script = case.scene.setup.script(0);
    let is_overridden = |entry: &Entry| changed.iter().any(|new| new.setting == entry.setting);
    let later: Vec<_> =
        script.entries().filter(|(t, entry)| *t > 0 && entry.origin != Origin::Automatic).collect();
    let mut entries = changed.to_vec();
    if later.iter().any(|(_, entry)| is_overridden(entry)) {
        // An `--at` on the command line replaces those of a file, which must then be said again.
        for (t, old) in later.into_iter().filter(|(_, old)| is_overridden(old) || old.origin != Origin::User)
        {
            let new = changed.iter().find(|new| new.setting == old.setting).unwrap_or(old);
            entries.push(Entry::parse(AT, &format!("{t}:{}", new.assignment()), Origin::User).ok()?);
        }
    }
    (entries.len() <= changed.len() + MAX_OVERRIDES).then_some(entries)
}

/// A run like the present one but for the changes. When to stop is set for all runs alike.
fn as_a_rival(case: &Case, changed: &[Entry], form: Form) -> Option<Vec<Entry>> {
    let (for_all, own): (Vec<Entry>, Vec<Entry>) =
        changed.iter().cloned().partition(|entry| entry.setting.scope == Scope::Stop);
    if form == Form::Rival && !for_all.is_empty() {
        return None;
    }
    let mut script =
        if case.run == 0 { Default::default() } else { case.scene.setup.script(case.run).clone() };
    script
        .retain(|_, old| old.origin != Origin::Automatic && own.iter().all(|new| new.setting != old.setting));
    for entry in own {
        script.set(0, entry);
    }
    let rival = Entry::parse(VS, &script.text(), Origin::User).ok()?;
    Some([rival].into_iter().chain(for_all).collect())
}
