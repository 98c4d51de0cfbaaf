//! The rows of data on a chart.

use super::{DataLayout, short_name};
use crate::data::{Dataset, class_of};
use crate::message::Message;
use crate::msg;
use crate::objective::{Fit, Loss, margin_of, predicted_class};
use crate::plot::{Chart, ChartContext, Ink, Interval, Layer, LegendEntry, Point, Segment, Shape, Trace};
use ndarray::aview1;

/// The work that predicting the shown rows may take, in rough nanoseconds.
const SAMPLE_BUDGET: f64 = 1e6;
const MIN_SAMPLE: f64 = 100.0;
const MAX_SAMPLE: f64 = 2_000.0;
/// The rows of a larger batch are not picked out.
const MAX_MARKED_BATCH: u64 = 256;
/// More rows than this are drawn as dots instead of marks.
const MAX_MARKS: usize = 150;
/// More classes are not all in the legend.
const MAX_EXPLAINED_CLASSES: usize = 7;
/// Over one input, a softmax's rows lie in lines of their class from this height on, which take up so much.
const CLASS_LINES: [f64; 2] = [1.06, 0.12];
const PADDING: f64 = 0.08;
/// The score that an SVM wants of each row, with the sign of its class.
pub const HINGE_MARGIN: f64 = 1.0;

/// A row as it is shown.
pub struct DataPoint {
    /// As the `DataLayout` places it.
    pub at: Point,
    pub prediction: f64,
    pub is_held_out: bool,
    /// Only of a classifier.
    class: usize,
    violates_margin: bool,
}

pub struct Scatter<'a> {
    fit: &'a Fit,
    theta: &'a [f64],
    /// All the rows, or as many as there is time for.
    pub sample: Vec<DataPoint>,
    /// The rows of the next step's batch, if it is a small one.
    batch: Vec<DataPoint>,
    /// Whether the one row that a network's worked step follows stands in the batch's place.
    is_following: bool,
}

impl<'a> Scatter<'a> {
    pub fn new(context: &ChartContext<'a>, fit: &'a Fit) -> Self {
        let trace = context.focused();
        let theta = trace.row.theta;
        let size = (SAMPLE_BUDGET / fit.cost_of_row()).clamp(MIN_SAMPLE, MAX_SAMPLE) as usize;
        let held_rows = fit.data.held_out().map_or(0, Dataset::len);
        let held_size = (size * held_rows).div_ceil(fit.data.len() + held_rows);
        let mut sample = data_points(fit, &fit.data, theta, &fit.data.spread((size - held_size).max(1)));
        if let Some(held_out) = fit.data.held_out() {
            sample.extend(data_points(fit, held_out, theta, &held_out.spread(held_size)));
        }
        let followed = context.followed_row();
        let batch = data_points(
            fit,
            &fit.data,
            theta,
            &followed.map_or_else(|| marked_batch(&trace), |row| vec![row]),
        );
        Self { fit, theta, sample, batch, is_following: followed.is_some() }
    }

    /// The sample, and then the batch.
    pub fn points(&self) -> impl Iterator<Item = &DataPoint> {
        self.sample.iter().chain(&self.batch)
    }

    /// From each of a few rows to where it would be under `theta`.
    pub fn moves_to(&self, theta: &[f64]) -> Vec<Segment> {
        let positions = self.fit.data.spread(self.sample.len().min(MAX_MARKS));
        let now = data_points(self.fit, &self.fit.data, self.theta, &positions);
        let then = data_points(self.fit, &self.fit.data, theta, &positions);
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
        let classifies = self.fit.loss.classifies();
        let is_a_cloud = !classifies && self.sample.len() > MAX_MARKS;
        if is_a_cloud {
            // A cloud of dots goes behind the model.
            for (is_held_out, ink) in [(true, Ink::HeldOut), (false, Ink::Plain)] {
                let points: Vec<Point> = self
                    .points()
                    .filter(|point| point.is_held_out == is_held_out)
                    .map(|point| point.at)
                    .collect();
                chart.layers.splice(0..0, (!points.is_empty()).then_some(Layer::Dots { points, ink }));
            }
        } else {
            for &DataPoint { at, is_held_out, class, violates_margin: violates, .. } in &self.sample {
                match (classifies, is_held_out) {
                    (true, true) => chart.mark(at, Shape::HeldOut { violates }, Ink::Class(class)),
                    (true, false) => chart.mark(at, Shape::Class { class, violates }, Ink::Class(class)),
                    (false, true) => chart.mark(at, Shape::HeldOut { violates: false }, Ink::HeldOut),
                    (false, false) => chart.mark(at, Shape::Datum, Ink::Plain),
                }
            }
        }
        for point in &self.batch {
            chart.mark(point.at, Shape::InBatch, Ink::Batch);
        }
    }

