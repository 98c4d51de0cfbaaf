//! Arithmetic on nodes that tidies as it builds, so that derivatives read as if worked by hand.

use super::graph::{Graph, Node, NodeId};
use super::op::Op;
use crate::real::{Real, Traced};

/// A node seen as coefficient·rest. A bare number has no rest.
#[derive(Clone, Copy)]
struct ScaledNode {
    coefficient: Traced,
    rest: Option<NodeId>,
}

/// `if(condition, then, otherwise)`
#[derive(Clone, Copy)]
struct Conditional {
    condition: NodeId,
    then: NodeId,
    otherwise: NodeId,
}

impl Graph {
    pub fn add(&mut self, a: NodeId, b: NodeId) -> NodeId {
        if self.is_zero(a) {
            return b;
        }
        if self.is_zero(b) {
            return a;
        }
        let left = self.split_coefficient(a);
        let right = self.split_coefficient(b);
        if left.rest == right.rest {
            self.scaled(left.coefficient + right.coefficient, left.rest)
        } else if right.coefficient.value() < 0.0 {
            let subtracted = self.scaled(-right.coefficient, right.rest);
            self.apply(Op::Sub, &[a, subtracted])
        } else {
            self.apply(Op::Add, &[a, b])
        }
    }

    pub fn sub(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let opposite = self.neg(b);
        self.add(a, opposite)
    }

    pub fn neg(&mut self, a: NodeId) -> NodeId {
        let ScaledNode { coefficient, rest } = self.split_coefficient(a);
        self.scaled(-coefficient, rest)
    }

    pub fn mul(&mut self, a: NodeId, b: NodeId) -> NodeId {
        if let Some(conditional) = self.conditional_with_zero(a) {
            return self.map_branches(conditional, |graph, branch| graph.mul(branch, b));
        }
        if let Some(conditional) = self.conditional_with_zero(b) {
            return self.map_branches(conditional, |graph, branch| graph.mul(a, branch));
        }
        let left = self.split_coefficient(a);
        let right = self.split_coefficient(b);
        let rest = match (left.rest, right.rest) {
            (Some(first), Some(second)) => Some(self.apply(Op::Mul, &[first, second])),
            (first, second) => first.or(second),
        };
        self.scaled(left.coefficient * right.coefficient, rest)
    }

    pub fn div(&mut self, a: NodeId, b: NodeId) -> NodeId {
        if let Some(conditional) = self.conditional_with_zero(a) {
            return self.map_branches(conditional, |graph, branch| graph.div(branch, b));
        }
        if self.is_zero(a) {
            return a;
        }
        let Some(divisor) = self.literal(b) else {
            return self.apply(Op::Div, &[a, b]);
        };
        let ScaledNode { coefficient, rest } = self.split_coefficient(a);
        self.scaled(coefficient / divisor, rest)
    }

    pub fn pow(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        match self.whole_number(exponent) {
            Some(0) => self.number(1.0),
            Some(1) => base,
            _ => self.apply(Op::Pow, &[base, exponent]),
        }
    }

    pub fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        if then == otherwise { then } else { self.apply(Op::If, &[condition, then, otherwise]) }
    }

    fn literal(&self, id: NodeId) -> Option<Traced> {
        match self.node(id) {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    fn is_zero(&self, id: NodeId) -> bool {
        self.literal(id).is_some_and(|number| number.value() == 0.0)
    }

    fn split_coefficient(&self, id: NodeId) -> ScaledNode {
        match self.node(id) {
            Node::Number(number) => ScaledNode { coefficient: number, rest: None },
            Node::Apply(Op::Neg, [a, ..]) => match self.literal(a) {
                Some(number) => ScaledNode { coefficient: -number, rest: None },
                None => ScaledNode { coefficient: -Traced::ONE, rest: Some(a) },
            },
            Node::Apply(Op::Mul, [a, b, _]) if let Some(number) = self.literal(a) => {
                ScaledNode { coefficient: number, rest: Some(b) }
            }
            _ => ScaledNode { coefficient: Traced::ONE, rest: Some(id) },
        }
    }

    /// The simplest node for coefficient·rest.
    fn scaled(&mut self, coefficient: Traced, rest: Option<NodeId>) -> NodeId {
        match (coefficient.value(), rest) {
            (0.0, _) => self.number(0.0),
            (1.0, Some(rest)) => rest,
            (-1.0, Some(rest)) => self.apply(Op::Neg, &[rest]),
            (_, None) => self.insert(Node::Number(coefficient)),
            (_, Some(rest)) => {
                let number = self.insert(Node::Number(coefficient));
                self.apply(Op::Mul, &[number, rest])
            }
        }
    }

    /// Matches `if(c, x, 0)` and `if(c, 0, x)`. Factors go inside these, so that the zero stays zero:
    /// √relu(x) is flat for x < 0, although the root's own slope there is infinite.
    fn conditional_with_zero(&self, id: NodeId) -> Option<Conditional> {
        let Node::Apply(Op::If, [condition, then, otherwise]) = self.node(id) else { return None };
        let has_zero = self.is_zero(then) || self.is_zero(otherwise);
        has_zero.then_some(Conditional { condition, then, otherwise })
    }

    /// Applies `change` to the zeros and to the one other branch of nested conditionals. A long `max` nests
    /// thousands deep, so this is a loop.
    fn map_branches(
        &mut self,
        outermost: Conditional,
        change: impl Fn(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let mut innermost = self.branch_beside_zero(&outermost);
        let mut nested = vec![outermost];
        while let Some(conditional) = self.conditional_with_zero(innermost) {
            innermost = self.branch_beside_zero(&conditional);
            nested.push(conditional);
        }
        let mut result = change(self, innermost);
        for Conditional { condition, then, otherwise } in nested.into_iter().rev() {
            result = if self.is_zero(then) {
                let zero = change(self, then);
                self.choose(condition, zero, result)
            } else {
                let zero = change(self, otherwise);
                self.choose(condition, result, zero)
            };
        }
        result
    }

    fn branch_beside_zero(&self, conditional: &Conditional) -> NodeId {
        if self.is_zero(conditional.then) { conditional.otherwise } else { conditional.then }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Formula, print};

    /// `operation` on the two sides of `text`, which are joined by a plus sign.
    fn combined(text: &str, operation: fn(&mut Graph, NodeId, NodeId) -> NodeId) -> String {
        let Formula { mut graph, root, names, .. } = Formula::parse(text, &[]).unwrap();
        let Node::Apply(Op::Add, [a, b, _]) = graph.node(root) else { panic!("{text} is not a sum") };
        let result = operation(&mut graph, a, b);
        print::text(&graph, result, &names, usize::MAX)
    }

    #[test]
    fn like_terms_are_collected() {
        assert_eq!(combined("2x + 3x", Graph::add), "5x");
        assert_eq!(combined("x + x", Graph::sub), "0");
    }

    #[test]
    fn adding_a_negative_term_is_a_subtraction() {
        assert_eq!(combined("x + -y", Graph::add), "x − y");
    }

    #[test]
    fn coefficients_are_multiplied_and_divided_out() {
        assert_eq!(combined("2x + 3", Graph::mul), "6x");
        assert_eq!(combined("6x + 3", Graph::div), "2x");
    }

    #[test]
    fn a_factor_goes_inside_a_conditional_with_a_zero_branch() {
        assert_eq!(combined("if(x>0, 1, 0) + y", Graph::mul), "if(x > 0, y, 0)");
    }
}
