//! BFGS (Broyden, Fletcher, Goldfarb and Shanno, 1970): Newton's step with an estimate B of H⁻¹, learnt
//! from the last move s and the change y in the gradient. With ρ = 1/(sᵀy),
//! B ← (I − ρsyᵀ)·B·(I − ρysᵀ) + ρssᵀ, skipped when sᵀy ≤ 0. Should rounding leave B pointing uphill,
//! it begins again from (sᵀy/yᵀy)·I.

use super::{About, LineSearch, Real, Rule, Scale, Step, Stop, Traced, gd::Gd};
use crate::real::dot;

pub struct Bfgs;

impl Rule for Bfgs {
    const ABOUT: About = About {
        state: &["θ⁻", "g⁻"],
        matrix: Some("B"),
        line_search: Some(LineSearch::Wolfe),
        ..About::named("bfgs", Scale::Curvature)
    };

    #[inline(never)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let size = step.theta.len();
        let (previous, inverse) = step.state.split_at_mut(2 * size);
        let now = [step.theta, step.gradient].concat();
        if step.count == 1 {
            set_to_multiple_of_identity(inverse, R::of(1.0));
        } else {
            let changes: Vec<R> = now.iter().zip(&*previous).map(|(now, before)| *now - *before).collect();
            let (s, y) = changes.split_at(size);
            step.notes.record_all("s", s);
            step.notes.record_all("y", y);
            learn(inverse, s, y);
            if dot(step.gradient, &times(inverse, step.gradient)).value() <= 0.0 && dot(s, y).value() > 0.0 {
                set_to_multiple_of_identity(inverse, dot(s, y) / dot(y, y));
            }
        }
        previous.copy_from_slice(&now);
        let direction = times(inverse, step.gradient);
        step.notes.record_all("d", &direction);
        Gd::update(Step { gradient: &direction, state: &mut [], hessian: &mut || unreachable!(), ..step })
    }

    fn equations(_: &[Traced]) -> Vec<&'static str> {
        vec!["s = {θ} − {θ⁻}", "y = {g} − {g⁻}", "d = {B}·{g}", "θ = {θ} − {γ}·{d}"]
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
