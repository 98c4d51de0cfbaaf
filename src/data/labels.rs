//! Turns a column of labels into numbers: −1 and +1, or their places in sorted order.

use super::Table;
use super::block::{Block, Cell};
use super::cell::{CellKind, ParsedCell, read_number};
use crate::message::{Error, Message, Result, number, text};
use crate::msg;
use foldhash::HashMap;
use std::cmp::Ordering;

/// How many of a column's labels an error lists.
const MAX_LISTED_LABELS: usize = 8;
/// Of classes, and of a feature's labels.
pub const MAX_LABELS: usize = 100;

/// A class's label, in the form in which labels are compared: `1` is `1.0`, and `Yes` is `yes`.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Label {
    Number(f64),
    Word(String),
}

impl Label {
    /// The label that a user typed.
    pub fn parse(text: &str) -> Self {
        match read_number(text) {
            Some(number) => Self::Number(number),
            None => Self::Word(text::folded(text)),
        }
    }

    fn of(cell: &Cell) -> Option<Self> {
        match cell.kind {
            CellKind::Missing => None,
            CellKind::Text => Some(Self::Word(text::folded(&cell.text()))),
            _ => Some(Self::Number(cell.value)),
        }
    }
}

/// Tests the cells of one block for a label, having compared each of the block's texts with it once.
pub struct LabelMatcher<'a> {
    label: &'a Label,
    /// For each text in the block's pool. Empty if the label is a number.
    text_matches: Vec<bool>,
}

impl<'a> LabelMatcher<'a> {
    pub fn new(label: &'a Label, block: &Block) -> Self {
        let text_matches = match label {
            Label::Word(word) => block.texts.iter().map(|text| *word == text::folded(text)).collect(),
            Label::Number(_) => Vec::new(),
        };
        Self { label, text_matches }
    }

    #[inline]
    pub fn matches(&self, kind: CellKind, value: f64) -> bool {
        match kind {
            CellKind::Missing => false,
            CellKind::Text => self.text_matches.get(value as usize) == Some(&true),
            _ => matches!(self.label, Label::Number(number) if *number == value),
        }
    }
}

/// A label, and how it is first written in its column.
struct SpeltLabel {
    label: Label,
    spelling: String,
}

/// A column as the places of its labels in sorted order, which for numbers is by value.
pub struct NumberedLabels {
    pub names: Vec<String>,
    /// One for each row.
    pub places: Vec<f64>,
}

impl NumberedLabels {
    /// `blocks` has the cells of each block. None if they have too many different labels.
    pub fn of_cells<'a>(blocks: impl Iterator<Item = impl Iterator<Item = Cell<'a>>>) -> Option<Self> {
        let mut numbering = Numbering::default();
        for cells in blocks {
            // Comparing cells is far cheaper than making labels of them. A text's value holds for its block.
            let mut known = HashMap::default();
            for cell in cells {
                let key = (cell.kind == CellKind::Text, cell.value.to_bits());
                let number = match known.get(&key) {
                    Some(number) => *number,
                    None => {
                        numbering.number_of(SpeltLabel { label: Label::of(&cell)?, spelling: cell.text() })?
                    }
                };
                known.insert(key, number);
                numbering.rows.push(number);
            }
        }
        Some(numbering.sorted())
    }

    pub fn of_numbers(values: &[f64]) -> Option<Self> {
        let mut numbering = Numbering::default();
        for value in values {
            let label = SpeltLabel { label: Label::Number(*value), spelling: number::full(*value) };
            let number = numbering.number_of(label)?;
            numbering.rows.push(number);
        }
        Some(numbering.sorted())
    }
}

/// Labels that are numbered as they are met.
#[derive(Default)]
struct Numbering {
    labels: Vec<SpeltLabel>,
    rows: Vec<usize>,
}

impl Numbering {
    fn number_of(&mut self, met: SpeltLabel) -> Option<usize> {
        if let Some(number) = self.labels.iter().position(|known| known.label == met.label) {
            return Some(number);
        }
        self.labels.push(met);
        (self.labels.len() <= MAX_LABELS).then(|| self.labels.len() - 1)
    }

    fn sorted(mut self) -> NumberedLabels {
        let place_of = |own: &SpeltLabel| self.labels.iter().filter(|other| other.label < own.label).count();
        let places: Vec<usize> = self.labels.iter().map(place_of).collect();
        sort(&mut self.labels);
        NumberedLabels {
            names: self.labels.into_iter().map(|label| label.spelling).collect(),
            places: self.rows.into_iter().map(|number| places[number] as f64).collect(),
        }
    }
}

