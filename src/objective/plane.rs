//! The objective on the plane of two parameters, the others held still. Charts ask for thousands of
//! its points, so whatever does not vary on the plane is worked out once.

use super::kernel::{BLOCK, losses};
use super::{Evaluator, Fit, Loss, Problem, Terms};
use crate::data::{Dataset, Rows};
use crate::real::{Real, summed_softplus};
use crate::vectorised;
use nalgebra::{DMatrix, DVector};
use ndarray::{ArrayView1, aview1};
use std::sync::Arc;

/// Beyond so many rows, a sample stands in for the data.
const MAX_ROWS_OF_LINEAR_MODEL: usize = 10_000;
const MAX_ROWS_OF_FORMULA: usize = 2_000;
const ROWS_FACTORISED_AT_ONCE: usize = 4096;

/// The objective as a function of two parameters, a and b.
#[derive(Clone)]
pub struct Plane {
    evaluator: Evaluator,
    terms: Terms,
    /// The last point asked for.
    theta: Vec<f64>,
    /// The places of a and b in θ. The same parameter twice gives a line.
    axes: [usize; 2],
    shortcut: Arc<Shortcut>,
    /// What a sum over the rows in use is multiplied by.
    scale: f64,
}

/// A quicker way to a fit's summed loss.
enum Shortcut {
    None,
    /// Fewer rows, for a model that is a formula.
    Sample(Dataset),
    Linear(PlaneColumns),
    /// A squared loss is ‖R·(a, b, 1)‖², with R from a QR factorisation. Expanding the square
    /// instead would lose every digit near zero loss.
    Triangle(DMatrix<f64>),
}

/// In rough nanoseconds.
pub struct PlaneCost {
    pub making: f64,
    /// Of each point on the plane.
    pub point: f64,
}

impl Plane {
    /// The rows that stand in for all, where every row would cost work at every point.
    pub fn sample_size(problem: &Problem) -> Option<usize> {
        let fit = problem.fit()?;
        if fit.is_linear() && fit.loss.is_squared() {
            return None;
        }
        let max_rows = if fit.is_linear() { MAX_ROWS_OF_LINEAR_MODEL } else { MAX_ROWS_OF_FORMULA };
        (fit.data.len() > max_rows).then_some(max_rows)
    }

    pub fn cost(problem: &Problem) -> PlaneCost {
        // A value takes about half as long as a value with its gradient.
        const VALUE_ALONE: f64 = 0.5;
        let rows = Self::sample_size(problem).unwrap_or(problem.row_count()) as f64;
        match problem.fit() {
            Some(fit) if fit.is_linear() && fit.loss.is_squared() => {
                PlaneCost { making: 10.0 * problem.cost(), point: 20.0 }
            }
            Some(fit) if fit.is_linear() => {
                PlaneCost { making: rows * fit.cost_of_row(), point: 20.0 + 3.0 * rows }
            }
            Some(fit) => PlaneCost { making: 0.0, point: 100.0 + VALUE_ALONE * rows * fit.cost_of_row() },
            None => PlaneCost { making: 0.0, point: VALUE_ALONE * problem.cost() },
        }
    }

    /// The plane through `anchor` along the parameters `axes`.
    pub fn new(problem: &Arc<Problem>, terms: Terms, anchor: ArrayView1<f64>, axes: [usize; 2]) -> Self {
        let mut shortcut = Shortcut::None;
        let mut scale = 1.0;
        if let Some(fit) = problem.fit() {
            let sample = Self::sample_size(problem).and_then(|size| fit.data.sample(size));
            let rows = sample.as_ref().unwrap_or(&fit.data).rows();
            scale = fit.data.len() as f64 / rows.len() as f64 / fit.loss.divisor(fit.data.len());
            shortcut = if !fit.is_linear() {
                sample.map_or(Shortcut::None, Shortcut::Sample)
            } else if fit.loss.is_squared() {
                Shortcut::Triangle(triangle(fit, rows, anchor, axes))
            } else {
                Shortcut::Linear(PlaneColumns::new(fit, rows, anchor, axes))
            };
        }
        Self {
            evaluator: Evaluator::new(problem),
            terms,
            theta: anchor.to_vec(),
            axes,
            shortcut: Arc::new(shortcut),
            scale,
        }
    }

    /// The objective at (a, b). On a line, b is ignored.
    pub fn at(&mut self, [a, b]: [f64; 2]) -> f64 {
        self.theta[self.axes[1]] = b;
        self.theta[self.axes[0]] = a;
        match self.summed_by_shortcut(a, b) {
            Some(sum) => self.scale * sum + self.evaluator.extra_terms(&self.terms, &self.theta, &mut []),
            None => self.evaluator.value(&self.terms, &self.theta),
        }
    }

