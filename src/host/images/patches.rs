//! Gathers the cells that have changed into rectangles.

use crate::view::Picture;
use ratatui::layout::{Position, Rect};

/// Each patch has a header and colours of its own. That is worth this much of unchanged cells sent again.
const MAX_WASTE: u32 = 48;
const PLAIN_CELL_WASTE: u32 = 1;
const DETAILED_CELL_WASTE: u32 = 24;
/// xterm crops a sixel image that is wider or higher.
const MAX_SIDE_PIXELS: u16 = 1000;

/// What it would mean to put a cell in a patch.
#[derive(Clone, Copy, PartialEq)]
enum CellState {
    Changed,
    Unchanged { is_plain: bool },
    Text,
}

/// Rectangles that cover each changed cell of `picture`, and no cell that has text.
pub fn cover(picture: &Picture, has_changed: impl Fn(Position) -> bool) -> Vec<Rect> {
    let is_wanted = |at: &Position| picture.fingerprint(*at).is_some() && has_changed(*at);
    let changed: Vec<Position> = picture.area.positions().filter(is_wanted).collect();
    let state = |at: Position| match picture.fingerprint(at) {
        None => CellState::Text,
        Some(_) if has_changed(at) => CellState::Changed,
        Some(_) => CellState::Unchanged { is_plain: picture.is_plain(at) },
    };
    gather(&changed, picture.images.cell.map(|side| MAX_SIDE_PIXELS / side), state)
}

/// `changed` are in reading order. They are joined along each row, and then with the rows above.
fn gather(
    changed: &[Position],
    [max_width, max_height]: [u16; 2],
    state: impl Fn(Position) -> CellState,
) -> Vec<Rect> {
    let may_join = |patch: &Rect, addition: Rect| {
        let joined = patch.union(addition);
        let added = (joined.area() + patch.intersection(addition).area()) - (patch.area() + addition.area());
        if joined.width > max_width || joined.height > max_height || added > MAX_WASTE / PLAIN_CELL_WASTE {
            return false;
        }
        let others = joined.positions().filter(|at| !patch.contains(*at) && !addition.contains(*at));
        others.take(added as usize).map(|at| state(at).waste()).sum::<u32>() <= MAX_WASTE
    };
    let mut patches: Vec<Rect> = Vec::new();
    for row in changed.chunk_by(|a, b| a.y == b.y) {
        let mut runs: Vec<Rect> = Vec::new();
        for cell in row.iter().map(|at| Rect::new(at.x, at.y, 1, 1)) {
            match runs.last_mut() {
                Some(run) if may_join(run, cell) => *run = run.union(cell),
                _ => runs.push(cell),
            }
        }
        for run in runs {
            match patches.iter_mut().rev().find(|patch| patch.bottom() >= run.y && may_join(patch, run)) {
                Some(patch) => *patch = patch.union(run),
                None => patches.push(run),
            }
        }
    }
    patches
}

impl CellState {
    fn waste(self) -> u32 {
        match self {
            Self::Changed => 0,
            Self::Unchanged { is_plain: true } => PLAIN_CELL_WASTE,
            Self::Unchanged { is_plain: false } => DETAILED_CELL_WASTE,
            Self::Text => MAX_WASTE + 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `x` has changed, `T` is text, and `#` is unchanged but has much in it.
    fn patches<const ROWS: usize>(cells: [&str; ROWS], max_size: [u16; 2]) -> Vec<Rect> {
        let state = |at: Position| match cells[usize::from(at.y)].as_bytes()[usize::from(at.x)] {
            b'x' => CellState::Changed,
            b'T' => CellState::Text,
            cell => CellState::Unchanged { is_plain: cell != b'#' },
        };
        let area = Rect::new(0, 0, cells[0].len() as u16, ROWS as u16);
        let changed: Vec<Position> = area.positions().filter(|at| state(*at) == CellState::Changed).collect();
        gather(&changed, max_size, state)
    }

    #[test]
    fn changes_share_a_patch_unless_much_lies_between_them() {
        assert_eq!(patches(["xx.......x", ".xx......."], [99; 2]), [Rect::new(0, 0, 10, 2)]);
        assert_eq!(
            patches(["xx..###..x", ".xx......."], [99; 2]),
            [Rect::new(0, 0, 3, 2), Rect::new(9, 0, 1, 1)]
        );
    }

    #[test]
    fn no_patch_covers_text() {
        assert_eq!(patches(["Txx", "xxx"], [99; 2]), [Rect::new(1, 0, 2, 1), Rect::new(0, 1, 3, 1)]);
    }

    #[test]
    fn a_large_picture_is_cut_up() {
        assert_eq!(patches(["xxxx"; 4], [2, 3]).len(), 4);
    }
}
