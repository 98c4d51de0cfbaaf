//! The objective to second order around a point, along the directions that the constraints leave free.

use super::Curvature;
use super::decomposition::{Bends, Decomposition};
use crate::descent::constraint::{Kkt, project, tangents};
use crate::matrix::{symmetric_view_mut, view_of};
use crate::objective::{Evaluator, Problem, Terms};
use nalgebra::{DMatrix, DVector};
use std::sync::Arc;

/// Everything is signed so that lower is better.
pub struct Quadratic {
    evaluator: Evaluator,
    terms: Terms,
    pub theta: DVector<f64>,
    pub loss: f64,
    /// The gradient's length, or the KKT residual.
    pub slope: f64,
    gradient: DVector<f64>,
    hessian: DMatrix<f64>,
    /// The free directions, in columns. None if all are free.
    free: Option<DMatrix<f64>>,
    /// The Lagrangian's Hessian along the free directions. None if there are none.
    curvature: Option<(DMatrix<f64>, Decomposition)>,
    /// Whether an inequality holds the point back.
    pub is_held_back: bool,
    /// Whether the point is on a boundary that does not push.
    pub touches_a_boundary: bool,
}

impl Quadratic {
    /// None where the second derivatives have no value.
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let mut evaluator = Evaluator::new(problem);
        let mut gradient = DVector::zeros(theta.len());
        let loss = evaluator.gradient(terms, theta, None, gradient.as_mut_slice());
        let hessian = super::hessian(&mut evaluator, terms, theta.into())?;
        let mut lagrangian = hessian.clone();
        let mut slope = gradient.norm();
        let mut normals = Vec::new();
        let mut is_held_back = false;
        let mut touches_a_boundary = false;
        if problem.projects(terms) {
            let kkt = Kkt::at(&mut evaluator, theta, gradient.as_slice());
            slope = kkt.residual;
            for (index, multiplier) in kkt.multipliers.into_iter().enumerate() {
                let (piece, Some(multiplier)) = (&problem.boundary[index], multiplier) else { continue };
                if piece.equality || multiplier > 0.0 {
                    is_held_back |= !piece.equality;
                    piece.excess.add_hessian(theta, multiplier, symmetric_view_mut(&mut lagrangian));
                    normals.extend(
                        DVector::from_column_slice(evaluator.piece(index, theta).1).try_normalize(0.0),
                    );
                } else {
                    touches_a_boundary = true;
                }
            }
        }
        if !lagrangian.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let free = (!normals.is_empty()).then(|| tangents(&DMatrix::from_columns(&normals)));
        if let Some(free) = &free {
            // A constraint's curvature can cancel the objective's, and leave only the multiplier's error.
            let own = free.tr_mul(&hessian) * free;
            let beyond_noise =
                |entry: f64, own: f64| if entry.abs() > 1e-5 * own.abs() { entry } else { 0.0 };
            lagrangian = (free.tr_mul(&lagrangian) * free).zip_map(&own, beyond_noise);
        }
        let decomposition = (!lagrangian.is_empty()).then(|| Decomposition::of(&lagrangian));
        Some(Self {
            evaluator,
            terms: *terms,
            theta: DVector::from_column_slice(theta),
            loss: problem.sign() * loss,
            slope,
            gradient: gradient * problem.sign(),
            hessian,
            free,
            curvature: decomposition.map(|decomposition| (lagrangian, decomposition)),
            is_held_back,
            touches_a_boundary,
        })
    }

    pub fn bends(&self) -> Bends {
        self.curvature.as_ref().map_or(Bends { up: 0, down: 0, level: 0 }, |(_, parts)| parts.bends())
    }

    /// Whether it curves both ways by more than rounding could make it.
    pub fn curves_both_ways(&self) -> bool {
        let curvature = self.curvature.as_ref().map(|(matrix, _)| Curvature::of(matrix));
        curvature.is_some_and(|curvature| curvature.lowest < 0.0 && curvature.highest > 0.0)
    }

    /// What `f` makes of the gradient along the free directions, as a move of θ.
    fn along_free(&self, f: impl Fn(&Decomposition, &DVector<f64>) -> Option<DVector<f64>>) -> DVector<f64> {
        let moved = self.curvature.as_ref().and_then(|(_, parts)| match &self.free {
            None => f(parts, &self.gradient),
            Some(free) => f(parts, &free.tr_mul(&self.gradient)).map(|step| free * step),
        });
        moved.unwrap_or_else(|| DVector::zeros(self.theta.len()))
    }

    /// −H⁻¹g, which leads to where the gradient would be zero.
    pub fn newton_step(&self) -> DVector<f64> {
        -self.along_free(|parts, gradient| Some(parts.solve(gradient)))
    }

    /// ½gᵀ|H|⁻¹g: how much the loss would change on the way there.
    pub fn left_to_gain(&self) -> f64 {
        0.5 * self.gradient.dot(&self.along_free(|parts, gradient| Some(parts.solve_unsigned(gradient))))
    }

    /// Whether the loss can be made to fall by more than `gain` along ground with no curvature.
    pub fn slides_by(&mut self, gain: f64) -> bool {
        let uphill = self.along_free(Decomposition::level_part);
        let slope = self.gradient.dot(&uphill);
        if slope <= 0.0 {
            return false;
        }
        gain == 0.0 || self.fall_after(&(uphill * (-10.0 * gain / slope))) > gain
    }

    /// Whether the loss falls by more than `gain` anywhere on the way down that the curvature suggests.
    pub fn drops_by(&mut self, gain: f64) -> bool {
        let downhill = -self.along_free(|parts, gradient| Some(parts.solve_unsigned(gradient)));
        (0..40).any(|stride| self.fall_after(&(&downhill * 1.3f64.powi(stride))) > gain)
    }

    fn fall_after(&mut self, step: &DVector<f64>) -> f64 {
        let mut there = &self.theta + step;
        let problem = self.evaluator.problem().clone();
        if problem.projects(&self.terms) && project(&mut self.evaluator, there.as_mut_slice(), None).is_none()
        {
            return 0.0;
        }
        self.loss - problem.sign() * self.evaluator.value(&self.terms, there.as_slice())
    }

    /// Whether rounding alone could give a gradient this long. `size` is that of the terms in the loss.
    pub fn gradient_is_rounding(&self, size: f64) -> bool {
        // A small rate stops moving θ well before the gradient is down to its last digit.
        const LAST_DIGITS: f64 = 1024.0 * f64::EPSILON;
        let of_terms = self.hessian.diagonal().map(|curvature| (curvature.abs() * size).sqrt());
        let noise = (self.hessian.abs() * self.theta.abs() + of_terms) * LAST_DIGITS;
        match &self.free {
            None => self.gradient.iter().zip(&noise).all(|(slope, noise)| slope.abs() <= *noise),
            Some(free) => free.tr_mul(&self.gradient).norm() <= noise.norm() + 1e-10 * self.gradient.norm(),
        }
    }

    /// Near a stationary point Newton's step barely changes the curvature. On x³ or on a plateau, where
    /// the gradient is merely small, the curvature fades with it.
    pub fn keeps_its_curvature(&mut self) -> bool {
        let there = &self.theta + self.newton_step();
        let Some((_, parts)) = &self.curvature else { return true };
        if self.evaluator.problem().is_quadratic(&self.terms) {
            return true;
        }
        let Some(after) = super::hessian(&mut self.evaluator, &self.terms, view_of(&there)) else {
            return false;
        };
        let directions = match &self.free {
            None => parts.unit_directions(),
            Some(free) => free * parts.unit_directions(),
        };
        (directions.transpose() * (after - &self.hessian) * directions).amax() <= 0.25
    }
}
