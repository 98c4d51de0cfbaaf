//! Times the real binary as people meet it: in a pseudo-terminal, and over SSH on loopback.
//! Memory is read from /proc, so it is reported on Linux only.
#![allow(clippy::unwrap_used, dead_code)]

#[path = "../tests/suite/pty.rs"]
mod pty;
#[path = "../tests/suite/student.rs"]
mod student;

use pty::Pty;
use std::sync::Arc;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use student::Student;

const GRADUS: &str = env!("CARGO_BIN_EXE_gradus");
const PASSCODE: &str = "benchmark";

fn open(settings: &str, size: [u16; 2]) -> Pty {
    let arguments: Vec<&str> = [GRADUS].into_iter().chain(settings.split_whitespace()).collect();
    let mut pty = Pty::spawn(&arguments, &[("COLORTERM", "truecolor"), ("GRADUS_PASSCODE", PASSCODE)], size);
    pty.shows("t = 0");
    pty
}

fn settle(pty: &mut Pty) {
    while pty.read(Duration::from_millis(300)) {}
}

fn megabytes(pty: &Pty) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pty.child.process_id().unwrap()))
        .unwrap_or_default();
    let kilobytes =
        status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
    kilobytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    1e3 * began.elapsed().as_secs_f64()
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    format!(
        "median {:.1} ms, 99th percentile {:.1} ms",
        times[times.len() / 2],
        times[(times.len() * 99).div_ceil(100) - 1]
    )
}

/// The time from each key until its frame's last line has arrived, and the bytes of a step.
fn steps(pty: &mut Pty, from: u64, count: u64) -> (String, u64) {
    let before = pty.bytes.len();
    let step = |t: u64| {
        let (header, rule) =
            (format!("t = {t} /"), format!("⁽{}⁾ = ", gradus::message::text::superscript(t + 1)));
        let line = |pty: &Pty, row: u16| {
            pty.parser.screen().contents_between(row, 0, row, pty.master.get_size().unwrap().cols)
        };
        let foot = pty.master.get_size().unwrap().rows - 2;
        milliseconds(|| {
            _ = pty.send(" ").until(|pty| line(pty, foot).contains(&rule) && line(pty, 0).contains(&header))
        })
    };
    (spread((from + 1..=from + count).map(step).collect()), (pty.bytes.len() - before) as u64 / count)
}

fn small_screens() {
    let first_frame = |_| {
        let mut opened = None;
        milliseconds(|| _ = opened.insert(open("", [120, 36])).shows("q quit"))
    };
    println!("first frame: {}", spread((0..30).map(first_frame).collect()));
    for settings in ["", "--lr 0.01", "--example rosenbrock", "--example line --view contour"] {
        let mut pty = open(settings, [120, 36]);
        settle(&mut pty);
        let (times, bytes) = steps(&mut pty, 0, 200);
        println!("120x36 [{settings}]: {times}; {bytes} bytes a step; {:.1} MB", megabytes(&pty));
    }
}

fn long_history() {
    let mut pty =
        open("--generate line --optimizer adam --lr 0.001 --schedule inverse --steps 2000000", [200, 60]);
    pty.send(":goto 1000000\r").shows("t = 1000000 /");
    for (view, round) in ["contour", "data", "surface", "slice", "loss", "rate"].into_iter().zip(0..) {
        settle(pty.send(&format!(":view={view}\r")));
        println!("200x60, a million steps, {view}: {}", steps(&mut pty, 1_000_000 + 100 * round, 100).0);
    }
    let jump = |t: u64| milliseconds(|| _ = pty.send(&format!(":goto {t}\r")).shows(&format!("t = {t} /")));
    println!(
        "going to any of them: {}",
        spread((1..=100).map(|index| index * 618_033 % 1_000_000).map(jump).collect())
    );
    println!("memory with them: {:.0} MB", megabytes(&pty));
}

