//! A locally nearest feasible point, by sequential quadratic programming on ½‖x − target‖².
//!
//! Each round takes the constraints as linear and the Lagrangian as quadratic, solves that problem, and
//! goes as far towards its answer as helps.

use super::linearised::{LinearConstraints, tangents};
use super::subproblem::{self, ConstrainedStep};
use crate::matrix::symmetric_view_mut;
use crate::objective::Evaluator;
use crate::random::{self, Purpose};
use crate::real::{Real, all_finite, values};
use nalgebra::{DMatrix, DVector};

const MAX_ROUNDS: usize = 300;
const MAX_HALVINGS: i32 = 40;

/// Nudged starts reach 10⁻² to 10² times the target's size, with a few at each power of ten.
const NUDGE_POWERS: [i32; 5] = [-2, -1, 0, 1, 2];
const NUDGES_PER_POWER: usize = 8;

// These are shares of the size of the points, which is taken to be at least `MIN_SIZE`.
const MIN_SIZE: f64 = 1e-8;
const LAST_STEP: f64 = 1e-11;
const TINY_STEP: f64 = 1e-5;
const VIOLATION_OF_ROUNDING: f64 = 1e-14;
const MAX_VIOLATION: f64 = 1e-10;

/// The price of a violation, in largest multipliers. Any price above one makes the answer a minimum.
const PRICE: f64 = 2.0;
/// The share of its distance from the target by which a point is moved off a false answer.
const ESCAPE: f64 = 0.1;

/// Moves `theta` to a locally nearest feasible point. `known` is a feasible point to fall back on.
/// None if no feasible point is found, and then `theta` stays.
#[inline(never)]
pub fn project<R: Real>(evaluator: &mut Evaluator<R>, theta: &mut [R], known: Option<&[R]>) -> Option<()> {
    let target = DVector::from(values(theta));
    let mut projection = Projection { evaluator, target: &target };
    if projection.linearise(&target).is_some_and(|linear| linear.worst_violation() == 0.0) {
        return Some(());
    }
    let nearest = projection.search(known)?;
    for (entry, &moved) in theta.iter_mut().zip(&nearest) {
        // A coordinate that the projection left alone keeps its fraction.
        if entry.value() != moved {
            *entry = R::inexact(moved);
        }
    }
    Some(())
}

struct Projection<'a, R> {
    evaluator: &'a mut Evaluator<R>,
    target: &'a DVector<f64>,
}

impl<R: Real> Projection<'_, R> {
    fn linearise(&mut self, x: &DVector<f64>) -> Option<LinearConstraints> {
        LinearConstraints::at(self.evaluator, x.as_slice())
    }

    /// Tries one start after another.
    fn search(&mut self, known: Option<&[R]>) -> Option<DVector<f64>> {
        if let Some(nearest) = self.search_from(self.target.clone()) {
            return Some(nearest);
        }
        if let Some(known) = known
            && let Some(nearest) = self.search_from(values(known).into())
        {
            return Some(nearest);
        }
        // Where normals vanish or contradict each other, as at a circle's centre, a nudged start helps.
        let mut stream = random::stream(0, Purpose::Search);
        for power in NUDGE_POWERS {
            let reach = (1.0 + self.target.amax()) * 10f64.powi(power);
            for _ in 0..NUDGES_PER_POWER {
                let mut start = self.target.clone();
                for entry in &mut start {
                    *entry += random::between(&mut stream, -reach, reach);
                }
                if let Some(nearest) = self.search_from(start) {
                    return Some(nearest);
                }
            }
        }
        None
    }

    fn search_from(&mut self, mut x: DVector<f64>) -> Option<DVector<f64>> {
        let mut linear = self.linearise(&x)?;
        let mut multipliers = DVector::zeros(linear.count());
        for _ in 0..MAX_ROUNDS {
            let curvature = self.curvature(&x, &multipliers);
            let lower = match &curvature {
                Some(curvature) => {
                    subproblem::stiffened_factor(curvature, &linear.binding_normals(&multipliers))
                }
                None => None,
            };
            let solution = subproblem::solve(&linear, lower.as_ref(), &x - self.target)?;
            multipliers = solution.multipliers.component_div(&linear.scales);
            if solution.step.amax() > LAST_STEP * self.size_near(&x) {
                (x, linear) = self.advance(&x, &linear, &solution)?;
                continue;
            }
            x += solution.step;
            let Some(tangent) = curvature.and_then(|curvature| way_closer(&linear, &curvature, &multipliers))
            else {
                return self.polished(x);
            };
            x += tangent * ESCAPE * (&x - self.target).norm();
            linear = self.linearise(&x)?;
        }
        None
    }

    fn size_near(&self, x: &DVector<f64>) -> f64 {
        x.amax().max(self.target.amax()).max(MIN_SIZE)
    }

    /// The Lagrangian's Hessian I + Σ λ·∇²g, or None while that is just I or has no value.
    fn curvature(&self, x: &DVector<f64>, multipliers: &DVector<f64>) -> Option<DMatrix<f64>> {
        let mut matrix = None;
        for (piece, &multiplier) in self.evaluator.problem().boundary.iter().zip(multipliers) {
            if multiplier != 0.0 && piece.excess.degree != Some(1) {
                let matrix = matrix.get_or_insert_with(|| DMatrix::identity(x.len(), x.len()));
                piece.excess.add_hessian(x.as_slice(), multiplier, symmetric_view_mut(matrix));
            }
        }
        matrix.filter(|matrix| all_finite(matrix.as_slice()))
    }

    /// Halves the step until ½·distance² + price·violation falls. Returns the new point and its constraints.
    fn advance(
        &mut self,
        x: &DVector<f64>,
        here: &LinearConstraints,
        solution: &ConstrainedStep,
    ) -> Option<(DVector<f64>, LinearConstraints)> {
        let price = PRICE * solution.multipliers.amax();
        // Tiny steps are taken whole: along a curved boundary even the right one can raise that sum.
        let is_tiny = solution.step.amax() < TINY_STEP * self.size_near(x);
        for halvings in 0..MAX_HALVINGS {
            let step = &solution.step * 0.5f64.powi(halvings);
            let trial = x + &step;
            let Some(there) = self.linearise(&trial) else { continue };
            let added_distance = step.dot(&(x - self.target)) + 0.5 * step.norm_squared();
            let added_violation = total_violation(&there, &here.scales) - total_violation(here, &here.scales);
            if is_tiny || added_distance + price * added_violation < 0.0 {
                return Some((trial, there));
            }
        }
        None
    }

    /// Removes the last trace of infeasibility, which rounding in a stiff step can leave.
    fn polished(&mut self, mut x: DVector<f64>) -> Option<DVector<f64>> {
        let linear = self.linearise(&x)?;
        if linear.worst_violation() > VIOLATION_OF_ROUNDING * x.amax() {
            let shortest = subproblem::solve(&linear, None, DVector::zeros(x.len()));
            x += shortest.map_or(DVector::zeros(x.len()), |solution| solution.step);
        }
        let is_feasible = self.linearise(&x)?.worst_violation() <= MAX_VIOLATION * (1.0 + x.amax());
        is_feasible.then_some(x)
    }
}

