//! The names of a table's columns.

use crate::message::text;
use std::collections::HashSet;

/// What programs and people call a column that numbers the rows.
const INDEX_NAMES: [&str; 8] = ["id", "index", "índice", "indice", "#", "rownames", "row.names", "...1"];

/// A distinct name for each column.
pub struct ColumnNames {
    pub names: Vec<String>,
    /// For each column, whether its name says that it only numbers or names the rows.
    pub is_index: Vec<bool>,
}

impl ColumnNames {
    /// `x, y`, or `x1, x2, …, y`.
    pub fn generated(width: usize) -> Self {
        let feature = |position: usize| if width == 2 { "x".to_owned() } else { format!("x{position}") };
        let mut names: Vec<String> = (1..width).map(feature).collect();
        names.push("y".to_owned());
        Self { names, is_index: vec![false; width] }
    }

    /// An empty or repeated name gets the column's position: `#1`, `x#3`.
    pub fn from_header(cells: Vec<String>) -> Self {
        let is_index = cells.iter().map(|cell| is_index_name(cell)).collect();
        let mut names = Vec::with_capacity(cells.len());
        let mut taken = HashSet::new();
        for (cell, position) in cells.into_iter().zip(1usize..) {
            let name = if cell.is_empty() { format!("#{position}") } else { cell };
            let is_new = taken.insert(name.clone());
            names.push(if is_new { name } else { format!("{name}#{position}") });
        }
        Self { names, is_index }
    }
}

fn is_index_name(name: &str) -> bool {
    let folded = text::folded(name);
    name.is_empty() || folded.starts_with("unnamed:") || INDEX_NAMES.contains(&folded.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_header(header: &str) -> ColumnNames {
        ColumnNames::from_header(header.split(',').map(String::from).collect())
    }

    #[test]
    fn features_are_numbered_only_if_there_are_several() {
        assert_eq!(ColumnNames::generated(2).names, ["x", "y"]);
        assert_eq!(ColumnNames::generated(3).names, ["x1", "x2", "y"]);
    }

    #[test]
    fn empty_and_repeated_names_get_their_positions() {
        assert_eq!(from_header(",x,x").names, ["#1", "x", "x#3"]);
    }

    #[test]
    fn an_index_is_known_by_its_name() {
        assert_eq!(from_header(",Unnamed: 0,ID,x").is_index, [true, true, true, false]);
    }
}
