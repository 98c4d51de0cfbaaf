//! Points typed on one line: `1,2; 2,4` or `(1,2),(2,4)`.

use super::block::Block;
use super::cell::ParsedCell;
use super::table::Table;
use crate::formula::Formula;
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::real::Real;

const COORDINATE_SEPARATORS: [char; 2] = [',', ';'];

/// A table with a row for each point. The last coordinate is the target.
pub fn points(text: &str) -> Result<Table> {
    let points = split_points(text.trim());
    let width = points.first().map_or(0, |point| split_coordinates(point).len());
    if width < 2 {
        return Err(msg!("points-form").into());
    }
    let mut block = Block::new(width, points.len());
    for (point, place) in points.into_iter().zip(1u32..) {
        push_point(&mut block, point, place)
            .map_err(|error| error.within(msg!("points-point", place = u64::from(place), text = point)))?;
    }
    Ok(Table::from_block(block))
}

fn push_point(block: &mut Block, point: &str, place: u32) -> Result<()> {
    let coordinates = split_coordinates(point);
    if coordinates.len() != block.width {
        return Err(with_form_hint(msg!("points-width", found = coordinates.len(), expected = block.width)));
    }
    let mut cells = Vec::with_capacity(block.width);
    for (column, text) in coordinates.into_iter().enumerate() {
        let is_target = column == block.width - 1;
        if let Some(value) = finite_number(text) {
            cells.push(ParsedCell::plain(value));
        } else if is_target && is_label(text) {
            cells.push(block.texts.add(text));
        } else {
            return Err(with_form_hint(msg!("data-not-a-number", text = text)));
        }
    }
    block.push_row(cells, place);
    Ok(())
}

fn with_form_hint(message: Message) -> Error {
    Error::from(message).hint(msg!("points-form"))
}

/// A number, or a constant formula such as `pi/2`.
fn finite_number(text: &str) -> Option<f64> {
    let value = match text.parse::<f64>() {
        Ok(value) => value,
        Err(_) => Formula::constant(text).ok()?.value(),
    };
    value.is_finite().then_some(value)
}

/// A word other than `inf` or `nan`.
fn is_label(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.parse::<f64>().is_err()
}

fn split_points(text: &str) -> Vec<&str> {
    if let Some(points) = inside_brackets(text).and_then(split_tuples) {
        return points;
    }
    if let Some(points) = split_tuples(text) {
        return points;
    }
    let mut points = split_outside_brackets(text, &[';', '\n']);
    points.retain(|point| !point.is_empty());
    points
}

/// The insides of `(1,2),(2,4)`. None if anything in the text is not such a tuple.
fn split_tuples(text: &str) -> Option<Vec<&str>> {
    let mut tuples = split_outside_brackets(text, &[',', ';', ' ', '\n', '\r']);
    tuples.retain(|tuple| !tuple.is_empty());
    let coordinates = |tuple| inside_brackets(tuple).filter(|inside| inside.contains(COORDINATE_SEPARATORS));
    tuples.into_iter().map(coordinates).collect()
}

fn split_coordinates(point: &str) -> Vec<&str> {
    if point.contains(COORDINATE_SEPARATORS) {
        split_outside_brackets(point, &COORDINATE_SEPARATORS)
    } else {
        point.split_whitespace().collect()
    }
}

/// Splits at `separators`, except inside brackets, and trims the parts.
pub fn split_outside_brackets<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        depth += depth_change(c);
        if depth == 0 && separators.contains(&c) {
            parts.push(text[start..at].trim());
            start = at + c.len_utf8();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// The inside of `(…)` or `[…]`, if that one pair holds the whole text.
fn inside_brackets(text: &str) -> Option<&str> {
    let inside = text.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    let mut depth = 0;
    for c in inside.chars() {
        depth += depth_change(c);
        if depth < 0 {
            return None;
        }
    }
    Some(inside.trim())
}

fn depth_change(c: char) -> i32 {
    match c {
        '(' | '[' => 1,
        ')' | ']' => -1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_inside_brackets_do_not_split() {
        assert_eq!(split_outside_brackets("max(1, 2), [3, 4],", &[',']), ["max(1, 2)", "[3, 4]", ""]);
    }

    #[test]
    fn every_notation_gives_the_same_points() {
        for text in ["1,2; 3,4;", "(1,2),(3,4)", "[[1,2], [3,4]]", "1,2\n3,4"] {
            assert_eq!(split_points(text), ["1,2", "3,4"], "{text}");
        }
    }

    #[test]
    fn a_coordinate_may_be_a_formula() {
        assert_eq!(points("1/4, 2^3").unwrap().blocks[0].row(0).values, [0.25, 8.0]);
    }

    #[test]
    fn only_the_target_may_be_a_word() {
        assert_eq!(points("1,cat").unwrap().blocks[0].cell(0, 1).text(), "cat");
        assert!(points("cat,1").is_err());
    }

    #[test]
    fn infinity_is_neither_a_number_nor_a_label() {
        assert!(points("1,inf").is_err());
    }
}
