//! The rows of a run so far.

mod chunk;
mod outline;

use super::{Plan, Row};
use chunk::HistoryChunk;
pub use outline::Series;
use std::iter;
use std::sync::Arc;

/// Every [`Row`] of a run from step 0 on. They lie in chunks that copies share, so that a ghost or a
/// student's copy costs almost nothing.
#[derive(Clone, Debug, Default)]
pub struct History {
    chunks: Vec<Arc<HistoryChunk>>,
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

    /// The memory that its rows take.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds `row` as that of the next step, whatever its own `t`.
    pub fn push(&mut self, row: &Row) {
        let has_room = self.chunks.last().is_some_and(|chunk| chunk.has_room_for(row));
        if !has_room {
            self.chunks.push(Arc::new(HistoryChunk::new(self.length, row)));
        }
        if let Some(chunk) = self.chunks.last_mut() {
            Arc::make_mut(chunk).push(self.length, row);
        }
        self.length += 1;
        self.bytes += chunk::bytes_of(row);
    }

    /// Keeps the first `length` rows.
    pub fn truncate(&mut self, length: u64) {
        if length >= self.length {
            return;
        }
        let kept_chunks = self.chunks.partition_point(|chunk| chunk.first < length);
        self.chunks.truncate(kept_chunks);
        if let Some(chunk) = self.chunks.last_mut() {
            let kept_rows = (length - chunk.first) as usize;
            Arc::make_mut(chunk).truncate(kept_rows);
        }
        self.length = length;
        self.bytes = self.chunks.iter().map(|chunk| chunk.bytes()).sum();
    }

    pub fn row(&self, t: u64) -> Option<Row<'_>> {
        self.chunks.get(self.chunk_of(t))?.row(t)
    }

    fn chunk_of(&self, t: u64) -> usize {
        self.chunks.partition_point(|chunk| chunk.first <= t).saturating_sub(1)
    }

    pub fn rows_from(&self, first: u64) -> impl Iterator<Item = Row<'_>> {
        let chunks = &self.chunks[self.chunk_of(first)..];
        chunks.iter().flat_map(move |chunk| (chunk.first.max(first)..).map_while(|t| chunk.row(t)))
    }

    pub fn last(&self) -> Option<Row<'_>> {
        self.row(self.length.checked_sub(1)?)
    }

    /// The rows up to `t` that know their full loss, newest first. With batches those begin an epoch.
    pub fn measured<'a>(&'a self, plan: &'a Plan, t: u64) -> impl Iterator<Item = Row<'a>> {
        let newest = self.measured_at_or_before(plan, t);
        iter::successors(newest, |row| self.measured_at_or_before(plan, row.t.checked_sub(1)?))
    }

    fn measured_at_or_before(&self, plan: &Plan, t: u64) -> Option<Row<'_>> {
        let row = self.row(t)?;
        if row.full_loss.is_some() {
            return Some(row);
        }
        self.row(plan.step_of_epoch(plan.epoch(&row)))
    }

    /// Rows from 0 to `last` that trace the path: the first and the latest ones, and a few between.
    pub fn path(&self, last: u64) -> impl Iterator<Item = Row<'_>> {
        const ROWS_IN_PART: u64 = 300;
        let head_end = ROWS_IN_PART.min(last + 1);
        let tail_start = (last + 1).saturating_sub(ROWS_IN_PART).max(head_end);
        // An odd stride still visits both sides of a zig-zag.
        let stride = ((tail_start - head_end) / ROWS_IN_PART + 1).next_power_of_two() as usize | 1;
        let middle = (head_end..tail_start).step_by(stride);
        (0..head_end).chain(middle).chain(tail_start..=last).map_while(|t| self.row(t))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// θ is t, and the loss is 1 but for a 9 at `spike`.
    fn history(length: u64, spike: u64) -> History {
        let mut history = History::default();
        for t in 0..length {
            let loss = if t == spike { 9.0 } else { 1.0 };
            history.push(&Row { t, seen: t, theta: &[t as f64], gradient: &[0.0], loss, ..Row::default() });
        }
        history
    }

    #[test]
    fn an_outline_is_short_and_keeps_a_spike() {
        let outline = history(200_000, 123_457).outline(Series::Loss, 199_999, 100);
        assert!(outline.len() <= 200);
        assert!(outline.contains(&(123_457, 9.0)));
    }

    #[test]
    fn each_series_outlines_its_own_number() {
        let mut history = History::default();
        history.push(&Row { loss: 1.0, rate: 2.0, full_loss: Some(3.0), ..Row::default() });
        assert_eq!(history.outline(Series::Loss, 0, 1), [(0, 1.0)]);
        assert_eq!(history.outline(Series::Rate, 0, 1), [(0, 2.0)]);
        assert_eq!(history.outline(Series::FullLoss, 0, 1), [(0, 3.0)]);
    }

    #[test]
    fn truncating_a_copy_forgets_its_spike_and_leaves_the_original() {
        let original = history(20_000, 10_001);
        let mut copy = original.clone();
        copy.truncate(10_001);
        for row in original.rows_from(10_001) {
            copy.push(&Row { loss: 1.0, ..row });
        }
        assert!(copy.outline(Series::Loss, 19_999, 10).iter().all(|(_, loss)| *loss == 1.0));
        assert_eq!(copy.row(19_999).unwrap().theta, [19_999.0]);
        assert_eq!(original.row(10_001).unwrap().loss, 9.0);
    }
}
