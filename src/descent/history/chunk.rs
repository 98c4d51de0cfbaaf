//! Consecutive rows of one shape. Their single numbers are always kept. Their vectors may be forgotten, all
//! but the first row's, since the others can be computed from that again.

use super::outline::{Extremes, Series, SeriesPoint};
use crate::descent::{BestHoldout, Plan, Row, Stepper, Watch};
use crate::memory::Claim;
use crate::real::length;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

// A row's single numbers are these, then those of a held-out loss, then each layer's gradient length.
const COMMON_NUMBERS: usize = 6;
const HOLDOUT_NUMBERS: usize = 3;
/// Rows that share one summary.
pub const ROWS_IN_SUMMARY: usize = 64;

/// How a chunk is laid out, and how long it gets.
#[derive(Clone, Debug)]
pub struct ChunkShape {
    pub max_rows: usize,
    /// Whether its vectors are computed again sooner than kept.
    pub is_replayable: bool,
    pub parameters: usize,
    pub state: usize,
    pub has_holdout: bool,
    /// The stretches of θ whose gradients are measured.
    pub layers: Vec<Range<usize>>,
}

impl ChunkShape {
    fn first_layer(&self) -> usize {
        COMMON_NUMBERS + if self.has_holdout { HOLDOUT_NUMBERS } else { 0 }
    }

    fn scalar_count(&self) -> usize {
        self.first_layer() + self.layers.len()
    }

    /// θ, the gradient and the optimizer's state.
    fn vector_length(&self) -> usize {
        2 * self.parameters + self.state
    }

    /// Where a series stands among a row's single numbers.
    fn place_of(&self, series: Series) -> Option<usize> {
        match series {
            Series::Loss => Some(0),
            Series::Rate => Some(1),
            Series::FullLoss => Some(2),
            Series::HoldoutLoss => self.has_holdout.then_some(COMMON_NUMBERS),
            Series::Gradient(layer) => (layer < self.layers.len()).then(|| self.first_layer() + layer),
        }
    }

    fn index_in_summary(&self, series: Series) -> Option<usize> {
        let place = self.place_of(series)?;
        self.summarised().position(|summarised| summarised == place)
    }

    /// The places of the series, which are summarised.
    fn summarised(&self) -> impl Iterator<Item = usize> + use<> {
        (0..3)
            .chain(self.has_holdout.then_some(COMMON_NUMBERS))
            .chain(self.first_layer()..self.scalar_count())
    }
}

/// Floats that count against the memory budget.
#[derive(Clone, Debug, Default)]
struct Stored {
    numbers: Vec<f64>,
    claim: Claim,
}

impl Stored {
    fn with_capacity(capacity: usize) -> Self {
        Self { numbers: Vec::with_capacity(capacity), claim: Claim::default() }
    }

    fn extend(&mut self, parts: &[&[f64]]) {
        for part in parts {
            self.numbers.extend_from_slice(part);
        }
        self.count_memory();
    }

    fn count_memory(&mut self) {
        let allocated = size_of::<f64>() * self.numbers.capacity();
        if self.claim.bytes() != allocated {
            self.claim = Claim::noted(allocated);
        }
    }
}

/// What is never forgotten.
#[derive(Clone, Debug)]
struct Lasting {
    shape: ChunkShape,
    scalars: Stored,
    /// For each few rows, the extremes of each series.
    summaries: Vec<Extremes>,
    /// The same for all the rows together, once it has been asked for.
    overall: OnceLock<Vec<Extremes>>,
    /// The first row's vectors, if the others may be forgotten.
    checkpoint: Stored,
}

/// A clone shares its numbers.
#[derive(Clone, Debug)]
pub struct HistoryChunk {
    /// The step of its first row.
    pub first: u64,
    lasting: Arc<Lasting>,
    vectors: OnceLock<Arc<Stored>>,
}

/// An unknown number is stored as NaN.
#[inline(always)]
fn if_known(number: f64) -> Option<f64> {
    if number.is_nan() { None } else { Some(number) }
}

