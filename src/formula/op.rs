//! The operations of a formula, and what each computes.

use crate::real::{Real, exp, softplus_and_sigmoid, tanh};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Op {
    Add, Sub, Mul, Div, Pow, Neg,
    Less, LessEq, Greater, GreaterEq, Equal, If,
    Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh,
    Exp, Ln, Log2, Log10, Sqrt, Abs, Sign, Max, Min, Relu, Sigmoid, Softplus,
}

/// The first name of each function is the one that is echoed.
#[rustfmt::skip]
pub const FUNCTIONS: &[(&str, Op)] = &[
    ("sin", Op::Sin), ("sen", Op::Sin), ("cos", Op::Cos), ("tan", Op::Tan), ("tg", Op::Tan),
    ("asin", Op::Asin), ("acos", Op::Acos), ("atan", Op::Atan),
    ("arcsin", Op::Asin), ("arccos", Op::Acos), ("arctan", Op::Atan),
    ("sinh", Op::Sinh), ("cosh", Op::Cosh), ("tanh", Op::Tanh),
    ("exp", Op::Exp), ("ln", Op::Ln), ("log", Op::Ln), ("log2", Op::Log2), ("log10", Op::Log10),
    ("sqrt", Op::Sqrt), ("abs", Op::Abs), ("sign", Op::Sign), ("max", Op::Max), ("min", Op::Min),
    ("relu", Op::Relu), ("sigmoid", Op::Sigmoid), ("softplus", Op::Softplus), ("if", Op::If),
];

impl Op {
    pub fn function(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, op)| *op)
    }

    pub fn name(self) -> &'static str {
        FUNCTIONS.iter().find(|(_, op)| *op == self).map_or("", |(name, _)| name)
    }

    pub fn argument_count(self) -> usize {
        match self {
            Self::If => 3,
            Self::Max | Self::Min => 2,
            _ => 1,
        }
    }

    /// A comparison gives 1 or 0. NaN passes through everything but the branch that is not taken.
    #[inline(always)]
    pub fn apply<R: Real>(self, a: R, b: R, c: R) -> R {
        let (x, y) = (a.value(), b.value());
        let truth = |holds: bool| R::of(if x.is_nan() || y.is_nan() { f64::NAN } else { f64::from(holds) });
        let either = |first: bool| if first || x.is_nan() { a } else { b };
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Pow => a.pow(b),
            Self::Neg => -a,
            Self::Less => truth(x < y),
            Self::LessEq => truth(x <= y),
            Self::Greater => truth(x > y),
            Self::GreaterEq => truth(x >= y),
            Self::Equal => truth(x == y),
            Self::If if x == 0.0 => c,
            Self::If => either(false),
            Self::Sin => R::inexact(x.sin()),
            Self::Cos => R::inexact(x.cos()),
            Self::Tan => R::inexact(x.tan()),
            Self::Asin => R::inexact(x.asin()),
            Self::Acos => R::inexact(x.acos()),
            Self::Atan => R::inexact(x.atan()),
            Self::Sinh => R::inexact(x.sinh()),
            Self::Cosh => R::inexact(x.cosh()),
            Self::Tanh => R::inexact(tanh(x)),
            Self::Exp => R::inexact(exp(x)),
            Self::Ln => R::inexact(x.ln()),
            Self::Log2 => R::inexact(x.log2()),
            Self::Log10 => R::inexact(x.log10()),
            Self::Sqrt => a.sqrt(),
            Self::Abs => a.abs(),
            Self::Sign => a.sign(),
            Self::Max => either(x >= y),
            Self::Min => either(x <= y),
            Self::Relu => a.relu(),
            Self::Sigmoid => R::inexact(softplus_and_sigmoid(x).1),
            Self::Softplus => R::inexact(softplus_and_sigmoid(x).0),
        }
    }
}
