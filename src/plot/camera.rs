//! How the viewer has chosen to look at the charts.

use super::region::Bounds;
use super::{Axis, Point, Trace};
use crate::direction::Direction;
use crate::named_choices;
use crate::objective::Problem;
use crate::real::Real;
use crate::setup::table::{AXES, SCALE, ZOOM};
use crate::setup::{Entry, Pick, Scene, View};

const DEFAULT_TURN: f64 = -25.0;
const DEFAULT_TILT: f64 = 40.0;
const MIN_VIEWPORT_WIDTH: f64 = 1e-9;
const MAX_VIEWPORT_WIDTH: f64 = 1e6;
/// The middle of a chart, in unit coordinates.
const CENTRE: Point = [0.5, 0.5];

/// One viewer's zoom, angles and choice of axes. It changes no run.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The parameters along the horizontal and the vertical axis.
    pub axes: [usize; 2],
    /// Whether a landscape of many parameters lies along `axes`, and not along the path.
    prefers_parameters: bool,
    /// Which of a step's rows a network's worked step follows, going round.
    pub worked_row: usize,
    /// Where the other parameters are held. With none, at the minimum.
    pub anchor: Option<Vec<f64>>,
    /// The extent of the path, when the viewer last asked to fit it.
    pub(super) fitted: Option<Bounds>,
    viewports: [Viewport; View::ALL.len()],
    /// The surface's turn from its most open side, and its tilt, in degrees.
    pub angles: [f64; 2],
    /// Whether heights are on a logarithmic scale. With none, whichever suits the values.
    pub log: Option<bool>,
    /// With none, whichever suits the runs.
    pub time_unit: Option<TimeUnit>,
    /// The index of the trial that is picked on the sweep.
    pub picked_trial: Option<usize>,
}

named_choices! {
    /// What time is counted in.
    pub enum TimeUnit {
        Steps = "steps",
        Epochs = "epochs",
        Rows = "rows",
    }
}

/// The visible part of a chart, in the unit coordinates of its default axes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Viewport {
    centre: Point,
    width: f64,
}

impl Viewport {
    const WHOLE: Self = Self { centre: CENTRE, width: 1.0 };

    /// The visible part of `axis`, along which this viewport has its middle at `centre`.
    fn crop(self, axis: Axis, centre: f64) -> Axis {
        if centre == 0.5 && self.width == 1.0 {
            return axis;
        }
        axis.between(centre - 0.5 * self.width, centre + 0.5 * self.width)
    }
}

impl Camera {
    /// As the scene's settings ask.
    pub fn new(scene: &Scene) -> Self {
        let setup = &scene.setup;
        let pick = scene.pick(0);
        let mut camera = Self {
            axes: pick.parameters,
            prefers_parameters: setup.text(AXES).is_some(),
            worked_row: pick.row,
            anchor: None,
            fitted: None,
            viewports: [Viewport::WHOLE; View::ALL.len()],
            angles: [DEFAULT_TURN, DEFAULT_TILT],
            log: setup.text(SCALE).map(|scale| scale == "log"),
            time_unit: None,
            picked_trial: None,
        };
        let zoom = setup.entry(ZOOM, 0, 0).and_then(Entry::number).map_or(1.0, Real::value);
        camera.zoom(View::Slice, zoom, CENTRE);
        camera.zoom(View::Contour, zoom, CENTRE);
        camera
    }

    /// Whether a landscape lies along the path's principal directions, and not along two parameters.
    pub fn is_principal_for(&self, problem: &Problem) -> bool {
        problem.has_many_parameters() && !self.prefers_parameters
    }

    pub fn pick(&self) -> Pick {
        Pick { parameters: self.axes, row: self.worked_row }
    }

    /// Forgets what a problem of `size` parameters does not have. The runs of a race may differ in that.
    pub fn suit(&mut self, size: usize) {
        self.axes = self.pick().among(size).parameters;
        self.anchor.take_if(|anchor| anchor.len() != size);
        self.fitted.take_if(|fitted| fitted.theta.len() != size);
    }

    /// Goes on to the neighbouring parameter, with the one after it on the other axis.
    pub fn pick_parameter(&mut self, direction: Direction, size: usize) {
        let first = (self.axes[0] + size).saturating_add_signed(direction.sign()) % size;
        self.axes = [first, (first + 1) % size];
    }

    /// `rows` are in the step.
    pub fn pick_row(&mut self, direction: Direction, rows: usize) {
        self.worked_row = (self.worked_row % rows + rows).saturating_add_signed(direction.sign()) % rows;
    }

    /// Magnifies by `factor` around `fixed`, a point in the unit coordinates of what is on screen.
    pub fn zoom(&mut self, view: View, factor: f64, fixed: Point) {
        let viewport = &mut self.viewports[viewport_index(view)];
        let width = (viewport.width / factor).clamp(MIN_VIEWPORT_WIDTH, MAX_VIEWPORT_WIDTH);
        let shrinkage = viewport.width - width;
        for (centre, fixed) in viewport.centre.iter_mut().zip(fixed) {
            *centre += (fixed - 0.5) * shrinkage;
        }
        viewport.width = width;
    }

