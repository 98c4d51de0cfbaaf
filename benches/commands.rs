//! Times whole commands on small and large inputs, each the least of three runs.
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../tests/suite/wait.rs"]
mod wait;

use gradus::random::{Purpose, normal, stream};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait::Background;

const ROSENBROCK: &str = "--function (1-x)^2+100(y-x^2)^2 --start -1.2,1 --lr 0.001";
const NETWORK: &str = "--generate wave --rows 1000000 --model a*tanh(u*x+p)+b*tanh(v*x+q)+c*tanh(w*x+r)+d";

const REPEATS: usize = 3;

/// Normal features, and a class that depends on the first and the last of them.
struct DataFile {
    name: &'static str,
    rows: usize,
    features: usize,
}

const FILES: [DataFile; 4] = [
    DataFile { name: "narrow.csv", rows: 3_000_000, features: 1 },
    DataFile { name: "wide.csv", rows: 20_000, features: 500 },
    DataFile { name: "usual.csv", rows: 1_000_000, features: 20 },
    DataFile { name: "tall.csv", rows: 10_000_000, features: 8 },
];

const COMMANDS: &[&str] = &[
    "run",
    "sweep",
    "check sheet.csv --lr 0.1",
    "plot -o a.svg --example ravine",
    "plot -o a.png --example ravine --view surface",
    "plot -o a.gif --example ravine",
    "run ROSENBROCK --steps 1000000 --format table",
    "run ROSENBROCK --steps 1000000 --format markdown",
    "run ROSENBROCK --steps 1000000 --format latex",
    "run ROSENBROCK --steps 1000000 --format csv",
    "run ROSENBROCK --steps 1000000 --format json",
    "run ROSENBROCK --steps 1000000 --last --optimizer newton",
    "run ROSENBROCK --steps 100000 --last --subject-to x^2+y^2<=1",
    "sweep ROSENBROCK --steps 1000000",
    "check long.csv ROSENBROCK",
    "run NETWORK --steps 100 --last",
    "run NETWORK --steps 5 --last --optimizer newton",
    "run --data narrow.csv --steps 100 --last",
    "run --data wide.csv --loss logistic --steps 100 --last",
    "run --data wide.csv --loss logistic --steps 5 --last --optimizer newton",
    "run --data usual.csv --loss logistic --steps 100 --last",
    "run --data usual.csv --loss logistic --steps 5 --last --optimizer newton",
    "run --data tall.csv --loss hinge --batch 1 --epochs 1 --last",
    "sweep --data usual.csv --loss logistic --steps 20",
    "plot -o a.png --data usual.csv --loss logistic --steps 20 --view contour",
];

impl DataFile {
    fn write_in(&self, folder: &Path) {
        let mut out = BufWriter::new(File::create(folder.join(self.name)).unwrap());
        let mut random = stream(0, Purpose::Data);
        let mut x = vec![0.0; self.features];
        for _ in 0..self.rows {
            for feature in &mut x {
                *feature = (1e4 * normal(&mut random)).round() / 1e4;
                write!(out, "{feature},").unwrap();
            }
            let score = x[0] - 0.5 * x[self.features - 1] + normal(&mut random);
            writeln!(out, "{}", u8::from(score > 0.0)).unwrap();
        }
    }
}

/// Runs `gradus LINE`, and returns the seconds that it took.
fn run(folder: &Path, line: &str) -> f64 {
    let line = line.replace("ROSENBROCK", ROSENBROCK).replace("NETWORK", NETWORK);
    let mut command = Command::new(env!("CARGO_BIN_EXE_gradus"));
    command.args(line.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    let status = Background::start(move || command.status().unwrap()).wait_for(&line);
    let seconds = began.elapsed().as_secs_f64();
    assert!(status.success(), "gradus {line} failed: {status}");
    seconds
}

fn main() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    for file in FILES {
        file.write_in(folder);
    }
    // The tables that `check` reads.
    run(folder, "run --steps 3 -o sheet.csv");
    run(folder, "run ROSENBROCK --steps 5000 -o long.csv");

    for line in COMMANDS {
        let mut least = f64::MAX;
        for _ in 0..REPEATS {
            least = least.min(run(folder, line));
        }
        println!("{least:7.3} s  {line}");
    }
}
