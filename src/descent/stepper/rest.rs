//! When a stepper has cause to test whether it has come to rest.

use super::Stepper;
use crate::descent::{SMALL_GRADIENT, Stop, Watch, diagnosis};
use crate::real::{Real, dot, values};

// These are the squares of shares, so that no root is taken at every step.
/// A step of 1e-8 of θ.
const SHORT_STEP: f64 = 1e-16;
/// A step of 1e-13 of θ.
const SHORT_STEP_WITH_MOMENTUM: f64 = 1e-26;
/// A gain of 1e-15 of the loss.
const SMALL_GAIN: f64 = 1e-30;

impl<R: Real> Stepper<R> {
    /// Whether the run is at rest on this row, tested now if there is any cause to. A row in the middle
    /// of an epoch goes by `full_slope`.
    pub fn is_at_rest(&self, full_slope: f64) -> bool {
        let slope = self.residual().unwrap_or(full_slope);
        (slope <= SMALL_GRADIENT || self.barely_moves()) && self.test_for_rest()
    }

    /// Brings this row's [`Watch`] up to date.
    #[inline(always)]
    pub(super) fn look_for_rest(&mut self) {
        let Some(residual) = self.residual() else { return };
        let is_small = residual <= SMALL_GRADIENT;
        if !is_small && !self.barely_moves() {
            self.here.watch = Watch::default();
            return;
        }
        if self.proposal.is_ok() && self.here.watch.stands(self.here.t, is_small) {
            return;
        }
        self.here.watch = Watch {
            at_rest: self.test_for_rest(),
            was_gradient_small: is_small,
            until: Watch::expiry(&self.plan, self.here.t),
        };
    }

    /// Whether the next step changes so little that rounding may be all that keeps the gradient up.
    #[inline(always)]
    fn barely_moves(&self) -> bool {
        if let Err(stop) = self.proposal {
            return stop == Stop::Stalled;
        }
        let here = &*self.here;
        let theta_squared = dot(&here.theta, &here.theta).value();
        let gradient_squared = dot(&here.gradient, &here.gradient).value();
        let moves = here.theta.iter().zip(&self.next.theta).map(|(from, to)| to.value() - from.value());
        let step_squared: f64 = moves.map(|moved| moved.powi(2)).sum();
        // Momentum can carry a run through the very minimum, where the gradient says nothing of its speed.
        if self.tuning().optimizer.about().carries_momentum {
            return step_squared <= SHORT_STEP_WITH_MOMENTUM * theta_squared;
        }
        step_squared <= SHORT_STEP * theta_squared
            || step_squared * gradient_squared <= SMALL_GAIN * here.loss.value().powi(2)
    }

    #[cold]
    fn test_for_rest(&self) -> bool {
        let has_stalled = self.proposal == Err(Stop::Stalled);
        diagnosis::is_at_rest(&self.plan, &self.tuning().terms, &values(&self.here.theta), has_stalled)
    }
}
