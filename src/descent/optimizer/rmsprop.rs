//! RMSProp (Tieleman and Hinton, 2012): s ← ρs + (1 − ρ)g², θ ← θ − γg/(√s + ε).

use super::adaptive::{self, EPS, EPS_INSIDE};
use super::{About, Real, Rule, Scale, Step, Stop, Traced};
use crate::setting::{Range, Setting};

pub struct Rmsprop;

impl Rule for Rmsprop {
    const ABOUT: About = About {
        settings: &[EPS.or("1e-8"), EPS_INSIDE, Setting::number("rho", "ρ", Range::BelowOne).or("0.99")],
        state: &["s"],
        ..About::named("rmsprop", Scale::Normalised(0.02))
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let [_, _, rho] = step.options();
        adaptive::update(step, |s, g| rho * s + (R::of(1.0) - rho) * g * g);
        Ok(())
    }

    fn equations(options: &[Traced]) -> Vec<&'static str> {
        vec!["s = {ρ}·{s} + (1 − {ρ})·{g}²", adaptive::equation(options)]
    }
}
