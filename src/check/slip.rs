//! The usual slips, each replayed to see whether it gives the student's number.

use super::Answer;
use super::SheetLine;
use super::by_hand::{self, HandWorked, NetworkSlip};
use crate::descent::{Plan, Row, SavedRow, Stepper, Stop, Tuning};
use crate::message::Message;
use crate::objective::Problem;
use crate::objective::network::Quantity;
use crate::real::{Real, Traced};
use crate::report::Column;
use crate::{msg, named_choices};
use std::sync::Arc;

/// A slip that was made from the start on is looked for only this far.
const MAX_REPLAYED_STEPS: u64 = 200;
/// Each parameter that is updated on its own costs a gradient.
const MAX_SEQUENTIAL_PARAMETERS: usize = 20;
/// So late that Adam's bias correction is 1.
const LATE_STEP: u64 = 1 << 50;

named_choices! {
    /// Why a cell is wrong.
    pub enum MistakeCause {
        LossFactor = "loss-factor",
        MissingMean = "missing-mean",
        Sign = "sign",
        SequentialUpdate = "sequential-update",
        NoBiasCorrection = "no-bias-correction",
        NoActivationSlope = "no-activation-slope",
        UpdatedWeights = "updated-weights",
        MissingBias = "missing-bias",
        /// None of the others explains it.
        Arithmetic = "arithmetic",
        Truncated = "truncated",
        NotANumber = "not-a-number",
        Unfinished = "unfinished",
        /// These two arise only where a teacher has set the start and the decimals.
        OtherStart = "other-start",
        FewDecimals = "few-decimals",
    }
}

impl MistakeCause {
    pub fn words(self) -> Message {
        Message::new(format!("cause-{}", self.name()))
    }

    /// A function has no rows to divide by.
    pub(super) fn words_for(self, problem: &Problem) -> Message {
        if self == Self::LossFactor && problem.fit().is_none() {
            msg!("check-factor-of-two")
        } else {
            self.words()
        }
    }
}

/// A cell that has none of the `accepted` values.
pub struct WrongCell<'a> {
    pub plan: &'a Arc<Plan>,
    /// None at the start.
    pub before: Option<&'a SavedRow>,
    /// The cell's row, as it should be.
    pub row: &'a SavedRow,
    /// What else the student wrote in it.
    pub line: Option<&'a SheetLine>,
    pub column: Column,
    pub answer: &'a Answer,
    /// The exact one first.
    pub accepted: &'a [f64],
}

