//! The design matrix of a model that is linear in its parameters, for solving least squares directly.
//! A column far from zero, such as a Unix time, loses its digits in XᵀX, so such data is centred first.

use super::hessian::mirrored;
use super::{AnyModel, Fit, kernel};
use crate::data::{Moments, Rows};
use ndarray::{Array1, Array2, ArrayView1};

pub struct Design<'a> {
    fit: &'a Fit,
    size: usize,
    /// None where the data can be used as it lies.
    centring: Option<Centring>,
}

struct Centring {
    /// What is taken from each column, and last from the target.
    shifts: Vec<f64>,
    /// The column of one constant that makes up for the shifts, and its value.
    constant: Option<(usize, f64)>,
}

impl<'a> Design<'a> {
    pub fn new(fit: &'a Fit, size: usize) -> Self {
        let is_near_zero = |column: &Moments| column.mean.abs() <= 100.0 * column.deviation;
        let mut design = Self { fit, size, centring: None };
        if !fit.is_linear() {
            design.centring = Some(Centring { shifts: vec![0.0; size + 1], constant: None });
            design.centring = Some(design.centring_on_means());
        } else if fit.has_intercept() && !fit.data.moments().iter().all(is_near_zero) {
            let means = fit.data.feature_moments().iter().map(|column| column.mean);
            let shifts = means.chain([0.0, fit.data.target_moments().mean]).collect();
            design.centring = Some(Centring { shifts, constant: Some((size - 1, 1.0)) });
        }
        design
    }

    /// For a model that is a formula, whose columns are known only by working them out.
    fn centring_on_means(&self) -> Centring {
        let all = self.fit.data.rows();
        let (first_x, first_y) = self.shifted(all.part(0, 1));
        let first = [first_x, first_y].concat();
        // Summed as differences from the first row, and then their sizes, so that a constant is exactly one.
        let mut sums = vec![0.0; 2 * first.len()];
        self.sum(&mut sums, |rows, sums| {
            for (x, y) in rows.iter() {
                for ((value, first), sum) in x.iter().chain([&y]).zip(&first).zip(sums.as_chunks_mut::<2>().0)
                {
                    sum[0] += value - first;
                    sum[1] += (value - first).abs();
                }
            }
            0.0
        });
        let constant = (0..self.size).rfind(|column| sums[2 * column + 1] == 0.0 && first[*column] != 0.0);
        let shift = |column: usize| match constant {
            Some(constant) if constant != column => first[column] + sums[2 * column] / all.len() as f64,
            _ => 0.0,
        };
        Centring {
            shifts: (0..=self.size).map(shift).collect(),
            constant: constant.map(|column| (column, first[column])),
        }
    }

    /// Each row's ∂h/∂θ, and its target less what h is at θ = 0; both less their shifts.
    fn shifted(&self, rows: Rows) -> (Vec<f64>, Vec<f64>) {
        let mut y = rows.y.to_vec();
        let mut x = match &self.fit.model {
            AnyModel::Linear(_) => rows.x.to_vec(),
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
        if let Some(Centring { shifts, .. }) = &self.centring {
            for (partials, target) in x.chunks_exact_mut(self.width()).zip(&mut y) {
                for (value, shift) in partials.iter_mut().zip(shifts) {
                    *value -= shift;
                }
                *target -= shifts[self.size];
            }
        }
        (x, y)
    }

    /// The columns that are stored. The kernels add a linear model's column of ones themselves.
    fn width(&self) -> usize {
        if self.fit.is_linear() { self.fit.data.width() } else { self.size }
    }

    /// Adds up `work` over the design's rows.
    fn sum(&self, vector: &mut [f64], work: impl Fn(Rows, &mut [f64]) -> f64 + Sync) -> f64 {
        kernel::summed(self.fit.data.rows(), self.fit.cost_of_row(), vector, |rows, vector| {
            if self.centring.is_none() {
                return work(rows, vector);
            }
            let of_block = |block: Rows| {
                let (x, y) = self.shifted(block);
                work(Rows { x: &x, y: &y, width: self.width() }, vector)
            };
            rows.blocks(4 * kernel::BLOCK).map(of_block).sum()
        })
    }

    /// T and θ₀, where the model's parameters are T·φ + θ₀ for the design's own φ.
    pub fn to_parameters(&self) -> (Array2<f64>, Array1<f64>) {
        let mut transform = Array2::eye(self.size);
        let mut origin = Array1::zeros(self.size);
        if let Some(Centring { shifts, constant: Some((constant, value)) }) = &self.centring {
            for column in 0..self.size {
                transform[[*constant, column]] -= shifts[column] / value;
            }
            origin[*constant] = shifts[self.size] / value;
        }
        (transform, origin)
    }

    pub fn hessian(&self) -> Array2<f64> {
        self.gram() * (self.fit.loss.max_curvature() / self.divisor())
    }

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

    pub fn loss_and_gradient(&self, phi: ArrayView1<f64>) -> (f64, Array1<f64>) {
        let phi = phi.to_vec();
        let mut gradient = vec![0.0; self.size];
        let loss = self
            .sum(&mut gradient, |rows, gradient| kernel::linear(self.fit.loss, 1.0, &phi, rows, gradient));
        (loss / self.divisor(), Array1::from(gradient) / self.divisor())
    }

    fn divisor(&self) -> f64 {
        self.fit.loss.divisor(self.fit.data.len())
    }
}
