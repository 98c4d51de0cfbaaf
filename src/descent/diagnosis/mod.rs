//! What a run is doing and why. The screen and the summary both ask here.

mod curvature;
mod minimum;
mod point;
mod status;

pub use curvature::{Curvature, Rates};
pub use minimum::{LeastSquares, settle};
pub use point::PointKind;
pub use status::Status;

use crate::objective::{Evaluator, Terms};
use nalgebra::DMatrix;

/// The Hessian on all the data, signed so that lower is better. None where it has no value.
fn hessian(evaluator: &mut Evaluator, terms: &Terms, theta: &[f64]) -> Option<DMatrix<f64>> {
    let matrix = DMatrix::from_vec(theta.len(), theta.len(), evaluator.hessian(terms, theta, None));
    matrix.iter().all(|entry| entry.abs() < 1e150).then(|| matrix * evaluator.problem().sign())
}

/// The factors that give `matrix` a unit diagonal, so that features' units do not hide its rank.
fn unit_scaling(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::from_diagonal(
        &matrix.diagonal().map(|entry| if entry.is_normal() { entry.abs().powf(-0.5) } else { 1.0 }),
    )
}
