//! What `features` and `target` name: a column, or a formula of columns.

use super::{Table, split_outside_brackets};
use crate::formula::{Formula, Tape};
use crate::message::{Error, Result};
use crate::msg;
use std::sync::Arc;

/// Without one of these, a word that is no column is a mistyped name, and no formula.
const OPERATORS: &str = "+-−*·×/^()|√²³ ";

#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    /// By position from 0.
    Column(usize),
    Formula(ColumnFormula),
}

#[derive(Clone, Debug)]
pub struct ColumnFormula {
    pub text: String,
    /// The inputs of `tape`. There is at least one.
    pub columns: Vec<usize>,
    pub tape: Arc<Tape>,
}

impl PartialEq for ColumnFormula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Variable {
    /// The columns that it reads.
    pub fn columns(&self) -> &[usize] {
        match self {
            Self::Column(column) => std::slice::from_ref(column),
            Self::Formula(formula) => &formula.columns,
        }
    }

    /// None for a formula.
    pub fn column(&self) -> Option<usize> {
        if let Self::Column(column) = self { Some(*column) } else { None }
    }

    pub fn name<'a>(&'a self, table: &'a Table) -> &'a str {
        match self {
            Self::Column(column) => &table.names[*column],
            Self::Formula(formula) => &formula.text,
        }
    }
}

impl Table {
    /// A column's name or position wins over any reading as a formula.
    pub(super) fn variable(&self, text: &str) -> Result<Variable> {
        let no_such_column = match self.column(text) {
            Ok(column) => return Ok(Variable::Column(column)),
            Err(error) => error,
        };
        if !text.trim().contains(|c| OPERATORS.contains(c)) {
            return Err(no_such_column);
        }
        let mentions_a_column = self.names.iter().any(|name| text.contains(name.as_str()));
        match self.formula_of_columns(text) {
            Ok(formula) => Ok(Variable::Formula(formula)),
            Err(error) if mentions_a_column => Err(error),
            Err(_) => Err(no_such_column),
        }
    }

    /// Those in a list such as `a, b, a*b`.
    pub(super) fn variables(&self, list: &str) -> Result<Vec<Variable>> {
        if let Ok(columns) = self.columns(list) {
            return Ok(columns.into_iter().map(Variable::Column).collect());
        }
        split_outside_brackets(list, &[',', ';']).into_iter().map(|text| self.variable(text)).collect()
    }

    fn formula_of_columns(&self, text: &str) -> Result<ColumnFormula> {
        let formula = Formula::parse(text, &self.names)?;
        let columns: Vec<usize> =
            formula.names.iter().map(|name| self.column(name)).collect::<Result<_>>()?;
        if columns.is_empty() {
            return Err(Error::from(msg!("data-formula-constant", formula = text)));
        }
        Ok(ColumnFormula { text: formula.to_string(), columns, tape: Arc::new(formula.compile()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;

    fn table() -> Table {
        Table::of("age,a-b,a,b,cost\n1,2,3,4,5\n6,7,8,9,10\n")
    }

    #[test]
    fn a_list_may_mix_columns_and_formulas_with_commas_of_their_own() {
        let variables = table().variables("age, max(a, b), 3").unwrap();
        let columns: Vec<&[usize]> = variables.iter().map(Variable::columns).collect();
        assert_eq!(columns, [&[0][..], &[2, 3], &[2]]);
    }

    #[test]
    fn a_name_that_looks_like_a_formula_is_still_its_column() {
        assert_eq!(table().variable("a-b").unwrap(), Variable::Column(1));
    }

    #[test]
    fn a_mistyped_name_is_reported_as_one() {
        for text in ["agee", "age*z"] {
            let sentence = table().variable(text).unwrap_err().sentence(Lang::En);
            assert!(sentence.contains("there is no column"), "{sentence}");
        }
    }
}
