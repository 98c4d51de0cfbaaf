//! Expressions as a list of nodes, each after its arguments. Equal parts are stored once, and a pass
//! over the list is a loop, which a long formula cannot make overflow the stack.

use super::op::Op;
use crate::real::{Real, Traced};
use std::collections::{BTreeSet, HashMap};

/// A node's position in its graph.
pub type NodeId = usize;

/// A constant, an input, or an operation on earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Traced),
    Pi,
    E,
    Input(usize),
    /// Arguments that the operation does not take repeat the first.
    Apply(Op, [NodeId; 3]),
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

    fn arguments(&self) -> &[NodeId] {
        match self {
            Self::Apply(_, arguments) => arguments,
            Self::Number(_) | Self::Pi | Self::E | Self::Input(_) => &[],
        }
    }
}

/// The nodes of any number of expressions. An expression is named by its last node, its root.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: HashMap<Node, NodeId>,
}

impl Graph {
    /// Adds `node`, unless the graph has it already.
    pub fn insert(&mut self, node: Node) -> NodeId {
        let next = self.nodes.len();
        let id = *self.ids.entry(node).or_insert(next);
        if id == next {
            self.nodes.push(node);
        }
        id
    }

    pub fn number(&mut self, value: f64) -> NodeId {
        self.insert(Node::Number(Traced::of(value)))
    }

    /// Adds an operation just as it is given, with no simplifying.
    pub fn apply(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let padded = std::array::from_fn(|position| *arguments.get(position).unwrap_or(&arguments[0]));
        self.insert(Node::Apply(op, padded))
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id]
    }

    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate()
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The value of a node that is 0, 1, 2, …
    pub fn whole_number(&self, id: NodeId) -> Option<u32> {
        let value = self.nodes[id].constant()?.value();
        let whole = value as u32;
        (f64::from(whole) == value).then_some(whole)
    }

    /// For each node, whether `roots` need it.
    pub fn needed_by(&self, roots: &[NodeId]) -> Vec<bool> {
        let mut needed = vec![false; self.nodes.len()];
        for &root in roots {
            needed[root] = true;
        }
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if needed[id] {
                for &argument in node.arguments() {
                    needed[argument] = true;
                }
            }
        }
        needed
    }

    /// A graph of only what `root` needs, and the id of `root` in it.
    pub fn subgraph(&self, root: NodeId) -> (Self, NodeId) {
        // Unlike `needed_by`, this takes time in proportion to the subgraph, not the whole.
        let mut needed = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let is_new = needed.insert(id);
            if is_new {
                pending.extend(self.nodes[id].arguments());
            }
        }
        let mut subgraph = Self::default();
        let mut new_ids = HashMap::new();
        for id in needed {
            let node = match self.nodes[id] {
                Node::Apply(op, arguments) => Node::Apply(op, arguments.map(|argument| new_ids[&argument])),
                other => other,
            };
            new_ids.insert(id, subgraph.insert(node));
        }
        (subgraph, new_ids[&root])
    }

    /// The same nodes, with input i now input `positions[i]`.
    pub fn with_inputs_at(&self, positions: &[usize]) -> Self {
        let moved = |node: &Node| match node {
            Node::Input(index) => Node::Input(positions[*index]),
            other => *other,
        };
        let nodes: Vec<Node> = self.nodes.iter().map(moved).collect();
        let ids = nodes.iter().copied().zip(0..).collect();
        Self { nodes, ids }
    }

    /// Whether `root` is free of kinks and jumps as its first `parameters` inputs vary.
    pub fn is_smooth(&self, root: NodeId, parameters: usize) -> bool {
        let needed = self.needed_by(&[root]);
        let degrees = self.degrees(parameters);
        let mut varying = self.nodes().filter(|(id, _)| needed[*id] && degrees[*id] != Some(0));
        !varying.any(|(_, node)| {
            matches!(node, Node::Apply(Op::Abs | Op::Sign | Op::Max | Op::Min | Op::Relu | Op::If, _))
        })
    }

    /// For each node, its degree if it is a polynomial in the first `parameters` inputs.
    pub fn degrees(&self, parameters: usize) -> Vec<Option<u32>> {
        let mut degrees = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let degree = match *node {
                Node::Input(index) if index < parameters => Some(1),
                Node::Input(_) | Node::Number(_) | Node::Pi | Node::E => Some(0),
                Node::Apply(op, arguments) => self.degree_of(op, arguments, &degrees),
            };
            degrees.push(degree);
        }
        degrees
    }

    fn degree_of(&self, op: Op, arguments: [NodeId; 3], degrees: &[Option<u32>]) -> Option<u32> {
        if arguments.iter().all(|argument| degrees[*argument] == Some(0)) {
            return Some(0);
        }
        let [a, b, _] = arguments;
        match op {
            Op::Neg => degrees[a],
            Op::Add | Op::Sub => Some(degrees[a]?.max(degrees[b]?)),
            Op::Mul => degrees[a]?.checked_add(degrees[b]?),
            Op::Div if degrees[b] == Some(0) => degrees[a],
            Op::Pow => degrees[a]?.checked_mul(self.whole_number(b)?),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;

    /// The degree in the first name of `text`.
    fn degree(text: &str) -> Option<u32> {
        let formula = Formula::parse(text, &[]).unwrap();
        formula.graph.degrees(1)[formula.root]
    }

    fn is_smooth(text: &str) -> bool {
        let formula = Formula::parse(text, &[]).unwrap();
        formula.graph.is_smooth(formula.root, 1)
    }

    #[test]
    fn equal_nodes_are_stored_once() {
        let mut graph = Graph::default();
        let first = graph.number(2.0);
        let second = graph.number(2.0);
        assert_eq!(first, second);
        assert_eq!(graph.len(), 1);
    }

    #[test]
    fn a_subgraph_leaves_out_what_its_root_does_not_need() {
        let mut graph = Graph::default();
        graph.number(7.0);
        let x = graph.insert(Node::Input(0));
        let sine = graph.apply(Op::Sin, &[x]);
        let (subgraph, root) = graph.subgraph(sine);
        assert_eq!(subgraph.len(), 2);
        assert_eq!(subgraph.node(root), Node::Apply(Op::Sin, [0; 3]));
    }

    #[test]
    fn a_degree_counts_parameters_and_not_data() {
        assert_eq!(degree("(w*x - y)^2 / 2"), Some(2));
        assert_eq!(degree("w * sin(x)"), Some(1));
    }

    #[test]
    fn only_a_polynomial_has_a_degree() {
        assert_eq!(["sin(w)", "1/w", "w^0.5"].map(degree), [None; 3]);
    }

    #[test]
    fn a_kink_in_the_data_leaves_a_formula_smooth() {
        assert!(is_smooth("w * abs(x)"));
        assert!(!is_smooth("abs(w) * x"));
    }
}
