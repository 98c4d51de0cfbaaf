//! Copies the chosen columns of a table into a data set.

use super::block::{Block, BlockRow};
use super::cell::CellKind;
use super::columns::{Choice, ChosenColumns};
use super::labels::{Label, LabelMatcher};
use super::numbers::Numbers;
use super::{Dataset, DecimalMark, Table};
use crate::message::{Error, Result};
use crate::msg;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

/// Rows that lack a cell in any of the columns are skipped.
pub fn to_dataset(table: &Table, choice: &Choice, columns: &ChosenColumns) -> Result<Dataset> {
    let mut features = Vec::with_capacity(columns.features.len());
    for column in &columns.features {
        refuse_text(table, *column, columns)?;
        features.push(NumberColumn::new(table, *column, choice.decimal)?);
    }
    let mut data = if choice.classify {
        with_classes(table, choice, columns, &features)?
    } else {
        let target = numeric_target(table, choice, columns)?;
        copy_rows(table, columns, &features, &TargetEncoding::Number(target))?
    };
    if choice.standardize {
        data.standardize()
            .map_err(|name| Error::from(msg!("data-constant", column = name)).within("standardize"))?;
    }
    Ok(data)
}

fn with_classes(
    table: &Table,
    choice: &Choice,
    columns: &ChosenColumns,
    features: &[NumberColumn],
) -> Result<Dataset> {
    let column = columns.target;
    // Among numbers, a third label may be a typo, which is reported as one.
    if table.is_numeric(column) && table.count_labels(column, 3) > 2 {
        numeric_target(table, choice, columns)?;
    }
    let classes = table.classes(column, choice.positive)?;
    let target = TargetEncoding::Class { column, positive: &classes.positive };
    let mut data = copy_rows(table, columns, features, &target)?;
    data.classes = Some([classes.negative_name, classes.positive_name]);
    Ok(data)
}

fn numeric_target(table: &Table, choice: &Choice, columns: &ChosenColumns) -> Result<NumberColumn> {
    refuse_text(table, columns.target, columns)?;
    NumberColumn::new(table, columns.target, choice.decimal)
}

/// An error, with a way on, if there is any text in a column that must be numbers.
fn refuse_text(table: &Table, column: usize, columns: &ChosenColumns) -> Result<()> {
    let Err(error) = table.refuse_cells(column, CellKind::Text, |_| msg!("data-not-a-number")) else {
        return Ok(());
    };
    let hint = if column == columns.target && !table.is_numeric(column) {
        msg!("data-labels-hint")
    } else if table.file.is_some() {
        let quoted = shlex::try_quote(&table.names[column]).unwrap_or_default();
        msg!("data-ignore-hint", column = quoted.as_ref())
    } else {
        return Err(error);
    };
    Err(table.add_part_hints(error.hint(hint)))
}

/// A column of numbers whose decimal mark is settled.
#[derive(Clone, Copy)]
struct NumberColumn {
    column: usize,
    /// The kind of cell that was read as a decimal, but counts thousands.
    thousands_kind: CellKind,
}

impl NumberColumn {
    fn new(table: &Table, column: usize, given: Option<DecimalMark>) -> Result<Self> {
        let mark = table.decimal_mark(column, given)?;
        Ok(Self { column, thousands_kind: mark.thousands_kind() })
    }

    #[inline(always)]
    fn read(self, row: BlockRow) -> f64 {
        let value = row.values[self.column];
        if row.kinds[self.column] == self.thousands_kind { (1000.0 * value).round() } else { value }
    }
}

/// How a cell of the target becomes a number.
enum TargetEncoding<'a> {
    Number(NumberColumn),
    /// +1 for one label, and −1 for any other.
    Class {
        column: usize,
        positive: &'a Label,
    },
}

