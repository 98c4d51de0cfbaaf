//! RMSProp.

use super::adaptive::{self, Denominator, EPS_INSIDE};
use super::rule::{About, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::{Real, Traced};
use crate::setting::{Range, Setting, SettingValues, ValueKind};

const EPS: &Setting = &adaptive::EPS.default("1e-8");
const RHO: &Setting =
    &Setting::of_optimizer("rho", ValueKind::Number(Range::BelowOne)).symbol("ρ").default("0.99");

/// s ← ρs + (1 − ρ)g², θ ← θ − γg/(√s + ε) (Tieleman and Hinton, 2012).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Rmsprop {
    rho: Traced,
    denominator: Denominator,
}

impl Rule for Rmsprop {
    const ABOUT: About = About {
        settings: &[EPS, EPS_INSIDE, RHO],
        ..About::new("rmsprop", RateScale::Normalised { default_rate: 0.02 })
    };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self { rho: settings.number(RHO), denominator: Denominator::from_settings(settings, EPS) }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let rho = R::from_traced(self.rho);
        self.denominator.update(step, |s, g| rho * s + (R::of(1.0) - rho) * g * g);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["s = {ρ}·{s} + (1 − {ρ})·{g}²", self.denominator.equation()]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["s"]
    }

    fn constants(&self) -> Vec<(&str, Traced)> {
        vec![("ε", self.denominator.eps), ("ρ", self.rho)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;
    use crate::setting::Defaults;

    #[test]
    fn the_first_step_is_ten_times_the_rate() {
        // s = 0.01·g², so g/√s = 10.
        assert_near(after_steps(&Rmsprop::from_settings(&Defaults), 0.02, &[7.0]), 0.8);
    }
}
