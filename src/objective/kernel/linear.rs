//! The linear model p = w·x + b, a block of rows at a time. θ holds w, then b if there is one.
//!
//! L = Σ ℓ(p, y), ∇L = Σ ℓ′·(x, 1) and ∇²L = Σ ℓ″·(x, 1)(x, 1)ᵀ.

use super::lanes::{dot, sum};
use super::{BLOCK, losses};
use crate::data::Rows;
use crate::objective::{Loss, RowLoss};
use crate::vectorised;
use std::array;

/// Columns whose sums stay in registers together. What is left over goes in narrower groups.
const WIDE: usize = 16;
const NARROW: usize = 4;
/// Lines of the Hessian that share each load of the data.
const LINES_AT_ONCE: usize = 4;

/// The summed loss. Adds its gradient to `gradient`, unless that is empty.
pub fn linear(loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
    vectorised!({
        let mut total = 0.0;
        let mut slopes = [0.0; BLOCK];
        for block in rows.blocks(BLOCK) {
            predict(block, theta, &mut slopes);
            total += losses(loss, delta, &mut slopes, block.y);
            accumulate(block, array::from_ref(&slopes), [gradient]);
        }
        total
    })
}

/// As [`linear`] for the one row of a stochastic step, which has no sums to keep in order. Fills `gradient`.
#[inline(always)]
pub fn linear_row(loss: Loss, delta: f64, theta: &[f64], x: &[f64], y: f64, gradient: &mut [f64]) -> f64 {
    let (weights, intercept) = split_parameters(theta, x.len());
    let RowLoss { value, slope } = loss.of_row(dot(x, weights) + intercept, y, delta);
    // Adding zero turns −0 into 0, as a sum would.
    for (entry, x) in gradient.iter_mut().zip(x) {
        *entry = slope * x + 0.0;
    }
    if let Some(of_intercept) = gradient.get_mut(x.len()) {
        *of_intercept = slope + 0.0;
    }
    value
}

/// Adds Σ weight(p, y)·(x, 1)(x, 1)ᵀ to the lower triangle of `matrix`.
pub fn outer_products(theta: &[f64], rows: Rows, weight: impl Fn(f64, f64) -> f64, matrix: &mut [f64]) {
    vectorised!({
        let size = theta.len();
        let grouped_lines = size / LINES_AT_ONCE * LINES_AT_ONCE;
        let mut weights = [0.0; BLOCK];
        for block in rows.blocks(BLOCK) {
            predict(block, theta, &mut weights);
            for (p, y) in weights.iter_mut().zip(block.y) {
                *p = weight(*p, *y);
            }
            for first in (0..grouped_lines).step_by(LINES_AT_ONCE) {
                add_lines::<LINES_AT_ONCE>(block, &weights, first, size, matrix);
            }
            for line in grouped_lines..size {
                add_lines::<1>(block, &weights, line, size, matrix);
            }
        }
    });
}

/// w, and b or else zero.
#[inline(always)]
fn split_parameters(theta: &[f64], features: usize) -> (&[f64], f64) {
    let (weights, rest) = theta.split_at(features);
    (weights, rest.first().copied().unwrap_or(0.0))
}

/// p = w·x + b for each row of a block.
#[inline(always)]
fn predict(block: Rows, theta: &[f64], predictions: &mut [f64; BLOCK]) {
    let (weights, intercept) = split_parameters(theta, block.width);
    let rows = (0..block.len()).map(|row| block.features(row));
    // With a width that the compiler knows, a narrow row costs no loop of its own.
    match *weights {
        [w] => {
            for (p, x) in predictions.iter_mut().zip(rows) {
                *p = w * x[0] + intercept;
            }
        }
        [w0, w1] => {
            for (p, x) in predictions.iter_mut().zip(rows) {
                *p = w0 * x[0] + w1 * x[1] + intercept;
            }
        }
        _ => {
            for (p, x) in predictions.iter_mut().zip(rows) {
                *p = dot(x, weights) + intercept;
            }
        }
    }
}

