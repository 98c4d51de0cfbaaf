//! Checks a table worked by hand: finds its first wrong cell, and names the slip behind it.

mod answer;
mod convention;
mod sheet;
mod slip;
mod verdict;
pub mod worksheet;

use crate::descent::{Plan, SavedRow, Stepper};
use crate::message::Result;
use crate::msg;
use crate::report::Column;
use crate::setup::Scene;
pub use answer::Answer;
pub use convention::prepared;
pub use sheet::{Line, Sheet, column_named};
pub use slip::{Cause, causes_of_prediction};
use std::sync::Arc;
pub use verdict::{Mistake, Verdict};

/// Checks `sheet` against the first run of `scene`.
pub fn check(scene: &Scene, sheet: &Sheet) -> Result<Verdict> {
    let mut mistake = first_mistake(&scene.plans[0], sheet)?;
    if let Some(mistake) = &mut mistake {
        mistake.convention = convention::that_fits(scene, sheet);
    }
    Ok(Verdict {
        plan: scene.plans[0].clone(),
        cells: sheet.lines.iter().map(|line| line.cells.len()).sum(),
        blank: sheet.blank,
        mistake,
    })
}

/// A table that begins at 1 may mean the start by it, or the first update; whichever fits further.
fn first_mistake(plan: &Arc<Plan>, sheet: &Sheet) -> Result<Option<Mistake>> {
    let shifts: &[i64] = match (sheet.numbered, sheet.first_number) {
        (false, _) => &[0, 1],
        (true, 0) => &[0],
        (true, _) => &[0, -1],
    };
    let (mut found, mut failure) = (Vec::new(), None);
    for shift in shifts {
        match follow(plan, sheet, *shift) {
            Ok(None) => return Ok(None),
            Ok(Some(mistake)) => found.push(mistake),
            Err(error) => failure = Some(error),
        }
    }
    let best = found
        .into_iter()
        .rev()
        .max_by_key(|mistake| (mistake.cells_before, mistake.causes != [Cause::Arithmetic]));
    failure.filter(|_| best.is_none()).map_or(Ok(best), Err)
}

/// The honest ways of having come to a row.
struct Ways {
    exact: SavedRow,
    /// From the student's rounded parameters and gradients.
    own: SavedRow,
    /// With the parameters kept whole, and only the gradients rounded.
    mixed: SavedRow,
    /// Every θ that one of them could have reached from the row before.
    reached: Vec<Vec<f64>>,
    /// The exact and the student's own row before this one.
    before: Option<[SavedRow; 2]>,
}

impl Ways {
    fn advance(&mut self, plan: &Arc<Plan>, line: Option<&Line>) -> Option<()> {
        let with_written_gradient = |row: &SavedRow| {
            let mut row = row.clone();
            line.into_iter().for_each(|line| line.overwrite(Column::Gradient, &mut row.gradient));
            row
        };
        let exact = slip::next(plan, &self.exact)?;
        let [own, mixed] = [&self.own, &self.mixed]
            .map(|row| slip::next(plan, &with_written_gradient(row)).unwrap_or_else(|| exact.clone()));
        let with_exact_gradient = SavedRow { gradient: self.exact.gradient.clone(), ..self.own.clone() };
        let others = [self.own.clone(), with_written_gradient(&self.exact), with_exact_gradient];
        let others = others.iter().filter_map(|row| slip::next(plan, row).map(|next| next.theta));
        self.reached = others.chain([&exact, &own, &mixed].map(|row| row.theta.clone())).collect();
        self.before =
            Some([std::mem::replace(&mut self.exact, exact), std::mem::replace(&mut self.own, own)]);
        self.mixed = mixed;
        Some(())
    }

    fn accepts(&self, column: Column, answer: &Answer) -> bool {
        match column {
            Column::Theta(index) => self.reached.iter().any(|theta| answer.agrees(theta[index])),
            _ => [&self.exact, &self.own, &self.mixed]
                .iter()
                .filter_map(|row| column.number(&row.row()))
                .any(|value| answer.agrees(value)),
        }
    }
}

/// Walks the run beside the table, whose row numbered n is step n + `shift`.
fn follow(plan: &Arc<Plan>, sheet: &Sheet, shift: i64) -> Result<Option<Mistake>> {
    let ended = |t: u64| msg!("check-run-ends", t = t);
    let start = SavedRow::from(&Stepper::<f64>::start(plan).map_err(|_| ended(0))?.row());
    let mut ways = Ways {
        reached: vec![start.theta.clone()],
        exact: start.clone(),
        own: start.clone(),
        mixed: start,
        before: None,
    };
    let (mut previous, mut cells_before) = (None, 0);
    for line in &sheet.lines {
        let step = line.number.saturating_add_signed(shift);
        while ways.exact.scalars.t < step {
            ways.advance(plan, previous.take()).ok_or_else(|| ended(ways.exact.scalars.t))?;
        }
        line.overwrite(Column::Theta, &mut ways.own.theta);
        ways.own = slip::revisited(plan, &ways.own).unwrap_or_else(|| ways.exact.clone());
        if let Some(at) = line.cells.iter().position(|(column, answer)| !ways.accepts(*column, answer)) {
            let (column, given) = line.cells[at].clone();
            let causes =
                slip::causes(plan, ways.before.as_ref().map(|[_, own]| own), &ways.own, column, &given);
            let (t, before) =
                (if sheet.numbered { line.number } else { step }, ways.before.map(|[exact, _]| exact));
            return Ok(Some(Mistake {
                t,
                column,
                given,
                causes,
                row: ways.exact,
                before,
                cells_before: cells_before + at,
                convention: None,
            }));
        }
        (previous, cells_before) = (Some(line), cells_before + line.cells.len());
    }
    Ok(None)
}
