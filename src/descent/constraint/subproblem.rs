//! One step of projection: minimise ½dᵀBd + slopeᵀd under the linearised constraints.

use super::linearised::{HalfSpace, LinearConstraints};
use super::nonnegative;
use crate::real::all_finite;
use nalgebra::{DMatrix, DVector};

/// The multiples of its largest entry by which B is stiffened, tried in turn.
const STIFFENINGS: [f64; 3] = [0.0, 2.0, 100.0];
/// A Cholesky factor with a smaller diagonal would give too long a step.
const MIN_DIAGONAL: f64 = 1e-3;
/// Least squares that come this near to their target show that the constraints contradict each other.
const MIN_SHORTFALL: f64 = 1e-12;

pub struct ConstrainedStep {
    pub step: DVector<f64>,
    /// Those of the constraints as they are scaled, with unit normals.
    pub multipliers: DVector<f64>,
}

/// `lower` is L in B = LLᵀ; with none, B is I. None if no step keeps all the constraints.
pub fn solve(
    linear: &LinearConstraints,
    lower: Option<&DMatrix<f64>>,
    mut slope: DVector<f64>,
) -> Option<ConstrainedStep> {
    // With u = Lᵀd + L⁻¹·slope, what is left is to find the shortest feasible u.
    let mut normals = linear.normals.clone();
    if let Some(lower) = lower {
        lower.solve_lower_triangular_mut(&mut normals);
        lower.solve_lower_triangular_mut(&mut slope);
    }
    let half_spaces = linear.half_spaces(0..linear.count());
    let excess = &linear.excess - normals.tr_mul(&slope);
    let weights = shortest_feasible(&normals, &excess, &half_spaces)?;
    let multipliers = linear.multipliers(&half_spaces, &weights);
    let mut step = -(normals * &multipliers + slope);
    if let Some(lower) = lower {
        lower.tr_solve_lower_triangular_mut(&mut step);
    }
    all_finite(step.as_slice()).then_some(ConstrainedStep { step, multipliers })
}

/// The Cholesky factor of B. Where need be, B is first stiffened along the `binding` normals, which makes it
/// positive without moving the answer.
pub fn stiffened_factor(b: &DMatrix<f64>, binding: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let stiffening = binding * binding.transpose() * b.amax().max(1.0);
    for multiple in STIFFENINGS {
        let Some(cholesky) = (b + &stiffening * multiple).cholesky() else { continue };
        let lower = cholesky.unpack();
        if lower.diagonal().min() > MIN_DIAGONAL {
            return Some(lower);
        }
    }
    None
}

/// The multipliers of the shortest u with excess + normalsᵀ·u ≤ 0, or None if there is no such u.
/// Lawson and Hanson reduce this to non-negative least squares.
fn shortest_feasible(
    normals: &DMatrix<f64>,
    excess: &DVector<f64>,
    half_spaces: &[HalfSpace],
) -> Option<DVector<f64>> {
    let size = normals.nrows();
    let lengths: Vec<f64> = normals.column_iter().map(|normal| positive_or_one(normal.norm())).collect();
    let distance_to = |half: &HalfSpace| half.sign * excess[half.constraint] / lengths[half.constraint];
    let farthest = half_spaces.iter().map(distance_to).fold(0.0, f64::max);
    if farthest == 0.0 {
        return Some(DVector::zeros(half_spaces.len()));
    }
    // Each column is (−normal, excess), for a unit normal and with distances in units of the farthest.
    let stacked = DMatrix::from_fn(size + 1, half_spaces.len(), |row, column| {
        let HalfSpace { constraint, sign } = half_spaces[column];
        let entry = if row < size { -normals[(row, constraint)] } else { excess[constraint] / farthest };
        sign / lengths[constraint] * entry
    });
    let mut weights = nonnegative::nearest_to_last_axis(&stacked);
    let shortfall = 1.0 - stacked.row(size).tr_dot(&weights);
    for (weight, half) in weights.iter_mut().zip(half_spaces) {
        *weight = *weight * farthest / shortfall / lengths[half.constraint];
    }
    (shortfall > MIN_SHORTFALL).then_some(weights)
}

fn positive_or_one(length: f64) -> f64 {
    if length > 0.0 { length } else { 1.0 }
}
