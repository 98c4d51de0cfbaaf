//! A neural network as a model. `pass.rs` has the forward and the backward pass.

mod activation;
mod idle;
mod init;
mod pass;
mod shape;
mod trace;

use super::Loss;
use super::model::Model;
use crate::cancel;
use crate::data::Rows;
use crate::real::{Dual, Real};
use crate::vectorised;
pub use activation::Activation;
pub use init::Init;
use ndarray::{Array2, ArrayView1, ArrayView2};
pub use pass::{Observer, Pass, Quantity, Unobserved};
pub use shape::{Connection, Layer, Network, Unit};
pub use trace::{RowTrace, UnitValues};

pub const MAX_NETWORK_PARAMETERS: usize = 20_000;
pub const MAX_HIDDEN_LAYERS: usize = 12;
/// Rows that go through the layers together, while they are in the cache.
const BLOCK: usize = 64;

impl Network {
    /// The loss summed over `rows`. Adds its gradient to `gradient`, unless that is empty.
    #[inline(always)]
    pub fn backpropagate<R: Real>(
        &self,
        loss: Loss,
        delta: R,
        theta: &[R],
        rows: Rows,
        gradient: &mut [R],
    ) -> R {
        let mut pass = Pass::new(self, theta);
        let mut total = R::of(0.0);
        for block in rows.blocks(BLOCK) {
            let x = R::of_all(block.x);
            pass.forward(&x, block.len(), &mut Unobserved);
            total = total + pass.loss(loss, delta, block.y);
            if !gradient.is_empty() {
                pass.backward(&x, gradient, &mut Unobserved);
            }
        }
        total
    }

    /// What each layer gives for the features `x`, which lie row by row: each as rows × units.
    pub fn outputs_of_layers(
        &self,
        theta: &[f64],
        x: &[f64],
        layers: std::ops::Range<usize>,
    ) -> Vec<Array2<f64>> {
        let width = self.layers()[0].inputs;
        let mut outputs = vec![Vec::new(); layers.len()];
        vectorised!({
            let mut pass = Pass::new(self, theta);
            for block in x.chunks(BLOCK * width) {
                pass.forward(block, block.len() / width, &mut Unobserved);
                for (layer, outputs) in layers.clone().zip(&mut outputs) {
                    outputs.extend_from_slice(pass.outputs(layer));
                }
            }
        });
        let as_matrix = |(layer, outputs): (usize, Vec<f64>)| {
            Array2::from_shape_vec((x.len() / width, self.layers()[layer].units), outputs)
                .expect("a layer has an output for each row and unit")
        };
        layers.zip(outputs).map(as_matrix).collect()
    }
}

impl Model for Network {
    fn predict(&self, theta: ArrayView1<f64>, x: ArrayView2<f64>) -> Array2<f64> {
        let last = self.layers().len() - 1;
        let x = x.as_standard_layout();
        self.outputs_of_layers(&theta.to_vec(), x.as_slice().unwrap_or_default(), last..last + 1).remove(0)
    }

    fn is_linear_in_parameters(&self) -> bool {
        !self.is_deep()
    }

    fn is_smooth(&self) -> bool {
        !self.is_deep() || self.activation != Activation::Relu
    }

    fn cost_of_row(&self) -> f64 {
        const PER_PARAMETER: f64 = 0.15;
        const PER_UNIT: f64 = 2.0;
        PER_PARAMETER * self.parameter_count() as f64 + PER_UNIT * self.unit_count() as f64
    }

    /// It has no poles.
    fn overflows(&self, _: ArrayView1<f64>, _: ArrayView2<f64>) -> bool {
        true
    }

    fn summed_loss(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, gradient: &mut [f64]) -> f64 {
        vectorised!(self.backpropagate(loss, delta, theta, rows, gradient))
    }

