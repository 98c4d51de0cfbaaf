//! Times whole commands on small and large inputs, each the least of three runs.
#![allow(clippy::unwrap_used)]

use gradus::random::{Purpose, normal, stream};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROSENBROCK: &str = "--function (1-x)^2+100(y-x^2)^2 --start -1.2,1 --lr 0.001";
const NETWORK: &str = "--generate wave --rows 1000000 --model a*tanh(u*x+p)+b*tanh(v*x+q)+c*tanh(w*x+r)+d";

/// Each file's name, rows and features.
const FILES: [(&str, usize, usize); 4] = [
    ("narrow.csv", 3_000_000, 1),
    ("wide.csv", 20_000, 500),
    ("usual.csv", 1_000_000, 20),
    ("tall.csv", 10_000_000, 8),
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

fn write_data(path: &Path, rows: usize, features: usize) {
    let (mut out, random) = (BufWriter::new(File::create(path).unwrap()), &mut stream(0, Purpose::Data));
    for _ in 0..rows {
        let x: Vec<f64> = (0..features).map(|_| (1e4 * normal(random)).round() / 1e4).collect();
        x.iter().for_each(|x| write!(out, "{x},").unwrap());
        writeln!(out, "{}", u8::from(x[0] - 0.5 * x[features - 1] + normal(random) > 0.0)).unwrap();
    }
}

fn seconds(folder: &Path, line: &str) -> f64 {
    let line = line.replace("ROSENBROCK", ROSENBROCK).replace("NETWORK", NETWORK);
    let mut command = Command::new(env!("CARGO_BIN_EXE_gradus"));
    command.args(line.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    assert!(command.status().unwrap().success(), "{line}");
    began.elapsed().as_secs_f64()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    FILES
        .into_iter()
        .for_each(|(name, rows, features)| write_data(&folder.path().join(name), rows, features));
    seconds(folder.path(), "run --steps 3 -o sheet.csv");
    seconds(folder.path(), "run ROSENBROCK --steps 5000 -o long.csv");
    for line in COMMANDS {
        println!("{:7.3} s  {line}", (0..3).map(|_| seconds(folder.path(), line)).fold(f64::MAX, f64::min));
    }
}
