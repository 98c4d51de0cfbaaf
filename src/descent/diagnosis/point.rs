//! What kind of place a run has come to rest in.

use super::Curvature;
use crate::descent::constraint::{Kkt, tangents};
use crate::objective::{Evaluator, Loss, Problem, Terms};
use crate::real::length;
use nalgebra::{DMatrix, DVector};
use std::sync::Arc;

crate::named_choices! {
    /// Named for descent: when climbing, a `Minimum` is the maximum sought.
    pub enum PointKind {
        Minimum = "minimum",
        Maximum = "maximum",
        Saddle = "saddle",
        /// Second derivatives cannot tell: a plateau, an inflection or a kink.
        Flat = "flat",
    }
}

impl PointKind {
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> Self {
        let convex_with_a_floor =
            problem.fit().is_some_and(|fit| fit.is_linear_in_parameters() && fit.loss != Loss::Logistic);
        if convex_with_a_floor && problem.constraints.is_empty() && !problem.maximize {
            return Self::Minimum;
        }
        let mut evaluator = Evaluator::new(problem);
        let Some(here) = Reduced::at(&mut evaluator, terms, theta) else { return Self::Flat };
        if here.basis.ncols() == 0 {
            return Self::Minimum;
        }
        let scaling = super::unit_scaling(&here.hessian);
        let eigenvalues = (&scaling * &here.hessian * &scaling).symmetric_eigenvalues();
        let (up, down) = (
            eigenvalues.iter().filter(|value| **value > 1e-10),
            eigenvalues.iter().filter(|value| **value < -1e-10),
        );
        let kind = match (up.count(), down.count()) {
            // Scaling can make much of a curvature that is nothing beside the other.
            (1.., 1..) => {
                let Curvature { lowest, highest, .. } = Curvature::of(&here.hessian);
                return if lowest < 0.0 && highest > 0.0 { Self::Saddle } else { Self::Flat };
            }
            (up, _) if up == eigenvalues.len() => Self::Minimum,
            (_, down) if down == eigenvalues.len() => Self::Maximum,
            _ => return Self::Flat,
        };
        let trusted = problem.is_smooth() || kind == Self::Minimum && is_a_pit(&mut evaluator, terms, theta);
        if trusted && here.keeps_its_curvature(&mut evaluator, terms, theta) { kind } else { Self::Flat }
    }
}

/// The slope and the Lagrangian's curvature along the directions that the constraints leave free.
struct Reduced {
    basis: DMatrix<f64>,
    gradient: DVector<f64>,
    hessian: DMatrix<f64>,
}

impl Reduced {
    fn at(evaluator: &mut Evaluator, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let (problem, mut gradient) = (evaluator.problem().clone(), DVector::zeros(theta.len()));
        evaluator.gradient(terms, theta, None, gradient.as_mut_slice());
        let mut hessian = super::hessian(evaluator, terms, theta)?;
        let (mut normals, own_size) = (Vec::new(), hessian.amax());
        if problem.projects(terms) {
            let multipliers = Kkt::at(evaluator, theta, gradient.as_slice()).multipliers;
            for (index, (constraint, multiplier)) in problem.constraints.iter().zip(multipliers).enumerate() {
                if let Some(multiplier) =
                    multiplier.filter(|multiplier| constraint.equality || *multiplier > 0.0)
                {
                    constraint.excess.add_hessian(theta, multiplier, hessian.as_mut_slice());
                    normals.extend(
                        DVector::from_column_slice(evaluator.constraint(index, theta).1).try_normalize(0.0),
                    );
                }
            }
        }
        gradient *= problem.sign();
        if normals.is_empty() {
            return Some(Self { basis: DMatrix::identity(theta.len(), theta.len()), gradient, hessian });
        }
        let basis = tangents(&DMatrix::from_columns(&normals));
        // A constraint's curvature can cancel the objective's, and leave only the multiplier's error.
        let beyond_noise = |entry: f64| if entry.abs() > 1e-5 * own_size { entry } else { 0.0 };
        let finite = hessian.iter().all(|entry| entry.is_finite());
        finite.then(|| Self {
            gradient: basis.tr_mul(&gradient),
            hessian: (basis.tr_mul(&hessian) * &basis).map(beyond_noise),
            basis,
        })
    }

    /// Near a true minimum Newton's step barely changes the curvature. On x³ or on a plateau, where
    /// the gradient is merely small, the curvature fades with it.
    fn keeps_its_curvature(&self, evaluator: &mut Evaluator, terms: &Terms, theta: &[f64]) -> bool {
        if evaluator.problem().is_quadratic(terms) {
            return true;
        }
        let Some(step) = self.hessian.clone().lu().solve(&self.gradient) else { return false };
        let step = &self.basis * step;
        let mut along =
            |at: &[f64]| super::hessian(evaluator, terms, at).map(|hessian| step.dot(&(hessian * &step)));
        let (before, after) = (along(theta), along((DVector::from_column_slice(theta) - &step).as_slice()));
        let expected = self.gradient.dot(&self.basis.tr_mul(&step)).abs();
        before.zip(after).is_some_and(|(before, after)| (after - before).abs() <= 0.25 * expected)
    }
}

/// Whether the loss rises in every direction tried, which also works at a kink.
pub(super) fn is_a_pit(evaluator: &mut Evaluator, terms: &Terms, theta: &[f64]) -> bool {
    let (sign, reach, size) = (evaluator.problem().sign(), 1e-2 * (1.0 + length(theta)), theta.len());
    let floor = sign * evaluator.value(terms, theta);
    let pairs = (0..size).flat_map(|first| (first..size.min(first + 4)).map(move |second| (first, second)));
    let mut directions = pairs
        .flat_map(|pair| [(1.0, 1.0), (1.0, -0.7), (-1.0, 0.7), (-1.0, -1.0)].map(|signs| (pair, signs)));
    size <= 50
        && directions.all(|((first, second), (a, b))| {
            let mut near = theta.to_vec();
            near[first] += a * reach;
            near[second] += b * reach;
            sign * evaluator.value(terms, &near) > floor
        })
}
