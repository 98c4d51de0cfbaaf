//! The heavy ball (Polyak, 1964): v ← βv + g, θ ← θ − γv. Its three usual forms agree, up to the
//! rate's scale, only while the rate is constant.

use super::{About, Real, Rule, Scale, Stability, Step, Stop, Traced};
use crate::setting::{Kind, Range, Scope, Setting};

pub const MOMENTUM: Setting = Setting::number("momentum", "β", Range::NonNegative).or("0.9");
const FORM: Setting = Setting::new("momentum-form", Scope::Hyper, Kind::Choice(Form::names)).or("pytorch");

crate::named_choices! {
    pub enum Form {
        Pytorch = "pytorch",
        Keras = "keras",
        Average = "average",
    }
}

fn form(options: &[Traced]) -> Form {
    Form::ALL[options[1].value() as usize]
}

pub struct Momentum;

impl Rule for Momentum {
    const ABOUT: About = About {
        settings: &[MOMENTUM, FORM],
        state: &["v"],
        carries_momentum: true,
        ..About::named("momentum", Scale::Gradient)
    };

    #[inline(always)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let ([beta], form) = (step.options(), form(step.options));
        let Step { theta, gradient, rate, state, next, .. } = step;
        for (((next, v), &theta), &g) in next.iter_mut().zip(state).zip(theta).zip(gradient) {
            *v = match form {
                Form::Pytorch => beta * *v + g,
                Form::Keras => beta * *v - rate * g,
                Form::Average => beta * *v + (R::of(1.0) - beta) * g,
            };
            *next = if form == Form::Keras { theta + *v } else { theta - rate * *v };
        }
        Ok(())
    }

    fn equations(options: &[Traced]) -> Vec<&'static str> {
        match form(options) {
            Form::Pytorch => vec!["v = {β}·{v} + {g}", "θ = {θ} − {γ}·{v}"],
            Form::Keras => vec!["v = {β}·{v} − {γ}·{g}", "θ = {θ} + {v}"],
            Form::Average => vec!["v = {β}·{v} + (1 − {β})·{g}", "θ = {θ} − {γ}·{v}"],
        }
    }

    fn stability(options: &[Traced]) -> Option<Stability> {
        let beta = options[0].value();
        let share = if form(options) == Form::Average { 1.0 - beta } else { 1.0 };
        // Below this the ball rings, and a wide range of rates all converge at the pace that β sets.
        let best_from_condition = ((1.0 + beta.sqrt()) / (1.0 - beta.sqrt())).powi(2);
        (beta < 1.0).then(|| Stability { stretch: (1.0 + beta) / share, best_from_condition })
    }
}