impl HistoryChunk {
    /// An empty chunk for the rows from step `first` on.
    pub fn new(first: u64, shape: ChunkShape) -> Self {
        // A run that has outgrown its first chunk is likely to fill the others.
        let rows = if first == 0 { 0 } else { shape.max_rows };
        let vectors = Arc::new(Stored::with_capacity(rows * shape.vector_length()));
        let scalars = Stored::with_capacity(rows * shape.scalar_count());
        let lasting = Lasting {
            shape,
            scalars,
            summaries: Vec::new(),
            overall: OnceLock::new(),
            checkpoint: Stored::default(),
        };
        Self { first, lasting: Arc::new(lasting), vectors: vectors.into() }
    }

    pub fn len(&self) -> usize {
        self.lasting.scalars.numbers.len() / self.lasting.shape.scalar_count()
    }

    pub fn steps(&self) -> Range<u64> {
        self.first..self.first + self.len() as u64
    }

    /// Of what cannot be forgotten.
    pub fn bytes(&self) -> u64 {
        let Lasting { shape, scalars, .. } = &*self.lasting;
        let rows_with_vectors = if shape.is_replayable { self.len().min(1) } else { self.len() };
        (size_of::<f64>() * (scalars.numbers.len() + rows_with_vectors * shape.vector_length())) as u64
    }

    pub fn has_room_for(&self, row: &Row) -> bool {
        let shape = &self.lasting.shape;
        shape.parameters == row.theta.len() && shape.state == row.state.len() && self.len() < shape.max_rows
    }

    /// Stores `row` as the next.
    pub fn push(&mut self, row: &Row) {
        let index = self.len();
        let lasting = Arc::make_mut(&mut self.lasting);
        lasting.overall.take();
        let unknown = f64::NAN;
        let [full_loss, residual] = [row.full_loss, row.residual].map(|number| number.unwrap_or(unknown));
        let scalars = &mut lasting.scalars;
        scalars.numbers.extend([
            row.loss,
            row.rate,
            full_loss,
            residual,
            row.seen as f64,
            row.watch.packed(),
        ]);
        if lasting.shape.has_holdout {
            let best = row.best_holdout.unwrap_or(BestHoldout { loss: unknown, step: 0 });
            scalars.numbers.extend([row.holdout_loss.unwrap_or(unknown), best.loss, best.step as f64]);
        }
        scalars.numbers.extend(lasting.shape.layers.iter().map(|layer| length(&row.gradient[layer.clone()])));
        scalars.count_memory();
        lasting.summarise(self.first, index);
        let vectors = [row.theta, row.gradient, row.state];
        if index == 0 && lasting.shape.is_replayable {
            lasting.checkpoint.extend(&vectors);
        }
        if let Some(kept) = self.vectors.get_mut() {
            Arc::make_mut(kept).extend(&vectors);
        }
    }

