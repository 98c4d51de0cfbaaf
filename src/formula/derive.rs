//! The rules of differentiation. Derivatives are expressions too, so they can be shown and
//! differentiated again, and a branch that is not taken never enters the result.

use super::expression::Expression;
use super::graph::{Graph, Node, NodeId};
use super::op::Op;
use std::cell::RefCell;

/// y = op(a, b, c), and the derivatives da, db and dc of its arguments.
struct Operation<'g> {
    op: Op,
    result: Expression<'g>,
    arguments: [Expression<'g>; 3],
    derivatives: [Expression<'g>; 3],
    b_is_constant: bool,
}

impl<'g> Operation<'g> {
    /// dy, by the chain rule.
    fn derivative(&self) -> Expression<'g> {
        let y = self.result;
        let [a, b, _] = self.arguments;
        let [da, db, dc] = self.derivatives;
        let zero = y.number(0.0);
        let one = y.number(1.0);
        let two = y.number(2.0);
        // Where max or min is tied, the slope is that of a; but if b is a constant, it is flat.
        let below = if self.b_is_constant { Op::LessEq } else { Op::Less };
        match self.op {
            Op::Add => da + db,
            Op::Sub => da - db,
            Op::Neg => -da,
            Op::Mul => da * b + a * db,
            // Not (da·b − a·db)/b², because b² would overflow sooner than the quotient does.
            Op::Div => (da - y * db) / b,
            Op::Pow => self.derivative_of_power(),
            Op::Sqrt => da / (two * y),

            Op::Exp => da * y,
            Op::Ln => da / a,
            Op::Log2 => da / (a * two.ln()),
            Op::Log10 => da / (a * y.number(10.0).ln()),
            Op::Sigmoid => da * (y * (one - y)),
            Op::Softplus => da * a.sigmoid(),

            Op::Sin => da * a.cos(),
            Op::Cos => -(da * a.sin()),
            Op::Tan => da * (one + y.pow(two)),
            Op::Asin => da / (one - a.pow(two)).sqrt(),
            Op::Acos => -da / (one - a.pow(two)).sqrt(),
            Op::Atan => da / (one + a.pow(two)),
            Op::Sinh => da * a.cosh(),
            Op::Cosh => da * a.sinh(),
            Op::Tanh => da * (one - y.pow(two)),

            Op::Abs => da * a.sign(),
            Op::Relu => a.compare(Op::Greater, zero).choose(da, zero),
            Op::Max => a.compare(below, b).choose(db, da),
            Op::Min => b.compare(below, a).choose(db, da),
            Op::If => a.choose(db, dc),
            Op::Sign | Op::Less | Op::LessEq | Op::Greater | Op::GreaterEq | Op::Equal => zero,
        }
    }

    /// b·aᵇ⁻¹·da + aᵇ·ln(a)·db. A term whose da or db is zero is left out, so x² has a slope at x ≤ 0.
    fn derivative_of_power(&self) -> Expression<'g> {
        let y = self.result;
        let [a, b, _] = self.arguments;
        let [da, db, _] = self.derivatives;
        let zero = y.number(0.0);
        let one = y.number(1.0);
        let by_base = b * a.pow(b - one);
        let by_exponent = match a.node() {
            Node::E => y,
            Node::Number(_) | Node::Pi => y * a.ln(),
            // 0ᵇ stays 0 as b changes, although ln 0 is not finite.
            Node::Input(_) | Node::Apply(..) => a.compare(Op::Equal, zero).choose(zero, y * a.ln()),
        };
        by_base * da + db * by_exponent
    }
}

/// Adds derivatives to a graph. Its first `parameters` inputs vary, and the others are data.
pub struct Differentiator {
    graph: RefCell<Graph>,
    parameters: usize,
    zero: NodeId,
    one: NodeId,
}

/// The nodes that differentiating some roots has to visit.
struct Traversal {
    /// Each comes after its arguments.
    varying: Vec<NodeId>,
    /// For every node of the graph.
    is_constant: Vec<bool>,
}

impl Differentiator {
    pub fn new(mut graph: Graph, parameters: usize) -> Self {
        let zero = graph.number(0.0);
        let one = graph.number(1.0);
        Self { graph: RefCell::new(graph), parameters, zero, one }
    }

