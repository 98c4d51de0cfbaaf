//! Settings that no run needs: refused when they are given, and left out of what is saved.

use super::table::SEED;
use super::{Entry, Origin, Scene, Setup};
use crate::descent::optimizer::Optimizer;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::setting::Setting;
use std::collections::HashSet;

impl Scene {
    /// An error if an entry that `matters` is of no use to any run.
    pub fn refuse_unused(&self, matters: impl Fn(usize, u64, &Entry) -> bool) -> Result<()> {
        for &(run, t, setting) in &self.unused {
            // The first run's own seed is how a rival that no longer differs is written down.
            let is_a_placeholder = run > 0 && setting == SEED && self.plans[run].seed == self.plans[0].seed;
            let entry = self.setup.script(run).get(setting, t);
            if !is_a_placeholder && entry.is_some_and(|(_, entry)| matters(run, t, entry)) {
                return Err(Error::from(msg!("setting-unused", name = setting.name)).hint(needs(setting)));
            }
        }
        Ok(())
    }

    /// The setup without the entries that no run needs.
    pub fn needed(&self) -> Setup {
        let mut setup = self.setup.clone();
        let unused: HashSet<_> =
            self.unused.iter().map(|(run, t, setting)| (*run, *t, setting.name)).collect();
        for run in 0..setup.run_count() {
            setup.script_mut(run).retain(|t, entry| !unused.contains(&(run, t, entry.setting.name)));
        }
        // A rival must say something, even if it no longer differs.
        let seed = setup.entry(SEED, 0, 0).and_then(Entry::count).unwrap_or_default();
        for rival in setup.rivals.iter_mut().filter(|rival| rival.entries().next().is_none()) {
            rival.set(
                0,
                Entry {
                    setting: SEED,
                    text: seed.to_string(),
                    value: crate::setting::Value::Count(seed),
                    origin: Origin::Automatic,
                },
            );
        }
        setup
    }
}

/// What would make `setting` apply.
fn needs(setting: &Setting) -> Message {
    let takers: Vec<_> = Optimizer::ALL
        .iter()
        .filter(|optimizer| optimizer.about().settings.contains(setting))
        .map(|each| each.name())
        .collect();
    let what = match setting.name {
        _ if !takers.is_empty() => format!("optimizer {}", takers.join(" | ")),
        "rows" | "noise" => "generate".into(),
        "decimal" | "sheet" | "skip" => "data".into(),
        "positive" => "loss logistic | hinge".into(),
        "delta" => "loss huber".into(),
        "order" => "batch".into(),
        "penalty" => "subject-to".into(),
        "horizon" => "schedule (T)".into(),
        "seed" => "generate | batch | start random".into(),
        "no-intercept" => return msg!("setting-needs-linear"),
        _ => "data | points | generate".into(),
    };
    msg!("setting-needs", what = what)
}
