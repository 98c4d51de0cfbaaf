//! The rows of a run so far.

mod chunk;
mod outline;
mod spacing;

use super::{Plan, Row};
use chunk::HistoryChunk;
pub use outline::Series;
use std::iter;
use std::sync::Arc;

/// The rows so near to the one in view, and to the last, are not forgotten. Nor is the first chunk, where a
/// path moves most.
const ROWS_KEPT_AT_HAND: u64 = 64;

/// Every [`Row`] of a run from step 0 on. They lie in chunks that copies share, so that a ghost or a
/// student's copy costs almost nothing.
///
/// One that knows its plan keeps long vectors only at checkpoints and around the row in view. Any other row
/// is computed again from its checkpoint when it is asked for, which gives the same bits.
#[derive(Clone, Debug, Default)]
pub struct History {
    chunks: Vec<HistoryChunk>,
    length: u64,
    bytes: u64,
    plan: Option<Arc<Plan>>,
    in_view: u64,
}

impl History {
    /// From now on its rows are those of `plan`, which must give the ones that it has too.
    pub fn following(self, plan: &Arc<Plan>) -> Self {
        Self { plan: Some(plan.clone()), ..self }
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The memory that its rows take, but for the few that are at hand and could be forgotten.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds `row` as that of the next step, whatever its own `t`.
    pub fn push(&mut self, row: &Row) {
        // A change of settings may make the steps too dear for the chunk to be computed again.
        let begins_a_phase =
            self.plan.as_ref().is_some_and(|plan| plan.phase(self.length).from == self.length);
        let has_room = self.chunks.last().is_some_and(|chunk| chunk.has_room_for(row));
        let is_replayable = self.chunks.last().is_some_and(HistoryChunk::is_replayable);
        if !has_room || begins_a_phase && is_replayable {
            self.forget_far_rows();
            let shape = spacing::shape_from(self.plan.as_deref(), self.length, row);
            self.chunks.push(HistoryChunk::new(self.length, shape));
        }
        if let Some(chunk) = self.chunks.last_mut() {
            self.bytes -= chunk.bytes();
            chunk.push(row);
            self.bytes += chunk.bytes();
        }
        self.length += 1;
    }

    /// Keeps the first `length` rows.
    pub fn truncate(&mut self, length: u64) {
        if length >= self.length {
            return;
        }
        let kept_chunks = self.chunks.partition_point(|chunk| chunk.first < length);
        self.chunks.truncate(kept_chunks);
        if let Some(chunk) = self.chunks.last_mut() {
            chunk.truncate((length - chunk.first) as usize);
        }
        self.length = length;
        self.bytes = self.chunks.iter().map(HistoryChunk::bytes).sum();
    }

    /// Has row `t` at hand, also for copies, and lets go of what is far from it.
    pub fn turn_to(&mut self, t: u64) {
        self.in_view = t;
        self.forget_far_rows();
        self.row(t);
    }

    /// Whether no row has to be computed again, as none has in the first chunk.
    pub fn has_all_rows_at_hand(&self) -> bool {
        !self.chunks.iter().skip(1).any(HistoryChunk::is_replayable)
    }

    fn forget_far_rows(&mut self) {
        for chunk in &mut self.chunks {
            let is_near =
                |t: u64| chunk.first <= t + ROWS_KEPT_AT_HAND && t < chunk.steps().end + ROWS_KEPT_AT_HAND;
            if chunk.has_vectors_to_forget()
                && chunk.first > 0
                && !is_near(self.in_view)
                && !is_near(self.length)
            {
                chunk.forget_vectors();
            }
        }
    }

    /// It takes some milliseconds if it has to be computed again.
    pub fn row(&self, t: u64) -> Option<Row<'_>> {
        let chunk = self.chunk_with(t)?;
        if let Some(row) = chunk.row_at_hand(t) {
            return Some(row);
        }
        if t < self.length {
            chunk.recall_vectors(self.plan.as_ref()?);
        }
        chunk.row_at_hand(t)
    }