    pub fn explain_rows(&self, chart: &mut Chart) {
        let has_holdout = self.fit.data.held_out().is_some();
        let Some(names) = &self.fit.data.classes else {
            if has_holdout {
                chart.explain(Shape::Datum, Ink::Plain, msg!("legend-fitted-rows"));
                let shape = if self.sample.len() > MAX_MARKS {
                    Shape::Datum
                } else {
                    Shape::HeldOut { violates: false }
                };
                chart.explain(shape, Ink::HeldOut, msg!("legend-held-out"));
            }
            return;
        };
        let mut classes: Vec<usize> = (0..names.len().min(MAX_EXPLAINED_CLASSES)).collect();
        if self.fit.loss != Loss::Softmax {
            classes.reverse();
        }
        for &class in &classes {
            chart.explain(
                Shape::Class { class, violates: false },
                Ink::Class(class),
                short_name(&names[class]),
            );
        }
        let mut wrong_marks: Vec<(Shape, usize)> =
            classes.iter().map(|&class| (Shape::Class { class, violates: true }, class)).collect();
        if has_holdout {
            let held = classes.iter().map(|class| (Shape::HeldOut { violates: false }, *class)).collect();
            explain_together(chart, held, msg!("legend-held-out"));
            wrong_marks.extend(classes.iter().map(|class| (Shape::HeldOut { violates: true }, *class)));
        }
        explain_together(
            chart,
            wrong_marks,
            if self.fit.loss == Loss::Hinge { msg!("legend-violates") } else { msg!("legend-wrong") },
        );
    }

    pub fn explain_batch(&self, chart: &mut Chart) {
        if !self.batch.is_empty() {
            chart.explain(
                Shape::InBatch,
                Ink::Batch,
                if self.is_following { msg!("legend-followed") } else { msg!("legend-batch") },
            );
        }
    }
}

/// Marks of several classes that share their words. Those in view come last, so that the words are in view too.
fn explain_together(chart: &mut Chart, marks: Vec<(Shape, usize)>, words: Message) {
    let entry = |(shape, class)| LegendEntry { shape, ink: Ink::Class(class), words: "".into(), value: None };
    let mut entries: Vec<LegendEntry> = marks.into_iter().map(entry).collect();
    entries.sort_by_key(|entry| chart.shows(entry));
    if let Some(last) = entries.last_mut() {
        last.words = words;
    }
    chart.legend.extend(entries);
}

/// The positions of the rows that the next step uses, or none if they are many.
fn marked_batch(trace: &Trace) -> Vec<usize> {
    let is_small = trace.tuning().batching.is_some_and(|batching| batching.size <= MAX_MARKED_BATCH);
    if is_small { trace.plan.batch(&trace.row).unwrap_or_default() } else { Vec::new() }
}

/// `data` is the fit's own, or its held-out rows.
fn data_points(fit: &Fit, data: &Dataset, theta: &[f64], positions: &[usize]) -> Vec<DataPoint> {
    let is_held_out = !std::ptr::eq(data, &*fit.data);
    let first_number = if is_held_out { fit.data.len() + 1 } else { 1 };
    let class_count = data.classes.as_ref().map_or(1, Vec::len);
    let outputs = fit.predict(aview1(theta), data.x().select(ndarray::Axis(0), positions).view());
    let mut points = Vec::with_capacity(positions.len());
    for (&position, outputs) in positions.iter().zip(outputs.rows()) {
        let target = data.y()[position];
        let class = if fit.loss.classifies() { class_of(target) } else { 0 };
        let margin = margin_of(class, outputs);
        let prediction = if fit.loss == Loss::Softmax { margin } else { outputs[0] };
        let at = match DataLayout::of(fit) {
            DataLayout::Curve if fit.loss == Loss::Softmax => {
                [data.input(position, 0), CLASS_LINES[0] + CLASS_LINES[1] * class as f64 / class_count as f64]
            }
            DataLayout::Curve => [data.input(position, 0), target],
            DataLayout::Boundary => [data.input(position, 0), data.input(position, 1)],
            DataLayout::Scores => [(position + first_number) as f64, prediction],
            DataLayout::Predictions => [target, prediction],
        };
        let violates_margin =
            if fit.loss == Loss::Hinge { margin < HINGE_MARGIN } else { predicted_class(outputs) != class };
        points.push(DataPoint { at, prediction, is_held_out, class, violates_margin });
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    /// Of the row x = −1 in class −1, which gets `score`.
    fn violates_margin(loss: &str, score: f64) -> bool {
        let scene = scene(&format!("points=-1,-1;1,1 loss={loss}"));
        let fit = scene.plans[0].problem.fit().unwrap();
        data_points(fit, &fit.data, &[0.0, score], &[0])[0].violates_margin
    }

    #[test]
    fn only_an_svm_minds_a_right_answer_inside_the_margin() {
        assert!(violates_margin("hinge", -0.5));
        assert!(!violates_margin("logistic", -0.5));
    }

    #[test]
    fn a_score_of_zero_stands_for_the_first_class_as_it_does_in_the_accuracy() {
        assert!(!violates_margin("logistic", 0.0));
        assert!(violates_margin("logistic", 1e-9));
    }
}
