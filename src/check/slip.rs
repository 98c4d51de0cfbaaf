//! The usual slips, each replayed to see whether it gives the student's number.

use super::Answer;
use crate::descent::{Plan, Row, SavedRow, Stepper, Stop, Tuning};
use crate::message::Message;
use crate::real::{Real, Traced};
use crate::report::Column;
use std::sync::Arc;

crate::named_choices! {
    pub enum Cause {
        LossFactor = "loss-factor",
        MissingMean = "missing-mean",
        Sign = "sign",
        SequentialUpdate = "sequential-update",
        NoBiasCorrection = "no-bias-correction",
        Arithmetic = "arithmetic",
        Truncated = "truncated",
        NotANumber = "not-a-number",
        Unfinished = "unfinished",
    }
}

impl Cause {
    pub fn words(self) -> Message {
        Message::new(format!("cause-{}", self.name()))
    }
}

#[derive(Clone, Copy)]
enum Slip {
    /// The loss and its gradient, times this.
    Scaled(f64),
    Summed,
    Uphill,
    /// Each parameter is updated before the next one's gradient is taken.
    OneByOne {
        backwards: bool,
    },
    Uncorrected,
}

const SLIPS: [(Cause, Slip); 7] = [
    (Cause::LossFactor, Slip::Scaled(2.0)),
    (Cause::LossFactor, Slip::Scaled(0.5)),
    (Cause::MissingMean, Slip::Summed),
    (Cause::Sign, Slip::Uphill),
    (Cause::SequentialUpdate, Slip::OneByOne { backwards: false }),
    (Cause::SequentialUpdate, Slip::OneByOne { backwards: true }),
    (Cause::NoBiasCorrection, Slip::Uncorrected),
];

/// The row after `row`, by the gradient that is written in it.
pub fn next(plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
    let mut stepper = Stepper::<f64>::resume(plan, &row.row());
    match stepper.advance() {
        Ok(()) => Some(SavedRow::from(&stepper.row())),
        // A search that rests on the answer stays there, and a table may say so.
        Err(Stop::Converged) => {
            Some(SavedRow { scalars: Row { t: row.scalars.t + 1, ..row.scalars }, ..row.clone() })
        }
        Err(_) => None,
    }
}

/// `row` with the gradient and the loss that belong to its θ.
pub fn revisited(plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
    Stepper::<f64>::revisit(plan, &row.row()).ok().map(|stepper| SavedRow::from(&stepper.row()))
}

impl Slip {
    /// `row` as someone with this slip would fill it in. None where the slip cannot happen.
    fn written(self, plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
        let scaled = |gradient: f64, loss: f64| {
            let scalars = Row { loss: loss * row.scalars.loss, ..row.scalars };
            Some(SavedRow {
                gradient: row.gradient.iter().map(|slope| gradient * slope).collect(),
                scalars,
                ..row.clone()
            })
        };
        match self {
            Self::Scaled(factor) => scaled(factor, factor),
            Self::Summed => {
                let fit = plan.problem.fit()?;
                let rows =
                    fit.loss.divisor(plan.batch(&row.row()).map_or(fit.data.len(), |batch| batch.len()));
                scaled(rows, rows)
            }
            Self::Uphill => scaled(-1.0, 1.0),
            Self::OneByOne { backwards } => {
                let (mut written, mut moved, size) = (row.clone(), row.clone(), row.theta.len());
                for index in (0..size.min(20)).map(|at| if backwards { size - 1 - at } else { at }) {
                    written.gradient[index] = revisited(plan, &moved)?.gradient[index];
                    moved.theta[index] = next(plan, &written)?.theta[index];
                }
                Some(written)
            }
            Self::Uncorrected => Some(row.clone()),
        }
    }

    fn next(self, plan: &Arc<Plan>, row: &SavedRow) -> Option<SavedRow> {
        let mut following = next(plan, &self.written(plan, row)?)?;
        if let Self::Uncorrected = self {
            // Late in a run the correction is 1, so the same step taken then has none.
            let tuning = Tuning {
                rate: Traced::inexact(row.scalars.rate),
                schedule: None,
                ..plan.tuning(row.scalars.t).clone()
            };
            let late = SavedRow { scalars: Row { t: 1 << 50, ..row.scalars }, ..row.clone() };
            following.theta = next(&Arc::new(plan.with_tuning(tuning)), &late)?.theta;
            following = revisited(plan, &following)?;
        }
        Some(following)
    }
}

/// The slips that would give `answer` in `column` of `row`: made in that row, in the step from the
/// row `before` it, or all along. `right` are the values that would have been accepted.
pub fn causes(
    plan: &Arc<Plan>,
    before: Option<&SavedRow>,
    row: &SavedRow,
    column: Column,
    answer: &Answer,
    right: &[f64],
) -> Vec<Cause> {
    if !answer.is_a_number() {
        return vec![Cause::NotANumber];
    }
    // A slip that merely rounds to a cell that was cut short is the poorer explanation.
    let is_cut_short = right.iter().any(|value| answer.cuts_short(*value));
    let gives_the_cell =
        |value: f64| if is_cut_short { answer.is_exactly(value) } else { answer.agrees(value) };
    let start = Stepper::<f64>::start(plan)
        .ok()
        .filter(|_| row.scalars.t <= 200)
        .map(|stepper| SavedRow::from(&stepper.row()));
    let fits = |slip: Slip| {
        let all_along = start
            .clone()
            .and_then(|start| (0..row.scalars.t).try_fold(start, |row, _| slip.next(plan, &row)));
        let here = Some(row.clone()).filter(|_| !matches!(column, Column::Theta(_)));
        let rows = [here, before.and_then(|before| slip.next(plan, before)), all_along].into_iter().flatten();
        rows.filter_map(|row| slip.written(plan, &row))
            .filter_map(|row| column.number(&row.row()))
            .any(gives_the_cell)
    };
    let mut causes: Vec<Cause> =
        SLIPS.into_iter().filter(|(_, slip)| fits(*slip)).map(|(cause, _)| cause).collect();
    causes.dedup();
    if is_cut_short {
        causes.push(Cause::Truncated);
    }
    if causes.is_empty() { vec![Cause::Arithmetic] } else { causes }
}

/// What went wrong in a prediction of `column` in the row after `row`. Empty if it is right.
pub fn causes_of_prediction(plan: &Arc<Plan>, row: &Row, column: Column, answer: &Answer) -> Vec<Cause> {
    let before = SavedRow::from(row);
    let Some(following) = next(plan, &before) else { return vec![Cause::Arithmetic] };
    // Working from the four decimals on the screen is honest too.
    let shown = |values: &[f64]| {
        values.iter().map(|value| crate::message::number::cell(*value, 4).parse().unwrap_or(*value)).collect()
    };
    let from_screen =
        next(plan, &SavedRow { theta: shown(row.theta), gradient: shown(row.gradient), ..before.clone() });
    let rows = [Some(&following), from_screen.as_ref()].into_iter().flatten();
    let right: Vec<f64> = rows.filter_map(|row| column.number(&row.row())).collect();
    if right.iter().any(|value| answer.agrees(*value)) {
        return Vec::new();
    }
    causes(plan, Some(&before), &following, column, answer, &right)
}
