//! Which chart a viewer looks at, and through which camera.

use super::controls::moved;
use super::{Arrow, ViewChange};
use crate::direction::Direction;
use crate::plot::{self, Camera, ChartContext};
use crate::setup::table::VIEW;
use crate::setup::{Scene, View};

/// The shape that a chart is given when only its axes are wanted.
pub const NOMINAL_ASPECT: f64 = 1.5;
const KEY_ZOOM: f64 = 1.6;
const WHEEL_ZOOM: f64 = 1.25;
/// The share of the window that one key moves it by.
const PAN_SHARE: f64 = 0.125;
const TURN_DEGREES: f64 = 15.0;
const TILT_DEGREES: f64 = 10.0;
const MIN_TILT: f64 = 5.0;
const MAX_TILT: f64 = 85.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Viewpoint {
    pub view: View,
    pub camera: Camera,
}

/// The view that `scene` asks for, or else the one that suits it best.
pub fn opening_view(scene: &Scene) -> View {
    scene.setup.text(VIEW).and_then(View::named).unwrap_or(plot::views(&scene.plans)[0])
}

impl Viewpoint {
    pub fn new(scene: &Scene) -> Self {
        Self { view: opening_view(scene), camera: Camera::new(scene) }
    }

    /// `charts` are as they are seen from the present viewpoint.
    pub fn after(&self, change: ViewChange, charts: &ChartContext) -> Self {
        let Self { mut view, mut camera } = self.clone();
        let focused = charts.focused();
        match change {
            ViewChange::Cycle(direction) => {
                let plans: Vec<_> = charts.runs.iter().map(|run| run.plan.clone()).collect();
                view = direction.cycle(&plot::views(&plans), &view);
            }
            ViewChange::NextAxes if view.is_against_time() => {
                camera.time_unit = Some(charts.next_time_unit());
            }
            ViewChange::NextAxes => camera.next_axes(view, &focused.plan.problem),
            ViewChange::PickParameter(direction) => camera.pick_parameter(direction, focused.row.theta.len()),
            ViewChange::PickRow(direction) => {
                let rows = focused
                    .plan
                    .batch(&focused.row)
                    .map_or(focused.plan.problem.row_count(), |batch| batch.len());
                camera.pick_row(direction, rows);
            }
            ViewChange::Anchor => camera.anchor = Some(focused.row.theta.to_vec()),
            ViewChange::ToggleLog => {
                let is_log = camera.log.unwrap_or_else(|| charts.chart(view, NOMINAL_ASPECT).y.log);
                camera.log = Some(!is_log);
            }
            ViewChange::Zoom(direction) => {
                // The present point stays where it is.
                let flat_view = if view == View::Surface { View::Contour } else { view };
                let chart = charts.chart(flat_view, NOMINAL_ASPECT);
                let fixed = chart.present(charts.focus).map_or([0.5; 2], |point| chart.unit(point));
                camera.zoom(view, magnification(KEY_ZOOM, direction), fixed);
            }
            ViewChange::Wheel { at, direction } => {
                camera.zoom(view, magnification(WHEEL_ZOOM, direction), at);
            }
            ViewChange::Fit => camera.fit(view, &focused),
            ViewChange::Pan(arrow) if view == View::Surface => camera.angles = turned(camera.angles, arrow),
            ViewChange::Pan(arrow) => camera.pan(view, arrow.unit().map(|way| PAN_SHARE * way)),
            ViewChange::PickRate(direction) => {
                camera.picked_trial = charts.sweep().map(|sweep| {
                    let picked = camera.picked_trial.or(sweep.best).unwrap_or(0);
                    moved(picked, direction.sign(), sweep.trials.len())
                });
            }
        }
        Self { view, camera }
    }
}

fn magnification(factor: f64, direction: Direction) -> f64 {
    match direction {
        Direction::Forward => factor,
        Direction::Backward => 1.0 / factor,
    }
}

fn turned([turn, tilt]: [f64; 2], arrow: Arrow) -> [f64; 2] {
    let [across, up] = arrow.unit();
    [(turn + TURN_DEGREES * across) % 360.0, (tilt + TILT_DEGREES * up).clamp(MIN_TILT, MAX_TILT)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::testing::Driver;

    #[test]
    fn zooming_out_undoes_zooming_in() {
        assert_eq!(magnification(KEY_ZOOM, Direction::Backward), 0.625);
        assert_eq!(magnification(WHEEL_ZOOM, Direction::Backward), 0.8);
    }

    #[test]
    fn a_surface_is_never_seen_from_straight_above() {
        assert_eq!(turned([0.0, 80.0], Arrow::Up), [0.0, 85.0]);
    }

    #[test]
    fn tab_goes_through_the_views_that_suit_the_problem() {
        let mut driver = Driver::new("function=x^2");
        let mut seen = Vec::new();
        for _ in 0..3 {
            seen.push(driver.app.main_view());
            driver.type_keys("\t");
        }
        assert_eq!(seen, [View::Slice, View::Loss, View::Slice]);
    }
}
