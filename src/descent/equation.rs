//! One equation of a step, written in symbols or with its numbers put in.

use crate::message::text::{subscripted, superscript};
use crate::real::{Precision, Traced};

pub struct Equation {
    pub name: String,
    pub results: Vec<Traced>,
    /// Whether it uses the result of an earlier equation of this step.
    pub builds_on_others: bool,
    pub(super) terms: Vec<Term>,
}

pub(super) enum Term {
    Text(String),
    /// One value for all parameters, or one for each, or a matrix.
    Quantity {
        name: String,
        values: Vec<Traced>,
    },
}

/// How one step's symbols are written: for which parameter, and at which step.
pub struct Notation<'a> {
    pub objective: &'a str,
    /// None stands for the whole vector.
    pub parameter: Option<&'a str>,
    pub only_parameter: bool,
    pub t: u64,
}

impl Notation<'_> {
    pub fn theta(&self, t: u64) -> String {
        format!("{}⁽{}⁾", subscripted(self.parameter.unwrap_or("θ")), superscript(t))
    }

    pub fn slope(&self) -> String {
        match self.parameter.filter(|_| !self.only_parameter) {
            Some(name) => format!("∂{}/∂{}", self.objective, subscripted(name)),
            None => format!("∇{}", self.objective),
        }
    }

    fn symbol(&self, name: &str, t: u64) -> String {
        match name {
            "θ" => self.theta(t),
            "∇" => self.slope(),
            other => other.to_owned(),
        }
    }
}

impl Equation {
    pub fn left(&self, notation: &Notation) -> String {
        notation.symbol(&self.name, notation.t + 1)
    }

    /// The right side in symbols.
    pub fn rule(&self, notation: &Notation) -> String {
        let written = |term: &Term| match term {
            Term::Text(text) => text.clone(),
            Term::Quantity { name, .. } => notation.symbol(name, notation.t),
        };
        self.terms.iter().map(written).collect()
    }

    /// The right side with the numbers of parameter `index` put in. A matrix does not fit on a line.
    pub fn numbers(&self, index: usize, precision: Precision) -> Option<String> {
        let mut line = String::new();
        for (at, term) in self.terms.iter().enumerate() {
            match term {
                Term::Text(text) => line += text,
                Term::Quantity { values, .. } if values.len() > self.results.len() => return None,
                Term::Quantity { values, .. } => {
                    let number = signed(values.get(index).or(values.first())?.shown(precision));
                    let after =
                        if let Some(Term::Text(text)) = self.terms.get(at + 1) { text.as_str() } else { "" };
                    let raised = after.starts_with(['²', '^', '⁻']);
                    let bracketed = if number.starts_with('−') {
                        !line.is_empty() || raised
                    } else {
                        let bound = line.ends_with(['·', '/', '√']) || after.starts_with(['·', '/']);
                        number.contains('/') && (bound || raised) || number.contains('e') && raised
                    };
                    line += &if bracketed { format!("({number})") } else { number };
                }
            }
        }
        Some(line)
    }
}

/// With a true minus sign, as in the rest of an equation.
pub fn signed(number: String) -> String {
    number.strip_prefix('-').map_or(number.clone(), |size| format!("−{size}"))
}
