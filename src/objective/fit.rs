//! A model, its data and a loss.

use super::hessian::KnownHessians;
use super::{AnyModel, Contribution, LinearModel, Loss, kernel};
use crate::data::{Dataset, Rows};
use crate::message::Result;
use crate::real::Traced;
use ndarray::{Array2, ArrayView1, ArrayView2};
use std::sync::Arc;

/// The objective of fitting `model` to `data` under `loss`.
#[derive(Debug)]
pub struct Fit {
    pub data: Arc<Dataset>,
    pub model: AnyModel,
    pub loss: Loss,
    pub(super) known: KnownHessians,
}

impl Fit {
    pub fn new(data: Arc<Dataset>, model: AnyModel, loss: Loss, parameters: usize) -> Result<Self> {
        Ok(Self { data, model, loss, known: KnownHessians::new(parameters)? })
    }

    /// Whether the model is w·x + b. A formula may be linear in its parameters without being this.
    pub fn is_linear(&self) -> bool {
        matches!(self.model, AnyModel::Linear(_))
    }

    pub fn has_intercept(&self) -> bool {
        matches!(self.model, AnyModel::Linear(LinearModel { has_intercept: true, .. }))
    }

    pub fn is_linear_in_parameters(&self) -> bool {
        self.model.is_linear_in_parameters()
    }

    /// Whether the loss is known to be convex in θ.
    pub fn is_convex(&self) -> bool {
        self.is_linear_in_parameters() && self.loss.is_convex()
    }

    /// Whether neither the model nor the loss has a kink.
    pub fn is_smooth(&self) -> bool {
        self.loss.max_curvature() > 0.0 && self.model.is_smooth()
    }

    /// Roughly the nanoseconds that one row's loss and gradient take.
    pub fn cost_of_row(&self) -> f64 {
        self.model.cost_of_row() + self.loss.cost_of_row()
    }

    /// The loss on `rows`, and its gradient unless `gradient` is empty.
    #[inline(always)]
    pub(super) fn evaluate(&self, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        if let [y] = rows.y
            && self.is_linear()
        {
            return kernel::linear_row(self.loss, delta, theta, rows.x, *y, gradient);
        }
        let total = kernel::summed(rows, self.cost_of_row(), gradient, |rows, gradient| {
            self.model.summed_loss(self.loss, delta, theta, rows, gradient)
        });
        let divisor = self.loss.divisor(rows.len());
        if divisor == 1.0 {
            return total;
        }
        for entry in gradient {
            *entry /= divisor;
        }
        total / divisor
    }

    /// What row `row` of the data adds to the loss and the gradient.
    pub fn contribution(&self, delta: Traced, theta: ArrayView1<Traced>, row: usize) -> Contribution {
        Contribution::of(&*self.model, self.loss, delta, theta, self.data.x().row(row), self.data.y()[row])
    }

    /// The model's outputs for each row of `x`, as rows × outputs.
    pub fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
        self.model.predict(theta, x)
    }

    /// The loss of a model that ignores the features: it predicts the mean, or for a classifier 0.
    pub fn loss_of_a_constant(&self, delta: f64) -> f64 {
        let constant = if self.loss.classifies() { 0.0 } else { self.data.target_moments().mean };
        let total: f64 = self.data.y().iter().map(|y| self.loss.of_row(constant, *y, delta).value).sum();
        total / self.loss.divisor(self.data.len())
    }

    /// The targets' squares, summed as the loss is.
    pub fn size_of_targets(&self) -> f64 {
        self.data.target_moments().mean_square() * self.data.len() as f64 / self.loss.divisor(self.data.len())
    }
}
