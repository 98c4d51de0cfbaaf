//! Hands a stepper its batches. Upcoming rows are copied side by side, since fetching many at once
//! overlaps their cache misses.

use super::order::Epoch;
use super::{Batching, Order};
use crate::data::{Dataset, Rows};
use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{hint, mem};

/// Rows that are fetched together.
const ROWS_AT_ONCE: usize = 256;
const MAX_CELLS_AHEAD: usize = 1 << 18;
const MIN_CELLS_FOR_THREADS: usize = MAX_CELLS_AHEAD / 4;
const CELLS_IN_CACHE_LINE: usize = 8;

#[derive(Debug, Default)]
pub struct Sampler {
    epoch: Option<Epoch>,
    held: FetchedRows,
    /// The rows after those, on their way from another thread.
    coming: Option<Receiver<FetchedRows>>,
}

/// The rows of one step.
pub struct Batch<'a> {
    pub rows: Rows<'a>,
    pub begins_epoch: bool,
}

/// The rows at consecutive places of an epoch.
#[derive(Debug, Default)]
struct FetchedRows {
    first: usize,
    x: Vec<f64>,
    y: Vec<f64>,
}

/// All that it holds can be fetched again.
impl Clone for Sampler {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Sampler {
    /// The batch that follows `seen` rows.
    #[inline(always)]
    pub fn batch<'a>(
        &'a mut self,
        data: &'a Arc<Dataset>,
        batching: Batching,
        seed: u64,
        seen: u64,
    ) -> Batch<'a> {
        let length = data.len() as u64;
        let number = self.epoch_number(seen, length);
        let first = (seen - number * length) as usize;
        let size = batching.size.min(length - first as u64) as usize;
        let begins_epoch = first == 0;
        if batching.order == Order::Cyclic {
            return Batch { rows: data.rows().part(first, size), begins_epoch };
        }
        let is_same_epoch =
            self.epoch.as_ref().is_some_and(|epoch| epoch.number == number && epoch.order == batching.order);
        if !is_same_epoch {
            self.epoch = Some(Epoch::new(batching.order, seed, length, number));
            self.coming = None;
            self.held.y.clear();
        }
        if !self.held.covers(first, size) {
            self.move_on(data, first, size);
        }
        let held = Rows { x: &self.held.x, y: &self.held.y, width: data.width() };
        Batch { rows: held.part(first - self.held.first, size), begins_epoch }
    }

    /// `seen / length`, without the division while the epoch is still the same.
    #[inline(always)]
    fn epoch_number(&self, seen: u64, length: u64) -> u64 {
        match &self.epoch {
            Some(epoch) if seen.wrapping_sub(epoch.number * length) < length => epoch.number,
            _ => seen / length,
        }
    }

    /// Gets hold of the `size` rows from place `first` on, and of some whole batches after them.
    fn move_on(&mut self, data: &Arc<Dataset>, first: usize, size: usize) {
        let Some(epoch) = self.epoch else { return };
        // The longer a run goes on, the further ahead it is worth fetching.
        let wanted = 2 * self.held.y.len();
        let max_rows = (MAX_CELLS_AHEAD / data.width()).max(ROWS_AT_ONCE);
        let batches = (wanted.clamp(ROWS_AT_ONCE, max_rows) / size).max(1);
        let count = batches * size;

        let mut spare = FetchedRows::default();
        if let Some(coming) = self.coming.take()
            && let Ok(arrived) = coming.recv()
            && arrived.covers(first, size)
        {
            spare = mem::replace(&mut self.held, arrived);
        } else {
            self.held.fill(&epoch, data.rows(), first, count);
        }

        let next = self.held.first + self.held.y.len();
        // A thread of the pool must not wait for work that it has queued behind itself.
        let is_in_pool = rayon::current_thread_index().is_some();
        if wanted >= max_rows && next < data.len() && !is_in_pool {
            self.coming = Some(spare.fill_on_another_thread(epoch, data.clone(), next, count));
        }
    }
}

impl FetchedRows {
    #[inline(always)]
    fn covers(&self, first: usize, count: usize) -> bool {
        self.first <= first && first + count <= self.first + self.y.len()
    }

    fn fill_on_another_thread(
        mut self,
        epoch: Epoch,
        data: Arc<Dataset>,
        first: usize,
        count: usize,
    ) -> Receiver<Self> {
        let (sender, receiver) = mpsc::channel();
        rayon::spawn(move || {
            self.fill(&epoch, data.rows(), first, count);
            // The sampler may have gone on to another epoch.
            sender.send(self).ok();
        });
        receiver
    }

    /// Fetches `count` rows from place `first` on, or as many as the epoch has left.
    fn fill(&mut self, epoch: &Epoch, all: Rows, first: usize, count: usize) {
        let count = count.min(all.len() - first);
        self.first = first;
        self.x.resize(count * all.width, 0.0);
        self.y.resize(count, 0.0);
        let cells_at_once = ROWS_AT_ONCE * all.width;
        if count * all.width > MIN_CELLS_FOR_THREADS {
            let pieces = self.x.par_chunks_mut(cells_at_once).zip(self.y.par_chunks_mut(ROWS_AT_ONCE));
            pieces
                .enumerate()
                .for_each(|(piece, (x, y))| fetch(epoch, all, first + piece * ROWS_AT_ONCE, x, y));
            return;
        }
        let pieces = self.x.chunks_mut(cells_at_once).zip(self.y.chunks_mut(ROWS_AT_ONCE));
        for (piece, (x, y)) in pieces.enumerate() {
            fetch(epoch, all, first + piece * ROWS_AT_ONCE, x, y);
        }
    }
}

/// Copies the rows at the places from `first` on, at most [`ROWS_AT_ONCE`] of them.
fn fetch(epoch: &Epoch, all: Rows, first: usize, x: &mut [f64], y: &mut [f64]) {
    let mut rows = [0; ROWS_AT_ONCE];
    let rows = &mut rows[..y.len()];
    for (row, place) in rows.iter_mut().zip(first as u64..) {
        *row = epoch.row(place);
    }
    for (y, row) in y.iter_mut().zip(&*rows) {
        *y = all.y[*row];
    }
    bring_into_cache(all, rows);
    for (x, row) in x.chunks_exact_mut(all.width).zip(rows) {
        x.copy_from_slice(all.features(*row));
    }
}

/// Reads once from each cache line of `rows`. In so short a loop many reads wait side by side, where the
/// copies would wait in turn.
#[inline(always)]
fn bring_into_cache(all: Rows, rows: &[usize]) {
    let last_column = all.width - 1;
    for column in (0..all.width).step_by(CELLS_IN_CACHE_LINE).chain([last_column]) {
        let mut bits = 0;
        for row in rows {
            bits ^= all.x[row * all.width + column].to_bits();
        }
        hint::black_box(bits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descent::order::positions;
    use crate::setup::testing::scene;

    #[test]
    fn batches_hold_the_rows_of_their_order_however_the_run_jumps_about() {
        let scene = scene("generate=line rows=1000");
        let data = &scene.plans[0].problem.fit().unwrap().data;
        let mut sampler = Sampler::default();
        for &order in Order::ALL {
            let batching = Batching { size: 7, order };
            for seen in [0, 7, 700, 994, 1000, 14] {
                let batch = sampler.batch(data, batching, 3, seen);
                let targets: Vec<f64> =
                    positions(batching, 3, 1000, seen).iter().map(|row| data.y()[*row]).collect();
                assert_eq!(batch.rows.y, targets);
                assert_eq!(batch.begins_epoch, seen % 1000 == 0);
            }
        }
    }
}
