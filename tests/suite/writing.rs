//! Output never costs a file, and LaTeX comes out fit to use.

use crate::support::{Folder, GRADUS, Process, assert_contains, call, call_with_input};
#[cfg(target_os = "linux")]
use crate::wait::poll_until;
use std::fs;
use std::process::{Command, Stdio};

#[test]
fn output_never_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    let data = "x,y\n1,2\n2,5\n";
    folder.write("d.csv", data);
    folder.write("s.toml", "data = 'd.csv'");
    fs::hard_link(folder.path("d.csv"), folder.path("link.csv")).unwrap();
    let commands = [
        "run --data d.csv -o ./d.csv",
        "sweep --data d.csv -o link.csv",
        "run --setup s.toml -o d.csv",
        "run --setup s.toml -o s.toml",
    ];
    for command in commands {
        folder.call(command).assert_refused(&["was not written", "reads from"]);
    }
    assert_eq!(folder.read("d.csv"), data);
}

#[test]
#[cfg(unix)]
fn a_log_that_standard_output_is_appended_to_keeps_its_lines() {
    let folder = Folder::new();
    folder.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
    let mut command = Command::new(GRADUS);
    command.args(["run", "--steps", "0", "--format", "csv", "-o", "/dev/stdout"]);
    command.stdout(log).stderr(Stdio::null());
    assert_eq!(Process::spawn(&mut command).wait_for_exit().code(), Some(0));
    let text = folder.read("log");
    assert!(text.starts_with("earlier\nt,theta"), "{text}");
}

#[cfg(target_os = "linux")]
fn has_a_file_open_in(process: &Process, folder: &Folder) -> bool {
    let descriptors = fs::read_dir(format!("/proc/{}/fd", process.child.id())).unwrap();
    let mut open_files = descriptors.flatten().filter_map(|entry| fs::read_link(entry.path()).ok());
    open_files.any(|path| path.parent() == Some(folder.root()))
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_write_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("rows.csv", "old");
    let mut command = Command::new(GRADUS);
    command.args(["run", "--steps", "1e12", "--every", "1e6", "-o", &folder.path("rows.csv")]);
    let mut process = Process::spawn(&mut command);
    poll_until("the write to begin", || has_a_file_open_in(&process, &folder));

    process.child.kill().unwrap();
    process.wait_for_exit();
    assert_eq!(folder.file_names(), ["rows.csv"]);
    assert_eq!(folder.read("rows.csv"), "old");
}

/// For each row of a LaTeX table, how many cells follow the first.
fn cells_after_the_first(table: &str) -> Vec<usize> {
    let rows = table.lines().filter(|line| line.ends_with("\\\\"));
    rows.map(|row| row.matches('&').count()).collect()
}

#[test]
fn a_long_wide_latex_table_comes_in_parts_that_fit_a_page_and_lose_no_cell() {
    let latex = call("run --function a^2+b^2+c^2+d^2 --steps 99 --lr 0.01 --format latex").stdout;
    let mut total = 0;
    for part in latex.split("\\begin{tabular}").skip(1) {
        let rows = cells_after_the_first(part);
        let (header, body) = rows.split_first().unwrap();
        assert!(body.len() <= 30, "a part has {} rows", body.len());
        assert!(*header <= 6, "a part has {header} columns beside t");
        total += body.iter().sum::<usize>();
    }
    // Each row has four parameters, their gradients, and the loss.
    assert_eq!(total, 100 * 9);
}

#[test]
fn a_greek_capital_stays_greek_in_latex() {
    let latex = call_with_input("run --data - --steps 1 --format latex", "ΔT,Ω\n1,2\n2,5\n").stdout;
    assert_contains(&latex, "$\\Delta $T");
    assert_contains(&latex, "$\\Omega $");
}
