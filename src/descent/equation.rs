//! One equation of a step, written in symbols or with its numbers put in.

use crate::message::text::{subscripted, superscript};
use crate::real::{Precision, Traced};

/// name = terms, with its result for each parameter.
pub struct Equation {
    pub name: String,
    pub results: Vec<Traced>,
    /// Whether it uses the result of an earlier equation of this step.
    pub builds_on_others: bool,
    pub(super) terms: Vec<Term>,
}

/// A piece of an equation's right side.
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
        match self.parameter {
            Some(name) if !self.only_parameter => format!("∂{}/∂{}", self.objective, subscripted(name)),
            _ => format!("∇{}", self.objective),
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
        let mut line = String::new();
        for term in &self.terms {
            match term {
                Term::Text(text) => line += text,
                Term::Quantity { name, .. } => line += &notation.symbol(name, notation.t),
            }
        }
        line
    }

    /// The right side with the numbers of parameter `index` put in. A matrix does not fit on a line.
    pub fn numbers(&self, index: usize, precision: Precision) -> Option<String> {
        let mut line = String::new();
        for (at, term) in self.terms.iter().enumerate() {
            match term {
                Term::Text(text) => line += text,
                Term::Quantity { values, .. } if values.len() > self.results.len() => return None,
                Term::Quantity { values, .. } => {
                    let value = values.get(index).or(values.first())?;
                    let number = signed(value.shown(precision));
                    if needs_brackets(&line, &number, self.text_after(at)) {
                        line += &format!("({number})");
                    } else {
                        line += &number;
                    }
                }
            }
        }
        Some(line)
    }

    fn text_after(&self, term: usize) -> &str {
        match self.terms.get(term + 1) {
            Some(Term::Text(text)) => text,
            Some(Term::Quantity { .. }) | None => "",
        }
    }
}

/// Whether `number` could be misread between the texts `before` and `after`.
fn needs_brackets(before: &str, number: &str, after: &str) -> bool {
    let is_raised = after.starts_with(['²', '^', '⁻']);
    if number.starts_with('−') {
        let is_enclosed = before.ends_with("sign(") || before.ends_with('|');
        return is_raised || !before.is_empty() && !is_enclosed;
    }
    let is_factor = before.ends_with(['·', '/', '√']) || after.starts_with(['·', '/']);
    let is_fraction = number.contains('/');
    let has_exponent = number.contains('e');
    if is_raised { is_fraction || has_exponent } else { is_fraction && is_factor }
}

/// With a true minus sign, as in the rest of an equation.
pub fn signed(number: String) -> String {
    match number.strip_prefix('-') {
        Some(size) => format!("−{size}"),
        None => number,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_number_goes_bare_only_at_the_start_and_with_no_power() {
        assert!(!needs_brackets("", "−2", " + "));
        assert!(needs_brackets("1 + ", "−2", ""));
        assert!(needs_brackets("", "−2", "²"));
    }

    #[test]
    fn a_fraction_is_bracketed_in_a_product_but_not_in_a_sum() {
        assert!(needs_brackets("3·", "1/2", ""));
        assert!(!needs_brackets("3 + ", "1/2", " − "));
    }

    #[test]
    fn a_number_with_an_exponent_is_bracketed_only_under_a_power() {
        assert!(needs_brackets("", "1e-8", "²"));
        assert!(!needs_brackets("3·", "1e-8", ""));
    }
}
