//! The columns of the iteration table, shared by the screen and every format.

use super::UnitCell;
use crate::descent::{Plan, Row};
use crate::formula::names::spelt_out;
use crate::message::text::subscripted;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Problem;
use crate::real::{Real, length};

/// One column of the iteration table. `Theta` and `Gradient` carry the index of their parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Column {
    Step,
    Epoch,
    Batch,
    Theta(usize),
    /// Only on a worksheet.
    Unit(UnitCell),
    Gradient(usize),
    Loss,
    FullLoss,
    HoldoutLoss,
    Accuracy,
    HoldoutAccuracy,
    GradientLength,
    Rate,
}

/// What a table has besides the step, θ, the gradient and the loss.
#[derive(Clone, Copy)]
pub struct ExtraColumns {
    /// The epoch, the batch and the loss on all the data.
    pub batches: bool,
    pub rate: bool,
    pub holdout: bool,
}

impl ExtraColumns {
    pub const NONE: Self = Self { batches: false, rate: false, holdout: false };

    /// Those that tell one row of `plan` from another.
    pub fn of(plan: &Plan) -> Self {
        Self { batches: plan.has_batches(), rate: plan.rate_varies(), holdout: plan.problem.has_holdout() }
    }
}

impl Column {
    /// A table's columns, from left to right.
    pub fn all(parameters: usize, extra: ExtraColumns) -> Vec<Self> {
        let mut columns = vec![Self::Step];
        if extra.batches {
            columns.extend([Self::Epoch, Self::Batch]);
        }
        columns.extend((0..parameters).map(Self::Theta));
        columns.extend((0..parameters).map(Self::Gradient));
        columns.push(Self::Loss);
        if extra.batches {
            columns.push(Self::FullLoss);
        }
        if extra.holdout {
            columns.push(Self::HoldoutLoss);
        }
        if extra.rate {
            columns.push(Self::Rate);
        }
        columns
    }

    /// What a person can read of a run with many parameters. Of those, it has only the `picked`.
    pub fn condensed(problem: &Problem, extra: ExtraColumns, picked: [usize; 2]) -> Vec<Self> {
        let mut columns = Self::all(0, extra);
        columns.extend([
            Self::Theta(picked[0]),
            Self::Theta(picked[1]),
            Self::Gradient(picked[0]),
            Self::GradientLength,
        ]);
        if problem.fit().is_some_and(|fit| fit.loss.classifies()) {
            columns.push(Self::Accuracy);
            columns.extend(extra.holdout.then_some(Self::HoldoutAccuracy));
        }
        columns.sort();
        columns
    }

    /// Those that a student fills in, with the step and its batch.
    pub fn of_worksheet(plan: &Plan) -> Vec<Self> {
        let mut columns = Self::all(plan.problem.size(), ExtraColumns::NONE);
        columns.extend(plan.has_batches().then_some(Self::Batch));
        columns.extend(UnitCell::all(plan).into_iter().map(Self::Unit));
        columns.sort();
        columns
    }

    /// The name in a CSV header, the same in every language.
    pub fn key(self, problem: &Problem) -> String {
        match self {
            Self::Step if problem.names.iter().any(|name| name == "t") => "step".into(),
            Self::Step => "t".into(),
            Self::Epoch => "epoch".into(),
            Self::Batch => "batch".into(),
            Self::Theta(index) => spelt_out(&problem.names[index]),
            Self::Gradient(_) if problem.size() == 1 => "gradient".into(),
            Self::Gradient(index) => format!("grad_{}", spelt_out(&problem.names[index])),
            Self::Loss => "loss".into(),
            Self::FullLoss => "full_loss".into(),
            Self::Unit(cell) => spelt_out(&cell.name()),
            Self::HoldoutLoss => "holdout_loss".into(),
            Self::Accuracy => "accuracy".into(),
            Self::HoldoutAccuracy => "holdout_accuracy".into(),
            Self::GradientLength => "gradient_length".into(),
            Self::Rate => "lr".into(),
        }
    }

