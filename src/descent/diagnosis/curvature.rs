//! The Hessian's extreme eigenvalues, and the learning rates that they allow.

use super::decomposition::Decomposition;
use super::terrain::Terrain;
use crate::descent::Tuning;
use crate::message::number;
use crate::objective::{Fit, Problem, Terms};
use crate::real::dot;
use nalgebra::DMatrix;
use ndarray::ArrayView1;
use std::sync::Arc;

/// An eigenvalue below this share of the highest has lost half its digits.
const TINY_EIGENVALUE: f64 = 1e-9;
/// For each row of a matrix, the share of its largest eigenvalue that is rounding.
const EIGENVALUE_ROUNDING: f64 = 4.0 * f64::EPSILON;
/// Of a rate that holds only around one point.
const LOCAL_DIGITS: usize = 2;

/// λmin and λmax of the Hessian, which is negated when climbing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curvature {
    pub lowest: f64,
    pub highest: f64,
    /// True everywhere, not just at this point.
    pub exact: bool,
    /// Whether it lasts over a step's length, so that it has something to say about the rate.
    pub lasts: bool,
}

/// Landmarks on the scale of learning rates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// 2/(λmax + λmin) for plain descent. None where no one rate is fastest.
    pub best: Option<f64>,
    /// Above this the steps grow: 2/λmax for plain descent.
    pub limit: f64,
    /// If not, both hold only around this point, and have two digits.
    pub exact: bool,
}

impl Curvature {
    /// None where curvature says nothing: the hinge and absolute losses are flat between their kinks.
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: ArrayView1<f64>) -> Option<Self> {
        if problem.fit().is_some_and(|fit| fit.loss.max_curvature() == 0.0) {
            return None;
        }
        let theta = theta.to_vec();
        let mut terrain = Terrain::new(problem, terms);
        let hessian = terrain.hessian(&theta)?;
        let Self { mut lowest, highest, .. } = Self::of(&hessian);
        if lowest.abs() < TINY_EIGENVALUE * highest {
            lowest = lowest_from_inverse(&hessian).unwrap_or(lowest);
        }
        let exact = terrain.is_quadratic();
        let is_saturated = problem.fit().is_some_and(|fit| is_saturated(fit, hessian.trace()));
        let lasts = exact || !is_saturated && predicts_a_step(&mut terrain, &theta, highest);
        Some(Self { lowest, highest, exact, lasts })
    }

    /// Of a symmetric matrix. An eigenvalue that is lost in rounding counts as zero.
    pub fn of(matrix: &DMatrix<f64>) -> Self {
        let eigenvalues = matrix.symmetric_eigenvalues();
        let noise = EIGENVALUE_ROUNDING * matrix.nrows() as f64 * eigenvalues.amax();
        let cleaned = |value: f64| if value.abs() <= noise { 0.0 } else { value };
        Self {
            lowest: cleaned(eigenvalues.min()),
            highest: cleaned(eigenvalues.max()),
            exact: false,
            lasts: false,
        }
    }

    /// Whether it curves up in some direction, and down in none.
    fn is_a_bowl(&self) -> bool {
        self.lowest >= 0.0 && self.highest > 0.0
    }

    /// κ = λmax/λmin: infinite along a flat direction, and none where the surface curves down.
    pub fn condition(&self) -> Option<f64> {
        self.is_a_bowl().then(|| self.highest / self.lowest)
    }

    /// Whether the rate alone decides if `tuning` is stable.
    pub fn limits_rate(problem: &Problem, tuning: &Tuning) -> bool {
        let is_plain =
            tuning.batching.is_none() && tuning.line_search.is_none() && problem.constraints.is_empty();
        is_plain
            && !problem.has_hidden_layers()
            && tuning.clip.is_none()
            && !tuning.terms.has_l1()
            && tuning.optimizer.stability().is_some()
    }

    pub fn rates(&self, problem: &Problem, tuning: &Tuning) -> Option<Rates> {
        if !(Self::limits_rate(problem, tuning) && self.lasts && self.is_a_bowl()) {
            return None;
        }
        let stability = tuning.optimizer.stability()?;
        let has_a_best = self.lowest > 0.0 && self.highest >= stability.best_from_condition * self.lowest;
        let best = 2.0 * stability.stretch / (self.highest + self.lowest);
        let limit = 2.0 * stability.stretch / self.highest;
        let shown = |rate: f64| if self.exact { rate } else { number::cut_to(rate, LOCAL_DIGITS) };
        Some(Rates { best: has_a_best.then(|| shown(best)), limit: shown(limit), exact: self.exact })
    }
}

/// Beside a far greater eigenvalue, the least is found more exactly as 1 over the greatest of the inverse.
/// None unless all are positive.
fn lowest_from_inverse(hessian: &DMatrix<f64>) -> Option<f64> {
    let parts = Decomposition::of(hessian);
    if parts.bends().up != hessian.nrows() {
        return None;
    }
    // H⁻¹ = DDᵀ, which has the eigenvalues of DᵀD.
    let directions = parts.unit_directions();
    Some(1.0 / directions.tr_mul(&directions).symmetric_eigenvalues().max())
}

/// Whether a logistic or softmax loss is so sure of nearly every row that it has lost most of its curvature.
fn is_saturated(fit: &Fit, trace: f64) -> bool {
    const SHARE_LEFT: f64 = 0.05;
    if fit.loss.has_a_floor() || !(fit.is_linear() || fit.network().is_some()) {
        return false;
    }
    let squares: f64 = fit.data.feature_moments().iter().map(|column| column.mean_square()).sum();
    trace < SHARE_LEFT * fit.loss.max_curvature() * (squares + f64::from(fit.has_intercept()))
}

/// Whether a step at the rate 1/λmax gains at least half of the ‖g‖²/(2λmax) that this curvature guarantees.
fn predicts_a_step(terrain: &mut Terrain, theta: &[f64], highest: f64) -> bool {
    const RELATIVE_ROUNDING: f64 = 1e-9;
    const ABSOLUTE_ROUNDING: f64 = 1e-18;
    let (before, gradient) = terrain.loss_and_gradient(theta);
    let landing: Vec<f64> = theta.iter().zip(&gradient).map(|(at, slope)| at - slope / highest).collect();
    let gain = before - terrain.loss(&landing);
    gain + RELATIVE_ROUNDING * before.abs() + ABSOLUTE_ROUNDING >= 0.25 * dot(&gradient, &gradient) / highest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;
    use ndarray::aview1;

    fn rates_at_one_one(settings: &str) -> Option<Rates> {
        let plan = &scene(settings).plans[0];
        let tuning = plan.tuning(0);
        Curvature::at(&plan.problem, &tuning.terms, aview1(&[1.0, 1.0]))?.rates(&plan.problem, tuning)
    }

    #[test]
    fn the_rates_of_a_bowl_follow_from_its_two_curvatures_upside_down_too() {
        let expected = Some(Rates { best: Some(2.0 / 10.0), limit: 2.0 / 8.0, exact: true });
        assert_eq!(rates_at_one_one("function=x^2+4y^2"), expected);
        assert_eq!(rates_at_one_one("function=-x^2-4y^2 maximize"), expected);
    }

    #[test]
    fn a_saddle_has_no_rates() {
        assert_eq!(rates_at_one_one("function=x^2-y^2"), None);
    }
}
