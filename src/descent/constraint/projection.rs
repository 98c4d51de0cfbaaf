//! A locally nearest feasible point, by sequential quadratic programming on ½‖x − z‖².

use super::{Linearised, nonnegative, tangents};
use crate::matrix::symmetric_view_mut;
use crate::objective::Evaluator;
use crate::random::{self, Purpose};
use crate::real::{Real, values};
use nalgebra::{DMatrix, DVector};

type Vector = DVector<f64>;

/// Moves `theta` to a locally nearest feasible point. `known` is a feasible point to fall back on.
#[inline(never)]
pub fn project<R: Real>(evaluator: &mut Evaluator<R>, theta: &mut [R], known: Option<&[R]>) -> Option<()> {
    let target = Vector::from(values(theta));
    if Linearised::at(evaluator, target.as_slice()).is_some_and(|linear| linear.worst_violation() == 0.0) {
        return Some(());
    }
    let mut search = Search { evaluator, target: target.clone() };
    // Where normals vanish or contradict each other, as at a circle's centre, a nudged start helps.
    let mut stream = None;
    let nudged = (0..40).map(|attempt| {
        let stream = stream.get_or_insert_with(|| random::stream(0, Purpose::Search));
        let reach = (1.0 + target.amax()) * 10f64.powi(attempt / 8 - 2);
        target.map(|entry| entry + random::between(stream, -reach, reach))
    });
    let mut starts =
        [Some(target.clone()), known.map(|known| values(known).into())].into_iter().flatten().chain(nudged);
    let nearest = starts.find_map(|start| search.from(start))?;
    for (entry, &moved) in theta.iter_mut().zip(&nearest) {
        // A coordinate that the projection left alone keeps its fraction.
        if entry.value() != moved {
            *entry = R::inexact(moved);
        }
    }
    Some(())
}

struct Search<'a, R> {
    evaluator: &'a mut Evaluator<R>,
    target: Vector,
}

impl<R: Real> Search<'_, R> {
    fn from(&mut self, mut x: Vector) -> Option<Vector> {
        let mut linear = Linearised::at(self.evaluator, x.as_slice())?;
        let mut multipliers = Vector::zeros(linear.scales.len());
        for _ in 0..300 {
            let curvature = self.curvature(&x, &multipliers);
            let (step, scaled) = quadratic_step(&linear, curvature.clone(), &multipliers, &x - &self.target)?;
            multipliers = scaled.component_div(&Vector::from(linear.scales.clone()));
            let size = x.amax().max(self.target.amax()).max(1e-8);
            if step.amax() > 1e-11 * size {
                (x, linear) = self.advance(&x, &linear, &step, 2.0 * scaled.amax(), size)?;
                continue;
            }
            x += step;
            match curvature.and_then(|curvature| way_closer(&linear, &curvature, &multipliers)) {
                Some(tangent) => x += tangent * 0.1 * (&x - &self.target).norm(),
                None => return self.polished(x),
            }
            linear = Linearised::at(self.evaluator, x.as_slice())?;
        }
        None
    }

    /// Removes the last trace of infeasibility, which rounding in a stiff step can leave.
    fn polished(&mut self, mut x: Vector) -> Option<Vector> {
        let linear = Linearised::at(self.evaluator, x.as_slice())?;
        if linear.worst_violation() > 1e-14 * x.amax() {
            x += quadratic_step(&linear, None, &linear.excess, Vector::zeros(x.len()))
                .map_or(Vector::zeros(x.len()), |(step, _)| step);
        }
        (Linearised::at(self.evaluator, x.as_slice())?.worst_violation() <= 1e-10 * (1.0 + x.amax()))
            .then_some(x)
    }

    /// I + Σ λ·∇²g, or None while that is just I.
    fn curvature(&self, x: &Vector, multipliers: &Vector) -> Option<DMatrix<f64>> {
        let constraints = self.evaluator.problem().boundary.iter().zip(multipliers);
        let mut matrix = None;
        for (constraint, &weight) in
            constraints.filter(|(each, weight)| **weight != 0.0 && each.excess.degree != Some(1))
        {
            let matrix = matrix.get_or_insert_with(|| DMatrix::identity(x.len(), x.len()));
            constraint.excess.add_hessian(x.as_slice(), weight, symmetric_view_mut(matrix));
        }
        matrix.filter(|matrix| matrix.iter().all(|entry| entry.is_finite()))
    }

    /// Halves `step` until distance plus `price`·violation falls. Tiny steps are taken whole: along a
    /// curved boundary even the right one can raise that sum.
    fn advance(
        &mut self,
        x: &Vector,
        linear: &Linearised,
        step: &Vector,
        price: f64,
        size: f64,
    ) -> Option<(Vector, Linearised)> {
        let violation = |at: &Linearised| -> f64 {
            at.violations()
                .zip(&at.scales)
                .zip(&linear.scales)
                .map(|((excess, own), scale)| excess * own / scale)
                .sum()
        };
        (0..40).find_map(|halvings| {
            let change = step * 0.5f64.powi(halvings);
            let trial = x + &change;
            let there = Linearised::at(self.evaluator, trial.as_slice())?;
            let farther = change.dot(&(x - &self.target)) + 0.5 * change.norm_squared();
            let better = farther + price * (violation(&there) - violation(linear)) < 0.0;
            (better || step.amax() < 1e-5 * size).then_some((trial, there))
        })
    }
}

