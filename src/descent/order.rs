//! Which rows a step uses. The answer is a pure function of the seed and the number of rows seen, so
//! stepping back draws the same rows, and no step pays for shuffling them all.

use super::Batching;
use crate::random::{self, Purpose};
use rand::Rng;

crate::named_choices! {
    pub enum Order {
        /// Each row once an epoch, in a new order each time.
        Shuffle = "shuffle",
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
    keys: [u64; 12],
}

impl Epoch {
    pub fn new(order: Order, seed: u64, length: u64, number: u64) -> Self {
        let mut stream = random::stream(seed, Purpose::Epoch(number));
        Self { number, order, length, keys: std::array::from_fn(|_| stream.next_u64()) }
    }

    #[inline(always)]
    pub fn row(&self, place: u64) -> usize {
        match self.order {
            Order::Cyclic => place as usize,
            Order::Random => scaled(mix(mix(place ^ self.keys[0]) ^ self.keys[1]), self.length) as usize,
            Order::Shuffle => self.permuted(place) as usize,
        }
    }

    /// A Feistel network permutes a grid that covers the rows; a place that lands outside them goes
    /// through again (Black and Rogaway, 2002). A small grid needs more rounds to favour no order.
    #[inline(always)]
    fn permuted(&self, mut place: u64) -> u64 {
        let bits = (self.length.ilog2() / 2).max(3);
        let (mask, height) = ((1 << bits) - 1, self.length.div_ceil(1 << bits).max(8));
        loop {
            let (mut low, mut high) = (place & mask, place >> bits);
            for [first, second] in self.keys.as_chunks().0.iter().take(if bits < 7 { 6 } else { 2 }) {
                low = (low ^ mix(high ^ first) >> 32) & mask;
                high += scaled(mix(low ^ second), height);
                high = if high >= height { high - height } else { high };
            }
            place = high << bits | low;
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
    (x ^ x >> 32).wrapping_mul(GOLDEN_RATIO)
}

#[inline(always)]
fn scaled(random: u64, count: u64) -> u64 {
    ((u128::from(random) * u128::from(count)) >> 64) as u64
}

pub fn positions(batching: Batching, seed: u64, length: u64, seen: u64) -> Vec<usize> {
    let (epoch, offset) = (Epoch::new(batching.order, seed, length, seen / length), seen % length);
    (offset..length.min(offset.saturating_add(batching.size))).map(|place| epoch.row(place)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn every_order_of_four_rows_is_about_as_likely() {
        let mut counts: HashMap<Vec<usize>, u32> = HashMap::new();
        for epoch in 0..48_000 {
            *counts
                .entry(positions(Batching { size: 4, order: Order::Shuffle }, 0, 4, 4 * epoch))
                .or_default() += 1;
        }
        assert_eq!(counts.len(), 24);
        assert!(counts.values().all(|count| (1_820..2_180).contains(count)), "{counts:?}");
    }
}
