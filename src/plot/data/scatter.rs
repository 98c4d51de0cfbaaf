//! The rows of data on a chart.

use super::{DataLayout, short_name};
use crate::msg;
use crate::objective::{Fit, Loss};
use crate::plot::{Chart, Ink, Interval, Layer, Point, Segment, Shape, Trace};
use ndarray::aview1;

/// The work that predicting the shown rows may take, in rough nanoseconds.
const SAMPLE_BUDGET: f64 = 1e6;
const MIN_SAMPLE: f64 = 100.0;
const MAX_SAMPLE: f64 = 2_000.0;
/// The rows of a larger batch are not picked out.
const MAX_MARKED_BATCH: u64 = 256;
/// More rows than this are drawn as dots instead of marks.
const MAX_MARKS: usize = 150;
const PADDING: f64 = 0.08;
/// The score that an SVM wants of each row, with the sign of its class.
pub const HINGE_MARGIN: f64 = 1.0;

/// A row as it is shown.
pub struct DataPoint {
    /// As the `DataLayout` places it.
    pub at: Point,
    pub prediction: f64,
    target: f64,
}

pub struct Scatter<'a> {
    fit: &'a Fit,
    theta: &'a [f64],
    /// All the rows, or as many as there is time for.
    pub sample: Vec<DataPoint>,
    /// The rows of the next step's batch, if it is a small one.
    batch: Vec<DataPoint>,
}

impl<'a> Scatter<'a> {
    pub fn new(trace: &Trace<'a>, fit: &'a Fit) -> Self {
        let sample_size = (SAMPLE_BUDGET / fit.cost_of_row()).clamp(MIN_SAMPLE, MAX_SAMPLE) as usize;
        let sample = data_points(fit, trace.row.theta, &fit.data.spread(sample_size));
        let batch = data_points(fit, trace.row.theta, &marked_batch(trace));
        Self { fit, theta: trace.row.theta, sample, batch }
    }

    /// The sample, and then the batch.
    pub fn points(&self) -> impl Iterator<Item = &DataPoint> {
        self.sample.iter().chain(&self.batch)
    }

    /// From each of a few rows to where it would be under `theta`.
    pub fn moves_to(&self, theta: &[f64]) -> Vec<Segment> {
        let positions = self.fit.data.spread(self.sample.len().min(MAX_MARKS));
        let now = data_points(self.fit, self.theta, &positions);
        let then = data_points(self.fit, theta, &positions);
        now.iter().zip(then).map(|(now, then)| [now.at, then.at]).collect()
    }

    pub fn point_count(&self) -> usize {
        self.sample.len() + self.batch.len()
    }

    /// The batch does not count, so that the axes hold still.
    pub fn x_range(&self) -> Interval {
        Interval::of(self.sample.iter().map(|point| point.at[0])).padded(PADDING)
    }

    pub fn y_range(&self) -> Interval {
        Interval::of(self.sample.iter().map(|point| point.at[1])).padded(PADDING)
    }

    pub fn draw(&self, chart: &mut Chart) {
        if self.fit.loss.classifies() {
            for point in &self.sample {
                let positive = point.target > 0.0;
                let violates = violates_margin(point, self.fit.loss);
                chart.mark(point.at, Shape::Class { positive, violates }, class_ink(positive));
            }
        } else if self.sample.len() <= MAX_MARKS {
            for point in &self.sample {
                chart.mark(point.at, Shape::Datum, Ink::Plain);
            }
        } else {
            // A cloud of dots goes behind the model.
            let points = self.points().map(|point| point.at).collect();
            chart.layers.insert(0, Layer::Dots { points, ink: Ink::Plain });
        }
        for point in &self.batch {
            chart.mark(point.at, Shape::InBatch, Ink::Batch);
        }
    }

    pub fn explain_classes(&self, chart: &mut Chart) {
        let Some([negative, positive]) = &self.fit.data.classes else { return };
        let wrong = if self.fit.loss == Loss::Hinge { msg!("legend-violates") } else { msg!("legend-wrong") };
        chart.explain(Shape::Class { positive: true, violates: false }, Ink::Positive, short_name(positive));
        chart.explain(Shape::Class { positive: false, violates: false }, Ink::Negative, short_name(negative));
        chart.explain(Shape::Class { positive: true, violates: true }, Ink::Positive, "");
        chart.explain(Shape::Class { positive: false, violates: true }, Ink::Negative, wrong);
    }

    pub fn explain_batch(&self, chart: &mut Chart) {
        if !self.batch.is_empty() {
            chart.explain(Shape::InBatch, Ink::Batch, msg!("legend-batch"));
        }
    }
}

/// The positions of the rows that the next step uses, or none if they are many.
fn marked_batch(trace: &Trace) -> Vec<usize> {
    let is_small = trace.tuning().batching.is_some_and(|batching| batching.size <= MAX_MARKED_BATCH);
    if is_small { trace.plan.batch(&trace.row).unwrap_or_default() } else { Vec::new() }
}

fn data_points(fit: &Fit, theta: &[f64], positions: &[usize]) -> Vec<DataPoint> {
    let data = &fit.data;
    let layout = DataLayout::of(fit);
    let features = data.x().select(ndarray::Axis(0), positions);
    let predictions = fit.predict(aview1(theta), features.view());
    let mut points = Vec::with_capacity(positions.len());
    for ((&position, x), &prediction) in positions.iter().zip(features.rows()).zip(predictions.column(0)) {
        let target = data.y()[position];
        let at = match layout {
            DataLayout::Curve => [data.original(0, x[0]), target],
            DataLayout::Boundary => [data.original(0, x[0]), data.original(1, x[1])],
            DataLayout::Scores => [position as f64 + 1.0, prediction],
            DataLayout::Predictions => [target, prediction],
        };
        points.push(DataPoint { at, prediction, target });
    }
    points
}

/// With no margin, a row need only be strictly on its own side.
fn violates_margin(point: &DataPoint, loss: Loss) -> bool {
    let margin = if loss == Loss::Hinge { HINGE_MARGIN } else { f64::MIN_POSITIVE };
    point.target * point.prediction < margin
}

fn class_ink(positive: bool) -> Ink {
    if positive { Ink::Positive } else { Ink::Negative }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn negative_row(prediction: f64) -> DataPoint {
        DataPoint { at: [0.0, 0.0], prediction, target: -1.0 }
    }

    #[test]
    fn only_an_svm_minds_a_right_answer_inside_the_margin() {
        assert!(violates_margin(&negative_row(-0.5), Loss::Hinge));
        assert!(!violates_margin(&negative_row(-0.5), Loss::Logistic));
    }

    #[test]
    fn a_score_of_zero_is_wrong() {
        assert!(violates_margin(&negative_row(0.0), Loss::Logistic));
    }
}
