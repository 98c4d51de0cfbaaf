//! Which plane of parameter space is shown, and which part of it.

use super::principal::PrincipalPlane;
use crate::descent::Plan;
use crate::jobs::{Bits, RequestKey};
use crate::message::text::subscripted;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::{PlaneBasis, Terms};
use crate::plot::axis::equalise_scales;
use crate::plot::minima::MinimumMark;
use crate::plot::region::Region;
use crate::plot::{Axis, ChartContext, Interval, Point, legend};
use crate::real::values;
use crate::setup::View;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const ANCHOR_DIGITS: usize = 3;
const MAX_FLOOR_ASPECT: f64 = 1.5;
/// Around a path on its principal plane, as a share of its length there.
const PATH_MARGIN: f64 = 0.2;

/// A rectangle on a plane of parameter space.
#[derive(Clone)]
pub struct PlaneWindow {
    pub(super) plan: Arc<Plan>,
    pub(super) terms: Terms,
    pub plane: ShownPlane,
    pub x: Axis,
    pub y: Axis,
    pub has_equal_scales: bool,
}

/// The plane, and what scouting has found on it.
#[derive(Clone)]
pub struct ShownPlane {
    pub basis: Arc<PlaneBasis>,
    pub(super) name: PlaneName,
    /// Of the objective as the scene opened.
    pub minimum: Option<MinimumMark>,
    /// The greatest length of the gradient on the way.
    pub steepest: f64,
    /// Where it lies among the parameters that it does not show.
    note: Option<Message>,
}

/// The landscapes of planes with the same name can stand in for each other.
#[derive(Clone, Copy, Hash)]
pub enum PlaneName {
    Parameters([usize; 2]),
    Principal(RequestKey),
}

/// Tuning changes the plan but not the landscape, so only its problem counts.
impl Hash for PlaneWindow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.plan.problem.hash(state);
        self.terms.hash(state);
        self.plane.name.hash(state);
        Bits(self.theta_at([0.0; 2])).hash(state);
        self.x.range().hash(state);
        self.y.range().hash(state);
    }
}

impl ShownPlane {
    /// With its default axes, which a surface's floor has cropped.
    fn of_parameters(context: &ChartContext, is_a_floor: bool) -> Option<(Self, [Axis; 2])> {
        let region = Region::of(context)?;
        let plan = context.focused().plan;
        let names = &plan.problem.names;
        let axes = context.camera.axes;
        let default_axes = axes.map(|parameter| {
            let range = if is_a_floor {
                region.cropped_range(context, parameter)
            } else {
                region.range(context, parameter)
            };
            Axis::linear(range, subscripted(&names[parameter]))
        });
        let minimum = region.minimum.as_ref();
        let held_at = context.camera.anchor.as_ref().or(minimum.map(|minimum| &minimum.theta));
        let anchor = held_at.cloned().unwrap_or_else(|| values(&plan.start));
        let others = (0..names.len()).filter(|parameter| !axes.contains(parameter));
        let held = others.map(|other| {
            format!("{} = {}", subscripted(&names[other]), number::significant(anchor[other], ANCHOR_DIGITS))
        });
        let note = (names.len() > 2).then(|| msg!("chart-slice-at", values = Message::list(held)));
        let basis = PlaneBasis::Parameters { anchor, axes };
        let minimum =
            minimum.map(|minimum| MinimumMark { at: basis.point_of(&minimum.theta), loss: minimum.loss });
        let name = PlaneName::Parameters(axes);
        Some((Self { basis: Arc::new(basis), name, minimum, steepest: region.steepest, note }, default_axes))
    }

    fn along_the_path(context: &ChartContext) -> Option<(Self, [Axis; 2])> {
        let principal = PrincipalPlane::of(context)?;
        let [first, second] = principal.ranges;
        let extent = first.width().max(second.width());
        let margin = if extent > 0.0 { PATH_MARGIN * extent } else { 1.0 };
        let axis =
            |range: Interval, name: &str| Axis::linear([range.low - margin, range.high + margin], name);
        // Rounded down, so that 100% is true.
        let percent = principal.share.map(|share| (100.0 * share + 1e-9).floor());
        let plane = Self {
            basis: principal.basis.clone(),
            name: PlaneName::Principal(principal.key),
            minimum: None,
            steepest: principal.steepest,
            note: percent.map(|percent| msg!("chart-holds", percent = percent, step = principal.last_step)),
        };
        Some((plane, [axis(first, "PC1"), axis(second, "PC2")]))
    }
}

impl PlaneWindow {
    /// What the camera sees, in an area whose width over its height is `aspect`. With none, it is a surface's
    /// floor, which is not widened for the sake of equal scales. None while the runs are being scouted.
    pub fn of(context: &ChartContext, aspect: Option<f64>) -> Option<Self> {
        let plan = context.focused().plan;
        let camera = context.camera;
        let (plane, [mut x, mut y]) = if context.shows_principal_plane() {
            ShownPlane::along_the_path(context)?
        } else {
            ShownPlane::of_parameters(context, aspect.is_none())?
        };
        let has_equal_scales = aspect.is_some_and(|aspect| equalise_scales(&mut x, &mut y, aspect));
        // A function's variables have like scales, and a narrow strip would hide how it curves across.
        if aspect.is_none() && plan.problem.fit().is_none() {
            let shape = (x.width() / y.width()).clamp(1.0 / MAX_FLOOR_ASPECT, MAX_FLOOR_ASPECT);
            equalise_scales(&mut x, &mut y, shape);
        }
        Some(Self {
            plan: plan.clone(),
            terms: context.terms(),
            plane,
            x: camera.visible_x(View::Contour, x),
            y: camera.visible_y(View::Contour, y),
            has_equal_scales,
        })
    }

    /// Where `theta` lies on the plane, whatever its other parameters are.
    pub fn point_of(&self, theta: &[f64]) -> Point {
        self.plane.basis.point_of(theta)
    }

    /// All the parameters at a point of the plane.
    pub(super) fn theta_at(&self, point: Point) -> Vec<f64> {
        self.plane.basis.theta_at(point)
    }

    /// What the landscape leaves out: other parameters, and rows of data.
    pub fn notes(&self) -> Vec<Message> {
        let mut notes: Vec<Message> = legend::sample_note(&self.plan.problem).into_iter().collect();
        let place = if matches!(self.plane.name, PlaneName::Principal(_)) { 0 } else { notes.len() };
        notes.splice(place..place, self.plane.note.clone());
        notes
    }
}