fn busy_landscape() {
    let mut pty = open("--generate blobs --rows 1000000 --loss logistic --lr 0.1 --view contour", [200, 60]);
    settle(pty.shows("of 1000000 rows"));
    // Each pan asks for a new landscape, so one is always being computed.
    let stepping = |t: u64| {
        pty.send("m\x1b[Cm");
        while pty.read(Duration::from_millis(15)) {}
        milliseconds(|| _ = pty.send(" ").shows(&format!("t = {t} /")))
    };
    println!(
        "200x60, computing a landscape over a million rows: {}",
        spread((1..=100).map(stepping).collect())
    );
}

fn tuning_on_large_data() {
    for optimizer in ["gd", "adam", "newton", "bfgs"] {
        let settings =
            format!("--generate blobs --rows 1000000 --loss logistic --lr 0.2 --optimizer {optimizer}");
        let mut pty = open(&settings, [120, 36]);
        settle(pty.send("   ").shows("t = 3 /"));
        let tune = |round: usize| {
            let (key, rate) = [("+", "0.3"), ("-", "0.2")][round % 2];
            let shown = |pty: &Pty| {
                let text = pty.text();
                text.split("rate γ").nth(1).is_some_and(|rest| rest.trim_start().starts_with(rate))
            };
            while pty.read(Duration::from_millis(50)) {}
            milliseconds(|| _ = pty.send(key).until(shown))
        };
        println!("120x36, tuning {optimizer} on a million rows: {}", spread((0..50).map(tune).collect()));
    }
}

async fn classroom() {
    const STUDENTS: usize = 200;
    const STEPS: usize = 100;
    let folder = tempfile::tempdir().unwrap();
    let mut teacher = open(
        &format!("serve --lr 0.01 --listen 127.0.0.1:0 --host-key {}/key", folder.path().display()),
        [120, 36],
    );
    let port = teacher
        .shows("passcode")
        .text()
        .split("ssh -p ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let (empty, pressed, mut followers) =
        (megabytes(&teacher), Arc::new(Mutex::new(Vec::<Instant>::new())), Vec::new());
    let _stalled = Student::join(port, "stalled", PASSCODE, [120, 36], &[]).await;
    let mut racer = Student::join(port, "racer", PASSCODE, [120, 36], &[]).await;
    racer
        .shows("t = 0")
        .await
        .send(":generate=blobs rows=10000 loss=logistic steps=1e9 tol=none speed=max\rp")
        .await;
    tokio::spawn(async move { while racer.read().await {} });
    for index in 0..STUDENTS {
        let (mut student, pressed) =
            (Student::join(port, &format!("s{index}"), PASSCODE, [120, 36], &[]).await, pressed.clone());
        student.shows("t = 0").await;
        followers.push(tokio::spawn(async move {
            let mut times = Vec::new();
            while times.len() < STEPS && student.read().await {
                let header = student.parser.screen().contents_between(0, 60, 0, 120);
                let shown = header
                    .split("t = ")
                    .nth(1)
                    .and_then(|rest| rest.split(' ').next()?.parse().ok())
                    .unwrap_or(0usize);
                // A skipped frame counts as late until a later one arrives.
                times.extend(
                    pressed
                        .lock()
                        .unwrap()
                        .iter()
                        .take(shown)
                        .skip(times.len())
                        .map(|at| 1e3 * at.elapsed().as_secs_f64())
                        .collect::<Vec<_>>(),
                );
            }
            times
        }));
    }
    let mut clock = tokio::time::interval(Duration::from_millis(100));
    for _ in 0..STEPS {
        clock.tick().await;
        pressed.lock().unwrap().push(Instant::now());
        teacher.send(" ");
    }
    let mut times = Vec::new();
    for follower in followers {
        times.extend(follower.await.unwrap());
    }
    println!(
        "{STUDENTS} students, teacher's key to their frame: {}; {:.2} MB each",
        spread(times),
        (megabytes(&teacher) - empty) / STUDENTS as f64
    );
}

fn main() {
    small_screens();
    long_history();
    busy_landscape();
    tuning_on_large_data();
    tokio::runtime::Runtime::new().unwrap().block_on(classroom());
}
