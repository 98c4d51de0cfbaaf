//! The data with the model through it.

use super::axis::{equalise, extent, padded};
use super::grid::Grid;
use super::{Axis, Chart, ChartContext, Field, Ink, Layer, Point, Shape, Tone, Trace, trail};
use crate::jobs::{Bits, Request};
use crate::message::Message;
use crate::message::text::{clip, subscripted};
use crate::msg;
use crate::objective::{Fit, Loss, Problem, Quality};
use crate::setup::View;
use ndarray::{Array2, ArrayView1, aview1};
use std::hash::Hash;
use std::sync::Arc;

/// More rows than this are drawn as dots instead of marks.
const MAX_MARKS: usize = 150;

/// A row as it is shown.
struct Datum {
    at: Point,
    prediction: f64,
    y: f64,
    in_batch: bool,
}

pub fn chart(stage: &ChartContext, fit: &Fit, aspect: f64) -> Chart {
    let (trace, data, classifies) = (stage.focused(), &fit.data, fit.loss.classifies());
    let shown = data.spread((1e6 / fit.cost_of_row()).clamp(100.0, 2_000.0) as usize);
    let small_batch = trace.plan.tuning(trace.row.t).batching.is_some_and(|batching| batching.size <= 256);
    let batch = small_batch.then(|| trace.plan.batch(&trace.row)).flatten().unwrap_or_default();
    let mut points = data_points(fit, trace.row.theta.into(), &shown);
    let range = |axis: usize| padded(extent(points.iter().map(|datum| datum.at[axis])), 0.08);
    let ranges = [range(0), range(1)];
    let in_batch = data_points(fit, trace.row.theta.into(), &batch);
    points.extend(in_batch.into_iter().map(|datum| Datum { in_batch: true, ..datum }));
    let mut chart = match (data.width(), classifies) {
        (1, _) => curves(stage, fit, ranges, &points),
        (2, true) => boundaries(stage, fit, ranges, aspect),
        _ => predictions(stage, fit, ranges),
    };
    scatter(&mut chart, fit, &points);
    chart.notes.extend(quality(stage));
    chart.notes.extend(
        (shown.len() < data.len()).then(|| msg!("chart-sample", size = shown.len(), rows = data.len())),
    );
    if stage.runs.len() > 1 {
        chart.legend.clear();
        trail::ranking(&mut chart, stage);
    }
    chart
}

/// The rows at `positions`, each placed as the chart for this kind of data places it.
fn data_points(fit: &Fit, theta: ArrayView1<f64>, positions: &[usize]) -> Vec<Datum> {
    let data = &fit.data;
    let features = data.x().select(ndarray::Axis(0), positions);
    let predictions = fit.predict(theta, features.view());
    let mut points = Vec::new();
    for ((&row, x), &prediction) in positions.iter().zip(features.rows()).zip(predictions.column(0)) {
        let y = data.y()[row];
        let at = match (data.width(), fit.loss.classifies()) {
            (1, _) => [data.original(0, x[0]), y],
            (2, true) => [data.original(0, x[0]), data.original(1, x[1])],
            (_, true) => [row as f64 + 1.0, prediction],
            (_, false) => [y, prediction],
        };
        points.push(Datum { at, prediction, y, in_batch: false });
    }
    points
}

/// A run's predictions from features in their original units, which all runs of a race share.
fn predictions_at(trace: &Trace, fit: &Fit, points: &[Point]) -> Vec<f64> {
    let shape = (points.len(), fit.data.width());
    let features = Array2::from_shape_fn(shape, |(row, column)| fit.data.scaled(column, points[row][column]));
    fit.predict(trace.row.theta.into(), features.view()).column(0).to_vec()
}

fn fitted<'a>(stage: &ChartContext<'a>) -> impl Iterator<Item = (usize, Trace<'a>, &'a Fit)> {
    let alike = |fit: &&Fit| stage.problem().fit().is_some_and(|own| own.data.features == fit.data.features);
    stage
        .back_to_front()
        .filter_map(move |(run, trace)| Some((run, trace, trace.plan.problem.fit().filter(alike)?)))
}

fn framed(stage: &ChartContext, title: Message, x: Axis, y: Axis) -> Chart {
    Chart::new(title, stage.camera.look(View::Data, 0, x), stage.camera.look(View::Data, 1, y))
}

