//! What AdaGrad and RMSProp share: dividing the gradient by the root of its gathered squares.

use super::{Real, Step, Traced};
use crate::setting::{Kind, Range, Scope, Setting};

pub const EPS: Setting = Setting::number("eps", "ε", Range::NonNegative);
pub const EPS_INSIDE: Setting = Setting::new("eps-inside", Scope::Hyper, Kind::Flag);

/// s ← gather(s, g), θ ← θ − γg/(√s + ε). The first two options are `eps` and `eps-inside`.
#[inline(always)]
pub fn update<R: Real>(step: Step<R>, gather: impl Fn(R, R) -> R) {
    let ([eps], inside) = (step.options(), is_inside(step.options));
    let Step { theta, gradient, rate, state, next, .. } = step;
    for (((next, s), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
        *s = gather(*s, g);
        *next = theta - rate * g / if inside { (*s + eps).sqrt() } else { s.sqrt() + eps };
    }
}

pub fn equation(options: &[Traced]) -> &'static str {
    if is_inside(options) {
        "θ = {θ} − {γ}·{g}/√({s} + {ε})"
    } else {
        "θ = {θ} − {γ}·{g}/(√{s} + {ε})"
    }
}

fn is_inside(options: &[Traced]) -> bool {
    options[1].value() != 0.0
}
