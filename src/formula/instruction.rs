//! The instructions of a tape, and which of them computes each node.

use super::graph::{Graph, Node, NodeId};
use super::op::Op;

/// The commonest operations have codes of their own, so that one jump finds them. The compound ones
/// round after each operation, as separate instructions would, but keep the product out of memory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Opcode {
    Add,
    Sub,
    Mul,
    /// c + a·b
    AddProduct,
    /// c − a·b
    SubProduct,
    /// c + k·(a·b), the usual term of a derivative.
    AddScaled,
    /// c − k·(a·b)
    SubScaled,
    Other(Op),
}

/// An operation and its operands, which are nodes at first and registers on the tape. Operands that
/// it does not read repeat one that it does.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<Operand> {
    pub opcode: Opcode,
    pub a: Operand,
    pub b: Operand,
    pub c: Operand,
    pub k: Operand,
}

impl<Operand: Copy> Instruction<Operand> {
    pub fn operands(&self) -> [Operand; 4] {
        [self.a, self.b, self.c, self.k]
    }

    pub fn map_operands<T>(&self, change: impl Fn(Operand) -> T) -> Instruction<T> {
        Instruction {
            opcode: self.opcode,
            a: change(self.a),
            b: change(self.b),
            c: change(self.c),
            k: change(self.k),
        }
    }
}

impl Instruction<NodeId> {
    /// None for an input or a constant.
    pub fn for_node(graph: &Graph, id: NodeId) -> Option<Self> {
        let Node::Apply(op, [a, b, c]) = graph.node(id) else { return None };
        if let Some([left, right]) = factors(graph, id) {
            return Some(Self::binary(Opcode::Mul, left, right));
        }
        Some(match op {
            Op::Add => Self::compound(graph, a, b, Opcode::AddProduct, Opcode::AddScaled)
                .or_else(|| Self::compound(graph, b, a, Opcode::AddProduct, Opcode::AddScaled))
                .unwrap_or(Self::binary(Opcode::Add, a, b)),
            Op::Sub => Self::compound(graph, a, b, Opcode::SubProduct, Opcode::SubScaled)
                .unwrap_or(Self::binary(Opcode::Sub, a, b)),
            Op::Pow if graph.node(a) == Node::E => Self::unary(Opcode::Other(Op::Exp), b),
            _ => Self { opcode: Opcode::Other(op), a, b, c, k: a },
        })
    }

    fn unary(opcode: Opcode, a: NodeId) -> Self {
        Self { opcode, a, b: a, c: a, k: a }
    }

    fn binary(opcode: Opcode, a: NodeId, b: NodeId) -> Self {
        Self { opcode, a, b, c: a, k: a }
    }

    /// c ± `term` in one instruction: `product` if the term is a·b, and `scaled` if it is k·(a·b).
    fn compound(graph: &Graph, c: NodeId, term: NodeId, product: Opcode, scaled: Opcode) -> Option<Self> {
        let [left, right] = factors(graph, term)?;
        Some(match factors(graph, right) {
            Some([a, b]) => Self { opcode: scaled, a, b, c, k: left },
            None => Self { opcode: product, a: left, b: right, c, k: c },
        })
    }
}

/// The two factors of a product or a square.
fn factors(graph: &Graph, id: NodeId) -> Option<[NodeId; 2]> {
    match graph.node(id) {
        Node::Apply(Op::Mul, [a, b, _]) => Some([a, b]),
        Node::Apply(Op::Pow, [base, exponent, _]) if graph.whole_number(exponent) == Some(2) => {
            Some([base, base])
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Formula;

    fn last_opcode(text: &str) -> Opcode {
        let formula = Formula::parse(text, &[]).unwrap();
        Instruction::for_node(&formula.graph, formula.root).unwrap().opcode
    }

    #[test]
    fn a_square_is_a_multiplication() {
        assert_eq!(last_opcode("x^2"), Opcode::Mul);
    }

    #[test]
    fn a_power_of_e_is_the_exponential() {
        assert_eq!(last_opcode("e^x"), Opcode::Other(Op::Exp));
    }

    #[test]
    fn a_product_on_either_side_of_a_sum_joins_it() {
        assert_eq!(last_opcode("z + x*y"), Opcode::AddProduct);
        assert_eq!(last_opcode("3x^2 + z"), Opcode::AddScaled);
    }

    #[test]
    fn only_a_subtracted_product_joins_a_difference() {
        assert_eq!(last_opcode("z - x*y"), Opcode::SubProduct);
        assert_eq!(last_opcode("x*y - z"), Opcode::Sub);
    }
}
