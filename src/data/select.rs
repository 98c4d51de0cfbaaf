//! Selects a data set from a table. All who make the same choice share one copy.

use super::columns::{self, Choice, ChosenColumns};
use super::variable::Variable;
use super::{Dataset, DecimalMark, Holdout, Table, TargetKind, notes, prepare};
use crate::message::{Message, Result};
use crate::sync::locked;
use std::sync::{Arc, Mutex, Weak};

/// The data, and the notes on what was used.
pub fn select(table: &Table, choice: &Choice) -> Result<(Arc<Dataset>, Vec<Message>)> {
    let mut columns = columns::choose(table, choice)?;
    let mut constants = Vec::new();
    if choice.standardize && !choice.decides_features() {
        constants = remove_constant_features(table, &mut columns);
    }
    let key = SelectionKey::new(&columns, choice);
    let data = table.selections.get_or_insert(key, || prepare::to_dataset(table, choice, &columns))?;
    let notes = notes::about_selection(table, &columns, &constants, &data);
    Ok((data, notes))
}

/// Removes and returns the features that cannot be standardized, unless none would be left.
fn remove_constant_features(table: &Table, columns: &mut ChosenColumns) -> Vec<usize> {
    let (constant, varying): (Vec<usize>, Vec<usize>) =
        columns.inputs().into_iter().partition(|column| table.is_constant(*column));
    if varying.is_empty() {
        return Vec::new();
    }
    columns.features = varying.into_iter().map(Variable::Column).collect();
    constant
}

/// All that decides the numbers that are copied from a table.
#[derive(Debug, PartialEq)]
struct SelectionKey {
    columns: ChosenColumns,
    decimal: Option<DecimalMark>,
    targets: TargetKind,
    degree: Option<u64>,
    holdout: Option<Holdout>,
    positive: Option<String>,
    standardize: bool,
}

impl SelectionKey {
    fn new(columns: &ChosenColumns, choice: &Choice) -> Self {
        Self {
            columns: columns.clone(),
            decimal: choice.decimal,
            targets: choice.targets,
            degree: choice.degree,
            holdout: choice.holdout,
            positive: choice.positive.map(str::to_owned),
            standardize: choice.standardize,
        }
    }
}

/// The data sets that were copied from one table and are still in use.
#[derive(Debug, Default)]
pub struct SelectionCache {
    entries: Mutex<Vec<CachedSelection>>,
}

#[derive(Debug)]
struct CachedSelection {
    key: SelectionKey,
    data: Weak<Dataset>,
}

impl SelectionCache {
    fn get_or_insert(
        &self,
        key: SelectionKey,
        copy: impl FnOnce() -> Result<Dataset>,
    ) -> Result<Arc<Dataset>> {
        // Held while copying, so that a class that asks all at once makes one copy.
        let mut entries = locked(&self.entries);
        entries.retain(|entry| entry.data.strong_count() > 0);
        let cached = entries.iter().find(|entry| entry.key == key);
        if let Some(data) = cached.and_then(|entry| entry.data.upgrade()) {
            return Ok(data);
        }
        let data = Arc::new(copy()?);
        entries.push(CachedSelection { key, data: Arc::downgrade(&data) });
        Ok(data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::TargetKind;

    const TEXT: &str = "a,b,c\n1,5,2\n3,5,7\n";

    fn selected(table: &Table, choice: &Choice) -> Arc<Dataset> {
        let (data, _) = select(table, choice).unwrap();
        data
    }

    #[test]
    fn choices_that_come_to_the_same_columns_share_one_copy() {
        let table = Table::of(TEXT);
        let by_default = selected(&table, &Choice::default());
        let by_name = selected(&table, &Choice { target: Some("c"), ..Choice::default() });
        assert!(Arc::ptr_eq(&by_default, &by_name));
    }

    #[test]
    fn each_setting_that_decides_the_numbers_gets_its_own_copy() {
        let table = Table::of(TEXT);
        let base = Choice { target: Some("c"), features: Some("a"), ..Choice::default() };
        let choices = [
            Choice { target: Some("b"), ..base },
            Choice { features: Some("b"), ..base },
            Choice { decimal: Some(DecimalMark::Comma), ..base },
            Choice { targets: TargetKind::TwoClasses, ..base },
            Choice { targets: TargetKind::TwoClasses, positive: Some("2"), ..base },
            Choice { standardize: true, ..base },
            Choice { degree: Some(2), ..base },
            Choice { targets: TargetKind::Classes, ..base },
            base,
        ];
        for data in choices.map(|choice| selected(&table, &choice)) {
            assert_eq!(Arc::strong_count(&data), 1);
        }
    }

    #[test]
    fn standardizing_leaves_out_a_constant_feature_unless_it_was_named() {
        let table = Table::of(TEXT);
        let choice = Choice { standardize: true, ..Choice::default() };
        assert_eq!(selected(&table, &choice).features, ["a"]);
        assert!(select(&table, &Choice { features: Some("a,b"), ..choice }).is_err());
    }
}
