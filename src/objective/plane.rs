//! The objective on a plane of parameter space. Charts ask for thousands of
//! its points, so whatever does not vary on the plane is worked out once.

use super::kernel::{BLOCK, losses};
use super::{AnyModel, Evaluator, Fit, Loss, Problem, Terms};
use crate::data::{Dataset, Rows};
use crate::real::{Real, difference, dot, summed_softplus};
use crate::vectorised;
use nalgebra::{DMatrix, DVector};
use ndarray::aview1;
use std::sync::Arc;

/// Beyond so many rows, a sample stands in for the data.
const MAX_ROWS_OF_LINEAR_MODEL: usize = 10_000;
const MAX_ROWS_OF_FORMULA: usize = 2_000;
/// A network gets as many rows as take so many nanoseconds.
const NETWORK_SAMPLE_COST: f64 = 6e4;
const MIN_ROWS_OF_NETWORK: usize = 50;
const ROWS_FACTORISED_AT_ONCE: usize = 4096;

/// Which θ each point (a, b) of a plane stands for.
#[derive(Clone, Debug)]
pub enum PlaneBasis {
    /// The parameters `axes` are a and b, and the others those of `anchor`. The same one twice gives a line.
    Parameters { anchor: Vec<f64>, axes: [usize; 2] },
    /// origin + a·first + b·second, where the two are at right angles and of length 1.
    Directions { origin: Vec<f64>, directions: [Vec<f64>; 2] },
}

impl PlaneBasis {
    /// The nearest point of the plane.
    pub fn point_of(&self, theta: &[f64]) -> [f64; 2] {
        match self {
            Self::Parameters { .. } => self.components_of(theta),
            Self::Directions { origin, .. } => self.components_of(&difference(theta, origin)),
        }
    }

    /// The part of a gradient or a step that lies in the plane.
    pub fn components_of(&self, vector: &[f64]) -> [f64; 2] {
        match self {
            Self::Parameters { axes, .. } => axes.map(|parameter| vector[parameter]),
            Self::Directions { directions, .. } => {
                directions.each_ref().map(|direction| dot(direction, vector))
            }
        }
    }

    pub fn theta_at(&self, point: [f64; 2]) -> Vec<f64> {
        let (Self::Parameters { anchor: base, .. } | Self::Directions { origin: base, .. }) = self;
        let mut theta = base.clone();
        self.move_to(point, &mut theta);
        theta
    }

    /// `theta` is already a point of the plane.
    #[inline(always)]
    fn move_to(&self, [a, b]: [f64; 2], theta: &mut [f64]) {
        match self {
            Self::Parameters { axes, .. } => {
                theta[axes[1]] = b;
                theta[axes[0]] = a;
            }
            Self::Directions { origin, directions: [first, second] } => {
                for (((entry, origin), first), second) in theta.iter_mut().zip(origin).zip(first).zip(second)
                {
                    *entry = origin + a * first + b * second;
                }
            }
        }
    }
}

/// The objective as a function of a plane's two coordinates, a and b.
#[derive(Clone)]
pub struct Plane {
    evaluator: Evaluator,
    terms: Terms,
    /// The last point asked for.
    theta: Vec<f64>,
    basis: Arc<PlaneBasis>,
    shortcut: Arc<Shortcut>,
    /// What a sum over the rows in use is multiplied by.
    scale: f64,
}

/// A quicker way to a fit's summed loss.
enum Shortcut {
    None,
    /// Fewer rows, for a formula or a network.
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
        let max_rows = match fit.model {
            AnyModel::Linear(_) => MAX_ROWS_OF_LINEAR_MODEL,
            AnyModel::Formula(_) => MAX_ROWS_OF_FORMULA,
            AnyModel::Network(_) => ((NETWORK_SAMPLE_COST / fit.cost_of_row()) as usize)
                .clamp(MIN_ROWS_OF_NETWORK, MAX_ROWS_OF_FORMULA),
        };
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

