//! Opens what release 0.1 stored, to the same rows: wherever a default has changed since, the old one is
//! written in as a setting. That is called pinning it.

use super::reader::Reader;
use super::table::{DECIMAL, FEATURES, LINE_SEARCH, OPTIMIZER, SHEET, START, TARGET};
use super::{Entry, Origin, Scene, Setup, problem};
use crate::data::{DecimalMark, released_columns};
use crate::descent::LineSearch;
use crate::message::{Message, Result};
use crate::msg;
use crate::real::values;
use crate::setting::Value;

/// The format of a setup file, a lesson or a worksheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Version {
    /// That of release 0.1.
    One = 1,
    #[default]
    Present = 2,
}

/// Builds the scene of a setup of [`Version::One`], with a note of what was pinned.
pub fn build(mut setup: Setup, previous: Option<&Scene>) -> Result<Scene> {
    let mut pinned = Vec::new();
    for entry in old_way_of_reading(&setup)? {
        pinned.push(entry.assignment());
        setup.main.set(0, entry);
    }
    if let Some(first) = pin_line_searches(&mut setup).first() {
        pinned.push(first.assignment());
    }
    setup.version = Version::Present;
    let draft = Scene::planned(setup, previous)?;
    let mut scene = match with_one_random_start(&draft) {
        Some(setup) => {
            pinned.push(START.name.to_owned());
            Scene::build(setup, Some(&draft))?
        }
        None => draft.finished()?,
    };
    if !pinned.is_empty() {
        scene.add_note(msg!("note-upgraded", settings = Message::list(pinned)));
    }
    Ok(scene)
}

/// Which sheet and columns were used, and `1.250` as a decimal in a file with semicolons.
fn old_way_of_reading(setup: &Setup) -> Result<Vec<Entry>> {
    let Some(table) = &setup.table else { return Ok(Vec::new()) };
    let reader = Reader { setup, run: 0, t: 0 };
    let model = problem::model_formula(&reader, table)?;
    let choice = problem::column_choice(&reader, model.as_ref());
    let mut entries = Vec::new();
    if setup.text(SHEET).is_none()
        && let Some(sheet) = table.hidden_sheet()
    {
        entries.push(Entry::parse(SHEET, sheet, Origin::Upgrade)?);
    }
    if choice.decimal.is_none() && table.has_only_doubtful_dots() {
        entries.push(Entry::new(DECIMAL, Value::Choice(DecimalMark::Point.name()), Origin::Upgrade));
    }
    if let Some((target, features)) = released_columns(table, &choice) {
        if choice.target.is_none() {
            entries.push(Entry::new(TARGET, Value::Text(target.to_string()), Origin::Upgrade));
        }
        if choice.features.is_none() && model.is_none() {
            let numbers: Vec<String> = features.iter().map(usize::to_string).collect();
            entries.push(Entry::parse(FEATURES, &numbers.join(","), Origin::Upgrade)?);
        }
    }
    Ok(entries)
}

/// `bfgs` backtracked unless told otherwise. Returns what it has pinned.
fn pin_line_searches(setup: &mut Setup) -> Vec<Entry> {
    let stored = setup.clone();
    let mut pinned = Vec::new();
    for run in 0..stored.run_count() {
        for t in stored.changes_of(run) {
            let old = line_search(&stored, run, t, LineSearch::Backtracking);
            // What has been pinned at an earlier step, or for the first run, is in force here too.
            let present = line_search(setup, run, t, LineSearch::Wolfe);
            if old != present {
                let entry = Entry::new(LINE_SEARCH, old, Origin::Upgrade);
                setup.script_mut(run).set(t, entry.clone());
                pinned.push(entry);
            }
        }
    }
    pinned
}

fn line_search(setup: &Setup, run: usize, t: u64, default_of_bfgs: LineSearch) -> Value {
    if let Some(given) = setup.entry(LINE_SEARCH, run, t) {
        return given.value.clone();
    }
    match setup.entry(OPTIMIZER, run, t) {
        Some(optimizer) if optimizer.value == Value::Choice("bfgs") => Value::Choice(default_of_bfgs.name()),
        _ => Value::Off,
    }
}

/// All runs shared one random start, whatever their seeds. None if they do so in `scene` already.
fn with_one_random_start(scene: &Scene) -> Option<Setup> {
    let shared = &scene.plans[0].start;
    let has_own_start = |run: usize| scene.setup.script(run).get(START, 0).is_some();
    let strays: Vec<usize> = (1..scene.plans.len())
        .filter(|run| !has_own_start(*run) && scene.plans[*run].start != *shared)
        .collect();
    if strays.is_empty() {
        return None;
    }
    let mut setup = scene.setup.clone();
    for run in strays {
        setup.script_mut(run).set(0, Entry::start_at(&values(shared), Origin::Upgrade));
    }
    Some(setup)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::setup;

    fn upgraded(settings: &str) -> Scene {
        Scene::build(Setup { version: Version::One, ..setup(settings) }, None).unwrap()
    }

    #[test]
    fn bfgs_backtracks_and_a_later_optimizer_does_not() {
        let scene = upgraded("function=x^2 optimizer=bfgs --at 5:optimizer=gd");
        assert_eq!(scene.plans[0].tuning(0).line_search, Some(LineSearch::Backtracking));
        assert_eq!(scene.plans[0].tuning(5).line_search, None);
    }

    #[test]
    fn a_rival_with_another_seed_shares_the_random_start() {
        let scene = upgraded("function=x^2+y^2 --vs seed=7");
        assert_eq!(scene.plans[1].start, scene.plans[0].start);
    }

    #[test]
    fn there_is_a_note_only_if_something_was_pinned() {
        assert_eq!(upgraded("function=x^2 optimizer=bfgs").notes.len(), 1);
        assert_eq!(upgraded("function=x^2").notes, []);
    }
}
