//! The landscape as a lit surface, with the path on it. The chart's coordinates are those of the page.

mod floor;
mod projection;
mod relief;

use super::axis::equalise_scales;
use super::grid::{GridSize, SampleGrid};
use super::landscape::{Landscape, PlaneWindow};
use super::minima::{self, MinimumMark};
use super::{Axis, Chart, ChartContext, Ink, Interval, Layer, Point, Shape, legend, paths};
use crate::descent::Row;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Problem;
use projection::{BoxPoint, BoxScale, Eye};
use relief::Relief;
pub use relief::ReliefRequest;

/// Room for the floor and its labels at any turn.
const PAGE_X: Interval = Interval::new(-1.65, 1.65);
const PAGE_PADDING: f64 = 0.02;
/// A wide picture is stretched sideways by the inverse of this, since a true one would waste a terminal.
const WIDE_ASPECT_FACTOR: f64 = 0.55;
/// Heights are logarithmic by default if a third of the floor lies within this lowest share of them.
const LOWLAND_SHARE: f64 = 0.04;
/// How much lower, in the box's z, another side must be to come to the front.
const CLEARLY_LOWER: f64 = 0.1;
const MAX_MARKED_MINIMA: usize = 4;
const MAX_HEIGHT_EXPONENT: i32 = 300;
const MAX_HEIGHT_DIGITS: usize = 6;

pub fn chart(context: &ChartContext, aspect: f64) -> Chart {
    let problem = context.problem();
    let title = msg!("chart-surface", quantity = legend::objective_name(problem));
    let Some(window) = PlaneWindow::of(context, None) else { return Chart::waiting(title) };
    let Some(landscape) = Landscape::of(context, &window) else { return Chart::waiting(title) };

    let log = context.camera.log.unwrap_or_else(|| !problem.maximize && is_mostly_lowland(&landscape));
    let scale = BoxScale::new(&landscape, log);
    let destination = window.plane.minimum.map(|minimum| scale.on_floor(minimum.at));
    let [extra_turn, tilt] = context.camera.angles;
    let turn = turn_to_open_side(&landscape.heights, &scale, destination) + extra_turn;
    let Some(relief) = Relief::of(context, &landscape, log, turn, tilt) else { return Chart::waiting(title) };
    let eye = Eye::new(turn, tilt);
    let placement = SurfacePlacement { landscape: &landscape, window: &window, scale, eye };
    let place = |row: &Row| placement.row(row);
    let minima = placement.minima();

    let mut chart = blank_page(title, &relief, eye, aspect);
    chart.layers.push(Layer::Facets(relief.facets.clone()));
    floor::draw(&mut chart, &window, eye);
    draw_relief_lines(&mut chart, &relief);
    paths::draw(&mut chart, context, &place);
    minima::draw(&mut chart, context, &minima, landscape.height_range);
    paths::mark_positions(&mut chart, context, &place);

    if !relief.boundaries.is_empty() {
        chart.explain(Shape::Line, Ink::Boundary, msg!("legend-constraint"));
    }
    legend::explain_paths(&mut chart, context);
    chart.notes.push(height_note(problem, landscape.height_range, log));
    chart.notes.extend(window.notes());
    chart
}

/// Puts points of parameter space on the surface, and so on the page.
struct SurfacePlacement<'a> {
    landscape: &'a Landscape,
    window: &'a PlaneWindow,
    scale: BoxScale,
    eye: Eye,
}

impl SurfacePlacement<'_> {
    /// With more parameters, or with a batch, a row's own loss is not the height of this surface.
    fn row(&self, row: &Row) -> Point {
        let point = self.window.point_of(row.theta);
        match row.full_loss {
            Some(loss) if row.theta.len() == 2 => self.at_height(point, loss),
            _ => self.on_surface(point),
        }
    }

    /// The first few of those that are over the floor.
    fn minima(&self) -> Vec<MinimumMark> {
        let is_over_floor = |minimum: &&MinimumMark| self.landscape.heights.near(minimum.at).is_some();
        let over_floor = self.landscape.minima.iter().filter(is_over_floor).take(MAX_MARKED_MINIMA);
        over_floor.map(|minimum| MinimumMark { at: self.on_surface(minimum.at), ..*minimum }).collect()
    }

    /// A point beyond the floor is as high as the ceiling.
    fn on_surface(&self, point: Point) -> Point {
        let height = self.landscape.heights.interpolate(point).unwrap_or(self.landscape.height_range.high);
        self.at_height(point, height)
    }

    fn at_height(&self, point: Point, height: f64) -> Point {
        let [x, y] = self.scale.on_floor(point);
        self.eye.on_page(BoxPoint::new(x, y, self.scale.z(height)))
    }
}

