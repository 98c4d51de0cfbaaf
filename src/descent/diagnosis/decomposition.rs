//! A symmetric matrix taken apart in a way that no parameter's unit can upset.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn, SymmetricEigen};

/// Once the diagonal is 1, a curvature below this cannot be told from rounding.
const LEVEL: f64 = 1e-12;

/// The factors of S·H·S, where the diagonal matrix S gives H a diagonal of ones.
pub struct Decomposition {
    /// The diagonal of S.
    scaling: DVector<f64>,
    factors: Factors,
}

enum Factors {
    /// Positive in every direction, which is the usual case and much the cheaper.
    Positive(Cholesky<f64, Dyn>),
    General(SymmetricEigen<f64, Dyn>),
}

/// How many directions curve which way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bends {
    pub up: usize,
    pub down: usize,
    pub level: usize,
}

impl Decomposition {
    pub fn of(matrix: &DMatrix<f64>) -> Self {
        let scaling =
            matrix.diagonal().map(|entry| if entry.is_normal() { entry.abs().powf(-0.5) } else { 1.0 });
        let scaled = matrix.map_with_location(|row, column, entry| entry * scaling[row] * scaling[column]);
        let factors = match scaled.clone().cholesky() {
            Some(factor) if factor.l_dirty().diagonal().iter().all(|root| root * root > LEVEL) => {
                Factors::Positive(factor)
            }
            _ => Factors::General(scaled.symmetric_eigen()),
        };
        Self { scaling, factors }
    }

    pub fn bends(&self) -> Bends {
        let size = self.scaling.len();
        let Factors::General(eigen) = &self.factors else { return Bends { up: size, down: 0, level: 0 } };
        let up = eigen.eigenvalues.iter().filter(|value| **value > LEVEL).count();
        let down = eigen.eigenvalues.iter().filter(|value| **value < -LEVEL).count();
        Bends { up, down, level: size - up - down }
    }

    /// H⁻¹·`right`, leaving out the level directions.
    pub fn solve(&self, right: &DVector<f64>) -> DVector<f64> {
        self.apply(right, |curvature| if curvature.abs() > LEVEL { 1.0 / curvature } else { 0.0 })
    }

    /// As `solve`, with every curvature taken as positive.
    pub fn solve_unsigned(&self, right: &DVector<f64>) -> DVector<f64> {
        self.apply(right, |curvature| if curvature.abs() > LEVEL { 1.0 / curvature.abs() } else { 0.0 })
    }

    /// The direction in which `gradient` points along level ground. Zero if there is no such ground.
    pub fn level_part(&self, gradient: &DVector<f64>) -> DVector<f64> {
        if self.bends().level == 0 {
            return DVector::zeros(gradient.len());
        }
        self.apply(gradient, |curvature| f64::from(curvature.abs() <= LEVEL))
    }

    /// f(H)·`right`, where f acts on each eigenvalue. The positive case is only ever asked for the inverse.
    fn apply(&self, right: &DVector<f64>, f: impl Fn(f64) -> f64) -> DVector<f64> {
        let right = right.component_mul(&self.scaling);
        let result = match &self.factors {
            Factors::Positive(factor) => factor.solve(&right),
            Factors::General(SymmetricEigen { eigenvalues, eigenvectors }) => {
                eigenvectors * eigenvectors.tr_mul(&right).component_mul(&eigenvalues.map(f))
            }
        };
        result.component_mul(&self.scaling)
    }

    /// Directions, in columns, along each of which the curvature is 1 or −1. Level ones are zero.
    pub fn unit_directions(&self) -> DMatrix<f64> {
        let size = self.scaling.len();
        let mut directions = DMatrix::identity(size, size);
        match &self.factors {
            Factors::Positive(factor) => {
                factor.l_dirty().tr_solve_lower_triangular_unchecked_mut(&mut directions);
            }
            Factors::General(eigen) => {
                for (index, curvature) in eigen.eigenvalues.iter().enumerate() {
                    let length = if curvature.abs() > LEVEL { curvature.abs().powf(-0.5) } else { 0.0 };
                    directions.set_column(index, &(eigen.eigenvectors.column(index) * length));
                }
            }
        }
        directions.map_with_location(|row, _, entry| entry * self.scaling[row])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_do_not_hide_a_direction() {
        let decomposition = Decomposition::of(&DMatrix::from_row_slice(2, 2, &[1e-30, 0.0, 0.0, 1e30]));
        assert_eq!(decomposition.bends(), Bends { up: 2, down: 0, level: 0 });
        let solution = decomposition.solve(&DVector::from(vec![2e-30, 3e30]));
        assert!((solution - DVector::from(vec![2.0, 3.0])).amax() < 1e-12);
    }

    #[test]
    fn a_slope_along_level_ground_is_found() {
        let decomposition = Decomposition::of(&DMatrix::from_row_slice(2, 2, &[1.0, 1.0, 1.0, 1.0]));
        let along = decomposition.level_part(&DVector::from(vec![1.0, 0.0]));
        assert!((along - DVector::from(vec![0.5, -0.5])).amax() < 1e-12);
    }
}
