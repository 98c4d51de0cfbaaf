//! Writes a formula with `abs`, `max`, `min` or `relu` as the greatest of several without them:
//! |x| + |y| is the greatest of x + y, x − y, −x + y and −x − y. A kink that points the other way, as in
//! −|x|, is left as it is.

use super::Formula;
use super::graph::{Graph, Id, Node};
use super::op::Op;
use crate::real::Real;

pub const MAX_PIECES: usize = 4096;
/// Bounds the work on a long formula, each term of which is repeated in every piece.
const MAX_NODES: usize = 50 * MAX_PIECES;

/// Which of its pieces a node is.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Greatest,
    Least,
}

impl Side {
    fn flipped(self) -> Self {
        if self == Self::Greatest { Self::Least } else { Self::Greatest }
    }
}

/// A node that others are made of, and the side from which it is needed.
type Part = (Id, Side);

enum Rule {
    Whole,
    /// The operation on every combination of its arguments' pieces.
    Combined(Op, Vec<Part>),
    /// All its arguments' pieces together.
    Either(Vec<Part>),
    Abs(Id),
    Relu(Id),
    /// (max(0, piece))ᵖ for each piece of a base that is never negative.
    Power(Id, Id),
}

impl Rule {
    fn of(graph: &Graph, facts: &[Facts], id: Id, side: Side) -> Self {
        let Node::Apply(op, [a, b, _]) = graph.node(id) else { return Self::Whole };
        let by_sign = |factor: f64| if factor < 0.0 { side.flipped() } else { side };
        let is_abs = matches!(graph.node(a), Node::Apply(Op::Abs, _));
        match (op, side, facts[a].constant, facts[b].constant) {
            _ if !facts[id].has_kink => Self::Whole,
            (Op::Add, ..) => Self::Combined(op, vec![(a, side), (b, side)]),
            (Op::Sub, ..) => Self::Combined(op, vec![(a, side), (b, side.flipped())]),
            (Op::Neg, ..) => Self::Combined(op, vec![(a, side.flipped())]),
            (Op::Mul, _, Some(factor), _) => Self::Combined(op, vec![(a, side), (b, by_sign(factor))]),
            (Op::Mul | Op::Div, _, _, Some(factor)) => {
                Self::Combined(op, vec![(a, by_sign(factor)), (b, side)])
            }
            (Op::Exp | Op::Sinh | Op::Tanh | Op::Atan | Op::Sigmoid | Op::Softplus, ..) => {
                Self::Combined(op, vec![(a, side)])
            }
            (Op::Pow, _, Some(1.0..), _) => Self::Combined(op, vec![(a, side), (b, side)]),
            (Op::Pow, Side::Greatest, _, Some(1.0..)) if facts[a].never_negative && !is_abs => {
                Self::Power(a, b)
            }
            (Op::Max, Side::Greatest, ..) | (Op::Min, Side::Least, ..) => {
                Self::Either(vec![(a, side), (b, side)])
            }
            (Op::Abs, Side::Greatest, ..) => Self::Abs(a),
            (Op::Relu, Side::Greatest, ..) => Self::Relu(a),
            _ => Self::Whole,
        }
    }

