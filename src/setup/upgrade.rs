//! Opens what release 0.1 stored, to the same rows: wherever a default has changed since, the old one is
//! written in as a setting.

use super::reader::Reader;
use super::table::*;
use super::{Entry, Origin, Setup, problem};
use crate::data::released_columns;
use crate::descent::Plan;
use crate::message::{Result, number};
use crate::real::Real;
use crate::setting::Setting;
use std::sync::Arc;

/// The format of a setup file, a lesson or a worksheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Version {
    One = 1,
    #[default]
    Present = 2,
}

fn pin(setup: &mut Setup, run: usize, t: u64, setting: &'static Setting, value: &str) -> Result<String> {
    let entry = Entry::parse(setting, value, Origin::Upgrade)?;
    let assignment = entry.assignment();
    setup.script_mut(run).set(t, entry);
    Ok(assignment)
}

/// Returns what it has written in.
pub fn pin_defaults(setup: &mut Setup) -> Result<Vec<String>> {
    if setup.version == Version::Present {
        return Ok(Vec::new());
    }
    let mut pinned = pin_reading(setup)?;
    pinned.extend(pin_line_searches(setup)?);
    Ok(pinned)
}

/// Which columns are used, and `1.250` as a decimal in a file with semicolons.
fn pin_reading(setup: &mut Setup) -> Result<Vec<String>> {
    let Some(table) = setup.table.clone() else { return Ok(Vec::new()) };
    let reader = Reader { setup, run: 0, t: 0 };
    let model = problem::model(&reader, &table)?;
    let choice = problem::choice(&reader, model.as_ref());
    let mut settings = Vec::new();
    if let (None, Some(sheet)) = (setup.text(SHEET), table.hidden_sheet()) {
        settings.push((SHEET, sheet.to_owned()));
    }
    if choice.decimal.is_none() && table.has_only_doubtful_dots() {
        settings.push((DECIMAL, "point".to_owned()));
    }
    if let Some((target, features)) = released_columns(&table, &choice) {
        if choice.target.is_none() {
            settings.push((TARGET, target.to_string()));
        }
        if choice.features.is_none() && model.is_none() {
            settings.push((FEATURES, features.iter().map(usize::to_string).collect::<Vec<_>>().join(",")));
        }
    }
    settings.into_iter().map(|(setting, value)| pin(setup, 0, 0, setting, &value)).collect()
}

/// `bfgs` backtracked unless told otherwise.
fn pin_line_searches(setup: &mut Setup) -> Result<Option<String>> {
    let stored = setup.clone();
    let mut pinned = None;
    for run in 0..stored.run_count() {
        for t in stored.changes_of(run) {
            let search_in = |setup: &Setup, default_of_bfgs: &str| match (
                setup.entry(LINE_SEARCH, run, t),
                setup.entry(OPTIMIZER, run, t),
            ) {
                (Some(search), _) => search.text.clone(),
                (None, Some(optimizer)) if optimizer.text == "bfgs" => default_of_bfgs.to_owned(),
                _ => "none".to_owned(),
            };
            let released = search_in(&stored, "backtracking");
            if released != search_in(setup, "wolfe") {
                pinned.get_or_insert(pin(setup, run, t, LINE_SEARCH, &released)?);
            }
        }
    }
    Ok(pinned)
}

/// All runs shared one random start, whatever their seeds. Returns whether any had to be given it.
pub fn pin_starts(setup: &mut Setup, plans: &[Arc<Plan>]) -> Result<bool> {
    let start: Vec<String> = plans[0].start.iter().map(|at| number::full(at.value())).collect();
    let mut has_pinned = false;
    for (run, plan) in plans.iter().enumerate() {
        if setup.script(run).get(START, 0).is_none() && plan.start != plans[0].start {
            pin(setup, run, 0, START, &start.join("; "))?;
            has_pinned = true;
        }
    }
    Ok(has_pinned)
}
