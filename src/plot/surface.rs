//! The landscape as a lit surface, with the path on it.

use super::axis::{equalise, extent, padded};
use super::frame::Frame;
use super::grid::Grid;
use super::landscape::{Landscape, PlaneWindow};
use super::relief::{Eye, Relief, Scale};
use super::{Axis, Chart, ChartContext, Ink, Layer, Point, Shape, trail};
use crate::descent::Row;
use crate::jobs::{Bits, NotInKey, Request, RequestKey};
use crate::message::number;
use crate::msg;
use std::sync::Arc;

/// How far from the floor's centre the parameters' values and names stand; its edge is at 1.
const TICKS_OUT: f64 = 1.16;
const NAMES_OUT: f64 = 1.45;

#[derive(Hash)]
pub struct ReliefRequest {
    landscape_key: RequestKey,
    landscape: NotInKey<Arc<Landscape>>,
    angles: Bits<[f64; 2]>,
    log: bool,
}

impl Request for ReliefRequest {
    type Output = Arc<Relief>;

    /// It is never deferred: a surface that is being turned would blink.
    fn cost(&self) -> f64 {
        0.0
    }

    fn compute(self) -> Arc<Relief> {
        let scale =
            Scale { window: self.landscape.heights.window, heights: self.landscape.extent, log: self.log };
        Arc::new(Relief::new(&self.landscape, scale, Eye::new(*self.angles)))
    }
}

pub fn chart(stage: &ChartContext, aspect: f64) -> Chart {
    let (problem, [a, b]) = (stage.problem(), stage.camera.axes);
    let title = msg!("chart-surface", quantity = trail::quantity(problem));
    let Some(ground) = Frame::of(stage).map(|frame| PlaneWindow::new(stage, &frame, 1.0)) else {
        return trail::waiting(title);
    };
    let Some(landscape) = ground.landscape(stage) else { return trail::waiting(title) };
    let (grid, heights) = (&landscape.heights, landscape.extent);
    let low_ground =
        grid.values.iter().filter(|height| **height < heights[0] + 0.04 * (heights[1] - heights[0]));
    let log = stage.camera.log.unwrap_or(!problem.maximize && low_ground.count() * 3 > grid.values.len());
    let scale = Scale { window: grid.window, heights, log };
    let angles = [open_side(grid, &scale) + stage.camera.angles[0], stage.camera.angles[1]];
    let eye = Eye::new(angles);
    let request = ReliefRequest {
        landscape_key: landscape.key,
        landscape: NotInKey(landscape.clone()),
        angles: Bits(angles),
        log,
    };
    let Some(relief) = stage.cache.reliefs.get(request) else {
        return trail::waiting(title);
    };
    let [x, y] = page(&relief, eye, aspect);
    let mut chart = Chart { framed: false, notes: ground.notes(), ..Chart::new(title, x, y) };
    // The grid's lowest point is only near the true one, so it gets no more digits than the range.
    let unit =
        number::round_value(1, ((heights[1] - heights[0]).log10().floor() as i32).clamp(-300, 300) - 1);
    let [low, high] = heights.map(|height| number::significant((height / unit).round() * unit, 6));
    let words = if log { msg!("chart-height-log") } else { msg!("chart-height") };
    chart.notes.insert(0, words.with("symbol", problem.symbol()).with("low", low).with("high", high));
    chart.layers.push(Layer::Facets(relief.facets.clone()));
    floor(&mut chart, [&ground.x, &ground.y], eye);
    for (segments, ink) in
        [(&relief.posts, Ink::Faint), (&relief.wires, Ink::Wire), (&relief.boundaries, Ink::Boundary)]
    {
        chart.layers.push(Layer::Segments { segments: segments.clone(), ink, dashed: false });
    }
    // With more parameters, or with a batch, a row's own loss is not the height of this surface.
    let lift = |point: Point, own: Option<f64>| {
        let [x, y] = scale.across(point);
        eye.on_page([x, y, scale.up(own.or(grid.between(point)).unwrap_or(heights[1]))])
    };
    let place = |row: &Row| lift([row.theta[a], row.theta[b]], row.full_loss.filter(|_| problem.size() == 2));
    trail::paths(&mut chart, stage, &place);
    let minima = landscape.minima.iter().filter(|point| grid.near(**point).is_some()).take(4);
    minima.clone().for_each(|point| chart.mark(lift(*point, None), Shape::Minimum, Ink::Minimum));
    if minima.count() > 0 {
        chart.explain(Shape::Minimum, Ink::Minimum, trail::best_word(problem));
    }
    if !relief.boundaries.is_empty() {
        chart.explain(Shape::Line, Ink::Boundary, msg!("legend-constraint"));
    }
    trail::heads(&mut chart, stage, &place);
    chart
}

/// The turn, in degrees, that puts the lowest of the four sides in front, so that it hides the least.
fn open_side(grid: &Grid<f64>, scale: &Scale) -> f64 {
    let (values, [columns, rows]) = (&grid.values, grid.size());
    let sides = [values.row(0), values.column(0), values.row(rows - 1), values.column(columns - 1)];
    let means = sides.map(|side| {
        side.iter().map(|height| scale.in_box(*height).max(0.0)).sum::<f64>() / side.len() as f64
    });
    // The usual way round is kept unless another is clearly better.
    let lowest = (0..4).reduce(|best, side| if means[side] < means[best] - 0.1 { side } else { best });
    90.0 * lowest.unwrap_or(0) as f64
}

/// Axes that the surface and its floor just fill.
fn page(relief: &Relief, eye: Eye, aspect: f64) -> [Axis; 2] {
    let outermost = [
        [TICKS_OUT, 1.0],
        [TICKS_OUT, -1.0],
        [1.0, TICKS_OUT],
        [1.0, -TICKS_OUT],
        [NAMES_OUT, 0.0],
        [0.0, NAMES_OUT],
    ];
    let floor = outermost.into_iter().map(|[x, y]| -eye.on_page([x, y, 0.0])[1].abs());
    let heights = extent(relief.facets.iter().map(|facet| facet.corners[0][1]).chain(floor));
    let (mut x, mut y) = (Axis::linear([-1.65, 1.65], ""), Axis::linear(padded(heights, 0.02), ""));
    // Wider than true scale, since terminals are wide and a low picture would waste them.
    equalise(&mut x, &mut y, (0.55 * aspect).max(aspect.min(1.0)));
    [x, y]
}

/// The two floor edges nearest the viewer, each with its parameter's name and range.
fn floor(chart: &mut Chart, axes: [&Axis; 2], eye: Eye) {
    for (index, axis) in axes.into_iter().enumerate() {
        let on_floor =
            |along: f64, side: f64| if index == 0 { [along, side, 0.0] } else { [side, along, 0.0] };
        let side = if eye.turned(on_floor(0.0, 1.0))[1] < 0.0 { 1.0 } else { -1.0 };
        let at = |along: f64, out: f64| eye.on_page(on_floor(along, side * out));
        chart.line(vec![at(-1.0, 1.0), at(1.0, 1.0)], Ink::Faint);
        for (value, label) in axis.ticks(5) {
            chart.label(at(2.0 * axis.unit(value) - 1.0, TICKS_OUT), label, Ink::Faint);
        }
        chart.label(at(0.0, NAMES_OUT), axis.label.say(Default::default()), Ink::Plain);
    }
}
