//! Chooses the target and the features of a table.

use super::cell::CellKind;
use super::labels::Label;
use super::{DecimalMark, Table};
use crate::message::{Error, Message, Result, text};
use crate::msg;

/// What the settings say about the columns.
#[derive(Clone, Debug, Default, Hash)]
pub struct Choice<'a> {
    pub target: Option<&'a str>,
    pub features: Option<&'a str>,
    pub ignore: Option<&'a str>,
    /// The names in a model's formula; those that are columns become the features.
    pub model_names: Option<&'a [String]>,
    pub decimal: Option<DecimalMark>,
    pub classify: bool,
    pub positive: Option<&'a str>,
    pub standardize: bool,
}

#[derive(Debug, PartialEq)]
pub struct ChosenColumns {
    pub target: usize,
    pub features: Vec<usize>,
}

/// Which defaults decide what the settings leave open.
#[derive(Clone, Copy, PartialEq)]
enum Defaults {
    Present,
    /// Those of 0.1.0, which took no hint from a column's name.
    Released,
}

struct Chooser<'a> {
    table: &'a Table,
    choice: &'a Choice<'a>,
    defaults: Defaults,
    /// For each column, whether only the settings can bring it in.
    left_out: Vec<bool>,
    ignored: Vec<usize>,
}

pub fn choose(table: &Table, choice: &Choice) -> Result<ChosenColumns> {
    Chooser::new(table, choice, Defaults::Present)?.choose()
}

/// The target and the features that 0.1.0 chose, by position from 1, if the choice is now another.
pub fn released_columns(table: &Table, choice: &Choice) -> Option<(usize, Vec<usize>)> {
    let released = Chooser::new(table, choice, Defaults::Released).ok()?.choose().ok()?;
    let differs = choose(table, choice).ok().is_none_or(|present| present != released);
    differs.then(|| (released.target + 1, released.features.iter().map(|column| column + 1).collect()))
}

impl<'a> Chooser<'a> {
    fn new(table: &'a Table, choice: &'a Choice, defaults: Defaults) -> Result<Self> {
        let ignored = choice
            .ignore
            .map(|list| table.columns(list))
            .transpose()
            .map_err(|error| error.within("ignore"))?;
        let ignored = ignored.unwrap_or_default();
        let is_left_out = |column: usize| {
            let by_default = match defaults {
                Defaults::Present => table.is_identifier(column),
                Defaults::Released => {
                    table.file.as_ref().is_some_and(|form| form.former_dates.contains(&column))
                }
            };
            table.is_auxiliary[column] || ignored.contains(&column) || by_default
        };
        Ok(Self {
            table,
            choice,
            defaults,
            left_out: (0..table.names.len()).map(is_left_out).collect(),
            ignored,
        })
    }

    fn choose(&self) -> Result<ChosenColumns> {
        let Self { table, choice, .. } = self;
        let named = choice
            .features
            .map(|list| self.named_features(list))
            .transpose()
            .map_err(|error| error.within("features"))?;
        let target = match choice.target {
            Some(name) => table.column(name).map_err(|error| error.within("target"))?,
            None => self.default_target(named.as_deref().unwrap_or_default())?,
        };
        let columns = ChosenColumns { target, features: self.features(named, target)? };
        if let Some(column) =
            self.ignored.iter().find(|column| **column == target || columns.features.contains(column))
        {
            return Err(msg!("data-ignored-and-used", column = &table.names[*column]).into());
        }
        self.refuse_uncomputed(&columns)?;
        Ok(columns)
    }

    /// A column of formulas with no values looks empty, and the defaults would pass over it.
    fn refuse_uncomputed(&self, columns: &ChosenColumns) -> Result<()> {
        let choice = self.choice;
        let is_spelt_out =
            choice.target.is_some() && (choice.features.is_some() || choice.model_names.is_some());
        let matters = |column: usize| {
            column == columns.target
                || columns.features.contains(&column)
                || !is_spelt_out && !self.ignored.contains(&column)
        };
        let uncomputed = self.table.file.iter().flat_map(|form| &form.uncomputed_formulas);
        match uncomputed.into_iter().find(|formula| matters(formula.column)) {
            Some(formula) if self.defaults == Defaults::Present => Err(formula.error()),
            _ => Ok(()),
        }
    }

    fn named_features(&self, list: &str) -> Result<Vec<usize>> {
        let columns = self.table.columns(list)?;
        match columns.iter().enumerate().find(|(at, column)| columns[..*at].contains(column)) {
            Some((_, twice)) => Err(msg!("data-feature-twice", column = &self.table.names[*twice]).into()),
            None => Ok(columns),
        }
    }

    fn is_in_model(&self, column: usize) -> bool {
        self.choice.model_names.is_some_and(|names| names.contains(&self.table.names[column]))
    }