fn name(column: &str) -> String {
    subscripted(&clip(column, 24))
}

/// One feature: each model as a curve, with the residuals.
fn curves(stage: &ChartContext, fit: &Fit, [x, y]: [[f64; 2]; 2], points: &[Datum]) -> Chart {
    // A model that starts at zero should be seen from its first step, unless that hides the data.
    let with_zero = |[low, high]: [f64; 2]| {
        if low.abs().min(high.abs()) < 2.0 * (high - low) {
            padded(extent([low, high, 0.0]), 0.03)
        } else {
            [low, high]
        }
    };
    let y = if fit.loss.classifies() { [-2.2, 2.2] } else { with_zero(y) };
    let x = if points.len() < 5 { with_zero(x) } else { x };
    let mut chart = framed(
        stage,
        msg!("chart-data"),
        Axis::linear(x, name(&fit.data.features[0])),
        Axis::linear(y, name(&fit.data.target)),
    );
    if fit.loss.classifies() {
        chart.dashes(vec![[chart.x.low, 0.0], [chart.x.high, 0.0]], Ink::Faint);
    } else if points.len() <= 60 && stage.runs.len() == 1 {
        let segments = points.iter().map(|datum| [datum.at, [datum.at[0], datum.prediction]]).collect();
        chart.layers.push(Layer::Segments { segments: Arc::new(segments), ink: Ink::Faint, dashed: true });
        chart.explain(Shape::Dashes, Ink::Faint, msg!("legend-residual"));
    }
    for (run, trace, fit) in fitted(stage) {
        let along: Vec<Point> = (0..=200).map(|at| [chart.x.value(f64::from(at) / 200.0), 0.0]).collect();
        let heights = predictions_at(&trace, fit, &along);
        let curve: Vec<Point> = along.iter().zip(heights).map(|([x, _], height)| [*x, height]).collect();
        let last_in_view =
            curve.iter().rev().skip(4 + 8 * run).find(|point| chart.contains(**point)).copied();
        chart.line(curve, Ink::Run(run));
        match last_in_view {
            Some(point) if stage.runs.len() > 1 => chart.mark(point, Shape::Present(run), Ink::Run(run)),
            None if run == stage.focus => chart.alert = Some(msg!("chart-model-out-of-view")),
            _ => {}
        }
    }
    chart.legend.insert(0, (Shape::Line, Ink::Run(stage.focus), "h(x)".into()));
    chart
}

/// Two features and two classes: where the prediction changes sign, and an SVM's margins.
fn boundaries(stage: &ChartContext, fit: &Fit, ranges: [[f64; 2]; 2], aspect: f64) -> Chart {
    let [mut x, mut y] = [0, 1].map(|axis| Axis::linear(ranges[axis], name(&fit.data.features[axis])));
    equalise(&mut x, &mut y, aspect);
    let mut chart = framed(stage, msg!("chart-boundary"), x, y);
    let size = if fit.cost_of_row() < 60.0 { [120, 48] } else { [48, 28] };
    for (run, trace, fit) in fitted(stage) {
        let scores = Grid::from_batch([chart.x.range(), chart.y.range()], size, |points| {
            predictions_at(&trace, fit, points)
        });
        if run == stage.focus {
            let side = |score: f64| {
                if score.abs() > 0.0 { Tone::Side { positive: score > 0.0 } } else { Tone::Undefined }
            };
            chart.field = Some(Field { tones: Arc::new(scores.map(side)), levels: Vec::new() });
            if fit.loss == Loss::Hinge {
                let segments = Arc::new([scores.level_curve(-1.0), scores.level_curve(1.0)].concat());
                chart.layers.push(Layer::Segments { segments, ink: Ink::Plain, dashed: true });
            }
        }
        chart.layers.push(Layer::Segments {
            segments: Arc::new(scores.level_curve(0.0)),
            ink: Ink::Run(run),
            dashed: false,
        });
    }
    chart.explain(Shape::Line, Ink::Run(stage.focus), "h = 0");
    chart
        .legend
        .extend((fit.loss == Loss::Hinge).then(|| (Shape::Dashes, Ink::Plain, msg!("legend-margin"))));
    chart
}

