//! The whole objective at a point: its own part, plus `l1`, `l2` and the penalty.

use super::{Objective, Problem, Terms};
use crate::data::Rows;
use crate::formula::Registers;
use crate::real::{Real, dot};
use ndarray::{Array2, ArrayView1};
use std::sync::Arc;

/// Computes a [`Problem`]'s value, gradient and Hessian. It holds the working memory, so that a step
/// allocates nothing.
#[derive(Clone, Debug)]
pub struct Evaluator<R = f64> {
    problem: Arc<Problem>,
    /// For a function's value alone. A fit leaves them empty.
    value_registers: Registers<R, 1>,
    /// For its value with its gradient.
    slope_registers: Registers<R, 1>,
    constraint_registers: Vec<Registers<R, 1>>,
    /// Empty until projection asks for a piece.
    piece_registers: Vec<Registers<R, 1>>,
    /// The gradient of the constraint or piece last evaluated.
    normal: Vec<R>,
}

impl<R: Real> Evaluator<R> {
    pub fn new(problem: &Arc<Problem>) -> Self {
        let mut evaluator = Self {
            problem: problem.clone(),
            value_registers: Registers::default(),
            slope_registers: Registers::default(),
            constraint_registers: problem
                .constraints
                .iter()
                .map(|each| each.excess.slopes.registers())
                .collect(),
            piece_registers: Vec::new(),
            normal: vec![R::of(0.0); problem.size()],
        };
        if let Objective::Function(function) = &problem.objective {
            evaluator.value_registers = function.derivatives.value.registers();
            evaluator.slope_registers = function.derivatives.slopes.registers();
        }
        evaluator
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// The value over all rows.
    pub fn value(&mut self, terms: &Terms, theta: &[R]) -> R {
        self.value_and_gradient(terms, theta, None, &mut [])
    }

    /// The gradient over all rows, in a new vector.
    pub fn full_gradient(&mut self, terms: &Terms, theta: &[R]) -> Vec<R> {
        let mut gradient = vec![R::of(0.0); theta.len()];
        self.value_and_gradient(terms, theta, None, &mut gradient);
        gradient
    }

    /// The value on `batch`, or on all rows. Fills `gradient` unless that is empty.
    #[inline(always)]
    pub fn value_and_gradient(
        &mut self,
        terms: &Terms,
        theta: &[R],
        batch: Option<Rows>,
        gradient: &mut [R],
    ) -> R {
        let own = match &self.problem.objective {
            Objective::Function(function) if gradient.is_empty() => {
                function.derivatives.value.value_at(theta, &mut self.value_registers)
            }
            Objective::Function(function) => {
                function.derivatives.slopes.all_at(theta, &mut self.slope_registers, gradient)
            }
            Objective::Fit(fit) => {
                fit.loss_in(terms.delta, theta, batch.unwrap_or(fit.data.rows()), gradient)
            }
        };
        if !terms.has_extra() {
            return own;
        }
        own + self.extra_terms(terms, theta, gradient)
    }

    /// λ₁·‖w‖₁ + (λ/2)·‖w‖² + (μ/2)·(Σ max(0, g)² + Σ h²), negated when climbing. Adds its slope to `gradient`.
    #[inline(always)]
    pub fn extra_terms(&mut self, terms: &Terms, theta: &[R], gradient: &mut [R]) -> R {
        let sign = R::of(self.problem.sign());
        let half = R::of(0.5);

        let l2 = sign * R::from_traced(terms.l2);
        let mut total = R::of(0.0);
        for range in self.problem.weight_ranges() {
            let weights = &theta[range.clone()];
            add_multiple(gradient.get_mut(range.clone()).unwrap_or_default(), l2, weights);
            total = total + half * l2 * dot(weights, weights);
        }
        if terms.has_l1() {
            total = total + self.problem.l1_term(terms, theta, gradient);
        }

        let Some(penalty) = terms.penalty else { return total };
        let penalty = sign * R::from_traced(penalty);
        for (constraint, registers) in self.problem.constraints.iter().zip(&mut self.constraint_registers) {
            let excess = constraint.excess.slopes.all_at(theta, registers, &mut self.normal);
            let violation = if constraint.equality { excess } else { excess.relu() };
            if violation.value() != 0.0 {
                total = total + half * penalty * violation * violation;
                add_multiple(gradient, penalty * violation, &self.normal);
            }
        }
        total
    }

    /// The excess of constraint `index` at `theta`, and its gradient.
    pub fn constraint(&mut self, index: usize, theta: &[R]) -> (R, &[R]) {
        let tape = &self.problem.constraints[index].excess.slopes;
        let excess = tape.all_at(theta, &mut self.constraint_registers[index], &mut self.normal);
        (excess, &self.normal)
    }

    /// The same for piece `index` of the boundary.
    pub fn piece(&mut self, index: usize, theta: &[R]) -> (R, &[R]) {
        let boundary = &self.problem.boundary;
        if self.piece_registers.is_empty() {
            self.piece_registers = boundary.iter().map(|piece| piece.excess.slopes.registers()).collect();
        }
        let tape = &boundary[index].excess.slopes;
        let excess = tape.all_at(theta, &mut self.piece_registers[index], &mut self.normal);
        (excess, &self.normal)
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
        for index in problem.weights() {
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

/// total ← total + factor·vector, as far as both reach.
#[inline(always)]
fn add_multiple<R: Real>(total: &mut [R], factor: R, vector: &[R]) {
    for (total, entry) in total.iter_mut().zip(vector) {
        *total = *total + factor * *entry;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;
    use ndarray::{array, aview1};

    fn evaluator_of(settings: &str) -> (Evaluator, Terms) {
        let plan = &scene(settings).plans[0];
        (Evaluator::new(&plan.problem), plan.tuning(0).terms)
    }

    #[test]
    fn l2_shrinks_the_weight_and_spares_the_intercept() {
        // The line 2x + 1 fits exactly, which leaves (3/2)·2².
        let (mut evaluator, terms) = evaluator_of("points='0,1; 1,3' l2=3");
        assert_eq!(evaluator.value(&terms, &[2.0, 1.0]), 6.0);
        assert_eq!(evaluator.full_gradient(&terms, &[2.0, 1.0]), [6.0, 0.0]);
    }

    #[test]
    fn a_penalty_counts_only_where_its_constraint_is_broken() {
        // x² + 5·max(0, x − 1)²
        let (mut evaluator, terms) = evaluator_of("function=x^2 penalty=10 subject-to=x<=1");
        assert_eq!(evaluator.value(&terms, &[0.5]), 0.25);
        assert_eq!(evaluator.value(&terms, &[3.0]), 9.0 + 20.0);
        assert_eq!(evaluator.full_gradient(&terms, &[3.0]), [6.0 + 20.0]);
        assert_eq!(evaluator.hessian(&terms, aview1(&[3.0]), None), array![[2.0 + 10.0]]);
    }
}
