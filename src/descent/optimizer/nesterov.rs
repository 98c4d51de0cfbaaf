//! Nesterov's momentum (1983), as Sutskever and others rewrote it (2013): v ← βv + g, θ ← θ − γ(g + βv).

use super::{About, Real, Rule, Scale, Stability, Step, Stop, Traced, momentum::MOMENTUM};

pub struct Nesterov;

impl Rule for Nesterov {
    const ABOUT: About = About {
        settings: &[MOMENTUM],
        state: &["v"],
        carries_momentum: true,
        ..About::named("nesterov", Scale::Gradient)
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let [beta] = step.options();
        let Step { theta, gradient, rate, state, next, .. } = step;
        for (((next, v), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
            *v = beta * *v + g;
            *next = theta - rate * (g + beta * *v);
        }
        Ok(())
    }

    fn equations(_: &[Traced]) -> Vec<&'static str> {
        vec!["v = {β}·{v} + {g}", "θ = {θ} − {γ}·({g} + {β}·{v})"]
    }

    fn stability(options: &[Traced]) -> Option<Stability> {
        let beta = options[0].value();
        (beta < 1.0).then(|| Stability { stretch: (1.0 + beta) / (1.0 + 2.0 * beta), best_from_condition: f64::INFINITY })
    }
}
