//! Features that are made from a row's inputs: formulas, 0/1 columns for labels, and products.

use crate::formula::{Registers, Tape};
use crate::message::{Error, Result};
use crate::msg;
use std::sync::Arc;

pub const MAX_DEGREE: u64 = 30;
const MAX_FEATURES_FROM_DEGREE: usize = 999;

/// A feature of the first degree.
#[derive(Debug)]
pub enum Factor {
    Input(usize),
    /// 1 where the input, which numbers a column's labels, is `label`.
    Indicator {
        input: usize,
        label: usize,
    },
    Formula {
        tape: Arc<Tape>,
        inputs: Vec<usize>,
    },
}

/// An earlier feature times a factor.
#[derive(Debug)]
struct Product {
    feature: usize,
    factor: usize,
}

/// The features are the factors, and then their products.
#[derive(Debug)]
pub struct Expansion {
    factors: Vec<Factor>,
    products: Vec<Product>,
    pub names: Vec<String>,
}

impl Expansion {
    /// With every product up to `degree`: by degree, and within one as in a dictionary.
    pub fn new(named_factors: Vec<(String, Factor)>, degree: u64) -> Result<Self> {
        let (mut names, factors): (Vec<String>, Vec<Factor>) = named_factors.into_iter().unzip();
        refuse_too_high(degree, factors.len()).map_err(|error| error.within("degree"))?;
        // The factors of each feature, in rising order.
        let mut monomials: Vec<Vec<usize>> = (0..factors.len()).map(|factor| vec![factor]).collect();
        let mut products = Vec::new();
        let mut of_last_degree = 0..factors.len();
        for _ in 1..degree {
            for feature in of_last_degree.clone() {
                let earlier = monomials[feature].clone();
                for factor in earlier[earlier.len() - 1]..factors.len() {
                    let monomial = [earlier.as_slice(), &[factor]].concat();
                    names.push(product_name(&monomial, &names));
                    monomials.push(monomial);
                    products.push(Product { feature, factor });
                }
            }
            of_last_degree = of_last_degree.end..monomials.len();
        }
        Ok(Self { factors, products, names })
    }

    /// Whether the features are just the inputs.
    pub fn changes_nothing(&self) -> bool {
        let is_its_input =
            |(place, factor): (usize, &Factor)| matches!(factor, Factor::Input(input) if *input == place);
        self.products.is_empty() && self.factors.iter().enumerate().all(is_its_input)
    }

    pub fn has_labels(&self) -> bool {
        self.factors.iter().any(|factor| matches!(factor, Factor::Indicator { .. }))
    }

    /// `inputs` and `features` lie row by row, and `width` inputs make a row.
    pub fn apply(&self, inputs: &[f64], width: usize, features: &mut [f64]) {
        let registers_of = |factor: &Factor| match factor {
            Factor::Formula { tape, .. } => tape.registers(),
            Factor::Input(_) | Factor::Indicator { .. } => Registers::default(),
        };
        let mut registers: Vec<Registers<f64, 1>> = self.factors.iter().map(registers_of).collect();
        for (row, features) in inputs.chunks_exact(width).zip(features.chunks_exact_mut(self.names.len())) {
            for ((feature, factor), registers) in features.iter_mut().zip(&self.factors).zip(&mut registers) {
                *feature = factor.value(row, registers);
            }
            for (place, product) in (self.factors.len()..).zip(&self.products) {
                features[place] = features[product.feature] * features[product.factor];
            }
        }
    }
}

impl Factor {
    fn value(&self, row: &[f64], registers: &mut Registers<f64, 1>) -> f64 {
        match self {
            Self::Input(input) => row[*input],
            Self::Indicator { input, label } => f64::from(row[*input] == *label as f64),
            Self::Formula { tape, inputs } => {
                for (place, input) in inputs.iter().enumerate() {
                    *registers.input(place) = [row[*input]];
                }
                tape.run(registers);
                tape.first_output(registers)[0]
            }
        }
    }
}

fn refuse_too_high(degree: u64, factors: usize) -> Result<()> {
    if degree > MAX_DEGREE {
        return Err(msg!("degree-too-high", limit = MAX_DEGREE).into());
    }
    // There are C(factors + d, d) − 1 products up to degree d.
    let mut with_the_constant = factors + 1;
    for reached in 2..=degree as usize {
        with_the_constant = with_the_constant * (factors + reached) / reached;
        if with_the_constant - 1 > MAX_FEATURES_FROM_DEGREE {
            let message = msg!("degree-too-many", features = factors, limit = MAX_FEATURES_FROM_DEGREE);
            return Err(Error::from(message.with("most", reached - 1)));
        }
    }
    Ok(())
}

/// `a^2*b`
fn product_name(monomial: &[usize], factor_names: &[String]) -> String {
    let mut powers = Vec::new();
    for alike in monomial.chunk_by(|a, b| a == b) {
        let name = &factor_names[alike[0]];
        let is_a_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let base = if is_a_word { name.clone() } else { format!("({name})") };
        powers.push(if alike.len() == 1 { base } else { format!("{base}^{}", alike.len()) });
    }
    powers.join("*")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;

    fn of_inputs(count: usize, degree: u64) -> Result<Expansion> {
        let factor = |input: usize| (format!("x{}", input + 1), Factor::Input(input));
        Expansion::new((0..count).map(factor).collect(), degree)
    }

    #[test]
    fn products_come_in_the_order_of_scikit_learn() {
        let expansion = of_inputs(2, 3).unwrap();
        assert_eq!(expansion.names.join(" "), "x1 x2 x1^2 x1*x2 x2^2 x1^3 x1^2*x2 x1*x2^2 x2^3");
        let mut features = [0.0; 9];
        expansion.apply(&[2.0, 3.0], 2, &mut features);
        assert_eq!(features, [2.0, 3.0, 4.0, 6.0, 9.0, 8.0, 12.0, 18.0, 27.0]);
    }

    #[test]
    fn the_first_degree_of_plain_inputs_changes_nothing() {
        assert!(of_inputs(2_000, 1).unwrap().changes_nothing());
        assert!(!of_inputs(1, 2).unwrap().changes_nothing());
    }

    #[test]
    fn too_high_a_degree_is_refused_with_the_highest_that_fits() {
        // Ten features have 285 products up to degree 3, and 1,000 up to degree 4.
        assert_eq!(of_inputs(10, 3).unwrap().names.len(), 285);
        assert!(of_inputs(10, 30).unwrap_err().sentence(Lang::En).contains("at most 3"));
        assert!(of_inputs(1, u64::MAX).unwrap_err().sentence(Lang::En).contains("30"));
    }
}