    /// The name for people to read.
    pub fn heading(self, problem: &Problem) -> Message {
        let symbol = problem.symbol();
        match self {
            Self::Step => "t".into(),
            Self::Epoch => msg!("column-epoch"),
            Self::Batch => msg!("column-batch"),
            Self::Theta(index) => subscripted(&problem.names[index]).into(),
            Self::Gradient(_) if problem.size() == 1 => format!("∇{symbol}").into(),
            Self::Gradient(index) => format!("∂{symbol}/∂{}", subscripted(&problem.names[index])).into(),
            Self::Loss => symbol.into(),
            Self::FullLoss => msg!("column-full-loss", symbol = symbol),
            Self::Unit(cell) => cell.name().into(),
            Self::HoldoutLoss => msg!("column-holdout-loss"),
            Self::Accuracy => msg!("column-accuracy"),
            Self::HoldoutAccuracy => msg!("column-holdout-accuracy"),
            Self::GradientLength => format!("‖∇{symbol}‖").into(),
            Self::Rate => "γ".into(),
        }
    }

    /// The cell of a column of real numbers.
    pub fn number<R: Real>(self, row: &Row<R>) -> Option<R> {
        match self {
            Self::Theta(index) => row.theta.get(index).copied(),
            Self::Gradient(index) => row.gradient.get(index).copied(),
            Self::Loss => Some(row.loss),
            Self::FullLoss => row.full_loss.map(R::inexact),
            Self::Rate => Some(row.rate),
            Self::HoldoutLoss => row.holdout_loss.map(R::inexact),
            Self::GradientLength => Some(R::inexact(length(row.gradient))),
            Self::Step
            | Self::Epoch
            | Self::Batch
            | Self::Unit(_)
            | Self::Accuracy
            | Self::HoldoutAccuracy => None,
        }
    }

    /// As [`Column::number`], and also what has to be worked out from the data.
    pub fn value(self, plan: &Plan, row: &Row) -> Option<f64> {
        match self {
            Self::Unit(cell) => cell.value(plan, row),
            Self::Accuracy => plan.problem.fit()?.quality(row.theta.into()).accuracy(),
            Self::HoldoutAccuracy => plan.problem.fit()?.holdout_quality(row.theta.into())?.accuracy(),
            _ => self.number(row),
        }
    }

    /// The cell of any other column. A batch of more than `max_listed` rows shows only its size.
    pub fn label(self, plan: &Plan, row: &Row, max_listed: usize) -> String {
        let mut text = String::new();
        self.write_label(plan, row, max_listed, &mut text);
        text
    }

    /// Appends the `label` to `text`.
    #[inline]
    pub(super) fn write_label(self, plan: &Plan, row: &Row, max_listed: usize, text: &mut String) {
        match self {
            Self::Step => write_integer(row.t, text),
            Self::Epoch => write_integer(plan.epoch(row), text),
            Self::Batch => write_batch(plan, row, max_listed, text),
            Self::Accuracy | Self::HoldoutAccuracy => text.extend(self.value(plan, row).map(number::percent)),
            _ => {}
        }
    }
}

fn write_integer(value: impl itoa::Integer, text: &mut String) {
    text.push_str(itoa::Buffer::new().format(value));
}

/// The batch's rows, counted from 1, or its size in brackets.
fn write_batch(plan: &Plan, row: &Row, max_listed: usize, text: &mut String) {
    let Some(batching) = plan.tuning(row.t).batching else { return };
    let left_in_epoch = plan.epoch_length() - row.seen % plan.epoch_length();
    let size = batching.size.min(left_in_epoch);
    if size > max_listed as u64 {
        text.push('(');
        write_integer(size, text);
        text.push(')');
        return;
    }
    for (index, position) in plan.batch(row).unwrap_or_default().into_iter().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        write_integer(position + 1, text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn the_extra_columns_surround_the_others() {
        let scene = scene("function=x^2+y^2");
        let columns = Column::all(2, ExtraColumns { batches: true, rate: true, holdout: false });
        let keys: Vec<String> = columns.iter().map(|column| column.key(scene.problem_of(0))).collect();
        assert_eq!(keys.join(","), "t,epoch,batch,x,y,grad_x,grad_y,loss,full_loss,lr");
    }

    #[test]
    fn a_batch_is_listed_only_if_it_is_short() {
        let scene = scene("points=1,2;2,4;3,7;4,8;5,9 batch=3 order=cyclic");
        let plan = &scene.plans[0];
        let first = Row::default();
        let second = Row { t: 1, seen: 3, ..Row::default() };
        assert_eq!(Column::Batch.label(plan, &first, 3), "1 2 3");
        assert_eq!(Column::Batch.label(plan, &first, 2), "(3)");
        assert_eq!(Column::Batch.label(plan, &second, 2), "4 5");
    }
}