    pub fn into_graph(self) -> Graph {
        self.graph.into_inner()
    }

    /// ∂root/∂parameter for each parameter.
    pub fn gradient(&mut self, root: NodeId) -> Vec<NodeId> {
        let traversal = self.traversal(&[root]);
        let mut direction = vec![self.zero; self.parameters];
        let mut gradient = Vec::new();
        for parameter in 0..self.parameters {
            direction[parameter] = self.one;
            let derivatives = self.forward_pass(&traversal, &direction);
            gradient.push(derivatives[root]);
            direction[parameter] = self.zero;
        }
        gradient
    }

    /// The derivatives of `roots` along a direction that is read from input `first_input` onwards.
    pub fn directional_derivatives(&mut self, roots: &[NodeId], first_input: usize) -> Vec<NodeId> {
        let mut direction = Vec::new();
        for parameter in 0..self.parameters {
            direction.push(self.graph.get_mut().insert(Node::Input(first_input + parameter)));
        }
        let traversal = self.traversal(roots);
        let derivatives = self.forward_pass(&traversal, &direction);
        roots.iter().map(|root| derivatives[*root]).collect()
    }

    fn traversal(&self, roots: &[NodeId]) -> Traversal {
        let graph = self.graph.borrow();
        let degrees = graph.degrees(self.parameters);
        let is_constant: Vec<bool> = degrees.iter().map(|degree| *degree == Some(0)).collect();
        let needed = graph.needed_by(roots);
        let varying = (0..graph.len()).filter(|id| needed[*id] && !is_constant[*id]).collect();
        Traversal { varying, is_constant }
    }

    /// The derivative of each node, where `direction` holds those of the parameters.
    fn forward_pass(&mut self, traversal: &Traversal, direction: &[NodeId]) -> Vec<NodeId> {
        let mut derivatives = vec![self.zero; traversal.is_constant.len()];
        for &id in &traversal.varying {
            derivatives[id] = match self.graph.get_mut().node(id) {
                Node::Input(parameter) => direction[parameter],
                Node::Apply(op, arguments) if arguments.iter().any(|id| derivatives[*id] != self.zero) => {
                    let expression = |id| Expression::new(&self.graph, id);
                    let operation = Operation {
                        op,
                        result: expression(id),
                        arguments: arguments.map(expression),
                        derivatives: arguments.map(|argument| expression(derivatives[argument])),
                        b_is_constant: traversal.is_constant[arguments[1]],
                    };
                    operation.derivative().id()
                }
                _ => self.zero,
            };
        }
        derivatives
    }
}

#[cfg(test)]
mod tests {
    use crate::formula::Formula;

    fn derivative(text: &str) -> String {
        Formula::parse(text, &[]).unwrap().differentiate(1).shown.remove(0)
    }

    fn slope_at(text: &str, x: f64) -> f64 {
        let tape = Formula::parse(text, &[]).unwrap().differentiate(1).slopes;
        let mut gradient = [f64::NAN];
        tape.all_at(&[x], &mut tape.registers(), &mut gradient);
        gradient[0]
    }

    #[test]
    fn functions_have_their_textbook_derivatives() {
        assert_eq!(derivative("x^3"), "3x²");
        assert_eq!(derivative("sin(x)"), "cos(x)");
        assert_eq!(derivative("cos(x)"), "−sin(x)");
        assert_eq!(derivative("ln(x)"), "1/x");
        assert_eq!(derivative("atan(x)"), "1/(1 + x²)");
        assert_eq!(derivative("softplus(x)"), "sigmoid(x)");
    }

    #[test]
    fn the_inner_derivative_multiplies_the_outer() {
        assert_eq!(derivative("sin(3x)"), "3·cos(3x)");
    }

    #[test]
    fn names_after_the_parameters_are_held_fixed() {
        assert_eq!(derivative("w*x + x^2"), "x");
    }

    #[test]
    fn a_tie_goes_to_the_first_argument_unless_the_second_is_constant() {
        assert_eq!(slope_at("max(2x, 3x)", 0.0), 2.0);
        assert_eq!(slope_at("max(2x, 0)", 0.0), 0.0);
    }

    #[test]
    fn a_square_has_a_slope_where_its_base_has_no_logarithm() {
        assert_eq!(slope_at("x^2", -3.0), -6.0);
    }
}
