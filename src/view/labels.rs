//! Finds a label room among a canvas's cells, where it hides no mark and no strong line.

use crate::plot::Placement;
use ndarray::Array2;

/// What a cell holds, as far as a label cares.
#[derive(Clone, Copy, PartialEq)]
pub enum Occupant {
    /// Nothing, or a faint line.
    Free,
    Line,
    /// A mark or a label.
    Text,
}

/// The row and the column at which a label of `length` can begin, for a point in the cell `anchor`.
pub fn find_start(
    cells: &Array2<Occupant>,
    anchor: [usize; 2],
    length: usize,
    placement: Placement,
) -> Option<[usize; 2]> {
    let length = length as isize;
    let centred = -length / 2;
    let offsets: &[[isize; 2]] = match placement {
        Placement::Centred => &[[0, centred]],
        Placement::Beside => &[[0, 1], [0, -length], [-1, centred], [1, centred], [-1, 1], [-1, -length]],
    };
    let moved = |[down, right]: [isize; 2]| {
        Some([anchor[0].checked_add_signed(down)?, anchor[1].checked_add_signed(right)?])
    };
    offsets
        .iter()
        .filter_map(|offset| moved(*offset))
        .find(|start| is_free(cells, *start, length as usize, anchor))
}

fn is_free(cells: &Array2<Occupant>, [row, start]: [usize; 2], length: usize, anchor: [usize; 2]) -> bool {
    let end = start + length;
    if row >= cells.nrows() || end > cells.ncols() {
        return false;
    }
    // A space on each side keeps two labels from reading as one number. Its own mark may touch it.
    let is_clear =
        |column: usize| [row, column] == anchor || cells.get([row, column]) != Some(&Occupant::Text);
    let has_spaces = start.checked_sub(1).is_none_or(is_clear) && is_clear(end);
    has_spaces && (start..end).all(|column| cells[[row, column]] == Occupant::Free)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `x` is a mark, and `-` a line.
    fn cells<const ROWS: usize>(picture: [&str; ROWS]) -> Array2<Occupant> {
        Array2::from_shape_fn((ROWS, picture[0].len()), |(row, column)| {
            match picture[row].as_bytes()[column] {
                b'x' => Occupant::Text,
                b'-' => Occupant::Line,
                _ => Occupant::Free,
            }
        })
    }

    #[test]
    fn a_label_goes_right_of_its_mark_or_else_left_or_else_nowhere() {
        assert_eq!(find_start(&cells(["...x..."]), [0, 3], 2, Placement::Beside), Some([0, 4]));
        assert_eq!(find_start(&cells(["...x..x"]), [0, 3], 2, Placement::Beside), Some([0, 1]));
        assert_eq!(find_start(&cells(["x..x..x"]), [0, 3], 2, Placement::Beside), None);
    }

    #[test]
    fn a_label_leaves_a_curve_whole() {
        assert_eq!(find_start(&cells([".....", "--x--"]), [1, 2], 1, Placement::Beside), Some([0, 2]));
    }

    #[test]
    fn a_label_can_be_centred() {
        assert_eq!(find_start(&cells(["......."]), [0, 3], 3, Placement::Centred), Some([0, 2]));
    }
}
