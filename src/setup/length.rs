//! How long a scene runs, and how to change that without stretching its schedules.

use super::table::{EPOCHS, HORIZON, LENGTHS, SCHEDULE, STEPS, TOL};
use super::{Entry, Origin, Scene, Setup};
use crate::descent::Phase;
use crate::message::Result;
use crate::setting::{Scope, Value};

impl Scene {
    /// The first run's length, if that is the user's choice and not an example's or the default.
    pub fn chosen_length(&self) -> Option<u64> {
        let mut given = LENGTHS.into_iter().filter_map(|setting| self.setup.entry(setting, 0, 0));
        let is_chosen = given.any(|entry| entry.origin != Origin::Example);
        is_chosen.then(|| self.plans[0].length())
    }

    /// The same runs, made to last exactly `steps` steps.
    pub fn lasting(&self, steps: u64) -> Result<Self> {
        let mut setup = self.setup.clone();
        self.pin_horizons(&mut setup);
        // `Setup::retain` would drop a rival that only differs later.
        for script in setup.scripts_mut() {
            script.retain(|t, entry| {
                let ends_the_run = [EPOCHS, TOL].contains(&entry.setting);
                t <= steps && !ends_the_run && entry.setting.scope != Scope::Presentation
            });
        }
        setup.set(0, 0, Entry::new(STEPS, Value::Count(steps), Origin::User))?;
        Self::build(setup, Some(self))
    }

    /// Writes the T of every schedule into `setup`, so that it outlives a change of the run's length.
    pub(super) fn pin_horizons(&self, setup: &mut Setup) {
        for (run, plan) in self.plans.iter().enumerate() {
            for phase in &plan.phases {
                pin_horizon(setup, run, phase);
            }
        }
    }
}

fn pin_horizon(setup: &mut Setup, run: usize, phase: &Phase) {
    let Some(schedule) = &phase.tuning.schedule else { return };
    let Some(horizon) = schedule.horizon else { return };
    if setup.entry(HORIZON, run, phase.from).and_then(Entry::count) == Some(horizon) {
        return;
    }
    let schedule_since = setup.find(SCHEDULE, run, phase.from).map_or(0, |located| located.from);
    setup.script_mut(run).set(schedule_since, Entry::new(HORIZON, Value::Count(horizon), Origin::Automatic));
}

#[cfg(test)]
mod tests {
    use crate::setup::testing::scene;

    #[test]
    fn the_default_length_is_not_a_chosen_one() {
        assert_eq!(scene("function=x^2").chosen_length(), None);
        assert_eq!(scene("points=1,2;3,4;5,7 batch=1 epochs=2").chosen_length(), Some(6));
    }

    #[test]
    fn a_shorter_run_keeps_its_schedule() {
        let short = scene("function=x^2 schedule=cosine steps=40").lasting(3).unwrap();
        assert_eq!(short.plans[0].length(), 3);
        assert_eq!(short.plans[0].tuning(0).schedule.as_ref().unwrap().horizon, Some(40));
    }

    #[test]
    fn a_shorter_run_keeps_a_rival_that_only_differs_later() {
        assert_eq!(scene("function=x^2 lr=0.1 --vs 9:lr=0.2").lasting(3).unwrap().plans.len(), 2);
    }
}
