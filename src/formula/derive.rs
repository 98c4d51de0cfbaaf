//! The rules of differentiation. Derivatives are expressions too, so they can be shown and
//! differentiated again, and a branch that is not taken never enters the result.

use super::graph::{Graph, Id, Node};
use super::op::Op;

impl Graph {
    /// ∂root/∂input for each of the first `parameters` inputs.
    pub fn gradient(&mut self, root: Id, parameters: usize) -> Vec<Id> {
        let (zero, one) = (self.number(0.0), self.number(1.0));
        let pass = Pass::new(self, &[root], parameters);
        let partial = |by: usize| pass.run(self, |index| if index == by { one } else { zero })[root];
        (0..parameters).map(partial).collect()
    }

    /// The derivatives of `roots` along a direction that is read from input `first` onwards.
    pub fn along_inputs(&mut self, roots: &[Id], parameters: usize, first: usize) -> Vec<Id> {
        let zero = self.number(0.0);
        let direction: Vec<Id> =
            (0..parameters).map(|index| self.insert(Node::Input(first + index))).collect();
        let slopes =
            Pass::new(self, roots, parameters).run(self, |index| *direction.get(index).unwrap_or(&zero));
        roots.iter().map(|root| slopes[*root]).collect()
    }

    /// The slope of `op(a, b, c)`, which is the node `this`, from the slopes of its arguments.
    fn slope(&mut self, this: Id, op: Op, [a, b, _]: [Id; 3], [da, db, dc]: [Id; 3], tie_to_b: bool) -> Id {
        let (zero, one, two) = (self.number(0.0), self.number(1.0), self.number(2.0));
        match op {
            Op::Add => self.add(da, db),
            Op::Sub => self.sub(da, db),
            Op::Neg => self.neg(da),
            Op::Mul => {
                let (left, right) = (self.mul(da, b), self.mul(a, db));
                self.add(left, right)
            }
            // da/b − (a/b)·db/b: b² would overflow sooner than the quotient does.
            Op::Div => {
                let scaled = self.mul(this, db);
                let numerator = self.sub(da, scaled);
                self.div(numerator, b)
            }
            Op::Pow => self.power_slope(this, [a, b], [da, db]),
            Op::If => self.choose(a, db, dc),
            Op::Max | Op::Min => {
                let (low, high) = if op == Op::Max { (a, b) } else { (b, a) };
                let b_wins = self.apply(if tie_to_b { Op::LessEq } else { Op::Less }, &[low, high]);
                self.choose(b_wins, db, da)
            }
            Op::Relu => {
                let positive = self.apply(Op::Greater, &[a, zero]);
                self.choose(positive, da, zero)
            }
            Op::Less | Op::LessEq | Op::Greater | Op::GreaterEq | Op::Equal | Op::Sign => zero,
            Op::Sin => self.times(Op::Cos, a, da),
            Op::Cos => {
                let rising = self.times(Op::Sin, a, da);
                self.neg(rising)
            }
            Op::Sinh => self.times(Op::Cosh, a, da),
            Op::Cosh => self.times(Op::Sinh, a, da),
            Op::Abs => self.times(Op::Sign, a, da),
            Op::Softplus => self.times(Op::Sigmoid, a, da),
            Op::Exp => self.mul(da, this),
            Op::Tan | Op::Tanh => {
                let square = self.pow(this, two);
                let factor = if op == Op::Tan { self.add(one, square) } else { self.sub(one, square) };
                self.mul(da, factor)
            }
            Op::Sigmoid => {
                let rest = self.sub(one, this);
                let factor = self.mul(this, rest);
                self.mul(da, factor)
            }
            Op::Asin | Op::Acos => {
                let square = self.pow(a, two);
                let rest = self.sub(one, square);
                let root = self.apply(Op::Sqrt, &[rest]);
                let signed = if op == Op::Asin { da } else { self.neg(da) };
                self.div(signed, root)
            }
            Op::Atan => {
                let square = self.pow(a, two);
                let below = self.add(one, square);
                self.div(da, below)
            }
            Op::Ln => self.div(da, a),
            Op::Log2 | Op::Log10 => {
                let base = self.number(if op == Op::Log2 { 2.0 } else { 10.0 });
                let below = self.times(Op::Ln, base, a);
                self.div(da, below)
            }
            Op::Sqrt => {
                let below = self.mul(two, this);
                self.div(da, below)
            }
        }
    }

    /// b·aᵇ⁻¹·da + aᵇ·ln(a)·db. A term whose slope is zero is left out, so x² has one at x ≤ 0.
    fn power_slope(&mut self, this: Id, [a, b]: [Id; 2], [da, db]: [Id; 2]) -> Id {
        let (zero, one) = (self.number(0.0), self.number(1.0));
        let lowered = self.sub(b, one);
        let power = self.pow(a, lowered);
        let by_base = self.mul(b, power);
        let by_exponent = match self.node(a) {
            Node::E => this,
            Node::Number(_) | Node::Pi => self.times(Op::Ln, a, this),
            // 0ᵇ stays 0 as b changes, although ln 0 is not finite.
            _ => {
                let (at_zero, elsewhere) = (self.apply(Op::Equal, &[a, zero]), self.times(Op::Ln, a, this));
                self.choose(at_zero, zero, elsewhere)
            }
        };
        let (left, right) = (self.mul(by_base, da), self.mul(db, by_exponent));
        self.add(left, right)
    }

    /// factor·function(argument)
    fn times(&mut self, function: Op, argument: Id, factor: Id) -> Id {
        let applied = self.apply(function, &[argument]);
        self.mul(factor, applied)
    }
}

/// The nodes that a derivative has to visit, in order.
struct Pass {
    order: Vec<Id>,
    constant: Vec<bool>,
}

impl Pass {
    fn new(graph: &Graph, roots: &[Id], parameters: usize) -> Self {
        let constant: Vec<bool> = graph.degrees(parameters).iter().map(|degree| *degree == Some(0)).collect();
        let reached = graph.reached(roots);
        Self { order: (0..constant.len()).filter(|id| reached[*id] && !constant[*id]).collect(), constant }
    }

    fn run(&self, graph: &mut Graph, slope_of_input: impl Fn(usize) -> Id) -> Vec<Id> {
        let zero = graph.number(0.0);
        let mut slopes = vec![zero; self.constant.len()];
        for &id in &self.order {
            slopes[id] = match graph.node(id) {
                Node::Input(index) => slope_of_input(index),
                Node::Apply(op, arguments) if arguments.iter().any(|argument| slopes[*argument] != zero) => {
                    let of_arguments = arguments.map(|argument| slopes[argument]);
                    graph.slope(id, op, arguments, of_arguments, self.constant[arguments[1]])
                }
                _ => zero,
            };
        }
        slopes
    }
}
