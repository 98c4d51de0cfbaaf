//! The Karush–Kuhn–Tucker conditions: ∇f + Σ λ·∇g = 0, with λ ≥ 0 for inequalities and λ = 0 for those
//! that do not bind. When climbing, f stands for −f.

use super::linearised::LinearConstraints;
use super::nonnegative;
use crate::objective::{Evaluator, Problem};
use crate::real::{Real, length, values};
use nalgebra::{DMatrix, DVector};

/// A point is on a boundary within this share of 1 + ‖θ‖.
const ON_BOUNDARY: f64 = 1e-9;

/// How well a point meets the conditions.
#[derive(Clone, Debug)]
pub struct Kkt {
    /// The least ‖∇f + Σ λ·∇g‖, or the worst violation if that is more.
    pub residual: f64,
    /// For each piece of the boundary, its multiplier if it is active.
    pub multipliers: Vec<Option<f64>>,
}

impl Kkt {
    #[inline(never)]
    pub fn at<R: Real>(evaluator: &mut Evaluator<R>, theta: &[R], gradient: &[R]) -> Self {
        let mut multipliers = vec![None; evaluator.problem().boundary.len()];
        let Some(linear) = LinearConstraints::at(evaluator, &values(theta)) else {
            return Self { residual: f64::INFINITY, multipliers };
        };
        let nearness = ON_BOUNDARY * (1.0 + length(theta));
        let is_active = |index: &usize| linear.is_equality[*index] || linear.excess[*index] >= -nearness;
        let active = (0..linear.count()).filter(is_active);

        // The λ ≥ 0 with which the active normals come nearest to −∇f.
        let half_spaces = linear.half_spaces(active.clone());
        let normals = DMatrix::from_fn(theta.len(), half_spaces.len(), |row, column| {
            let half = half_spaces[column];
            half.sign * linear.normals[(row, half.constraint)]
        });
        let sign = evaluator.problem().sign();
        let downhill =
            DVector::from_iterator(theta.len(), gradient.iter().map(|slope| -sign * slope.value()));
        let weights = nonnegative::least_squares(&normals, &downhill);

        let of_unit_normals = linear.multipliers(&half_spaces, &weights);
        for index in active {
            multipliers[index] = Some(of_unit_normals[index] / linear.scales[index]);
        }
        let unbalanced = (normals * weights - downhill).norm();
        Self { residual: unbalanced.max(linear.worst_violation()), multipliers }
    }

    /// The multiplier of a constraint as it was typed, if it is active: the sum over its pieces.
    pub fn multiplier(&self, problem: &Problem, constraint: usize) -> Option<f64> {
        let pieces = problem.boundary.iter().zip(&self.multipliers);
        let own = pieces.filter(|(piece, _)| piece.owner == constraint);
        own.filter_map(|(_, multiplier)| *multiplier).reduce(|sum, multiplier| sum + multiplier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    /// Under 2x ≤ 2.
    fn kkt_at(x: f64, slope: f64) -> Kkt {
        let plan = &scene("function=x^2 subject-to=2x<=2").plans[0];
        Kkt::at(&mut Evaluator::new(&plan.problem), &[x], &[slope])
    }

    #[test]
    fn a_boundary_balances_a_slope_that_leads_out_through_it() {
        let kkt = kkt_at(1.0, -6.0);
        assert_eq!(kkt.residual, 0.0);
        assert_eq!(kkt.multipliers, [Some(3.0)]);
    }

    #[test]
    fn a_boundary_neither_pulls_nor_acts_from_afar() {
        assert_eq!(kkt_at(1.0, 6.0).residual, 6.0);
        assert_eq!(kkt_at(0.0, -6.0).multipliers, [None]);
    }
}