/// Adds Σ weight·xᵢ·(x, 1) to each line i of `matrix`, for `LINES` lines from `first` on.
#[inline(always)]
fn add_lines<const LINES: usize>(
    block: Rows,
    weights: &[f64; BLOCK],
    first: usize,
    size: usize,
    matrix: &mut [f64],
) {
    // The intercept's line has no column in the data, and keeps the bare weights.
    let mut factors = [*weights; LINES];
    for (factors, column) in factors.iter_mut().zip(first..block.width) {
        for (factor, x) in factors.iter_mut().zip(block.x.chunks_exact(block.width)) {
            *factor *= x[column];
        }
    }
    // The lines run a little past the diagonal, to end on a whole group of columns.
    let length = (first + LINES).next_multiple_of(WIDE).min(size);
    let mut totals: [&mut [f64]; LINES] = array::from_fn(|_| &mut [][..]);
    for (total, line) in totals.iter_mut().zip(matrix[first * size..].chunks_exact_mut(size)) {
        *total = &mut line[..length];
    }
    accumulate(block, &factors, totals);
}

/// Adds Σ factor·(x, 1) over the rows of a block to each total, which may stop short of the 1. The
/// totals are equally long, and each has its own factors.
#[inline(always)]
fn accumulate<const TOTALS: usize>(
    block: Rows,
    factors: &[[f64; BLOCK]; TOTALS],
    mut totals: [&mut [f64]; TOTALS],
) {
    let done = accumulate_columns::<TOTALS, WIDE>(block, factors, &mut totals, 0);
    let done = accumulate_columns::<TOTALS, NARROW>(block, factors, &mut totals, done);
    accumulate_columns::<TOTALS, 1>(block, factors, &mut totals, done);
    for (total, factors) in totals.into_iter().zip(factors) {
        if let Some(of_intercept) = total.get_mut(block.width) {
            *of_intercept += sum(&factors[..block.len()]);
        }
    }
}

/// Takes the columns from `first` on, `WIDTH` at a time, so that their sums stay in registers. Returns
/// the first column that is left.
#[inline(always)]
fn accumulate_columns<const TOTALS: usize, const WIDTH: usize>(
    block: Rows,
    factors: &[[f64; BLOCK]; TOTALS],
    totals: &mut [&mut [f64]; TOTALS],
    mut first: usize,
) -> usize {
    while first + WIDTH <= block.width.min(totals[0].len()) {
        let mut sums = [[0.0; WIDTH]; TOTALS];
        for (sums, total) in sums.iter_mut().zip(&*totals) {
            sums.copy_from_slice(&total[first..][..WIDTH]);
        }
        for row in 0..block.len().min(BLOCK) {
            let cells = &block.x[row * block.width + first..][..WIDTH];
            for (sums, factors) in sums.iter_mut().zip(factors) {
                *sums = array::from_fn(|lane| sums[lane] + factors[row] * cells[lane]);
            }
        }
        for (total, sums) in totals.iter_mut().zip(&sums) {
            total[first..][..WIDTH].copy_from_slice(sums);
        }
        first += WIDTH;
    }
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Enough for a wide group, a narrow group and a single column.
    const WIDTH: usize = WIDE + NARROW + 1;
    const ROWS: usize = BLOCK + 3;

    /// Small whole numbers, so that sums are exact in any order. The last column is the intercept's.
    fn cell(row: usize, column: usize) -> f64 {
        if column == WIDTH { 1.0 } else { ((3 * row + column * column) % 7) as f64 }
    }

    fn features() -> Vec<f64> {
        (0..ROWS * WIDTH).map(|index| cell(index / WIDTH, index % WIDTH)).collect()
    }

    #[test]
    fn the_gradient_is_the_sum_of_each_residual_times_its_row() {
        // At θ = 0 each residual is 2.
        let rows = Rows { x: &features(), y: &[-2.0; ROWS], width: WIDTH };
        let mut gradient = [0.0; WIDTH + 1];
        assert_eq!(linear(Loss::HalfSse, 1.0, &[0.0; WIDTH + 1], rows, &mut gradient), 2.0 * ROWS as f64);
        for (column, slope) in gradient.into_iter().enumerate() {
            assert_eq!(slope, (0..ROWS).map(|row| 2.0 * cell(row, column)).sum::<f64>());
        }
    }

    #[test]
    fn unweighted_outer_products_are_the_gram_matrix() {
        const SIZE: usize = WIDTH + 1;
        let rows = Rows { x: &features(), y: &[0.0; ROWS], width: WIDTH };
        let mut matrix = [0.0; SIZE * SIZE];
        outer_products(&[0.0; SIZE], rows, |_, _| 1.0, &mut matrix);
        for i in 0..SIZE {
            for j in 0..=i {
                assert_eq!(
                    matrix[i * SIZE + j],
                    (0..ROWS).map(|row| cell(row, i) * cell(row, j)).sum::<f64>()
                );
            }
        }
    }
}
