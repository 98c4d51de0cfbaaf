//! Checks a table worked by hand: finds its first wrong cell, and names the slip behind it.

mod answer;
mod by_hand;
mod convention;
mod heading;
mod marking;
mod prediction;
mod reading;
mod sheet;
mod slip;
#[cfg(test)]
mod testing;
mod verdict;
mod walk;
pub(crate) mod worksheet;

use crate::message::Result;
use crate::msg;
use crate::report::UnitCell;
use crate::setup::Scene;
pub use answer::Answer;
pub use convention::scene_to_check_against;
pub use heading::{answer_keys, column_named, holds_answers};
pub use marking::{Marking, mark};
pub use prediction::{accepted_predictions, causes_of_prediction};
pub use sheet::{Sheet, SheetLine};
pub use slip::MistakeCause;
pub use verdict::{Mistake, Verdict};

/// Checks `sheet` against the first run of `scene`. With `steps`, it must have every parameter up to that step.
pub fn check(scene: &Scene, sheet: &Sheet, steps: Option<u64>) -> Result<Verdict> {
    let plan = &scene.plans[0];
    let required_steps = steps.unwrap_or(0);
    if required_steps == 0 {
        sheet.refuse_untouched()?;
    }
    if sheet.has_unit_cells() && UnitCell::all(plan).is_empty() {
        return Err(msg!("check-units-need-one-row").into());
    }
    let mut mistake = walk::first_mistake(plan, sheet, required_steps)?;
    if let Some(mistake) = &mut mistake
        && mistake.given.is_some()
    {
        mistake.convention = convention::that_fits(scene, sheet);
    }
    Ok(Verdict { plan: plan.clone(), cells: sheet.filled_cells(), blank: sheet.blank, mistake })
}
