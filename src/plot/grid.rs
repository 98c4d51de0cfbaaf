//! Values on a regular grid, and the curves along which they pass a level.

use super::Point;
use ndarray::Array2;

#[derive(Clone, Debug)]
pub struct Grid<T> {
    /// The ranges of x and of y; the outermost values lie on their ends.
    pub window: [[f64; 2]; 2],
    /// Indexed by (y, x).
    pub values: Array2<T>,
}

pub fn position(window: [[f64; 2]; 2], [columns, rows]: [usize; 2], [column, row]: Point) -> Point {
    let along =
        |[low, high]: [f64; 2], place: f64, count: usize| low + (high - low) * place / (count - 1) as f64;
    [along(window[0], column, columns), along(window[1], row, rows)]
}

impl<T: Copy> Grid<T> {
    pub fn from_fn(window: [[f64; 2]; 2], size: [usize; 2], mut value: impl FnMut(Point) -> T) -> Self {
        let values = Array2::from_shape_fn((size[1], size[0]), |(row, column)| {
            value(position(window, size, [column as f64, row as f64]))
        });
        Self { window, values }
    }

    /// As `from_fn`, with the values of all the points found at once.
    pub fn from_batch(
        window: [[f64; 2]; 2],
        size: [usize; 2],
        values: impl FnOnce(&[Point]) -> Vec<T>,
    ) -> Self {
        let points: Vec<Point> = Grid::from_fn(window, size, |point| point).values.into_iter().collect();
        let values = values(&points);
        Self {
            window,
            values: Array2::from_shape_fn((size[1], size[0]), |(row, column)| values[row * size[0] + column]),
        }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.values.ncols(), self.values.nrows()]
    }

    pub fn point(&self, column: f64, row: f64) -> Point {
        position(self.window, self.size(), [column, row])
    }

    /// The column and the row of `point`, with their fractions.
    fn place(&self, point: Point) -> Point {
        [0, 1].map(|axis| {
            let [low, high] = self.window[axis];
            (point[axis] - low) / (high - low) * (self.size()[axis] - 1) as f64
        })
    }

    /// The value nearest to `point`, if that is on the grid.
    pub fn near(&self, point: Point) -> Option<T> {
        let [column, row] = self.place(point).map(|place| place + 0.5);
        self.values.get((row as usize, column as usize)).copied().filter(|_| row >= 0.0 && column >= 0.0)
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Grid<U> {
        Grid { window: self.window, values: self.values.mapv(change) }
    }
}

impl Grid<f64> {
    /// The value at `point`, from the four around it.
    pub fn between(&self, point: Point) -> Option<f64> {
        let place = self.near(point).map(|_| self.place(point))?;
        let [column, row] = [0, 1].map(|axis| (place[axis] as usize).min(self.size()[axis] - 2));
        let mixed = |[from, to]: [f64; 2], share: f64| from + share * (to - from);
        let along = |row: usize| {
            mixed([0, 1].map(|right| self.values[(row, column + right)]), place[0] - column as f64)
        };
        Some(mixed([along(row), along(row + 1)], place[1] - row as f64))
    }

    /// Marching squares.
    pub fn level_curve(&self, level: f64) -> Vec<[Point; 2]> {
        const CORNERS: [(usize, usize); 5] = [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)];
        let ([columns, rows], mut segments) = (self.size(), Vec::new());
        for (row, column) in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row, column))) {
            let heights = CORNERS.map(|(down, across)| self.values[(row + down, column + across)] - level);
            if heights.iter().all(|height| (*height < 0.0) == (heights[0] < 0.0))
                || heights.iter().any(|height| !height.is_finite())
            {
                continue;
            }
            let mut crossings =
                (0..4).filter(|side| (heights[*side] < 0.0) != (heights[side + 1] < 0.0)).map(|side| {
                    let (share, from, to) = (
                        heights[side] / (heights[side] - heights[side + 1]),
                        CORNERS[side],
                        CORNERS[side + 1],
                    );
                    let between = |from: usize, to: usize| from as f64 + share * (to as f64 - from as f64);
                    self.point(column as f64 + between(from.1, to.1), row as f64 + between(from.0, to.0))
                });
            while let Some(pair) = crossings.next().zip(crossings.next()) {
                segments.push(pair.into());
            }
        }
        segments
    }

    /// The inner points that are lower than all around them, lowest first.
    pub fn pits(&self) -> Vec<Point> {
        let columns = self.size()[0] - 2;
        let is_pit = |around: &ndarray::ArrayView2<f64>| {
            around[(1, 1)].is_finite()
                && around.iter().all(|other| *other >= around[(1, 1)])
                && around[(0, 0)] > around[(1, 1)]
        };
        let windows = self.values.windows((3, 3)).into_iter().enumerate();
        let mut pits: Vec<(f64, usize)> =
            windows.filter(|(_, around)| is_pit(around)).map(|(at, around)| (around[(1, 1)], at)).collect();
        pits.sort_by(|a, b| a.0.total_cmp(&b.0));
        pits.into_iter()
            .map(|(_, at)| self.point((at % columns + 1) as f64, (at / columns + 1) as f64))
            .collect()
    }
}
