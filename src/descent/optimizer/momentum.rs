//! The heavy ball.

use super::rule::{About, RateScale, Rule, Stability, Step};
use crate::descent::Stop;
use crate::named_choices;
use crate::real::{Real, Traced};
use crate::setting::{Range, Setting, SettingValues, Steps, ValueKind};

pub const BETA: &Setting = &Setting::of_optimizer("momentum", ValueKind::Number(Range::NonNegative))
    .symbol("β")
    .default("0.9")
    .steps(Steps::Shares);
const FORM: &Setting =
    &Setting::of_optimizer("momentum-form", ValueKind::Choice(MomentumForm::names)).default("pytorch");

named_choices! {
    /// The three usual forms agree, up to the rate's scale, only while the rate is constant.
    pub enum MomentumForm {
        Pytorch = "pytorch",
        Keras = "keras",
        Average = "average",
    }
}

/// v ← βv + g, θ ← θ − γv (Polyak, 1964).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Momentum {
    beta: Traced,
    form: MomentumForm,
}

impl Rule for Momentum {
    const ABOUT: About = About {
        settings: &[BETA, FORM],
        carries_momentum: true,
        ..About::new("momentum", RateScale::Gradient)
    };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self {
            beta: settings.number(BETA),
            form: MomentumForm::named(settings.choice(FORM)).unwrap_or(MomentumForm::Pytorch),
        }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let Step { theta, gradient, rate, state, next, .. } = step;
        let beta = R::from_traced(self.beta);
        for (((next, v), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
            *v = match self.form {
                MomentumForm::Pytorch => beta * *v + g,
                MomentumForm::Keras => beta * *v - rate * g,
                MomentumForm::Average => beta * *v + (R::of(1.0) - beta) * g,
            };
            *next = if self.form == MomentumForm::Keras { theta + *v } else { theta - rate * *v };
        }
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        match self.form {
            MomentumForm::Pytorch => vec!["v = {β}·{v} + {g}", "θ = {θ} − {γ}·{v}"],
            MomentumForm::Keras => vec!["v = {β}·{v} − {γ}·{g}", "θ = {θ} + {v}"],
            MomentumForm::Average => vec!["v = {β}·{v} + (1 − {β})·{g}", "θ = {θ} − {γ}·{v}"],
        }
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
        let gradient_share = if self.form == MomentumForm::Average { 1.0 - beta } else { 1.0 };
        // Below this the ball rings, and a wide range of rates all converge at the pace that β sets.
        let best_from_condition = ((1.0 + beta.sqrt()) / (1.0 - beta.sqrt())).powi(2);
        Some(Stability { stretch: (1.0 + beta) / gradient_share, best_from_condition })
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;

    fn of_form(form: MomentumForm) -> Momentum {
        Momentum { beta: Traced::of(0.5), form }
    }

    #[test]
    fn the_velocity_keeps_a_share_of_each_gradient() {
        // v = 2, then 0.5·2 + 4 = 5.
        assert_near(after_steps(&of_form(MomentumForm::Pytorch), 0.1, &[2.0, 4.0]), 1.0 - 0.2 - 0.5);
    }

    #[test]
    fn the_forms_agree_up_to_the_scale_of_a_constant_rate() {
        assert_near(after_steps(&of_form(MomentumForm::Keras), 0.1, &[2.0, 4.0]), 0.3);
        assert_near(after_steps(&of_form(MomentumForm::Average), 0.2, &[2.0, 4.0]), 0.3);
    }
}