impl WrongCell<'_> {
    /// Whatever would give this answer. Never empty.
    pub fn causes(&self) -> Vec<MistakeCause> {
        if !self.answer.is_a_number() {
            return vec![MistakeCause::NotANumber];
        }
        let start = if self.row.scalars.t <= MAX_REPLAYED_STEPS { first_row(self.plan) } else { None };
        let mut fitting = Vec::new();
        for slip in Slip::ALL {
            let rows = self.rows_under(slip, start.as_ref());
            let rows: Vec<SavedRow> = rows.iter().filter_map(|row| slip.written(self.plan, row)).collect();
            let values = rows.iter().filter_map(|row| self.column.number(&row.row()));
            if values.chain(self.within_a_network(slip)).any(|value| self.is_given_by(value)) {
                fitting.push((!rows.iter().any(|row| self.gives_every_theta(row)), slip.cause()));
            }
        }
        // One that gives the whole step comes before one that gives this cell by chance.
        fitting.sort_by_key(|(is_partial, _)| *is_partial);
        let mut causes = Vec::new();
        for (_, cause) in fitting {
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        if self.accepted.iter().any(|value| self.answer.agrees_as_written(*value)) {
            causes.push(MistakeCause::FewDecimals);
        } else if self.is_cut_short() {
            causes.push(MistakeCause::Truncated);
        }
        if causes.is_empty() {
            causes.push(MistakeCause::Arithmetic);
        }
        causes
    }

    /// Where the student stands if `slip` is first made in this row, in the step to it, or at the `start`.
    fn rows_under(&self, slip: Slip, start: Option<&SavedRow>) -> Vec<SavedRow> {
        let mut rows = Vec::new();
        // A row's θ is settled before anything in that row can go wrong.
        if !matches!(self.column, Column::Theta(_)) {
            rows.push(self.row.clone());
        }
        // It cannot have come from another θ than the one that the student wrote beside it.
        let has_theta =
            |line: &SheetLine| (0..self.row.theta.len()).all(|index| line.has(Column::Theta(index)));
        if !rows.is_empty() && self.line.is_some_and(has_theta) {
            return rows;
        }
        if let Some(before) = self.before {
            rows.extend(slip.next_row(self.plan, before));
        }
        if let Some(start) = start {
            rows.extend(slip.row_after(self.plan, start, self.row.scalars.t));
        }
        rows
    }

    /// What the cell may be if `slip` is made in this row, by someone who goes on from their own intermediates.
    fn within_a_network(&self, slip: Slip) -> Vec<f64> {
        let is_backward = match self.column {
            Column::Unit(cell) => cell.quantity == Quantity::Delta,
            column => matches!(column, Column::Gradient(_)) && self.plan.problem.network().is_some(),
        };
        let times = |factor: f64| self.accepted.iter().map(|value| factor * value).collect();
        match slip {
            Slip::Scaled(factor) if is_backward => times(factor),
            Slip::Uphill if is_backward => times(-1.0),
            Slip::InNetwork(slip) if !matches!(self.column, Column::Theta(_)) => {
                let Some(next) = next_row(self.plan, self.row) else { return Vec::new() };
                let ways = by_hand::ways_with_slip(self.plan, self.row, self.line, slip, &next.theta);
                ways.iter().filter_map(|worked| worked.value(self.column)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// False for a cell that is no parameter, beside which every slip has the same θ.
    fn gives_every_theta(&self, row: &SavedRow) -> bool {
        let (Column::Theta(_), Some(line)) = (self.column, self.line) else { return false };
        line.cells.iter().all(|(column, answer)| match column {
            Column::Theta(index) => answer.agrees(row.theta[*index]),
            _ => true,
        })
    }

    fn is_given_by(&self, value: f64) -> bool {
        // A slip that merely rounds to a cell that was cut short, or is a hair off, is the poorer explanation.
        let is_nearly_right =
            self.is_cut_short() || self.accepted.iter().any(|right| self.answer.nearly_agrees(*right));
        if is_nearly_right { self.answer.is_exactly(value) } else { self.answer.agrees(value) }
    }

    fn is_cut_short(&self) -> bool {
        // The verdict shows the exact value, beside which a larger one would not look cut short.
        self.accepted.first().is_some_and(|exact| self.answer.value.abs() <= exact.abs())
            && self.accepted.iter().any(|value| self.answer.cuts_short(*value))
    }
}

/// A wrong way of working that can be replayed.
#[derive(Clone, Copy)]
enum Slip {
    /// The loss and its gradient, times this.
    Scaled(f64),
    /// The rows' losses are summed, and not divided by their number.
    Summed,
    /// The gradient has the wrong sign.
    Uphill,
    /// The step is added in place of taken off. With momentum, that is not the same.
    Reversed,
    /// Each parameter is updated before the next one's gradient is taken.
    OneByOne {
        backwards: bool,
    },
    /// Adam without its bias correction.
    Uncorrected,
    InNetwork(NetworkSlip),
}

impl Slip {
    /// The likeliest first.
    const ALL: [Self; 11] = [
        Self::Scaled(2.0),
        Self::Scaled(0.5),
        Self::Summed,
        Self::Uphill,
        Self::Reversed,
        Self::InNetwork(NetworkSlip::NoActivationSlope),
        Self::InNetwork(NetworkSlip::UpdatedWeights),
        Self::InNetwork(NetworkSlip::NoBiases),
        Self::OneByOne { backwards: false },
        Self::OneByOne { backwards: true },
        Self::Uncorrected,
    ];

    fn cause(self) -> MistakeCause {
        match self {
            Self::Scaled(_) => MistakeCause::LossFactor,
            Self::Summed => MistakeCause::MissingMean,
            Self::Uphill | Self::Reversed => MistakeCause::Sign,
            Self::OneByOne { .. } => MistakeCause::SequentialUpdate,
            Self::Uncorrected => MistakeCause::NoBiasCorrection,
            Self::InNetwork(NetworkSlip::NoActivationSlope) => MistakeCause::NoActivationSlope,
            Self::InNetwork(NetworkSlip::UpdatedWeights) => MistakeCause::UpdatedWeights,
            Self::InNetwork(NetworkSlip::NoBiases) => MistakeCause::MissingBias,
        }
    }

    /// `row` as someone with this slip would fill it in. None where the slip cannot happen.
    fn written(self, plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
        match self {
            Self::Scaled(factor) => Some(with_loss_scaled(row, factor)),
            Self::Summed => {
                let fit = plan.problem.fit()?;
                let rows = plan.batch(&row.row()).map_or(fit.data.len(), |batch| batch.len());
                Some(with_loss_scaled(row, fit.loss.divisor(rows)))
            }
            Self::Uphill => Some(with_gradient_scaled(row, -1.0)),
            Self::Reversed => Some(row.clone()),
            Self::OneByOne { backwards } => with_gradient_one_by_one(plan, row, backwards),
            Self::Uncorrected => {
                let has_a_correction = uncorrected_step(plan, row)? != next_row(plan, row)?.theta;
                has_a_correction.then(|| row.clone())
            }
            Self::InNetwork(slip) => Some(worked_with(slip, plan, row)?.row),
        }
    }

    fn next_row(self, plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
        let mut next = next_row(plan, &self.written(plan, row)?)?;
        next.theta = match self {
            Self::Uncorrected => uncorrected_step(plan, row)?,
            Self::Reversed => row.theta.iter().zip(&next.theta).map(|(from, to)| 2.0 * from - to).collect(),
            _ => return Some(next),
        };
        reevaluated(plan, &next)
    }

    fn row_after(self, plan: &Arc<Plan>, start: &SavedRow, steps: u64) -> Option<SavedRow> {
        let mut row = start.clone();
        for _ in 0..steps {
            row = self.next_row(plan, &row)?;
        }
        Some(row)
    }
}

fn worked_with(slip: NetworkSlip, plan: &Arc<Plan>, row: &SavedRow) -> Option<HandWorked> {
    plan.problem.network()?;
    by_hand::with_slip(plan, row, slip, &next_row(plan, row)?.theta)
}

fn with_gradient_scaled(row: &SavedRow, factor: f64) -> SavedRow {
    let mut row = row.clone();
    for slope in &mut row.gradient {
        *slope *= factor;
    }
    row
}

/// The gradient is scaled with it.
fn with_loss_scaled(row: &SavedRow, factor: f64) -> SavedRow {
    let mut row = with_gradient_scaled(row, factor);
    row.scalars.loss *= factor;
    row
}

/// Each partial derivative is taken where the parameters before it have already moved.
fn with_gradient_one_by_one(plan: &Arc<Plan>, row: &SavedRow, backwards: bool) -> Option<SavedRow> {
    let size = row.theta.len();
    let mut written = row.clone();
    let mut moved = row.clone();
    for turn in 0..size.min(MAX_SEQUENTIAL_PARAMETERS) {
        let index = if backwards { size - 1 - turn } else { turn };
        written.gradient[index] = reevaluated(plan, &moved)?.gradient[index];
        moved.theta[index] = next_row(plan, &written)?.theta[index];
    }
    Some(written)
}

/// The θ after `row` with no bias correction: the same step at the same rate, taken late in the run.
fn uncorrected_step(plan: &Plan, row: &SavedRow) -> Option<Vec<f64>> {
    let rate = Traced::inexact(row.scalars.rate);
    let tuning = Tuning { rate, schedule: None, ..plan.tuning(row.scalars.t).clone() };
    let next = next_row(&Arc::new(plan.with_tuning(tuning)), &at_step(row, LATE_STEP))?;
    Some(next.theta)
}

fn at_step(row: &SavedRow, t: u64) -> SavedRow {
    SavedRow { scalars: Row { t, ..row.scalars }, ..row.clone() }
}

pub fn first_row(plan: &Arc<Plan>) -> Option<SavedRow> {
    let stepper = Stepper::<f64>::start(plan).ok()?;
    Some(SavedRow::from(&stepper.row()))
}

/// The row after `row`, by the gradient that is written in it.
pub fn next_row(plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
    let mut stepper = Stepper::<f64>::resume(plan, &row.row());
    match stepper.advance() {
        Ok(()) => Some(SavedRow::from(&stepper.row())),
        // A search that rests on the answer stays there, and a table may say so.
        Err(Stop::Converged) => Some(at_step(row, row.scalars.t + 1)),
        Err(_) => None,
    }
}

/// `row` with the gradient and the loss that belong to its θ.
pub fn reevaluated(plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
    let stepper = Stepper::<f64>::revisit(plan, &row.row()).ok()?;
    Some(SavedRow::from(&stepper.row()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::TWO_POINTS;
    use crate::check::{Sheet, check};
    use crate::setup::testing::scene;

    fn causes(settings: &str, table: &str) -> Vec<MistakeCause> {
        let scene = scene(settings);
        let sheet = Sheet::read(table, None, scene.problem_of(0)).unwrap();
        check(&scene, &sheet, None).unwrap().mistake.unwrap().causes
    }

    #[test]
    fn with_two_rows_a_doubled_gradient_has_two_explanations() {
        assert_eq!(
            causes(TWO_POINTS, "t,gradient\n0,-10\n"),
            [MistakeCause::LossFactor, MistakeCause::MissingMean]
        );
    }

    #[test]
    fn a_step_uphill_is_a_wrong_sign() {
        assert_eq!(causes(TWO_POINTS, "t,theta\n0,0\n1,-0.5\n"), [MistakeCause::Sign]);
    }

    #[test]
    fn a_slope_taken_after_another_parameter_has_moved_is_sequential() {
        // ∂f/∂y = x is 1 before x moves, and 0.8 after.
        let causes = causes("function=x*y start=1,2 lr=0.1", "t,x,y\n0,1,2\n1,0.80,1.92\n");
        assert_eq!(causes, [MistakeCause::SequentialUpdate]);
    }

    #[test]
    fn adam_without_its_correction_is_recognised() {
        // m/√v = 0.1/√0.001 = 3.1623, in place of 1.
        let causes = causes("function=x^2 start=1 lr=0.1 optimizer=adam", "t,x\n0,1\n1,0.6838\n");
        assert_eq!(causes, [MistakeCause::NoBiasCorrection]);
    }

    #[test]
    fn dropped_digits_are_told_from_bad_arithmetic() {
        assert_eq!(causes(TWO_POINTS, "t,theta\n0,0\n3,1.15\n"), [MistakeCause::Truncated]);
        assert_eq!(causes(TWO_POINTS, "t,theta\n0,0\n3,1.19\n"), [MistakeCause::Arithmetic]);
    }
}
