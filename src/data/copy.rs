//! Copies the chosen columns of a table into a data set.

use super::block::{Block, BlockRow, Cell};
use super::cell::CellKind;
use super::columns::{Choice, ChosenColumns};
use super::expansion::{Expansion, Factor};
use super::labels::{Label, LabelMatcher, MAX_LABELS, NumberedLabels};
use super::numbers::Numbers;
use super::variable::{ColumnFormula, Variable};
use super::{Dataset, DecimalMark, Table, TargetKind};
use crate::message::{Message, Result};
use crate::msg;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

/// Reads the rows of a table that have a cell in every chosen column.
pub struct RowReader<'a> {
    table: &'a Table,
    choice: &'a Choice<'a>,
    columns: &'a ChosenColumns,
    rows_by_block: Vec<Vec<u32>>,
}

impl<'a> RowReader<'a> {
    pub fn new(table: &'a Table, choice: &'a Choice, columns: &'a ChosenColumns) -> Self {
        let rows_by_block = table.blocks.iter().map(|block| complete_rows(block, columns)).collect();
        Self { table, choice, columns, rows_by_block }
    }

    fn len(&self) -> usize {
        self.rows_by_block.iter().map(Vec::len).sum()
    }

    /// Whether `column` is a feature that is read as labels, and not as numbers.
    pub fn is_text_feature(&self, column: usize) -> bool {
        self.choice.model_names.is_none()
            && !self.table.is_numeric(column)
            && self.columns.features.contains(&Variable::Column(column))
    }

    /// The inputs and the target. The cells of a text feature are left for [`RowReader::labels`] to fill in.
    pub fn inputs_and_target(&self) -> Result<Dataset> {
        let mut inputs = Vec::new();
        for column in self.columns.inputs() {
            inputs.push(if self.is_text_feature(column) {
                NumberColumn::unread(column)
            } else {
                self.numbers(column)?
            });
        }
        let column = match &self.columns.target {
            Variable::Column(column) => *column,
            Variable::Formula(formula) => return self.with_formula_target(&inputs, formula),
        };
        if self.choice.targets == TargetKind::Number {
            return self.copy(&inputs, &TargetEncoding::Number(self.numbers(column)?));
        }
        // Among numbers, a further label may be a typo, which is reported as one.
        if self.table.is_numeric(column) && self.table.count_labels(column, 3) > 2 {
            self.numbers(column)?;
        }
        if self.choice.targets == TargetKind::Classes {
            let data = self.copy(&inputs, &TargetEncoding::Number(NumberColumn::unread(column)))?;
            return with_numbered_classes(data, NumberedLabels::of_cells(self.cells(column)));
        }
        let classes = self.table.classes(column, self.choice.positive)?;
        let mut data = self.copy(&inputs, &TargetEncoding::Class { column, positive: &classes.positive })?;
        data.classes = Some(vec![classes.negative_name, classes.positive_name]);
        Ok(data)
    }

    fn with_formula_target(&self, inputs: &[NumberColumn], formula: &ColumnFormula) -> Result<Dataset> {
        let arguments: Vec<NumberColumn> =
            formula.columns.iter().map(|column| self.numbers(*column)).collect::<Result<_>>()?;
        let unread = TargetEncoding::Number(NumberColumn::unread(formula.columns[0]));
        let mut data = self.copy(inputs, &unread)?;
        let factor = Factor::Formula { tape: formula.tape.clone(), inputs: (0..arguments.len()).collect() };
        let expansion = Expansion::new(vec![(formula.text.clone(), factor)], 1)?;
        expansion.apply(self.copy(&arguments, &unread)?.rows().x, arguments.len(), data.y_mut());
        self.refuse_undefined(data.rows().y, &expansion.names).map_err(|error| error.within("target"))?;
        if self.choice.targets == TargetKind::Number {
            return Ok(data);
        }
        let classes = NumberedLabels::of_numbers(data.rows().y);
        let data = with_numbered_classes(data, classes)?;
        if self.choice.targets == TargetKind::Classes {
            Ok(data)
        } else {
            with_signed_classes(data, self.choice.positive)
        }
    }

    /// An error for the first of `values`, which lie row by row, that is no finite number.
    pub fn refuse_undefined(&self, values: &[f64], names: &[String]) -> Result<()> {
        let Some(at) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let line = self.cells(0).flatten().nth(at / names.len()).map_or(0, |cell| cell.line);
        let message =
            if self.table.file.is_some() { msg!("data-undefined") } else { msg!("points-undefined") };
        Err(message.with("formula", &names[at % names.len()]).with("line", u64::from(line)).into())
    }

