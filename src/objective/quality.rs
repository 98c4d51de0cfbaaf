//! How well a model fits, in a figure that does not depend on the loss's scale.

use super::{Fit, kernel};
use crate::data::{Rows, class_of};
use ndarray::ArrayView1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Accuracy {
        right: usize,
        of: usize,
    },
    /// R² = 1 − Σ(h − y)²/Σ(y − ȳ)². None when the target never varies.
    RSquared(Option<f64>),
}

impl Quality {
    /// The share of rows that are right, if it is a classifier's.
    pub fn accuracy(self) -> Option<f64> {
        let Self::Accuracy { right, of } = self else { return None };
        Some(right as f64 / of as f64)
    }

    pub fn r_squared(self) -> Option<f64> {
        let Self::RSquared(value) = self else { return None };
        value
    }
}

/// The class that a row's outputs stand for. Of equal outputs, it is the first.
pub fn predicted_class(outputs: ArrayView1<f64>) -> usize {
    if outputs.len() == 1 {
        return usize::from(outputs[0] > 0.0);
    }
    (0..outputs.len()).fold(0, |best, class| if outputs[class] > outputs[best] { class } else { best })
}

/// By how much a row's outputs put `class` ahead of every other.
pub fn margin_of(class: usize, outputs: ArrayView1<f64>) -> f64 {
    if outputs.len() == 1 {
        return if class == 1 { outputs[0] } else { -outputs[0] };
    }
    let others = outputs.iter().enumerate().filter(|(other, _)| *other != class);
    outputs[class] - others.fold(f64::NEG_INFINITY, |best, (_, output)| best.max(*output))
}

impl Fit {
    /// On the fitted rows.
    pub fn quality(&self, theta: ArrayView1<f64>) -> Quality {
        self.quality_on(self.data.rows(), theta)
    }

    pub fn holdout_quality(&self, theta: ArrayView1<f64>) -> Option<Quality> {
        Some(self.quality_on(self.data.held_out()?.rows(), theta))
    }

    fn quality_on(&self, rows: Rows, theta: ArrayView1<f64>) -> Quality {
        let mean = rows.y.iter().sum::<f64>() / rows.len() as f64;
        // Σ(h − y)², then Σ(y − ȳ)².
        let mut squares = [0.0; 2];
        let right = kernel::summed(rows, self.cost_of_row(), &mut squares, |rows, squares| {
            let mut right = 0.0;
            for (outputs, y) in self.predict(theta, rows.x_view()).rows().into_iter().zip(rows.y) {
                squares[0] += (outputs[0] - y).powi(2);
                squares[1] += (y - mean).powi(2);
                right += f64::from(predicted_class(outputs) == class_of(*y));
            }
            right
        });
        if self.loss.classifies() {
            return Quality::Accuracy { right: right as usize, of: rows.len() };
        }
        let [unexplained, total] = squares;
        let varies = rows.y.iter().any(|y| *y != rows.y[0]);
        Quality::RSquared(varies.then(|| 1.0 - unexplained / total))
    }
}
