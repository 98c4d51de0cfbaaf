//! What each chart contains, in data coordinates. The terminal and the file writers draw the same
//! description.

mod axis;
mod cache;
mod camera;
mod chart;
mod contour;
mod data;
pub mod figure;
mod frame;
mod grid;
mod landscape;
pub mod palette;
mod relief;
mod slice;
mod surface;
mod svg;
mod sweep;
mod time;
mod trail;

use crate::descent::{History, Plan, Row};
use crate::objective::{Problem, Terms};
use crate::setup::View;
pub use axis::Axis;
pub use cache::ChartCache;
pub use camera::{Camera, Clock};
pub use chart::{Chart, Facet, Field, Ink, Layer, Point, Shape, Tone};
use std::sync::Arc;

/// A run, as far as it is shown.
#[derive(Clone, Copy)]
pub struct Trace<'a> {
    pub plan: &'a Arc<Plan>,
    pub history: &'a History,
    pub row: Row<'a>,
    pub label: &'a str,
}

/// Everything that a chart is made from.
#[derive(Clone)]
pub struct ChartContext<'a> {
    pub runs: Vec<Trace<'a>>,
    pub focus: usize,
    /// Paths that were replaced.
    pub ghosts: Vec<Trace<'a>>,
    /// The runs as the scene opened. They decide the axes, which therefore hold still under tuning.
    pub framing: &'a [Arc<Plan>],
    pub hidden: bool,
    pub camera: &'a Camera,
    pub cache: &'a ChartCache,
}

impl<'a> ChartContext<'a> {
    /// `aspect` is the plotting area's width over its height.
    pub fn chart(&self, view: View, aspect: f64) -> Chart {
        match view {
            View::Contour if self.problem().size() > 1 => contour::chart(self, aspect),
            View::Surface if self.problem().size() > 1 => surface::chart(self, aspect),
            View::Slice | View::Contour | View::Surface => slice::chart(self),
            View::Data => {
                self.problem().fit().map_or_else(|| slice::chart(self), |fit| data::chart(self, fit, aspect))
            }
            View::Loss => time::loss(self),
            View::Rate => time::rate(self),
            View::Sweep => sweep::chart(self),
        }
    }

    pub fn focused(&self) -> Trace<'a> {
        self.runs[self.focus]
    }

    fn problem(&self) -> &'a Arc<Problem> {
        &self.focused().plan.problem
    }

    fn terms(&self) -> Terms {
        self.focused().plan.tuning(self.focused().row.t).terms
    }

    /// The row that the next step leads to, unless that is a secret.
    fn next(&self) -> Option<Row<'a>> {
        self.focused().history.row(self.focused().row.t + 1).filter(|_| !self.hidden)
    }

    /// The runs, with the one in focus last, so that it is drawn on top.
    fn back_to_front(&self) -> impl Iterator<Item = (usize, Trace<'a>)> {
        (0..self.runs.len())
            .filter(|run| *run != self.focus)
            .chain([self.focus])
            .map(|run| (run, self.runs[run]))
    }
}

/// The views that suit a problem, the usual opening one first.
pub fn views(plans: &[Arc<Plan>]) -> Vec<View> {
    let problem = &plans[0].problem;
    let mut views =
        if problem.size() > 1 { vec![View::Contour, View::Surface, View::Slice] } else { vec![View::Slice] };
    if let Some(fit) = problem.fit() {
        views.insert(usize::from(!fit.loss.classifies()), View::Data);
    }
    views.push(View::Loss);
    views.extend(plans.iter().any(|plan| plan.rate_varies()).then_some(View::Rate));
    views
}
