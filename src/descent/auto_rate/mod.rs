//! A round learning rate that descends: a guess from the curvature, lowered until a short trial agrees.

mod guess;
mod trial;

use super::optimizer::RateScale;
use super::{Plan, Tuning};
use crate::message::number::round_below;

const MIN_GUESS: f64 = 1e-200;
const MAX_GUESS: f64 = 1e100;
/// For when the curvature suggests nothing.
const DEFAULT_GUESS: f64 = 0.1;
const MAX_TRIALS: usize = 45;

/// The rate for `tuning`, whose own rate is ignored, on the problem and from the start of `plan`.
pub fn automatic_rate(plan: &Plan, tuning: &Tuning) -> f64 {
    if tuning.line_search.is_some() {
        return 1.0;
    }
    let guess = match tuning.optimizer.about().scale {
        RateScale::Curvature => return 1.0,
        RateScale::Normalised { default_rate } => guess::for_normalised_steps(plan, tuning, default_rate),
        RateScale::Gradient => guess::from_curvature(plan, tuning),
    };
    let guess = if guess.is_normal() { guess.clamp(MIN_GUESS, MAX_GUESS) } else { DEFAULT_GUESS };
    let first = round_below(guess);
    let mut rate = first;
    for _ in 0..MAX_TRIALS {
        if trial::descends(plan, tuning, rate) {
            return rate;
        }
        rate = next_round_below(rate);
    }
    first
}

fn next_round_below(rate: f64) -> f64 {
    round_below(0.9 * rate)
}

/// Roughly the nanoseconds that choosing the rates of `plan` takes.
pub fn cost_of_automatic_rate(plan: &Plan) -> f64 {
    (plan.problem.curvature_cost() + trial::cost(plan)) * plan.phases.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn rate_for(settings: &str) -> f64 {
        let plan = &scene(settings).plans[0];
        automatic_rate(plan, plan.tuning(0))
    }

    #[test]
    fn a_quadratic_gets_a_round_rate_below_the_inverse_of_its_curvature() {
        // λmax = 8, and 0.9/8 = 0.1125.
        assert_eq!(rate_for("function=x^2+4y^2 start=1,1"), 0.1);
    }

    #[test]
    fn steps_that_find_their_own_length_get_the_rate_one() {
        assert_eq!(rate_for("function=100x^2 optimizer=newton"), 1.0);
        assert_eq!(rate_for("function=100x^2 line-search=wolfe"), 1.0);
    }
}