/// The sum of the violations, with each constraint divided by its entry in `scales` instead of its own.
fn total_violation(linear: &LinearConstraints, scales: &DVector<f64>) -> f64 {
    (0..linear.count()).map(|index| linear.violation(index) * linear.scales[index] / scales[index]).sum()
}

/// A direction along the boundary in which the distance falls, as from the vertex of a parabola for
/// a point high above it.
fn way_closer(
    linear: &LinearConstraints,
    curvature: &DMatrix<f64>,
    multipliers: &DVector<f64>,
) -> Option<DVector<f64>> {
    const CURVES_DOWN: f64 = -1e-6;
    let is_positive = curvature.clone().cholesky().is_some();
    if is_positive {
        return None;
    }
    let basis = tangents(&linear.binding_normals(multipliers));
    if basis.ncols() == 0 {
        return None;
    }
    let eigen = (basis.transpose() * curvature * &basis).symmetric_eigen();
    let (index, lowest) = eigen.eigenvalues.argmin();
    let way = basis * eigen.eigenvectors.column(index);
    if lowest < CURVES_DOWN { [way.clone(), -way].into_iter().find(|way| is_open(linear, way)) } else { None }
}

/// Whether `way` leads out through no boundary that the point is on.
fn is_open(linear: &LinearConstraints, way: &DVector<f64>) -> bool {
    const NEARLY_ZERO: f64 = 1e-9;
    (0..linear.count()).all(|index| {
        linear.excess[index] < -NEARLY_ZERO || linear.normals.column(index).dot(way) < NEARLY_ZERO
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::{distance, length};
    use crate::setup::testing::scene;

    fn projected(constraint: &str, mut point: [f64; 2]) -> [f64; 2] {
        let plan = &scene(&format!("function=x^2+y^2 subject-to={constraint}")).plans[0];
        project(&mut Evaluator::new(&plan.problem), &mut point, None).unwrap();
        point
    }

    #[test]
    fn a_point_outside_a_disc_goes_to_its_rim_and_one_inside_stays() {
        assert!(distance(&projected("x^2+y^2<=1", [3.0, 4.0]), &[0.6, 0.8]) < 1e-10);
        assert_eq!(projected("x^2+y^2<=1", [0.3, 0.4]), [0.3, 0.4]);
    }

    #[test]
    fn the_centre_of_a_circle_goes_somewhere_on_it() {
        assert!((length(&projected("x^2+y^2=1", [0.0, 0.0])) - 1.0).abs() < 1e-10);
    }

    #[test]
    fn a_point_high_above_a_parabola_goes_to_its_side_and_not_its_vertex() {
        // x² + (x² − 4.5)² is least at x² = 4.
        let [x, y] = projected("y<=x^2", [0.0, 4.5]);
        assert!(distance(&[x.abs(), y], &[2.0, 4.0]) < 1e-8);
    }
}
