//! The design matrix of a model that is linear in its parameters, for solving least squares directly.
//! A column far from zero, such as a Unix time, loses its digits in XᵀX, so such data is centred first.

use super::hessian::mirrored;
use super::{AnyModel, Fit, kernel};
use crate::data::{Moments, Rows};
use ndarray::{Array1, Array2, ArrayView1};

/// A column whose mean is within so many standard deviations of zero needs no centring.
const MAX_DEVIATIONS_FROM_ZERO: f64 = 100.0;
const ROWS_SHIFTED_AT_ONCE: usize = 4 * kernel::BLOCK;

/// The fit as X·φ ≈ y. Each row of X is ∂h/∂θ, and y is the target less what h is at θ = 0.
pub struct Design<'a> {
    fit: &'a Fit,
    size: usize,
    /// None where the data can be used as it lies.
    centring: Option<Centring>,
}

struct Centring {
    /// What is taken from each column.
    shifts: Vec<f64>,
    target_shift: f64,
    /// The column that makes up for the shifts. Without one, they are all zero.
    constant: Option<ConstantColumn>,
}

#[derive(Clone, Copy)]
struct ConstantColumn {
    index: usize,
    value: f64,
}

/// Some rows of the design, row by row.
struct ShiftedRows {
    x: Vec<f64>,
    y: Vec<f64>,
}

/// θ = transform·φ + origin, from the design's own parameters φ to the model's.
pub struct ParameterMap {
    pub transform: Array2<f64>,
    pub origin: Array1<f64>,
}

impl Centring {
    fn with_no_shifts(size: usize) -> Self {
        Self { shifts: vec![0.0; size], target_shift: 0.0, constant: None }
    }

    /// None where it is not needed, or there is no intercept to make up for it.
    fn of_linear_model(fit: &Fit, size: usize) -> Option<Self> {
        let is_near_zero =
            |column: &Moments| column.mean.abs() <= MAX_DEVIATIONS_FROM_ZERO * column.deviation;
        if !fit.has_intercept() || fit.data.moments().iter().all(is_near_zero) {
            return None;
        }
        let mut shifts: Vec<f64> = fit.data.feature_moments().iter().map(|column| column.mean).collect();
        shifts.push(0.0);
        let intercept = ConstantColumn { index: size - 1, value: 1.0 };
        Some(Self { shifts, target_shift: fit.data.target_moments().mean, constant: Some(intercept) })
    }

    /// A formula's columns are known only by working them out.
    fn of_formula(fit: &Fit, size: usize) -> Self {
        let unshifted = Design { fit, size, centring: Some(Self::with_no_shifts(size)) };
        let all = fit.data.rows();
        let ShiftedRows { x, y } = unshifted.shifted(all.part(0, 1));
        // The target counts as one more column.
        let first_row = [x, y].concat();

        // Differences from the first row are summed, so that those of a constant column are exactly zero.
        let mut sums = vec![0.0; 2 * first_row.len()];
        unshifted.sum(&mut sums, |rows, sums| {
            let (differences, distances) = sums.split_at_mut(first_row.len());
            for (x, y) in rows.iter() {
                for (column, value) in x.iter().chain([&y]).enumerate() {
                    let difference = value - first_row[column];
                    differences[column] += difference;
                    distances[column] += difference.abs();
                }
            }
            0.0
        });
        let (differences, distances) = sums.split_at(first_row.len());

        let is_constant = |column: &usize| distances[*column] == 0.0 && first_row[*column] != 0.0;
        let Some(index) = (0..size).rfind(is_constant) else { return Self::with_no_shifts(size) };
        let mean = |column: usize| first_row[column] + differences[column] / all.len() as f64;
        let mut shifts: Vec<f64> = (0..size).map(mean).collect();
        shifts[index] = 0.0;
        Self {
            shifts,
            target_shift: mean(size),
            constant: Some(ConstantColumn { index, value: first_row[index] }),
        }
    }
}

impl<'a> Design<'a> {
    /// `size` is the number of parameters.
    pub fn new(fit: &'a Fit, size: usize) -> Self {
        let centring = match fit.model {
            AnyModel::Linear(_) => Centring::of_linear_model(fit, size),
            AnyModel::Formula(_) => Some(Centring::of_formula(fit, size)),
            // Under a squared loss it has hidden layers, and so no design.
            AnyModel::Network(_) => None,
        };
        Self { fit, size, centring }
    }

