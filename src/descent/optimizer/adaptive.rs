//! What AdaGrad and RMSProp share: dividing the gradient by the root of its gathered squares.

use super::rule::Step;
use crate::real::{Real, Traced};
use crate::setting::{Range, Setting, SettingValues, Steps, ValueKind};

/// Each optimizer gives it a default of its own.
pub const EPS: Setting =
    Setting::of_optimizer("eps", ValueKind::Number(Range::NonNegative)).symbol("ε").steps(Steps::Decades);
pub const EPS_INSIDE: &Setting = &Setting::of_optimizer("eps-inside", ValueKind::Flag);

/// √s + ε, or √(s + ε).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Denominator {
    pub eps: Traced,
    pub is_eps_inside: bool,
}

impl Denominator {
    pub fn from_settings(settings: &dyn SettingValues, eps: &'static Setting) -> Self {
        Self { eps: settings.number(eps), is_eps_inside: settings.flag(EPS_INSIDE) }
    }

    /// s ← gather(s, g), then θ ← θ − γg/denominator.
    #[inline(always)]
    pub fn update<R: Real>(&self, step: Step<R>, gather: impl Fn(R, R) -> R) {
        let Step { theta, gradient, rate, state, next, .. } = step;
        let eps = R::from_traced(self.eps);
        for (((next, s), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
            *s = gather(*s, g);
            let denominator = if self.is_eps_inside { (*s + eps).sqrt() } else { s.sqrt() + eps };
            *next = theta - rate * g / denominator;
        }
    }

    pub fn equation(&self) -> &'static str {
        if self.is_eps_inside {
            "θ = {θ} − {γ}·{g}/√({s} + {ε})"
        } else {
            "θ = {θ} − {γ}·{g}/(√{s} + {ε})"
        }
    }
}
