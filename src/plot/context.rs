//! What charts are made from, and which chart each view gets.

use super::{Camera, Chart, ChartCache, contour, data, network, slice, surface, sweep, time, weights};
use crate::descent::diagnosis::Status;
use crate::descent::{History, Plan, Row, Tuning};
use crate::objective::{Problem, Terms};
use crate::setup::View;
use std::borrow::Cow;
use std::sync::Arc;

/// A run, as far as it is shown.
#[derive(Clone, Copy)]
pub struct Trace<'a> {
    pub plan: &'a Arc<Plan>,
    /// It may go on beyond `row`.
    pub history: &'a History,
    /// The row at the cursor.
    pub row: Row<'a>,
    /// Its name in the legend of a race.
    pub label: &'a str,
}

impl<'a> Trace<'a> {
    /// The settings in force at the cursor.
    pub(super) fn tuning(&self) -> &'a Tuning {
        self.plan.tuning(self.row.t)
    }

    /// The slope of the objective that a chart shows, at the cursor.
    pub(super) fn whole_gradient(&self) -> Cow<'a, [f64]> {
        self.tuning().whole_gradient(&self.plan.problem, self.row.theta, self.row.gradient)
    }

    pub(super) fn is_diverging(&self) -> bool {
        Status::at(self.plan, self.history, self.row.t) == Status::Diverging
    }
}

/// How fine the plotting area is, for a chart that lays itself out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    /// Its height in lines of text.
    pub lines: u16,
    pub is_in_cells: bool,
}

impl Grain {
    pub const OF_A_FIGURE: Self = Self { lines: 28, is_in_cells: false };
}

/// Everything that a chart is made from.
#[derive(Clone)]
pub struct ChartContext<'a> {
    /// One run, or several in a race.
    pub runs: Vec<Trace<'a>>,
    /// The index of the run whose problem is drawn.
    pub focus: usize,
    /// Paths that were replaced.
    pub ghosts: Vec<Trace<'a>>,
    /// The runs as the scene opened. They decide the axes, which therefore hold still under tuning.
    pub framing: &'a [Arc<Plan>],
    /// Whether the next step is the answer to a question, which no chart may give away.
    pub hidden: bool,
    /// Whether the steps to come are drawn too, unless they are hidden.
    pub wants_forecast: bool,
    /// Whether the worked step is open, so that charts point out what it follows.
    pub is_explaining: bool,
    pub grain: Grain,
    pub camera: &'a Camera,
    pub cache: &'a ChartCache,
}

impl<'a> ChartContext<'a> {
    /// The chart for `view`, or the slice if the problem has no such chart. `aspect` is the plotting
    /// area's width over its height.
    pub fn chart(&self, view: View, aspect: f64) -> Chart {
        let has_landscape = self.problem().size() > 1;
        match view {
            View::Contour if has_landscape => contour::chart(self, aspect),
            View::Surface if has_landscape => surface::chart(self, aspect),
            View::Slice | View::Contour | View::Surface => slice::chart(self),
            View::Network if self.problem().network().is_some() => network::chart(self, aspect),
            View::Weights => weights::chart(self),
            View::Gradient => time::gradient_chart(self),
            View::Data | View::Network => match self.problem().fit() {
                Some(fit) => data::chart(self, fit, aspect),
                None => slice::chart(self),
            },
            View::Loss => time::loss_chart(self),
            View::Rate => time::rate_chart(self),
            View::Sweep => sweep::chart(self),
        }
    }

