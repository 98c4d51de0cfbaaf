//! Arithmetic on nodes that tidies as it builds, so that derivatives read as if worked by hand.

use super::graph::{Graph, Id, Node};
use super::op::Op;
use crate::real::{Real, Traced};

impl Graph {
    fn literal(&self, id: Id) -> Option<Traced> {
        match self.node(id) {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    fn is(&self, id: Id, value: f64) -> bool {
        self.literal(id).is_some_and(|number| number.value() == value)
    }

    /// Splits a node into a numeric coefficient and the rest, if there is any.
    fn factors(&self, id: Id) -> (Traced, Option<Id>) {
        match self.node(id) {
            Node::Number(number) => (number, None),
            Node::Apply(Op::Neg, [a, ..]) => self.literal(a).map_or((-Traced::ONE, Some(a)), |a| (-a, None)),
            Node::Apply(Op::Mul, [a, b, _]) => {
                self.literal(a).map_or((Traced::ONE, Some(id)), |a| (a, Some(b)))
            }
            _ => (Traced::ONE, Some(id)),
        }
    }

    fn scaled(&mut self, coefficient: Traced, rest: Option<Id>) -> Id {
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

    pub(super) fn add(&mut self, a: Id, b: Id) -> Id {
        let ((left, left_rest), (right, right_rest)) = (self.factors(a), self.factors(b));
        if self.is(a, 0.0) {
            b
        } else if self.is(b, 0.0) {
            a
        } else if left_rest == right_rest {
            self.scaled(left + right, left_rest)
        } else if right.value() < 0.0 {
            let subtracted = self.scaled(-right, right_rest);
            self.apply(Op::Sub, &[a, subtracted])
        } else {
            self.apply(Op::Add, &[a, b])
        }
    }

    pub(super) fn sub(&mut self, a: Id, b: Id) -> Id {
        let opposite = self.neg(b);
        self.add(a, opposite)
    }

    pub(super) fn neg(&mut self, a: Id) -> Id {
        let (coefficient, rest) = self.factors(a);
        self.scaled(-coefficient, rest)
    }

    /// Applies `change` inside `if(c, x, 0)` or `if(c, 0, x)`, so that the zero stays zero: √relu(x) is
    /// flat for x < 0, although the root's own slope there is infinite.
    fn inside_branch(&mut self, id: Id, change: impl Fn(&mut Self, Id) -> Id) -> Option<Id> {
        let Node::Apply(Op::If, [condition, then, otherwise]) = self.node(id) else { return None };
        (self.is(then, 0.0) || self.is(otherwise, 0.0)).then(|| {
            let [then, otherwise] = [then, otherwise].map(|branch| change(self, branch));
            self.choose(condition, then, otherwise)
        })
    }

    pub(super) fn mul(&mut self, a: Id, b: Id) -> Id {
        let in_a = self.inside_branch(a, |graph, branch| graph.mul(branch, b));
        if let Some(product) = in_a.or_else(|| self.inside_branch(b, |graph, branch| graph.mul(a, branch))) {
            return product;
        }
        let ((left, left_rest), (right, right_rest)) = (self.factors(a), self.factors(b));
        let rest = match (left_rest, right_rest) {
            (Some(a), Some(b)) => Some(self.apply(Op::Mul, &[a, b])),
            (a, b) => a.or(b),
        };
        self.scaled(left * right, rest)
    }

    pub(super) fn div(&mut self, a: Id, b: Id) -> Id {
        if let Some(quotient) = self.inside_branch(a, |graph, branch| graph.div(branch, b)) {
            return quotient;
        }
        match (self.factors(a), self.literal(b)) {
            _ if self.is(a, 0.0) => a,
            ((coefficient, rest), Some(divisor)) => self.scaled(coefficient / divisor, rest),
            _ => self.apply(Op::Div, &[a, b]),
        }
    }

    pub(super) fn pow(&mut self, base: Id, exponent: Id) -> Id {
        match self.whole_number(exponent) {
            Some(0) => self.number(1.0),
            Some(1) => base,
            _ => self.apply(Op::Pow, &[base, exponent]),
        }
    }

    pub(super) fn choose(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        if then == otherwise { then } else { self.apply(Op::If, &[condition, then, otherwise]) }
    }
}
