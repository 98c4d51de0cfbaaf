//! A model, its data and a loss.

use super::{Loss, kernel, modelled};
use crate::data::{Dataset, Rows};
use crate::formula::Derivatives;
use crate::memory::Claim;
use crate::message::Result;
use crate::real::{Real, Traced, dot, values};
use std::sync::{Arc, Mutex, OnceLock};

/// Fractions are followed for data this small.
const MAX_EXACT_CELLS: usize = 400;

#[derive(Debug)]
pub struct Fit {
    pub data: Arc<Dataset>,
    pub model: Model,
    pub loss: Loss,
    pub(super) gram: OnceLock<Vec<f64>>,
    /// The latest few on all the rows, each after its δ and θ. The step, the worked step and the
    /// diagnosis all ask for the same ones.
    pub(super) hessians: Mutex<Vec<[Vec<f64>; 2]>>,
    /// Room for those matrices.
    _claim: Claim,
}

#[derive(Debug)]
pub enum Model {
    Linear {
        intercept: bool,
    },
    /// Its inputs are the parameters, then the features.
    Formula {
        text: String,
        derivatives: Box<Derivatives>,
    },
}

/// One row's part in the loss and the gradient, before any mean is taken.
pub struct Share<R> {
    pub prediction: R,
    pub loss: R,
    pub slope: R,
    /// ∂prediction/∂θ
    pub partials: Vec<R>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Accuracy {
        right: usize,
        of: usize,
    },
    /// None when the target never varies.
    RSquared(Option<f64>),
}

impl Fit {
    pub fn new(data: Arc<Dataset>, model: Model, loss: Loss, parameters: usize) -> Result<Self> {
        let claim = Claim::new(4 * size_of::<f64>() * parameters * parameters)?;
        Ok(Self { data, model, loss, gram: OnceLock::new(), hessians: Mutex::default(), _claim: claim })
    }

    pub fn is_linear(&self) -> bool {
        matches!(self.model, Model::Linear { .. })
    }

    pub fn has_intercept(&self) -> bool {
        matches!(self.model, Model::Linear { intercept: true })
    }

    pub(super) fn derivatives(&self) -> Option<&Derivatives> {
        match &self.model {
            Model::Formula { derivatives, .. } => Some(derivatives),
            Model::Linear { .. } => None,
        }
    }

    pub fn is_linear_in_parameters(&self) -> bool {
        self.derivatives().is_none_or(Derivatives::is_linear)
    }

    pub fn is_smooth(&self) -> bool {
        self.loss.most_curvature() > 0.0 && self.derivatives().is_none_or(|model| model.smooth)
    }

    pub fn cost_of_row(&self) -> f64 {
        let model =
            self.derivatives().map_or(0.5 * self.data.width() as f64, |model| model.slopes.size() as f64);
        model + if self.loss == Loss::Logistic { 6.0 } else { 2.0 }
    }

    /// The loss on `rows`, and its gradient unless `gradient` is empty.
    #[inline(always)]
    pub(super) fn evaluate(&self, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        if let ([y], true) = (rows.y, self.is_linear()) {
            return kernel::linear_row(self.loss, delta, theta, rows.x, *y, gradient);
        }
        let tape =
            self.derivatives().map(|model| if gradient.is_empty() { &model.value } else { &model.slopes });
        let total = kernel::summed(rows, self.cost_of_row(), gradient, |rows, gradient| match tape {
            None => kernel::linear(self.loss, delta, theta, rows, gradient),
            Some(tape) => modelled::summed_loss(tape, self.loss, delta, theta, rows, gradient),
        });
        let divisor = self.loss.divisor(rows.len());
        if divisor == 1.0 {
            return total;
        }
        gradient.iter_mut().for_each(|entry| *entry /= divisor);
        total / divisor
    }

