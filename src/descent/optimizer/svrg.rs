//! Stochastic variance-reduced gradient (Johnson and Zhang, 2013): g = g_B(θ) − g_B(θ̃) + ∇L(θ̃), with
//! the anchor θ̃ moved to θ at each epoch's start. The noise fades as θ and θ̃ settle.

use super::{About, Probe, Real, Rule, Scale, Step, Stop, Traced, gd::Gd};

pub struct Svrg;

impl Rule for Svrg {
    const ABOUT: About = About { state: &["θ̃", "∇L(θ̃)"], needs_batch: true, ..About::named("svrg", Scale::Gradient) };

    #[inline(never)]
    fn correct_gradient<R: Real>(probe: Probe<R>) {
        let Probe { evaluator, terms, batch, theta, full_gradient, first, gradient, state, notes } = probe;
        let (anchor, full) = state.split_at_mut(theta.len());
        if let Some(known) = full_gradient {
            anchor.copy_from_slice(theta);
            full.copy_from_slice(known);
        } else if first {
            anchor.copy_from_slice(theta);
            evaluator.gradient(terms, theta, None, full);
        }
        let mut at_anchor = gradient.to_vec();
        evaluator.gradient(terms, anchor, Some(batch), &mut at_anchor);
        for ((g, at_anchor), &full) in gradient.iter_mut().zip(at_anchor).zip(&*full) {
            *g = notes.record("g_B(θ)", *g) - notes.record("g_B(θ̃)", at_anchor) + full;
        }
    }

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        Gd::update(step)
    }

    fn equations(options: &[Traced]) -> Vec<&'static str> {
        [vec!["∇ = {g_B(θ)} − {g_B(θ̃)} + {∇L(θ̃)}"], Gd::equations(options)].concat()
    }
}
