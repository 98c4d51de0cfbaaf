//! A network's first parameters: normal weights, and zero biases.

use super::{Activation, Layer, Network};
use crate::message::number;
use crate::random::{self, Purpose};

/// How wide the first weights are spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Init {
    /// σ² = 2/(inputs + units) (Glorot and Bengio, 2010).
    Xavier,
    /// σ² = 2/inputs (He, Zhang, Ren and Sun, 2015).
    He,
    Deviation(f64),
}

impl Init {
    pub const NAMES: [&str; 3] = ["xavier", "he", "zeros"];

    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "xavier" => Some(Self::Xavier),
            "he" => Some(Self::He),
            "zeros" => Some(Self::Deviation(0.0)),
            _ => None,
        }
    }

    pub fn default_name(activation: Activation) -> &'static str {
        if activation == Activation::Relu { "he" } else { "xavier" }
    }

    fn deviation(self, layer: &Layer) -> f64 {
        match self {
            Self::Xavier => (2.0 / (layer.inputs + layer.units) as f64).sqrt(),
            Self::He => (2.0 / layer.inputs as f64).sqrt(),
            Self::Deviation(deviation) => deviation,
        }
    }

    /// Each weight is rounded at the second digit of its deviation, so that a step can be worked by hand.
    pub fn draw(self, network: &Network, seed: u64) -> Vec<f64> {
        const EXPONENTS: i32 = 290;
        let mut stream = random::stream(seed, Purpose::Start);
        let mut theta = vec![0.0; network.parameter_count()];
        for layer in network.layers() {
            let deviation = self.deviation(layer);
            if deviation == 0.0 {
                continue;
            }
            let exponent = (libm::log10(deviation).floor() as i32).clamp(-EXPONENTS, EXPONENTS).min(-1) - 1;
            let in_last_digits = deviation / number::round_value(1, exponent);
            for weight in &mut theta[layer.weights()] {
                let digits = (in_last_digits * random::normal(&mut stream)).round();
                *weight = number::round_value(digits as i64, exponent);
            }
        }
        theta
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::length;

    #[test]
    fn weights_have_their_deviation_and_biases_are_zero() {
        let network = Network::new(&[50, 150, 1], Activation::Relu, true);
        let layer = network.layers()[0];
        for (init, expected) in
            [(Init::Xavier, 0.1), (Init::He, 0.2), (Init::Deviation(3.0), 3.0), (Init::Deviation(1e-5), 1e-5)]
        {
            let theta = init.draw(&network, 0);
            let deviation = length(&theta[layer.weights()]) / (layer.weights().len() as f64).sqrt();
            assert!((deviation / expected - 1.0).abs() < 0.03, "{init:?}: {deviation}");
            assert_eq!(length(&theta[layer.biases()]), 0.0);
        }
    }
}
