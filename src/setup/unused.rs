//! Settings that no run needs: refused when they are given, and left out of what is saved.

use super::table::SEED;
use super::{Entry, Origin, Scene, Setup};
use crate::descent::optimizer::Optimizer;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::setting::Setting;

impl Scene {
    /// An error if an entry that `matters` is of no use to any run.
    pub fn refuse_unused(&self, matters: impl Fn(usize, u64, &Entry) -> bool) -> Result<()> {
        for &(run, t, setting) in &self.unused {
            if self.setup.script(run).get(setting, t).is_some_and(|(_, entry)| matters(run, t, entry)) {
                return Err(Error::from(msg!("setting-unused", name = setting.name)).hint(needs(setting)));
            }
        }
        Ok(())
    }

    /// The setup without the entries that no run needs.
    pub fn needed(&self) -> Setup {
        let mut setup = self.setup.clone();
        for &(run, t, setting) in &self.unused {
            setup.script_mut(run).retain(|step, entry| step != t || entry.setting != setting);
        }
        // A rival must say something, even if it no longer differs.
        for (rival, plan) in setup
            .rivals
            .iter_mut()
            .zip(&self.plans[1..])
            .filter(|(rival, _)| rival.entries().next().is_none())
        {
            rival.set(
                0,
                Entry {
                    setting: SEED,
                    text: plan.seed.to_string(),
                    value: crate::setting::Value::Count(plan.seed),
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
