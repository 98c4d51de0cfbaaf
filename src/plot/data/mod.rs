//! The data with the model through it.

mod boundary;
mod curve;
mod predictions;
mod quality;
mod scatter;

use super::forecast::Forecast;
use super::{Axis, Chart, ChartContext, Point, Trace, legend};
use crate::data::Dataset;
use crate::message::Message;
use crate::message::text::{clip, subscripted};
use crate::msg;
use crate::objective::{Fit, Loss};
use crate::setup::View;
use ndarray::{Array2, ArrayView2, aview1};
pub use quality::QualityRequest;
use scatter::Scatter;
use std::mem;

const MAX_NAME_WIDTH: usize = 24;

/// What goes on the axes, which depends on the features and the loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DataLayout {
    /// The only input against the target.
    Curve,
    /// A classifier's two inputs.
    Boundary,
    /// A row's number against a classifier's score for it, or with several outputs its margin.
    Scores,
    /// The target against the prediction.
    Predictions,
}

impl DataLayout {
    pub fn of(fit: &Fit) -> Self {
        match fit.data.input_names().len() {
            1 => Self::Curve,
            2 if fit.loss.classifies() => Self::Boundary,
            _ if fit.loss.classifies() => Self::Scores,
            _ => Self::Predictions,
        }
    }
}

/// `fit` is that of the run in focus.
pub fn chart(context: &ChartContext, fit: &Fit, aspect: f64) -> Chart {
    let scatter = Scatter::new(context, fit);
    let mut chart = match DataLayout::of(fit) {
        DataLayout::Curve => curve::chart(context, fit, &scatter),
        DataLayout::Boundary => boundary::chart(context, fit, &scatter, aspect),
        DataLayout::Scores => predictions::scores_chart(context, fit, &scatter),
        DataLayout::Predictions => predictions::chart(context, fit, &scatter),
    };
    scatter.draw(&mut chart);
    complete_legend(&mut chart, context, &scatter);
    // Among several models, it would not say whose it is.
    if !context.is_race() {
        chart.notes.extend(quality::note(context));
    }
    let rows = fit.data.len() + fit.data.held_out().map_or(0, Dataset::len);
    if scatter.sample.len() < rows {
        chart.notes.push(msg!("chart-sample", size = scatter.sample.len(), rows = rows));
    }
    chart
}

/// The marks of the data are explained around the model's entries, but a race has only its ranking.
fn complete_legend(chart: &mut Chart, context: &ChartContext, scatter: &Scatter) {
    if context.is_race() {
        legend::replace_with_ranking(chart, context);
        chart.notes.extend(context.problem().has_holdout().then(|| msg!("chart-plus-held-out")));
        return;
    }
    let model_entries = mem::take(&mut chart.legend);
    scatter.explain_rows(chart);
    chart.legend.extend(model_entries);
    scatter.explain_batch(chart);
    legend::explain_forecast(chart, context);
}

/// A chart with what the camera sees of these axes.
fn empty_chart(context: &ChartContext, title: Message, x: Axis, y: Axis) -> Chart {
    Chart::new(title, context.camera.visible_x(View::Data, x), context.camera.visible_y(View::Data, y))
}

/// The name of a column or a class, as a chart has room for it.
pub fn short_name(name: &str) -> String {
    subscripted(&clip(name, MAX_NAME_WIDTH))
}

/// A run's model, with its parameters at the cursor.
struct RunModel<'a> {
    run: usize,
    fit: &'a Fit,
    theta: &'a [f64],
}

impl<'a> RunModel<'a> {
    /// Those of the runs that have the same inputs and outputs as `focused`, from back to front.
    fn all(context: &ChartContext<'a>, focused: &Fit) -> Vec<Self> {
        let mut models = Vec::new();
        for (run, Trace { plan, row, .. }) in context.back_to_front() {
            if let Some(fit) = plan.problem.fit()
                && fit.data.input_names() == focused.data.input_names()
                && (fit.loss == Loss::Softmax) == (focused.loss == Loss::Softmax)
            {
                models.push(Self { run, fit, theta: row.theta });
            }
        }
        models
    }

    /// Those that the runs will have at the last step of their forecasts.
    fn foreseen(context: &ChartContext<'a>, focused: &Fit, forecasts: &'a [Option<Forecast>]) -> Vec<Self> {
        let at_its_end =
            |model: Self| Some(Self { theta: forecasts[model.run].as_ref()?.destination()?.theta, ..model });
        Self::all(context, focused).into_iter().filter_map(at_its_end).collect()
    }

    /// As points × outputs.
    fn predict(&self, points: &[Point]) -> Array2<f64> {
        let features = features_at(self.fit, points);
        let shape = (points.len(), self.fit.data.width());
        let features = ArrayView2::from_shape(shape, &features).expect("each point has all the features");
        self.fit.predict(aview1(self.theta), features)
    }
}

/// Row by row. `points` are inputs in their original units, and a model of one input reads only x.
pub fn features_at(fit: &Fit, points: &[Point]) -> Vec<f64> {
    let width = fit.data.input_names().len();
    let inputs: Vec<f64> = points.iter().flat_map(|point| &point[..width]).copied().collect();
    fit.data.features_at(&inputs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Ink;
    use crate::plot::testing::{ChartFixture, lines};

    #[test]
    fn a_standardized_model_is_drawn_in_the_original_units() {
        // The mean of x is 20, where a standardized model predicts its intercept.
        let fixture = ChartFixture::new("points=\"10,1; 20,2; 30,4\" standardize start=1,3", 0);
        let curve = &lines(&fixture.chart(View::Data), Ink::Run(0))[0];
        let [[x0, y0], .., [x1, y1]] = curve[..] else { panic!("the curve has too few points") };
        let at_the_mean = y0 + (y1 - y0) * (20.0 - x0) / (x1 - x0);
        assert!((at_the_mean - 3.0).abs() < 1e-12);
    }
}
