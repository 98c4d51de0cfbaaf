//! Finished runs for unit tests.

use super::Case;
use crate::descent::Stepper;
use crate::descent::diagnosis::Findings;
use crate::setup::testing::scene;

/// Follows the last run of a scene to its end, and hands it to `judge`.
pub fn with_case<T>(settings: &str, judge: impl FnOnce(&Case) -> T) -> T {
    let scene = scene(settings);
    let run = scene.plans.len() - 1;
    let mut stepper = Stepper::start(&scene.plans[run]).unwrap();
    let stop = stepper.finish();
    let findings = Findings::at(&stepper, Some(stop));
    judge(&Case { scene: &scene, run, stepper: &stepper, findings: &findings })
}
