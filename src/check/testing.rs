//! A problem small enough to work by hand, for unit tests.

use super::{Sheet, Verdict, check};
use crate::message::Result;
use crate::setup::testing::scene;

/// L = 1.25(θ − 2)² and ∇L = 2.5(θ − 2), so θ goes 0, 0.5, 0.875, 1.15625.
pub const TWO_POINTS: &str = "points=1,2;2,4 no-intercept lr=0.1";

pub fn sheet(table: &str) -> Result<Sheet> {
    Sheet::read(table, None, scene(TWO_POINTS).problem_of(0))
}

pub fn verdict(table: &str, steps: Option<u64>) -> Verdict {
    check(&scene(TWO_POINTS), &sheet(table).unwrap(), steps).unwrap()
}
