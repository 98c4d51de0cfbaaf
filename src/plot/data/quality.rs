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
    let [fitted, held_out] = context.cache.qualities.get(request)?;
    let fitted = fitted?;
    let Some(held_out) = held_out.and_then(figure) else {
        return match fitted {
            Quality::Accuracy { right, of } => Some(msg!("chart-accuracy", right = right, of = of)),
            Quality::RSquared(_) => in_brief(fitted),
        };
    };
    Some(msg!("chart-with-held-out", fitted = in_brief(fitted)?, held = held_out))
}

fn in_brief(quality: Quality) -> Option<Message> {
    let figure = figure(quality)?;
    Some(match quality {
        Quality::Accuracy { .. } => msg!("chart-share-right", share = figure),
        Quality::RSquared(_) => format!("R² = {figure}").into(),
    })
}

fn figure(quality: Quality) -> Option<String> {
    match quality {
        Quality::Accuracy { .. } => quality.accuracy().map(number::percent),
        Quality::RSquared(value) => Some(number::significant(value?, R_SQUARED_DIGITS)),
    }
}

#[derive(Hash)]
pub struct QualityRequest {
    problem: Arc<Problem>,
    theta: Bits<Vec<f64>>,
}

impl Request for QualityRequest {
    /// On the fitted rows and on the held-out ones, where there are any.
    type Output = [Option<Quality>; 2];

    fn cost(&self) -> f64 {
        self.problem.fit().map_or(0.0, |fit| QUALITY_COST * fit.cost_of_row() * fit.data.len() as f64)
    }

    fn compute(self) -> Self::Output {
        let Some(fit) = self.problem.fit() else { return [None; 2] };
        [Some(fit.quality(aview1(&self.theta))), fit.holdout_quality(aview1(&self.theta))]
    }

    fn subject(&self) -> impl Hash {
        &self.problem
    }
}
