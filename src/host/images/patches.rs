//! Gathers the cells that have changed into rectangles.

use crate::view::Picture;
use ratatui::layout::{Position, Rect};

/// Each patch has a header, which costs as much as sending this many unchanged cells again.
const MAX_WASTED_CELLS: u32 = 3;
/// xterm crops a sixel image that is wider or higher.
const MAX_SIDE_PIXELS: u16 = 1000;

/// Rectangles that cover each changed cell of `picture`, and no cell that has text.
pub fn cover(picture: &Picture, has_changed: impl Fn(Position) -> bool) -> Vec<Rect> {
    let max_size = picture.images.cell.map(|side| MAX_SIDE_PIXELS / side);
    gather(picture.area, max_size, |at| picture.fingerprint(at).map(|_| has_changed(at)))
}

/// `has_changed` is None for a cell that must be left out.
fn gather(
    area: Rect,
    [max_width, max_height]: [u16; 2],
    has_changed: impl Fn(Position) -> Option<bool>,
) -> Vec<Rect> {
    let may_join = |patch: &Rect, addition: Rect| {
        let joined = patch.union(addition);
        let mut added = joined.positions().filter(|at| !patch.contains(*at) && !addition.contains(*at));
        let wasted = joined.area() - (patch.area() + addition.area() - patch.intersection(addition).area());
        joined.width <= max_width
            && joined.height <= max_height
            && wasted <= MAX_WASTED_CELLS
            && (wasted == 0 || added.all(|at| has_changed(at).is_some()))
    };
    let mut patches: Vec<Rect> = Vec::new();
    for row in area.rows() {
        let mut runs: Vec<Rect> = Vec::new();
        for at in row.positions().filter(|at| has_changed(*at) == Some(true)) {
            let cell = Rect::new(at.x, at.y, 1, 1);
            match runs.last_mut() {
                Some(run) if may_join(run, cell) => *run = run.union(cell),
                _ => runs.push(cell),
            }
        }
        for run in runs {
            match patches.iter_mut().rev().find(|patch| patch.bottom() == run.y && may_join(patch, run)) {
                Some(patch) => *patch = patch.union(run),
                None => patches.push(run),
            }
        }
    }
    patches
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `x` has changed, and `T` is text.
    fn patches<const ROWS: usize>(cells: [&str; ROWS], max_size: [u16; 2]) -> Vec<Rect> {
        let area = Rect::new(0, 0, cells[0].len() as u16, ROWS as u16);
        gather(area, max_size, |at| match cells[usize::from(at.y)].as_bytes()[usize::from(at.x)] {
            b'T' => None,
            cell => Some(cell == b'x'),
        })
    }

    #[test]
    fn near_changes_share_a_patch_and_far_ones_do_not() {
        assert_eq!(
            patches(["xx.......x", ".xx......."], [99; 2]),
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
