//! Looks out for the row at which a run comes to rest. The test for that takes a Hessian, so it is made
//! only when the step gives cause, and not again for a while.

use super::Plan;

/// A gradient up to this long counts as small.
pub const SMALL_GRADIENT: f64 = 1e-6;

/// The steps between two tests cost so many times as much as a test.
const STEPPING_PER_TESTING: f64 = 10.0;
/// In nanoseconds. It is added to a step's cost, since a test of a few microseconds is as good as free.
const FREE_WORK: f64 = 1e5;
/// A test also stands for one part in so many of the steps taken.
const PARTS_OF_THE_RUN: u64 = 16;

const AT_REST_BIT: u64 = 0b01;
const SMALL_GRADIENT_BIT: u64 = 0b10;
const FLAG_BITS: u32 = 2;

/// The latest test for rest. It travels from row to row, so that a resumed run tests the same rows.
/// The default stands for no test.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watch {
    pub at_rest: bool,
    pub(super) was_gradient_small: bool,
    /// The step until which the result stands.
    pub(super) until: u64,
}

impl Watch {
    /// The step until which a test at step `t` stands.
    pub(super) fn expiry(plan: &Plan, t: u64) -> u64 {
        let steps_to_pay =
            STEPPING_PER_TESTING * plan.problem.curvature_cost() / (plan.mean_step_cost(t) + FREE_WORK);
        t + t / PARTS_OF_THE_RUN + steps_to_pay as u64
    }

    /// Whether the result can be kept at step `t`. The first small gradient is always tested.
    pub(super) fn stands(self, t: u64, is_gradient_small: bool) -> bool {
        t <= self.until && self.was_gradient_small == is_gradient_small && self != Self::default()
    }

    /// As one of a row's stored numbers.
    pub(super) fn packed(self) -> f64 {
        let mut bits = self.until << FLAG_BITS;
        if self.at_rest {
            bits |= AT_REST_BIT;
        }
        if self.was_gradient_small {
            bits |= SMALL_GRADIENT_BIT;
        }
        bits as f64
    }

    #[inline(always)]
    pub(super) fn unpacked(number: f64) -> Self {
        let bits = number as u64;
        Self {
            at_rest: bits & AT_REST_BIT != 0,
            was_gradient_small: bits & SMALL_GRADIENT_BIT != 0,
            until: bits >> FLAG_BITS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_survives_being_stored() {
        let watch = Watch { at_rest: false, was_gradient_small: true, until: 10_000_001 };
        assert_eq!(Watch::unpacked(watch.packed()), watch);
    }

    #[test]
    fn a_gradient_that_has_just_become_small_is_tested_at_once() {
        let watch = Watch { at_rest: false, was_gradient_small: false, until: 50 };
        assert!(watch.stands(40, false));
        assert!(!watch.stands(40, true));
        assert!(!watch.stands(51, false));
    }
}
