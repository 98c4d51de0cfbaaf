//! Hands a stepper its batches. Upcoming rows are copied side by side, since fetching many at once
//! overlaps their cache misses.

use super::order::Epoch;
use super::{Batching, Order};
use crate::data::{Dataset, Rows};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

/// Rows that are fetched together.
const PIECE: usize = 256;
const MAX_CELLS_AHEAD: usize = 1 << 18;

#[derive(Debug, Default)]
pub struct Sampler {
    epoch: Option<Epoch>,
    held: Window,
    /// The rows after those, on their way from another thread.
    coming: Option<Receiver<Window>>,
}

/// Consecutive places of an epoch.
#[derive(Debug, Default)]
struct Window {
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
    /// The batch, and whether it begins an epoch.
    #[inline(always)]
    pub fn rows<'a>(
        &'a mut self,
        data: &'a Arc<Dataset>,
        batching: Batching,
        seed: u64,
        seen: u64,
    ) -> (Rows<'a>, bool) {
        let length = data.len() as u64;
        let same_epoch =
            self.epoch.map(|epoch| epoch.number).filter(|number| seen.wrapping_sub(number * length) < length);
        let number = same_epoch.unwrap_or_else(|| seen / length);
        let offset = (seen - number * length) as usize;
        let size = batching.size.min(length - offset as u64) as usize;
        if batching.order == Order::Cyclic {
            return (data.rows().part(offset, size), offset == 0);
        }
        if !self.epoch.as_ref().is_some_and(|epoch| (epoch.number, epoch.order) == (number, batching.order)) {
            (self.epoch, self.coming) = (Some(Epoch::new(batching.order, seed, length, number)), None);
            self.held.y.clear();
        }
        if !self.held.covers(offset, size) {
            self.move_on(data, offset, size);
        }
        let Window { first, x, y } = &self.held;
        (Rows { x, y, width: data.width() }.part(offset - first, size), offset == 0)
    }

    fn move_on(&mut self, data: &Arc<Dataset>, first: usize, size: usize) {
        let Some(epoch) = self.epoch else { return };
        // The longer a run goes on, the further ahead it is worth fetching.
        let (so_far, most) = (self.held.y.len(), (MAX_CELLS_AHEAD / data.width()).max(PIECE));
        let count = ((2 * so_far).clamp(PIECE, most) / size).max(1) * size;
        let arrived = self.coming.take().and_then(|coming| coming.recv().ok());
        let mut spare = Window::default();
        match arrived.filter(|window| window.covers(first, size)) {
            Some(window) => spare = std::mem::replace(&mut self.held, window),
            None => self.held.fill(&epoch, data.rows(), first, count),
        }
        // A thread of the pool must not wait for work that it has queued behind itself.
        let next = self.held.first + self.held.y.len();
        if 2 * so_far >= most && next < data.len() && rayon::current_thread_index().is_none() {
            let ((sender, coming), data) = (mpsc::channel(), data.clone());
            self.coming = Some(coming);
            rayon::spawn(move || {
                spare.fill(&epoch, data.rows(), next, count);
                let _ = sender.send(spare);
            });
        }
    }
}

impl Window {
    #[inline(always)]
    fn covers(&self, first: usize, count: usize) -> bool {
        self.first <= first && first + count <= self.first + self.y.len()
    }

    fn fill(&mut self, epoch: &Epoch, all: Rows, first: usize, count: usize) {
        let count = count.min(all.len() - first);
        self.first = first;
        self.x.resize(count * all.width, 0.0);
        self.y.resize(count, 0.0);
        let fetch = |(piece, (x, y)): (usize, (&mut [f64], &mut [f64]))| {
            fetch(epoch, all, first + piece * PIECE, x, y)
        };
        let (x, y) = (&mut self.x, &mut self.y);
        if count * all.width > MAX_CELLS_AHEAD / 4 {
            x.par_chunks_mut(PIECE * all.width).zip(y.par_chunks_mut(PIECE)).enumerate().for_each(fetch);
        } else {
            x.chunks_mut(PIECE * all.width).zip(y.chunks_mut(PIECE)).enumerate().for_each(fetch);
        }
    }
}

/// Copies the rows at the places from `first` on, at most one piece of them.
fn fetch(epoch: &Epoch, all: Rows, first: usize, x: &mut [f64], y: &mut [f64]) {
    let mut rows = [0; PIECE];
    let rows = &mut rows[..y.len()];
    rows.iter_mut().zip(first as u64..).for_each(|(row, place)| *row = epoch.row(place));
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
