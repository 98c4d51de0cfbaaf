//! Where a grid's values pass a level, by marching squares.

use super::grid::{GridSize, SampleGrid, lerp};
use super::{Point, Segment};
use std::collections::BTreeMap;

/// A corner of a grid's cell, in steps from the one with the lowest column and row.
#[derive(Clone, Copy)]
pub struct CellCorner {
    pub right: usize,
    pub up: usize,
}

/// Anticlockwise.
pub const CELL_CORNERS: [CellCorner; 4] = [
    CellCorner { right: 0, up: 0 },
    CellCorner { right: 1, up: 0 },
    CellCorner { right: 1, up: 1 },
    CellCorner { right: 0, up: 1 },
];

/// The part of a grid where the values are finite and at or above a level.
pub struct LevelSet {
    /// Closed loops around it and its holes. They follow the grid's border where it reaches that.
    pub outlines: Vec<Vec<Point>>,
    /// The stretches of those where the values equal the level, one after another.
    pub curve: Vec<Segment>,
}

/// A column and a row of the grid with a ring of points added around it, which closes every loop.
type Node = [usize; 2];

/// The side of a cell that an outline crosses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    inside: Node,
    outside: Node,
}

/// The way on from a crossing, through one cell.
struct Passage {
    to: Crossing,
    /// Whether all four corners of the cell have a value.
    is_on_the_level: bool,
}

impl LevelSet {
    pub fn of(grid: &SampleGrid<f64>, level: f64) -> Self {
        let mut passages = passages(grid, level);
        let mut set = Self { outlines: Vec::new(), curve: Vec::new() };
        while let Some(&first) = passages.keys().next() {
            let mut outline = Vec::new();
            let mut at = first;
            while let Some(passage) = passages.remove(&at) {
                let point = at.point(grid, level);
                outline.push(point);
                if passage.is_on_the_level {
                    set.curve.push([point, passage.to.point(grid, level)]);
                }
                at = passage.to;
            }
            set.outlines.push(outline);
        }
        set
    }
}

/// None on the added ring, and where the grid has no finite value.
fn value_at(grid: &SampleGrid<f64>, [column, row]: Node) -> Option<f64> {
    let value = grid.values.get((row.checked_sub(1)?, column.checked_sub(1)?))?;
    value.is_finite().then_some(*value)
}

/// Going round each cell, a side that leads into the set is joined to the next that leads out of it.
fn passages(grid: &SampleGrid<f64>, level: f64) -> BTreeMap<Crossing, Passage> {
    let GridSize { columns, rows } = grid.lattice.size;
    let is_inside_at = ndarray::Array2::from_shape_fn((rows + 2, columns + 2), |(row, column)| {
        value_at(grid, [column, row]).is_some_and(|value| value >= level)
    });
    let mut passages = BTreeMap::new();
    for row in 0..=rows {
        for column in 0..=columns {
            let nodes = CELL_CORNERS.map(|corner| [column + corner.right, row + corner.up]);
            let is_inside = nodes.map(|[column, row]| is_inside_at[(row, column)]);
            if is_inside == [is_inside[0]; 4] {
                continue;
            }
            let is_on_the_level = nodes.iter().all(|node| value_at(grid, *node).is_some());
            for before in (0..4).filter(|corner| !is_inside[*corner] && is_inside[(corner + 1) % 4]) {
                let after = (before + 2..=before + 4).find(|corner| !is_inside[corner % 4]).unwrap_or(before);
                let from = Crossing { inside: nodes[(before + 1) % 4], outside: nodes[before] };
                let to = Crossing { inside: nodes[(after + 3) % 4], outside: nodes[after % 4] };
                passages.insert(from, Passage { to, is_on_the_level });
            }
        }
    }
    passages
}

impl Crossing {
    /// Halfway to a point with no value, but never beyond the grid.
    fn point(self, grid: &SampleGrid<f64>, level: f64) -> Point {
        let share = match (value_at(grid, self.inside), value_at(grid, self.outside)) {
            (Some(above), Some(below)) => (above - level) / (above - below),
            _ => 0.5,
        };
        let GridSize { columns, rows } = grid.lattice.size;
        let along = |axis: usize, count: usize| {
            (lerp(self.inside[axis] as f64, self.outside[axis] as f64, share) - 1.0)
                .clamp(0.0, (count - 1) as f64)
        };
        grid.lattice.point(along(0, columns), along(1, rows))
    }
}

/// A cell with a corner that has no finite value is left out.
pub fn level_curve(grid: &SampleGrid<f64>, level: f64) -> Vec<Segment> {
    LevelSet::of(grid, level).curve
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the shoelace formula. A hole goes round the other way, and so counts against its surround.
    fn area(set: &LevelSet) -> f64 {
        let mut twice = 0.0;
        for outline in &set.outlines {
            for (index, [x, y]) in outline.iter().enumerate() {
                let [next_x, next_y] = outline[(index + 1) % outline.len()];
                twice += x * next_y - next_x * y;
            }
        }
        twice.abs() / 2.0
    }

    #[test]
    fn a_slope_has_a_straight_level_curve() {
        let grid = SampleGrid::of_rows(&[[0.0, 4.0], [0.0, 4.0]]);
        assert_eq!(level_curve(&grid, 1.0), [[[0.25, 0.0], [0.25, 1.0]]]);
    }

    #[test]
    fn an_outline_is_closed_along_the_border() {
        let grid = SampleGrid::of_rows(&[[0.0, 4.0], [0.0, 4.0]]);
        assert_eq!(area(&LevelSet::of(&grid, 1.0)), 0.75);
    }

    #[test]
    fn a_dip_is_a_hole() {
        let grid = SampleGrid::of_rows(&[[1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, 1.0]]);
        let set = LevelSet::of(&grid, 0.0);
        assert_eq!(set.outlines.len(), 2);
        assert_eq!(area(&set), 3.5);
        assert!(set.curve.windows(2).all(|pair| pair[0][1] == pair[1][0]), "{:?}", set.curve);
    }

    #[test]
    fn a_saddle_is_crossed_twice() {
        let grid = SampleGrid::of_rows(&[[1.0, -1.0], [-1.0, 1.0]]);
        assert_eq!(level_curve(&grid, 0.0), [[[0.0, 0.5], [0.5, 0.0]], [[1.0, 0.5], [0.5, 1.0]]]);
    }

    #[test]
    fn a_cell_with_an_undefined_corner_has_no_curve() {
        let grid = SampleGrid::of_rows(&[[0.0, 4.0], [0.0, f64::NAN]]);
        assert!(level_curve(&grid, 1.0).is_empty());
    }
}
