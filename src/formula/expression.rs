//! Lets nodes be combined with `+`, `-`, `*` and `/`, so that a rule of differentiation reads as its
//! equation.

use super::graph::{Graph, Node, NodeId};
use super::op::Op;
use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// A node and its graph. Arithmetic on it adds simplified nodes to that graph.
#[derive(Clone, Copy)]
pub struct Expression<'g> {
    graph: &'g RefCell<Graph>,
    id: NodeId,
}

impl<'g> Expression<'g> {
    pub fn new(graph: &'g RefCell<Graph>, id: NodeId) -> Self {
        Self { graph, id }
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn node(self) -> Node {
        self.graph.borrow().node(self.id)
    }

    /// A number in the same graph.
    pub fn number(self, value: f64) -> Self {
        self.build(|graph| graph.number(value))
    }

    pub fn compare(self, comparison: Op, other: Self) -> Self {
        self.build(|graph| graph.apply(comparison, &[self.id, other.id]))
    }

    /// `if(self, then, otherwise)`
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        self.build(|graph| graph.choose(self.id, then.id, otherwise.id))
    }

    pub fn pow(self, exponent: Self) -> Self {
        self.build(|graph| graph.pow(self.id, exponent.id))
    }

    pub fn sqrt(self) -> Self {
        self.apply(Op::Sqrt)
    }

    pub fn ln(self) -> Self {
        self.apply(Op::Ln)
    }

    pub fn sin(self) -> Self {
        self.apply(Op::Sin)
    }

    pub fn cos(self) -> Self {
        self.apply(Op::Cos)
    }

    pub fn sinh(self) -> Self {
        self.apply(Op::Sinh)
    }

    pub fn cosh(self) -> Self {
        self.apply(Op::Cosh)
    }

    pub fn sign(self) -> Self {
        self.apply(Op::Sign)
    }

    pub fn sigmoid(self) -> Self {
        self.apply(Op::Sigmoid)
    }

    fn apply(self, function: Op) -> Self {
        self.build(|graph| graph.apply(function, &[self.id]))
    }

    fn build(self, add_node: impl FnOnce(&mut Graph) -> NodeId) -> Self {
        let id = add_node(&mut self.graph.borrow_mut());
        Self { graph: self.graph, id }
    }
}

impl Add for Expression<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.build(|graph| graph.add(self.id, other.id))
    }
}

impl Sub for Expression<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.build(|graph| graph.sub(self.id, other.id))
    }
}

impl Mul for Expression<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.build(|graph| graph.mul(self.id, other.id))
    }
}

impl Div for Expression<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.build(|graph| graph.div(self.id, other.id))
    }
}

impl Neg for Expression<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.build(|graph| graph.neg(self.id))
    }
}
