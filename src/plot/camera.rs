//! How the viewer has chosen to look at the charts.

use super::frame::Bounds;
use super::{Axis, Point, Trace};
use crate::formula::names;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::real::Real;
use crate::setup::table::{AXES, SCALE, ZOOM};
use crate::setup::{Entry, Scene, View};

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The parameters along the horizontal and the vertical axis.
    pub axes: [usize; 2],
    /// Where the other parameters are held. With none, at the minimum.
    pub anchor: Option<Vec<f64>>,
    /// The extent of the path, when the viewer last asked to fit it.
    pub(super) fitted: Option<Bounds>,
    lenses: [Lens; View::ALL.len()],
    /// The surface's turn from its most open side, and its tilt, in degrees.
    pub angles: [f64; 2],
    /// With none, whichever suits the values.
    pub log: Option<bool>,
    pub clock: Option<Clock>,
    /// The rate picked on the sweep.
    pub picked: Option<usize>,
}

/// A window on a chart, in the unit coordinates of its usual axes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Lens {
    centre: Point,
    width: f64,
}

crate::named_choices! {
    /// What time is counted in.
    pub enum Clock {
        Steps = "steps",
        Epochs = "epochs",
        Rows = "rows",
    }
}

const WHOLE: Lens = Lens { centre: [0.5; 2], width: 1.0 };

impl Camera {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (setup, names) = (&scene.setup, &scene.problem_of(0).names);
        let position = |name: &str| {
            let unknown = || {
                Error::from(msg!("formula-unknown-name", name = name, names = Message::list(names)))
                    .within(AXES.name)
            };
            names.iter().position(|known| names::same(known, name.trim())).ok_or_else(unknown)
        };
        let chosen = setup
            .text(AXES)
            .into_iter()
            .flat_map(|list| list.split([',', ';']))
            .map(position)
            .collect::<Result<Vec<_>>>()?;
        let first = chosen.first().copied().unwrap_or(0);
        let second =
            chosen.get(1).copied().filter(|second| *second != first).unwrap_or((first + 1) % names.len());
        let (lenses, log) = ([WHOLE; View::ALL.len()], setup.text(SCALE).map(|scale| scale == "log"));
        let mut camera = Self {
            axes: [first, second],
            anchor: None,
            fitted: None,
            lenses,
            angles: [-20.0, 45.0],
            log,
            clock: None,
            picked: None,
        };
        let zoom = setup.entry(ZOOM, 0, 0).and_then(Entry::number).map_or(1.0, Real::value);
        [View::Slice, View::Contour].into_iter().for_each(|view| camera.zoom(view, zoom, [0.5; 2]));
        Ok(camera)
    }

    /// The surface shows the same ground as the contours.
    fn slot(view: View) -> usize {
        (if view == View::Surface { View::Contour } else { view }) as usize
    }

    /// Magnifies by `factor` around `fixed`, a point in the unit coordinates of what is on screen.
    pub fn zoom(&mut self, view: View, factor: f64, fixed: Point) {
        let lens = &mut self.lenses[Self::slot(view)];
        let width = (lens.width / factor).clamp(1e-9, 1e6);
        lens.centre = [0, 1].map(|axis| lens.centre[axis] + (fixed[axis] - 0.5) * (lens.width - width));
        lens.width = width;
    }

    /// Moves the window by a share of its size.
    pub fn pan(&mut self, view: View, by: Point) {
        let lens = &mut self.lenses[Self::slot(view)];
        lens.centre = [0, 1].map(|axis| lens.centre[axis] + by[axis] * lens.width);
    }

    /// Shows the whole path; or, if that is what is shown, the opening window.
    pub fn fit(&mut self, view: View, trace: &Trace) {
        let bounds = Some(Bounds::of(trace.history.path(trace.row.t)));
        let moved = std::mem::replace(&mut self.lenses[Self::slot(view)], WHOLE) != WHOLE;
        self.fitted =
            bounds.filter(|bounds| trace.row.t > 0 && (moved || Some(bounds) != self.fitted.as_ref()));
    }

    /// The next parameter for a slice, or the next pair for a landscape.
    pub fn next_axes(&mut self, view: View, parameters: usize) {
        let [first, second] = self.axes;
        self.axes = match (second + 1) % parameters {
            next if view != View::Slice && next > first => [first, next],
            _ if view != View::Slice && first + 2 >= parameters => [0, 1 % parameters],
            _ => [(first + 1) % parameters, (first + 2) % parameters],
        };
    }

    pub(super) fn look(&self, view: View, axis: usize, whole: Axis) -> Axis {
        let Lens { centre, width } = self.lenses[Self::slot(view)];
        if (centre[axis], width) == (0.5, 1.0) {
            whole
        } else {
            whole.between(centre[axis] - 0.5 * width, centre[axis] + 0.5 * width)
        }
    }

    pub(super) fn magnification(&self, view: View) -> f64 {
        1.0 / self.lenses[Self::slot(view)].width
    }
}
