//! Plain gradient descent (Cauchy, 1847): θ ← θ − γg.

use super::{About, Real, Rule, Scale, Stability, Step, Stop, Traced};

pub struct Gd;

impl Rule for Gd {
    const ABOUT: About = About::named("gd", Scale::Gradient);

    #[inline(always)]
    fn update<R: Real>(Step { theta, gradient, rate, next, .. }: Step<R>) -> Result<(), Stop> {
        for ((next, &theta), &g) in next.iter_mut().zip(theta).zip(gradient) {
            *next = theta - rate * g;
        }
        Ok(())
    }

    fn equations(_: &[Traced]) -> Vec<&'static str> {
        vec!["θ = {θ} − {γ}·{g}"]
    }

    fn stability(_: &[Traced]) -> Option<Stability> {
        Some(Stability { stretch: 1.0, best_from_condition: 0.0 })
    }
}
