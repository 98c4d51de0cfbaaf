//! Problems and tables with what they were built from, so that tuning builds neither again.

use super::reader::Reader;
use super::table::{self, GENERATE, HOLDOUT, SEED};
use super::{Entry, Setup, problem};
use crate::data::Table;
use crate::message::{Message, Result};
use crate::objective::Problem;
use crate::setting::{Derived, Scope, Setting};
use std::sync::Arc;

#[derive(Debug)]
pub struct BuiltProblem {
    pub problem: Arc<Problem>,
    pub notes: Vec<Message>,
    /// The settings that it was built from, as `key=value`.
    recipe: Vec<String>,
    table: Arc<BuiltTable>,
}

#[derive(Debug)]
struct BuiltTable {
    /// None for a function.
    table: Option<Arc<Table>>,
    recipe: Vec<String>,
}

fn invalidating(derived: Derived) -> impl Iterator<Item = &'static Setting> {
    table::all().iter().copied().filter(move |setting| setting.invalidates(derived))
}

impl BuiltTable {
    fn of(setup: &Setup, known: &[&Arc<BuiltProblem>]) -> Result<Arc<Self>> {
        let mut settings: Vec<&Setting> = invalidating(Derived::Table).collect();
        if setup.text(GENERATE).is_some() {
            settings.push(SEED);
        }
        let recipe: Vec<String> = settings
            .into_iter()
            .filter_map(|setting| setup.entry(setting, 0, 0))
            .map(Entry::assignment)
            .collect();
        let mut tables = known.iter().map(|built| &built.table);
        if let Some(same) = tables.find(|built| built.recipe == recipe && built.has_the_file_of(setup)) {
            return Ok(same.clone());
        }
        let table = problem::table(&Reader { setup, run: 0, t: 0 })?;
        Ok(Arc::new(Self { table, recipe }))
    }

    /// A file that has been read again may have changed.
    fn has_the_file_of(&self, setup: &Setup) -> bool {
        let Some(read) = &setup.table else { return true };
        self.table.as_ref().is_some_and(|own| Arc::ptr_eq(own, read))
    }
}

impl BuiltProblem {
    pub fn table(&self) -> Option<&Table> {
        self.table.table.as_deref()
    }

    /// The problem of `run`, which is one of those `known` if it can be.
    pub fn of(setup: &Setup, run: usize, known: &[&Arc<Self>]) -> Result<Arc<Self>> {
        let table = BuiltTable::of(setup, known)?;
        let recipe = problem_recipe(setup, run);
        if let Some(same) =
            known.iter().find(|built| built.recipe == recipe && Arc::ptr_eq(&built.table, &table))
        {
            return Ok(Arc::clone(same));
        }
        let mut notes = Vec::new();
        let problem = problem::build(&Reader { setup, run, t: 0 }, table.table.as_deref(), &mut notes)?;
        Ok(Arc::new(Self { problem: Arc::new(problem), notes, recipe, table }))
    }
}

fn problem_recipe(setup: &Setup, run: usize) -> Vec<String> {
    let is_shared =
        |setting: &Setting| setting.invalidates(Derived::Problem) && setting.scope != Scope::Variant;
    let shared = setup.main.at(0).iter().filter(|entry| is_shared(entry.setting));
    let own = invalidating(Derived::Problem)
        .filter(|setting| !is_shared(setting))
        .filter_map(|setting| setup.entry(setting, run, 0));
    // The seed draws the rows that are held out.
    let seed = setup.entry(HOLDOUT, 0, 0).and(setup.entry(SEED, 0, 0));
    shared.chain(own).chain(seed).map(Entry::assignment).collect()
}

#[cfg(test)]
mod tests {
    use crate::setup::testing::scene;
    use std::sync::Arc;

    fn shares_its_problem(settings: &str) -> bool {
        let scene = scene(settings);
        Arc::ptr_eq(scene.problem_of(0), scene.problem_of(1))
    }

    #[test]
    fn a_rival_with_another_rate_or_start_shares_the_problem() {
        assert!(shares_its_problem("points=1,2;3,4 --vs lr=0.01"));
        assert!(shares_its_problem("points=1,2;3,4 --vs start=1,1"));
    }

    #[test]
    fn a_rival_with_another_loss_has_its_own() {
        assert!(!shares_its_problem("points=1,2;3,4 --vs loss=mae"));
    }
}
