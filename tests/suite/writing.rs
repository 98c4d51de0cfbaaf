//! Output never costs a file.

use crate::support::{GRADUS, call, call_in};
use std::fs::{self, File};
use std::process::{Command, Stdio};

#[test]
fn output_never_replaces_an_input_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let data = "x,y\n1,2\n2,5\n";
    fs::write(folder.path().join("d.csv"), data).unwrap();
    fs::write(folder.path().join("s.toml"), "data = 'd.csv'").unwrap();
    fs::hard_link(folder.path().join("d.csv"), folder.path().join("link.csv")).unwrap();
    for command in [
        "run --data d.csv -o ./d.csv",
        "sweep --data d.csv -o link.csv",
        "run --setup s.toml -o d.csv",
        "run --setup s.toml -o s.toml",
    ] {
        call_in(folder.path(), command, b"").refused(&["was not written", "reads from"]);
    }
    assert_eq!(fs::read_to_string(folder.path().join("d.csv")).unwrap(), data);
}

#[test]
#[cfg(unix)]
fn a_log_that_standard_output_is_appended_to_keeps_its_lines() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "earlier\n").unwrap();
    let appending = File::options().append(true).open(&log).unwrap();
    let mut command = Command::new(GRADUS);
    command.args(["run", "--steps", "0", "--format", "csv", "-o", "/dev/stdout"]);
    assert!(command.stdout(appending).stderr(Stdio::null()).status().unwrap().success());
    assert!(fs::read_to_string(&log).unwrap().starts_with("earlier\nt,theta"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    fs::write(&path, "old").unwrap();
    let mut child = Command::new(GRADUS)
        .args(["run", "--steps", "1e12", "--every", "1e6", "-o"])
        .arg(&path)
        .spawn()
        .unwrap();
    let is_writing = || {
        let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap();
        open.flatten()
            .filter_map(|file| fs::read_link(file.path()).ok())
            .any(|target| target.parent() == Some(folder.path()))
    };
    let deadline = std::time::Instant::now() + crate::pty::PATIENCE;
    while !is_writing() && std::time::Instant::now() < deadline {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let was_writing = is_writing();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(was_writing);
    assert_eq!(
        (fs::read_dir(&folder).unwrap().count(), fs::read_to_string(&path).unwrap()),
        (1, "old".into())
    );
}

#[test]
fn a_long_wide_latex_table_comes_in_parts_that_fit_a_page_and_lose_no_cell() {
    let latex = call("run --function a^2+b^2+c^2+d^2 --steps 99 --lr 0.01 --format latex").out;
    let parts: Vec<&str> = latex.split("\\begin{tabular}").skip(1).collect();
    let rows = |part: &&str| {
        part.lines()
            .filter(|line| line.ends_with("\\\\"))
            .map(|row| row.matches('&').count())
            .collect::<Vec<_>>()
    };
    assert!(parts.iter().map(rows).all(|rows| rows.len() <= 31 && rows[0] <= 6));
    assert_eq!(parts.iter().map(|part| rows(part)[1..].iter().sum::<usize>()).sum::<usize>(), 100 * 9);
}

#[test]
fn a_greek_capital_stays_greek_in_latex() {
    let done = call_in(
        &std::env::temp_dir(),
        "run --data - --steps 1 --format latex",
        "ΔT,Ω\n1,2\n2,5\n".as_bytes(),
    );
    assert!(done.out.contains("$\\Delta $T") && done.out.contains("$\\Omega $"), "{}", done.out);
}
