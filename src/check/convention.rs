//! The settings that a table is checked under, and those that it may have followed instead.

use super::{Sheet, first_mistake};
use crate::descent::optimizer::{Optimizer, RateScale};
use crate::message::{Error, Result, number};
use crate::msg;
use crate::report::Column;
use crate::setup::table::{self, LR, START};
use crate::setup::{Entry, Origin, Scene};

/// Choices on which textbooks and libraries differ.
#[rustfmt::skip]
const CONVENTIONS: [(&str, &str); 13] = [
    ("loss", "half-mse"), ("loss", "mse"), ("loss", "half-sse"), ("loss", "sse"),
    ("momentum-form", "pytorch"), ("momentum-form", "keras"), ("momentum-form", "average"),
    ("eps-inside", "true"), ("rho", "0.9"), ("order", "cyclic"), ("maximize", "true"),
    ("optimizer", "momentum"), ("optimizer", "nesterov"),
];

fn with(scene: &Scene, entry: Entry) -> Result<Scene> {
    let mut setup = scene.setup.clone();
    setup.set(0, 0, entry)?;
    Scene::build(setup, Some(scene))
}

/// The scene to check against. A rate is never guessed, and a start that would be random is the student's.
pub fn prepared(scene: Scene, sheet: &Sheet) -> Result<Scene> {
    let (plan, setup) = (&scene.plans[0], &scene.setup);
    let has_usual_rate = plan.tuning(0).optimizer.about().scale == RateScale::Curvature;
    if setup.entry(LR, 0, 0).is_some_and(|entry| entry.origin == Origin::Automatic) && !has_usual_rate {
        return Err(msg!("check-needs-rate").into());
    }
    if !scene.has_random_start() {
        return Ok(scene);
    }
    let first = sheet.lines.first().filter(|line| line.number <= 1);
    let written = |index: usize| {
        first?.cells.iter().find(|(column, answer)| *column == Column::Theta(index) && answer.is_a_number())
    };
    let start: Option<Vec<String>> = (0..plan.problem.size())
        .map(|index| written(index).map(|(_, answer)| number::full(answer.value)))
        .collect();
    let start = start.ok_or_else(|| Error::from(msg!("check-needs-start")))?;
    with(&scene, Entry::parse(START, &start.join("; "), Origin::User)?)
}

/// A setting under which the whole table is right.
pub fn that_fits(scene: &Scene, sheet: &Sheet) -> Option<Entry> {
    let fitting = |(name, value): (&str, &str)| {
        let entry = Entry::parse(table::named(name).ok()?, value, Origin::User).ok()?;
        let other = with(scene, entry.clone()).ok()?;
        first_mistake(&other.plans[0], sheet, 0).ok()?.is_none().then_some(entry)
    };
    // The two kinds of momentum are taken for each other. Any other likeness of optimizers is chance.
    let has_momentum =
        matches!(scene.plans[0].tuning(0).optimizer, Optimizer::Momentum(_) | Optimizer::Nesterov(_));
    CONVENTIONS.into_iter().filter(|(name, _)| *name != "optimizer" || has_momentum).find_map(fitting)
}
