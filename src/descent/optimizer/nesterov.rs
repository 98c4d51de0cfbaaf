//! Nesterov's momentum.

use super::momentum::BETA;
use super::rule::{About, RateScale, Rule, Stability, Step};
use crate::descent::Stop;
use crate::real::{Real, Traced};
use crate::setting::SettingValues;

/// v ← βv + g, θ ← θ − γ(g + βv) (Nesterov, 1983, as Sutskever and others rewrote it in 2013).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Nesterov {
    beta: Traced,
}

impl Rule for Nesterov {
    const ABOUT: About =
        About { settings: &[BETA], carries_momentum: true, ..About::new("nesterov", RateScale::Gradient) };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self { beta: settings.number(BETA) }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let Step { theta, gradient, rate, state, next, .. } = step;
        let beta = R::from_traced(self.beta);
        for (((next, v), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
            *v = beta * *v + g;
            *next = theta - rate * (g + beta * *v);
        }
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["v = {β}·{v} + {g}", "θ = {θ} − {γ}·({g} + {β}·{v})"]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["v"]
    }

    fn constants(&self) -> Vec<(&str, Traced)> {
        vec![("β", self.beta)]
    }

    fn stability(&self) -> Option<Stability> {
        let beta = self.beta.value();
        if beta >= 1.0 {
            return None;
        }
        Some(Stability { stretch: (1.0 + beta) / (1.0 + 2.0 * beta), best_from_condition: f64::INFINITY })
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;

    #[test]
    fn the_step_looks_ahead_along_the_velocity() {
        // v = 2, then 5; the steps are along 2 + 1 and 4 + 2.5.
        assert_near(after_steps(&Nesterov { beta: Traced::of(0.5) }, 0.1, &[2.0, 4.0]), 1.0 - 0.3 - 0.65);
    }
}
