//! Slices of numbers as vectors.

use super::Real;

pub fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    a.iter().zip(b).fold(R::of(0.0), |sum, (a, b)| sum + *a * *b)
}

/// The Euclidean norm.
pub fn length<R: Real>(vector: &[R]) -> f64 {
    vector.iter().map(|x| x.value() * x.value()).sum::<f64>().sqrt()
}

pub fn distance<R: Real>(a: &[R], b: &[R]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a.value() - b.value()).powi(2)).sum::<f64>().sqrt()
}

/// The plain floats.
pub fn values<R: Real>(vector: &[R]) -> Vec<f64> {
    vector.iter().map(|x| x.value()).collect()
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_product_sums_the_products() {
        assert_eq!(dot(&[1.0, 2.0], &[3.0, -4.0]), -5.0);
    }

    #[test]
    fn lengths_and_distances_are_euclidean() {
        assert_eq!(length(&[3.0, -4.0]), 5.0);
        assert_eq!(distance(&[1.0, 1.0], &[6.0, 13.0]), 13.0);
    }
}
