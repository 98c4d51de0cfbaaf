//! Which plane of parameter space is shown, and which part of it.

use crate::descent::Plan;
use crate::jobs::Bits;
use crate::message::text::subscripted;
use crate::message::{Message, number};
use crate::msg;
use crate::objective::Terms;
use crate::plot::axis::equalise_scales;
use crate::plot::region::Region;
use crate::plot::{Axis, ChartContext, Point, legend};
use crate::real::values;
use crate::setup::View;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const ANCHOR_DIGITS: usize = 3;
const MAX_FLOOR_ASPECT: f64 = 1.5;

/// A rectangle on the plane of two parameters, with the others held still.
#[derive(Clone)]
pub struct PlaneWindow {
    pub(super) plan: Arc<Plan>,
    pub(super) terms: Terms,
    /// Where the other parameters are held. The two that vary are 0, so that they do not affect the hash.
    pub(super) anchor: Vec<f64>,
    /// The parameters along `x` and `y`.
    pub(super) axes: [usize; 2],
    pub x: Axis,
    pub y: Axis,
    pub has_equal_scales: bool,
}

/// Tuning changes the plan but not the landscape, so only its problem counts.
impl Hash for PlaneWindow {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.plan.problem.hash(state);
        self.terms.hash(state);
        self.axes.hash(state);
        Bits(&self.anchor).hash(state);
        self.x.range().hash(state);
        self.y.range().hash(state);
    }
}

impl PlaneWindow {
    /// What the camera sees of `region`, in an area whose width over its height is `aspect`. With none, it is
    /// a surface's floor, which is not widened for the sake of equal scales.
    pub fn new(context: &ChartContext, region: &Region, aspect: Option<f64>) -> Self {
        let plan = context.focused().plan;
        let camera = context.camera;
        let [mut x, mut y] = camera.axes.map(|parameter| {
            let range = if aspect.is_some() {
                region.range(context, parameter)
            } else {
                region.cropped_range(context, parameter)
            };
            Axis::linear(range, subscripted(&plan.problem.names[parameter]))
        });
        let has_equal_scales = aspect.is_some_and(|aspect| equalise_scales(&mut x, &mut y, aspect));
        // A function's variables have like scales, and a narrow strip would hide how it curves across.
        if aspect.is_none() && plan.problem.fit().is_none() {
            let shape = (x.width() / y.width()).clamp(1.0 / MAX_FLOOR_ASPECT, MAX_FLOOR_ASPECT);
            equalise_scales(&mut x, &mut y, shape);
        }

        let mut anchor =
            match camera.anchor.as_ref().or(region.minimum.as_ref().map(|minimum| &minimum.theta)) {
                Some(theta) => theta.clone(),
                None => values(&plan.start),
            };
        for parameter in camera.axes {
            anchor[parameter] = 0.0;
        }
        Self {
            plan: plan.clone(),
            terms: context.terms(),
            anchor,
            axes: camera.axes,
            x: camera.visible_x(View::Contour, x),
            y: camera.visible_y(View::Contour, y),
            has_equal_scales,
        }
    }

    /// Where `theta` lies on the plane, whatever its other parameters are.
    pub fn point_of(&self, theta: &[f64]) -> Point {
        self.axes.map(|parameter| theta[parameter])
    }

    /// All the parameters at a point of the plane.
    pub(super) fn theta_at(&self, point: Point) -> Vec<f64> {
        let mut theta = self.anchor.clone();
        for (parameter, value) in self.axes.into_iter().zip(point) {
            theta[parameter] = value;
        }
        theta
    }

    /// What the landscape leaves out: rows of data, and other parameters.
    pub fn notes(&self) -> Vec<Message> {
        let problem = &self.plan.problem;
        let mut notes = Vec::new();
        notes.extend(legend::sample_note(problem));
        if problem.size() > 2 {
            let others = (0..problem.size()).filter(|parameter| !self.axes.contains(parameter));
            let held = others.map(|parameter| self.held_value(parameter));
            notes.push(msg!("chart-slice-at", values = Message::list(held)));
        }
        notes
    }

    fn held_value(&self, parameter: usize) -> String {
        let name = subscripted(&self.plan.problem.names[parameter]);
        format!("{name} = {}", number::significant(self.anchor[parameter], ANCHOR_DIGITS))
    }
}
