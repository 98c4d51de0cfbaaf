//! eˣ and its relatives from polynomials, without branches, so that loops over them vectorise.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

/// (ln(1 + eˣ), 1/(1 + e⁻ˣ)), finite for every finite x.
#[inline(always)]
pub fn softplus_and_sigmoid(x: f64) -> (f64, f64) {
    let small = exp_of_minus_abs(x);
    let linear = if x > 0.0 { x } else { 0.0 };
    let numerator = if x > 0.0 { 1.0 } else { small };
    (linear + ln_1p_of_unit(small), numerator / (1.0 + small))
}

#[inline(always)]
pub fn softplus(x: f64) -> f64 {
    let (softplus, _) = softplus_and_sigmoid(x);
    softplus
}

#[inline(always)]
pub fn sigmoid(x: f64) -> f64 {
    let (_, sigmoid) = softplus_and_sigmoid(x);
    sigmoid
}

/// Σ ln(1 + eˣ) = Σ max(x, 0) + ln Π(1 + e^−|x|), which takes one logarithm for all.
#[inline(always)]
pub fn summed_softplus<const N: usize>(values: &[f64; N]) -> f64 {
    // Each factor is at most 2, so the product of 512 is finite.
    const { assert!(N.is_power_of_two() && N <= 512) };
    let mut linear = [0.0; N];
    let mut excess = [0.0; N];
    for (index, &x) in values.iter().enumerate() {
        linear[index] = if x > 0.0 { x } else { 0.0 };
        excess[index] = exp_of_minus_abs(x);
    }
    // The product is kept less one, so that a tiny loss keeps its digits: (1 + a)(1 + b) − 1 = a + b + ab.
    let mut half = N / 2;
    while half > 0 {
        for index in 0..half {
            let a = excess[index];
            let b = excess[index + half];
            excess[index] = a + b + a * b;
            linear[index] += linear[index + half];
        }
        half /= 2;
    }
    linear[0] + excess[0].ln_1p()
}

/// e^−|x|, or zero where that is no normal float.
#[inline(always)]
fn exp_of_minus_abs(x: f64) -> f64 {
    const MAX_NORMAL_ARGUMENT: f64 = 708.0;
    let ExpFactors { excess, power } = exp_factors(-x.abs(), 0);
    if x.abs() > MAX_NORMAL_ARGUMENT { 0.0 } else { (1.0 + excess) * power }
}

#[inline(always)]
pub fn exp(x: f64) -> f64 {
    /// Beyond this, eˣ is already zero or infinite.
    const MAX_ARGUMENT: f64 = 750.0;
    const TWO_TO_THE_64: f64 = (1u128 << 64) as f64;
    // Near the ends of the range 2ᵏ is no float, although eˣ is; so 2⁶⁴ or its inverse is applied last.
    let shift = if x > 0.0 { -64 } else { 64 };
    let unshift = if x > 0.0 { TWO_TO_THE_64 } else { 1.0 / TWO_TO_THE_64 };
    let ExpFactors { excess, power } = exp_factors(x.clamp(-MAX_ARGUMENT, MAX_ARGUMENT), shift);
    (1.0 + excess) * power * unshift
}

/// (1 − m)/(1 + m) with m = e^(−2|x|) = 2ᵏ·(even + odd)/(even − odd), as one fraction. Near zero that is
/// −odd/even, which keeps its digits.
#[inline(always)]
pub fn tanh(x: f64) -> f64 {
    /// Below this, the result is already 1.
    const MIN_EXPONENT: f64 = -80.0;
    let Reduced { r, power } = reduced((-2.0 * x.abs()).clamp(MIN_EXPONENT, 0.0), 0);
    // The terms of Padé's approximant of eʳ of degree 6.
    let square = r * r;
    let even = ((square + 840.0) * square + 75_600.0) * square + 665_280.0;
    let odd = ((42.0 * square + 10_080.0) * square + 332_640.0) * r;
    let [less, more] = [1.0 - power, 1.0 + power];
    ((less * even - more * odd) / (more * even - less * odd)).copysign(x)
}

/// eˣ·2ˢʰⁱᶠᵗ = (1 + excess)·power
struct ExpFactors {
    /// eʳ − 1
    excess: f64,
    /// 2ᵏ⁺ˢʰⁱᶠᵗ
    power: f64,
}

#[inline(always)]
fn exp_factors(x: f64, shift: i64) -> ExpFactors {
    let Reduced { r, power } = reduced(x, shift);
    ExpFactors { excess: r + r * r * polynomial(&EXP_SERIES, r), power }
}

/// x = k·ln 2 + r, with k whole and |r| ≤ ln 2 / 2.
struct Reduced {
    r: f64,
    /// 2ᵏ⁺ˢʰⁱᶠᵗ
    power: f64,
}

