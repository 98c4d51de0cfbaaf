//! The term λ‖w‖₁, which has a kink wherever a weight is zero.

use super::{Problem, Terms};
use crate::real::Real;

impl Problem {
    /// λ‖w‖₁, negated when climbing. Adds λ·sign(w) to `gradient`, unless that is empty.
    pub fn l1_term<R: Real>(&self, terms: &Terms, theta: &[R], gradient: &mut [R]) -> R {
        let l1 = R::of(self.sign()) * R::from_traced(terms.l1);
        let mut sum = R::of(0.0);
        for weight in self.weights() {
            sum = sum + theta[weight].abs();
            if let Some(slope) = gradient.get_mut(weight) {
                *slope = *slope + l1 * theta[weight].sign();
            }
        }
        l1 * sum
    }

    /// At a zero weight the term has any slope from −λ to λ. This takes the one that leaves `gradient`, which
    /// includes λ·sign(w), the shortest. The result is zero at a minimum.
    pub fn shorten_at_zeros<R: Real>(&self, terms: &Terms, theta: &[R], gradient: &mut [R]) {
        for weight in self.weights().filter(|weight| theta[*weight].value() == 0.0) {
            gradient[weight] = shrunk(gradient[weight], R::from_traced(terms.l1));
        }
    }

    /// The weights that are exactly zero.
    pub fn zero_weights(&self, theta: &[f64]) -> Vec<usize> {
        self.weights().filter(|weight| theta[*weight] == 0.0).collect()
    }
}

/// `value` moved `by` toward zero, where it stops.
#[inline(always)]
pub fn shrunk<R: Real>(value: R, by: R) -> R {
    if value.abs().value() <= by.value() { R::of(0.0) } else { value - value.sign() * by }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn shrinking_stops_at_zero() {
        assert_eq!([3.0, -3.0, 0.5, -1.0].map(|value| shrunk(value, 1.0)), [2.0, -2.0, 0.0, 0.0]);
    }

    #[test]
    fn no_bias_is_charged() {
        let scene = scene("points=1,1;2,3 hidden=1 l1=0.5");
        let mut gradient = [0.0; 4];
        let term = scene.problem_of(0).l1_term(
            &scene.plans[0].tuning(0).terms,
            &[-2.0, 9.0, 4.0, 9.0],
            &mut gradient,
        );
        assert_eq!((term, gradient), (3.0, [-0.5, 0.0, 0.5, 0.0]));
    }
}
