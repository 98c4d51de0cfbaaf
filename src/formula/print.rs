//! Echoes a formula as it was understood, in a form that reads back the same.

use super::graph::{Graph, Id, Node};
use super::lexer::is_word_character;
use super::op::Op;
use crate::message::{number, text};
use crate::real::{Real, Traced};

/// How tightly an expression holds together. A looser one needs brackets inside a tighter one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

enum Piece {
    Text(String),
    Part(Id, Binding),
}

/// The text of `root`, ending in `…` if it passes `limit` bytes.
pub fn text(graph: &Graph, root: Id, names: &[String], limit: usize) -> String {
    let (mut written, mut pending) = (String::new(), vec![Piece::Part(root, Binding::Sum)]);
    while let Some(piece) = pending.pop() {
        match piece {
            _ if written.len() > limit => return written + "…",
            Piece::Text(text) => written += &text,
            Piece::Part(id, needed) => {
                let (binding, pieces) = pieces(graph, id, names);
                if binding < needed {
                    written.push('(');
                    pending.push(word(")"));
                }
                pending.extend(pieces.into_iter().rev());
            }
        }
    }
    written
}

fn word(text: &str) -> Piece {
    Piece::Text(text.to_owned())
}

fn pieces(graph: &Graph, id: Id, names: &[String]) -> (Binding, Vec<Piece>) {
    use Binding::*;
    let (op, [a, b, c]) = match graph.node(id) {
        Node::Number(value) => return literal(value),
        Node::Pi => return (Atom, vec![word("π")]),
        Node::E => return (Atom, vec![word("e")]),
        Node::Input(index) => return (Atom, vec![Piece::Text(name(&names[index]))]),
        Node::Apply(op, arguments) => (op, arguments),
    };
    let infix =
        |binding, sign, right| (binding, vec![Piece::Part(a, binding), word(sign), Piece::Part(b, right)]);
    match op {
        Op::Add => infix(Sum, " + ", Product),
        Op::Sub => infix(Sum, " − ", Product),
        Op::Mul if is_coefficient(graph, a, b, names) => infix(Product, "", Power),
        Op::Mul => infix(Product, "·", Power),
        Op::Div => infix(Product, "/", Power),
        Op::Less => infix(Sum, " < ", Sum),
        Op::LessEq => infix(Sum, " ≤ ", Sum),
        Op::Greater => infix(Sum, " > ", Sum),
        Op::GreaterEq => infix(Sum, " ≥ ", Sum),
        Op::Equal => infix(Sum, " = ", Sum),
        Op::Neg => (Sign, vec![word("−"), Piece::Part(a, Power)]),
        Op::Pow => match graph.whole_number(b).filter(|exponent| *exponent < 100) {
            Some(whole) => (Power, vec![Piece::Part(a, Atom), Piece::Text(text::superscript(whole.into()))]),
            None => (Power, vec![Piece::Part(a, Atom), word("^"), Piece::Part(b, Atom)]),
        },
        _ => {
            let mut pieces = vec![word(op.name())];
            for (separator, argument) in
                ["(", ", ", ", "].into_iter().zip([a, b, c]).take(op.argument_count())
            {
                pieces.extend([word(separator), Piece::Part(argument, Sum)]);
            }
            pieces.push(word(")"));
            (Atom, pieces)
        }
    }
}

fn name(name: &str) -> String {
    let plain = name.starts_with(char::is_alphabetic) && name.chars().all(is_word_character);
    if plain { text::subscripted(name) } else { format!("\"{}\"", text::printable(name)) }
}

/// A folded coefficient shows as the decimal or fraction that it stands for: 0.3, not 0.30000000000000004.
fn literal(value: Traced) -> (Binding, Vec<Piece>) {
    let size = value.abs();
    let nearest = size.exact().map_or(size.value(), |exact| *exact.numer() as f64 / *exact.denom() as f64);
    let (binding, digits) = match size.short_fraction() {
        Some(fraction) if Traced::of(nearest).exact().is_none() => (Binding::Product, fraction),
        _ if Traced::of(size.value()) == size => (Binding::Atom, number::full(size.value())),
        _ => (Binding::Atom, number::full(nearest)),
    };
    if value.value() < 0.0 {
        return (Binding::Product, vec![word("−"), Piece::Text(digits)]);
    }
    (binding, vec![Piece::Text(digits)])
}

/// Whether `a·b` reads well as `2x`, `2x²` or `2(x + 1)`.
fn is_coefficient(graph: &Graph, a: Id, b: Id, names: &[String]) -> bool {
    let base = if let Node::Apply(Op::Pow, [base, ..]) = graph.node(b) { base } else { b };
    let joins = match graph.node(base) {
        Node::Input(index) => {
            let letters: Vec<char> = names[index].chars().filter(|c| c.is_alphabetic()).collect();
            matches!(letters[..], [letter] if !matches!(letter, 'e' | 'E'))
        }
        node => matches!(node, Node::Pi | Node::Apply(Op::Add | Op::Sub, _)),
    };
    joins && matches!(graph.node(a), Node::Number(value) if Traced::of(value.value()).exact().is_some())
}
