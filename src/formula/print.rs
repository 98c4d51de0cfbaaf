//! Echoes a formula as it was understood, in a form that reads back the same.

use super::graph::{Graph, Node, NodeId};
use super::lexer::is_word;
use super::op::Op;
use crate::message::{number, text};
use crate::real::{Real, Traced};

/// A larger exponent is written after `^`.
const MAX_SUPERSCRIPT: u32 = 99;

/// How tightly an expression holds together. A looser one needs brackets inside a tighter one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

/// Something that is still to be written.
enum Fragment {
    Text(String),
    /// A node, in brackets if its precedence is below the one given.
    Operand(NodeId, Precedence),
}

impl Fragment {
    fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// How one node is written, with its operands left as nodes.
struct NodeText {
    precedence: Precedence,
    fragments: Vec<Fragment>,
}

/// The text of `root`, ending in `…` if it passes `max_bytes`.
pub fn text(graph: &Graph, root: NodeId, names: &[String], max_bytes: usize) -> String {
    let mut written = String::new();
    let mut pending = vec![Fragment::Operand(root, Precedence::Sum)];
    while let Some(fragment) = pending.pop() {
        if written.len() > max_bytes {
            return written + "…";
        }
        match fragment {
            Fragment::Text(text) => written += &text,
            Fragment::Operand(id, required) => {
                let NodeText { precedence, fragments } = NodeText::of(graph, id, names);
                if precedence < required {
                    written.push('(');
                    pending.push(Fragment::text(")"));
                }
                pending.extend(fragments.into_iter().rev());
            }
        }
    }
    written
}

impl NodeText {
    fn of(graph: &Graph, id: NodeId, names: &[String]) -> Self {
        match graph.node(id) {
            Node::Number(value) => Self::number(value),
            Node::Pi => Self::atom("π".to_owned()),
            Node::E => Self::atom("e".to_owned()),
            Node::Input(index) => Self::atom(shown_name(&names[index])),
            Node::Apply(op, arguments) => Self::operation(graph, op, arguments, names),
        }
    }

    fn atom(text: String) -> Self {
        Self { precedence: Precedence::Atom, fragments: vec![Fragment::Text(text)] }
    }

    fn operation(graph: &Graph, op: Op, arguments: [NodeId; 3], names: &[String]) -> Self {
        use Precedence::{Power, Product, Sign, Sum};
        let [a, b, _] = arguments;
        let infix = |precedence, symbol, right_precedence| Self {
            precedence,
            fragments: vec![
                Fragment::Operand(a, precedence),
                Fragment::text(symbol),
                Fragment::Operand(b, right_precedence),
            ],
        };
        match op {
            Op::Add => infix(Sum, " + ", Product),
            Op::Sub => infix(Sum, " − ", Product),
            Op::Mul if is_coefficient(graph, a) && can_follow_coefficient(graph, b, names) => {
                infix(Product, "", Power)
            }
            Op::Mul => infix(Product, "·", Power),
            Op::Div => infix(Product, "/", Power),
            Op::Less => infix(Sum, " < ", Sum),
            Op::LessEq => infix(Sum, " ≤ ", Sum),
            Op::Greater => infix(Sum, " > ", Sum),
            Op::GreaterEq => infix(Sum, " ≥ ", Sum),
            Op::Equal => infix(Sum, " = ", Sum),
            Op::Neg => {
                Self { precedence: Sign, fragments: vec![Fragment::text("−"), Fragment::Operand(a, Power)] }
            }
            Op::Pow => Self::power(graph, a, b),
            _ => Self::call(op, &arguments[..op.argument_count()]),
        }
    }

    fn power(graph: &Graph, base: NodeId, exponent: NodeId) -> Self {
        let base = Fragment::Operand(base, Precedence::Atom);
        let fragments = match graph.whole_number(exponent) {
            Some(whole) if whole <= MAX_SUPERSCRIPT => {
                vec![base, Fragment::Text(text::superscript(whole.into()))]
            }
            _ => vec![base, Fragment::text("^"), Fragment::Operand(exponent, Precedence::Atom)],
        };
        Self { precedence: Precedence::Power, fragments }
    }

