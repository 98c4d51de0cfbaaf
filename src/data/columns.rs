//! Chooses the target and the features of a table.

use super::cell::CellKind;
use super::labels::Label;
use super::variable::Variable;
use super::{DecimalMark, Holdout, Table};
use crate::message::{Error, Message, Result, text};
use crate::msg;

/// A column with so many different labels names its rows rather than classifying them.
const MIN_ROW_NAMES: usize = 100;

/// A column with more labels is taken for the classes only if it is named.
const MAX_DEFAULT_CLASSES: usize = 20;

/// What a loss takes its targets for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TargetKind {
    #[default]
    Number,
    /// −1 and +1.
    TwoClasses,
    /// 0, 1, 2, … in the labels' sorted order.
    Classes,
}

/// What the settings say about the columns.
#[derive(Clone, Debug, Default)]
pub struct Choice<'a> {
    pub target: Option<&'a str>,
    pub features: Option<&'a str>,
    pub ignore: Option<&'a str>,
    /// The names in a model's formula; those that are columns become the features.
    pub model_names: Option<&'a [String]>,
    pub decimal: Option<DecimalMark>,
    pub targets: TargetKind,
    /// The label of the class that is +1.
    pub positive: Option<&'a str>,
    pub standardize: bool,
    /// With none, the features are not multiplied.
    pub degree: Option<u64>,
    pub holdout: Option<Holdout>,
}

impl Choice<'_> {
    /// Whether the features are listed, or follow from a model's formula.
    pub(super) fn decides_features(&self) -> bool {
        self.features.is_some() || self.model_names.is_some()
    }
}

/// What a model is fitted to.
#[derive(Clone, Debug, PartialEq)]
pub struct ChosenColumns {
    pub target: Variable,
    pub features: Vec<Variable>,
}

impl ChosenColumns {
    /// Every column that is read, some perhaps more than once.
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.features.iter().chain([&self.target]).flat_map(Variable::columns).copied()
    }

    /// The columns that the features are made from: as they were listed, or else in the table's order.
    pub fn inputs(&self) -> Vec<usize> {
        let mut inputs: Vec<usize> = self.features.iter().flat_map(Variable::columns).copied().collect();
        if self.features.iter().any(|feature| feature.column().is_none()) {
            inputs.sort_unstable();
            inputs.dedup();
        }
        inputs
    }

    fn contains(&self, column: usize) -> bool {
        self.all().any(|used| used == column)
    }
}

pub fn choose(table: &Table, choice: &Choice) -> Result<ChosenColumns> {
    ColumnChooser::new(table, choice, ColumnDefaults::Current)?.choose()
}

/// The target and the features that 0.1.0 chose, by position from 1, if the choice is now another.
pub fn released_columns(table: &Table, choice: &Choice) -> Option<(usize, Vec<usize>)> {
    let released = ColumnChooser::new(table, choice, ColumnDefaults::FirstRelease).ok()?.choose().ok()?;
    if choose(table, choice).is_ok_and(|current| current == released) {
        return None;
    }
    let features = released.inputs().iter().map(|column| column + 1).collect();
    Some((released.target.column()? + 1, features))
}

/// Which defaults decide what the settings leave open.
#[derive(Clone, Copy, PartialEq)]
enum ColumnDefaults {
    Current,
    /// Those of 0.1.0, which took no hint from a column's name.
    FirstRelease,
}

impl ColumnDefaults {
    fn leave_out(self, table: &Table, column: usize) -> bool {
        match self {
            Self::Current => table.is_identifier(column),
            Self::FirstRelease => table.file.as_ref().is_some_and(|file| file.former_dates.contains(&column)),
        }
    }
}

/// Applies the settings, and then the defaults, to one table.
struct ColumnChooser<'a> {
    table: &'a Table,
    choice: &'a Choice<'a>,
    defaults: ColumnDefaults,
    /// The columns that the `ignore` setting names.
    ignored: Vec<usize>,
    /// For each column, whether the defaults pass over it.
    is_left_out: Vec<bool>,
}

impl<'a> ColumnChooser<'a> {
    fn new(table: &'a Table, choice: &'a Choice, defaults: ColumnDefaults) -> Result<Self> {
        let ignored = match choice.ignore {
            Some(list) => table.columns(list).map_err(|error| error.within("ignore"))?,
            None => Vec::new(),
        };
        let is_left_out = (0..table.width())
            .map(|column| {
                table.is_auxiliary[column] || ignored.contains(&column) || defaults.leave_out(table, column)
            })
            .collect();
        Ok(Self { table, choice, defaults, ignored, is_left_out })
    }

