//! Choosing the rate anew at each step, by trying it.

mod backtracking;
mod exact;
mod slopes;
mod wolfe;

use super::Stop;
use crate::named_choices;
use crate::objective::Problem;
use crate::real::{Real, values};
use slopes::Slopes;

named_choices! {
    pub enum LineSearch {
        Backtracking = "backtracking",
        Exact = "exact",
        Wolfe = "wolfe",
    }
}

/// A point that a step reaches, signed so that lower is better.
pub struct TrialPoint {
    theta: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
}

impl TrialPoint {
    pub fn new<R: Real>(problem: &Problem, theta: &[R], loss: R, gradient: &[R]) -> Self {
        let gradient = gradient.iter().map(|entry| problem.sign() * entry.value()).collect();
        Self { theta: values(theta), loss: problem.sign() * loss.value(), gradient }
    }

    /// ∇L·(to − from): the change in loss that the gradient here predicts for that move.
    fn predicted_change(&self, from: &Self, to: &Self) -> f64 {
        let moves = from.theta.iter().zip(&to.theta).map(|(from, to)| to - from);
        self.gradient.iter().zip(moves).map(|(slope, moved)| slope * moved).sum()
    }
}

/// The step from one row as a function of its rate.
pub trait SearchLine<R> {
    /// Where the rate 0 leads.
    fn origin(&self) -> TrialPoint;
    /// Where `rate` leads.
    fn trial(&mut self, rate: R) -> Result<TrialPoint, Stop>;
    /// How θ changes with the rate, before any projection.
    fn direction(&mut self) -> Result<Vec<f64>, Stop>;
    /// Whether projection can bend the line.
    fn bends(&self) -> bool;
    /// Whether the loss is known to have no more than one minimum along it.
    fn is_convex(&self) -> bool;
    /// Whether the step's length says nothing yet, as when BFGS has still to learn any curvature.
    fn is_unscaled(&self) -> bool;
}

/// The rate to step with, found from `rate` on. A search that cannot move θ has stalled.
#[inline(never)]
pub fn search<R: Real>(kind: LineSearch, line: &mut impl SearchLine<R>, rate: R) -> Result<R, Stop> {
    // A schedule may give the rate 0, which no factor would make grow.
    let guess = if rate.value() > 0.0 { rate.value() } else { 1.0 };
    match kind {
        LineSearch::Backtracking => backtracking::search(line, rate),
        LineSearch::Exact => exact::search(&mut Slopes::new(line)?, guess).map(R::inexact),
        LineSearch::Wolfe => {
            let found = wolfe::search(&mut Slopes::new(line)?, guess)?;
            // A rate that is taken as it was given keeps its fraction.
            Ok(if found == rate.value() { rate } else { R::inexact(found) })
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::descent::{Stepper, Stop};
    use crate::setup::testing::scene;

    fn first_rate(settings: &str) -> Result<f64, Stop> {
        let stepper = Stepper::<f64>::start(&scene(settings).plans[0])?;
        stepper.landing()?;
        Ok(stepper.row().rate)
    }

    #[test]
    fn backtracking_halves_the_rate_until_the_loss_falls() {
        // The rate 1 leads from 1 to −1, which is no lower.
        assert_eq!(first_rate("function=x^2 start=1 lr=4 line-search=backtracking"), Ok(0.5));
    }

    #[test]
    fn the_exact_rate_on_a_quadratic_is_that_of_the_formula() {
        // gᵀg/gᵀHg, with g = (2, 8) and H = diag(2, 8).
        let rate = first_rate("function=x^2+4y^2 start=1,1 line-search=exact").unwrap();
        assert!((rate - 68.0 / 520.0).abs() < 1e-13);
    }

    #[test]
    fn an_exact_search_stops_in_the_first_valley() {
        let rate = first_rate("function=cos(x) start=1 lr=100 line-search=exact").unwrap();
        assert!((1.0 + rate * 1f64.sin() - std::f64::consts::PI).abs() < 1e-9);
    }

    #[test]
    fn a_wolfe_search_lengthens_a_step_that_leaves_the_slope_as_it_was() {
        // The slope shrinks by the share 2γ, which first reaches 0.1 at 4³·0.001.
        assert_eq!(first_rate("function=x^2 start=1 lr=0.001 line-search=wolfe"), Ok(0.064));
    }

    #[test]
    fn an_exact_search_stalls_on_a_fall_without_end() {
        assert_eq!(first_rate("function=x start=0 line-search=exact"), Err(Stop::Stalled));
    }
}