    /// Moves the viewport by a share of its size.
    pub fn pan(&mut self, view: View, by: Point) {
        let viewport = &mut self.viewports[viewport_index(view)];
        for (centre, share) in viewport.centre.iter_mut().zip(by) {
            *centre += share * viewport.width;
        }
    }

    /// Shows the whole path; or, if that is what is shown, the opening window.
    pub fn fit(&mut self, view: View, trace: &Trace) {
        let bounds = Bounds::of(trace.history.path(trace.row.t));
        let viewport = &mut self.viewports[viewport_index(view)];
        let shows_path = *viewport == Viewport::WHOLE && self.fitted.as_ref() == Some(&bounds);
        *viewport = Viewport::WHOLE;
        self.fitted = if shows_path || trace.row.t == 0 { None } else { Some(bounds) };
    }

    /// The next parameter for a slice, or the next pair for a landscape. With many parameters, the principal
    /// plane comes before the first pair; a network has too many pairs, and only goes back and forth.
    pub fn next_axes(&mut self, view: View, problem: &Problem) {
        if view == View::Slice {
            self.axes = next_neighbours(self.axes[0], problem.size());
        } else if !problem.has_many_parameters() {
            self.axes = next_pair(self.axes, problem.size());
        } else if !self.prefers_parameters || problem.network().is_some() {
            self.prefers_parameters = !self.prefers_parameters;
        } else {
            self.axes = next_pair(self.axes, problem.size());
            self.prefers_parameters = self.axes != [0, 1];
        }
    }

    /// The part of a default horizontal axis that zooming and panning leave in view.
    pub(super) fn visible_x(&self, view: View, axis: Axis) -> Axis {
        let viewport = self.viewports[viewport_index(view)];
        viewport.crop(axis, viewport.centre[0])
    }

    /// As `visible_x`, for a vertical axis.
    pub(super) fn visible_y(&self, view: View, axis: Axis) -> Axis {
        let viewport = self.viewports[viewport_index(view)];
        viewport.crop(axis, viewport.centre[1])
    }

    pub(super) fn magnification(&self, view: View) -> f64 {
        1.0 / self.viewports[viewport_index(view)].width
    }
}

/// The surface shows the same part of the plane as the contours.
fn viewport_index(view: View) -> usize {
    if view == View::Surface { View::Contour as usize } else { view as usize }
}

/// The two parameters that follow `first`, going round.
fn next_neighbours(first: usize, parameters: usize) -> [usize; 2] {
    [(first + 1) % parameters, (first + 2) % parameters]
}

/// Pairs come in the order (0, 1), (0, 2), …, (1, 2), …, and then begin again.
fn next_pair([first, second]: [usize; 2], parameters: usize) -> [usize; 2] {
    let next_second = (second + 1) % parameters;
    if next_second > first {
        [first, next_second]
    } else if first + 2 >= parameters {
        [0, 1 % parameters]
    } else {
        next_neighbours(first, parameters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Interval;
    use crate::plot::testing::ChartFixture;
    use crate::setup::testing::scene;

    #[test]
    fn every_pair_of_parameters_comes_round() {
        assert_eq!(next_pair([0, 1], 3), [0, 2]);
        assert_eq!(next_pair([0, 2], 3), [1, 2]);
        assert_eq!(next_pair([1, 2], 3), [0, 1]);
    }

    #[test]
    fn a_missing_or_repeated_axis_is_the_next_parameter() {
        assert_eq!(Camera::new(&scene("function=x+y+z axes=z")).axes, [2, 0]);
        assert_eq!(Camera::new(&scene("function=x+y+z axes=y,y")).axes, [1, 2]);
    }

    #[test]
    fn zooming_leaves_the_fixed_point_where_it_is() {
        let mut camera = Camera::new(&scene("function=x^2+y^2"));
        camera.zoom(View::Contour, 2.0, [0.0, 1.0]);
        let axis = || Axis::linear([0.0, 8.0], "");
        assert_eq!(camera.visible_x(View::Contour, axis()).range(), Interval::new(0.0, 4.0));
        assert_eq!(camera.visible_y(View::Contour, axis()).range(), Interval::new(4.0, 8.0));
    }

    #[test]
    fn fitting_twice_returns_to_the_opening_window() {
        let fixture = ChartFixture::new("function=x^2 start=1 lr=0.25", 2);
        let context = fixture.context();
        let mut camera = context.camera.clone();
        camera.fit(View::Slice, &context.focused());
        assert_eq!(camera.fitted.as_ref().unwrap().theta, [Interval::new(0.25, 1.0)]);
        camera.fit(View::Slice, &context.focused());
        assert_eq!(camera.fitted, None);
    }
}
