//! Consecutive rows of one shape, stored as one array of floats.

use super::outline::{Extremes, Series, SeriesPoint};
use crate::descent::{Row, Watch};
use crate::memory::Claim;

/// A row is stored as so many single numbers, then θ, the gradient and the optimizer's state.
const HEADER: usize = 6;
const MAX_NUMBERS: usize = 1 << 15;
/// Rows that share one summary.
pub const ROWS_IN_SUMMARY: usize = 64;

#[derive(Clone, Debug)]
pub struct HistoryChunk {
    /// The step of its first row.
    pub first: u64,
    parameters: usize,
    /// The numbers in a row.
    stride: usize,
    numbers: Vec<f64>,
    /// For each few rows, the extremes of each series.
    summaries: Vec<[Extremes; Series::COUNT]>,
    claim: Claim,
}

fn stride_of(row: &Row) -> usize {
    HEADER + 2 * row.theta.len() + row.state.len()
}

/// The memory that a row takes.
pub fn bytes_of(row: &Row) -> u64 {
    (size_of::<f64>() * stride_of(row)) as u64
}

/// An unknown number is stored as NaN.
#[inline(always)]
fn if_known(number: f64) -> Option<f64> {
    if number.is_nan() { None } else { Some(number) }
}

impl HistoryChunk {
    /// An empty chunk for rows of the same shape as `row`, from step `first` on.
    pub fn new(first: u64, row: &Row) -> Self {
        // A run that has outgrown its first chunk is likely to fill the others.
        let capacity = if first == 0 { 0 } else { MAX_NUMBERS };
        Self {
            first,
            parameters: row.theta.len(),
            stride: stride_of(row),
            numbers: Vec::with_capacity(capacity),
            summaries: Vec::new(),
            claim: Claim::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.len() / self.stride
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(self.numbers.as_slice()) as u64
    }

    pub fn has_room_for(&self, row: &Row) -> bool {
        self.stride == stride_of(row) && self.numbers.len() + self.stride <= MAX_NUMBERS
    }

    /// Stores `row` as that of step `t`, which is the next.
    pub fn push(&mut self, t: u64, row: &Row) {
        let full_loss = row.full_loss.unwrap_or(f64::NAN);
        let residual = row.residual.unwrap_or(f64::NAN);
        // The first few are in the order of `Series`.
        let header: [f64; HEADER] =
            [row.loss, row.rate, full_loss, residual, row.seen as f64, row.watch.packed()];
        for part in [&header, row.theta, row.gradient, row.state] {
            self.numbers.extend_from_slice(part);
        }
        let allocated = size_of::<f64>() * self.numbers.capacity();
        if self.claim.bytes() != allocated {
            self.claim = Claim::noted(allocated);
        }
        self.summarise((t - self.first) as usize);
    }

    #[inline(always)]
    pub fn row(&self, t: u64) -> Option<Row<'_>> {
        let index = usize::try_from(t - self.first).ok()?;
        let numbers = self.numbers.get(index.checked_mul(self.stride)?..)?.get(..self.stride)?;
        let (&[loss, rate, full_loss, residual, seen, watch], rest) =
            numbers.split_first_chunk::<HEADER>()?;
        let (theta, rest) = rest.split_at(self.parameters);
        let (gradient, state) = rest.split_at(self.parameters);
        Some(Row {
            t,
            seen: seen as u64,
            theta,
            gradient,
            loss,
            rate,
            full_loss: if_known(full_loss),
            residual: if_known(residual),
            watch: Watch::unpacked(watch),
            state,
        })
    }

    /// Keeps the first `length` rows.
    pub fn truncate(&mut self, length: usize) {
        self.numbers.truncate(length * self.stride);
        let whole_summaries = length / ROWS_IN_SUMMARY;
        self.summaries.truncate(whole_summaries);
        for index in whole_summaries * ROWS_IN_SUMMARY..length {
            self.summarise(index);
        }
    }

    pub fn point(&self, series: Series, index: usize) -> SeriesPoint {
        SeriesPoint {
            t: self.first + index as u64,
            value: self.numbers[index * self.stride + series as usize],
        }
    }

    /// The extremes of `series` in each of the first `count` summaries.
    pub fn summaries(&self, series: Series, count: usize) -> impl Iterator<Item = Extremes> {
        self.summaries[..count].iter().map(move |summary| summary[series as usize])
    }

    /// Adds the row at `index` to the last summary, or begins a new one with it.
    fn summarise(&mut self, index: usize) {
        let summary = index / ROWS_IN_SUMMARY;
        self.summaries.resize(summary + 1, Default::default());
        let t = self.first + index as u64;
        let header = &self.numbers[index * self.stride..];
        for (extremes, &value) in self.summaries[summary].iter_mut().zip(header) {
            extremes.add(SeriesPoint { t, value });
        }
    }
}
