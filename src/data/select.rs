//! Chooses the target and the features of a table, and copies them out. Nothing is left out silently.

use super::block::Block;
use super::cell::Kind;
use super::labels::Label;
use super::numbers::Numbers;
use super::{Dataset, Decimal, Table, unreadable};
use crate::message::{Error, Message, Result};
use crate::msg;
use rayon::prelude::*;

#[derive(Clone, Debug, Default)]
pub struct Choice<'a> {
    pub target: Option<&'a str>,
    pub features: Option<&'a str>,
    /// The names in a model's formula; those that are columns become the features.
    pub model_names: Option<&'a [String]>,
    pub decimal: Option<Decimal>,
    pub classify: bool,
    pub positive: Option<&'a str>,
    pub standardize: bool,
}

/// The data, and for a file the notes on what was used.
pub fn select(table: &Table, choice: &Choice) -> Result<(Dataset, Vec<Message>)> {
    let named = choice
        .features
        .map(|list| named_features(table, list).map_err(|error| error.within("features")))
        .transpose()?;
    let target = match choice.target {
        Some(name) => table.column(name).map_err(|error| error.within("target"))?,
        None => default_target(table, choice, named.as_deref().unwrap_or_default())?,
    };
    let features = features(table, choice, named, target)?;
    let thousands =
        |column: &usize| numeric(table, *column, choice.decimal).map(|mark| (*column, mark.thousands()));
    let sources = features.iter().map(thousands).collect::<Result<Vec<_>>>()?;
    if choice.classify && table.is_numeric(target) && table.labels(target, 3).len() > 2 {
        numeric(table, target, choice.decimal)?;
    }
    let classes = choice.classify.then(|| table.classes(target, choice.positive)).transpose()?;
    let goal = match &classes {
        Some((label, _)) => Goal::Label(label),
        None => Goal::Number(thousands(&target)?.1),
    };
    let (x, y) = copy_out(table, &sources, target, &goal)?;
    let names = features.iter().map(|column| table.names[*column].clone()).collect();
    let mut data = Dataset::new(x, y, names, table.names[target].clone());
    (data.classes, data.skipped) = (classes.map(|(_, names)| names), table.len() - data.len());
    if choice.standardize {
        data.standardize()
            .map_err(|name| Error::from(msg!("data-constant", column = name)).within("standardize"))?;
    }
    let mut notes =
        Vec::from_iter(note(table, &data, |column| column != target && !features.contains(&column)));
    notes.extend(table.file.as_ref().filter(|form| !form.has_header).map(|_| msg!("data-no-header")));
    notes.extend((data.skipped > data.len()).then(|| msg!("data-mostly-skipped")));
    let doubtful = features.iter().chain([&target]).find_map(|column| table.doubtful(*column));
    notes.extend(
        doubtful
            .filter(|_| choice.decimal.is_none())
            .map(|cell| msg!("data-read-as-decimal", text = cell.text(), value = cell.value)),
    );
    Ok((data, notes))
}

fn named_features(table: &Table, list: &str) -> Result<Vec<usize>> {
    let columns = match table.column(list) {
        Ok(whole) => vec![whole],
        Err(_) => list.split([',', ';']).map(|name| table.column(name)).collect::<Result<_>>()?,
    };
    match columns.iter().enumerate().find(|(at, column)| columns[..*at].contains(column)) {
        Some((_, twice)) => Err(msg!("data-feature-twice", column = &table.names[*twice]).into()),
        None => Ok(columns),
    }
}

fn in_model(table: &Table, choice: &Choice, column: usize) -> bool {
    choice.model_names.is_some_and(|names| names.contains(&table.names[column]))
}

fn default_target(table: &Table, choice: &Choice, features: &[usize]) -> Result<usize> {
    if table.file.is_none() {
        return Ok(table.names.len() - 1);
    }
    let free = |column: &usize| {
        !(table.index[*column]
            || table.is_blank(*column)
            || features.contains(column)
            || in_model(table, choice, *column))
    };
    let candidates = || (0..table.names.len()).rev().filter(free);
    let serves = |column: &usize| match choice.positive {
        _ if !choice.classify => table.is_numeric(*column),
        Some(label) => table.holds(*column, &Label::typed(label)),
        None => table.labels(*column, 3).len() == 2,
    };
    // A typo makes a third label. Moving on to another column would hide it.
    let mistyped =
        |column: &usize| choice.classify && table.is_numeric(*column) && table.count(*column, Kind::Text) > 0;
    let found =
        candidates().find(|column| serves(column) || mistyped(column)).or_else(|| candidates().next());
    found.ok_or_else(|| msg!("data-no-target", columns = Message::list(&table.names)).into())
}