    /// Those of a text feature.
    pub fn labels(&self, column: usize) -> Result<NumberedLabels> {
        let name = &self.table.names[column];
        let Some(labels) = NumberedLabels::of_cells(self.cells(column)) else {
            return Err(msg!("data-too-many-labels", column = name, limit = MAX_LABELS).into());
        };
        match labels.names.len() {
            1 => Err(msg!("data-one-label", column = name, label = &labels.names[0]).into()),
            count if count == self.len() && count > 2 => {
                Err(msg!("data-all-labels-differ", column = name).into())
            }
            _ => Ok(labels),
        }
    }

    /// Block by block.
    fn cells(&self, column: usize) -> impl Iterator<Item = impl Iterator<Item = Cell<'_>>> {
        let blocks = self.table.blocks.iter().zip(&self.rows_by_block);
        blocks.map(move |(block, rows)| rows.iter().map(move |row| block.cell(*row as usize, column)))
    }

    fn numbers(&self, column: usize) -> Result<NumberColumn> {
        refuse_text(self.table, column, self.columns)?;
        NumberColumn::new(self.table, column, self.choice.decimal)
    }

    fn copy(&self, features: &[NumberColumn], target: &TargetEncoding) -> Result<Dataset> {
        let table = self.table;
        let row_count = self.len();
        if row_count == 0 {
            return Err(msg!("data-no-complete-rows").into());
        }
        let mut x = Numbers::zeros(row_count * features.len())?;
        let mut y = Numbers::zeros(row_count)?;

        let mut copies = Vec::with_capacity(table.blocks.len());
        let mut x_left = &mut *x;
        let mut y_left = &mut *y;
        for (block, rows) in table.blocks.iter().zip(&self.rows_by_block) {
            let (x, x_rest) = x_left.split_at_mut(rows.len() * features.len());
            let (y, y_rest) = y_left.split_at_mut(rows.len());
            copies.push(BlockCopy { block, rows, x, y });
            x_left = x_rest;
            y_left = y_rest;
        }
        run_all(copies, features, target);

        let names = features.iter().map(|feature| table.names[feature.column].clone()).collect();
        let mut data = Dataset::new(x, y, names, self.columns.target.name(table).to_owned());
        data.skipped = table.len() - row_count;
        Ok(data)
    }
}

/// `classes` is None if there are too many.
fn with_numbered_classes(mut data: Dataset, classes: Option<NumberedLabels>) -> Result<Dataset> {
    let Some(classes) = classes else {
        return Err(msg!("data-too-many-classes", column = &data.target, limit = MAX_LABELS).into());
    };
    if let [only] = &classes.names[..] {
        return Err(msg!("data-one-class", column = &data.target, label = only).into());
    }
    data.y_mut().copy_from_slice(&classes.places);
    data.classes = Some(classes.names);
    Ok(data)
}

/// Turns the classes 0 and 1 into −1 and +1, or the reverse if `positive` names the first.
fn with_signed_classes(mut data: Dataset, positive: Option<&str>) -> Result<Dataset> {
    let mut names = data.classes.take().unwrap_or_default();
    let labels = Message::list(&names);
    if names.len() != 2 {
        return Err(msg!("data-not-two-classes", column = &data.target, labels = labels).into());
    }
    let mut positive_place = 1;
    if let Some(typed) = positive {
        let named = names.iter().position(|name| Label::parse(name) == Label::parse(typed));
        positive_place = named
            .ok_or_else(|| msg!("data-no-label", label = typed, column = &data.target, labels = labels))?;
    }
    for y in data.y_mut() {
        *y = if *y == positive_place as f64 { 1.0 } else { -1.0 };
    }
    names.swap(positive_place, 1);
    data.classes = Some(names);
    Ok(data)
}

/// An error, with a way on, if there is any text in a column that must be numbers.
fn refuse_text(table: &Table, column: usize, columns: &ChosenColumns) -> Result<()> {
    let Err(error) = table.refuse_cells(column, CellKind::Text, |_| msg!("data-not-a-number")) else {
        return Ok(());
    };
    let hint = if columns.target.column() == Some(column) && !table.is_numeric(column) {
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

    /// For a column whose copy will be written over.
    fn unread(column: usize) -> Self {
        Self { column, thousands_kind: CellKind::Missing }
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

/// The rows of a block that have a cell in every chosen column.
fn complete_rows(block: &Block, columns: &ChosenColumns) -> Vec<u32> {
    let with_gaps: Vec<usize> =
        columns.all().filter(|column| block.count(*column, CellKind::Missing) > 0).collect();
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
    use crate::data::prepare::to_dataset;

    /// The first column as the feature, and the second as the target.
    fn copied(text: &str, choice: &Choice) -> Result<Dataset> {
        to_dataset(
            &Table::of(text),
            choice,
            &ChosenColumns { target: Variable::Column(1), features: vec![Variable::Column(0)] },
        )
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
        let choice = Choice { targets: TargetKind::TwoClasses, ..Choice::default() };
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
