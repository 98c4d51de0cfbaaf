//! Newton's method.

use super::HESSIAN;
use super::gd::move_against;
use super::rule::{About, RateScale, Rule, Step};
use crate::descent::Stop;
use crate::real::{Real, dot};
use crate::setting::SettingValues;

/// A pivot within this of zero, for each row of the matrix, counts as zero.
const ROUNDING_PER_ROW: f64 = 8.0 * f64::EPSILON;

/// θ ← θ − γH⁻¹g. Undamped, so it heads for any flat point, a maximum or a saddle too.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Newton;

impl Rule for Newton {
    const ABOUT: About = About { needs_hessian: true, ..About::new("newton", RateScale::Curvature) };

    fn from_settings(_: &dyn SettingValues) -> Self {
        Self
    }

    #[inline(never)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        if step.cache.is_empty() {
            let hessian: Vec<R> = (step.hessian)().iter().copied().collect();
            let direction = solve(hessian.clone(), step.gradient.to_vec())?;
            step.cache.extend(hessian);
            step.cache.extend(direction);
        }
        let (hessian, direction) = step.cache.split_at(step.theta.len().pow(2));
        step.notes.record_all(HESSIAN, hessian);
        step.notes.record_all("d", direction);
        move_against(direction, step.rate, step.theta, step.next);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["d = {H}⁻¹·{g}", "θ = {θ} − {γ}·{d}"]
    }
}

/// Gaussian elimination on a matrix that lies row by row. No library's solver can keep the fractions.
fn solve<R: Real>(mut matrix: Vec<R>, mut right: Vec<R>) -> Result<Vec<R>, Stop> {
    let size = right.len();
    if !matrix.iter().all(|entry| entry.value().is_finite()) {
        return Err(Stop::Undefined);
    }
    // Pivots are judged against the size of their own row and column, so that badly scaled features do not
    // pass for a singular matrix.
    let column_scales: Vec<f64> =
        matrix.chunks(size).enumerate().map(|(index, row)| scale_of(row, index)).collect();
    let mut row_scales = column_scales.clone();
    for k in 0..size {
        let weight = |row: usize| matrix[row * size + k].value().abs() / row_scales[row] / column_scales[k];
        let best = (k..size).max_by(|a, b| weight(*a).total_cmp(&weight(*b))).unwrap_or(k);
        if weight(best) <= ROUNDING_PER_ROW * size as f64 {
            return Err(Stop::Singular);
        }
        for column in k..size {
            matrix.swap(k * size + column, best * size + column);
        }
        right.swap(k, best);
        row_scales.swap(k, best);
        let (above, below) = matrix.split_at_mut((k + 1) * size);
        let pivot_row = &above[k * size + k..];
        for (row, index) in below.chunks_mut(size).zip(k + 1..) {
            let factor = row[k] / pivot_row[0];
            for (entry, above) in row[k..].iter_mut().zip(pivot_row) {
                *entry = *entry - factor * *above;
            }
            right[index] = right[index] - factor * right[k];
        }
    }
    for (k, row) in matrix.chunks(size).enumerate().rev() {
        right[k] = (right[k] - dot(&row[k + 1..], &right[k + 1..])) / row[k];
    }
    Ok(right)
}

/// The root of the row's diagonal entry or, if that is zero, of its largest.
fn scale_of<R: Real>(row: &[R], index: usize) -> f64 {
    let diagonal = row[index].value().abs();
    if diagonal != 0.0 {
        return diagonal.sqrt();
    }
    row.iter().fold(f64::MIN_POSITIVE, |largest, entry| largest.max(entry.value().abs())).sqrt()
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;

    #[test]
    fn the_gradient_is_divided_by_the_curvature() {
        // The Hessian of the test is 4.
        assert_near(after_steps(&Newton, 1.0, &[2.0]), 0.5);
    }

    #[test]
    fn a_zero_on_the_diagonal_is_swapped_away() {
        assert_eq!(solve(vec![0.0, 1.0, 1.0, 0.0], vec![2.0, 3.0]), Ok(vec![3.0, 2.0]));
    }

    #[test]
    fn bad_scaling_is_not_singular_but_dependence_is() {
        assert_eq!(solve(vec![1e-30, 0.0, 0.0, 1e30], vec![1e-30, 1e30]), Ok(vec![1.0, 1.0]));
        assert_eq!(solve(vec![1.0, 2.0, 2.0, 4.0], vec![1.0, 1.0]), Err(Stop::Singular));
    }
}
