//! What students call the columns of a table, in any of the three languages.

use crate::formula::names;
use crate::message::{Charset, text};
use crate::objective::network::Quantity;
use crate::objective::{Network, Problem};
use crate::report::{Column, ExtraColumns, UnitCell};

/// Stands for any column that is not checked.
pub const IGNORED: Column = Column::Epoch;

const STEP_NAMES: &[&str] =
    &["t", "step", "iteration", "iter", "k", "n", "i", "paso", "passo", "iteracion", "iteracao"];
const LOSS_NAMES: &[&str] = &["loss", "l", "f", "j", "cost", "perdida", "perda", "costo", "coste", "custo"];
const IGNORED_NAMES: &[&str] = &["epoch", "batch", "full_loss", "holdout_loss", "epoca", "lote", ""];
/// Where there is only one parameter.
const GRADIENT_NAMES: &[&str] = &["gradient", "grad", "gradiente", "slope", "grad_l", "grad_f", "grad_j"];
/// Before a parameter's name.
const GRADIENT_PREFIXES: &[&str] = &["grad_", "gradient_", "gradiente_"];

/// Whether a student works out the cells of `column`.
pub fn holds_answers(column: Column) -> bool {
    matches!(column, Column::Theta(_) | Column::Unit(_) | Column::Gradient(_) | Column::Loss)
}

/// The program's own names for the columns that hold answers.
pub fn answer_keys(problem: &Problem) -> Vec<String> {
    let columns = Column::all(problem.size(), ExtraColumns::NONE);
    columns.into_iter().filter(|column| holds_answers(*column)).map(|column| column.key(problem)).collect()
}

/// The column that a heading names. A parameter's name wins over any other meaning of the word.
pub fn column_named(heading: &str, problem: &Problem) -> Option<Column> {
    let heading = heading.trim().trim_end_matches("(t)").trim_end_matches("(θ)").replace('\\', "");
    if let Some(index) = parameter_named(&heading, problem) {
        return Some(Column::Theta(index));
    }
    let word = Charset::Ascii.spell(&heading).to_lowercase().replace([' ', '-'], "_");
    if let Some(index) = differentiated_parameter(&word, problem) {
        return Some(Column::Gradient(index));
    }
    if let Some(cell) = problem.network().and_then(|network| unit_cell_named(&word, network)) {
        return Some(Column::Unit(cell));
    }
    let has_one_parameter = problem.size() == 1;
    match word.as_str() {
        "theta" if has_one_parameter => Some(Column::Theta(0)),
        "lr" => Some(Column::Rate),
        word if STEP_NAMES.contains(&word) => Some(Column::Step),
        word if GRADIENT_NAMES.contains(&word) && has_one_parameter => Some(Column::Gradient(0)),
        word if IGNORED_NAMES.contains(&word) => Some(IGNORED),
        word if LOSS_NAMES.contains(&word) || word == problem.symbol().to_lowercase() => Some(Column::Loss),
        _ => None,
    }
}

/// Letter case matters only where it tells two parameters apart.
fn parameter_named(name: &str, problem: &Problem) -> Option<usize> {
    if let Some(index) = problem.names.iter().position(|known| names::same(known, name)) {
        return Some(index);
    }
    let folded = text::folded(name);
    problem.names.iter().position(|known| names::same(&text::folded(known), &folded))
}

/// `z1_2`, `a1_2` or `delta1_2`.
fn unit_cell_named(word: &str, network: &Network) -> Option<UnitCell> {
    const LETTERS: [(&str, Quantity); 4] =
        [("z", Quantity::Sum), ("a", Quantity::Output), ("delta", Quantity::Delta), ("d", Quantity::Delta)];
    let (letters, numbers) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let (_, quantity) = *LETTERS.iter().find(|(known, _)| *known == letters.trim_end_matches('_'))?;
    let unit = network.units().find(|unit| unit.name("") == numbers)?;
    // The last layer's output is its sum.
    let is_last = unit.layer == network.hidden_layers().len();
    Some(UnitCell {
        quantity: if is_last && quantity == Quantity::Output { Quantity::Sum } else { quantity },
        unit,
    })
}

/// The w of `grad_w` or of `dl/dw`.
fn differentiated_parameter(word: &str, problem: &Problem) -> Option<usize> {
    let leibniz = format!("d{}/d", problem.symbol().to_lowercase());
    let mut prefixes = GRADIENT_PREFIXES.iter().copied().chain([leibniz.as_str()]);
    prefixes.find_map(|prefix| parameter_named(word.strip_prefix(prefix)?, problem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::testing::scene;

    fn column(heading: &str, function: &str) -> Option<Column> {
        column_named(heading, scene(&format!("function={function}")).problem_of(0))
    }

    #[test]
    fn accents_and_letter_case_do_not_matter() {
        assert_eq!(column("Iteración", "x^2"), Some(Column::Step));
        assert_eq!(column("X(t)", "x^2"), Some(Column::Theta(0)));
    }

    #[test]
    fn a_parameter_wins_over_a_word() {
        assert_eq!(column("t", "t^2"), Some(Column::Theta(0)));
    }

    #[test]
    fn a_gradient_must_name_its_parameter_if_there_are_several() {
        assert_eq!(column("slope", "x^2"), Some(Column::Gradient(0)));
        assert_eq!(column("slope", "x^2+y^2"), None);
        assert_eq!(column("∂f/∂y", "x^2+y^2"), Some(Column::Gradient(1)));
    }
}
