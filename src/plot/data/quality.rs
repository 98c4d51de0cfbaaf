//! How well the model fits all the data: its accuracy, or R².

use crate::jobs::{Bits, Request};
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{Problem, Quality};
use crate::plot::ChartContext;
use ndarray::aview1;
use std::hash::Hash;
use std::sync::Arc;

/// In passes over the data.
const QUALITY_COST: f64 = 3.0;
const R_SQUARED_DIGITS: usize = 3;

/// None while it is being computed, or if it is not defined.
pub fn note(context: &ChartContext) -> Option<Message> {
    let theta = Bits(context.focused().row.theta.to_vec());
    let request = QualityRequest { problem: context.problem().clone(), theta };
    match context.cache.qualities.get(request).flatten()? {
        Quality::Accuracy { right, of } => Some(msg!("chart-accuracy", right = right, of = of)),
        Quality::RSquared(value) => {
            Some(format!("R² = {}", number::significant(value?, R_SQUARED_DIGITS)).into())
        }
    }
}

#[derive(Hash)]
pub struct QualityRequest {
    problem: Arc<Problem>,
    theta: Bits<Vec<f64>>,
}

impl Request for QualityRequest {
    /// None for a problem that is not a fit.
    type Output = Option<Quality>;

    fn cost(&self) -> f64 {
        self.problem.fit().map_or(0.0, |fit| QUALITY_COST * fit.cost_of_row() * fit.data.len() as f64)
    }

    fn compute(self) -> Option<Quality> {
        self.problem.fit().map(|fit| fit.quality(aview1(&self.theta)))
    }

    fn subject(&self) -> impl Hash {
        &self.problem
    }
}
