//! Models: what turns a row's features into outputs, h(x; θ). Each knows its own derivatives.

mod formula;
mod linear;

use super::{Loss, Network};
use crate::data::Rows;
use crate::real::Traced;
pub use formula::FormulaModel;
pub use linear::LinearModel;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use std::ops::Deref;

/// A function of the parameters θ and a row's features x, with any number of outputs.
pub trait Model: Send + Sync {
    /// The outputs for each row of `x`, as rows × outputs.
    fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64>;

    fn is_linear_in_parameters(&self) -> bool;

    /// Whether it is free of kinks and jumps.
    fn is_smooth(&self) -> bool;

    /// Roughly the nanoseconds that one row's outputs and derivatives take.
    fn cost_of_row(&self) -> f64;

    /// Whether a value that is not finite comes from being too large, as opposed to a pole.
    fn overflows(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> bool;

    /// The loss summed over `rows`. Adds its gradient to `gradient`, unless that is empty.
    fn summed_loss(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64;

    /// Adds the Hessian of that sum to `matrix`, row by row. Only its lower triangle is read.
    fn add_summed_hessian(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]);
}

/// A model of one output whose derivatives are written down, as the worked step shows them.
pub trait Differentiated {
    /// The output for one row, and its first derivatives.
    fn linearise(&self, theta: ArrayView1<Traced>, x: ArrayView1<f64>) -> Linearisation;

    /// Adds weight·∇²h for one row to `hessian`.
    fn add_curvature(
        &self,
        theta: ArrayView1<Traced>,
        x: ArrayView1<f64>,
        weight: Traced,
        hessian: &mut Array2<Traced>,
    );
}

/// A model to first order at one row.
pub struct Linearisation {
    pub output: Traced,
    /// ∂h/∂θ
    pub partials: Array1<Traced>,
}

/// One of the models that a user can choose. It is used as a [`Model`], and matched only where the kinds
/// are described differently or allow a shortcut.
#[derive(Debug)]
pub enum AnyModel {
    Linear(LinearModel),
    Formula(Box<FormulaModel>),
    Network(Network),
}

impl AnyModel {
    /// None for a network, whose derivatives come from backpropagation.
    pub fn differentiated(&self) -> Option<&dyn Differentiated> {
        match self {
            Self::Linear(model) => Some(model),
            Self::Formula(model) => Some(model.as_ref()),
            Self::Network(_) => None,
        }
    }
}

impl Deref for AnyModel {
    type Target = dyn Model;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Linear(model) => model,
            Self::Formula(model) => model.as_ref(),
            Self::Network(network) => network,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;
    use crate::objective::contribution::{add_hessians, summed_loss_and_gradient};
    use crate::real::Real;
    use ndarray::aview1;

    fn inexact(theta: &[f64]) -> Array1<Traced> {
        theta.iter().copied().map(Traced::inexact).collect()
    }

    fn models() -> [AnyModel; 2] {
        let inputs = ["a", "b", "c", "u", "v"].map(String::from);
        let formula = Formula::parse("a*tanh(b*u) + c*v", &[]).unwrap().over(&inputs).unwrap();
        [
            AnyModel::Linear(LinearModel { features: 2, has_intercept: true }),
            AnyModel::Formula(Box::new(FormulaModel::new(&formula, 3))),
        ]
    }

    const THETA: [f64; 3] = [0.5, -1.5, 0.25];
    const ROWS: Rows = Rows {
        x: &[1.0, 2.0, -0.5, 0.3, 2.0, -1.0, 0.1, 0.2, -3.0, 1.0],
        y: &[1.0, -1.0, 1.0, 1.0, -1.0],
        width: 2,
    };

    fn assert_close(found: f64, expected: f64, what: &str) {
        assert!(
            (found - expected).abs() <= 1e-13 * expected.abs().max(1.0),
            "{what}: {found} for {expected}"
        );
    }

    #[test]
    fn predictions_agree_with_the_linearisation() {
        for model in models() {
            let predictions = model.predict(aview1(&THETA), ROWS.x_view());
            assert_eq!(predictions.dim(), (5, 1));
            for (x, prediction) in ROWS.x_view().rows().into_iter().zip(predictions.rows()) {
                let output = model.differentiated().unwrap().linearise(inexact(&THETA).view(), x).output;
                assert_close(prediction[0], output.value(), "prediction");
            }
        }
    }

    #[test]
    fn the_fast_gradient_agrees_with_the_definition() {
        for model in models() {
            for &loss in Loss::ALL {
                let mut gradient = [0.0; 3];
                let total = model.summed_loss(loss, 1.0, &THETA, ROWS, &mut gradient);
                let (expected, slopes) = summed_loss_and_gradient(
                    model.differentiated().unwrap(),
                    loss,
                    Traced::ONE,
                    inexact(&THETA).view(),
                    ROWS,
                );
                assert_close(total, expected.value(), loss.name());
                for (found, expected) in gradient.into_iter().zip(slopes) {
                    assert_close(found, expected.value(), loss.name());
                }
            }
        }
    }

    #[test]
    fn the_fast_hessian_agrees_with_the_definition() {
        for model in models() {
            for &loss in Loss::ALL {
                let mut matrix = [0.0; 9];
                model.add_summed_hessian(loss, 1.0, &THETA, ROWS, &mut matrix);
                let mut expected = Array2::from_elem((3, 3), Traced::ZERO);
                add_hessians(
                    model.differentiated().unwrap(),
                    loss,
                    Traced::ONE,
                    inexact(&THETA).view(),
                    ROWS,
                    &mut expected,
                );
                for row in 0..3 {
                    for column in 0..=row {
                        assert_close(matrix[3 * row + column], expected[[row, column]].value(), loss.name());
                    }
                }
            }
        }
    }
}
