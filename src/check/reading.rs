//! Reads a student's table from text: CSV, Markdown or columns set apart by spaces, with remarks around it.

use super::heading::{IGNORED, answer_keys, column_named, holds_answers};
use super::{Answer, Sheet, SheetLine};
use crate::data::{read_number, records};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::objective::Problem;
use crate::report::Column;

const MAX_STEP_NUMBER: u64 = 100_000;
/// What students write in a cell that they leave open.
const BLANKS: [&str; 8] = ["", "-", "—", "–", "?", "_", "n/a", "NA"];

impl Sheet {
    /// `separator` is given where the text was not typed, but came from a workbook.
    pub fn read(source: &str, separator: Option<u8>, problem: &Problem) -> Result<Self> {
        let WrittenTable { header, body } = WrittenTable::find(source, separator, problem)?;
        Self::of(&body, &read_header(&header, &body, problem)?)
    }

    /// As [`Sheet::read`], for a table of `steps` steps whose student may have worked beside it and under it.
    pub fn read_among_notes(
        source: &str,
        separator: Option<u8>,
        problem: &Problem,
        steps: u64,
    ) -> Result<Self> {
        let WrittenTable { header, mut body } = WrittenTable::find(source, separator, problem)?;
        let named: Vec<Option<Column>> =
            header.cells.iter().map(|heading| column_named(heading, problem)).collect();
        // Otherwise an unknown heading may be a parameter's, and is not to be passed over.
        let has_every_parameter =
            (0..problem.size()).all(|index| named.contains(&Some(Column::Theta(index))));
        let step_column = named.iter().position(|column| *column == Some(Column::Step));
        let (Some(step_column), true) = (step_column, has_every_parameter) else {
            return Self::of(&body, &read_header(&header, &body, problem)?);
        };
        let step_of = |row: &WrittenRow| read_step_number(row.cells.get(step_column)?).ok();
        // A table that begins at 1 may number its start so, and then has one more line.
        let last_number = steps + step_of(&body[0]).unwrap_or(0).min(1);
        if let Some(last) = body.iter().position(|row| step_of(row) == Some(last_number)) {
            body.truncate(last + 1);
        }
        body.retain(|row| row.cells.get(step_column).is_some_and(|cell| !cell.is_empty()));
        let mut columns = Vec::new();
        for column in named {
            columns.push(column.filter(|column| !columns.contains(column)).unwrap_or(IGNORED));
        }
        Self::of(&body, &columns)
    }

    fn of(body: &[WrittenRow], columns: &[Column]) -> Result<Self> {
        let width = columns.iter().filter(|column| holds_answers(**column)).count();
        Ok(Self::new(read_body(body, columns)?, width, columns.contains(&Column::Step)))
    }
}

struct WrittenTable {
    header: WrittenRow,
    /// Never empty.
    body: Vec<WrittenRow>,
}

impl WrittenTable {
    fn find(source: &str, separator: Option<u8>, problem: &Problem) -> Result<Self> {
        let mut rows = written_rows(source, separator)?;
        // Where lists are set apart by semicolons, a spreadsheet opens a file with commas as one column.
        if rows.iter().all(WrittenRow::is_one_cell)
            && rows.first().is_some_and(|row| row.cells[0].contains(','))
        {
            let lines: Vec<&str> = rows.iter().map(|row| row.cells[0].as_str()).collect();
            let mut split = written_rows(&lines.join("\n"), Some(b','))?;
            for (row, whole) in split.iter_mut().zip(&rows) {
                row.file_line = whole.file_line;
            }
            rows = split;
        }
        let Some(first_of_body) = rows.iter().position(WrittenRow::begins_with_a_number) else {
            return Err(msg!("check-empty").into());
        };
        let body = rows.split_off(first_of_body);
        // Units may stand under the header.
        let names_answers = |row: &WrittenRow| {
            row.cells.iter().any(|cell| column_named(cell, problem).is_some_and(holds_answers))
        };
        if let Some(header) = rows.iter().rposition(names_answers) {
            rows.truncate(header + 1);
        }
        let Some(header) = rows.pop().filter(WrittenRow::can_be_a_header) else {
            return Err(msg!("check-no-header", columns = Message::list(column_keys(problem))).into());
        };
        Ok(Self { header, body })
    }
}

fn written_rows(source: &str, separator: Option<u8>) -> Result<Vec<WrittenRow>> {
    let rows =
        records(source, separator)?.into_iter().map(|(file_line, cells)| WrittenRow { file_line, cells });
    Ok(rows.filter(|row| !row.is_comment() && !row.is_rule()).collect())
}

/// One line of the text, split into cells.
struct WrittenRow {
    file_line: u32,
    /// Never empty.
    cells: Vec<String>,
}

