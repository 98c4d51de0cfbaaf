//! Formulas as a textbook writes them: read, echoed, differentiated exactly, and compiled.

mod derive;
mod graph;
mod lexer;
pub mod names;
mod op;
mod parser;
mod pieces;
mod print;
mod simplify;
mod tape;

use crate::message::{Error, Result};
use crate::msg;
use crate::real::{Real, Traced};
use graph::{Graph, Id, Node};
use ndarray::ArrayViewMut2;
use op::Op;
use parser::Parser;
pub use pieces::MAX_PIECES;
pub use tape::{Registers, Tape};

pub const MAX_CHARACTERS: usize = 10_000;
pub const MAX_LEVELS: usize = 200;

/// An expression and the names in it. Its inputs are `names`, in order.
#[derive(Clone, Debug)]
pub struct Formula {
    graph: Graph,
    root: Id,
    pub names: Vec<String>,
    /// The `L` of `L(w, b) = …`.
    pub title: Option<String>,
    /// How many of the names were declared in brackets after the title.
    pub declared: usize,
}

/// One side of a constraint minus the other: at most zero, or exactly zero.
#[derive(Clone, Debug)]
pub struct Relation {
    pub excess: Formula,
    pub equality: bool,
    pub text: String,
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
        let mut parser = Parser::without_title(text, known)?;
        let comparisons = parser.comparisons()?;
        parser.finish()?;
        let relation = |(op, left, right)| {
            let whole = parser.graph.apply(op, &[left, right]);
            let sides = if matches!(op, Op::Greater | Op::GreaterEq) { [right, left] } else { [left, right] };
            let excess = parser.graph.apply(Op::Sub, &sides);
            let text = parser.formula(whole).to_string();
            Relation { excess: parser.formula(excess), equality: op == Op::Equal, text }
        };
        Ok(comparisons.into_iter().map(relation).collect())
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
        let position = |name: &String| {
            names.iter().position(|other| names::same(name, other)).ok_or_else(|| name.clone())
        };
        let positions = self.names.iter().map(position).collect::<std::result::Result<Vec<_>, _>>()?;
        Ok(Self { graph: self.graph.renumbered(&positions), names: names.to_vec(), ..self.clone() })
    }

    pub fn uses(&self, name: &str) -> bool {
        let reached = self.graph.reached(&[self.root]);
        let is_it = |(id, node): (Id, &Node)| {
            reached[id] && matches!(node, Node::Input(index) if self.names[*index] == name)
        };
        self.graph.nodes().any(is_it)
    }

    /// A tape with one output: the value.
    pub fn compile(&self) -> Tape {
        Tape::new(&self.graph, &[self.root], self.names.len())
    }

    /// Differentiates by the first `parameters` names; the others are data.
    pub fn differentiate(&self, parameters: usize) -> Derivatives {
        let mut graph = self.graph.clone();
        let gradient = graph.gradient(self.root, parameters);
        let with_value: Vec<Id> = std::iter::once(self.root).chain(gradient.iter().copied()).collect();
        let slopes = Tape::new(&graph, &with_value, self.names.len());
        let shown = gradient.iter().take(12).map(|id| print::text(&graph, *id, &self.names, 400)).collect();
        let degree = graph.degree(self.root, parameters);
        let smooth = graph.is_smooth(self.root, parameters);
        let product = graph.along_inputs(&gradient, parameters, self.names.len());
        let curvature = Tape::new(&graph, &product, self.names.len() + parameters);
        Derivatives { value: self.compile(), slopes, curvature, shown, degree, smooth }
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
