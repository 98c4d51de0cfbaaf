//! ℓ = −ln softmax(z)[y] = ln Σ eᶻ − z[y], whose slope in z is softmax(z), less 1 at the true class.

use crate::data::class_of;
use crate::real::{self, Real};

/// So many sums of at most 100 terms each have a product that is still a float.
const ROWS_IN_ONE_LOGARITHM: usize = 64;

/// Replaces the outputs, which lie row by row, by the loss's slopes. Returns the summed loss.
#[inline(always)]
pub fn losses<R: Real>(outputs: &mut [R], targets: &[f64]) -> R {
    let classes = outputs.len() / targets.len();
    let one = R::of(1.0);
    let mut total = R::of(0.0);
    // Taking the largest from each changes nothing, and keeps eᶻ from overflowing.
    for (z, y) in outputs.chunks_exact_mut(classes).zip(targets) {
        let largest =
            z.iter().fold(z[0], |largest, z| if z.value() > largest.value() { *z } else { largest });
        for z in z.iter_mut() {
            *z = *z - largest;
        }
        total = total - z[class_of(*y)];
    }
    for z in outputs.iter_mut() {
        let power = real::exp(z.value());
        *z = z.through(power, power);
    }
    let groups =
        outputs.chunks_mut(ROWS_IN_ONE_LOGARITHM * classes).zip(targets.chunks(ROWS_IN_ONE_LOGARITHM));
    for (powers, targets) in groups {
        // Σ ln s = ln Π s. The product is kept less one, so that a tiny loss keeps its digits.
        let mut excess = R::of(0.0);
        for (powers, y) in powers.chunks_exact_mut(classes).zip(targets) {
            let sum = powers.iter().fold(R::of(0.0), |sum, power| sum + *power);
            excess = excess * sum + (sum - one);
            let inverse = one / sum;
            for power in powers.iter_mut() {
                *power = *power * inverse;
            }
            powers[class_of(*y)] = powers[class_of(*y)] - one;
        }
        total = total + excess.through(libm::log1p(excess.value()), 1.0 / (1.0 + excess.value()));
    }
    total
}

/// softmax(z) for one row.
pub fn probabilities(outputs: &[f64]) -> Vec<f64> {
    // The slopes are the probabilities, but at the true class. Each class is read where another is true.
    let slopes_if = |y: f64| {
        let mut slopes = outputs.to_vec();
        losses(&mut slopes, &[y]);
        slopes
    };
    let mut probabilities = slopes_if(0.0);
    probabilities[0] = slopes_if(1.0)[0];
    probabilities
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_outputs_cost_the_logarithm_of_the_number_of_classes() {
        let mut outputs = vec![7.0; 100 * 200];
        let total = losses(&mut outputs, &[3.0; 200]);
        assert!((total - 200.0 * 100f64.ln()).abs() < 1e-10);
        assert_eq!(outputs[2..5], [0.01, -0.99, 0.01]);
    }

    #[test]
    fn huge_outputs_do_not_overflow() {
        let mut outputs = [9e5, -9e5, 9e5, -9e5];
        assert_eq!(losses(&mut outputs, &[0.0, 1.0]), 1.8e6);
        assert_eq!(outputs, [0.0, 0.0, 1.0, -1.0]);
        assert_eq!(probabilities(&[0.0, 0.0]), [0.5, 0.5]);
    }
}
