//! Walks a run beside a student's table, and finds the cells that no honest way of working gives.

use super::by_hand::{self, HandWorked};
use super::slip::{self, WrongCell};
use super::{Answer, Mistake, MistakeCause, Sheet, SheetLine};
use crate::descent::{Plan, SavedRow, Stop};
use crate::message::{Error, Result};
use crate::msg;
use crate::report::Column;
use std::cmp::Reverse;
use std::sync::Arc;

/// Replaying the slips is dear, and a table with so many cells that none of them gives has shown what it is.
const MAX_UNEXPLAINED_CELLS: usize = 3;

/// What a table is gone through for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    FirstMistake,
    /// It goes on past each mistake, as far as the required step and no further.
    Marks,
}

/// What a walk found.
#[derive(Default)]
pub struct Walked {
    pub mistakes: Vec<Mistake>,
    /// Those that are filled in, and those that are required and missing.
    pub cells: Vec<JudgedCell>,
    pub last_step: u64,
}

impl Walked {
    /// How many mistakes have this as their likeliest cause.
    pub fn count(&self, cause: MistakeCause) -> usize {
        self.mistakes.iter().filter(|mistake| mistake.causes[0] == cause).count()
    }
}

pub struct JudgedCell {
    pub step: u64,
    pub column: Column,
    pub is_right: bool,
}

/// None if the table is right. Up to step `required_steps`, a parameter that is missing is a mistake too.
pub fn first_mistake(plan: &Arc<Plan>, sheet: &Sheet, required_steps: u64) -> Result<Option<Mistake>> {
    Ok(best_walk(plan, sheet, required_steps, Purpose::FirstMistake)?.mistakes.into_iter().next())
}

/// A table may count its rows in more than one way, and is taken to mean the one that fits it best.
pub fn best_walk(plan: &Arc<Plan>, sheet: &Sheet, required_steps: u64, purpose: Purpose) -> Result<Walked> {
    let mut walks = Vec::new();
    let mut failure = None;
    for &shift in possible_shifts(sheet) {
        match walk(plan, sheet, shift, required_steps, purpose) {
            Ok(walked) if walked.mistakes.is_empty() => return Ok(walked),
            Ok(walked) => walks.push(walked),
            Err(error) => failure = Some(error),
        }
    }
    // Of equals, `min_by_key` takes the first.
    let likeliest = walks.into_iter().min_by_key(|walked| Reverse(Plausibility::of(&walked.mistakes[0])));
    match (likeliest, failure) {
        (None, Some(error)) => Err(error),
        (likeliest, _) => Ok(likeliest.unwrap_or_default()),
    }
}

/// What may have to be added to a line's number to give its step, the likelier first.
fn possible_shifts(sheet: &Sheet) -> &'static [i64] {
    if !sheet.numbered {
        // The start may have been left out.
        &[0, 1]
    } else if sheet.first_number == 0 {
        &[0]
    } else {
        // Line 1 may be the first update, or the start.
        &[0, -1]
    }
}

/// How well a way of counting explains a table. Its fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Plausibility {
    right_cells: usize,
    is_filled_in: bool,
    has_a_known_cause: bool,
}

impl Plausibility {
    fn of(mistake: &Mistake) -> Self {
        Self {
            right_cells: mistake.cells_before,
            is_filled_in: mistake.given.is_some(),
            has_a_known_cause: mistake.has_a_known_cause(),
        }
    }
}

/// The line numbered n is taken for step n + `shift`.
fn walk(
    plan: &Arc<Plan>,
    sheet: &Sheet,
    shift: i64,
    required_steps: u64,
    purpose: Purpose,
) -> Result<Walked> {
    let start = slip::first_row(plan).ok_or_else(|| run_ends_at(0))?;
    let mut rows = HonestRows::starting_at(plan, start);
    let mut lines = sheet.lines.iter().peekable();
    let mut walked = Walked::default();
    loop {
        let step = rows.exact.scalars.t;
        walked.last_step = step;
        let students_t = if sheet.numbered { step.saturating_add_signed(-shift) } else { step };
        let line = lines.next_if(|line| line.number.saturating_add_signed(shift) == step);
        match line {
            Some(line) => rows.check_line(line, students_t, purpose, &mut walked),
            None => rows.allow_for_rounding_within(),
        }
        // The start is given, and need not be copied out.
        if (1..=required_steps).contains(&step) {
            for column in missing_parameters(plan, line) {
                walked.cells.push(JudgedCell { step, column, is_right: false });
                // One that is missing says all that the rest would.
                if walked.mistakes.is_empty() {
                    walked.mistakes.push(rows.mistake(
                        students_t,
                        column,
                        None,
                        vec![MistakeCause::Unfinished],
                    ));
                }
            }
        }
        let has_more_lines = lines.peek().is_some();
        let has_done_enough = step >= required_steps
            || matches!(plan.limit_at(&rows.exact.row()), Some(Stop::Converged | Stop::Early));
        let is_over = match purpose {
            Purpose::FirstMistake => !walked.mistakes.is_empty(),
            Purpose::Marks => step >= required_steps,
        };
        if is_over || !has_more_lines && has_done_enough {
            return Ok(walked);
        }
        match rows.next(line) {
            Some(next) => rows = next,
            None if has_more_lines && purpose == Purpose::FirstMistake => return Err(run_ends_at(step)),
            None => return Ok(walked),
        }
    }
}

