//! Cells as they were read, before any column is chosen.

use super::cell::{Kind, classify, trimmed};
use crate::message::{Error, Message, Result, number, text};
use crate::msg;
use std::collections::HashMap;

#[derive(Debug)]
pub struct Table {
    pub(super) names: Vec<String>,
    /// For each column, whether it only numbers or names the rows, or stands beside the table.
    pub(super) index: Vec<bool>,
    pub(super) blocks: Vec<Block>,
    /// Lines of title and footer that were passed over. None for data that came from no file.
    pub(super) ignored_lines: Option<Vec<u32>>,
}

/// Consecutive rows. Blocks are read, and later copied out, in parallel.
#[derive(Debug)]
pub struct Block {
    pub width: usize,
    /// A number, or for text its place in `texts`.
    pub values: Vec<f64>,
    pub kinds: Vec<Kind>,
    pub lines: Vec<u32>,
    pub texts: Vec<String>,
    /// For each column, how many cells are of each kind.
    pub tally: Vec<[u32; Kind::COUNT]>,
    /// For each column, whether it has a number like `R$ 1.250`, which is not plain enough to be taken for a decimal.
    pub dressed: Vec<bool>,
    /// Rows whose cells cannot be matched with the columns.
    pub misshapen: Vec<usize>,
    pub known_texts: HashMap<Vec<u8>, usize>,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub kind: Kind,
    pub value: f64,
    pub line: u32,
    texts: &'a [String],
}

impl Cell<'_> {
    pub fn text(&self) -> String {
        match self.kind {
            Kind::Text => self.texts[self.value as usize].clone(),
            Kind::Missing => String::new(),
            Kind::Plain | Kind::Point => number::full(self.value),
            Kind::Comma => number::full(self.value).replace('.', ","),
            Kind::PointOrThousands => number::fixed(self.value, 3),
            Kind::CommaOrThousands => number::fixed(self.value, 3).replace('.', ","),
        }
    }
}

impl Block {
    pub fn new(width: usize, rows: usize) -> Self {
        let (values, kinds) = (Vec::with_capacity(width * rows), Vec::with_capacity(width * rows));
        let (tally, known_texts) = (vec![[0; Kind::COUNT]; width], HashMap::new());
        Self {
            width,
            values,
            kinds,
            lines: Vec::with_capacity(rows),
            texts: vec![],
            tally,
            dressed: vec![false; width],
            misshapen: vec![],
            known_texts,
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    #[inline(always)]
    pub fn push(&mut self, column: usize, kind: Kind, value: f64) {
        self.values.push(value);
        self.kinds.push(kind);
        self.tally[column][kind as usize] += 1;
    }

    #[inline(always)]
    pub fn push_field(&mut self, column: usize, field: &[u8]) {
        match classify(field) {
            (Kind::Text, _) => self.push_text(column, field),
            (kind, value) => {
                let bare = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b' ' | b'\t' | b'"');
                self.dressed[column] |= kind == Kind::PointOrThousands
                    && !field.iter().all(bare)
                    && !field.starts_with("−".as_bytes());
                self.push(column, kind, value);
            }
        }
    }

    pub fn push_text(&mut self, column: usize, field: &[u8]) {
        // Labels repeat, and are stored once; a column of names or dates is not worth remembering.
        let place = self.known_texts.get(field).copied().unwrap_or_else(|| {
            if self.known_texts.len() < 1024 {
                self.known_texts.insert(field.to_vec(), self.texts.len());
            }
            self.texts.push(trimmed(&String::from_utf8_lossy(field)).trim_matches('"').to_owned());
            self.texts.len() - 1
        });
        self.push(column, Kind::Text, place as f64);
    }

    pub fn pop_row(&mut self) {
        self.lines.pop();
        let kept = self.len() * self.width;
        self.tally.iter_mut().zip(&self.kinds[kept..]).for_each(|(tally, kind)| tally[*kind as usize] -= 1);
        self.values.truncate(kept);
        self.kinds.truncate(kept);
        self.misshapen.retain(|row| *row < self.lines.len());
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let at = row * self.width + column;
        Cell { kind: self.kinds[at], value: self.values[at], line: self.lines[row], texts: &self.texts }
    }
}

/// `x, y`, or `x1, x2, …, y`.
pub fn default_names(width: usize) -> Vec<String> {
    let feature = |index: usize| if width == 2 { "x".to_owned() } else { format!("x{index}") };
    (1..width).map(feature).chain(["y".to_owned()]).collect()
}

impl Table {
    /// Data that was typed or generated: no header, and the target last.
    pub(super) fn bare(block: Block) -> Self {
        Self {
            names: default_names(block.width),
            index: vec![false; block.width],
            blocks: vec![block],
            ignored_lines: None,
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    pub(super) fn count(&self, column: usize, kind: Kind) -> usize {
        self.blocks.iter().map(|block| block.tally[column][kind as usize] as usize).sum()
    }

    pub(super) fn is_blank(&self, column: usize) -> bool {
        self.count(column, Kind::Missing) == self.len()
    }

    /// Whether a column is a remark or a calculation beside the table: mostly empty, and past a blank one.
    pub(super) fn is_aside(&self, column: usize) -> bool {
        let blank = |before: &usize| self.is_blank(*before);
        2 * self.count(column, Kind::Missing) > self.len()
            && (0..column).skip_while(blank).any(|before| blank(&before))
    }

    /// A few words among numbers are typos, to be reported; they do not make a text column.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let texts = self.count(column, Kind::Text);
        let numbers = self.len() - texts - self.count(column, Kind::Missing);
        numbers > 0 && numbers >= texts
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'_>> {
        self.blocks.iter().flat_map(move |block| (0..block.len()).map(move |row| block.cell(row, column)))
    }

    /// An error about the first cell of `kind` in `column`, if there is one.
    pub(super) fn refuse(&self, column: usize, kind: Kind, why: impl Fn(&Cell) -> Message) -> Result<()> {
        let found = (self.count(column, kind) > 0).then(|| self.cells(column).find(|cell| cell.kind == kind));
        let Some(cell) = found.flatten() else { return Ok(()) };
        let place = if self.ignored_lines.is_some() { msg!("data-place") } else { msg!("points-place") };
        let place = place.with("line", u64::from(cell.line)).with("column", &self.names[column]);
        Err(Error::from(why(&cell).with("text", text::clip(&cell.text(), 60))).within(place))
    }

    /// A column by name, in any letter case, or by position from 1.
    pub fn column(&self, wanted: &str) -> Result<usize> {
        let names = || self.names.iter();
        let by_position = || {
            wanted
                .trim()
                .parse::<usize>()
                .ok()
                .filter(|at| (1..=self.names.len()).contains(at))
                .map(|at| at - 1)
        };
        let found = names().position(|name| name == wanted.trim());
        let found = found.or_else(|| names().position(|name| text::folded(name) == text::folded(wanted)));
        found.or_else(by_position).ok_or_else(|| {
            let error = Error::from(msg!("data-no-column", name = wanted, columns = Message::list(names())));
            error.suggest(wanted, names().map(String::as_str))
        })
    }
}
