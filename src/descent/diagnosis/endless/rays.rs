//! Looks along straight lines for a loss with no floor.

use crate::descent::diagnosis::terrain::Terrain;
use crate::descent::{DIVERGED, Plan};
use crate::objective::Terms;
use crate::real::{difference, dot, length, max_norm, values};

/// The first point on a ray is this share of ‖θ‖ away, or of 1 if that is more.
const FIRST_REACH: f64 = 1e-3;
/// Each point is so many times as far as the last.
const LEAP: f64 = 16.0;
/// So many points reach past [`DIVERGED`].
const POINTS_ON_RAY: usize = 88;
const MAX_AXES: usize = 12;
/// The way travelled, straight downhill, and the least curved direction.
const RAYS_BESIDE_AXES: usize = 3;

/// The work that [`is_unbounded`] takes at most.
pub fn cost_of_rays(plan: &Plan) -> f64 {
    let rays_from_a_point = RAYS_BESIDE_AXES + plan.problem.size().min(MAX_AXES);
    (2 * rays_from_a_point * POINTS_ON_RAY) as f64 * plan.problem.cost() + plan.problem.curvature_cost()
}

/// Whether the loss falls without bound along some straight line from `theta` or from the start.
pub fn is_unbounded(plan: &Plan, terms: &Terms, theta: &[f64]) -> bool {
    let mut terrain = Terrain::new(&plan.problem, terms);
    let start = values(&plan.start);
    let travelled = difference(theta, &start);
    for from in [theta, &start] {
        for ray in likely_rays(&mut terrain, from, &travelled) {
            if falls_for_ever(&mut terrain, from, &ray) {
                return true;
            }
        }
    }
    false
}

fn likely_rays(terrain: &mut Terrain, from: &[f64], travelled: &[f64]) -> Vec<Vec<f64>> {
    let (_, gradient) = terrain.loss_and_gradient(from);
    let downhill: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
    let mut rays = vec![travelled.to_vec(), downhill.clone()];
    rays.extend(least_curved(terrain, from, &downhill));
    for (axis, slope) in downhill.iter().enumerate().take(MAX_AXES) {
        let mut ray = vec![0.0; from.len()];
        ray[axis] = *slope;
        rays.push(ray);
    }
    rays
}

/// The direction of the lowest curvature, turned downhill, and rounded so that (1, −1) is just that.
fn least_curved(terrain: &mut Terrain, theta: &[f64], downhill: &[f64]) -> Option<Vec<f64>> {
    const TEN_DECIMALS: f64 = 1e10;
    let eigen = terrain.hessian(theta)?.symmetric_eigen();
    let (lowest, _) = eigen.eigenvalues.argmin();
    let direction = eigen.eigenvectors.column(lowest);
    let turn = if dot(direction.as_slice(), downhill) < 0.0 { -1.0 } else { 1.0 };
    let largest = direction.amax();
    Some(
        direction
            .iter()
            .map(|entry| (TEN_DECIMALS * turn * entry / largest).round() / TEN_DECIMALS)
            .collect(),
    )
}

fn falls_for_ever(terrain: &mut Terrain, from: &[f64], ray: &[f64]) -> bool {
    const NEARLY_ALL: f64 = 0.999;
    let largest = max_norm(ray);
    if !largest.is_normal() {
        return false;
    }
    let mut reach = FIRST_REACH * length(from).max(1.0);
    let mut loss = terrain.loss(from);
    let mut earlier_fall = 0.0;
    let mut last_fall = 0.0;
    while reach < DIVERGED {
        let mut there: Vec<f64> =
            from.iter().zip(ray).map(|(at, way)| at + reach * (way / largest)).collect();
        let Some(next) = terrain.loss_after_projection(&mut there) else { return false };
        if next.is_nan() || next > loss {
            return false;
        }
        if next < -DIVERGED {
            return true;
        }
        earlier_fall = last_fall;
        last_fall = loss - next;
        loss = next;
        reach *= LEAP;
    }
    // −ln x is still far from −1e100, but falls as much with each leap as with the last.
    earlier_fall > 0.0 && last_fall >= NEARLY_ALL * earlier_fall
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn has_no_floor(function: &str) -> bool {
        let plan = &scene(&format!("function={function} start=1")).plans[0];
        is_unbounded(plan, &plan.tuning(0).terms, &[2.0])
    }

    #[test]
    fn a_slow_fall_is_unbounded_unless_it_levels_off() {
        assert!(has_no_floor("-ln(x)"));
        assert!(!has_no_floor("1/(1+x^2)"));
        assert!(!has_no_floor("(x-5)^2"));
    }
}