    /// Line i of the Hessian is the derivative of the gradient by parameter i.
    fn add_summed_hessian(&self, loss: Loss, delta: f64, theta: &[f64], rows: Rows, matrix: &mut [f64]) {
        let mut theta = Dual::of_all(theta).into_owned();
        for (index, line) in matrix.chunks_exact_mut(theta.len()).enumerate() {
            cancel::checkpoint();
            let mut gradient = vec![Dual::of(0.0); theta.len()];
            theta[index].derivative = 1.0;
            self.backpropagate(loss, Dual::of(delta), &theta, rows, &mut gradient);
            theta[index].derivative = 0.0;
            for (entry, slope) in line.iter_mut().zip(gradient) {
                *entry += slope.derivative;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::{Traced, moved};
    use proptest::prelude::{ProptestConfig, any, prop, prop_assert, prop_assume, proptest};
    use proptest::test_runner::RngSeed;

    struct Case {
        network: Network,
        loss: Loss,
        theta: Vec<f64>,
        x: Vec<f64>,
        y: Vec<f64>,
    }

    impl Case {
        fn new(mut widths: Vec<usize>, activation: Activation, loss: Loss, rows: usize, seed: u64) -> Self {
            let classes = 2 + seed as usize % 4;
            widths.push(if loss == Loss::Softmax { classes } else { 1 });
            let network = Network::new(&widths, activation, !seed.is_multiple_of(5));
            let mut stream = crate::random::stream(seed, crate::random::Purpose::Data);
            let mut draw = |count: usize| -> Vec<f64> {
                (0..count).map(|_| 0.6 * crate::random::normal(&mut stream)).collect()
            };
            let theta = draw(network.parameter_count());
            let x = draw(rows * widths[0]);
            let target = |(row, drawn): (usize, f64)| match loss {
                Loss::Softmax => (row % classes) as f64,
                _ if loss.classifies() => drawn.signum(),
                _ => drawn,
            };
            let y = draw(rows).into_iter().enumerate().map(target).collect();
            Self { network, loss, theta, x, y }
        }

        fn rows(&self) -> Rows<'_> {
            Rows { x: &self.x, y: &self.y, width: self.network.layers()[0].inputs }
        }

        fn at(&self, theta: &[f64]) -> (f64, Vec<f64>) {
            let mut gradient = vec![0.0; theta.len()];
            (self.network.summed_loss(self.loss, 1.0, theta, self.rows(), &mut gradient), gradient)
        }

        fn nudged(&self, parameter: usize, by: f64) -> (f64, Vec<f64>) {
            let mut direction = vec![0.0; self.theta.len()];
            direction[parameter] = 1.0;
            self.at(&moved(&self.theta, &direction, by))
        }
    }

    const STEP: f64 = 1e-6;

    fn is_close(found: f64, expected: f64) -> bool {
        (found - expected).abs() <= 1e-5 * expected.abs().max(1.0)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(150) })]

        #[test]
        fn backpropagation_agrees_with_finite_differences(
            widths in prop::collection::vec(1usize..20, 1..5),
            activation in prop::sample::select(Activation::ALL),
            loss in prop::sample::select(Loss::ALL),
            rows in 1usize..80,
            seed in any::<u64>(),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 12),
        ) {
            let case = Case::new(widths, activation, loss, rows, seed);
            let (value, gradient) = case.at(&case.theta);
            for parameter in picks.iter().map(|pick| pick.index(gradient.len())) {
                let (above, _) = case.nudged(parameter, STEP);
                let (below, _) = case.nudged(parameter, -STEP);
                // A kink between the two gives different slopes on each side.
                prop_assume!((above + below - 2.0 * value).abs() < 1e-9 * value.max(1.0));
                let expected = (above - below) / (2.0 * STEP);
                prop_assert!((gradient[parameter] - expected).abs() <= 1e-6 * value.max(expected.abs()).max(1.0));
            }
        }

        #[test]
        fn the_hessian_agrees_with_differences_of_the_gradient(
            widths in prop::collection::vec(1usize..5, 1..4),
            activation in prop::sample::select(Activation::ALL),
            loss in prop::sample::select(Loss::ALL),
            seed in any::<u64>(),
        ) {
            let case = Case::new(widths, activation, loss, 5, seed);
            let size = case.theta.len();
            let mut hessian = vec![0.0; size * size];
            case.network.add_summed_hessian(loss, 1.0, &case.theta, case.rows(), &mut hessian);
            for (parameter, line) in hessian.chunks(size).enumerate() {
                let (_, above) = case.nudged(parameter, STEP);
                let (_, below) = case.nudged(parameter, -STEP);
                for ((entry, above), below) in line.iter().zip(above).zip(below) {
                    prop_assert!(is_close(*entry, (above - below) / (2.0 * STEP)));
                }
            }
        }
    }

    #[test]
    fn a_small_network_keeps_its_fractions() {
        // h = 3·relu(0.5·2 − 0.25) + 1 = 3.25 for the target 1.
        let network = Network::new(&[1, 1, 1], Activation::Relu, true);
        let theta = Traced::of_all(&[0.5, -0.25, 3.0, 1.0]);
        let mut gradient = [Traced::ZERO; 4];
        let rows = Rows { x: &[2.0], y: &[1.0], width: 1 };
        let loss = network.backpropagate(Loss::HalfSse, Traced::ONE, &theta, rows, &mut gradient);
        assert_eq!(loss.short_fraction().unwrap(), "81/32");
        assert_eq!(gradient.map(|slope| slope.short_fraction().unwrap()), ["27/2", "27/4", "27/16", "9/4"]);
    }
}
