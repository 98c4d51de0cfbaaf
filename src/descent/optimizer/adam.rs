//! Adam.

use super::adaptive;
use super::rule::{About, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::{Real, Traced};
use crate::setting::{Range, Setting, SettingValues, ValueKind};

pub const BETA1: &Setting =
    &Setting::of_optimizer("beta1", ValueKind::Number(Range::BelowOne)).symbol("β₁").default("0.9");
pub const BETA2: &Setting =
    &Setting::of_optimizer("beta2", ValueKind::Number(Range::BelowOne)).symbol("β₂").default("0.999");
pub const EPS: &Setting = &adaptive::EPS.default("1e-8");

/// θ ← θ − γm̂/(√v̂ + ε), where m and v are running means of the gradient and of its square, and each is
/// divided by 1 − βᵏ to undo its start at zero (Kingma and Ba, 2015).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Adam {
    beta1: Traced,
    beta2: Traced,
    eps: Traced,
}

impl Adam {
    /// Adam's step, taken from `origin(θ)`.
    #[inline(always)]
    pub fn update_from<R: Real>(&self, step: Step<R>, origin: impl Fn(R) -> R) {
        let Step { theta, gradient, rate, count, state, next, notes, .. } = step;
        let [beta1, beta2, eps] = [self.beta1, self.beta2, self.eps].map(R::from_traced);
        let one = R::of(1.0);
        let correction1 = bias_correction(beta1, count);
        let correction2 = bias_correction(beta2, count);
        let (m, v) = state[..2 * theta.len()].split_at_mut(theta.len());
        for ((((next, m), v), &theta), &g) in next.iter_mut().zip(m).zip(v).zip(theta).zip(gradient) {
            *m = beta1 * *m + (one - beta1) * g;
            *v = beta2 * *v + (one - beta2) * g * g;
            let m_hat = correction1 * *m;
            let v_hat = correction2 * *v;
            *next = origin(theta) - rate * m_hat / (v_hat.sqrt() + eps);
            notes.record("m̂", m_hat);
            notes.record("v̂", v_hat);
        }
    }
}

/// 1/(1 − βᵏ). Once βᵏ < e⁻⁴⁰ that rounds to 1, and there is nothing left to correct.
#[inline(always)]
fn bias_correction<R: Real>(beta: R, k: u64) -> R {
    let one = R::of(1.0);
    let k = k as f64;
    if k * (1.0 - beta.value()) <= 40.0 { one / (one - beta.pow(R::of(k))) } else { one }
}

impl Rule for Adam {
    const ABOUT: About = About {
        settings: &[BETA1, BETA2, EPS],
        carries_momentum: true,
        ..About::new("adam", RateScale::Normalised { default_rate: 0.1 })
    };

    fn from_settings(settings: &dyn SettingValues) -> Self {
        Self { beta1: settings.number(BETA1), beta2: settings.number(BETA2), eps: settings.number(EPS) }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        self.update_from(step, |theta| theta);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec![
            "m = {β₁}·{m} + (1 − {β₁})·{g}",
            "v = {β₂}·{v} + (1 − {β₂})·{g}²",
            "m̂ = {m}/(1 − {β₁}^{k})",
            "v̂ = {v}/(1 − {β₂}^{k})",
            "θ = {θ} − {γ}·{m̂}/(√{v̂} + {ε})",
        ]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["m", "v"]
    }

    fn constants(&self) -> Vec<(&str, Traced)> {
        vec![("β₁", self.beta1), ("β₂", self.beta2), ("ε", self.eps)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;
    use crate::setting::Defaults;

    #[test]
    fn a_steady_gradient_of_any_size_gives_steps_as_long_as_the_rate() {
        for size in [0.5, 1e6] {
            assert_near(after_steps(&Adam::from_settings(&Defaults), 0.1, &[size; 3]), 0.7);
        }
    }

    #[test]
    fn the_correction_fades_to_one() {
        assert_near(bias_correction(0.9, 1), 10.0);
        assert_eq!(bias_correction(0.9, 1_000), 1.0);
    }
}
