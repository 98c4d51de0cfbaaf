//! Looks out for the row at which a run comes to rest. The test for that takes a Hessian, so it is made
//! only when the step gives cause, and not again for a while.

use super::Plan;

/// A gradient up to this long counts as small.
pub const SMALL_GRADIENT: f64 = 1e-6;

/// The latest test for rest. It travels from row to row, so that a resumed run tests the same rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watch {
    pub at_rest: bool,
    /// Whether the gradient was small then.
    small: bool,
    /// The step until which the result stands.
    until: u64,
}

impl Watch {
    pub(super) fn tested(plan: &Plan, t: u64, small: bool, at_rest: bool) -> Self {
        // Tests are spaced to take a small share of the time. One of a few microseconds is as good as free.
        let steps_to_pay = 10.0 * plan.problem.curvature_cost() / (plan.usual_step_cost(t) + 1e5);
        Self { at_rest, small, until: t + t / 16 + steps_to_pay as u64 }
    }

    /// Whether the result can be kept at step `t`. The first small gradient is always tested.
    pub(super) fn stands(self, t: u64, small: bool) -> bool {
        t <= self.until && self.small == small && self != Self::default()
    }

    /// As one of a row's stored numbers.
    pub(super) fn packed(self) -> f64 {
        (self.until << 2 | u64::from(self.small) << 1 | u64::from(self.at_rest)) as f64
    }

    #[inline(always)]
    pub(super) fn unpacked(number: f64) -> Self {
        let bits = number as u64;
        Self { at_rest: bits & 1 != 0, small: bits & 2 != 0, until: bits >> 2 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_survives_being_stored() {
        let watch = Watch { at_rest: false, small: true, until: 10_000_001 };
        assert_eq!(Watch::unpacked(watch.packed()), watch);
    }

    #[test]
    fn a_gradient_that_has_just_become_small_is_tested_at_once() {
        let watch = Watch { at_rest: false, small: false, until: 50 };
        assert!(watch.stands(40, false));
        assert!(!watch.stands(40, true));
        assert!(!watch.stands(51, false));
    }
}
