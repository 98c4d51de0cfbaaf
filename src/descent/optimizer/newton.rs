//! Newton's method: θ ← θ − γH⁻¹g. Undamped, so it heads for any flat point, a maximum or a saddle too.

use super::{About, Notes, Real, Rule, Scale, Step, Stop, Traced, gd::Gd};

pub struct Newton;

impl Rule for Newton {
    const ABOUT: About = About::named("newton", Scale::Curvature);

    #[inline(never)]
    fn update<R: Real>(step: Step<R>) -> Result<(), Stop> {
        let squared = step.theta.len().pow(2);
        if step.memo.is_empty() {
            let hessian: Vec<R> = (step.hessian)().into_iter().collect();
            let direction = solve(hessian.clone(), step.gradient.to_vec())?;
            *step.memo = [hessian, direction].concat();
        }
        let (hessian, direction) = step.memo.split_at(squared);
        step.notes.record_all(Notes::<R>::HESSIAN, hessian);
        step.notes.record_all("d", direction);
        Gd::update(Step { gradient: direction, memo: &mut Vec::new(), hessian: &mut || unreachable!(), ..step })
    }

    fn equations(_: &[Traced]) -> Vec<&'static str> {
        vec!["d = {H}⁻¹·{g}", "θ = {θ} − {γ}·{d}"]
    }
}

/// Gaussian elimination, in whatever numbers the step uses. Pivots are judged against the size of
/// their own row and column, so badly scaled features do not pass for a singular matrix.
fn solve<R: Real>(mut matrix: Vec<R>, mut right: Vec<R>) -> Result<Vec<R>, Stop> {
    let size = right.len();
    if !matrix.iter().all(|entry| entry.value().is_finite()) {
        return Err(Stop::Undefined);
    }
    let scale = |(index, row): (usize, &[R])| match row[index].value().abs() {
        0.0 => row.iter().fold(f64::MIN_POSITIVE, |most, entry| most.max(entry.value().abs())).sqrt(),
        diagonal => diagonal.sqrt(),
    };
    let columns: Vec<f64> = matrix.chunks(size).enumerate().map(scale).collect();
    let mut rows = columns.clone();
    for k in 0..size {
        let weight = |row: usize| matrix[row * size + k].value().abs() / rows[row] / columns[k];
        let best = (k..size).max_by(|a, b| weight(*a).total_cmp(&weight(*b))).unwrap_or(k);
        if weight(best) <= 8.0 * f64::EPSILON * size as f64 {
            return Err(Stop::Singular);
        }
        (k..size).for_each(|column| matrix.swap(k * size + column, best * size + column));
        right.swap(k, best);
        rows.swap(k, best);
        let (above, below) = matrix.split_at_mut((k + 1) * size);
        let pivot = &above[k * size + k..];
        for (row, index) in below.chunks_mut(size).zip(k + 1..) {
            let factor = row[k] / pivot[0];
            row[k..].iter_mut().zip(pivot).for_each(|(entry, above)| *entry = *entry - factor * *above);
            right[index] = right[index] - factor * right[k];
        }
    }
    for (k, row) in matrix.chunks(size).enumerate().rev() {
        right[k] = (right[k] - crate::real::dot(&row[k + 1..], &right[k + 1..])) / row[k];
    }
    Ok(right)
}