fn run_ends_at(t: u64) -> Error {
    msg!("check-run-ends", t = t).into()
}

fn missing_parameters(plan: &Plan, line: Option<&SheetLine>) -> impl Iterator<Item = Column> {
    let parameters = (0..plan.problem.size()).map(Column::Theta);
    parameters.filter(move |column| line.is_none_or(|line| !line.has(*column)))
}

/// One row of the run, in each honest way of having come to it. A student may go on from their own rounded
/// numbers, or keep more digits than they write.
struct HonestRows<'a> {
    plan: &'a Arc<Plan>,
    exact: SavedRow,
    /// From the student's rounded parameters and gradients.
    rounded: SavedRow,
    /// With the parameters kept whole, and only the gradients rounded.
    half_rounded: SavedRow,
    /// For a network: from the student's parameters, with the intermediates rounded too.
    hand_worked: Vec<HandWorked>,
    /// Every θ that could have been reached from the row before.
    thetas: Vec<Vec<f64>>,
    exact_before: Option<SavedRow>,
    rounded_before: Option<SavedRow>,
    /// How many cells have been found right so far.
    right_cells: usize,
}

impl<'a> HonestRows<'a> {
    fn starting_at(plan: &'a Arc<Plan>, start: SavedRow) -> Self {
        Self {
            plan,
            thetas: vec![start.theta.clone()],
            exact: start.clone(),
            rounded: start.clone(),
            half_rounded: start,
            hand_worked: Vec::new(),
            exact_before: None,
            rounded_before: None,
            right_cells: 0,
        }
    }

    /// The row after this one, which the student wrote as `line`. None if the run cannot go on.
    fn next(self, line: Option<&SheetLine>) -> Option<Self> {
        let plan = self.plan;
        let exact = slip::next_row(plan, &self.exact)?;
        let by_written_gradient = |row: &SavedRow| {
            slip::next_row(plan, &with_written_gradient(row, line)).unwrap_or_else(|| exact.clone())
        };
        let rounded = by_written_gradient(&self.rounded);
        let half_rounded = by_written_gradient(&self.half_rounded);

        let mut thetas = vec![exact.theta.clone(), rounded.theta.clone(), half_rounded.theta.clone()];
        // For one step, θ and the gradient may also be taken in any other pairing.
        let exact_theta = with_written_gradient(&self.exact, line);
        let exact_gradient = SavedRow { gradient: self.exact.gradient.clone(), ..self.rounded.clone() };
        let hand_worked: Vec<SavedRow> = self.hand_worked.iter().flat_map(HandWorked::rows).collect();
        for row in [&self.rounded, &exact_theta, &exact_gradient].into_iter().chain(&hand_worked) {
            if let Some(next) = slip::next_row(plan, row) {
                thetas.push(next.theta);
            }
        }
        Some(Self {
            plan,
            exact,
            rounded,
            half_rounded,
            hand_worked: Vec::new(),
            thetas,
            exact_before: Some(self.exact),
            rounded_before: Some(self.rounded),
            right_cells: self.right_cells,
        })
    }

    /// A network's step whose line is left out may still have been worked with rounded intermediates.
    fn allow_for_rounding_within(&mut self) {
        self.hand_worked =
            by_hand::honest_ways(self.plan, &self.rounded, &SheetLine { number: 0, cells: Vec::new() });
    }

