//! A fit's results in the stepper's own kind of number. The floats always come from the kernels, so that
//! both kinds agree to the last digit; for small data, the fractions are worked out beside them.

use super::contribution::{add_hessians, summed_loss_and_gradient};
use super::{AnyModel, Fit};
use crate::data::Rows;
use crate::real::{Real, Traced, values};
use ndarray::{Array1, Array2, Zip};

/// Fractions are followed for data this small.
const MAX_EXACT_CELLS: usize = 400;
const MAX_EXACT_TERMS: usize = 40_000;

/// θ with its fractions, if they are all known and worth following over `rows`.
fn exact_theta<R: Real>(theta: &[R], rows: Rows) -> Option<Array1<Traced>> {
    if rows.x.len() > MAX_EXACT_CELLS || rows.len() * theta.len() > MAX_EXACT_TERMS {
        return None;
    }
    let theta: Array1<Traced> = theta.iter().map(|entry| entry.traced()).collect();
    theta.iter().all(|entry| entry.exact().is_some()).then_some(theta)
}

fn with_fraction<R: Real>(float: f64, traced: Traced) -> R {
    R::from_traced(Traced::new(float, traced.exact()))
}

impl Fit {
    /// The loss on `rows`. Fills `gradient` unless that is empty.
    #[inline(always)]
    pub(super) fn loss_in<R: Real>(&self, delta: Traced, theta: &[R], rows: Rows, gradient: &mut [R]) -> R {
        if let Some(theta) = R::floats(theta)
            && let Some(gradient) = R::floats_mut(gradient)
        {
            return R::inexact(self.evaluate(delta.value(), theta, rows, gradient));
        }
        let mut floats = vec![0.0; gradient.len()];
        let loss = self.evaluate(delta.value(), &values(theta), rows, &mut floats);
        let Some(theta) = exact_theta(theta, rows) else {
            for (entry, float) in gradient.iter_mut().zip(floats) {
                *entry = R::inexact(float);
            }
            return R::inexact(loss);
        };
        let (total, sums) = self.exact_sums(delta, &theta, rows);
        let divisor = Traced::of(self.loss.divisor(rows.len()));
        for ((entry, float), sum) in gradient.iter_mut().zip(floats).zip(sums) {
            *entry = with_fraction(float, sum / divisor);
        }
        with_fraction(loss, total / divisor)
    }

    /// Σ ℓ and Σ ∇ℓ over `rows`.
    fn exact_sums(&self, delta: Traced, theta: &Array1<Traced>, rows: Rows) -> (Traced, Array1<Traced>) {
        let by_definition = |model| summed_loss_and_gradient(model, self.loss, delta, theta.view(), rows);
        match &self.model {
            AnyModel::Linear(model) => by_definition(model),
            AnyModel::Formula(model) => by_definition(model.as_ref()),
            AnyModel::Network(network) => {
                let mut sums = vec![Traced::ZERO; theta.len()];
                let total = network.backpropagate(self.loss, delta, &theta.to_vec(), rows, &mut sums);
                (total, sums.into())
            }
        }
    }

    pub(super) fn hessian_in<R: Real>(&self, delta: Traced, theta: &[R], rows: Rows) -> Array2<R> {
        let floats = self.summed_hessian(delta.value(), &values(theta), rows);
        let divisor = R::of(self.loss.divisor(rows.len()));
        let (Some(theta), Some(model)) = (exact_theta(theta, rows), self.model.differentiated()) else {
            return floats.mapv(|sum| R::inexact(sum) / divisor);
        };
        let mut sums = Array2::from_elem(floats.dim(), Traced::ZERO);
        add_hessians(model, self.loss, delta, theta.view(), rows, &mut sums);
        Zip::from(&floats).and(&sums).map_collect(|float, sum| with_fraction::<R>(*float, *sum) / divisor)
    }
}
