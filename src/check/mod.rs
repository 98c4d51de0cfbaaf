//! Checks a table worked by hand: finds its first wrong cell, and names the slip behind it.

mod answer;
mod convention;
mod sheet;
mod slip;
mod verdict;
pub mod worksheet;

use crate::descent::{Plan, SavedRow, Stepper, Stop};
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

/// Checks `sheet` against the first run of `scene`. With `steps`, it must have every parameter up to that step.
pub fn check(scene: &Scene, sheet: &Sheet, steps: Option<u64>) -> Result<Verdict> {
    if steps.is_none_or(|steps| steps == 0) {
        sheet.refuse_untouched()?;
    }
    let mut mistake = first_mistake(&scene.plans[0], sheet, steps.unwrap_or(0))?;
    if let Some(mistake) = mistake.as_mut().filter(|mistake| mistake.given.is_some()) {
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
fn first_mistake(plan: &Arc<Plan>, sheet: &Sheet, steps: u64) -> Result<Option<Mistake>> {
    let shifts: &[i64] = match (sheet.numbered, sheet.first_number) {
        (false, _) => &[0, 1],
        (true, 0) => &[0],
        (true, _) => &[0, -1],
    };
    let (mut found, mut failure) = (Vec::new(), None);
    for shift in shifts {
        match follow(plan, sheet, *shift, steps) {
            Ok(None) => return Ok(None),
            Ok(Some(mistake)) => found.push(mistake),
            Err(error) => failure = Some(error),
        }
    }
    let best = found.into_iter().rev().max_by_key(|mistake| {
        (mistake.cells_before, mistake.given.is_some(), mistake.causes != [Cause::Arithmetic])
    });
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

    /// The values that count as right in `column`.
    fn accepted(&self, column: Column) -> Vec<f64> {
        match column {
            Column::Theta(index) => self.reached.iter().map(|theta| theta[index]).collect(),
            _ => [&self.exact, &self.own, &self.mixed]
                .iter()
                .filter_map(|row| column.number(&row.row()))
                .collect(),
        }
    }

    /// A mistake in the present row.
    fn mistake(
        self,
        t: u64,
        column: Column,
        given: Option<Answer>,
        causes: Vec<Cause>,
        cells_before: usize,
    ) -> Mistake {
        let before = self.before.map(|[exact, _]| exact);
        Mistake { t, column, given, causes, row: self.exact, before, cells_before, convention: None }
    }
}

/// Walks the run beside the table, whose row numbered n is step n + `shift`. Up to step `required`, a
/// parameter that is missing is a mistake too.
fn follow(plan: &Arc<Plan>, sheet: &Sheet, shift: i64, required: u64) -> Result<Option<Mistake>> {
    let ended = |t: u64| msg!("check-run-ends", t = t);
    let start = SavedRow::from(&Stepper::<f64>::start(plan).map_err(|_| ended(0))?.row());
    let mut ways = Ways {
        reached: vec![start.theta.clone()],
        exact: start.clone(),
        own: start.clone(),
        mixed: start,
        before: None,
    };
    let step_of = |line: &Line| line.number.saturating_add_signed(shift);
    let mut lines = sheet.lines.iter().peekable();
    let mut cells_before = 0;
    loop {
        let step = ways.exact.scalars.t;
        let t = if sheet.numbered { step.saturating_add_signed(-shift) } else { step };
        let line = lines.next_if(|line| step_of(line) == step);
        let cells = line.map_or(&[][..], |line| &line.cells);
        if let Some(line) = line {
            line.overwrite(Column::Theta, &mut ways.own.theta);
            ways.own = slip::revisited(plan, &ways.own).unwrap_or_else(|| ways.exact.clone());
        }
        for (column, given) in cells {
            let right = ways.accepted(*column);
            if !right.iter().any(|value| given.agrees(*value)) {
                let before = ways.before.as_ref().map(|[_, own]| own);
                let causes = slip::causes(plan, before, &ways.own, *column, given, &right);
                return Ok(Some(ways.mistake(t, *column, Some(given.clone()), causes, cells_before)));
            }
            cells_before += 1;
        }
        // The start is given, and need not be copied out.
        let is_missing = |column: &Column| {
            (1..=required).contains(&step) && cells.iter().all(|(filled, _)| filled != column)
        };
        if let Some(column) = (0..plan.problem.size()).map(Column::Theta).find(is_missing) {
            return Ok(Some(ways.mistake(t, column, None, vec![Cause::Unfinished], cells_before)));
        }
        let has_more_lines = lines.peek().is_some();
        let is_over = step >= required || plan.limit_at(&ways.exact.row()) == Some(Stop::Converged);
        if !has_more_lines && is_over {
            return Ok(None);
        }
        if ways.advance(plan, line).is_none() {
            return if has_more_lines { Err(ended(step).into()) } else { Ok(None) };
        }
    }
}