    /// Takes over the θ written in `line`, and judges the line's cells.
    fn check_line(&mut self, line: &SheetLine, students_t: u64, purpose: Purpose, walked: &mut Walked) {
        let step = self.exact.scalars.t;
        // Nobody earns marks by choosing an easier start.
        let keeps_theta = step == 0 && purpose == Purpose::Marks;
        if !keeps_theta {
            line.overwrite(Column::Theta, &mut self.rounded.theta);
        }
        self.rounded = slip::reevaluated(self.plan, &self.rounded).unwrap_or_else(|| self.exact.clone());
        self.hand_worked = by_hand::honest_ways(self.plan, &self.rounded, line);
        let has_stood_still =
            self.rounded_before.as_ref().is_some_and(|before| before.theta == self.rounded.theta);
        for (column, answer) in &line.cells {
            let mut accepted = self.accepted(*column);
            // A row of zeros, or one that is copied down, follows from the last with no work at all.
            if has_stood_still && !walked.mistakes.is_empty() {
                accepted.truncate(1);
            }
            let is_right = answer.agrees_with_any(&accepted);
            walked.cells.push(JudgedCell { step, column: *column, is_right });
            if is_right {
                self.right_cells += 1;
                continue;
            }
            let cell = WrongCell {
                plan: self.plan,
                before: self.rounded_before.as_ref(),
                row: &self.rounded,
                line: Some(line),
                column: *column,
                answer,
                accepted: &accepted,
            };
            let is_of_the_start = keeps_theta && matches!(column, Column::Theta(_));
            let causes = if is_of_the_start {
                vec![MistakeCause::OtherStart]
            } else if walked.count(MistakeCause::Arithmetic) < MAX_UNEXPLAINED_CELLS {
                cell.causes()
            } else {
                vec![MistakeCause::Arithmetic]
            };
            walked.mistakes.push(self.mistake(students_t, *column, Some(answer.clone()), causes));
            if purpose == Purpose::FirstMistake {
                return;
            }
        }
    }

    /// The values that count as right in `column`, the exact one first.
    fn accepted(&self, column: Column) -> Vec<f64> {
        if let Column::Theta(index) = column {
            return self.thetas.iter().map(|theta| theta[index]).collect();
        }
        let rows = [&self.exact, &self.rounded, &self.half_rounded];
        let by_hand = self.hand_worked.iter().filter_map(|worked| worked.value(column));
        rows.iter().filter_map(|row| column.value(self.plan, &row.row())).chain(by_hand).collect()
    }

    /// A mistake in this row.
    fn mistake(&self, t: u64, column: Column, given: Option<Answer>, causes: Vec<MistakeCause>) -> Mistake {
        Mistake {
            t,
            column,
            given,
            causes,
            row: self.exact.clone(),
            before: self.exact_before.clone(),
            cells_before: self.right_cells,
            convention: None,
        }
    }
}

fn with_written_gradient(row: &SavedRow, line: Option<&SheetLine>) -> SavedRow {
    let mut row = row.clone();
    if let Some(line) = line {
        line.overwrite(Column::Gradient, &mut row.gradient);
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::verdict;

    fn is_right(table: &str) -> bool {
        verdict(table, None).mistake.is_none()
    }

    #[test]
    fn a_student_may_go_on_from_their_own_rounding() {
        // From 0.875 the next is 1.15625, and from 0.9 it is 1.175.
        assert!(is_right("t,theta\n0,0\n1,0.5\n2,0.9\n3,1.156\n"));
        assert!(is_right("t,theta\n0,0\n1,0.5\n2,0.9\n3,1.175\n"));
        assert!(!is_right("t,theta\n0,0\n1,0.5\n2,0.9\n3,1.165\n"));
    }

    #[test]
    fn line_one_may_be_the_start_or_the_first_update() {
        assert!(is_right("t,theta\n1,0\n2,0.5\n"));
        assert!(is_right("t,theta\n1,0.5\n2,0.875\n"));
    }

    #[test]
    fn a_mistake_is_numbered_as_the_student_counts() {
        assert_eq!(verdict("t,theta\n1,0\n2,0.5\n3,0.7\n", None).mistake.unwrap().t, 3);
    }

    #[test]
    fn a_table_that_ends_before_the_required_step_is_unfinished() {
        let mistake = verdict("t,theta\n0,0\n1,0.5\n", Some(3)).mistake.unwrap();
        assert_eq!(mistake.t, 2);
        assert_eq!(mistake.causes, [MistakeCause::Unfinished]);
    }
}
