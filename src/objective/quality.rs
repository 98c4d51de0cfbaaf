//! How well a model fits, in a figure that does not depend on the loss's scale.

use super::{Fit, kernel};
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

impl Fit {
    pub fn quality(&self, theta: ArrayView1<f64>) -> Quality {
        let rows = self.data.rows();
        let mean = rows.y.iter().sum::<f64>() / rows.len() as f64;
        // Σ(h − y)², then Σ(y − ȳ)².
        let mut squares = [0.0; 2];
        let right = kernel::summed(rows, self.cost_of_row(), &mut squares, |rows, squares| {
            let mut right = 0.0;
            for (p, y) in self.predict(theta, rows.x_view()).column(0).iter().zip(rows.y) {
                squares[0] += (p - y).powi(2);
                squares[1] += (y - mean).powi(2);
                right += f64::from((*p > 0.0) == (*y > 0.0));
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
