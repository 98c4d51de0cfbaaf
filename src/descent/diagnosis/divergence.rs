//! Tells a run that diverges from one whose loss merely rose. A bounded loss can climb for a while, and
//! momentum can overshoot, and both come back.

use super::Curvature;
use crate::descent::{Plan, Row, Stepper, Stop};
use crate::real::{difference, dot};
use std::sync::Arc;

/// The work that looking ahead may take, in rough nanoseconds. The screen asks at every frame.
const BUDGET: f64 = 3e5;
const MAX_STEPS_AHEAD: u64 = 200;
/// So many rises in a row, each greater than the last, are taken for divergence.
const RISES: usize = 20;
/// So is a loss that has never fallen and has grown by this factor.
const EXPLOSION: f64 = 1e12;
/// A rate that is just at the limit cycles instead.
const BEYOND_ROUNDING: f64 = 1.0 + 1e-9;

/// `rows` are the latest that know their full loss, newest first, and there are at least two.
pub fn is_under_way(plan: &Arc<Plan>, rows: &[Row]) -> bool {
    let now = &rows[0];
    if is_past_the_exact_limit(plan, now, &rows[1]) {
        return true;
    }
    let signed_loss = |row: &Row| row.full_loss.map(|loss| plan.problem.sign() * loss);
    let mut losses: Vec<f64> = rows.iter().rev().filter_map(signed_loss).collect();
    let steps = MAX_STEPS_AHEAD.min((BUDGET / plan.mean_step_cost(now.t)) as u64);
    if steps > 0 {
        let mut ahead = Stepper::<f64>::resume(plan, now);
        for _ in 0..steps {
            if let Err(stop) = ahead.advance() {
                return stop == Stop::Diverged;
            }
            losses.extend(signed_loss(&ahead.row()));
        }
    }
    has_exploded(&losses) || rises_ever_faster(&losses)
}

/// On a quadratic the curvature along any step is at most λmax, so a rate too high for it is too high.
fn is_past_the_exact_limit(plan: &Plan, now: &Row, before: &Row) -> bool {
    let problem = &plan.problem;
    let tuning = plan.tuning(now.t);
    let has_exact_limit = problem.is_quadratic(&tuning.terms) && Curvature::limits_rate(problem, tuning);
    let is_steady = tuning.schedule.is_none() && tuning.terms == plan.tuning(before.t).terms;
    if !has_exact_limit || !is_steady {
        return false;
    }
    let Some(stability) = tuning.optimizer.stability() else { return false };
    // sᵀHs/sᵀs, where H·s is the change in the gradient.
    let step = difference(now.theta, before.theta);
    let change_in_slope = dot(&step, now.gradient) - dot(&step, before.gradient);
    let curvature = problem.sign() * change_in_slope / dot(&step, &step);
    now.rate * curvature > 2.0 * stability.stretch * BEYOND_ROUNDING
}

fn has_exploded(losses: &[f64]) -> bool {
    let [first, .., last] = losses else { return false };
    *last > EXPLOSION * first.abs() && losses.is_sorted()
}

fn rises_ever_faster(losses: &[f64]) -> bool {
    let Some(latest) = losses.last_chunk::<{ RISES + 1 }>() else { return false };
    let rises: Vec<f64> = latest.windows(2).map(|pair| pair[1] - pair[0]).collect();
    rises[0] > 0.0 && rises.is_sorted_by(|earlier, later| earlier < later)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_that_levels_off_is_no_divergence() {
        let series = |loss: fn(f64) -> f64| (0..30).map(|t| loss(f64::from(t))).collect::<Vec<_>>();
        assert!(rises_ever_faster(&series(|t| 1.01f64.powf(t))));
        assert!(!rises_ever_faster(&series(|t| 1.0 - 0.9f64.powf(t))));
        assert!(!rises_ever_faster(&[1.0, 10.0, 1000.0]));
    }
}
