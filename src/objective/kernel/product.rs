//! The matrix product that a network's layers are made of. ndarray's packs its operands first, which takes
//! longer than a small layer's whole product.

use super::vectors::{Floats, Singly, Vectors};
use crate::real::Real;

/// Narrower rows would leave most of a vector empty.
const MIN_WIDTH_FOR_VECTORS: usize = 3;
/// Fused sums are faster, but leave a trace of a·b − a·b, which would show in a network that is worked by hand.
const MIN_FUSED_SIZE: usize = 16;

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

    #[inline(always)]
    fn with_entries<T>(self, entries: &[T]) -> Matrix<'_, T> {
        let Self { rows, columns, row_step, column_step, .. } = self;
        Matrix { entries, rows, columns, row_step, column_step }
    }
}

/// left·right, where `right` lies row by row and has `width` columns. Each sum is taken in order.
#[derive(Clone, Copy)]
pub struct Product<'a, R> {
    pub left: Matrix<'a, R>,
    pub right: &'a [R],
    pub width: usize,
}

impl<R: Real> Product<'_, R> {
    /// Adds it to `total`, which lies row by row.
    #[inline(always)]
    pub fn add_to(self, total: &mut [R]) {
        self.compute(None, total);
    }

    /// Writes it over `result`, with `offsets` added to each row unless they are empty.
    #[inline(always)]
    pub fn write_to(self, result: &mut [R], offsets: &[R]) {
        self.compute(Some(offsets), result);
    }

    #[inline(never)]
    fn compute(self, offsets: Option<&[R]>, result: &mut [R]) {
        let operands = (R::floats(self.left.entries), R::floats(self.right), R::floats_mut(result));
        if let (Some(left), Some(right), Some(result)) = operands
            && self.width >= MIN_WIDTH_FOR_VECTORS
        {
            let product = Product { left: self.left.with_entries(left), right, width: self.width };
            pulp::Arch::new().dispatch(Job { product, offsets: offsets.and_then(R::floats), result });
        } else {
            Job { product: self, offsets, result }.run(Singly);
        }
    }
}

/// Goes through the result in tiles whose sums stay in registers.
struct Job<'a, R> {
    product: Product<'a, R>,
    /// What each row's sums begin with. With none, what the result has already.
    offsets: Option<&'a [R]>,
    result: &'a mut [R],
}

impl pulp::WithSimd for Job<'_, f64> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, simd: S) {
        if self.product.width.min(self.product.left.columns) >= MIN_FUSED_SIZE {
            self.run(Floats::<S, true>(simd));
        } else {
            self.run(Floats::<S, false>(simd));
        }
    }
}

impl<R: Real> Job<'_, R> {
    #[inline(always)]
    fn run<V: Vectors<R>>(mut self, vectors: V) {
        let mut first = 0;
        while first < self.product.width {
            let left_over = (self.product.width - first).div_ceil(V::LANES);
            first += match left_over.min(V::MAX_TILE_WIDTH) {
                1 => self.strip::<V, 1>(vectors, first),
                2 => self.strip::<V, 2>(vectors, first),
                3 => self.strip::<V, 3>(vectors, first),
                _ => self.strip::<V, 4>(vectors, first),
            };
        }
    }

    /// `WIDTH` vectors of each row, from column `first` on. Returns how many columns that is.
    #[inline(always)]
    fn strip<V: Vectors<R>, const WIDTH: usize>(&mut self, vectors: V, first: usize) -> usize {
        let columns = (self.product.width - first).min(WIDTH * V::LANES);
        let rows = self.product.left.rows;
        let mut top = 0;
        while WIDTH == 1 && top + 8 <= rows {
            self.tile::<V, 8, WIDTH>(vectors, top, first, columns);
            top += 8;
        }
        while top + 4 <= rows {
            self.tile::<V, 4, WIDTH>(vectors, top, first, columns);
            top += 4;
        }
        if top + 2 <= rows {
            self.tile::<V, 2, WIDTH>(vectors, top, first, columns);
            top += 2;
        }
        if top < rows {
            self.tile::<V, 1, WIDTH>(vectors, top, first, columns);
        }
        columns
    }

    #[inline(always)]
    fn tile<V: Vectors<R>, const HEIGHT: usize, const WIDTH: usize>(
        &mut self,
        vectors: V,
        top: usize,
        first: usize,
        columns: usize,
    ) {
        let Product { left, right, width } = self.product;
        let mut sums = [[vectors.splat(R::of(0.0)); WIDTH]; HEIGHT];
        for (row, sums) in sums.iter_mut().enumerate() {
            match self.offsets {
                None => *sums = vectors.load_all(&self.result[(top + row) * width + first..][..columns]),
                Some([]) => {}
                Some(offsets) => *sums = vectors.load_all(&offsets[first..][..columns]),
            }
        }
        for inner in 0..left.columns {
            let cells: [_; WIDTH] = vectors.load_all(&right[inner * width + first..][..columns]);
            for (row, sums) in sums.iter_mut().enumerate() {
                let factor =
                    vectors.splat(left.entries[(top + row) * left.row_step + inner * left.column_step]);
                for place in 0..WIDTH {
                    sums[place] = vectors.plus_product(sums[place], factor, cells[place]);
                }
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            vectors.store_all(&mut self.result[(top + row) * width + first..][..columns], sums);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::{Traced, inexact, values};
    use ndarray::Array2;

    #[test]
    fn every_shape_of_tile_agrees_with_ndarray() {
        for (rows, inner, width) in [(1, 1, 1), (7, 3, 31), (10, 8, 8), (5, 20, 35), (3, 2, 20), (6, 4, 11)] {
            let left = Array2::from_shape_fn((inner, rows), |(i, j)| (3 * i + j) as f64 - 7.0);
            let right = Array2::from_shape_fn((inner, width), |(i, j)| (i * j % 5) as f64);
            let expected = |offset: f64| Vec::from_iter(left.t().dot(&right).iter().map(|sum| sum + offset));
            let transposed = Matrix::new(left.as_slice().unwrap(), inner, rows).transposed();
            let product = Product { left: transposed, right: right.as_slice().unwrap(), width };

            let mut result = vec![1.0; rows * width];
            product.add_to(&mut result);
            assert_eq!(result, expected(1.0));
            product.write_to(&mut result, &vec![2.0; width]);
            assert_eq!(result, expected(2.0));
            product.write_to(&mut result, &[]);
            assert_eq!(result, expected(0.0));
        }
    }

    #[test]
    fn vector_instructions_change_no_digit_of_a_small_product() {
        fn square<R: Real>(entries: &[R]) -> Vec<f64> {
            let mut result = entries.to_vec();
            Product { left: Matrix::new(entries, 11, 11), right: entries, width: 11 }.add_to(&mut result);
            values(&result)
        }
        let entries: Vec<f64> = (0..121).map(|index| f64::from(index).sin()).collect();
        assert_eq!(square(&entries), square::<Traced>(&inexact(&entries)));
    }
}
