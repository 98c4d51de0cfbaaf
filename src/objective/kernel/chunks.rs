//! Sums over many rows: a chunk at a time, on several threads where that pays.

use crate::cancel;
use crate::data::Rows;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

/// Rows whose sums are kept apart, then added in order.
const CHUNK: usize = 4096;
const MIN_CHUNK: usize = 64;
// In nanoseconds.
const MAX_COST_OF_CHUNK: f64 = 120_000.0;
const MIN_COST_FOR_THREADS: f64 = 200_000.0;
/// Long vectors, such as Hessians, are added a few chunks at a time to bound the memory in use.
const MAX_NUMBERS_AT_ONCE: usize = 1 << 17;
const MIN_CHUNKS_AT_ONCE: usize = 4;

struct ChunkSum {
    number: f64,
    vector: Vec<f64>,
}

/// Adds up `work` over `rows`: the number that it returns, and the vector that it adds into.
#[inline(always)]
pub fn summed(
    rows: Rows,
    cost_of_row: f64,
    vector: &mut [f64],
    work: impl Fn(Rows, &mut [f64]) -> f64 + Sync,
) -> f64 {
    summed_in_chunks(CHUNK, rows, cost_of_row, vector, work)
}

/// How many rows make a chunk that is worth a thread. The dearer they are, the fewer.
#[inline(always)]
pub fn rows_in_chunk(cost_of_row: f64) -> usize {
    if cost_of_row * CHUNK as f64 <= MAX_COST_OF_CHUNK {
        return CHUNK;
    }
    ((MAX_COST_OF_CHUNK / cost_of_row) as usize).next_power_of_two().max(MIN_CHUNK)
}

/// As [`summed`], with `chunk` rows in each chunk.
#[inline(always)]
pub fn summed_in_chunks(
    chunk: usize,
    rows: Rows,
    cost_of_row: f64,
    vector: &mut [f64],
    work: impl Fn(Rows, &mut [f64]) -> f64 + Sync,
) -> f64 {
    vector.fill(0.0);
    if rows.len() <= chunk {
        return work(rows, vector);
    }
    let length = vector.len();
    let token = cancel::current();
    let sum_chunk = |index: usize| {
        let mut vector = vec![0.0; length];
        let number = token.enter(|| work(rows.part(index * chunk, chunk), &mut vector));
        ChunkSum { number, vector }
    };
    let chunk_count = rows.len().div_ceil(chunk);
    let at_once = (MAX_NUMBERS_AT_ONCE / length.max(1)).max(MIN_CHUNKS_AT_ONCE);
    let is_worth_threads = cost_of_row * rows.len() as f64 > MIN_COST_FOR_THREADS;
    let mut total = 0.0;
    for first in (0..chunk_count).step_by(at_once) {
        let group = first..chunk_count.min(first + at_once);
        let sums: Vec<ChunkSum> = if is_worth_threads {
            group.into_par_iter().map(sum_chunk).collect()
        } else {
            group.map(sum_chunk).collect()
        };
        for sum in sums {
            total += sum.number;
            for (entry, part) in vector.iter_mut().zip(sum.vector) {
                *entry += part;
            }
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_change_no_digit_and_miss_no_row() {
        let y: Vec<f64> = (1..=3 * CHUNK + 5).map(|row| 1.0 / row as f64).collect();
        let sum_at = |cost_of_row: f64| {
            let mut count = [0.0];
            let total = summed(Rows { x: &y, y: &y, width: 1 }, cost_of_row, &mut count, |rows, count| {
                count[0] += rows.len() as f64;
                rows.y.iter().sum()
            });
            assert_eq!(count, [y.len() as f64]);
            total
        };
        assert_eq!(sum_at(0.0), sum_at(1e6));
    }
}
