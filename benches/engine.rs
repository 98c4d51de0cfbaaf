//! Times the engine on CSV files, for `peers.py` to set beside other tools. Prints one JSON object:
//! for each piece of work, its least time in milliseconds and an answer to compare.

use gradus::descent::Stepper;
use gradus::host::files::load_data;
use gradus::objective::{Plane, PlaneBasis};
use gradus::real::values;
use gradus::setup::words::assignments;
use gradus::setup::{Entry, Origin, Scene, Setup};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::time::Instant;

const REPEATS: usize = 5;
const LANDSCAPE_COLUMNS: usize = 160;
const LANDSCAPE_ROWS: usize = 80;

fn setup(settings: &str) -> Setup {
    let mut entries = Vec::new();
    for assignment in assignments(settings).expect("known settings") {
        let entry = Entry::parse(assignment.setting, assignment.value, Origin::User).expect("a valid value");
        entries.push(entry);
    }
    Setup::gather(None, entries).expect("valid settings")
}

fn load(path: &str) -> Setup {
    let mut setup = setup(&format!("data={path}"));
    load_data(&mut setup, &|source, _| source).expect("a readable file");
    setup
}

/// A scene on the table that `data` has already loaded.
fn scene(data: &Setup, settings: &str) -> Scene {
    let mut setup = setup(&format!("data=loaded {settings}"));
    setup.table.clone_from(&data.table);
    Scene::open(setup).expect("a valid scene")
}

/// The least time for one unit, where each call of `work` does `units` of them.
fn time(units: u32, mut work: impl FnMut() -> Vec<f64>) -> Value {
    let mut least = f64::INFINITY;
    let mut answer = Vec::new();
    for _ in 0..REPEATS {
        let began = Instant::now();
        answer = work();
        least = least.min(1e3 * began.elapsed().as_secs_f64());
    }
    json!({"ms": least / f64::from(units), "answer": answer})
}

/// The time of one epoch, which includes a pass over all the rows for the full loss.
fn time_descent(data: &Setup, settings: &str, epochs: u32) -> Value {
    let scene = scene(data, settings);
    let at_start: Stepper = Stepper::start(&scene.plans[0]).expect("a valid start");
    time(epochs, || {
        let mut stepper = at_start.clone();
        stepper.finish();
        stepper.row().theta.to_vec()
    })
}

/// One of `count` evenly spaced coordinates from −3 to 3.
fn coordinate(index: usize, count: usize) -> f64 {
    -3.0 + 6.0 * index as f64 / (count - 1) as f64
}

/// The answer is the sum of each row of heights.
fn time_landscape(data: &Setup) -> Value {
    let plan = &scene(data, "loss=logistic lr=0.1").plans[0];
    time(1, || {
        let basis = PlaneBasis::Parameters { anchor: vec![0.1; plan.problem.size()], axes: [0, 1] };
        let plane = Plane::new(&plan.problem, plan.tuning(0).terms, basis.into());
        let sum_of_row = |row: usize| {
            let mut plane = plane.clone();
            let y = coordinate(row, LANDSCAPE_ROWS);
            (0..LANDSCAPE_COLUMNS).map(|column| plane.at([coordinate(column, LANDSCAPE_COLUMNS), y])).sum()
        };
        (0..LANDSCAPE_ROWS).into_par_iter().map(sum_of_row).collect()
    })
}

/// The answer is the features of the last row.
fn time_reading(path: &str) -> Value {
    time(1, || {
        let scene = scene(&load(path), "lr=0.1");
        let data = &scene.problem_of(0).fit().expect("a problem with data").data;
        data.rows().features(data.len() - 1).to_vec()
    })
}

/// Each with the start, which the peers take over.
fn time_networks(spiral: &str, classes: &str) -> Value {
    let wide = "loss=softmax hidden=32,32";
    let works = [
        ("spiral", spiral, "loss=logistic hidden=8,8 lr=0.03 batch=10 order=cyclic epochs=100", 100),
        ("epoch", classes, &format!("{wide} optimizer=adam lr=0.001 batch=50 order=cyclic epochs=1"), 1),
        ("full-batch", classes, &format!("{wide} lr=0.1 steps=5"), 5),
    ];
    let mut results = json!({});
    for (name, path, settings, units) in works {
        let data = load(path);
        results[name] = time_descent(&data, settings, units);
        results[name]["start"] = values(&scene(&data, settings).plans[0].start).into();
    }
    results
}

fn time_linear_models(small: &str, large: &str, others: &[String]) -> Value {
    let data = load(large);
    let mut results = json!({
        "half-mse": time_descent(&data, "lr=0.1 steps=20", 20),
        "hinge": time_descent(&data, "loss=hinge lr=0.1 steps=20", 20),
        "logistic": time_descent(&data, "loss=logistic lr=0.1 steps=20", 20),
        "sgd": time_descent(&data, "loss=hinge lr=0.001 batch=1 epochs=1", 1),
        "batches": time_descent(&data, "loss=hinge lr=0.01 batch=64 epochs=1", 1),
        "landscape": time_landscape(&load(small)),
    });
    results[large] = time_reading(large);
    for path in others {
        results[path] = time_reading(path);
    }
    results
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    match &words[..] {
        [part, spiral, classes] if part == "networks" => println!("{}", time_networks(spiral, classes)),
        [part, small, large, others @ ..] if part == "linear" => {
            println!("{}", time_linear_models(small, large, others));
        }
        _ => eprintln!("run by benches/peers.py"),
    }
}
