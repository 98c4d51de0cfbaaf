//! A network's layers, and where each weight and bias lies in θ: layer by layer, the weights unit by unit,
//! then that layer's biases.

use super::Activation;
use std::ops::Range;

/// Fully connected layers, of which the last is linear. With no hidden one, it is a linear model of several
/// outputs.
#[derive(Debug)]
pub struct Network {
    layers: Vec<Layer>,
    pub activation: Activation,
}

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub inputs: usize,
    pub units: usize,
    has_biases: bool,
    first_parameter: usize,
    /// How many units the layers before it have.
    first_unit: usize,
}

/// One unit of one layer, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit {
    pub layer: usize,
    pub index: usize,
}

/// What a parameter does: it weighs one input of a unit, or is that unit's bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Connection {
    pub unit: Unit,
    /// None for a bias.
    pub input: Option<usize>,
}

impl Layer {
    /// Their places in θ, as units × inputs.
    #[inline(always)]
    pub fn weights(&self) -> Range<usize> {
        self.first_parameter..self.first_parameter + self.units * self.inputs
    }

    #[inline(always)]
    pub fn biases(&self) -> Range<usize> {
        let first = self.weights().end;
        first..first + if self.has_biases { self.units } else { 0 }
    }

    pub fn parameters(&self) -> Range<usize> {
        self.first_parameter..self.biases().end
    }

    pub fn weight(&self, unit: usize, input: usize) -> usize {
        self.first_parameter + unit * self.inputs + input
    }

    pub fn bias(&self, unit: usize) -> Option<usize> {
        self.biases().nth(unit)
    }

    /// Its part of a vector that has each layer in turn as `rows` × units.
    #[inline(always)]
    pub(super) fn cells(&self, rows: usize) -> Range<usize> {
        rows * self.first_unit..rows * (self.first_unit + self.units)
    }
}

impl Network {
    /// `widths` counts the inputs, then each layer's units.
    pub fn new(widths: &[usize], activation: Activation, has_biases: bool) -> Self {
        let mut layers: Vec<Layer> = Vec::new();
        for pair in widths.windows(2) {
            let first_parameter = layers.last().map_or(0, |before| before.parameters().end);
            let first_unit = layers.last().map_or(0, |before| before.first_unit + before.units);
            layers.push(Layer { inputs: pair[0], units: pair[1], has_biases, first_parameter, first_unit });
        }
        Self { layers, activation }
    }

    /// At least one.
    #[inline(always)]
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    #[inline(always)]
    pub fn last_layer(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    pub fn hidden_layers(&self) -> &[Layer] {
        &self.layers[..self.layers.len() - 1]
    }

    pub fn is_deep(&self) -> bool {
        self.layers.len() > 1
    }

    pub fn parameter_count(&self) -> usize {
        self.last_layer().parameters().end
    }

    #[inline(always)]
    pub fn unit_count(&self) -> usize {
        self.last_layer().first_unit + self.last_layer().units
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        let layers = self.layers.iter().enumerate();
        layers.flat_map(|(layer, shape)| (0..shape.units).map(move |index| Unit { layer, index }))
    }

    pub fn connection(&self, parameter: usize) -> Connection {
        let layer = self.layers.partition_point(|layer| layer.first_parameter <= parameter) - 1;
        let shape = &self.layers[layer];
        if let Some(index) = parameter.checked_sub(shape.biases().start) {
            return Connection { unit: Unit { layer, index }, input: None };
        }
        let place = parameter - shape.first_parameter;
        Connection { unit: Unit { layer, index: place / shape.inputs }, input: Some(place % shape.inputs) }
    }

    /// `w2_3_1` weighs the first input of unit 3 in layer 2, and `b2_3` is that unit's bias.
    pub fn parameter_names(&self) -> Vec<String> {
        let name = |parameter: usize| match self.connection(parameter) {
            Connection { unit, input: Some(input) } => format!("{}_{}", unit.name("w"), input + 1),
            Connection { unit, input: None } => unit.name("b"),
        };
        (0..self.parameter_count()).map(name).collect()
    }

    /// `2-8-8-1`
    pub fn outline(&self) -> String {
        let mut widths = vec![self.layers[0].inputs.to_string()];
        widths.extend(self.layers.iter().map(|layer| layer.units.to_string()));
        widths.join("-")
    }
}

impl Unit {
    /// `a2_3` for the letter a of unit 3 in layer 2.
    pub fn name(self, letter: &str) -> String {
        format!("{letter}{}_{}", self.layer + 1, self.index + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_come_as_in_pytorch() {
        let network = Network::new(&[2, 2, 1], Activation::Tanh, true);
        assert_eq!(
            network.parameter_names().join(" "),
            "w1_1_1 w1_1_2 w1_2_1 w1_2_2 b1_1 b1_2 w2_1_1 w2_1_2 b2_1"
        );
        assert_eq!(network.outline(), "2-2-1");
    }

    #[test]
    fn without_biases_the_layers_close_up() {
        let network = Network::new(&[1, 2, 1], Activation::Tanh, false);
        assert_eq!(network.parameter_names().join(" "), "w1_1_1 w1_2_1 w2_1_1 w2_1_2");
    }
}
