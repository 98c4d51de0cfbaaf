//! Plain gradient descent.

use super::rule::{About, RateScale, Rule, Stability, Step};
use crate::descent::Stop;
use crate::real::Real;
use crate::setting::SettingValues;

/// θ ← θ − γg (Cauchy, 1847).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Gd;

impl Rule for Gd {
    const ABOUT: About = About { is_proximal: true, ..About::new("gd", RateScale::Gradient) };

    fn from_settings(_: &dyn SettingValues) -> Self {
        Self
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        move_against(step.gradient, step.rate, step.theta, step.next);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["θ = {θ} − {γ}·{g}"]
    }

    fn stability(&self) -> Option<Stability> {
        Some(Stability { stretch: 1.0, best_from_condition: 0.0 })
    }
}

/// next = θ − γ·direction
#[inline(always)]
pub fn move_against<R: Real>(direction: &[R], rate: R, theta: &[R], next: &mut [R]) {
    for ((next, &theta), &d) in next.iter_mut().zip(theta).zip(direction) {
        *next = theta - rate * d;
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;

    #[test]
    fn each_step_is_the_rate_times_the_gradient() {
        assert_near(after_steps(&Gd, 0.1, &[2.0, -1.0]), 1.0 - 0.2 + 0.1);
    }
}
