//! Halves γ until Armijo's condition holds: L(θ′) ≤ L(θ) + c·∇L·(θ′ − θ).

use super::{SearchLine, Stop, TrialPoint};
use crate::real::Real;

/// c, the share of the predicted decrease that is asked for.
const ARMIJO: f64 = 1e-4;
/// Enough to take the rate 1 down to zero.
const MAX_HALVINGS: usize = 1_100;

pub fn search<R: Real>(line: &mut impl SearchLine<R>, mut rate: R) -> Result<R, Stop> {
    let origin = line.origin();
    for _ in 0..MAX_HALVINGS {
        match line.trial(rate) {
            // A rate of zero is no stall: a schedule may ask for no step at all.
            Ok(trial) if trial.theta == origin.theta && rate.value() > 0.0 => return Err(Stop::Stalled),
            Ok(trial) if falls_enough(&origin, &trial) => return Ok(rate),
            Err(Stop::Singular) => return Err(Stop::Singular),
            Ok(_) | Err(_) => rate = rate * R::of(0.5),
        }
    }
    Err(Stop::Stalled)
}

fn falls_enough(origin: &TrialPoint, trial: &TrialPoint) -> bool {
    trial.loss <= origin.loss + ARMIJO * origin.predicted_change(origin, trial).min(0.0)
}