    fn parts(&self) -> Vec<Part> {
        match self {
            Self::Whole => Vec::new(),
            Self::Combined(_, parts) | Self::Either(parts) => parts.clone(),
            Self::Abs(inner) => vec![(*inner, Side::Greatest), (*inner, Side::Least)],
            Self::Relu(inner) | Self::Power(inner, _) => vec![(*inner, Side::Greatest)],
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Facts {
    constant: Option<f64>,
    has_kink: bool,
    never_negative: bool,
}

fn facts(graph: &Graph) -> Vec<Facts> {
    let mut all: Vec<Facts> = Vec::new();
    for (_, node) in graph.nodes() {
        let mut facts = Facts { constant: node.constant().map(Real::value), ..Facts::default() };
        if let Node::Apply(op, ids) = node {
            let [a, b, c] = ids.map(|id| all[id]);
            if let [Some(a), Some(b), Some(c)] = [a.constant, b.constant, c.constant] {
                facts.constant = Some(op.apply(a, b, c));
            }
            let is_kink = matches!(op, Op::Abs | Op::Max | Op::Min | Op::Relu);
            facts.has_kink = facts.constant.is_none() && (is_kink || a.has_kink || b.has_kink);
            facts.never_negative = match op {
                Op::Abs | Op::Relu | Op::Exp | Op::Sqrt => true,
                Op::Add | Op::Mul | Op::Div | Op::Min => a.never_negative && b.never_negative,
                Op::Max => a.never_negative || b.never_negative,
                Op::Pow => a.never_negative || b.constant.is_some_and(|power| power % 2.0 == 0.0),
                _ => false,
            };
        }
        facts.never_negative |= facts.constant.is_some_and(|value| value >= 0.0);
        all.push(facts);
    }
    all
}

impl Formula {
    /// The formulas of which this one is the greatest. None if there are more than [`MAX_PIECES`].
    pub fn pieces(&self) -> Option<Vec<Self>> {
        let mut graph = self.graph.clone();
        let facts = facts(&graph);
        let mut rules: Vec<[Option<Rule>; 2]> = facts.iter().map(|_| [None, None]).collect();
        let mut wanted = vec![(self.root, Side::Greatest)];
        while let Some((id, side)) = wanted.pop() {
            if rules[id][side as usize].is_none() {
                let rule = Rule::of(&graph, &facts, id, side);
                wanted.extend(rule.parts());
                rules[id][side as usize] = Some(rule);
            }
        }
        let mut pieces: Vec<[Vec<Id>; 2]> = vec![Default::default(); facts.len()];
        for (id, sides) in rules.iter().enumerate() {
            for (side, rule) in sides.iter().enumerate() {
                let Some(rule) = rule else { continue };
                let parts: Vec<&[Id]> =
                    rule.parts().into_iter().map(|(id, side)| &pieces[id][side as usize][..]).collect();
                let own = expanded(&mut graph, id, rule, &parts)?;
                if own.len() > MAX_PIECES || graph.len() > MAX_NODES {
                    return None;
                }
                pieces[id][side] = own;
            }
        }
        let piece = |root: &Id| {
            let (graph, root) = graph.extracted(*root);
            Self { graph, root, names: self.names.clone(), title: None, declared: 0 }
        };
        Some(pieces[self.root][Side::Greatest as usize].iter().map(piece).collect())
    }
}

/// The pieces of node `id`, from those of its parts.
fn expanded(graph: &mut Graph, id: Id, rule: &Rule, parts: &[&[Id]]) -> Option<Vec<Id>> {
    let mut pieces = Vec::new();
    match (rule, parts) {
        (Rule::Combined(op, _), [first, second]) => {
            if first.len() * second.len() > MAX_PIECES {
                return None;
            }
            for a in *first {
                pieces.extend(second.iter().map(|b| graph.apply(*op, &[*a, *b])));
            }
        }
        (Rule::Combined(op, _), [only]) => pieces.extend(only.iter().map(|a| graph.apply(*op, &[*a]))),
        (Rule::Either(_), _) => pieces = parts.concat(),
        (Rule::Relu(_), [inner]) => {
            pieces.extend_from_slice(inner);
            pieces.push(graph.number(0.0));
        }
        (Rule::Abs(_), [greatest, least]) => {
            pieces.extend_from_slice(greatest);
            pieces.extend(least.iter().map(|a| graph.apply(Op::Neg, &[*a])));
        }
        (Rule::Power(_, power), [bases]) => {
            for base in *bases {
                let positive = graph.apply(Op::Relu, &[*base]);
                pieces.push(graph.apply(Op::Pow, &[positive, *power]));
            }
        }
        _ => pieces.push(id),
    }
    Some(pieces)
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
