//! Seeded synthetic data.

use super::block::Block;
use super::cell::CellKind;
use super::table::Table;
use super::{MAX_CELLS, too_large};
use crate::memory::Claim;
use crate::message::Result;
use crate::random::{self, Purpose, between, normal};

crate::named_choices! {
    pub enum Shape {
        /// y = 2x + 1, for x from −2 to 2.
        Line = "line",
        /// Two classes around (−1, −1) and (1, 1).
        Blobs = "blobs",
        /// y = sin x, for x from −3 to 3.
        Wave = "wave",
    }
}

/// Values are rounded to three decimals, so that a step can be checked by hand.
pub fn generate(shape: Shape, rows: u64, noise: Option<f64>, seed: u64) -> Result<Table> {
    let (width, usual_noise) = match shape {
        Shape::Line => (2, 0.5),
        Shape::Blobs => (3, 0.7),
        Shape::Wave => (2, 0.1),
    };
    if rows.saturating_mul(width as u64) > MAX_CELLS {
        return Err(too_large());
    }
    let (noise, stream) = (noise.unwrap_or(usual_noise), &mut random::stream(seed, Purpose::Data));
    let rounded = |value: f64| (1000.0 * value).round() / 1000.0;
    let claim = Claim::new(rows as usize * (9 * width + 4))?;
    let mut block = Block::new(width, rows as usize);
    for row in 0..rows {
        let cells = match shape {
            Shape::Line => {
                let x = rounded(between(stream, -2.0, 2.0));
                [x, 2.0 * x + 1.0 + noise * normal(stream), 0.0]
            }
            Shape::Blobs => {
                let class = if row % 2 == 0 { 1.0 } else { -1.0 };
                [class + noise * normal(stream), class + noise * normal(stream), class]
            }
            Shape::Wave => {
                let x = rounded(between(stream, -3.0, 3.0));
                [x, libm::sin(x) + noise * normal(stream), 0.0]
            }
        };
        block.push_row(cells.map(|cell| (CellKind::Plain, rounded(cell))), row as u32 + 1);
    }
    let mut table = Table::from_block(block);
    table.claim = claim;
    Ok(table)
}
