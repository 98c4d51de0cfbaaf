//! A model, its data and a loss.

use super::hessian::KnownHessians;
use super::{AnyModel, Contribution, LinearModel, Loss, Network, Terms, kernel};
use crate::data::{Dataset, Rows};
use crate::message::Result;
use crate::real::{Real, Traced};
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

    /// A linear softmax model is one too.
    pub fn network(&self) -> Option<&Network> {
        if let AnyModel::Network(network) = &self.model { Some(network) } else { None }
    }

    /// Whether the model adds a constant to the weighted features.
    pub fn has_intercept(&self) -> bool {
        matches!(self.model, AnyModel::Linear(LinearModel { has_intercept: true, .. }))
            || self.network().is_some_and(|network| !network.layers()[0].biases().is_empty())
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
        let cost = self.cost_of_row();
        let work = |rows: Rows, gradient: &mut [f64]| {
            self.model.summed_loss(self.loss, delta, theta, rows, gradient)
        };
        let total = if self.network().is_some() {
            kernel::summed_in_chunks(kernel::rows_in_chunk(cost), rows, cost, gradient, work)
        } else {
            kernel::summed(rows, cost, gradient, work)
        };
        let divisor = self.loss.divisor(rows.len());
        if divisor == 1.0 {
            return total;
        }
        for entry in gradient {
            *entry /= divisor;
        }
        total / divisor
    }

    /// The loss on the rows that are held out, with nothing added for the weights.
    pub fn holdout_loss(&self, delta: f64, theta: &[f64]) -> Option<f64> {
        Some(self.evaluate(delta, theta, self.data.held_out()?.rows(), &mut []))
    }

    /// What row `row` of the data adds to the loss and the gradient. None for a network.
    pub fn contribution(&self, delta: Traced, theta: ArrayView1<Traced>, row: usize) -> Option<Contribution> {
        let model = self.model.differentiated()?;
        Some(Contribution::of(model, self.loss, delta, theta, self.data.x().row(row), self.data.y()[row]))
    }

    /// The model's outputs for each row of `x`, as rows × outputs.
    pub fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
        self.model.predict(theta, x)
    }

    /// The loss of a model that ignores the features: it predicts the mean, or for a classifier 0.
    pub fn loss_of_a_constant(&self, delta: f64) -> f64 {
        if let (Loss::Softmax, Some(classes)) = (self.loss, &self.data.classes) {
            return (classes.len() as f64).ln();
        }
        let constant = if self.loss.classifies() { 0.0 } else { self.data.target_moments().mean };
        let total: f64 = self.data.y().iter().map(|y| self.loss.of_row(constant, *y, delta).value).sum();
        total / self.loss.divisor(self.data.len())
    }

    /// Adding the same to every class's output changes no softmax, so the Hessian has no curvature that way,
    /// and no inverse. This gives it some. The gradient has no part that way, so Newton's step stays the same.
    pub fn pin_common_shifts<R: Real>(&self, terms: &Terms, hessian: &mut Array2<R>) {
        let (Loss::Softmax, Some(network)) = (self.loss, self.network()) else { return };
        let layer = network.last_layer();
        let mut shifts: Vec<Vec<usize>> = vec![layer.biases().collect()];
        if terms.l2.value() == 0.0 {
            let of_input = |input: usize| (0..layer.units).map(|unit| layer.weight(unit, input)).collect();
            shifts.extend((0..layer.inputs).map(of_input));
        }
        for together in shifts {
            let curvature = together.iter().fold(R::of(0.0), |sum, place| sum + hessian[[*place, *place]]);
            for &row in &together {
                for &column in &together {
                    hessian[[row, column]] = hessian[[row, column]] + curvature;
                }
            }
        }
    }

    /// The targets' squares, summed as the loss is.
    pub fn size_of_targets(&self) -> f64 {
        self.data.target_moments().mean_square() * self.data.len() as f64 / self.loss.divisor(self.data.len())
    }
}
