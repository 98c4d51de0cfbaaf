//! The loss, the gradient and the Hessian by their definitions: one row at a time, with fractions kept.
//! The worked step shows these. The kernels give the same floats faster.

use super::model::{Differentiated, Linearisation};
use super::{Loss, RowLoss};
use crate::data::Rows;
use crate::real::{Real, Traced};
use ndarray::{Array1, Array2, ArrayView1};

/// One row's part in the loss and the gradient, before any mean is taken.
pub struct Contribution {
    pub output: Traced,
    pub loss: Traced,
    /// ∂ℓ/∂h
    slope: Traced,
    /// ∂h/∂θ
    partials: Array1<Traced>,
}

impl Contribution {
    pub fn of(
        model: &dyn Differentiated,
        loss: Loss,
        delta: Traced,
        theta: ArrayView1<Traced>,
        x: ArrayView1<f64>,
        y: f64,
    ) -> Self {
        let Linearisation { output, partials } = model.linearise(theta, x);
        let RowLoss { value, slope } = loss.of_row(output, Traced::of(y), delta);
        Self { output, loss: value, slope, partials }
    }

    /// The chain rule: ∂ℓ/∂θ = ∂ℓ/∂h·∂h/∂θ.
    pub fn gradient(&self) -> Array1<Traced> {
        self.partials.mapv(|partial| self.slope * partial)
    }

    /// Whether the row has no say in the step, as one beyond the margin has none under the hinge loss.
    pub fn is_idle(&self) -> bool {
        self.slope.value() == 0.0
    }
}

/// Σ ℓ and Σ ∇ℓ over `rows`.
pub fn summed_loss_and_gradient(
    model: &dyn Differentiated,
    loss: Loss,
    delta: Traced,
    theta: ArrayView1<Traced>,
    rows: Rows,
) -> (Traced, Array1<Traced>) {
    let mut total = Traced::ZERO;
    let mut gradient = Array1::from_elem(theta.len(), Traced::ZERO);
    for (x, y) in rows.iter() {
        let row = Contribution::of(model, loss, delta, theta, x.into(), y);
        total = total + row.loss;
        gradient = gradient + row.gradient();
    }
    (total, gradient)
}

/// Adds ℓ″·∇h∇hᵀ + ℓ′·∇²h for each of `rows` to `hessian`.
pub fn add_hessians(
    model: &dyn Differentiated,
    loss: Loss,
    delta: Traced,
    theta: ArrayView1<Traced>,
    rows: Rows,
    hessian: &mut Array2<Traced>,
) {
    for (x, y) in rows.iter() {
        let row = Contribution::of(model, loss, delta, theta, x.into(), y);
        let curvature = loss.curvature(row.output, Traced::of(y), delta);
        for ((i, j), entry) in hessian.indexed_iter_mut() {
            *entry = *entry + curvature * row.partials[i] * row.partials[j];
        }
        model.add_curvature(theta, x.into(), row.slope, hessian);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::objective::LinearModel;
    use ndarray::array;

    const LINE: LinearModel = LinearModel { features: 1, has_intercept: true };

    fn of_point(loss: Loss, x: f64, y: f64) -> Contribution {
        Contribution::of(
            &LINE,
            loss,
            Traced::ONE,
            array![0.5, 0.1].mapv(Traced::of).view(),
            array![x].view(),
            y,
        )
    }

    #[test]
    fn the_gradient_is_the_residual_times_the_features_in_fractions() {
        // h = 0.5·3 + 0.1 = 8/5, so the residual is −2/5.
        let gradient = of_point(Loss::HalfMse, 3.0, 2.0).gradient();
        let fractions: Vec<_> = gradient.iter().filter_map(|slope| slope.exact()).collect();
        assert_eq!(fractions, [(-6, 5).into(), (-2, 5).into()]);
    }

    #[test]
    fn only_a_row_beyond_the_margin_is_idle_under_the_hinge_loss() {
        assert!(of_point(Loss::Hinge, 3.0, 1.0).is_idle());
        assert!(!of_point(Loss::Hinge, 1.0, 1.0).is_idle());
    }
}
