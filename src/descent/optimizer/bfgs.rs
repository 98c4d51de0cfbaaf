//! BFGS.

use super::gd::move_against;
use super::rule::{About, RateScale, Rule, Step};
use crate::descent::{LineSearch, Stop};
use crate::real::{Real, difference, dot};
use crate::setting::SettingValues;

/// Newton's step with an estimate B of H⁻¹, learnt from the last move s and the change y in the gradient
/// (Broyden, Fletcher, Goldfarb and Shanno, 1970). Should rounding leave B pointing uphill, it begins again
/// from (sᵀy/yᵀy)·I.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Bfgs;

impl Rule for Bfgs {
    const ABOUT: About = About {
        matrix: Some("B"),
        line_search: Some(LineSearch::Wolfe),
        ..About::new("bfgs", RateScale::Curvature)
    };

    fn from_settings(_: &dyn SettingValues) -> Self {
        Self
    }

    #[inline(never)]
    fn update<R: Real>(&self, step: Step<R>) -> Result<(), Stop> {
        let Step { theta, gradient, rate, count, state, next, notes, .. } = step;
        let (last_theta, rest) = state.split_at_mut(theta.len());
        let (last_gradient, inverse) = rest.split_at_mut(theta.len());
        if count == 1 {
            set_to_multiple_of_identity(inverse, R::of(1.0));
        } else {
            let s = difference(theta, last_theta);
            let y = difference(gradient, last_gradient);
            notes.record_all("s", &s);
            notes.record_all("y", &y);
            learn(inverse, &s, &y);
            let points_uphill = dot(gradient, &times(inverse, gradient)).value() <= 0.0;
            if points_uphill && dot(&s, &y).value() > 0.0 {
                set_to_multiple_of_identity(inverse, dot(&s, &y) / dot(&y, &y));
            }
        }
        last_theta.copy_from_slice(theta);
        last_gradient.copy_from_slice(gradient);
        let direction = times(inverse, gradient);
        notes.record_all("d", &direction);
        move_against(&direction, rate, theta, next);
        Ok(())
    }

    fn equations(&self) -> Vec<&str> {
        vec!["s = {θ} − {θ⁻}", "y = {g} − {g⁻}", "d = {B}·{g}", "θ = {θ} − {γ}·{d}"]
    }

    fn state_names(&self) -> Vec<&str> {
        vec!["θ⁻", "g⁻"]
    }
}

/// With ρ = 1/(sᵀy), B ← (I − ρsyᵀ)·B·(I − ρysᵀ) + ρssᵀ. Skipped when sᵀy ≤ 0.
fn learn<R: Real>(inverse: &mut [R], s: &[R], y: &[R]) {
    let rho = R::of(1.0) / dot(s, y);
    if !(rho.value() > 0.0 && rho.value().is_finite()) {
        return;
    }
    let by = times(inverse, y);
    let along = rho * (R::of(1.0) + rho * dot(y, &by));
    for (i, row) in inverse.chunks_mut(s.len()).enumerate() {
        for (j, entry) in row.iter_mut().enumerate() {
            *entry = *entry - rho * (s[i] * by[j] + by[i] * s[j]) + along * s[i] * s[j];
        }
    }
}

fn set_to_multiple_of_identity<R: Real>(matrix: &mut [R], factor: R) {
    let size = matrix.len().isqrt();
    for (index, entry) in matrix.iter_mut().enumerate() {
        *entry = if index % (size + 1) == 0 { factor } else { R::of(0.0) };
    }
}

fn times<R: Real>(matrix: &[R], vector: &[R]) -> Vec<R> {
    matrix.chunks(vector.len()).map(|row| dot(row, vector)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::rule::testing::{after_steps, assert_near};
    use super::*;

    #[test]
    fn the_second_step_on_a_parabola_lands_on_its_minimum() {
        // f = 2θ²: the first step goes from 1 to −3.
        assert_near(after_steps(&Bfgs, 1.0, &[4.0, -12.0]), 0.0);
    }

    #[test]
    fn the_estimate_takes_the_change_in_the_gradient_to_the_move() {
        let mut inverse = [1.0, 0.0, 0.0, 1.0];
        learn(&mut inverse, &[1.0, 2.0], &[3.0, 1.0]);
        let moved = times(&inverse, &[3.0, 1.0]);
        assert_near(moved[0], 1.0);
        assert_near(moved[1], 2.0);
    }

    #[test]
    fn nothing_is_learnt_where_the_loss_curves_down() {
        let mut inverse = [1.0];
        learn(&mut inverse, &[1.0], &[-1.0]);
        assert_eq!(inverse, [1.0]);
    }
}
