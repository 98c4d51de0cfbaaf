//! Turns a column of labels into −1 and +1.

use super::Table;
use super::block::{Block, Cell};
use super::cell::{CellKind, read_number};
use crate::message::{Error, Message, Result, text};
use crate::msg;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Label {
    Number(f64),
    /// In the form in which labels are compared.
    Word(String),
}

impl Label {
    fn of(cell: &Cell) -> Option<Self> {
        match cell.kind {
            CellKind::Missing => None,
            CellKind::Text => Some(Self::Word(text::folded(&cell.text()))),
            _ => Some(Self::Number(cell.value)),
        }
    }

    pub fn typed(text: &str) -> Self {
        read_number(text).map_or_else(|| Self::Word(text::folded(text)), Self::Number)
    }

    /// A test for cells of `block`, which looks at each distinct word only once.
    pub fn matcher(&self, block: &Block) -> impl Fn(CellKind, f64) -> bool {
        let words: Vec<bool> = match self {
            Self::Word(own) => block.texts.iter().map(|word| *own == text::folded(word)).collect(),
            Self::Number(_) => Vec::new(),
        };
        move |kind, value| match kind {
            CellKind::Text => words.get(value as usize) == Some(&true),
            _ => *self == Self::Number(value),
        }
    }
}

impl Table {
    /// Up to `most` different labels of a column, in order, each with its first spelling.
    pub(super) fn labels(&self, column: usize, most: usize) -> Vec<(Label, String)> {
        let mut found: Vec<(Label, String)> = Vec::new();
        'blocks: for block in &self.blocks {
            let mut seen = Vec::new();
            for cell in (0..block.len()).map(|row| block.cell(row, column)) {
                if !seen.contains(&(cell.kind, cell.value)) {
                    seen.push((cell.kind, cell.value));
                    let new = Label::of(&cell).filter(|label| found.iter().all(|(known, _)| known != label));
                    found.extend(new.map(|label| (label, cell.text())));
                    if found.len() == most {
                        break 'blocks;
                    }
                }
            }
        }
        found.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        found
    }

    pub(super) fn has_label(&self, column: usize, label: &Label) -> bool {
        self.blocks.iter().any(|block| {
            let matches = label.matcher(block);
            (0..block.len())
                .map(|row| block.cell(row, column))
                .any(|cell| cell.kind != CellKind::Missing && matches(cell.kind, cell.value))
        })
    }

    /// The label that is +1, and the names of both classes.
    pub(super) fn classes(&self, column: usize, positive: Option<&str>) -> Result<(Label, [String; 2])> {
        let (labels, name) = (self.labels(column, 8), &self.names[column]);
        let listed = || Message::list(labels.iter().map(|(_, spelling)| spelling));
        let label = match (positive, &labels[..]) {
            (Some(text), _) if self.has_label(column, &Label::typed(text)) => Label::typed(text),
            (Some(text), _) => {
                let error =
                    Error::from(msg!("data-no-label", label = text, column = name, labels = listed()));
                return Err(error
                    .suggest(text, labels.iter().map(|(_, spelling)| spelling.as_str()))
                    .within("positive"));
            }
            (None, [_, (later, _)]) => later.clone(),
            (None, _) => return Err(msg!("data-not-two-classes", column = name, labels = listed()).into()),
        };
        let spelling =
            labels.iter().find(|(known, _)| *known == label).map(|(_, spelling)| spelling.as_str());
        let spelling = spelling.or(positive).unwrap_or_default().to_owned();
        let others: Vec<_> = labels.iter().filter(|(known, _)| *known != label).collect();
        let other = if let [(_, only)] = others[..] { only.clone() } else { format!("≠ {spelling}") };
        Ok((label, [other, spelling]))
    }
}
