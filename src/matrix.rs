//! Matrices pass between modules as ndarray's arrays. nalgebra takes them apart, since ndarray cannot
//! without a system library. These functions cross from one to the other.

use nalgebra::{DMatrix, DVector};
use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2, aview1};

pub fn to_nalgebra(matrix: ArrayView2<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]])
}

/// nalgebra stores columns where ndarray stores rows, which for a symmetric matrix is all one.
pub fn symmetric_view_mut(matrix: &mut DMatrix<f64>) -> ArrayViewMut2<'_, f64> {
    ArrayViewMut2::from_shape(matrix.shape(), matrix.as_mut_slice()).expect("the shape is the matrix's own")
}

pub fn to_column(vector: ArrayView1<f64>) -> DVector<f64> {
    DVector::from(vector.to_vec())
}

pub fn view_of(column: &DVector<f64>) -> ArrayView1<'_, f64> {
    aview1(column.as_slice())
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn rows_stay_rows() {
        let array = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
        let matrix = to_nalgebra(array.view());
        assert_eq!(matrix, DMatrix::from_row_slice(2, 3, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    }
}
