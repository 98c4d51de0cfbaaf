//! Times the real binary as people meet it: in a pseudo-terminal, and over SSH on loopback.
//! Memory is read from /proc, so it is reported on Linux only.
#![allow(clippy::unwrap_used, dead_code)]

mod classroom;
#[path = "../../tests/suite/emulator.rs"]
mod emulator;
mod networks;
mod pictures;
#[path = "../../tests/suite/pty.rs"]
mod pty;
#[path = "../../tests/suite/student.rs"]
mod student;
#[path = "../../tests/suite/wait.rs"]
mod wait;

use emulator::Model;
use gradus::message::text::superscript;
use pty::Pty;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

const GRADUS: &str = env!("CARGO_BIN_EXE_gradus");
const PASSCODE: &str = "benchmark";
const MEDIUM_SCREEN: [u16; 2] = [120, 36];
const LARGE_SCREEN: [u16; 2] = [200, 60];

/// A screen that has been silent for this long has finished its background work.
const SETTLED: Duration = Duration::from_millis(300);

/// Times of the same action, shown as their median and their 99th percentile.
#[derive(Default)]
struct Timings(Vec<Duration>);

impl Timings {
    fn record_since(&mut self, began: Instant) {
        self.0.push(began.elapsed());
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut milliseconds: Vec<f64> = self.0.iter().map(|time| 1e3 * time.as_secs_f64()).collect();
        milliseconds.sort_by(f64::total_cmp);
        let median = milliseconds[self.len() / 2];
        let worst = milliseconds[(self.len() * 99).div_ceil(100) - 1];
        write!(out, "median {median:.1} ms, 99th percentile {worst:.1} ms")
    }
}

fn open(settings: &str, size: [u16; 2]) -> Pty {
    open_in(Model::Plain, settings, size)
}

fn open_in(model: Model, settings: &str, size: [u16; 2]) -> Pty {
    let mut arguments = vec![GRADUS];
    arguments.extend(settings.split_whitespace());
    let mut pty =
        Pty::spawn_in(model, &arguments, &[("COLORTERM", "truecolor"), ("GRADUS_PASSCODE", PASSCODE)], size);
    pty.shows("t = 0");
    pty
}

fn peak_kibibytes(pty: &Pty) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pty.process_id())).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    rest.split_whitespace().next()?.parse().ok()
}

fn peak_megabytes(pty: &Pty) -> f64 {
    peak_kibibytes(pty).unwrap_or(f64::NAN) * 1024.0 / 1e6
}

/// The time from each key until its frame's last line has arrived.
fn time_steps(pty: &mut Pty, steps: RangeInclusive<u64>) -> Timings {
    let size = pty.master.get_size().unwrap();
    let line = |pty: &Pty, row: u16| pty.screen().contents_between(row, 0, row, size.cols);
    let rule_row = size.rows - 2;
    let mut timings = Timings::default();
    for t in steps {
        let header = format!("t = {t} /");
        let rule = format!("⁽{}⁾ = ", superscript(t + 1));
        let began = Instant::now();
        pty.send(" ");
        pty.wait_until(&header, |pty| line(pty, rule_row).contains(&rule) && line(pty, 0).contains(&header));
        timings.record_since(began);
    }
    timings
}

fn first_frame() {
    let mut timings = Timings::default();
    for _ in 0..30 {
        let began = Instant::now();
        let mut pty = open("", MEDIUM_SCREEN);
        pty.shows("q quit");
        timings.record_since(began);
    }
    println!("first frame: {timings}");
}

fn small_problems() {
    const STEPS: u64 = 200;
    for settings in ["", "--lr 0.01", "--example rosenbrock", "--example line --view contour"] {
        let mut pty = open(settings, MEDIUM_SCREEN);
        pty.wait_for_silence(SETTLED);
        let bytes_before = pty.bytes.len();
        let timings = time_steps(&mut pty, 1..=STEPS);
        let bytes = (pty.bytes.len() - bytes_before) as u64 / STEPS;
        println!("120x36 [{settings}]: {timings}; {bytes} bytes a step; {:.1} MB", peak_megabytes(&pty));
    }
}

fn long_history() {
    const LENGTH: u64 = 1_000_000;
    const STEPS_A_VIEW: u64 = 100;

    let settings = "--generate line --optimizer adam --lr 0.001 --schedule inverse --steps 2000000";
    let mut pty = open(settings, LARGE_SCREEN);
    pty.send(&format!(":goto {LENGTH}\r")).shows(&format!("t = {LENGTH} /"));
    let mut reached = LENGTH;
    for view in ["contour", "data", "surface", "slice", "loss", "rate"] {
        pty.send(&format!(":view={view}\r")).wait_for_silence(SETTLED);
        let timings = time_steps(&mut pty, reached + 1..=reached + STEPS_A_VIEW);
        reached += STEPS_A_VIEW;
        println!("200x60, a million steps, {view}: {timings}");
    }

    println!("going to any of them: {}", time_jumps(&mut pty, LENGTH));
    println!("memory with them: {:.0} MB", peak_megabytes(&pty));
}

/// To a hundred steps below `length`.
fn time_jumps(pty: &mut Pty, length: u64) -> Timings {
    // Multiples of the golden ratio scatter evenly.
    const JUMP: u64 = 618_033;
    let mut jumps = Timings::default();
    for index in 1..=100 {
        let t = index * JUMP % length;
        let began = Instant::now();
        pty.send(&format!(":goto {t}\r")).shows(&format!("t = {t} /"));
        jumps.record_since(began);
    }
    jumps
}

fn busy_landscape() {
    const PAN_RIGHT: &str = "m\x1b[Cm";
    let mut pty =
        open("--generate blobs --rows 1000000 --loss logistic --lr 0.1 --view contour", LARGE_SCREEN);
    pty.shows("of 1000000 rows").wait_for_silence(SETTLED);
    let mut timings = Timings::default();
    for t in 1..=100 {
        // Each pan asks for a new landscape, so one is always being computed.
        pty.send(PAN_RIGHT).wait_for_silence(Duration::from_millis(15));
        let began = Instant::now();
        pty.send(" ").shows(&format!("t = {t} /"));
        timings.record_since(began);
    }
    println!("200x60, computing a landscape over a million rows: {timings}");
}

fn shows_rate(pty: &Pty, rate: &str) -> bool {
    pty.text().split_once("rate γ").is_some_and(|(_, rest)| rest.trim_start().starts_with(rate))
}

fn tuning_on_large_data() {
    for optimizer in ["gd", "adam", "newton", "bfgs"] {
        let settings =
            format!("--generate blobs --rows 1000000 --loss logistic --lr 0.2 --optimizer {optimizer}");
        let mut pty = open(&settings, MEDIUM_SCREEN);
        pty.send("   ").shows("t = 3 /").wait_for_silence(SETTLED);
        let mut timings = Timings::default();
        for (key, rate) in [("+", "0.3"), ("-", "0.2")].repeat(25) {
            pty.wait_for_silence(Duration::from_millis(50));
            let began = Instant::now();
            pty.send(key).wait_until(rate, |pty| shows_rate(pty, rate));
            timings.record_since(began);
        }
        println!("120x36, tuning {optimizer} on a million rows: {timings}");
    }
}

fn main() {
    let parts: [(&str, fn()); 8] = [
        ("first-frame", first_frame),
        ("small", small_problems),
        ("history", long_history),
        ("landscape", busy_landscape),
        ("tuning", tuning_on_large_data),
        ("networks", networks::run),
        ("pictures", pictures::run),
        ("classroom", classroom::run),
    ];
    // Naming some parts runs only those.
    let named: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in parts {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}
