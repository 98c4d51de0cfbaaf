//! AdaGrad (Duchi, Hazan and Singer, 2011): s ← s + g², θ ← θ − γg/(√s + ε).

use super::adaptive::{self, EPS, EPS_INSIDE};
use super::{About, Real, Rule, Scale, Step, Stop, Traced};

pub struct Adagrad;

impl Rule for Adagrad {
    const ABOUT: About = About {
        settings: &[EPS.or("1e-10"), EPS_INSIDE],
        state: &["s"],
        ..About::named("adagrad", Scale::Normalised(0.5))
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        adaptive::update(step, |s, g| s + g * g);
        Ok(())
    }

    fn equations(options: &[Traced]) -> Vec<&'static str> {
        vec!["s = {s} + {g}²", adaptive::equation(options)]
    }
}
