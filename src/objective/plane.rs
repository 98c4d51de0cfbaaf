//! The objective on the plane of two parameters, the others held still. Charts ask for thousands of
//! its points, so whatever does not vary on the plane is worked out once.

use super::kernel::{BLOCK, losses};
use super::{Evaluator, Fit, Loss, Problem, Terms};
use crate::data::{Dataset, Rows};
use crate::real::summed_softplus;
use crate::vectorised;
use nalgebra::{DMatrix, DVector};
use ndarray::{ArrayView1, aview1};
use std::sync::Arc;

#[derive(Clone)]
pub struct Plane {
    evaluator: Evaluator,
    terms: Terms,
    theta: Vec<f64>,
    /// The same parameter twice gives a line.
    axes: [usize; 2],
    shortcut: Arc<Shortcut>,
    /// What a sum over the rows in use is multiplied by.
    scale: f64,
}

enum Shortcut {
    None,
    /// Fewer rows, for a model that is a formula.
    Sample(Dataset),
    /// A linear model predicts rest + a·first + b·second.
    Columns([Vec<f64>; 4]),
    /// A squared loss is ‖R·(a, b, 1)‖², with R from a QR factorisation. Expanding the square
    /// instead would lose every digit near zero loss.
    Triangle(DMatrix<f64>),
}

impl Plane {
    /// The rows that stand in for all, where every row would cost work at every point.
    pub fn sample_size(problem: &Problem) -> Option<usize> {
        let fit = problem.fit().filter(|fit| !(fit.is_linear() && fit.loss.is_squared()))?;
        let most = if fit.is_linear() { 10_000 } else { 2_000 };
        (fit.data.len() > most).then_some(most)
    }

    /// The cost of making a plane, and of each point on it.
    pub fn costs(problem: &Problem) -> (f64, f64) {
        let rows = Self::sample_size(problem).unwrap_or(problem.row_count()) as f64;
        match problem.fit() {
            Some(fit) if fit.is_linear() && fit.loss.is_squared() => (10.0 * problem.cost(), 20.0),
            Some(fit) if fit.is_linear() => (rows * fit.cost_of_row(), 20.0 + 3.0 * rows),
            Some(fit) => (0.0, 100.0 + 0.5 * rows * fit.cost_of_row()),
            None => (0.0, 0.5 * problem.cost()),
        }
    }

    pub fn new(problem: &Arc<Problem>, terms: Terms, anchor: ArrayView1<f64>, axes: [usize; 2]) -> Self {
        let (mut shortcut, mut scale) = (Shortcut::None, 1.0);
        if let Some(fit) = problem.fit() {
            let sample = Self::sample_size(problem).and_then(|size| fit.data.sample(size));
            let (data, all) = (sample.as_ref().unwrap_or(&fit.data), fit.data.len());
            scale = all as f64 / data.len() as f64 / fit.loss.divisor(all);
            shortcut = if !fit.is_linear() {
                sample.map_or(Shortcut::None, Shortcut::Sample)
            } else if fit.loss.is_squared() {
                Shortcut::Triangle(triangle(fit, data.rows(), anchor, axes))
            } else {
                Shortcut::Columns(columns(fit, data.rows(), anchor, axes))
            };
        }
        let (evaluator, theta) = (Evaluator::new(problem), anchor.to_vec());
        Self { evaluator, terms, theta, axes, shortcut: Arc::new(shortcut), scale }
    }

    pub fn at(&mut self, [a, b]: [f64; 2]) -> f64 {
        (self.theta[self.axes[1]], self.theta[self.axes[0]]) = (b, a);
        let delta = crate::real::Real::value(self.terms.delta);
        let summed = match (&*self.shortcut, self.evaluator.problem().fit()) {
            (Shortcut::Triangle(r), Some(fit)) => {
                let squares: f64 = r.row_iter().map(|row| (row[0] * a + row[1] * b + row[2]).powi(2)).sum();
                0.5 * fit.loss.max_curvature() * squares
            }
            (Shortcut::Columns(columns), Some(fit)) => vectorised!(summed_loss(fit, delta, columns, [a, b])),
            (Shortcut::Sample(data), Some(fit)) => {
                fit.evaluate(delta, &self.theta, data.rows(), &mut []) * fit.loss.divisor(data.len())
            }
            _ => return self.evaluator.value(&self.terms, &self.theta),
        };
        self.scale * summed + self.evaluator.extra_terms(&self.terms, &self.theta, &mut [])
    }

    /// The excess of each constraint at the last point asked for.
    pub fn excesses(&mut self) -> impl Iterator<Item = f64> {
        let count = self.evaluator.problem().constraints.len();
        (0..count).map(|index| self.evaluator.constraint(index, &self.theta).0)
    }
}

/// The two features that vary, the rest of the prediction, and the target.
fn columns(fit: &Fit, rows: Rows, anchor: ArrayView1<f64>, axes: [usize; 2]) -> [Vec<f64>; 4] {
    let mut held = anchor.to_vec();
    axes.iter().for_each(|axis| held[*axis] = 0.0);
    let rest = fit.predict(aview1(&held), rows.x_view()).column(0).to_vec();
    let feature = |axis: usize| rows.iter().map(|(x, _)| *x.get(axis).unwrap_or(&1.0)).collect();
    let second = if axes[0] == axes[1] { vec![0.0; rows.len()] } else { feature(axes[1]) };
    [feature(axes[0]), second, rest, rows.y.to_vec()]
}

/// R of all the rows, from R of those so far and a few more, so that no copy of the data is made.
fn triangle(fit: &Fit, rows: Rows, anchor: ArrayView1<f64>, axes: [usize; 2]) -> DMatrix<f64> {
    let mut r = DMatrix::zeros(0, 3);
    for block in rows.blocks(4096) {
        let [first, second, rest, y] = columns(fit, block, anchor, axes);
        let offsets = DVector::from(rest) - DVector::from(y);
        let mut stacked = DMatrix::from_columns(&[first.into(), second.into(), offsets])
            .resize_vertically(block.len() + r.nrows(), 0.0);
        stacked.rows_mut(block.len(), r.nrows()).copy_from(&r);
        r = stacked.qr().r();
    }
    r
}

#[inline(always)]
fn summed_loss(fit: &Fit, delta: f64, [first, second, rest, y]: &[Vec<f64>; 4], [a, b]: [f64; 2]) -> f64 {
    let (mut total, mut predictions) = (0.0, [0.0; BLOCK]);
    for (((first, second), rest), y) in
        first.chunks(BLOCK).zip(second.chunks(BLOCK)).zip(rest.chunks(BLOCK)).zip(y.chunks(BLOCK))
    {
        for (((p, first), second), rest) in predictions.iter_mut().zip(first).zip(second).zip(rest) {
            *p = rest + a * first + b * second;
        }
        total += if fit.loss == Loss::Logistic && y.len() == BLOCK {
            // No slopes are wanted here, which allows a quicker sum.
            for (p, y) in predictions.iter_mut().zip(y) {
                *p *= -y;
            }
            summed_softplus(&predictions)
        } else {
            losses(fit.loss, delta, &mut predictions, y)
        };
    }
    total
}
