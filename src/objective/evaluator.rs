//! The whole objective at a point: its own part, plus `l2` and the penalty.

use super::{Constraint, Objective, Problem, Terms};
use crate::data::Rows;
use crate::formula::Registers;
use crate::real::{Real, dot};
use ndarray::{Array2, ArrayView1};
use std::sync::Arc;

/// Holds the working memory, so that a step allocates nothing.
#[derive(Clone, Debug)]
pub struct Evaluator<R = f64> {
    problem: Arc<Problem>,
    /// The registers of a function's value, and of its value with its gradient. A fit leaves them empty.
    registers: [Registers<R, 1>; 2],
    constraints: Vec<Registers<R, 1>>,
    /// Empty until projection asks for a piece.
    pieces: Vec<Registers<R, 1>>,
    normal: Vec<R>,
}

impl<R: Real> Evaluator<R> {
    pub fn new(problem: &Arc<Problem>) -> Self {
        let registers = match &problem.objective {
            Objective::Function(f) => [f.derivatives.value.registers(), f.derivatives.slopes.registers()],
            Objective::Fit(_) => Default::default(),
        };
        let constraints = problem.constraints.iter().map(|each| each.excess.slopes.registers()).collect();
        Self {
            problem: problem.clone(),
            registers,
            constraints,
            pieces: Vec::new(),
            normal: vec![R::of(0.0); problem.size()],
        }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// The value over all rows.
    pub fn value(&mut self, terms: &Terms, theta: &[R]) -> R {
        self.gradient(terms, theta, None, &mut [])
    }

    /// The value on `batch`, or on all rows. Fills `gradient` unless that is empty.
    #[inline(always)]
    pub fn gradient(&mut self, terms: &Terms, theta: &[R], batch: Option<Rows>, gradient: &mut [R]) -> R {
        let own = match (&self.problem.objective, &mut self.registers) {
            (Objective::Function(f), [registers, _]) if gradient.is_empty() => {
                f.derivatives.value.value_at(theta, registers)
            }
            (Objective::Function(f), [_, registers]) => {
                f.derivatives.slopes.all_at(theta, registers, gradient)
            }
            (Objective::Fit(fit), _) => {
                fit.loss_in(terms.delta, theta, batch.unwrap_or(fit.data.rows()), gradient)
            }
        };
        if terms.l2.value() == 0.0 && terms.penalty.is_none() {
            return own;
        }
        own + self.extra_terms(terms, theta, gradient)
    }

    /// (λ/2)·‖w‖² + (μ/2)·(Σ max(0, g)² + Σ h²), negated when climbing. Adds its slope to `gradient`.
    #[inline(always)]
    pub fn extra_terms(&mut self, terms: &Terms, theta: &[R], gradient: &mut [R]) -> R {
        let (sign, half) = (R::of(self.problem.sign()), R::of(0.5));
        let (l2, weights) = (sign * R::from_traced(terms.l2), &theta[..self.problem.weight_count()]);
        gradient.iter_mut().zip(weights).for_each(|(entry, weight)| *entry = *entry + l2 * *weight);
        let mut total = half * l2 * dot(weights, weights);
        let Some(penalty) = terms.penalty.map(|penalty| sign * R::from_traced(penalty)) else { return total };
        for (constraint, registers) in self.problem.constraints.iter().zip(&mut self.constraints) {
            let violation =
                violation(constraint, constraint.excess.slopes.all_at(theta, registers, &mut self.normal));
            if violation.value() != 0.0 {
                total = total + half * penalty * violation * violation;
                let pushes = gradient.iter_mut().zip(&self.normal);
                pushes.for_each(|(entry, normal)| *entry = *entry + penalty * violation * *normal);
            }
        }
        total
    }

    /// The excess of constraint `index` at `theta`, and its gradient.
    pub fn constraint(&mut self, index: usize, theta: &[R]) -> (R, &[R]) {
        let tape = &self.problem.constraints[index].excess.slopes;
        (tape.all_at(theta, &mut self.constraints[index], &mut self.normal), &self.normal)
    }

    /// The same for piece `index` of the boundary.
    pub fn piece(&mut self, index: usize, theta: &[R]) -> (R, &[R]) {
        let boundary = &self.problem.boundary;
        if self.pieces.is_empty() {
            self.pieces = boundary.iter().map(|piece| piece.excess.slopes.registers()).collect();
        }
        (boundary[index].excess.slopes.all_at(theta, &mut self.pieces[index], &mut self.normal), &self.normal)
    }

    /// The Hessian on `batch`, or on all rows.
    pub fn hessian(&mut self, terms: &Terms, theta: ArrayView1<R>, batch: Option<Rows>) -> Array2<R> {
        let theta = theta.to_vec();
        let problem = &self.problem;
        let mut hessian = match &problem.objective {
            Objective::Function(function) => {
                let mut hessian = Array2::from_elem((theta.len(), theta.len()), R::of(0.0));
                function.derivatives.add_hessian(&theta, R::of(1.0), hessian.view_mut());
                hessian
            }
            Objective::Fit(fit) => fit.hessian_in(terms.delta, &theta, batch.unwrap_or(fit.data.rows())),
        };
        let sign = R::of(problem.sign());
        for index in 0..problem.weight_count() {
            hessian[[index, index]] = hessian[[index, index]] + sign * R::from_traced(terms.l2);
        }
        if let Some(penalty) = terms.penalty {
            self.add_penalty_hessian(sign * R::from_traced(penalty), &theta, &mut hessian);
        }
        hessian
    }

    /// Adds μ·(∇g∇gᵀ + g·∇²g) for each constraint g that is broken.
    fn add_penalty_hessian(&mut self, penalty: R, theta: &[R], hessian: &mut Array2<R>) {
        let problem = self.problem.clone();
        for (index, constraint) in problem.constraints.iter().enumerate() {
            let (excess, normal) = self.constraint(index, theta);
            if constraint.equality || excess.value() > 0.0 {
                for ((i, j), entry) in hessian.indexed_iter_mut() {
                    *entry = *entry + penalty * normal[i] * normal[j];
                }
                constraint.excess.add_hessian(theta, penalty * excess, hessian.view_mut());
            }
        }
    }
}

fn violation<R: Real>(constraint: &Constraint, excess: R) -> R {
    if constraint.equality { excess } else { excess.relu() }
}