    /// Row `t` with its vectors empty.
    #[inline(always)]
    pub fn scalars(&self, t: u64) -> Option<Row<'static>> {
        let Lasting { shape, scalars, .. } = &*self.lasting;
        let index = usize::try_from(t - self.first).ok()?;
        let numbers = scalars.numbers.get(index.checked_mul(shape.scalar_count())?..)?;
        let (&[loss, rate, full_loss, residual, seen, watch], rest) =
            numbers.split_first_chunk::<COMMON_NUMBERS>()?;
        let mut row = Row {
            t,
            seen: seen as u64,
            loss,
            rate,
            full_loss: if_known(full_loss),
            residual: if_known(residual),
            watch: Watch::unpacked(watch),
            ..Row::default()
        };
        if let (true, &[holdout_loss, best_loss, best_step, ..]) = (shape.has_holdout, rest) {
            row.holdout_loss = if_known(holdout_loss);
            row.best_holdout = Some(BestHoldout { loss: best_loss, step: best_step as u64 });
        }
        Some(row)
    }

    /// None also if its vectors are forgotten.
    #[inline(always)]
    pub fn row_at_hand(&self, t: u64) -> Option<Row<'_>> {
        let scalars = self.scalars(t)?;
        let shape = &self.lasting.shape;
        let stored = self.vectors.get().map_or(&self.lasting.checkpoint, Arc::as_ref);
        let start = (t - self.first) as usize * shape.vector_length();
        let numbers = stored.numbers.get(start..start + shape.vector_length())?;
        let (theta, rest) = numbers.split_at(shape.parameters);
        let (gradient, state) = rest.split_at(shape.parameters);
        Some(Row { theta, gradient, state, ..scalars })
    }

    pub fn is_replayable(&self) -> bool {
        self.lasting.shape.is_replayable
    }

    pub fn has_vectors_to_forget(&self) -> bool {
        self.vectors.get().is_some() && self.is_replayable()
    }

    pub fn forget_vectors(&mut self) {
        self.vectors.take();
    }

    /// Computes the vectors again if they are forgotten. `plan` gives the same rows as made them.
    pub fn recall_vectors(&self, plan: &Arc<Plan>) {
        if self.vectors.get().is_some() {
            return;
        }
        let Some(checkpoint) = self.row_at_hand(self.first) else { return };
        let mut vectors = Stored::with_capacity(self.len() * self.lasting.shape.vector_length());
        vectors.extend(&[&self.lasting.checkpoint.numbers]);
        let mut stepper = Stepper::<f64>::resume(plan, &checkpoint);
        for _ in 1..self.len() {
            if stepper.advance().is_err() {
                break;
            }
            let row = stepper.row();
            vectors.extend(&[row.theta, row.gradient, row.state]);
        }
        // Another thread may have been quicker, with the same result.
        self.vectors.get_or_init(|| Arc::new(vectors));
    }

    /// Keeps the first `length` rows, of which there is at least one.
    pub fn truncate(&mut self, length: usize) {
        let lasting = Arc::make_mut(&mut self.lasting);
        if let Some(vectors) = self.vectors.get_mut() {
            Arc::make_mut(vectors).numbers.truncate(length * lasting.shape.vector_length());
        }
        lasting.scalars.numbers.truncate(length * lasting.shape.scalar_count());
        lasting.overall.take();
        let whole_summaries = length / ROWS_IN_SUMMARY;
        lasting.summaries.truncate(whole_summaries * lasting.shape.summarised().count());
        for index in whole_summaries * ROWS_IN_SUMMARY..length {
            lasting.summarise(self.first, index);
        }
    }

    /// The points of `series` in the rows `indices`.
    pub fn points(&self, series: Series, indices: Range<usize>) -> impl Iterator<Item = SeriesPoint> {
        let Lasting { shape, scalars, .. } = &*self.lasting;
        let point = move |place: usize, index: usize| SeriesPoint {
            t: self.first + index as u64,
            value: scalars.numbers[index * shape.scalar_count() + place],
        };
        let place = shape.place_of(series);
        indices.filter_map(move |index| Some(point(place?, index)))
    }

    /// The extremes of `series` in each of the first `count` summaries.
    pub fn summaries(&self, series: Series, count: usize) -> impl Iterator<Item = Extremes> {
        let Lasting { shape, summaries, .. } = &*self.lasting;
        let index = shape.index_in_summary(series);
        let series_count = shape.summarised().count();
        (0..count).filter_map(move |summary| Some(summaries[summary * series_count + index?]))
    }

    /// The extremes of `series` in all its rows.
    pub fn overall(&self, series: Series) -> Extremes {
        let Lasting { shape, summaries, overall, .. } = &*self.lasting;
        let overall = overall.get_or_init(|| {
            let mut overall = vec![Extremes::default(); shape.summarised().count()];
            for summary in summaries.chunks(overall.len()) {
                for (overall, part) in overall.iter_mut().zip(summary) {
                    for point in part.points() {
                        overall.add(point);
                    }
                }
            }
            overall
        });
        shape.index_in_summary(series).map(|index| overall[index]).unwrap_or_default()
    }
}

impl Lasting {
    /// Adds the row at `index` to the last summary, or begins a new one with it.
    fn summarise(&mut self, first: u64, index: usize) {
        let series_count = self.shape.summarised().count();
        let start = index / ROWS_IN_SUMMARY * series_count;
        self.summaries.resize(start + series_count, Extremes::default());
        let scalars = &self.scalars.numbers[index * self.shape.scalar_count()..];
        for (extremes, place) in self.summaries[start..].iter_mut().zip(self.shape.summarised()) {
            extremes.add(SeriesPoint { t: first + index as u64, value: scalars[place] });
        }
    }
}
