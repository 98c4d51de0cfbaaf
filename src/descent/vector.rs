//! Arithmetic on points and directions.

use crate::real::Real;

/// a − b
pub fn difference<R: Real>(a: &[R], b: &[R]) -> Vec<R> {
    a.iter().zip(b).map(|(a, b)| *a - *b).collect()
}

/// θ + by·direction
pub fn moved(theta: &[f64], direction: &[f64], by: f64) -> Vec<f64> {
    theta.iter().zip(direction).map(|(at, way)| at + by * way).collect()
}

/// The largest absolute value among the entries.
pub fn max_norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest))
}

pub fn all_finite(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

/// The floats as numbers whose fractions are not known.
pub fn inexact<R: Real>(floats: &[f64]) -> Vec<R> {
    floats.iter().map(|float| R::inexact(*float)).collect()
}
