//! The second derivatives of a model's loss on data.

use super::{Fit, Share, kernel, modelled};
use crate::data::Rows;
use crate::real::Real;
use crate::sync::locked;

impl Fit {
    /// Adds Σ ℓ″·∇h∇hᵀ + ℓ′·∇²h over `rows`.
    pub(super) fn add_row_hessians<R: Real>(&self, delta: R, theta: &[R], rows: Rows, hessian: &mut [R]) {
        for (x, y) in rows.iter() {
            let Share { prediction, slope, partials, .. } = self.share(delta, theta, x, y);
            let curvature = self.loss.curvature(prediction, R::of(y), delta);
            for (line, a) in hessian.chunks_mut(theta.len()).zip(&partials) {
                line.iter_mut().zip(&partials).for_each(|(entry, b)| *entry = *entry + curvature * *a * *b);
            }
            if let Some(model) = self.derivatives().filter(|_| !self.is_linear_in_parameters()) {
                model.add_hessian(&self.inputs(theta, x), slope, hessian);
            }
        }
    }

    /// The Hessian of the summed loss.
    pub(super) fn summed_hessian(&self, delta: f64, theta: &[f64], rows: Rows) -> Vec<f64> {
        if !self.is_all(rows) {
            return self.work_out_hessian(delta, theta, rows);
        }
        let place = [&[delta], theta].concat();
        let known =
            locked(&self.hessians).iter().find(|[at, _]| *at == place).map(|[_, known]| known.clone());
        known.unwrap_or_else(|| {
            let (hessian, mut latest) = (self.work_out_hessian(delta, theta, rows), locked(&self.hessians));
            latest.truncate(2);
            latest.insert(0, [place, hessian.clone()]);
            hessian
        })
    }

    fn is_all(&self, rows: Rows) -> bool {
        std::ptr::eq(rows.y, self.data.rows().y)
    }

    fn work_out_hessian(&self, delta: f64, theta: &[f64], rows: Rows) -> Vec<f64> {
        let most = self.loss.most_curvature();
        if let Some(model) = self.derivatives() {
            self.symmetric(theta.len(), rows, |rows, matrix| {
                modelled::hessian(model, self.loss, delta, theta, rows, matrix)
            })
        } else if most == 0.0 {
            vec![0.0; theta.len().pow(2)]
        } else if self.loss.is_squared() && self.is_all(rows) {
            self.gram().iter().map(|entry| most * entry).collect()
        } else {
            self.symmetric(theta.len(), rows, |rows, matrix| {
                kernel::outer_products(theta, rows, |p, y| self.loss.curvature(p, y, delta), matrix)
            })
        }
    }

    /// XᵀX of a linear model, with a column of ones for the intercept.
    pub fn gram(&self) -> &[f64] {
        // Computed outside the lock: a thread that waits in rayon may pick up work that asks again.
        self.gram.get().unwrap_or_else(|| {
            let origin = vec![0.0; self.data.width() + usize::from(self.has_intercept())];
            let gram = self.symmetric(origin.len(), self.data.rows(), |rows, matrix| {
                kernel::outer_products(&origin, rows, |_, _| 1.0, matrix)
            });
            self.gram.get_or_init(|| gram)
        })
    }

    /// A sum over rows, of which `add` works out the lower triangle.
    fn symmetric(&self, size: usize, rows: Rows, add: impl Fn(Rows, &mut [f64]) + Sync) -> Vec<f64> {
        let mut matrix = vec![0.0; size * size];
        kernel::summed(rows, self.cost_of_row() * size as f64, &mut matrix, |rows, matrix| {
            add(rows, matrix);
            0.0
        });
        for row in 0..size {
            (0..row).for_each(|column| matrix[column * size + row] = matrix[row * size + column]);
        }
        matrix
    }
}
