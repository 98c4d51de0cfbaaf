//! Formulas as a textbook writes them: read, echoed, differentiated exactly, and compiled.

mod derive;
mod expression;
mod graph;
mod heading;
mod instruction;
mod lexer;
pub(crate) mod names;
mod op;
mod parser;
mod pieces;
mod print;
mod simplify;
mod tape;

use crate::message::{Error, Result};
use crate::msg;
use crate::real::{Real, Traced};
use derive::Differentiator;
use graph::{Graph, Node, NodeId};
use ndarray::ArrayViewMut2;
use op::Op;
use parser::{Comparison, Parser};
pub use pieces::MAX_PIECES;
pub use tape::{Registers, Tape};

pub const MAX_CHARACTERS: usize = 10_000;
/// How many partial derivatives are written out, and how much of each.
const MAX_SHOWN_DERIVATIVES: usize = 12;
const MAX_SHOWN_BYTES: usize = 400;

/// An expression and the names in it. Its inputs are `names`, in order.
#[derive(Clone, Debug)]
pub struct Formula {
    graph: Graph,
    root: NodeId,
    pub names: Vec<String>,
    /// The `L` of `L(w, b) = …`.
    pub title: Option<String>,
    /// How many of the names were declared in brackets after the title.
    pub declared: usize,
}

/// A comparison, read as a constraint.
#[derive(Clone, Debug)]
pub struct Relation {
    /// One side minus the other, which has to be at most zero.
    pub excess: Formula,
    /// Whether the excess has to be exactly zero.
    pub equality: bool,
    pub text: String,
}

impl Relation {
    fn new(parser: &mut Parser, Comparison { op, left, right }: Comparison) -> Self {
        let whole = parser.graph.apply(op, &[left, right]);
        let excess = match op {
            Op::Greater | Op::GreaterEq => parser.graph.apply(Op::Sub, &[right, left]),
            _ => parser.graph.apply(Op::Sub, &[left, right]),
        };
        let text = parser.formula(whole).to_string();
        Self { excess: parser.formula(excess), equality: op == Op::Equal, text }
    }
}

impl Formula {
    /// Reads `text`. The words in `known`, such as columns, are names however long they are.
    pub fn parse(text: &str, known: &[String]) -> Result<Self> {
        let mut parser = Parser::new(text, known)?;
        let root = parser.expression()?;
        parser.finish()?;
        Ok(parser.formula(root))
    }

    /// Reads a comparison, or a chain of them such as `0 <= x <= 1`.
    pub fn relations(text: &str, known: &[String]) -> Result<Vec<Relation>> {
        let mut parser = Parser::without_heading(text, known)?;
        let comparisons = parser.comparisons()?;
        parser.finish()?;
        let mut relations = Vec::new();
        for comparison in comparisons {
            relations.push(Relation::new(&mut parser, comparison));
        }
        Ok(relations)
    }

    /// The value of a formula with no names in it, such as `2*sqrt(2)`.
    pub fn constant(text: &str) -> Result<Traced> {
        let formula = Self::parse(text, &[])?;
        match formula.names.first() {
            Some(name) => Err(Error::from(msg!("formula-not-constant", name = name))),
            None => Ok(formula.compile().once(&[])),
        }
    }

    /// The same formula with `names` as its inputs; or the first name of its own that is not among them.
    pub fn over(&self, names: &[String]) -> std::result::Result<Self, String> {
        let mut positions = Vec::new();
        for name in &self.names {
            match names.iter().position(|other| names::same(name, other)) {
                Some(position) => positions.push(position),
                None => return Err(name.clone()),
            }
        }
        Ok(Self {
            graph: self.graph.with_inputs_at(&positions),
            root: self.root,
            names: names.to_vec(),
            title: self.title.clone(),
            declared: self.declared,
        })
    }

    /// Whether `name` appears in the expression, rather than being only declared.
    pub fn uses(&self, name: &str) -> bool {
        let needed = self.graph.needed_by(&[self.root]);
        let mut nodes = self.graph.nodes().filter(|(id, _)| needed[*id]);
        nodes.any(|(_, node)| matches!(node, Node::Input(index) if self.names[*index] == name))
    }

    /// A tape with one output: the value.
    pub fn compile(&self) -> Tape {
        Tape::new(&self.graph, &[self.root], self.names.len())
    }

