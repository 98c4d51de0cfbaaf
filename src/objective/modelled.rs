//! The loop over rows for a model that is a formula: one lane of the tape for each row of a block.

use super::Loss;
use super::kernel::{BLOCK, dot, losses};
use crate::data::Rows;
use crate::formula::{Derivatives, Registers, Tape};
use crate::vectorised;

/// The summed loss. `tape` outputs the prediction, then as many slopes as `gradient` is long.
pub fn summed_loss(
    tape: &Tape,
    loss: Loss,
    delta: f64,
    theta: &[f64],
    rows: Rows,
    gradient: &mut [f64],
) -> f64 {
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
        load(block, theta.len(), &mut registers);
        tape.run(&mut registers);
        slopes[..LANES].copy_from_slice(tape.first_output(&registers));
        total += losses(loss, delta, &mut slopes, block.y);
        for (entry, partials) in gradient.iter_mut().zip(tape.outputs(&registers).skip(1)) {
            *entry += dot(&slopes[..block.len()], &partials[..block.len()]);
        }
    }
    total
}

/// Puts each row's features in its lane, from input `first` on.
#[inline(always)]
fn load<const LANES: usize>(block: Rows, first: usize, registers: &mut Registers<f64, LANES>) {
    for column in 0..block.width {
        let lanes = registers.input(first + column).iter_mut();
        lanes.zip(block.x.chunks_exact(block.width)).for_each(|(lane, row)| *lane = row[column]);
    }
}

/// Adds Σ ℓ″·∇h∇hᵀ + ℓ′·∇²h to the lower triangle of `matrix`.
pub fn hessian(model: &Derivatives, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]) {
    let (mut first, mut second) = (model.slopes.registers::<f64, BLOCK>(), model.curvature.registers());
    first.set_all(theta);
    second.set_all(theta);
    vectorised!(for block in rows.blocks(BLOCK) {
        crate::cancel::checkpoint();
        load(block, theta.len(), &mut first);
        load(block, theta.len(), &mut second);
        model.slopes.run(&mut first);
        let (mut slopes, mut curvatures, count) =
            (*model.slopes.first_output(&first), [0.0; BLOCK], block.len());
        for ((curvature, p), y) in curvatures.iter_mut().zip(slopes).zip(block.y) {
            *curvature = loss.curvature(p, *y, delta);
        }
        losses(loss, delta, &mut slopes, block.y);
        let partials = || model.slopes.outputs(&first).skip(1);
        for (index, (line, own)) in matrix.chunks_exact_mut(theta.len()).zip(partials()).enumerate() {
            let weights: [f64; BLOCK] = std::array::from_fn(|lane| curvatures[lane] * own[lane]);
            for (entry, other) in line[..=index].iter_mut().zip(partials()) {
                *entry += dot(&weights[..count], &other[..count]);
            }
            if !model.is_linear() {
                let direction = theta.len() + block.width + index;
                *second.input(direction) = [1.0; BLOCK];
                model.curvature.run(&mut second);
                for (entry, bends) in line[..=index].iter_mut().zip(model.curvature.outputs(&second)) {
                    *entry += dot(&slopes[..count], &bends[..count]);
                }
                *second.input(direction) = [0.0; BLOCK];
            }
        }
    });
}
