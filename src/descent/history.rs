//! The rows of a run, in shared chunks, so that a ghost or a student's copy costs almost nothing.

use super::{Plan, Row, Watch};
use crate::memory::Claim;
use std::sync::Arc;

/// A row is stored as these numbers, then θ, the gradient and the optimizer's state.
const HEADER: usize = 6;
const NUMBERS_IN_CHUNK: usize = 1 << 15;
/// Rows that share one summary.
const BLOCK: usize = 64;

/// What can be drawn against time.
#[derive(Clone, Copy, Debug)]
pub enum Series {
    Loss,
    Rate,
    FullLoss,
}

/// The lowest and the highest point of a stretch, as (t, value).
#[derive(Clone, Copy, Debug, Default)]
struct Extremes(Option<[(u64, f64); 2]>);

impl Extremes {
    fn add(&mut self, point: (u64, f64)) {
        match &mut self.0 {
            _ if point.1.is_nan() => {}
            None => self.0 = Some([point; 2]),
            Some([low, _]) if point.1 < low.1 => *low = point,
            Some([_, high]) if point.1 > high.1 => *high = point,
            Some(_) => {}
        }
    }
}

#[derive(Clone, Debug)]
struct Chunk {
    first: u64,
    parameters: usize,
    stride: usize,
    numbers: Vec<f64>,
    /// For each block, one for each series.
    summaries: Vec<[Extremes; 3]>,
    claim: Claim,
}

impl Chunk {
    fn len(&self) -> usize {
        self.numbers.len() / self.stride
    }

