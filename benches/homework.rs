//! Times `assign` and `marks` on classes of several sizes, each the least of three runs.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const SIZES: [usize; 3] = [30, 300, 2_000];
const PROBLEMS: [&str; 2] = ["--points 1,2;2,3;3,5 --steps 3", "--points 1,0,1 --hidden 2 --steps 2"];
const REPEATS: usize = 3;

/// Runs `gradus LINE`, and returns the seconds that it took.
fn run(folder: &Path, line: &str) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gradus"));
    command.args(line.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    assert!(command.status().unwrap().success(), "gradus {line} failed");
    began.elapsed().as_secs_f64()
}

/// Of every four students, one is right, one has one wrong cell, one has a neighbour's sheet, and one has every
/// cell wrong, which is the dearest to mark.
fn hand_in(folder: &Path, size: usize) {
    let answers = fs::read_to_string(folder.join("0/answers.csv")).unwrap();
    let lines: Vec<&str> = answers.lines().map(|line| line.split_once(',').unwrap().1).collect();
    let tables: Vec<&[&str]> = lines[1..].chunks((lines.len() - 1) / size).collect();
    fs::create_dir(folder.join("in")).unwrap();
    for student in 0..size {
        let mut rows: Vec<String> = tables[student].iter().map(ToString::to_string).collect();
        match student % 4 {
            1 => rows[1] = rows[1].replacen('.', "1.", 1),
            2 => rows = tables[student - 1].iter().map(ToString::to_string).collect(),
            3 => rows = rows.iter().map(|row| row.replace('.', "1.")).collect(),
            _ => {}
        }
        let name = format!("in/s{student}_4410_assignsubmission_file_sheet.csv");
        fs::write(folder.join(name), format!("{}\n{}\n", lines[0], rows.join("\n"))).unwrap();
    }
}

fn main() {
    for problem in PROBLEMS {
        for size in SIZES {
            let temporary = tempfile::tempdir().unwrap();
            let folder = temporary.path();
            let names: String = (0..size).map(|number| format!("s{number}\n")).collect();
            fs::write(folder.join("class.txt"), names).unwrap();
            let least = |line: &dyn Fn(usize) -> String| {
                (0..REPEATS).map(|repeat| run(folder, &line(repeat))).fold(f64::MAX, f64::min)
            };
            let assign = least(&|repeat| format!("assign {repeat} --students class.txt {problem}"));
            hand_in(folder, size);
            let marks = least(&|_| "marks 0 in --format csv".to_owned());
            println!("{size:5} students  assign {assign:6.3} s  marks {marks:6.3} s  {problem}");
        }
    }
}
