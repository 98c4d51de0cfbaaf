//! The fast loops over rows. Every sum has a fixed order, so neither the number of threads nor the
//! vector width changes a digit. `contribution.rs` has the same mathematics, one row at a time.

mod chunks;
mod lanes;
mod linear;
mod product;
mod vectors;

use super::{Loss, RowLoss};
pub use chunks::{rows_in_chunk, summed, summed_in_chunks};
pub use lanes::dot;
pub use linear::{linear, linear_row, outer_products};
pub use product::{Matrix, Product};

/// Rows that are taken through predict, loss and gradient together, while they are in the cache.
pub const BLOCK: usize = 32;

/// Replaces each prediction by the loss's slope there, and returns the summed loss.
#[inline(always)]
pub fn losses(loss: Loss, delta: f64, predictions: &mut [f64; BLOCK], targets: &[f64]) -> f64 {
    // The same code, compiled for the two lengths that are most common.
    match targets.len() {
        1 => losses_of_length(loss, delta, predictions, &targets[..1]),
        BLOCK => losses_of_length(loss, delta, predictions, &targets[..BLOCK]),
        _ => losses_of_length(loss, delta, predictions, targets),
    }
}

/// As [`losses`], for any number of rows.
#[inline(always)]
pub fn losses_of_any_length(loss: Loss, delta: f64, predictions: &mut [f64], targets: &[f64]) -> f64 {
    let mut total = 0.0;
    let mut block = [0.0; BLOCK];
    for (predictions, targets) in predictions.chunks_mut(BLOCK).zip(targets.chunks(BLOCK)) {
        block[..targets.len()].copy_from_slice(predictions);
        total += losses(loss, delta, &mut block, targets);
        predictions.copy_from_slice(&block[..targets.len()]);
    }
    total
}

#[inline(always)]
fn losses_of_length(loss: Loss, delta: f64, predictions: &mut [f64; BLOCK], targets: &[f64]) -> f64 {
    let mut values = [0.0; BLOCK];
    // Each loss is named as a constant, so that it gets a loop of its own with no branch in it.
    match loss {
        Loss::HalfMse => apply(Loss::HalfMse, delta, predictions, targets, &mut values),
        Loss::Mse => apply(Loss::Mse, delta, predictions, targets, &mut values),
        Loss::HalfSse => apply(Loss::HalfSse, delta, predictions, targets, &mut values),
        Loss::Sse => apply(Loss::Sse, delta, predictions, targets, &mut values),
        Loss::Mae => apply(Loss::Mae, delta, predictions, targets, &mut values),
        Loss::Huber => apply(Loss::Huber, delta, predictions, targets, &mut values),
        Loss::Logistic => apply(Loss::Logistic, delta, predictions, targets, &mut values),
        Loss::Hinge => apply(Loss::Hinge, delta, predictions, targets, &mut values),
        Loss::Softmax => apply(Loss::Softmax, delta, predictions, targets, &mut values),
    }
    lanes::sum(&values[..targets.len()])
}

/// Writes each row's loss to `values`, and its slope over its prediction.
#[inline(always)]
fn apply(loss: Loss, delta: f64, predictions: &mut [f64; BLOCK], targets: &[f64], values: &mut [f64; BLOCK]) {
    for ((p, row_value), y) in predictions.iter_mut().zip(values).zip(targets) {
        let RowLoss { value, slope } = loss.of_row(*p, *y, delta);
        *row_value = value;
        *p = slope;
    }
}
