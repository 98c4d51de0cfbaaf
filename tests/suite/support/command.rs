//! Running the binary with pipes, and reading its JSON.

use crate::wait::{Background, poll_for};
use serde_json::Value;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use tempfile::TempDir;

pub const GRADUS: &str = env!("CARGO_BIN_EXE_gradus");

const BAD_INPUT_STATUS: i32 = 2;

/// A child process that does not outlive its test.
pub struct Process {
    pub child: Child,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self { child: command.spawn().unwrap() }
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        poll_for("the process to exit", || self.child.try_wait().unwrap())
    }

    pub fn read_stdout(&mut self) -> Background<String> {
        read_in_background(self.child.stdout.take().unwrap())
    }

    pub fn read_stderr(&mut self) -> Background<String> {
        read_in_background(self.child.stderr.take().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_in_background(pipe: impl Read + Send + 'static) -> Background<String> {
    Background::start(move || std::io::read_to_string(pipe).unwrap())
}

/// How a command ended, and what it printed.
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    line: String,
}

impl Outcome {
    #[track_caller]
    pub fn json(&self) -> Value {
        let Ok(json) = serde_json::from_str(&self.stdout) else {
            panic!("gradus {} gave no JSON: {}{}", self.line, self.stdout, self.stderr);
        };
        json
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) {
        assert_eq!(self.status, status, "the status of gradus {}: {}", self.line, self.stderr);
    }

    /// The input was refused with a message that holds all of `words`.
    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        self.assert_status(BAD_INPUT_STATUS);
        assert_eq!(self.stdout, "", "the output of gradus {}", self.line);
        for word in words {
            assert!(
                self.stderr.contains(word),
                "gradus {} does not say {word:?}: {}",
                self.line,
                self.stderr
            );
        }
    }
}

fn call_in(folder: &Path, line: &str, input: &[u8]) -> Outcome {
    let mut command = Command::new(GRADUS);
    command.args(shlex::split(line).unwrap()).current_dir(folder);
    command.env("LC_ALL", "C.UTF-8").env("TERM", "xterm").env("XDG_DATA_HOME", folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = Process::spawn(&mut command);

    let mut stdin = process.child.stdin.take().unwrap();
    let input = input.to_vec();
    // The write fails if the command refuses its input before reading all of it.
    std::thread::spawn(move || stdin.write_all(&input));
    let stdout = process.read_stdout();
    let stderr = process.read_stderr();

    let what = format!("the output of gradus {line}");
    let stdout = stdout.wait_for(&what);
    let stderr = stderr.wait_for(&what);
    let status = process.wait_for_exit().code().unwrap();
    Outcome { status, stdout, stderr, line: line.to_owned() }
}

/// Runs `gradus LINE`, with the words split as a shell would split them.
pub fn call(line: &str) -> Outcome {
    call_with_input(line, "")
}

pub fn call_with_input(line: &str, input: impl AsRef<[u8]>) -> Outcome {
    call_in(&std::env::temp_dir(), line, input.as_ref())
}

/// Runs `gradus run SETTINGS` with `table` as its data.
pub fn run_on_table(table: impl AsRef<[u8]>, settings: &str) -> Outcome {
    call_with_input(&format!("run --data - {settings}"), table)
}

/// The columns of `table` that a run uses, as in `target from [a,b]`.
pub fn chosen_columns(table: &str, settings: &str) -> String {
    let data = &run_on_table(table, &format!("{settings} --steps 0 --format json")).json()["data"];
    format!("{} from {}", data["target"], data["features"]).replace('"', "")
}

/// A temporary folder to keep files and run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        self.root().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn call(&self, line: &str) -> Outcome {
        call_in(self.root(), line, b"")
    }

    pub fn call_with_input(&self, line: &str, input: &str) -> Outcome {
        call_in(self.root(), line, input.as_bytes())
    }
}

/// The first run of `gradus run SETTINGS`, as JSON.
#[track_caller]
pub fn run(settings: &str) -> Value {
    call(&format!("run {settings} --format json")).json()["runs"][0].take()
}

#[track_caller]
pub fn summary(settings: &str) -> Value {
    run(settings)["summary"].take()
}

#[track_caller]
pub fn final_theta(settings: &str) -> Vec<f64> {
    numbers(&last_row(&run(settings))["theta"])
}

pub fn last_row(run: &Value) -> &Value {
    run["rows"].as_array().unwrap().last().unwrap()
}

/// An array of numbers, or a single number.
#[track_caller]
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().map(|item| item.as_f64().unwrap()).collect(),
        single => vec![single.as_f64().unwrap()],
    }
}
