//! AdaGrad.

use super::adaptive::{self, Denominator, EPS_INSIDE};
use super::rule::{About, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::{Real, Traced};
use crate::setting::{Setting, SettingValues};

const EPS: &Setting = &adaptive::EPS.default("1e-10");

/// s ← s + g², θ ← θ − γg/(√s + ε) (Duchi, Hazan and Singer, 2011).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Adagrad {
    denominator: Denominator,
}

impl Rule for Adagrad {
    const ABOUT: About = About {
        settings: &[EPS, EPS_INSIDE],
        ..About::new("adagrad", RateScale::Normalised { default_rate: 0.5 })
    };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self { denominator: Denominator::from_settings(settings, EPS) }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        self.denominator.update(step, |s, g| s + g * g);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["s = {s} + {g}²", self.denominator.equation()]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["s"]
    }

    fn constants(&self) -> Vec<(&str, Traced)> {
        vec![("ε", self.denominator.eps)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;
    use crate::setting::Defaults;

    #[test]
    fn steps_shrink_with_all_the_squares_so_far() {
        assert_near(
            after_steps(&Adagrad::from_settings(&Defaults), 0.5, &[3.0, 4.0]),
            1.0 - 0.5 - 0.5 * 4.0 / 5.0,
        );
    }

    #[test]
    fn eps_may_stand_inside_the_root() {
        let denominator = Denominator { eps: Traced::of(16.0), is_eps_inside: true };
        assert_near(after_steps(&Adagrad { denominator }, 1.0, &[3.0]), 1.0 - 3.0 / 5.0);
    }
}
