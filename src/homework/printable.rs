//! All the sheets in one web page, which prints a page for each student. A browser has the letters of any name.

use super::sheets::problem;
use super::{Key, Task};
use crate::check::worksheet::given_cells;
use crate::message::{Lang, Message};
use crate::msg;
use crate::report::Column;
use quick_xml::escape::escape;

/// A wider table is printed in several parts, each with the step again.
const MAX_COLUMNS_IN_A_PART: usize = 6;

const STYLE: &str = "body { font: 12pt/1.4 sans-serif; max-width: 17cm; margin: auto }
section + section { break-before: page }
h1 { font-size: 16pt; margin: 1.5em 0 0.8em }
p { margin: 0.3em 0 }
table { border-collapse: collapse; margin-top: 1.2em; break-inside: avoid }
th, td { border: 1px solid #555; width: 2.5cm; height: 0.9cm; text-align: center }
th:first-child, td:first-child { width: 1cm }";

pub fn printable(key: &Key) -> String {
    let title = said(&msg!("worksheet-title"), key.lang);
    let sections: String = key.tasks.iter().map(|task| section(key, task)).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <style>\n{STYLE}\n</style>\n{sections}</html>\n",
        key.lang.code()
    )
}

fn said(message: &Message, lang: Lang) -> String {
    escape(message.say(lang)).into_owned()
}

fn section(key: &Key, task: &Task) -> String {
    let plan = &task.scene.plans[0];
    let mut html = format!("<section>\n<h1>{}</h1>\n", said(&(&task.student).into(), key.lang));
    for line in problem(key, task) {
        html += &format!("<p>{}</p>\n", said(&line, key.lang));
    }
    for part in Column::of_worksheet(plan)[1..].chunks(MAX_COLUMNS_IN_A_PART) {
        let columns = [&[Column::Step], part].concat();
        let headings = columns.iter().map(|column| said(&column.heading(&plan.problem), key.lang));
        html += &format!("<table>\n{}", row("th", headings));
        for t in 0..=plan.length() {
            html += &row("td", given_cells(plan, &columns, t).into_iter());
        }
        html += "</table>\n";
    }
    html + "</section>\n"
}

fn row(tag: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells.map(|cell| format!("<{tag}>{cell}</{tag}>")).collect();
    format!("<tr>{cells}</tr>\n")
}

#[cfg(test)]
mod tests {
    use super::super::testing::key;
    use super::*;

    #[test]
    fn each_student_has_a_section_and_their_name_stays_text() {
        let html = printable(&key("points=1,2;2,3", &["Ana", "<script>"]));
        assert_eq!(html.matches("<section>").count(), 2);
        assert!(html.contains("<h1>&lt;script&gt;</h1>"));
    }
}