    fn default_target(&self, features: &[usize]) -> Result<usize> {
        let Self { table, choice, .. } = self;
        let is_free = |column: &usize| {
            !(self.left_out[*column]
                || table.is_blank(*column)
                || features.contains(column)
                || self.is_in_model(*column))
        };
        let last = table.names.len() - 1;
        if table.file.is_none() && !self.left_out[last] {
            return Ok(last);
        }
        let candidates: Vec<usize> = (0..table.names.len()).rev().filter(is_free).collect();
        let serves = |column: usize| match choice.positive {
            _ if !choice.classify => table.is_numeric(column),
            Some(label) => table.has_label(column, &Label::typed(label)),
            None => table.labels(column, 3).len() == 2,
        };
        // A typo makes a third label. Moving on to another column would hide it.
        let is_mistyped = |column: usize| {
            choice.classify && table.is_numeric(column) && table.count(column, CellKind::Text) > 0
        };
        let by_place = || {
            candidates
                .iter()
                .find(|column| serves(**column) || is_mistyped(**column))
                .or(candidates.first())
                .copied()
        };
        let found = self.target_by_name(&candidates, serves).or_else(by_place);
        found
            .ok_or_else(|| self.refusal(msg!("data-no-target", columns = Message::list(&table.names)).into()))
    }

    /// A column called `target` or `label`, or a `y` that comes before all other numbers.
    fn target_by_name(&self, candidates: &[usize], serves: impl Fn(usize) -> bool) -> Option<usize> {
        let table = self.table;
        if self.defaults == Defaults::Released {
            return None;
        }
        let called = |name: &str| {
            candidates.iter().copied().find(|column| text::folded(&table.names[*column]) == name)
        };
        // A `label` that is different in every row only names the rows.
        let repeats = |column: usize| table.labels(column, 100).len() < table.len().min(100);
        let label = || {
            called("label").filter(|column| table.is_numeric(*column) || serves(*column) || repeats(*column))
        };
        let first_numeric =
            (0..table.names.len()).find(|column| !self.left_out[*column] && table.is_numeric(*column));
        let y = || called("y").filter(|column| Some(*column) == first_numeric && serves(*column));
        called("target").or_else(label).or_else(y)
    }

    fn features(&self, named: Option<Vec<usize>>, target: usize) -> Result<Vec<usize>> {
        let Self { table, choice, .. } = self;
        let is_usable = |column: &usize| match choice.model_names {
            Some(_) => self.is_in_model(*column),
            None => *column != target && !self.left_out[*column] && table.is_numeric(*column),
        };
        let features = named.unwrap_or_else(|| (0..table.names.len()).filter(is_usable).collect());
        if features.contains(&target) {
            Err(msg!("data-target-as-feature", column = &table.names[target]).into())
        } else if choice.model_names.is_some() && !features.iter().any(|column| self.is_in_model(*column)) {
            let others =
                (0..table.names.len()).filter(|column| *column != target).map(|column| &table.names[column]);
            Err(self.refusal(
                Error::from(msg!("model-no-feature", columns = Message::list(others))).within("model"),
            ))
        } else if features.is_empty() {
            let error = msg!(
                "data-no-features",
                target = &table.names[target],
                columns = Message::list(&table.names)
            );
            Err(self.refusal(Error::from(error).hint(msg!("data-no-features-hint"))))
        } else {
            Ok(features)
        }
    }

    /// `error`, or else its likelier cause: formulas without values, or a preamble.
    fn refusal(&self, error: Error) -> Error {
        match self.table.file.as_ref().and_then(|form| form.uncomputed_formulas.first()) {
            Some(formula) => formula.error(),
            None => self.table.add_part_hints(error),
        }
    }
}

impl Table {
    /// Whether a column's name ends in the word "id", and its values are distinct whole numbers.
    pub(super) fn is_identifier(&self, column: usize) -> bool {
        if !ends_in_the_word_id(&self.names[column]) || !self.is_numeric(column) {
            return false;
        }
        let mut values: Vec<f64> =
            self.cells(column).filter(|cell| cell.kind.is_number()).map(|cell| cell.value).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.iter().all(|value| value.fract() == 0.0)
            && values.is_sorted_by(|earlier, later| earlier < later)
    }

    pub(super) fn add_part_hints(&self, error: Error) -> Error {
        let error = if self.may_have_a_preamble() { error.also(msg!("data-skip-hint")) } else { error };
        match self.file.as_ref().and_then(|form| form.sheet.as_ref()) {
            Some(sheet) => error.also(msg!("data-sheet-hint", sheet = sheet)),
            None => error,
        }
    }
}

fn ends_in_the_word_id(name: &str) -> bool {
    let mut backwards = name.trim().chars().rev();
    match (backwards.next(), backwards.next(), backwards.next()) {
        (Some('d' | 'D'), Some('i' | 'I'), None) => true,
        (Some('d' | 'D'), Some('i' | 'I'), Some(before)) if !before.is_alphabetic() => true,
        (Some('d'), Some('I'), Some(_)) => true,
        (Some('D'), Some('I'), Some(before)) => before.is_lowercase(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn id_counts_only_as_a_word_of_its_own() {
        for name in ["User ID", "PassengerId", "user_id", "userID", "row.id", "Id"] {
            assert!(ends_in_the_word_id(name), "{name}");
        }
        for name in ["paid", "PAID", "Acid", "grid", "idle", "d"] {
            assert!(!ends_in_the_word_id(name), "{name}");
        }
    }
}
