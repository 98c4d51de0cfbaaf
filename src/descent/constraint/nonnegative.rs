//! Least squares with non-negative weights, by Lawson and Hanson's active-set method (1974).

use nalgebra::{DMatrix, DVector};

/// The w ≥ 0 that minimises ‖A·w − b‖.
pub fn least_squares(a: &DMatrix<f64>, b: &DVector<f64>) -> DVector<f64> {
    let (mut weights, mut free) = (DVector::zeros(a.ncols()), Vec::new());
    let (mut refused, noise) = (Vec::new(), 1e-14 * b.norm());
    for _ in 0..4 * a.ncols() {
        let gains = a.tr_mul(&(b - a * &weights));
        let held = (0..a.ncols()).filter(|index| !free.contains(index) && !refused.contains(index));
        let Some(best) =
            held.filter(|index| gains[*index] > noise).max_by(|i, j| gains[*i].total_cmp(&gains[*j]))
        else {
            break;
        };
        free.push(best);
        settle(a, b, &mut weights, &mut free);
        // Rounding can make a dependent column look useful; it must not be picked for ever.
        if free.contains(&best) { refused.clear() } else { refused.push(best) }
    }
    weights
}

/// Moves towards the unconstrained answer on the free columns, dropping each whose weight reaches zero.
fn settle(a: &DMatrix<f64>, b: &DVector<f64>, weights: &mut DVector<f64>, free: &mut Vec<usize>) {
    while !free.is_empty() {
        let Some(wanted) = unconstrained(a.select_columns(&*free), b) else {
            free.pop().into_iter().for_each(|index| weights[index] = 0.0);
            continue;
        };
        let reach = |at: usize| weights[free[at]] / (weights[free[at]] - wanted[at]).max(f64::MIN_POSITIVE);
        let blocking =
            (0..free.len()).filter(|at| wanted[*at] <= 0.0).min_by(|i, j| reach(*i).total_cmp(&reach(*j)));
        let share = blocking.map_or(1.0, reach);
        free.iter()
            .zip(&wanted)
            .for_each(|(index, wanted)| weights[*index] += share * (wanted - weights[*index]));
        let Some(at) = blocking else { return };
        weights[free.remove(at)] = 0.0;
    }
}

/// None if the columns depend on each other.
fn unconstrained(a: DMatrix<f64>, b: &DVector<f64>) -> Option<DVector<f64>> {
    let (q, r) = (a.nrows() >= a.ncols()).then(|| a.qr().unpack())?;
    (r.diagonal().abs().min() > 1e-12).then(|| r.solve_upper_triangular(&q.tr_mul(b)))?
}
