//! Choosing the rate anew at each step, by trying it.

mod backtracking;
mod exact;
mod slopes;
mod wolfe;

use super::Stop;
use crate::objective::Problem;
use crate::real::{Real, values};
use slopes::Slopes;

crate::named_choices! {
    pub enum LineSearch {
        Backtracking = "backtracking",
        Exact = "exact",
        Wolfe = "wolfe",
    }
}

/// A point that a step reaches, signed so that lower is better.
pub struct Trial {
    theta: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
}

impl Trial {
    pub fn new<R: Real>(problem: &Problem, theta: &[R], loss: R, gradient: &[R]) -> Self {
        let gradient = gradient.iter().map(|entry| problem.sign() * entry.value()).collect();
        Self { theta: values(theta), loss: problem.sign() * loss.value(), gradient }
    }

    /// The change in loss that the gradient here promises for a move from `from` to `to`.
    fn promise(&self, from: &Self, to: &Self) -> f64 {
        self.gradient
            .iter()
            .zip(from.theta.iter().zip(&to.theta))
            .map(|(slope, (a, b))| slope * (b - a))
            .sum()
    }
}

/// The step from one row as a function of its rate.
pub trait Line<R> {
    fn origin(&self) -> Trial;
    /// How θ changes with the rate, before any projection.
    fn direction(&mut self) -> Result<Vec<f64>, Stop>;
    /// Whether projection can bend the line.
    fn bends(&self) -> bool;
    /// Whether the loss is known to have no more than one minimum along it.
    fn is_convex(&self) -> bool;
    /// Whether the step's length says nothing yet, as when BFGS has still to learn any curvature.
    fn is_unscaled(&self) -> bool;
    fn trial(&mut self, rate: R) -> Result<Trial, Stop>;
}

/// The rate to step with. A search that cannot move θ has stalled.
#[inline(never)]
pub fn search<R: Real>(kind: LineSearch, line: &mut impl Line<R>, rate: R) -> Result<R, Stop> {
    match kind {
        LineSearch::Backtracking => backtracking::search(line, rate),
        LineSearch::Exact => exact::search(&mut Slopes::new(line)?, rate.value()).map(R::inexact),
        LineSearch::Wolfe => {
            let found = wolfe::search(&mut Slopes::new(line)?, rate.value())?;
            // A rate that is taken as it was given keeps its fraction.
            Ok(if found == rate.value() { rate } else { R::inexact(found) })
        }
    }
}
