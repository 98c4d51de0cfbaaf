//! Seeded synthetic data.

use super::block::Block;
use super::cell::ParsedCell;
use super::table::Table;
use super::{MAX_CELLS, too_large};
use crate::memory::Claim;
use crate::message::Result;
use crate::random::{self, Purpose, between, normal};

crate::named_choices! {
    /// What generated data looks like.
    pub enum DataShape {
        /// y = 2x + 1, for x from −2 to 2.
        Line = "line",
        /// Two classes around (−1, −1) and (1, 1).
        Blobs = "blobs",
        /// y = sin x, for x from −3 to 3.
        Wave = "wave",
    }
}

impl DataShape {
    /// The number of columns, the target included.
    fn width(self) -> usize {
        match self {
            Self::Line | Self::Wave => 2,
            Self::Blobs => 3,
        }
    }

    fn default_noise(self) -> f64 {
        match self {
            Self::Line => 0.5,
            Self::Blobs => 0.7,
            Self::Wave => 0.1,
        }
    }
}

/// A table of `rows` random rows. `noise` is the deviation of the normal noise that is added.
pub fn generate(shape: DataShape, rows: u64, noise: Option<f64>, seed: u64) -> Result<Table> {
    let width = shape.width();
    if rows.saturating_mul(width as u64) > MAX_CELLS {
        return Err(too_large());
    }
    let noise = noise.unwrap_or(shape.default_noise());
    let stream = &mut random::stream(seed, Purpose::Data);
    let claim = Claim::new(rows as usize * Block::bytes_per_row(width))?;
    let mut block = Block::new(width, rows as usize);
    for row in 0..rows {
        let line = row as u32 + 1;
        match shape {
            DataShape::Line => {
                let x = rounded(between(stream, -2.0, 2.0));
                let y = 2.0 * x + 1.0 + noise * normal(stream);
                block.push_row([x, y].map(rounded_cell), line);
            }
            DataShape::Blobs => {
                let class = if row % 2 == 0 { 1.0 } else { -1.0 };
                let x1 = class + noise * normal(stream);
                let x2 = class + noise * normal(stream);
                block.push_row([x1, x2, class].map(rounded_cell), line);
            }
            DataShape::Wave => {
                let x = rounded(between(stream, -3.0, 3.0));
                let y = libm::sin(x) + noise * normal(stream);
                block.push_row([x, y].map(rounded_cell), line);
            }
        }
    }
    let mut table = Table::from_block(block);
    table.claim = claim;
    Ok(table)
}

/// To three decimals, so that a step can be checked by hand.
fn rounded(value: f64) -> f64 {
    (1000.0 * value).round() / 1000.0
}

fn rounded_cell(value: f64) -> ParsedCell {
    ParsedCell::plain(rounded(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_noise_the_points_lie_on_the_line() {
        let table = generate(DataShape::Line, 20, Some(0.0), 1).unwrap();
        assert_eq!(table.len(), 20);
        for (x, y) in table.cells(0).zip(table.cells(1)) {
            assert!((y.value - (2.0 * x.value + 1.0)).abs() < 1e-12);
        }
    }

    #[test]
    fn the_classes_of_the_blobs_alternate() {
        let table = generate(DataShape::Blobs, 4, None, 1).unwrap();
        assert_eq!(table.cells(2).map(|cell| cell.value).collect::<Vec<_>>(), [1.0, -1.0, 1.0, -1.0]);
    }

    #[test]
    fn more_cells_than_the_limit_are_refused() {
        assert_eq!(generate(DataShape::Wave, MAX_CELLS / 2 + 1, None, 1).err(), Some(too_large()));
    }
}
