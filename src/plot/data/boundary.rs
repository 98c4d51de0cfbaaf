//! Two features and two classes: where the prediction changes sign, and an SVM's margins.

use super::scatter::{HINGE_MARGIN, Scatter};
use super::{RunModel, empty_chart, short_name};
use crate::msg;
use crate::objective::{Fit, Loss};
use crate::plot::axis::equalise_scales;
use crate::plot::grid::{GridSize, Lattice, SampleGrid};
use crate::plot::level_curve::{LevelSet, level_curve};
use crate::plot::{Axis, Chart, ChartContext, Field, FieldArea, Ink, Shape, Tone};
use std::sync::Arc;

const FINE: GridSize = GridSize { columns: 120, rows: 48 };
const COARSE: GridSize = GridSize { columns: 48, rows: 28 };
/// In rough nanoseconds. The grid is computed for every frame, so a dearer model gets the coarse one.
const MAX_ROW_COST_FOR_FINE: f64 = 60.0;

pub fn chart(context: &ChartContext, fit: &Fit, scatter: &Scatter, aspect: f64) -> Chart {
    let mut x = Axis::linear(scatter.x_range(), short_name(&fit.data.features[0]));
    let mut y = Axis::linear(scatter.y_range(), short_name(&fit.data.features[1]));
    let has_equal_scales = equalise_scales(&mut x, &mut y, aspect);
    let mut chart = empty_chart(context, msg!("chart-boundary"), x, y);
    chart.true_aspect = has_equal_scales.then_some(aspect);
    chart.explain(Shape::Line, Ink::Run(context.focus), "h = 0");

    let size = if fit.cost_of_row() < MAX_ROW_COST_FOR_FINE { FINE } else { COARSE };
    let lattice = Lattice { x: chart.x.range(), y: chart.y.range(), size };
    let points = lattice.points();
    for model in RunModel::foreseen(context, fit, &context.forecasts()) {
        let scores = SampleGrid::from_values(lattice, &model.predict(&points));
        chart.dashed_segments(level_curve(&scores, 0.0), Ink::Forecast(model.run));
    }
    for model in RunModel::all(context, fit) {
        let scores = SampleGrid::from_values(lattice, &model.predict(&points));
        if model.run == context.focus {
            chart.field = Some(sides(&scores));
            if fit.loss == Loss::Hinge {
                draw_margins(&mut chart, &scores);
            }
        }
        chart.segments(level_curve(&scores, 0.0), Ink::Run(model.run));
    }
    chart
}

fn sides(scores: &SampleGrid<f64>) -> Field {
    let area = |positive: bool| {
        let towards_it = scores.map(|score| if positive { score } else { -score });
        FieldArea {
            tone: Tone::Side { positive },
            outlines: LevelSet::of(&towards_it, f64::MIN_POSITIVE).outlines,
        }
    };
    Field {
        tones: Arc::new(scores.map(side)),
        areas: Arc::new(vec![area(false), area(true)]),
        levels: Vec::new(),
    }
}

fn side(score: f64) -> Tone {
    if score == 0.0 || score.is_nan() { Tone::Undefined } else { Tone::Side { positive: score > 0.0 } }
}

fn draw_margins(chart: &mut Chart, scores: &SampleGrid<f64>) {
    let mut margins = level_curve(scores, -HINGE_MARGIN);
    margins.extend(level_curve(scores, HINGE_MARGIN));
    chart.dashed_segments(margins, Ink::Plain);
    chart.explain(Shape::Dashes, Ink::Plain, msg!("legend-margin"));
}
