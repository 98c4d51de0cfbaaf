//! Between steps, rows seen and epochs. No batch reaches across the end of an epoch.

use super::Plan;
use crate::descent::{Row, order};

impl Plan {
    /// In rows.
    pub fn epoch_length(&self) -> u64 {
        self.problem.row_count() as u64
    }

    /// The epoch that the step from `row` is in, from 0.
    pub fn epoch(&self, row: &Row) -> u64 {
        row.seen / self.epoch_length()
    }

    /// The positions of the rows that the step from `row` uses, if it uses a batch.
    pub fn batch(&self, row: &Row) -> Option<Vec<usize>> {
        let batching = self.tuning(row.t).batching?;
        Some(order::positions(batching, self.seed, self.epoch_length(), row.seen))
    }

    /// The first step of `epoch`.
    pub fn step_of_epoch(&self, epoch: u64) -> u64 {
        self.first_step_seeing(epoch.saturating_mul(self.epoch_length()))
    }

    /// The first step by which `rows` rows have been seen.
    pub fn first_step_seeing(&self, rows: u64) -> u64 {
        // Bisection. Each step sees at least one row.
        let mut low = 0;
        let mut high = rows;
        while low < high {
            let middle = low + (high - low) / 2;
            if self.seen_at(middle) < rows {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The rows seen before step `t`.
    pub fn seen_at(&self, t: u64) -> u64 {
        let mut seen = 0;
        for (index, phase) in self.phases.iter().enumerate() {
            let end = self.phases.get(index + 1).map_or(t, |next| next.from.min(t));
            let steps = end.saturating_sub(phase.from);
            let batch_size = phase.tuning.batch_size(self.problem.row_count()) as u64;
            seen = self.seen_after(seen, steps, batch_size);
        }
        seen
    }

    /// The rows seen after `steps` more steps.
    fn seen_after(&self, seen: u64, steps: u64, batch_size: u64) -> u64 {
        let length = self.epoch_length();
        let left_in_epoch = length - seen % length;
        let Some(later_steps) = steps.checked_sub(left_in_epoch.div_ceil(batch_size)) else {
            return seen.saturating_add(steps * batch_size);
        };
        let steps_per_epoch = length.div_ceil(batch_size);
        let in_whole_epochs = (later_steps / steps_per_epoch).saturating_mul(length);
        let in_last_epoch = later_steps % steps_per_epoch * batch_size;
        seen.saturating_add(in_whole_epochs).saturating_add(left_in_epoch + in_last_epoch)
    }
}

#[cfg(test)]
mod tests {
    use crate::setup::testing::scene;

    #[test]
    fn the_last_batch_of_an_epoch_is_short() {
        let plan = &scene("generate=line rows=10 batch=4").plans[0];
        assert_eq!([0, 1, 2, 3, 4, 6].map(|t| plan.seen_at(t)), [0, 4, 8, 10, 14, 20]);
        assert_eq!(plan.step_of_epoch(2), 6);
    }

    #[test]
    fn a_new_batch_size_goes_on_from_the_same_place_in_the_epoch() {
        let plan = &scene("generate=line rows=10 batch=4 at=1:batch=5").plans[0];
        assert_eq!([1, 2, 3, 4].map(|t| plan.seen_at(t)), [4, 9, 10, 15]);
    }
}