    /// Differentiates by the first `parameters` names; the others are data.
    pub fn differentiate(&self, parameters: usize) -> Derivatives {
        let input_count = self.names.len();
        let mut differentiator = Differentiator::new(self.graph.clone(), parameters);
        let gradient = differentiator.gradient(self.root);
        // The gradient's derivative along v is the Hessian times v.
        let hessian_product = differentiator.directional_derivatives(&gradient, input_count);
        let graph = differentiator.into_graph();

        let value_and_gradient = [&[self.root], gradient.as_slice()].concat();
        let as_text = |id: &NodeId| print::text(&graph, *id, &self.names, MAX_SHOWN_BYTES);
        Derivatives {
            value: self.compile(),
            slopes: Tape::new(&graph, &value_and_gradient, input_count),
            curvature: Tape::new(&graph, &hessian_product, input_count + parameters),
            shown: gradient.iter().take(MAX_SHOWN_DERIVATIVES).map(as_text).collect(),
            degree: self.graph.degrees(parameters)[self.root],
            smooth: self.graph.is_smooth(self.root, parameters),
        }
    }
}

impl std::fmt::Display for Formula {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&print::text(&self.graph, self.root, &self.names, usize::MAX))
    }
}

/// A formula compiled with its exact derivatives.
#[derive(Debug)]
pub struct Derivatives {
    pub value: Tape,
    /// Outputs the value, then the gradient.
    pub slopes: Tape,
    /// Takes a vector v after the formula's own inputs, and outputs the Hessian times v.
    pub curvature: Tape,
    /// The first partial derivatives as text.
    pub shown: Vec<String>,
    /// Its degree, if it is a polynomial in the parameters.
    pub degree: Option<u32>,
    /// Whether it is free of kinks and jumps.
    pub smooth: bool,
}

impl Derivatives {
    pub fn is_linear(&self) -> bool {
        matches!(self.degree, Some(0 | 1))
    }

    /// Adds `weight` times the Hessian at `inputs` to `hessian`.
    pub fn add_hessian<R: Real>(&self, inputs: &[R], weight: R, mut hessian: ArrayViewMut2<R>) {
        let mut registers = self.curvature.registers::<R, 1>();
        registers.set_all(inputs);
        // Row i is the Hessian times the i-th unit vector.
        for (index, mut row) in hessian.rows_mut().into_iter().enumerate() {
            registers.input(inputs.len() + index)[0] = R::of(1.0);
            self.curvature.run(&mut registers);
            for (entry, [product]) in row.iter_mut().zip(self.curvature.outputs(&registers)) {
                *entry = *entry + weight * *product;
            }
            registers.input(inputs.len() + index)[0] = R::of(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::real::Fraction;

    fn parsed(text: &str) -> Formula {
        Formula::parse(text, &[]).unwrap()
    }

    #[test]
    fn a_chain_of_comparisons_is_one_relation_for_each() {
        let relations = Formula::relations("0 <= x <= 1", &[]).unwrap();
        let texts: Vec<&str> = relations.iter().map(|relation| relation.text.as_str()).collect();
        assert_eq!(texts, ["0 ≤ x", "x ≤ 1"]);
    }

    #[test]
    fn an_excess_is_positive_where_its_relation_is_broken() {
        let relations = Formula::relations("x >= 5", &[]).unwrap();
        assert_eq!(relations[0].excess.compile().once(&[3.0]), 2.0);
    }

    #[test]
    fn a_constant_keeps_its_fraction_and_has_no_names() {
        assert_eq!(Formula::constant("1/3").unwrap().exact(), Some(Fraction::new(1, 3)));
        assert!(Formula::constant("2x").is_err());
    }

    #[test]
    fn inputs_can_be_put_in_another_order() {
        let reordered = parsed("x - y").over(&["y", "x"].map(String::from)).unwrap();
        assert_eq!(reordered.compile().once(&[1.0, 5.0]), 4.0);
    }

    #[test]
    fn a_name_missing_from_the_new_inputs_is_returned() {
        assert_eq!(parsed("x - y").over(&["x".to_owned()]).unwrap_err(), "y");
    }

    #[test]
    fn a_declared_name_need_not_be_used() {
        let formula = parsed("f(x, y) = 2x");
        assert!(formula.uses("x"));
        assert!(!formula.uses("y"));
    }

    #[test]
    fn a_weighted_hessian_is_added_to_what_is_there() {
        // The Hessian of x²y is [2y 2x; 2x 0].
        let mut hessian = ndarray::Array2::ones((2, 2));
        parsed("x^2 * y").differentiate(2).add_hessian(&[3.0, 4.0], 0.5, hessian.view_mut());
        assert_eq!(hessian, ndarray::array![[5.0, 4.0], [4.0, 1.0]]);
    }
}
