//! A student's table, read from text.

use super::Answer;
use crate::data::{read_number, records};
use crate::formula::names;
use crate::message::{Charset, Error, Message, Result, text};
use crate::msg;
use crate::objective::Problem;
use crate::report::{Column, Columns};

/// Stands for any column that is not checked.
const IGNORED: Column = Column::Epoch;
const LAST_STEP: u64 = 100_000;

#[derive(Debug)]
pub struct Sheet {
    /// The lines with something filled in.
    pub lines: Vec<Line>,
    /// Whether it has a column of step numbers. If not, lines count from 0.
    pub numbered: bool,
    pub first_number: u64,
    /// The cells that were left empty.
    pub blank: usize,
}

#[derive(Debug)]
pub struct Line {
    pub number: u64,
    /// In the order in which they are worked out.
    pub cells: Vec<(Column, Answer)>,
}

impl Line {
    /// Puts what was written in the columns `kind(0)`, `kind(1)`, … into `vector`.
    pub fn overwrite(&self, kind: fn(usize) -> Column, vector: &mut [f64]) {
        for (index, entry) in vector.iter_mut().enumerate() {
            self.cells
                .iter()
                .filter(|(column, answer)| *column == kind(index) && answer.is_a_number())
                .for_each(|(_, answer)| *entry = answer.value);
        }
    }
}

/// The column that a heading names, in any of the three languages.
pub fn column_named(heading: &str, problem: &Problem) -> Option<Column> {
    let heading = heading.trim().trim_end_matches("(t)").trim_end_matches("(θ)").replace('\\', "");
    let parameter = |name: &str| {
        let exactly = problem.names.iter().position(|known| names::same(known, name));
        exactly.or_else(|| {
            problem.names.iter().position(|known| names::same(&text::folded(known), &text::folded(name)))
        })
    };
    let plain = Charset::Ascii.spell(&heading).to_lowercase().replace([' ', '-'], "_");
    let symbol = problem.symbol().to_lowercase();
    let by = ["grad_", "gradient_", "gradiente_", &format!("d{symbol}/d")]
        .iter()
        .find_map(|prefix| parameter(plain.strip_prefix(prefix)?));
    parameter(&heading).map(Column::Theta).or(by.map(Column::Gradient)).or(match plain.as_str() {
        "t" | "step" | "iteration" | "iter" | "k" | "n" | "i" | "paso" | "passo" | "iteracion"
        | "iteracao" => Some(Column::Step),
        "theta" if problem.size() == 1 => Some(Column::Theta(0)),
        "gradient" | "grad" | "gradiente" | "slope" | "grad_l" | "grad_f" | "grad_j"
            if problem.size() == 1 =>
        {
            Some(Column::Gradient(0))
        }
        "loss" | "l" | "f" | "j" | "cost" | "perdida" | "perda" | "costo" | "coste" | "custo" => {
            Some(Column::Loss)
        }
        "lr" => Some(Column::Rate),
        "epoch" | "batch" | "full_loss" | "epoca" | "lote" | "" => Some(IGNORED),
        other => (other == symbol).then_some(Column::Loss),
    })
}