    fn choose(&self) -> Result<ChosenColumns> {
        let listed = match self.choice.features {
            Some(list) => Some(self.listed_features(list).map_err(|error| error.within("features"))?),
            None => None,
        };
        let target = match self.choice.target {
            Some(name) => self.table.variable(name).map_err(|error| error.within("target"))?,
            None => Variable::Column(self.default_target(listed.as_deref().unwrap_or_default())?),
        };
        let features = listed.unwrap_or_else(|| self.default_features(&target));
        let columns = ChosenColumns { target, features };
        self.refuse_unusable_features(&columns)?;
        self.refuse_ignored(&columns)?;
        if self.defaults == ColumnDefaults::Current {
            self.refuse_uncomputed(&columns)?;
        }
        Ok(columns)
    }

    fn listed_features(&self, list: &str) -> Result<Vec<Variable>> {
        let features = self.table.variables(list)?;
        for (at, feature) in features.iter().enumerate() {
            if features[..at].contains(feature) {
                return Err(msg!("data-feature-twice", column = feature.name(self.table)).into());
            }
        }
        Ok(features)
    }

    fn default_features(&self, target: &Variable) -> Vec<Variable> {
        let is_feature = |column: &usize| {
            if self.choice.model_names.is_some() {
                return self.is_in_model(*column);
            }
            !target.columns().contains(column) && self.is_usable_numeric(*column)
        };
        (0..self.table.width()).filter(is_feature).map(Variable::Column).collect()
    }

    fn is_in_model(&self, column: usize) -> bool {
        self.choice.model_names.is_some_and(|names| names.contains(&self.table.names[column]))
    }

    fn is_usable_numeric(&self, column: usize) -> bool {
        !self.is_left_out[column] && self.table.is_numeric(column)
    }

    /// A column whose name says that it is the target; failing that, the last that can be one.
    fn default_target(&self, features: &[Variable]) -> Result<usize> {
        let table = self.table;
        let last = table.width() - 1;
        if table.file.is_none() && !self.is_left_out[last] {
            return Ok(last);
        }
        let is_feature = |column: usize| {
            features.iter().any(|feature| feature.columns().contains(&column)) || self.is_in_model(column)
        };
        let candidates: Vec<usize> = (0..table.width())
            .filter(|column| !self.is_left_out[*column] && !table.is_blank(*column) && !is_feature(*column))
            .collect();
        if self.defaults == ColumnDefaults::Current
            && let Some(column) = self.target_by_name(&candidates)
        {
            return Ok(column);
        }
        let last_suitable = candidates
            .iter()
            .rfind(|column| self.suits_as_target(**column) || self.has_mistyped_class(**column));
        match last_suitable.or(candidates.last()) {
            Some(column) => Ok(*column),
            None => {
                Err(self
                    .likeliest_cause(msg!("data-no-target", columns = Message::list(&table.names)).into()))
            }
        }
    }

    /// A column called `target` or `label`, or a `y` that comes before all other numbers.
    fn target_by_name(&self, candidates: &[usize]) -> Option<usize> {
        let table = self.table;
        let called = |name: &str| {
            candidates.iter().copied().rfind(|column| text::folded(&table.names[*column]) == name)
        };
        if let Some(column) = called("target") {
            return Some(column);
        }
        if let Some(column) = called("label")
            && (table.is_numeric(column) || self.suits_as_target(column) || !self.names_the_rows(column))
        {
            return Some(column);
        }
        let y = called("y")?;
        let first_numeric = (0..table.width()).find(|column| self.is_usable_numeric(*column));
        (first_numeric == Some(y) && self.suits_as_target(y)).then_some(y)
    }

    fn suits_as_target(&self, column: usize) -> bool {
        let table = self.table;
        match (self.choice.targets, self.choice.positive) {
            (TargetKind::Number, _) => table.is_numeric(column),
            (TargetKind::TwoClasses, Some(label)) => table.has_label(column, &Label::parse(label)),
            (TargetKind::TwoClasses, None) => table.count_labels(column, 3) == 2,
            (TargetKind::Classes, _) => {
                let labels = table.count_labels(column, MAX_DEFAULT_CLASSES + 1);
                let has_fractions = table.cells(column).any(|cell| cell.value.fract() != 0.0);
                (2..=MAX_DEFAULT_CLASSES).contains(&labels) && !has_fractions
            }
        }
    }

    /// A typo makes a third label. Moving on to another column would hide it.
    fn has_mistyped_class(&self, column: usize) -> bool {
        self.choice.targets != TargetKind::Number
            && self.table.is_numeric(column)
            && self.table.count(column, CellKind::Text) > 0
    }

