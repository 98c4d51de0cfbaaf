//! The objective to second order around a point, along the directions that the constraints leave free.

use super::Curvature;
use super::decomposition::{Bends, Decomposition};
use super::terrain::Terrain;
use crate::descent::constraint::{Kkt, tangents};
use crate::matrix::symmetric_view_mut;
use crate::objective::Loss;
use crate::objective::{Evaluator, Problem, Terms};
use crate::real::all_finite;
use nalgebra::{DMatrix, DVector};
use std::sync::Arc;

/// L(θ + d) ≈ loss + gᵀd + ½dᵀHd. Everything is signed so that lower is better.
pub struct Quadratic {
    terrain: Terrain,
    pub theta: DVector<f64>,
    pub loss: f64,
    /// The gradient's length, or the KKT residual.
    pub slope: f64,
    gradient: DVector<f64>,
    hessian: DMatrix<f64>,
    contact: BoundaryContact,
    /// None if no direction is free.
    curvature: Option<FreeCurvature>,
}

/// How the boundary bears on a point.
#[derive(Default)]
struct BoundaryContact {
    /// The directions that it leaves free, in columns. None if all are free.
    free: Option<DMatrix<f64>>,
    has_pushing_inequality: bool,
    has_idle_inequality: bool,
}

/// The Lagrangian's Hessian along the free directions.
struct FreeCurvature {
    matrix: DMatrix<f64>,
    parts: Decomposition,
}

impl BoundaryContact {
    /// The kink of `l1` holds a weight at zero as a boundary would. `gradient` is the shortest there.
    fn of_zero_weights(problem: &Problem, theta: &[f64], gradient: &DVector<f64>) -> Self {
        let mut held = problem.zero_weights(theta);
        held.retain(|weight| gradient[*weight] == 0.0);
        let free = DMatrix::identity(theta.len(), theta.len()).remove_columns_at(&held);
        Self { has_pushing_inequality: !held.is_empty(), free: Some(free), has_idle_inequality: false }
    }

    /// Also adds Σ λ·∇²g to `lagrangian`.
    fn at(evaluator: &mut Evaluator, theta: &[f64], kkt: &Kkt, lagrangian: &mut DMatrix<f64>) -> Self {
        let problem = evaluator.problem().clone();
        let mut contact = Self::default();
        let mut normals = Vec::new();
        for (index, piece) in problem.boundary.iter().enumerate() {
            let Some(multiplier) = kkt.multipliers[index] else { continue };
            if piece.equality || multiplier > 0.0 {
                contact.has_pushing_inequality |= !piece.equality;
                piece.excess.add_hessian(theta, multiplier, symmetric_view_mut(lagrangian));
                let (_, normal) = evaluator.piece(index, theta);
                normals.extend(DVector::from_column_slice(normal).try_normalize(0.0));
            } else {
                contact.has_idle_inequality = true;
            }
        }
        if !normals.is_empty() {
            contact.free = Some(tangents(&DMatrix::from_columns(&normals)));
        }
        contact
    }
}

impl FreeCurvature {
    fn new(lagrangian: DMatrix<f64>, hessian: &DMatrix<f64>, free: Option<&DMatrix<f64>>) -> Option<Self> {
        const MULTIPLIER_ERROR: f64 = 1e-5;
        let mut matrix = lagrangian;
        if let Some(free) = free {
            // A constraint's curvature can cancel the objective's, and leave only the multiplier's error.
            let of_objective = free.tr_mul(hessian) * free;
            let cleaned =
                |entry: f64, own: f64| if entry.abs() > MULTIPLIER_ERROR * own.abs() { entry } else { 0.0 };
            matrix = (free.tr_mul(&matrix) * free).zip_map(&of_objective, cleaned);
        }
        if matrix.is_empty() {
            return None;
        }
        Some(Self { parts: Decomposition::of(&matrix), matrix })
    }
}

impl Quadratic {
    /// None where the second derivatives have no value.
    pub fn at(problem: &Arc<Problem>, terms: &Terms, theta: &[f64]) -> Option<Self> {
        let mut terrain = Terrain::new(problem, terms);
        let (loss, gradient) = terrain.loss_and_gradient(theta);
        let gradient = DVector::from(gradient);
        let hessian = terrain.hessian(theta)?;
        let mut lagrangian = hessian.clone();
        let mut slope = gradient.norm();
        let mut contact = BoundaryContact::default();
        if problem.projects(terms) {
            let unsigned_gradient = &gradient * problem.sign();
            let kkt = Kkt::at(&mut terrain.evaluator, theta, unsigned_gradient.as_slice());
            slope = kkt.residual;
            contact = BoundaryContact::at(&mut terrain.evaluator, theta, &kkt, &mut lagrangian);
        }
        if terms.has_l1() {
            contact = BoundaryContact::of_zero_weights(problem, theta, &gradient);
        }
        if !all_finite(lagrangian.as_slice()) {
            return None;
        }
        let curvature = FreeCurvature::new(lagrangian, &hessian, contact.free.as_ref());
        let theta = DVector::from_column_slice(theta);
        Some(Self { terrain, theta, loss, slope, gradient, hessian, contact, curvature })
    }

