//! AdamW.

use super::adam::{Adam, BETA1, BETA2, EPS};
use super::rule::{About, Rule, Step};
use crate::descent::Stop;
use crate::real::{Real, Traced};
use crate::setting::{Range, Setting, SettingValues, ValueKind};

const WEIGHT_DECAY: &Setting =
    &Setting::of_optimizer("weight-decay", ValueKind::Number(Range::NonNegative)).symbol("λ").default("0.01");

/// Adam, with θ shrunk by 1 − γλ apart from the gradient (Loshchilov and Hutter, 2019).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Adamw {
    adam: Adam,
    pub weight_decay: Traced,
}

impl Rule for Adamw {
    const ABOUT: About = About { name: "adamw", settings: &[BETA1, BETA2, EPS, WEIGHT_DECAY], ..Adam::ABOUT };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self { adam: Adam::from_settings(settings), weight_decay: settings.number(WEIGHT_DECAY) }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let kept = R::of(1.0) - step.rate * R::from_traced(self.weight_decay);
        self.adam.update_from(step, |theta| kept * theta);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        let mut equations = self.adam.equations();
        equations.pop();
        equations.push("θ = (1 − {γ}·{λ})·{θ} − {γ}·{m̂}/(√{v̂} + {ε})");
        equations
    }

    fn state_names(&self) -> Vec<&str> {
        self.adam.state_names()
    }

    fn constants(&self) -> Vec<(&str, Traced)> {
        let mut constants = self.adam.constants();
        constants.push(("λ", self.weight_decay));
        constants
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;
    use crate::setting::Defaults;

    #[test]
    fn theta_decays_even_with_no_gradient() {
        assert_near(after_steps(&Adamw::from_settings(&Defaults), 10.0, &[0.0, 0.0]), 0.9 * 0.9);
    }
}
