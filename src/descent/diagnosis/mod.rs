//! What a run is doing and why. The screen and the summary both ask here.

mod curvature;
mod decomposition;
mod divergence;
pub mod endless;
mod findings;
mod kink;
mod least_squares;
mod minimum;
mod point;
mod quadratic;
mod status;

pub use curvature::{Curvature, Rates};
pub use findings::Findings;
pub use least_squares::LeastSquares;
pub use minimum::settle;
pub use point::{PointKind, is_at_rest};
pub use status::Status;

use crate::matrix::to_nalgebra;
use crate::objective::{Evaluator, Terms};
use nalgebra::DMatrix;
use ndarray::ArrayView1;

/// The Hessian on all the data, signed so that lower is better. None where it has no value.
fn hessian(evaluator: &mut Evaluator, terms: &Terms, theta: ArrayView1<f64>) -> Option<DMatrix<f64>> {
    let matrix = to_nalgebra(evaluator.hessian(terms, theta, None).t());
    matrix.iter().all(|entry| entry.abs() < 1e150).then(|| matrix * evaluator.problem().sign())
}