    pub fn focused(&self) -> Trace<'a> {
        self.runs[self.focus]
    }

    pub fn is_race(&self) -> bool {
        self.runs.len() > 1
    }

    pub(super) fn problem(&self) -> &'a Arc<Problem> {
        &self.focused().plan.problem
    }

    pub(super) fn terms(&self) -> Terms {
        self.focused().tuning().terms
    }

    /// The row that the next step leads to, unless that is hidden.
    pub(super) fn next_row(&self) -> Option<Row<'a>> {
        if self.hidden {
            return None;
        }
        let focused = self.focused();
        focused.history.row(focused.row.t + 1)
    }

    /// The runs with their indices. The one in focus is last, so that it is drawn on top.
    pub(super) fn back_to_front(&self) -> impl Iterator<Item = (usize, Trace<'a>)> {
        let others = (0..self.runs.len()).filter(|run| *run != self.focus);
        others.chain([self.focus]).map(|run| (run, self.runs[run]))
    }

    /// Whether a point of `plan` is a point of the problem in focus. Standardizing, or another activation, changes what θ
    /// means.
    pub fn shares_parameters_with(&self, plan: &Plan) -> bool {
        let is_scaled = |problem: &Problem| problem.fit().map(|fit| fit.data.scaling.is_some());
        let activation = |problem: &Problem| problem.network().map(|network| network.activation);
        let own = self.problem();
        Arc::ptr_eq(&plan.problem, own)
            || plan.problem.names == own.names
                && is_scaled(&plan.problem) == is_scaled(own)
                && activation(&plan.problem) == activation(own)
    }

    /// Whether a path of `plan` belongs on the landscape. A principal plane goes through the end of the run in
    /// focus, and another run of a network lies so far off it that its heights would mislead.
    pub fn has_ground_for(&self, plan: &Plan) -> bool {
        let is_one_runs_own = self.shows_principal_plane() && self.problem().has_hidden_layers();
        if is_one_runs_own {
            std::ptr::eq(plan, &**self.focused().plan)
        } else {
            self.shares_parameters_with(plan)
        }
    }

    pub(super) fn shows_principal_plane(&self) -> bool {
        self.camera.is_principal_for(self.problem())
    }

    /// The position of the row that a network's worked step follows, while that is open.
    pub(super) fn followed_row(&self) -> Option<usize> {
        let Trace { plan, row, .. } = self.focused();
        if !self.is_explaining || plan.problem.network().is_none() {
            return None;
        }
        let place = self.camera.worked_row;
        Some(plan.batch(&row).map_or(place % plan.problem.row_count(), |batch| batch[place % batch.len()]))
    }
}

/// The views that suit a problem, the default first.
pub fn views(plans: &[Arc<Plan>]) -> Vec<View> {
    let problem = &plans[0].problem;
    let any = |holds: fn(&Plan) -> bool| plans.iter().any(|plan| holds(plan));
    let mut views = Vec::new();
    if any(|plan| plan.problem.size() > 1) {
        views.extend([View::Contour, View::Surface]);
    }
    views.push(View::Slice);
    if any(|plan| plan.problem.has_hidden_layers()) {
        views.splice(0..0, [View::Network, View::Data, View::Loss, View::Gradient]);
    } else {
        if let Some(fit) = problem.fit() {
            let has_made_features = fit.data.input_names() != fit.data.features;
            views.insert(usize::from(!fit.loss.classifies() && !has_made_features), View::Data);
        }
        views.push(View::Loss);
        views.extend(problem.network().map(|_| View::Network));
    }
    if any(|plan| plan.phases.iter().any(|phase| phase.tuning.terms.has_l1())) {
        views.push(View::Weights);
    }
    if plans.iter().any(|plan| plan.rate_varies()) {
        views.push(View::Rate);
    }
    views
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::testing::ChartFixture;
    use crate::setup::testing::scene;

    #[test]
    fn a_classifier_opens_on_its_data_and_a_regression_on_its_loss() {
        assert_eq!(views(&scene("generate=blobs loss=logistic").plans)[0], View::Data);
        assert_eq!(views(&scene("generate=line").plans)[..2], [View::Contour, View::Data]);
    }

    #[test]
    fn the_rate_is_offered_only_if_it_varies() {
        assert_eq!(views(&scene("function=x^2").plans), [View::Slice, View::Loss]);
        assert!(views(&scene("function=x^2 schedule=inverse").plans).contains(&View::Rate));
    }

    #[test]
    fn a_hidden_answer_has_no_next_row() {
        let fixture = ChartFixture::new("function=x^2 start=1 lr=0.25", 0);
        assert_eq!(fixture.context().next_row().unwrap().theta, [0.5]);
        assert!(ChartContext { hidden: true, ..fixture.context() }.next_row().is_none());
    }
}
