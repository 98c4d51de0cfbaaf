//! The constraints to first order at one point.

use crate::objective::Evaluator;
use crate::real::{Real, inexact, length};
use nalgebra::{DMatrix, DVector};

/// g(x + d) ≈ excess + normalᵀd for each piece of the boundary. Each is scaled to a unit normal, so that
/// its excess is a distance however it was written.
pub struct LinearConstraints {
    pub excess: DVector<f64>,
    /// One column for each constraint. It is zero where the constraint has no slope.
    pub normals: DMatrix<f64>,
    /// What each constraint was divided by.
    pub scales: DVector<f64>,
    pub is_equality: Vec<bool>,
}

/// The inequality sign·g ≤ 0. An equality is two of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace {
    pub constraint: usize,
    pub sign: f64,
}

impl LinearConstraints {
    /// None where a constraint has no value.
    pub fn at<R: Real>(evaluator: &mut Evaluator<R>, theta: &[f64]) -> Option<Self> {
        let boundary = &evaluator.problem().boundary;
        let count = boundary.len();
        let mut linear = Self {
            excess: DVector::zeros(count),
            normals: DMatrix::zeros(theta.len(), count),
            scales: DVector::repeat(count, 1.0),
            is_equality: boundary.iter().map(|piece| piece.equality).collect(),
        };
        let theta: Vec<R> = inexact(theta);
        for index in 0..count {
            let (excess, normal) = evaluator.piece(index, &theta);
            let scale = length(normal);
            if scale.is_normal() {
                linear.scales[index] = scale;
                for (unit, slope) in linear.normals.column_mut(index).iter_mut().zip(normal) {
                    *unit = slope.value() / scale;
                }
            }
            linear.excess[index] = excess.value() / linear.scales[index];
            if !linear.excess[index].is_finite() {
                return None;
            }
        }
        Some(linear)
    }

    pub fn count(&self) -> usize {
        self.is_equality.len()
    }

    /// How far constraint `index` is from being kept.
    pub fn violation(&self, index: usize) -> f64 {
        let excess = self.excess[index];
        if self.is_equality[index] { excess.abs() } else { excess.max(0.0) }
    }

    pub fn worst_violation(&self) -> f64 {
        (0..self.count()).map(|index| self.violation(index)).fold(0.0, f64::max)
    }

    /// The half-spaces that make up these `constraints`.
    pub fn half_spaces(&self, constraints: impl Iterator<Item = usize>) -> Vec<HalfSpace> {
        let mut half_spaces = Vec::new();
        for constraint in constraints {
            half_spaces.push(HalfSpace { constraint, sign: 1.0 });
            if self.is_equality[constraint] {
                half_spaces.push(HalfSpace { constraint, sign: -1.0 });
            }
        }
        half_spaces
    }

    /// Each constraint's multiplier, from the `weights` of its half-spaces.
    pub fn multipliers(&self, half_spaces: &[HalfSpace], weights: &DVector<f64>) -> DVector<f64> {
        let mut multipliers = DVector::zeros(self.count());
        for (half, weight) in half_spaces.iter().zip(weights) {
            multipliers[half.constraint] += half.sign * weight;
        }
        multipliers
    }

    /// The normals of the equalities, and of the inequalities that have a multiplier.
    pub fn binding_normals(&self, multipliers: &DVector<f64>) -> DMatrix<f64> {
        let binds = |index: &usize| self.is_equality[*index] || multipliers[*index] != 0.0;
        let binding: Vec<usize> = (0..self.count()).filter(binds).collect();
        self.normals.select_columns(&binding)
    }
}

/// An orthonormal basis, in columns, of the directions at right angles to every column of `normals`.
pub fn tangents(normals: &DMatrix<f64>) -> DMatrix<f64> {
    const ZERO_EIGENVALUE: f64 = 1e-10;
    // They span the null space of NNᵀ.
    let eigen = (normals * normals.transpose()).symmetric_eigen();
    let free: Vec<usize> =
        (0..normals.nrows()).filter(|index| eigen.eigenvalues[*index] < ZERO_EIGENVALUE).collect();
    eigen.eigenvectors.select_columns(&free)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn an_excess_is_a_distance_however_its_constraint_is_scaled() {
        let plan = &scene("function=x^2+y^2 subject-to=30x+40y<=0").plans[0];
        let linear = LinearConstraints::at(&mut Evaluator::<f64>::new(&plan.problem), &[3.0, 4.0]).unwrap();
        assert_eq!(linear.worst_violation(), 5.0);
    }

    #[test]
    fn a_normal_given_twice_takes_away_one_direction() {
        let normals = DMatrix::from_column_slice(3, 2, &[1.0, 0.0, 0.0, -1.0, 0.0, 0.0]);
        let basis = tangents(&normals);
        assert_eq!(basis.ncols(), 2);
        assert!(normals.tr_mul(&basis).amax() < 1e-12);
    }
}
