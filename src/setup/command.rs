//! The shell command that repeats a scene.

use super::table::{EPOCHS, HORIZON, SCHEDULE, STEPS, TOL};
use super::{Entry, Origin, Scene, Setup};
use crate::message::Result;
use crate::setting::{Scope, Setting, Value, ValueKind};

impl Scene {
    /// Writes down the T of every schedule, so that it outlives a change of the run's length.
    pub fn pin_horizons(&self, setup: &mut Setup) {
        for (run, plan) in self.plans.iter().enumerate() {
            for phase in &plan.phases {
                let Some(horizon) = phase.tuning.schedule.as_ref().and_then(|schedule| schedule.horizon)
                else {
                    continue;
                };
                if setup.entry(HORIZON, run, phase.from).and_then(Entry::count) != Some(horizon) {
                    let from = setup.find(SCHEDULE, run, phase.from).map_or(0, |schedule| schedule.from);
                    setup
                        .script_mut(run)
                        .set(from, Entry::new(HORIZON, Value::Count(horizon), Origin::Automatic));
                }
            }
        }
    }

    /// The first run's length, if that is the user's choice and not an example's or the default.
    pub fn chosen_length(&self) -> Option<u64> {
        let is_chosen = |limit: &&Setting| {
            self.setup.entry(limit, 0, 0).is_some_and(|entry| entry.origin != Origin::Example)
        };
        [STEPS, EPOCHS].iter().any(is_chosen).then(|| self.plans[0].length())
    }

    /// The same runs, made to last exactly `steps` steps.
    pub fn lasting(&self, steps: u64) -> Result<Self> {
        let mut setup = self.setup.clone();
        self.pin_horizons(&mut setup);
        // Every run stays, even one that only differs later.
        for run in 0..setup.run_count() {
            setup.script_mut(run).retain(|t, entry| {
                t <= steps
                    && ![EPOCHS, TOL].contains(&entry.setting)
                    && entry.setting.scope != Scope::Presentation
            });
        }
        setup.set(0, 0, Entry::new(STEPS, Value::Count(steps), Origin::User))?;
        Self::build(setup, Some(self))
    }

    /// The arguments of the `gradus run` that gives these runs.
    pub fn arguments(&self) -> Vec<String> {
        ["run".to_owned()].into_iter().chain(flags(self.needed().listed())).collect()
    }

    pub fn command(&self) -> String {
        format!("gradus {}", shell_words(&self.arguments()))
    }
}

/// Settings and their values as arguments of a command.
pub fn flags(settings: impl IntoIterator<Item = (&'static Setting, String)>) -> Vec<String> {
    let flag = |(setting, text): (&Setting, String)| match setting.kind {
        ValueKind::Flag if text == "true" => vec![format!("--{}", setting.name)],
        ValueKind::Flag => vec![],
        _ if text.starts_with("--") => vec![format!("--{}={text}", setting.name)],
        _ => vec![format!("--{}", setting.name), text],
    };
    settings.into_iter().flat_map(flag).collect()
}

pub fn shell_words(arguments: &[String]) -> String {
    arguments.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// One shell word. A control character is written as an escape, so that it never reaches the terminal.
fn quoted(word: &str) -> String {
    if crate::message::text::printable(word) == word {
        return shlex::try_quote(word).map_or_else(|_| String::new(), Into::into);
    }
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b" .,;/-".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("\\x{byte:02x}")
        }
    };
    format!("$'{}'", word.bytes().map(escape).collect::<String>())
}