/// Minimises ½dᵀBd + slopeᵀd under the linearised constraints. Returns d and their multipliers.
fn quadratic_step(
    linear: &Linearised,
    curvature: Option<DMatrix<f64>>,
    last: &Vector,
    slope: Vector,
) -> Option<(Vector, Vector)> {
    // Stiffening B along the binding normals makes it positive without moving the answer.
    let factor = curvature.and_then(|b| {
        let normals = binding(linear, last);
        let stiffening = &normals * normals.transpose() * b.amax().max(1.0);
        let firm = |lower: &DMatrix<f64>| lower.diagonal().min() > 1e-3;
        [0.0, 2.0, 100.0]
            .iter()
            .filter_map(|weight| Some((&b + &stiffening * *weight).cholesky()?.unpack()))
            .find(firm)
    });
    // With B = LLᵀ and u = Lᵀd + L⁻¹·slope, what is left is to find the shortest feasible u.
    let (mut normals, mut slope) = (linear.normals.clone(), slope);
    if let Some(lower) = &factor {
        lower.solve_lower_triangular_mut(&mut normals);
        lower.solve_lower_triangular_mut(&mut slope);
    }
    let sides = linear.sides(|_| true);
    let excess = &linear.excess - normals.tr_mul(&slope);
    let weights = shortest_feasible(&normals, &excess, &sides)?;
    let multipliers = linear.gathered(&sides, &weights);
    let mut step = -(normals * &multipliers + slope);
    if let Some(lower) = &factor {
        lower.tr_solve_lower_triangular_mut(&mut step);
    }
    step.iter().all(|entry| entry.is_finite()).then_some((step, multipliers))
}

/// The multipliers of the shortest u with excess + normalsᵀ·u ≤ 0, or None if there is no such u.
/// Lawson and Hanson reduce this to non-negative least squares.
fn shortest_feasible(normals: &DMatrix<f64>, excess: &Vector, sides: &[(usize, f64)]) -> Option<Vector> {
    let size = normals.nrows();
    let lengths: Vec<f64> =
        normals.column_iter().map(|normal| Some(normal.norm()).filter(|l| *l > 0.0).unwrap_or(1.0)).collect();
    let unit = sides.iter().map(|(index, sign)| sign * excess[*index] / lengths[*index]).fold(0.0, f64::max);
    if unit == 0.0 {
        return Some(Vector::zeros(sides.len()));
    }
    let stacked = DMatrix::from_fn(size + 1, sides.len(), |row, side| {
        let (index, sign) = sides[side];
        sign / lengths[index] * if row < size { -normals[(row, index)] } else { excess[index] / unit }
    });
    let last_axis = Vector::from_fn(size + 1, |row, _| f64::from(row == size));
    let weights = nonnegative::least_squares(&stacked, &last_axis);
    let shortfall = 1.0 - stacked.row(size).tr_dot(&weights);
    (shortfall > 1e-12).then(|| {
        Vector::from_fn(sides.len(), |side, _| weights[side] * unit / shortfall / lengths[sides[side].0])
    })
}

fn binding(linear: &Linearised, multipliers: &Vector) -> DMatrix<f64> {
    let binds = |index: &usize| linear.equality[*index] || multipliers[*index] != 0.0;
    linear.normals.select_columns(&(0..multipliers.len()).filter(binds).collect::<Vec<_>>())
}

/// A direction along the boundary in which the distance falls, as from the vertex of a parabola for
/// a point high above it.
fn way_closer(linear: &Linearised, curvature: &DMatrix<f64>, multipliers: &Vector) -> Option<Vector> {
    if curvature.clone().cholesky().is_some() {
        return None;
    }
    let basis = Some(tangents(&binding(linear, multipliers))).filter(|basis| basis.ncols() > 0)?;
    let eigen = (basis.transpose() * curvature * &basis).symmetric_eigen();
    let (index, lowest) = eigen.eigenvalues.argmin();
    let way = basis * eigen.eigenvectors.column(index);
    let open = |way: &Vector| {
        (0..multipliers.len()).all(|i| linear.excess[i] < -1e-9 || linear.normals.column(i).dot(way) < 1e-9)
    };
    [way.clone(), -way].into_iter().find(open).filter(|_| lowest < -1e-6)
}
