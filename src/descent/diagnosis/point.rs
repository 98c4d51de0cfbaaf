//! In what kind of place a run has come to rest.

use super::decomposition::Bends;
use super::kink;
use super::quadratic::Quadratic;
use super::rest::{StoppingPoint, is_at_rest};
use crate::descent::{Plan, SMALL_GRADIENT};
use crate::named_choices;
use crate::objective::{Fit, Problem, Terms};

/// The share of the loss's scale that may be left to gain at a point that is named. It is more than at
/// rest, since the user's own `tol` may have ended the run.
const LEFT_WHEN_NAMED: f64 = 1e-4;

named_choices! {
    /// Named for descent: when climbing, a `Minimum` is the maximum sought.
    pub enum PointKind {
        Minimum = "minimum",
        Maximum = "maximum",
        Saddle = "saddle",
        /// Second derivatives cannot tell: a plateau, an inflection or a kink.
        Flat = "flat",
    }
}

impl PointKind {
    /// The kind of place where a run has ended with a small gradient, or on a kink. None if the nearest
    /// stationary point is somewhere else, or there is no Hessian to tell by.
    pub fn at(plan: &Plan, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let problem = &plan.problem;
        if !problem.affords_hessian() {
            return (is_convex_fit(problem)
                && terms.charges_weights()
                && is_at_rest(plan, terms, theta, false))
            .then_some(Self::Minimum);
        }
        let Some(mut point) = StoppingPoint::new(plan, terms, theta) else { return Some(Self::Flat) };
        let has_kinks = !problem.is_smooth();

        if has_kinks && point.quadratic.slope > SMALL_GRADIENT && kink::is_stationary(problem, terms, theta) {
            let is_lowest = is_convex_with_a_floor(problem) || kink::is_a_pit(problem, terms, theta);
            return Some(if is_lowest { Self::Minimum } else { Self::Flat });
        }
        if point.is_far_from_stationary() || point.has_more_to_gain(LEFT_WHEN_NAMED) {
            return if point.quadratic.keeps_its_curvature() { None } else { Some(Self::Flat) };
        }

        // With no higher terms to bend it down, level ground is a floor too.
        let is_convex_quadratic = is_quadratic_program(problem, terms) && point.quadratic.bends().down == 0;
        if is_convex_with_a_floor(problem) || is_convex_quadratic {
            return Some(Self::Minimum);
        }
        if has_kinks && kink::is_a_notch(problem, terms, theta) {
            return Some(Self::Minimum);
        }

        // A softmax is level along a shift of all its outputs, which leads nowhere lower.
        let is_convex_softmax = is_convex_fit(problem) && problem.network().is_some();
        let kind = if is_convex_softmax { Self::Minimum } else { Self::by_curvature(&point.quadratic) };
        if has_kinks && (kind != Self::Minimum || kink::falls_away(problem, terms, theta)) {
            return Some(Self::Flat);
        }
        Some(if point.quadratic.keeps_its_curvature() { kind } else { Self::Flat })
    }

    /// The second-derivative test.
    fn by_curvature(quadratic: &Quadratic) -> Self {
        match quadratic.bends() {
            Bends { down: 0, level: 0, .. } => Self::Minimum,
            // The way down may lead out of the region.
            _ if quadratic.touches_a_boundary() => Self::Flat,
            Bends { up: 1.., down: 1.., .. } if quadratic.curves_both_ways() => Self::Saddle,
            // Away from the boundary that holds it back, the loss rises.
            Bends { up: 0, level: 0, .. } if quadratic.is_held_back() => Self::Saddle,
            Bends { up: 0, level: 0, .. } => Self::Maximum,
            _ => Self::Flat,
        }
    }
}

/// Whether wherever a run can rest is a minimum.
fn is_convex_with_a_floor(problem: &Problem) -> bool {
    is_convex_fit(problem) && problem.fit().is_some_and(|fit| fit.loss.has_a_floor())
}

fn is_convex_fit(problem: &Problem) -> bool {
    let is_free_descent = problem.constraints.is_empty() && !problem.maximize;
    is_free_descent && problem.fit().is_some_and(Fit::is_convex)
}

/// A quadratic under linear constraints, if any.
fn is_quadratic_program(problem: &Problem, terms: &Terms) -> bool {
    problem.is_quadratic(terms) && problem.boundary.iter().all(|piece| piece.excess.is_linear())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn kind_at(function: &str, theta: &[f64]) -> Option<PointKind> {
        let plan = &scene(&format!("start=1,1 function={function}")).plans[0];
        PointKind::at(plan, &plan.tuning(0).terms, theta)
    }

    #[test]
    fn the_signs_of_the_curvatures_name_a_stationary_point() {
        assert_eq!(kind_at("x^2+y^2", &[0.0, 0.0]), Some(PointKind::Minimum));
        assert_eq!(kind_at("x^2-y^2", &[0.0, 0.0]), Some(PointKind::Saddle));
        assert_eq!(kind_at("-x^2-y^2", &[0.0, 0.0]), Some(PointKind::Maximum));
        assert_eq!(kind_at("x^2+y^3", &[0.0, 0.0]), Some(PointKind::Flat));
    }

    #[test]
    fn a_point_on_the_side_of_a_bowl_has_no_kind() {
        assert_eq!(kind_at("x^2+y^2", &[0.5, 0.5]), None);
    }

    #[test]
    fn on_a_circle_the_curvature_of_the_constraint_decides() {
        assert_eq!(kind_at("x+0y subject-to=x^2+y^2=1", &[-1.0, 0.0]), Some(PointKind::Minimum));
        assert_eq!(kind_at("x+0y subject-to=x^2+y^2=1", &[1.0, 0.0]), Some(PointKind::Maximum));
    }
}
