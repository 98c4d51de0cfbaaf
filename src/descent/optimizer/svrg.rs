//! Stochastic variance-reduced gradient.

use super::Gd;
use super::rule::{About, BatchGradient, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::Real;
use crate::setting::SettingValues;

/// Descent along g = g_B(θ) − g_B(θ̃) + ∇L(θ̃), with the anchor θ̃ moved to θ at each epoch's start. The
/// noise fades as θ and θ̃ settle (Johnson and Zhang, 2013).
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Svrg;

impl Rule for Svrg {
    const ABOUT: About =
        About { needs_batch: true, is_proximal: true, ..About::new("svrg", RateScale::Gradient) };

    fn from_settings(_: &dyn SettingValues) -> Self {
        Self
    }

    #[inline(never)]
    fn correct_gradient<R: Real>(&self, seen: BatchGradient<R>) {
        let BatchGradient { evaluator, terms, batch, theta, gradient, state, notes, .. } = seen;
        let (anchor, full_at_anchor) = state.split_at_mut(theta.len());
        if let Some(full_gradient) = seen.full_gradient {
            anchor.copy_from_slice(theta);
            full_at_anchor.copy_from_slice(full_gradient);
        } else if seen.is_first_step {
            anchor.copy_from_slice(theta);
            evaluator.value_and_gradient(terms, theta, None, full_at_anchor);
        }
        let mut batch_at_anchor = gradient.to_vec();
        evaluator.value_and_gradient(terms, anchor, Some(batch), &mut batch_at_anchor);
        notes.record_all("g_B(θ)", gradient);
        notes.record_all("g_B(θ̃)", &batch_at_anchor);
        for ((g, at_anchor), &full) in gradient.iter_mut().zip(batch_at_anchor).zip(&*full_at_anchor) {
            *g = *g - at_anchor + full;
        }
    }

    #[inline(always)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        Gd.update(step)
    }

    fn equations(&self) -> Vec<&str> {
        vec!["∇ = {g_B(θ)} − {g_B(θ̃)} + {∇L(θ̃)}", "θ = {θ} − {γ}·{g}"]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["θ̃", "∇L(θ̃)"]
    }
}