    /// Row `t` with its vectors empty, which is always quick.
    pub fn scalars(&self, t: u64) -> Option<Row<'static>> {
        self.chunk_with(t)?.scalars(t)
    }

    fn chunk_with(&self, t: u64) -> Option<&HistoryChunk> {
        self.chunks.get(self.chunk_index(t))
    }

    fn chunk_index(&self, t: u64) -> usize {
        self.chunks.partition_point(|chunk| chunk.first <= t).saturating_sub(1)
    }

    pub fn rows_from(&self, first: u64) -> impl Iterator<Item = Row<'_>> {
        (first..).map_while(|t| self.row(t))
    }

    pub fn scalars_from(&self, first: u64) -> impl Iterator<Item = Row<'static>> {
        let chunks = &self.chunks[self.chunk_index(first)..];
        chunks.iter().flat_map(move |chunk| (chunk.first.max(first)..).map_while(|t| chunk.scalars(t)))
    }

    pub fn last(&self) -> Option<Row<'_>> {
        self.row(self.length.checked_sub(1)?)
    }

    /// The scalars of the rows up to `t` that know their full loss, newest first. With batches those begin an
    /// epoch.
    pub fn measured<'a>(&'a self, plan: &'a Plan, t: u64) -> impl Iterator<Item = Row<'static>> + 'a {
        let newest = self.measured_at_or_before(plan, t);
        iter::successors(newest, |row| self.measured_at_or_before(plan, row.t.checked_sub(1)?))
    }

    fn measured_at_or_before(&self, plan: &Plan, t: u64) -> Option<Row<'static>> {
        let row = self.scalars(t)?;
        if row.full_loss.is_some() {
            return Some(row);
        }
        self.scalars(plan.step_of_epoch(plan.epoch(&row)))
    }

    /// Rows from 0 to `last` that trace the path: the first and the latest ones, and a few between.
    pub fn path(&self, last: u64) -> impl Iterator<Item = Row<'_>> {
        const ROWS_IN_PART: u64 = 300;
        let head_end = ROWS_IN_PART.min(last + 1);
        let tail_start = (last + 1).saturating_sub(ROWS_IN_PART).max(head_end);
        // An odd stride still visits both sides of a zig-zag.
        let stride = ((tail_start - head_end) / ROWS_IN_PART + 1).next_power_of_two() as usize | 1;
        let middle = (head_end..tail_start).step_by(stride);
        let steps = (0..head_end).chain(middle).chain(tail_start..=last).take_while(|t| *t < self.length);
        let mut steps: Vec<u64> = steps.map(|t| self.quick_step_near(t, last)).collect();
        steps.dedup();
        steps.into_iter().map_while(|t| self.row(t))
    }

    /// `t` if its row is quick to get in a view of the run up to `last`; or else its checkpoint.
    pub fn quick_step_near(&self, t: u64, last: u64) -> u64 {
        match self.chunk_with(t) {
            Some(chunk) if chunk.is_replayable() && chunk.first > 0 && !chunk.steps().contains(&last) => {
                chunk.first
            }
            _ => t,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::descent::Stepper;
    use crate::setup::testing::scene;

    /// θ is t, and the loss is 1 but for a 9 at `spike`.
    fn history(length: u64, spike: u64) -> History {
        let mut history = History::default();
        for t in 0..length {
            let loss = if t == spike { 9.0 } else { 1.0 };
            history.push(&Row { t, seen: t, theta: &[t as f64], gradient: &[0.0], loss, ..Row::default() });
        }
        history
    }

    fn of_a_network(steps: u64) -> [History; 2] {
        let scene =
            scene("generate=xor rows=30 hidden=4,4 optimizer=adam lr=0.01 batch=7 holdout=0.2 at=700:lr=0.1");
        let mut stepper = Stepper::<f64>::start(&scene.plans[0]).unwrap();
        let mut histories = [History::default(), History::default().following(&scene.plans[0])];
        for _ in 0..steps {
            for history in &mut histories {
                history.push(&stepper.row());
            }
            stepper.advance().unwrap();
        }
        histories
    }

    #[test]
    fn a_forgotten_row_comes_back_to_the_last_bit() {
        let [whole, mut checkpointed] = of_a_network(2_000);
        assert!(checkpointed.bytes() * 10 < whole.bytes());
        for t in [1_999, 300, 699, 700, 701, 0, 1_024, 1_500] {
            checkpointed.turn_to(t);
            assert_eq!(format!("{:?}", checkpointed.row(t)), format!("{:?}", whole.row(t)));
        }
    }

    #[test]
    fn rows_can_be_added_to_a_chunk_that_was_forgotten_and_cut_short() {
        let [whole, mut checkpointed] = of_a_network(2_000);
        checkpointed.truncate(400);
        for row in whole.rows_from(400).take(50) {
            checkpointed.push(&row);
        }
        assert_eq!(format!("{:?}", checkpointed.last()), format!("{:?}", whole.row(449)));
    }

    #[test]
    fn a_path_computes_no_chunk_again_but_its_last() {
        let [_, checkpointed] = of_a_network(3_000);
        assert_eq!(checkpointed.path(1_400).last().unwrap().t, 1_400);
        assert!(checkpointed.chunks.iter().filter(|chunk| chunk.has_vectors_to_forget()).count() <= 4);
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
