//! Backpropagation. The run does it on floats for many rows at once, and the worked step on fractions for one.
//!
//! With a row of each matrix for each row of data, and A the inputs for the first layer:
//!
//! ```text
//! forward    Z = A·Wᵀ + b        A′ = f(Z), but in the last layer
//! backward   Δ = ∂ℓ/∂Z in the last layer, and (Δ′·W′) ⊙ f′(Z) before it
//! gradient   ∂L/∂W = Δᵀ·A        ∂L/∂b = Σ Δ
//! ```

use super::{Activation, Network};
use crate::objective::Loss;
use crate::objective::kernel::{Matrix, Product};
use crate::real::Real;

/// One of the three numbers that a unit has for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quantity {
    /// z
    Sum,
    /// a
    Output,
    /// δ = ∂ℓ/∂z
    Delta,
}

/// Is shown each layer's results as they come, as rows × units, and may change them.
pub trait Observer<R> {
    fn observe(&mut self, quantity: Quantity, layer: usize, values: &mut [R]);
}

pub struct Unobserved;

impl<R> Observer<R> for Unobserved {
    #[inline(always)]
    fn observe(&mut self, _: Quantity, _: usize, _: &mut [R]) {}
}

/// A network at one θ, with the working memory for some rows.
pub struct Pass<'a, R> {
    network: &'a Network,
    /// What the backward pass goes through. Homework's slips are replayed by changing these.
    pub theta: &'a [R],
    pub activation: Activation,
    /// Each layer's Wᵀ, where θ has its W.
    transposed: Vec<R>,
    rows: usize,
    /// Layer after layer, each as rows × units.
    outputs: Vec<R>,
    deltas: Vec<R>,
}

impl<'a, R: Real> Pass<'a, R> {
    #[inline(always)]
    pub fn new(network: &'a Network, theta: &'a [R]) -> Self {
        let mut transposed = theta.to_vec();
        for layer in network.layers() {
            let target = &mut transposed[layer.weights()];
            for (unit, weights) in theta[layer.weights()].chunks_exact(layer.inputs).enumerate() {
                for (input, weight) in weights.iter().enumerate() {
                    target[input * layer.units + unit] = *weight;
                }
            }
        }
        let activation = network.activation;
        Self { network, theta, activation, transposed, rows: 0, outputs: Vec::new(), deltas: Vec::new() }
    }

    /// A layer's outputs in the latest forward pass, as rows × units.
    pub fn outputs(&self, layer: usize) -> &[R] {
        &self.outputs[self.network.layers()[layer].cells(self.rows)]
    }

    /// `x` has the features of `rows` rows. Returns the last layer's outputs.
    #[inline(always)]
    pub fn forward(&mut self, x: &[R], rows: usize, observer: &mut impl Observer<R>) -> &[R] {
        let layers = self.network.layers();
        self.rows = rows;
        self.outputs.resize(rows * self.network.unit_count(), R::of(0.0));
        for (index, layer) in layers.iter().enumerate() {
            let (earlier, later) = self.outputs.split_at_mut(layer.cells(rows).start);
            let inputs = if index == 0 { x } else { &earlier[layers[index - 1].cells(rows)] };
            let sums = &mut later[..rows * layer.units];

            let left = Matrix::new(inputs, rows, layer.inputs);
            let weighted = Product { left, right: &self.transposed[layer.weights()], width: layer.units };
            weighted.write_to(sums, &self.theta[layer.biases()]);
            observer.observe(Quantity::Sum, index, sums);
            if index + 1 < layers.len() {
                self.network.activation.apply(sums);
                observer.observe(Quantity::Output, index, sums);
            }
        }
        self.outputs(layers.len() - 1)
    }

    /// The summed loss of the latest forward pass, whose slopes are the last layer's δ.
    #[inline(always)]
    pub fn loss(&mut self, loss: Loss, huber_delta: R, targets: &[f64]) -> R {
        let last = self.network.last_layer().cells(self.rows);
        self.deltas.resize(self.outputs.len(), R::of(0.0));
        self.deltas[last.clone()].copy_from_slice(&self.outputs[last.clone()]);
        loss.of_rows(&mut self.deltas[last], targets, huber_delta)
    }

    /// Goes back from [`Pass::loss`], and adds the gradient of that sum to `gradient`.
    #[inline(always)]
    pub fn backward(&mut self, x: &[R], gradient: &mut [R], observer: &mut impl Observer<R>) {
        let layers = self.network.layers();
        let rows = self.rows;
        for (index, layer) in layers.iter().enumerate().rev() {
            let (earlier, later) = self.deltas.split_at_mut(layer.cells(rows).start);
            let inputs = if index == 0 { x } else { &self.outputs[layers[index - 1].cells(rows)] };
            let deltas = &mut later[..rows * layer.units];
            observer.observe(Quantity::Delta, index, deltas);
            let matrix = Matrix::new(&*deltas, rows, layer.units);

            let of_weights = Product { left: matrix.transposed(), right: inputs, width: layer.inputs };
            of_weights.add_to(&mut gradient[layer.weights()]);
            let one = [R::of(1.0)];
            let of_biases =
                Product { left: Matrix::row_of(&one, rows), right: deltas, width: layer.biases().len() };
            of_biases.add_to(&mut gradient[layer.biases()]);
            if index > 0 {
                let deltas_before = &mut earlier[layers[index - 1].cells(rows)];
                let weighted =
                    Product { left: matrix, right: &self.theta[layer.weights()], width: layer.inputs };
                weighted.write_to(deltas_before, &[]);
                self.activation.chain(deltas_before, inputs);
            }
        }
    }
}
