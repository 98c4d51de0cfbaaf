//! What each unit computes over one or two inputs, and what the whole network does.

use super::layout::Square;
use crate::objective::network::{Activation, Unit};
use crate::objective::{Fit, Network};
use crate::plot::data::{self, DataLayout};
use crate::plot::grid::{GridSize, Lattice, SampleGrid};
use crate::plot::level_curve::LevelSet;
use crate::plot::{Axis, Chart, ChartContext, Field, FieldArea, Ink, Interval, Layer, Point, Shape, Tone};
use crate::real::max_norm;
use ndarray::Array2;
use std::sync::Arc;

const MAP: GridSize = GridSize { columns: 17, rows: 17 };
const CURVE: GridSize = GridSize { columns: 41, rows: 2 };
/// The tones on each side of zero.
const SHADES: i8 = 3;
/// A unit's curve keeps this share of its box clear, above and below.
const CURVE_MARGIN: f64 = 0.12;
const MAX_SAMPLE: usize = 500;
const PADDING: f64 = 0.08;

/// Every layer's outputs on a grid of inputs.
pub struct UnitMaps<'a> {
    network: &'a Network,
    size: GridSize,
    /// For each layer, as points × units.
    outputs: Vec<Array2<f64>>,
    /// The result's chart, if the data view has one over the inputs.
    data_chart: Option<Chart>,
    is_in_cells: bool,
}

impl<'a> UnitMaps<'a> {
    /// `fit` has one input or two.
    pub fn new(context: &ChartContext, fit: &Fit, network: &'a Network) -> Self {
        let alone = ChartContext {
            runs: vec![context.focused()],
            focus: 0,
            ghosts: Vec::new(),
            wants_forecast: false,
            ..context.clone()
        };
        let data_chart =
            (DataLayout::of(fit) != DataLayout::Predictions).then(|| data::chart(&alone, fit, 1.0));
        let of_input = |input: usize| {
            Axis::linear(
                Interval::of(fit.data.spread(MAX_SAMPLE).into_iter().map(|row| fit.data.input(row, input)))
                    .padded(PADDING),
                "",
            )
            .range()
        };
        let [x, y] = data_chart
            .as_ref()
            .map_or_else(|| [0, 1].map(of_input), |chart| [chart.x.range(), chart.y.range()]);
        let size = if fit.data.input_names().len() == 1 { CURVE } else { MAP };
        let features = data::features_at(fit, &Lattice { x, y, size }.points());
        let outputs =
            network.outputs_of_layers(context.focused().row.theta, &features, 0..network.layers().len());
        Self { network, size, outputs, data_chart, is_in_cells: context.grain.is_in_cells }
    }

    /// From −1 to 1. An unbounded output is scaled to its own largest.
    fn scaled_outputs(&self, unit: Unit) -> Vec<f64> {
        let outputs = self.outputs[unit.layer].column(unit.index).to_vec();
        let largest = max_norm(&outputs).max(f64::MIN_POSITIVE);
        let is_hidden = unit.layer < self.network.hidden_layers().len();
        let scaled = |a: f64| match self.network.activation {
            Activation::Tanh if is_hidden => a,
            Activation::Sigmoid if is_hidden => 2.0 * a - 1.0,
            _ => a / largest,
        };
        outputs.into_iter().map(scaled).collect()
    }

    pub fn draw_unit(&self, chart: &mut Chart, unit: Unit, square: Square) {
        let lattice = Lattice { x: square.range(0), y: square.range(1), size: self.size };
        let outputs = self.scaled_outputs(unit);
        if self.size == MAP {
            chart.layers.push(Layer::Inset(self.signed_field(&SampleGrid::from_values(lattice, &outputs))));
            return;
        }
        chart.layers.push(Layer::Inset(blank_field(square)));
        let last = (self.size.columns - 1) as f64;
        let point =
            |(column, a): (usize, &f64)| square.at([column as f64 / last, 0.5 + (0.5 - CURVE_MARGIN) * a]);
        chart.line(outputs[..self.size.columns].iter().enumerate().map(point).collect(), Ink::Plain);
    }

