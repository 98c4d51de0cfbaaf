//! Copies the chosen columns out of a table. Nothing is left out silently.

use super::block::{Block, BlockRow};
use super::cell::CellKind;
use super::columns::{self, Choice, ChosenColumns};
use super::labels::Label;
use super::numbers::Numbers;
use super::{Dataset, DecimalMark, Table};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::studies::hashed;
use crate::sync::locked;
use rayon::prelude::*;
use std::sync::{Arc, Mutex, Weak};

/// The data sets in use that were copied from one table. All who make the same choice share one.
#[derive(Debug, Default)]
pub struct Selections(Mutex<Vec<Selection>>);

#[derive(Debug)]
struct Selection {
    /// A hash of all that decides its numbers.
    recipe: u64,
    data: Weak<Dataset>,
}

/// The data, and for a file the notes on what was used.
pub fn select(table: &Table, choice: &Choice) -> Result<(Arc<Dataset>, Vec<Message>)> {
    let mut columns = columns::choose(table, choice)?;
    let mut constant = Vec::new();
    if choice.standardize && choice.features.is_none() && choice.model_names.is_none() {
        let (fixed, varying): (Vec<_>, Vec<_>) =
            columns.features.iter().partition(|column| table.is_constant(**column));
        if !varying.is_empty() {
            constant = fixed;
            columns.features = varying;
        }
    }
    let data = shared_copy(table, choice, &columns)?;
    let notes = notes(table, &columns, &constant, &data);
    Ok((data, notes))
}

fn shared_copy(table: &Table, choice: &Choice, columns: &ChosenColumns) -> Result<Arc<Dataset>> {
    let Choice { decimal, classify, positive, standardize, .. } = *choice;
    let recipe = hashed((columns.target, &columns.features, decimal, classify, positive, standardize));
    // Held while copying, so that a class that asks all at once makes one copy.
    let mut selections = locked(&table.selections.0);
    selections.retain(|selection| selection.data.strong_count() > 0);
    let known = selections.iter().find(|selection| selection.recipe == recipe);
    if let Some(data) = known.and_then(|selection| selection.data.upgrade()) {
        return Ok(data);
    }
    let data = Arc::new(copy(table, choice, columns)?);
    selections.push(Selection { recipe, data: Arc::downgrade(&data) });
    Ok(data)
}

fn copy(table: &Table, choice: &Choice, columns: &ChosenColumns) -> Result<Dataset> {
    let ChosenColumns { target, ref features } = *columns;
    let thousands = |column: &usize| {
        numeric(table, *column, target, choice.decimal).map(|mark| (*column, mark.thousands_kind()))
    };
    let sources = features.iter().map(thousands).collect::<Result<Vec<_>>>()?;
    if choice.classify && table.is_numeric(target) && table.labels(target, 3).len() > 2 {
        thousands(&target)?;
    }
    let classes = choice.classify.then(|| table.classes(target, choice.positive)).transpose()?;
    let goal = match &classes {
        Some((label, _)) => TargetEncoding::Label(label),
        None => TargetEncoding::Number(thousands(&target)?.1),
    };
    let (x, y) = copy_out(table, &sources, target, &goal)?;
    let names = features.iter().map(|column| table.names[*column].clone()).collect();
    let mut data = Dataset::new(x, y, names, table.names[target].clone());
    data.classes = classes.map(|(_, names)| names);
    data.skipped = table.len() - data.len();
    if choice.standardize {
        data.standardize()
            .map_err(|name| Error::from(msg!("data-constant", column = name)).within("standardize"))?;
    }
    Ok(data)
}

/// Checks that a column holds only numbers, and finds its decimal mark.
fn numeric(table: &Table, column: usize, target: usize, given: Option<DecimalMark>) -> Result<DecimalMark> {
    let with_a_way_on = |error: Error| {
        let hint = match table.is_numeric(column) {
            false if column == target => msg!("data-labels-hint"),
            _ if table.file.is_none() => return error,
            _ => msg!(
                "data-ignore-hint",
                column = shlex::try_quote(&table.names[column]).unwrap_or_default().as_ref()
            ),
        };
        table.add_part_hints(error.hint(hint))
    };
    table.refuse_cells(column, CellKind::Text, |_| msg!("data-not-a-number")).map_err(with_a_way_on)?;
    table.decimal_mark(column, given)
}

impl Table {
    fn is_constant(&self, column: usize) -> bool {
        let mut values = self
            .cells(column)
            .filter(|cell| cell.kind != CellKind::Missing)
            .map(|cell| (cell.kind == CellKind::Text, cell.value));
        let first = values.next();
        values.all(|value| Some(value) == first)
    }
}

