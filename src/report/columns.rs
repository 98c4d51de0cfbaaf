//! The columns of the iteration table, shared by the screen and every format.

use crate::descent::{Plan, Row};
use crate::formula::names::spelt_out;
use crate::message::{Message, text::subscripted};
use crate::msg;
use crate::objective::Problem;
use crate::real::Real;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Column {
    Step,
    Epoch,
    Batch,
    Theta(usize),
    Gradient(usize),
    Loss,
    FullLoss,
    Rate,
}

pub struct Columns(pub Vec<Column>);

impl Columns {
    pub fn new(parameters: usize, batches: bool, rate: bool) -> Self {
        let mut columns = vec![Column::Step];
        columns.extend([Column::Epoch, Column::Batch].into_iter().filter(|_| batches));
        columns.extend((0..parameters).map(Column::Theta).chain((0..parameters).map(Column::Gradient)));
        columns.push(Column::Loss);
        columns.extend(batches.then_some(Column::FullLoss).into_iter().chain(rate.then_some(Column::Rate)));
        Self(columns)
    }
}

impl Column {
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
            Self::Rate => "lr".into(),
        }
    }

    pub fn heading(self, problem: &Problem) -> Message {
        let (symbol, name) = (problem.symbol(), |index: usize| subscripted(&problem.names[index]));
        match self {
            Self::Step => "t".into(),
            Self::Epoch => msg!("column-epoch"),
            Self::Batch => msg!("column-batch"),
            Self::Theta(index) => name(index).into(),
            Self::Gradient(_) if problem.size() == 1 => format!("∇{symbol}").into(),
            Self::Gradient(index) => format!("∂{symbol}/∂{}", name(index)).into(),
            Self::Loss => symbol.into(),
            Self::FullLoss => msg!("column-full-loss", symbol = symbol),
            Self::Rate => "γ".into(),
        }
    }

    /// The cell of a column of real numbers.
    pub fn number<R: Real>(self, row: &Row<R>) -> Option<R> {
        match self {
            Self::Theta(index) => Some(row.theta[index]),
            Self::Gradient(index) => Some(row.gradient[index]),
            Self::Loss => Some(row.loss),
            Self::FullLoss => row.full_loss.map(R::inexact),
            Self::Rate => Some(row.rate),
            Self::Step | Self::Epoch | Self::Batch => None,
        }
    }

    /// The cell of any other column. A batch longer than `most_listed` shows its first row and its size.
    pub fn label(self, plan: &Plan, row: &Row, most_listed: usize) -> String {
        match (self, plan.tuning(row.t).batching) {
            (Self::Step, _) => row.t.to_string(),
            (Self::Epoch, _) => plan.epoch(row).to_string(),
            (Self::Batch, Some(batching)) => {
                let size = batching.size.min(plan.epoch_length() - row.seen % plan.epoch_length());
                if size > most_listed as u64 {
                    return format!("({size})");
                }
                plan.batch(row)
                    .into_iter()
                    .flatten()
                    .map(|at| (at + 1).to_string())
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            _ => String::new(),
        }
    }
}
