//! The curves along which a grid's values pass a level, by marching squares.

use super::Segment;
use super::grid::{GridSize, SampleGrid, lerp};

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

/// A cell with a corner that has no finite value is left out.
pub fn level_curve(grid: &SampleGrid<f64>, level: f64) -> Vec<Segment> {
    let GridSize { columns, rows } = grid.lattice.size;
    let mut segments = Vec::new();
    for row in 0..rows - 1 {
        for column in 0..columns - 1 {
            let heights =
                CELL_CORNERS.map(|corner| grid.values[(row + corner.up, column + corner.right)] - level);
            let is_on_one_side = heights.iter().all(|height| is_same_side(*height, heights[0]));
            if !is_on_one_side && heights.iter().all(|height| height.is_finite()) {
                cross_cell(grid, column, row, heights, &mut segments);
            }
        }
    }
    segments
}

fn is_same_side(height: f64, other: f64) -> bool {
    (height < 0.0) == (other < 0.0)
}

/// `heights` are those of the cell's corners above the level. Two of its edges cross the level, or at a
/// saddle all four, and the crossings are joined in pairs.
fn cross_cell(
    grid: &SampleGrid<f64>,
    column: usize,
    row: usize,
    heights: [f64; 4],
    segments: &mut Vec<Segment>,
) {
    let mut unpaired = None;
    for from in 0..4 {
        let to = (from + 1) % 4;
        if is_same_side(heights[from], heights[to]) {
            continue;
        }
        let share = heights[from] / (heights[from] - heights[to]);
        let right = lerp(CELL_CORNERS[from].right as f64, CELL_CORNERS[to].right as f64, share);
        let up = lerp(CELL_CORNERS[from].up as f64, CELL_CORNERS[to].up as f64, share);
        let crossing = grid.lattice.point(column as f64 + right, row as f64 + up);
        match unpaired.take() {
            Some(earlier) => segments.push([earlier, crossing]),
            None => unpaired = Some(crossing),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_has_a_straight_level_curve() {
        let grid = SampleGrid::of_rows(&[[0.0, 4.0], [0.0, 4.0]]);
        assert_eq!(level_curve(&grid, 1.0), [[[0.25, 0.0], [0.25, 1.0]]]);
    }

    #[test]
    fn a_saddle_is_crossed_twice() {
        let grid = SampleGrid::of_rows(&[[1.0, -1.0], [-1.0, 1.0]]);
        assert_eq!(level_curve(&grid, 0.0), [[[0.5, 0.0], [1.0, 0.5]], [[0.5, 1.0], [0.0, 0.5]]]);
    }

    #[test]
    fn a_cell_with_an_undefined_corner_has_no_curve() {
        let grid = SampleGrid::of_rows(&[[0.0, 4.0], [0.0, f64::NAN]]);
        assert!(level_curve(&grid, 1.0).is_empty());
    }
}
