//! A long series cut down to what a chart has room for.

use super::History;
use super::chunk::ROWS_IN_SUMMARY;

/// What can be drawn against time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Series {
    Loss,
    Rate,
    FullLoss,
    HoldoutLoss,
    /// The length of the gradient in one of `Problem::layers`.
    Gradient(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct SeriesPoint {
    pub t: u64,
    pub value: f64,
}

/// The lowest and the highest point of a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub enum Extremes {
    #[default]
    Empty,
    Between {
        lowest: SeriesPoint,
        highest: SeriesPoint,
    },
}

impl Extremes {
    /// The earlier first.
    pub fn points(self) -> impl Iterator<Item = SeriesPoint> {
        let points = match self {
            Self::Empty => None,
            Self::Between { lowest, highest } if lowest.t <= highest.t => Some([lowest, highest]),
            Self::Between { lowest, highest } => Some([highest, lowest]),
        };
        points.into_iter().flatten()
    }

    pub fn add(&mut self, point: SeriesPoint) {
        if point.value.is_nan() {
            return;
        }
        match self {
            Self::Empty => *self = Self::Between { lowest: point, highest: point },
            Self::Between { lowest, .. } if point.value < lowest.value => *lowest = point,
            Self::Between { highest, .. } if point.value > highest.value => *highest = point,
            Self::Between { .. } => {}
        }
    }
}

impl History {
    /// `series` from step 0 to `last`, as (t, value): the lowest and highest point of each of `stretches`
    /// stretches, so that no spike is lost.
    pub fn outline(&self, series: Series, last: u64, stretches: u64) -> Vec<(u64, f64)> {
        // A power of two keeps the stretches where they are while the run grows.
        let width = (last / stretches.max(1) + 1).next_power_of_two();
        let stretches = self.extremes_of_stretches(series, last, width).into_iter();
        let mut points: Vec<_> =
            stretches.flat_map(Extremes::points).map(|point| (point.t, point.value)).collect();
        points.dedup_by_key(|(t, _)| *t);
        points
    }

    fn extremes_of_stretches(&self, series: Series, last: u64, width: u64) -> Vec<Extremes> {
        let mut stretches = vec![Extremes::default(); (last / width + 1) as usize];
        let mut add = |point: SeriesPoint| stretches[(point.t >> width.ilog2()) as usize].add(point);
        for chunk in self.chunks.iter().take_while(|chunk| chunk.first <= last) {
            let rows = chunk.len().min((last - chunk.first + 1) as usize);
            if chunk.steps().end <= last && chunk.len() as u64 <= width {
                for point in chunk.overall(series).points() {
                    add(point);
                }
                continue;
            }
            let summaries = if width >= ROWS_IN_SUMMARY as u64 { rows / ROWS_IN_SUMMARY } else { 0 };
            for point in chunk.summaries(series, summaries).flat_map(Extremes::points) {
                add(point);
            }
            for point in chunk.points(series, summaries * ROWS_IN_SUMMARY..rows) {
                add(point);
            }
        }
        stretches
    }
}