    /// Whether an inequality holds the point back.
    pub fn is_held_back(&self) -> bool {
        self.contact.has_pushing_inequality
    }

    /// Whether the point is on a boundary that does not push.
    pub fn touches_a_boundary(&self) -> bool {
        self.contact.has_idle_inequality
    }

    pub fn bends(&self) -> Bends {
        match &self.curvature {
            Some(curvature) => curvature.parts.bends(),
            None => Bends { up: 0, down: 0, level: 0 },
        }
    }

    /// Whether it curves both ways by more than rounding could make it.
    pub fn curves_both_ways(&self) -> bool {
        let Some(curvature) = &self.curvature else { return false };
        let extremes = Curvature::of(&curvature.matrix);
        extremes.lowest < 0.0 && extremes.highest > 0.0
    }

    /// What `solve` makes of the gradient along the free directions, as a move of θ.
    fn along_free(&self, solve: fn(&Decomposition, &DVector<f64>) -> DVector<f64>) -> DVector<f64> {
        let Some(curvature) = &self.curvature else { return DVector::zeros(self.theta.len()) };
        match &self.contact.free {
            None => solve(&curvature.parts, &self.gradient),
            Some(free) => free * solve(&curvature.parts, &free.tr_mul(&self.gradient)),
        }
    }

    /// −H⁻¹g, which leads to where the gradient would be zero.
    pub fn newton_step(&self) -> DVector<f64> {
        -self.along_free(Decomposition::solve)
    }

    /// ½gᵀ|H|⁻¹g: how much the loss would change on the way there.
    pub fn left_to_gain(&self) -> f64 {
        0.5 * self.gradient.dot(&self.along_free(Decomposition::solve_unsigned))
    }

    /// Whether the loss can be made to fall by more than `gain` along ground with no curvature.
    pub fn slides_by(&mut self, gain: f64) -> bool {
        // The trial goes as far as would gain so many times as much on a straight slope.
        const OVERREACH: f64 = 10.0;
        const SOFTMAX_ROUNDING: f64 = 1e-12;
        let uphill = self.along_free(Decomposition::level_part);
        let slope = self.gradient.dot(&uphill);
        // Shifting all of a softmax's outputs changes nothing but the rounding, which a long trial would show.
        let is_a_softmax =
            self.terrain.evaluator.problem().fit().is_some_and(|fit| fit.loss == Loss::Softmax);
        if slope <= 0.0 || is_a_softmax && uphill.norm() < SOFTMAX_ROUNDING {
            return false;
        }
        gain == 0.0 || self.fall_after(&(uphill * (-OVERREACH * gain / slope))) > gain
    }

    /// Whether the loss falls by more than `gain` anywhere on the way down that the curvature suggests.
    pub fn drops_by(&mut self, gain: f64) -> bool {
        const STRIDES: i32 = 40;
        const GROWTH: f64 = 1.3;
        let downhill = -self.along_free(Decomposition::solve_unsigned);
        (0..STRIDES).any(|stride| self.fall_after(&(&downhill * GROWTH.powi(stride))) > gain)
    }

    /// How much the true loss falls by `step`.
    fn fall_after(&mut self, step: &DVector<f64>) -> f64 {
        let mut there = &self.theta + step;
        match self.terrain.loss_after_projection(there.as_mut_slice()) {
            Some(loss) => self.loss - loss,
            None => 0.0,
        }
    }

    /// Whether rounding alone could give a gradient this long. `size` is that of the terms in the loss.
    pub fn gradient_is_rounding(&self, size: f64) -> bool {
        // A small rate stops moving θ well before the gradient is down to its last digit.
        const LAST_DIGITS: f64 = 1024.0 * f64::EPSILON;
        const TANGENT_ERROR: f64 = 1e-10;
        let from_theta = self.hessian.abs() * self.theta.abs();
        let from_terms = self.hessian.diagonal().map(|curvature| (curvature.abs() * size).sqrt());
        let noise = (from_theta + from_terms) * LAST_DIGITS;
        match &self.contact.free {
            None => self.gradient.iter().zip(&noise).all(|(slope, noise)| slope.abs() <= *noise),
            Some(free) => {
                free.tr_mul(&self.gradient).norm() <= noise.norm() + TANGENT_ERROR * self.gradient.norm()
            }
        }
    }

    /// Near a stationary point Newton's step barely changes the curvature. On x³ or on a plateau, where
    /// the gradient is merely small, the curvature fades with it.
    pub fn keeps_its_curvature(&mut self) -> bool {
        const MAX_CHANGE: f64 = 0.25;
        let Some(curvature) = &self.curvature else { return true };
        if self.terrain.is_quadratic() {
            return true;
        }
        let there = &self.theta + self.newton_step();
        let Some(hessian_there) = self.terrain.hessian(there.as_slice()) else { return false };
        let mut directions = curvature.parts.unit_directions();
        if let Some(free) = &self.contact.free {
            directions = free * directions;
        }
        (directions.transpose() * (hessian_there - &self.hessian) * directions).amax() <= MAX_CHANGE
    }
}
