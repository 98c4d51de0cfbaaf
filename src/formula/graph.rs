//! Expressions as a list of nodes, each after its arguments. Equal parts are stored once, and every
//! pass is a loop, so no formula can overflow the stack.

use super::op::Op;
use crate::real::{Real, Traced};
use std::collections::{BTreeSet, HashMap};

pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Traced),
    Pi,
    E,
    Input(usize),
    /// Arguments that the operation does not take repeat the first.
    Apply(Op, [Id; 3]),
}

impl Node {
    pub fn constant(&self) -> Option<Traced> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Pi => Some(Traced::inexact(std::f64::consts::PI)),
            Self::E => Some(Traced::inexact(std::f64::consts::E)),
            Self::Input(_) | Self::Apply(..) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: HashMap<Node, Id>,
}

impl Graph {
    pub fn insert(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn number(&mut self, value: f64) -> Id {
        self.insert(Node::Number(Traced::of(value)))
    }

    pub fn apply(&mut self, op: Op, arguments: &[Id]) -> Id {
        self.insert(Node::Apply(op, std::array::from_fn(|at| *arguments.get(at).unwrap_or(&arguments[0]))))
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes[id]
    }

    pub fn nodes(&self) -> impl Iterator<Item = (Id, &Node)> {
        self.nodes.iter().enumerate()
    }

    /// For each node, whether `roots` need it.
    pub fn reached(&self, roots: &[Id]) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        roots.iter().for_each(|root| reached[*root] = true);
        for id in (0..self.nodes.len()).rev() {
            if let (true, Node::Apply(_, arguments)) = (reached[id], self.nodes[id]) {
                arguments.iter().for_each(|argument| reached[*argument] = true);
            }
        }
        reached
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A graph of only what `root` needs, and the place of `root` in it.
    pub fn extracted(&self, root: Id) -> (Self, Id) {
        let mut needed = BTreeSet::new();
        let mut waiting = vec![root];
        while let Some(id) = waiting.pop() {
            if let (true, Node::Apply(_, arguments)) = (needed.insert(id), self.nodes[id]) {
                waiting.extend(arguments);
            }
        }
        let mut graph = Self::default();
        let mut places = HashMap::new();
        for id in needed {
            let node = match self.nodes[id] {
                Node::Apply(op, arguments) => Node::Apply(op, arguments.map(|argument| places[&argument])),
                other => other,
            };
            places.insert(id, graph.insert(node));
        }
        (graph, places[&root])
    }

    /// The same nodes, with input i now input `positions[i]`.
    pub fn renumbered(&self, positions: &[usize]) -> Self {
        let moved = |node: &Node| match node {
            Node::Input(index) => Node::Input(positions[*index]),
            other => *other,
        };
        let nodes: Vec<Node> = self.nodes.iter().map(moved).collect();
        Self { ids: nodes.iter().copied().zip(0..).collect(), nodes }
    }

    /// The degree of `root` as a polynomial in the first `parameters` inputs.
    pub fn degree(&self, root: Id, parameters: usize) -> Option<u32> {
        self.degrees(parameters)[root]
    }

    pub fn is_smooth(&self, root: Id, parameters: usize) -> bool {
        let (reached, degrees) = (self.reached(&[root]), self.degrees(parameters));
        let kinked = |node: &Node| {
            matches!(node, Node::Apply(Op::Abs | Op::Sign | Op::Max | Op::Min | Op::Relu | Op::If, _))
        };
        !self.nodes().any(|(id, node)| reached[id] && degrees[id] != Some(0) && kinked(node))
    }

    pub(super) fn degrees(&self, parameters: usize) -> Vec<Option<u32>> {
        let mut degrees: Vec<Option<u32>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let degree = match *node {
                Node::Input(index) => Some(u32::from(index < parameters)),
                Node::Apply(op, ids) => match (op, ids.map(|id| degrees[id])) {
                    (_, [Some(0), Some(0), Some(0)]) => Some(0),
                    (Op::Add | Op::Sub | Op::Neg, [Some(a), Some(b), _]) => Some(a.max(b)),
                    (Op::Mul, [Some(a), Some(b), _]) => a.checked_add(b),
                    (Op::Div, [a, Some(0), _]) => a,
                    (Op::Pow, [Some(a), ..]) => {
                        self.whole_number(ids[1]).and_then(|power| a.checked_mul(power))
                    }
                    _ => None,
                },
                _ => Some(0),
            };
            degrees.push(degree);
        }
        degrees
    }

    pub fn whole_number(&self, id: Id) -> Option<u32> {
        let value = self.nodes[id].constant()?.value();
        (f64::from(value as u32) == value).then_some(value as u32)
    }
}
