//! The linear model h = w·x + b. θ holds the weights, then b if there is one.

use super::{Differentiated, Linearisation, Model};
use crate::data::Rows;
use crate::objective::{Loss, kernel};
use crate::real::{Real, Traced};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

#[derive(Clone, Copy, Debug)]
pub struct LinearModel {
    pub features: usize,
    pub has_intercept: bool,
}

impl LinearModel {
    pub fn parameter_count(self) -> usize {
        self.features + usize::from(self.has_intercept)
    }
}

impl Differentiated for LinearModel {
    /// ∂h/∂w = x and ∂h/∂b = 1.
    fn linearise(&self, theta: ArrayView1<Traced>, x: ArrayView1<f64>) -> Linearisation {
        let mut partials: Vec<Traced> = x.iter().copied().map(Traced::of).collect();
        if self.has_intercept {
            partials.push(Traced::ONE);
        }
        let output = theta.iter().zip(&partials).fold(Traced::ZERO, |sum, (w, x)| sum + *w * *x);
        Linearisation { output, partials: Array1::from(partials) }
    }

    /// ∇²h = 0.
    fn add_curvature(&self, _: ArrayView1<Traced>, _: ArrayView1<f64>, _: Traced, _: &mut Array2<Traced>) {}
}

impl Model for LinearModel {
    fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
        let theta = theta.to_vec();
        let intercept = theta.get(self.features).copied().unwrap_or(0.0);
        // Summed in order: ndarray's own product would change the last digit with the processor.
        let of_row =
            |x: ArrayView1<f64>| x.iter().zip(&theta).fold(0.0, |sum, (x, w)| sum + w * x) + intercept;
        x.map_axis(Axis(1), of_row).insert_axis(Axis(1))
    }

    fn is_linear_in_parameters(&self) -> bool {
        true
    }

    fn is_smooth(&self) -> bool {
        true
    }

    fn cost_of_row(&self) -> f64 {
        0.5 * self.features as f64
    }

    /// It has no poles.
    fn overflows(&self, _: ArrayView1<f64>, _: ArrayView2<f64>) -> bool {
        true
    }

    fn summed_loss(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        kernel::linear(loss, delta, theta, rows, gradient)
    }

    fn add_summed_hessian(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]) {
        kernel::outer_products(theta, rows, |p, y| loss.curvature(p, y, delta), matrix);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn the_intercept_comes_last() {
        let x = array![[1.0, 2.0], [0.0, -1.0]];
        let with = LinearModel { features: 2, has_intercept: true };
        assert_eq!(with.predict(array![3.0, 4.0, 10.0].view(), x.view()), array![[21.0], [6.0]]);
        let without = LinearModel { features: 2, has_intercept: false };
        assert_eq!(without.predict(array![3.0, 4.0].view(), x.view()), array![[11.0], [-4.0]]);
    }
}