    #[inline(always)]
    fn row(&self, t: u64) -> Option<Row<'_>> {
        let start = usize::try_from(t - self.first).ok()?.checked_mul(self.stride)?;
        let numbers = self.numbers.get(start..)?.get(..self.stride)?;
        let (&[loss, rate, full_loss, residual, seen, watch], rest) =
            numbers.split_first_chunk::<HEADER>()?;
        let (theta, rest) = rest.split_at(self.parameters);
        let (gradient, state) = rest.split_at(self.parameters);
        let [full_loss, residual] =
            [full_loss, residual].map(|value| Some(value).filter(|value| !value.is_nan()));
        let watch = Watch::unpacked(watch);
        Some(Row { t, seen: seen as u64, theta, gradient, loss, rate, full_loss, residual, watch, state })
    }

    fn summarise(&mut self, index: usize) {
        self.summaries.resize(index / BLOCK + 1, Default::default());
        let values = &self.numbers[index * self.stride..];
        for (extremes, value) in self.summaries[index / BLOCK].iter_mut().zip(values) {
            extremes.add((self.first + index as u64, *value));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct History {
    chunks: Vec<Arc<Chunk>>,
    length: u64,
    bytes: u64,
}

impl History {
    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn push(&mut self, row: &Row) {
        let (parameters, stride) = (row.theta.len(), HEADER + 2 * row.theta.len() + row.state.len());
        let has_room =
            |chunk: &Arc<Chunk>| chunk.stride == stride && chunk.numbers.len() + stride <= NUMBERS_IN_CHUNK;
        if !self.chunks.last().is_some_and(has_room) {
            // A long run fills its chunks, so they are given their whole size at once.
            let numbers = Vec::with_capacity(if self.chunks.is_empty() { 0 } else { NUMBERS_IN_CHUNK });
            self.chunks.push(Arc::new(Chunk {
                first: self.length,
                parameters,
                stride,
                numbers,
                summaries: vec![],
                claim: Claim::default(),
            }));
        }
        let Some(chunk) = self.chunks.last_mut().map(Arc::make_mut) else { return };
        let [full_loss, residual] = [row.full_loss, row.residual].map(|value| value.unwrap_or(f64::NAN));
        let header: [f64; HEADER] =
            [row.loss, row.rate, full_loss, residual, row.seen as f64, row.watch.packed()];
        for part in [&header, row.theta, row.gradient, row.state] {
            chunk.numbers.extend_from_slice(part);
        }
        if chunk.claim.bytes() != size_of::<f64>() * chunk.numbers.capacity() {
            chunk.claim = Claim::noted(size_of::<f64>() * chunk.numbers.capacity());
        }
        chunk.summarise((self.length - chunk.first) as usize);
        self.length += 1;
        self.bytes += 8 * stride as u64;
    }

    /// Keeps the first `length` rows.
    pub fn truncate(&mut self, length: u64) {
        if length >= self.length {
            return;
        }
        self.chunks.truncate(self.chunks.partition_point(|chunk| chunk.first < length));
        if let Some(chunk) = self.chunks.last_mut().map(Arc::make_mut) {
            let kept = (length - chunk.first) as usize;
            chunk.numbers.truncate(kept * chunk.stride);
            chunk.summaries.truncate(kept / BLOCK);
            (kept / BLOCK * BLOCK..kept).for_each(|index| chunk.summarise(index));
        }
        self.length = length;
        self.bytes = self.chunks.iter().map(|chunk| 8 * chunk.numbers.len() as u64).sum();
    }

    pub fn row(&self, t: u64) -> Option<Row<'_>> {
        self.chunks.get(self.chunk_of(t))?.row(t)
    }

    fn chunk_of(&self, t: u64) -> usize {
        self.chunks.partition_point(|chunk| chunk.first <= t).saturating_sub(1)
    }

    pub fn rows_from(&self, first: u64) -> impl Iterator<Item = Row<'_>> {
        self.chunks[self.chunk_of(first)..]
            .iter()
            .flat_map(move |chunk| (chunk.first.max(first)..).map_while(|t| chunk.row(t)))
    }

    pub fn last(&self) -> Option<Row<'_>> {
        self.row(self.length.checked_sub(1)?)
    }

    /// The rows up to `t` that know their full loss, newest first. With batches those begin an epoch.
    pub fn measured<'a>(&'a self, plan: &'a Plan, t: u64) -> impl Iterator<Item = Row<'a>> {
        let at_or_before = |t: u64| {
            let row = self.row(t)?;
            if row.full_loss.is_some() { Some(row) } else { self.row(plan.step_of_epoch(plan.epoch(&row))) }
        };
        std::iter::successors(at_or_before(t), move |row| at_or_before(row.t.checked_sub(1)?))
    }

    /// `series` from step 0 to `last`, as the lowest and highest point of each of `stretches`
    /// stretches, so that no spike is lost.
    pub fn outline(&self, series: Series, last: u64, stretches: u64) -> Vec<(u64, f64)> {
        // A power of two keeps the stretches where they are while the run grows.
        let width = (last / stretches.max(1) + 1).next_power_of_two();
        let mut outline = vec![Extremes::default(); (last / width + 1) as usize];
        let mut add = |point: (u64, f64)| outline[(point.0 / width) as usize].add(point);
        for chunk in self.chunks.iter().take_while(|chunk| chunk.first <= last) {
            let rows = chunk.len().min((last - chunk.first + 1) as usize);
            let summarised = if width >= BLOCK as u64 { rows / BLOCK } else { 0 };
            chunk.summaries[..summarised]
                .iter()
                .filter_map(|all| all[series as usize].0)
                .flatten()
                .for_each(&mut add);
            for index in summarised * BLOCK..rows {
                add((chunk.first + index as u64, chunk.numbers[index * chunk.stride + series as usize]));
            }
        }
        let in_order = |[a, b]: [(u64, f64); 2]| if a.0 <= b.0 { [a, b] } else { [b, a] };
        let mut points: Vec<_> =
            outline.into_iter().filter_map(|extremes| extremes.0).flat_map(in_order).collect();
        points.dedup_by_key(|point| point.0);
        points
    }

    /// Rows from 0 to `last` that trace the path: the first and the latest ones, and a few between.
    pub fn path(&self, last: u64) -> impl Iterator<Item = Row<'_>> {
        const WHOLE: u64 = 300;
        let head = WHOLE.min(last + 1);
        let tail = (last + 1).saturating_sub(WHOLE).max(head);
        // An odd stride still visits both sides of a zig-zag.
        let stride = ((tail - head) / WHOLE + 1).next_power_of_two() as usize | 1;
        (0..head).chain((head..tail).step_by(stride)).chain(tail..=last).map_while(|t| self.row(t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(length: u64, loss: impl Fn(u64) -> f64) -> History {
        let mut history = History::default();
        for t in 0..length {
            let (theta, loss) = (&[t as f64], loss(t));
            history.push(&Row { t, seen: t, theta, gradient: &[0.0], loss, rate: 0.1, ..Row::default() });
        }
        history
    }

    #[test]
    fn an_outline_is_short_and_keeps_a_spike() {
        let outline =
            history(200_000, |t| if t == 123_457 { 9.0 } else { 1.0 }).outline(Series::Loss, 199_999, 100);
        assert!(outline.len() <= 200 && outline.contains(&(123_457, 9.0)));
    }

    #[test]
    fn truncating_a_copy_forgets_its_spike_and_leaves_the_original() {
        let original = history(20_000, |t| if t == 10_001 { 9.0 } else { 1.0 });
        let mut copy = original.clone();
        copy.truncate(10_001);
        (10_001..20_000).for_each(|t| copy.push(&Row { loss: 1.0, ..original.row(t).unwrap() }));
        assert!(copy.outline(Series::Loss, 19_999, 10).iter().all(|point| point.1 == 1.0));
        assert_eq!(
            (original.row(10_001).unwrap().loss, copy.row(19_999).unwrap().theta),
            (9.0, &[19_999.0][..])
        );
    }
}
