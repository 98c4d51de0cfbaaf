//! The loop over rows for a model that is a formula: one lane of the tape for each row of a block.

use super::Loss;
use super::kernel::{BLOCK, losses, sum};
use crate::data::Rows;
use crate::formula::Tape;
use crate::vectorised;

/// The summed loss. `tape` outputs the prediction, then as many slopes as `gradient` is long.
pub fn modelled(tape: &Tape, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
    if rows.len() < 4 {
        return in_lanes::<1>(tape, loss, delta, theta, rows, gradient);
    }
    vectorised!(in_lanes::<BLOCK>(tape, loss, delta, theta, rows, gradient))
}

#[inline(always)]
fn in_lanes<const LANES: usize>(
    tape: &Tape,
    loss: Loss,
    delta: f64,
    theta: &[f64],
    rows: Rows,
    gradient: &mut [f64],
) -> f64 {
    let mut registers = tape.registers::<f64, LANES>();
    registers.set_all(theta);
    let (mut total, mut slopes) = (0.0, [0.0; BLOCK]);
    for block in rows.blocks(LANES) {
        for column in 0..block.width {
            let lanes = registers.input(theta.len() + column).iter_mut();
            lanes.zip(block.x.chunks_exact(block.width)).for_each(|(lane, row)| *lane = row[column]);
        }
        tape.run(&mut registers);
        slopes[..LANES].copy_from_slice(tape.first_output(&registers));
        total += losses(loss, delta, &mut slopes, block.y);
        for (entry, partials) in gradient.iter_mut().zip(tape.outputs(&registers).skip(1)) {
            let shares: [f64; LANES] = std::array::from_fn(|lane| slopes[lane] * partials[lane]);
            *entry += sum(&shares[..block.len()]);
        }
    }
    total
}