/// On a linear scale, such a landscape would look flat but for its walls.
fn is_mostly_lowland(landscape: &Landscape) -> bool {
    let heights = &landscape.heights.values;
    let ceiling = landscape.height_range.at(LOWLAND_SHARE);
    let lowland = heights.iter().filter(|height| **height < ceiling).count();
    3 * lowland > heights.len()
}

/// The turn, in degrees, that puts the lowest of the four sides in front, so that it hides the least. Of
/// sides that are alike, it is the one nearer to `destination`, a point on the floor.
fn turn_to_open_side(heights: &SampleGrid<f64>, scale: &BoxScale, destination: Option<Point>) -> f64 {
    let GridSize { columns, rows } = heights.lattice.size;
    let values = &heights.values;
    // In the order in which quarter turns bring them to the front.
    let sides = [values.row(0), values.column(0), values.row(rows - 1), values.column(columns - 1)];
    let mean_z = sides.map(|side| {
        // `max` makes a hole as low as the floor.
        let total: f64 = side.iter().map(|height| scale.clamped_z(*height).max(0.0)).sum();
        total / side.len() as f64
    });
    let [x, y] = destination.unwrap_or_default().map(|along| CLEARLY_LOWER * along.clamp(-1.0, 1.0));
    let nearness = [-y, -x, y, x];
    let mut lowest = 0;
    for (side, z) in mean_z.iter().enumerate() {
        if z - nearness[side] < mean_z[lowest] - nearness[lowest] - CLEARLY_LOWER {
            lowest = side;
        }
    }
    90.0 * lowest as f64
}

/// A chart whose axes the surface and its floor just fill.
fn blank_page(title: Message, relief: &Relief, eye: Eye, aspect: f64) -> Chart {
    let facet_heights = relief.facets.iter().map(|facet| facet.corners[0]).map(|[_, y]| y);
    let heights = Interval::of(facet_heights.chain(floor::label_depths(eye)));
    let mut x = Axis::linear(PAGE_X, "");
    let mut y = Axis::linear(heights.padded(PAGE_PADDING), "");
    let stretched_aspect = (WIDE_ASPECT_FACTOR * aspect).max(aspect.min(1.0));
    equalise_scales(&mut x, &mut y, stretched_aspect);
    Chart { has_axes: false, ..Chart::new(title, x, y) }
}

fn draw_relief_lines(chart: &mut Chart, relief: &Relief) {
    chart.segments(relief.posts.clone(), Ink::Faint);
    chart.segments(relief.wires.clone(), Ink::Wire);
    chart.segments(relief.boundaries.clone(), Ink::Boundary);
}

/// Tells the range of the heights, which have no axis.
fn height_note(problem: &Problem, heights: Interval, log: bool) -> Message {
    let [low, high] = rounded_ends(heights);
    let words = if log { msg!("chart-height-log") } else { msg!("chart-height") };
    words.with("symbol", problem.symbol()).with("low", low).with("high", high)
}

/// The grid's lowest point is only near the true one, so both ends stop at the third digit of the width.
fn rounded_ends(heights: Interval) -> [String; 2] {
    let exponent = (heights.width().log10().floor() as i32).clamp(-MAX_HEIGHT_EXPONENT, MAX_HEIGHT_EXPONENT);
    let unit = number::round_value(1, exponent - 2);
    heights.ends().map(|height| number::significant((height / unit).round() * unit, MAX_HEIGHT_DIGITS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_of_heights_has_no_more_digits_than_its_width_deserves() {
        assert_eq!(rounded_ends(Interval::new(0.0123, 47.6)), ["0", "47.6"]);
    }
}