    #[inline(always)]
    fn summed_by_shortcut(&self, a: f64, b: f64) -> Option<f64> {
        let fit = self.evaluator.problem().fit()?;
        let delta = self.terms.delta.value();
        match &*self.shortcut {
            Shortcut::None => None,
            Shortcut::Sample(data) => {
                Some(fit.evaluate(delta, &self.theta, data.rows(), &mut []) * fit.loss.divisor(data.len()))
            }
            Shortcut::Linear(columns) => Some(vectorised!(columns.summed_loss(fit.loss, delta, a, b))),
            Shortcut::Triangle(r) => {
                let squares: f64 = r.row_iter().map(|row| (row[0] * a + row[1] * b + row[2]).powi(2)).sum();
                Some(0.5 * fit.loss.max_curvature() * squares)
            }
        }
    }

    /// The excess of each constraint at the last point asked for.
    pub fn excesses(&mut self) -> impl Iterator<Item = f64> {
        let count = self.evaluator.problem().constraints.len();
        (0..count).map(|index| {
            let (excess, _) = self.evaluator.constraint(index, &self.theta);
            excess
        })
    }
}

/// On the plane, a linear model predicts rest + a·first + b·second for each row.
struct PlaneColumns {
    first: Vec<f64>,
    second: Vec<f64>,
    rest: Vec<f64>,
    targets: Vec<f64>,
}

impl PlaneColumns {
    fn new(fit: &Fit, rows: Rows, anchor: ArrayView1<f64>, [a, b]: [usize; 2]) -> Self {
        let mut held = anchor.to_vec();
        held[a] = 0.0;
        held[b] = 0.0;
        Self {
            first: feature_of(a, rows),
            second: if a == b { vec![0.0; rows.len()] } else { feature_of(b, rows) },
            rest: fit.predict(aview1(&held), rows.x_view()).column(0).to_vec(),
            targets: rows.y.to_vec(),
        }
    }

    #[inline(always)]
    fn summed_loss(&self, loss: Loss, delta: f64, a: f64, b: f64) -> f64 {
        let mut total = 0.0;
        let mut predictions = [0.0; BLOCK];
        let features = self.first.chunks(BLOCK).zip(self.second.chunks(BLOCK));
        for (((first, second), rest), targets) in
            features.zip(self.rest.chunks(BLOCK)).zip(self.targets.chunks(BLOCK))
        {
            for (((p, first), second), rest) in predictions.iter_mut().zip(first).zip(second).zip(rest) {
                *p = rest + a * first + b * second;
            }
            if loss == Loss::Logistic && targets.len() == BLOCK {
                // No slopes are wanted here, which allows a quicker sum of ln(1 + e^(−yp)).
                for (p, y) in predictions.iter_mut().zip(targets) {
                    *p *= -y;
                }
                total += summed_softplus(&predictions);
            } else {
                total += losses(loss, delta, &mut predictions, targets);
            }
        }
        total
    }
}

/// What a parameter multiplies in each row. For the intercept that is 1.
fn feature_of(parameter: usize, rows: Rows) -> Vec<f64> {
    rows.iter().map(|(x, _)| x.get(parameter).copied().unwrap_or(1.0)).collect()
}

/// R of the matrix (first, second, rest − y). It is found from the R of the rows so far and a few more, so
/// that no copy of the data is made.
fn triangle(fit: &Fit, rows: Rows, anchor: ArrayView1<f64>, axes: [usize; 2]) -> DMatrix<f64> {
    let mut r = DMatrix::zeros(0, 3);
    for block in rows.blocks(ROWS_FACTORISED_AT_ONCE) {
        let PlaneColumns { first, second, rest, targets } = PlaneColumns::new(fit, block, anchor, axes);
        let offsets = DVector::from(rest) - DVector::from(targets);
        let new_rows = DMatrix::from_columns(&[first.into(), second.into(), offsets]);
        let mut stacked = new_rows.resize_vertically(block.len() + r.nrows(), 0.0);
        stacked.rows_mut(block.len(), r.nrows()).copy_from(&r);
        r = stacked.qr().r();
    }
    r
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    #[test]
    fn each_shortcut_agrees_with_the_whole_objective() {
        for loss in Loss::names() {
            let plan = &scene(&format!("generate=blobs rows=70 l2=0.5 loss={loss}")).plans[0];
            let terms = plan.tuning(0).terms;
            let found = Plane::new(&plan.problem, terms, aview1(&[9.0, 0.3, 9.0]), [2, 0]).at([-0.4, 1.1]);
            let expected = Evaluator::new(&plan.problem).value(&terms, &[1.1, 0.3, -0.4]);
            assert!((found - expected).abs() < 1e-12 * expected, "{loss}");
        }
    }

    #[test]
    fn a_line_ignores_its_second_coordinate() {
        let plan = &scene("function=x^2+y^2").plans[0];
        let mut line = Plane::new(&plan.problem, plan.tuning(0).terms, aview1(&[0.0, 2.0]), [0, 0]);
        assert_eq!(line.at([3.0, 100.0]), 13.0);
    }
}
