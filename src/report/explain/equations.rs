//! The equations of an optimizer's rule, with the numbers put in.

use super::{Detail, MAX_COMPONENTS, component_notation, scalar, vector, vector_notation};
use crate::descent::equation::Equation;
use crate::message::text::subscripted;
use crate::objective::Problem;

/// Stands for a result that is left as a question.
const HIDDEN: &str = "?";

/// One equation for one parameter: `left = rule = numbers = result`.
pub struct EquationParts {
    pub left: String,
    pub rule: String,
    /// Empty if there are none to show.
    pub numbers: String,
    pub result: String,
}

impl EquationParts {
    /// For parameter `index` at step `t`.
    pub fn new(problem: &Problem, t: u64, equation: &Equation, index: usize, detail: Detail) -> Self {
        let notation = component_notation(problem, t, index);
        let gives_away_a_result = detail.hidden && equation.builds_on_others;
        let numbers = if gives_away_a_result { None } else { equation.numbers(index, detail.precision) };
        let result =
            if detail.hidden { HIDDEN.to_owned() } else { scalar(equation.results[index], detail.precision) };
        Self {
            left: equation.left(&notation),
            rule: equation.rule(&notation),
            numbers: numbers.unwrap_or_default(),
            result,
        }
    }
}

/// The parts that are not empty, with `=` between them.
pub fn joined(parts: &[&String]) -> String {
    let shown: Vec<&str> = parts.iter().map(|part| part.as_str()).filter(|part| !part.is_empty()).collect();
    shown.join(" = ")
}

/// One line for an only parameter. For several, the rule and then a line for each.
pub(super) fn lines(problem: &Problem, t: u64, equation: &Equation, detail: Detail) -> Vec<String> {
    let first = EquationParts::new(problem, t, equation, 0, detail);
    if problem.size() == 1 {
        return vec![joined(&[&first.left, &first.rule, &first.numbers, &first.result])];
    }
    let notation = vector_notation(problem, t);
    let rule = format!("{} = {}", equation.left(&notation), equation.rule(&notation));
    if first.numbers.is_empty() {
        let results =
            if detail.hidden { HIDDEN.to_owned() } else { vector(&equation.results, detail.precision) };
        return vec![format!("{rule} = {results}")];
    }
    let mut lines = vec![rule];
    for (index, name) in problem.names.iter().enumerate().take(MAX_COMPONENTS) {
        let parts = EquationParts::new(problem, t, equation, index, detail);
        lines.push(format!("   {}: {} = {}", subscripted(name), parts.numbers, parts.result));
    }
    if problem.size() > MAX_COMPONENTS {
        lines.push("   …".to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::super::testing::explained;
    use super::*;

    const BOWL: &str = "function=x^2+y^2 start=8,4 lr=0.25";

    #[test]
    fn each_parameter_gets_a_line_of_numbers() {
        let lines = explained(BOWL, Detail::default());
        assert_eq!(lines[lines.len() - 2..], ["   x: 8 − 0.25·16 = 4", "   y: 4 − 0.25·8 = 2"]);
    }

    #[test]
    fn a_hidden_result_is_a_question() {
        let lines = explained(BOWL, Detail { hidden: true, ..Detail::default() });
        assert_eq!(lines.last().unwrap(), "   y: 4 − 0.25·8 = ?");
    }
}
