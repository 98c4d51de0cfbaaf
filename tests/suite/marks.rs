//! A round of homework, from the class list to the marks.

use crate::support::{Folder, assert_contains, assert_lacks};
use crate::workbooks::{visible, xlsx};
use serde_json::{Value, json};
use std::fs;

const CLASS: &str = "id,Name\n1,Ana García\n2,Bo\n3,Cy\n4,Di\n5,Eva\n6,Fay\n7,=Gus/../x\n";
const ASSIGN: &str = "assign hw --students class.csv --points '1,2; 2,3; 3,5' --lr 0.1 --steps 2";

fn assigned() -> Folder {
    let folder = Folder::new();
    folder.write("class.csv", CLASS);
    folder.call(ASSIGN).assert_status(0);
    fs::create_dir(folder.path("in")).unwrap();
    folder
}

/// A student's sheet, filled in from its own `# Data:` line with nothing of gradus's. The first gradient is
/// multiplied by `first_factor`.
fn worked(folder: &Folder, student: &str, first_factor: f64) -> String {
    let sheet = folder.read(&format!("hw/sheets/{student}.csv"));
    let data = sheet.lines().find_map(|line| line.split_once("# Data:")).unwrap().1;
    let numbers: Vec<f64> =
        data.split(['(', ')', ',', ' ', '"']).filter_map(|word| word.parse().ok()).collect();
    let mut lines: Vec<String> =
        sheet.lines().take_while(|line| !line.starts_with("0,")).map(String::from).collect();
    let rounded = |number: f64| (1000.0 * number).round() / 1000.0;
    let [mut w, mut b] = [0.0; 2];
    for t in 0..=2 {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            numbers.chunks(2).map(|point| of(point[0], w * point[0] + b - point[1])).sum::<f64>() / 3.0
        };
        let factor = if t == 0 { first_factor } else { 1.0 };
        let grad_w = rounded(factor * mean(&|x, error| x * error));
        let grad_b = rounded(factor * mean(&|_, error| error));
        let loss = rounded(mean(&|_, error| error * error / 2.0));
        lines.push(format!("{t},{w},{b},{grad_w},{grad_b},{loss}"));
        w = rounded(w - 0.1 * grad_w);
        b = rounded(b - 0.1 * grad_b);
    }
    lines.join("\n")
}

fn without_caption(sheet: &str) -> Vec<&str> {
    sheet.lines().filter(|line| !line.contains('#')).collect()
}

/// Each student has handed in something else, or nothing.
fn handed_in() -> Folder {
    let folder = assigned();
    let with_decimal_commas = worked(&folder, "Ana García", 1.0).replace(',', ";").replace('.', ",");
    folder.write("in/garciaana_17_4410_homework.csv", with_decimal_commas.replace('\n', "\r\n"));
    let rows = without_caption(&worked(&folder, "Bo", 2.0)).join(";");
    folder.write("in/Bo_23_assignsubmission_file_sheet.xlsx", xlsx(&[visible("Sheet1", &rows)]));
    folder.write("in/Cy.csv", worked(&folder, "Bo", 1.0));
    folder.write("in/Di.xlsx", b"PK\x03\x04 cut short");
    folder.write("in/upload-7.csv", worked(&folder, "Eva", 2.0));
    folder.write("in/.~lock.Cy.csv#", "a lock");
    folder
}

fn column(marks: &Value, name: &str) -> Value {
    marks["students"].as_array().unwrap().iter().map(|student| student[name].clone()).collect()
}

#[test]
fn a_whole_round_gives_each_student_a_score_and_a_cause() {
    let marks = handed_in().call("marks hw in --format json").json();
    // Two of the first step's five cells are wrong, and the second step follows from them.
    assert_eq!(column(&marks, "score"), json!([1.0, 0.8, 0.0, null, 0.8, null, null]));
    assert_eq!(
        column(&marks, "cause"),
        json!([
            null,
            "loss-factor",
            "other-numbers",
            "unreadable",
            "loss-factor",
            "not-handed-in",
            "not-handed-in"
        ])
    );
    assert_eq!(marks["slips"], json!([{"cause": "loss-factor", "students": 2}]));
    assert_eq!(marks["students"][2]["note"], "Worked on the numbers of Bo.");
}

