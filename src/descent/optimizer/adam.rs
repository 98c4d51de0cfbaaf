//! Adam (Kingma and Ba, 2015): running means m of the gradient and v of its square, each divided by
//! 1 − βᵏ to undo its start at zero; θ ← θ − γm̂/(√v̂ + ε).

use super::{About, Real, Rule, Scale, Step, Stop, Traced, adaptive::EPS};
use crate::setting::{Range, Setting};

pub const BETA1: Setting = Setting::number("beta1", "β₁", Range::BelowOne).or("0.9");
pub const BETA2: Setting = Setting::number("beta2", "β₂", Range::BelowOne).or("0.999");

pub struct Adam;

impl Rule for Adam {
    const ABOUT: About = About {
        settings: &[BETA1, BETA2, EPS.or("1e-8")],
        state: &["m", "v"],
        carries_momentum: true,
        ..About::named("adam", Scale::Normalised(0.1))
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        update_from(step, |theta| theta);
        Ok(())
    }

    fn equations(_: &[Traced]) -> Vec<&'static str> {
        vec![
            "m = {β₁}·{m} + (1 − {β₁})·{g}",
            "v = {β₂}·{v} + (1 − {β₂})·{g}²",
            "m̂ = {m}/(1 − {β₁}^{k})",
            "v̂ = {v}/(1 − {β₂}^{k})",
            "θ = {θ} − {γ}·{m̂}/(√{v̂} + {ε})",
        ]
    }
}

/// Adam's step, taken from `origin(θ)`.
#[inline(always)]
pub fn update_from<R: Real>(step: Step<R>, origin: impl Fn(R) -> R) {
    let ([beta1, beta2, eps], one) = (step.options(), R::of(1.0));
    let Step { theta, gradient, rate, count, state, next, notes, .. } = step;
    let (correction1, correction2) = (correction(beta1, count), correction(beta2, count));
    let (m, v) = state[..2 * theta.len()].split_at_mut(theta.len());
    for ((((next, m), v), &theta), &g) in next.iter_mut().zip(m).zip(v).zip(theta).zip(gradient) {
        *m = beta1 * *m + (one - beta1) * g;
        *v = beta2 * *v + (one - beta2) * g * g;
        let m_hat = notes.record("m̂", correction1 * *m);
        let v_hat = notes.record("v̂", correction2 * *v);
        *next = origin(theta) - rate * m_hat / (v_hat.sqrt() + eps);
    }
}

/// 1/(1 − βᵏ). Once βᵏ < e⁻⁴⁰ that rounds to 1, and there is nothing left to correct.
#[inline(always)]
fn correction<R: Real>(beta: R, k: u64) -> R {
    let (one, k) = (R::of(1.0), k as f64);
    if k * (1.0 - beta.value()) <= 40.0 { one / (one - beta.pow(R::of(k))) } else { one }
}