/// Many features: predicted against actual, or each row's score.
fn predictions(stage: &ChartContext, fit: &Fit, [x, y]: [[f64; 2]; 2]) -> Chart {
    if !fit.loss.classifies() {
        let y = Axis::linear(padded(extent([x[0], x[1], 0.0]), 0.05), msg!("axis-predicted"));
        let mut chart = framed(stage, msg!("chart-predicted"), Axis::linear(x, name(&fit.data.target)), y);
        chart.line(x.map(|end| [end, end]).to_vec(), Ink::Run(stage.focus));
        chart.explain(Shape::Line, Ink::Run(stage.focus), msg!("legend-perfect"));
        return chart;
    }
    let reach = y[0].abs().max(y[1].abs()).max(2.0).log2().ceil().exp2();
    let rows = Axis { whole: true, ..Axis::linear(x, msg!("explain-row")) };
    let mut chart = framed(stage, msg!("chart-scores"), rows, Axis::linear([-reach, reach], "h"));
    if fit.loss == Loss::Hinge {
        [-1.0, 1.0]
            .into_iter()
            .for_each(|margin| chart.dashes(x.map(|end| [end, margin]).to_vec(), Ink::Plain));
        chart.explain(Shape::Dashes, Ink::Plain, msg!("legend-margin"));
    }
    chart.line(x.map(|end| [end, 0.0]).to_vec(), Ink::Run(stage.focus));
    chart
}

fn scatter(chart: &mut Chart, fit: &Fit, points: &[Datum]) {
    let margin = if fit.loss == Loss::Hinge { 1.0 } else { f64::MIN_POSITIVE };
    let look = |datum: &Datum| match (fit.loss.classifies(), datum.y > 0.0) {
        _ if datum.in_batch => (Shape::Chosen, Ink::Batch),
        (true, positive) => (
            Shape::Class { positive, violates: datum.y * datum.prediction < margin },
            if positive { Ink::Positive } else { Ink::Negative },
        ),
        (false, _) => (Shape::Datum, Ink::Plain),
    };
    if fit.loss.classifies()
        || points.len() <= MAX_MARKS + 256
            && points.iter().filter(|datum| !datum.in_batch).count() <= MAX_MARKS
    {
        points.iter().for_each(|datum| chart.mark(datum.at, look(datum).0, look(datum).1));
    } else {
        chart.layers.insert(
            0,
            Layer::Dots { points: points.iter().map(|datum| datum.at).collect(), ink: Ink::Plain },
        );
        points
            .iter()
            .filter(|datum| datum.in_batch)
            .for_each(|datum| chart.mark(datum.at, Shape::Chosen, Ink::Batch));
    }
    if let Some([negative, positive]) = &fit.data.classes {
        let wrong = if fit.loss == Loss::Hinge { msg!("legend-violates") } else { msg!("legend-wrong") };
        let class = |positive, violates| Shape::Class { positive, violates };
        let entries = [
            (class(true, false), Ink::Positive, name(positive).into()),
            (class(false, false), Ink::Negative, name(negative).into()),
        ];
        chart.legend.splice(
            0..0,
            entries.into_iter().chain([
                (class(true, true), Ink::Positive, "".into()),
                (class(false, true), Ink::Negative, wrong),
            ]),
        );
    }
    if points.iter().any(|datum| datum.in_batch) {
        chart.explain(Shape::Chosen, Ink::Batch, msg!("legend-batch"));
    }
}

#[derive(Hash)]
pub struct QualityRequest {
    problem: Arc<Problem>,
    theta: Bits<Vec<f64>>,
}

impl Request for QualityRequest {
    /// None for a problem that is not a fit.
    type Output = Option<Quality>;

    fn cost(&self) -> f64 {
        self.problem.fit().map_or(0.0, |fit| 3.0 * fit.cost_of_row() * fit.data.len() as f64)
    }

    fn compute(self) -> Option<Quality> {
        self.problem.fit().map(|fit| fit.quality(aview1(&self.theta)))
    }

    fn subject(&self) -> impl Hash {
        &self.problem
    }
}

fn quality(stage: &ChartContext) -> Option<Message> {
    let theta = Bits(stage.focused().row.theta.to_vec());
    match stage.cache.qualities.get(QualityRequest { problem: stage.problem().clone(), theta })?? {
        Quality::Accuracy { right, of } => Some(msg!("chart-accuracy", right = right, of = of)),
        Quality::RSquared(value) => {
            value.map(|value| format!("R² = {}", crate::message::number::significant(value, 3)).into())
        }
    }
}
