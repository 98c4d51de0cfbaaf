//! Values on a regular grid over a rectangle.

use super::{Interval, Point};
use ndarray::{Array2, ArrayView2};

/// Where a grid's points are. The outermost lie on the ends of `x` and `y`.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub x: Interval,
    pub y: Interval,
    pub size: GridSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridSize {
    pub columns: usize,
    pub rows: usize,
}

impl Lattice {
    /// The point at a column and a row, which may have fractions.
    pub fn point(&self, column: f64, row: f64) -> Point {
        let x = self.x.low + self.x.width() * column / (self.size.columns - 1) as f64;
        let y = self.y.low + self.y.width() * row / (self.size.rows - 1) as f64;
        [x, y]
    }

    /// All the points, row by row.
    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::with_capacity(self.size.columns * self.size.rows);
        for row in 0..self.size.rows {
            for column in 0..self.size.columns {
                points.push(self.point(column as f64, row as f64));
            }
        }
        points
    }

    /// With its fraction.
    fn column_of(&self, x: f64) -> f64 {
        self.x.share_of(x) * (self.size.columns - 1) as f64
    }

    /// With its fraction.
    fn row_of(&self, y: f64) -> f64 {
        self.y.share_of(y) * (self.size.rows - 1) as f64
    }
}

/// A value at each point of a lattice.
#[derive(Clone, Debug)]
pub struct SampleGrid<T> {
    pub lattice: Lattice,
    /// Indexed by (row, column). Row 0 has the lowest y.
    pub values: Array2<T>,
}

impl<T: Copy> SampleGrid<T> {
    /// `value` is given a column and a row.
    pub(super) fn from_fn(lattice: Lattice, value: impl Fn(usize, usize) -> T) -> Self {
        let GridSize { columns, rows } = lattice.size;
        Self { lattice, values: Array2::from_shape_fn((rows, columns), |(row, column)| value(column, row)) }
    }

    /// `values` are those at `lattice.points()`.
    pub(super) fn from_values(lattice: Lattice, values: &[T]) -> Self {
        Self::from_fn(lattice, |column, row| values[row * lattice.size.columns + column])
    }

    /// The value nearest to a point, if that is on the grid.
    pub fn near(&self, [x, y]: Point) -> Option<T> {
        // With a half added, cutting off the fraction rounds.
        let column = self.lattice.column_of(x) + 0.5;
        let row = self.lattice.row_of(y) + 0.5;
        if row >= 0.0 && column >= 0.0 {
            self.values.get((row as usize, column as usize)).copied()
        } else {
            None
        }
    }

    pub(super) fn map<U>(&self, change: impl Fn(T) -> U) -> SampleGrid<U> {
        SampleGrid { lattice: self.lattice, values: self.values.mapv(change) }
    }
}

impl SampleGrid<f64> {
    /// The value at a point, bilinear in the four around it. None if the point is not on the grid.
    pub(super) fn interpolate(&self, [x, y]: Point) -> Option<f64> {
        self.near([x, y])?;
        let column = self.lattice.column_of(x);
        let row = self.lattice.row_of(y);
        let left = (column as usize).min(self.lattice.size.columns - 2);
        let bottom = (row as usize).min(self.lattice.size.rows - 2);
        let across = column - left as f64;
        let below = lerp(self.values[(bottom, left)], self.values[(bottom, left + 1)], across);
        let above = lerp(self.values[(bottom + 1, left)], self.values[(bottom + 1, left + 1)], across);
        Some(lerp(below, above, row - bottom as f64))
    }

    /// The inner points that are lower than all around them, lowest first.
    pub(super) fn local_minima(&self) -> Vec<Point> {
        let inner_columns = self.lattice.size.columns - 2;
        let mut minima = Vec::new();
        for (index, neighbourhood) in self.values.windows((3, 3)).into_iter().enumerate() {
            if has_lowest_centre(&neighbourhood) {
                let column = index % inner_columns + 1;
                let row = index / inner_columns + 1;
                minima.push((row, column));
            }
        }
        minima.sort_by(|a, b| self.values[*a].total_cmp(&self.values[*b]));
        minima.into_iter().map(|(row, column)| self.lattice.point(column as f64, row as f64)).collect()
    }
}

/// The value that lies `share` of the way from one to another.
pub fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + share * (to - from)
}

/// Of 3×3 values. One corner must be strictly higher, so that a plateau is not all minima.
fn has_lowest_centre(neighbourhood: &ArrayView2<f64>) -> bool {
    let centre = neighbourhood[(1, 1)];
    centre.is_finite() && neighbourhood.iter().all(|other| *other >= centre) && neighbourhood[(0, 0)] > centre
}

#[cfg(test)]
impl SampleGrid<f64> {
    /// A grid whose columns and rows lie at 0, 1, 2, ….
    pub(super) fn of_rows<const COLUMNS: usize>(rows: &[[f64; COLUMNS]]) -> Self {
        let lattice = Lattice {
            x: Interval::new(0.0, (COLUMNS - 1) as f64),
            y: Interval::new(0.0, (rows.len() - 1) as f64),
            size: GridSize { columns: COLUMNS, rows: rows.len() },
        };
        Self::from_values(lattice, rows.as_flattened())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_reaches_half_a_step_beyond_its_outermost_points() {
        let grid = SampleGrid::of_rows(&[[1.0, 2.0], [3.0, 4.0]]);
        assert_eq!(grid.near([-0.4, 1.4]), Some(3.0));
        assert_eq!(grid.near([-0.6, 0.0]), None);
        assert_eq!(grid.near([0.0, 1.6]), None);
    }

    #[test]
    fn interpolation_is_exact_on_a_plane() {
        // 1 + x + 2y
        let grid = SampleGrid::of_rows(&[[1.0, 2.0], [3.0, 4.0]]);
        assert_eq!(grid.interpolate([0.25, 0.5]), Some(2.25));
    }

    #[test]
    fn the_lowest_minimum_comes_first() {
        let grid = SampleGrid::of_rows(&[[9.0; 5], [9.0, 2.0, 9.0, 1.0, 9.0], [9.0; 5]]);
        assert_eq!(grid.local_minima(), [[3.0, 1.0], [1.0, 1.0]]);
    }

    #[test]
    fn a_plateau_has_no_minima() {
        assert!(SampleGrid::of_rows(&[[1.0; 3]; 3]).local_minima().is_empty());
    }
}