fn copy_rows(
    table: &Table,
    columns: &ChosenColumns,
    features: &[NumberColumn],
    target: &TargetEncoding,
) -> Result<Dataset> {
    let rows_by_block: Vec<Vec<u32>> =
        table.blocks.iter().map(|block| complete_rows(block, columns)).collect();
    let row_count: usize = rows_by_block.iter().map(Vec::len).sum();
    if row_count == 0 {
        return Err(msg!("data-no-complete-rows").into());
    }
    let mut x = Numbers::zeros(row_count * features.len())?;
    let mut y = Numbers::zeros(row_count)?;

    let mut copies = Vec::with_capacity(table.blocks.len());
    let mut x_left = &mut *x;
    let mut y_left = &mut *y;
    for (block, rows) in table.blocks.iter().zip(&rows_by_block) {
        let (x, x_rest) = x_left.split_at_mut(rows.len() * features.len());
        let (y, y_rest) = y_left.split_at_mut(rows.len());
        copies.push(BlockCopy { block, rows, x, y });
        x_left = x_rest;
        y_left = y_rest;
    }
    run_all(copies, features, target);

    let names = columns.features.iter().map(|column| table.names[*column].clone()).collect();
    let mut data = Dataset::new(x, y, names, table.names[columns.target].clone());
    data.skipped = table.len() - row_count;
    Ok(data)
}

/// The rows of a block that have a cell in every chosen column.
fn complete_rows(block: &Block, columns: &ChosenColumns) -> Vec<u32> {
    let chosen = columns.features.iter().copied().chain([columns.target]);
    let with_gaps: Vec<usize> = chosen.filter(|column| block.count(*column, CellKind::Missing) > 0).collect();
    let is_complete =
        |row: &usize| with_gaps.iter().all(|column| block.kind(*row, *column) != CellKind::Missing);
    (0..block.len()).filter(is_complete).map(|row| row as u32).collect()
}

fn run_all(copies: Vec<BlockCopy>, features: &[NumberColumn], target: &TargetEncoding) {
    // Starting the threads would be most of a small problem's time.
    if copies.len() > 1 {
        copies.into_par_iter().for_each(|copy| copy.run(features, target));
    } else {
        for copy in copies {
            copy.run(features, target);
        }
    }
}

/// The complete rows of one block, and the part of the data set that they fill.
struct BlockCopy<'a> {
    block: &'a Block,
    rows: &'a [u32],
    x: &'a mut [f64],
    y: &'a mut [f64],
}

impl BlockCopy<'_> {
    fn run(self, features: &[NumberColumn], target: &TargetEncoding) {
        match *target {
            TargetEncoding::Number(column) => self.fill(features, |row| column.read(row)),
            TargetEncoding::Class { column, positive } => {
                let matcher = LabelMatcher::new(positive, self.block);
                self.fill(features, |row| {
                    if matcher.matches(row.kinds[column], row.values[column]) { 1.0 } else { -1.0 }
                });
            }
        }
    }

    fn fill(self, features: &[NumberColumn], read_target: impl Fn(BlockRow) -> f64) {
        let destinations = self.x.chunks_exact_mut(features.len()).zip(self.y);
        for (row, (x, y)) in self.rows.iter().zip(destinations) {
            let row = self.block.row(*row as usize);
            for (x, feature) in x.iter_mut().zip(features) {
                *x = feature.read(row);
            }
            *y = read_target(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first column as the feature, and the second as the target.
    fn copied(text: &str, choice: &Choice) -> Result<Dataset> {
        to_dataset(&Table::of(text), choice, &ChosenColumns { target: 1, features: vec![0] })
    }

    #[test]
    fn a_row_is_skipped_only_for_a_gap_in_a_chosen_column() {
        let data = copied("x,y,z\n1,2,NA\nNA,4,1\n5,6,1\n", &Choice::default()).unwrap();
        assert_eq!(data.rows().x, [1.0, 5.0]);
        assert_eq!(data.rows().y, [2.0, 6.0]);
        assert_eq!(data.skipped, 1);
    }

    #[test]
    fn a_dot_counts_thousands_among_decimal_commas() {
        let data = copied("x;y\n1.250;1\n2,5;2\n", &Choice::default()).unwrap();
        assert_eq!(data.rows().x, [1250.0, 2.5]);
    }

    #[test]
    fn classes_become_plus_and_minus_one() {
        let choice = Choice { classify: true, ..Choice::default() };
        let data = copied("x,y\n1,yes\n2,no\n4,YES\n", &choice).unwrap();
        assert_eq!(data.rows().y, [1.0, -1.0, 1.0]);
        assert_eq!(data.classes.unwrap(), ["no", "yes"]);
    }

    #[test]
    fn a_table_without_a_complete_row_is_refused() {
        let error = copied("x,y\n1,NA\nNA,2\n", &Choice::default()).err();
        assert_eq!(error, Some(msg!("data-no-complete-rows").into()));
    }
}
