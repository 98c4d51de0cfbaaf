//! Consecutive rows of a table. Blocks are read, and later copied out, in parallel.

use super::cell::{CellKind, Reading, bare_number, classify_formatted, text_of};
use crate::message::number;
use foldhash::HashMap;

#[derive(Debug)]
pub struct Block {
    pub width: usize,
    /// A number, or for text its place in `texts`.
    pub values: Vec<f64>,
    pub kinds: Vec<CellKind>,
    pub lines: Vec<u32>,
    pub texts: TextPool,
    /// For each column, how many cells are of each kind.
    pub tally: Vec<[u32; CellKind::COUNT]>,
    /// For each column, whether it has a number like `R$ 1.250`, which is not plain enough to be taken for a decimal.
    pub has_decorated_number: Vec<bool>,
    /// Rows whose cells cannot be matched with the columns.
    pub misshapen_rows: Vec<usize>,
}

/// The cells of a block that are no bare numbers.
#[derive(Debug, Default)]
pub struct TextPool {
    /// One after another, with where each ends.
    words: String,
    ends: Vec<usize>,
    /// Labels repeat, and are read once; a column of names or dates is not worth remembering.
    known: HashMap<Vec<u8>, Reading>,
}

impl TextPool {
    const MAX_KNOWN: usize = 1024;

    pub fn add(&mut self, word: &str) -> Reading {
        self.words += word;
        self.ends.push(self.words.len());
        (CellKind::Text, (self.ends.len() - 1) as f64)
    }

    fn word(&self, place: usize) -> &str {
        &self.words[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|place| self.word(place))
    }

    #[inline(never)]
    fn read(&mut self, field: &[u8], dressed: &mut bool) -> Reading {
        if let Some(known) = self.known.get(field) {
            return *known;
        }
        let text = text_of(field);
        let cell = match classify_formatted(&text) {
            (CellKind::Text, _) => self.add(&text),
            (CellKind::PointOrThousands, value) => {
                *dressed |= !text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '-' | '−' | '+'));
                return (CellKind::PointOrThousands, value);
            }
            other => other,
        };
        if self.known.len() < Self::MAX_KNOWN && !cell.0.is_number() {
            self.known.insert(field.to_vec(), cell);
        }
        cell
    }

    pub fn mentions_total(&self) -> bool {
        ["otal", "OTAL"].iter().any(|part| self.words.contains(part))
    }

    pub fn finish(&mut self) {
        self.known = HashMap::default();
    }
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub kind: CellKind,
    pub value: f64,
    pub line: u32,
    texts: &'a TextPool,
}

impl Cell<'_> {
    pub fn text(&self) -> String {
        match self.kind {
            CellKind::Text => self.texts.word(self.value as usize).to_owned(),
            CellKind::Missing => String::new(),
            CellKind::Plain | CellKind::Point => number::full(self.value),
            CellKind::Comma => number::full(self.value).replace('.', ","),
            CellKind::PointOrThousands => number::fixed(self.value, 3),
            CellKind::CommaOrThousands => number::fixed(self.value, 3).replace('.', ","),
        }
    }
}

impl Block {
    /// With room for at most `rows` rows.
    pub fn new(width: usize, rows: usize) -> Self {
        Self {
            width,
            values: vec![0.0; width * rows],
            kinds: vec![CellKind::Missing; width * rows],
            lines: Vec::with_capacity(rows),
            texts: TextPool::default(),
            tally: vec![[0; CellKind::COUNT]; width],
            has_decorated_number: vec![false; width],
            misshapen_rows: vec![],
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn push_row(&mut self, cells: impl IntoIterator<Item = Reading>, line: u32) {
        let places = self.len() * self.width..;
        for (((kind, value), tally), at) in cells.into_iter().zip(&mut self.tally).zip(places) {
            (self.kinds[at], self.values[at]) = (kind, value);
            tally[kind as usize] += 1;
        }
        self.lines.push(line);
    }

    /// Fields beyond the last column are passed over, and those that it lacks are missing.
    #[inline(always)]
    pub fn push_record<'a>(&mut self, mut fields: impl Iterator<Item = &'a [u8]>, line: u32) {
        let start = self.len() * self.width;
        let cells = self.kinds[start..].iter_mut().zip(&mut self.values[start..]);
        for (((kind, value), tally), dressed) in
            cells.zip(&mut self.tally).zip(&mut self.has_decorated_number)
        {
            let field = fields.next().unwrap_or_default();
            (*kind, *value) = bare_number(field).unwrap_or_else(|| self.texts.read(field, dressed));
            tally[*kind as usize] += 1;
        }
        self.lines.push(line);
    }

    /// Returns the line that the row was on.
    pub fn remove_row(&mut self, row: usize) -> u32 {
        let (start, later) = (row * self.width, (row + 1) * self.width..self.len() * self.width);
        self.tally.iter_mut().zip(&self.kinds[start..]).for_each(|(tally, kind)| tally[*kind as usize] -= 1);
        self.values.copy_within(later.clone(), start);
        self.kinds.copy_within(later, start);
        self.misshapen_rows.retain(|other| *other != row);
        self.misshapen_rows.iter_mut().filter(|other| **other > row).for_each(|other| *other -= 1);
        self.lines.remove(row)
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let at = row * self.width + column;
        Cell { kind: self.kinds[at], value: self.values[at], line: self.lines[row], texts: &self.texts }
    }
}
