//! The second derivatives of a model's loss on data, and a memory of the latest ones.

use super::{AnyModel, Fit, LinearModel, MAX_PARAMETERS, kernel};
use crate::data::Rows;
use crate::memory::Claim;
use crate::message::Result;
use crate::sync::locked;
use ndarray::{Array2, ArrayView2};
use std::sync::{Mutex, OnceLock};

const MAX_REMEMBERED: usize = 3;

/// Matrices over all the rows. The step, the worked step and the diagnosis all ask for the same ones.
#[derive(Debug)]
pub struct KnownHessians {
    gram: OnceLock<Array2<f64>>,
    /// Newest first.
    latest: Mutex<Vec<Remembered>>,
    _memory: Claim,
}

#[derive(Debug)]
struct Remembered {
    delta: f64,
    theta: Vec<f64>,
    hessian: Array2<f64>,
}

impl KnownHessians {
    pub fn new(parameters: usize) -> Result<Self> {
        let memory = Claim::new((MAX_REMEMBERED + 1) * bytes_of_hessian(parameters))?;
        Ok(Self { gram: OnceLock::new(), latest: Mutex::default(), _memory: memory })
    }

    fn recall(&self, delta: f64, theta: &[f64]) -> Option<Array2<f64>> {
        let latest = locked(&self.latest);
        let known = latest.iter().find(|known| known.delta == delta && known.theta == theta)?;
        Some(known.hessian.clone())
    }

    fn remember(&self, delta: f64, theta: &[f64], hessian: Array2<f64>) {
        let mut latest = locked(&self.latest);
        latest.truncate(MAX_REMEMBERED - 1);
        latest.insert(0, Remembered { delta, theta: theta.to_vec(), hessian });
    }
}

impl Fit {
    /// The Hessian of the summed loss.
    pub(super) fn summed_hessian(&self, delta: f64, theta: &[f64], rows: Rows) -> Array2<f64> {
        if !self.is_all_of_the_data(rows) {
            return self.compute_hessian(delta, theta, rows);
        }
        if let Some(known) = self.known.recall(delta, theta) {
            return known;
        }
        let hessian = self.compute_hessian(delta, theta, rows);
        self.known.remember(delta, theta, hessian.clone());
        hessian
    }

    fn is_all_of_the_data(&self, rows: Rows) -> bool {
        std::ptr::eq(rows.y, self.data.rows().y)
    }

    fn compute_hessian(&self, delta: f64, theta: &[f64], rows: Rows) -> Array2<f64> {
        let size = theta.len();
        // A linear model's Hessian is XᵀX, with each row weighed by the loss's curvature there.
        if let AnyModel::Linear(model) = self.model {
            let curvature = self.loss.max_curvature();
            if curvature == 0.0 {
                return Array2::zeros((size, size));
            }
            if self.loss.is_squared() && self.is_all_of_the_data(rows) {
                return curvature * &self.gram(model);
            }
        }
        self.symmetric_sum(size, rows, |rows, matrix| {
            self.model.add_summed_hessian(self.loss, delta, theta, rows, matrix);
        })
    }

    /// XᵀX, with a column of ones if the fit's `model` has an intercept.
    pub fn gram(&self, model: LinearModel) -> ArrayView2<'_, f64> {
        if let Some(known) = self.known.gram.get() {
            return known.view();
        }
        // Computed outside the lock: a thread that waits in rayon may pick up work that asks again.
        let origin = vec![0.0; model.parameter_count()];
        let gram = self.symmetric_sum(origin.len(), self.data.rows(), |rows, matrix| {
            kernel::outer_products(&origin, rows, |_, _| 1.0, matrix);
        });
        self.known.gram.get_or_init(|| gram).view()
    }

    /// A sum over rows, of which `add` works out the lower triangle.
    fn symmetric_sum(&self, size: usize, rows: Rows, add: impl Fn(Rows, &mut [f64]) + Sync) -> Array2<f64> {
        let mut lower = vec![0.0; size * size];
        kernel::summed(rows, self.cost_of_row() * size as f64, &mut lower, |rows, matrix| {
            add(rows, matrix);
            0.0
        });
        mirrored(&lower, size)
    }
}

/// Zero where there are too many parameters for one to be made.
pub fn bytes_of_hessian(parameters: usize) -> usize {
    if parameters > MAX_PARAMETERS { 0 } else { size_of::<f64>() * parameters * parameters }
}

/// The symmetric matrix whose lower triangle is that of `entries`, which lie row by row.
pub fn mirrored(entries: &[f64], size: usize) -> Array2<f64> {
    Array2::from_shape_fn((size, size), |(row, column)| entries[row.max(column) * size + row.min(column)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn the_upper_triangle_is_taken_from_the_lower() {
        assert_eq!(mirrored(&[1.0, 9.0, 2.0, 3.0], 2), array![[1.0, 2.0], [2.0, 3.0]]);
    }

    #[test]
    fn only_the_latest_few_are_remembered() {
        let known = KnownHessians::new(1).unwrap();
        for at in [0.0, 1.0, 2.0, 3.0] {
            known.remember(1.0, &[at], array![[at]]);
        }
        assert_eq!(known.recall(1.0, &[0.0]), None);
        assert_eq!(known.recall(1.0, &[1.0]), Some(array![[1.0]]));
        assert_eq!(known.recall(2.0, &[1.0]), None);
    }
}