impl WrittenRow {
    fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') || self.cells[0].starts_with("```")
    }

    fn is_one_cell(&self) -> bool {
        self.cells[1..].iter().all(String::is_empty)
    }

    /// Such as the `|---|:-:|` of Markdown.
    fn is_rule(&self) -> bool {
        self.cells.iter().all(|cell| cell.chars().all(|c| matches!(c, '-' | ':' | '+' | '=')))
    }

    fn begins_with_a_number(&self) -> bool {
        self.cells.iter().find(|cell| !cell.is_empty()).is_some_and(|first| is_an_answer(first))
    }

    fn can_be_a_header(&self) -> bool {
        self.cells.iter().all(|cell| read_number(cell).is_none())
    }

    fn has_a_number(&self) -> bool {
        self.cells.iter().any(|cell| is_an_answer(cell))
    }

    fn has_a_number_at(&self, index: usize) -> bool {
        self.cells.get(index).is_some_and(|cell| is_an_answer(cell))
    }

    /// Says which line `error` is in.
    fn locate(&self, error: Error) -> Error {
        error.within(msg!("file-line", line = u64::from(self.file_line)))
    }
}

fn is_an_answer(cell: &str) -> bool {
    Answer::parse(cell).is_ok()
}

fn column_keys(problem: &Problem) -> Vec<String> {
    let mut keys = vec![Column::Step.key(problem)];
    keys.extend(answer_keys(problem));
    keys
}

fn read_header(header: &WrittenRow, body: &[WrittenRow], problem: &Problem) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for (index, heading) in header.cells.iter().enumerate() {
        match column_named(heading, problem) {
            Some(column) => columns.push(column),
            None if body.iter().any(|row| row.has_a_number_at(index)) => {
                return Err(unknown_column(heading, problem));
            }
            // A column of remarks holds nothing to check.
            None => columns.push(IGNORED),
        }
    }
    Ok(columns)
}

fn unknown_column(heading: &str, problem: &Problem) -> Error {
    let keys = column_keys(problem);
    let error = Error::from(msg!("check-unknown-column", name = heading, columns = Message::list(&keys)));
    error.suggest(heading, keys.iter().map(String::as_str))
}

fn read_body(body: &[WrittenRow], columns: &[Column]) -> Result<Vec<SheetLine>> {
    let is_numbered = columns.contains(&Column::Step);
    let mut lines: Vec<SheetLine> = Vec::new();
    for row in body {
        // Without step numbers, a remark cannot be told from a line of wrong answers.
        let is_remark = is_numbered && !row.has_a_number();
        if is_remark {
            continue;
        }
        let line = read_line(&row.cells, columns, lines.len() as u64).map_err(|error| row.locate(error))?;
        if lines.last().is_some_and(|last| last.number >= line.number) {
            return Err(row.locate(msg!("check-order").into()));
        }
        lines.push(line);
    }
    Ok(lines)
}

fn read_line(cells: &[String], columns: &[Column], default_number: u64) -> Result<SheetLine> {
    if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
        return Err(msg!("check-too-many-cells", width = columns.len()).into());
    }
    let mut line = SheetLine { number: default_number, cells: Vec::new() };
    for (&column, cell) in columns.iter().zip(cells) {
        if column == Column::Step {
            line.number = read_step_number(cell)?;
        } else if holds_answers(column) && !BLANKS.contains(&cell.as_str()) {
            line.cells.push((column, Answer::in_a_cell(cell)));
        }
    }
    line.cells.sort_by_key(|(column, _)| *column);
    Ok(line)
}

fn read_step_number(cell: &str) -> Result<u64> {
    let is_a_step = |number: f64| number.fract() == 0.0 && (0.0..=MAX_STEP_NUMBER as f64).contains(&number);
    match read_number(cell) {
        Some(number) if is_a_step(number) => Ok(number as u64),
        _ => Err(msg!("check-step-number", text = cell, limit = MAX_STEP_NUMBER).into()),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::sheet;
    use crate::message::Lang;

    fn refusal(table: &str) -> String {
        sheet(table).unwrap_err().sentence(Lang::En)
    }

    #[test]
    fn a_markdown_table_is_read_and_its_blanks_are_counted() {
        let sheet = sheet("| t | θ | L |\n|---|---|---|\n| 0 | 0 | 5 |\n| 1 | 0.5 | ? |\n").unwrap();
        assert_eq!(sheet.filled_cells(), 3);
        assert_eq!(sheet.blank, 1);
    }

    #[test]
    fn a_table_that_a_spreadsheet_has_put_into_one_column_is_split_again() {
        assert_eq!(sheet("\"t,theta,loss\"\n\"0,0,5\"\n\"1,0.5,\"\n").unwrap().filled_cells(), 3);
    }

    #[test]
    fn a_row_of_units_is_not_the_header() {
        assert_eq!(sheet("t,theta\n(s),(kg)\n0,0\n1,0.5\n").unwrap().filled_cells(), 2);
    }

    #[test]
    fn an_unknown_column_is_refused_only_if_it_holds_numbers() {
        assert!(sheet("t,theta,notes\n0,0,easy\n").is_ok());
        assert!(refusal("t,theta,notes\n0,0,7\n").contains("\"notes\" is not a column"));
    }

    #[test]
    fn a_table_needs_a_header() {
        assert!(refusal("0,0\n1,0.5\n").contains("t, theta, gradient, loss"));
    }

    #[test]
    fn steps_must_rise() {
        assert!(refusal("t,theta\n0,0\n2,1\n1,0.5\n").starts_with("line 4"));
    }
}