enum TargetEncoding<'a> {
    /// With the kind of cell that counts thousands.
    Number(CellKind),
    Label(&'a Label),
}

fn copy_out(
    table: &Table,
    sources: &[(usize, CellKind)],
    target: usize,
    goal: &TargetEncoding,
) -> Result<(Numbers, Numbers)> {
    let used = || sources.iter().map(|(column, _)| *column).chain([target]);
    let complete_rows = |block: &Block| {
        let gappy: Vec<usize> = used().filter(|column| block.count(*column, CellKind::Missing) > 0).collect();
        let complete =
            |row: &usize| gappy.iter().all(|column| block.kind(*row, *column) != CellKind::Missing);
        (0..block.len()).filter(complete).map(|row| row as u32).collect::<Vec<_>>()
    };
    let kept: Vec<Vec<u32>> = table.blocks.iter().map(complete_rows).collect();
    let total: usize = kept.iter().map(Vec::len).sum();
    if total == 0 {
        return Err(msg!("data-no-complete-rows").into());
    }
    let (mut x, mut y) = (Numbers::zeros(total * sources.len())?, Numbers::zeros(total)?);
    let (mut x_left, mut y_left) = (&mut *x, &mut *y);
    let mut room = |rows: &Vec<u32>| {
        x_left.split_off_mut(..rows.len() * sources.len()).zip(y_left.split_off_mut(..rows.len()))
    };
    let parts: Vec<_> =
        table.blocks.iter().zip(&kept).filter_map(|(block, rows)| Some((block, rows, room(rows)?))).collect();
    let copy = |(block, rows, (x, y)): (&Block, &Vec<u32>, (&mut [f64], &mut [f64]))| {
        let is_positive =
            if let TargetEncoding::Label(label) = goal { Some(label.matcher(block)) } else { None };
        for ((row, x), y) in rows.iter().zip(x.chunks_exact_mut(sources.len())).zip(y) {
            let BlockRow { kinds, values } = block.row(*row as usize);
            let number = |column: usize, thousands| {
                if kinds[column] == thousands { (1000.0 * values[column]).round() } else { values[column] }
            };
            x.iter_mut().zip(sources).for_each(|(x, (column, thousands))| *x = number(*column, *thousands));
            *y = match goal {
                TargetEncoding::Number(thousands) => number(target, *thousands),
                TargetEncoding::Label(_)
                    if is_positive.as_ref().is_some_and(|test| test(kinds[target], values[target])) =>
                {
                    1.0
                }
                TargetEncoding::Label(_) => -1.0,
            };
        }
    };
    // Starting the threads would be most of a small problem's time.
    if parts.len() > 1 {
        parts.into_par_iter().for_each(copy)
    } else {
        parts.into_iter().for_each(copy)
    }
    Ok((x, y))
}

fn notes(table: &Table, columns: &ChosenColumns, constant: &[usize], data: &Dataset) -> Vec<Message> {
    let names = |columns: &[usize]| Message::list(columns.iter().map(|column| &table.names[*column]));
    let mut notes = Vec::new();
    if let Some(form) = &table.file {
        let mut is_used = vec![false; table.names.len()];
        for column in columns.features.iter().chain([&columns.target]) {
            is_used[*column] = true;
        }
        let left_out: Vec<usize> = (0..table.names.len()).filter(|column| !is_used[*column]).collect();
        notes.extend(form.sheet.as_ref().map(|sheet| msg!("data-sheet", sheet = sheet)));
        notes.push(msg!(
            "data-note",
            rows = data.len(),
            target = &data.target,
            features = Message::list(&data.features),
            unused = left_out.len(),
            columns = names(&left_out),
            skipped = data.skipped,
            ignored = form.ignored_lines.len(),
            lines = Message::list(form.ignored_lines.iter().map(|line| u64::from(*line))),
        ));
        let identifiers: Vec<usize> = left_out
            .into_iter()
            .filter(|column| !table.is_auxiliary[*column] && table.is_identifier(*column))
            .collect();
        notes.extend(
            (!identifiers.is_empty()).then(|| msg!("data-identifiers", columns = names(&identifiers))),
        );
        notes.extend((!form.has_header).then(|| msg!("data-no-header")));
        notes.extend(form.has_durations.then(|| msg!("data-durations")));
    }
    notes.extend((!constant.is_empty()).then(|| msg!("data-constants", columns = names(constant))));
    notes.extend((data.skipped > data.len()).then(|| msg!("data-mostly-skipped")));
    notes
}
