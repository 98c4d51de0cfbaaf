//! Coordinate descent.

use super::rule::{About, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::Real;
use crate::setting::SettingValues;
use std::ops::Range;

/// θᵢ ← θᵢ − γgᵢ for the one parameter i = (k − 1) mod n (Luo and Tseng, 1992).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Coordinate;

impl Rule for Coordinate {
    const ABOUT: About = About { is_proximal: true, ..About::new("coordinate", RateScale::Gradient) };

    fn from_settings(_: &dyn SettingValues) -> Self {
        Self
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let Step { theta, gradient, rate, count, next, notes, .. } = step;
        let moved = self.moved_parameters(count, theta.len()).start;
        next.copy_from_slice(theta);
        next[moved] = theta[moved] - rate * gradient[moved];
        for parameter in 0..theta.len() {
            notes.record("e", R::of(f64::from(parameter == moved)));
        }
        Ok(())
    }

    fn moved_parameters(&self, count: u64, size: usize) -> Range<usize> {
        let moved = ((count - 1) % size as u64) as usize;
        moved..moved + 1
    }

    fn equations(&self) -> Vec<&str> {
        vec!["θ = {θ} − {γ}·{g}·{e}"]
    }
}

#[cfg(test)]
mod tests {
    use crate::descent::Stepper;
    use crate::setup::testing::scene;

    #[test]
    fn the_parameters_take_turns() {
        let scene = scene("function=x^2+y^2 start=8,4 lr=0.25 optimizer=coordinate");
        let mut stepper = Stepper::<f64>::start(&scene.plans[0]).unwrap();
        for expected in [[4.0, 4.0], [4.0, 2.0], [2.0, 2.0]] {
            stepper.advance().unwrap();
            assert_eq!(stepper.row().theta, expected);
        }
    }
}