    pub fn new(problem: &Arc<Problem>, terms: Terms, basis: Arc<PlaneBasis>) -> Self {
        let mut shortcut = Shortcut::None;
        let mut scale = 1.0;
        if let Some(fit) = problem.fit() {
            let sample = Self::sample_size(problem).and_then(|size| fit.data.sample(size));
            let rows = sample.as_ref().unwrap_or(&fit.data).rows();
            scale = fit.data.len() as f64 / rows.len() as f64 / fit.loss.divisor(fit.data.len());
            shortcut = if !fit.is_linear() {
                sample.map_or(Shortcut::None, Shortcut::Sample)
            } else if fit.loss.is_squared() {
                Shortcut::Triangle(triangle(fit, rows, &basis))
            } else {
                Shortcut::Linear(PlaneColumns::new(fit, rows, &basis))
            };
        }
        Self {
            evaluator: Evaluator::new(problem),
            terms,
            theta: basis.theta_at([0.0; 2]),
            basis,
            shortcut: Arc::new(shortcut),
            scale,
        }
    }

    /// The objective at (a, b). On a line, b is ignored.
    pub fn at(&mut self, [a, b]: [f64; 2]) -> f64 {
        self.basis.move_to([a, b], &mut self.theta);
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
    fn new(fit: &Fit, rows: Rows, basis: &PlaneBasis) -> Self {
        let predictions = |theta: &[f64]| fit.predict(aview1(theta), rows.x_view()).column(0).to_vec();
        let [first, second] = match basis {
            PlaneBasis::Parameters { axes: [a, b], .. } if a == b => {
                [feature_of(*a, rows), vec![0.0; rows.len()]]
            }
            PlaneBasis::Parameters { axes, .. } => axes.map(|parameter| feature_of(parameter, rows)),
            PlaneBasis::Directions { directions, .. } => {
                directions.each_ref().map(|direction| predictions(direction))
            }
        };
        Self { first, second, rest: predictions(&basis.theta_at([0.0; 2])), targets: rows.y.to_vec() }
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
fn triangle(fit: &Fit, rows: Rows, basis: &PlaneBasis) -> DMatrix<f64> {
    let mut r = DMatrix::zeros(0, 3);
    for block in rows.blocks(ROWS_FACTORISED_AT_ONCE) {
        let PlaneColumns { first, second, rest, targets } = PlaneColumns::new(fit, block, basis);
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
        let models = Loss::names()
            .into_iter()
            .flat_map(|loss| [format!("loss={loss}"), format!("loss={loss} hidden=2")]);
        for model in models {
            let plan = &scene(&format!("generate=blobs rows=70 l1=0.1 l2=0.5 {model}")).plans[0];
            let terms = plan.tuning(0).terms;
            let mut theta = vec![0.3; plan.problem.names.len()];
            let basis = PlaneBasis::Parameters { anchor: theta.clone(), axes: [2, 0] };
            let found = Plane::new(&plan.problem, terms, Arc::new(basis)).at([-0.4, 1.1]);
            theta[2] = -0.4;
            theta[0] = 1.1;
            let expected = Evaluator::new(&plan.problem).value(&terms, &theta);
            assert!((found - expected).abs() < 1e-12 * expected, "{model}");
        }
    }

    #[test]
    fn a_slanted_plane_agrees_with_the_whole_objective() {
        let plan = &scene("generate=blobs loss=logistic").plans[0];
        let terms = plan.tuning(0).terms;
        let directions = [vec![0.6, 0.8, 0.0], vec![0.0, 0.0, 1.0]];
        let basis = PlaneBasis::Directions { origin: vec![1.0; 3], directions };
        let found = Plane::new(&plan.problem, terms, Arc::new(basis)).at([5.0, -2.0]);
        let expected = Evaluator::new(&plan.problem).value(&terms, &[4.0, 5.0, -1.0]);
        assert!((found - expected).abs() < 1e-12 * expected);
    }

    #[test]
    fn a_line_ignores_its_second_coordinate() {
        let plan = &scene("function=x^2+y^2").plans[0];
        let basis = PlaneBasis::Parameters { anchor: vec![0.0, 2.0], axes: [0, 0] };
        let mut line = Plane::new(&plan.problem, plan.tuning(0).terms, Arc::new(basis));
        assert_eq!(line.at([3.0, 100.0]), 13.0);
    }
}