    pub fn parameter_map(&self) -> ParameterMap {
        let mut transform = Array2::eye(self.size);
        let mut origin = Array1::zeros(self.size);
        if let Some(Centring { shifts, target_shift, constant: Some(constant) }) = &self.centring {
            for (column, shift) in shifts.iter().enumerate() {
                transform[[constant.index, column]] -= shift / constant.value;
            }
            origin[constant.index] = target_shift / constant.value;
        }
        ParameterMap { transform, origin }
    }

    /// The loss's Hessian in φ, a multiple of XᵀX.
    pub fn hessian(&self) -> Array2<f64> {
        self.gram() * (self.fit.loss.max_curvature() / self.divisor())
    }

    pub fn loss_and_gradient(&self, phi: ArrayView1<f64>) -> (f64, Array1<f64>) {
        const UNUSED_DELTA: f64 = 1.0;
        let phi = phi.to_vec();
        let mut gradient = vec![0.0; self.size];
        let loss = self.sum(&mut gradient, |rows, gradient| {
            kernel::linear(self.fit.loss, UNUSED_DELTA, &phi, rows, gradient)
        });
        (loss / self.divisor(), Array1::from(gradient) / self.divisor())
    }

    /// XᵀX
    fn gram(&self) -> Array2<f64> {
        if let AnyModel::Linear(model) = self.fit.model
            && self.centring.is_none()
        {
            return self.fit.gram(model).to_owned();
        }
        let origin = vec![0.0; self.size];
        let mut lower = vec![0.0; self.size * self.size];
        self.sum(&mut lower, |rows, matrix| {
            kernel::outer_products(&origin, rows, |_, _| 1.0, matrix);
            0.0
        });
        mirrored(&lower, self.size)
    }

    /// Adds up `work` over the design's rows.
    fn sum(&self, vector: &mut [f64], work: impl Fn(Rows, &mut [f64]) -> f64 + Sync) -> f64 {
        kernel::summed(self.fit.data.rows(), self.fit.cost_of_row(), vector, |rows, vector| {
            if self.centring.is_none() {
                return work(rows, vector);
            }
            let mut total = 0.0;
            for block in rows.blocks(ROWS_SHIFTED_AT_ONCE) {
                let ShiftedRows { x, y } = self.shifted(block);
                total += work(Rows { x: &x, y: &y, width: self.width() }, vector);
            }
            total
        })
    }

    /// The design's rows for these rows of the data.
    fn shifted(&self, rows: Rows) -> ShiftedRows {
        let mut y = rows.y.to_vec();
        let mut x = match &self.fit.model {
            AnyModel::Linear(_) | AnyModel::Network(_) => rows.x.to_vec(),
            AnyModel::Formula(model) => {
                let tape = &model.derivatives.slopes;
                let mut registers = tape.registers();
                let mut inputs = vec![0.0; self.size + rows.width];
                let mut x = vec![0.0; rows.len() * self.size];
                for (row, partials) in x.chunks_exact_mut(self.size).enumerate() {
                    inputs[self.size..].copy_from_slice(rows.features(row));
                    y[row] -= tape.all_at(&inputs, &mut registers, partials);
                }
                x
            }
        };
        if let Some(centring) = &self.centring {
            for (partials, target) in x.chunks_exact_mut(self.width()).zip(&mut y) {
                for (value, shift) in partials.iter_mut().zip(&centring.shifts) {
                    *value -= shift;
                }
                *target -= centring.target_shift;
            }
        }
        ShiftedRows { x, y }
    }

    /// The columns that are stored. The kernels add a linear model's column of ones themselves.
    fn width(&self) -> usize {
        if self.fit.is_linear() { self.fit.data.width() } else { self.size }
    }

    fn divisor(&self) -> f64 {
        self.fit.loss.divisor(self.fit.data.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;
    use ndarray::array;

    #[test]
    fn a_column_far_from_zero_is_centred_in_a_line_and_in_a_formula() {
        for model in ["", "model=a*x+b"] {
            let scene = scene(&format!("points='999,1; 1001,3' loss=half-sse {model}"));
            let design = Design::new(scene.plans[0].problem.fit().unwrap(), 2);
            assert_eq!(design.hessian(), array![[2.0, 0.0], [0.0, 2.0]]);
            let map = design.parameter_map();
            assert_eq!(map.transform, array![[1.0, 0.0], [-1000.0, 1.0]]);
            assert_eq!(map.origin, array![0.0, 2.0]);
        }
    }
}