    fn call(function: Op, arguments: &[NodeId]) -> Self {
        let mut fragments = vec![Fragment::text(function.name()), Fragment::text("(")];
        for (position, argument) in arguments.iter().enumerate() {
            if position > 0 {
                fragments.push(Fragment::text(", "));
            }
            fragments.push(Fragment::Operand(*argument, Precedence::Sum));
        }
        fragments.push(Fragment::text(")"));
        Self { precedence: Precedence::Atom, fragments }
    }

    fn number(value: Traced) -> Self {
        let mut written = Self::unsigned_number(value.abs());
        if value.value() < 0.0 {
            written.precedence = Precedence::Product;
            written.fragments.insert(0, Fragment::text("−"));
        }
        written
    }

    /// A computed coefficient shows as the decimal or fraction that it stands for: 0.3, not
    /// 0.30000000000000004.
    fn unsigned_number(value: Traced) -> Self {
        let nearest = match value.exact() {
            Some(fraction) => *fraction.numer() as f64 / *fraction.denom() as f64,
            None => value.value(),
        };
        if let Some(fraction) = value.short_fraction()
            && !is_short_decimal(nearest)
        {
            return Self { precedence: Precedence::Product, fragments: vec![Fragment::Text(fraction)] };
        }
        let is_as_typed = Traced::of(value.value()) == value;
        Self::atom(number::full(if is_as_typed { value.value() } else { nearest }))
    }
}

fn shown_name(name: &str) -> String {
    if is_word(name) { text::subscripted(name) } else { format!("\"{}\"", text::printable(name)) }
}

fn is_short_decimal(value: f64) -> bool {
    Traced::of(value).exact().is_some()
}

fn is_coefficient(graph: &Graph, id: NodeId) -> bool {
    matches!(graph.node(id), Node::Number(number) if is_short_decimal(number.value()))
}

/// Whether a node reads well straight after a number, as in `2x`, `2x²` or `2(x + 1)`.
fn can_follow_coefficient(graph: &Graph, id: NodeId, names: &[String]) -> bool {
    let base = if let Node::Apply(Op::Pow, [base, ..]) = graph.node(id) { base } else { id };
    match graph.node(base) {
        Node::Input(index) => {
            let letters: Vec<char> = names[index].chars().filter(|c| c.is_alphabetic()).collect();
            // `2e1` would read back as 20.
            matches!(letters[..], [letter] if !matches!(letter, 'e' | 'E'))
        }
        Node::Pi | Node::Apply(Op::Add | Op::Sub, _) => true,
        Node::Number(_) | Node::E | Node::Apply(..) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;

    fn echo(text: &str) -> String {
        Formula::parse(text, &[]).unwrap().to_string()
    }

    fn number_text(value: Traced) -> String {
        let mut graph = Graph::default();
        let root = graph.insert(Node::Number(value));
        text(&graph, root, &[], usize::MAX)
    }

    #[test]
    fn brackets_stay_only_where_they_are_needed() {
        assert_eq!(echo("(a - b) - c"), "a − b − c");
        assert_eq!(echo("a - (b - c)"), "a − (b − c)");
    }

    #[test]
    fn a_coefficient_never_joins_a_name_that_would_read_as_its_exponent() {
        assert_eq!(echo("2*x1"), "2x₁");
        assert_eq!(echo("2*e1"), "2·e₁");
    }

    #[test]
    fn an_exponent_of_three_digits_is_not_raised() {
        assert_eq!(echo("x^99"), "x⁹⁹");
        assert_eq!(echo("x^100"), "x^100");
    }

    #[test]
    fn a_computed_number_shows_as_what_it_stands_for() {
        assert_eq!(number_text(Traced::of(0.1) + Traced::of(0.2)), "0.3");
        assert_eq!(number_text(-Traced::ONE / Traced::of(3.0)), "−1/3");
    }

    #[test]
    fn a_long_text_is_cut_short() {
        let formula = Formula::parse("a + b + c", &[]).unwrap();
        assert_eq!(text(&formula.graph, formula.root, &formula.names, 4), "a + b…");
    }
}
