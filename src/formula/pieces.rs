//! Writes a formula with `abs`, `max`, `min` or `relu` as the greatest of several without them:
//! |x| + |y| is the greatest of x + y, x − y, −x + y and −x − y. A kink that points the other way, as in
//! −|x|, is left as it is.

use super::Formula;
use super::graph::{Graph, Node, NodeId};
use super::op::Op;
use crate::real::Real;
use std::collections::BTreeMap;

pub const MAX_PIECES: usize = 4096;
/// Bounds the work on a long formula, each term of which is repeated in every piece.
const MAX_NODES: usize = 50 * MAX_PIECES;

impl Formula {
    /// The formulas of which this one is the greatest. None if there are more than [`MAX_PIECES`].
    pub fn pieces(&self) -> Option<Vec<Self>> {
        let root = NodeExtremum::greatest(self.root);
        let mut graph = self.graph.clone();
        let mut pieces_of = BTreeMap::new();
        for (node, expansion) in expansions(&self.graph, root) {
            let pieces = expansion.pieces(&mut graph, &pieces_of)?;
            if pieces.len() > MAX_PIECES || graph.len() > MAX_NODES {
                return None;
            }
            pieces_of.insert(node, pieces);
        }
        let as_formula = |piece: &NodeId| {
            let (graph, root) = graph.subgraph(*piece);
            Self { graph, root, names: self.names.clone(), title: None, declared: 0 }
        };
        Some(pieces_of[&root].iter().map(as_formula).collect())
    }
}

/// How to expand `root` and everything that it is made of. Each comes after its operands.
fn expansions(graph: &Graph, root: NodeExtremum) -> BTreeMap<NodeExtremum, Expansion> {
    let facts = NodeFacts::of_all(graph);
    let mut expansions = BTreeMap::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if expansions.contains_key(&node) {
            continue;
        }
        let expansion = Expansion::of(graph, &facts, node);
        pending.extend(expansion.operands());
        expansions.insert(node, expansion);
    }
    expansions
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extremum {
    Greatest,
    Least,
}

/// A node that is to be written as the greatest, or as the least, of its pieces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NodeExtremum {
    id: NodeId,
    extremum: Extremum,
}

impl NodeExtremum {
    fn greatest(id: NodeId) -> Self {
        Self { id, extremum: Extremum::Greatest }
    }

    fn least(id: NodeId) -> Self {
        Self { id, extremum: Extremum::Least }
    }

    /// What a negated node is needed as, since −max(a, b) = min(−a, −b).
    fn flipped(self) -> Self {
        match self.extremum {
            Extremum::Greatest => Self::least(self.id),
            Extremum::Least => Self::greatest(self.id),
        }
    }

    fn flipped_if_negative(self, factor: f64) -> Self {
        if factor < 0.0 { self.flipped() } else { self }
    }
}

/// How a node's pieces are made from those of its operands.
enum Expansion {
    /// The node is its only piece.
    Whole(NodeId),
    /// The operation on each piece.
    Unary(Op, NodeExtremum),
    /// The operation on every pair of pieces.
    Binary(Op, NodeExtremum, NodeExtremum),
    /// The pieces of both.
    Union(NodeExtremum, NodeExtremum),
    /// |a| = max(a, −a)
    Abs(NodeId),
    /// relu(a) = max(a, 0)
    Relu(NodeId),
    /// relu(piece)ᵖ for each piece of a base that is never negative.
    Power { base: NodeId, exponent: NodeId },
}

impl Expansion {
    fn of(graph: &Graph, facts: &[NodeFacts], NodeExtremum { id, extremum }: NodeExtremum) -> Self {
        let Node::Apply(op, [a, b, _]) = graph.node(id) else { return Self::Whole(id) };
        if !facts[id].has_kink {
            return Self::Whole(id);
        }
        let left = NodeExtremum { id: a, extremum };
        let right = NodeExtremum { id: b, extremum };
        let is_greatest = extremum == Extremum::Greatest;
        let left_is_abs = matches!(graph.node(a), Node::Apply(Op::Abs, _));
        match op {
            Op::Add => Self::Binary(op, left, right),
            Op::Sub => Self::Binary(op, left, right.flipped()),
            Op::Neg => Self::Unary(op, left.flipped()),
            Op::Mul if let Some(factor) = facts[a].constant => {
                Self::Binary(op, left, right.flipped_if_negative(factor))
            }
            Op::Mul | Op::Div if let Some(factor) = facts[b].constant => {
                Self::Binary(op, left.flipped_if_negative(factor), right)
            }
            // An increasing function keeps the order of the pieces.
            Op::Exp | Op::Sinh | Op::Tanh | Op::Atan | Op::Sigmoid | Op::Softplus => Self::Unary(op, left),
            Op::Pow if facts[a].is_at_least(1.0) => Self::Binary(op, left, right),
            Op::Pow
                if is_greatest && facts[a].never_negative && !left_is_abs && facts[b].is_at_least(1.0) =>
            {
                Self::Power { base: a, exponent: b }
            }
            Op::Max if is_greatest => Self::Union(left, right),
            Op::Min if !is_greatest => Self::Union(left, right),
            Op::Abs if is_greatest => Self::Abs(a),
            Op::Relu if is_greatest => Self::Relu(a),
            _ => Self::Whole(id),
        }
    }

