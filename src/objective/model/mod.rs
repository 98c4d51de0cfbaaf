//! Models: what turns a row's features into outputs, h(x; θ). Each knows its own derivatives.

mod formula;
mod linear;

use super::Loss;
use super::contribution::{add_hessians, summed_loss_and_gradient};
use crate::data::Rows;
use crate::real::{Real, Traced};
pub use formula::FormulaModel;
pub use linear::LinearModel;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use std::ops::Deref;

/// A function of the parameters θ and a row's features x, with any number of outputs.
///
/// The methods that have no default define the model. The last two work row by row unless a model has a
/// faster loop of its own.
pub trait Model: Send + Sync {
    fn output_count(&self) -> usize;

    /// The outputs for each row of `x`, as rows × outputs.
    fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64>;

    /// The outputs for one row, and their first derivatives.
    fn linearise(&self, theta: ArrayView1<Traced>, x: ArrayView1<f64>) -> Linearisation;

    /// Adds Σₖ weightₖ·∇²hₖ for one row to `hessian`.
    fn add_curvature(
        &self,
        theta: ArrayView1<Traced>,
        x: ArrayView1<f64>,
        weights: ArrayView1<Traced>,
        hessian: &mut Array2<Traced>,
    );

    fn is_linear_in_parameters(&self) -> bool;

    /// Whether it is free of kinks and jumps.
    fn is_smooth(&self) -> bool;

    /// Roughly the nanoseconds that one row's outputs and derivatives take.
    fn cost_of_row(&self) -> f64;

    /// Whether a value that is not finite comes from being too large, as opposed to a pole.
    fn overflows(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> bool;

    /// The loss summed over `rows`. Adds its gradient to `gradient`, unless that is empty.
    fn summed_loss(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        let (total, slopes) =
            summed_loss_and_gradient(self, loss, Traced::inexact(delta), inexact(theta).view(), rows);
        for (entry, slope) in gradient.iter_mut().zip(slopes) {
            *entry += slope.value();
        }
        total.value()
    }

    /// Adds the Hessian of that sum to `matrix`, row by row. Only its lower triangle is read.
    fn add_summed_hessian(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]) {
        let mut hessian = Array2::from_elem((theta.len(), theta.len()), Traced::ZERO);
        add_hessians(self, loss, Traced::inexact(delta), inexact(theta).view(), rows, &mut hessian);
        for (entry, term) in matrix.iter_mut().zip(hessian) {
            *entry += term.value();
        }
    }
}

fn inexact(theta: &[f64]) -> Array1<Traced> {
    theta.iter().copied().map(Traced::inexact).collect()
}

/// A model to first order at one row.
pub struct Linearisation {
    pub outputs: Array1<Traced>,
    /// ∂hₖ/∂θⱼ, as outputs × parameters.
    pub jacobian: Array2<Traced>,
}

/// One of the models that a user can choose. It is used as a [`Model`], and matched only where the kinds
/// are described differently or allow a shortcut.
#[derive(Debug)]
pub enum AnyModel {
    Linear(LinearModel),
    Formula(Box<FormulaModel>),
}

impl Deref for AnyModel {
    type Target = dyn Model;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Linear(model) => model,
            Self::Formula(model) => model.as_ref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;
    use ndarray::{array, aview1};

    /// Two outputs from one feature: a·x and a·b.
    struct TwoOutputs;

    impl Model for TwoOutputs {
        fn output_count(&self) -> usize {
            2
        }

        fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
            Array2::from_shape_fn((x.nrows(), 2), |(row, output)| theta[0] * [x[[row, 0]], theta[1]][output])
        }

        fn linearise(&self, theta: ArrayView1<Traced>, x: ArrayView1<f64>) -> Linearisation {
            let x = Traced::of(x[0]);
            Linearisation {
                outputs: array![theta[0] * x, theta[0] * theta[1]],
                jacobian: array![[x, Traced::ZERO], [theta[1], theta[0]]],
            }
        }

        fn add_curvature(
            &self,
            _: ArrayView1<Traced>,
            _: ArrayView1<f64>,
            weights: ArrayView1<Traced>,
            hessian: &mut Array2<Traced>,
        ) {
            for place in [[0, 1], [1, 0]] {
                hessian[place] = hessian[place] + weights[1];
            }
        }

        fn is_linear_in_parameters(&self) -> bool {
            false
        }

        fn is_smooth(&self) -> bool {
            true
        }

        fn cost_of_row(&self) -> f64 {
            2.0
        }

        fn overflows(&self, _: ArrayView1<f64>, _: ArrayView2<f64>) -> bool {
            true
        }
    }

    #[test]
    fn a_model_of_two_outputs_gets_its_gradient_and_hessian_from_the_definition() {
        // L = ½(3a − 1)² + ½(ab − 1)² at a = 2, b = 5.
        let rows = Rows { x: &[3.0], y: &[1.0], width: 1 };
        let mut gradient = [0.0; 2];
        let loss = TwoOutputs.summed_loss(Loss::HalfSse, 1.0, &[2.0, 5.0], rows, &mut gradient);
        assert_eq!(loss, 0.5 * 25.0 + 0.5 * 81.0);
        assert_eq!(gradient, [5.0 * 3.0 + 9.0 * 5.0, 9.0 * 2.0]);
        let mut hessian = [0.0; 4];
        TwoOutputs.add_summed_hessian(Loss::HalfSse, 1.0, &[2.0, 5.0], rows, &mut hessian);
        assert_eq!(hessian, [9.0 + 25.0, 10.0 + 9.0, 10.0 + 9.0, 4.0]);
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
            assert_eq!(predictions.dim(), (5, model.output_count()));
            for (x, prediction) in ROWS.x_view().rows().into_iter().zip(predictions.rows()) {
                let outputs = model.linearise(inexact(&THETA).view(), x).outputs;
                assert_close(prediction[0], outputs[0].value(), "prediction");
            }
        }
    }

    #[test]
    fn the_fast_gradient_agrees_with_the_definition() {
        for model in models() {
            for &loss in Loss::ALL {
                let mut gradient = [0.0; 3];
                let total = model.summed_loss(loss, 1.0, &THETA, ROWS, &mut gradient);
                let (expected, slopes) =
                    summed_loss_and_gradient(&*model, loss, Traced::ONE, inexact(&THETA).view(), ROWS);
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
                add_hessians(&*model, loss, Traced::ONE, inexact(&THETA).view(), ROWS, &mut expected);
                for row in 0..3 {
                    for column in 0..=row {
                        assert_close(matrix[3 * row + column], expected[[row, column]].value(), loss.name());
                    }
                }
            }
        }
    }
}
