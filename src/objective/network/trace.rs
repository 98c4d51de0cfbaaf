//! One row's way through a network and back, with every intermediate kept.

use super::{Network, Observer, Pass, Quantity, Unit};
use crate::objective::Loss;
use crate::real::Real;
use std::collections::BTreeMap;

/// z, a and δ of every unit, for one row.
#[derive(Clone, Debug)]
pub struct UnitValues<R>(BTreeMap<(Quantity, usize), Vec<R>>);

impl<R> Default for UnitValues<R> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<R: Real> UnitValues<R> {
    /// The last layer is linear, so its outputs are its sums.
    pub fn of_layer(&self, quantity: Quantity, layer: usize) -> &[R] {
        let own = self.0.get(&(quantity, layer));
        own.or(self.0.get(&(Quantity::Sum, layer))).map_or(&[], Vec::as_slice)
    }

    pub fn of_unit(&self, quantity: Quantity, unit: Unit) -> R {
        self.of_layer(quantity, unit.layer)[unit.index]
    }
}

impl<R: Real> Observer<R> for UnitValues<R> {
    fn observe(&mut self, quantity: Quantity, layer: usize, values: &mut [R]) {
        self.0.insert((quantity, layer), values.to_vec());
    }
}

pub struct RowTrace<R> {
    pub x: Vec<R>,
    pub units: UnitValues<R>,
    pub loss: R,
    /// Of this row's loss.
    pub gradient: Vec<R>,
}

impl<R: Real> RowTrace<R> {
    pub fn new(network: &Network, loss: Loss, delta: R, theta: &[R], x: &[f64], y: f64) -> Self {
        let x = R::of_all(x).into_owned();
        let mut units = UnitValues::default();
        let mut gradient = vec![R::of(0.0); theta.len()];
        let mut pass = Pass::new(network, theta);
        pass.forward(&x, 1, &mut units);
        let loss = pass.loss(loss, delta, &[y]);
        pass.backward(&x, &mut gradient, &mut units);
        Self { x, units, loss, gradient }
    }

    /// What a layer is given.
    pub fn inputs_of(&self, layer: usize) -> &[R] {
        match layer.checked_sub(1) {
            Some(before) => self.units.of_layer(Quantity::Output, before),
            None => &self.x,
        }
    }
}
