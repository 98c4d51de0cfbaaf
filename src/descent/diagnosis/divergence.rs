//! Tells a run that diverges from one whose loss merely rose. A bounded loss can climb for a while, and
//! momentum can overshoot, and both come back.

use crate::descent::{Plan, Row, Stepper, Stop};
use crate::real::dot;
use std::sync::Arc;

/// The work that looking ahead may take, in rough nanoseconds. The screen asks at every frame.
const BUDGET: f64 = 3e5;
const MAX_STEPS_AHEAD: u64 = 200;
/// So many rises in a row, each greater than the last, are taken for divergence.
const RISES: usize = 20;

/// `rows` are the latest that know their full loss, newest first, and there are at least two.
pub fn is_under_way(plan: &Arc<Plan>, rows: &[Row]) -> bool {
    if is_past_the_exact_limit(plan, &rows[0], &rows[1]) {
        return true;
    }
    let sign = plan.problem.sign();
    let mut losses: Vec<f64> = rows.iter().rev().filter_map(|row| Some(sign * row.full_loss?)).collect();
    let steps = MAX_STEPS_AHEAD.min((BUDGET / plan.usual_step_cost(rows[0].t)) as u64);
    if steps > 0 {
        let mut ahead = Stepper::<f64>::resume(plan, &rows[0]);
        for _ in 0..steps {
            if let Err(stop) = ahead.advance() {
                return stop == Stop::Diverged;
            }
            losses.extend(ahead.row().full_loss.map(|loss| sign * loss));
        }
    }
    let has_exploded = losses.last().is_some_and(|last| *last > 1e12 * losses[0].abs() && losses.is_sorted());
    has_exploded || rises_ever_faster(&losses)
}

/// On a quadratic the curvature along any step is at most λmax, so a rate too high for it is too high.
fn is_past_the_exact_limit(plan: &Plan, now: &Row, before: &Row) -> bool {
    let tuning = plan.tuning(now.t);
    let is_fixed = tuning.schedule.is_none() && plan.problem.is_quadratic(&tuning.terms);
    if !(is_fixed
        && super::Curvature::limits_rate(&plan.problem, tuning)
        && tuning.terms == plan.tuning(before.t).terms)
    {
        return false;
    }
    let step: Vec<f64> = now.theta.iter().zip(before.theta).map(|(now, before)| now - before).collect();
    let curvature =
        plan.problem.sign() * (dot(&step, now.gradient) - dot(&step, before.gradient)) / dot(&step, &step);
    let stability = tuning.optimizer.stability();
    stability.is_some_and(|stability| now.rate * curvature > 2.0 * stability.stretch * (1.0 + 1e-9))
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