    fn operands(&self) -> Vec<NodeExtremum> {
        match *self {
            Self::Whole(_) => Vec::new(),
            Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, left, right) | Self::Union(left, right) => vec![left, right],
            Self::Abs(inner) => vec![NodeExtremum::greatest(inner), NodeExtremum::least(inner)],
            Self::Relu(inner) | Self::Power { base: inner, .. } => vec![NodeExtremum::greatest(inner)],
        }
    }

    /// Adds the pieces to `graph`. None if there would be too many pairs.
    fn pieces(
        &self,
        graph: &mut Graph,
        pieces_of: &BTreeMap<NodeExtremum, Vec<NodeId>>,
    ) -> Option<Vec<NodeId>> {
        let mut pieces = Vec::new();
        match *self {
            Self::Whole(id) => pieces.push(id),
            Self::Unary(op, operand) => {
                for &piece in &pieces_of[&operand] {
                    pieces.push(graph.apply(op, &[piece]));
                }
            }
            Self::Binary(op, left, right) => {
                let left_pieces = &pieces_of[&left];
                let right_pieces = &pieces_of[&right];
                if left_pieces.len() * right_pieces.len() > MAX_PIECES {
                    return None;
                }
                for &a in left_pieces {
                    for &b in right_pieces {
                        pieces.push(graph.apply(op, &[a, b]));
                    }
                }
            }
            Self::Union(left, right) => {
                pieces.extend(&pieces_of[&left]);
                pieces.extend(&pieces_of[&right]);
            }
            Self::Abs(inner) => {
                pieces.extend(&pieces_of[&NodeExtremum::greatest(inner)]);
                for &piece in &pieces_of[&NodeExtremum::least(inner)] {
                    pieces.push(graph.apply(Op::Neg, &[piece]));
                }
            }
            Self::Relu(inner) => {
                pieces.extend(&pieces_of[&NodeExtremum::greatest(inner)]);
                pieces.push(graph.number(0.0));
            }
            Self::Power { base, exponent } => {
                for &piece in &pieces_of[&NodeExtremum::greatest(base)] {
                    let positive_part = graph.apply(Op::Relu, &[piece]);
                    pieces.push(graph.apply(Op::Pow, &[positive_part, exponent]));
                }
            }
        }
        Some(pieces)
    }
}

/// What is known of a node whatever the inputs are.
#[derive(Clone, Copy)]
struct NodeFacts {
    constant: Option<f64>,
    has_kink: bool,
    never_negative: bool,
}

impl NodeFacts {
    fn of_all(graph: &Graph) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for (_, node) in graph.nodes() {
            let mut facts = match node {
                Node::Apply(op, arguments) => Self::of_operation(*op, arguments.map(|id| all[id])),
                _ => Self {
                    constant: node.constant().map(Real::value),
                    has_kink: false,
                    never_negative: false,
                },
            };
            facts.never_negative |= facts.is_at_least(0.0);
            all.push(facts);
        }
        all
    }

    fn of_operation(op: Op, [a, b, c]: [Self; 3]) -> Self {
        let constant = match [a.constant, b.constant, c.constant] {
            [Some(a), Some(b), Some(c)] => Some(op.apply(a, b, c)),
            _ => None,
        };
        let is_kink = matches!(op, Op::Abs | Op::Max | Op::Min | Op::Relu);
        let has_kink = constant.is_none() && (is_kink || a.has_kink || b.has_kink);
        let never_negative = match op {
            Op::Abs | Op::Relu | Op::Exp | Op::Sqrt => true,
            Op::Add | Op::Mul | Op::Div | Op::Min => a.never_negative && b.never_negative,
            Op::Max => a.never_negative || b.never_negative,
            Op::Pow => a.never_negative || b.constant.is_some_and(|power| power % 2.0 == 0.0),
            _ => false,
        };
        Self { constant, has_kink, never_negative }
    }

    /// Whether the node is a constant, and no less than `bound`.
    fn is_at_least(self, bound: f64) -> bool {
        self.constant.is_some_and(|value| value >= bound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Option<Vec<Formula>> {
        Formula::parse(text, &[]).unwrap().pieces()
    }

    #[test]
    fn a_formula_is_the_greatest_of_its_pieces() {
        let cases = [
            ("abs(x)+abs(y)-1", 4),
            ("max(x,y)/2", 2),
            ("1-min(x,2y)", 2),
            ("-3*(y-relu(x))", 2),
            ("abs(abs(x)+y)", 3),
            ("(abs(x)+abs(y))^2", 4),
            ("y-abs(x)", 1),
        ];
        for (text, count) in cases {
            let whole = Formula::parse(text, &[]).unwrap().compile();
            let pieces = pieces(text).unwrap();
            assert_eq!(pieces.len(), count, "{text}");
            for point in [[1.5, -2.0], [-0.5, 3.0], [-4.0, -1.0], [2.0, 0.25]] {
                let greatest =
                    pieces.iter().map(|piece| piece.compile().once(&point)).fold(f64::MIN, f64::max);
                assert_eq!(greatest, whole.once(&point), "{text} at {point:?}");
            }
        }
    }

    #[test]
    fn too_many_pieces_are_not_written_out() {
        let sum =
            |terms: usize| (1..=terms).map(|index| format!("abs(x{index})")).collect::<Vec<_>>().join("+");
        assert_eq!(pieces(&sum(12)).map(|pieces| pieces.len()), Some(MAX_PIECES));
        assert!(pieces(&sum(13)).is_none());
    }
}
