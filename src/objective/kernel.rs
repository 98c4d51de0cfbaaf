//! The loops over rows. Every sum has a fixed order, so neither the number of threads nor the
//! vector width changes a digit.

use super::Loss;
use crate::cancel;
use crate::data::Rows;
use crate::vectorised;
use rayon::prelude::*;

/// Rows that are taken through predict, loss and gradient together, while they are in the cache.
pub const BLOCK: usize = 32;
/// Rows whose sums are kept apart, then added in order.
const CHUNK: usize = 4096;
const LANES: usize = 4;

/// Adds up `work` over `rows`: a number, and a vector that it adds into. `cost` is that of one row.
#[inline(always)]
pub fn summed(
    rows: Rows,
    cost: f64,
    vector: &mut [f64],
    work: impl Fn(Rows, &mut [f64]) -> f64 + Sync,
) -> f64 {
    const WORTH_THREADS: f64 = 200_000.0;
    vector.fill(0.0);
    if rows.len() <= CHUNK {
        return work(rows, vector);
    }
    let length = vector.len();
    let token = cancel::current();
    let of_chunk = |index: usize| {
        let mut part = vec![0.0; length];
        (token.enter(|| work(rows.part(index * CHUNK, CHUNK), &mut part)), part)
    };
    let (chunks, mut total) = (rows.len().div_ceil(CHUNK), 0.0);
    // Long vectors, such as Hessians, are added a few at a time to bound the memory in use.
    let at_once = ((1 << 17) / length.max(1)).max(4);
    for first in (0..chunks).step_by(at_once) {
        let group = first..chunks.min(first + at_once);
        let parts: Vec<_> = if cost * rows.len() as f64 > WORTH_THREADS {
            group.into_par_iter().map(of_chunk).collect()
        } else {
            group.map(of_chunk).collect()
        };
        for (sum, part) in parts {
            total += sum;
            vector.iter_mut().zip(part).for_each(|(entry, part)| *entry += part);
        }
    }
    total
}

#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for group in groups {
        lanes = std::array::from_fn(|lane| lanes[lane] + group[lane]);
    }
    rest.iter().fold((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]), |sum, value| sum + value)
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    let whole = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    a_rest.iter().zip(b_rest).fold(whole, |sum, (a, b)| sum + a * b)
}

/// Replaces each prediction by the loss's slope there, and returns the summed loss.
#[inline(always)]
pub fn losses(loss: Loss, delta: f64, predictions: &mut [f64; BLOCK], targets: &[f64]) -> f64 {
    // The same code, compiled for the two lengths that are most common.
    match targets.len() {
        1 => each_loss(loss, delta, predictions, &targets[..1]),
        BLOCK => each_loss(loss, delta, predictions, &targets[..BLOCK]),
        _ => each_loss(loss, delta, predictions, targets),
    }
}

#[inline(always)]
fn each_loss(loss: Loss, delta: f64, predictions: &mut [f64; BLOCK], targets: &[f64]) -> f64 {
    let mut values = [0.0; BLOCK];
    // One loop for each loss, so that none has a branch in it.
    macro_rules! each {
        ($($name:ident)*) => {
            match loss {
                $(Loss::$name => {
                    for ((p, value), y) in predictions.iter_mut().zip(&mut values).zip(targets) {
                        (*value, *p) = Loss::$name.of_row(*p, *y, delta);
                    }
                })*
            }
        };
    }
    each!(HalfMse Mse HalfSse Sse Mae Huber Logistic Hinge);
    sum(&values[..targets.len()])
}

/// p = w·x + b for each row of a block. `theta` holds w, then b if there is one.
#[inline(always)]
pub fn predict(block: Rows, theta: &[f64], predictions: &mut [f64; BLOCK]) {
    let (weights, intercept) = theta.split_at(block.width);
    let intercept = intercept.first().copied().unwrap_or(0.0);
    let pairs = predictions.iter_mut().zip((0..block.len()).map(|row| block.features(row)));
    // With a width that the compiler knows, a narrow row costs no loop of its own.
    match *weights {
        [a] => pairs.for_each(|(p, row)| *p = a * row[0] + intercept),
        [a, b] => pairs.for_each(|(p, row)| *p = a * row[0] + b * row[1] + intercept),
        _ => {
            for (p, row) in pairs {
                *p = dot(row, weights) + intercept;
            }
        }
    }
}

