//! Judges whether a remedy did better than the run that it mends.

use super::evidence::Evidence;
use super::trial::TrialOutcome;
use super::{Case, Cause};
use crate::descent::Stop;

/// A remedy that does not converge must better the loss by this share of it.
const MIN_RELATIVE_GAIN: f64 = 0.01;
/// A run that has come to rest is not bettered by less than this share of what it has gained itself.
const MIN_SHARE_OF_OWN_GAIN: f64 = 1e-6;
/// Two losses that differ by no more than this share count as the same.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// What a remedy has to beat.
pub struct Baseline {
    /// Signed so that lower is better. For a run that ended worse than it began, the loss at its start.
    signed_loss: f64,
    /// Where no minimum exists, a lower loss is no progress.
    needs_a_minimum: bool,
    has_failed: bool,
    min_gain: f64,
}

impl Baseline {
    pub fn of(case: &Case, evidence: &Evidence) -> Self {
        let findings = case.findings;
        let sign = findings.plan.problem.sign();
        let first_loss = case.loss_at_the_start();
        let own_gain = (first_loss - findings.loss).abs();
        Self {
            signed_loss: (sign * findings.loss).min(sign * first_loss),
            needs_a_minimum: evidence.has_no_minimum(),
            has_failed: matches!(findings.stop, Some(Stop::Diverged | Stop::Undefined)),
            min_gain: if findings.has_converged { MIN_SHARE_OF_OWN_GAIN * own_gain } else { 0.0 },
        }
    }

    pub fn is_beaten_by(&self, outcome: &TrialOutcome, cause: Cause) -> bool {
        let gain = self.signed_loss - outcome.signed_loss;
        let size = self.signed_loss.abs().max(outcome.signed_loss.abs());
        if outcome.converged_at.is_none() {
            let is_comparable = !self.needs_a_minimum && !outcome.has_other_loss;
            return is_comparable && gain > self.min_gain.max(MIN_RELATIVE_GAIN * size);
        }
        // Having a minimum at all is worth a higher loss.
        let had_no_minimum = self.has_failed || cause == Cause::Separable;
        let stops_at_the_same_loss = outcome.has_met_tol && gain >= -RELATIVE_TOLERANCE * size;
        had_no_minimum || gain > 0.0 || stops_at_the_same_loss
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AT_100: Baseline =
        Baseline { signed_loss: 100.0, needs_a_minimum: false, has_failed: false, min_gain: 0.0 };

    fn unconverged(signed_loss: f64) -> TrialOutcome {
        TrialOutcome {
            steps: 9,
            converged_at: None,
            signed_loss,
            holdout_loss: None,
            has_met_tol: false,
            has_other_loss: false,
        }
    }

    #[test]
    fn without_converging_a_remedy_must_gain_a_hundredth() {
        assert!(AT_100.is_beaten_by(&unconverged(98.9), Cause::RateLow));
        assert!(!AT_100.is_beaten_by(&unconverged(99.1), Cause::RateLow));
    }

    #[test]
    fn a_lower_loss_is_no_progress_where_there_is_no_minimum() {
        let unbounded = Baseline { needs_a_minimum: true, ..AT_100 };
        assert!(!unbounded.is_beaten_by(&unconverged(-1e9), Cause::RateLow));
    }

    #[test]
    fn a_higher_minimum_helps_only_a_run_that_had_none() {
        let higher = TrialOutcome { converged_at: Some(9), ..unconverged(200.0) };
        assert!(AT_100.is_beaten_by(&higher, Cause::Separable));
        assert!(!AT_100.is_beaten_by(&higher, Cause::RateLow));
    }
}