fn features(table: &Table, choice: &Choice, named: Option<Vec<usize>>, target: usize) -> Result<Vec<usize>> {
    let usable = |column: &usize| match choice.model_names {
        Some(_) => in_model(table, choice, *column),
        None => *column != target && !table.index[*column] && table.is_numeric(*column),
    };
    let features = named.unwrap_or_else(|| (0..table.names.len()).filter(usable).collect());
    let columns = || {
        Message::list(
            (0..table.names.len()).filter(|column| *column != target).map(|column| &table.names[column]),
        )
    };
    if features.contains(&target) {
        Err(msg!("data-target-as-feature", column = &table.names[target]).into())
    } else if choice.model_names.is_some() && !features.iter().any(|column| in_model(table, choice, *column))
    {
        Err(Error::from(msg!("model-no-feature", columns = columns())).within("model"))
    } else if features.is_empty() {
        let error = Error::from(msg!(
            "data-no-features",
            target = &table.names[target],
            columns = Message::list(&table.names)
        ));
        Err(error.hint(msg!("data-no-features-hint")))
    } else {
        Ok(features)
    }
}

/// Checks that a column holds only numbers, and finds its decimal mark.
fn numeric(table: &Table, column: usize, given: Option<Decimal>) -> Result<Decimal> {
    table.refuse(column, Kind::Text, |_| msg!("data-not-a-number"))?;
    table.decimal(column, given)
}

enum Goal<'a> {
    /// With the kind of cell that counts thousands.
    Number(Kind),
    Label(&'a Label),
}

fn copy_out(
    table: &Table,
    sources: &[(usize, Kind)],
    target: usize,
    goal: &Goal,
) -> Result<(Numbers, Numbers)> {
    let used = || sources.iter().map(|(column, _)| *column).chain([target]);
    let complete_rows = |block: &Block| {
        let gappy: Vec<usize> =
            used().filter(|column| block.tally[*column][Kind::Missing as usize] > 0).collect();
        let complete =
            |row: &usize| gappy.iter().all(|column| block.kinds[row * block.width + column] != Kind::Missing);
        (0..block.len()).filter(complete).map(|row| row as u32).collect::<Vec<_>>()
    };
    let kept: Vec<Vec<u32>> = table.blocks.iter().map(complete_rows).collect();
    let total: usize = kept.iter().map(Vec::len).sum();
    if total == 0 {
        return Err(msg!("data-no-complete-rows").into());
    }
    let (mut x, mut y) = (
        Numbers::zeros(total * sources.len()).map_err(unreadable)?,
        Numbers::zeros(total).map_err(unreadable)?,
    );
    let (mut x_left, mut y_left) = (&mut *x, &mut *y);
    let mut room = |rows: &Vec<u32>| {
        x_left.split_off_mut(..rows.len() * sources.len()).zip(y_left.split_off_mut(..rows.len()))
    };
    let parts: Vec<_> =
        table.blocks.iter().zip(&kept).filter_map(|(block, rows)| Some((block, rows, room(rows)?))).collect();
    let copy = |(block, rows, (x, y)): (&Block, &Vec<u32>, (&mut [f64], &mut [f64]))| {
        let is_positive = if let Goal::Label(label) = goal { Some(label.matcher(block)) } else { None };
        for ((row, x), y) in rows.iter().zip(x.chunks_exact_mut(sources.len())).zip(y) {
            let cells = *row as usize * block.width..(*row as usize + 1) * block.width;
            let (values, kinds) = (&block.values[cells.clone()], &block.kinds[cells]);
            let number = |column: usize, thousands| {
                if kinds[column] == thousands { (1000.0 * values[column]).round() } else { values[column] }
            };
            x.iter_mut().zip(sources).for_each(|(x, (column, thousands))| *x = number(*column, *thousands));
            *y = match goal {
                Goal::Number(thousands) => number(target, *thousands),
                Goal::Label(_)
                    if is_positive.as_ref().is_some_and(|test| test(kinds[target], values[target])) =>
                {
                    1.0
                }
                Goal::Label(_) => -1.0,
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

fn note(table: &Table, data: &Dataset, unused: impl Fn(usize) -> bool) -> Option<Message> {
    let ignored = &table.file.as_ref()?.ignored_lines;
    let left_out: Vec<_> =
        (0..table.names.len()).filter(|column| unused(*column)).map(|column| &table.names[column]).collect();
    Some(msg!(
        "data-note",
        rows = data.len(),
        target = &data.target,
        features = Message::list(&data.features),
        unused = left_out.len(),
        columns = Message::list(left_out),
        skipped = data.skipped,
        ignored = ignored.len(),
        lines = Message::list(ignored.iter().map(|line| u64::from(*line))),
    ))
}
