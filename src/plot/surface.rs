//! The landscape as a lit surface, projected onto the page.

use super::frame::Frame;
use super::landscape::{Ground, Landscape};
use super::{Axis, Chart, Facet, Ink, Layer, Point, Shape, Stage, Tone, axis, trail};
use crate::descent::Row;
use crate::message::number;
use crate::msg;
use crate::studies::{Key, bits};
use std::sync::Arc;

/// The surface stands in a box from −1 to 1 along both parameters, and this high.
const HEIGHT: f64 = 1.2;

#[derive(Clone)]
struct Projection {
    x: Axis,
    y: Axis,
    heights: [f64; 2],
    log: bool,
    /// Sine and cosine.
    turn: (f64, f64),
    tilt: (f64, f64),
}

impl Projection {
    /// The point in the box.
    fn boxed(&self, [x, y]: Point, height: f64) -> [f64; 3] {
        let share = (height - self.heights[0]) / (self.heights[1] - self.heights[0]).max(f64::MIN_POSITIVE);
        let share = if self.log { (1.0 + 999.0 * share.max(0.0)).log10() / 3.0 } else { share };
        [2.0 * self.x.unit(x) - 1.0, 2.0 * self.y.unit(y) - 1.0, HEIGHT * share]
    }

    /// Across, away from the viewer, and up.
    fn turned(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [x * self.turn.1 - y * self.turn.0, x * self.turn.0 + y * self.turn.1, z]
    }

    fn on_page(&self, boxed: [f64; 3]) -> Point {
        let [across, away, up] = self.turned(boxed);
        [across, away * self.tilt.0 + up * self.tilt.1]
    }
}

pub fn chart(stage: &Stage, aspect: f64) -> Chart {
    let (problem, [a, b]) = (stage.problem(), stage.camera.axes);
    let title = msg!("chart-surface", quantity = trail::quantity(problem));
    let Some(ground) = Frame::of(stage).map(|frame| Ground::new(stage, &frame, 1.0)) else {
        return trail::waiting(title);
    };
    let Some(landscape) = ground.landscape(stage) else { return trail::waiting(title) };
    let heights = axis::extent(landscape.heights.values.iter().copied());
    let low_ground = landscape
        .heights
        .values
        .iter()
        .filter(|height| **height < heights[0] + 0.04 * (heights[1] - heights[0]))
        .count();
    let log =
        stage.camera.log.unwrap_or(!problem.maximize && low_ground * 3 > landscape.heights.values.len());
    let [turn, tilt] = stage.camera.angles.map(|degrees| degrees.to_radians().sin_cos());
    let projection = Projection { x: ground.x.clone(), y: ground.y.clone(), heights, log, turn, tilt };
    let page = [-1.45 * tilt.0, 1.45 * tilt.0 + HEIGHT * tilt.1];
    let (mut x, mut y) = (Axis::linear([-1.5, 1.5], ""), Axis::linear(page, ""));
    // Wider than true scale, since terminals are wide and a low picture would waste them.
    axis::equalise(&mut x, &mut y, (0.5 * aspect).max(aspect.min(1.0)));
    let mut chart = Chart { framed: false, notes: ground.notes(), ..Chart::new(title, x, y) };
    let [low, high] = heights.map(|height| number::significant(height, 2));
    let scale = if log { msg!("chart-height-log") } else { msg!("chart-height") };
    chart.notes.insert(0, scale.with("symbol", problem.symbol()).with("low", low).with("high", high));
    let key = Key::new(
        "facets",
        (Arc::as_ptr(&landscape) as usize, bits(&[heights, stage.camera.angles].concat()), log),
    );
    let (lit, seen) = (landscape.clone(), projection.clone());
    chart.layers.extend(stage.studies.get(key, 0.0, move |_| Some(facets(&lit, &seen))).map(Layer::Facets));
    floor_labels(&mut chart, &projection);
    // With more parameters, or with a batch, a row's own loss is not the height of this surface.
    let lift = |point: Point, own: Option<f64>| {
        projection
            .on_page(projection.boxed(point, own.or(landscape.heights.near(point)).unwrap_or(heights[1])))
    };
    let place = |row: &Row| lift([row.theta[a], row.theta[b]], row.full_loss.filter(|_| problem.size() == 2));
    trail::paths(&mut chart, stage, &place);
    landscape
        .minima
        .iter()
        .take(4)
        .for_each(|point| chart.mark(lift(*point, None), Shape::Minimum, Ink::Minimum));
    if !landscape.minima.is_empty() {
        chart.explain(Shape::Minimum, Ink::Minimum, trail::best_word(problem));
    }
    trail::heads(&mut chart, stage, &place);
    chart
}

fn facets(landscape: &Landscape, projection: &Projection) -> Vec<Facet> {
    let (grid, [columns, rows]) = (&landscape.heights, landscape.heights.size());
    let (across, down) = (columns.div_ceil(54), rows.div_ceil(40));
    let corner = |column: usize, row: usize| {
        let (column, row) = (column.min(columns - 1), row.min(rows - 1));
        projection.boxed(grid.point(column as f64, row as f64), grid.values[(row, column)])
    };
    let facet = |(column, row): (usize, usize)| {
        let corners = [
            corner(column, row),
            corner(column + across, row),
            corner(column + across, row + down),
            corner(column, row + down),
        ];
        let [p, q, _, s] = corners.map(|corner| nalgebra::Vector3::from(projection.turned(corner)));
        let light =
            (q - p).cross(&(s - p)).normalize().dot(&nalgebra::Vector3::new(-0.45, -0.4, 0.8)).abs() as f32;
        let (height, light) = match landscape.field.tones.values[(row, column)] {
            Tone::Height(height) => (height, light),
            Tone::Infeasible(height) => (height, 0.2 * light),
            _ => return None,
        };
        let defined = corners.iter().all(|corner| corner[2].is_finite());
        defined.then(|| {
            (p.y, Facet { corners: corners.map(|corner| projection.on_page(corner)), height, light })
        })
    };
    let places = (0..rows - 1)
        .step_by(down)
        .flat_map(|row| (0..columns - 1).step_by(across).map(move |column| (column, row)));
    let mut facets: Vec<(f64, Facet)> = places.filter_map(facet).collect();
    facets.sort_by(|a, b| b.0.total_cmp(&a.0));
    facets.into_iter().map(|(_, facet)| facet).collect()
}

/// The two floor edges nearest the viewer, each with its parameter's name and range.
fn floor_labels(chart: &mut Chart, projection: &Projection) {
    for (index, axis) in [&projection.x, &projection.y].into_iter().enumerate() {
        let on_floor =
            |along: f64, side: f64| if index == 0 { [along, side, 0.0] } else { [side, along, 0.0] };
        let side = if projection.turned(on_floor(0.0, 1.0))[1] < 0.0 { 1.0 } else { -1.0 };
        let at = |along: f64, out: f64| projection.on_page(on_floor(along, side * out));
        chart.line(vec![at(-1.0, 1.0), at(1.0, 1.0)], Ink::Faint);
        chart.label(at(0.0, 1.3), axis.label.say(Default::default()), Ink::Plain);
        let mut labels = axis.ticks(3);
        labels.retain(|(value, _)| (axis.unit(*value) - 0.5).abs() > 0.08);
        for (value, label) in labels {
            chart.label(at(2.0 * axis.unit(value) - 1.0, 1.15), label, Ink::Faint);
        }
    }
}