impl Sheet {
    /// `separator` is given where the text was not typed, but came from a workbook.
    pub fn read(source: &str, separator: Option<u8>, problem: &Problem) -> Result<Self> {
        let is_rule = |cells: &[String]| {
            cells.iter().all(|cell| cell.chars().all(|c| matches!(c, '-' | ':' | '+' | '=')))
        };
        let mut records = records(source, separator)?;
        records.retain(|(_, cells)| {
            !cells[0].starts_with('#') && !cells[0].starts_with("```") && !is_rule(cells)
        });
        let is_number = |cell: &String| read_number(cell).is_some();
        let body = records.iter().position(|(_, cells)| {
            cells.iter().find(|cell| !cell.is_empty()).is_some_and(|first| Answer::parse(first).is_ok())
        });
        let keys: Vec<String> =
            Columns::new(problem.size(), false, false).0.iter().map(|column| column.key(problem)).collect();
        let header =
            body.and_then(|body| body.checked_sub(1)).filter(|at| !records[*at].1.iter().any(is_number));
        let header = header.ok_or_else(|| {
            Error::from(if body.is_some() {
                msg!("check-no-header", columns = Message::list(&keys))
            } else {
                msg!("check-empty")
            })
        })?;
        let column = |(at, heading): (usize, &String)| {
            // A column of remarks holds nothing to check.
            let remarks = !records[header + 1..]
                .iter()
                .any(|(_, cells)| cells.get(at).is_some_and(|cell| Answer::parse(cell).is_ok()));
            let unknown =
                Error::from(msg!("check-unknown-column", name = heading, columns = Message::list(&keys)));
            column_named(heading, problem)
                .or(remarks.then_some(IGNORED))
                .ok_or_else(|| unknown.suggest(heading, keys.iter().map(String::as_str)))
        };
        let columns = records[header].1.iter().enumerate().map(column).collect::<Result<Vec<_>>>()?;
        let mut lines: Vec<Line> = Vec::new();
        let is_remark = |cells: &[String]| {
            let step = columns.iter().position(|column| *column == Column::Step);
            step.is_some() && cells.iter().all(|cell| Answer::parse(cell).is_err())
        };
        for ((place, cells), count) in
            records[header + 1..].iter().filter(|(_, cells)| !is_remark(cells)).zip(0..)
        {
            let line = read_line(&columns, cells, count)
                .map_err(|error| error.within(msg!("file-line", line = u64::from(*place))))?;
            if lines.last().is_some_and(|last| last.number >= line.number) {
                return Err(
                    Error::from(msg!("check-order")).within(msg!("file-line", line = u64::from(*place)))
                );
            }
            lines.push(line);
        }
        let asked = columns
            .iter()
            .filter(|column| matches!(column, Column::Theta(_) | Column::Gradient(_) | Column::Loss));
        Ok(Self::new(lines, asked.count(), columns.contains(&Column::Step)))
    }

    /// Each line has room for `width` answers.
    pub fn new(mut lines: Vec<Line>, width: usize, numbered: bool) -> Self {
        let first_number = lines.first().map_or(0, |line| line.number);
        let blank = lines.iter().map(|line| width - line.cells.len()).sum();
        lines.retain(|line| !line.cells.is_empty());
        Self { lines, numbered, first_number, blank }
    }

    /// Where no length is set, a table with nothing worked out in it cannot be called right or unfinished.
    pub(super) fn refuse_untouched(&self) -> Result<()> {
        let only_the_start = |line: &Line| {
            line.number == 0 && line.cells.iter().all(|(column, _)| matches!(column, Column::Theta(_)))
        };
        match &self.lines[..] {
            [] => Err(msg!("check-empty").into()),
            [line] if self.blank > 0 && only_the_start(line) => Err(msg!("check-untouched").into()),
            _ => Ok(()),
        }
    }
}

fn read_line(columns: &[Column], cells: &[String], count: u64) -> Result<Line> {
    if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
        return Err(msg!("check-too-many-cells", width = columns.len()).into());
    }
    let mut line = Line { number: count, cells: Vec::new() };
    for (column, cell) in columns.iter().zip(cells) {
        match column {
            Column::Step => {
                let whole = read_number(cell)
                    .filter(|number| number.fract() == 0.0 && (0.0..=LAST_STEP as f64).contains(number));
                line.number =
                    whole.ok_or_else(|| msg!("check-step-number", text = cell, limit = LAST_STEP))? as u64;
            }
            Column::Theta(_) | Column::Gradient(_) | Column::Loss
                if !["", "-", "—", "–", "?", "_", "n/a", "NA"].contains(&cell.as_str()) =>
            {
                line.cells.push((*column, Answer::in_a_cell(cell)));
            }
            _ => {}
        }
    }
    line.cells.sort_by_key(|(column, _)| *column);
    Ok(line)
}
