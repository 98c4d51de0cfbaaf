//! AdamW (Loshchilov and Hutter, 2019): Adam, with θ shrunk by 1 − γλ apart from the gradient.

use super::adam::{self, Adam, BETA1, BETA2};
use super::{About, Real, Rule, Step, Stop, Traced, adaptive::EPS};
use crate::setting::{Range, Setting};

pub struct Adamw;

impl Rule for Adamw {
    const ABOUT: About = About {
        name: "adamw",
        settings: &[BETA1, BETA2, EPS.or("1e-8"), Setting::number("weight-decay", "λ", Range::NonNegative).or("0.01")],
        ..Adam::ABOUT
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let [_, _, _, decay] = step.options();
        let kept = R::of(1.0) - step.rate * decay;
        adam::update_from(step, |theta| kept * theta);
        Ok(())
    }

    fn equations(options: &[Traced]) -> Vec<&'static str> {
        [&Adam::equations(options)[..4], &["θ = (1 − {γ}·{λ})·{θ} − {γ}·{m̂}/(√{v̂} + {ε})"]].concat()
    }
}
