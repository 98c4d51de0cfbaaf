//! The eight dots of a cell, and the character that shows them in each set of glyphs.

pub const DOTS_ACROSS: usize = 2;
pub const DOTS_DOWN: usize = 4;

/// The bit of each dot in a braille pattern, by row and column.
const BITS: [[u8; DOTS_ACROSS]; DOTS_DOWN] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const UPPER_HALF: u8 = 0x1b;
const LOWER_HALF: u8 = 0xe4;
const EMPTY_BRAILLE: u32 = 0x2800;
/// For a line that is nearly level, by the sum of its top row and its bottom row.
const LEVEL_ASCII: [char; 7] = ['\'', '\'', '-', '-', '-', '.', '_'];

/// Which dots of a cell are set.
#[derive(Clone, Copy)]
pub struct DotPattern(u8);

impl DotPattern {
    pub fn single(column: usize, row: usize) -> Self {
        Self(BITS[row][column])
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn braille(self) -> char {
        char::from_u32(EMPTY_BRAILLE + u32::from(self.0)).unwrap_or(' ')
    }

    pub fn block(self) -> char {
        match (self.has_any(UPPER_HALF), self.has_any(LOWER_HALF)) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        }
    }

    /// The character that looks most like the dots.
    pub fn ascii(self) -> char {
        let rows = self.rows_in(0).chain(self.rows_in(1));
        let top = rows.clone().min().unwrap_or(0);
        let bottom = rows.max().unwrap_or(0);
        if bottom - top < 2 {
            return LEVEL_ASCII[top + bottom];
        }
        match (self.mean_row(0), self.mean_row(1)) {
            (Some(left), Some(right)) if left > right => '/',
            (Some(_), Some(_)) => '\\',
            _ => '|',
        }
    }

    /// A speck, for a line that should not draw the eye.
    pub fn faint_ascii(self) -> char {
        if self.has_any(LOWER_HALF) { '.' } else { '\'' }
    }

    fn has_any(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    fn rows_in(self, column: usize) -> impl Iterator<Item = usize> + Clone {
        (0..DOTS_DOWN).filter(move |row| self.has_any(BITS[*row][column]))
    }

    fn mean_row(self, column: usize) -> Option<f64> {
        let count = self.rows_in(column).count();
        let sum: usize = self.rows_in(column).sum();
        (count > 0).then(|| sum as f64 / count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The dots in the given rows of the left column and of the right one.
    fn pattern(left: &[usize], right: &[usize]) -> DotPattern {
        let left = left.iter().map(|row| DotPattern::single(0, *row));
        let right = right.iter().map(|row| DotPattern::single(1, *row));
        left.chain(right).reduce(DotPattern::union).unwrap()
    }

    #[test]
    fn braille_shows_each_dot() {
        assert_eq!(pattern(&[0], &[3]).braille(), '⢁');
    }

    #[test]
    fn a_block_fills_each_half_that_has_a_dot() {
        assert_eq!(pattern(&[1], &[]).block(), '▀');
        assert_eq!(pattern(&[], &[2]).block(), '▄');
        assert_eq!(pattern(&[1], &[2]).block(), '█');
    }

    #[test]
    fn ascii_follows_the_slope() {
        assert_eq!(pattern(&[2, 3], &[0, 1]).ascii(), '/');
        assert_eq!(pattern(&[0, 1], &[2, 3]).ascii(), '\\');
        assert_eq!(pattern(&[0, 1, 2], &[]).ascii(), '|');
        assert_eq!(pattern(&[1], &[2]).ascii(), '-');
        assert_eq!(pattern(&[3], &[3]).ascii(), '_');
    }
}
