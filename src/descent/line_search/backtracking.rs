//! Halves γ until Armijo's condition holds: L(θ′) ≤ L(θ) + c·∇L·(θ′ − θ).

use super::{Line, Stop};
use crate::real::Real;

/// c, the share of the promised decrease that is asked for.
const ARMIJO: f64 = 1e-4;

pub fn search<R: Real>(line: &mut impl Line<R>, mut rate: R) -> Result<R, Stop> {
    let origin = line.origin();
    for _ in 0..1_100 {
        match line.trial(rate) {
            // A schedule may ask for no step at all.
            Ok(trial) if trial.theta == origin.theta && rate.value() > 0.0 => break,
            Ok(trial) if trial.loss <= origin.loss + ARMIJO * origin.promise(&origin, &trial).min(0.0) => {
                return Ok(rate);
            }
            Err(Stop::Singular) => return Err(Stop::Singular),
            _ => rate = rate * R::of(0.5),
        }
    }
    Err(Stop::Stalled)
}
