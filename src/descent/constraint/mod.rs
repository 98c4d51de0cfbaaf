//! Keeping to constraints g ≤ 0 and h = 0, and judging a point that they hold back.

pub(super) mod nonnegative;
mod projection;

use crate::objective::{Evaluator, Problem};
use crate::real::{Real, length};
use nalgebra::{DMatrix, DVector};
pub use projection::project;

/// The constraints to first order at one point. Each is scaled to a unit normal, so that its excess
/// is a distance however it was written.
struct Linearised {
    excess: DVector<f64>,
    /// One column for each constraint.
    normals: DMatrix<f64>,
    /// What each constraint was divided by.
    scales: Vec<f64>,
    equality: Vec<bool>,
}

impl Linearised {
    /// None where a constraint has no value.
    fn at<R: Real>(evaluator: &mut Evaluator<R>, theta: &[f64]) -> Option<Self> {
        let equality: Vec<bool> = evaluator.problem().boundary.iter().map(|each| each.equality).collect();
        let (theta, count): (Vec<R>, _) =
            (theta.iter().map(|entry| R::inexact(*entry)).collect(), equality.len());
        let (excess, normals) = (DVector::zeros(count), DMatrix::zeros(theta.len(), count));
        let mut all = Self { excess, normals, scales: vec![1.0; count], equality };
        for index in 0..count {
            let (excess, normal) = evaluator.piece(index, &theta);
            let scale = length(normal);
            if scale.is_normal() {
                all.scales[index] = scale;
                all.normals
                    .column_mut(index)
                    .iter_mut()
                    .zip(normal)
                    .for_each(|(to, from)| *to = from.value() / scale);
            }
            all.excess[index] =
                Some(excess.value() / all.scales[index]).filter(|excess| excess.is_finite())?;
        }
        Some(all)
    }

    fn violations(&self) -> impl Iterator<Item = f64> {
        self.excess
            .iter()
            .zip(&self.equality)
            .map(|(excess, equal)| if *equal { excess.abs() } else { excess.max(0.0) })
    }

    fn worst_violation(&self) -> f64 {
        self.violations().fold(0.0, f64::max)
    }

    /// One-sided stand-ins for the chosen constraints, as (index, sign): an equality is two of them.
    fn sides(&self, chosen: impl Fn(usize) -> bool) -> Vec<(usize, f64)> {
        let signs = |index: usize| [1.0, -1.0].into_iter().take(1 + usize::from(self.equality[index]));
        (0..self.equality.len())
            .filter(|index| chosen(*index))
            .flat_map(|index| signs(index).map(move |sign| (index, sign)))
            .collect()
    }

    fn gathered(&self, sides: &[(usize, f64)], weights: &DVector<f64>) -> DVector<f64> {
        let mut multipliers = DVector::zeros(self.equality.len());
        sides.iter().zip(weights).for_each(|((index, sign), weight)| multipliers[*index] += sign * weight);
        multipliers
    }
}

/// How well a point meets the Karush–Kuhn–Tucker conditions: ∇f + Σ λ·∇g = 0, with λ ≥ 0 for
/// inequalities and λ = 0 for those that do not bind. When climbing, f stands for −f.
#[derive(Clone, Debug)]
pub struct Kkt {
    pub residual: f64,
    /// For each piece of the boundary, its multiplier if it is active.
    pub multipliers: Vec<Option<f64>>,
}

impl Kkt {
    /// The multiplier of a constraint as it was typed, if it is active: the sum over its pieces.
    pub fn multiplier(&self, problem: &Problem, constraint: usize) -> Option<f64> {
        let own =
            problem.boundary.iter().zip(&self.multipliers).filter(|(piece, _)| piece.owner == constraint);
        own.filter_map(|(_, multiplier)| *multiplier).reduce(|sum, multiplier| sum + multiplier)
    }

    #[inline(never)]
    pub fn at<R: Real>(evaluator: &mut Evaluator<R>, theta: &[R], gradient: &[R]) -> Self {
        let (sign, count) = (evaluator.problem().sign(), evaluator.problem().boundary.len());
        let Some(linear) = Linearised::at(evaluator, &crate::real::values(theta)) else {
            return Self { residual: f64::INFINITY, multipliers: vec![None; count] };
        };
        let active =
            |index: usize| linear.equality[index] || linear.excess[index] >= -1e-9 * (1.0 + length(theta));
        let sides = linear.sides(active);
        let pushes = DMatrix::from_fn(theta.len(), sides.len(), |row, side| {
            sides[side].1 * linear.normals[(row, sides[side].0)]
        });
        let downhill =
            DVector::from_iterator(theta.len(), gradient.iter().map(|entry| -sign * entry.value()));
        let weights = nonnegative::least_squares(&pushes, &downhill);
        let scaled = linear.gathered(&sides, &weights);
        Self {
            residual: (pushes * weights - downhill).norm().max(linear.worst_violation()),
            multipliers: (0..count)
                .map(|index| active(index).then(|| scaled[index] / linear.scales[index]))
                .collect(),
        }
    }
}

/// An orthonormal basis, in columns, of the directions at right angles to every column of `normals`.
pub fn tangents(normals: &DMatrix<f64>) -> DMatrix<f64> {
    let eigen = (normals * normals.transpose()).symmetric_eigen();
    let free: Vec<usize> = (0..normals.nrows()).filter(|index| eigen.eigenvalues[*index] < 1e-10).collect();
    eigen.eigenvectors.select_columns(&free)
}
