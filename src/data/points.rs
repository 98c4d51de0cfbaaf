//! Points typed on one line: `1,2; 2,4` or `(1,2),(2,4)`.

use super::block::Block;
use super::cell::CellKind;
use super::table::Table;
use crate::formula::Formula;
use crate::message::{Error, Result};
use crate::msg;
use crate::real::Real;

/// Splits at `separators`, except inside brackets.
pub fn split_outside_brackets<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0i32;
    let separates = |c: char| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth == 0 && separators.contains(&c)
    };
    text.split(separates).map(str::trim).collect()
}

/// The inside of `(…)` or `[…]`, if that one pair holds the whole text.
fn inside(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    let mut depths = inner.chars().scan(0, |depth, c| {
        *depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        Some(*depth)
    });
    depths.all(|depth| depth >= 0).then_some(inner.trim())
}

fn rows(text: &str) -> Vec<&str> {
    let tuples = |text| {
        let pieces = split_outside_brackets(text, &[',', ';', ' ', '\n', '\r'])
            .into_iter()
            .filter(|piece| !piece.is_empty());
        pieces
            .map(|piece| inside(piece).filter(|inner| inner.contains([',', ';'])))
            .collect::<Option<Vec<_>>>()
    };
    let plain =
        || split_outside_brackets(text, &[';', '\n']).into_iter().filter(|row| !row.is_empty()).collect();
    inside(text).and_then(tuples).or_else(|| tuples(text)).unwrap_or_else(plain)
}

fn cells(row: &str) -> Vec<&str> {
    if row.contains([',', ';']) {
        split_outside_brackets(row, &[',', ';'])
    } else {
        row.split_whitespace().collect()
    }
}

pub fn points(text: &str) -> Result<Table> {
    let rows = rows(text.trim());
    let width = rows.first().map_or(0, |row| cells(row).len());
    if width < 2 {
        return Err(msg!("points-form").into());
    }
    let mut block = Block::new(width, rows.len());
    for (row, place) in rows.iter().zip(1u32..) {
        let cells = cells(row);
        let wrong = |error: Error| error.within(msg!("points-point", place = u64::from(place), text = *row));
        if cells.len() != width {
            return Err(wrong(
                Error::from(msg!("points-width", found = cells.len(), expected = width))
                    .hint(msg!("points-form")),
            ));
        }
        let read = |(column, cell): (usize, &str)| {
            let plain = cell.parse::<f64>().ok();
            let number = plain.or_else(|| Formula::constant(cell).ok().map(Real::value));
            match number.filter(|value| value.is_finite()) {
                Some(value) => Ok((CellKind::Plain, value)),
                None if plain.is_none() && column == width - 1 && cell.starts_with(char::is_alphabetic) => {
                    Ok(block.texts.add(cell))
                }
                None => Err(Error::from(msg!("data-not-a-number", text = cell)).hint(msg!("points-form"))),
            }
        };
        let cells = cells.into_iter().enumerate().map(read).collect::<Result<Vec<_>>>().map_err(wrong)?;
        block.push_row(cells, place);
    }
    Ok(Table::from_block(block))
}