/// Adds Σ factor·(x, 1) over the rows of a block to each total, which may stop short of the 1. The
/// totals are equally long, and each has its own factors.
#[inline(always)]
fn accumulate<const TOTALS: usize>(
    block: Rows,
    factors: &[[f64; BLOCK]; TOTALS],
    mut totals: [&mut [f64]; TOTALS],
) {
    let done = accumulate_columns::<TOTALS, 16>(block, factors, &mut totals, 0);
    let done = accumulate_columns::<TOTALS, 4>(block, factors, &mut totals, done);
    accumulate_columns::<TOTALS, 1>(block, factors, &mut totals, done);
    for (total, factors) in totals.into_iter().zip(factors) {
        total.get_mut(block.width).into_iter().for_each(|entry| *entry += sum(&factors[..block.len()]));
    }
}

/// Takes the columns from `first` on, `WIDTH` at a time, so that their sums stay in registers. Returns
/// the first column that is left.
#[inline(always)]
fn accumulate_columns<const TOTALS: usize, const WIDTH: usize>(
    block: Rows,
    factors: &[[f64; BLOCK]; TOTALS],
    totals: &mut [&mut [f64]; TOTALS],
    mut first: usize,
) -> usize {
    while first + WIDTH <= block.width.min(totals[0].len()) {
        let mut sums = [[0.0; WIDTH]; TOTALS];
        sums.iter_mut()
            .zip(&*totals)
            .for_each(|(sums, total)| sums.copy_from_slice(&total[first..][..WIDTH]));
        for row in 0..block.len().min(BLOCK) {
            let cells = &block.x[row * block.width + first..][..WIDTH];
            for (sums, factors) in sums.iter_mut().zip(factors) {
                *sums = std::array::from_fn(|lane| sums[lane] + factors[row] * cells[lane]);
            }
        }
        totals.iter_mut().zip(&sums).for_each(|(total, sums)| total[first..][..WIDTH].copy_from_slice(sums));
        first += WIDTH;
    }
    first
}

/// The summed loss of a linear model. Adds its gradient to `gradient`, unless that is empty.
pub fn linear(loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
    vectorised!({
        let (mut total, mut slopes) = (0.0, [0.0; BLOCK]);
        for block in rows.blocks(BLOCK) {
            predict(block, theta, &mut slopes);
            total += losses(loss, delta, &mut slopes, block.y);
            accumulate(block, std::array::from_ref(&slopes), [gradient]);
        }
        total
    })
}

/// As [`linear`] for the one row of a stochastic step, which has no sums to keep in order. Fills `gradient`.
#[inline(always)]
pub fn linear_row(loss: Loss, delta: f64, theta: &[f64], x: &[f64], y: f64, gradient: &mut [f64]) -> f64 {
    let (weights, intercept) = theta.split_at(x.len());
    let (value, slope) = loss.of_row(dot(x, weights) + intercept.first().unwrap_or(&0.0), y, delta);
    // Adding zero turns −0 into 0, as a sum would.
    gradient.iter_mut().zip(x).for_each(|(entry, x)| *entry = slope * x + 0.0);
    gradient.get_mut(x.len()).into_iter().for_each(|entry| *entry = slope + 0.0);
    value
}

/// Adds Σ weight(p, y)·(x, 1)(x, 1)ᵀ to the lower triangle of `matrix`.
pub fn outer_products(theta: &[f64], rows: Rows, weight: impl Fn(f64, f64) -> f64, matrix: &mut [f64]) {
    vectorised!({
        let (mut weights, size) = ([0.0; BLOCK], theta.len());
        for block in rows.blocks(BLOCK) {
            predict(block, theta, &mut weights);
            weights.iter_mut().zip(block.y).for_each(|(p, y)| *p = weight(*p, *y));
            for first in (0..size / 4 * 4).step_by(4) {
                add_lines::<4>(block, &weights, first, size, matrix);
            }
            for first in size / 4 * 4..size {
                add_lines::<1>(block, &weights, first, size, matrix);
            }
        }
    });
}

/// Several lines of the matrix share each load of the data. They run a little past the diagonal, to
/// end on a whole vector.
#[inline(always)]
fn add_lines<const LINES: usize>(
    block: Rows,
    weights: &[f64; BLOCK],
    first: usize,
    size: usize,
    matrix: &mut [f64],
) {
    let mut factors = [*weights; LINES];
    for (factors, column) in factors.iter_mut().zip(first..block.width) {
        factors
            .iter_mut()
            .zip(block.x.chunks_exact(block.width))
            .for_each(|(factor, row)| *factor *= row[column]);
    }
    let (mut lines, length) =
        (matrix[first * size..].chunks_exact_mut(size), (first + LINES).next_multiple_of(16).min(size));
    accumulate(
        block,
        &factors,
        std::array::from_fn(|_| lines.next().map_or(&mut [][..], |line| &mut line[..length])),
    );
}
