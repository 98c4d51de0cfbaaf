//! What a hidden unit makes of its weighted sum: a = f(z), each f beside its slope.

use crate::named_choices;
use crate::real::{self, Real};

/// A unit whose slope is under this share of its greatest passes next to no gradient.
const SATURATED_SLOPE_SHARE: f64 = 0.05;

named_choices! {
    pub enum Activation {
        Tanh = "tanh",
        Relu = "relu",
        Sigmoid = "sigmoid",
        Linear = "linear",
    }
}

impl Activation {
    /// a = f(z)
    #[inline(always)]
    pub fn value<R: Real>(self, z: R) -> R {
        match self {
            Self::Tanh => {
                let a = real::tanh(z.value());
                z.through(a, self.slope(a))
            }
            Self::Sigmoid => {
                let a = real::sigmoid(z.value());
                z.through(a, self.slope(a))
            }
            Self::Relu => z.relu(),
            Self::Linear => z,
        }
    }

    /// f′(z), from a = f(z). At its kink, relu has the slope 0.
    #[inline(always)]
    pub fn slope<R: Real>(self, a: R) -> R {
        let one = R::of(1.0);
        match self {
            Self::Tanh => one - a * a,
            Self::Sigmoid => a * (one - a),
            Self::Relu => R::of(f64::from(a.value() > 0.0)),
            Self::Linear => one,
        }
    }

    /// [`Activation::slope`] as text, for an output written `a`.
    pub fn slope_formula(self, a: &str) -> String {
        match self {
            Self::Tanh => format!("(1 − {a}²)"),
            Self::Sigmoid => format!("{a}·(1 − {a})"),
            Self::Relu => format!("[{a} > 0]"),
            Self::Linear => "1".to_owned(),
        }
    }

    /// Whether next to no gradient passes through a unit with the output `a`.
    pub fn is_flat_at(self, a: f64) -> bool {
        let greatest = if self == Self::Sigmoid { 0.25 } else { 1.0 };
        self.slope(a) < SATURATED_SLOPE_SHARE * greatest
    }

    /// Replaces each z by its a.
    #[inline(always)]
    pub(super) fn apply<R: Real>(self, sums: &mut [R]) {
        // Each is named as a constant, so that it gets a loop of its own with no branch in it.
        match self {
            Self::Tanh => Self::Tanh.apply_to_each(sums),
            Self::Relu => Self::Relu.apply_to_each(sums),
            Self::Sigmoid => Self::Sigmoid.apply_to_each(sums),
            Self::Linear => {}
        }
    }

    #[inline(always)]
    fn apply_to_each<R: Real>(self, sums: &mut [R]) {
        for z in sums {
            *z = self.value(*z);
        }
    }

    /// Multiplies each ∂ℓ/∂a by its f′(z), which gives δ = ∂ℓ/∂z.
    #[inline(always)]
    pub(super) fn chain<R: Real>(self, slopes: &mut [R], outputs: &[R]) {
        match self {
            Self::Tanh => Self::Tanh.chain_each(slopes, outputs),
            Self::Relu => Self::Relu.chain_each(slopes, outputs),
            Self::Sigmoid => Self::Sigmoid.chain_each(slopes, outputs),
            Self::Linear => {}
        }
    }

    #[inline(always)]
    fn chain_each<R: Real>(self, slopes: &mut [R], outputs: &[R]) {
        for (slope, a) in slopes.iter_mut().zip(outputs) {
            *slope = *slope * self.slope(*a);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slope_is_the_derivative_of_its_activation() {
        for activation in Activation::ALL {
            for z in [-2.0, -0.3, 0.7] {
                let expected = (activation.value(z + 1e-6) - activation.value(z - 1e-6)) / 2e-6;
                assert!((activation.slope(activation.value(z)) - expected).abs() < 1e-8, "{activation:?}");
            }
        }
    }

    #[test]
    fn a_unit_is_flat_far_out_or_where_relu_is_off() {
        let is_flat = |activation: Activation, z: f64| activation.is_flat_at(activation.value(z));
        assert!(
            is_flat(Activation::Tanh, 3.0)
                && is_flat(Activation::Sigmoid, -6.0)
                && is_flat(Activation::Relu, -1.0)
        );
        assert!(
            !is_flat(Activation::Tanh, 1.0)
                && !is_flat(Activation::Sigmoid, 2.0)
                && !is_flat(Activation::Relu, 9.0)
        );
    }
}
