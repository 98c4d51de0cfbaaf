//! The whole objective at a point: its own part, plus `l2` and the penalty.

use super::{Constraint, Fit, Objective, Problem, Terms};
use crate::data::Rows;
use crate::formula::Registers;
use crate::real::{Real, Traced, dot, values};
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
                on_data(fit, terms.delta, theta, batch.unwrap_or(fit.data.rows()), gradient)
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

    /// The Hessian, row by row.
    pub fn hessian(&mut self, terms: &Terms, theta: &[R], batch: Option<Rows>) -> Vec<R> {
        let (problem, size) = (self.problem.clone(), theta.len());
        let mut hessian = vec![R::of(0.0); size * size];
        match &problem.objective {
            Objective::Function(function) => {
                function.derivatives.add_hessian(theta, R::of(1.0), &mut hessian)
            }
            Objective::Fit(fit) => {
                hessian = hessian_on_data(fit, terms.delta, theta, batch.unwrap_or(fit.data.rows()))
            }
        }
        let sign = R::of(problem.sign());
        for entry in hessian.iter_mut().step_by(size + 1).take(problem.weight_count()) {
            *entry = *entry + sign * R::from_traced(terms.l2);
        }
        let Some(penalty) = terms.penalty.map(|penalty| sign * R::from_traced(penalty)) else {
            return hessian;
        };
        for (index, constraint) in problem.constraints.iter().enumerate() {
            let (excess, normal) = self.constraint(index, theta);
            if constraint.equality || excess.value() > 0.0 {
                for (line, a) in hessian.chunks_mut(size).zip(normal) {
                    line.iter_mut().zip(normal).for_each(|(entry, b)| *entry = *entry + penalty * *a * *b);
                }
                constraint.excess.add_hessian(theta, penalty * excess, &mut hessian);
            }
        }
        hessian
    }
}

fn violation<R: Real>(constraint: &Constraint, excess: R) -> R {
    if constraint.equality { excess } else { excess.relu() }
}

/// The floats always come from the fast kernel; fractions are worked out beside them.
#[inline(always)]
fn on_data<R: Real>(fit: &Fit, delta: Traced, theta: &[R], rows: Rows, gradient: &mut [R]) -> R {
    if let (Some(theta), Some(gradient)) = (R::floats(theta), R::floats_mut(gradient)) {
        return R::inexact(fit.evaluate(delta.value(), theta, rows, gradient));
    }
    let mut floats = vec![0.0; 1 + gradient.len()];
    floats[0] = fit.evaluate(delta.value(), &values(theta), rows, &mut floats[1..]);
    let results = with_fractions(floats, theta, rows, |theta| fit.row_by_row(delta, theta, rows));
    gradient.copy_from_slice(&results[1..]);
    results[0]
}

fn hessian_on_data<R: Real>(fit: &Fit, delta: Traced, theta: &[R], rows: Rows) -> Vec<R> {
    let sums =
        with_fractions(fit.summed_hessian(delta.value(), &values(theta), rows), theta, rows, |theta| {
            let mut hessian = vec![Traced::ZERO; theta.len().pow(2)];
            fit.add_row_hessians(delta, theta, rows, &mut hessian);
            hessian
        });
    let divisor = R::of(fit.loss.divisor(rows.len()));
    sums.into_iter().map(|sum| sum / divisor).collect()
}

fn with_fractions<R: Real>(
    floats: Vec<f64>,
    theta: &[R],
    rows: Rows,
    exactly: impl Fn(&[Traced]) -> Vec<Traced>,
) -> Vec<R> {
    let theta: Vec<Traced> = theta.iter().map(|entry| entry.traced()).collect();
    if !Fit::follows_fractions(&theta, rows) {
        return floats.into_iter().map(R::inexact).collect();
    }
    let pairs = floats.into_iter().zip(exactly(&theta));
    pairs.map(|(float, traced)| R::from_traced(Traced::new(float, traced.exact()))).collect()
}
