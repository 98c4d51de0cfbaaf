//! Two inputs and a classifier: the region of each class, and an SVM's margins.

use super::scatter::{HINGE_MARGIN, Scatter};
use super::{RunModel, empty_chart, short_name};
use crate::msg;
use crate::objective::{AnyModel, Fit, Loss, margin_of, predicted_class};
use crate::plot::axis::equalise_scales;
use crate::plot::grid::{GridSize, Lattice, SampleGrid};
use crate::plot::level_curve::{LevelSet, level_curve};
use crate::plot::{Axis, Chart, ChartContext, Field, FieldArea, Ink, Segment, Shape, Tone};
use ndarray::Array2;
use std::collections::BTreeSet;
use std::sync::Arc;

const FINE: GridSize = GridSize { columns: 120, rows: 48 };
const COARSE: GridSize = GridSize { columns: 48, rows: 28 };
/// In rough nanoseconds. The grid is computed for every frame, so a dearer model gets the coarse one.
const MAX_ROW_COST_FOR_FINE: f64 = 60.0;
/// A network predicts many rows at once.
const MAX_NETWORK_ROW_COST_FOR_FINE: f64 = 400.0;
const MAX_CLASSES_FOR_FINE: usize = 8;

pub fn chart(context: &ChartContext, fit: &Fit, scatter: &Scatter, aspect: f64) -> Chart {
    let mut x = Axis::linear(scatter.x_range(), short_name(&fit.data.input_names()[0]));
    let mut y = Axis::linear(scatter.y_range(), short_name(&fit.data.input_names()[1]));
    let has_equal_scales = equalise_scales(&mut x, &mut y, aspect);
    let mut chart = empty_chart(context, msg!("chart-boundary"), x, y);
    chart.true_aspect = has_equal_scales.then_some(aspect);
    let boundary = if fit.loss == Loss::Softmax { msg!("legend-boundary") } else { "h = 0".into() };
    chart.explain(Shape::Line, Ink::Run(context.focus), boundary);

    let lattice = Lattice { x: chart.x.range(), y: chart.y.range(), size: grid_size(fit) };
    let points = lattice.points();
    for model in RunModel::foreseen(context, fit, &context.forecasts()) {
        chart.dashed_segments(
            Regions::new(lattice, model.predict(&points)).boundary,
            Ink::Forecast(model.run),
        );
    }
    for model in RunModel::all(context, fit) {
        let outputs = model.predict(&points);
        if model.run == context.focus && fit.loss == Loss::Hinge {
            draw_margins(&mut chart, &SampleGrid::from_values(lattice, &outputs.column(0).to_vec()));
        }
        let Regions { field, boundary } = Regions::new(lattice, outputs);
        if model.run == context.focus {
            chart.field = Some(field);
        }
        chart.segments(boundary, Ink::Run(model.run));
    }
    chart
}

fn grid_size(fit: &Fit) -> GridSize {
    let max_cost = if let AnyModel::Network(_) = fit.model {
        MAX_NETWORK_ROW_COST_FOR_FINE
    } else {
        MAX_ROW_COST_FOR_FINE
    };
    let has_many_classes =
        fit.data.classes.as_ref().is_some_and(|classes| classes.len() > MAX_CLASSES_FOR_FINE);
    if fit.cost_of_row() < max_cost && !has_many_classes { FINE } else { COARSE }
}

/// Where a model predicts each class.
struct Regions {
    field: Field,
    boundary: Vec<Segment>,
}

impl Regions {
    /// `outputs` has a row for each point of `lattice`. Where two classes tie, neither is predicted.
    fn new(lattice: Lattice, outputs: Array2<f64>) -> Self {
        let winners: Vec<(usize, f64)> = outputs
            .rows()
            .into_iter()
            .map(|row| (predicted_class(row), margin_of(predicted_class(row), row)))
            .collect();
        let mut areas = Vec::new();
        let mut boundary = Vec::new();
        for class in winners.iter().map(|(class, _)| *class).collect::<BTreeSet<_>>() {
            let margin_at = |(point, &(winner, lead)): (usize, &(usize, f64))| match outputs.ncols() {
                _ if winner == class => lead,
                1 => -lead,
                _ => outputs[[point, class]] - outputs[[point, winner]],
            };
            let margins: Vec<f64> = winners.iter().enumerate().map(margin_at).collect();
            let LevelSet { outlines, curve } =
                LevelSet::of(&SampleGrid::from_values(lattice, &margins), f64::MIN_POSITIVE);
            // The first class's edge is that of the others too.
            if !areas.is_empty() {
                boundary.extend(curve);
            }
            areas.push(FieldArea { tone: Tone::Class(class), outlines });
        }
        let tone =
            |(class, lead): (usize, f64)| if lead > 0.0 { Tone::Class(class) } else { Tone::Undefined };
        let tones = Arc::new(SampleGrid::from_values(lattice, &winners).map(tone));
        Self { field: Field { tones, areas: Arc::new(areas), levels: Vec::new() }, boundary }
    }
}

fn draw_margins(chart: &mut Chart, scores: &SampleGrid<f64>) {
    let mut margins = level_curve(scores, -HINGE_MARGIN);
    margins.extend(level_curve(scores, HINGE_MARGIN));
    chart.dashed_segments(margins, Ink::Plain);
    chart.explain(Shape::Dashes, Ink::Plain, msg!("legend-margin"));
}
