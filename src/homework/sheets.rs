//! A student's sheet as CSV, and the teacher's table of everyone's answers.

use super::{Key, Task};
use crate::check::worksheet;
use crate::class_list::plain;
use crate::message::{Lang, Locale, Message, number};
use crate::msg;
use crate::report::{Column, Format, ReportOptions, TableWriter, spreadsheet_field};
use std::io::{self, Write};

/// The problem, and how exact the answers are to be.
pub(super) fn problem(key: &Key, task: &Task) -> Vec<Message> {
    let mut lines = worksheet::problem(&task.scene, 0);
    lines.push(msg!("homework-instructions", decimals = u64::from(key.decimals)));
    lines
}

pub fn write_sheet(key: &Key, task: &Task, out: &mut dyn Write) -> io::Result<()> {
    // A spreadsheet may garble the accents, and leaves the plain spelling.
    let name = &task.student;
    let name = if name.is_ascii() { name.clone() } else { format!("{name} ({})", plain(name)) };
    let mut lines = vec![msg!("homework-student", name = name)];
    lines.extend(problem(key, task));
    let caption: Vec<String> = lines.iter().map(|line| line.say(key.lang)).collect();
    let options = ReportOptions::new(Format::Csv, Locale { lang: key.lang, ..Locale::default() });
    worksheet::write_under(&caption, &task.scene.plans[0], options, out)
}

/// What follows the label in a sheet's line for its student, in whichever language.
pub(super) fn written_name(source: &str) -> Option<&str> {
    let labels = Lang::ALL.map(|lang| format!("# {}", msg!("homework-student", name = "").say(lang)));
    source.lines().find_map(|line| Some(labels.iter().find_map(|label| line.split_once(label.trim_end()))?.1))
}

pub fn write_answers(key: &Key, out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = key.tasks.first() else { return Ok(()) };
    let columns = Column::of_worksheet(&first.scene.plans[0]);
    let mut headings = vec![("student".to_owned(), 0)];
    headings.extend(columns.iter().map(|column| (column.key(first.scene.problem_of(0)), 0)));
    let mut table = TableWriter::open(Format::Csv, Locale::default(), &headings, out)?;
    for task in &key.tasks {
        let plan = &task.scene.plans[0];
        for row in &task.rows {
            let mut cells = vec![spreadsheet_field(&task.student)];
            for column in &columns {
                cells.push(match column.value(plan, &row.row()) {
                    Some(value) => number::fixed(value, key.decimals as usize),
                    None => column.label(plan, &row.row(), worksheet::MAX_LISTED_ROWS),
                });
            }
            table.row(&cells, out)?;
        }
    }
    table.close(out)
}

#[cfg(test)]
mod tests {
    use super::super::testing::key;
    use super::*;

    #[test]
    fn a_sheet_has_its_student_and_its_data_and_no_command() {
        let key = key("points=1,2;2,3", &["José"]);
        let mut sheet = Vec::new();
        write_sheet(&key, &key.tasks[0], &mut sheet).unwrap();
        let sheet = String::from_utf8(sheet).unwrap();
        assert_eq!(written_name(&sheet), Some(" José (jose)"));
        assert!(sheet.contains("# Data: (") && sheet.contains("3 decimals") && !sheet.contains("gradus"));
    }
}
