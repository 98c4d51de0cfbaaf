//! The matrix product that a network's layers are made of. ndarray's packs its operands first, which takes
//! longer than a small layer's whole product, and its last digits depend on the processor.

use crate::real::Real;
use std::array;

/// Rows of the result whose sums stay in registers together.
const TILE_ROWS: usize = 4;

/// A matrix in a slice: entry (i, j) is at i·`row_step` + j·`column_step`.
#[derive(Clone, Copy)]
pub struct Matrix<'a, R> {
    entries: &'a [R],
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a, R> Matrix<'a, R> {
    /// `entries` lie row by row.
    #[inline(always)]
    pub fn new(entries: &'a [R], rows: usize, columns: usize) -> Self {
        Self { entries, rows, columns, row_step: columns, column_step: 1 }
    }

    /// One row that has the same entry `columns` times.
    #[inline(always)]
    pub fn row_of(entry: &'a [R; 1], columns: usize) -> Self {
        Self { entries: entry, rows: 1, columns, row_step: 0, column_step: 0 }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            row_step: self.column_step,
            column_step: self.row_step,
            ..self
        }
    }
}

/// total ← total + left·right, where `total` and `right` lie row by row and have `width` columns. Each sum is
/// taken in order.
#[inline(always)]
pub fn add_product<R: Real>(total: &mut [R], left: Matrix<R>, right: &[R], width: usize) {
    let done = add_columns::<R, 16>(total, left, right, width, 0);
    let done = add_columns::<R, 8>(total, left, right, width, done);
    let done = add_columns::<R, 4>(total, left, right, width, done);
    let done = add_columns::<R, 2>(total, left, right, width, done);
    add_columns::<R, 1>(total, left, right, width, done);
}

/// Takes the columns from `first` on, `COLUMNS` at a time. Returns the first that is left.
#[inline(always)]
fn add_columns<R: Real, const COLUMNS: usize>(
    total: &mut [R],
    left: Matrix<R>,
    right: &[R],
    width: usize,
    mut first: usize,
) -> usize {
    while first + COLUMNS <= width {
        let mut row = 0;
        while row + TILE_ROWS <= left.rows {
            add_tile::<R, TILE_ROWS, COLUMNS>(total, left, right, width, [row, first]);
            row += TILE_ROWS;
        }
        if row + 2 <= left.rows {
            add_tile::<R, 2, COLUMNS>(total, left, right, width, [row, first]);
            row += 2;
        }
        if row < left.rows {
            add_tile::<R, 1, COLUMNS>(total, left, right, width, [row, first]);
        }
        first += COLUMNS;
    }
    first
}

#[inline(always)]
fn add_tile<R: Real, const ROWS: usize, const COLUMNS: usize>(
    total: &mut [R],
    left: Matrix<R>,
    right: &[R],
    width: usize,
    [top, first]: [usize; 2],
) {
    let mut sums = [[R::of(0.0); COLUMNS]; ROWS];
    for (row, sums) in sums.iter_mut().enumerate() {
        sums.copy_from_slice(&total[(top + row) * width + first..][..COLUMNS]);
    }
    for inner in 0..left.columns {
        let cells = &right[inner * width + first..][..COLUMNS];
        for (row, sums) in sums.iter_mut().enumerate() {
            let factor = left.entries[(top + row) * left.row_step + inner * left.column_step];
            *sums = array::from_fn(|lane| sums[lane] + factor * cells[lane]);
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        total[(top + row) * width + first..][..COLUMNS].copy_from_slice(sums);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::Array2;

    #[test]
    fn every_shape_of_tile_agrees_with_ndarray() {
        for (rows, inner, width) in [(1, 1, 1), (7, 3, 31), (10, 8, 8), (5, 20, 35)] {
            let left = Array2::from_shape_fn((inner, rows), |(i, j)| (3 * i + j) as f64 - 7.0);
            let right = Array2::from_shape_fn((inner, width), |(i, j)| (i * j % 5) as f64);
            let mut total = vec![1.0; rows * width];
            let transposed = Matrix::new(left.as_slice().unwrap(), inner, rows).transposed();
            add_product(&mut total, transposed, right.as_slice().unwrap(), width);
            assert_eq!(total, (left.t().dot(&right) + 1.0).iter().copied().collect::<Vec<_>>());
        }
    }
}