#[test]
fn the_spreadsheet_keeps_a_name_as_text_and_the_slips_go_beside_it() {
    let marks = handed_in().call("marks hw in --format csv");
    assert!(marks.stdout.starts_with("student,score,cause,"), "{}", marks.stdout);
    assert_contains(&marks.stdout, "\n'=Gus/../x,,not-handed-in,");
    assert_contains(&marks.stderr, "loss-factor (2)");
}

#[test]
fn feedback_has_the_arithmetic_names_nobody_else_and_replaces_no_edited_text() {
    let folder = handed_in();
    folder.call("marks hw in --feedback out").assert_status(0);
    assert_contains(&folder.read("out/Bo.txt"), "Score: 80%");
    assert_contains(&folder.read("out/Bo.txt"), "∇L = (−8, −3)");
    assert_lacks(&folder.read("out/Cy.txt"), "Bo");
    folder.call("marks hw in --feedback out").assert_status(0);
    folder.write("out/Bo.txt", "See me.");
    folder.call("marks hw in --feedback out").assert_refused(&["Bo.txt"]);
}

#[test]
fn with_no_files_the_sheets_are_marked_where_they_were_written() {
    let folder = assigned();
    folder.write("hw/sheets/Bo.csv", worked(&folder, "Bo", 1.0));
    let marks = folder.call("marks hw --format json").json();
    assert_eq!(column(&marks, "score"), json!([null, 1.0, null, null, null, null, null]));
}

#[test]
fn the_same_list_and_seed_give_the_same_files_and_another_seed_does_not() {
    let folder = assigned();
    folder.call(&ASSIGN.replace("hw", "again")).assert_status(0);
    folder.call(&ASSIGN.replace("hw", "other --seed 1")).assert_status(0);
    assert_eq!(folder.read("hw/sheets.html"), folder.read("again/sheets.html"));
    assert_ne!(folder.read("hw/answers.csv"), folder.read("other/answers.csv"));
}

#[test]
fn assigning_again_adds_a_late_student_and_loses_neither_a_sheet_nor_the_key() {
    let folder = assigned();
    folder.write("hw/sheets/Bo.csv", "filled in");
    folder.write("class.csv", format!("{CLASS}8,Hal\n"));
    folder.call(ASSIGN).assert_status(0);
    assert_eq!(folder.read("hw/sheets/Bo.csv"), "filled in");
    assert_contains(&folder.read("hw/sheets/Hal.csv"), "# Data: ");

    let key = folder.read("hw/key.toml");
    folder.call(&format!("{ASSIGN} --seed 5")).assert_refused(&["other homework"]);
    folder.call("marks hw -o hw/key.toml").assert_refused(&["was not written"]);
    assert_eq!(folder.read("hw/key.toml"), key);
}

#[test]
fn homework_on_a_data_file_is_marked_after_that_file_has_gone() {
    let folder = Folder::new();
    folder.write("class.csv", "Ana\nBo\n");
    folder.write("houses.csv", "area,price\n1,2\n2,3\n3,5\n");
    folder.call("assign hw --students class.csv --data houses.csv").assert_status(0);
    fs::remove_file(folder.path("houses.csv")).unwrap();
    let answers = folder.read("hw/answers.csv");
    let own =
        answers.lines().filter(|line| !line.starts_with("Ana")).map(|line| line.split_once(',').unwrap().1);
    folder.write("hw/sheets/Bo.csv", own.collect::<Vec<_>>().join("\n"));
    assert_eq!(column(&folder.call("marks hw --format json").json(), "score"), json!([null, 1.0]));
}

#[test]
fn a_key_of_format_one_marks_as_it_did() {
    let folder = Folder::new();
    folder.write("key.toml", fs::read(crate::support::fixture("key-v1.toml")).unwrap());
    folder.write("Ana.csv", "t,theta\n0,0\n1,0.5\n2,0.88\n");
    let marks = folder.call("marks . Ana.csv --format json").json();
    assert_eq!(column(&marks, "score"), json!([1.0]));
}
