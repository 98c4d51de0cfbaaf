//! Setting and unsetting the entries of a setup, and forgetting what that makes stale.

use super::table::{AT, HIDDEN, HORIZON, INIT, LENGTHS, LR, START, VS};
use super::{Entry, Located, Origin, SavedPlace, Script, Setup};
use crate::message::Result;
use crate::msg;
use crate::setting::{Derived, Scope, Setting};

const MAX_RUNS: usize = 16;

impl Setup {
    /// Sets `entry` for `run` from step `t`. Only a hyperparameter can begin after step 0.
    pub fn set(&mut self, run: usize, t: u64, entry: Entry) -> Result<()> {
        let setting = entry.setting;
        if setting == AT {
            return self.main.add_changes(&entry.text, entry.origin);
        }
        if setting == VS {
            return self.add_rival(&entry);
        }
        if setting.scope == Scope::Script {
            return Ok(());
        }
        let from = if setting.scope == Scope::Hyper { t } else { 0 };
        // The start is shared, unless this run already has one of its own.
        let is_its_own = matches!(setting.scope, Scope::Hyper | Scope::Variant)
            || self.script(run).get(setting, 0).is_some();
        let run = if is_its_own { run } else { 0 };
        self.forget_what_is_invalidated(&Located { run, from, entry: &entry });
        self.script_mut(run).set(from, entry);
        Ok(())
    }

    fn add_rival(&mut self, entry: &Entry) -> Result<()> {
        if self.run_count() == MAX_RUNS {
            return Err(msg!("setup-too-many-runs", limit = MAX_RUNS).into());
        }
        let rival = Script::parse_rival(&entry.text, entry.origin)?;
        // An example's start has the length of its own model.
        let reshapes = rival.at(0).iter().any(|own| own.setting.invalidates(Derived::Parameters));
        if reshapes && entry.origin != Origin::Example {
            self.main.retain(|_, old| !(old.origin == Origin::Example && old.setting == START));
        }
        self.rivals.push(rival);
        Ok(())
    }

    fn forget_what_is_invalidated(&mut self, change: &Located) {
        let setting = change.entry.setting;
        if setting.invalidates(Derived::File) {
            self.table = None;
        }
        if setting.invalidates(Derived::Parameters) && change.entry.origin != Origin::Example {
            // A rate that was chosen for one network mostly suits the next.
            let outdated: &[&Setting] =
                if setting == HIDDEN && self.text(HIDDEN).is_some() { &[START] } else { &[START, LR] };
            self.retain(|_, old| !(old.origin == Origin::Example && outdated.contains(&old.setting)));
        }
        if setting == INIT && change.entry.origin != Origin::Example {
            self.main.retain(|_, old| !(old.origin == Origin::Example && old.setting == START));
        }
        if setting.invalidates(Derived::AutomaticRate) {
            // The rivals take from the first run whatever they do not set themselves.
            let affected = if change.run == 0 { 0..self.run_count() } else { change.run..change.run + 1 };
            for run in affected {
                self.script_mut(run).retain(|t, old| !(t == change.from && old.is_automatic_rate()));
            }
        }
    }

    /// Takes `setting` from the first run. For `at` that is every later change, and for `vs` every rival.
    pub(super) fn unset(&mut self, setting: &Setting) {
        if setting == AT {
            self.main.retain(|t, _| t == 0);
        }
        if setting == VS {
            self.rivals.clear();
        }
        if setting.invalidates(Derived::File) {
            self.table = None;
        }
        self.main.retain(|_, entry| entry.setting != setting);
    }

    pub(super) fn unset_length(&mut self) {
        for setting in LENGTHS {
            self.unset(setting);
        }
    }

    /// Keeps the entries that pass, and the rivals that still have any. `keep` is given each one's step.
    pub fn retain(&mut self, keep: impl Fn(u64, &Entry) -> bool) {
        for script in self.scripts_mut() {
            script.retain(&keep);
        }
        self.rivals.retain(|rival| !rival.is_empty());
    }

    /// Makes the values at step `t` those that every run starts with.
    pub fn flatten(&mut self, t: u64) {
        for script in self.scripts_mut() {
            script.flatten(t);
        }
        self.retain(|_, entry| !(entry.setting == HORIZON && entry.origin == Origin::Automatic));
        self.place = SavedPlace::default();
    }

    /// Only a rival can be removed.
    pub fn remove_run(&mut self, run: usize) {
        if self.is_rival(run) {
            self.rivals.remove(run - 1);
        }
    }

    pub(super) fn scripts_mut(&mut self) -> impl Iterator<Item = &mut Script> {
        std::iter::once(&mut self.main).chain(&mut self.rivals)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::{entry, scene, setup};

    #[test]
    fn a_start_is_shared_unless_the_rival_has_its_own() {
        let mut shared = setup("function=x^2 start=1 --vs lr=0.1");
        shared.set(1, 0, entry("start=5")).unwrap();
        assert_eq!(shared.text(START), Some("5"));

        let mut own = setup("function=x^2 start=1 --vs start=2");
        own.set(1, 0, entry("start=5")).unwrap();
        assert_eq!(own.text(START), Some("1"));
    }

    #[test]
    fn another_optimizer_drops_an_automatic_rate_but_not_a_given_one() {
        let keeps_its_rate = |settings| {
            let mut setup = scene(settings).setup;
            setup.set(0, 0, entry("optimizer=adam")).unwrap();
            setup.text(LR).is_some()
        };
        assert!(!keeps_its_rate("function=x^2"));
        assert!(keeps_its_rate("function=x^2 lr=0.1"));
    }

    #[test]
    fn a_seventeenth_run_is_refused() {
        let mut setup = setup("function=x^2");
        for _ in 0..15 {
            setup.set(0, 0, entry("vs lr=0.1")).unwrap();
        }
        assert!(setup.set(0, 0, entry("vs lr=0.1")).is_err());
    }
}