    /// Bands, each of which covers all the higher ones too.
    fn signed_field(&self, outputs: &SampleGrid<f64>) -> Field {
        let tone_of = |band: i8| Tone::Signed(f32::from(band) / f32::from(SHADES));
        let band_of =
            |a: f64| (a * (f64::from(SHADES) + 0.5)).round().clamp((-SHADES).into(), SHADES.into()) as i8;
        let tones = outputs.map(|a| if a.is_nan() { Tone::Undefined } else { tone_of(band_of(a)) });
        let mut areas = Vec::new();
        if !self.is_in_cells {
            for band in -SHADES..=SHADES {
                let level = if band == -SHADES {
                    f64::MIN
                } else {
                    (f64::from(band) - 0.5) / (f64::from(SHADES) + 0.5)
                };
                areas
                    .push(FieldArea { tone: tone_of(band), outlines: LevelSet::of(outputs, level).outlines });
            }
        }
        Field { tones: Arc::new(tones), areas: Arc::new(areas), levels: Vec::new() }
    }

    /// The data view in small; or, for a number from two inputs, a map like the units'.
    pub fn draw_result(&self, chart: &mut Chart, square: Square) {
        let Some(data_chart) = &self.data_chart else {
            self.draw_unit(chart, Unit { layer: self.network.hidden_layers().len(), index: 0 }, square);
            return;
        };
        let placed = |point: Point| square.at(data_chart.unit(point));
        let field = data_chart
            .field
            .as_ref()
            .map_or_else(|| blank_field(square), |field| moved_field(field, square, placed));
        chart.layers.push(Layer::Inset(field));
        for layer in &data_chart.layers {
            self.add_in_small(chart, data_chart, layer, square);
        }
        let is_drawn = |shape: Shape| !self.is_in_cells || matches!(shape, Shape::InBatch);
        for entry in
            data_chart.legend.iter().filter(|entry| !matches!(entry.shape, Shape::Line | Shape::Dashes))
        {
            if is_drawn(entry.shape) {
                chart.legend.push(entry.clone());
            } else if let Shape::Class { violates: false, .. } = entry.shape {
                chart.explain(Shape::Datum, entry.ink, entry.words.clone());
            }
        }
        chart.notes.extend(data_chart.notes.iter().cloned());
    }

    fn add_in_small(&self, chart: &mut Chart, data_chart: &Chart, layer: &Layer, square: Square) {
        let placed = |point: Point| square.at(data_chart.unit(point));
        match *layer {
            // In cells, marks would cover the regions.
            Layer::Mark { at, shape, ink } if self.is_in_cells && shape != Shape::InBatch => {
                chart.layers.push(Layer::Dots { points: vec![placed(at)], ink });
            }
            Layer::Mark { at, shape, ink } => chart.mark(placed(at), shape, ink),
            Layer::Dots { ref points, ink } => {
                let points =
                    points.iter().copied().filter(|point| data_chart.contains(*point)).map(placed).collect();
                chart.layers.push(Layer::Dots { points, ink });
            }
            // The regions' own edges show a boundary.
            Layer::Line { ink, dashed: false, .. } => {
                let visible = layer.segments().filter_map(|ends| data_chart.clipped(ends));
                chart.segments(visible.map(|ends| ends.map(|end| square.at(end))).collect::<Vec<_>>(), ink);
            }
            _ => {}
        }
    }
}

/// A plain background.
fn blank_field(square: Square) -> Field {
    let lattice = Lattice { x: square.range(0), y: square.range(1), size: GridSize { columns: 2, rows: 2 } };
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|corner| square.at(corner));
    let tone = Tone::Signed(0.0);
    Field {
        tones: Arc::new(SampleGrid::from_values(lattice, &[tone; 4])),
        areas: Arc::new(vec![FieldArea { tone, outlines: vec![corners.to_vec()] }]),
        levels: Vec::new(),
    }
}

/// `field` covers its chart, and `placed` takes that chart's points into `square`.
fn moved_field(field: &Field, square: Square, placed: impl Fn(Point) -> Point) -> Field {
    let lattice = Lattice { x: square.range(0), y: square.range(1), ..field.tones.lattice };
    let moved_area = |area: &FieldArea| FieldArea {
        tone: area.tone,
        outlines: area
            .outlines
            .iter()
            .map(|outline| outline.iter().copied().map(&placed).collect())
            .collect(),
    };
    Field {
        tones: Arc::new(SampleGrid { lattice, values: field.tones.values.clone() }),
        areas: Arc::new(
            blank_field(square).areas.iter().cloned().chain(field.areas.iter().map(moved_area)).collect(),
        ),
        levels: Vec::new(),
    }
}
