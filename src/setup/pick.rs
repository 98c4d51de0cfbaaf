//! Which parameters and which row are singled out, where there are too many to show.

use super::table::{AXES, WORKED_ROW, WORKED_WEIGHT};
use super::{Entry, Origin, Scene};
use crate::formula::names;
use crate::message::{Error, Message, Result};
use crate::msg;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Along a chart's axes, and in a table of many. A network's worked step follows the first.
    pub parameters: [usize; 2],
    /// The row that a network's worked step follows, from 0 among those of the step, going round.
    pub row: usize,
}

impl Pick {
    pub const FIRST: Self = Self { parameters: [0, 1], row: 0 };

    /// The same, or else the first, among `size` parameters.
    pub fn among(self, size: usize) -> Self {
        if self.parameters.iter().all(|parameter| *parameter < size) {
            return self;
        }
        Self { parameters: [0, 1 % size], ..self }
    }
}

impl Scene {
    /// What the settings pick in `run`. A name that the run lacks is passed over.
    pub fn pick(&self, run: usize) -> Pick {
        let names = &self.problem_of(run).names;
        let chosen: Vec<usize> = self.picked_names().filter_map(|(_, name)| place_of(name, names)).collect();
        let first = chosen.first().copied().unwrap_or(0);
        let second = chosen.into_iter().find(|other| *other != first).unwrap_or((first + 1) % names.len());
        let row = self.setup.entry(WORKED_ROW, 0, 0).and_then(Entry::count).unwrap_or(1);
        Pick { parameters: [first, second], row: row as usize - 1 }
    }

    /// An error if an entry that `matters` picks a parameter that no run has, or a row that the step lacks.
    pub(super) fn check_pick(&self, matters: impl Fn(&Entry) -> bool) -> Result<()> {
        for (entry, name) in self.picked_names().filter(|(entry, _)| matters(entry)) {
            if self.plans.iter().all(|plan| place_of(name, &plan.problem.names).is_none()) {
                let message = msg!(
                    "formula-unknown-name",
                    name = name,
                    names = Message::list(&self.problem_of(0).names)
                );
                return Err(Error::from(message).within(entry.setting.name));
            }
        }
        let rows = self.plans[0].tuning(0).batch_size(self.problem_of(0).row_count());
        if self.pick(0).row >= rows && self.setup.entry(WORKED_ROW, 0, 0).is_some_and(matters) {
            return Err(Error::from(msg!("worked-row-too-far", rows = rows)).within(WORKED_ROW.name));
        }
        Ok(())
    }

    /// Forgets those that an edit has left without their parameter or row.
    pub(super) fn drop_stale_picks(&mut self) {
        for setting in [AXES, WORKED_ROW, WORKED_WEIGHT] {
            if self.check_pick(|entry| entry.setting == setting).is_err() {
                self.setup.unset(setting);
            }
        }
    }

    /// An error if the user's `axes` are no parameters. Only what draws a chart asks.
    pub fn check_axes(&self) -> Result<()> {
        self.check_pick(|entry| entry.setting == AXES && entry.origin == Origin::User)
    }

    /// Each after the entry that gives it.
    fn picked_names(&self) -> impl Iterator<Item = (&Entry, &str)> {
        let entries = [WORKED_WEIGHT, AXES].into_iter().filter_map(|setting| self.setup.entry(setting, 0, 0));
        entries.flat_map(|entry| entry.text.split([',', ';']).map(move |name| (entry, name)))
    }
}

fn place_of(name: &str, parameters: &[String]) -> Option<usize> {
    parameters.iter().position(|known| names::same(known, name.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::{scene, setup};

    #[test]
    fn a_missing_or_repeated_parameter_is_the_next_in_order() {
        let picked = |axes: &str| scene(&format!("function=x+y+z axes={axes}")).pick(0).parameters;
        assert_eq!([picked("z,x"), picked("z"), picked("y,y")], [[2, 0], [2, 0], [1, 2]]);
    }

    #[test]
    fn a_run_without_the_weight_goes_by_its_first() {
        let race = scene("generate=xor hidden=2,2 lr=0.1 worked-weight=w3_1_2 worked-row=5 vs=hidden=2");
        assert_eq!(race.pick(0), Pick { parameters: [13, 14], row: 4 });
        assert_eq!(race.pick(1).parameters, [0, 1]);
    }

    #[test]
    fn what_is_not_there_is_refused() {
        assert!(Scene::open(setup("generate=xor hidden=2 lr=0.1 worked-weight=w9_1_1")).is_err());
        assert!(Scene::open(setup("generate=xor hidden=2 lr=0.1 batch=4 worked-row=5")).is_err());
    }
}