    /// Whether a column is different in every row, or in very many.
    fn names_the_rows(&self, column: usize) -> bool {
        self.table.count_labels(column, MIN_ROW_NAMES) >= self.table.len().min(MIN_ROW_NAMES)
    }

    fn refuse_unusable_features(&self, columns: &ChosenColumns) -> Result<()> {
        let ChosenColumns { target, features } = columns;
        let names = &self.table.names;
        let inputs = columns.inputs();
        // A target such as y/x may share a column with the features, but one such as log(y) would be given away.
        if let [only] = target.columns()
            && inputs.contains(only)
        {
            return Err(msg!("data-target-as-feature", column = &names[*only]).into());
        }
        if self.choice.model_names.is_some() && !inputs.iter().any(|column| self.is_in_model(*column)) {
            let others: Vec<usize> =
                (0..names.len()).filter(|column| !target.columns().contains(column)).collect();
            let error = Error::from(msg!("model-no-feature", columns = self.table.list_names(&others)));
            return Err(self.likeliest_cause(error.within("model")));
        }
        if features.is_empty() {
            let message =
                msg!("data-no-features", target = target.name(self.table), columns = Message::list(names));
            return Err(self.likeliest_cause(Error::from(message).hint(msg!("data-no-features-hint"))));
        }
        Ok(())
    }

    fn refuse_ignored(&self, columns: &ChosenColumns) -> Result<()> {
        match self.ignored.iter().find(|column| columns.contains(**column)) {
            Some(column) => Err(msg!("data-ignored-and-used", column = &self.table.names[*column]).into()),
            None => Ok(()),
        }
    }

    /// A column of formulas with no values looks empty, and the defaults would pass over it.
    fn refuse_uncomputed(&self, columns: &ChosenColumns) -> Result<()> {
        let uses_defaults = self.choice.target.is_none() || !self.choice.decides_features();
        for formula in self.table.uncomputed_formulas() {
            let could_have_been_chosen = uses_defaults && !self.ignored.contains(&formula.column);
            if columns.contains(formula.column) || could_have_been_chosen {
                return Err(formula.error());
            }
        }
        Ok(())
    }

    /// An error about formulas without values, if there are any; or else `error`, with hints.
    fn likeliest_cause(&self, error: Error) -> Error {
        match self.table.uncomputed_formulas().first() {
            Some(formula) => formula.error(),
            None => self.table.add_part_hints(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(text: &str, choice: &Choice) -> ChosenColumns {
        choose(&Table::of(text), choice).unwrap()
    }

    #[test]
    fn the_target_is_the_last_numeric_column_and_the_features_are_the_others() {
        let columns = chosen("id,a,b,who\n1,2,3,Ana\n2,5,7,Bo\n", &Choice::default());
        assert_eq!(
            columns,
            ChosenColumns { target: Variable::Column(2), features: vec![Variable::Column(1)] }
        );
    }

    #[test]
    fn a_classifier_takes_the_last_column_with_two_labels() {
        let choice = Choice { targets: TargetKind::TwoClasses, ..Choice::default() };
        assert_eq!(chosen("a,passed,b\n1,yes,2\n3,no,4\n5,no,7\n", &choice).target, Variable::Column(1));
    }

    #[test]
    fn y_is_the_target_by_name_only_before_all_other_numbers() {
        assert_eq!(chosen("y,a,b\n1,2,3\n", &Choice::default()).target, Variable::Column(0));
        assert_eq!(chosen("x,y,z\n1,2,3\n", &Choice::default()).target, Variable::Column(2));
    }

    #[test]
    fn a_label_that_names_the_rows_is_not_the_target() {
        assert_eq!(chosen("label,a,b\nAna,1,2\nBo,3,5\n", &Choice::default()).target, Variable::Column(2));
    }

    #[test]
    fn the_first_release_took_no_hint_from_names() {
        let choice = Choice::default();
        assert_eq!(released_columns(&Table::of("target,a\n1,2\n"), &choice), Some((2, vec![1])));
        assert_eq!(released_columns(&Table::of("a,target\n1,2\n"), &choice), None);
    }

    #[test]
    fn a_column_cannot_be_both_ignored_and_used() {
        let choice = Choice { features: Some("a"), ignore: Some("a"), ..Choice::default() };
        let error = msg!("data-ignored-and-used", column = "a");
        assert_eq!(choose(&Table::of("a,b\n1,2\n"), &choice), Err(error.into()));
    }
}
