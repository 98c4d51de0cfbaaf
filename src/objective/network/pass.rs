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
use crate::objective::kernel::{Matrix, add_product};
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

            fill_rows(sums, &self.theta[layer.biases()]);
            add_product(
                sums,
                Matrix::new(inputs, rows, layer.inputs),
                &self.transposed[layer.weights()],
                layer.units,
            );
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

            add_product(&mut gradient[layer.weights()], matrix.transposed(), inputs, layer.inputs);
            add_rows(&mut gradient[layer.biases()], deltas, rows);
            if index > 0 {
                let deltas_before = &mut earlier[layers[index - 1].cells(rows)];
                deltas_before.fill(R::of(0.0));
                add_product(deltas_before, matrix, &self.theta[layer.weights()], layer.inputs);
                self.activation.chain(deltas_before, inputs);
            }
        }
    }
}

/// Makes each row of `matrix` a copy of `row`, or zero if that is empty.
#[inline(always)]
fn fill_rows<R: Real>(matrix: &mut [R], row: &[R]) {
    if row.is_empty() {
        matrix.fill(R::of(0.0));
        return;
    }
    // What is filled is doubled each time, since a short copy costs as much as a long one.
    matrix[..row.len()].copy_from_slice(row);
    let mut filled = row.len();
    while filled < matrix.len() {
        let count = filled.min(matrix.len() - filled);
        matrix.copy_within(..count, filled);
        filled += count;
    }
}

/// Adds each of the `rows` rows of `matrix` to `total`, unless that is empty.
#[inline(always)]
fn add_rows<R: Real>(total: &mut [R], matrix: &[R], rows: usize) {
    add_product(total, Matrix::row_of(&[R::of(1.0)], rows), matrix, total.len());
}
