//! Whether a run has come to rest, and in what kind of place. No unit of θ or of the loss decides either.

use super::decomposition::Bends;
use super::quadratic::Quadratic;
use super::{LeastSquares, kink};
use crate::descent::{Plan, SMALL_GRADIENT};
use crate::objective::{Evaluator, Fit, Loss, Terms};
use crate::real::{Real, length, values};
use nalgebra::DVector;

/// The share of the loss's scale that may be left to gain in a run at rest.
const LEFT_AT_REST: f64 = 1e-8;
/// The same for a point to be named, where the user's own `tol` has ended the run.
const LEFT_WHEN_NAMED: f64 = 1e-4;

crate::named_choices! {
    /// Named for descent: when climbing, a `Minimum` is the maximum sought.
    pub enum PointKind {
        Minimum = "minimum",
        Maximum = "maximum",
        Saddle = "saddle",
        /// Second derivatives cannot tell: a plateau, an inflection or a kink.
        Flat = "flat",
    }
}

/// Whether the gradient is small, or only rounding keeps it up, and next to nothing is left to gain.
/// A search that has `stalled` need not have a small gradient.
pub fn is_at_rest(plan: &Plan, terms: &Terms, theta: &[f64], stalled: bool) -> bool {
    let Some(mut place) = Place::new(plan, terms, theta) else {
        let mut gradient = theta.to_vec();
        Evaluator::new(&plan.problem).gradient(terms, theta, None, &mut gradient);
        return length(&gradient) == 0.0;
    };
    let level = place.is_rounding || place.model.slope <= SMALL_GRADIENT;
    if !level && stalled && !plan.problem.is_smooth() {
        return place.hidden_gain.is_none() && kink::is_stationary(&plan.problem, terms, theta);
    }
    if !(level || stalled) || place.has_more_to_gain(LEFT_AT_REST) {
        return false;
    }
    if !place.is_far() {
        return true;
    }
    // With no stationary point ahead, this is a tail such as that of eˣ, or else the brink of a plateau.
    let negligible = place.negligible(LEFT_AT_REST);
    !place.model.keeps_its_curvature() && (place.model.bends().down == 0 || !place.model.drops_by(negligible))
}

impl PointKind {
    /// The kind of place where a run has ended with a small gradient, or on a kink. None if the nearest
    /// stationary point is somewhere else.
    pub fn at(plan: &Plan, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let problem = &plan.problem;
        let Some(mut place) = Place::new(plan, terms, theta) else { return Some(Self::Flat) };
        let is_convex_with_a_floor = problem.constraints.is_empty()
            && !problem.maximize
            && problem.fit().is_some_and(|fit| fit.is_linear_in_parameters() && fit.loss != Loss::Logistic);
        if !problem.is_smooth()
            && place.model.slope > SMALL_GRADIENT
            && kink::is_stationary(problem, terms, theta)
        {
            let is_lowest = is_convex_with_a_floor || kink::is_a_pit(problem, terms, theta);
            return Some(if is_lowest { Self::Minimum } else { Self::Flat });
        }
        if place.is_far() || place.has_more_to_gain(LEFT_WHEN_NAMED) {
            return (!place.model.keeps_its_curvature()).then_some(Self::Flat);
        }
        // With no higher terms to bend it down, level ground is a floor too.
        let is_a_quadratic_program =
            problem.is_quadratic(terms) && problem.boundary.iter().all(|piece| piece.excess.is_linear());
        if is_convex_with_a_floor || is_a_quadratic_program && place.model.bends().down == 0 {
            return Some(Self::Minimum);
        }
        if !problem.is_smooth() && kink::is_a_notch(problem, terms, theta) {
            return Some(Self::Minimum);
        }
        let kind = Self::by_curvature(&place.model);
        let trusted =
            problem.is_smooth() || kind == Self::Minimum && !kink::falls_away(problem, terms, theta);
        Some(if trusted && place.model.keeps_its_curvature() { kind } else { Self::Flat })
    }

    fn by_curvature(model: &Quadratic) -> Self {
        match model.bends() {
            Bends { down: 0, level: 0, .. } => Self::Minimum,
            // The way down may lead out of the region.
            _ if model.touches_a_boundary => Self::Flat,
            Bends { up: 1.., down: 1.., .. } if model.curves_both_ways() => Self::Saddle,
            // Away from the boundary that holds it back, the loss rises.
            Bends { up: 0, level: 0, .. } if model.is_held_back => Self::Saddle,
            Bends { up: 0, level: 0, .. } => Self::Maximum,
            _ => Self::Flat,
        }
    }
}

fn has_a_far_column(fit: &Fit) -> bool {
    fit.data
        .feature_moments()
        .iter()
        .any(|column| column.deviation > 0.0 && column.mean.abs() > 1e4 * column.deviation)
}

/// A point, with the yardsticks that the run gives for it.
struct Place {
    model: Quadratic,
    is_rounding: bool,
    start: DVector<f64>,
    /// A loss that counts as large: that of the best constant on data, else what the run has gained.
    scale: f64,
    /// What is left to gain where the Hessian cannot show it.
    hidden_gain: Option<f64>,
}

impl Place {
    fn new(plan: &Plan, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let problem = &plan.problem;
        let model = Quadratic::at(problem, terms, theta)?;
        let start = values(&plan.start);
        let of_a_constant = problem.fit().map(|fit| fit.loss_of_a_constant(terms.delta.value()));
        let gained = || (problem.sign() * Evaluator::new(problem).value(terms, &start) - model.loss).abs();
        let scale = of_a_constant.filter(|loss| *loss > 0.0).unwrap_or_else(gained);
        let size = model.loss.abs() + problem.fit().map_or(0.0, |fit| fit.size_of_targets());
        // Beside a column far from zero, such as a Unix time, a real slope is lost in rounding and looks level.
        let is_blind =
            model.bends().level > 0 && model.loss != 0.0 && problem.fit().is_some_and(has_a_far_column);
        let rounding = 8.0 * f64::EPSILON * (model.loss.abs() * size).sqrt();
        let by_least_squares = || {
            LeastSquares::of(problem, terms).map_or(f64::INFINITY, |least| model.loss - least.loss - rounding)
        };
        Some(Self {
            hidden_gain: is_blind.then(by_least_squares),
            is_rounding: model.gradient_is_rounding(size),
            start: start.into(),
            scale: if scale.is_finite() { scale } else { 0.0 },
            model,
        })
    }

    /// A gain that is this share of the scale, or lost in the loss's rounding.
    fn negligible(&self, share: f64) -> f64 {
        (share * self.scale).max(64.0 * f64::EPSILON * self.model.loss.abs())
    }

    fn has_more_to_gain(&mut self, share: f64) -> bool {
        let negligible = self.negligible(share);
        if let Some(gain) = self.hidden_gain {
            return gain > negligible;
        }
        let step = self.model.newton_step();
        let in_last_digits =
            step.iter().zip(&self.model.theta).all(|(step, at)| step.abs() <= 1e-14 * at.abs());
        self.model.left_to_gain() > negligible && !in_last_digits || self.model.slides_by(negligible)
    }

    /// Whether Newton's step would still move some parameter, however little the loss would gain by it.
    fn is_far(&self) -> bool {
        let travelled = &self.model.theta - &self.start;
        let is_long = |(step, travelled): (&f64, &f64)| step.abs() > 0.01 * travelled.abs().max(1.0);
        !self.is_rounding && self.model.newton_step().iter().zip(&travelled).any(is_long)
    }
}
