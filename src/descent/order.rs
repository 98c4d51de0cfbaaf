//! Which rows a step uses. The answer is a pure function of the seed and the number of rows seen, so
//! stepping back draws the same rows, and no step pays for shuffling them all.

use super::Batching;
use crate::named_choices;
use crate::random::{self, Purpose};
use rand::Rng;
use std::array;

/// A small grid needs more rounds than a large one to favour no order.
const ROUNDS_ON_SMALL_GRID: usize = 6;
const ROUNDS_ON_LARGE_GRID: usize = 2;
/// The sides of a grid, as powers of two.
const MIN_SIDE_BITS: u32 = 3;
const MIN_LARGE_SIDE_BITS: u32 = 7;

named_choices! {
    /// How batches go through the rows.
    pub enum Order {
        /// Each row once an epoch, in a new order each time.
        Shuffle = "shuffle",
        /// As they lie in the data.
        Cyclic = "cyclic",
        /// With replacement.
        Random = "random",
    }
}

/// The order of one epoch.
#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    pub number: u64,
    pub order: Order,
    length: u64,
    keys: [RoundKeys; ROUNDS_ON_SMALL_GRID],
}

#[derive(Clone, Copy, Debug)]
struct RoundKeys {
    first: u64,
    second: u64,
}

impl Epoch {
    pub fn new(order: Order, seed: u64, length: u64, number: u64) -> Self {
        let mut stream = random::stream(seed, Purpose::Epoch(number));
        let keys = array::from_fn(|_| RoundKeys { first: stream.next_u64(), second: stream.next_u64() });
        Self { number, order, length, keys }
    }

    /// The row of the data that comes at `place` in this epoch.
    #[inline(always)]
    pub fn row(&self, place: u64) -> usize {
        match self.order {
            Order::Cyclic => place as usize,
            Order::Random => self.drawn(place) as usize,
            Order::Shuffle => self.permuted(place) as usize,
        }
    }

    #[inline(always)]
    fn drawn(&self, place: u64) -> u64 {
        let keys = self.keys[0];
        below(self.length, mix(mix(place ^ keys.first) ^ keys.second))
    }

    /// A Feistel network permutes a grid that covers the rows; a place that lands outside them goes
    /// through again (Black and Rogaway, 2002).
    #[inline(always)]
    fn permuted(&self, mut place: u64) -> u64 {
        let column_bits = (self.length.ilog2() / 2).max(MIN_SIDE_BITS);
        let column_mask = (1 << column_bits) - 1;
        let height = self.length.div_ceil(1 << column_bits).max(1 << MIN_SIDE_BITS);
        let rounds =
            if column_bits < MIN_LARGE_SIDE_BITS { ROUNDS_ON_SMALL_GRID } else { ROUNDS_ON_LARGE_GRID };
        loop {
            let mut column = place & column_mask;
            let mut line = place >> column_bits;
            // Each coordinate is moved by a hash of the other, which can be undone.
            for keys in self.keys.iter().take(rounds) {
                column = (column ^ (mix(line ^ keys.first) >> 32)) & column_mask;
                line += below(height, mix(column ^ keys.second));
                line = if line >= height { line - height } else { line };
            }
            place = (line << column_bits) | column;
            if place < self.length {
                return place;
            }
        }
    }
}

/// Spreads every bit of `x` into the high bits of the result.
#[inline(always)]
fn mix(x: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let x = x.wrapping_mul(GOLDEN_RATIO);
    (x ^ (x >> 32)).wrapping_mul(GOLDEN_RATIO)
}

/// A number below `count`, from the high bits of `random`.
#[inline(always)]
fn below(count: u64, random: u64) -> u64 {
    ((u128::from(random) * u128::from(count)) >> 64) as u64
}

/// The rows of the batch that follows `seen` rows, in data of `length` rows.
pub fn positions(batching: Batching, seed: u64, length: u64, seen: u64) -> Vec<usize> {
    let epoch = Epoch::new(batching.order, seed, length, seen / length);
    let first = seen % length;
    let end = length.min(first.saturating_add(batching.size));
    (first..end).map(|place| epoch.row(place)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn a_shuffle_has_each_row_once() {
        for length in [1, 7, 65, 20_000] {
            let mut rows = positions(Batching { size: length, order: Order::Shuffle }, 0, length, 0);
            rows.sort_unstable();
            assert!(rows.into_iter().eq(0..length as usize));
        }
    }

    #[test]
    fn every_order_of_four_rows_is_about_as_likely() {
        let mut counts: HashMap<Vec<usize>, u32> = HashMap::new();
        for epoch in 0..48_000 {
            let rows = positions(Batching { size: 4, order: Order::Shuffle }, 0, 4, 4 * epoch);
            *counts.entry(rows).or_default() += 1;
        }
        assert_eq!(counts.len(), 24);
        assert!(counts.values().all(|count| (1_820..2_180).contains(count)), "{counts:?}");
    }
}
