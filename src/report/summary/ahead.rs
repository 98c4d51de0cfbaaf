//! What a run would do if it went on, as far as that is cheap to find out.

use crate::descent::Stepper;
use crate::real::{Real, distance};

#[derive(Default)]
pub struct Ahead {
    /// The step at which it would converge.
    pub arrival: Option<u64>,
    /// Whether some step would make the full loss worse.
    pub worsens: bool,
    /// Whether it would move a mere thousandth of its rate each step.
    pub stands_still: bool,
}

impl Ahead {
    pub fn of(from: &Stepper) -> Self {
        let (plan, mut stepper, mut ahead) = (from.plan(), from.clone(), Self::default());
        let mut before = from.row().full_loss;
        for _ in 0..(2e6 / plan.step_cost(from.t())).min(1e3) as u64 {
            if stepper.advance().is_err() {
                break;
            }
            let row = stepper.row();
            let worse =
                |(now, before): (f64, f64)| plan.problem.sign() * (now - before) > 1e-9 * before.abs();
            ahead.worsens |= row.full_loss.zip(before).is_some_and(worse);
            let usual_way = plan.tuning(row.t).rate.value() * (row.t - from.t()) as f64;
            ahead.stands_still = distance(row.theta, from.row().theta) <= 1e-3 * usual_way;
            before = row.full_loss.or(before);
            if plan.has_converged(&row) {
                ahead.arrival = Some(row.t);
                break;
            }
        }
        ahead
    }
}
