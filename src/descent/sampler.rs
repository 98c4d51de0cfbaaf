//! Which rows a step uses. The answer is a pure function of the seed and the number of rows seen, so
//! stepping back draws the same rows, and no step pays for shuffling them all.

use super::Batching;
use crate::data::{Dataset, Rows};
use crate::random::{self, Purpose};
use rand::Rng;
use rayon::prelude::*;

/// Rows that are fetched together.
const PIECE: usize = 256;
const MOST_CELLS_AHEAD: usize = 1 << 19;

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
#[derive(Clone, Debug)]
struct Epoch {
    number: u64,
    order: Order,
    length: u64,
    keys: [u64; 12],
}

impl Epoch {
    fn new(order: Order, seed: u64, length: u64, number: u64) -> Self {
        let mut stream = random::stream(seed, Purpose::Epoch(number));
        Self { number, order, length, keys: std::array::from_fn(|_| stream.next_u64()) }
    }

    #[inline(always)]
    fn row(&self, place: u64) -> usize {
        match self.order {
            Order::Cyclic => place as usize,
            Order::Random => scaled(mix(mix(place ^ self.keys[0]) ^ self.keys[1]), self.length) as usize,
            Order::Shuffle => self.permuted(place) as usize,
        }
    }

    /// Copies the rows at the places from `first` on, at most one piece of them.
    fn fetch(&self, all: Rows, first: usize, x: &mut [f64], y: &mut [f64]) {
        let mut rows = [0; PIECE];
        let rows = &mut rows[..y.len()];
        rows.iter_mut().zip(first as u64..).for_each(|(row, place)| *row = self.row(place));
        y.iter_mut().zip(&*rows).for_each(|(y, row)| *y = all.y[*row]);
        // One read from each cache line first: in so short a loop many wait side by side, where the
        // copies would wait in turn.
        for column in (0..all.width).step_by(8).chain([all.width - 1]) {
            std::hint::black_box(
                rows.iter().fold(0, |bits, row| bits ^ all.x[row * all.width + column].to_bits()),
            );
        }
        x.chunks_exact_mut(all.width).zip(rows).for_each(|(x, row)| x.copy_from_slice(all.features(*row)));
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

/// Copies upcoming rows side by side. Fetching many at once overlaps their cache misses.
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    epoch: Option<Epoch>,
    /// The place in the epoch of the first row held.
    first: usize,
    x: Vec<f64>,
    y: Vec<f64>,
}

impl Sampler {
    /// The batch, and whether it begins an epoch.
    #[inline(always)]
    pub fn rows<'a>(
        &'a mut self,
        data: &'a Dataset,
        batching: Batching,
        seed: u64,
        seen: u64,
    ) -> (Rows<'a>, bool) {
        let length = data.len() as u64;
        let same_epoch = self
            .epoch
            .as_ref()
            .map(|epoch| epoch.number)
            .filter(|number| seen.wrapping_sub(number * length) < length);
        let number = same_epoch.unwrap_or_else(|| seen / length);
        let offset = (seen - number * length) as usize;
        let size = batching.size.min(length - offset as u64) as usize;
        if batching.order == Order::Cyclic {
            return (data.rows().part(offset, size), offset == 0);
        }
        if !self.epoch.as_ref().is_some_and(|epoch| (epoch.number, epoch.order) == (number, batching.order)) {
            self.epoch = Some(Epoch::new(batching.order, seed, length, number));
            self.y.clear();
        }
        if offset < self.first || offset + size > self.first + self.y.len() {
            self.gather(data, offset, size);
        }
        (Rows { x: &self.x, y: &self.y, width: data.width() }.part(offset - self.first, size), offset == 0)
    }

    fn gather(&mut self, data: &Dataset, first: usize, size: usize) {
        let (Some(epoch), all) = (&self.epoch, data.rows()) else { return };
        // The longer a run goes on, the further ahead it is worth fetching.
        let wanted = (2 * self.y.len()).clamp(PIECE, (MOST_CELLS_AHEAD / all.width).max(PIECE));
        let count = ((wanted / size).max(1) * size).min(all.len() - first);
        self.first = first;
        self.x.resize(count * all.width, 0.0);
        self.y.resize(count, 0.0);
        let fetch = |(piece, (x, y)): (usize, (&mut [f64], &mut [f64]))| {
            epoch.fetch(all, first + piece * PIECE, x, y)
        };
        if count * all.width > MOST_CELLS_AHEAD / 4 {
            self.x
                .par_chunks_mut(PIECE * all.width)
                .zip(self.y.par_chunks_mut(PIECE))
                .enumerate()
                .for_each(fetch);
        } else {
            self.x.chunks_mut(PIECE * all.width).zip(self.y.chunks_mut(PIECE)).enumerate().for_each(fetch);
        }
    }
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
