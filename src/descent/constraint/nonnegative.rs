//! Least squares with non-negative weights, by Lawson and Hanson's active-set method (1974).
//!
//! A weight is either held at zero or free. Each round frees the one that would help most, and solves for
//! the free ones.

use nalgebra::{DMatrix, DVector};

const MAX_ROUNDS_PER_COLUMN: usize = 4;
/// A gain below this share of ‖b‖ is rounding.
const NOISE: f64 = 1e-14;
/// A column with no more than this outside the span of the others depends on them.
const MIN_PIVOT: f64 = 1e-12;

/// The w ≥ 0 that minimises ‖A·w − b‖.
pub fn least_squares(a: &DMatrix<f64>, b: &DVector<f64>) -> DVector<f64> {
    let noise = NOISE * b.norm();
    let mut weights = DVector::zeros(a.ncols());
    let mut free = Vec::new();
    // Rounding can make a dependent column look useful; it must not be picked for ever.
    let mut refused = Vec::new();
    for _ in 0..MAX_ROUNDS_PER_COLUMN * a.ncols() {
        let gains = a.tr_mul(&(b - a * &weights));
        let held = (0..a.ncols()).filter(|column| !free.contains(column) && !refused.contains(column));
        let useful = held.filter(|column| gains[*column] > noise);
        let Some(best) = useful.max_by(|i, j| gains[*i].total_cmp(&gains[*j])) else { break };
        free.push(best);
        solve_for_free(a, b, &mut weights, &mut free);
        if free.contains(&best) {
            refused.clear();
        } else {
            refused.push(best);
        }
    }
    weights
}

/// The w ≥ 0 that brings A·w nearest to (0, …, 0, 1).
pub fn nearest_to_last_axis(a: &DMatrix<f64>) -> DVector<f64> {
    let last_axis = DVector::from_fn(a.nrows(), |row, _| f64::from(row + 1 == a.nrows()));
    least_squares(a, &last_axis)
}

/// Moves towards the unconstrained answer on the free columns, dropping each whose weight reaches zero.
fn solve_for_free(a: &DMatrix<f64>, b: &DVector<f64>, weights: &mut DVector<f64>, free: &mut Vec<usize>) {
    while let Some(&newest) = free.last() {
        let Some(wanted) = unconstrained(a.select_columns(&*free), b) else {
            weights[newest] = 0.0;
            free.pop();
            continue;
        };
        // The share of the way there at which a weight reaches zero.
        let reach = |at: usize| weights[free[at]] / (weights[free[at]] - wanted[at]).max(f64::MIN_POSITIVE);
        let falling = (0..free.len()).filter(|at| wanted[*at] <= 0.0);
        let first_at_zero = falling.min_by(|i, j| reach(*i).total_cmp(&reach(*j)));
        let share = first_at_zero.map_or(1.0, reach);
        for (&column, wanted) in free.iter().zip(&wanted) {
            weights[column] += share * (wanted - weights[column]);
        }
        let Some(at) = first_at_zero else { return };
        let dropped = free.remove(at);
        weights[dropped] = 0.0;
    }
}

/// The w that minimises ‖A·w − b‖, from A = QR. None if the columns depend on each other.
fn unconstrained(a: DMatrix<f64>, b: &DVector<f64>) -> Option<DVector<f64>> {
    if a.nrows() < a.ncols() {
        return None;
    }
    let (q, r) = a.qr().unpack();
    if r.diagonal().abs().min() > MIN_PIVOT { r.solve_upper_triangular(&q.tr_mul(b)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_that_would_be_negative_is_held_at_zero_and_the_rest_refitted() {
        // The exact answer is (3, −1).
        let a = DMatrix::from_row_slice(2, 2, &[1.0, 1.0, 0.0, 1.0]);
        let weights = least_squares(&a, &DVector::from(vec![2.0, -1.0]));
        assert!((weights - DVector::from(vec![2.0, 0.0])).amax() < 1e-12);
    }

    #[test]
    fn a_repeated_column_is_used_once() {
        let weights = least_squares(&DMatrix::from_row_slice(1, 2, &[2.0, 2.0]), &DVector::from(vec![6.0]));
        assert_eq!(weights.sum(), 3.0);
    }
}
