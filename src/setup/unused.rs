//! Settings that no run needs: refused when they are given, and left out of what is saved.

use super::applies::needs;
use super::reader::Reader;
use super::table::SEED;
use super::{Entry, Located, Origin, Scene, Setup};
use crate::message::{Error, Result};
use crate::msg;
use crate::setting::{Scope, Setting, Value};
use std::collections::HashSet;

/// Tells an entry from all others: whose it is, from which step, and of which setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId {
    run: usize,
    from: u64,
    name: &'static str,
}

impl Located<'_> {
    fn id(&self) -> EntryId {
        EntryId { run: self.run, from: self.from, name: self.entry.setting.name }
    }
}

impl Setup {
    /// The entries that apply to no run at any step at which they are in force.
    pub(super) fn unused_entries(&self) -> HashSet<EntryId> {
        let mut unused = HashSet::new();
        let mut settings: Vec<&'static Setting> = Vec::new();
        for located in self.entries().filter(|located| located.entry.setting.scope != Scope::Presentation) {
            unused.insert(located.id());
            if !settings.contains(&located.entry.setting) {
                settings.push(located.entry.setting);
            }
        }
        for run in 0..self.run_count() {
            for t in self.changes_of(run) {
                for setting in &settings {
                    if let Some(located) = self.find(setting, run, t)
                        && unused.contains(&located.id())
                        && (Reader { setup: self, run, t }).applies(setting)
                    {
                        unused.remove(&located.id());
                    }
                }
            }
        }
        unused
    }
}

impl Scene {
    /// An error if an entry that `matters` is of no use to any run.
    pub fn refuse_unused(&self, matters: impl Fn(&Located) -> bool) -> Result<()> {
        for located in self.setup.entries().filter(|located| self.unused.contains(&located.id())) {
            let setting = located.entry.setting;
            // The first run's own seed is how a rival that no longer differs is written down.
            let is_a_placeholder =
                located.run > 0 && setting == SEED && self.plans[located.run].seed == self.plans[0].seed;
            if !is_a_placeholder && matters(&located) {
                return Err(Error::from(msg!("setting-unused", name = setting.name)).hint(needs(setting)));
            }
        }
        Ok(())
    }

    /// The setup without the entries that no run needs.
    pub(super) fn needed(&self) -> Setup {
        let mut setup = self.setup.clone();
        for run in 0..setup.run_count() {
            setup
                .script_mut(run)
                .retain(|from, entry| !self.unused.contains(&Located { run, from, entry }.id()));
        }
        // A rival must say something, even if it no longer differs.
        let seed = setup.entry(SEED, 0, 0).and_then(Entry::count).unwrap_or_default();
        for rival in &mut setup.rivals {
            if rival.is_empty() {
                rival.set(0, Entry::new(SEED, Value::Count(seed), Origin::Automatic));
            }
        }
        setup
    }
}

#[cfg(test)]
mod tests {
    use crate::setup::{Scene, testing};

    fn is_refused(settings: &str) -> bool {
        Scene::open(testing::setup(settings)).is_err()
    }

    #[test]
    fn a_setting_that_applies_nowhere_is_refused() {
        assert!(is_refused("function=x^2 momentum=0.5"));
    }

    #[test]
    fn a_rival_or_a_later_step_is_enough_to_make_it_apply() {
        assert!(!is_refused("function=x^2 momentum=0.5 --vs optimizer=momentum"));
        assert!(!is_refused("function=x^2 momentum=0.5 --at 3:optimizer=momentum"));
    }

    #[test]
    fn a_rivals_seed_does_not_reach_generated_data() {
        assert!(is_refused("generate=line --vs seed=3"));
    }
}