    pub fn share<R: Real>(&self, delta: R, theta: &[R], x: &[f64], y: f64) -> Share<R> {
        let features = x.iter().map(|x| R::of(*x));
        let (prediction, partials) = match self.derivatives() {
            None => {
                let partials: Vec<R> = features.chain(self.has_intercept().then(|| R::of(1.0))).collect();
                (dot(theta, &partials), partials)
            }
            Some(model) => {
                let (inputs, mut partials) = (self.inputs(theta, x), theta.to_vec());
                (model.slopes.all_at(&inputs, &mut model.slopes.registers(), &mut partials), partials)
            }
        };
        let (loss, slope) = self.loss.of_row(prediction, R::of(y), delta);
        Share { prediction, loss, slope, partials }
    }

    pub(super) fn inputs<R: Real>(&self, theta: &[R], x: &[f64]) -> Vec<R> {
        theta.iter().copied().chain(x.iter().map(|x| R::of(*x))).collect()
    }

    pub(super) fn follows_fractions(theta: &[Traced], rows: Rows) -> bool {
        rows.x.len() <= MAX_EXACT_CELLS && theta.iter().all(|entry| entry.exact().is_some())
    }

    /// The loss, then the gradient, one row at a time and in any kind of number.
    pub(super) fn row_by_row<R: Real>(&self, delta: R, theta: &[R], rows: Rows) -> Vec<R> {
        let mut sums = vec![R::of(0.0); 1 + theta.len()];
        for (x, y) in rows.iter() {
            let share = self.share(delta, theta, x, y);
            let terms = std::iter::once(share.loss).chain(share.partials.iter().map(|p| share.slope * *p));
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = *sum + term);
        }
        sums.into_iter().map(|sum| sum / R::of(self.loss.divisor(rows.len()))).collect()
    }

    /// h(x; θ) as a function of the features.
    pub fn predictor<'a>(&'a self, theta: &'a [f64]) -> impl FnMut(&[f64]) -> f64 + 'a {
        let mut compiled =
            self.derivatives().map(|model| (&model.value, model.value.registers(), theta.to_vec()));
        move |x| match &mut compiled {
            None => dot(theta, x) + theta.get(x.len()).unwrap_or(&0.0),
            Some((tape, registers, inputs)) => {
                inputs.truncate(theta.len());
                inputs.extend(x);
                tape.value_at(inputs, registers)
            }
        }
    }

    pub fn quality<R: Real>(&self, theta: &[R]) -> Quality {
        let (theta, rows) = (values(theta), self.data.rows());
        let mean = rows.y.iter().sum::<f64>() / rows.len() as f64;
        let mut sums = [0.0; 2];
        let right = kernel::summed(rows, self.cost_of_row(), &mut sums, |rows, sums| {
            let (mut predict, mut right) = (self.predictor(&theta), 0.0);
            for (x, y) in rows.iter() {
                let p = predict(x);
                sums[0] += (p - y).powi(2);
                sums[1] += (y - mean).powi(2);
                right += f64::from((p > 0.0) == (y > 0.0));
            }
            right
        });
        if self.loss.classifies() {
            return Quality::Accuracy { right: right as usize, of: rows.len() };
        }
        Quality::RSquared(rows.y.iter().any(|y| *y != rows.y[0]).then(|| 1.0 - sums[0] / sums[1]))
    }

    /// The loss of a model that ignores the features: it predicts the mean, or for a classifier 0.
    pub fn loss_of_a_constant(&self, delta: f64) -> f64 {
        let targets = self.data.rows().y;
        let constant = if self.loss.classifies() { 0.0 } else { self.data.target_moments().mean };
        let total: f64 = targets.iter().map(|y| self.loss.of_row(constant, *y, delta).0).sum();
        total / self.loss.divisor(targets.len())
    }

    /// The targets' squares, summed as the loss is.
    pub fn size_of_targets(&self) -> f64 {
        self.data.target_moments().mean_square() * self.data.len() as f64 / self.loss.divisor(self.data.len())
    }

    pub(super) fn overflows(&self, theta: &[f64]) -> bool {
        self.derivatives().is_none_or(|model| {
            self.data.rows().iter().any(|(x, _)| model.slopes.overflows(&self.inputs(theta, x)))
        })
    }
}