fn sort(labels: &mut [SpeltLabel]) {
    labels.sort_by(|a, b| a.label.partial_cmp(&b.label).unwrap_or(Ordering::Equal));
}

/// The two classes of a column.
pub struct BinaryClasses {
    pub positive: Label,
    pub positive_name: String,
    pub negative_name: String,
}

impl Table {
    /// How many different labels a column has, counting no further than `limit`.
    pub(super) fn count_labels(&self, column: usize, limit: usize) -> usize {
        self.first_labels(column, limit).len()
    }

    /// The first `limit` different labels of a column.
    fn first_labels(&self, column: usize, limit: usize) -> Vec<SpeltLabel> {
        let mut found: Vec<SpeltLabel> = Vec::new();
        for block in &self.blocks {
            // Comparing cells is far cheaper than making labels of them.
            let mut seen = Vec::new();
            for cell in block.cells(column) {
                let parsed = ParsedCell { kind: cell.kind, value: cell.value };
                if seen.contains(&parsed) {
                    continue;
                }
                seen.push(parsed);
                if let Some(label) = Label::of(&cell)
                    && found.iter().all(|known| known.label != label)
                {
                    found.push(SpeltLabel { label, spelling: cell.text() });
                }
                if found.len() == limit {
                    return found;
                }
            }
        }
        found
    }

    pub(super) fn has_label(&self, column: usize, label: &Label) -> bool {
        self.blocks.iter().any(|block| {
            let matcher = LabelMatcher::new(label, block);
            block.cells(column).any(|cell| matcher.matches(cell.kind, cell.value))
        })
    }

    /// The class of +1 is the one called `positive`, or else the later of two in sorted order.
    pub(super) fn classes(&self, column: usize, positive: Option<&str>) -> Result<BinaryClasses> {
        let mut labels = self.first_labels(column, MAX_LISTED_LABELS);
        sort(&mut labels);
        let label = self.positive_label(column, &labels, positive)?;
        let spelling = labels.iter().find(|known| known.label == label).map(|known| known.spelling.as_str());
        let positive_name = spelling.or(positive).unwrap_or_default().to_owned();
        let others: Vec<&SpeltLabel> = labels.iter().filter(|known| known.label != label).collect();
        let negative_name = match others[..] {
            [only] => only.spelling.clone(),
            _ => format!("≠ {positive_name}"),
        };
        Ok(BinaryClasses { positive: label, positive_name, negative_name })
    }

    fn positive_label(&self, column: usize, sorted: &[SpeltLabel], typed: Option<&str>) -> Result<Label> {
        let name = &self.names[column];
        let spellings = sorted.iter().map(|known| known.spelling.as_str());
        let Some(typed) = typed else {
            return match sorted {
                [_, later] => Ok(later.label.clone()),
                [only] => Err(msg!("data-one-class", column = name, label = &only.spelling).into()),
                _ => {
                    Err(msg!("data-not-two-classes", column = name, labels = Message::list(spellings)).into())
                }
            };
        };
        let label = Label::parse(typed);
        if self.has_label(column, &label) {
            return Ok(label);
        }
        let message =
            msg!("data-no-label", label = typed, column = name, labels = Message::list(spellings.clone()));
        Err(Error::from(message).suggest(typed, spellings).within("positive"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_label_count_once() {
        let table = Table::of("x,y\n1,Yes\n1.0,yes\n2,NA\n2,no\n");
        assert_eq!(table.count_labels(0, 9), 2);
        assert_eq!(table.count_labels(1, 9), 2);
    }

    #[test]
    fn the_later_of_two_labels_is_positive() {
        let classes = Table::of("x,y\n1,Yes\n2,No\n").classes(1, None).unwrap();
        assert_eq!(classes.positive_name, "Yes");
        assert_eq!(classes.negative_name, "No");
    }

    #[test]
    fn three_labels_need_the_positive_one_named() {
        let table = Table::of("x,y\n1,Cat\n2,Dog\n4,Owl\n");
        assert!(table.classes(1, None).is_err());
        assert_eq!(table.classes(1, Some("dog")).unwrap().negative_name, "≠ Dog");
    }

    #[test]
    fn a_missing_cell_is_not_the_label_zero() {
        assert!(!Table::of("x,y\n1,1\n2,NA\n4,2\n").has_label(1, &Label::Number(0.0)));
    }
}