/// `shift` has to leave the power a normal float.
#[inline(always)]
fn reduced(x: f64, shift: i64) -> Reduced {
    /// Adding 1.5·2⁵² rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    /// ln 2 in two parts, the first short enough for k·LN_2_HIGH to be exact.
    const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
    const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + LN_2_ROUNDING_ERROR;
    const LN_2_ROUNDING_ERROR: f64 = 2.319_046_813_846_299_6e-17;
    const EXPONENT_BIAS: i64 = 1023;
    const FRACTION_BITS: u32 = 52;
    let rounded = x * LOG2_E + ROUNDER;
    let k = rounded - ROUNDER;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let biased_exponent = rounded.to_bits().wrapping_add_signed(EXPONENT_BIAS + shift);
    Reduced { r, power: f64::from_bits(biased_exponent << FRACTION_BITS) }
}

/// (eʳ − 1 − r)/r² = 1/2! + r/3! + r²/4! + …
const EXP_SERIES: [f64; 12] = {
    let mut terms = [0.5; 12];
    let mut n = 1;
    while n < terms.len() {
        terms[n] = terms[n - 1] / (n + 2) as f64;
        n += 1;
    }
    terms
};

/// ln(1 + u) = 2·atanh(u/(2 + u)) for 0 ≤ u ≤ 1, with 1 + u halved first when it passes √2.
#[inline(always)]
fn ln_1p_of_unit(u: f64) -> f64 {
    let is_halved = u > SQRT_2 - 1.0;
    let numerator = if is_halved { u - 1.0 } else { u };
    let denominator = if is_halved { u + 3.0 } else { u + 2.0 };
    let offset = if is_halved { LN_2 } else { 0.0 };
    let s = numerator / denominator;
    offset + s * polynomial(&ATANH_SERIES, s * s)
}

/// 2·atanh(s)/s = 2 + 2s²/3 + 2s⁴/5 + …
const ATANH_SERIES: [f64; 10] = {
    let mut terms = [0.0; 10];
    let mut n = 0;
    while n < terms.len() {
        terms[n] = 2.0 / (2 * n + 1) as f64;
        n += 1;
    }
    terms
};

/// Horner's rule on the even and the odd terms apart, so that the processor can work on both at once.
#[inline(always)]
fn polynomial<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let mut even = terms[N - 2];
    let mut odd = terms[N - 1];
    for pair in (0..N / 2 - 1).rev() {
        even = even * square + terms[2 * pair];
        odd = odd * square + terms[2 * pair + 1];
    }
    even + odd * x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library_to_the_last_digits() {
        for step in -70_000..70_000 {
            let x = f64::from(step) * 0.01003;
            let (softplus, sigmoid) = softplus_and_sigmoid(x);
            assert!((softplus / (x.max(0.0) + (-x.abs()).exp().ln_1p()) - 1.0).abs() < 2e-15, "{x}");
            assert!((sigmoid * (1.0 + (-x).exp()) - 1.0).abs() < 2e-15, "{x}");
            assert!((exp(x) / x.exp() - 1.0).abs() < 3e-16, "{x}");
            for x in [x, 1e-3 * x, 1e-200 * x] {
                assert!((tanh(x) - x.tanh()).abs() <= 7e-16 * x.tanh().abs(), "{x}");
            }
        }
    }

    #[test]
    fn a_sum_by_one_logarithm_agrees_with_the_sum_of_its_terms() {
        for centre in [-800.0, -300.0, -40.0, -1.0, 0.0, 3.0, 1e300] {
            let values: [f64; 32] = std::array::from_fn(|index| centre + 0.1 * index as f64);
            let expected: f64 = values.iter().map(|x| softplus(*x)).sum();
            assert!((summed_softplus(&values) - expected).abs() <= 4e-15 * expected, "{centre}");
        }
        assert!(summed_softplus(&[0.0, f64::NAN]).is_nan());
    }

    #[test]
    fn the_ends_of_the_range_and_nan_come_out_right() {
        assert_eq!(softplus_and_sigmoid(1e300), (1e300, 1.0));
        assert_eq!(softplus_and_sigmoid(f64::NEG_INFINITY), (0.0, 0.0));
        assert_eq!(softplus_and_sigmoid(0.0), (LN_2, 0.5));
        assert!([softplus(f64::NAN), exp(f64::NAN), tanh(f64::NAN)].iter().all(|x| x.is_nan()));
        for x in [0.0, 709.78, 709.79, 1e300, f64::INFINITY, -740.0, -745.1, -745.2, f64::NEG_INFINITY] {
            assert_eq!((exp(x), tanh(x)), (x.exp(), x.tanh()), "{x}");
        }
    }
}
