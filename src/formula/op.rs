//! The operations of a formula, and what each computes.

use crate::real::{Real, exp, sigmoid, softplus, tanh};

/// An operator or a function. Its derivative is in `derive.rs`.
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
    /// The function called `name`, in any letter case.
    pub fn function(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, op)| *op)
    }

    /// Empty for an operator.
    pub fn name(self) -> &'static str {
        FUNCTIONS.iter().find(|(_, op)| *op == self).map_or("", |(name, _)| name)
    }

    /// How many arguments a function takes.
    pub fn argument_count(self) -> usize {
        match self {
            Self::If => 3,
            Self::Max | Self::Min => 2,
            _ => 1,
        }
    }

    /// A comparison gives 1 or 0. NaN passes through everything but the branch that is not taken.
    #[inline(always)]
    pub fn apply<R: Real>(self, a: R, b: R, otherwise: R) -> R {
        let x = a.value();
        let y = b.value();
        let truth = |holds: bool| R::of(if x.is_nan() || y.is_nan() { f64::NAN } else { f64::from(holds) });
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
            Self::If if x == 0.0 => otherwise,
            Self::If if x.is_nan() => a,
            Self::If => b,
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
            Self::Max if x >= y || x.is_nan() => a,
            Self::Min if x <= y || x.is_nan() => a,
            Self::Max | Self::Min => b,
            Self::Relu => a.relu(),
            Self::Sigmoid => R::inexact(sigmoid(x)),
            Self::Softplus => R::inexact(softplus(x)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_echoed_by_its_first_name() {
        assert_eq!(Op::function("SEN").map(Op::name), Some("sin"));
        assert_eq!(Op::function("log").map(Op::name), Some("ln"));
    }

    #[test]
    fn a_comparison_gives_one_or_zero() {
        assert_eq!(Op::LessEq.apply(2.0, 2.0, 0.0), 1.0);
        assert_eq!(Op::Less.apply(2.0, 2.0, 0.0), 0.0);
    }

    #[test]
    fn nan_passes_through_comparisons_and_extremes() {
        for op in [Op::Less, Op::Equal, Op::Max, Op::Min] {
            assert!(op.apply(f64::NAN, 1.0, 0.0).is_nan(), "{op:?}");
            assert!(op.apply(1.0, f64::NAN, 0.0).is_nan(), "{op:?}");
        }
    }

    #[test]
    fn nan_in_the_branch_not_taken_is_ignored() {
        assert_eq!(Op::If.apply(1.0, 2.0, f64::NAN), 2.0);
        assert_eq!(Op::If.apply(0.0, f64::NAN, 3.0), 3.0);
    }
}
